// The judge adds this to the end of a program, so that its library exports a `main`.
#[unsafe(export_name = "main")]
extern "C" fn gj_main() -> ::std::primitive::i32 {
    use ::std::process::{self, ExitCode, Termination};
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
