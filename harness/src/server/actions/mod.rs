//! What a request can change, whether it comes from a page or from a program.

pub mod messages;
pub mod rulings;
pub mod upload;
