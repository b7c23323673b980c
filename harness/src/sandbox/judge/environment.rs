//! The variables that make a library behave as documented. Most libraries get none.

use object::read::elf::{ElfFile64, ProgramHeader};
use object::{Endianness, elf};

use crate::sandbox::protocol::setup::{THREAD_STACK, TUNABLES};

/// Rust's threads ignore the C library's default size.
const RUST_STACK: &str = "RUST_MIN_STACK";

pub fn for_library(code: &[u8]) -> impl Iterator<Item = (&'static str, String)> {
    // From glibc 2.41, `dlopen` no longer makes the stack executable. Older ones ignore this.
    let executable_stack =
        needs_executable_stack(code).then(|| (TUNABLES, "glibc.rtld.execstack=2".into()));
    let rust_stack = mentions(code, RUST_STACK).then(|| (RUST_STACK, THREAD_STACK.to_string()));
    executable_stack.into_iter().chain(rust_stack)
}

/// GCC's nested functions need one, and so does a library that does not say whether it does.
fn needs_executable_stack(code: &[u8]) -> bool {
    ElfFile64::<Endianness>::parse(code).is_ok_and(|file| {
        let (segments, endian) = (file.elf_program_headers(), file.endian());
        let stack = segments.iter().find(|segment| segment.p_type(endian) == elf::PT_GNU_STACK);
        stack.is_none_or(|stack| stack.p_flags(endian).contains(elf::PF_X))
    })
}

fn mentions(code: &[u8], word: &str) -> bool {
    // SAFETY: each pointer goes with its own length.
    !unsafe { libc::memmem(code.as_ptr().cast(), code.len(), word.as_ptr().cast(), word.len()) }
        .is_null()
}
