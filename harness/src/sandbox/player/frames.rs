//! The player's end of the channel.

use super::output;
use crate::sandbox::protocol::channel;
use crate::sandbox::protocol::setup::MOVES;

/// Sends a last frame, then waits to be measured and killed.
#[unsafe(link_section = "gj_player")]
pub fn end(tag: u8, payload: &[u8]) -> ! {
    output::flush_all();
    send(tag, payload);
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
