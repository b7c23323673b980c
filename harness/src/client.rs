//! A contestant's side of the server's API.

use std::time::Duration;

use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::value::RawValue;
use ureq::http::Response;
use ureq::tls::{RootCerts, TlsConfig};
use ureq::unversioned::multipart::{Form, Part};
use ureq::{Agent, Body};
use url::Url;

use crate::error::{Cannot, Error, Result};

/// For how many seconds in a row a lost server is waited for.
const OUTAGE: u32 = 120;

pub struct Client {
    agent: Agent,
    server: Url,
    authorization: String,
}

impl Client {
    pub fn new(server: &str, token: &str) -> Result<Client> {
        let address =
            if server.contains("://") { server.into() } else { format!("http://{server}") };
        let server =
            Url::parse(&address).ok().filter(|url| ["http", "https"].contains(&url.scheme()));
        let server = server.ok_or_else(|| {
            Error::Input("--server must be an address like http://127.0.0.1:8360".into())
        })?;
        if token.trim().is_empty() {
            return Err(Error::Input(
                "the token is empty; pass --token, or set GUESSJUDGE_TOKEN".into(),
            ));
        } else if !token.trim().chars().all(|character| character.is_ascii_graphic()) {
            return Err(Error::Input(
                "the token has a space or an odd character in it; copy it again".into(),
            ));
        }
        // The same cryptography as the NATS client's, so that the binary holds only one.
        #[allow(deprecated, reason = "the alternative adds a large C library to every build")]
        let _ = rustls::crypto::ring::default_provider().install_default();
        let config = Agent::config_builder()
            .http_status_as_error(false)
            .max_redirects(0)
            .timeout_connect(Some(Duration::from_secs(20)))
            .timeout_recv_response(Some(Duration::from_secs(90)))
            .tls_config(TlsConfig::builder().root_certs(RootCerts::PlatformVerifier).build());
        Ok(Client {
            agent: config.build().into(),
            server,
            authorization: format!("Bearer {}", token.trim()),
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
        let name = name.replace(
            |character: char| character == '"' || character == '\\' || character.is_control(),
            "_",
        );
        let request = self.agent.post(self.address(&["api", "problems", problem, "submissions"]));
        // A refusal then comes before a large file is sent, and is not lost in a reset.
        let request = if bytes.len() > 256 << 10 {
            request.header("expect", "100-continue")
        } else {
            request
        };
        let sent = request
            .header("authorization", &self.authorization)
            .send(Form::new().part("file", Part::bytes(bytes).file_name(&name)));
        self.read(sent).map(|accepted: Identified| accepted.id)
    }

    /// Waits for the result object, through a restart of the server too.
    pub fn await_result(&self, id: &str, on_trouble: impl Fn(&Error)) -> Result<Box<RawValue>> {
        #[derive(Deserialize)]
        struct Progress {
            result: Option<Box<RawValue>>,
        }
        let mut failures = 0;
        loop {
            let request =
                self.agent.get(self.address(&["api", "submissions", id])).query("wait", "25");
            match self.read(request.header("authorization", &self.authorization).call()) {
                Ok(Progress { result: Some(result) }) => return Ok(result),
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
        url.path_segments_mut().iter_mut().for_each(|segments| _ = segments.clear().extend(path));
        url.into()
    }

    fn read<T: DeserializeOwned>(&self, sent: Result<Response<Body>, ureq::Error>) -> Result<T> {
        #[derive(Deserialize)]
        struct Refusal {
            error: String,
        }
        let origin = self.server.origin().ascii_serialization();
        let mut response = sent.cannot(format!("reach {origin}"))?;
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
        let message = serde_json::from_slice(&body)
            .map_or_else(|_| strange(), |refusal: Refusal| refusal.error);
        Err(if status.is_server_error() { Error::Judge(message) } else { Error::Input(message) })
    }
}

#[derive(Deserialize)]
struct Identified {
    id: String,
}
