//! A dialogue, a package's score and a witness as they are stored. As in `format`, no name here may change.

use serde::{Deserialize, Serialize};

use super::stored_game::StoredGame;
use crate::rules::{
    Cut, Dialogue, Ending, GroupScore, Line, Occasion, PackageScore, Points, Speaker, Verdict,
    Witness,
};

/// Only a dialogue has `lines`, and only a game has `guesses`.
#[derive(Serialize, Deserialize)]
#[serde(untagged)]
pub enum StoredWitness {
    Game(Box<StoredGame>),
    Dialogue(StoredDialogue),
}

#[derive(Serialize, Deserialize)]
pub struct StoredDialogue {
    verdict: Verdict,
    message: Option<String>,
    shared_limit: bool,
    secret: Option<i64>,
    case: Option<String>,
    queries: u64,
    /// Each begins with `>` if it is the player's, and with `<` if not.
    lines: Vec<String>,
    /// How many lines come before the cut, and how many are left out.
    cut: Option<(usize, u64)>,
    output: String,
    judge_message: String,
}

/// Points are in hundredths.
#[derive(Serialize, Deserialize)]
pub struct StoredScore {
    points: i64,
    groups: Vec<(String, Verdict, i64)>,
}

impl From<&Witness> for StoredWitness {
    fn from(witness: &Witness) -> StoredWitness {
        match witness {
            Witness::Game(game) => StoredWitness::Game(Box::new(game.into())),
            Witness::Case(played) => StoredWitness::Game(Box::new(played.into())),
            Witness::Dialogue(dialogue) => StoredWitness::Dialogue(dialogue.into()),
        }
    }
}

impl From<StoredWitness> for Witness {
    fn from(stored: StoredWitness) -> Witness {
        match stored {
            StoredWitness::Game(game) => (*game).into(),
            StoredWitness::Dialogue(dialogue) => Witness::Dialogue(dialogue.into()),
        }
    }
}

impl From<&Dialogue> for StoredDialogue {
    fn from(dialogue: &Dialogue) -> StoredDialogue {
        let Dialogue { ending, occasion, queries, lines, cut, output, judge_message } =
            dialogue.clone();
        let (secret, case) = match occasion {
            Occasion::Secret(secret) => (Some(secret), None),
            Occasion::Case(name) => (None, Some(name)),
        };
        let marked = |Line { from, text }| {
            format!("{}{text}", if from == Speaker::Player { '>' } else { '<' })
        };
        StoredDialogue {
            verdict: ending.verdict,
            message: ending.message,
            shared_limit: ending.shared_limit,
            secret,
            case,
            queries,
            lines: lines.into_iter().map(marked).collect(),
            cut: cut.map(|cut| (cut.after, cut.lines)),
            output,
            judge_message,
        }
    }
}

impl From<StoredDialogue> for Dialogue {
    fn from(stored: StoredDialogue) -> Dialogue {
        let StoredDialogue {
            verdict,
            message,
            shared_limit,
            secret,
            case,
            queries,
            lines,
            cut,
            output,
            judge_message,
        } = stored;
        let line = |marked: String| {
            let from = if marked.starts_with('>') { Speaker::Player } else { Speaker::Interactor };
            Line { from, text: marked.get(1..).unwrap_or_default().into() }
        };
        Dialogue {
            ending: Ending { verdict, message, shared_limit, line_at: None },
            occasion: case.map_or(Occasion::Secret(secret.unwrap_or_default()), Occasion::Case),
            queries,
            lines: lines.into_iter().map(line).collect(),
            cut: cut.map(|(after, lines)| Cut { after, lines }),
            output,
            judge_message,
        }
    }
}

impl From<&PackageScore> for StoredScore {
    fn from(score: &PackageScore) -> StoredScore {
        let group =
            |group: &GroupScore| (group.name.clone(), group.verdict, group.points.hundredths());
        StoredScore {
            points: score.points.hundredths(),
            groups: score.groups.iter().map(group).collect(),
        }
    }
}

impl From<StoredScore> for PackageScore {
    fn from(stored: StoredScore) -> PackageScore {
        let group = |(name, verdict, points)| GroupScore {
            name,
            verdict,
            points: Points::from_hundredths(points),
        };
        PackageScore {
            points: Points::from_hundredths(stored.points),
            groups: stored.groups.into_iter().map(group).collect(),
        }
    }
}

#[test]
fn a_dialogue_is_stored_as_it_was_released() {
    let released = concat!(
        r#"{"verdict":"wrong-answer","message":"m","shared_limit":false,"secret":null,"case":"secret/1","queries":1,"#,
        r#""lines":["<9",">? 5"],"cut":[1,7],"output":"o","judge_message":"j"}"#,
    );
    let witness = Witness::from(serde_json::from_str::<StoredWitness>(released).unwrap());
    assert_eq!(
        witness.loss_in_words().unwrap(),
        "In the test case secret/1, the interactor says: m"
    );
    assert_eq!(serde_json::to_string(&StoredWitness::from(&witness)).unwrap(), released);
}
