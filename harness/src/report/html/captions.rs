//! The sentences that say how to read a chart.

use super::charts::{Costs, Tree};
use crate::report::words;
use crate::standings::Score;

pub fn of_costs(chart: &Costs, score: &Score) -> String {
    let mut sentences = Vec::new();
    if score.problem.play.game.lies() > 0 {
        sentences.push("A secret counts as its longest game, over every way to lie.".into());
    }
    if chart.games_per_bar > 1 {
        let worst = words::worst(score.problem);
        sentences.push(format!(
            "Each bar is the {worst} of {} neighbouring secrets.",
            chart.games_per_bar
        ));
    }
    let has_optimum = score.optimum().worst.is_some();
    if score.summary.counts.lost > 0 {
        sentences.push(
            "A dot under a bar marks a lost game, which earns nothing however short it is.".into(),
        );
    } else if has_optimum && chart.beyond.is_empty() {
        sentences.push("No game rises above the dashed line.".into());
    } else if has_optimum {
        sentences.push(
            "What rises above the dashed line is wasted: the best player never needs more.".into(),
        );
    }
    sentences.join(" ")
}

pub fn of_tree(chart: &Tree, score: &Score) -> String {
    let game = &score.problem.play.game;
    let mut caption = if score.problem.referee.is_some() {
        String::from("Each step down is a query, with a branch for each reply.")
    } else {
        let (left, right) = (game.reply_in_words(1), game.reply_in_words(-1));
        format!("Each step down is a query: left after “{left}”, right after “{right}”.")
    };
    if !chart.beyond.is_empty()
        && let Some(best) = score.optimum().worst
    {
        caption += &format!(" The thick paths lead to games beyond the optimum of {best}.");
    }
    if chart.is_cut {
        caption += &format!(
            " Only the first {} queries are drawn; dots mark where a path goes on.",
            chart.depth
        );
    }
    caption
}
