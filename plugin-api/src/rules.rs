use crate::abi::{self, GjRules};

/// Which game is played.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Rules {
    /// Replies are truthful, and a guess can never be a foul.
    #[default]
    HigherLower,
    /// Replies are truthful, and a guess after this many too-high replies is a foul.
    TooHighLimit(u64),
    /// Up to this many replies say too high for too low, or the reverse.
    Liar(u32),
    /// A reply is [`abi::GJ_HOTTER`], [`abi::GJ_COLDER`] or [`abi::GJ_SAME`].
    HotCold,
    /// A reply is any number that the problem's statement gives.
    Refereed,
}

impl From<GjRules> for Rules {
    fn from(rules: GjRules) -> Rules {
        match rules.kind {
            abi::GJ_HIGHER_LOWER if rules.too_high_limit == 0 => Rules::HigherLower,
            abi::GJ_HIGHER_LOWER => Rules::TooHighLimit(rules.too_high_limit),
            abi::GJ_LIAR => Rules::Liar(rules.lies),
            abi::GJ_HOT_COLD => Rules::HotCold,
            _ => Rules::Refereed,
        }
    }
}
