use jiff::Timestamp;
use rusqlite::{Row, params};
use serde::Serialize;

use super::actions::ANSWER;
use super::{Store, team_in, time_in};
use crate::common::error::Result;
use crate::contest::TeamId;

#[derive(Clone, Serialize)]
pub struct Announcement {
    pub id: String,
    pub time: Timestamp,
    pub text: String,
}

#[derive(Clone)]
pub struct Question {
    pub id: String,
    pub team: TeamId,
    pub time: Timestamp,
    pub problem: Option<String>,
    pub text: String,
    pub answer: Option<String>,
    /// Every team may read it and its answer, but not who asked.
    pub is_public: bool,
    /// When it was last answered.
    pub answered: Option<Timestamp>,
}

impl Store {
    /// Oldest first.
    pub fn announcements(&self) -> Result<Vec<Announcement>> {
        let read = |row: &Row| {
            Ok(Announcement { id: row.get(0)?, time: time_in(row, 1)?, text: row.get(2)? })
        };
        let query = "SELECT id, time, text FROM announcements ORDER BY time, rowid";
        self.with(|connection| connection.prepare(query)?.query_map([], read)?.collect())
    }

    /// Oldest first.
    pub fn questions(&self) -> Result<Vec<Question>> {
        let read = |row: &Row| {
            Ok(Question {
                id: row.get(0)?,
                team: team_in(row, 1)?,
                time: time_in(row, 2)?,
                problem: row.get(3)?,
                text: row.get(4)?,
                answer: row.get(5)?,
                is_public: row.get(6)?,
                answered: time_in(row, 7).ok(),
            })
        };
        let query = "
            SELECT id, team, time, problem, text, answer, public, answered FROM questions
            LEFT JOIN (SELECT subject, max(time) AS answered FROM actions WHERE what = ? GROUP BY subject)
            ON subject = id ORDER BY time, questions.rowid";
        self.with(|connection| connection.prepare(query)?.query_map([ANSWER], read)?.collect())
    }

    pub fn add_announcement(&self, Announcement { id, time, text }: &Announcement) -> Result<()> {
        self.act(
            "announce",
            id,
            "INSERT INTO announcements VALUES (?, ?, ?)",
            params![id, time.as_microsecond(), text],
        )
    }

    /// The announcement's text stays in the log.
    pub fn withdraw_announcement(
        &self,
        Announcement { id, text, .. }: &Announcement,
    ) -> Result<()> {
        self.act("withdraw", text, "DELETE FROM announcements WHERE id = ?", [id])
    }

    pub fn add_question(&self, question: &Question) -> Result<()> {
        let Question { id, team, time, problem, text, answer, is_public, .. } = question;
        let row =
            params![id, team.spelling(), time.as_microsecond(), problem, text, answer, is_public];
        self.with(|connection| {
            connection.execute("INSERT INTO questions VALUES (?, ?, ?, ?, ?, ?, ?)", row)
        })
        .map(drop)
    }

    /// Returns the time that `questions` will give for it.
    pub fn answer_question(&self, id: &str, answer: &str, is_public: bool) -> Result<Timestamp> {
        self.act(
            ANSWER,
            id,
            "UPDATE questions SET answer = ?, public = ? WHERE id = ?",
            params![answer, is_public, id],
        )?;
        let query = "SELECT max(time) FROM actions WHERE what = ? AND subject = ?";
        self.with(|connection| connection.query_row(query, [ANSWER, id], |row| time_in(row, 0)))
    }
}
