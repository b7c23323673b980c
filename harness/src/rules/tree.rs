use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::{Game, Range, Reply};

const MAX_NODES: usize = 1023;
const MAX_DEPTH: u32 = 24;

/// The top of a reproducible player's decision tree: as many whole levels as fit the bounds.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct DecisionTree {
    /// Level by level, from the first guess.
    pub nodes: Vec<Node>,
}

/// One guess, and the games in which it was made.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Node {
    /// The query's number, from 1.
    pub depth: u32,
    pub guess: i64,
    /// What was still open before the guess.
    pub open: Range,
    /// The queries of the longest game that came this way.
    pub longest: u64,
}

pub struct TreeBuilder {
    /// By depth, then by the replies on the way there, two bits each.
    nodes: BTreeMap<(u32, u64), Node>,
    depth: u32,
}

impl TreeBuilder {
    pub fn new() -> TreeBuilder {
        TreeBuilder { nodes: BTreeMap::new(), depth: MAX_DEPTH }
    }

    pub fn observe(&mut self, game: &Game) {
        let queries = game.guesses.len() as u64;
        let mut replies = 0;
        for (played, depth) in game.moves().zip(1..=self.depth) {
            let new = Node { depth, guess: played.guess, open: played.open_before, longest: 0 };
            let node = self.nodes.entry((depth, replies)).or_insert(new);
            node.longest = node.longest.max(queries);
            let branch = match played.reply {
                Reply::TooHigh => 0,
                Reply::Correct => 1,
                Reply::TooLow => 2,
            };
            replies = replies << 2 | branch;
        }
        while self.nodes.len() > MAX_NODES {
            self.nodes.split_off(&(self.depth, 0));
            self.depth -= 1;
        }
    }

    pub fn finish(self) -> DecisionTree {
        DecisionTree { nodes: self.nodes.into_values().collect() }
    }
}

#[test]
fn a_linear_players_tree_keeps_its_top_and_knows_its_longest_game() {
    let range = Range { min: 1, max: 200 };
    let mut builder = TreeBuilder::new();
    (1..=200).for_each(|secret| builder.observe(&Game::won(range, secret, (1..=secret).collect())));
    let nodes = builder.finish().nodes;
    assert_eq!(nodes.len(), MAX_DEPTH as usize);
    assert_eq!(
        nodes[2],
        Node { depth: 3, guess: 3, open: Range { min: 3, max: 200 }, longest: 200 }
    );
}
