//! Reads a shared library without loading it, to say exactly why it would not load.

use std::ffi::CStr;

use guessjudge_api::abi::{GUESSER_NEXT, GUESSER_START, REFEREE, SOLVE};
use object::read::elf::{Dyn, ElfFile64, FileHeader, ProgramHeader};
use object::{Architecture, Endianness, Object, ObjectKind, ObjectSymbol, elf};

use super::misnamed;
use crate::common::text;
use crate::rules::{Failure, Role, Verdict};
use crate::sandbox::{EntryPoint, GO_MAIN, MAIN, glibc_version};

const REBUILD: &str = "Hand in the source file, or build it on Linux";
const HOW: &str = "with `cc -shared -fPIC`";

/// These libraries are the system's own, so a launcher may load them once for all games.
const TRUSTED: [&str; 6] = [
    "libstdc++.so.6",
    "libm.so.6",
    "libpthread.so.0",
    "libdl.so.2",
    "librt.so.1",
    "libresolv.so.2",
];

/// The mangled names of `new`, `new[]`, `delete` and `delete[]`.
const ALLOCATORS: [&str; 4] = ["_Znwm", "_Znam", "_ZdlPv", "_ZdaPv"];

/// Those that take over a process: the name, the runtime, and a function that the library calls.
const SANITIZERS: [(&str, &str, &str); 4] = [
    ("AddressSanitizer", "libasan.so", "__asan_init"),
    ("ThreadSanitizer", "libtsan.so", "__tsan_init"),
    ("LeakSanitizer", "liblsan.so", "__lsan_init"),
    ("MemorySanitizer", "libmsan.so", "__msan_init"),
];

const THIS_PROCESSOR: Architecture =
    if cfg!(target_arch = "aarch64") { Architecture::Aarch64 } else { Architecture::X86_64 };

pub struct Library {
    /// The exported names that look like ours, mangled or not.
    exports: Vec<String>,
    needed: Vec<String>,
    sanitizer: Option<&'static str>,
    /// It defines C++'s `new` or `delete`.
    has_own_allocator: bool,
}

fn exports_of(entry_point: EntryPoint) -> Vec<&'static str> {
    let names: &[&CStr] = match entry_point {
        EntryPoint::Referee => &[REFEREE],
        EntryPoint::Player(Role::Auditor) | EntryPoint::Program => &[],
        EntryPoint::Player(Role::Solver) => &[SOLVE],
        EntryPoint::Player(Role::Guesser) => &[GUESSER_START, GUESSER_NEXT],
    };
    names.iter().filter_map(|name| name.to_str().ok()).collect()
}

impl Library {
    pub fn inspect(bytes: &[u8]) -> Result<Library, Failure> {
        let processor = std::env::consts::ARCH;
        let foreign = |what: &str| {
            Failure::load(format!(
                "it is {what}, and the judge runs on {processor} Linux. {REBUILD} for {processor}."
            ))
        };
        match bytes {
            [b'M', b'Z', ..] => return Err(foreign("a Windows library")),
            [0xCF | 0xCE, 0xFA, 0xED, 0xFE, ..] | [0xCA, 0xFE, 0xBA, 0xBE, ..] => {
                return Err(foreign("a macOS library"));
            }
            [0x7F, b'E', b'L', b'F', 1, ..] => return Err(foreign("built for a 32-bit processor")),
            [0x7F, b'E', b'L', b'F', ..] => {}
            _ if bytes.starts_with(b"!<arch>") => {
                return Err(Failure::load(format!("it is a static library. {REBUILD} {HOW}.")));
            }
            _ => {
                return Err(Failure::load(misnamed::instead_of_a_library(bytes).unwrap_or_else(|| format!(
                    "it is not a shared library. Hand in a .c, .cpp, .rs, .go, .py or .java file, or a library built {HOW}."
                ))));
            }
        }
        let damaged =
            |_| Failure::load("the library is truncated or damaged. Build or copy it again.");
        let file = ElfFile64::<Endianness>::parse(bytes).map_err(damaged)?;
        let endian = file.endian();
        if file.architecture() != THIS_PROCESSOR {
            return Err(foreign(&format!(
                "built for another processor ({:?})",
                file.architecture()
            )));
        } else if ![elf::ELFOSABI_NONE, elf::ELFOSABI_GNU]
            .contains(&file.elf_header().e_ident().os_abi)
        {
            return Err(foreign("built for another operating system"));
        } else if file
            .elf_program_headers()
            .iter()
            .any(|segment| segment.data(endian, bytes).is_err())
        {
            return Err(Failure::load("the library is truncated. Build or copy it again."));
        }
        let mut library = Library {
            exports: Vec::new(),
            needed: Vec::new(),
            sanitizer: None,
            has_own_allocator: false,
        };
        let mut is_program = file.kind() == ObjectKind::Executable;
        let sections = file.elf_section_table();
        if let Some((entries, link)) = sections.dynamic(endian, bytes).map_err(damaged)? {
            let strings = sections.strings(endian, bytes, link).map_err(damaged)?;
            for entry in entries {
                match entry.d_tag(endian) {
                    elf::DT_NEEDED => library.needed.push(
                        String::from_utf8_lossy(entry.string(endian, strings).map_err(damaged)?)
                            .into(),
                    ),
                    elf::DT_FLAGS_1 => is_program |= entry.d_val(endian) & elf::DF_1_PIE.0 != 0,
                    _ => {}
                }
            }
        }
        if is_program || file.kind() != ObjectKind::Dynamic {
            let what = if is_program { "a program" } else { "an object file" };
            return Err(Failure::load(format!(
                "it is {what}, not a shared library. {REBUILD} {HOW}."
            )));
        }
        let defined = file.dynamic_symbols().filter(|symbol| !symbol.is_undefined());
        let names = defined.filter_map(|symbol| symbol.name().ok());
        for name in names {
            if name.contains("gj_") || name == "main" {
                library.exports.push(name.into());
            }
            library.has_own_allocator |= ALLOCATORS.contains(&name);
        }
        let uses = |name| file.dynamic_symbols().any(|symbol| symbol.name() == Ok(name));
        let needs = |runtime| library.needed.iter().any(|name| name.starts_with(runtime));
        let found = SANITIZERS.iter().find(|(_, runtime, start)| needs(*runtime) || uses(*start));
        library.sanitizer = found.map(|(name, ..)| *name);
        Ok(library)
    }

    pub fn sanitizer_runtime(&self) -> Option<&str> {
        let is_one = |name: &&str| SANITIZERS.iter().any(|(_, stem, _)| name.starts_with(stem));
        self.needed.iter().map(String::as_str).find(is_one)
    }

    pub fn refuse_sanitizers(&self) -> Result<(), Failure> {
        let Some(name) = self.sanitizer else { return Ok(()) };
        Err(Failure::load(format!(
            "it is built with {name}, which cannot run under the judge's limits. Build it without -fsanitize, or play it with `guessjudge replay --debug`."
        )))
    }

    /// The roles that it tries to play, even with a faulty export.
    pub fn roles(&self) -> Vec<Role> {
        let tries = |role: &Role| {
            exports_of(EntryPoint::Player(*role))
                .iter()
                .any(|name| self.exports(name) || self.mangles(name))
        };
        Role::PLAYERS.into_iter().filter(tries).collect()
    }

    pub fn check_exports(&self, entry_point: EntryPoint) -> Result<(), Failure> {
        let role = entry_point.name();
        let header = match entry_point {
            EntryPoint::Referee => "guessjudge_referee.h",
            EntryPoint::Player(_) | EntryPoint::Program => "guessjudge.h",
        };
        match exports_of(entry_point).iter().find(|name| !self.exports(name)) {
            None => Ok(()),
            Some(name) if self.mangles(name) => Err(Failure::load(format!(
                "`{name}` is exported under a C++ name. Include {header} and match its declaration, or use extern \"C\"."
            ))),
            Some(name) => Err(Failure::load(format!(
                "it does not export `{name}`. A {role} needs {}.",
                text::quoted_list(exports_of(entry_point))
            ))),
        }
    }

    pub fn has_main(&self) -> bool {
        [MAIN, GO_MAIN].iter().any(|name| self.exports(&name.to_string_lossy()))
    }

    pub fn preload(&self) -> Vec<String> {
        let mut names = Vec::from(TRUSTED.map(String::from));
        names.retain(|name| self.needed.contains(name));
        if self.has_own_allocator {
            // One that is loaded first keeps its own `delete`, and would free the player's memory.
            names.retain(|name| !name.starts_with("libstdc++"));
        }
        names
    }

    pub fn exports(&self, name: &str) -> bool {
        self.exports.iter().any(|export| export == name)
    }

    fn mangles(&self, name: &str) -> bool {
        self.exports.iter().any(|export| export.starts_with(&format!("_Z{}{name}", name.len())))
    }
}

/// Adds the cure to what the dynamic loader said.
pub fn explain_load_failure(said: &str) -> Failure {
    if let Some((_, symbol)) = said.split_once("undefined symbol: ") {
        let link = if symbol.starts_with("_Z") {
            "link with c++ and not cc"
        } else {
            "link the library that has it"
        };
        Failure::load(format!(
            "it uses the undefined symbol `{symbol}`. Define it, check its spelling, or {link}."
        ))
    } else if let Some((name, _)) = said.split_once(": cannot open shared object file") {
        Failure::load(format!(
            "it depends on {name}, which the judge does not have. Link that statically, or do without it."
        ))
    } else if let Some((version, _)) =
        said.split_once("version `").and_then(|(_, rest)| rest.split_once("' not found"))
    {
        Failure::load(format!(
            "it needs {version}, which is newer than the judge's system (glibc {}). {REBUILD} with that glibc or an older one.",
            glibc_version()
        ))
    } else if said.contains("cannot map zero-fill pages") || said.contains("failed to map segment")
    {
        Failure::Team {
            verdict: Verdict::MemoryLimit,
            message: "its static data is too large to be mapped. Use smaller arrays.".into(),
        }
    } else {
        Failure::load(format!("the system cannot load it: {said}. {REBUILD} {HOW}."))
    }
}
