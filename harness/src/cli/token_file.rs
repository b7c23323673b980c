//! The file of `tokens --output`. It has the only copy of each token, so it is only ever added to.

use std::fs::{File, Permissions};
use std::io::{self, Read, Write};
use std::os::unix::fs::{OpenOptionsExt, PermissionsExt};
use std::path::Path;

use crate::common::error::{Cannot, Error, Result};

pub const HEADER: &str = "team,token";
const PRIVATE: u32 = 0o600;

pub struct TokenFile {
    file: File,
    /// What it held when it was opened.
    earlier: Vec<u8>,
}

impl TokenFile {
    /// Makes it if there is none, and keeps other `tokens` commands out of it.
    pub fn open(path: &Path) -> Result<TokenFile> {
        let action = format!("add tokens to {}", path.display());
        let foreign = || {
            Error::Input(format!(
                "{} is not a file that begins with `{HEADER}`; give --output a new file, or one that `tokens` wrote",
                path.display()
            ))
        };
        let opened = File::options().read(true).append(true).create(true).mode(PRIVATE).open(path);
        let mut file = opened.cannot_use(&action)?;
        if !file.metadata().cannot(&action)?.is_file() {
            return Err(foreign());
        }
        let mut earlier = Vec::new();
        file.lock().and_then(|()| file.read_to_end(&mut earlier)).cannot(&action)?;
        let text = earlier.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&earlier);
        if !earlier.is_empty() && !text.starts_with(HEADER.as_bytes()) {
            return Err(foreign());
        }
        file.set_permissions(Permissions::from_mode(PRIVATE))
            .cannot_use(format!("make {} private", path.display()))?;
        Ok(TokenFile { file, earlier })
    }

    pub fn add(&mut self, rows: &[u8]) -> io::Result<()> {
        match self.earlier.last() {
            None => writeln!(self.file, "{HEADER}")?,
            Some(b'\n') => {}
            Some(_) => writeln!(self.file)?,
        }
        self.file.write_all(rows)?;
        self.file.sync_all()
    }

    /// Takes back what was added.
    pub fn restore(&self) -> io::Result<()> {
        self.file.set_len(self.earlier.len() as u64)
    }
}
