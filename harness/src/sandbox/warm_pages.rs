//! Lets players inherit the launcher's mapped code.
//!
//! A fork copies page tables only for mappings that have been written to, so a player would fault
//! in the loader and the C library anew, a few pages at a time. Writing one byte
//! of each mapping back to itself makes the kernel copy them, which is cheaper.

use std::ffi::{c_int, c_void};
use std::{ptr, slice};

use libc::{PF_W, PF_X, PROT_EXEC, PROT_READ, PROT_WRITE, PT_LOAD};

/// Where the system forbids it, games are only slower.
pub fn keep_across_forks() {
    // SAFETY: the callback has the signature that is asked for, and uses no data pointer.
    unsafe { libc::dl_iterate_phdr(Some(touch_segments), ptr::null_mut()) };
    // Brings in what nearly every game will run: a symbol's lookup, and the answer's formatting.
    // SAFETY: the name and the format are C strings, and the text has the room that is claimed.
    unsafe {
        libc::dlsym(libc::RTLD_DEFAULT, c"snprintf".as_ptr());
        let mut text = [0; 8];
        libc::snprintf(text.as_mut_ptr(), text.len(), c"%d".as_ptr(), std::hint::black_box(1));
    }
}

unsafe extern "C" fn touch_segments(
    object: *mut libc::dl_phdr_info,
    _: usize,
    _: *mut c_void,
) -> c_int {
    let page = rustix::param::page_size();
    // SAFETY: the loader describes mapped segments. Each keeps its bytes and its protection.
    unsafe {
        let base = (*object).dlpi_addr as usize;
        // Only libraries have a path. This binary has too many pages that a player never needs.
        if *(*object).dlpi_name != b'/' as libc::c_char {
            return 0;
        }
        let segments = slice::from_raw_parts((*object).dlpi_phdr, (*object).dlpi_phnum.into());
        for segment in segments
            .iter()
            .filter(|segment| segment.p_type == PT_LOAD && segment.p_flags & PF_W == 0)
        {
            let start = base + segment.p_vaddr as usize;
            let (first, length) =
                ((start - start % page) as *mut u8, segment.p_memsz as usize + start % page);
            let protection = PROT_READ | if segment.p_flags & PF_X != 0 { PROT_EXEC } else { 0 };
            if libc::mprotect(first.cast(), length, protection | PROT_WRITE) == 0 {
                first.write_volatile(first.read_volatile());
                libc::mprotect(first.cast(), length, protection);
            }
        }
    }
    0
}
