//! What a contest file may say, but most likely does not mean.

use super::{Contest, Problem};
use crate::code::opens_a_file;
use crate::rules::{Coverage, MAX_GAMES};

impl Contest {
    pub fn warnings(&self) -> Vec<String> {
        let mut warnings: Vec<String> = self.objections().collect();
        for problem in &self.problems {
            warnings.extend(too_many_games(problem));
            warnings.extend(referee_with_a_file(problem));
            warnings.extend(tiers_out_of_reach(problem));
            for warning in problem.package().map(|package| package.warnings()).unwrap_or_default() {
                warnings.push(format!("in `{}`, {warning}", problem.id));
            }
        }
        warnings
    }

    pub fn objections(&self) -> impl Iterator<Item = String> {
        self.objections.iter().map(|mistake| mistake.in_one_line(&self.source, &self.path))
    }
}

fn too_many_games(Problem { id, play, .. }: &Problem) -> Option<String> {
    let games_for_a_secret = play.game.games_for_a_secret(play.range);
    if games_for_a_secret * play.secret_count() <= MAX_GAMES {
        return None;
    }
    let sample = (MAX_GAMES / games_for_a_secret / 4).max(1);
    Some(format!(
        "in `{id}`, bisection with repeats would pass {MAX_GAMES} games, which is a query-limit; play a sample, like secrets = {{ sample = {sample} }}"
    ))
}

/// One that takes the failure for an empty file would give wrong replies, and no error.
fn referee_with_a_file(Problem { id, referee, .. }: &Problem) -> Option<String> {
    if !opens_a_file(&referee.as_ref()?.code) {
        return None;
    }
    Some(format!(
        "the referee of `{id}` seems to open a file, which always fails; put the data in its source"
    ))
}

fn tiers_out_of_reach(problem: &Problem) -> Vec<String> {
    let plays_all = problem.play.secrets.coverage() == Coverage::All;
    // Over fewer than all secrets a player can be lucky.
    let who = if plays_all { "nobody can earn" } else { "only luck can earn" };
    let reasons = problem.tiers.iter().filter_map(|tier| problem.why_out_of_reach(tier));
    reasons.map(|why| format!("{who} a tier of `{}`: {why}", problem.id)).collect()
}
