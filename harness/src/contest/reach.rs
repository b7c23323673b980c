//! Tiers that the optimum rules out.

use super::Problem;
use crate::rules::{Tier, Unit};

impl Problem {
    /// Why no decision tree earns this tier over the whole range, if the optimum shows that.
    pub fn why_out_of_reach(&self, tier: &Tier) -> Option<String> {
        if tier.share.is_some() || !tier.bounds_cost_or_queries() {
            return None;
        }
        let optimum = self.optimum();
        if let Some(bound) = tier.max_queries
            && let Some(best) = self.fewest_queries()
            && bound < best
        {
            return Some(format!("`max_queries = {bound}` is below the optimum of {best}"));
        }
        if let Some(bound) = tier.max_cost
            && let Some(best) = optimum.worst
            && bound < best
        {
            return Some(format!("`max_cost = {bound}` is below the optimum of {best}"));
        }
        if let Some(mean) = tier.max_mean
            && let Some(total) = optimum.total
            && !mean.allows(total, optimum.secrets)
        {
            let secrets = optimum.secrets;
            return Some(format!(
                "`max_mean = {mean}` is below the optimum of {total} / {secrets}"
            ));
        }
        None
    }

    fn fewest_queries(&self) -> Option<u64> {
        let play = &self.play;
        *self.fewest_queries.get_or_init(|| match play.game.unit() {
            Unit::Queries => self.optimum().worst,
            Unit::Cost => play.game.without_costs()?.optimum(play.role, play.range).worst,
        })
    }
}
