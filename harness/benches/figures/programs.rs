//! What a player costs that talks in lines.

use crate::support::*;
use crate::tools::*;

pub fn against_functions() {
    let (room, core) = (Room::new(), on_core(0));
    let path = plain_path(&room);
    for (name, extension) in [("C", "c"), ("Python", "py")] {
        let program = built_example(&room, &format!("solver_program.{extension}"));
        let function = built_example(&room, &format!("solver.{extension}"));
        let check =
            |file| timed(&room, &format!("{path} {core} guessjudge check {file} --no-branching"));
        report(
            &format!("a {name} program / a function player, game by game"),
            paired(15, || check(&program), || check(&function)),
            "x",
            Goal::AtMost(1.25),
        );
    }
}

pub fn java() {
    const SECRETS: u32 = 40;
    let (room, core) = (with_yardsticks(Room::new()), on_core(0));
    room.write("Player.java", include_str!("Player.java"));
    room.shell("javac Player.java").exits(0);
    let words = r#"programs={too_high="1",too_low="-1",correct="0"}"#;
    let check = format!(
        "{core} guessjudge check Player.java --role guesser --max {SECRETS} --set '{words}'"
    );
    let plain = format!("{core} ./baseline {SECRETS} java Player");
    report(
        "check of a Java program / plain `java` for each secret",
        paired(3, || timed(&room, &check), || timed(&room, &plain)),
        "x",
        Goal::AtMost(1.0),
    );
}
