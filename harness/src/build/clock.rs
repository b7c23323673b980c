//! Whether a player can read the time of day. Only such a player waits to be played again later.

use object::read::elf::ElfFile64;
use object::{Endianness, Object, ObjectSymbol};

use super::go_outline::Outline;
use crate::code::{Code, Language};

const C_CLOCKS: [&str; 6] =
    ["time", "gettimeofday", "clock_gettime", "timespec_get", "ftime", "times"];
/// Go reads the clock without the C library, but keeps the name of each function that it links.
const GO_CLOCKS: [&[u8]; 3] = [b"\0time.Now\0", b"\0syscall.Time\0", b"\0syscall.Gettimeofday\0"];

/// `library` is what the submission builds to.
pub fn library_reads_clock(submission: &Code, library: &[u8]) -> bool {
    if submission.language == Language::Go {
        let imports = Outline::of(&submission.text()).imports;
        return imports.iter().any(|import| import == "time" || import == "syscall");
    }
    let Ok(file) = ElfFile64::<Endianness>::parse(library) else { return false };
    let mut names = file.dynamic_symbols().filter_map(|symbol| symbol.name().ok());
    let is_cpp_clock = |name: &str| name.contains("chrono") && name.contains("3now");
    let links = |name: &&[u8]| library.windows(name.len()).any(|bytes| bytes == *name);
    names.any(|name| C_CLOCKS.contains(&name) || is_cpp_clock(name))
        || file.section_by_name(".note.go.buildid").is_some() && GO_CLOCKS.iter().any(links)
}

/// A class names every method and class that it uses.
pub fn classes_read_clock(classes: &[u8]) -> bool {
    let text = String::from_utf8_lossy(classes);
    ["currentTimeMillis", "nanoTime", "java/time/", "java/util/Date", "java/util/Calendar"]
        .iter()
        .any(|name| text.contains(name))
}
