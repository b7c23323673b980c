//! The judge's ends of a program's stdin and stdout. Neither can ever block the judge.

use std::collections::VecDeque;
use std::io::{self, ErrorKind, PipeReader, PipeWriter, Read, Write};
use std::os::fd::OwnedFd;

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::fs::{OFlags, fcntl_setfl};

use super::stall::Stall;

/// How long a program is silent before the judge looks at what it is doing.
pub const PATIENCE: Timespec = Timespec { tv_sec: 0, tv_nsec: 10_000_000 };
const CHUNK: usize = 16 << 10;

pub struct Streams {
    /// `None` once either side has closed it.
    stdin: Option<PipeWriter>,
    /// What did not fit into the pipe yet.
    unsent: VecDeque<u8>,
    stdout: PipeReader,
    chunk: Vec<u8>,
}

#[derive(Debug, PartialEq, Eq)]
pub enum Heard<'a> {
    Bytes(&'a [u8]),
    /// The program has closed its stdout, most likely by ending.
    Closed,
    /// It waits for input, and all that was sent has been read.
    Stalled,
}

impl Streams {
    /// Also returns the program's ends, stdin first.
    pub fn open() -> io::Result<(Streams, [OwnedFd; 2])> {
        let (their_stdin, stdin) = io::pipe()?;
        let (stdout, their_stdout) = io::pipe()?;
        fcntl_setfl(&stdin, OFlags::NONBLOCK)?;
        let streams =
            Streams { stdin: Some(stdin), unsent: VecDeque::new(), stdout, chunk: vec![0; CHUNK] };
        Ok((streams, [their_stdin.into(), their_stdout.into()]))
    }

    pub fn send(&mut self, bytes: &[u8]) {
        self.unsent.extend(bytes);
        self.write_what_fits();
    }

    /// How many bytes wait in the judge's memory.
    pub fn unsent(&self) -> usize {
        self.unsent.len()
    }

    pub(super) fn hear(&mut self, stall: &mut Stall) -> io::Result<Heard<'_>> {
        loop {
            let mut ends = vec![PollFd::new(&self.stdout, PollFlags::IN)];
            if let Some(stdin) = &self.stdin
                && !self.unsent.is_empty()
            {
                ends.push(PollFd::new(stdin, PollFlags::OUT));
            }
            let ready = rustix::io::retry_on_intr(|| poll(&mut ends, Some(&PATIENCE)))?;
            if !ends[0].revents().is_empty() {
                return self.read();
            }
            if ready > 0 {
                self.write_what_fits();
            } else if stall.is_certain() && !self.has_spoken()? {
                return Ok(Heard::Stalled);
            }
        }
    }

    /// Whether a read would return at once.
    fn has_spoken(&self) -> io::Result<bool> {
        let mut stdout = [PollFd::new(&self.stdout, PollFlags::IN)];
        Ok(rustix::io::retry_on_intr(|| poll(&mut stdout, Some(&Timespec::default())))? > 0)
    }

    fn read(&mut self) -> io::Result<Heard<'_>> {
        Ok(match self.stdout.read(&mut self.chunk)? {
            0 => Heard::Closed,
            length => Heard::Bytes(&self.chunk[..length]),
        })
    }

    fn write_what_fits(&mut self) {
        while !self.unsent.is_empty() {
            match self.stdin.as_ref().map(|mut stdin| stdin.write(self.unsent.as_slices().0)) {
                Some(Ok(written)) => drop(self.unsent.drain(..written)),
                Some(Err(error)) if error.kind() == ErrorKind::WouldBlock => return,
                // Nobody will read it.
                _ => {
                    self.stdin = None;
                    self.unsent.clear();
                }
            }
        }
    }
}
