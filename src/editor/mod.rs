//! What an editor asks of a spec: its problems, what a name means, what may be typed next. It knows no
//! protocol, and every answer is also there for a spec that has errors.
//!
//! Places are offsets into a `Source`. A `Buffer` turns them into an editor's lines and columns.

mod buffer;
mod completion;
mod document;
mod highlight;
mod hover;
mod manual;
mod outline;
mod problem;
mod references;
mod rename;
pub mod starter;
mod symbol;
#[cfg(feature = "unit-tests")]
pub mod tests;

pub use buffer::{Buffer, Position};
pub use document::Document;
pub use hover::Passage;
pub use outline::Heading;
pub use problem::{Problem, Severity};
pub use symbol::Sort;
