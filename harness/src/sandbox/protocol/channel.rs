//! What a player sends: `MAGIC`, a tag, a little-endian `u16` length, and that many bytes.
//! A reply is the ABI's code, as a little-endian `i32`. A referee is sent each turn as three
//! `i64`: the secret, the guess, and how many guesses came before it. An auditor is sent its
//! case likewise: the range, the secret, the number of guesses, and those.

use std::io::{self, BufRead, ErrorKind};
use std::mem::MaybeUninit;
use std::slice;
use std::time::Duration;

/// No UTF-8 text contains this byte, so stray printing is never taken for a move.
const MAGIC: u8 = 0xFA;
const HEADER: usize = 4;
const MAX_PAYLOAD: usize = 2000;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Message {
    /// The first frame, with the process id. It is sent before any untrusted code runs.
    Confined(i32),
    /// The CPU that the language's start-up took.
    Ready(Duration),
    Guess(i64),
    Answer(Vec<u8>),
    Finished,
    /// A referee's. It is sent in this order, with the length of `text` in a byte before it.
    Ruling {
        cost: u64,
        reply: i32,
        text: String,
        foul: String,
    },
    /// One thing that an auditor did: a letter for its kind, and then a value.
    Note(String),
    LoadFailed(String),
    Crashed(String),
    OutOfMemory(String),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Received {
    Message(Message),
    Garbage,
    Closed,
}

/// Where a library died.
pub struct Trace {
    pub overflowed: bool,
    /// Within the library's file, innermost first.
    pub addresses: Vec<u64>,
}

impl Trace {
    /// From the text of the player's last frame.
    pub fn read(said: &str) -> Option<Trace> {
        let mut numbers = said.split(' ').map(|word| u64::from_str_radix(word, 16).ok());
        Some(Trace {
            overflowed: numbers.next()?? == 1,
            addresses: numbers.collect::<Option<_>>()?,
        })
    }
}

/// The tags. The Python launcher has the same ones.
pub mod tag {
    pub const CONFINED: u8 = b'C';
    pub const READY: u8 = b'R';
    pub const GUESS: u8 = b'G';
    pub const ANSWER: u8 = b'A';
    pub const FINISHED: u8 = b'F';
    pub const RULING: u8 = b'U';
    pub const NOTE: u8 = b'N';
    pub const LOAD_FAILED: u8 = b'L';
    pub const CRASHED: u8 = b'X';
    pub const OUT_OF_MEMORY: u8 = b'M';
}

/// Passes one frame to `send`, cutting a long payload. It does not allocate, so that a player
/// with a ruined heap, or a signal handler, can still use it.
#[inline(always)]
pub fn encode<T>(tag: u8, payload: &[u8], send: impl FnOnce(&[u8]) -> T) -> T {
    let length = payload.len().min(MAX_PAYLOAD);
    let [low, high] = (length as u16).to_le_bytes();
    let mut frame = MaybeUninit::<[u8; HEADER + MAX_PAYLOAD]>::uninit();
    let start = frame.as_mut_ptr().cast::<u8>();
    // SAFETY: the frame has room for both parts, and only what they filled is sent.
    unsafe {
        start.cast::<[u8; HEADER]>().write([MAGIC, tag, low, high]);
        start.add(HEADER).copy_from_nonoverlapping(payload.as_ptr(), length);
        send(slice::from_raw_parts(start, HEADER + length))
    }
}

pub fn receive(from: &mut impl BufRead) -> io::Result<Received> {
    match read_frame(from) {
        Ok(message) => Ok(message.map_or(Received::Garbage, Received::Message)),
        Err(error) if error.kind() == ErrorKind::UnexpectedEof => Ok(Received::Closed),
        Err(error) => Err(error),
    }
}

fn read_frame(from: &mut impl BufRead) -> io::Result<Option<Message>> {
    let mut header = [0; HEADER];
    from.read_exact(&mut header[..1])?;
    if header[0] != MAGIC {
        return Ok(None);
    }
    from.read_exact(&mut header[1..])?;
    let length = usize::from(u16::from_le_bytes([header[2], header[3]]));
    let mut number = || {
        let mut bytes = [0; 8];
        from.read_exact(&mut bytes).map(|()| i64::from_le_bytes(bytes))
    };
    let message = match (header[1], length) {
        (tag::GUESS, 8) => Message::Guess(number()?),
        (tag::CONFINED, 8) => Message::Confined(number()? as i32),
        (tag::READY, 8) => Message::Ready(Duration::from_nanos(number()? as u64)),
        (tag::FINISHED, 0) => Message::Finished,
        (tag::ANSWER, ..=MAX_PAYLOAD) => Message::Answer(bytes(from, length)?),
        (tag::RULING, ..=MAX_PAYLOAD) => return Ok(read_ruling(&bytes(from, length)?)),
        (tag::NOTE, ..=MAX_PAYLOAD) => Message::Note(text(from, length)?),
        (tag::LOAD_FAILED, ..=MAX_PAYLOAD) => Message::LoadFailed(text(from, length)?),
        (tag::CRASHED, ..=MAX_PAYLOAD) => Message::Crashed(text(from, length)?),
        (tag::OUT_OF_MEMORY, ..=MAX_PAYLOAD) => Message::OutOfMemory(text(from, length)?),
        _ => return Ok(None),
    };
    Ok(Some(message))
}

/// The payload of a ruling. A long `text` is cut.
pub fn ruling(cost: u64, reply: i32, text: &[u8], foul: &[u8]) -> Vec<u8> {
    let length = u8::try_from(text.len()).unwrap_or(u8::MAX);
    [&cost.to_le_bytes()[..], &reply.to_le_bytes(), &[length], &text[..length.into()], foul]
        .concat()
}

fn read_ruling(payload: &[u8]) -> Option<Message> {
    let (cost, rest) = payload.split_first_chunk()?;
    let (reply, rest) = rest.split_first_chunk()?;
    let (&length, rest) = rest.split_first()?;
    let (text, foul) = rest.split_at_checked(length.into())?;
    Some(Message::Ruling {
        cost: u64::from_le_bytes(*cost),
        reply: i32::from_le_bytes(*reply),
        // The cut may have gone through a character.
        text: String::from_utf8_lossy(text).trim_end_matches(char::REPLACEMENT_CHARACTER).into(),
        foul: String::from_utf8_lossy(foul).into(),
    })
}

fn bytes(from: &mut impl BufRead, length: usize) -> io::Result<Vec<u8>> {
    let mut payload = vec![0; length];
    from.read_exact(&mut payload).map(|()| payload)
}

fn text(from: &mut impl BufRead, length: usize) -> io::Result<String> {
    Ok(String::from_utf8_lossy(&bytes(from, length)?).into_owned())
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn frame() -> impl Strategy<Value = (Vec<u8>, Message)> {
        let encoded = |tag, payload: &[u8]| encode(tag, payload, <[u8]>::to_vec);
        prop_oneof![
            any::<i64>()
                .prop_map(move |n| (encoded(tag::GUESS, &n.to_le_bytes()), Message::Guess(n))),
            any::<Vec<u8>>().prop_map(move |b| (encoded(tag::ANSWER, &b), Message::Answer(b))),
            any::<String>()
                .prop_map(move |s| (encoded(tag::CRASHED, s.as_bytes()), Message::Crashed(s))),
            (any::<u64>(), any::<i32>(), "[ -~é]{0,99}", "[ -~é]{0,99}").prop_map(
                move |(cost, reply, text, foul)| {
                    let payload = ruling(cost, reply, text.as_bytes(), foul.as_bytes());
                    (encoded(tag::RULING, &payload), Message::Ruling { cost, reply, text, foul })
                }
            ),
            Just((encoded(tag::FINISHED, b""), Message::Finished)),
        ]
    }

    proptest! {
        #![proptest_config(proptest::test_runner::Config {
            cases: std::env::var("FUZZ_CASES").map_or(2000, |cases| cases.parse().unwrap()),
            ..crate::rules::seeded_cases()
        })]

        /// Damages a valid stream, so that the fuzzing gets past the magic byte.
        #[test]
        fn a_damaged_stream_is_read_faithfully_up_to_the_damage_and_then_ends(
            frames in prop::collection::vec(frame(), 1..6),
            at: prop::sample::Index,
            noise in prop::collection::vec(prop_oneof![any::<u8>(), Just(MAGIC), Just(0), Just(8)], 0..6),
            dropped in 0..6usize,
        ) {
            let mut stream: Vec<u8> = frames.iter().flat_map(|frame| frame.0.clone()).collect();
            let at = at.index(stream.len() + 1);
            stream.splice(at..stream.len().min(at + dropped), noise);
            let (mut rest, mut offset) = (&stream[..], 0);
            for (bytes, message) in frames {
                offset += bytes.len();
                if offset > at {
                    break;
                }
                prop_assert_eq!(receive(&mut rest).unwrap(), Received::Message(message));
            }
            let mut left = rest.len();
            while let Received::Message(_) = receive(&mut rest).unwrap() {
                prop_assert!((HEADER..=HEADER + MAX_PAYLOAD).contains(&(left - rest.len())));
                left = rest.len();
            }
        }
    }

    #[test]
    fn text_and_oversized_frames_are_garbage() {
        for mut stream in [&b"5"[..], &[MAGIC, tag::ANSWER, 0xFF, 0xFF], &[MAGIC, tag::GUESS, 7, 0]]
        {
            assert_eq!(receive(&mut stream).unwrap(), Received::Garbage);
        }
    }
}
