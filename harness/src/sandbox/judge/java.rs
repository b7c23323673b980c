//! The options of a Java player's virtual machine.

use std::path::PathBuf;

use crate::sandbox::protocol::setup::JvmSetup;

/// New objects live here. The heap is this much larger than the limit, so that one array can fill that.
const YOUNG_HEAP: u64 = 16 << 20;
/// The main thread's stack. It holds a recursion of a million simple calls,
const STACK: u64 = 96 << 20;
/// What the machine itself may keep resident: its code, its classes and its compilers' work.
const MACHINE: u64 = 160 << 20;

/// What a Java player may use beyond the limits, since it is the machine's and not its own.
pub const SPARE_MEMORY: u64 = YOUNG_HEAP + STACK + MACHINE;
pub const SPARE_THREADS: u64 = 14;

/// Options for every machine that we start. Its own messages must not pass for a program's moves.
pub const QUIET_AND_SMALL: [&str; 7] = [
    "-XX:+UseSerialGC",
    "-XX:-UsePerfData",
    "-XX:-UseContainerSupport",
    "-XX:+DisplayVMOutputToStderr",
    "-Xlog:disable",
    "-Dfile.encoding=UTF-8",
    "-Duser.language=en",
];

#[derive(Clone, Debug)]
pub struct Jvm {
    pub library: PathBuf,
    /// Holds the class `Launch`, and an archive of the classes that most programs load.
    pub support: PathBuf,
    /// All that it must read to run.
    pub files: Vec<PathBuf>,
}

impl Jvm {
    pub(super) fn setup(&self, memory: u64) -> JvmSetup {
        let support = self.support.display();
        let mut options = Vec::from(QUIET_AND_SMALL.map(String::from));
        options.extend([
            format!("-Djava.class.path={support}"),
            format!("-XX:SharedArchiveFile={support}/classes.jsa"),
            format!("-Xms{}", memory + YOUNG_HEAP),
            format!("-Xmx{}", memory + YOUNG_HEAP),
            format!("-Xmn{YOUNG_HEAP}"),
        ]);
        let fixed = [
            // Under this name the machine does not look for the first thread's stack in /proc.
            "-Dsun.java.launcher=SUN_STANDARD",
            "-Dstdout.encoding=UTF-8",
            "-Dstderr.encoding=UTF-8",
            // Templates for other judges read a file in place of stdin, unless this is set.
            "-DONLINE_JUDGE=true",
            "-Xrs",
            "-Xss16m",
            "-XX:+DisableAttachMechanism",
            "-XX:+SuppressFatalErrorMessage",
            "-XX:CompressedClassSpaceSize=64m",
            "-XX:ReservedCodeCacheSize=48m",
            // The compilers would spend a fifth of a short game on code that only starts the machine.
            "-XX:CompileThresholdScaling=8",
            "-XX:+IgnoreUnrecognizedVMOptions",
            "-XX:+UnlockDiagnosticVMOptions",
            "-XX:ArchiveRelocationMode=0",
        ];
        options.extend(fixed.map(String::from));
        JvmSetup { library: self.library.clone(), options, stack: STACK as usize }
    }
}
