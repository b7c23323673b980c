//! A problem's statement: Markdown that can run no script, and loads nothing but its own images.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Component, Path, PathBuf};

use axum::body::Bytes;
use percent_encoding::{NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};
use pulldown_cmark::{CowStr, Event, Options, Parser, Tag, TagEnd};
use pulldown_latex::config::DisplayMode;
use sha2::{Digest, Sha256};

use crate::common::error::{Cannot, Result};
use crate::common::text;
use crate::contest::Problem;
use crate::package::Package;

const MAX_PDF: u64 = 32 << 20;
const MAX_IMAGE: u64 = 8 << 20;
const IMAGE_TYPES: [(&str, &str); 6] = [
    ("png", "image/png"),
    ("jpg", "image/jpeg"),
    ("jpeg", "image/jpeg"),
    ("gif", "image/gif"),
    ("webp", "image/webp"),
    ("svg", "image/svg+xml"),
];

#[derive(Default)]
pub struct Statement {
    pub html: String,
    /// A statement that is not Markdown.
    pub pdf: Option<Bytes>,
    /// By the name that the statement gives, each with its media type.
    pub images: BTreeMap<String, (&'static str, Bytes)>,
    /// Its own file, and those that it names. A package's are watched with the package.
    pub files: Vec<PathBuf>,
    pub warnings: Vec<String>,
}

/// Where a statement and its images lie.
#[derive(Clone, Copy)]
enum Origin<'a> {
    Disk,
    Package(&'a Package),
}

impl Statement {
    pub fn load(problem: &Problem) -> Result<Statement> {
        let mut statement = Statement::default();
        let (origin, path) = match (&problem.statement, problem.package()) {
            (Some(path), _) => (Origin::Disk, path.clone()),
            (None, Some(package)) => match package.statement() {
                Some(path) => (Origin::Package(package), path.into()),
                None => {
                    let id = &problem.id;
                    statement.warnings.push(format!("the package of `{id}` has no statement in Markdown or PDF, and TeX is not converted; name one with `statement`"));
                    return Ok(statement);
                }
            },
            (None, None) => return Ok(statement),
        };
        let action = format!("read the statement {}", path.display());
        let bytes = statement.read(origin, &path, MAX_PDF).cannot_use(&action)?;
        if bytes.starts_with(b"%PDF") {
            return Ok(Statement { pdf: Some(bytes.into()), ..statement });
        }
        let mut markdown =
            String::from_utf8(bytes).cannot_use(format!("{action} as UTF-8 text"))?;
        if problem.package().is_some() {
            // The samples have a place of their own on the page.
            markdown = markdown.replace("{{nextsample}}", "").replace("{{remainingsamples}}", "");
        }
        let html = render(markdown.trim_start_matches('\u{feff}'), |address| {
            statement.add_image(origin, &path, &problem.id, address)
        });
        Ok(Statement { html, ..statement })
    }

    fn read(&mut self, origin: Origin, path: &Path, most: u64) -> Result<Vec<u8>, String> {
        if let Origin::Package(package) = origin {
            return package.files.read(&path.to_string_lossy(), most);
        }
        self.files.push(path.into());
        let file = path.metadata().map_err(|error| error.to_string())?;
        if !file.is_file() || file.len() > most {
            return Err(format!("it is no file of up to {}", text::bytes(most)));
        }
        fs::read(path).map_err(|error| error.to_string())
    }

    /// Returns the address at which it is served.
    fn add_image(
        &mut self,
        origin: Origin,
        statement: &Path,
        problem: &str,
        address: &str,
    ) -> Option<String> {
        let name =
            percent_decode_str(address.trim_start_matches("./")).decode_utf8_lossy().into_owned();
        let path = statement.with_file_name("").join(&name);
        let is_beside =
            Path::new(&name).components().all(|part| matches!(part, Component::Normal(_)));
        let extension = path.extension().unwrap_or_default().to_ascii_lowercase();
        let mut image = None;
        if is_beside
            && let Some(&(_, kind)) = IMAGE_TYPES.iter().find(|(known, _)| extension == *known)
        {
            image = self.read(origin, &path, MAX_IMAGE).ok().map(|bytes| (kind, bytes));
        }
        let Some((kind, bytes)) = image else {
            let (statement, most) = (statement.display(), text::bytes(MAX_IMAGE));
            self.warnings.push(format!(
                "{statement} cannot show the image `{name}`; put a PNG, JPEG, GIF, WebP or SVG \
                 file of up to {most} in its folder, or below"
            ));
            return None;
        };
        let file = utf8_percent_encode(&name, NON_ALPHANUMERIC);
        let version = hex::encode(&Sha256::digest(&bytes)[..4]);
        let served = format!("/problems/{problem}/images/{file}?{version}");
        self.images.insert(name, (kind, bytes.into()));
        Some(served)
    }
}

/// An image that `serve` has no address for becomes a link.
fn render(markdown: &str, mut serve: impl FnMut(&str) -> Option<String>) -> String {
    let options = Options::ENABLE_TABLES | Options::ENABLE_STRIKETHROUGH | Options::ENABLE_MATH;
    let mut image_ends = Vec::new();
    let events = Parser::new_ext(markdown, options).map(|event| match event {
        Event::Html(text) | Event::InlineHtml(text) => Event::Text(text),
        Event::Start(Tag::HtmlBlock) => Event::Start(Tag::Paragraph),
        Event::End(TagEnd::HtmlBlock) => Event::End(TagEnd::Paragraph),
        Event::InlineMath(latex) => formula(&latex, DisplayMode::Inline),
        Event::DisplayMath(latex) => formula(&latex, DisplayMode::Block),
        Event::Start(Tag::Link { link_type, dest_url, title, id }) => {
            Event::Start(Tag::Link { link_type, dest_url: harmless(dest_url), title, id })
        }
        Event::Start(Tag::Image { link_type, dest_url, title, id }) => {
            let is_relative = url::Url::parse(&dest_url).is_err();
            let served = if is_relative { serve(&dest_url) } else { None };
            let tag = match served {
                Some(served) => Tag::Image { link_type, dest_url: served.into(), title, id },
                None => Tag::Link { link_type, dest_url: harmless(dest_url), title, id },
            };
            image_ends.push(tag.to_end());
            Event::Start(tag)
        }
        Event::End(TagEnd::Image) => Event::End(image_ends.pop().unwrap_or(TagEnd::Image)),
        other => other,
    });
    let mut html = String::new();
    pulldown_cmark::html::push_html(&mut html, events);
    // Each block takes its direction from its own text, so that languages can mix.
    for tag in ["p", "h1", "h2", "h3", "h4", "ul", "ol", "blockquote", "table"] {
        html = html.replace(&format!("<{tag}>"), &format!("<{tag} dir=\"auto\">"));
    }
    // A page allows no inline style.
    html.replace("style=\"text-align: ", "class=\"align-")
}

/// Draws a formula as MathML. One that cannot be drawn is shown as it was written.
fn formula(latex: &str, display_mode: DisplayMode) -> Event<'static> {
    let (storage, mut mathml) = (pulldown_latex::Storage::new(), String::new());
    let config = pulldown_latex::RenderConfig { display_mode, ..Default::default() };
    let written = pulldown_latex::push_mathml(
        &mut mathml,
        pulldown_latex::Parser::new(latex, &storage),
        config,
    );
    if written.is_err() || mathml.contains("<merror") {
        return Event::Text(format!("${latex}$").into());
    }
    Event::InlineHtml(only_mathml(&mathml).replace(" style=\"", " data-style=\"").into())
}

/// Escapes each `<` that starts no MathML element, since the renderer leaves one in an operator or
/// a name as it is.
fn only_mathml(rendered: &str) -> String {
    const ELEMENTS: &str = "math mi mn mo ms mtext mspace mrow mfrac msqrt mroot mstyle mpadded mphantom msub msup \
                            msubsup munder mover munderover mmultiscripts mprescripts mtable mtr mtd menclose";
    let restore = |piece: &str| {
        let name = piece.trim_start_matches('/').split([' ', '>', '/']).next();
        format!(
            "{}{piece}",
            if ELEMENTS.split(' ').any(|known| Some(known) == name) { "<" } else { "&lt;" }
        )
    };
    rendered.split('<').skip(1).map(restore).collect()
}

fn harmless(address: CowStr) -> CowStr {
    match url::Url::parse(&address) {
        Ok(url) if !["http", "https", "mailto"].contains(&url.scheme()) => "#".into(),
        _ => address,
    }
}

#[test]
fn markup_stays_text_and_far_images_become_links() {
    let html = render(
        "<script>x</script>\n\n[a]( JavaScript:x) ![b](https://example.com/b.png) <b>",
        |_| unreachable!(),
    );
    let expected = "<p dir=\"auto\">&lt;script&gt;x&lt;/script&gt;\n</p>\n<p dir=\"auto\"><a href=\"#\">a</a> \
                    <a href=\"https://example.com/b.png\">b</a> &lt;b&gt;</p>\n";
    assert_eq!(html, expected);
}

#[test]
fn a_formula_holds_no_markup_and_a_price_is_no_formula() {
    let html = render(
        r"$a<b$ $\text{<img src=x>}$ $\operatorname{<img>}$ $\nonsense{<img>}$; $5 or $6",
        |_| None,
    );
    assert!(
        html.contains("<mi>a</mi>") && html.contains("$5 or $6") && !html.contains("<img"),
        "{html}"
    );
}
