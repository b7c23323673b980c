//! Says in a sentence which figure decided between two teams on equal points.

use super::words::decimal;
use crate::common::text;
use crate::standings::{Decision, Figure};

pub fn in_words(Decision { own, other }: Decision) -> String {
    let side = if own < other { "ahead of the next" } else { "behind the one above" };
    let by = match own {
        Figure::Solved(_) => "problems with every game won",
        Figure::NotReproducible(_) => "players that are not reproducible",
        Figure::Strange(_) => "strange guesses",
        Figure::WorstExcess(_) => "the worst game's excess",
        Figure::MeanExcess(_) => "the mean's excess",
        Figure::Submitted(_) => "the time of upload",
    };
    if matches!(own, Figure::Submitted(_)) && value(own) == value(other) {
        return format!("{side} on {by}: {}, by less than a second", value(own));
    }
    format!("{side} on {by}: {} against {}", value(own), value(other))
}

fn value(figure: Figure) -> String {
    match figure {
        Figure::Solved(solved) => solved.0.to_string(),
        Figure::NotReproducible(count) | Figure::Strange(count) | Figure::WorstExcess(count) => {
            count.to_string()
        }
        Figure::MeanExcess(billionths) => decimal(billionths as f64 / 1e9, 6),
        Figure::Submitted(Some(time)) => text::time(time),
        Figure::Submitted(None) => "in advance".into(),
    }
}

#[test]
fn two_uploads_in_one_second_are_not_shown_as_equal() {
    let at = |millisecond| Figure::Submitted(jiff::Timestamp::from_millisecond(millisecond).ok());
    let words = |other| in_words(Decision { own: at(100), other: at(other) });
    assert!(words(900).ends_with("by less than a second"), "{}", words(900));
    assert!(words(1900).contains(" against "), "{}", words(1900));
}
