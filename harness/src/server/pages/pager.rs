//! One page of a long list, and the links to its neighbours.

use askama::Template;
use axum::http::Uri;
use serde::Deserialize;

#[derive(Clone, Copy, Deserialize)]
pub struct Wanted {
    /// Counted from 1.
    #[serde(default)]
    page: usize,
}

#[derive(Template)]
#[template(path = "live/pager.html")]
pub struct Pager {
    pub page: usize,
    pages: usize,
    /// The rest of the address's query, ready for one more key.
    query: String,
}

impl Wanted {
    pub fn of<'a, T>(self, items: &'a [T], size: usize, address: &Uri) -> (Pager, &'a [T]) {
        let pages = items.len().div_ceil(size).max(1);
        let page = self.page.clamp(1, pages);
        let pairs = address.query().unwrap_or_default().split('&');
        let others = pairs.filter(|pair| !pair.is_empty() && !pair.starts_with("page="));
        let query = others.map(|pair| format!("{pair}&")).collect();
        (Pager { page, pages, query }, items.chunks(size).nth(page - 1).unwrap_or_default())
    }
}
