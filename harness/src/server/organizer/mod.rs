//! The organizer's console. `routes` lets nobody else reach these.

pub mod boards;
pub mod ceremony;
pub mod export;
pub mod overview;
pub mod slips;
pub mod submissions;
pub mod teams;

use super::http_error::HttpError;
use super::pages::{self, Answer};
use super::visit::Visit;
use crate::report::html::Page;

/// Any change to the server's state may change a console's page.
async fn follow(
    visit: Visit,
    also: impl std::hash::Hash,
    render: impl FnOnce(&Visit) -> Result<Page, HttpError> + Send + 'static,
) -> Answer {
    let version = *visit.server.version.borrow();
    pages::follow(visit, (version, also), render).await
}
