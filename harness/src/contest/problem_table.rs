//! Reads and checks one `[[problem]]` table of the contest file.

use std::path::Path;
use std::sync::{Arc, OnceLock};

use serde::Deserialize;
use toml::{Spanned, Value};

use super::document::IN_A_TIER;
use super::game::{self, GAME_KEYS};
use super::interactor::{InteractorSource, package_limits};
use super::limits::RawLimits;
use super::mistake::Mistake;
use super::tier::{self, RawTier};
use super::values::{self, Checked, Field, optional, required};
use super::{Pattern, Problem, RefereeFile, programs, secrets};
use crate::code::Language;
use crate::common::text;
use crate::rules::{
    Coverage, GameKind, GamePlan, Limits, MAX_GAMES, Optimum, Range, Role, Secrets, Solution,
    Strikes, Tier, Words,
};

/// Each of an auditor's cases has its own range. This one is for a case that `replay` makes up.
const AUDITORS_RANGE: Range = Range { min: 1, max: 100 };
const MAX_TIERS: usize = 100;

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a [[problem]] table")]
pub struct RawProblem {
    id: Option<Field>,
    title: Option<Field>,
    statement: Option<Field>,
    starters: Option<Field>,
    files: Option<Field>,
    submissions: Option<Field>,
    role: Option<Field>,
    min: Option<Field>,
    max: Option<Field>,
    // `GAME_KEYS` says what these four are for. With `#[serde(flatten)]` they would lose their spans.
    pub game: Option<Field>,
    pub lies: Option<Field>,
    pub too_high_limit: Option<Field>,
    pub cost: Option<Field>,
    pub referee: Option<Field>,
    interactor: Option<Field>,
    query_prefix: Option<Field>,
    package: Option<Field>,
    points: Option<Field>,
    share_referee: Option<Field>,
    programs: Option<Field>,
    optimum: Option<Field>,
    strikes: Option<Field>,
    secrets: Option<Field>,
    languages: Option<Spanned<Vec<Field>>>,
    go_imports: Option<Vec<Field>>,
    tiers: Option<Vec<Spanned<RawTier>>>,
    #[serde(default)]
    limits: RawLimits,
}

pub fn read(
    table: &Spanned<RawProblem>,
    limits: &RawLimits,
    seed: &str,
    home: &Path,
) -> Checked<Problem> {
    let raw = table.get_ref();
    let id = id(required(&raw.id, table.span(), "id = \"guess\"")?)?;
    raw.refuse_keys_of_other_kinds()?;
    let (play, referee, interactor) = match &raw.package {
        Some(field) => {
            let source = InteractorSource::of_package(field, &raw.points, home)?;
            (package_plan(raw, &source, limits)?, None, Some(source))
        }
        None => {
            let source =
                optional(&raw.interactor, |field| InteractorSource::of_interactor(field, home))?;
            let (play, referee) = plan(table, source.as_ref(), limits, seed, home)?;
            (play, referee, source)
        }
    };
    let package = interactor.as_ref().and_then(|source| source.package.as_deref());
    let has_own_game = referee.is_some() || interactor.is_some();
    let optimum = optional(&raw.optimum, |field| stated_optimum(field, play.range, has_own_game))?;
    let mut languages = languages(raw.languages.as_ref(), play.role, play.programs.is_some())?;
    if let Some(allowed) = package.and_then(|package| package.config.languages.as_ref()) {
        languages.retain(|language| allowed.contains(language));
    }
    let title = optional(&raw.title, values::string)?.or_else(|| package?.name());
    Ok(Problem {
        tiers: if package.is_some() { Vec::new() } else { tiers(table, &play)? },
        shares_referee: shares_referee(raw)?,
        solution: Arc::new(optimum.map(Solution::from).map_or_else(OnceLock::new, OnceLock::from)),
        fewest_queries: Arc::default(),
        starter_prints: Arc::default(),
        ranks_reproducible_first: true,
        title: title.unwrap_or_else(|| id.clone()),
        id,
        statement: optional(&raw.statement, values::string)?.map(|path| home.join(path)),
        starters: optional(&raw.starters, values::string)?.map(|path| home.join(path)),
        files: optional(&raw.files, pattern)?,
        submissions: optional(&raw.submissions, values::string)?.map(|path| home.join(path)),
        referee,
        interactor,
        play,
        languages,
        go_imports: raw.go_imports.as_deref().map(go_imports).transpose()?,
    })
}

fn plan(
    table: &Spanned<RawProblem>,
    interactor: Option<&InteractorSource>,
    limits: &RawLimits,
    seed: &str,
    home: &Path,
) -> Checked<(GamePlan, Option<RefereeFile>)> {
    let raw = table.get_ref();
    let role = match interactor {
        Some(source) => Spanned::new(source.span.clone(), Role::Solver),
        None => {
            let field = required(&raw.role, table.span(), "role = \"solver\"")?;
            Spanned::new(field.span(), values::choice(field, "role", &Role::ALL, Role::name)?)
        }
    };
    tier::not_for_auditors(*role.get_ref(), &raw.keys_for_players())?;
    let range = match role.get_ref() {
        Role::Auditor => AUDITORS_RANGE,
        _ => range(
            required(&raw.min, table.span(), "min = 1")?,
            required(&raw.max, table.span(), "max = 360")?,
        )?,
    };
    let (game, referee, programs) = match interactor {
        Some(source) => (source.game(query_prefix(raw)?), None, Some(Words::default())),
        None => {
            let (game, referee) = game::read(raw, &role, range, home)?;
            (game, referee, optional(&raw.programs, programs::read)?.flatten())
        }
    };
    tier::needs_audit(&raw.strikes, "strikes", &game)?;
    let adversaries = u128::from(game.compares_truthfully());
    let (secrets, include) = secrets::read(&raw.secrets, range, adversaries)?;
    let role = role.into_inner();
    let play = GamePlan {
        role,
        range,
        strikes: optional(&raw.strikes, strikes)?.unwrap_or(role.default_strikes()),
        secrets,
        include,
        limits: raw.limits.over(limits.over(Limits::default())?)?,
        seed: seed.into(),
        game,
        programs,
    };
    Ok((play, referee))
}

/// Its games are its own test cases, in their own order, so it has no range and no seed.
fn package_plan(
    raw: &RawProblem,
    source: &InteractorSource,
    limits: &RawLimits,
) -> Checked<GamePlan> {
    let game: GameKind = source.game(query_prefix(raw)?);
    let limits = match &source.package {
        Some(package) => package_limits(source, package, &raw.limits, limits)?,
        None => Limits::default(),
    };
    Ok(GamePlan {
        role: Role::Solver,
        range: Range { min: 0, max: 0 },
        strikes: Strikes::Unlimited,
        secrets: Secrets::Listed(Vec::new()),
        include: Vec::new(),
        limits,
        seed: String::new(),
        game,
        programs: Some(Words::default()),
    })
}

fn query_prefix(raw: &RawProblem) -> Checked<String> {
    match &raw.query_prefix {
        Some(field) if field.get_ref().as_str() != Some("") => {
            Ok(values::string(field)?.trim_start().into())
        }
        _ => Ok(String::new()),
    }
}

fn tiers(table: &Spanned<RawProblem>, play: &GamePlan) -> Checked<Vec<Tier>> {
    let example = "tiers = [{ points = 100, max_queries = 10 }]";
    let tiers = table.get_ref().tiers.as_ref().filter(|tiers| !tiers.is_empty());
    let tiers = *required(&tiers, table.span(), example)?;
    values::at_most(tiers, MAX_TIERS, "tiers")?;
    tiers.iter().map(|table| tier::read(table, play.role, &play.game)).collect()
}

impl RawProblem {
    /// Objects to a `max_mean` or a `share` over a sample that the organizer did not ask for, since
    /// the draw would decide that tier.
    pub fn tier_left_to_chance(&self, problem: &Problem) -> Option<Mistake> {
        let play = &problem.play;
        if !secrets::is_automatic(&self.secrets) || play.secrets.coverage() != Coverage::Sampled {
            return None;
        }
        let place = problem
            .tiers
            .iter()
            .position(|tier| tier.max_mean.is_some() || tier.share.is_some())?;
        let key = if problem.tiers[place].share.is_some() { "share" } else { "max_mean" };
        let all = if play.range.size() <= MAX_GAMES {
            "secrets = \"all\" to make it exact, or "
        } else {
            ""
        };
        Some(Mistake::new(
            self.tiers.as_ref()?[place].span(),
            format!("{} is played as a sample, so the draw would decide this `{key}`", play.range),
            format!("write {all}secrets = {{ sample = 1000 }} to accept that"),
        ))
    }

    fn refuse_keys_of_other_kinds(&self) -> Checked<()> {
        let mut of_number_games = vec![
            ("role", &self.role),
            ("strikes", &self.strikes),
            ("programs", &self.programs),
            ("referee", &self.referee),
        ];
        of_number_games.extend(GAME_KEYS.iter().map(|key| (key.name, (key.field)(self))));
        let (kind, unused) = if self.package.is_some() {
            let of_ranges = [
                ("min", &self.min),
                ("max", &self.max),
                ("secrets", &self.secrets),
                ("optimum", &self.optimum),
            ];
            let others = [("interactor", &self.interactor), ("share_referee", &self.share_referee)];
            ("a `package`", [&of_number_games[..], &of_ranges, &others].concat())
        } else if self.interactor.is_some() {
            ("an `interactor`", [&of_number_games[..], &[("points", &self.points)]].concat())
        } else {
            (
                "no `interactor` or `package`",
                vec![("query_prefix", &self.query_prefix), ("points", &self.points)],
            )
        };
        let mistake = |key, span| {
            let cure = if key == "points" { IN_A_TIER } else { "remove it" };
            Err(Mistake::new(span, format!("a problem with {kind} has no use for `{key}`"), cure))
        };
        for (key, field) in unused {
            if let Some(field) = field {
                return mistake(key, field.span());
            }
        }
        match self.tiers.as_deref() {
            Some([first, ..]) if self.package.is_some() => mistake("tiers", first.span()),
            _ => Ok(()),
        }
    }

    /// The keys that only a solver's or a guesser's problem takes.
    fn keys_for_players(&self) -> Vec<(&str, &Option<Field>)> {
        let mut keys = vec![
            ("min", &self.min),
            ("max", &self.max),
            ("strikes", &self.strikes),
            ("secrets", &self.secrets),
            ("programs", &self.programs),
        ];
        for key in &GAME_KEYS {
            keys.push((key.name, (key.field)(self)));
        }
        keys.push(("referee", &self.referee));
        keys
    }
}

fn shares_referee(raw: &RawProblem) -> Checked<bool> {
    let Some(field) = &raw.share_referee else { return Ok(false) };
    if raw.referee.is_none() && raw.interactor.is_none() {
        let cause = "this problem has no `referee` to share";
        return Err(Mistake::new(field.span(), cause, "remove this line"));
    }
    values::boolean(field)
}

fn stated_optimum(field: &Field, range: Range, has_referee: bool) -> Checked<Optimum> {
    if !has_referee {
        let cure = "remove it; the judge works out the optimum of its own games";
        return Err(Mistake::new(
            field.span(),
            "only a problem with a `referee` or an `interactor` has a use for `optimum`",
            cure,
        ));
    }
    let [worst, total] =
        values::counts(field, ["worst", "total"], 0..=u64::MAX, "{ worst = 5, total = 5625 }")?;
    Ok(Optimum::new(worst, total.map(Into::into), range))
}

fn id(field: &Field) -> Checked<String> {
    let id = values::string(field)?;
    match id.chars().find(|&character| !character.is_alphanumeric() && !"-_".contains(character)) {
        Some(bad) => Err(Mistake::new(
            field.span(),
            format!("a problem's id cannot hold {bad:?}"),
            "use letters, digits, - and _",
        )),
        None => Ok(id),
    }
}

fn range(min: &Field, max: &Field) -> Checked<Range> {
    let low = values::integer(min)?;
    let high = values::integer(max)?;
    Range::new(low, high).ok_or_else(|| {
        Mistake::new(max.span(), format!("`max` ({high}) is below `min` ({low})"), "swap the two")
    })
}

fn pattern(field: &Field) -> Checked<Pattern> {
    Pattern::new(&values::string(field)?).ok_or_else(|| {
        Mistake::new(
            field.span(),
            "`files` must hold {team} exactly once",
            "write it like \"hw2/{team}_*/main.go\"",
        )
    })
}

pub fn strikes(field: &Field) -> Checked<Strikes> {
    match field.get_ref() {
        Value::Integer(count @ 1..) => Ok(Strikes::At(*count as u64)),
        _ if values::is_word(field, "unlimited") => Ok(Strikes::Unlimited),
        other => Err(Mistake::new(
            field.span(),
            format!("`strikes` cannot be {other}"),
            "use a number from 1 up, or \"unlimited\"",
        )),
    }
}

fn languages(
    list: Option<&Spanned<Vec<Field>>>,
    role: Role,
    takes_programs: bool,
) -> Checked<Vec<Language>> {
    let possible: &[_] = if role.is_auditor() { &[Language::Python] } else { &Language::ALL };
    let Some(list) = list else {
        let mut all = possible.to_vec();
        all.retain(|&language| takes_programs || language != Language::Java);
        return Ok(all);
    };
    let read = |field| {
        values::choice(
            field,
            &format!("language for {}", role.with_article()),
            possible,
            Language::name,
        )
    };
    let named = list.get_ref().iter().map(read).collect::<Checked<Vec<_>>>()?;
    if !takes_programs && named.contains(&Language::Java) {
        let cause = "Java is always a program, and this problem takes none";
        return Err(Mistake::new(list.span(), cause, "add programs = true"));
    }
    if named.is_empty() {
        return Err(Mistake::new(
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

/// The index of the problem whose id this field holds.
pub fn problem_named(field: &Field, problems: &[Problem]) -> Checked<usize> {
    let id = values::string(field)?;
    problems.iter().position(|problem| problem.is_called(&id)).ok_or_else(|| {
        let ids: Vec<&str> = problems.iter().map(|problem| problem.id.as_str()).collect();
        Mistake::new(field.span(), format!("there is no problem `{id}`"), text::suggest(&id, &ids))
    })
}
