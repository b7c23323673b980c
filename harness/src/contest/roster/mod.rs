//! The list of teams: CSV as spreadsheets save it.

mod header;
mod row;
#[cfg(test)]
mod tests;

use std::collections::{BTreeMap, BTreeSet};

use self::header::Header;
use self::row::rows;
use super::sheet::{Layout, Sheet, SheetRow};
use super::{Contest, MAX_TEAMS, Site, Team, TeamId};
use crate::common::error::{Error, Result};

const MAY_RUN_ON: &str =
    "a cell has several lines that look like rows; if they are teams, mend its \"quotes\"";

/// A row's number, and what is wrong with it.
type RowMistake = (u64, String);

#[derive(Debug, Default)]
pub struct Roster {
    /// In the file's order.
    pub teams: Vec<Team>,
    pub warnings: Vec<String>,
    pub sheet: Sheet,
    late: BTreeSet<TeamId>,
    by_id: BTreeMap<TeamId, usize>,
    by_name: BTreeMap<TeamId, Vec<usize>>,
}

impl Roster {
    /// Reads the contest's roster, if it has one.
    pub fn of(contest: &Contest) -> Result<Option<Roster>> {
        let Some(path) = &contest.roster else { return Ok(None) };
        let bytes = super::read_bounded(path, "roster")?;
        let locate = |(row, mistake): RowMistake| {
            format!("{}, row {row}: {}", path.display(), crate::common::text::line(mistake))
        };
        let (roster, doubts) = Roster::parse(&bytes, &contest.layout).map_err(|mistakes| {
            Error::Input(mistakes.into_iter().map(locate).collect::<Vec<_>>().join("\n"))
        })?;
        // Canvas puts its late marks in the files' names, so its roster needs none.
        let needs_marks = contest.late_percent.is_some() && contest.site() != Some(Site::Canvas);
        let late = match roster.sheet.late_teams() {
            Ok(teams) => teams.cloned().collect(),
            Err(why) if needs_marks => {
                let path = path.display();
                return Err(Error::Input(format!(
                    "{path}: `late_percent` needs late marks, but {why}"
                )));
            }
            Err(_) => BTreeSet::new(),
        };
        Ok(Some(Roster { warnings: doubts.into_iter().map(locate).collect(), late, ..roster }))
    }

    pub fn is_late(&self, id: &TeamId) -> bool {
        self.late.contains(id)
    }

    pub fn by_id(&self, id: &TeamId) -> Option<&Team> {
        self.by_id.get(id).map(|&place| &self.teams[place])
    }

    /// The team with this id, or else all with this name.
    pub fn matching(&self, label: &TeamId) -> Vec<&Team> {
        if let Some(team) = self.by_id(label) {
            return vec![team];
        }
        let Some(places) = self.by_name.get(label) else { return Vec::new() };
        places.iter().map(|&place| &self.teams[place]).collect()
    }

    /// The roster and what is doubtful in it, or else every mistake.
    fn parse(bytes: &[u8], layout: &Layout) -> Result<(Roster, Vec<RowMistake>), Vec<RowMistake>> {
        let text = str::from_utf8(bytes).map_err(|error| {
            let row = bytes[..error.valid_up_to()].split(|&byte| byte == b'\n').count();
            vec![(row as u64, "this is not UTF-8 text; save it again as \"CSV UTF-8\"".to_owned())]
        })?;
        // One kind of line break, so that rows are numbered as a spreadsheet numbers them.
        let text = text.replace("\r\n", "\n").replace('\r', "\n");
        let header = Header::find(&text, layout).map_err(|mistake| vec![mistake])?;
        let titles = header.titles.clone();
        let team_columns = [&[header.id], &header.names[..]].concat();
        let sheet = Sheet { layout: layout.clone(), titles, team_columns, rows: Vec::new() };
        let mut roster = Roster { sheet, ..Roster::default() };
        let mut team_rows = Vec::new();
        let mut doubts = Vec::new();
        let mut mistakes = Vec::new();
        for row in rows(&text, header.separator).filter(|row| row.number >= header.row) {
            if header.is_no_part_of_the_list(&row, roster.teams.last()) {
                continue;
            }
            if row.narrowest_line.is_some_and(|cells| cells >= header.titles.len()) {
                doubts.push((row.number, MAY_RUN_ON.into()));
            }
            let team = header.team(&row, roster.teams.is_empty());
            if !header.is_repeated_by(&row) && row.cells.iter().any(|cell| !cell.is_empty()) {
                let mut cells = row.untrimmed;
                cells.resize(header.titles.len(), String::new());
                let team = match &team {
                    Ok(Some(team)) => Some(team.id.clone()),
                    _ => None,
                };
                roster.sheet.rows.push(SheetRow { team, cells });
            }
            let added = match team {
                Ok(None) => continue,
                Ok(Some(team)) => roster.add(team, &team_rows),
                Err(mistake) => Err(mistake),
            };
            match added {
                Ok(()) => team_rows.push(row.number),
                Err(mistake) => mistakes.push((row.number, mistake)),
            }
            if team_rows.len() + mistakes.len() > MAX_TEAMS {
                let mistake = format!("there are more than {MAX_TEAMS} teams; split the contest");
                mistakes.push((row.number, mistake));
                break;
            }
        }
        if mistakes.is_empty() { Ok((roster, doubts)) } else { Err(mistakes) }
    }

    /// `rows` has the row number of each team that was added before.
    fn add(&mut self, team: Team, rows: &[u64]) -> Result<(), String> {
        if let Some(&earlier) = self.by_id.get(&team.id) {
            let id = &team.id;
            let twin = &self.teams[earlier].id;
            let row = rows[earlier];
            return Err(format!(
                "the id `{id}` repeats `{twin}` of row {row}; give each team its own"
            ));
        }
        let place = self.teams.len();
        self.by_id.insert(team.id.clone(), place);
        if let Some(name) = TeamId::new(&team.name) {
            self.by_name.entry(name).or_default().push(place);
        }
        self.teams.push(team);
        Ok(())
    }
}
