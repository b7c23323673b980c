//! The bodies of the functions that the macros export.

use std::cell::RefCell;
use std::ffi::{CString, c_char, c_void};
use std::io::Write;
use std::mem::offset_of;
use std::panic::{self, AssertUnwindSafe};
use std::thread::LocalKey;

use crate::abi::{GjGame, GjRules, GjTurn};
use crate::{Answer, Game, Guesser, Reply, Rules, Setup, Turn};

/// # Safety
/// `game` must be the game that the judge passed to a solver.
pub unsafe fn solve<A: Answer>(game: *const GjGame, solver: impl FnOnce(&mut Game) -> A) {
    report_panics_plainly();
    abort_on_panic(|| {
        // SAFETY: the judge keeps the game alive until the process ends.
        let mut game = unsafe { Game::new(&*game, rules_of(game)) };
        let sentence = solver(&mut game).sentence();
        flush_output();
        if let Some(sentence) = sentence {
            game.answer(&sentence);
        }
    });
}

/// # Safety
/// `game` must point to a valid game.
pub unsafe fn guesser_start<G: Guesser>(game: *const GjGame) -> *mut c_void {
    report_panics_plainly();
    // SAFETY: the caller's promise.
    let (game, rules) = unsafe { (&*game, rules_of(game)) };
    let setup = Setup { rules, ..Setup::new(game.min, game.max, game.seed) };
    abort_on_panic(|| Box::into_raw(Box::new(G::start(setup))).cast())
}

/// # Safety
/// `state` must come from `guesser_start::<G>`, and `guess` must be writable.
pub unsafe fn guesser_next<G: Guesser>(state: *mut c_void, reply: i32, guess: *mut i64) -> i32 {
    // SAFETY: the caller's promise.
    let guesser = unsafe { &mut *state.cast::<G>() };
    let Some(next) = abort_on_panic(|| guesser.next(Reply::from_code(reply))) else {
        flush_output();
        return 0;
    };
    // SAFETY: the caller's promise.
    unsafe { guess.write(next) };
    1
}

/// # Safety
/// `raw` must be a turn that the judge passed to a referee.
pub unsafe fn referee(raw: *mut GjTurn, rule: impl FnOnce(&mut Turn)) {
    thread_local! {
        static FOUL: RefCell<CString> = RefCell::default();
        static TEXT: RefCell<CString> = RefCell::default();
    }
    // SAFETY: the caller's promise. No reference is made to the whole turn, which may be shorter.
    let mut turn = unsafe {
        let guesses = std::slice::from_raw_parts((*raw).guesses, (*raw).count);
        Turn::new((*raw).min, (*raw).max, (*raw).secret, guesses)
    };
    if turn.guesses.len() == 1 {
        report_panics_plainly();
    }
    abort_on_panic(|| rule(&mut turn));
    // SAFETY: likewise.
    unsafe {
        (*raw).reply = turn.reply;
        (*raw).cost = turn.cost;
        (*raw).foul = kept_in(&FOUL, turn.foul);
        if (*raw).size as usize > offset_of!(GjTurn, text) {
            (*raw).text = kept_in(&TEXT, turn.text);
        }
    }
}

/// A C string that lasts until the next turn, or null.
fn kept_in(place: &'static LocalKey<RefCell<CString>>, text: Option<String>) -> *const c_char {
    let Some(text) = text else { return std::ptr::null() };
    place.set(CString::new(text.replace('\0', " ")).unwrap_or_default());
    place.with_borrow(|text| text.as_ptr())
}

/// # Safety
/// `game` must point to as many bytes as its `size` says.
unsafe fn rules_of(game: *const GjGame) -> Rules {
    // SAFETY: the caller's promise.
    unsafe {
        let has_rules = (*game).size as usize >= size_of::<GjGame>() + size_of::<GjRules>();
        if has_rules { game.add(1).cast::<GjRules>().read().into() } else { Rules::default() }
    }
}

/// The standard report has a thread id in it, which would make two runs differ.
fn report_panics_plainly() {
    panic::set_hook(Box::new(|panic| {
        flush_output();
        eprintln!("{}", panic.to_string().replacen(":\n", ": ", 1));
    }));
}

fn abort_on_panic<T>(player: impl FnOnce() -> T) -> T {
    panic::catch_unwind(AssertUnwindSafe(player)).unwrap_or_else(|_| std::process::abort())
}

/// The process is killed when the game ends, which would lose an unfinished line.
fn flush_output() {
    let _ = std::io::stdout().flush();
}
