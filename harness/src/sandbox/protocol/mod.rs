//! All that passes between the judge, a launcher and a player. `launcher.py` speaks it too.

pub mod channel;
pub mod setup;
