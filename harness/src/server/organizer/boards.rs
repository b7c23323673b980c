use super::console::follow;
use crate::report::Audience;
use crate::report::html::Page;
use crate::server::pages::frame::Answer;
use crate::server::results::Results;
use crate::server::visit::Visit;
use crate::standings::Standings;

pub async fn unfrozen(visit: Visit) -> Answer {
    follow(visit, (), |visit| {
        let results = Results::all(visit);
        let standings = results.standings(|snapshot, graded| {
            Standings::rank(&snapshot.contest, &snapshot.teams, graded)
        });
        Ok(Page::board(&standings, Audience::Organizer(&visit.server.store), visit.now))
    })
    .await
}
