//! All of a package that judging needs, as one zip for a worker.

use std::collections::HashMap;
use std::fs::File;
use std::io::{self, Seek};

use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipWriter};

use super::Package;

const NEEDED: [&str; 6] = [
    "problem.yaml",
    "data/sample/",
    "data/secret/",
    "data/testdata.yaml",
    "output_validator",
    "graders/",
];

impl Package {
    /// The file has no name, and is ready to be read from its start.
    pub fn bundle(&self) -> io::Result<File> {
        let mut zip = ZipWriter::new(tempfile::tempfile()?);
        let options = SimpleFileOptions::default()
            .compression_method(CompressionMethod::Stored)
            .large_file(true);
        let mut written: HashMap<&str, &str> = HashMap::new();
        for (path, entry) in self.files.below("") {
            if !NEEDED.iter().any(|start| path.starts_with(start)) && !path.ends_with(".yaml") {
                continue;
            }
            if let Some(first) = written.get(entry.real.as_str()) {
                zip.add_symlink(path, "../".repeat(path.matches('/').count()) + first, options)?;
            } else {
                zip.start_file(path, options)?;
                self.files.copy(entry, &mut zip)?;
                written.insert(&entry.real, path);
            }
        }
        let mut file = zip.finish()?;
        file.rewind()?;
        Ok(file)
    }
}
