//! Holds `guessjudge.h` and `abi` together: the compiler checks Rust's figures against the header.

use std::io::Write;
use std::mem::offset_of;
use std::process::{Command, Stdio};

use guessjudge_api::abi::*;

fn assertions() -> String {
    let facts = [
        ("sizeof(gj_game)", size_of::<GjGame>() as i64),
        ("sizeof(((gj_game *)0)->size)", size_of::<u32>() as i64),
        ("offsetof(gj_game, size)", offset_of!(GjGame, size) as i64),
        ("offsetof(gj_game, min)", offset_of!(GjGame, min) as i64),
        ("offsetof(gj_game, max)", offset_of!(GjGame, max) as i64),
        ("offsetof(gj_game, seed)", offset_of!(GjGame, seed) as i64),
        ("offsetof(gj_game, host)", offset_of!(GjGame, host) as i64),
        ("offsetof(gj_game, check)", offset_of!(GjGame, check) as i64),
        ("offsetof(gj_game, answer)", offset_of!(GjGame, answer) as i64),
        ("GJ_TOO_LOW", GJ_TOO_LOW.into()),
        ("GJ_CORRECT", GJ_CORRECT.into()),
        ("GJ_TOO_HIGH", GJ_TOO_HIGH.into()),
        ("GJ_NO_REPLY", GJ_NO_REPLY.into()),
    ];
    let [solve, start, next] =
        [SOLVE, GUESSER_START, GUESSER_NEXT].map(|name| name.to_str().unwrap());
    let mut source = format!(
        "#include <assert.h>
         #include \"guessjudge.h\"
         void (*solve)(const gj_game *) = {solve};
         void *(*start)(const gj_game *) = {start};
         int32_t (*next)(void *, int32_t, int64_t *) = {next};\n"
    );
    for (expression, value) in facts {
        source += &format!("static_assert({expression} == {value}, \"{expression}\");\n");
    }
    source
}

#[test]
fn the_header_has_the_layout_of_the_rust_types_in_c_and_cpp() {
    for (compiler, language) in [("cc", "c"), ("c++", "c++")] {
        let mut child = Command::new(compiler)
            .args(["-fsyntax-only", "-Wall", "-Wextra", "-Werror", "-pedantic"])
            .args(["-I", concat!(env!("CARGO_MANIFEST_DIR"), "/include")])
            .args(["-x", language, "-"])
            .stdin(Stdio::piped())
            .spawn()
            .expect("the tests need a C and a C++ compiler");
        let mut input = child.stdin.take().unwrap();
        input.write_all(assertions().as_bytes()).unwrap();
        drop(input);
        assert!(child.wait().unwrap().success(), "{compiler} disagrees");
    }
}
