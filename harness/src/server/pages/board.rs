//! The standings. Hundreds of screens ask for them, so each change is rendered once.

use std::collections::btree_map::Entry;
use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;
use std::time::{Duration, Instant};

use askama::Template;
use axum::extract::State;
use jiff::Timestamp;
use tokio::sync::Mutex;

use super::banner::{Banner, Clock};
use super::frame::{Answer, framed};
use super::message::message;
use crate::common::error::Cannot;
use crate::contest::TeamId;
use crate::report::html::{Page, filters};
use crate::report::{self, Audience};
use crate::server::http::error::HttpError;
use crate::server::http::rendered::Rendered;
use crate::server::results::Results;
use crate::server::visit::Visit;
use crate::standings::Standings;

/// A screen that already shows the board may lag by this much, so that a rush of uploads does not
/// keep a core rendering.
const LAG: Duration = Duration::from_millis(700);

/// A page, and its whole document under each banner that has been asked for.
type Framed = (Arc<Page>, HashMap<Banner, Rendered>);

#[derive(Default)]
pub struct Boards {
    page: Mutex<Option<Cached<Framed>>>,
    json: Mutex<Option<Cached<Rendered>>>,
}

/// Which rows a reader gets.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
enum Rows {
    All,
    Own(TeamId),
    None,
}

#[derive(Template)]
#[template(path = "live/lobby.html")]
struct Lobby<'a> {
    name: &'a str,
    start: Option<Timestamp>,
}

struct Cached<T> {
    version: u64,
    clock: Clock,
    made: Instant,
    /// Each choice of rows is rendered when it is first asked for.
    content: BTreeMap<Rows, T>,
}

pub async fn page(visit: Visit, State(boards): State<Arc<Boards>>) -> Answer {
    let render = |visit: &Visit| {
        let name = &visit.contest().name;
        let page = if !visit.contest().live.has_started(visit.now) {
            Page::new(name, &Lobby { name, start: visit.contest().live.start })
        } else if Rows::for_reader(visit) == Rows::None {
            message(name, "The results are private. Sign in to see your own.")
        } else {
            with_standings(visit, |standings| Page::board(standings, Audience::Public, visit.now))
        };
        Ok((Arc::new(page), HashMap::new()))
    };
    let mut slot = boards.page.lock().await;
    let (page, by_banner) = current(&visit, &mut slot, render).await?;
    let banner = Banner::of(&visit);
    if !by_banner.contains_key(&banner) {
        let (page, under) = (Arc::clone(page), banner.clone());
        let frame = move |_: &Visit| {
            Ok(Rendered::new("text/html; charset=utf-8", framed(&under, &page).0.into()))
        };
        by_banner.insert(banner.clone(), visit.blocking(frame).await?);
    }
    Ok(by_banner[&banner].clone().respond(&visit.headers))
}

pub async fn json(visit: Visit, State(boards): State<Arc<Boards>>) -> Answer {
    let render = |visit: &Visit| {
        let mut text = Vec::new();
        with_standings(visit, |standings| {
            report::json::standings(&mut text, standings, Audience::Public)
        })
        .cannot("render the board")?;
        Ok(Rendered::new("application/json", text))
    };
    let mut slot = boards.json.lock().await;
    Ok(current(&visit, &mut slot, render).await?.clone().respond(&visit.headers))
}

async fn current<'a, T: Send + 'static>(
    visit: &Visit,
    slot: &'a mut Option<Cached<T>>,
    render: fn(&Visit) -> Result<T, HttpError>,
) -> Result<&'a mut T, HttpError> {
    let version = *visit.server.version.borrow();
    let clock = Clock::at(&visit.contest().live, visit.now);
    let is_usable = |cached: &Cached<T>| {
        let may_lag = visit.is_poll() && cached.made.elapsed() < LAG;
        cached.clock == clock && (cached.version >= version || may_lag)
    };
    let fresh = || Cached { version, clock, made: Instant::now(), content: BTreeMap::new() };
    let cached = slot.take().filter(is_usable).unwrap_or_else(fresh);
    Ok(match slot.insert(cached).content.entry(Rows::for_reader(visit)) {
        Entry::Occupied(known) => known.into_mut(),
        Entry::Vacant(place) => place.insert(visit.blocking(render).await?),
    })
}

fn with_standings<T>(visit: &Visit, render: impl FnOnce(&Standings) -> T) -> T {
    let results = Results::all(visit);
    let mut standings = results.standings(|snapshot, mut graded| {
        // A result shows its problem's tiers, which are hidden before the start.
        if !snapshot.contest.live.has_started(visit.now) {
            graded.clear();
        }
        Standings::public(&snapshot.contest, &snapshot.teams, graded, visit.now)
    });
    let is_revealed = visit.contest().live.is_revealed(visit.now);
    standings.hide_figures(|problem| report::figures_are_secret(problem, is_revealed));
    match Rows::for_reader(visit) {
        Rows::All => {}
        Rows::Own(team) => standings.keep_only(&team),
        Rows::None => standings.rows.clear(),
    }
    render(&standings)
}

impl Rows {
    fn for_reader(visit: &Visit) -> Rows {
        if !visit.contest().has_private_board || visit.is_organizer() {
            return Rows::All;
        }
        visit.team().map_or(Rows::None, |team| Rows::Own(team.id.clone()))
    }
}
