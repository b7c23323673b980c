//! The keys `interactor` and `package`, with which the organizer's own program plays the games.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use super::limits::{A_YEAR, RawLimits};
use super::mistake::Mistake;
use super::values::{self, Checked, Field};
use crate::code::Tool;
use crate::package::{Package, read_tool};
use crate::rules::{GameKind, Interactive, Limits, Points};

/// As it was when the contest file was read.
#[derive(Clone, Debug)]
pub struct InteractorSource {
    pub path: PathBuf,
    /// Where the contest file names it.
    pub span: std::ops::Range<usize>,
    pub tool: Arc<Tool>,
    pub package: Option<Arc<Package>>,
    /// What a package is worth at most, if it or the contest file says.
    pub points: Option<Points>,
}

impl InteractorSource {
    pub fn of_interactor(field: &Field, home: &Path) -> Checked<InteractorSource> {
        let path = home.join(values::string(field)?);
        let tool = read_tool(&path).map_err(|cause| {
            Mistake::new(
                field.span(),
                format!("the interactor cannot be used: {cause}"),
                "name a .c, .cpp, .rs or .py file, or a folder",
            )
        })?;
        Ok(InteractorSource {
            path,
            span: field.span(),
            tool: tool.into(),
            package: None,
            points: None,
        })
    }

    pub fn of_package(
        field: &Field,
        points: &Option<Field>,
        home: &Path,
    ) -> Checked<InteractorSource> {
        let path = home.join(values::string(field)?);
        let package = Package::open(&path).map_err(|cause| {
            let (first_line, rest) = cause.split_once('\n').unwrap_or((&cause, ""));
            Mistake::new(
                field.span(),
                format!("the package cannot be used: {first_line}"),
                format!("mend {}\n{rest}", path.display()).trim_end(),
            )
        })?;
        let points = match (points, package.max_points()) {
            (None, most) => most,
            (Some(field), Some(most)) if package.config.is_scored => {
                return Err(Mistake::new(
                    field.span(),
                    format!("this package has its own score, out of {most}"),
                    "remove `points`",
                ));
            }
            (Some(field), _) => match values::points(field)? {
                points if points.is_negative() => {
                    return Err(Mistake::new(
                        field.span(),
                        "a problem cannot take points away",
                        "use a number from 0 up",
                    ));
                }
                points => Some(points),
            },
        };
        Ok(InteractorSource {
            path,
            span: field.span(),
            tool: Arc::clone(&package.validator),
            package: Some(package.into()),
            points,
        })
    }

    pub fn game(&self, query_prefix: String) -> GameKind {
        let digest = self
            .package
            .as_ref()
            .map_or_else(|| self.tool.digest(), |package| package.digest.clone());
        GameKind::Interactive(Interactive {
            digest,
            query_prefix,
            is_package: self.package.is_some(),
        })
    }

    /// The files and folders whose change is a change of it.
    pub fn on_disk(&self) -> Vec<PathBuf> {
        if let Some(package) = &self.package {
            return package.files.on_disk();
        }
        let mut paths = vec![self.path.clone()];
        if self.path.is_dir() {
            paths.extend(self.tool.files.keys().map(|name| self.path.join(name)));
        }
        paths
    }
}

/// The problem's own limits go first, then the package's, then the contest's.
pub fn package_limits(
    source: &InteractorSource,
    package: &Package,
    own: &RawLimits,
    contest: &RawLimits,
) -> Checked<Limits> {
    let usual =
        Limits { time: Duration::ZERO, memory: 2 << 30, output: 8 << 20, ..Limits::default() };
    let of_contest = contest.over(usual)?;
    let stated = &package.config.limits;
    let limits = own.over(Limits {
        time: stated.time.unwrap_or(of_contest.time),
        memory: stated.memory.unwrap_or(of_contest.memory),
        output: stated.output.unwrap_or(of_contest.output),
        total_time: A_YEAR,
        queries: Limits::NO_QUERY_LIMIT,
    })?;
    if limits.time.is_zero() {
        let cure = format!(
            "`guessjudge verify {}` infers one; write it as time = \"2s\" under [problem.limits]",
            source.path.display()
        );
        return Err(Mistake::new(
            source.span.clone(),
            "neither this package nor the contest file has a time limit",
            cure,
        ));
    }
    Ok(limits)
}
