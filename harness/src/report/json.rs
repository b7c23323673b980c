//! The JSON that scripts rely on. Keys are only ever added.

use std::io::{self, Write};

use serde::ser::{Error as _, SerializeMap, SerializeSeq};
use serde::{Serialize, Serializer};

use super::{Audience, Outcome, words};
use crate::judge::Usage;
use crate::rules::{
    Better, Coverage, Cut, GroupScore, Line, Occasion, PlayedCase, Points, Secret, Slip, Verdict,
    Witness,
};
use crate::standings::{Score, Standing, Standings};

const FORMAT: u32 = 1;

#[derive(Serialize)]
struct Board<'a> {
    format: u32,
    contest: &'a str,
    provisional: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    waiting: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    frozen_at: Option<jiff::Timestamp>,
    standings: Vec<Row<'a>>,
}

#[derive(Serialize)]
struct Row<'a> {
    rank: Option<usize>,
    team: &'a str,
    name: &'a str,
    points: Points,
    #[serde(skip_serializing_if = "String::is_empty")]
    tie_break: String,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    adjustments: Vec<Adjustment<'a>>,
    problems: Problems<'a>,
}

#[derive(Serialize)]
struct Adjustment<'a> {
    points: Points,
    reason: Option<&'a str>,
}

/// Loads each witness as it is written, so that they are never all in memory.
struct Problems<'a>(&'a Standing<'a>, Audience<'a>);

#[derive(Serialize)]
pub struct ResultObject<'a> {
    verdict: Verdict,
    /// The outer `None`, here and below, is a key that the public does not get.
    #[serde(skip_serializing_if = "Option::is_none")]
    message: Option<Option<&'a str>>,
    points: Points,
    tiers: Vec<Tier>,
    /// Only for a package, and null where its groups are hidden.
    #[serde(skip_serializing_if = "Option::is_none")]
    groups: Option<Option<Vec<Group>>>,
    coverage: Coverage,
    games: Option<u64>,
    lost: Option<u64>,
    worst: Option<u64>,
    total: Option<u64>,
    strange: Option<u64>,
    reproducible: Option<bool>,
    optimum: Option<Optimum>,
    #[serde(skip_serializing_if = "Option::is_none")]
    witness: Option<Option<GameObject<'a>>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    usage: Option<Option<Usage>>,
}

#[derive(Serialize)]
struct Tier {
    points: Points,
    earned: bool,
}

#[derive(Serialize)]
struct Group {
    name: String,
    verdict: Verdict,
    points: Points,
}

#[derive(Serialize)]
struct Optimum {
    worst: Option<u64>,
    total: Option<u64>,
}

#[derive(Serialize)]
struct GameObject<'a> {
    verdict: Verdict,
    #[serde(skip_serializing_if = "Option::is_none")]
    message: Option<&'a str>,
    secret: Option<i64>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    adversary: bool,
    transcript: Transcript<'a>,
    /// These three, only in games other than the plain one.
    #[serde(skip_serializing_if = "Option::is_none")]
    replies: Option<&'a [i32]>,
    #[serde(skip_serializing_if = "Option::is_none")]
    cost: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    lies: Option<&'a [u32]>,
    /// Only where the coach can tell.
    #[serde(skip_serializing_if = "Option::is_none")]
    slips: Option<Vec<SlipObject>>,
    /// One for each guess, if the referee gave any.
    #[serde(skip_serializing_if = "Option::is_none")]
    texts: Option<Vec<Option<&'a str>>>,
    #[serde(flatten)]
    case: Option<CaseObject<'a>>,
    #[serde(flatten)]
    dialogue: Option<DialogueObject<'a>>,
    output: &'a str,
}

#[derive(Serialize)]
struct SlipObject {
    query: usize,
    before: u64,
    after: Option<u64>,
    /// Null says that the player should have stopped, so a hidden move has no key at all.
    #[serde(skip_serializing_if = "Option::is_none")]
    better: Option<Option<i64>>,
}

/// An auditor's. The game's `transcript` is then the right list.
#[derive(Serialize)]
struct CaseObject<'a> {
    min: i64,
    max: i64,
    guesses: &'a [i64],
    /// Each item as Python writes it.
    returned: &'a [String],
}

#[derive(Serialize)]
struct DialogueObject<'a> {
    #[serde(skip_serializing_if = "Option::is_none")]
    case: Option<&'a str>,
    queries: u64,
    dialogue: &'a [Line],
    #[serde(skip_serializing_if = "Option::is_none")]
    dialogue_cut: Option<Cut>,
    #[serde(skip_serializing_if = "str::is_empty")]
    judge_message: &'a str,
}

struct Transcript<'a>(&'a Outcome<'a>);

pub fn standings(out: &mut dyn Write, standings: &Standings, audience: Audience) -> io::Result<()> {
    let rows = standings.rows.iter().map(|row| Row {
        rank: row.rank,
        team: row.team.id.spelling(),
        name: &row.team.name,
        points: row.points,
        tie_break: words::deciders(row),
        adjustments: row
            .adjustments
            .iter()
            .map(|made| Adjustment {
                points: made.points,
                reason: made.reason(audience.is_organizer()),
            })
            .collect(),
        problems: Problems(row, audience),
    });
    let board = Board {
        format: FORMAT,
        contest: &standings.contest.name,
        provisional: standings.is_provisional(),
        waiting: standings.is_provisional().then_some(standings.unsettled),
        frozen_at: standings.frozen_at,
        standings: rows.collect(),
    };
    write(out, &board)
}

/// One game, or the reason that it could not start.
pub fn game(out: &mut dyn Write, outcome: &Outcome, secret: Option<Secret>) -> io::Result<()> {
    let unplayed = || GameObject {
        secret: if let Some(Secret::Fixed(number)) = secret { Some(number) } else { None },
        adversary: secret == Some(Secret::Adversary),
        ..GameObject::bare(outcome, outcome.score.summary.verdict, outcome.message.as_deref())
    };
    write(out, &GameObject::witness(outcome).unwrap_or_else(unplayed))
}

pub fn write(out: &mut dyn Write, value: &impl Serialize) -> io::Result<()> {
    serde_json::to_writer_pretty(&mut *out, value)?;
    writeln!(out)
}

impl<'a> ResultObject<'a> {
    pub fn private(outcome: &'a Outcome) -> ResultObject<'a> {
        let summary = outcome.score.summary;
        ResultObject {
            message: Some(outcome.message.as_deref()),
            witness: Some(GameObject::witness(outcome)),
            // A player could spell a secret out in its use of memory.
            usage: Some((summary.counts.games > 0 && !outcome.withheld).then_some(summary.usage)),
            ..ResultObject::public(outcome.score)
        }
    }

    fn public(score: Score) -> ResultObject<'a> {
        let (counts, won, optimum) = (score.summary.counts, score.won(), score.optimum());
        let total = match score.coverage() {
            Coverage::All => optimum.total.map(|total| total as u64),
            Coverage::Sampled | Coverage::Listed => None,
        };
        ResultObject {
            verdict: score.summary.verdict,
            message: None,
            points: score.points(),
            tiers: score
                .tiers()
                .map(|(tier, earned)| Tier { points: tier.points, earned })
                .collect(),
            groups: score.problem.package().is_some().then(|| {
                let group = |GroupScore { name, verdict, points }| Group { name, verdict, points };
                Some(score.groups()?.into_iter().map(group).collect())
            }),
            coverage: score.coverage(),
            games: (!score.hides_games()).then_some(counts.games),
            lost: (!score.hides_games()).then_some(counts.lost),
            worst: score.shown().map(|counts| counts.worst),
            total: score.shown().map(|counts| counts.total.try_into().unwrap_or(u64::MAX)),
            strange: (!score.hidden).then_some(counts.strange),
            reproducible: if score.problem.interactor.is_some() {
                None
            } else {
                won.map(|counts| counts.reproducible)
            },
            optimum: (optimum.worst.or(total).is_some())
                .then_some(Optimum { worst: optimum.worst, total }),
            witness: None,
            usage: None,
        }
    }
}

impl<'a> GameObject<'a> {
    fn bare(outcome: &'a Outcome, verdict: Verdict, message: Option<&'a str>) -> GameObject<'a> {
        GameObject {
            verdict,
            message,
            secret: None,
            adversary: false,
            transcript: Transcript(outcome),
            replies: None,
            cost: None,
            lies: None,
            slips: None,
            texts: None,
            case: None,
            dialogue: None,
            output: outcome.witness.as_ref().map_or("", Witness::output),
        }
    }

    fn witness(outcome: &'a Outcome) -> Option<GameObject<'a>> {
        let witness = outcome.witness.as_ref()?;
        let ending = witness.ending();
        let bare = GameObject::bare(outcome, ending.verdict, ending.message.as_deref());
        Some(match witness {
            Witness::Game(game) => GameObject {
                secret: Some(game.secret),
                adversary: game.adversary,
                replies: game.replies.as_deref(),
                cost: game.replies.is_some().then(|| game.cost()),
                lies: game.lies.as_deref(),
                slips: outcome.slips(game).map(|slips| slips.into_iter().map(Into::into).collect()),
                texts: (!game.texts.is_empty())
                    .then(|| (1..=game.guesses.len()).map(|query| game.text_of(query)).collect()),
                ..bare
            },
            Witness::Dialogue(dialogue) => {
                let (secret, case) = match &dialogue.occasion {
                    Occasion::Secret(secret) => (Some(*secret), None),
                    Occasion::Case(name) => (None, Some(name.as_str())),
                };
                let dialogue = DialogueObject {
                    case,
                    queries: dialogue.queries,
                    dialogue: &dialogue.lines,
                    dialogue_cut: dialogue.cut,
                    judge_message: &dialogue.judge_message,
                };
                GameObject { secret, dialogue: Some(dialogue), ..bare }
            }
            Witness::Case(PlayedCase { case, conduct, .. }) => GameObject {
                secret: Some(case.secret),
                case: Some(CaseObject {
                    min: case.range.min,
                    max: case.range.max,
                    guesses: &case.guesses,
                    returned: &conduct.items,
                }),
                ..bare
            },
        })
    }
}

impl From<Slip> for SlipObject {
    fn from(Slip { query, before, after, better }: Slip) -> SlipObject {
        let better = match better {
            Better::Guess(guess) => Some(Some(guess)),
            Better::Stop => Some(None),
            Better::Hidden => None,
        };
        SlipObject { query, before, after, better }
    }
}

impl Serialize for Problems<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(None)?;
        for &counted in self.0.counted.iter().flatten() {
            let id = &counted.score.problem.id;
            match self.1 {
                Audience::Public => {
                    map.serialize_entry(id, &ResultObject::public(counted.score))?
                }
                Audience::Organizer(store) => {
                    let outcome = Outcome::load(counted, store).map_err(S::Error::custom)?;
                    map.serialize_entry(id, &ResultObject::private(&outcome))?;
                }
            }
        }
        map.end()
    }
}

impl Serialize for Transcript<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut list = serializer.serialize_seq(None)?;
        for played in self.0.moves() {
            list.serialize_element(&played.guess)?;
            played.marks().iter().try_for_each(|mark| list.serialize_element(mark))?;
        }
        list.end()
    }
}
