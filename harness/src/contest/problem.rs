//! One `[[problem]]` of the contest file.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::time::Duration;

use serde::Deserialize;
use toml::{Spanned, Value};

use super::fault::Fault;
use super::values::{self, Checked, Field, optional, required};
use super::{Language, Pattern};
use crate::rules::{Limits, MAX_GAMES, Play, Points, Range, Role, Secrets, Strikes, Tier};

pub const LIMIT_KEYS: [&str; 5] = ["time", "total_time", "memory", "output", "queries"];
const MAX_TIERS: usize = 100;
const A_YEAR: Duration = Duration::from_secs(365 * 24 * 3600);

#[derive(Clone, Debug)]
pub struct Problem {
    pub id: String,
    pub title: String,
    pub statement: Option<PathBuf>,
    pub files: Option<Pattern>,
    pub play: Play,
    pub languages: Vec<Language>,
    /// Sorted; `None` allows every standard package.
    pub go_imports: Option<Vec<String>>,
    pub tiers: Vec<Tier>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a [[problem]] table")]
pub struct RawProblem {
    id: Option<Field>,
    title: Option<Field>,
    statement: Option<Field>,
    files: Option<Field>,
    role: Option<Field>,
    min: Option<Field>,
    max: Option<Field>,
    strikes: Option<Field>,
    secrets: Option<Field>,
    languages: Option<Spanned<Vec<Field>>>,
    go_imports: Option<Vec<Field>>,
    tiers: Option<Vec<Spanned<RawTier>>>,
    #[serde(default)]
    limits: RawLimits,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a tier like { points = 25, max_queries = 10 }")]
struct RawTier {
    points: Option<Field>,
    max_queries: Option<Field>,
    max_strange: Option<Field>,
}

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a [limits] table")]
pub struct RawLimits {
    time: Option<Field>,
    total_time: Option<Field>,
    memory: Option<Field>,
    output: Option<Field>,
    queries: Option<Field>,
}

impl RawLimits {
    /// These limits, with `base` for those that are not given.
    pub fn over(&self, base: Limits) -> Checked<Limits> {
        let shortest = Duration::from_millis(10);
        let time = |field: &Field| values::duration(field, shortest..=Duration::from_secs(60));
        let total_time = |field: &Field| values::duration(field, shortest..=A_YEAR);
        Ok(Limits {
            time: optional(&self.time, time)?.unwrap_or(base.time),
            total_time: optional(&self.total_time, total_time)?.unwrap_or(base.total_time),
            memory: optional(&self.memory, |field| values::size(field, 16 << 20..=16 << 30))?
                .unwrap_or(base.memory),
            output: optional(&self.output, |field| values::size(field, 0..=64 << 20))?
                .unwrap_or(base.output),
            queries: optional(&self.queries, |field| values::count(field, 1..=10_000_000))?
                .unwrap_or(base.queries),
        })
    }
}

impl Problem {
    pub(super) fn read(
        table: &Spanned<RawProblem>,
        limits: Limits,
        seed: &str,
        home: &Path,
    ) -> Checked<Problem> {
        let (raw, span) = (table.get_ref(), || table.span());
        let id = id(required(&raw.id, span(), "id = \"guess\"")?)?;
        let role = values::choice(
            required(&raw.role, span(), "role = \"solver\"")?,
            "role",
            &Role::ALL,
            Role::name,
        )?;
        let range = range(
            required(&raw.min, span(), "min = 1")?,
            required(&raw.max, span(), "max = 360")?,
        )?;
        let example = "tiers = [{ points = 100, max_queries = 10 }]";
        let tiers = raw.tiers.as_ref().filter(|tiers| !tiers.is_empty());
        let tiers = *required(&tiers, span(), example)?;
        values::at_most(tiers, MAX_TIERS, "tiers")?;
        Ok(Problem {
            title: optional(&raw.title, values::string)?.unwrap_or_else(|| id.clone()),
            id,
            statement: optional(&raw.statement, values::string)?.map(|path| home.join(path)),
            files: optional(&raw.files, pattern)?,
            play: Play {
                role,
                range,
                strikes: optional(&raw.strikes, strikes)?.unwrap_or(role.default_strikes()),
                secrets: optional(&raw.secrets, |field| secrets(field, range))?
                    .unwrap_or(Secrets::auto(range)),
                limits: raw.limits.over(limits)?,
                seed: seed.into(),
                game: Default::default(),
            },
            languages: raw.languages.as_ref().map_or(Ok(Language::ALL.into()), languages)?,
            go_imports: raw.go_imports.as_deref().map(go_imports).transpose()?,
            tiers: tiers.iter().map(tier).collect::<Checked<_>>()?,
        })
    }

    /// Letter case is ignored, since ids are file names too.
    pub fn is_called(&self, id: &str) -> bool {
        self.id.to_lowercase() == id.trim().to_lowercase()
    }

    pub fn max_points(&self) -> Points {
        self.tiers.iter().map(|tier| tier.points).sum()
    }
}

fn id(field: &Field) -> Checked<String> {
    let id = values::string(field)?;
    match id.chars().find(|&character| !character.is_alphanumeric() && !"-_".contains(character)) {
        Some(bad) => Err(Fault::new(
            field.span(),
            format!("a problem's id cannot hold {bad:?}"),
            "use letters, digits, - and _",
        )),
        None => Ok(id),
    }
}

fn range(min: &Field, max: &Field) -> Checked<Range> {
    let (low, high) = (values::integer(min)?, values::integer(max)?);
    Range::new(low, high).ok_or_else(|| {
        Fault::new(max.span(), format!("`max` ({high}) is below `min` ({low})"), "swap the two")
    })
}

fn pattern(field: &Field) -> Checked<Pattern> {
    Pattern::new(&values::string(field)?).ok_or_else(|| {
        Fault::new(
            field.span(),
            "`files` must hold {team} exactly once",
            "write it like \"hw2/{team}_*/main.go\"",
        )
    })
}

pub(super) fn strikes(field: &Field) -> Checked<Strikes> {
    match field.get_ref() {
        Value::Integer(count @ 1..) => Ok(Strikes::At(*count as u64)),
        _ if values::is_word(field, "unlimited") => Ok(Strikes::Unlimited),
        other => Err(Fault::new(
            field.span(),
            format!("`strikes` cannot be {other}"),
            "use a number from 1 up, or \"unlimited\"",
        )),
    }
}

fn secrets(field: &Field, range: Range) -> Checked<Secrets> {
    let fault = |cause: String, cure: &str| Fault::new(field.span(), cause, cure);
    let inner = |value: &Value| Spanned::new(field.span(), value.clone());
    let secrets = match field.get_ref() {
        _ if values::is_word(field, "auto") => Secrets::auto(range),
        _ if values::is_word(field, "all") => Secrets::All,
        Value::Table(table) if table.len() == 1 && table.contains_key("sample") => {
            Secrets::sample(values::count(&inner(&table["sample"]), 1..=u64::MAX)?, range)
        }
        Value::Array(items) if !items.is_empty() => {
            let mut listed = HashSet::new();
            for item in items {
                let secret = values::integer(&inner(item))?;
                if !range.contains(secret) {
                    return Err(fault(
                        format!("the secret {secret} is outside {range}"),
                        "remove it, or widen the range",
                    ));
                } else if !listed.insert(secret) {
                    return Err(fault(
                        format!("the secret {secret} is listed twice"),
                        "remove one",
                    ));
                }
            }
            let mut listed = Vec::from_iter(listed);
            listed.sort_unstable();
            Secrets::Listed(listed)
        }
        _ => {
            let cure = "use \"auto\", \"all\", a list like [5, 269], or { sample = 1000 }";
            return Err(fault("`secrets` does not say which games to play".into(), cure));
        }
    };
    match secrets.games(range) {
        ..=MAX_GAMES => Ok(secrets),
        games => Err(fault(
            format!("that is {games} games, and the limit is {MAX_GAMES}"),
            "play fewer, with { sample = 1000 }",
        )),
    }
}

fn languages(list: &Spanned<Vec<Field>>) -> Checked<Vec<Language>> {
    let read = |field| values::choice(field, "language", &Language::ALL, Language::name);
    let named = list.get_ref().iter().map(read).collect::<Checked<Vec<_>>>()?;
    if named.is_empty() {
        return Err(Fault::new(
            list.span(),
            "no language is allowed",
            "name one, or remove the line to allow all",
        ));
    }
    Ok(Language::ALL.into_iter().filter(|language| named.contains(language)).collect())
}

fn go_imports(fields: &[Field]) -> Checked<Vec<String>> {
    let mut imports = fields.iter().map(values::string).collect::<Checked<Vec<_>>>()?;
    imports.sort();
    imports.dedup();
    Ok(imports)
}

fn tier(table: &Spanned<RawTier>) -> Checked<Tier> {
    let raw = table.get_ref();
    let field = required(&raw.points, table.span(), "points = 25")?;
    let points = values::points(field)?;
    if points.is_negative() {
        return Err(Fault::new(
            field.span(),
            "a tier cannot take points away",
            "use an [[adjustment]] for a penalty",
        ));
    }
    let most = |field| optional(field, |field| values::count(field, 0..=u64::MAX));
    Ok(Tier { points, max_queries: most(&raw.max_queries)?, max_strange: most(&raw.max_strange)? })
}
