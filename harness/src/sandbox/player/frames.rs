//! The player's end of the channel.

use super::output;
use crate::sandbox::protocol::channel::{self, tag};
use crate::sandbox::protocol::setup::MOVES;

/// Tells the judge how much CPU the language's start has taken.
#[inline(always)]
pub fn ready() {
    let mut spent = libc::timespec { tv_sec: 0, tv_nsec: 0 };
    // SAFETY: fills in `spent`. The raw call spares every game the pages of the vDSO.
    unsafe {
        libc::syscall(libc::SYS_clock_gettime, libc::CLOCK_PROCESS_CPUTIME_ID, &raw mut spent)
    };
    send(tag::READY, &(spent.tv_sec * 1_000_000_000 + spent.tv_nsec).to_le_bytes());
}

/// Sends a last frame, then waits to be measured and killed.
#[unsafe(link_section = "gj_player")]
pub fn end(tag: u8, payload: &[u8]) -> ! {
    output::rescue();
    send(tag, payload);
    if output::is_a_programs() {
        // The judge listens to a program's stdout, and only looks for frames once it has gone.
        // SAFETY: takes no pointers.
        unsafe { libc::_exit(1) }
    }
    wait_for_the_end()
}

#[unsafe(link_section = "gj_player")]
pub fn send(tag: u8, payload: &[u8]) {
    channel::encode(tag, payload, |frame| {
        // SAFETY: writes the bytes of `frame`. A pipe takes so few all at once.
        transfer(|| unsafe { libc::write(MOVES, frame.as_ptr().cast(), frame.len()) });
    });
}

/// Makes one read or write on the channel. If that fails, the game is over.
#[inline(always)]
pub fn transfer(mut call: impl FnMut() -> isize) {
    loop {
        match call() {
            1.. => return,
            -1 if std::io::Error::last_os_error().kind() == std::io::ErrorKind::Interrupted => {}
            _ => break,
        }
    }
    // The submission has closed half of the channel. Close the other, so the judge notices.
    // SAFETY: nothing uses the descriptor again.
    unsafe { libc::close(MOVES) };
    wait_for_the_end()
}

#[unsafe(link_section = "gj_player")]
fn wait_for_the_end() -> ! {
    loop {
        // SAFETY: takes no arguments.
        unsafe { libc::pause() };
    }
}
