//! The top of every live page: links, the clock, and the latest announcement.

use askama::Template;
use axum::http::Method;
use jiff::Timestamp;

use crate::contest::Schedule;
use crate::report::html::filters;
use crate::server::live::principal::Principal;
use crate::server::visit::Visit;

#[derive(Clone, PartialEq, Eq, Hash, Template)]
#[template(path = "live/banner.html")]
pub struct Banner {
    clock: Clock,
    is_team: bool,
    is_organizer: bool,
    /// The questions that wait for the organizer.
    unanswered: usize,
    /// For the organizer: why the saved files are not taken up.
    mistake: Option<String>,
    announcement: Option<String>,
    /// Whose page it is, where another's would differ.
    reader: Option<String>,
    /// Whether the page can be asked for again. If not, only its banner follows the server.
    follows: bool,
    is_hidden: bool,
}

/// The next moment that matters. It changes exactly when a view's rules do.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Clock {
    label: &'static str,
    until: Option<Timestamp>,
    is_revealed: bool,
}

impl Clock {
    pub fn at(live: &Schedule, now: Timestamp) -> Clock {
        let is_frozen = live.frozen_at(now).is_some();
        let (label, until) = if !live.has_started(now) {
            ("Starts", live.start)
        } else if live.has_ended(now) && is_frozen {
            ("The contest has ended. Results are revealed", live.reveal)
        } else if live.has_ended(now) {
            ("The contest has ended", None)
        } else if is_frozen && live.end.is_some() {
            ("Board frozen. Ends", live.end)
        } else if is_frozen {
            ("Board frozen. Results are revealed", live.reveal)
        } else if live.end.is_some() {
            ("Ends", live.end)
        } else {
            ("", None)
        };
        Clock { label, until, is_revealed: live.is_revealed(now) }
    }
}

impl Banner {
    /// It does not name its reader, so that many readers can share a rendered board.
    pub fn of(visit: &Visit) -> Banner {
        let (state, contest) = (visit.server.state(), visit.contest());
        let (team, is_organizer) = (visit.team().ok(), visit.is_organizer());
        let unanswered = state.messages.questions.iter().filter(|it| it.answer.is_none());
        let mistake = state.reload_error.as_deref().and_then(|error| error.lines().next());
        Banner {
            clock: Clock::at(
                &team.map_or(contest.live, |team| contest.schedule_of(&team.id)),
                visit.now,
            ),
            is_team: team.is_some(),
            is_organizer,
            unanswered: if is_organizer { unanswered.count() } else { 0 },
            mistake: if is_organizer { mistake.map(Into::into) } else { None },
            announcement: state.messages.announcements.last().map(|latest| latest.text.clone()),
            reader: None,
            follows: visit.method != Method::POST,
            is_hidden: is_organizer && visit.address.path() == "/organizer/ceremony",
        }
    }

    pub fn with_reader(self, visit: &Visit) -> Banner {
        let reader = visit.principal.as_ref().ok().map(|principal| match principal {
            Principal::Team(team) => format!("team {}", team.id),
            Principal::Organizer => "the organizer".into(),
        });
        Banner { reader, ..self }
    }
}
