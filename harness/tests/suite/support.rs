use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Output, Stdio};
use std::time::{Duration, Instant};

use serde_json::Value;
use tempfile::TempDir;

pub const JUDGE: &str = env!("CARGO_BIN_EXE_guessjudge");
pub const TIERS: &str = "tiers = [{ points = 60 }, { points = 40, max_queries = 4 }]";

pub fn project(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap().join(path)
}

pub fn example(name: &str) -> String {
    fs::read_to_string(project("plugins/sources").join(name)).unwrap()
}

/// A deliberately faulty file.
pub fn faulty(name: &str) -> String {
    fs::read_to_string(project("harness/tests/data/faults").join(name)).unwrap()
}

/// A library of this workspace, which cargo built because the tests depend on it.
pub fn built(name: &str) -> String {
    Path::new(JUDGE).with_file_name(format!("deps/lib{name}.so")).display().to_string()
}

/// A solver on 1..10, with `top` among the contest's keys and `more` after the problem's.
pub fn contest(top: &str, more: &str) -> String {
    format!(
        "name = \"Cup\"\n{top}\n[[problem]]\nid = \"guess\"\nrole = \"solver\"\nmin = 1\nmax = 10\n{TIERS}\n{more}\n"
    )
}

/// A solver's contest on 1..10 with these `keys`, and a tier of one point for each of `conditions`.
pub fn with_tiers(keys: &str, conditions: &[&str]) -> String {
    let tiers: Vec<String> =
        conditions.iter().map(|condition| format!("{{ points = 1, {condition} }}")).collect();
    contest("", keys).replace(TIERS, &format!("tiers = [{}]", tiers.join(", ")))
}

pub fn earned(result: &Value) -> Vec<bool> {
    result["tiers"].as_array().unwrap().iter().map(|tier| tier["earned"] == true).collect()
}

/// The values of these keys, as one list.
pub fn picked(object: &Value, keys: &str) -> Value {
    keys.split(' ').map(|key| object[key].clone()).collect()
}

/// A C solver that runs `body` once it has found the secret, as `guess`, by counting up.
pub fn c_solver(body: &str) -> String {
    format!(
        "#include <stdlib.h>\n#include <time.h>\n#include <unistd.h>\n#include \"guessjudge.h\"\n\
         void gj_solve_v1(const gj_game *game) {{\n int64_t guess = game->min;\n\
         while (gj_check(game, guess) != GJ_CORRECT) guess++;\n {body};\n gj_answer(game, guess);\n}}\n"
    )
}

/// A folder to work in.
pub struct Room(TempDir);

pub struct Ran {
    pub code: Option<i32>,
    pub out: String,
    pub err: String,
}

/// A process of the test's own, which ends with it.
pub struct Running(pub Child);

impl Room {
    pub fn new() -> Room {
        Room(TempDir::new().unwrap())
    }

    /// With `contest.toml`, and a bisection handed in for each of `teams`.
    pub fn with(contest: &str, teams: &[&str]) -> Room {
        let room = Room::new();
        room.write("contest.toml", contest);
        teams
            .iter()
            .for_each(|team| room.write(&format!("submissions/{team}.c"), example("solver.c")));
        room
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), contents).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap_or_else(|error| panic!("{name}: {error}"))
    }

    /// `line` is split as a shell would. The word `guessjudge` is the binary under test.
    pub fn command(&self, line: &str) -> Command {
        let words = shlex::split(line).unwrap();
        let mut words = words.iter().map(|word| if word == "guessjudge" { JUDGE } else { word });
        let mut command = Command::new(words.next().unwrap());
        command.args(words).current_dir(self.0.path()).stdin(Stdio::null());
        command.env("XDG_CACHE_HOME", env!("CARGO_TARGET_TMPDIR")).env_remove("CLICOLOR_FORCE");
        // Cargo sets it, and it slows down the start of every program but a player.
        command.env_remove("LD_LIBRARY_PATH");
        command
    }

    pub fn shell(&self, line: &str) -> Ran {
        Ran::of(&mut self.command(line))
    }

    pub fn judge(&self, arguments: &str) -> Ran {
        self.shell(&format!("guessjudge {arguments}"))
    }

    pub fn start(&self, arguments: &str) -> Running {
        // A suite started in a shell's background would pass SIGINT on as ignored.
        let mut command = self.command(&format!("env --default-signal=INT guessjudge {arguments}"));
        Running(command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap())
    }

    /// Writes a file and checks it.
    pub fn check(&self, name: &str, source: impl AsRef<[u8]>, options: &str) -> Value {
        self.write(name, source);
        self.judge(&format!("check '{name}' --format json {options}")).json()
    }

    pub fn run(&self) -> Value {
        self.judge("run contest.toml --format json").json()
    }

    /// Changes the database behind the judge's back.
    pub fn tamper(&self, statements: &str) {
        let database = rusqlite::Connection::open(self.path("contest.results/results.sqlite"));
        database.unwrap().execute_batch(statements).unwrap();
    }

    /// Builds a library as a contestant would.
    pub fn compile(&self, library: &str, source: &str, flags: &str) {
        self.write("source.c", source);
        fs::create_dir_all(self.path(library).parent().unwrap()).unwrap();
        let include = project("plugin-api/include");
        self.shell(&format!(
            "cc -w -O1 -shared -fPIC -I {} -o '{library}' {flags} source.c",
            include.display()
        ))
        .exits(0);
    }
}

impl Ran {
    pub fn of(command: &mut Command) -> Ran {
        command.output().unwrap_or_else(|error| panic!("cannot run {command:?}: {error}")).into()
    }

    #[track_caller]
    pub fn exits(self, code: i32) -> Ran {
        assert_eq!(self.code, Some(code), "{}{}", self.out, self.err);
        self
    }

    /// Each of `phrases` is on stdout or stderr.
    #[track_caller]
    pub fn says(self, phrases: &[&str]) -> Ran {
        contains(&format!("{}{}", self.out, self.err), phrases);
        self
    }

    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.out)
            .unwrap_or_else(|error| panic!("{error}: {}{}", self.out, self.err))
    }
}

impl From<Output> for Ran {
    fn from(Output { status, stdout, stderr }: Output) -> Ran {
        Ran {
            code: status.code(),
            out: String::from_utf8(stdout).unwrap(),
            err: String::from_utf8_lossy(&stderr).into(),
        }
    }
}

impl Running {
    pub fn finish(mut self) -> Ran {
        let text = |pipe: Option<&mut dyn std::io::Read>| {
            pipe.map(|pipe| std::io::read_to_string(pipe).unwrap()).unwrap_or_default()
        };
        let out = text(self.0.stdout.as_mut().map(|pipe| pipe as _));
        let err = text(self.0.stderr.as_mut().map(|pipe| pipe as _));
        Ran { code: self.0.wait().unwrap().code(), out, err }
    }

    /// Its children, or with `generations` of 2 its grandchildren.
    pub fn descendants(&self, generations: usize) -> Vec<u32> {
        (0..generations).fold(vec![self.0.id()], |parents, _| {
            let processes = fs::read_dir("/proc").unwrap().flatten();
            let ids = processes.filter_map(|entry| entry.file_name().to_str()?.parse().ok());
            ids.filter(|&id| parent_of_living(id).is_some_and(|parent| parents.contains(&parent)))
                .collect()
        })
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

pub fn parent_of_living(process: u32) -> Option<u32> {
    stat_of_living(process, 4)
}

/// In hundredths of a second, outside the kernel.
pub fn cpu_of_living(process: u32) -> Option<u32> {
    stat_of_living(process, 14)
}

/// `field` is numbered as in proc_pid_stat(5).
fn stat_of_living(process: u32, field: usize) -> Option<u32> {
    let stat = fs::read_to_string(format!("/proc/{process}/stat")).ok()?;
    let mut fields = stat.rsplit(')').next()?.split_whitespace();
    fields.next().filter(|state| !["Z", "X"].contains(state))?;
    fields.nth(field - 4)?.parse().ok()
}

/// Only for a process that the test started, or one that descends from it.
pub fn signal(process: u32, signal: rustix::process::Signal) {
    let _ = rustix::process::kill_process(
        rustix::process::Pid::from_raw(process as i32).unwrap(),
        signal,
    );
}

/// Waits for a condition. The deadline only keeps a broken test from hanging, and allows for a
/// worker that builds Go's standard library on a busy machine.
#[track_caller]
pub fn eventually<T>(what: &str, mut look: impl FnMut() -> Option<T>) -> T {
    let deadline = Instant::now() + Duration::from_secs(480);
    while Instant::now() < deadline {
        if let Some(found) = look() {
            return found;
        }
        std::thread::sleep(Duration::from_millis(10));
    }
    panic!("gave up waiting for {what}")
}

#[track_caller]
pub fn contains(text: &str, phrases: &[&str]) {
    for phrase in phrases {
        assert!(text.contains(phrase), "{phrase:?} is not in:\n{text}");
    }
}

#[track_caller]
pub fn lacks(text: &str, phrases: &[&str]) {
    for phrase in phrases {
        assert!(!text.contains(phrase), "{phrase:?} is in:\n{text}");
    }
}

#[track_caller]
pub fn has_verdict(result: &Value, verdict: &str, phrases: &[&str]) {
    assert_eq!(result["verdict"], verdict, "{}", result["message"]);
    contains(result["message"].as_str().unwrap_or_default(), phrases);
}

/// Points, worst game and total.
pub fn figures(result: &Value) -> [Option<u64>; 3] {
    ["points", "worst", "total"].map(|key| result[key].as_u64())
}

#[track_caller]
pub fn team<'a>(board: &'a Value, id: &str) -> &'a Value {
    let rows = board["standings"].as_array().unwrap();
    rows.iter().find(|row| row["team"] == id).unwrap_or_else(|| panic!("no team {id} in {board:#}"))
}

#[track_caller]
pub fn result_of<'a>(board: &'a Value, id: &str) -> &'a Value {
    &team(board, id)["problems"]["guess"]
}

pub fn without_usage(value: Value) -> Value {
    without("usage", value)
}

/// Takes a key out at every depth.
pub fn without(key: &str, mut value: Value) -> Value {
    match &mut value {
        Value::Object(fields) => {
            fields.remove(key);
            fields.values_mut().for_each(|field| *field = without(key, field.take()));
        }
        Value::Array(items) => items.iter_mut().for_each(|item| *item = without(key, item.take())),
        _ => {}
    }
    value
}

/// A contest with a player for most verdicts, none of them near a limit.
pub fn mixed_contest() -> Room {
    let room = Room::with(
        &contest(
            "seed = \"mixed\"",
            "[problem.limits]\ntime = \"100ms\"\nmemory = \"32MiB\"\nqueries = 50",
        ),
        &["bisects"],
    );
    for (name, body) in [
        ("counts", ""),
        ("naps", "usleep(20000)"),
        ("errs", "guess += guess == 7"),
        ("crashes", "printf(\"at %d\", (int)guess); if (guess > 3) abort()"),
        ("chatters", "for (int n = 0; guess == 5 && n < 99; n++) gj_check(game, n)"),
        ("floods", "for (int n = 0; guess == 5 && n < 2048; n++) printf(\"%1023d\\n\", n)"),
        ("spins", "while (guess == 5 && clock() < 5 * CLOCKS_PER_SEC) {}"),
        ("sleeps", "if (guess == 5) sleep(20)"),
        ("misspells", "this is not C"),
    ] {
        room.write(&format!("submissions/{name}.c"), c_solver(body));
    }
    room.write("submissions/python.py", example("solver.py"));
    room.write("submissions/empty.so", "");
    room
}
