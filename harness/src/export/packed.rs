//! Several files as one download.

use std::io::{Cursor, Write};

use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use super::{Export, Sink};
use crate::common::error::{Cannot, Result};
use crate::common::text;

impl Export<'_> {
    /// With the contest's `warnings` and its own as a file, if there are any.
    pub fn as_one_zip(&self, mut warnings: Vec<String>) -> Result<Vec<u8>> {
        zip(|sink| {
            warnings.extend(self.write(sink)?);
            let warnings: String =
                warnings.iter().map(|warning| text::block(warning) + "\n").collect();
            if warnings.is_empty() { Ok(()) } else { sink("WARNINGS.txt", warnings.as_bytes()) }
        })
    }
}

pub fn zipped(files: impl IntoIterator<Item = (String, Vec<u8>)>) -> Result<Vec<u8>> {
    zip(|sink| files.into_iter().try_for_each(|(name, bytes)| sink(&name, &bytes)))
}

pub(super) fn zip(fill: impl FnOnce(Sink) -> Result<()>) -> Result<Vec<u8>> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    fill(&mut |name, bytes| {
        zip.start_file(name, SimpleFileOptions::default()).cannot("make a zip")?;
        zip.write_all(bytes).cannot("make a zip")
    })?;
    Ok(zip.finish().cannot("make a zip")?.into_inner())
}
