//! The files of a folder or a zip, read in place. Links are followed only within it.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::os::unix::fs::{MetadataExt, OpenOptionsExt};
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use zip::ZipArchive;

use crate::common::sync::lock;

const MAX_FILES: usize = 200_000;
const MAX_DEPTH: usize = 24;
const MAX_LINK_HOPS: usize = 40;
/// A file's times are coarse, so one that is younger than this could change again unnoticed.
const SETTLING: Duration = Duration::from_millis(100);

/// It names the file at fault, and is the organizer's to mend.
pub type Fault = String;

#[derive(Debug)]
pub struct Files {
    pub root: PathBuf,
    zip: Option<Mutex<ZipArchive<File>>>,
    /// By each path at which a file can be found, through links too.
    entries: BTreeMap<String, Entry>,
}

#[derive(Clone, Debug)]
pub struct Entry {
    /// The path of the file itself, which links to it share.
    pub real: String,
    pub size: u64,
    /// It differs once the file has been written to.
    pub stamp: Stamp,
    place_in_zip: usize,
}

/// The device, the inode, the size, and the time of the last change in nanoseconds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Stamp([u64; 4]);

#[derive(Clone)]
enum Node {
    File(Entry),
    Link(String),
}

type Nodes = BTreeMap<String, Node>;

impl Stamp {
    fn of(file: &fs::Metadata) -> Stamp {
        let changed = file.ctime() as u64 * 1_000_000_000 + file.ctime_nsec() as u64;
        Stamp([file.dev(), file.ino(), file.size(), changed])
    }

    pub fn is_settled(self) -> bool {
        UNIX_EPOCH + Duration::from_nanos(self.0[3]) + SETTLING < SystemTime::now()
    }
}

impl Files {
    pub fn open(root: &Path) -> Result<Files, Fault> {
        let unreadable = |error: io::Error| format!("cannot read {}: {error}", root.display());
        if !fs::metadata(root).map_err(unreadable)?.is_dir() {
            let flags = libc::O_NONBLOCK;
            return Files::of_zip(
                File::options().read(true).custom_flags(flags).open(root).map_err(unreadable)?,
                root,
            );
        }
        let mut nodes = Nodes::new();
        walk(&root.canonicalize().map_err(unreadable)?, "", &mut nodes)?;
        Ok(Files { root: root.into(), zip: None, entries: follow_links(&nodes)? })
    }

    /// Its root is the folder that holds its topmost `problem.yaml`.
    pub fn of_zip(file: File, name: &Path) -> Result<Files, Fault> {
        let damaged = |error: &dyn std::fmt::Display| {
            format!("{} is neither a folder nor a sound zip: {error}", name.display())
        };
        let stamp = Stamp::of(&file.metadata().map_err(|error| damaged(&error))?);
        let mut zip = ZipArchive::new(file).map_err(|error| damaged(&error))?;
        if zip.len() > MAX_FILES {
            return Err(too_many_files());
        }
        let mut all = Nodes::new();
        for place_in_zip in 0..zip.len() {
            let mut entry = zip.by_index(place_in_zip).map_err(|error| damaged(&error))?;
            let real = String::from_utf8_lossy(entry.name_raw()).replace('\\', "/");
            if real.starts_with('/') || real.split('/').any(|part| part == "..") {
                return Err(format!("the zip's entry `{real}` lies outside the package"));
            }
            let real = real.trim_start_matches("./").to_owned();
            if entry.is_symlink() {
                let mut target = String::new();
                entry
                    .by_ref()
                    .take(4096)
                    .read_to_string(&mut target)
                    .map_err(|error| damaged(&error))?;
                all.insert(real, Node::Link(target));
            } else if !entry.is_dir() {
                all.insert(
                    real.clone(),
                    Node::File(Entry { real, size: entry.size(), stamp, place_in_zip }),
                );
            }
        }
        let roots = all.keys().filter_map(|path| path.strip_suffix("problem.yaml"));
        let root = roots
            .filter(|root| root.is_empty() || root.ends_with('/'))
            .min_by_key(|root| root.len())
            .unwrap_or("");
        let mut nodes = Nodes::new();
        for (path, node) in &all {
            if let Some(path) = path.strip_prefix(root)
                && !is_ignored(path)
            {
                let mut node = node.clone();
                if let Node::File(entry) = &mut node {
                    entry.real = path.into();
                }
                nodes.insert(path.into(), node);
            }
        }
        Ok(Files { root: name.into(), zip: Some(Mutex::new(zip)), entries: follow_links(&nodes)? })
    }

    pub fn get(&self, path: &str) -> Option<&Entry> {
        self.entries.get(path)
    }

    /// Every file below a folder, by its path from there. The folder "" is the root.
    pub fn below<'a>(
        &'a self,
        folder: &str,
    ) -> impl Iterator<Item = (&'a str, &'a Entry)> + use<'a> {
        let prefix = if folder.is_empty() { String::new() } else { format!("{folder}/") };
        let from_there = self.entries.range(prefix.clone()..);
        from_there.map_while(move |(path, entry)| Some((path.strip_prefix(&prefix)?, entry)))
    }

    /// The names of the files and folders directly in a folder, in order.
    pub fn children(&self, folder: &str) -> Vec<&str> {
        let mut names: Vec<&str> =
            self.below(folder).filter_map(|(path, _)| path.split('/').next()).collect();
        names.sort_unstable();
        names.dedup();
        names
    }

    pub fn read(&self, path: &str, most: u64) -> Result<Vec<u8>, Fault> {
        let entry = self.get(path).ok_or_else(|| format!("there is no {path}"))?;
        if entry.size > most {
            return Err(format!("{path} is larger than {}", crate::common::text::bytes(most)));
        }
        let mut bytes = Vec::new();
        self.copy(entry, &mut bytes).map_err(|error| format!("cannot read {path}: {error}"))?;
        Ok(bytes)
    }

    /// Fails if the file is no longer as it was when the package was opened.
    pub fn copy(&self, entry: &Entry, to: &mut impl Write) -> io::Result<()> {
        let changed = || io::Error::other("it has changed since it was read, or is damaged");
        let copied = match &self.zip {
            Some(zip) => {
                io::copy(&mut lock(zip).by_index(entry.place_in_zip)?.take(entry.size + 1), to)?
            }
            None => {
                let flags = libc::O_NOFOLLOW | libc::O_NONBLOCK;
                let file = File::options()
                    .read(true)
                    .custom_flags(flags)
                    .open(self.root.join(&entry.real))?;
                if Stamp::of(&file.metadata()?) != entry.stamp {
                    return Err(changed());
                }
                io::copy(&mut file.take(entry.size + 1), to)?
            }
        };
        if copied == entry.size { Ok(()) } else { Err(changed()) }
    }

    /// The files and folders on disk whose change is a change of these.
    pub fn on_disk(&self) -> Vec<PathBuf> {
        let mut paths = std::collections::BTreeSet::from([self.root.clone()]);
        if self.zip.is_none() {
            for entry in self.entries.values() {
                paths.extend(Path::new(&entry.real).ancestors().map(|path| self.root.join(path)));
            }
        }
        paths.into_iter().collect()
    }
}

/// The format says to behave as if such files were not there.
fn is_ignored(path: &str) -> bool {
    path != ".timelimit"
        && path.split('/').any(|name| name.starts_with(['.', '-']) || name == "__MACOSX")
}

fn too_many_files() -> Fault {
    format!(
        "it has more than {MAX_FILES} files, or folders or links that go more than {MAX_DEPTH} deep"
    )
}

fn walk(root: &Path, folder: &str, nodes: &mut Nodes) -> Result<(), Fault> {
    let unreadable =
        |error: io::Error| format!("cannot read {}: {error}", root.join(folder).display());
    if folder.matches('/').count() > MAX_DEPTH {
        return Err(too_many_files());
    }
    for child in fs::read_dir(root.join(folder)).map_err(unreadable)? {
        let child = child.map_err(unreadable)?;
        let Ok(name) = child.file_name().into_string() else { continue };
        let path = format!("{folder}{name}");
        if is_ignored(&path) {
            continue;
        }
        let found = child.metadata().map_err(unreadable)?;
        if found.is_dir() {
            walk(root, &format!("{path}/"), nodes)?;
        } else if found.is_symlink() {
            let target = fs::read_link(child.path()).map_err(unreadable)?;
            let target = match target.strip_prefix(root) {
                Ok(within) => "../".repeat(folder.matches('/').count()) + &within.to_string_lossy(),
                Err(_) => target.to_string_lossy().into(),
            };
            nodes.insert(path, Node::Link(target));
        } else if found.is_file() {
            let entry = Entry {
                real: path.clone(),
                size: found.size(),
                stamp: Stamp::of(&found),
                place_in_zip: 0,
            };
            nodes.insert(path, Node::File(entry));
        }
        if nodes.len() > MAX_FILES {
            return Err(too_many_files());
        }
    }
    Ok(())
}

/// Links are resolved by their text alone, so nothing outside is ever so much as looked at.
fn follow_links(nodes: &Nodes) -> Result<BTreeMap<String, Entry>, Fault> {
    let mut entries = BTreeMap::new();
    let mut to_do: Vec<(String, &str)> =
        nodes.keys().map(|path| (path.clone(), path.as_str())).collect();
    let mut steps = 0;
    while let Some((seen_at, path)) = to_do.pop() {
        let real = resolve(nodes, path)?;
        if let Some(Node::File(entry)) = nodes.get(&real) {
            entries.insert(seen_at, entry.clone());
            continue;
        }
        let folder = if real.is_empty() { real } else { format!("{real}/") };
        let before = to_do.len();
        for (inner, _) in nodes.range(folder.clone()..) {
            let Some(rest) = inner.strip_prefix(&folder) else { break };
            to_do.push((format!("{seen_at}/{rest}"), inner));
        }
        steps += to_do.len() - before;
        if steps > MAX_FILES || seen_at.matches('/').count() > MAX_DEPTH {
            return Err(format!("the link {path} leads in a circle, or to too many files"));
        }
        if to_do.len() == before
            && (path.starts_with("data/") || path.starts_with("output_validator"))
        {
            return Err(format!("the link {path} leads to nothing"));
        }
    }
    Ok(entries)
}

fn resolve(nodes: &Nodes, path: &str) -> Result<String, Fault> {
    let outside = || format!("the link {path} leads out of the package; put the file itself there");
    let mut real: Vec<&str> = Vec::new();
    let mut rest: Vec<&str> = path.split('/').rev().collect();
    let mut hops = 0;
    while let Some(name) = rest.pop() {
        match name {
            "" | "." => continue,
            ".." => {
                real.pop().ok_or_else(outside)?;
                continue;
            }
            _ => real.push(name),
        }
        if let Some(Node::Link(target)) = nodes.get(&real.join("/")) {
            hops += 1;
            if target.starts_with('/') {
                return Err(outside());
            } else if hops > MAX_LINK_HOPS {
                return Err(format!("the link {path} leads in a circle"));
            }
            real.pop();
            rest.extend(target.split('/').rev());
        }
    }
    Ok(real.join("/"))
}
