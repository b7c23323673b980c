//! Reads the file out of a multipart form, in bounded memory, however the network cuts it up.
//!
//! The parser keeps all that it can read without waiting. So it never reads the body itself: it is
//! handed one chunk, and the next only when it can go no further.

use std::sync::mpsc::{self, Sender, TryRecvError};
use std::task::Poll;
use std::time::Duration;

use axum::body::{BodyDataStream, Bytes};
use axum::http::StatusCode;
use futures_util::{FutureExt, StreamExt, stream};
use multer::{Field, Multipart};
use tokio::time::{Instant, timeout};

use super::error::HttpError;
use super::listener::PATIENCE;

/// Room for the form around the file.
pub const ENVELOPE: u64 = 16 << 10;
/// For each time that it sends this many bytes, a client may take one second longer.
const SLOWEST_BYTES_A_SECOND: f64 = 16384.0;

const NO_FILE: &str = "No whole file arrived. Choose a file, and upload again.";

pub struct FormFile<'a> {
    /// The name is as the client gave it, and may hold anything.
    pub name: String,
    field: Field<'static>,
    feed: Feed<'a>,
}

struct Feed<'a> {
    body: &'a mut BodyDataStream,
    /// Read, and not yet handed over.
    held: Bytes,
    parser: Sender<Bytes>,
    /// How much longer the client may keep us waiting. Our own delays do not use it up.
    patience: Duration,
}

impl<'a> FormFile<'a> {
    /// Reads up to the first byte of the field `file`.
    pub async fn find(content_type: &str, body: &'a mut BodyDataStream) -> Result<Self, HttpError> {
        let boundary = multer::parse_boundary(content_type).map_err(|_| no_file())?;
        let (parser, handed) = mpsc::channel();
        let chunks = stream::poll_fn(move |_| match handed.try_recv() {
            Err(TryRecvError::Empty) => Poll::Pending,
            chunk => Poll::Ready(Some(chunk)),
        });
        let mut form = Multipart::new(chunks, boundary);
        let mut feed = Feed { body, held: Bytes::new(), parser, patience: PATIENCE };
        let mut room = ENVELOPE as usize;
        loop {
            match form.next_field().now_or_never() {
                None if room > 0 => room -= feed.hand_over(room).await?,
                Some(Ok(Some(field))) => {
                    let name = field.file_name().unwrap_or_default().to_owned();
                    if field.name() == Some("file") && !name.is_empty() {
                        return Ok(FormFile { name, field, feed });
                    }
                }
                _ => return Err(no_file()),
            }
        }
    }

    /// `None` once the whole file has come.
    pub async fn chunk(&mut self) -> Result<Option<Bytes>, HttpError> {
        loop {
            match self.field.chunk().now_or_never() {
                Some(parsed) => return parsed.map_err(|_| no_file()),
                None => self.feed.hand_over(usize::MAX).await?,
            };
        }
    }
}

impl Feed<'_> {
    /// Gives the parser `most` bytes or fewer, and returns how many.
    async fn hand_over(&mut self, most: usize) -> Result<usize, HttpError> {
        if self.held.is_empty() {
            let asked = Instant::now();
            let next = timeout(self.patience, self.body.next()).await.map_err(|_| too_slow())?;
            self.held = next.and_then(Result::ok).ok_or_else(no_file)?;
            let earned = Duration::from_secs_f64(self.held.len() as f64 / SLOWEST_BYTES_A_SECOND);
            self.patience = (self.patience + earned).saturating_sub(asked.elapsed()).min(PATIENCE);
        }
        let length = most.min(self.held.len());
        self.parser.send(self.held.split_to(length)).map_err(|_| no_file())?;
        Ok(length)
    }
}

fn no_file() -> HttpError {
    HttpError::new(StatusCode::BAD_REQUEST, NO_FILE)
}

fn too_slow() -> HttpError {
    HttpError::new(
        StatusCode::REQUEST_TIMEOUT,
        "The upload was too slow. Check your connection, and upload again.",
    )
}

#[cfg(test)]
mod tests {
    use axum::body::Body;

    use super::*;

    const CUTS: [usize; 6] = [1, 7, 1000, 16 << 10, 64 << 10, usize::MAX];

    /// The file begins `offset` bytes in, after another field.
    fn form(offset: usize, file: &[u8]) -> Vec<u8> {
        let part = "--edge\r\ncontent-disposition: form-data; name=";
        let head =
            |note: &str| format!("{part}note\r\n\r\n{note}\r\n{part}file; filename=a.c\r\n\r\n");
        let head = head(&"n".repeat(offset - head("").len()));
        [head.as_bytes(), file, b"\r\n--edge--\r\n"].concat()
    }

    /// The file's chunks, from a form that is all there at once, in pieces of `cut` bytes.
    async fn read(form: &[u8], cut: usize) -> Option<Vec<Bytes>> {
        let pieces: Vec<std::io::Result<_>> =
            form.chunks(cut).map(|piece| Ok(piece.to_vec())).collect();
        let mut body = Body::from_stream(stream::iter(pieces)).into_data_stream();
        let mut file =
            FormFile::find("multipart/form-data; boundary=edge", &mut body).await.ok()?;
        let mut chunks = Vec::new();
        while let Some(chunk) = file.chunk().await.ok()? {
            chunks.push(chunk);
        }
        Some(chunks)
    }

    #[tokio::test]
    async fn a_file_arrives_whole_and_a_piece_at_a_time_however_it_is_cut() {
        let file = b"\r\n--edg\r".repeat(12_000);
        for (cut, offset) in CUTS.into_iter().flat_map(|cut| [(cut, 200), (cut, 16 << 10)]) {
            let chunks = read(&form(offset, &file), cut).await.unwrap();
            assert!(chunks.concat() == file, "{cut} {offset}");
            assert!(chunks.iter().all(|chunk| chunk.len().saturating_sub(8) <= cut));
        }
    }

    #[tokio::test]
    async fn a_long_envelope_or_a_missing_end_is_refused_however_it_is_cut() {
        for cut in CUTS {
            assert!(read(&form(ENVELOPE as usize + 1, b"x"), cut).await.is_none());
            assert!(read(&form(200, &[b'x'; 100])[..300], cut).await.is_none());
        }
    }
}
