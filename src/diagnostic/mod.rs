//! Sources, spans, and the errors and warnings that point into them.

mod code;
mod decoding;
mod error;
mod excerpt;
mod findings;
mod fix;
mod origin;
mod report;
mod source;
mod suggestion;

pub use code::Code;
pub use error::Error;
pub use findings::Findings;
pub use fix::Fix;
pub use origin::Edit;
pub use report::{Diagnostic, Location, Result};
pub use source::{Source, Span};
pub use suggestion::{closest, counted, listed, near, one_of, quoted};
