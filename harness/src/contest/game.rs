//! The keys of a problem that choose its game.

use std::path::Path;
use std::sync::Arc;

use sha2::{Digest, Sha256};
use toml::Spanned;

use super::mistake::Mistake;
use super::problem_table::RawProblem;
use super::values::{self, Checked, Field, optional};
use crate::code::{Code, Language, Links};
use crate::rules::{Cost, GameKind, HigherLower, HotCold, Liar, MAX_LIES, Range, Refereed, Role};

const HIGHER_LOWER: &str = "higher-lower";
const LIAR: &str = "liar";
const HOT_COLD: &str = "hot-cold";
const GAMES: [&str; 3] = [HIGHER_LOWER, LIAR, HOT_COLD];
const MAX_COST: u64 = 1_000_000;

/// A key of a `[[problem]]` that chooses a built-in game or sets it up.
pub struct GameKey {
    pub name: &'static str,
    /// The only game that takes this key, or `None` if all do.
    only_for: Option<&'static str>,
    pub field: fn(&RawProblem) -> &Option<Field>,
}

/// `--set` takes these keys, and an auditor's problem refuses them.
pub const GAME_KEYS: [GameKey; 4] = [
    GameKey { name: "game", only_for: None, field: |raw| &raw.game },
    GameKey { name: "lies", only_for: Some(LIAR), field: |raw| &raw.lies },
    GameKey {
        name: "too_high_limit",
        only_for: Some(HIGHER_LOWER),
        field: |raw| &raw.too_high_limit,
    },
    GameKey { name: "cost", only_for: Some(HIGHER_LOWER), field: |raw| &raw.cost },
];

/// The organizer's own referee, as it was when the contest file was read.
#[derive(Clone, Debug)]
pub struct RefereeFile {
    pub path: std::path::PathBuf,
    pub code: Arc<Code>,
    /// Where the contest file names it.
    pub span: std::ops::Range<usize>,
}

pub fn read(
    raw: &RawProblem,
    role: &Spanned<Role>,
    range: Range,
    home: &Path,
) -> Checked<(GameKind, Option<RefereeFile>)> {
    if raw.referee.is_some()
        && let Some(field) = &raw.game
    {
        let cause = "a problem with a `referee` has no `game`";
        return Err(Mistake::new(field.span(), cause, "remove one of the two"));
    }
    let referee = optional(&raw.referee, |field| referee(field, home))?;
    // A game with a referee has no name.
    let name = match (&referee, &raw.game) {
        (Some(_), _) => None,
        (None, Some(field)) => Some(values::choice(field, "game", &GAMES, |name| name)?),
        (None, None) => Some(HIGHER_LOWER),
    };
    let title = match name {
        Some(name) => format!("the game `{name}`"),
        None => "a game with a `referee`".into(),
    };
    for key in &GAME_KEYS {
        if let Some(field) = (key.field)(raw)
            && let Some(owner) = key.only_for
            && name != Some(owner)
        {
            let cause = format!("{title} has no use for `{}`", key.name);
            let cure = format!("remove it, or write game = \"{owner}\"");
            return Err(Mistake::new(field.span(), cause, cure));
        }
    }
    let game = match (&referee, name) {
        (Some(referee), _) => refereed(&referee.code),
        (None, Some(LIAR)) => liar(raw)?,
        (None, Some(HOT_COLD)) => GameKind::HotCold(HotCold {}),
        (None, _) => higher_lower(raw)?,
    };
    if !game.is_plain() && !game.roles().contains(role.get_ref()) {
        let cause = format!("{title} cannot be played by {}", role.get_ref().with_article());
        let cure = format!("write role = \"{}\"", game.roles()[0]);
        return Err(Mistake::new(role.span(), cause, cure));
    }
    if let Some((cause, cure)) = game.objection_to(range) {
        let span = raw.cost.as_ref().map_or(role.span(), Field::span);
        return Err(Mistake::new(span, cause, cure));
    }
    Ok((game, referee))
}

fn refereed(code: &Code) -> GameKind {
    let digest =
        Sha256::new_with_prefix(code.language.name()).chain_update([0]).chain_update(&code.bytes);
    GameKind::Refereed(Refereed { digest: hex::encode(digest.finalize()) })
}

fn liar(raw: &RawProblem) -> Checked<GameKind> {
    let lies = optional(&raw.lies, |field| values::count(field, 1..=MAX_LIES as u64))?;
    Ok(GameKind::Liar(Liar { lies: lies.unwrap_or(1) as usize }))
}

fn higher_lower(raw: &RawProblem) -> Checked<GameKind> {
    let too_high_limit = optional(&raw.too_high_limit, |field| values::count(field, 1..=u64::MAX))?;
    let cost = optional(&raw.cost, cost)?.unwrap_or_default();
    Ok(GameKind::HigherLower(HigherLower { too_high_limit, cost }))
}

fn cost(field: &Field) -> Checked<Cost> {
    if values::is_word(field, "guess") {
        return Ok(Cost::Guess);
    }
    let example = "{ too_high = 3, too_low = 1, correct = 1 }, or \"guess\"";
    let costs = values::counts(field, ["too_high", "too_low", "correct"], 0..=MAX_COST, example)?;
    let [too_high, too_low, correct] = costs.map(|cost| cost.unwrap_or(1));
    Ok(Cost::ByReply { too_high, too_low, correct })
}

fn referee(field: &Field, home: &Path) -> Checked<RefereeFile> {
    let name = values::string(field)?;
    let path = home.join(&name);
    let cure = "name a .c, .cpp, .rs or .py file, or a library";
    if Language::of(&path).is_none_or(|language| matches!(language, Language::Go | Language::Java))
    {
        return Err(Mistake::new(field.span(), format!("`{name}` cannot be a referee"), cure));
    }
    let code = Code::read(&path, &name, Links::Follow).map_err(|failure| {
        Mistake::new(field.span(), format!("cannot read the referee: {}", failure.message()), cure)
    })?;
    Ok(RefereeFile { path, code: code.into(), span: field.span() })
}
