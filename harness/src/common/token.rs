use crate::common::error::{Cannot, Result};

/// 128 bits from the system, in hex: for seeds, tokens and ids that nobody may guess.
pub fn random() -> Result<String> {
    let mut bytes = [0; 16];
    getrandom::fill(&mut bytes).cannot("get random bytes")?;
    Ok(hex::encode(bytes))
}

/// 64 random bits in hex, for an id that appears in addresses.
pub fn short() -> Result<String> {
    Ok(random()?[..16].into())
}
