//! Receives one upload: everything is checked before the body is read, and the body goes to disk.

use std::io::Write;

use axum::body::{Body, BodyDataStream};
use axum::http::{HeaderMap, StatusCode, header};
use futures_util::StreamExt;
use jiff::Timestamp;
use sha2::{Digest, Sha256};
use tempfile::NamedTempFile;
use tokio::io::AsyncWriteExt;
use tokio::time::timeout;

use super::auth::header_text;
use super::form::{ENVELOPE, FormFile};
use super::http_error::HttpError;
use super::listener::PATIENCE;
use super::{Shared, Site, blocking};
use crate::contest::{Language, Team, TeamId};
use crate::store::Upload;
use crate::{submission, text, token};

const MAX_NAME: usize = 100;

struct Received {
    file: NamedTempFile,
    name: String,
    digest: String,
    size: u64,
    /// When its last byte was read.
    arrived: Timestamp,
}

/// Returns the new submission's id. `team` is who the token said is asking.
pub async fn take(
    site: &Shared,
    team: Result<Team, HttpError>,
    problem: &str,
    headers: &HeaderMap,
    body: Body,
) -> Result<String, HttpError> {
    let mut body = body.into_data_stream();
    let outcome = match team {
        Ok(team) => take_from(site, team.id, problem, headers, &mut body).await,
        Err(refused) => Err(refused),
    };
    // A client that is still sending would see a reset in place of the answer.
    if outcome.is_ok() || !headers.contains_key(header::EXPECT) {
        tokio::spawn(timeout(
            PATIENCE,
            body.take_while(|chunk| std::future::ready(chunk.is_ok())).count(),
        ));
    }
    outcome
}

async fn take_from(
    site: &Shared,
    team: TeamId,
    problem: &str,
    headers: &HeaderMap,
    body: &mut BodyDataStream,
) -> Result<String, HttpError> {
    check_open(site, Timestamp::now())?;
    let problem = site.problem_called(problem)?;
    let promised =
        header_text(headers, header::CONTENT_LENGTH).and_then(|length| length.parse::<u64>().ok());
    if promised.is_some_and(|length| length > Language::Library.max_size() + ENVELOPE) {
        return Err(too_large(Language::Library));
    }
    let spender = team.clone();
    let _slot = blocking(site, move |site| {
        let mut ledger = site.ledger();
        ledger
            .account(&spender)
            .allowance
            .begin(Timestamp::now())
            .map_err(|wait| HttpError::too_often(wait.as_secs_f64().ceil() as i64))
    })
    .await?;
    let received = receive(site, headers, body).await;
    // One at a time, and waiting here, so that a rush leaves threads free to read other uploads.
    let _storing = site.storing.lock().await;
    blocking(site, move |site| {
        let received = received.and_then(|received| unzip(site, received));
        let accepted = received.and_then(|Received { file, name, digest, size, arrived }| {
            check_open(site, arrived)?;
            let (id, problem_id) =
                (token::random()?[..16].into(), site.contest.problems[problem].id.clone());
            site.accept(
                file,
                Upload { id, team: team.clone(), problem: problem_id, name, digest, size, arrived },
                problem,
            )
        });
        accepted.inspect_err(|_| site.ledger().account(&team).allowance.refund())
    })
    .await
}

pub fn check_started(site: &Site, now: Timestamp) -> Result<(), HttpError> {
    match site.contest.live.start.filter(|_| !site.contest.live.has_started(now)) {
        Some(start) => Err(HttpError::new(
            StatusCode::FORBIDDEN,
            format!("The contest has not started. It starts at {}.", text::time(start)),
        )),
        None => Ok(()),
    }
}

pub fn check_open(site: &Site, now: Timestamp) -> Result<(), HttpError> {
    match site.contest.live.end.filter(|_| site.contest.live.has_ended(now)) {
        Some(end) => Err(HttpError::new(
            StatusCode::FORBIDDEN,
            format!("The contest ended at {}, so it takes no more uploads.", text::time(end)),
        )),
        None => check_started(site, now),
    }
}

async fn receive(
    site: &Site,
    headers: &HeaderMap,
    body: &mut BodyDataStream,
) -> Result<Received, HttpError> {
    let content_type = header_text(headers, header::CONTENT_TYPE).unwrap_or_default();
    let mut sent = FormFile::find(content_type, body).await?;
    let name = plain_name(&sent.name);
    let language = Language::to_try(&name);
    let file = site.store.begin_upload().map_err(HttpError::not_stored)?;
    let mut writer =
        tokio::fs::File::from_std(file.as_file().try_clone().map_err(HttpError::not_stored)?);
    let (mut digest, mut size) = (Sha256::new(), 0);
    while let Some(chunk) = sent.chunk().await? {
        size += chunk.len() as u64;
        if size > language.max_size() {
            return Err(too_large(language));
        }
        digest.update(&chunk);
        writer.write_all(&chunk).await.map_err(HttpError::not_stored)?;
    }
    // As exact as the store keeps it.
    let arrived =
        Timestamp::from_microsecond(Timestamp::now().as_microsecond()).unwrap_or_default();
    writer.flush().await.map_err(HttpError::not_stored)?;
    Ok(Received { file, name, digest: hex::encode(digest.finalize()), size, arrived })
}

/// Of a zip that holds one file, that file is the upload. Any other is kept, to get its verdict.
fn unzip(site: &Site, received: Received) -> Result<Received, HttpError> {
    let Some((name, bytes)) = submission::unzipped(&received.name, received.file.path()) else {
        return Ok(received);
    };
    let mut file = site.store.begin_upload().map_err(HttpError::not_stored)?;
    file.write_all(&bytes).map_err(HttpError::not_stored)?;
    let (digest, size) = (hex::encode(Sha256::digest(&bytes)), bytes.len() as u64);
    Ok(Received { file, name: plain_name(&name), digest, size, arrived: received.arrived })
}

/// The last part of a name, short and printable, with its extension.
fn plain_name(given: &str) -> String {
    let last = given.rsplit(['/', '\\']).next().unwrap_or_default();
    let printable: Vec<char> = last
        .chars()
        .filter(|&character| !character.is_control() && !text::is_direction_control(character))
        .collect();
    printable[printable.len().saturating_sub(MAX_NAME)..].iter().collect()
}

fn too_large(language: Language) -> HttpError {
    let kind = if language == Language::Library { "library" } else { "source file" };
    HttpError::new(
        StatusCode::PAYLOAD_TOO_LARGE,
        format!(
            "The file is too large. A {kind} may be {} at most.",
            text::bytes(language.max_size())
        ),
    )
}
