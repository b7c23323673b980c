//! Turns results into text and pages: one file for each format.

mod case;
pub mod csv;
mod dialogue;
mod game;
pub mod gradescope;
mod grid;
pub mod html;
pub mod json;
pub mod markdown;
mod replay;
mod slips;
pub mod table;
pub mod team_page;
pub mod terminal;
mod tiers;
mod ties;
mod view;
pub mod words;

pub use replay::own_options;
pub use view::{
    Audience, Outcome, Revealed, Review, figures_are_secret, files_are_revealed, message,
};
