//! The judge's ends of a program's stdin and stdout. Neither can ever block the judge.

use std::collections::VecDeque;
use std::io::{self, ErrorKind, PipeReader, PipeWriter, Write};
use std::os::fd::OwnedFd;
use std::time::Duration;

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::fs::{OFlags, fcntl_setfl};
use rustix::process::{Pid, PidfdFlags, pidfd_open};

use super::stall::{Housekeeping, Stall};
use super::watch::Turns;

/// How long programs are silent before the judge looks at what they are doing, in nanoseconds.
const PATIENCE: i64 = 10_000_000;
/// Each silence doubles that, so many times, since a watch sees no sleep begin while the judge is awake.
const MOST_DOUBLINGS: u32 = 5;
const CHUNK: usize = 32 << 10;

pub struct Streams {
    /// `None` once either side has closed it.
    stdin: Option<PipeWriter>,
    /// What did not fit into the pipe yet.
    unsent: VecDeque<u8>,
    closes_when_sent: bool,
    /// `None` once the program has closed it.
    stdout: Option<PipeReader>,
    /// While this is set, its stdout is not read, so the program must wait once that pipe is full.
    pub is_held_back: bool,
    printed: Vec<u8>,
    /// It becomes readable when the program ends. Without it, closing stdout counts as the end.
    process: Option<OwnedFd>,
    has_ended: bool,
    /// Since the last event.
    silences: u32,
    pub(super) stall: Option<Stall>,
    turns: Option<Turns>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Event {
    /// See `Streams::printed`.
    Printed,
    Closed,
    /// It comes after all that the program printed.
    Ended,
}

#[derive(Debug, PartialEq, Eq)]
pub enum Heard<'a> {
    Bytes(&'a [u8]),
    /// The program has closed its stdout, most likely by ending.
    Closed,
    /// It waits for input, and has read all that was sent.
    Stalled,
}

impl Streams {
    /// Also returns the program's ends, stdin first.
    pub(super) fn open() -> io::Result<(Streams, [OwnedFd; 2])> {
        let (their_stdin, stdin) = io::pipe()?;
        let (stdout, their_stdout) = io::pipe()?;
        fcntl_setfl(&stdin, OFlags::NONBLOCK)?;
        let streams = Streams {
            stdin: Some(stdin),
            unsent: VecDeque::new(),
            closes_when_sent: false,
            stdout: Some(stdout),
            is_held_back: false,
            printed: Vec::with_capacity(CHUNK),
            process: None,
            has_ended: false,
            silences: 0,
            stall: None,
            turns: None,
        };
        Ok((streams, [their_stdin.into(), their_stdout.into()]))
    }

    /// Says whose they are. `turns` tells its watch when the judge is waiting.
    pub(super) fn belong_to(&mut self, pid: Pid, housekeeping: Housekeeping, turns: Option<Turns>) {
        if housekeeping != Housekeeping::Judge {
            self.process = pidfd_open(pid, PidfdFlags::empty()).ok();
        }
        self.stall = Some(Stall::new(pid, housekeeping));
        self.turns = turns;
    }

    pub fn send(&mut self, bytes: &[u8]) {
        self.unsent.extend(bytes);
        self.write_what_fits();
    }

    /// Gives the program the end of its input, after all that was sent.
    pub fn close_input(&mut self) {
        self.closes_when_sent = true;
        self.write_what_fits();
    }

    /// How many bytes wait in the judge's memory.
    pub fn unsent(&self) -> usize {
        self.unsent.len()
    }

    /// The bytes of the last `Event::Printed`.
    pub fn printed(&self) -> &[u8] {
        &self.printed
    }

    pub fn has_ended(&self) -> bool {
        self.has_ended
    }

    /// Asked after each silence: whether it can only go on once the judge writes to it or reads from it.
    pub fn is_stalled(&mut self) -> bool {
        self.stall.as_mut().is_some_and(Stall::is_certain)
    }

    /// Waits until one program prints or closes its stdout.
    pub fn hear(&mut self) -> io::Result<Heard<'_>> {
        let mut is_stalled = false;
        while self.stdout.is_some() {
            match Streams::next_event([self])? {
                Some((_, Event::Printed)) => return Ok(Heard::Bytes(&self.printed)),
                Some(_) => break,
                // It may have printed just before it stalled, so it gets one more silence.
                None if is_stalled => return Ok(Heard::Stalled),
                None => is_stalled = self.is_stalled(),
            }
        }
        Ok(Heard::Closed)
    }

    /// Its stdout has closed. Lets it end, and returns false if it waits for input instead.
    pub fn await_end(&mut self) -> io::Result<bool> {
        while !self.has_ended {
            if Streams::next_event([self])?.is_none() && self.is_stalled() {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Whether it has ended by then. What it prints meanwhile is not read.
    pub(super) fn ends_within(&mut self, wait: Duration) -> io::Result<bool> {
        if let Some(process) = &self.process {
            let mut end = [PollFd::new(process, PollFlags::IN)];
            let wait = Timespec::try_from(wait).map_err(io::Error::other)?;
            self.has_ended |= rustix::io::retry_on_intr(|| poll(&mut end, Some(&wait)))? > 0;
        }
        Ok(self.has_ended)
    }

    /// Waits for any of these programs, and gives its place. An earlier one goes first. `None` is a
    /// short silence.
    pub fn next_event<const N: usize>(
        mut all: [&mut Streams; N],
    ) -> io::Result<Option<(usize, Event)>> {
        loop {
            for (place, streams) in all.iter_mut().enumerate() {
                if streams.stdout.is_none() && streams.process.is_none() && !streams.has_ended {
                    streams.has_ended = true;
                    return Ok(Some((place, Event::Ended)));
                }
            }
            let ready = Streams::await_any(&all)?;
            for streams in &mut all {
                streams.silences = if ready.is_some() { 0 } else { streams.silences + 1 };
            }
            let Some(ready) = ready else { return Ok(None) };
            for (place, [can_read, can_write, has_ended]) in ready.into_iter().enumerate() {
                let streams = &mut *all[place];
                if can_write {
                    streams.write_what_fits();
                }
                if can_read {
                    return Ok(Some((place, streams.read()?)));
                }
                if has_ended && streams.is_drained()? {
                    streams.stdout = None;
                    streams.has_ended = true;
                    return Ok(Some((place, Event::Ended)));
                }
            }
        }
    }

    /// For each: whether its stdout can be read, whether its stdin has room, and whether it has ended.
    fn await_any<const N: usize>(all: &[&mut Streams; N]) -> io::Result<Option<[[bool; 3]; N]>> {
        let (mut ends, mut places) = (Vec::with_capacity(3 * N), Vec::with_capacity(3 * N));
        for (place, streams) in all.iter().enumerate() {
            let mut add = |kind: usize, end| {
                ends.push(end);
                places.push((place, kind));
            };
            if let Some(stdout) = &streams.stdout
                && !streams.is_held_back
            {
                add(0, PollFd::new(stdout, PollFlags::IN));
            }
            if let Some(stdin) = &streams.stdin
                && !streams.unsent.is_empty()
            {
                add(1, PollFd::new(stdin, PollFlags::OUT));
            }
            if let Some(process) = &streams.process
                && !streams.has_ended
            {
                add(2, PollFd::new(process, PollFlags::IN));
            }
        }
        let flip_turns =
            || all.iter().filter_map(|streams| streams.turns.as_ref()).for_each(Turns::flip);
        let patience =
            Timespec { tv_sec: 0, tv_nsec: PATIENCE << all[0].silences.min(MOST_DOUBLINGS) };
        flip_turns();
        let polled = rustix::io::retry_on_intr(|| poll(&mut ends, Some(&patience)));
        flip_turns();
        let mut ready = [[false; 3]; N];
        for (end, (place, kind)) in ends.iter().zip(places) {
            ready[place][kind] = !end.revents().is_empty();
        }
        Ok((polled? > 0).then_some(ready))
    }

    /// For a program that has ended. What it left in its pipe is bounded, so that is no longer held back.
    fn is_drained(&mut self) -> io::Result<bool> {
        self.is_held_back = false;
        let Some(stdout) = &self.stdout else { return Ok(true) };
        let mut end = [PollFd::new(stdout, PollFlags::IN)];
        Ok(rustix::io::retry_on_intr(|| poll(&mut end, Some(&Timespec::default())))? == 0)
    }

    fn read(&mut self) -> io::Result<Event> {
        self.printed.clear();
        if let Some(stdout) = &self.stdout {
            rustix::io::retry_on_intr(|| {
                rustix::io::read(stdout, rustix::buffer::spare_capacity(&mut self.printed))
            })?;
        }
        if self.printed.is_empty() {
            self.stdout = None;
            return Ok(Event::Closed);
        }
        Ok(Event::Printed)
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
        if self.closes_when_sent {
            self.stdin = None;
        }
    }
}
