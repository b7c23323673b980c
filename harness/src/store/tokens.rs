use rusqlite::{OptionalExtension, Params};
use sha2::{Digest, Sha256};

use super::{Store, actions};
use crate::common::error::Result;
use crate::contest::TeamId;

#[derive(PartialEq, Eq)]
pub enum Holder {
    Team(TeamId),
    Organizer,
}

/// A token is too random to be searched for, so a plain hash is enough.
pub(super) fn hash(token: &str) -> String {
    hex::encode(Sha256::digest(token.trim().to_ascii_lowercase()))
}

impl Store {
    /// Stores tokens, and returns those that it took: all with `replace`, or else those of teams
    /// that had none. They are passed to `keep` first, and nothing changes if `keep` fails.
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
            let transaction = connection.transaction()?;
            let mut taken = Vec::new();
            for (team, token) in tokens.drain(..) {
                if transaction.prepare_cached(&insert)?.execute([team.key(), &hash(&token)])? > 0 {
                    taken.push((team, token));
                }
            }
            match &taken[..] {
                [] => {}
                [(team, _)] => actions::log(&transaction, "new token", team.spelling())?,
                all => actions::log(&transaction, "new tokens", &format!("{} teams", all.len()))?,
            }
            match keep(&taken) {
                Ok(()) => transaction.commit().map(|()| Ok(taken)),
                Err(error) => Ok(Err(error)),
            }
        })?
    }

    /// A text that changes whenever a team's token does.
    pub fn stamp_of_tokens(&self) -> Result<String> {
        let query =
            "SELECT coalesce(group_concat(hash ORDER BY team), '') FROM tokens WHERE team != ''";
        let all: String =
            self.with(|connection| connection.query_row(query, [], |row| row.get(0)))?;
        Ok(hash(&all))
    }

    pub fn revoke_token(&self, token: &str) -> Result<()> {
        self.with(|connection| {
            connection.execute("DELETE FROM tokens WHERE hash = ?", [hash(token)])
        })
        .map(drop)
    }

    /// The organizer's earlier token stops working.
    pub fn set_organizers_token(&self, token: &str) -> Result<()> {
        self.act(
            "new token",
            "the organizer",
            "INSERT OR REPLACE INTO tokens VALUES ('', ?)",
            [hash(token)],
        )
    }

    pub fn holder_of_token(&self, token: &str) -> Result<Option<Holder>> {
        self.holder("SELECT team FROM tokens WHERE hash = ?", [hash(token)])
    }

    pub(super) fn holder(&self, query: &str, values: impl Params) -> Result<Option<Holder>> {
        let key: Option<String> = self.with(|connection| {
            connection.prepare_cached(query)?.query_row(values, |row| row.get(0)).optional()
        })?;
        Ok(match key.as_deref() {
            None => None,
            // The organizer's token is stored under the empty key, which no team can have.
            Some("") => Some(Holder::Organizer),
            Some(key) => TeamId::new(key).map(Holder::Team),
        })
    }
}
