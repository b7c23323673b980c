//! From addresses in a library that has debug information to lines of the contestant's source.

use addr2line::Context;
use addr2line::gimli::{Dwarf, EndianSlice, LittleEndian, SectionId};
use object::read::elf::ElfFile64;
use object::{Endianness, Object, ObjectSection};

/// The lines of `file` in a stack, innermost first, with those of inlined calls.
pub fn source_lines(library: &[u8], file: &str, addresses: &[u64]) -> Option<Vec<u32>> {
    let elf = ElfFile64::<Endianness>::parse(library).ok()?;
    let section = |id: SectionId| {
        let data = elf.section_by_name(id.name()).map_or(Ok(&[][..]), |found| found.data());
        data.map(|data| EndianSlice::new(data, LittleEndian))
    };
    let context = Context::from_dwarf(Dwarf::load(section).ok()?).ok()?;
    let mut lines = Vec::new();
    for &address in addresses {
        let mut frames = context.find_frames(address).skip_all_loads().ok()?;
        while let Some(frame) = frames.next().ok()? {
            let own = frame.location.filter(|at| at.file.is_some_and(|path| path.ends_with(file)));
            lines.extend(own.and_then(|at| at.line));
        }
    }
    Some(lines)
}
