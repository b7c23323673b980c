//! One problem as a contest file of its own, with nothing in it that teams must not know.

use toml::{Table, Value};

use super::{Contest, Problem, RefereeFile};

const PUBLIC_CONTEST_KEYS: [&str; 3] = ["name", "tie_break", "limits"];
const SHARED_INTERACTOR: &str = "interactor";
const PRIVATE_PROBLEM_KEYS: [&str; 5] =
    ["statement", "starters", "files", "submissions", "share_referee"];

impl Contest {
    /// `None` for a problem whose referee is not shared.
    pub fn rules_for_teams(&self, place: usize) -> Option<String> {
        let problem = self.problems.get(place).filter(|problem| problem.has_public_rules())?;
        let mut file: Table = self.source.parse().ok()?;
        let mut own = file.get("problem")?.get(place)?.as_table()?.clone();
        own.retain(|key, _| !PRIVATE_PROBLEM_KEYS.contains(&key));
        if let Some(Value::Table(secrets)) = own.get_mut("secrets") {
            secrets.remove("include");
        }
        if let Some(referee) = &problem.referee {
            own.insert("referee".into(), referee.shared_name().into());
        }
        if problem.interactor.is_some() {
            own.insert("interactor".into(), SHARED_INTERACTOR.into());
        }
        file.retain(|key, _| PUBLIC_CONTEST_KEYS.contains(&key));
        file.insert("problem".into(), Value::from(vec![own]));
        Some(format!(
            "# For `guessjudge check FILE --contest contest.toml`. The judge's seed is private,\n# so its order of games, and any sample of secrets, differ from yours.\n\n{file}"
        ))
    }
}

impl Problem {
    pub fn has_public_rules(&self) -> bool {
        !self.has_own_game() || self.shares_referee
    }

    /// The organizer's files that go with the public rules, by their names there.
    pub fn shared_files(&self) -> Vec<(String, Vec<u8>)> {
        let mut files = Vec::from_iter(
            self.referee.as_ref().map(|file| (file.shared_name(), file.code.bytes.clone())),
        );
        if let Some(source) = &self.interactor {
            let in_its_folder = |(name, bytes): (&String, &Vec<u8>)| {
                (format!("{SHARED_INTERACTOR}/{name}"), bytes.clone())
            };
            files.extend(source.tool.files.iter().map(in_its_folder));
        }
        files
    }
}

impl RefereeFile {
    pub fn shared_name(&self) -> String {
        format!("referee.{}", self.code.language.extension())
    }
}
