//! The side of a player that branches: it sets up its gate, and asks its queries there.

use std::io::{self, IoSlice};
use std::mem::{ManuallyDrop, MaybeUninit};
use std::os::fd::{AsFd, BorrowedFd};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use rustix::net::{self, SendAncillaryBuffer, SendAncillaryMessage, SendFlags};

use super::frames::transfer;
use crate::sandbox::protocol::setup::{QUERY_FLAGS, REPLIED, REPLIES};
use crate::sandbox::walls::gate_filter;

static BRANCHES: AtomicBool = AtomicBool::new(false);

#[inline(never)]
pub fn enter() -> io::Result<()> {
    // The judge weighs a waiting process by its page faults, so each must be for one page.
    rustix::thread::disable_transparent_huge_pages(true)?;
    // An early return must not close it: the gate would hold that call, with nobody to hear it.
    let listener = ManuallyDrop::new(gate_filter::install_gate(&gate_filter::gate())?);
    let descriptors = [listener.as_fd()];
    let mut space = [MaybeUninit::uninit(); rustix::cmsg_space!(ScmRights(1))];
    let mut extras = SendAncillaryBuffer::new(&mut space);
    extras.push(SendAncillaryMessage::ScmRights(&descriptors));
    // SAFETY: the request to fork brought this descriptor, and it stays open.
    let judge = unsafe { BorrowedFd::borrow_raw(REPLIES) };
    net::sendmsg(judge, &[IoSlice::new(&[0])], &mut extras, SendFlags::empty())?;
    gate_filter::install(&gate_filter::after_the_gate(), 0)?;
    // Whoever holds the listener can grant itself any fork.
    drop(ManuallyDrop::into_inner(listener));
    BRANCHES.store(true, Relaxed);
    Ok(())
}

#[inline(always)]
pub fn is_on() -> bool {
    BRANCHES.load(Relaxed)
}

/// The raw call runs no fork handlers and keeps the C library's note of this thread, so each
/// process goes on as if nothing had happened.
#[inline(always)]
pub fn ask(guess: i64) -> i32 {
    let mut result = 0;
    while result < REPLIED / 2 {
        transfer(|| {
            // SAFETY: this returns a reply, or forks a process that has one thread.
            result = unsafe { libc::syscall(libc::SYS_clone, QUERY_FLAGS, 0_u64, guess) };
            if result < 0 { -1 } else { 1 }
        });
    }
    (result - REPLIED) as i32
}
