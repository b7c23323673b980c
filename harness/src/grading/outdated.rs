//! Which records of an earlier revision of the rules may be wrong under this one.

use crate::code::Code;
use crate::contest::Problem;
use crate::judge::{REVISION, Summary};
use crate::rules::{Coverage, Verdict};

pub fn is_outdated(summary: &Summary, code: &Code, problem: &Problem) -> bool {
    if summary.revision >= REVISION {
        return false;
    }
    // Both are now put through more.
    if problem.play.role.is_auditor() || problem.play.secrets.coverage() == Coverage::Sampled {
        return true;
    }
    match summary.verdict {
        Verdict::LoadError => true,
        // Other encodings are now read.
        Verdict::BuildError => str::from_utf8(&code.bytes).is_err(),
        Verdict::Ok => !summary.counts.reproducible,
        verdict if verdict.stops_submission() => false,
        // After a lost game, only a share can have been earned by luck.
        _ => !summary.counts.reproducible && problem.has_shares(),
    }
}
