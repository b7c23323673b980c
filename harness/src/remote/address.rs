//! Where the server is, and how to get in. Credentials are taken out first, so no message has them.

use std::error::Error as _;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;
use std::{env, fmt, io};

use async_nats::{
    Client, ClientError, ConnectError, ConnectErrorKind, ConnectOptions, Event, ServerAddr,
};
use percent_encoding::percent_decode_str;

use crate::common::error::{Cannot, Error, Result};

pub struct Address {
    servers: Vec<ServerAddr>,
    /// A user and a password, or a token alone.
    login: Option<(String, Option<String>)>,
    /// Whether the last try to reconnect was turned away for its credentials.
    refused: Arc<AtomicBool>,
}

impl Address {
    /// Takes one URL, or several with commas between them.
    pub fn parse(urls: &str) -> Result<Address> {
        let invalid = || {
            Error::Input(
                "--nats must be like nats://HOST:4222 or tls://USER:PASSWORD@HOST, with any of \
                 , / ? # @ in a password percent-encoded"
                    .into(),
            )
        };
        let decode = |text: &str| percent_decode_str(text).decode_utf8_lossy().into_owned();
        let mut address = Address { servers: Vec::new(), login: None, refused: Arc::default() };
        for written in urls.split(',').map(str::trim) {
            let url =
                if written.contains("://") { written.into() } else { format!("nats://{written}") };
            let mut url = url::Url::parse(&url).map_err(|_| invalid())?;
            // Either of these means that a password was cut in two, and one half taken for the host.
            let has_more =
                url.path().len() > 1 || url.query().is_some() || url.fragment().is_some();
            let login_is_elsewhere =
                url.username().is_empty() && urls.contains('@') && address.login.is_none();
            if has_more || login_is_elsewhere {
                return Err(invalid());
            }
            if !url.username().is_empty() {
                address.login = Some((decode(url.username()), url.password().map(decode)));
            }
            url.set_username("").and(url.set_password(None)).map_err(|()| invalid())?;
            address.servers.push(ServerAddr::from_url(url).map_err(|_| invalid())?);
        }
        Ok(address)
    }

    /// An `Error::Input` will not go away by waiting.
    pub async fn connect(&self) -> Result<Client> {
        let back_off = |attempts: usize| Duration::from_millis(200) * attempts.min(5) as u32;
        let options = self.options().await?.name("guessjudge").reconnect_delay_callback(back_off);
        let refused = Arc::clone(&self.refused);
        let options = options.event_callback(move |event| {
            // The client reconnects by itself, and tells of a failure only by its kind's text.
            let violation = ConnectErrorKind::AuthorizationViolation.to_string();
            let is_refusal = event == Event::ClientError(ClientError::Other(violation));
            refused.store(is_refusal, Ordering::Relaxed);
            std::future::ready(())
        });
        let connected = options.ping_interval(Duration::from_secs(10)).connect(&self.servers[..]);
        connected.await.map_err(|error| match error.kind() {
            ConnectErrorKind::Authentication | ConnectErrorKind::AuthorizationViolation => {
                Error::Input(self.refusal())
            }
            _ if is_about_tls(&error) => Error::Input(format!(
                "TLS with {self} failed: {error}; check NATS_CA, NATS_CERT and NATS_KEY"
            )),
            _ => Error::Judge(error.to_string()),
        })
    }

    /// Why a lost connection stays lost, if the credentials are the cause.
    pub fn standing_refusal(&self) -> Option<String> {
        if self.refused.load(Ordering::Relaxed) { Some(self.refusal()) } else { None }
    }

    fn refusal(&self) -> String {
        format!(
            "the NATS server at {self} refused the credentials; give them in the URL, or in \
             NATS_USER and NATS_PASSWORD, NATS_TOKEN, NATS_CREDS or NATS_NKEY"
        )
    }

    /// The variables are those of the `nats` command.
    async fn options(&self) -> Result<ConnectOptions> {
        let set = |name| env::var(name).ok().filter(|value| !value.is_empty());
        let from_environment = || {
            set("NATS_USER")
                .map(|user| (user, set("NATS_PASSWORD")))
                .or(set("NATS_TOKEN").map(|token| (token, None)))
        };
        let mut options = match self.login.clone().or_else(from_environment) {
            Some((user, Some(password))) => ConnectOptions::with_user_and_password(user, password),
            Some((token, None)) => ConnectOptions::with_token(token),
            None => ConnectOptions::new(),
        };
        if let Some(path) = set("NATS_CREDS") {
            options = options
                .credentials_file(&path)
                .await
                .map_err(|error| error.kind())
                .cannot_use("read the file that NATS_CREDS names")?;
        }
        if let Some(path) = set("NATS_NKEY") {
            let seed =
                std::fs::read_to_string(path).cannot_use("read the file that NATS_NKEY names")?;
            options = options.nkey(seed.trim().into());
        }
        if let Some(path) = set("NATS_CA") {
            options = options.add_root_certificates(path.into()).require_tls(true);
        }
        match (set("NATS_CERT"), set("NATS_KEY")) {
            (Some(certificate), Some(key)) => {
                Ok(options.add_client_certificate(certificate.into(), key.into()).require_tls(true))
            }
            (None, None) => Ok(options),
            _ => Err(Error::Input(
                "a client certificate needs both NATS_CERT and NATS_KEY; set the other".into(),
            )),
        }
    }
}

/// When either side refuses the other's certificate, that comes wrapped in an I/O error.
fn is_about_tls(error: &ConnectError) -> bool {
    let cause = error.source().and_then(|cause| cause.downcast_ref::<io::Error>()?.get_ref());
    error.kind() == ConnectErrorKind::Tls || cause.is_some_and(|cause| cause.is::<rustls::Error>())
}

impl fmt::Display for Address {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let hosts: Vec<String> = self
            .servers
            .iter()
            .map(|server| format!("{}:{}", server.host(), server.port()))
            .collect();
        f.write_str(&hosts.join(", "))
    }
}

#[test]
fn no_part_of_a_password_is_ever_shown() {
    let address = Address::parse("tls://me:s%40same@one:1, two").unwrap();
    assert_eq!(
        (address.to_string(), address.login),
        ("one:1, two:4222".into(), Some(("me".into(), Some("s@same".into()))))
    );
    for cut in [
        "nats://me:123/sesame@host",
        "nats://me:123,sesame@host",
        "nats://me:sesame",
        "http://me:sesame@host",
    ] {
        assert!(!Address::parse(cut).err().unwrap().to_string().contains("sesame"));
    }
}
