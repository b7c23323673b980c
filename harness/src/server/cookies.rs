//! The cookie that holds a browser's session.

use axum::http::{HeaderMap, HeaderName, header};
use cookie::time::Duration;
use cookie::{Cookie, SameSite};
use headers::{HeaderMapExt, Host};

use crate::store::SESSION_LIFE;

/// The name on a scheme's usual port. It signs in on any port.
pub const PLAIN_NAME: &str = "guessjudge";

/// A browser shares a host's cookies among all its ports, so each port has a name of its own.
pub fn own_name(request: &HeaderMap) -> String {
    let port = request.typed_get::<Host>().and_then(|host| host.port());
    port.map_or(PLAIN_NAME.into(), |port| format!("{PLAIN_NAME}-{port}"))
}

/// Other sites' cookies come in the same header, and may hold any bytes.
pub fn get(request: &HeaderMap, name: &str) -> Option<String> {
    let lines = request.get_all(header::COOKIE).into_iter();
    lines
        .flat_map(|line| Cookie::split_parse(String::from_utf8_lossy(line.as_bytes())).flatten())
        .find(|cookie| cookie.name() == name)
        .map(|cookie| cookie.value().into())
}

/// Sets a cookie, or clears it.
pub fn set(request: &HeaderMap, name: &str, session: Option<&str>) -> (HeaderName, String) {
    let (value, life) = session.map_or(("", Duration::ZERO), |session| {
        (session, Duration::seconds(SESSION_LIFE.as_secs() as i64))
    });
    let cookie = Cookie::build((name, value))
        .path("/")
        .max_age(life)
        .http_only(true)
        .same_site(SameSite::Lax)
        .secure(came_by_https(request));
    (header::SET_COOKIE, cookie.to_string())
}

/// As any proxy on the way says, in either header. Each adds to a list.
pub fn came_by_https(request: &HeaderMap) -> bool {
    let says = |name: &str, word: &str| {
        let lines = request.get_all(name).into_iter().flat_map(|line| line.to_str());
        let mut items = lines.flat_map(|line| line.split([',', ';']));
        items.any(|item| item.trim().replace('"', "").eq_ignore_ascii_case(word))
    };
    says("x-forwarded-proto", "https") || says("forwarded", "proto=https")
}
