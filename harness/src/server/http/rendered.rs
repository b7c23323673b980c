//! A response that many ask for, compressed once, and the tags by which open pages follow the server.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::Write;

use axum::body::Bytes;
use axum::http::{HeaderMap, StatusCode, header};
use axum::response::{IntoResponse, Response};
use flate2::Compression;
use flate2::write::GzEncoder;
use fly_accept_encoding::Encoding;
use headers::{ETag, HeaderMapExt, IfNoneMatch};

#[derive(Clone)]
pub struct Rendered {
    kind: &'static str,
    /// It is made from the content alone, so it does not betray a change that the freeze hides.
    tag: ETag,
    plain: Bytes,
    gzipped: Bytes,
}

impl Rendered {
    pub fn new(kind: &'static str, plain: Vec<u8>) -> Rendered {
        let mut encoder = GzEncoder::new(Vec::new(), Compression::new(3));
        let gzipped = encoder
            .write_all(&plain)
            .and_then(|()| encoder.finish())
            .expect("writing to memory cannot fail");
        Rendered { kind, tag: tag_of(&plain), plain: plain.into(), gzipped: gzipped.into() }
    }

    pub fn respond(self, request: &HeaderMap) -> Response {
        let headers = [
            (header::CONTENT_TYPE, self.kind),
            (header::CACHE_CONTROL, "no-cache"),
            (header::VARY, "accept-encoding, authorization, cookie"),
        ];
        let response = if is_shown(request, &self.tag) {
            (StatusCode::NOT_MODIFIED, headers).into_response()
        } else if takes_gzip(request) {
            (headers, [(header::CONTENT_ENCODING, "gzip")], self.gzipped).into_response()
        } else {
            (headers, self.plain).into_response()
        };
        tagged(response, self.tag)
    }
}

pub fn tag_of(content: &impl Hash) -> ETag {
    let mut hasher = DefaultHasher::new();
    content.hash(&mut hasher);
    format!("W/\"{:x}\"", hasher.finish()).parse().expect("hex in quotes is a tag")
}

pub fn is_shown(request: &HeaderMap, tag: &ETag) -> bool {
    request.typed_get::<IfNoneMatch>().is_some_and(|shown| !shown.precondition_passes(tag))
}

pub fn tagged(mut response: Response, tag: ETag) -> Response {
    response.headers_mut().typed_insert(tag);
    response
}

fn takes_gzip(request: &HeaderMap) -> bool {
    fly_accept_encoding::encodings_iter(request)
        .flatten()
        .any(|(encoding, weight)| encoding == Some(Encoding::Gzip) && weight > 0.0)
}
