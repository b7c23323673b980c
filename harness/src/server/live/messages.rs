//! Announcements, and teams' questions with their answers.

use jiff::Timestamp;

use super::principal::Principal;
use crate::common::error::Result;
use crate::store::{Announcement, Question, Store};

/// Both lists have the oldest first.
pub struct Messages {
    pub announcements: Vec<Announcement>,
    pub questions: Vec<Question>,
    /// Counts the changes.
    pub version: u64,
}

impl Messages {
    pub fn load(store: &Store) -> Result<Messages> {
        Ok(Messages {
            announcements: store.announcements()?,
            questions: store.questions()?,
            version: 0,
        })
    }

    pub fn questions_for<'a>(
        &'a self,
        reader: &'a Principal,
    ) -> impl DoubleEndedIterator<Item = &'a Question> {
        self.questions.iter().filter(move |question| match reader {
            Principal::Team(team) => question.is_public || question.team == team.id,
            Principal::Organizer => true,
        })
    }

    /// When each announcement came, and each answer that this reader may see. The latest is first.
    pub fn news_for(&self, reader: Option<&Principal>) -> Vec<Timestamp> {
        let questions = reader.into_iter().flat_map(|reader| self.questions_for(reader));
        let mut times = Vec::from_iter(questions.filter_map(|question| question.answered));
        times.extend(self.announcements.iter().map(|announcement| announcement.time));
        times.sort_unstable_by(|one, other| other.cmp(one));
        times
    }
}
