//! A Java starter for one problem. A program is not told which game it plays, so its text must fit.

use guessjudge_api::abi::{GJ_CORRECT, GJ_HOT_COLD, GJ_HOTTER, GJ_TOO_HIGH};

use crate::rules::{GamePlan, Role};

const TEMPLATE: &str = include_str!("../../assets/starters/Player.java.in");

const HALVE: &str = "// Halve the open range with each guess.
        long guess = low + ((high - low) >>> 1);
        for (String reply = ask(guess); !reply.equals(@CORRECT@); reply = ask(guess)) {
            if (reply.equals(@TOO_HIGH@)) {
                high = guess - 1;
            } else {
                low = guess + 1;
            }
            guess = low + ((high - low) >>> 1);
        }";
const COUNT_UP: &str = "// Counting up is slow, but it breaks no rule.
        long guess = low;
        while (!ask(guess).equals(@CORRECT@) && guess < high) {
            guess++;
        }";
const WALK_UP: &str = "// Walk up for as long as that is hotter.
        long guess = low;
        ask(guess);
        while (guess < high && ask(guess + 1).equals(@HOTTER@)) {
            guess++;
        }";

pub fn for_problem(play: &GamePlan) -> String {
    let words = play.programs.clone().unwrap_or_default();
    let rules = play.game.for_player();
    let search = if rules == Default::default() {
        HALVE
    } else if rules.kind == GJ_HOT_COLD {
        WALK_UP
    } else {
        COUNT_UP
    };
    let opening = match words.opening_line(play.range) {
        Some(_) => "IN.readLine(); // The opening line.",
        None => "// This problem sends no opening line.",
    };
    let end = match play.role {
        Role::Guesser => "// A guesser only has to exit.",
        _ => "System.out.println(\"! \" + guess);",
    };
    // JSON's strings are Java's too.
    let literal = |reply| serde_json::Value::from(words.reply_line(&play.game, reply)).to_string();
    TEMPLATE
        .replace("@OPENING@", opening)
        .replace("@MIN@", &play.range.min.to_string())
        .replace("@MAX@", &play.range.max.to_string())
        .replace("@END@", end)
        .replace("@SEARCH@", search)
        .replace("@CORRECT@", &literal(GJ_CORRECT))
        .replace("@TOO_HIGH@", &literal(GJ_TOO_HIGH))
        .replace("@HOTTER@", &literal(GJ_HOTTER))
}
