//! Chooses which of the launcher's pages a fork copies. Where the system forbids any of this,
//! games are only slower.
//!
//! A fork copies page tables only for mappings that have been written to. Copying a page is far
//! cheaper than faulting it in, but not free, so a player should inherit what every game runs and
//! little else.

use std::ffi::{CStr, c_int, c_void};
use std::ops::Range;
use std::os::fd::AsRawFd;
use std::{ptr, slice};

use libc::{PF_W, PF_X, PROT_EXEC, PROT_READ, PROT_WRITE, PT_DYNAMIC, PT_GNU_RELRO, PT_LOAD};
use rustix::fs::{MemfdFlags, memfd_create};
use rustix::param::page_size;
use rustix::process::{Resource, getrlimit};

/// The start of this binary, with the names that the loader searches.
const SYMBOL_TABLES: usize = 16 << 10;

unsafe extern "C" {
    /// The linker defines these around the section `gj_player`.
    static __start_gj_player: u8;
    static __stop_gj_player: u8;
}

pub fn choose() {
    let player = (&raw const __start_gj_player).addr()..(&raw const __stop_gj_player).addr();
    // SAFETY: that section is code. The callback has the signature that is asked for, the name and
    // the format are C strings, and the text has the room that is claimed.
    unsafe {
        pass_on(player, PROT_READ | PROT_EXEC);
        libc::dl_iterate_phdr(Some(choose_from_object), ptr::null_mut());
        // Brings in what nearly every game will run: a symbol's lookup, and the answer's formatting.
        libc::dlsym(libc::RTLD_DEFAULT, c"snprintf".as_ptr());
        let mut text = [0; 8];
        libc::snprintf(text.as_mut_ptr(), text.len(), c"%d".as_ptr(), std::hint::black_box(1));
    }
}

unsafe extern "C" fn choose_from_object(
    object: *mut libc::dl_phdr_info,
    _: usize,
    _: *mut c_void,
) -> c_int {
    // SAFETY: the loader describes a mapped object, with each segment's own protection.
    unsafe {
        let name = CStr::from_ptr((*object).dlpi_name).to_string_lossy();
        let is_this_binary = name.is_empty();
        let runs_in_every_game = name.contains("/libc.so") || name.contains("/ld-linux");
        let segments = slice::from_raw_parts((*object).dlpi_phdr, (*object).dlpi_phnum.into());
        let start = |segment: &libc::Elf64_Phdr| ((*object).dlpi_addr + segment.p_vaddr) as usize;
        for segment in segments.iter().filter(|s| s.p_type == PT_LOAD && s.p_flags & PF_W == 0) {
            let length = match (segment.p_offset, segment.p_memsz as usize) {
                (0, all) if is_this_binary => all.min(SYMBOL_TABLES),
                (offset, all) if offset == 0 || runs_in_every_game => all,
                _ => continue,
            };
            let protection = PROT_READ | if segment.p_flags & PF_X != 0 { PROT_EXEC } else { 0 };
            pass_on(start(segment)..start(segment) + length, protection);
        }
        let find = |kind| segments.iter().find(|segment| segment.p_type == kind);
        if is_this_binary && let Some((relro, dynamic)) = find(PT_GNU_RELRO).zip(find(PT_DYNAMIC)) {
            // What follows the dynamic section is the table through which every call to C goes.
            let end = start(dynamic).min(start(relro) + relro.p_memsz as usize);
            hold_back(start(relro).next_multiple_of(page_size())..end - end % page_size());
        }
    }
    0
}

/// Writes one byte back to itself, so that a fork copies these pages.
///
/// # Safety
/// They must be mapped, with this `protection`.
unsafe fn pass_on(addresses: Range<usize>, protection: c_int) {
    let start = addresses.start - addresses.start % page_size();
    let (first, length) = (start as *mut u8, addresses.end - start);
    // SAFETY: the pages keep their bytes and their protection.
    unsafe {
        if libc::mprotect(first.cast(), length, protection | PROT_WRITE) == 0 {
            first.write_volatile(first.read_volatile());
            libc::mprotect(first.cast(), length, protection);
        }
    }
}

/// Maps a file with the same bytes over pages that the loader has written, so that a fork skips them.
///
/// # Safety
/// They must be whole pages, mapped read-only.
unsafe fn hold_back(pages: Range<usize>) {
    let (first, length) = (pages.start as *mut u8, pages.len());
    // The contest's output limit applies here too, and passing it is fatal.
    let fits = getrlimit(Resource::Fsize).current.is_none_or(|most| length as u64 <= most);
    // SAFETY: the pages keep their bytes and their protection, and this process has one thread.
    unsafe {
        if fits
            && let Ok(file) = memfd_create(c"relocated", MemfdFlags::empty())
            && rustix::io::write(&file, slice::from_raw_parts(first, length)) == Ok(length)
        {
            let flags = libc::MAP_PRIVATE | libc::MAP_FIXED;
            libc::mmap(first.cast(), length, PROT_READ, flags, file.as_raw_fd(), 0);
        }
    }
}
