//! The player's side: loads the submission and turns calls of the C ABI into frames.
//!
//! What every game runs is kept together in the section `gj_player`, since a player pays a page
//! fault for each stretch of this large binary that it touches.

use std::convert::Infallible;
use std::ffi::{CStr, CString, c_char, c_void};
use std::{mem, ptr, slice};

use guessjudge_api::abi::{self, GjGame, GjRules, GjTurn};

use super::channel::{self, tag};
use super::fork_server::{EntryPoint, LaunchSetup, MOVES, PROGRAM, REPLIES};
use super::last_words;
use crate::rules::{KEPT_SENTENCE, Range, Role};

/// Go starts in the background. Its adapter exports this, which returns once that is done.
pub const AWAIT_RUNTIME: &CStr = c"gj_await_runtime";

/// Deep binding keeps a contestant's own `step` or `random` from becoming the C library's.
pub const BINDING: i32 = libc::RTLD_NOW | libc::RTLD_DEEPBIND;

#[repr(C)]
struct GameWithRules(GjGame, GjRules);

/// Copies on the launcher's heap, which a player has mapped already.
pub struct Names {
    program: CString,
    binding: i32,
    solve: CString,
    start: CString,
    next: CString,
}

impl Names {
    pub fn new() -> Names {
        Names::of(PROGRAM.into(), BINDING)
    }

    pub fn of(program: CString, binding: i32) -> Names {
        let [solve, start, next] =
            [abi::SOLVE, abi::GUESSER_START, abi::GUESSER_NEXT].map(CString::from);
        Names { program, binding, solve, start, next }
    }
}

#[unsafe(link_section = "gj_player")]
pub fn play(setup: &LaunchSetup, names: &Names) -> ! {
    let mut landing = mem::MaybeUninit::uninit();
    // SAFETY: this function never returns, and `play_loaded` is inlined into it.
    unsafe { last_words::catch_thread_exit(landing.as_mut_ptr()) };
    // SAFETY: from here on the submission runs, and may do anything to this process. That is what
    // the process is for. The loader's message is a C string.
    let cause = unsafe {
        let library = libc::dlopen(names.program.as_ptr(), names.binding);
        // Never unloaded: that would run destructors after the game.
        if !library.is_null() {
            play_loaded(setup, names, library);
        }
        let cause = libc::dlerror();
        if cause.is_null() { c"an entry point is null" } else { CStr::from_ptr(cause) }
            .to_string_lossy()
    };
    let path = names.program.to_string_lossy();
    end(
        tag::LOAD_FAILED,
        cause.replace(&format!("{path}: "), "").replace(&*path, "the library").as_bytes(),
    )
}

/// The function of that name, as a `T`. `libloading` would cost each game three page faults.
#[inline(always)]
unsafe fn function<T>(library: *mut c_void, name: &CStr) -> Option<T> {
    // SAFETY: the caller gives a library's handle, and a function pointer's type.
    unsafe {
        let address = libc::dlsym(library, name.as_ptr());
        (!address.is_null()).then(|| mem::transmute_copy(&address))
    }
}

/// Returns only if the library lacks a function.
#[inline(always)]
unsafe fn play_loaded(
    setup: &LaunchSetup,
    names: &Names,
    library: *mut c_void,
) -> Option<Infallible> {
    let solver = setup.entry_point == EntryPoint::Player(Role::Solver);
    let rules = GjRules::new(setup.rules.0, setup.rules.1, setup.rules.2);
    let size =
        if rules == GjRules::default() { size_of::<GjGame>() } else { size_of::<GameWithRules>() };
    let game = GjGame {
        size: size as u32,
        min: setup.range.min,
        max: setup.range.max,
        seed: setup.seed,
        host: ptr::null_mut(),
        check: solver.then_some(check),
        answer: solver.then_some(answer),
    };
    let (host, whole) = (game.host, GameWithRules(game, rules));
    let game = (&raw const whole).cast::<GjGame>();
    // SAFETY: see `play`. The types are those of the header.
    unsafe {
        if setup.awaits_runtime {
            function::<unsafe extern "C" fn()>(library, AWAIT_RUNTIME)?();
        }
        if setup.entry_point == EntryPoint::Referee {
            rule_on_turns(function(library, abi::REFEREE)?, setup.range);
        } else if solver {
            let solve = function::<abi::Solve>(library, &names.solve)?;
            ready();
            solve(game);
            end(tag::FINISHED, b"");
        }
        let start = function::<abi::GuesserStart>(library, &names.start)?;
        let next = function::<abi::GuesserNext>(library, &names.next)?;
        ready();
        let state = start(game);
        let (mut reply, mut guess) = (abi::GJ_NO_REPLY, 0);
        loop {
            match next(state, reply, &raw mut guess) {
                0 => end(tag::FINISHED, b""),
                1 => reply = check(host, guess),
                other => {
                    let name = abi::GUESSER_NEXT.to_string_lossy();
                    end(
                        tag::CRASHED,
                        format!("returned {other} from `{name}`, which must return 1 or 0")
                            .as_bytes(),
                    )
                }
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
        // SAFETY: see `play`. A foul that is no C string is the referee's crash.
        let foul = unsafe {
            referee(&raw mut turn);
            if turn.foul.is_null() { c"" } else { CStr::from_ptr(turn.foul) }
        };
        last_words::flush_output();
        send(
            tag::RULING,
            &[&turn.cost.to_le_bytes()[..], &turn.reply.to_le_bytes(), foul.to_bytes()].concat(),
        );
    }
}

#[inline(always)]
fn ready() {
    let mut spent = libc::timespec { tv_sec: 0, tv_nsec: 0 };
    // SAFETY: fills in `spent`. The raw call spares every game the pages of the vDSO.
    unsafe {
        libc::syscall(libc::SYS_clock_gettime, libc::CLOCK_PROCESS_CPUTIME_ID, &raw mut spent)
    };
    send(tag::READY, &(spent.tv_sec * 1_000_000_000 + spent.tv_nsec).to_le_bytes());
}

#[unsafe(link_section = "gj_player")]
extern "C" fn check(_host: *mut c_void, guess: i64) -> i32 {
    // The judge may end the game on any guess.
    last_words::flush_output();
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

/// Sends a last frame, then waits to be measured and killed.
#[unsafe(link_section = "gj_player")]
pub fn end(tag: u8, payload: &[u8]) -> ! {
    last_words::flush_all_output();
    send(tag, payload);
    wait_for_the_end()
}

#[unsafe(link_section = "gj_player")]
pub fn send(tag: u8, payload: &[u8]) {
    channel::encode(tag, payload, |frame| {
        // SAFETY: writes the bytes of `frame`. A pipe takes so few all at once.
        transfer(|| unsafe { libc::write(MOVES, frame.as_ptr().cast(), frame.len()) });
    });
}

#[inline(always)]
fn transfer(mut call: impl FnMut() -> isize) {
    loop {
        match call() {
            1.. => return,
            -1 if std::io::Error::last_os_error().kind() == std::io::ErrorKind::Interrupted => {}
            _ => break,
        }
    }
    // The submission has closed half of the channel. Close the other, so the judge notices.
    // SAFETY: nothing uses the descriptor again.
    unsafe { libc::close(MOVES) };
    wait_for_the_end()
}

#[unsafe(link_section = "gj_player")]
fn wait_for_the_end() -> ! {
    loop {
        // SAFETY: takes no arguments.
        unsafe { libc::pause() };
    }
}
