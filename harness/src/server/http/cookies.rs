//! The cookie that holds a browser's session.

use axum::http::{HeaderMap, HeaderName, header};
use cookie::time::Duration;
use cookie::{Cookie, SameSite};
use headers::{HeaderMapExt, Host};

use super::request::came_by_https;
use crate::store::SESSION_LIFE;

/// A browser shares a host's cookies among all its ports, so each port has a name of its own.
fn name(request: &HeaderMap) -> String {
    match request.typed_get::<Host>().and_then(|host| host.port()) {
        Some(port) => format!("guessjudge-{port}"),
        None => "guessjudge".into(),
    }
}

/// The header is read leniently, since other programs' cookies come in it too, with any bytes.
pub fn session(request: &HeaderMap) -> Option<String> {
    let name = name(request);
    let lines = request.get_all(header::COOKIE).into_iter();
    lines
        .flat_map(|line| Cookie::split_parse(String::from_utf8_lossy(line.as_bytes())).flatten())
        .find(|cookie| cookie.name() == name)
        .map(|cookie| cookie.value().into())
}

pub fn set(request: &HeaderMap, session: &str) -> (HeaderName, String) {
    set_cookie(request, session, Duration::seconds(SESSION_LIFE.as_secs() as i64))
}

pub fn clear(request: &HeaderMap) -> (HeaderName, String) {
    set_cookie(request, "", Duration::ZERO)
}

fn set_cookie(request: &HeaderMap, value: &str, life: Duration) -> (HeaderName, String) {
    let cookie = Cookie::build((name(request), value))
        .path("/")
        .max_age(life)
        .http_only(true)
        .same_site(SameSite::Lax)
        .secure(came_by_https(request));
    (header::SET_COOKIE, cookie.to_string())
}
