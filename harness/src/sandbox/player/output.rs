//! Keeps what a player prints from being lost in a buffer when its game ends.

use std::ffi::c_int;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering};
use std::{mem, ptr};

use libloading::os::unix::{Library, RTLD_NOW};

unsafe extern "C" {
    static stdout: *mut libc::FILE;
    fn fflush_unlocked(stream: *mut libc::FILE) -> c_int;
    fn __fpending(stream: *mut libc::FILE) -> usize;
    fn ftrylockfile(stream: *mut libc::FILE) -> c_int;
    fn funlockfile(stream: *mut libc::FILE);
}

/// How glibc's `FILE` begins. Programs are compiled against this layout, so it cannot change.
#[repr(C)]
struct FileStart {
    flags: c_int,
    pointers: [usize; 13],
    descriptor: c_int,
}

type Method = unsafe extern "C" fn(*mut u8);

/// C++'s `flush`, and the address of `cout`.
static COUT: OnceLock<(Method, usize)> = OnceLock::new();
static IS_A_PROGRAMS: AtomicBool = AtomicBool::new(false);

/// Keeps a debugged program's late output off the stdout that the judge takes back.
pub fn silence_stdout() {
    // SAFETY: `stdout` is the C library's own stream, and stays valid with no descriptor behind it.
    unsafe { (*stdout.cast::<FileStart>()).descriptor = -1 };
}

pub fn buffer_by_line() {
    // SAFETY: `stdout` is the C library's own stream, which nothing has used yet.
    unsafe { libc::setvbuf(stdout, ptr::null_mut(), libc::_IOLBF, 0) };
}

/// Loads libraries of the system's own. One that is missing will be the player's load error.
pub fn preload(names: &[String]) {
    for name in names {
        // SAFETY: the library is trusted, and never unloaded.
        if let Ok(library) = unsafe { Library::open(Some(name.as_str()), RTLD_NOW) } {
            let _ = adopt_cpp_streams(&library);
            mem::forget(library);
        }
    }
}

/// Sets C++'s streams up once for all games, if `library` has them, and notes how to flush them.
fn adopt_cpp_streams(library: &Library) -> Result<(), libloading::Error> {
    // SAFETY: these are libstdc++'s `ios_base::Init::Init()`, `ostream::flush()` and `cout`.
    unsafe {
        library.get::<Method>(c"_ZNSt8ios_base4InitC1Ev")?(&mut 0);
        let _ = COUT.set((
            *library.get(c"_ZNSo5flushEv")?,
            library.get::<*mut u8>(c"_ZSt4cout")?.expose_provenance(),
        ));
    }
    Ok(())
}

/// From now on stdout carries a program's moves, which only the program may flush.
pub fn leave_to_a_program() {
    IS_A_PROGRAMS.store(true, Ordering::Relaxed);
}

#[inline(always)]
pub fn is_a_programs() -> bool {
    IS_A_PROGRAMS.load(Ordering::Relaxed)
}

/// Flushes what a function player has printed, as its game ends.
#[inline(always)]
pub fn rescue() {
    if !is_a_programs() {
        flush_all();
    }
}

/// As `flush_stdout`, and `cout` too, which after `sync_with_stdio(false)` has its own buffer.
#[unsafe(link_section = "gj_player")]
pub fn flush_all() {
    if let Some(&(flush, cout)) = COUT.get() {
        // SAFETY: the library is never unloaded, and the game is over.
        unsafe { flush(ptr::with_exposed_provenance_mut(cout)) };
    }
    flush_stdout();
}

/// Flushes C's `stdout`, unless another thread is in the middle of using it.
#[unsafe(link_section = "gj_player")]
pub fn flush_stdout() {
    // SAFETY: `stdout` is the C library's own stream.
    unsafe {
        if __fpending(stdout) > 0 && ftrylockfile(stdout) == 0 {
            fflush_unlocked(stdout);
            funlockfile(stdout);
        }
    }
}
