// The judge adds this to the end of a program, so that its library exports a `main`.
#[unsafe(export_name = "main")]
extern "C" fn gj_main(count: ::std::ffi::c_int, words: gj_arguments::Words) -> ::std::ffi::c_int {
    use ::std::process::{self, ExitCode, Termination};
    gj_arguments::replace(count, words);
    ::std::panic::set_hook(::std::boxed::Box::new(|panic| {
        let words = ::std::string::ToString::to_string(panic);
        ::std::eprintln!("{}", words.replacen('\n', " ", 1));
    }));
    let code = match ::std::panic::catch_unwind(|| Termination::report(main())) {
        ::std::result::Result::Ok(code) => code,
        ::std::result::Result::Err(_) => process::abort(),
    };
    let mut status: ::std::primitive::u8 = 0;
    while status < 255 && ExitCode::from(status) != code {
        status += 1;
    }
    process::exit(status as _)
}

/// `std::env::args` reads the list that the loader gives to constructors, which is the process's own.
mod gj_arguments {
    use ::std::ffi::{c_char, c_int};
    use ::std::sync::atomic::{AtomicI32, AtomicPtr, Ordering::Relaxed};

    pub type Words = *mut *mut c_char;

    static COUNT: AtomicI32 = AtomicI32::new(0);
    static WORDS: AtomicPtr<*mut c_char> = AtomicPtr::new(::std::ptr::null_mut());

    #[used]
    #[unsafe(link_section = ".init_array")]
    static CONSTRUCTOR: extern "C" fn(c_int, Words) = remember;

    extern "C" fn remember(count: c_int, words: Words) {
        COUNT.store(count, Relaxed);
        WORDS.store(words, Relaxed);
    }

    pub fn replace(count: c_int, words: Words) {
        if count <= COUNT.load(Relaxed) {
            // SAFETY: both lists end in a null pointer, and the process's is no shorter.
            unsafe { words.copy_to(WORDS.load(Relaxed), count as usize + 1) }
        }
    }
}
