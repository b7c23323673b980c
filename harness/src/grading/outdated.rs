//! Which records of an earlier revision of the rules may be wrong under this one.

use crate::code::Code;
use crate::contest::Problem;
use crate::judge::{REVISION, Summary};
use crate::rules::{Coverage, TrialKind, Verdict};

pub fn is_outdated(summary: &Summary, code: &Code, problem: &Problem) -> bool {
    if summary.revision >= REVISION {
        return false;
    }
    // Revision 1 gave auditors more cases, and samples more games.
    if problem.play.kind() == TrialKind::Cases
        || problem.play.secrets.coverage() == Coverage::Sampled
    {
        return true;
    }
    match summary.verdict {
        Verdict::LoadError => true,
        // Revision 1 reads sources in other encodings than UTF-8.
        Verdict::BuildError => str::from_utf8(&code.bytes).is_err(),
        Verdict::Ok => !summary.counts.reproducible,
        verdict if verdict.stops_submission() => false,
        // After a lost game, only a share can have been earned by luck.
        _ => !summary.counts.reproducible && problem.has_shares(),
    }
}
