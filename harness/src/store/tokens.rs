use rusqlite::OptionalExtension;
use sha2::{Digest, Sha256};

use super::Store;
use crate::contest::TeamId;
use crate::error::Result;

/// A token is too random to be searched for, so a plain hash is enough.
fn hash(token: &str) -> String {
    hex::encode(Sha256::digest(token.trim().to_ascii_lowercase()))
}

impl Store {
    /// Returns those that were taken: all with `replace`, or else those of teams that had none.
    /// They are shown to `keep` first, and nothing changes if it fails.
    pub fn set_tokens<'a>(
        &self,
        mut tokens: Vec<(&'a TeamId, String)>,
        replace: bool,
        keep: impl FnOnce(&[(&TeamId, String)]) -> Result<()>,
    ) -> Result<Vec<(&'a TeamId, String)>> {
        let insert = format!(
            "INSERT OR {} INTO tokens VALUES (?, ?)",
            if replace { "REPLACE" } else { "IGNORE" }
        );
        self.with(|connection| {
            let (transaction, mut taken) = (connection.transaction()?, Vec::new());
            for (team, token) in tokens.drain(..) {
                if transaction.prepare_cached(&insert)?.execute([team.key(), &hash(&token)])? > 0 {
                    taken.push((team, token));
                }
            }
            match keep(&taken) {
                Ok(()) => transaction.commit().map(|()| Ok(taken)),
                Err(error) => Ok(Err(error)),
            }
        })?
    }

    pub fn revoke_token(&self, token: &str) -> Result<()> {
        self.with(|connection| {
            connection.execute("DELETE FROM tokens WHERE hash = ?", [hash(token)])
        })
        .map(drop)
    }

    pub fn team_with_token(&self, token: &str) -> Result<Option<TeamId>> {
        let query = "SELECT team FROM tokens WHERE hash = ?";
        let key = self.with(|connection| {
            connection
                .prepare_cached(query)?
                .query_row([hash(token)], |row| row.get::<_, String>(0))
                .optional()
        })?;
        Ok(key.as_deref().and_then(TeamId::new))
    }
}
