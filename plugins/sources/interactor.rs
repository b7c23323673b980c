//! An interactor: a treasure lies on a square board, whose side the player reads first.
//!
//! `? X Y` asks how many steps away the treasure is, and `! X Y` digs. Both count from 0.
//! It is called as `interactor INPUT ANSWER FEEDBACK_DIR/`, and INPUT holds the secret.

use std::io::{BufRead, Read};
use std::path::Path;
use std::{env, fs, io, process};

// Any other status is the interactor's own fault.
const WIN: i32 = 42;
const WRONG_ANSWER: i32 = 43;
const SIDE: u32 = 8;
const LONGEST_LINE: usize = 200;
const NO_MOVE: &str = "a line must be like `? 2 5` or `! 2 5`";

fn main() -> io::Result<()> {
    let arguments: Vec<String> = env::args().collect();
    let secret = fs::read_to_string(&arguments[1])?.trim().parse().expect("the secret is a square");
    if let Err(message) = play(secret) {
        fs::write(Path::new(&arguments[3]).join("teammessage.txt"), message)?;
        process::exit(WRONG_ANSWER);
    }
    process::exit(WIN)
}

fn play(secret: u32) -> Result<(), &'static str> {
    println!("{SIDE}");
    loop {
        // The judge counts queries by lines, so take one move from each line.
        let mut line = String::new();
        match io::stdin().lock().take(LONGEST_LINE as u64).read_line(&mut line) {
            Ok(0) => return Err("the program ended without digging"),
            Ok(LONGEST_LINE) | Err(_) => return Err(NO_MOVE),
            Ok(_) => {}
        }
        let words: Vec<&str> = line.split_ascii_whitespace().collect();
        let [kind @ ("?" | "!"), x, y] = words[..] else { return Err(NO_MOVE) };
        let (Ok(x), Ok(y)) = (x.parse::<u32>(), y.parse::<u32>()) else { return Err(NO_MOVE) };
        if x >= SIDE || y >= SIDE {
            return Err("that square is not on the board");
        }
        let steps = x.abs_diff(secret % SIDE) + y.abs_diff(secret / SIDE);
        if kind == "!" {
            return if steps == 0 { Ok(()) } else { Err("the treasure is not there") };
        }
        println!("{steps}");
    }
}
