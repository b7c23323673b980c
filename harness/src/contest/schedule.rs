use jiff::Timestamp;

/// The times of a live contest. Each is optional.
#[derive(Clone, Copy, Debug, Default)]
pub struct Schedule {
    pub start: Option<Timestamp>,
    pub freeze: Option<Timestamp>,
    pub end: Option<Timestamp>,
    /// The latest of the contest's and the teams' ends, unless the file gives its own.
    pub reveal: Option<Timestamp>,
}

impl Schedule {
    pub fn has_started(&self, now: Timestamp) -> bool {
        self.start.is_none_or(|start| now >= start)
    }

    pub fn has_ended(&self, now: Timestamp) -> bool {
        self.end.is_some_and(|end| now > end)
    }

    pub fn is_revealed(&self, now: Timestamp) -> bool {
        self.reveal.is_some_and(|reveal| now >= reveal)
    }

    /// While the public view is frozen: the time after which it leaves uploads out.
    pub fn frozen_at(&self, now: Timestamp) -> Option<Timestamp> {
        self.freeze.filter(|&freeze| now >= freeze && !self.is_revealed(now))
    }
}
