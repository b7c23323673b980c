/// One guess, for a referee to rule on.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Turn<'a> {
    /// The smallest possible secret.
    pub min: i64,
    /// The largest possible secret.
    pub max: i64,
    /// This game's secret.
    pub secret: i64,
    /// This game's guesses so far, the new one last. There is at least one, and each may be any `i64`.
    pub guesses: &'a [i64],
    /// What the solver gets. It starts as 0.
    pub reply: i32,
    /// What this query costs. It starts as 1.
    pub cost: u64,
    /// Text here loses the game, and the player is shown it.
    pub foul: Option<String>,
    /// A few words on this move, which feedback shows beside it. They are cut at 255 bytes.
    pub text: Option<String>,
}

impl Turn<'_> {
    /// A turn of your own, for testing a referee without the judge.
    pub fn new(min: i64, max: i64, secret: i64, guesses: &[i64]) -> Turn<'_> {
        Turn { min, max, secret, guesses, reply: 0, cost: 1, foul: None, text: None }
    }

    /// The new guess.
    pub fn guess(&self) -> i64 {
        self.guesses[self.guesses.len() - 1]
    }
}

/// Exports a function of a `&mut` [`Turn`] as this library's referee. It must depend on the turn alone.
///
/// ```
/// use guessjudge_api::Turn;
///
/// fn shared_bits(turn: &mut Turn) {
///     turn.reply = (turn.guess() & turn.secret).count_ones() as i32;
/// }
///
/// guessjudge_api::export_referee!(shared_bits);
///
/// let mut turn = Turn::new(0, 15, 0b0111, &[0b1101]);
/// shared_bits(&mut turn);
/// assert_eq!(turn.reply, 2);
/// ```
#[macro_export]
macro_rules! export_referee {
    ($rule:expr) => {
        const _: () = {
            #[unsafe(no_mangle)]
            unsafe extern "C" fn gj_referee_v1(turn: *mut $crate::abi::GjTurn) {
                let rule = $rule;
                // SAFETY: only the judge calls this export, with a valid turn.
                unsafe { $crate::exports::referee(turn, rule) }
            }
        };
    };
}
