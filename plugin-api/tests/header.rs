//! Holds the headers and `abi` together: the compiler checks Rust's figures against them,
//! and against the header of the first release.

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
    source += &asserted(&facts);
    source
}

fn later_assertions() -> String {
    let facts = [
        ("sizeof(gj_rules)", size_of::<GjRules>() as i64),
        ("offsetof(gj_rules, kind)", offset_of!(GjRules, kind) as i64),
        ("offsetof(gj_rules, lies)", offset_of!(GjRules, lies) as i64),
        ("offsetof(gj_rules, too_high_limit)", offset_of!(GjRules, too_high_limit) as i64),
        ("sizeof(gj_turn)", size_of::<GjTurn>() as i64),
        ("offsetof(gj_turn, min)", offset_of!(GjTurn, min) as i64),
        ("offsetof(gj_turn, max)", offset_of!(GjTurn, max) as i64),
        ("offsetof(gj_turn, secret)", offset_of!(GjTurn, secret) as i64),
        ("offsetof(gj_turn, guesses)", offset_of!(GjTurn, guesses) as i64),
        ("offsetof(gj_turn, count)", offset_of!(GjTurn, count) as i64),
        ("offsetof(gj_turn, reply)", offset_of!(GjTurn, reply) as i64),
        ("offsetof(gj_turn, cost)", offset_of!(GjTurn, cost) as i64),
        ("offsetof(gj_turn, foul)", offset_of!(GjTurn, foul) as i64),
        ("offsetof(gj_turn, text)", offset_of!(GjTurn, text) as i64),
        ("GJ_COLDER", GJ_COLDER.into()),
        ("GJ_SAME", GJ_SAME.into()),
        ("GJ_HOTTER", GJ_HOTTER.into()),
        ("GJ_HIGHER_LOWER", GJ_HIGHER_LOWER.into()),
        ("GJ_LIAR", GJ_LIAR.into()),
        ("GJ_HOT_COLD", GJ_HOT_COLD.into()),
        ("GJ_REFEREED", GJ_REFEREED.into()),
    ];
    let referee = REFEREE.to_str().unwrap();
    format!(
        "#include \"guessjudge_referee.h\"\nvoid (*referee)(gj_turn *) = {referee};\n{}",
        asserted(&facts)
    )
}

fn asserted(facts: &[(&str, i64)]) -> String {
    let line = |(expression, value): &_| {
        format!("static_assert({expression} == {value}, \"{expression}\");\n")
    };
    facts.iter().map(line).collect()
}

fn compiles(folder: &str, source: &str) {
    for (compiler, language) in [("cc", "c"), ("c++", "c++")] {
        let mut child = Command::new(compiler)
            .args(["-fsyntax-only", "-Wall", "-Wextra", "-Werror", "-pedantic"])
            .args(["-I", &format!("{}/{folder}", env!("CARGO_MANIFEST_DIR"))])
            .args(["-x", language, "-"])
            .stdin(Stdio::piped())
            .spawn()
            .expect("the tests need a C and a C++ compiler");
        let mut input = child.stdin.take().unwrap();
        input.write_all(source.as_bytes()).unwrap();
        drop(input);
        assert!(child.wait().unwrap().success(), "{compiler} disagrees");
    }
}

#[test]
fn the_headers_have_the_layout_of_the_rust_types_in_c_and_cpp() {
    compiles("include", &(assertions() + &later_assertions()));
}

#[test]
fn so_has_the_released_header() {
    compiles("tests/released", &assertions());
}
