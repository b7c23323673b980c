//! Loads the submission, and turns calls of the C ABI into frames.

use std::convert::Infallible;
use std::ffi::{CStr, OsString, c_char, c_void};
use std::mem::{ManuallyDrop, MaybeUninit};
use std::path::PathBuf;
use std::{ptr, slice};

use guessjudge_api::abi::{self, GjGame, GjRules, GjTurn};
use libloading::os::unix::Library;

use super::frames::{end, ready, send, transfer};
use super::program::CommandLine;
use super::{branching, java, last_words, output, program};
use crate::rules::{KEPT_SENTENCE, Range, Role};
use crate::sandbox::protocol::channel::{ruling, tag};
use crate::sandbox::protocol::setup::{AWAIT_RUNTIME, CODE, EntryPoint, LaunchSetup, REPLIES};

/// Deep binding keeps a contestant's own `step` or `random` from becoming the C library's.
pub const BINDING: i32 = libc::RTLD_NOW | libc::RTLD_DEEPBIND;

#[repr(C)]
struct GameWithRules(GjGame, GjRules);

/// Where the submission's library is, and how it is loaded and called. All this is made before the
/// fork, since each game would pay a page fault for every part of our binary that it ran.
pub struct Plugin {
    path: PathBuf,
    /// With a null byte at its end, so that the loader needs no copy.
    terminated_path: OsString,
    binding: i32,
    command_line: CommandLine,
}

impl Plugin {
    pub fn new(path: PathBuf, binding: i32, setup: &LaunchSetup) -> Plugin {
        let mut terminated_path = path.clone().into_os_string();
        terminated_path.push("\0");
        Plugin { path, terminated_path, binding, command_line: CommandLine::new(setup) }
    }

    /// The one that comes with each request to fork.
    pub fn from_the_judge(setup: &LaunchSetup) -> Plugin {
        Plugin::new(CODE.into(), BINDING, setup)
    }
}

#[unsafe(link_section = "gj_player")]
pub fn play(setup: &LaunchSetup, plugin: &Plugin) -> ! {
    if let Some(jvm) = &setup.jvm {
        java::play(jvm, &plugin.path);
    }
    if setup.is_script {
        program::run_script(&plugin.command_line);
    }
    let mut landing = MaybeUninit::uninit();
    // SAFETY: this function never returns, and `load_and_play` is inlined into it.
    unsafe { last_words::catch_thread_exit(landing.as_mut_ptr()) };
    // SAFETY: from here on the submission runs, and may do anything to this process. That is what
    // the process is for.
    let Err(error) = unsafe { load_and_play(setup, plugin) };
    // The loader's own words are the error's source.
    let cause = std::error::Error::source(&error).unwrap_or(&error).to_string();
    let path = plugin.path.to_string_lossy();
    end(
        tag::LOAD_FAILED,
        cause.replace(&format!("{path}: "), "").replace(&*path, "the library").as_bytes(),
    )
}

/// Returns only if the library does not load, or lacks a function.
#[inline(always)]
unsafe fn load_and_play(
    setup: &LaunchSetup,
    plugin: &Plugin,
) -> Result<Infallible, libloading::Error> {
    let is_solver = setup.entry_point == EntryPoint::Player(Role::Solver);
    let game = GjGame {
        size: size_of::<GameWithRules>() as u32,
        min: setup.range.min,
        max: setup.range.max,
        seed: setup.seed,
        host: ptr::null_mut(),
        check: is_solver.then_some(check),
        answer: is_solver.then_some(answer),
    };
    let whole = GameWithRules(game, GjRules::new(setup.rules.0, setup.rules.1, setup.rules.2));
    let game = (&raw const whole).cast::<GjGame>();
    // SAFETY: see `play`. The types are those of the header.
    unsafe {
        // It is never unloaded, which would run its destructors after the game.
        let library =
            ManuallyDrop::new(Library::open(Some(&plugin.terminated_path), plugin.binding)?);
        if setup.awaits_runtime {
            library.get::<unsafe extern "C" fn()>(AWAIT_RUNTIME)?();
        }
        if setup.entry_point == EntryPoint::Program {
            return program::run(&library, setup, &plugin.command_line);
        }
        if setup.entry_point == EntryPoint::Referee {
            rule_on_turns(*library.get(abi::REFEREE)?, setup.range);
        }
        if is_solver {
            let solve = library.get::<abi::Solve>(abi::SOLVE)?;
            ready();
            solve(game);
            end(tag::FINISHED, b"");
        }
        play_guesser(game, *library.get(abi::GUESSER_START)?, *library.get(abi::GUESSER_NEXT)?)
    }
}

#[inline(always)]
unsafe fn play_guesser(game: *const GjGame, start: abi::GuesserStart, next: abi::GuesserNext) -> ! {
    ready();
    // SAFETY: see `play`.
    let state = unsafe { start(game) };
    let (mut reply, mut guess) = (abi::GJ_NO_REPLY, 0);
    loop {
        // SAFETY: see `play`.
        match unsafe { next(state, reply, &raw mut guess) } {
            0 => end(tag::FINISHED, b""),
            1 => reply = check(ptr::null_mut(), guess),
            other => {
                let name = abi::GUESSER_NEXT.to_string_lossy();
                let fault = format!("returned {other} from `{name}`, which must return 1 or 0");
                end(tag::CRASHED, fault.as_bytes())
            }
        }
    }
}

#[inline(never)]
unsafe fn rule_on_turns(referee: abi::Referee, range: Range) -> ! {
    ready();
    let mut guesses = Vec::new();
    loop {
        let mut request = [0i64; 3];
        // SAFETY: reads one request into `request`.
        transfer(|| unsafe {
            libc::read(REPLIES, request.as_mut_ptr().cast(), size_of_val(&request))
        });
        let [secret, guess, earlier] = request;
        guesses.truncate(earlier as usize);
        guesses.push(guess);
        let mut turn = GjTurn::new(range.min, range.max, secret, &guesses);
        // SAFETY: see `play`. A text or a foul that is no C string is the referee's crash.
        let [text, foul] = unsafe {
            referee(&raw mut turn);
            [turn.text, turn.foul].map(|at| if at.is_null() { c"" } else { CStr::from_ptr(at) })
        };
        output::flush_stdout();
        send(tag::RULING, &ruling(turn.cost, turn.reply, text.to_bytes(), foul.to_bytes()));
    }
}

#[unsafe(link_section = "gj_player")]
extern "C" fn check(_host: *mut c_void, guess: i64) -> i32 {
    // The judge may end the game on any guess.
    output::flush_stdout();
    if branching::is_on() {
        return branching::ask(guess);
    }
    send(tag::GUESS, &guess.to_le_bytes());
    let mut reply = 0i32;
    // SAFETY: reads one reply into `reply`.
    transfer(|| unsafe { libc::read(REPLIES, (&raw mut reply).cast(), size_of::<i32>()) });
    reply
}

#[unsafe(link_section = "gj_player")]
unsafe extern "C" fn answer(_host: *mut c_void, text: *const c_char, length: usize) {
    if text.is_null() {
        end(tag::ANSWER, b"");
    }
    // SAFETY: the player's own claim; a false one is its crash.
    end(tag::ANSWER, unsafe { slice::from_raw_parts(text.cast(), length.min(KEPT_SENTENCE + 1)) })
}
