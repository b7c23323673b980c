//! Archives for the tests and the benchmark to hand in, and what is in those that come back.

use std::collections::BTreeMap;
use std::io::{self, Cursor, Write};

use zip::write::SimpleFileOptions;
use zip::{ZipArchive, ZipWriter};

pub fn zipped(files: &[(impl AsRef<str>, impl AsRef<[u8]>)]) -> Vec<u8> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in files {
        zip.start_file(name.as_ref(), SimpleFileOptions::default()).unwrap();
        zip.write_all(bytes.as_ref()).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

pub fn unzipped(bytes: Vec<u8>) -> BTreeMap<String, String> {
    let mut zip = ZipArchive::new(Cursor::new(bytes)).unwrap();
    let indexes = 0..zip.len();
    let read = |index| {
        let file = zip.by_index(index).unwrap();
        (file.name().unwrap().into_owned(), io::read_to_string(file).unwrap())
    };
    indexes.map(read).collect()
}

pub fn file_in(zip: &[u8], name: &str) -> String {
    io::read_to_string(ZipArchive::new(Cursor::new(zip)).unwrap().by_name(name).unwrap()).unwrap()
}

/// With `bytes` written at `offset` of each record in the archive's directory.
pub fn tampered(mut zip: Vec<u8>, offset: usize, bytes: &[u8]) -> Vec<u8> {
    let records: Vec<usize> =
        (0..zip.len()).filter(|&at| zip[at..].starts_with(b"PK\x01\x02")).collect();
    records.into_iter().for_each(|at| zip[at + offset..][..bytes.len()].copy_from_slice(bytes));
    zip
}
