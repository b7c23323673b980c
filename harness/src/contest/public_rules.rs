//! One problem as a contest file of its own, with nothing in it that teams must not know.

use toml::{Table, Value};

use super::{Contest, Problem, RefereeFile};

const PUBLIC_CONTEST_KEYS: [&str; 3] = ["name", "tie_break", "limits"];
const PRIVATE_PROBLEM_KEYS: [&str; 4] = ["statement", "files", "submissions", "share_referee"];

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
        file.retain(|key, _| PUBLIC_CONTEST_KEYS.contains(&key));
        file.insert("problem".into(), Value::from(vec![own]));
        Some(format!(
            "# For `guessjudge check FILE --contest contest.toml`. The judge's seed is private,\n# so its order of games, and any sample of secrets, differ from yours.\n\n{file}"
        ))
    }
}

impl Problem {
    pub fn has_public_rules(&self) -> bool {
        self.referee.is_none() || self.shares_referee
    }
}

impl RefereeFile {
    pub fn shared_name(&self) -> String {
        format!("referee.{}", self.code.language.extension())
    }
}
