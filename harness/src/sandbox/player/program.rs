//! Calls a program's `main`, and ends as the C library would after it.

use std::convert::Infallible;
use std::ffi::{CString, c_char, c_int};
use std::ptr;

use libloading::os::unix::Library;

use super::{frames, output};
use crate::sandbox::protocol::channel::tag;
use crate::sandbox::protocol::setup::{GO_MAIN, LaunchSetup, MAIN};

type Main = unsafe extern "C-unwind" fn(c_int, *mut *mut c_char, *mut *mut c_char) -> c_int;

/// So many C strings and then a null pointer, none of which is ever freed.
pub struct CommandLine {
    words: *mut *mut c_char,
    count: usize,
}

/// Runs in the launcher, before any program is loaded.
pub fn prepare() {
    /// C++ flushes `cout` when its last user goes, and the launcher is a user that stays.
    #[unsafe(link_section = "gj_player")]
    extern "C" fn flush() {
        output::flush_all();
    }
    output::leave_to_a_program();
    // SAFETY: registers a function that lives as long as the process.
    unsafe { libc::atexit(flush) };
}

/// Rust's `std::env::args` reads the process's own command line, and not what `main` is passed.
///
/// # Safety
/// `own` must have room for the program's command line and a null pointer.
pub unsafe fn replace_command_line(own: *mut *mut c_char, setup: &LaunchSetup) {
    let CommandLine { words, count } = CommandLine::new(setup);
    // SAFETY: the caller's promise.
    unsafe { own.copy_from_nonoverlapping(words, count + 1) };
}

/// Returns only if the library has no `main`.
///
/// # Safety
/// The submission runs, and may do anything to this process.
#[inline(always)]
pub unsafe fn run(
    library: &Library,
    setup: &LaunchSetup,
    command_line: &CommandLine,
) -> Result<Infallible, libloading::Error> {
    let mut environment = [ptr::null_mut()];
    // SAFETY: the caller's promise. Both lists end in a null pointer, and outlive the call.
    unsafe {
        let main = library.get::<Main>(if setup.awaits_runtime { GO_MAIN } else { MAIN })?;
        frames::ready();
        let status =
            main(command_line.count as c_int, command_line.words, environment.as_mut_ptr());
        libc::exit(if setup.has_void_main { 0 } else { status })
    }
}

/// Starts an organizer's `run` file in place of this process.
pub fn run_script(command_line: &CommandLine) -> ! {
    // SAFETY: the list holds C strings, and ends in a null pointer. A file with no `#!` goes to the shell.
    unsafe { libc::execvp(*command_line.words, command_line.words.cast()) };
    let cause = format!("cannot start `run`: {}", std::io::Error::last_os_error());
    frames::end(tag::LOAD_FAILED, cause.as_bytes())
}

impl CommandLine {
    pub fn new(setup: &LaunchSetup) -> CommandLine {
        let pointer = |word: &str| CString::new(word).unwrap_or_default().into_raw();
        let mut words: Vec<_> = setup.arguments.iter().map(|word| pointer(word)).collect();
        if words.is_empty() {
            words.push(pointer("player"));
        }
        let count = words.len();
        words.push(ptr::null_mut());
        CommandLine { words: words.leak().as_mut_ptr(), count }
    }
}
