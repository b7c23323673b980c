//! Receives one upload: everything is checked before the body is read, and the body goes to disk.

use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use axum::body::{Body, BodyDataStream, Bytes};
use axum::http::{HeaderMap, StatusCode, header};
use futures_util::{Stream, StreamExt};
use jiff::Timestamp;
use multer::{Constraints, Multipart, SizeLimit};
use sha2::{Digest, Sha256};
use tempfile::NamedTempFile;
use tokio::io::AsyncWriteExt;
use tokio::time::{Instant, timeout, timeout_at};

use super::auth::header_text;
use super::listener::PATIENCE;
use super::refused::Refused;
use super::{Desk, Shared, blocking};
use crate::contest::{Language, Team, TeamId};
use crate::store::Upload;
use crate::{text, token};

/// Room for the form around the file.
const ENVELOPE: u64 = 16 << 10;
/// Each of these earns a client another second.
const SLOWEST_BYTES_A_SECOND: u64 = 16 << 10;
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
    desk: &Shared,
    team: Result<Team, Refused>,
    problem: &str,
    headers: &HeaderMap,
    body: Body,
) -> Result<String, Refused> {
    let mut body = body.into_data_stream();
    let outcome = match team {
        Ok(team) => take_from(desk, team.id, problem, headers, &mut body).await,
        Err(refused) => Err(refused),
    };
    // A client that is still sending would see a reset in place of the reason.
    if outcome.is_err() && !headers.contains_key(header::EXPECT) {
        tokio::spawn(timeout(
            PATIENCE,
            body.take_while(|chunk| std::future::ready(chunk.is_ok())).count(),
        ));
    }
    outcome
}

async fn take_from(
    desk: &Shared,
    team: TeamId,
    problem: &str,
    headers: &HeaderMap,
    body: &mut BodyDataStream,
) -> Result<String, Refused> {
    check_open(desk, Timestamp::now())?;
    let problem = desk.problem_called(problem)?;
    let promised =
        header_text(headers, header::CONTENT_LENGTH).and_then(|length| length.parse::<u64>().ok());
    if promised.is_some_and(|length| length > Language::Library.max_size() + ENVELOPE) {
        return Err(too_large(Language::Library));
    }
    let spender = team.clone();
    let _slot = blocking(desk, move |desk| {
        let mut ledger = desk.ledger();
        ledger
            .account(&spender)
            .allowance
            .begin(Timestamp::now())
            .map_err(|wait| Refused::too_often(wait.as_secs_f64().ceil() as i64))
    })
    .await?;
    let received = receive(desk, headers, body).await;
    // One at a time, and waiting here, so that a rush leaves threads free to read other uploads.
    let _storing = desk.storing.lock().await;
    blocking(desk, move |desk| {
        let accepted = received.and_then(|Received { file, name, digest, size, arrived }| {
            check_open(desk, arrived)?;
            let (id, problem_id) =
                (token::random()?[..16].into(), desk.contest.problems[problem].id.clone());
            desk.accept(
                file,
                Upload { id, team: team.clone(), problem: problem_id, name, digest, size, arrived },
                problem,
            )
        });
        accepted.inspect_err(|_| desk.ledger().account(&team).allowance.refund())
    })
    .await
}

pub fn check_started(desk: &Desk, now: Timestamp) -> Result<(), Refused> {
    match desk.contest.live.start.filter(|_| !desk.contest.live.has_started(now)) {
        Some(start) => Err(Refused::new(
            StatusCode::FORBIDDEN,
            format!("The contest has not started. It starts at {}.", text::time(start)),
        )),
        None => Ok(()),
    }
}

pub fn check_open(desk: &Desk, now: Timestamp) -> Result<(), Refused> {
    match desk.contest.live.end.filter(|_| desk.contest.live.has_ended(now)) {
        Some(end) => Err(Refused::new(
            StatusCode::FORBIDDEN,
            format!("The contest ended at {}, so it takes no more uploads.", text::time(end)),
        )),
        None => check_started(desk, now),
    }
}

async fn receive(
    desk: &Desk,
    headers: &HeaderMap,
    body: &mut BodyDataStream,
) -> Result<Received, Refused> {
    let boundary =
        multer::parse_boundary(header_text(headers, header::CONTENT_TYPE).unwrap_or_default())
            .map_err(malformed)?;
    let whole = SizeLimit::new().whole_stream(Language::Library.max_size() + ENVELOPE);
    let in_file = AtomicBool::new(false);
    let mut form = Multipart::with_constraints(
        paced(body, &in_file),
        boundary,
        Constraints::new().size_limit(whole),
    );
    let mut deadline = Instant::now() + PATIENCE;
    let too_slow = |_| {
        Refused::new(
            StatusCode::REQUEST_TIMEOUT,
            "The upload was too slow. Check your connection, and upload again.",
        )
    };
    let (mut field, name) = loop {
        let field =
            timeout_at(deadline, form.next_field()).await.map_err(too_slow)?.map_err(malformed)?;
        let field = field.ok_or_else(|| malformed(multer::Error::NoMultipart))?;
        if let Some(name) = field
            .file_name()
            .filter(|name| field.name() == Some("file") && !name.is_empty())
            .map(plain_name)
        {
            break (field, name);
        }
    };
    in_file.store(true, Ordering::Relaxed);
    let language = Language::to_try(&name);
    let file = desk.store.begin_upload().map_err(Refused::not_stored)?;
    let mut writer =
        tokio::fs::File::from_std(file.as_file().try_clone().map_err(Refused::not_stored)?);
    let (mut digest, mut size) = (Sha256::new(), 0);
    while let Some(chunk) =
        timeout_at(deadline, field.chunk()).await.map_err(too_slow)?.map_err(malformed)?
    {
        size += chunk.len() as u64;
        if size > language.max_size() {
            return Err(too_large(language));
        }
        digest.update(&chunk);
        writer.write_all(&chunk).await.map_err(Refused::not_stored)?;
        let earned = Duration::from_secs_f64(chunk.len() as f64 / SLOWEST_BYTES_A_SECOND as f64);
        deadline = (deadline + earned).min(Instant::now() + PATIENCE);
    }
    // As exact as the store keeps it.
    let arrived =
        Timestamp::from_microsecond(Timestamp::now().as_microsecond()).unwrap_or_default();
    writer.flush().await.map_err(Refused::not_stored)?;
    Ok(Received { file, name, digest: hex::encode(digest.finalize()), size, arrived })
}

/// The parser holds in memory all that precedes the file, and all that it can read without waiting.
/// So the first is limited, and it is given one chunk at a time.
fn paced<'a>(
    body: &'a mut BodyDataStream,
    in_file: &'a AtomicBool,
) -> impl Stream<Item = Result<Bytes, axum::Error>> + Send + 'a {
    futures_util::stream::unfold((body, 0), move |(body, passed)| async move {
        tokio::task::yield_now().await;
        let chunk = match passed > ENVELOPE && !in_file.load(Ordering::Relaxed) {
            true => Err(axum::Error::new("the form is too long")),
            false => body.next().await?,
        };
        let passed = passed + chunk.as_ref().map_or(0, |bytes| bytes.len() as u64);
        Some((chunk, (body, passed)))
    })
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

fn too_large(language: Language) -> Refused {
    let kind = if language == Language::Library { "library" } else { "source file" };
    Refused::new(
        StatusCode::PAYLOAD_TOO_LARGE,
        format!(
            "The file is too large. A {kind} may be {} at most.",
            text::bytes(language.max_size())
        ),
    )
}

fn malformed(error: multer::Error) -> Refused {
    match error {
        multer::Error::StreamSizeExceeded { .. } => too_large(Language::Library),
        _ => Refused::new(
            StatusCode::BAD_REQUEST,
            "No whole file arrived. Choose a file, and send it as the multipart field `file`.",
        ),
    }
}
