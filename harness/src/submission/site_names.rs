//! How each course site names the files of its download.

use super::litter::is_litter;
use crate::contest::{Problem, Roster, Site, TeamId};

/// What a site's path says of a file.
#[derive(Debug, PartialEq, Eq)]
pub struct Named {
    /// `None` for Moodle's default group, which has no number.
    pub team: Option<TeamId>,
    /// The student's or the group's name, where the path spells it as a person would.
    pub name: Option<String>,
    /// The problem's place among the download's problems, where the site says it.
    pub problem: Option<usize>,
    pub late: bool,
    pub attachment: Option<String>,
    /// The student's own folders, and then the file. Empty for a file of the site's own.
    pub own_path: Vec<String>,
}

/// Reads a path in a download. Folders above the site's own names are skipped, since unpacking and
/// packing again adds them.
pub fn read(site: Site, path: &[String], problems: &[&Problem], roster: &Roster) -> Option<Named> {
    for (depth, first) in path.iter().enumerate() {
        let rest = &path[depth + 1..];
        // A student's name may begin with a dot, so only macOS's twin of a file is litter here.
        if first.strip_prefix("._").is_some_and(|twin| site != Site::Moodle || has_number(twin)) {
            return None;
        }
        let named = match site {
            Site::Moodle => moodle(first, rest),
            Site::Canvas => canvas(first, rest, roster),
            Site::Quera => quera(first, rest, problems),
        };
        if named.is_some() || is_litter(first) {
            return named;
        }
    }
    None
}

pub fn is_moodles(name: &str) -> bool {
    moodle(name, &[]).is_some()
}

fn has_number(name: &str) -> bool {
    moodle(name, &[]).is_some_and(|named| named.team.is_some())
}

pub fn shape(site: Site) -> &'static str {
    match site {
        Site::Moodle => "NAME_ID_assignsubmission_file/FILE",
        Site::Canvas => "NAME_ID_ATTACHMENT_FILE",
        Site::Quera => "QUESTION/NUMBER/FILE, where QUESTION is a problem's `id` or `title`",
    }
}

impl Named {
    /// `start` is the first name of the student's own path, where the site has joined that to its
    /// own name. `rest` are the names below it.
    fn new(team: &str, start: &str, rest: &[String]) -> Named {
        let mut own_path = Vec::new();
        if !start.is_empty() {
            own_path.push(start.to_owned());
        }
        own_path.extend_from_slice(rest);
        Named {
            team: TeamId::new(team),
            name: None,
            problem: None,
            late: false,
            attachment: None,
            own_path,
        }
    }
}

fn is_number(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

fn moodle(first: &str, rest: &[String]) -> Option<Named> {
    let (student, plugin) = first.split_once("_assignsubmission_")?;
    let (name, id) = match student.rsplit_once('_') {
        Some((name, id)) if is_number(id) => (name, id),
        _ => (student, ""),
    };
    let start = plugin.split_once('_').map_or("", |(_, start)| start);
    Some(Named { name: Some(name.into()), ..Named::new(id, start, rest) })
}

fn canvas(first: &str, rest: &[String], roster: &Roster) -> Option<Named> {
    let parts: Vec<&str> = first.split('_').collect();
    let starts_a_pair = |at: &usize| is_number(parts[*at]) && is_number(parts[at + 1]);
    // Any numbers after this run of them are in the student's own name for the file.
    let pairs = || {
        (1..parts.len().saturating_sub(2))
            .skip_while(|at| !starts_a_pair(at))
            .take_while(starts_a_pair)
    };
    // The student's id and the attachment's are two numbers in a row. A group's name may end in a
    // number too, so an id that is on the roster is preferred.
    let is_listed =
        |&at: &usize| TeamId::new(parts[at]).is_some_and(|id| roster.by_id(&id).is_some());
    let at = pairs().find(is_listed).or_else(|| pairs().next())?;
    Some(Named {
        late: parts[at - 1] == "LATE" || (at > 1 && parts[at - 1] == "late"),
        attachment: Some(parts[at + 1].into()),
        ..Named::new(parts[at], &parts[at + 2..].join("_"), rest)
    })
}

fn quera(first: &str, rest: &[String], problems: &[&Problem]) -> Option<Named> {
    let (number, own) = rest.split_first()?;
    if own.is_empty() || is_litter(number) || TeamId::new(number).is_none() {
        return None;
    }
    let question = TeamId::new(first)?;
    let by_title = |problem: &&Problem| TeamId::new(&problem.title).as_ref() == Some(&question);
    let by_id = problems.iter().position(|problem| problem.is_called(first));
    let problem = by_id.or_else(|| problems.iter().position(by_title))?;
    let own = if own == ["result.txt"] { &[] } else { own };
    Some(Named { problem: Some(problem), ..Named::new(number, "", own) })
}
