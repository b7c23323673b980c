//! A contestant's side of the server's API.

mod form;

use std::env;
use std::time::Duration;

use hyper_util::client::proxy::matcher::Matcher;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::value::RawValue;
use ureq::http::Response;
use ureq::tls::{RootCerts, TlsConfig};
use ureq::{Agent, Body, Proxy};
use url::Url;

use self::form::Form;
use crate::common::address::is_loopback;
use crate::common::error::{Cannot, Error, Result};

/// For how many seconds in a row a lost server is waited for.
const OUTAGE: u32 = 120;
/// A larger file is sent only once the server agrees, or its refusal could be lost in a reset.
const MOST_SENT_UNASKED: usize = 256 << 10;

pub struct Client {
    agent: Agent,
    server: Url,
    authorization: String,
    /// The variable that names the proxy, if one is used.
    proxy_variable: Option<String>,
}

impl Client {
    pub fn new(server: &str, token: &str) -> Result<Client> {
        let address = with_scheme(server.trim());
        let server =
            Url::parse(&address).ok().filter(|url| ["http", "https"].contains(&url.scheme()));
        let server = server.ok_or_else(|| {
            Error::Input("--server must be an address like http://127.0.0.1:8360".into())
        })?;
        let token = token.trim();
        if token.is_empty() {
            return Err(Error::Input(
                "the token is empty; pass --token, or set GUESSJUDGE_TOKEN".into(),
            ));
        }
        if !token.chars().all(|character| character.is_ascii_graphic()) {
            return Err(Error::Input(
                "the token has a space or an odd character in it; copy it again".into(),
            ));
        }
        // This is the same cryptography as the NATS client's, so that the binary holds only one.
        #[allow(deprecated, reason = "the alternative adds a large C library to every build")]
        let _ = rustls::crypto::ring::default_provider().install_default();
        let (proxy_variable, proxy) = proxy_for(&server)?.unzip();
        let config = Agent::config_builder()
            .proxy(proxy)
            .http_status_as_error(false)
            .max_redirects(0)
            .timeout_connect(Some(Duration::from_secs(20)))
            .timeout_recv_response(Some(Duration::from_secs(90)))
            .tls_config(TlsConfig::builder().root_certs(RootCerts::PlatformVerifier).build());
        Ok(Client {
            agent: config.build().into(),
            server,
            authorization: format!("Bearer {token}"),
            proxy_variable,
        })
    }

    pub fn problems(&self) -> Result<Vec<String>> {
        #[derive(Deserialize)]
        struct Listed {
            problems: Vec<Identified>,
        }
        let listed: Listed =
            self.read(self.agent.get(self.address(&["api", "problems"])).call())?;
        Ok(listed.problems.into_iter().map(|problem| problem.id).collect())
    }

    /// Returns the submission's id.
    pub fn upload(&self, problem: &str, name: &str, bytes: &[u8]) -> Result<String> {
        let form = Form::with_file(name, bytes)?;
        let mut request = self
            .agent
            .post(self.address(&["api", "problems", problem, "submissions"]))
            .header("authorization", &self.authorization)
            .content_type(form.content_type);
        if bytes.len() > MOST_SENT_UNASKED {
            request = request.header("expect", "100-continue");
        }
        let sent = request.send(form.body);
        self.read(sent).map(|accepted: Identified| accepted.id)
    }

    /// Waits for the result object, through a restart of the server too.
    pub fn await_result(&self, id: &str, on_trouble: impl Fn(&Error)) -> Result<Box<RawValue>> {
        #[derive(Deserialize)]
        struct Progress {
            result: Option<Box<RawValue>>,
            #[serde(default)]
            void: bool,
        }
        let mut failures = 0;
        loop {
            let request =
                self.agent.get(self.address(&["api", "submissions", id])).query("wait", "25");
            match self.read(request.header("authorization", &self.authorization).call()) {
                Ok(Progress { void: true, .. }) => {
                    let message = "the organizer has made this upload void, so it does not count; \
                                   ask why under Questions";
                    return Err(Error::Input(message.into()));
                }
                Ok(Progress { result: Some(result), .. }) => return Ok(result),
                Ok(_) => failures = 0,
                Err(trouble @ Error::Judge(_)) if failures < OUTAGE => {
                    if failures == 0 {
                        on_trouble(&trouble);
                    }
                    failures += 1;
                    std::thread::sleep(Duration::from_secs(1));
                }
                Err(error) => return Err(error),
            }
        }
    }

    pub fn page_of(&self, id: &str) -> String {
        self.address(&["submissions", id])
    }

    /// The server's routes begin at its root, whichever of its pages the user copied.
    fn address(&self, path: &[&str]) -> String {
        let mut url = self.server.join("/").unwrap_or_else(|_| self.server.clone());
        if let Ok(mut segments) = url.path_segments_mut() {
            segments.clear().extend(path);
        }
        url.into()
    }

    fn read<T: DeserializeOwned>(&self, sent: Result<Response<Body>, ureq::Error>) -> Result<T> {
        #[derive(Deserialize)]
        struct ErrorBody {
            error: String,
        }
        let origin = self.server.origin().ascii_serialization();
        let route = self.proxy_variable.as_ref().map(|variable| {
            format!(" through the proxy in {variable} (add the host to no_proxy to go direct)")
        });
        let mut response = sent.cannot(format!("reach {origin}{}", route.unwrap_or_default()))?;
        let body = response
            .body_mut()
            .with_config()
            .limit(1 << 30)
            .read_to_vec()
            .cannot(format!("read from {origin}"))?;
        let status = response.status();
        let strange = || {
            format!(
                "{origin} answered {status}, and not as a guessjudge server would; check --server"
            )
        };
        if status.is_success() {
            return serde_json::from_slice(&body).map_err(|_| Error::Input(strange()));
        }
        let message = match serde_json::from_slice(&body) {
            Ok(ErrorBody { error }) => error,
            Err(_) => strange(),
        };
        Err(if status.is_server_error() { Error::Judge(message) } else { Error::Input(message) })
    }
}

/// A token goes over plain HTTP only to this machine, or where the user asks for that.
fn with_scheme(server: &str) -> String {
    if server.contains("://") {
        return server.into();
    }
    let plain = format!("http://{server}");
    if is_loopback(&plain) { plain } else { format!("https://{server}") }
}

/// The proxy, and the variable that names it. Left alone, `ureq` takes any scheme's variable.
fn proxy_for(server: &Url) -> Result<Option<(String, Proxy)>> {
    let setting = |name: &str| {
        [name.to_owned(), name.to_uppercase()].into_iter().find_map(|name| {
            env::var(&name).ok().filter(|value| !value.is_empty()).map(|value| (name, value))
        })
    };
    let Some((variable, address)) =
        setting(&format!("{}_proxy", server.scheme())).or_else(|| setting("all_proxy"))
    else {
        return Ok(None);
    };
    let exempt = setting("no_proxy").map(|(_, hosts)| hosts).unwrap_or_default();
    let origin = server.origin().ascii_serialization().parse().cannot_use("use --server")?;
    let matcher = Matcher::builder().all(&address).no(&exempt).build();
    // The matcher takes `*` for every name, but for no IP address.
    if exempt.trim() == "*" || matcher.intercept(&origin).is_none() {
        return Ok(None);
    }
    let proxy = Proxy::new(&address).cannot_use(format!("use the proxy in {variable}"))?;
    Ok(Some((variable, proxy)))
}

#[derive(Deserialize)]
struct Identified {
    id: String,
}

#[test]
fn plain_http_is_assumed_for_loopback_alone() {
    for local in ["localhost:8360", "127.0.0.2", "[::1]:8360/problems"] {
        assert_eq!(with_scheme(local), format!("http://{local}"));
    }
    for far in ["contest.example", "192.0.2.1:8360", "localhost.example", "localhost@example.org"] {
        assert_eq!(with_scheme(far), format!("https://{far}"));
    }
    assert_eq!(with_scheme("http://contest.example"), "http://contest.example");
}
