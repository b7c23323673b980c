//! A referee that says in how many bits a guess differs from the secret.

use guessjudge_api::Turn;

fn rule(turn: &mut Turn) {
    if !(turn.min..=turn.max).contains(&turn.guess()) {
        turn.foul = Some("a guess must be within the range".into());
    }
    turn.reply = (turn.guess() ^ turn.secret).count_ones() as i32;
    turn.text = Some(format!("bits that differ: {}", turn.reply));
}

guessjudge_api::export_referee!(rule);
