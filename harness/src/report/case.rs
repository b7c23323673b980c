//! An auditor's case, with the two lists side by side.

use crate::common::text::count;
use crate::rules::{Move, PlayedCase, Verdict};

/// In place of a table with no row.
pub const NO_GUESS: &str =
    "The generator finishes before its first guess, so the right list is [].";
const SECOND_CALL: &str = "The first call with this case was right, and the second was not. Each call must start afresh: keep nothing in a global variable or a default argument.";
const MARK: &str = "'!'";
const END: &str = "'!!!'";

pub struct Comparison {
    pub title: String,
    /// All, or those around the parting.
    pub rows: Vec<Row>,
    pub rule_at_stake: Option<String>,
}

pub struct Row {
    /// Counted from 1.
    pub number: usize,
    /// Each is empty where its list has ended.
    pub right: String,
    pub returned: String,
    /// It is the first that differs.
    pub is_parting: bool,
}

pub fn witness_title(played: &PlayedCase) -> &'static str {
    if played.ending.verdict.stops_submission() {
        "The case that passed the limit"
    } else {
        "The shortest lost case"
    }
}

pub fn group_title(played: &PlayedCase) -> String {
    format!("The shortest lost case of {}", played.case.group().name())
}

impl Comparison {
    pub fn of(PlayedCase { case, conduct, ending, .. }: &PlayedCase) -> Comparison {
        let (right, returned) = (case.items(), &conduct.items);
        let has_list = matches!(ending.verdict, Verdict::Ok | Verdict::WrongAnswer)
            && conduct.instead.is_none();
        let parting = if has_list { case.parting(returned) } else { None };
        let row = |place: usize| Row {
            number: place + 1,
            right: right.get(place).map(|item| item.0.clone()).unwrap_or_default(),
            returned: returned.get(place).cloned().unwrap_or_default(),
            is_parting: parting == Some(place),
        };
        let rule_at_stake = if conduct.is_second_call {
            Some(SECOND_CALL.into())
        } else {
            parting.map(|place| rule_at_stake(&right[..place], &right[place..], &returned[place..]))
        };
        Comparison {
            title: format!(
                "{}, secret {}, guesses [{}] (a case of {})",
                case.range,
                case.secret,
                case.guesses_in_brief(", "),
                case.group().name()
            ),
            rows: case.shown_places(returned).map(row).collect(),
            rule_at_stake,
        }
    }
}

impl Row {
    /// What stands beside the row in which the lists part.
    pub fn remark(&self) -> &'static str {
        if self.returned.is_empty() { "your list ends too soon" } else { "they part here" }
    }
}

/// Both lists begin with `shared`. Then the right one goes on with `due`, and the other with `given`.
fn rule_at_stake(shared: &[(String, Move)], due: &[(String, Move)], given: &[String]) -> String {
    let given_at = |place: usize| given.get(place).map(String::as_str);
    let last = shared.last().map(|(item, played)| (item.as_str(), played));
    let next = due.first().map(|(item, played)| (item.as_str(), played));
    match (last, next, given_at(0)) {
        (Some((END, _)), ..) => {
            "'!!!' ends the list, whatever else the generator would guess.".into()
        }
        (_, Some((item, _)), Some(other)) if is_in_another_type(item, other) => {
            format!(
                "The list holds each guess as the generator gave it: the number {item}, and not {other}."
            )
        }
        (_, Some((MARK | END, played)), _)
            if given_at(0) != Some(END) || played.reply.is_none() =>
        {
            explain(played)
        }
        (.., Some(END)) => {
            let strikes = shared.iter().chain(due.first()).filter(|(item, _)| item == MARK).count();
            let so_far = count(strikes, "guess is", "guesses are");
            format!(
                "'!!!' follows the third strange guess of a call, and no other. Up to here, {so_far} strange."
            )
        }
        (_, Some((item, played)), Some(MARK))
            if played.broke.is_some() && (given_at(1), given_at(2)) != (Some(item), Some(MARK)) =>
        {
            format!(
                "A strange guess is listed too, and its '!' comes after it. {}",
                explain(played)
            )
        }
        (Some((MARK, played)), _, Some(MARK)) => {
            format!("The guess {} gets one '!', however many rules it breaks.", played.guess)
        }
        (Some((_, played)), _, Some(MARK)) | (None, Some((_, played)), Some(MARK)) => {
            explain(played)
        }
        (_, Some((item, _)), _) => format!(
            "The guess {item} belongs here. Every guess is listed, in its order, until the generator finishes or a third is strange."
        ),
        (_, None, _) => "The generator has finished, so the list ends here.".into(),
    }
}

/// `'2'` or `2.0` for the guess `2`.
fn is_in_another_type(item: &str, other: &str) -> bool {
    other == format!("'{item}'") || other == format!("{item}.0")
}

fn explain(played: &Move) -> String {
    let guess = played.guess;
    let Some(rule) = played.broke else {
        return format!(
            "The guess {guess} is listed, and is not strange: no earlier one was correct, it is in the range, and only the guess just before it can point the way."
        );
    };
    let third = if played.reply.is_none() {
        " It is the third, so '!!!' follows that and ends the list."
    } else {
        ""
    };
    let (name, why) = (rule.name(), rule.explanation());
    format!("The guess {guess} is strange ({name}: {why}), so one '!' follows it.{third}")
}

#[test]
fn the_rule_at_stake_is_the_one_that_was_broken() {
    use crate::rules::{Case, Conduct, Range};

    for (guesses, returned, rule) in [
        (&[2, 5][..], "'2' '5'", "the number 2, and not '2'"),
        (&[2, 5], "2.0 5.0", "the number 2, and not 2.0"),
        (&[7, 8, 9, 5], "7 8 '!' 9 '!' '!!!'", "2 guesses are strange"),
        (&[7, 8, 5], "7 8 '!!!'", "1 guess is strange"),
        (&[7, 7, 7, 7], "7 7 '!' 7 '!' 7 '!!!'", "It is the third"),
        (&[7, 7, 7, 7], "7 7 '!' 7 '!' 7 '!'", "It is the third"),
        (&[7, 7, 7, 7, 5], "7 7 '!' 7 '!' 7 '!' '!!!' 5", "'!!!' ends the list"),
        (&[7, 8, 5], "7 8 5", "8 is strange (not-lower"),
        (&[7, 8, 5], "7 '!' 8 5", "comes after it"),
        (&[7, 8, 5], "7 '!' 5", "is listed too"),
        (&[7, 8, 5], "7 '!' 8 '!' 5", "7 is listed, and is not strange"),
        (&[7, 11, 5], "7 11 '!' '!' 5", "11 gets one '!'"),
        (&[7, 8, 7], "7 8 '!' 7 '!'", "7 is listed, and is not strange"),
        (&[5, 6], "5", "6 belongs here"),
        (&[5], "5 'E'", "has finished"),
    ] {
        let case = Case { range: Range { min: 1, max: 10 }, secret: 5, guesses: guesses.into() };
        let conduct =
            Conduct { items: returned.split(' ').map(Into::into).collect(), ..Conduct::default() };
        let played =
            PlayedCase { ending: case.grade(&conduct), case, conduct, output: String::new() };
        let said = Comparison::of(&played).rule_at_stake.unwrap();
        assert!(said.contains(rule), "{returned}: {said}");
    }
}
