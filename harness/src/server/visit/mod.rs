//! One request: who asks, when, and under which snapshot of the contest.

pub mod auth;

use std::sync::Arc;

use axum::extract::FromRequestParts;
use axum::http::request::Parts;
use axum::http::{HeaderMap, Method, StatusCode, Uri, header};
use jiff::Timestamp;

use self::auth::Credential;
use crate::common::error::Cannot;
use crate::common::text;
use crate::contest::{Contest, Problem, Team, TeamId};
use crate::server::http::error::HttpError;
use crate::server::live::principal::Principal;
use crate::server::live::reload;
use crate::server::live::snapshot::Snapshot;
use crate::server::live::state::Server;
use crate::store::Holder;

#[derive(Clone)]
pub struct Visit {
    pub server: Arc<Server>,
    pub snapshot: Arc<Snapshot>,
    pub now: Timestamp,
    pub method: Method,
    pub address: Uri,
    pub headers: HeaderMap,
    /// Who is signed in, or the refusal for a route that needs somebody to be.
    pub principal: Result<Principal, HttpError>,
}

impl Visit {
    pub async fn begin(server: Arc<Server>, request: &Parts) -> Visit {
        let principal = who_asks(&server, request).await;
        let snapshot = server.snapshot();
        let Parts { method, uri, headers, .. } = request;
        Visit {
            server,
            snapshot,
            now: Timestamp::now(),
            method: method.clone(),
            address: uri.clone(),
            headers: headers.clone(),
            principal,
        }
    }

    pub fn contest(&self) -> &Contest {
        &self.snapshot.contest
    }

    pub fn is_from_a_program(&self) -> bool {
        is_api(&self.address)
    }

    /// Whether an open page is asking for itself again.
    pub fn is_poll(&self) -> bool {
        self.headers.contains_key(header::IF_NONE_MATCH)
    }

    pub fn team(&self) -> Result<&Team, HttpError> {
        match self.principal.as_ref().map_err(Clone::clone)? {
            Principal::Team(team) => Ok(team),
            Principal::Organizer => Err(HttpError::forbidden(
                "This is for teams, and you are the organizer. Sign in with a team's token.",
            )),
        }
    }

    /// A form names the team that it was shown to, since another tab may have signed in as another.
    pub fn team_of_form(&self, shown_to: Option<&str>) -> Result<&Team, HttpError> {
        let team = self.team()?;
        match shown_to.map(TeamId::new) {
            Some(id) if id.as_ref() != Some(&team.id) => Err(HttpError::new(
                StatusCode::CONFLICT,
                format!(
                    "Nothing was sent: that form was another team's, and this browser is now \
                     signed in as {}. Sign in again, and send it once more.",
                    text::line(&team.name)
                ),
            )),
            _ => Ok(team),
        }
    }

    pub fn is_organizer(&self) -> bool {
        matches!(self.principal, Ok(Principal::Organizer))
    }

    pub fn check_organizer(&self) -> Result<(), HttpError> {
        match self.principal.as_ref().map_err(Clone::clone)? {
            Principal::Organizer => Ok(()),
            Principal::Team(_) => Err(HttpError::forbidden("This is for the organizer alone.")),
        }
    }

    /// The organizer may look before the start.
    pub fn check_started(&self) -> Result<(), HttpError> {
        if self.is_organizer() {
            return Ok(());
        }
        let team = self.team().ok().map(|team| &team.id);
        self.snapshot.check_started(team, self.now)
    }

    /// The problems that this reader may know of, which are none before the start.
    pub fn known_problems(&self) -> &[Problem] {
        if self.check_started().is_ok() { &self.contest().problems } else { &[] }
    }

    /// Finds a problem and its place. The start is checked first, since a wrong id gets a list of all.
    pub fn problem(&self, id: &str) -> Result<(usize, &Problem), HttpError> {
        self.check_started()?;
        let problems = &self.contest().problems;
        let Some(place) = self.contest().problem_index(id) else {
            let ids = text::quoted_list(problems.iter().map(|problem| &problem.id));
            return Err(HttpError::new(
                StatusCode::NOT_FOUND,
                format!("There is no such problem. The contest has {ids}."),
            ));
        };
        Ok((place, &problems[place]))
    }

    /// Does work that may block, on the store or a lock, off the threads that serve connections.
    pub async fn blocking<T: Send + 'static>(
        &self,
        work: impl FnOnce(&Visit) -> Result<T, HttpError> + Send + 'static,
    ) -> Result<T, HttpError> {
        let visit = self.clone();
        tokio::task::spawn_blocking(move || work(&visit)).await.cannot("finish a request")?
    }
}

async fn who_asks(server: &Arc<Server>, request: &Parts) -> Result<Principal, HttpError> {
    let credential = if is_api(&request.uri) {
        Credential::of_program(&request.headers)?
    } else {
        Credential::of_browser(request)?
    };
    let server = Arc::clone(server);
    let lookup = tokio::task::spawn_blocking(move || admit(&server, &credential));
    lookup.await.cannot("finish a request")?
}

/// Lets in the organizer, or a team that is on the roster. It may block.
pub fn admit(server: &Server, credential: &Credential) -> Result<Principal, HttpError> {
    let Holder::Team(id) = credential.holder(&server.store)? else {
        return Ok(Principal::Organizer);
    };
    // A team that has just joined the roster may have its token before the file is taken up.
    if server.snapshot().on_roster(&id).is_none() {
        reload::once_still(server);
    }
    match server.snapshot().on_roster(&id) {
        Some(team) => Ok(Principal::Team(team.clone())),
        None => Err(credential.not_valid()),
    }
}

fn is_api(address: &Uri) -> bool {
    address.path().starts_with("/api/")
}

impl<S: Sync> FromRequestParts<S> for Visit {
    type Rejection = HttpError;

    async fn from_request_parts(request: &mut Parts, _: &S) -> Result<Visit, HttpError> {
        Ok(request.extensions.get().cloned().ok_or("it has no visit").cannot("answer a request")?)
    }
}
