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

use crate::code::Language;
use crate::common::{text, token};
use crate::contest::{Problem, Team, TeamId};
use crate::grading::{self, Graded};
use crate::server::http::error::HttpError;
use crate::server::http::form::{ENVELOPE, FormFile};
use crate::server::http::listener::PATIENCE;
use crate::server::http::request::header_text;
use crate::server::live::allowance::MAX_KEPT;
use crate::server::live::state::Server;
use crate::server::live::tracked::Tracked;
use crate::server::visit::Visit;
use crate::store::{self, Upload};
use crate::submission;

const MAX_NAME: usize = 100;

struct ReceivedFile {
    file: NamedTempFile,
    name: String,
    digest: String,
    size: u64,
    /// When its last byte was read.
    arrived: Timestamp,
}

/// Returns the submission's id. A person's file that is sent again is still one upload.
pub async fn take(
    visit: &Visit,
    team: Result<&Team, HttpError>,
    problem: &str,
    body: Body,
) -> Result<String, HttpError> {
    let mut body = body.into_data_stream();
    let outcome = async { take_from(visit, team?.id.clone(), problem, &mut body).await }.await;
    // The rest of the body is read and dropped, or a client that is still sending would see a reset
    // in place of the answer. One that waits for leave to send has nothing under way.
    if outcome.is_ok() || !visit.headers.contains_key(header::EXPECT) {
        tokio::spawn(timeout(
            PATIENCE,
            body.take_while(|chunk| std::future::ready(chunk.is_ok())).count(),
        ));
    }
    outcome.map_err(|error| match error.status() {
        StatusCode::BAD_REQUEST if visit.is_from_a_program() => HttpError::new(
            StatusCode::BAD_REQUEST,
            "No whole file arrived. Send one, as the multipart field `file`.",
        ),
        _ => error,
    })
}

async fn take_from(
    visit: &Visit,
    team: TeamId,
    problem: &str,
    body: &mut BodyDataStream,
) -> Result<String, HttpError> {
    let (server, headers) = (&visit.server, &visit.headers);
    visit.snapshot.check_open(&team, visit.now)?;
    let problem = visit.problem(problem)?.1.clone();
    let promised =
        header_text(headers, header::CONTENT_LENGTH).and_then(|length| length.parse::<u64>().ok());
    if promised.is_some_and(|length| length > Language::Library.max_size() + ENVELOPE) {
        return Err(too_large(Language::Library));
    }
    let slot = server.state().allowance(&team).begin(visit.now);
    let _slot = slot.map_err(|wait| HttpError::too_often(wait.as_secs_f64().ceil() as i64))?;
    let received = receive(server, headers, body).await;
    // Uploads are stored one at a time. They wait here and not on a thread, so that a rush leaves
    // threads free to read other uploads.
    let _storing = server.storing.lock().await;
    visit
        .blocking(move |visit| {
            let server = &visit.server;
            let accepted = received
                .and_then(|received| unzip(server, received, &problem))
                .and_then(|received| accept(visit, &team, problem.id, received));
            if accepted.is_err() {
                server.state().allowance(&team).refund();
            }
            accepted
        })
        .await
}

/// Stores and queues the file. The deadline is checked again, since it may have passed or been
/// changed while the file came.
fn accept(
    visit: &Visit,
    team: &TeamId,
    problem: String,
    received: ReceivedFile,
) -> Result<String, HttpError> {
    let ReceivedFile { file, name, digest, size, arrived } = received;
    let server = &visit.server;
    server.snapshot().check_open(team, arrived)?;
    if !server.state().allowance(team).has_room_for(size) {
        let message = format!(
            "Your uploads would pass {} in all, which is the limit. Hand in source, which is smaller.",
            text::bytes(MAX_KEPT)
        );
        return Err(HttpError::new(StatusCode::TOO_MANY_REQUESTS, message));
    }
    let upload =
        Upload { id: token::short()?, team: team.clone(), problem, name, digest, size, arrived };
    server.store.keep_bytes(file, &upload).map_err(HttpError::not_stored)?;
    if !visit.is_from_a_program()
        && let Some(earlier) = earlier_twin(server, &upload)
    {
        server.state().allowance(team).refund();
        return Ok(earlier);
    }
    server.store.finish_upload(&upload).map_err(HttpError::not_stored)?;
    tracing::info!(team = %text::line(team), problem = %upload.problem, id = %upload.id, bytes = size, "accepted");
    server.change(|state| {
        state.allowance(team).keep(size);
        if let Some(problem) = state.snapshot.contest.problem_index(&upload.problem) {
            let submission = grading::submission_of(&server.store, &upload, problem);
            state.submissions.add(Tracked::new(
                upload.id.clone(),
                Graded { submission, job: None, summary: None },
            ));
        }
    });
    Ok(upload.id)
}

fn earlier_twin(server: &Server, upload: &Upload) -> Option<String> {
    let state = server.state();
    let problem = state.snapshot.contest.problem_index(&upload.problem)?;
    let twin =
        state.submissions.twin_of(&grading::submission_of(&server.store, upload, problem))?;
    Some(twin.id.clone())
}

async fn receive(
    server: &Server,
    headers: &HeaderMap,
    body: &mut BodyDataStream,
) -> Result<ReceivedFile, HttpError> {
    let content_type = header_text(headers, header::CONTENT_TYPE).unwrap_or_default();
    let mut sent = FormFile::find(content_type, body).await?;
    let name = plain_name(&sent.name);
    let language = Language::to_try(&submission::without_txt(&name));
    let file = server.store.begin_upload().map_err(HttpError::not_stored)?;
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
    let arrived = store::now();
    writer.flush().await.map_err(HttpError::not_stored)?;
    Ok(ReceivedFile { file, name, digest: hex::encode(digest.finalize()), size, arrived })
}

/// Replaces a zip that holds one player by that player's file. Any other zip is kept, and its
/// verdict says what is wrong with it.
fn unzip(
    server: &Server,
    received: ReceivedFile,
    problem: &Problem,
) -> Result<ReceivedFile, HttpError> {
    let Some((name, bytes)) = submission::unwrapped(&received.name, received.file.path(), problem)
    else {
        return Ok(received);
    };
    let mut file = server.store.begin_upload().map_err(HttpError::not_stored)?;
    file.write_all(&bytes).map_err(HttpError::not_stored)?;
    let (digest, size) = (hex::encode(Sha256::digest(&bytes)), bytes.len() as u64);
    Ok(ReceivedFile { file, name: plain_name(&name), digest, size, arrived: received.arrived })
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
