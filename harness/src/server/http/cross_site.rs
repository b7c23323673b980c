//! Refuses a form that another site had the browser send.

use axum::http::{HeaderMap, StatusCode, header};

use super::error::HttpError;
use super::request::header_text;

pub fn refuse(headers: &HeaderMap) -> Result<(), HttpError> {
    if is_from_this_site(headers) {
        return Ok(());
    }
    Err(HttpError::new(
        StatusCode::FORBIDDEN,
        "This form was sent from another site. Open the contest's own page and try again.",
    ))
}

/// Every browser says where a post comes from, in one of two headers. A request with neither is
/// not a browser's, so no other site can have sent it.
fn is_from_this_site(headers: &HeaderMap) -> bool {
    if let Some(site) = header_text(headers, "sec-fetch-site") {
        return site == "same-origin";
    }
    if !headers.contains_key(header::ORIGIN) {
        return true;
    }
    let origin = header_text(headers, header::ORIGIN).and_then(|origin| origin.split_once("://"));
    origin.is_some_and(|(_, host)| Some(host) == header_text(headers, header::HOST))
}
