//! All that one student handed in, with archives opened, and which file of it is for which problem.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::archive::{self, OwnArchive};
use super::folder::{is_litter, stem, unknown_kind};
use super::{Code, Refusal, Source};
use crate::common::text;
use crate::contest::{Language, Problem};
use crate::rules::{Role, Verdict};

/// Among more files than this, none is read to learn its role.
const MOST_READ: usize = 20;
/// What the source or library of each role holds, in one language or another.
const SOLVER_SIGNS: [&str; 4] =
    ["gj_solve_v1", "export_solver!", "GuessMyNumber", "guess_my_number"];
const GUESSER_SIGNS: [&str; 3] = ["gj_guesser_next_v1", "export_guesser!", "GuessGenerator"];
const AUDITOR_SIGN: &str = "def guess_generator_iterator";

#[derive(Clone)]
pub struct File {
    /// The student's own name for it.
    pub name: String,
    /// Within what the student handed in.
    path: String,
    pub source: Source,
}

#[derive(Default)]
pub struct HandedIn {
    /// Those of a known language.
    files: Vec<File>,
    /// Archives that gave no file, each with its refusal as its source.
    faulty: Vec<File>,
    /// Each file's path, and why.
    pub passed_over: Vec<(String, String)>,
    /// The files that are or hold any of it.
    pub on_disk: BTreeSet<PathBuf>,
}

/// The one file in a zip that was handed in alone, or else a refusal. `None` if it is no zip.
pub fn lone_file(name: &str, source: &Source) -> Option<File> {
    if !archive::is_zip(name) || !source.bytes(Language::Library).ok()?.starts_with(b"PK") {
        return None;
    }
    let mut handed_in = HandedIn::default();
    handed_in.add_archive(File { name: name.into(), path: name.into(), source: source.clone() });
    handed_in.only()
}

impl HandedIn {
    /// `path` is the names of the student's own folders, and then of the file.
    pub fn add(&mut self, path: &[String], source: Source) {
        self.on_disk.extend(source.on_disk().map(Into::into));
        match File::unless_litter(path, source) {
            Some(file) if archive::is_zip(&file.name) => self.add_archive(file),
            Some(file) => self.sort(file),
            None => {}
        }
    }

    /// It adds at least one file, or else a fault.
    fn add_archive(&mut self, file: File) {
        let before = self.files.len() + self.faulty.len();
        let refusal = match self.open(&file) {
            Ok(()) if self.files.len() + self.faulty.len() > before => return,
            Ok(()) => Refusal::load(format!(
                "the archive holds no file of a known kind. Put one of these in it: {}.",
                Language::list(&Language::ALL)
            )),
            Err(refusal) => refusal,
        };
        self.faulty.push(File { source: Source::Refused(refusal), ..file });
    }

    /// The file for each of `problems`.
    pub fn assign(&mut self, problems: &[&Problem]) -> Vec<Option<File>> {
        let assigned = if problems.len() == 1 { vec![self.only()] } else { self.share(problems) };
        let is_used =
            |archive: &File| assigned.iter().flatten().any(|file| file.path == archive.path);
        for archive in self.faulty.iter().filter(|archive| !is_used(archive)) {
            if let Source::Refused(refusal) = &archive.source {
                self.passed_over.push((archive.path.clone(), refusal.message.clone()));
            }
        }
        assigned
    }

    fn open(&mut self, outer: &File) -> Result<(), Refusal> {
        let bytes = outer.source.bytes(Language::Library)?;
        let archive = Arc::new(outer.source.clone());
        for member in OwnArchive::open(&bytes)?.members()? {
            let source = match member.is_link {
                true => Source::Refused(Refusal::odd("a symbolic link")),
                false => Source::InArchive { archive: archive.clone(), index: member.index },
            };
            if let Some(file) = File::unless_litter(&member.path, source) {
                self.sort(File { path: format!("{}/{}", outer.path, file.path), ..file });
            }
        }
        Ok(())
    }

    fn sort(&mut self, file: File) {
        let cause = if Language::of(Path::new(&file.name)).is_some() {
            return self.files.push(file);
        } else if archive::is_zip(&file.name) {
            "an archive inside an archive is not opened"
        } else if archive::is_other_archive(&file.name) {
            "an archive of this kind is not opened"
        } else {
            return self.passed_over.push((file.path, unknown_kind()));
        };
        let source = Source::Refused(Refusal::load(format!("{cause}. {}", archive::CURE)));
        self.faulty.push(File { source, ..file });
    }

    fn only(&mut self) -> Option<File> {
        self.drop_given_module();
        let found = || one_of(self.files.iter().collect()).or_else(|| self.faulty.first().cloned());
        self.unread_archive().or_else(found)
    }

    /// One that we failed to read, and that may hold anything.
    fn unread_archive(&self) -> Option<File> {
        let is_ours = |archive: &&File| matches!(&archive.source, Source::Refused(refusal) if refusal.verdict == Verdict::JudgeError);
        self.faulty.iter().find(is_ours).cloned()
    }

    /// The auditor's exercise comes with `generators.py`, which students hand back.
    fn drop_given_module(&mut self) {
        let is_given = |file: &File| without_count(&file.name) == "generators.py";
        let may_audit =
            |file: &File| file.roles().ok().is_none_or(|roles| roles.contains(&Role::Auditor));
        if (2..=MOST_READ).contains(&self.files.len())
            && self.files.iter().any(is_given)
            && self.files.iter().any(|file| !is_given(file) && may_audit(file))
        {
            self.files.retain(|file| !is_given(file));
        }
    }

    /// By name; then by role and language; then a file of no role, for the one problem left for it.
    fn share(&mut self, problems: &[&Problem]) -> Vec<Option<File>> {
        self.drop_given_module();
        let mut shares: Vec<Vec<&File>> = vec![Vec::new(); problems.len()];
        let mut unnamed = Vec::new();
        for file in &self.files {
            let namesake =
                |name: &str| problems.iter().position(|problem| problem.is_called(stem(name)));
            match namesake(&file.name).or_else(|| namesake(&without_count(&file.name))) {
                Some(place) => shares[place].push(file),
                None => unnamed.push(file),
            }
        }
        let open = |shares: &[Vec<&File>]| -> Vec<usize> {
            (0..problems.len()).filter(|&place| shares[place].is_empty()).collect()
        };
        let is_few = unnamed.len() <= MOST_READ;
        let (mut roles, mut unread) = (Vec::new(), self.unread_archive());
        for &file in &unnamed {
            let read = if is_few { file.roles() } else { Ok(Role::ALL.into()) };
            roles.push(read.unwrap_or_else(|refusal| {
                unread = Some(File { source: Source::Refused(refusal), ..file.clone() });
                Vec::new()
            }));
        }
        // What we failed to read may be for any problem that no name has settled.
        if let Some(unread) = unread.filter(|_| !open(&shares).is_empty()) {
            return shares
                .into_iter()
                .map(|share| one_of(share).or(Some(unread.clone())))
                .collect();
        }
        for place in open(&shares) {
            let problem = problems[place];
            let fitting = || {
                let fits = |(file, roles): &(&&File, &Vec<Role>)| {
                    roles.contains(&problem.play.role) && file.suits(problem)
                };
                unnamed.iter().zip(&roles).filter(fits)
            };
            // An auditor may hold a guesser to try itself on.
            let fewest = fitting().map(|(_, roles)| roles.len()).min();
            let purest = fitting().filter(|(_, roles)| Some(roles.len()) == fewest);
            shares[place].extend(purest.map(|(file, _)| *file));
        }
        let left = open(&shares);
        for (&file, _) in unnamed.iter().zip(&roles).filter(|(_, roles)| roles.is_empty()) {
            let suited: Vec<_> =
                left.iter().filter(|&&place| file.suits(problems[place])).collect();
            if let [&place] = suited[..] {
                shares[place].push(file);
            }
        }
        let used: std::collections::HashSet<&String> =
            shares.iter().flatten().map(|file| &file.path).collect();
        let ids = text::quoted_list(problems.iter().map(|problem| &problem.id));
        for file in unnamed.into_iter().filter(|file| !used.contains(&file.path)) {
            let why = format!("neither its name nor its role tells which of {ids} it is for");
            self.passed_over.push((file.path.clone(), why));
        }
        let or_fault = |share| one_of(share).or_else(|| self.faulty.first().cloned());
        shares.into_iter().map(or_fault).collect()
    }
}

impl File {
    pub fn code(&self) -> Result<Code, Refusal> {
        self.source.code(&self.name)
    }

    fn unless_litter(path: &[String], source: Source) -> Option<File> {
        // `new` puts that crate beside a Rust player.
        let is_clean = |name: &String| !is_litter(&without_count(name)) && name != "guessjudge-api";
        let name = path.last().filter(|_| path.iter().all(is_clean))?;
        Some(File { name: name.clone(), path: path.join("/"), source })
    }

    fn suits(&self, problem: &Problem) -> bool {
        problem.languages.contains(&Language::to_try(&self.name))
    }

    /// Told from its text, so that finding the files needs no compiler. Only our own failure is an error.
    fn roles(&self) -> Result<Vec<Role>, Refusal> {
        let Code { language, bytes } = match self.code() {
            Ok(code) => code,
            Err(refusal) if refusal.verdict == Verdict::JudgeError => return Err(refusal),
            Err(_) => return Ok(Vec::new()),
        };
        let text = String::from_utf8_lossy(&bytes);
        let holds = |signs: &[&str]| signs.iter().any(|sign| text.contains(sign));
        let plays = |role: &Role| match role {
            Role::Solver => holds(&SOLVER_SIGNS),
            Role::Guesser if language == Language::Python => holds(&["yield"]),
            Role::Guesser => holds(&GUESSER_SIGNS),
            Role::Auditor => language == Language::Python && holds(&[AUDITOR_SIGN]),
        };
        Ok(Role::ALL.into_iter().filter(plays).collect())
    }
}

fn one_of(files: Vec<&File>) -> Option<File> {
    let first = (*files.first()?).clone();
    if files.len() == 1 {
        return Some(first);
    }
    let refusal = Refusal::several(files.iter().map(|file| &file.path));
    Some(File { source: Source::Refused(refusal), ..first })
}

/// Canvas calls a second upload of `main.go` `main-1.go`.
fn without_count(name: &str) -> String {
    let plain = name.rsplit_once('.').and_then(|(stem, extension)| {
        let (stem, count) = stem.rsplit_once('-')?;
        (!stem.is_empty() && count.parse::<u32>().is_ok()).then(|| format!("{stem}.{extension}"))
    });
    plain.unwrap_or_else(|| name.into())
}
