//! The C ABI, as `include/guessjudge.h` declares it. Players in Rust do not need this module.

use std::ffi::{CStr, c_char, c_void};

/// The guess is below the secret.
pub const GJ_TOO_LOW: i32 = -1;
/// The guess is the secret.
pub const GJ_CORRECT: i32 = 0;
/// The guess is above the secret.
pub const GJ_TOO_HIGH: i32 = 1;
/// What a guesser gets before its first guess.
pub const GJ_NO_REPLY: i32 = 2;

/// The name of a solver's export, a [`Solve`].
pub const SOLVE: &CStr = c"gj_solve_v1";
/// The name of a guesser's first export, a [`GuesserStart`].
pub const GUESSER_START: &CStr = c"gj_guesser_start_v1";
/// The name of a guesser's second export, a [`GuesserNext`].
pub const GUESSER_NEXT: &CStr = c"gj_guesser_next_v1";

/// Plays one game as a solver.
pub type Solve = unsafe extern "C" fn(game: *const GjGame);
/// Begins one game as a guesser, and returns its state.
pub type GuesserStart = unsafe extern "C" fn(game: *const GjGame) -> *mut c_void;
/// Returns 1 with `*guess` set, or 0 to finish.
pub type GuesserNext = unsafe extern "C" fn(state: *mut c_void, reply: i32, guess: *mut i64) -> i32;

/// `gj_game`. Fields are only ever appended.
#[repr(C)]
#[derive(Debug)]
pub struct GjGame {
    /// The size of this struct, as the judge knows it.
    pub size: u32,
    /// The smallest possible secret.
    pub min: i64,
    /// The largest possible secret.
    pub max: i64,
    /// For the player's own randomness.
    pub seed: u64,
    /// The first argument of `check` and `answer`.
    pub host: *mut c_void,
    /// Makes a guess and returns the reply. `None` for a guesser.
    pub check: Option<unsafe extern "C" fn(host: *mut c_void, guess: i64) -> i32>,
    /// Ends the game with a sentence. `None` for a guesser.
    pub answer: Option<unsafe extern "C" fn(host: *mut c_void, text: *const c_char, length: usize)>,
}
