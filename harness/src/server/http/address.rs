//! Addresses on this server.

use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};

pub fn in_address(text: &str) -> String {
    utf8_percent_encode(text, NON_ALPHANUMERIC).to_string()
}

/// Accepts a path on this server, and nothing that a browser would take for another host.
pub fn own_address(address: &str) -> Option<String> {
    let is_plain =
        address.chars().all(|character| character.is_ascii_graphic() && character != '\\');
    let is_path = address.starts_with('/') && !address.starts_with("//");
    if is_plain && is_path { Some(address.into()) } else { None }
}
