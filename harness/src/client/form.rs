//! A multipart form with one file. `ureq` has its own, but keeps it outside semver.

use crate::common::error::Result;
use crate::common::token;

pub struct Form {
    pub content_type: String,
    pub body: Vec<u8>,
}

impl Form {
    pub fn with_file(name: &str, bytes: &[u8]) -> Result<Form> {
        // The boundary is random, so that no file holds it.
        let boundary = token::random()?;
        let name = name.replace(breaks_a_quoted_name, "_");
        let head = format!(
            "--{boundary}\r\nContent-Disposition: form-data; name=\"file\"; filename=\"{name}\"\r\n\r\n"
        );
        let tail = format!("\r\n--{boundary}--\r\n");
        Ok(Form {
            content_type: format!("multipart/form-data; boundary={boundary}"),
            body: [head.as_bytes(), bytes, tail.as_bytes()].concat(),
        })
    }
}

fn breaks_a_quoted_name(character: char) -> bool {
    character == '"' || character == '\\' || character.is_control()
}

#[tokio::test]
async fn a_file_arrives_whole_whatever_its_name() {
    let form = Form::with_file("a\"\\\r\né.c", b"\r\n--\r\n").unwrap();
    let boundary = multer::parse_boundary(form.content_type).unwrap();
    let body = futures_util::stream::iter([std::io::Result::Ok(form.body)]);
    let field = multer::Multipart::new(body, boundary).next_field().await.unwrap().unwrap();
    assert_eq!((field.name(), field.file_name()), (Some("file"), Some("a____é.c")));
    assert_eq!(field.bytes().await.unwrap(), &b"\r\n--\r\n"[..]);
}
