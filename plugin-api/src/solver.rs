use crate::abi::GjGame;
use crate::{Reply, Rules};

/// A solver's side of one game. It can be lent to another thread.
#[derive(Debug)]
pub struct Game {
    raw: &'static GjGame,
    rules: Rules,
}

// SAFETY: the ABI lets any thread call `check`, one call at a time, which `&mut self` ensures.
unsafe impl Send for Game {}
// SAFETY: the `&self` methods only read fields that never change.
unsafe impl Sync for Game {}

impl Game {
    /// # Safety
    /// `raw` must be the game that the judge passed to a solver.
    pub(crate) unsafe fn new(raw: &'static GjGame, rules: Rules) -> Game {
        Game { raw, rules }
    }

    /// The smallest possible secret.
    pub fn min(&self) -> i64 {
        self.raw.min
    }

    /// The largest possible secret.
    pub fn max(&self) -> i64 {
        self.raw.max
    }

    /// A seed for your own randomness. It is the same in every game.
    pub fn seed(&self) -> u64 {
        self.raw.seed
    }

    /// Which game is played.
    pub fn rules(&self) -> Rules {
        self.rules
    }

    /// Makes a guess, which counts as one query. A guess that ends the game does not return.
    pub fn check(&mut self, guess: i64) -> Reply {
        Reply::from_code(self.ask(guess))
            .expect("this game's replies are numbers, so use `ask` for `check`")
    }

    /// As [`check`](Game::check), with the reply as its plain number. It suits every game.
    pub fn ask(&mut self, guess: i64) -> i32 {
        let check = self.raw.check.expect("the judge gives every solver `check`");
        // SAFETY: `new` requires the judge's own callback and host.
        unsafe { check(self.raw.host, guess) }
    }

    pub(crate) fn answer(self, sentence: &str) {
        let answer = self.raw.answer.expect("the judge gives every solver `answer`");
        // SAFETY: as in `check`; the pointer and length describe `sentence`.
        unsafe { answer(self.raw.host, sentence.as_ptr().cast(), sentence.len()) }
    }
}

/// What a solver may return: the secret, the whole sentence, or `None` to give up.
pub trait Answer {
    /// The text to hand to the judge, if there is any.
    fn sentence(self) -> Option<String>;
}

impl Answer for i64 {
    fn sentence(self) -> Option<String> {
        Some(format!("Your Number was {self}"))
    }
}

impl Answer for String {
    fn sentence(self) -> Option<String> {
        Some(self)
    }
}

impl<T: Answer> Answer for Option<T> {
    fn sentence(self) -> Option<String> {
        self?.sentence()
    }
}

/// Exports a function of a `&mut` [`Game`], which returns an [`Answer`], as this library's solver.
///
/// ```
/// use guessjudge_api::{Game, Reply};
///
/// fn solve(game: &mut Game) -> i64 {
///     let (mut low, mut high) = (game.min(), game.max());
///     loop {
///         let guess = low.midpoint(high);
///         match game.check(guess) {
///             Reply::TooLow => low = guess + 1,
///             Reply::TooHigh => high = guess - 1,
///             Reply::Correct => return guess,
///         }
///     }
/// }
///
/// guessjudge_api::export_solver!(solve);
/// ```
#[macro_export]
macro_rules! export_solver {
    ($solve:expr) => {
        const _: () = {
            #[unsafe(no_mangle)]
            unsafe extern "C" fn gj_solve_v1(game: *const $crate::abi::GjGame) {
                let solve = $solve;
                // SAFETY: only the judge calls this export, with a solver's game.
                unsafe { $crate::exports::solve(game, solve) }
            }
        };
    };
}
