//! The games that have had the same replies so far, and so are one computation to a player.

use std::collections::BTreeMap;

use super::audit::Audit;
use super::games::Oracle;
use super::{Failure, GamePlan, Referee, Scenario, Strikes};

pub struct OpenGames<'a> {
    play: &'a GamePlan,
    games: Vec<(Scenario, Box<dyn Oracle + 'a>)>,
    audit: Audit,
    strange: u64,
    /// To the last guess. `None` where the rules end the games on it.
    pub reply: Option<i32>,
}

impl<'a> OpenGames<'a> {
    pub fn new(
        play: &'a GamePlan,
        scenarios: &[Scenario],
        referee: Option<&'a dyn Referee>,
    ) -> OpenGames<'a> {
        let open = |&scenario| (scenario, play.game.oracle(play.range, scenario, referee));
        OpenGames {
            play,
            games: scenarios.iter().map(open).collect(),
            audit: Audit::new(play.range, play.game.audit()),
            strange: 0,
            reply: None,
        }
    }

    pub fn count(&self) -> usize {
        self.games.len()
    }

    pub fn scenarios(&self) -> impl Iterator<Item = Scenario> {
        self.games.iter().map(|(scenario, _)| *scenario)
    }

    /// Takes out so many of its last games, but never all.
    pub fn take(&mut self, count: usize) -> Vec<Scenario> {
        let kept = self.count().saturating_sub(count).max(1);
        self.games.drain(kept..).map(|(scenario, _)| scenario).collect()
    }

    /// Parts them by their reply to the last of `guesses`. The largest part comes first.
    /// `on_ruling` may end that early, since a referee can be slow.
    pub fn split<E: From<Failure>>(
        self,
        guesses: &[i64],
        mut on_ruling: impl FnMut() -> Result<(), E>,
    ) -> Result<Vec<OpenGames<'a>>, E> {
        if guesses.len() as u64 > self.play.limits.queries {
            return Ok(vec![OpenGames { reply: None, ..self }]);
        }
        let mut by_reply: BTreeMap<Option<i32>, Vec<_>> = BTreeMap::new();
        for (scenario, mut oracle) in self.games {
            on_ruling()?;
            let ruling = oracle.rule(guesses)?;
            let reply = ruling.foul.is_none().then_some(ruling.reply);
            by_reply.entry(reply).or_default().push((scenario, oracle));
        }
        let mut parts = Vec::new();
        for (mut reply, games) in by_reply {
            let (mut audit, mut strange) = (self.audit.clone(), self.strange);
            if reply.and_then(|reply| audit.inspect(guesses[guesses.len() - 1], reply)).is_some() {
                strange += 1;
                if self.play.strikes == Strikes::At(strange) {
                    reply = None;
                }
            }
            parts.push(OpenGames { play: self.play, games, audit, strange, reply });
        }
        parts.sort_by_key(|part| std::cmp::Reverse(part.count()));
        Ok(parts)
    }
}
