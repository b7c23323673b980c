//! A response that a browser saves as a file.

use axum::http::header;
use axum::response::{IntoResponse, Response};

use super::address::in_address;

pub fn download(name: &str, bytes: impl Into<axum::body::Body>) -> Response {
    let is_plain = |character: char| character.is_ascii_alphanumeric() || "._-".contains(character);
    let plain = name.replace(|character| !is_plain(character), "_");
    let exact = if plain == name {
        String::new()
    } else {
        format!("; filename*=UTF-8''{}", in_address(name))
    };
    let headers = [
        (header::CONTENT_TYPE, "application/octet-stream".into()),
        (header::CONTENT_DISPOSITION, format!("attachment; filename=\"{plain}\"{exact}")),
    ];
    (headers, bytes.into()).into_response()
}
