//! Zlib-compressed JSON, for records. The store's format rests on it, so it must not change.

use std::io::{BufReader, BufWriter};

use flate2::Compression;
use flate2::read::ZlibDecoder;
use flate2::write::ZlibEncoder;
use serde::Serialize;
use serde::de::DeserializeOwned;

pub fn pack(value: &impl Serialize) -> Vec<u8> {
    let mut encoder = ZlibEncoder::new(Vec::new(), Compression::default());
    serde_json::to_writer(BufWriter::new(&mut encoder), value).expect("a record is plain data");
    encoder.finish().expect("writing to memory cannot fail")
}

pub fn unpack<T: DeserializeOwned>(bytes: &[u8]) -> serde_json::Result<T> {
    serde_json::from_reader(BufReader::new(ZlibDecoder::new(bytes)))
}
