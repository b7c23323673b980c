//! Small request bodies, read in bounded room and time.

use axum::body::{Body, Bytes};
use axum::http::StatusCode;
use serde::de::DeserializeOwned;

use super::error::HttpError;
use super::listener::PATIENCE;

/// The longest text of an announcement, a question or an answer.
pub const MAX_CHARACTERS: usize = 4000;
/// Room for the longest text, however it is encoded.
const MAX_SIZE: usize = 64 << 10;

pub async fn json<T: DeserializeOwned>(body: Body) -> Result<T, HttpError> {
    serde_json::from_slice(&read(body).await?).map_err(|error| {
        HttpError::new(
            StatusCode::BAD_REQUEST,
            format!("Send JSON, like {{\"text\": \"…\"}}: {error}."),
        )
    })
}

/// Reads the fields of a browser's form.
pub async fn fields<T: DeserializeOwned>(body: Body) -> Result<T, HttpError> {
    serde_urlencoded::from_bytes(&read(body).await?).map_err(|_| {
        HttpError::new(
            StatusCode::BAD_REQUEST,
            "The form was not filled in. Go back, and try again.",
        )
    })
}

async fn read(body: Body) -> Result<Bytes, HttpError> {
    match tokio::time::timeout(PATIENCE, axum::body::to_bytes(body, MAX_SIZE)).await {
        Ok(Ok(bytes)) => Ok(bytes),
        Ok(Err(_)) => Err(HttpError::new(
            StatusCode::PAYLOAD_TOO_LARGE,
            format!("That is too long. A text may have {MAX_CHARACTERS} characters."),
        )),
        Err(_) => Err(HttpError::new(
            StatusCode::REQUEST_TIMEOUT,
            "The request was too slow. Send it again.",
        )),
    }
}
