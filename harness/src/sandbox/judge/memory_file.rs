//! Files with no name: nothing to clean up, and nothing for another process to find.

use std::fs::File;
use std::io::{self, Write};
use std::os::fd::{AsRawFd, OwnedFd};
use std::os::unix::fs::FileExt;

use rustix::fs::{self, MemfdFlags, Mode, OFlags, SealFlags};

/// How much of what a process printed is kept: its beginning and its end.
const KEPT_HEAD: u64 = 48 << 10;
const KEPT_TAIL: u64 = (16 << 10) - 64;
const KEPT: u64 = 64 << 10;

/// Takes a process's output. Unlike a pipe it never fills, so nobody has to drain it.
pub struct Capture(pub File);

impl Capture {
    pub fn new() -> io::Result<Capture> {
        let file = File::from(fs::memfd_create(c"output", MemfdFlags::CLOEXEC)?);
        fs::fcntl_setfl(&file, OFlags::APPEND)?;
        Ok(Capture(file))
    }

    pub fn size(&self) -> io::Result<u64> {
        Ok(self.0.metadata()?.len())
    }

    /// How many bytes were written, and the kept text.
    pub fn read(&self) -> io::Result<(u64, String)> {
        let size = self.size()?;
        let part = |start: u64, length: u64| {
            let mut bytes = vec![0; length as usize];
            self.0.read_exact_at(&mut bytes, start)?;
            io::Result::Ok(String::from_utf8_lossy(&bytes).into_owned())
        };
        if size <= KEPT {
            return Ok((size, part(0, size)?));
        }
        let (head, tail) = (part(0, KEPT_HEAD)?, part(size - KEPT_TAIL, KEPT_TAIL)?);
        Ok((size, format!("{head}\n[{} bytes cut]\n{tail}", size - KEPT_HEAD - KEPT_TAIL)))
    }
}

/// A file that nobody can change, behind a descriptor with no offset or flags for games to share.
pub fn sealed(bytes: &[u8]) -> io::Result<OwnedFd> {
    let flags = MemfdFlags::CLOEXEC | MemfdFlags::ALLOW_SEALING;
    let mut file = File::from(fs::memfd_create(c"submission", flags)?);
    file.write_all(bytes)?;
    fs::fcntl_add_seals(
        &file,
        SealFlags::WRITE | SealFlags::GROW | SealFlags::SHRINK | SealFlags::SEAL,
    )?;
    let path = format!("/proc/self/fd/{}", file.as_raw_fd());
    Ok(fs::open(path, OFlags::PATH | OFlags::CLOEXEC, Mode::empty())?)
}

#[test]
fn output_is_whole_up_to_64_kib_and_then_cut_in_the_middle() {
    let mut capture = Capture::new().unwrap();
    capture.0.write_all(&[b'a'; KEPT as usize]).unwrap();
    assert_eq!(capture.read().unwrap(), (KEPT, "a".repeat(KEPT as usize)));
    capture.0.write_all(b"z").unwrap();
    let (_, text) = capture.read().unwrap();
    assert!(
        text.contains("\n[65 bytes cut]\n") && text.ends_with("az") && text.len() <= KEPT as usize
    );
}
