//! In a game that is played again to find a line: a dying player says where it was.

use std::ffi::{CStr, c_int, c_void};
use std::io::Write;
use std::mem;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};

use super::{frames, last_words};
use crate::sandbox::protocol::channel::tag;
use crate::sandbox::protocol::setup::CODE;

const MAX_FRAMES: usize = 100;

/// The frames are kept off the stack: a ruined stack can crash the unwinder, and the handler then
/// runs again.
static FRAMES: [AtomicUsize; MAX_FRAMES] = [const { AtomicUsize::new(0) }; MAX_FRAMES];
static FOUND: AtomicUsize = AtomicUsize::new(0);
static UNWINDING: AtomicBool = AtomicBool::new(false);
static OVERFLOWED: AtomicBool = AtomicBool::new(false);

type Visit = extern "C" fn(*mut c_void, *mut c_void) -> c_int;

unsafe extern "C" {
    fn _Unwind_Backtrace(visit: Visit, argument: *mut c_void) -> c_int;
    fn _Unwind_GetIPInfo(frame: *mut c_void, is_interrupted: *mut c_int) -> usize;
}

pub fn install() {
    last_words::handle_fatal_signals(on_fatal_signal, libc::SA_NODEFER);
}

extern "C" fn on_fatal_signal(signal: c_int, about: *mut libc::siginfo_t, context: *mut c_void) {
    if !UNWINDING.swap(true, Relaxed) {
        // SAFETY: the kernel passes both pointers, and `note` takes no argument.
        unsafe {
            let context = &mut *context.cast();
            OVERFLOWED.store(last_words::is_overflow(signal, context), Relaxed);
            if signal == libc::SIGSEGV {
                undo_wild_call(context, (*about).si_addr().addr());
            }
            if signal == libc::SIGTRAP {
                step_back_into_trap(context);
            }
            _Unwind_Backtrace(note, std::ptr::null_mut());
        }
    }
    // The heap may be ruined too.
    let mut text = [0; 17 * (MAX_FRAMES + 1)];
    let mut rest = &mut text[..];
    let _ = write!(rest, "{}", u8::from(OVERFLOWED.load(Relaxed)));
    for frame in FRAMES.iter().take(FOUND.load(Relaxed)) {
        let _ = write!(rest, " {:x}", frame.load(Relaxed));
    }
    let unused = rest.len();
    frames::send(tag::CRASHED, &text[..text.len() - unused]);
    // SAFETY: takes no pointers.
    unsafe { libc::_exit(0) }
}

/// Keeps a frame if it is the submission's. Any result but 0 stops the unwinder.
extern "C" fn note(frame: *mut c_void, _: *mut c_void) -> c_int {
    // SAFETY: the unwinder passes a frame, and `dladdr` gives a name whenever it succeeds.
    unsafe {
        let (mut is_interrupted, mut object) = (0, mem::zeroed::<libc::Dl_info>());
        let next = _Unwind_GetIPInfo(frame, &raw mut is_interrupted);
        // A return address may already belong to the next line.
        let address = next.wrapping_sub(usize::from(is_interrupted == 0));
        if libc::dladdr(std::ptr::without_provenance(address), &raw mut object) != 0
            && CStr::from_ptr(object.dli_fname).to_bytes() == CODE.as_bytes()
        {
            FRAMES[FOUND.fetch_add(1, Relaxed)].store(address - object.dli_fbase.addr(), Relaxed);
        }
    }
    c_int::from(FOUND.load(Relaxed) == MAX_FRAMES)
}

/// A call through a bad pointer lands where nothing can be unwound, so this steps back into it.
#[cfg(target_arch = "x86_64")]
unsafe fn undo_wild_call(context: &mut libc::ucontext_t, fault: usize) {
    let registers = &mut context.uc_mcontext.gregs;
    let [next, stack] = [libc::REG_RIP, libc::REG_RSP].map(|register| register as usize);
    if registers[next] as usize == fault {
        let top = std::ptr::with_exposed_provenance::<i64>(registers[stack] as usize);
        // SAFETY: if the stack pointer is bad too, the handler runs again.
        registers[next] = unsafe { top.read_unaligned() }.wrapping_sub(1);
        registers[stack] += 8;
    }
}

#[cfg(target_arch = "aarch64")]
unsafe fn undo_wild_call(context: &mut libc::ucontext_t, fault: usize) {
    let registers = &mut context.uc_mcontext;
    if registers.pc as usize == fault {
        registers.pc = registers.regs[30].wrapping_sub(4);
    }
}

/// x86 reports a trap at the instruction after it, which may belong to the next line.
fn step_back_into_trap(_context: &mut libc::ucontext_t) {
    #[cfg(target_arch = "x86_64")]
    {
        _context.uc_mcontext.gregs[libc::REG_RIP as usize] -= 1;
    }
}
