//! Calls a program's `main`, and ends as the C library would after it.

use std::convert::Infallible;
use std::ffi::{c_char, c_int};
use std::ptr;

use libloading::os::unix::Library;

use super::{frames, output};
use crate::sandbox::protocol::setup::{GO_MAIN, LaunchSetup, MAIN};

type Main = unsafe extern "C-unwind" fn(c_int, *mut *mut c_char, *mut *mut c_char) -> c_int;

/// Runs in the launcher, before any program is loaded.
pub fn prepare() {
    /// C++ flushes `cout` when its last user goes, and the launcher is a user that stays.
    extern "C" fn flush() {
        output::flush_all();
    }
    output::leave_to_a_program();
    // SAFETY: registers a function that lives as long as the process.
    unsafe { libc::atexit(flush) };
}

/// Returns only if the library has no `main`.
///
/// # Safety
/// The submission runs, and may do anything to this process.
#[inline(always)]
pub unsafe fn run(library: &Library, setup: &LaunchSetup) -> Result<Infallible, libloading::Error> {
    let mut name = *b"player\0";
    let mut arguments = [name.as_mut_ptr().cast(), ptr::null_mut()];
    let mut environment = [ptr::null_mut()];
    // SAFETY: the caller's promise. Both lists end in a null pointer, and outlive the call.
    unsafe {
        let main = library.get::<Main>(if setup.awaits_runtime { GO_MAIN } else { MAIN })?;
        frames::ready();
        let status = main(1, arguments.as_mut_ptr(), environment.as_mut_ptr());
        libc::exit(if setup.has_void_main { 0 } else { status })
    }
}
