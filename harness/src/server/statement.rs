//! A problem's statement: Markdown that can neither run a script nor load anything.

use pulldown_cmark::{CowStr, Event, Options, Parser, Tag, TagEnd};

use crate::contest::Problem;
use crate::error::{Cannot, Result};

pub fn load(problem: &Problem) -> Result<String> {
    let Some(path) = &problem.statement else { return Ok(String::new()) };
    let markdown = std::fs::read_to_string(path)
        .cannot_use(format!("read the statement {} as UTF-8 text", path.display()))?;
    Ok(render(markdown.trim_start_matches('\u{feff}')))
}

fn render(markdown: &str) -> String {
    let events = Parser::new_ext(markdown, Options::ENABLE_TABLES | Options::ENABLE_STRIKETHROUGH)
        .map(|event| match event {
            Event::Html(text) | Event::InlineHtml(text) => Event::Text(text),
            Event::Start(Tag::HtmlBlock) => Event::Start(Tag::Paragraph),
            Event::End(TagEnd::HtmlBlock) => Event::End(TagEnd::Paragraph),
            Event::Start(
                Tag::Link { link_type, dest_url, title, id }
                | Tag::Image { link_type, dest_url, title, id },
            ) => Event::Start(Tag::Link { link_type, dest_url: harmless(dest_url), title, id }),
            Event::End(TagEnd::Image) => Event::End(TagEnd::Link),
            other => other,
        });
    let mut html = String::new();
    pulldown_cmark::html::push_html(&mut html, events);
    // Each block takes its direction from its own text, so that languages can mix.
    let blocks = ["p", "h1", "h2", "h3", "h4", "ul", "ol", "blockquote", "table"];
    let html = blocks.iter().fold(html, |html, tag| {
        html.replace(&format!("<{tag}>"), &format!("<{tag} dir=\"auto\">"))
    });
    // A page allows no inline style.
    html.replace("style=\"text-align: ", "class=\"align-")
}

fn harmless(address: CowStr) -> CowStr {
    match url::Url::parse(&address) {
        Ok(url) if !["http", "https", "mailto"].contains(&url.scheme()) => "#".into(),
        _ => address,
    }
}

#[test]
fn markup_stays_text_and_images_become_links() {
    let html =
        render("<script>x</script>\n\n[a]( JavaScript:x) ![b](https://example.com/b.png) <b>");
    let expected = "<p dir=\"auto\">&lt;script&gt;x&lt;/script&gt;\n</p>\n<p dir=\"auto\"><a href=\"#\">a</a> \
                    <a href=\"https://example.com/b.png\">b</a> &lt;b&gt;</p>\n";
    assert_eq!(html, expected);
}
