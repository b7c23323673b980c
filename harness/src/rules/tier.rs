use std::fmt;
use std::str::FromStr;

use super::{Counts, Groups, Points, SecretResult};

/// Points for winning within some conditions.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Tier {
    pub points: Points,
    pub max_queries: Option<u64>,
    pub max_strange: Option<u64>,
    pub max_cost: Option<u64>,
    pub max_mean: Option<Mean>,
    /// The percentage of secrets that must be won within the conditions; `None` for all.
    pub share: Option<Points>,
    /// The groups of cases that an auditor must win; `None` for all.
    pub cases: Option<Groups>,
}

/// A bound on the mean, in whole thousandths.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Mean(u128);

impl Tier {
    /// Whether one secret, or the worst of all, is won within the conditions.
    pub fn admits(&self, games: &SecretResult) -> bool {
        let within = |most: Option<u64>, figure| most.is_none_or(|most| figure <= most);
        games.won
            && within(self.max_queries, games.queries.into())
            && within(self.max_strange, games.strange.into())
            && within(self.max_cost, games.cost)
    }

    /// `admitted` is the number of secrets that this tier `admits`. It matters only with a `share`.
    pub fn is_earned_by(&self, counts: &Counts, admitted: u64) -> bool {
        if let Some(cases) = self.cases {
            return counts.lost_groups.and_then(|lost| lost.shared_with(cases)).is_none();
        }
        let secrets = counts.secrets();
        let wins_enough = match self.share {
            Some(share) => 100 * 100 * admitted >= share.hundredths() as u64 * secrets,
            None => self.admits(&counts.worst_of_all()),
        };
        let has_mean = |mean: Mean| counts.lost == 0 && mean.allows(counts.total, secrets.into());
        wins_enough && self.max_mean.is_none_or(has_mean)
    }

    pub fn bounds_cost_or_queries(&self) -> bool {
        self.max_queries.is_some() || self.max_cost.is_some() || self.max_mean.is_some()
    }
}

impl Mean {
    pub fn allows(self, total: u128, secrets: u128) -> bool {
        1000 * total <= self.0.saturating_mul(secrets)
    }
}

impl FromStr for Mean {
    type Err = ();

    fn from_str(text: &str) -> Result<Mean, ()> {
        let (whole, decimals) = text.split_once('.').unwrap_or((text, ""));
        let thousandths = format!("{whole}{decimals:0<3}").parse().map_err(drop)?;
        if whole.is_empty() || decimals.len() > 3 {
            return Err(());
        }
        Ok(Mean(thousandths))
    }
}

impl fmt::Display for Mean {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let text = format!("{}.{:03}", self.0 / 1000, self.0 % 1000);
        f.pad(text.trim_end_matches('0').trim_end_matches('.'))
    }
}

#[test]
fn a_mean_is_compared_exactly() {
    let mean: Mean = "261.9".parse().unwrap();
    assert!(
        mean.allows(26_190, 100)
            && !mean.allows(26_190_001, 100_000)
            && mean.to_string() == "261.9"
    );
    assert_eq!(["0.0001", "-1", "NaN", ""].map(|text| text.parse::<Mean>()), [Err(()); 4]);
}
