//! The keys of a problem that choose its game.

use std::path::Path;
use std::sync::Arc;

use serde::Deserialize;
use sha2::{Digest, Sha256};
use toml::Spanned;

use super::mistake::Mistake;
use super::values::{self, Checked, Field, optional};
use crate::code::{Code, Language, Links};
use crate::rules::{Cost, GameKind, HigherLower, HotCold, Liar, MAX_LIES, Range, Refereed, Role};

pub const GAME_KEYS: [&str; 4] = ["game", "lies", "too_high_limit", "cost"];
const GAMES: [&str; 3] = ["higher-lower", "liar", "hot-cold"];
const MAX_COST: u64 = 1_000_000;

#[derive(Default, Deserialize)]
pub struct RawGame {
    pub game: Option<Field>,
    pub lies: Option<Field>,
    pub too_high_limit: Option<Field>,
    pub cost: Option<Field>,
    pub referee: Option<Field>,
}

/// The organizer's own referee, as it was when the contest file was read.
#[derive(Clone, Debug)]
pub struct RefereeFile {
    pub path: std::path::PathBuf,
    pub code: Arc<Code>,
    /// Where the contest file names it.
    pub span: std::ops::Range<usize>,
}

impl RawGame {
    pub fn read(
        &self,
        role: &Spanned<Role>,
        range: Range,
        home: &Path,
    ) -> Checked<(GameKind, Option<RefereeFile>)> {
        if let Some(field) = self.game.as_ref().filter(|_| self.referee.is_some()) {
            return Err(Mistake::new(
                field.span(),
                "a problem with a `referee` has no `game`",
                "remove one of the two",
            ));
        }
        let referee = optional(&self.referee, |field| referee(field, home))?;
        let name =
            optional(&self.game, |field| values::choice(field, "game", &GAMES, |name| name))?;
        let name = if referee.is_some() { "referee" } else { name.unwrap_or(GAMES[0]) };
        let title = if referee.is_some() {
            "a game with a `referee`".into()
        } else {
            format!("the game `{name}`")
        };
        let keys = [
            ("lies", &self.lies, "liar"),
            ("too_high_limit", &self.too_high_limit, GAMES[0]),
            ("cost", &self.cost, GAMES[0]),
        ];
        for (key, field, owner) in keys {
            if let Some(field) = field.as_ref().filter(|_| owner != name) {
                let cure = format!("remove it, or write game = \"{owner}\"");
                return Err(Mistake::new(
                    field.span(),
                    format!("{title} has no use for `{key}`"),
                    cure,
                ));
            }
        }
        let game = match (name, &referee) {
            (_, Some(RefereeFile { code, .. })) => {
                let digest = Sha256::new_with_prefix(code.language.name())
                    .chain_update([0])
                    .chain_update(&code.bytes);
                GameKind::Refereed(Refereed { digest: hex::encode(digest.finalize()) })
            }
            ("liar", _) => {
                let lies = optional(&self.lies, |field| values::count(field, 1..=MAX_LIES as u64))?;
                GameKind::Liar(Liar { lies: lies.unwrap_or(1) as usize })
            }
            ("hot-cold", _) => GameKind::HotCold(HotCold {}),
            _ => GameKind::HigherLower(HigherLower {
                too_high_limit: optional(&self.too_high_limit, |field| {
                    values::count(field, 1..=u64::MAX)
                })?,
                cost: optional(&self.cost, cost)?.unwrap_or_default(),
            }),
        };
        if !game.is_plain() && !game.roles().contains(role.get_ref()) {
            let cause = format!("{title} cannot be played by {}", role.get_ref().with_article());
            return Err(Mistake::new(
                role.span(),
                cause,
                format!("write role = \"{}\"", game.roles()[0]),
            ));
        }
        match game.objection_to(range) {
            Some((cause, cure)) => {
                Err(Mistake::new(self.cost.as_ref().map_or(role.span(), Field::span), cause, cure))
            }
            None => Ok((game, referee)),
        }
    }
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
    let (path, cure) = (home.join(&name), "name a .c, .cpp, .rs or .py file, or a library");
    if Language::of(&path).is_none_or(|language| language == Language::Go) {
        return Err(Mistake::new(field.span(), format!("`{name}` cannot be a referee"), cure));
    }
    let unreadable =
        |why: String| Mistake::new(field.span(), format!("cannot read the referee: {why}"), cure);
    let code = Code::read(&path, &name, Links::Follow)
        .map_err(|failure| unreadable(failure.message().into()))?;
    Ok(RefereeFile { path, code: code.into(), span: field.span() })
}
