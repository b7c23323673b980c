//! What runs in a player's process, beside the submission.
//!
//! What every game runs is kept together in the section `gj_player`, since a player pays a page
//! fault for each stretch of this large binary that it touches.

pub mod branching;
pub mod frames;
pub mod host;
pub mod java;
pub mod last_words;
pub mod output;
pub mod program;
pub mod trace;
