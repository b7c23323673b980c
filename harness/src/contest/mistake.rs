//! A mistake in a contest file, and how it is shown.

use std::ops::Range;
use std::path::Path;

use annotate_snippets::{AnnotationKind, Level, Renderer, Snippet};

#[derive(Debug)]
pub struct Mistake {
    span: Range<usize>,
    cause: String,
    cure: String,
}

/// Shows the mistake without its place, as suits a value that came from no file.
impl std::fmt::Display for Mistake {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{}; {}", self.cause, self.cure)
    }
}

impl Mistake {
    pub fn new(span: Range<usize>, cause: impl Into<String>, cure: impl Into<String>) -> Mistake {
        Mistake { span, cause: cause.into(), cure: cure.into() }
    }

    pub fn in_one_line(&self, source: &str, path: &Path) -> String {
        let line = source[..self.span.start].matches('\n').count() + 1;
        format!("{}, line {line}: {self}", path.display())
    }

    pub fn render(&self, source: &str, path: &Path) -> String {
        // Where the span is a whole table, only its first line is underlined.
        let first_line = source.get(self.span.clone()).and_then(|text| text.lines().next());
        let span = self.span.start..self.span.start + first_line.map_or(0, str::len);
        let snippet = Snippet::source(source)
            .path(path.to_string_lossy())
            .annotation(AnnotationKind::Primary.span(span));
        let report = Level::ERROR
            .primary_title(&self.cause)
            .element(snippet)
            .element(Level::HELP.message(&self.cure));
        Renderer::plain().render(&[report]).trim_start_matches("error: ").into()
    }
}
