//! Java: `Compile.java` drives the JDK's compiler, so that a public class may have any name.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{fs, io};

use super::bundled::JAVA_ADAPTER;
use super::compiler::{OUTPUT, Toolchain, write_files};
use crate::common::error::Result;
use crate::rules::Failure;
use crate::sandbox::{Jvm, QUIET_AND_SMALL, Runtime};

const OLDEST: u32 = 17;
/// Debian keeps these outside the JDK's own folder, behind links.
const LINKED: [&str; 5] = [
    "lib/jvm.cfg",
    "conf/logging.properties",
    "conf/net.properties",
    "conf/security/java.security",
    "conf/security/policy/unlimited",
];

pub struct Jdk {
    home: PathBuf,
    version: String,
}

impl Jdk {
    /// It reads the JDK's own file, since starting a machine only to ask would take long.
    pub fn find() -> Result<Jdk, String> {
        let javac = which::which("javac").map_err(|_| "`javac` is not on the PATH")?;
        let real = javac.canonicalize().unwrap_or(javac);
        let home = real.ancestors().nth(2).unwrap_or(&real).to_owned();
        let release = fs::read_to_string(home.join("release"))
            .map_err(|_| format!("{} is not in the `bin` folder of a JDK", real.display()))?;
        let version = release
            .lines()
            .find_map(|line| line.strip_prefix("JAVA_VERSION="))
            .unwrap_or_default()
            .trim_matches('"');
        let major = version.split('.').next().and_then(|major| major.parse::<u32>().ok());
        if major.is_none_or(|major| major < OLDEST) {
            return Err(format!("{} is Java {version}, which is too old", real.display()));
        }
        Ok(Jdk { home, version: format!("Java {version}") })
    }

    fn java(&self) -> Command {
        let mut command = Command::new(self.home.join("bin/java"));
        command.env_clear().args(QUIET_AND_SMALL).arg("-Xmx1g");
        command
    }
}

impl Toolchain for Jdk {
    fn version(&self) -> &str {
        &self.version
    }

    fn files(&self) -> Vec<PathBuf> {
        let mut files = vec![self.home.clone(), "/dev/urandom".into(), "/dev/random".into()];
        files.extend(LINKED.map(|file| self.home.join(file)));
        // Conda's JDK lies in a folder of libraries that it links to.
        files.extend(self.home.parent().filter(|parent| parent.ends_with("lib")).map(Into::into));
        files
    }

    fn recipe(&self) -> String {
        format!("{QUIET_AND_SMALL:?} {JAVA_ADAPTER:?}")
    }

    /// The archive holds the classes that `Rehearsal` loads, ready to be mapped.
    fn prepare(&self, support: &Path) -> io::Result<Vec<Command>> {
        write_files(support, JAVA_ADAPTER)?;
        let mut compile = Command::new(self.home.join("bin/javac"));
        compile
            .env_clear()
            .args(["-XDstringConcat=inline", "-d", "."])
            .args(JAVA_ADAPTER.iter().map(|(name, _)| name));
        let mut rehearse = self.java();
        rehearse.args([
            "-Xshare:off",
            "-XX:DumpLoadedClassList=classes.txt",
            "-cp",
            ".",
            "guessjudge.Rehearsal",
        ]);
        let mut archive = self.java();
        archive.args([
            "-Xshare:dump",
            "-XX:SharedClassListFile=classes.txt",
            "-XX:SharedArchiveFile=classes.jsa",
            "-cp",
            "",
        ]);
        Ok(vec![compile, rehearse, archive])
    }

    fn command(&self, file: &str, _work: &Path, support: &Path) -> Result<Command, Failure> {
        let mut command = self.java();
        command.args(["-XX:TieredStopAtLevel=1", "-Xss64m", "-cp"]).arg(support);
        command.args(["guessjudge.Compile", file, OUTPUT]);
        Ok(command)
    }

    fn runtime(&self, support: &dyn Fn() -> Result<PathBuf>) -> Result<Runtime> {
        let support = support()?;
        let mut files = self.files();
        files.push(support.clone());
        Ok(Runtime::Java(Jvm { library: self.home.join("lib/server/libjvm.so"), support, files }))
    }
}
