//! The C ABI, as the headers in `include/` declare it. Players in Rust do not need this module.

use std::ffi::{CStr, c_char, c_void};

/// The guess is below the secret.
pub const GJ_TOO_LOW: i32 = -1;
/// The guess is the secret.
pub const GJ_CORRECT: i32 = 0;
/// The guess is above the secret.
pub const GJ_TOO_HIGH: i32 = 1;
/// What a guesser gets before its first guess.
pub const GJ_NO_REPLY: i32 = 2;
/// The guess is farther from the secret than the one before.
pub const GJ_COLDER: i32 = -1;
/// The guess is as near as the one before, or is the first.
pub const GJ_SAME: i32 = 0;
/// The guess is nearer to the secret than the one before.
pub const GJ_HOTTER: i32 = 1;

/// The kind of game whose replies are truthful.
pub const GJ_HIGHER_LOWER: u32 = 0;
/// The kind of game with lies.
pub const GJ_LIAR: u32 = 1;
/// The kind of game whose replies compare two guesses.
pub const GJ_HOT_COLD: u32 = 2;
/// The kind of game with the organizer's own referee.
pub const GJ_REFEREED: u32 = 3;

/// The name of a solver's export, a [`Solve`].
pub const SOLVE: &CStr = c"gj_solve_v1";
/// The name of a guesser's first export, a [`GuesserStart`].
pub const GUESSER_START: &CStr = c"gj_guesser_start_v1";
/// The name of a guesser's second export, a [`GuesserNext`].
pub const GUESSER_NEXT: &CStr = c"gj_guesser_next_v1";
/// The name of a referee's export, a [`Referee`].
pub const REFEREE: &CStr = c"gj_referee_v1";

/// Rules on one turn.
pub type Referee = unsafe extern "C" fn(turn: *mut GjTurn);
/// Plays one game as a solver.
pub type Solve = unsafe extern "C" fn(game: *const GjGame);
/// Begins one game as a guesser, and returns its state.
pub type GuesserStart = unsafe extern "C" fn(game: *const GjGame) -> *mut c_void;
/// Returns 1 with `*guess` set, or 0 to finish.
pub type GuesserNext = unsafe extern "C" fn(state: *mut c_void, reply: i32, guess: *mut i64) -> i32;

/// `gj_game`. It can never gain a field, because players find the [`GjRules`] right after it.
/// Whatever a later judge adds will follow those.
#[repr(C)]
#[derive(Debug)]
pub struct GjGame {
    /// The bytes of this struct and of all that follows it.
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

/// `gj_rules`. It follows the [`GjGame`] in memory where that one's `size` covers both.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct GjRules {
    /// Which game is played.
    pub kind: u32,
    /// How many replies of a game may be lies.
    pub lies: u32,
    /// A guess after this many too-high replies is a foul; 0 for no limit.
    pub too_high_limit: u64,
}

impl GjRules {
    /// The fields, in their order.
    pub fn new(kind: u32, lies: u32, too_high_limit: u64) -> GjRules {
        GjRules { kind, lies, too_high_limit }
    }
}

/// `gj_turn`. Fields are only ever appended.
#[repr(C)]
#[derive(Debug)]
#[non_exhaustive]
pub struct GjTurn {
    /// The size of this struct, as the judge knows it.
    pub size: u32,
    /// The smallest possible secret.
    pub min: i64,
    /// The largest possible secret.
    pub max: i64,
    /// This game's secret.
    pub secret: i64,
    /// This game's guesses so far, the new one last.
    pub guesses: *const i64,
    /// How many they are.
    pub count: usize,
    /// Out: what the solver gets.
    pub reply: i32,
    /// Out: what this query costs.
    pub cost: u64,
    /// Out: null, or text that loses the game.
    pub foul: *const c_char,
    /// Out: null, or a few words on this move. It is there only if `size` covers it.
    pub text: *const c_char,
}

impl GjTurn {
    /// A turn as the judge hands it over. It points into `guesses`.
    pub fn new(min: i64, max: i64, secret: i64, guesses: &[i64]) -> GjTurn {
        let (size, count) = (size_of::<GjTurn>() as u32, guesses.len());
        GjTurn {
            size,
            min,
            max,
            secret,
            guesses: guesses.as_ptr(),
            count,
            reply: 0,
            cost: 1,
            foul: std::ptr::null(),
            text: std::ptr::null(),
        }
    }
}
