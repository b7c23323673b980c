//! What a contest file may say, but most likely does not mean.

use super::{Contest, Problem};
use crate::rules::{Coverage, MAX_GAMES, Tier, Unit};

impl Contest {
    pub fn warnings(&self) -> Vec<String> {
        let guessable = self.guessable_sample().map(|problem| {
            format!(
                "`{}` samples its secrets with the public seed, so anyone can work them out; set a private `seed`",
                problem.id
            )
        });
        let of_problem =
            |problem| too_many_games(problem).into_iter().chain(tiers_out_of_reach(problem));
        let of_problems = self.problems.iter().flat_map(of_problem);
        self.objections().chain(guessable).chain(of_problems).collect()
    }

    pub fn objections(&self) -> impl Iterator<Item = String> {
        self.objections.iter().map(|mistake| mistake.in_one_line(&self.source, &self.path))
    }
}

fn too_many_games(Problem { id, play, .. }: &Problem) -> Option<String> {
    let each = play.game.games_for_a_secret(play.range);
    (each * play.secret_count() > MAX_GAMES).then(|| {
        format!(
            "in `{id}`, bisection with repeats would pass {MAX_GAMES} games, which is a query-limit; play a sample, like secrets = {{ sample = {} }}",
            (MAX_GAMES / each / 4).max(1)
        )
    })
}

fn tiers_out_of_reach(problem: &Problem) -> Vec<String> {
    let play = &problem.play;
    let plays_all = play.secrets.coverage() == Coverage::All;
    let is_bounded = |tier: &&Tier| tier.share.is_none() && tier.bounds_cost_or_queries();
    // Over fewer than all secrets a player can be lucky.
    let who = if plays_all { "nobody can earn" } else { "only luck can earn" };
    let fewest_queries = std::cell::LazyCell::new(|| match play.game.unit() {
        Unit::Queries => problem.optimum().worst,
        Unit::Cost => play.game.without_costs()?.optimum(play.role, play.range).worst,
    });
    let below = |tier: &Tier| {
        let optimum = problem.optimum();
        let whole = |key, bound: u64, best: Option<u64>| {
            best.filter(|&best| bound < best)
                .map(|best| format!("`{key} = {bound}` is below the optimum of {best}"))
        };
        let mean = tier
            .max_mean
            .zip(optimum.total)
            .filter(|(mean, total)| !mean.allows(*total, optimum.secrets));
        let mean = mean.map(|(mean, total)| {
            format!("`max_mean = {mean}` is below the optimum of {total} / {}", optimum.secrets)
        });
        let queries =
            tier.max_queries.and_then(|bound| whole("max_queries", bound, *fewest_queries));
        queries.or(tier.max_cost.and_then(|bound| whole("max_cost", bound, optimum.worst))).or(mean)
    };
    let tiers = problem.tiers.iter().filter(|tier| is_bounded(tier));
    tiers.filter_map(below).map(|why| format!("{who} a tier of `{}`: {why}", problem.id)).collect()
}
