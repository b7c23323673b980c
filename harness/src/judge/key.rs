//! The hash by which a job's record is found.
//!
//! It is taken over the JSON of the types here, which are part of the store's format: no name and no
//! order may change, and a new field must be left out while it has its default.

use std::time::Duration;

use serde::Serialize;
use sha2::{Digest, Sha256};

use super::job::{Job, Terms};
use crate::code::Language;
use crate::code::{Code, surely_has_function};
use crate::rules::{Cost, GameKind, GamePlan, Limits, Role, Secrets, Strikes};

/// The only languages that a key's list can hold. One more there would change every key.
const HASHED_LANGUAGES: [&str; 6] = ["library", "c", "cpp", "rust", "go", "python"];

/// Equal for two jobs that must get the same record.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct JobKey(pub String);

#[derive(Serialize)]
struct KeyTerms<'a> {
    play: KeyPlan<'a>,
    function: Option<&'a str>,
    languages: Vec<&'static str>,
    go_imports: Option<&'a [String]>,
    /// It is left out for a function player, so that its record stands whether or not programs are taken.
    #[serde(skip_serializing_if = "Option::is_none")]
    programs: Option<KeyPrograms<'a>>,
}

#[derive(Serialize)]
struct KeyPrograms<'a> {
    words: [&'a str; 7],
    java: bool,
}

#[derive(Serialize)]
struct KeyPlan<'a> {
    role: &'static str,
    range: KeyRange,
    strikes: KeyStrikes,
    secrets: KeySecrets<'a>,
    limits: KeyLimits,
    seed: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    game: Option<KeyGame<'a>>,
    #[serde(skip_serializing_if = "<[i64]>::is_empty")]
    include: &'a [i64],
}

#[derive(Serialize)]
struct KeyRange {
    min: i64,
    max: i64,
}

#[derive(Serialize)]
#[serde(rename_all = "kebab-case")]
enum KeyStrikes {
    Unlimited,
    At(u64),
}

#[derive(Serialize)]
#[serde(rename_all = "kebab-case")]
enum KeySecrets<'a> {
    All,
    Listed(&'a [i64]),
    Sample(u64),
}

#[derive(Serialize)]
struct KeyLimits {
    time: Duration,
    total_time: Duration,
    memory: u64,
    output: u64,
    queries: u64,
}

#[derive(Serialize)]
#[serde(rename_all = "kebab-case")]
enum KeyGame<'a> {
    HigherLower { too_high_limit: Option<u64>, cost: KeyCost },
    Liar { lies: usize },
    HotCold {},
    Refereed { digest: &'a str },
    Interactor { digest: &'a str, query_prefix: &'a str },
    Package { digest: &'a str, query_prefix: &'a str },
}

#[derive(Serialize)]
#[serde(rename_all = "kebab-case")]
enum KeyCost {
    ByReply { too_high: u64, too_low: u64, correct: u64 },
    Guess,
}

impl Job {
    pub fn key(&self) -> JobKey {
        let digest = Sha256::new_with_prefix(hashed_json(&self.code, &self.terms));
        JobKey(hex::encode(digest.chain_update(&self.code.bytes).finalize()))
    }
}

fn hashed_json(code: &Code, terms: &Terms) -> String {
    let Terms { play, function, languages, go_imports } = terms;
    let names = languages.iter().map(|language| language.name());
    let programs = match &play.programs {
        Some(words) if !surely_has_function(code, play.role) => {
            Some(KeyPrograms { words: words.all(), java: languages.contains(&Language::Java) })
        }
        _ => None,
    };
    let terms = KeyTerms {
        play: plan(play),
        function: function.as_deref(),
        languages: names.filter(|name| HASHED_LANGUAGES.contains(name)).collect(),
        go_imports: go_imports.as_deref(),
        programs,
    };
    serde_json::to_string(&(code.language.name(), terms)).expect("terms are plain data")
}

fn plan(play: &GamePlan) -> KeyPlan<'_> {
    // With no `..`, a new field does not compile until it has its place in the key.
    let GamePlan { role, range, strikes, secrets, limits, seed, game, include, programs: _ } = play;
    let Limits { time, total_time, memory, output, queries } = *limits;
    KeyPlan {
        role: match role {
            Role::Solver => "solver",
            Role::Guesser => "guesser",
            Role::Auditor => "auditor",
        },
        range: KeyRange { min: range.min, max: range.max },
        strikes: match *strikes {
            Strikes::Unlimited => KeyStrikes::Unlimited,
            Strikes::At(strike) => KeyStrikes::At(strike),
        },
        secrets: match secrets {
            Secrets::All => KeySecrets::All,
            Secrets::Listed(secrets) => KeySecrets::Listed(secrets),
            Secrets::Sample(count) => KeySecrets::Sample(*count),
        },
        limits: KeyLimits { time, total_time, memory, output, queries },
        seed,
        game: named_game(game),
        include,
    }
}

/// The plain game has no name in a key.
fn named_game(game: &GameKind) -> Option<KeyGame<'_>> {
    if game.is_plain() {
        return None;
    }
    Some(match game {
        GameKind::HigherLower(game) => KeyGame::HigherLower {
            too_high_limit: game.too_high_limit,
            cost: match game.cost {
                Cost::ByReply { too_high, too_low, correct } => {
                    KeyCost::ByReply { too_high, too_low, correct }
                }
                Cost::Guess => KeyCost::Guess,
            },
        },
        GameKind::Liar(game) => KeyGame::Liar { lies: game.lies },
        GameKind::HotCold(_) => KeyGame::HotCold {},
        GameKind::Refereed(game) => KeyGame::Refereed { digest: &game.digest },
        GameKind::Interactive(game) if game.is_package => {
            KeyGame::Package { digest: &game.digest, query_prefix: &game.query_prefix }
        }
        GameKind::Interactive(game) => {
            KeyGame::Interactor { digest: &game.digest, query_prefix: &game.query_prefix }
        }
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::{HigherLower, HotCold, Liar, Refereed, Words};

    fn job(play: GamePlan) -> Job {
        let terms =
            Terms { play, function: None, languages: Language::ALL.into(), go_imports: None };
        Job {
            code: Code { language: Language::C, bytes: b"int a;".into() },
            terms,
            referee: None,
            interactor: None,
            package: None,
            may_branch: true,
        }
    }

    #[test]
    fn a_plain_jobs_key_is_as_it_was_released() {
        let job = job(GamePlan::example());
        let released = concat!(
            r#"["c",{"play":{"role":"solver","range":{"min":1,"max":10},"strikes":"unlimited","#,
            r#""secrets":"all","limits":{"time":{"secs":1,"nanos":0},"total_time":{"secs":60,"nanos":0},"#,
            r#""memory":268435456,"output":1048576,"queries":3},"seed":""},"function":null,"#,
            r#""languages":["library","c","cpp","rust","go","python"],"go_imports":null}]"#,
        );
        assert_eq!(hashed_json(&job.code, &job.terms), released);
        assert_eq!(job.key().0, "d5644e89f7d7e1f177b394b7565efe51ad8f2fb049b5f6e70e1a9acf92584ac1");
    }

    #[test]
    fn the_words_for_programs_are_only_in_a_programs_key() {
        let key = |source: &str, programs| {
            let mut job = job(GamePlan { programs, ..GamePlan::example() });
            job.code.bytes = source.into();
            job.key()
        };
        let function = "void gj_solve_v1(const gj_game *game) {} int main() {}";
        assert_eq!(key(function, None), key(function, Some(Words::default())));
        let other = Words { correct: "=".into(), ..Words::default() };
        assert_ne!(key("int main() {}", Some(other)), key("int main() {}", Some(Words::default())));
    }

    #[test]
    fn every_other_term_is_hashed_as_it_was_released() {
        let hashed = |play| {
            let job = job(play);
            hashed_json(&job.code, &job.terms)
        };
        let with_limit = HigherLower { too_high_limit: Some(2), ..HigherLower::default() };
        for (game, released) in [
            (
                GameKind::HigherLower(with_limit),
                r#"{"higher-lower":{"too_high_limit":2,"cost":{"by-reply":{"too_high":1,"too_low":1,"correct":1}}}}"#,
            ),
            (
                GameKind::HigherLower(HigherLower { too_high_limit: None, cost: Cost::Guess }),
                r#"{"higher-lower":{"too_high_limit":null,"cost":"guess"}}"#,
            ),
            (GameKind::Liar(Liar { lies: 2 }), r#"{"liar":{"lies":2}}"#),
            (GameKind::HotCold(HotCold {}), r#"{"hot-cold":{}}"#),
            (
                GameKind::Refereed(Refereed { digest: "ab".into() }),
                r#"{"refereed":{"digest":"ab"}}"#,
            ),
        ] {
            let json = hashed(GamePlan { game, ..GamePlan::example() });
            assert!(json.contains(&format!(r#""seed":"","game":{released}}},"#)), "{json}");
        }
        let listed = hashed(GamePlan {
            role: Role::Guesser,
            strikes: Strikes::At(3),
            secrets: Secrets::Listed(vec![2, 5]),
            ..GamePlan::example()
        });
        assert!(listed.contains(
            r#""guesser","range":{"min":1,"max":10},"strikes":{"at":3},"secrets":{"listed":[2,5]}"#
        ));
        let sampled = hashed(GamePlan {
            secrets: Secrets::Sample(4),
            include: vec![7],
            ..GamePlan::example()
        });
        assert!(
            sampled.contains(r#""secrets":{"sample":4}"#)
                && sampled.contains(r#""seed":"","include":[7]}"#)
        );
    }
}
