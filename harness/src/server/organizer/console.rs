//! How the console's pages follow the server.

use crate::report::html::Page;
use crate::server::http::error::HttpError;
use crate::server::pages::frame::{self, Answer};
use crate::server::visit::Visit;

/// Any change to the server's state may change a console's page.
pub async fn follow(
    visit: Visit,
    also: impl std::hash::Hash,
    render: impl FnOnce(&Visit) -> Result<Page, HttpError> + Send + 'static,
) -> Answer {
    let version = *visit.server.version.borrow();
    frame::follow(visit, (version, also), render).await
}
