//! A record as it is stored. The names here are the store's format, and none may change.
//!
//! A new field must read well when it is missing. All that earlier releases stored in another way
//! is converted here, and nowhere else.

use serde::{Deserialize, Serialize};

use super::stored_dialogue::{StoredDialogue, StoredScore};
use super::stored_game::StoredGame;
use crate::judge::{Detail, Findings, GameFindings, Summary, Usage};
use crate::rules::{
    Counts, DecisionTree, Groups, Histogram, Node, SecretResult, Verdict, Wins, compare,
};

#[derive(Serialize, Deserialize)]
pub struct StoredSummary {
    #[serde(default)]
    revision: u32,
    verdict: Verdict,
    message: Option<String>,
    counts: StoredCounts,
    histogram: StoredHistogram,
    usage: StoredUsage,
    #[serde(skip_serializing_if = "Option::is_none")]
    score: Option<StoredScore>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    lacked_branching: bool,
}

#[derive(Serialize, Deserialize)]
struct StoredCounts {
    games: u64,
    lost: u64,
    worst: u64,
    total: u128,
    strange: u64,
    worst_strange: u64,
    reproducible: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    secrets: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    longest: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    lost_groups: Option<u8>,
    #[serde(skip_serializing_if = "Option::is_none")]
    passes: Option<u32>,
}

#[derive(Serialize, Deserialize)]
struct StoredHistogram {
    fewest: u64,
    most: u64,
    games: Vec<u32>,
}

#[derive(Serialize, Deserialize)]
struct StoredUsage {
    cpu_microseconds: u64,
    peak_memory_bytes: u64,
}

#[derive(Default, Serialize, Deserialize)]
pub struct StoredDetail {
    games: Vec<StoredResult>,
    tree: Option<StoredTree>,
    strangest: Option<StoredGame>,
    #[serde(skip_serializing_if = "Option::is_none")]
    public_loss: Option<StoredGame>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    lost_cases: Vec<StoredGame>,
    #[serde(skip_serializing_if = "Option::is_none")]
    dialogues: Option<Vec<StoredDialogue>>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    wins: Vec<Vec<(StoredResult, u64)>>,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    warnings: String,
}

#[derive(Serialize, Deserialize)]
struct StoredResult {
    secret: i64,
    queries: u32,
    won: bool,
    /// Left out where it equals `queries`.
    #[serde(skip_serializing_if = "Option::is_none")]
    cost: Option<u64>,
    /// Left out where it is 0.
    #[serde(skip_serializing_if = "Option::is_none")]
    strange: Option<u32>,
}

#[derive(Serialize, Deserialize)]
struct StoredTree {
    nodes: Vec<StoredNode>,
}

#[derive(Serialize, Deserialize)]
struct StoredNode {
    depth: u32,
    guess: i64,
    longest: u64,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    goes_on: bool,
    from: Option<(usize, i32)>,
    /// The first release kept what was still possible, and neither `goes_on` nor `from`.
    #[serde(skip_serializing_if = "Option::is_none")]
    open: Option<super::stored_game::StoredRange>,
}

impl From<&Summary> for StoredSummary {
    fn from(summary: &Summary) -> StoredSummary {
        let Summary {
            revision,
            verdict,
            counts,
            usage,
            ref message,
            ref histogram,
            ref score,
            lacked_branching,
            admitted: _,
        } = *summary;
        let Counts {
            games,
            lost,
            worst,
            total,
            strange,
            worst_strange,
            reproducible,
            secrets,
            longest,
            lost_groups,
            passes,
        } = counts;
        let lost_groups = lost_groups.map(|groups| groups.0);
        let Usage { cpu_microseconds, peak_memory_bytes } = usage;
        StoredSummary {
            revision,
            verdict,
            message: message.clone(),
            counts: StoredCounts {
                games,
                lost,
                worst,
                total,
                strange,
                worst_strange,
                reproducible,
                secrets,
                longest,
                lost_groups,
                passes,
            },
            histogram: StoredHistogram {
                fewest: histogram.fewest,
                most: histogram.most,
                games: histogram.games.clone(),
            },
            usage: StoredUsage { cpu_microseconds, peak_memory_bytes },
            score: score.as_ref().map(Into::into),
            lacked_branching,
        }
    }
}

impl From<StoredSummary> for Summary {
    fn from(stored: StoredSummary) -> Summary {
        let StoredSummary {
            revision,
            verdict,
            message,
            counts,
            histogram,
            usage,
            score,
            lacked_branching,
        } = stored;
        // Earlier releases did not branch, and told of a limit over all games in the message alone.
        let ran_out = revision == 0
            && verdict.stops_submission()
            && message.as_ref().is_some_and(|message| message.ends_with(" over all games"));
        let StoredCounts {
            games,
            lost,
            worst,
            total,
            strange,
            worst_strange,
            reproducible,
            secrets,
            longest,
            lost_groups,
            passes,
        } = counts;
        let lost_groups = lost_groups.map(Groups);
        let StoredUsage { cpu_microseconds, peak_memory_bytes } = usage;
        Summary {
            revision,
            verdict,
            message,
            counts: Counts {
                games,
                lost,
                worst,
                total,
                strange,
                worst_strange,
                reproducible,
                secrets,
                longest,
                lost_groups,
                passes,
            },
            histogram: Histogram {
                fewest: histogram.fewest,
                most: histogram.most,
                games: histogram.games,
            },
            usage: Usage { cpu_microseconds, peak_memory_bytes },
            score: score.map(Into::into),
            lacked_branching: lacked_branching || ran_out,
            admitted: Vec::new(),
        }
    }
}

impl From<&Detail> for StoredDetail {
    fn from(Detail { games, wins, warnings, findings }: &Detail) -> StoredDetail {
        let pass =
            |wins: &Wins| wins.0.iter().map(|(win, secrets)| (win.into(), *secrets)).collect();
        let mut stored = StoredDetail {
            games: games.iter().map(Into::into).collect(),
            wins: wins.iter().map(pass).collect(),
            warnings: warnings.clone(),
            ..StoredDetail::default()
        };
        match findings {
            Findings::None => {}
            Findings::Dialogues(public) => {
                stored.dialogues = Some(public.iter().map(Into::into).collect())
            }
            Findings::Games(findings) => {
                stored.tree = findings.tree.as_ref().map(Into::into);
                stored.strangest = findings.strangest.as_ref().map(Into::into);
                stored.public_loss = findings.public_loss.as_ref().map(Into::into);
            }
            Findings::Cases(lost) => stored.lost_cases = lost.iter().map(Into::into).collect(),
        }
        stored
    }
}

impl From<StoredDetail> for Detail {
    fn from(stored: StoredDetail) -> Detail {
        let findings = if let Some(public) = stored.dialogues {
            Findings::Dialogues(public.into_iter().map(Into::into).collect())
        } else if stored.lost_cases.is_empty() {
            Findings::Games(Box::new(GameFindings {
                tree: stored.tree.map(Into::into),
                strangest: stored.strangest.map(Into::into),
                public_loss: stored.public_loss.map(Into::into),
            }))
        } else {
            Findings::Cases(stored.lost_cases.into_iter().map(Into::into).collect())
        };
        let pass = |wins: Vec<(StoredResult, u64)>| {
            Wins(wins.into_iter().map(|(win, secrets)| (win.into(), secrets)).collect())
        };
        Detail {
            games: stored.games.into_iter().map(Into::into).collect(),
            wins: stored.wins.into_iter().map(pass).collect(),
            warnings: stored.warnings,
            findings,
        }
    }
}

impl From<&SecretResult> for StoredResult {
    fn from(&SecretResult { secret, queries, won, cost, strange }: &SecretResult) -> StoredResult {
        StoredResult {
            secret,
            queries,
            won,
            cost: (cost != u64::from(queries)).then_some(cost),
            strange: (strange > 0).then_some(strange),
        }
    }
}

impl From<StoredResult> for SecretResult {
    fn from(StoredResult { secret, queries, won, cost, strange }: StoredResult) -> SecretResult {
        SecretResult {
            secret,
            queries,
            won,
            cost: cost.unwrap_or(queries.into()),
            strange: strange.unwrap_or(0),
        }
    }
}

impl From<&DecisionTree> for StoredTree {
    fn from(tree: &DecisionTree) -> StoredTree {
        let node = |&Node { depth, guess, longest, goes_on, from }: &Node| StoredNode {
            depth,
            guess,
            longest,
            goes_on,
            from,
            open: None,
        };
        StoredTree { nodes: tree.nodes.iter().map(node).collect() }
    }
}

impl From<StoredTree> for DecisionTree {
    fn from(tree: StoredTree) -> DecisionTree {
        let node = |node: &StoredNode| {
            let StoredNode { depth, guess, longest, goes_on, from, open } = *node;
            match open {
                None => Node { depth, guess, longest, goes_on, from },
                Some(open) => {
                    let from = tree.parent_of(depth, open.min);
                    Node { depth, guess, longest, goes_on: longest > depth.into(), from }
                }
            }
        };
        DecisionTree { nodes: tree.nodes.iter().map(node).collect() }
    }
}

impl StoredTree {
    /// In the first release's trees, no two nodes of one level had an open number in common.
    fn parent_of(&self, depth: u32, open_number: i64) -> Option<(usize, i32)> {
        let is_parent = |node: &StoredNode| {
            node.depth + 1 == depth
                && node.open.is_some_and(|open| (open.min..=open.max).contains(&open_number))
        };
        let place = self.nodes.iter().position(is_parent)?;
        Some((place, compare(self.nodes[place].guess, open_number)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_summary_with_every_field_is_stored_as_it_was_released() {
        let released = concat!(
            r#"{"revision":1,"verdict":"wrong-answer","message":"m","counts":{"games":9,"lost":1,"worst":2,"#,
            r#""total":3,"strange":4,"worst_strange":5,"reproducible":true,"secrets":6,"longest":7,"#,
            r#""lost_groups":8,"passes":10},"histogram":{"fewest":1,"most":2,"games":[3,4]},"#,
            r#""usage":{"cpu_microseconds":11,"peak_memory_bytes":12}}"#,
        );
        let summary = Summary::from(serde_json::from_str::<StoredSummary>(released).unwrap());
        assert_eq!((summary.counts.worst, summary.counts.longest), (2, Some(7)));
        assert_eq!(serde_json::to_string(&StoredSummary::from(&summary)).unwrap(), released);
    }

    #[test]
    fn a_detail_is_stored_as_it_was_released() {
        let released = concat!(
            r#"{"games":[{"secret":1,"queries":2,"won":true},{"secret":2,"queries":2,"won":false,"cost":5,"#,
            r#""strange":1}],"tree":{"nodes":[{"depth":1,"guess":5,"longest":2,"goes_on":true,"from":null},"#,
            r#"{"depth":2,"guess":2,"longest":2,"from":[0,1]}]},"strangest":null,"#,
            r#""wins":[[[{"secret":0,"queries":2,"won":true},7]]],"warnings":"w"}"#,
        );
        let detail = Detail::from(serde_json::from_str::<StoredDetail>(released).unwrap());
        assert_eq!((detail.games[0].cost, detail.games[1].cost), (2, 5));
        assert_eq!(serde_json::to_string(&StoredDetail::from(&detail)).unwrap(), released);
    }

    #[test]
    fn a_tree_of_the_first_release_gets_its_branches() {
        let released = r#"{"nodes":[{"depth":1,"guess":5,"longest":2,"open":{"min":1,"max":9}},
            {"depth":2,"guess":7,"longest":2,"open":{"min":6,"max":9}}]}"#;
        let tree = DecisionTree::from(serde_json::from_str::<StoredTree>(released).unwrap());
        let branches: Vec<_> = tree.nodes.iter().map(|node| (node.from, node.goes_on)).collect();
        assert_eq!(branches, [(None, true), (Some((0, -1)), false)]);
    }
}
