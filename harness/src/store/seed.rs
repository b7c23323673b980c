//! The private seed of a contest whose file has none. Like an upload, it has a receipt.

use rusqlite::OptionalExtension;

use super::Store;
use super::receipts::Receipt;
use crate::common::error::Result;
use crate::common::token;

impl Store {
    /// `None` until one is drawn.
    pub fn seed(&self) -> Result<Option<String>> {
        match self.seed_on_receipt() {
            Some(seed) => Ok(Some(seed)),
            None => self.seed_in_database(),
        }
    }

    pub fn draw_seed_once(&self) -> Result<String> {
        let seed = match self.seed()? {
            Some(seed) => seed,
            None => token::random()?,
        };
        self.keep_seed(&seed)?;
        Ok(seed)
    }

    /// Writes whichever of the seed's two copies is missing or wrong.
    pub(super) fn keep_seed(&self, seed: &str) -> Result<()> {
        if self.seed_in_database()?.as_deref() != Some(seed) {
            let insert = "INSERT OR REPLACE INTO seed VALUES (1, ?)";
            self.with(|connection| connection.execute(insert, [seed]))?;
        }
        if self.seed_on_receipt().is_none() {
            // Once there is a file of receipts, it is taken to be complete.
            self.complete_receipts()?;
            self.add_receipts([Receipt::Seed { seed: seed.into() }])?;
        }
        Ok(())
    }

    fn seed_in_database(&self) -> Result<Option<String>> {
        let query = "SELECT seed FROM seed";
        self.with(|connection| connection.query_row(query, [], |row| row.get(0)).optional())
    }
}
