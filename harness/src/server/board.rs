//! The public standings. Hundreds of screens ask for them, so each change is rendered once.

use std::io::Write;
use std::time::{Duration, Instant};

use axum::body::Bytes;
use axum::extract::State;
use axum::http::{HeaderMap, StatusCode, header};
use axum::response::{IntoResponse, Response};
use flate2::Compression;
use flate2::write::GzEncoder;
use fly_accept_encoding::Encoding;
use headers::{ETag, HeaderMapExt, IfNoneMatch};
use jiff::Timestamp;
use sha2::{Digest, Sha256};
use tokio::sync::Mutex;

use super::http_error::HttpError;
use super::pages::{self, Clock};
use super::{Shared, Site, blocking};
use crate::error::Cannot;
use crate::report::html::Page;
use crate::report::{self, Audience};
use crate::standings::Standings;

/// A screen that already shows the board may lag by this much, so that a rush of uploads does not
/// keep a core rendering.
const LAG: Duration = Duration::from_millis(700);

#[derive(Default)]
pub struct Editions {
    page: Mutex<Option<Edition>>,
    json: Mutex<Option<Edition>>,
}

#[derive(Clone)]
struct Edition {
    version: u64,
    clock: Clock,
    made: Instant,
    /// From the content, so it does not betray a change that the freeze hides.
    tag: ETag,
    plain: Bytes,
    gzipped: Bytes,
}

type Render = fn(&Site, &Standings, Timestamp) -> std::io::Result<Vec<u8>>;

pub async fn page(State(site): State<Shared>, headers: HeaderMap) -> Result<Response, HttpError> {
    let render: Render = |site, standings, now| {
        let started = site.contest.live.has_started(now);
        let page = if started {
            Page::board(standings, Audience::Public, now)
        } else {
            pages::lobby(site)
        };
        Ok(pages::frame(site, &page, now, true).0.into_bytes())
    };
    respond(&site, &site.editions.page, render, "text/html; charset=utf-8", &headers).await
}

pub async fn json(State(site): State<Shared>, headers: HeaderMap) -> Result<Response, HttpError> {
    let render: Render = |_, standings, _| {
        let mut text = Vec::new();
        report::json::standings(&mut text, standings, Audience::Public).map(|()| text)
    };
    respond(&site, &site.editions.json, render, "application/json", &headers).await
}

async fn respond(
    site: &Shared,
    slot: &Mutex<Option<Edition>>,
    render: Render,
    kind: &str,
    request: &HeaderMap,
) -> Result<Response, HttpError> {
    let shown = request.typed_get::<IfNoneMatch>();
    let version = *site.version.borrow();
    let mut slot = slot.lock().await;
    let now = Timestamp::now();
    let usable = |edition: &&Edition| {
        let recent = edition.version >= version || shown.is_some() && edition.made.elapsed() < LAG;
        recent && edition.clock == Clock::at(&site.contest.live, now)
    };
    let edition = match slot.as_ref().filter(usable) {
        Some(edition) => edition.clone(),
        None => {
            slot.insert(blocking(site, move |site| Edition::make(site, render, now)).await?).clone()
        }
    };
    drop(slot);
    let headers = [
        (header::CONTENT_TYPE, kind),
        (header::CACHE_CONTROL, "no-cache"),
        (header::VARY, "accept-encoding"),
    ];
    let mut response = if shown.is_some_and(|shown| !shown.precondition_passes(&edition.tag)) {
        (StatusCode::NOT_MODIFIED, headers).into_response()
    } else if takes_gzip(request) {
        (headers, [(header::CONTENT_ENCODING, "gzip")], edition.gzipped).into_response()
    } else {
        (headers, edition.plain).into_response()
    };
    response.headers_mut().typed_insert(edition.tag);
    Ok(response)
}

fn takes_gzip(request: &HeaderMap) -> bool {
    fly_accept_encoding::encodings_iter(request)
        .flatten()
        .any(|(encoding, weight)| encoding == Some(Encoding::Gzip) && weight > 0.0)
}

impl Edition {
    fn make(site: &Site, render: Render, now: Timestamp) -> Result<Edition, HttpError> {
        let (version, live) = (*site.version.borrow(), &site.contest.live);
        let ledger = site.ledger();
        // A result shows its problem's tiers, which are hidden before the start.
        let graded =
            ledger.tickets.iter().map(|ticket| &ticket.graded).filter(|_| live.has_started(now));
        let plain = render(
            site,
            &Standings::rank(&site.contest, &ledger.teams, graded, live.frozen_at(now)),
            now,
        )
        .cannot("render the board")?;
        drop(ledger);
        let mut encoder = GzEncoder::new(Vec::new(), Compression::new(3));
        let gzipped = encoder
            .write_all(&plain)
            .and_then(|()| encoder.finish())
            .cannot("compress the board")?;
        let tag = format!("W/\"{}\"", hex::encode(&Sha256::digest(&plain)[..12]));
        Ok(Edition {
            version,
            clock: Clock::at(live, now),
            made: Instant::now(),
            tag: tag.parse().expect("hex in quotes is a tag"),
            plain: plain.into(),
            gzipped: gzipped.into(),
        })
    }
}
