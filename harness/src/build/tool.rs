//! Builds an organizer's interactor or grader. Whatever is wrong with one is the organizer's fault.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, io};

use sha2::{Digest, Sha256};

use super::cache::{BuildFolder, Cache};
use super::compiler::{Companions, LIMITS};
use super::{Builder, Kind};
use crate::code::{Code, Language, SOURCE_STEM, Tool};
use crate::common::error::Cannot;
use crate::common::packed;
use crate::rules::Failure;
use crate::sandbox::{self, Guard, LaunchSetup, Profile, Runnable, Runtime};

pub struct BuiltTool {
    pub runnable: Runnable,
    /// A copy of its files, in which it runs.
    home: BuildFolder,
    main: String,
}

impl BuiltTool {
    pub fn home(&self) -> &Path {
        self.home.path()
    }

    /// The first word of its command line.
    pub fn command(&self) -> String {
        self.home().join(&self.main).display().to_string()
    }

    /// Its source is built under the name that players' are, which reports would replace.
    pub fn with_own_name(&self, text: &str) -> String {
        with_own_name(text, &self.main, self.runnable.language)
            .replace(&format!("{}/", self.home().display()), "")
    }
}

fn with_own_name(text: &str, main: &str, language: Language) -> String {
    text.replace(&format!("{SOURCE_STEM}.{}", language.extension()), main)
        .replace(SOURCE_STEM, "tool")
}

impl Builder {
    /// `title` is "the interactor" or "the grader".
    pub fn build_tool(
        &self,
        tool: &Tool,
        title: &str,
        guard: &Guard,
    ) -> Result<BuiltTool, Failure> {
        let home = Cache::open()?.build_folder()?;
        let main = tool.main.clone().unwrap_or("run".into());
        let built = match &tool.main {
            Some(main) => self.compile_tool(tool, main, home.path(), guard),
            None => self.run_build_script(tool, home.path(), guard),
        };
        match built {
            Ok(runnable) => Ok(BuiltTool { runnable, home, main }),
            Err(Failure::Team { message, .. }) => Err(Failure::Organizer(format!(
                "{title} cannot be used: {}",
                with_own_name(&message, &main, tool.language())
            ))),
            Err(other) => Err(other),
        }
    }

    fn compile_tool(
        &self,
        tool: &Tool,
        main: &str,
        home: &Path,
        guard: &Guard,
    ) -> Result<Runnable, Failure> {
        write_all(home, &tool.files).cannot(format!("write to {}", home.display()))?;
        let code = Code { language: tool.language(), bytes: tool.files[main].clone() };
        let mut companions: Companions = tool.files.clone();
        companions.remove(main);
        let built = self.build_among(&code, &companions, &guard.cancel)?;
        if !built.roles.has_main {
            return Err(Failure::load(format!("{main} has no `main`.")));
        }
        let runtime = match built.kind {
            Kind::Python(interpreter) => Runtime::Python { interpreter, function: None },
            Kind::Library(_) | Kind::Java(_) => Runtime::Native,
        };
        Ok(Runnable {
            language: code.language,
            code: built.code,
            setup: LaunchSetup::for_a_program(built.preload),
            runtime,
        })
    }

    fn run_build_script(
        &self,
        tool: &Tool,
        home: &Path,
        guard: &Guard,
    ) -> Result<Runnable, Failure> {
        let action = format!("write to {}", home.display());
        let (files, path) = self.tools_for_scripts();
        let versions =
            [Language::C, Language::Python].map(|language| self.toolchain(language).ok());
        let key = hex::encode(Sha256::digest(format!(
            "script {} {versions:?} {:?}",
            tool.digest(),
            guard.isolation
        )));
        let cache = Cache::open()?;
        let kept = cache.get(&key).and_then(|bytes| packed::unpack::<Companions>(&bytes).ok());
        write_all(home, kept.as_ref().unwrap_or(&tool.files)).cannot(&action)?;
        if kept.is_none() && tool.files.contains_key("build") {
            let mut command = Command::new("/bin/sh");
            command.args(["-c", "./build"]).env_clear().env("PATH", &path).env("TMPDIR", home);
            let run =
                sandbox::run_tool(command, Profile::Organizer, files.clone(), home, LIMITS, guard)?;
            if !run.succeeded {
                return Err(Failure::build(format!(
                    "its `build` script failed:\n{}",
                    run.text.trim_end()
                )));
            }
            let mut made = Companions::new();
            read_all(home, "", &mut made).and_then(|()| write_all(home, &made)).cannot(&action)?;
            cache.put(&key, &packed::pack(&made))?;
        }
        if !home.join("run").is_file() {
            return Err(Failure::build("its `build` script left no `run` file."));
        }
        Ok(Runnable {
            language: Language::C,
            code: Vec::new(),
            setup: LaunchSetup::for_a_program(Vec::new()),
            runtime: Runtime::Script { files, path },
        })
    }

    /// The format promises scripts a shell, `cc`, `c++` and `python3`. Returns what they must read, and a `PATH`.
    fn tools_for_scripts(&self) -> (Vec<PathBuf>, OsString) {
        let mut files: Vec<PathBuf> = ["/bin", "/usr/bin"].map(Into::into).into();
        let mut folders = Vec::new();
        for language in [Language::Python, Language::C, Language::Cpp] {
            files.extend(self.readable(language));
        }
        if let Ok(Ok(Runtime::Python { interpreter, .. })) =
            self.compiler(Language::Python).map(|python| python.runtime())
        {
            folders.extend(interpreter.executable.parent().map(PathBuf::from));
        }
        folders.extend(["/usr/bin", "/bin"].map(PathBuf::from));
        (files, env::join_paths(folders).unwrap_or_default())
    }
}

/// Every file is executable, since a zip may have lost that mark, and a build script cannot set it.
fn write_all(folder: &Path, files: &Companions) -> io::Result<()> {
    super::compiler::write_companions(folder, files)?;
    files
        .keys()
        .try_for_each(|name| fs::set_permissions(folder.join(name), Permissions::from_mode(0o700)))
}

fn read_all(root: &Path, folder: &str, files: &mut BTreeMap<String, Vec<u8>>) -> io::Result<()> {
    for entry in fs::read_dir(root.join(folder))? {
        let entry = entry?;
        let name = format!("{folder}{}", entry.file_name().to_string_lossy());
        if entry.file_type()?.is_dir() {
            read_all(root, &format!("{name}/"), files)?;
        } else if entry.file_type()?.is_file() {
            files.insert(name, fs::read(entry.path())?);
        }
    }
    Ok(())
}
