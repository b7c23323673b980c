//! Write a player for a guessjudge contest, in safe Rust.
//!
//! The judge holds a secret number and says whether each guess is too high or too low. A
//! **solver** calls the judge and then names the secret: see [`export_solver!`]. A **guesser** is
//! called by the judge, one guess at a time: see [`export_guesser!`]. There are other games too:
//! see [`Rules`], and for an organizer's own, [`export_referee!`].
//!
//! Build the crate with `crate-type = ["cdylib"]`, then run `guessjudge check` on the library.
//! Each game has a process of its own. A panic prints its message and aborts that process, which
//! the judge reports as a `crash`; it never unwinds into the judge.
#![warn(missing_docs)]

pub mod abi;
#[doc(hidden)]
#[allow(unsafe_code)]
pub mod exports;
mod guesser;
mod referee;
mod rules;
#[allow(unsafe_code)]
mod solver;

pub use guesser::{Guesser, Setup};
pub use referee::Turn;
pub use rules::Rules;
pub use solver::{Answer, Game};

/// What the judge says about a guess.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Reply {
    /// The guess is below the secret.
    TooLow,
    /// The guess is the secret.
    Correct,
    /// The guess is above the secret.
    TooHigh,
}

impl Reply {
    /// The reply that an ABI code stands for; `None` for [`abi::GJ_NO_REPLY`].
    pub fn from_code(code: i32) -> Option<Reply> {
        match code {
            abi::GJ_TOO_LOW => Some(Reply::TooLow),
            abi::GJ_CORRECT => Some(Reply::Correct),
            abi::GJ_TOO_HIGH => Some(Reply::TooHigh),
            _ => None,
        }
    }

    /// This reply's code in the ABI.
    pub fn code(self) -> i32 {
        match self {
            Reply::TooLow => abi::GJ_TOO_LOW,
            Reply::Correct => abi::GJ_CORRECT,
            Reply::TooHigh => abi::GJ_TOO_HIGH,
        }
    }
}
