//! What a build that succeeded leaves: its code, and the compiler's warnings.

use crate::code::SOURCE_STEM;

const KEPT_LINES: usize = 60;
const KEPT_WIDTH: usize = 240;

pub struct Made {
    pub code: Vec<u8>,
    pub warnings: String,
}

impl Made {
    /// Keeps what the tools `said` only if it is about the source.
    pub fn new(code: Vec<u8>, said: &str) -> Made {
        // The driver remarks on our flags, and the linker names files that differ each time.
        let is_ours = |line: &str| line.starts_with("cc1") || line.contains("tmp/cc");
        let mut lines = said.lines().filter(|line| !is_ours(line));
        let kept = lines.by_ref().take(KEPT_LINES);
        let mut warnings: String = kept.map(|line| format!("{line:.KEPT_WIDTH$}\n")).collect();
        if lines.next().is_some() {
            warnings += "[the rest is left out]";
        }
        let warnings = if warnings.contains(SOURCE_STEM) { warnings.trim_end() } else { "" };
        Made { code, warnings: warnings.replace('\0', " ") }
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        [&self.code, &b"\0"[..], self.warnings.as_bytes()].concat()
    }

    pub fn from_bytes(mut bytes: Vec<u8>) -> Made {
        let end = bytes.iter().rposition(|&byte| byte == 0).unwrap_or(0);
        let warnings = String::from_utf8_lossy(&bytes.split_off(end)).replace('\0', "");
        Made { code: bytes, warnings }
    }
}
