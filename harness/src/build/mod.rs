//! From a submission's bytes to something that the sandbox can start.

mod bundled;
mod c;
mod cache;
mod clock;
mod compiler;
mod debug;
mod failed_build;
mod forms;
mod go;
mod go_outline;
mod java;
mod library;
mod lines;
mod made;
mod misnamed;
mod python;
mod roles;
mod rust;
mod tool;

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::{Arc, Mutex};

pub use bundled::{
    API_CRATE, HEADER, REFEREE_HEADER, example, example_interactor, example_program,
    example_referee, starter,
};
pub use cache::{BuildFolder, Cache};
pub use forms::form;
pub use library::explain_load_failure;
pub use lines::source_lines;
pub use misnamed::instead_of_a_library;
pub use tool::BuiltTool;

use self::compiler::{Companions, Compiler, Purpose};
use self::library::Library;
use self::made::Made;
use self::roles::Roles;
use crate::code::{Code, Language, Signs};
use crate::common::cancel::Cancel;
use crate::common::error::Result;
use crate::common::sync::lock;
use crate::rules::{Failure, GamePlan, PLAYER_SEED};
use crate::sandbox::{
    AWAIT_RUNTIME, EntryPoint, Interpreter, Isolation, Jvm, LaunchSetup, Runnable, Runtime,
};

pub struct Builder {
    isolation: Isolation,
    /// Each is found when first needed. A failure is not kept, so installing one mends a server.
    compilers: HashMap<Language, Mutex<Option<Arc<Compiler>>>>,
}

/// A submission after its build, if it needed one.
pub struct Built {
    code: Vec<u8>,
    pub roles: Roles,
    preload: Vec<String>,
    pub reads_clock: bool,
    pub warnings: String,
    kind: Kind,
}

enum Kind {
    Library(Library),
    Python(Interpreter),
    Java(Jvm),
}

impl Builder {
    pub fn new(isolation: Isolation) -> Builder {
        Builder {
            isolation,
            compilers: Language::SOURCES.map(|language| (language, Mutex::default())).into(),
        }
    }

    /// Names what builds and loads this language here. When it changes, verdicts may.
    pub fn toolchain(&self, language: Language) -> Result<String> {
        let system =
            format!("{}, glibc {}", std::env::consts::ARCH, crate::sandbox::glibc_version());
        match language {
            Language::Library => Ok(system),
            _ => Ok(format!("{} ({system})", self.compiler(language)?.version())),
        }
    }

    /// The files and folders that this language's compiler or players may read.
    pub fn readable(&self, language: Language) -> Vec<PathBuf> {
        let mut readable = Vec::from(crate::sandbox::SYSTEM_LIBRARIES.map(PathBuf::from));
        if language != Language::Library
            && let Ok(compiler) = self.compiler(language)
        {
            readable.extend(compiler.files());
        }
        readable
    }

    pub fn build(
        &self,
        code: &Code,
        go_imports: Option<&[String]>,
        cancel: &Cancel,
    ) -> Result<Built, Failure> {
        if code.language == Language::Go {
            go::check_imports(code.text().as_bytes(), go_imports)?;
        }
        self.build_among(code, &Companions::new(), cancel)
    }

    fn build_among(
        &self,
        code: &Code,
        companions: &Companions,
        cancel: &Cancel,
    ) -> Result<Built, Failure> {
        let language = code.language;
        if language == Language::Library {
            return Built::from_library(code, code.bytes.clone());
        }
        let compiler = self.compiler(language)?;
        let Made { code: output, warnings } =
            compiler.build(code, companions, Purpose::Play, cancel)?;
        let interpreter = match compiler.runtime()? {
            Runtime::Native | Runtime::Script { .. } => {
                return Ok(Built { warnings, ..Built::from_library(code, output)? });
            }
            Runtime::Java(jvm) => {
                return Ok(Built { warnings, ..Built::from_classes(output, jvm) });
            }
            Runtime::Python { interpreter, .. } => interpreter,
        };
        let submission = code;
        let python::Compiled { roles, has_helper, preload, reads_clock, code } =
            python::Compiled::read(&output);
        Ok(Built {
            code,
            roles: Roles {
                language,
                found: roles,
                has_helper,
                has_main: true,
                signs: Signs::of(submission),
            },
            preload,
            reads_clock,
            warnings,
            kind: Kind::Python(interpreter),
        })
    }

    fn compiler(&self, language: Language) -> Result<Arc<Compiler>> {
        let mut slot = lock(&self.compilers[&language]);
        if let Some(compiler) = slot.as_ref() {
            return Ok(Arc::clone(compiler));
        }
        Ok(Arc::clone(slot.insert(Arc::new(Compiler::find(language, self.isolation)?))))
    }
}

impl Built {
    fn from_library(submission: &Code, code: Vec<u8>) -> Result<Built, Failure> {
        let library = Library::inspect(&code)?;
        Ok(Built {
            reads_clock: clock::library_reads_clock(submission, &code),
            code,
            warnings: String::new(),
            roles: Roles {
                language: submission.language,
                found: library.roles(),
                has_helper: false,
                has_main: library.has_main(),
                signs: Signs::default(),
            },
            preload: library.preload(),
            kind: Kind::Library(library),
        })
    }

    fn from_classes(code: Vec<u8>, jvm: Jvm) -> Built {
        Built {
            reads_clock: clock::classes_read_clock(&code),
            // The name of the class with `main` comes first, after its length.
            roles: Roles {
                language: Language::Java,
                found: Vec::new(),
                has_helper: false,
                has_main: !code.starts_with(&[0, 0]),
                signs: Signs::default(),
            },
            code,
            preload: Vec::new(),
            warnings: String::new(),
            kind: Kind::Java(jvm),
        }
    }

    pub fn into_code(self) -> Vec<u8> {
        self.code
    }

    pub fn into_player(self, play: &GamePlan, function: Option<&str>) -> Result<Runnable, Failure> {
        let entry_point = self.roles.entry_point(play, function)?;
        self.into_runnable(entry_point, play, function)
    }

    pub fn into_referee(self, play: &GamePlan) -> Result<Runnable, Failure> {
        self.into_runnable(EntryPoint::Referee, play, None)
    }

    fn into_runnable(
        self,
        entry_point: EntryPoint,
        play: &GamePlan,
        function: Option<&str>,
    ) -> Result<Runnable, Failure> {
        let rules = play.game.for_player();
        let exports = |name: &str| match &self.kind {
            Kind::Library(library) => library.exports(name),
            Kind::Python(_) | Kind::Java(_) => false,
        };
        let awaits_runtime = exports(&AWAIT_RUNTIME.to_string_lossy());
        let has_void_main = exports(c::VOID_MAIN);
        let runtime = match self.kind {
            Kind::Library(library) => {
                library.check_exports(entry_point).map(|()| Runtime::Native)?
            }
            Kind::Java(jvm) => Runtime::Java(jvm),
            Kind::Python(interpreter) => {
                Runtime::Python { interpreter, function: function.map(Into::into) }
            }
        };
        let setup = LaunchSetup {
            entry_point,
            rules: (rules.kind, rules.lies, rules.too_high_limit),
            range: play.range,
            seed: PLAYER_SEED,
            awaits_runtime,
            has_void_main,
            ..LaunchSetup::for_a_program(self.preload)
        };
        Ok(Runnable { language: self.roles.language, code: self.code, setup, runtime })
    }
}
