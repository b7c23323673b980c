use serde::{Deserialize, Serialize};

use super::Game;

const MAX_NODES: usize = 1023;
const MAX_DEPTH: usize = 24;

/// The top of a reproducible player's decision tree: as many whole levels as fit the bounds.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct DecisionTree {
    /// Level by level, from the first guess; a node's children by falling reply.
    pub nodes: Vec<Node>,
}

/// One guess, and the games in which it was made.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Node {
    /// The query's number, from 1.
    pub depth: u32,
    pub guess: i64,
    /// The cost of the dearest game that came this way.
    pub longest: u64,
    /// Some game made another guess after this one.
    pub goes_on: bool,
    /// The place of the node before this one, and the reply that led here.
    pub from: Option<(usize, i32)>,
}

pub struct TreeBuilder {
    /// Each with its children, by reply. Those below `levels` are no longer reached.
    nodes: Vec<(Node, Vec<(i32, usize)>)>,
    /// How many nodes each level has.
    levels: Vec<usize>,
}

impl TreeBuilder {
    pub fn new() -> TreeBuilder {
        TreeBuilder { nodes: Vec::new(), levels: vec![0; MAX_DEPTH] }
    }

    pub fn observe(&mut self, game: &Game) {
        let (mut from, mut replies) = (None, game.replies());
        let cost = game.cost();
        for (level, &guess) in game.guesses.iter().enumerate().take(self.levels.len()) {
            let place = self.find(from).unwrap_or_else(|| {
                let (place, depth) = (self.nodes.len(), level as u32 + 1);
                self.nodes
                    .push((Node { depth, guess, longest: 0, goes_on: false, from }, Vec::new()));
                if let Some((parent, reply)) = from {
                    self.nodes[parent].1.push((reply, place));
                }
                self.levels[level] += 1;
                place
            });
            let node = &mut self.nodes[place].0;
            node.longest = node.longest.max(cost);
            node.goes_on |= level + 1 < game.guesses.len();
            from = replies.next().map(|reply| (place, reply));
        }
        while self.levels.iter().sum::<usize>() > MAX_NODES {
            self.levels.pop();
        }
    }

    /// The same tree, in whatever order the games came.
    pub fn finish(mut self) -> DecisionTree {
        let (mut nodes, mut places) =
            (Vec::new(), Vec::from_iter(self.find(None).map(|root| (root, None))));
        while let Some(&(place, from)) = places.get(nodes.len()) {
            let (node, children) = &mut self.nodes[place];
            children.sort_unstable_by(|a, b| b.cmp(a));
            if (node.depth as usize) < self.levels.len() {
                places.extend(
                    children.iter().map(|&(reply, child)| (child, Some((nodes.len(), reply)))),
                );
            }
            nodes.push(Node { from, ..*node });
        }
        DecisionTree { nodes }
    }

    fn find(&self, from: Option<(usize, i32)>) -> Option<usize> {
        let Some((parent, reply)) = from else { return (!self.nodes.is_empty()).then_some(0) };
        self.nodes[parent].1.iter().find(|child| child.0 == reply).map(|child| child.1)
    }
}

#[test]
fn a_linear_players_tree_keeps_its_top_and_knows_its_longest_game() {
    let range = super::Range { min: 1, max: 200 };
    let mut builder = TreeBuilder::new();
    (1..=200).for_each(|secret| builder.observe(&Game::won(range, secret, (1..=secret).collect())));
    let tree = builder.finish();
    let third = tree.nodes[2];
    assert_eq!(tree.nodes.len(), MAX_DEPTH);
    assert_eq!((third.depth, third.guess, third.longest, third.from), (3, 3, 200, Some((1, -1))));
}
