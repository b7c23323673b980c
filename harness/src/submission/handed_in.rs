//! All that one student handed in, with archives opened. A folder, a download, an upload and
//! `check` all find a problem's file through this.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::Arc;

use super::archive::{self, OwnArchive};
use super::choice::{self, Candidate, Choice};
use super::litter::is_litter;
use super::{Source, file_name};
use crate::code::{Code, Language, Signs, not_a_file};
use crate::common::text;
use crate::contest::Problem;
use crate::rules::{Blame, Failure};

/// The limit on one zip's sources and libraries together, so that no small zip takes long to look
/// through.
const MAX_UNPACKED: u64 = 256 << 20;

#[derive(Clone)]
pub struct File {
    /// The student's own name for it, which decides its language.
    pub name: String,
    /// The file's path within what the student handed in.
    pub(super) path: String,
    pub source: Source,
}

#[derive(Default)]
pub struct HandedIn {
    candidates: Vec<Candidate>,
    /// Archives and links that gave no file, each with its failure as its source.
    faulty: Vec<File>,
    /// Files of no known kind.
    others: Vec<File>,
    /// A file that the judge failed to read. It may hold any player, so no other file is chosen
    /// over it.
    unread: Option<File>,
    /// The files on disk that all of this came from.
    pub on_disk: BTreeSet<PathBuf>,
}

/// The file for each problem, and each other file's path with why it is passed over.
pub struct Assigned {
    pub files: Vec<Option<File>>,
    pub passed_over: Vec<(String, String)>,
}

impl HandedIn {
    /// One file that was handed in by its name, and so is tried whatever its kind.
    pub fn alone(name: &str, source: Source) -> HandedIn {
        let mut handed_in = HandedIn::default();
        let file = File::new(name, name, source);
        if archive::is_zip(name) {
            handed_in.add_archive(file);
        } else {
            handed_in.candidates.push(Candidate { file, signs: Signs::default() });
        }
        handed_in
    }

    /// `path` is the names of the student's own folders, and then of the file.
    pub fn add_unless_litter(&mut self, path: &[String], source: Source) {
        self.on_disk.extend(source.on_disk().map(Into::into));
        if let Some(file) = File::unless_litter(path, source) {
            self.add(file);
        }
    }

    pub fn add(&mut self, file: File) {
        if archive::is_zip(&file.name) {
            self.add_archive(file);
        } else {
            self.classify(file, File::code);
        }
    }

    pub fn assign(&self, problems: &[&Problem]) -> Assigned {
        let choices = self.choose(problems);
        let mut unused = Vec::new();
        for (place, candidate) in self.candidates.iter().enumerate() {
            let is_chosen = choices.iter().any(|choice| choice.contains(&place));
            if !is_chosen && !candidate.is_accessory(problems) {
                unused.push(candidate);
            }
        }
        let mut files = Vec::new();
        for (problem, choice) in problems.iter().zip(&choices) {
            files.push(self.file_for(choice, &unused, &problem.languages));
        }

        let why_unused = match problems {
            [_] => "another file holds the player".into(),
            _ => format!(
                "another file holds its player, or neither its name nor its role tells which of {} it is for",
                text::quoted_list(problems.iter().map(|problem| &problem.id))
            ),
        };
        let mut passed_over = Vec::new();
        for candidate in unused {
            passed_over.push((candidate.file.path.clone(), why_unused.clone()));
        }
        for file in &self.others {
            passed_over.push((file.path.clone(), unknown_kind()));
        }
        for file in &self.faulty {
            let is_judged = files.iter().flatten().any(|judged| judged.path == file.path);
            if !is_judged && let Source::Refused(failure) = &file.source {
                passed_over.push((file.path.clone(), failure.message().to_owned()));
            }
        }
        Assigned { files, passed_over }
    }

    /// The one file for this problem or, without one, for whichever problem it is for.
    pub fn only(&self, problem: Option<&Problem>) -> Option<File> {
        let languages = problem.map_or(&Language::ALL[..], |problem| &problem.languages);
        self.file_for(&choice::alone(&self.candidates, problem), &[], languages)
    }

    /// The different files that these problems would judge.
    pub fn players(&self, problems: &[&Problem]) -> Vec<File> {
        let choices = BTreeSet::from_iter(self.choose(problems));
        choices.iter().filter_map(|choice| choice::settle(&self.candidates, choice)).collect()
    }

    /// The file that the problem at `place` would judge, if one is meant for it.
    pub fn player_for(&self, problems: &[&Problem], place: usize) -> Option<File> {
        choice::settle(&self.candidates, &self.choose(problems)[place])
    }

    fn choose(&self, problems: &[&Problem]) -> Vec<Choice> {
        match problems {
            [only] => vec![choice::alone(&self.candidates, Some(only))],
            _ => choice::among(&self.candidates, problems),
        }
    }

    /// The file to judge. If none was chosen but something might have been meant for this problem,
    /// it is a refused file, whose failure tells the student why.
    fn file_for(
        &self,
        choice: &Choice,
        unused: &[&Candidate],
        languages: &[Language],
    ) -> Option<File> {
        if let Some(file) = &self.unread {
            return Some(file.clone());
        }
        if let Some(file) = choice::settle(&self.candidates, choice) {
            return Some(file);
        }
        if let Some(file) = self.faulty.first() {
            return Some(file.clone());
        }
        let rest: Vec<&File> = unused.iter().map(|one| &one.file).chain(&self.others).collect();
        let first = File::clone(rest.first()?);
        let paths = text::first_few(rest.iter().map(|file| &file.path));
        let failure = Failure::load(if unused.is_empty() {
            format!(
                "there is no file of a known kind for this problem, only {paths}. Save the code itself as plain text, and hand in one of: {}.",
                Language::list(languages)
            )
        } else {
            format!(
                "nothing shows that any of {paths} is for this problem. Name its file for the problem's id, and hand in one of: {}.",
                Language::list(languages)
            )
        });
        Some(File { source: Source::Refused(failure), ..first })
    }

    /// Adds the archive's files. An archive that gives none is itself added, as faulty.
    fn add_archive(&mut self, file: File) {
        let count = |all: &HandedIn| all.candidates.len() + all.faulty.len() + all.others.len();
        let before = count(self);
        let failure = match self.open(&file) {
            Ok(()) if count(self) > before => return,
            Ok(()) => archive::faulty("holds no file of a known kind"),
            Err(failure) => failure,
        };
        self.add_fault(file, failure);
    }

    fn open(&mut self, outer: &File) -> Result<(), Failure> {
        let bytes = outer.source.bytes(archive::MAX_SIZE_READ)?;
        let zip = OwnArchive(&bytes);
        let archive = Arc::new(outer.source.clone());
        let members = zip.members()?;
        let mut code_size = 0;
        for member in &members {
            if let Some(name) = member.path.last()
                && file_name::has_language(name)
            {
                code_size += member.size.min(Language::to_try(name).max_size());
            }
        }
        if code_size > MAX_UNPACKED {
            let most = text::bytes(MAX_UNPACKED);
            return Err(archive::faulty(&format!("unpacks to more than {most} of code")));
        }
        for member in members {
            let source = if member.is_link {
                Source::Refused(not_a_file("a symbolic link"))
            } else {
                Source::InArchive { archive: archive.clone(), entry: member.entry.clone() }
            };
            let Some(file) = File::unless_litter(&member.path, source) else { continue };
            // Read from the bytes at hand, since `file.source` would read the whole archive again
            // for each file.
            let read = |file: &File| {
                let most = Language::to_try(&file.name).max_size().min(member.size);
                Code::new(&file.name, zip.read(&member.entry, most)?)
            };
            self.classify(File { path: format!("{}/{}", outer.path, file.path), ..file }, read);
        }
        Ok(())
    }

    /// Files it as a candidate, as faulty or as of no known kind. `read` gets its code.
    fn classify(&mut self, file: File, read: impl FnOnce(&File) -> Result<Code, Failure>) {
        let unopened = |cause| Failure::load(format!("{cause} is not opened. {}", archive::CURE));
        if matches!(file.source, Source::Refused(_)) {
            self.faulty.push(file);
        } else if file_name::has_language(&file.name) {
            match read(&file) {
                Err(ours) if ours.blame() != Blame::Team => self.add_fault(file, ours),
                code => {
                    let signs = code.as_ref().map(Signs::of).unwrap_or_default();
                    self.candidates.push(Candidate { file, signs });
                }
            }
        } else if archive::is_zip(&file.name) {
            self.add_fault(file, unopened("an archive inside an archive"));
        } else if archive::is_other_archive(&file.name) {
            self.add_fault(file, unopened("an archive of this kind"));
        } else {
            self.others.push(file);
        }
    }

    fn add_fault(&mut self, file: File, failure: Failure) {
        let is_ours = failure.blame() != Blame::Team;
        let file = File { source: Source::Refused(failure), ..file };
        if is_ours {
            self.unread = Some(file.clone());
        }
        self.faulty.push(file);
    }
}

impl File {
    pub fn new(name: &str, path: &str, source: Source) -> File {
        File { name: file_name::without_txt(name), path: path.into(), source }
    }

    pub fn code(&self) -> Result<Code, Failure> {
        self.source.code(&self.name)
    }

    fn unless_litter(path: &[String], source: Source) -> Option<File> {
        // `guessjudge new` puts the crate `guessjudge-api` beside a Rust player.
        let is_clean =
            |name: &String| !is_litter(&file_name::original(name)) && name != "guessjudge-api";
        if !path.iter().all(is_clean) {
            return None;
        }
        Some(File::new(path.last()?, &path.join("/"), source))
    }
}

pub fn unknown_kind() -> String {
    let extensions = Language::ALL.map(|language| format!(".{}", language.extension()));
    format!("it is none of {}", extensions.join(", "))
}
