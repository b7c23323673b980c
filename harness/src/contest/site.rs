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
