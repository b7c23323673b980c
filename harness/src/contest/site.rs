/// A course site, whose download and grade sheet are read as they come.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Site {
    Moodle,
    Canvas,
    Quera,
}

impl Site {
    pub const ALL: [Site; 3] = [Site::Moodle, Site::Canvas, Site::Quera];

    pub fn name(self) -> &'static str {
        match self {
            Site::Moodle => "moodle",
            Site::Canvas => "canvas",
            Site::Quera => "quera",
        }
    }
}

/// What a grade is, where the sheet's maximum is not the contest's.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Grades {
    /// The same share of the sheet's maximum as the points are of the contest's.
    Scaled,
    Points,
}

impl Grades {
    pub const ALL: [Grades; 2] = [Grades::Scaled, Grades::Points];

    pub fn name(self) -> &'static str {
        match self {
            Grades::Scaled => "scaled",
            Grades::Points => "points",
        }
    }
}
