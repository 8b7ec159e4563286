//! Every integration test, in one binary so that what they share is compiled and linked once.

mod boards;
mod diagnostics;
mod editing;
#[path = "frozen/main.rs"]
mod frozen;
mod games;
mod judging;
mod manual;
mod program;
mod project;
#[cfg(unix)]
mod saving;
mod setting;
mod solvers;
mod view;

use solvers::{count, outcome, qimen, solve};
