//! HTTP plumbing that knows nothing of a contest's state.

pub mod address;
pub mod body;
pub mod cookies;
pub mod cross_site;
pub mod download;
pub mod error;
pub mod form;
pub mod listener;
pub mod rendered;
pub mod request;
