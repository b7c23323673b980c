//! What tools leave among people's files, which is passed over in silence.

use std::collections::HashSet;

/// The names that `venv`, `virtualenv` and conda create in an environment. A student's own files
/// may lie beside them.
const ENVIRONMENT_PARTS: [&str; 14] = [
    "pyvenv.cfg",
    "conda-meta",
    "bin",
    "scripts",
    "lib",
    "lib64",
    "include",
    "share",
    "etc",
    "man",
    "library",
    "dlls",
    "tools",
    "pkgs",
];

pub fn is_litter(name: &str) -> bool {
    name.starts_with('.')
        || name.ends_with("_test.go")
        || name.ends_with(".results")
        || ["__MACOSX", "__pycache__", "Thumbs.db", "desktop.ini"].contains(&name)
        || ["go.mod", "go.sum", "utils.go"].contains(&name)
}

pub fn holds_packages(folder: &str) -> bool {
    ["site-packages", "node_modules"].contains(&folder)
}

/// Takes out the files of virtual environments, and of the build folders of Cargo and CMake. Each may
/// have any name, so it is known by what its tool puts there.
pub fn drop_environments<T>(files: &mut Vec<T>, path: impl Fn(&T) -> &[String]) {
    let folders_with = |marks: &[&str]| {
        let mut folders = HashSet::new();
        for file in files.iter() {
            let names = path(file);
            if let Some(depth) = names.iter().position(|name| marks.contains(&name.as_str())) {
                folders.insert(names[..depth].to_vec());
            }
        }
        folders
    };
    let environments = folders_with(&["pyvenv.cfg", "conda-meta"]);
    let caches = folders_with(&["CACHEDIR.TAG"]);
    files.retain(|file| {
        let names = path(file);
        !names.iter().enumerate().any(|(depth, name)| {
            let folder = &names[..depth];
            if environments.contains(folder) {
                ENVIRONMENT_PARTS.contains(&name.to_lowercase().as_str())
            } else {
                holds_packages(name) || name == "CMakeFiles" || caches.contains(folder)
            }
        })
    });
}
