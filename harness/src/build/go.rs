//! Go: the contestant's file becomes a package of its own, so none of its names, `main` included,
//! can clash with the adapter's.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{fs, io};

use super::bundled::GO_ADAPTER;
use super::c;
use super::compiler::{OUTPUT, Toolchain, ask, write_files};
use super::go_outline::Outline;
use crate::code::Language;
use crate::common::error::{Cannot, Result};
use crate::common::text;
use crate::rules::{Failure, PLAYER_SEED};

const BUILD: [&str; 5] =
    ["build", "-buildmode=c-shared", "-trimpath", "-buildvcs=false", "-ldflags=-s -w"];
/// Built once, beside what the adapter needs. Other packages are built for each file that uses them.
const COMMON: [&str; 9] =
    ["bufio", "bytes", "errors", "log", "math", "sort", "strconv", "strings", "time"];
/// What a `Game` that we declare has beside `CheckNumber`, if the source calls it. A contestant's own
/// stand-in for the game may have no more than it uses.
const GAME_METHODS: [(&str, &str); 2] =
    [(".Ask(", "Ask(n int) int"), (".Rules()", "Rules() (string, int, int)")];

/// For each role: its package, the contestant's function, and the line that joins them.
const ROLES: [(&str, &str, &str); 2] = [
    (
        "solver",
        "GuessMyNumber",
        "solver.Solve = func(game *solver.Game) string { return player.GuessMyNumber(game) }",
    ),
    ("guesser", "GuessGenerator", "guesser.Generate = player.GuessGenerator"),
];

pub struct Go {
    root: PathBuf,
    version: String,
    /// 19 for Go 1.19.
    minor: u32,
    linker: c::Cc,
}

pub fn check_imports(source: &[u8], allowed: Option<&[String]>) -> Result<(), Failure> {
    let Some(allowed) = allowed else { return Ok(()) };
    match Outline::of(&String::from_utf8_lossy(source))
        .imports
        .iter()
        .find(|import| !allowed.contains(import))
    {
        Some(import) if allowed.is_empty() => Err(Failure::build(format!(
            "it imports \"{import}\", and this problem allows no imports."
        ))),
        Some(import) => Err(Failure::build(format!(
            "it imports \"{import}\", which this problem does not allow. Use only {}.",
            text::quoted_list(allowed)
        ))),
        None => Ok(()),
    }
}

impl Go {
    pub fn find() -> Result<Go, String> {
        let (path, answer) = ask("go", &["env", "GOROOT", "GOVERSION"])?;
        let (root, version) = answer.trim().split_once('\n').unwrap_or_default();
        let minor = version
            .split("go1.")
            .nth(1)
            .and_then(|rest| rest.split(|c: char| !c.is_ascii_digit()).next()?.parse().ok());
        let minor = minor
            .filter(|&minor| minor >= 19)
            .ok_or_else(|| format!("{} is not Go 1.19 or later", path.display()))?;
        Ok(Go {
            root: root.into(),
            version: version.into(),
            minor,
            linker: c::Cc::find(Language::C)?,
        })
    }

    fn go_build(&self, work: &Path) -> Command {
        let mut command = self.linker.in_clean_environment(&self.root.join("bin/go"));
        command.env("GOROOT", &self.root).env("CC", &self.linker.path);
        command.env("GOCACHE", work.join("cache")).env("GOPATH", work.join("cache/path"));
        command.envs([
            ("CGO_ENABLED", "1"),
            ("GOTOOLCHAIN", "local"),
            ("GOPROXY", "off"),
            ("GOENV", "off"),
            ("GOWORK", "off"),
        ]);
        // Memory use grows with the cores, and a build must fit its limit on any machine.
        command.env("GOMAXPROCS", "4").args(BUILD).args(["-o", OUTPUT, "./export"]);
        command
    }

    /// Writes the module around the contestant's file.
    fn write_module(&self, work: &Path, declarations: &str, export: &str) -> io::Result<()> {
        let settings = [
            (24, "//go:debug randseednop=0\n"),
            (25, "//go:debug containermaxprocs=0\n//go:debug updatemaxprocs=0\n"),
        ];
        let settings: String = settings
            .iter()
            .filter(|(since, _)| self.minor >= *since)
            .map(|(_, line)| *line)
            .collect();
        let generated = [
            ("go.mod", &*format!("module player\n\ngo 1.{}\n", self.minor)),
            ("host/seed.go", &format!("package host\n\nconst playerSeed = {PLAYER_SEED}\n")),
            (
                "gj_adapter.go",
                &format!("package player\n\nimport _ \"player/host\"\n\n{declarations}"),
            ),
            ("export/main.go", &format!("{settings}package main\n\n{export}\nfunc main() {{}}\n")),
        ];
        write_files(work, GO_ADAPTER.iter().chain(&generated))
    }

    fn is_standard(&self, import: &str) -> bool {
        let plain = |part: &str| {
            !["", "cmd", "vendor", "internal"].contains(&part) && !part.contains(['.', '\\'])
        };
        import.split('/').all(plain) && self.root.join("src").join(import).is_dir()
    }
}

impl Toolchain for Go {
    fn version(&self) -> &str {
        &self.version
    }

    /// Debian links parts of the root to folders elsewhere.
    fn files(&self) -> Vec<PathBuf> {
        let parts =
            ["", "bin/go", "src", "pkg/include", "pkg/tool"].map(|part| self.root.join(part));
        parts.into_iter().chain(self.linker.files()).collect()
    }

    fn recipe(&self) -> String {
        format!(
            "{BUILD:?} {COMMON:?} {GAME_METHODS:?} {ROLES:?} {PLAYER_SEED} {GO_ADAPTER:?} {}",
            self.linker.version()
        )
    }

    fn prepare(&self, support: &Path) -> io::Result<Vec<Command>> {
        let packages =
            ["player/solver", "player/guesser", "player/program"].into_iter().chain(COMMON);
        self.write_module(
            support,
            "",
            &packages.map(|name| format!("import _ \"{name}\"\n")).collect::<String>(),
        )?;
        Ok(vec![self.go_build(support)])
    }

    fn command(&self, file: &str, work: &Path, support: &Path) -> Result<Command, Failure> {
        let action = format!("write to {}", work.display());
        let source =
            String::from_utf8(fs::read(work.join(file)).cannot(&action)?).map_err(|_| {
                Failure::build("it is not UTF-8 text, as Go requires. Save it as UTF-8.")
            })?;
        let outline = Outline::of(&source);
        if let Some(import) = outline.imports.iter().find(|import| !self.is_standard(import)) {
            return Err(Failure::build(format!(
                "it imports \"{import}\", which is not a standard package of {}.",
                self.version
            )));
        }
        let clause_end = outline.clause_end.ok_or_else(|| {
            Failure::build("it has no package clause. Begin it with `package main`.")
        })?;
        let line_of = |offset: usize| source[..offset].matches('\n').count() + 1;

        let (mut imports, mut joins) = (String::new(), String::new());
        for (package, function, join) in ROLES {
            if let Some(offset) = outline.declaration(function) {
                imports += &format!("import \"player/{package}\"\n");
                // A wrong signature is then reported on the contestant's own line.
                joins += &format!("//line {file}:{}\n{join}\n", line_of(offset));
            }
        }
        let is_program = joins.is_empty() && outline.declaration("main").is_some();
        if is_program {
            imports += "import \"player/program\"\n";
            joins += "program.Main = player.GjMain\n";
        }
        let player = if joins.is_empty() { "_ " } else { "" };
        let export = format!("import {player}\"player\"\n{imports}\nfunc init() {{\n{joins}}}\n");
        let called = GAME_METHODS.iter().filter(|(call, _)| source.contains(call));
        let methods: String = called.map(|(_, method)| format!("; {method}")).collect();
        let game = format!("type Game interface{{ CheckNumber(n int) string{methods} }}\n");
        let declarations = if is_program {
            "func GjMain() { main() }\n"
        } else if outline.declaration("Game").is_none() {
            &game
        } else {
            ""
        };
        // What precedes the clause goes, build constraints too, but every line keeps its number.
        let renamed = format!(
            "{}package player{}",
            "\n".repeat(line_of(clause_end) - 1),
            &source[clause_end..]
        );
        fs::write(work.join(file), renamed)
            .and_then(|()| self.write_module(work, declarations, &export))
            .and_then(|()| link_cache(&support.join("cache"), &work.join("cache")))
            .cannot(&action)?;
        Ok(self.go_build(work))
    }

    fn tidy(&self, text: String) -> String {
        let lines = text.lines().filter(|line| !line.starts_with("# player"));
        let mut tidy: String = lines
            .map(|line| {
                format!("{}\n", line.trim_start_matches("./").trim_start_matches("export/"))
            })
            .collect();
        if text.contains("# player/export") {
            tidy += "The forms are `func GuessMyNumber(game Game) string`, where Game is an interface with \
                     `CheckNumber(n int) string`, and `func GuessGenerator(min, max int, yield func(int) string)`.";
        }
        tidy.replace("*solver.Game", "the judge's game")
            .replace("player.Guess", "Guess")
            .replace("player.Game", "Game")
    }
}

/// Gives a build a cache of its own that starts as links to the shared one, which it cannot write to.
fn link_cache(shared: &Path, own: &Path) -> io::Result<()> {
    fs::create_dir(own)?;
    for bucket in fs::read_dir(shared)? {
        let bucket = bucket?;
        if bucket.file_name().len() == 2 {
            let target = own.join(bucket.file_name());
            fs::create_dir(&target)?;
            for entry in fs::read_dir(bucket.path())? {
                let entry = entry?;
                std::os::unix::fs::symlink(entry.path(), target.join(entry.file_name()))?;
            }
        }
    }
    Ok(())
}
