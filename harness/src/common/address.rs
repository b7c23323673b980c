use url::{Host, Url};

/// Whether this address leads to the machine that it is used on.
pub fn is_loopback(address: &str) -> bool {
    match Url::parse(address).as_ref().ok().and_then(Url::host) {
        Some(Host::Domain(name)) => name == "localhost",
        Some(Host::Ipv4(address)) => address.is_loopback(),
        Some(Host::Ipv6(address)) => address.is_loopback(),
        None => false,
    }
}
