use crate::{Reply, Rules};

/// What a guesser knows when its game begins.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Setup {
    /// The smallest possible secret.
    pub min: i64,
    /// The largest possible secret.
    pub max: i64,
    /// A seed for your own randomness. It is the same in every game.
    pub seed: u64,
    /// Which game is played.
    pub rules: Rules,
}

impl Setup {
    /// A setup of your own, for testing a guesser without the judge.
    pub fn new(min: i64, max: i64, seed: u64) -> Setup {
        Setup { min, max, seed, rules: Rules::default() }
    }
}

/// A player that the judge asks for one guess at a time.
pub trait Guesser {
    /// Begins a game.
    fn start(setup: Setup) -> Self;

    /// Takes the reply to the previous guess (`None` at first) and returns the next guess, or
    /// `None` to finish. To win, guess the secret and then finish.
    fn next(&mut self, reply: Option<Reply>) -> Option<i64>;
}

/// Exports a [`Guesser`] type as this library's guesser.
///
/// ```
/// use guessjudge_api::{Guesser, Reply, Setup};
///
/// struct CountUp(i64);
///
/// impl Guesser for CountUp {
///     fn start(setup: Setup) -> Self {
///         CountUp(setup.min)
///     }
///
///     fn next(&mut self, reply: Option<Reply>) -> Option<i64> {
///         match reply {
///             Some(Reply::Correct) => return None,
///             Some(_) => self.0 += 1,
///             None => {}
///         }
///         Some(self.0)
///     }
/// }
///
/// guessjudge_api::export_guesser!(CountUp);
///
/// let mut player = CountUp::start(Setup::new(1, 10, 0));
/// assert_eq!(player.next(None), Some(1));
/// assert_eq!(player.next(Some(Reply::TooLow)), Some(2));
/// assert_eq!(player.next(Some(Reply::Correct)), None);
/// ```
#[macro_export]
macro_rules! export_guesser {
    ($guesser:ty) => {
        const _: () = {
            #[unsafe(no_mangle)]
            unsafe extern "C" fn gj_guesser_start_v1(
                game: *const $crate::abi::GjGame,
            ) -> *mut ::std::ffi::c_void {
                // SAFETY: only the judge calls this export, with a valid game.
                unsafe { $crate::exports::guesser_start::<$guesser>(game) }
            }

            #[unsafe(no_mangle)]
            unsafe extern "C" fn gj_guesser_next_v1(
                state: *mut ::std::ffi::c_void,
                reply: i32,
                guess: *mut i64,
            ) -> i32 {
                // SAFETY: the judge passes the state from the export above.
                unsafe { $crate::exports::guesser_next::<$guesser>(state, reply, guess) }
            }
        };
    };
}
