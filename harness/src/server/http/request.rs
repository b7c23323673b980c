//! What a request's headers say.

use axum::http::HeaderMap;
use axum::http::header::AsHeaderName;

pub fn header_text(headers: &HeaderMap, name: impl AsHeaderName) -> Option<&str> {
    headers.get(name)?.to_str().ok()
}

/// Whether any proxy on the way says so. There are two headers for it, and each may hold a list.
pub fn came_by_https(request: &HeaderMap) -> bool {
    let says = |name: &str, word: &str| {
        let lines = request.get_all(name).into_iter().flat_map(|line| line.to_str());
        let mut items = lines.flat_map(|line| line.split([',', ';']));
        items.any(|item| item.trim().replace('"', "").eq_ignore_ascii_case(word))
    };
    says("x-forwarded-proto", "https") || says("forwarded", "proto=https")
}
