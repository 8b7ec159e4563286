//! Checks: lints on a spec, the verdict on an answer, and a spec's own examples.

pub mod determinacy;
pub mod example;
pub mod judge;
pub mod lint;
pub mod uniqueness;
