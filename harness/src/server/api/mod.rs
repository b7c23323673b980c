//! The routes for programs. The standings are in `pages::board`, beside the page that shows them.

pub mod contest;
pub mod messages;
pub mod submissions;
