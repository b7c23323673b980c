//! Each way of getting into a real `nats-server`.

use base64::prelude::{BASE64_URL_SAFE_NO_PAD, Engine};
use nkeys::KeyPair;
use serde_json::{Value, json};

use crate::services::*;
use crate::support::*;

/// Makes an authority, `ca.pem`, and under it `own.pem` and `own.key` for the loopback address.
fn certify(room: &Room) {
    let new_key = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes";
    room.shell(&format!("{new_key} -subj /CN=ca -keyout ca.key -out ca.pem")).exits(0);
    let extensions = "-addext subjectAltName=IP:127.0.0.1 -addext basicConstraints=CA:FALSE";
    let signed = "-CA ca.pem -CAkey ca.key -keyout own.key -out own.pem";
    room.shell(&format!("{new_key} -subj /CN=nats {extensions} {signed}")).exits(0);
}

fn jwt(issuer: &KeyPair, subject: &KeyPair, kind: &str, mut claims: Value) -> String {
    (claims["type"], claims["version"]) = (kind.into(), 2.into());
    let header = json!({ "typ": "JWT", "alg": "ed25519-nkey" });
    let body = json!({ "iss": issuer.public_key(), "sub": subject.public_key(), "nats": claims });
    let text = [header, body].map(|part| BASE64_URL_SAFE_NO_PAD.encode(part.to_string())).join(".");
    format!("{text}.{}", BASE64_URL_SAFE_NO_PAD.encode(issuer.sign(text.as_bytes()).unwrap()))
}

/// A server with this configuration refuses the `wrong` variables, and with the `right` ones a
/// submission is judged through it.
fn admits_only(room: &Room, configuration: &str, wrong: &str, right: &str) {
    room.write("contest.toml", contest("", ""));
    room.compile("submissions/a.so", &c_solver(""), "");
    room.write("nats.conf", configuration);
    let nats = Nats::start(room, -1, "-c nats.conf");
    let run = |variables: &str| {
        let arguments = format!("contest.toml --format json --nats {}", nats.url());
        room.shell(&format!("timeout 100 env {variables} guessjudge run {arguments}"))
    };
    let _worker = nats.worker(room, &format!("env PATH=/none {right}"));
    run(wrong).exits(2).says(&["NATS_"]);
    has_verdict(result_of(&run(right).exits(0).json(), "a"), "ok", &[]);
}

#[test]
#[ignore = "needs nats-server"]
fn a_token_gets_in() {
    let configuration = "authorization { token: sesame }";
    admits_only(&Room::new(), configuration, "NATS_TOKEN=barley", "NATS_TOKEN=sesame");
}

#[test]
#[ignore = "needs nats-server"]
fn an_nkey_gets_in() {
    let (room, user) = (Room::new(), KeyPair::new_user());
    room.write("right.nk", user.seed().unwrap() + "\n");
    room.write("wrong.nk", KeyPair::new_user().seed().unwrap());
    let configuration = format!("authorization {{ users: [{{ nkey: {} }}] }}", user.public_key());
    admits_only(&room, &configuration, "NATS_NKEY=wrong.nk", "NATS_NKEY=right.nk");
}

#[test]
#[ignore = "needs nats-server"]
fn a_credentials_file_gets_in() {
    let (room, operator) = (Room::new(), KeyPair::new_operator());
    let [system, account, stranger] = [(); 3].map(|()| KeyPair::new_account());
    let unlimited = json!({ "subs": -1, "data": -1, "payload": -1 });
    for (file, issuer) in [("right.creds", &account), ("wrong.creds", &stranger)] {
        let user = KeyPair::new_user();
        let parts = [
            ("NATS USER JWT", jwt(issuer, &user, "user", unlimited.clone())),
            ("USER NKEY SEED", user.seed().unwrap()),
        ];
        let armour =
            |(name, text)| format!("-----BEGIN {name}-----\n{text}\n------END {name}------\n");
        room.write(file, parts.map(armour).join("\n"));
    }
    let mut limits = unlimited;
    for name in ["conn", "mem_storage", "disk_storage", "streams", "consumer"] {
        limits[name] = (-1).into();
    }
    let known =
        [(&system, json!({})), (&account, json!({ "limits": limits }))].map(|(key, claims)| {
            format!("{}: \"{}\"", key.public_key(), jwt(&operator, key, "account", claims))
        });
    let configuration = format!(
        "operator: \"{}\"\nsystem_account: {}\nresolver: MEMORY\nresolver_preload: {{ {} }}",
        jwt(&operator, &operator, "operator", json!({})),
        system.public_key(),
        known.join(", ")
    );
    admits_only(&room, &configuration, "NATS_CREDS=wrong.creds", "NATS_CREDS=right.creds");
}

#[test]
#[ignore = "needs nats-server"]
fn a_client_certificate_gets_in() {
    let room = Room::new();
    certify(&room);
    admits_only(
        &room,
        "tls { cert_file: own.pem, key_file: own.key, ca_file: ca.pem, verify: true }",
        "NATS_CA=ca.pem",
        "NATS_CA=ca.pem NATS_CERT=own.pem NATS_KEY=own.key",
    );
    let half = "timeout 100 env NATS_CERT=own.pem guessjudge worker --nats";
    let nats = Nats::start(&room, -1, "-c nats.conf");
    room.shell(&format!("{half} {}", nats.url())).exits(2).says(&["both NATS_CERT and NATS_KEY"]);
}

#[test]
#[ignore = "needs nats-server"]
fn credentials_and_tls_work_for_a_live_contest_and_reach_no_log() {
    let room = Room::with(&contest("roster = \"teams.csv\"", ""), &[]);
    certify(&room);
    let nats = Nats::start(
        &room,
        -1,
        "--user judge --pass s@same --tls --tlscert own.pem --tlskey own.key",
    );
    let url = |password: &str| format!("tls://judge:{password}@127.0.0.1:{}", nats.port);
    let tokens = enrol(&room, &["a"]);
    room.judge(&format!("run contest.toml --nats {}", url("s%40same")))
        .exits(2)
        .says(&["TLS", "NATS_CA"]);
    let wrong = room
        .shell(&format!("env NATS_CA=ca.pem guessjudge worker --nats {}", url("mistaken")))
        .exits(2)
        .says(&["refused the credentials"]);

    let worker = nats.worker(
        &room,
        "env PATH=/usr/bin:/bin GUESSJUDGE_LOG=trace NATS_CA=ca.pem NATS_USER=judge NATS_PASSWORD=s@same",
    );
    let serve = format!(
        "env GUESSJUDGE_LOG=trace NATS_CA=ca.pem guessjudge serve contest.toml --listen 127.0.0.1:0 --nats {}",
        url("s%40same")
    );
    let server = Server::from(Service::start(&room, room.command(&serve)));
    has_verdict(
        &server.result(&tokens["a"], &server.upload(&tokens["a"], "a.c", example("solver.c"))),
        "ok",
        &[],
    );
    contains(&worker.log(), &["verdict=ok"]);
    lacks(
        &(wrong.err + &worker.log() + &server.service.log()),
        &["same", "mistaken", &tokens["a"]],
    );
}

#[test]
#[ignore = "needs nats-server"]
fn a_password_that_is_refused_after_a_restart_is_named_as_the_cause() {
    let room = Room::with(&contest("", ""), &[]);
    let login = "env PATH=/none NATS_USER=judge NATS_PASSWORD=old";
    let (nats, elsewhere) = (Nats::start(&room, -1, "--user judge --pass old"), Room::new());
    let (port, worker) = (nats.port.into(), nats.worker(&elsewhere, login));
    // The worker has no compiler, so this keeps the run waiting.
    room.write("submissions/b.c", example("solver.c"));
    let run = format!(
        "env NATS_USER=judge NATS_PASSWORD=old guessjudge run contest.toml --nats {}",
        nats.url()
    );
    let run = Service::start(&room, room.command(&run));
    run.wait_for("waiting for a worker");
    drop(nats);
    let nats = Nats::start(&room, port, "--user judge --pass new");
    for service in [&worker, &run] {
        contains(&service.wait_for("refused the credentials"), &["NATS_PASSWORD"]);
    }
    drop(nats);
    let _nats = Nats::start(&room, port, "--user judge --pass old");
    worker.wait_for("is back");
}
