//! Several files as one download.

use std::io::{Cursor, Write};

use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use super::{Export, Gradebook, Sink};
use crate::common::error::{Cannot, Result};
use crate::common::text;

impl Export<'_> {
    /// The whole export, with the notes and warnings that the command would print as two more
    /// files. `warnings` are the contest's, and go before the gradebook's.
    pub fn as_one_zip(&self, gradebook: &Gradebook, warnings: Vec<String>) -> Result<Vec<u8>> {
        let notes = [gradebook.notes.clone(), self.next_steps()].concat();
        let warnings = [warnings, gradebook.warnings.clone()].concat();
        zip(|sink| {
            self.write(gradebook, sink)?;
            for (name, lines) in [("NOTES.txt", notes), ("WARNINGS.txt", warnings)] {
                let text: String = lines.iter().map(|line| text::block(line) + "\n").collect();
                if !text.is_empty() {
                    sink(name, text.as_bytes())?;
                }
            }
            Ok(())
        })
    }
}

pub fn zipped(files: impl IntoIterator<Item = (String, Vec<u8>)>) -> Result<Vec<u8>> {
    zip(|sink| {
        for (name, bytes) in files {
            sink(&name, &bytes)?;
        }
        Ok(())
    })
}

pub(super) fn zip(fill: impl FnOnce(Sink) -> Result<()>) -> Result<Vec<u8>> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    fill(&mut |name, bytes| {
        zip.start_file(name, SimpleFileOptions::default()).cannot("make a zip")?;
        zip.write_all(bytes).cannot("make a zip")
    })?;
    Ok(zip.finish().cannot("make a zip")?.into_inner())
}
