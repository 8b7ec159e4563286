//! Sources, spans, and the errors and warnings that point into them.

mod code;
mod error;
mod excerpt;
mod report;
mod source;
mod suggestion;

pub use code::Code;
pub use error::Error;
pub use report::{Diagnostic, Result};
pub use source::{Source, Span};
pub use suggestion::{closest, counted, one_of, quoted};
