//! What every stage may use, and that knows nothing of contests.

pub mod address;
pub mod cancel;
pub mod error;
pub mod packed;
pub mod private;
pub mod shutdown;
pub mod sync;
pub mod text;
pub mod token;
