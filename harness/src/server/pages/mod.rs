//! The routes for people.

mod banner;
pub mod board;
mod editor;
pub mod frame;
pub mod message;
pub mod pager;
pub mod problems;
pub mod questions;
pub mod session;
pub mod team;
mod upload_form;
