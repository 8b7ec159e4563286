use std::process::ExitStatus;
use std::time::Duration;

use super::console::{note, show};
use crate::diagnostic::Diagnostic;
use crate::view::visible;

use super::program::MOST_OUTPUT;

/// How a program fails on an input.
pub enum Fault {
    Wrong(Diagnostic),
    Malformed(Diagnostic),
    /// With the end of its standard error.
    Crash(ExitStatus, String),
    TimeOut(Duration),
    Flood,
}

impl Fault {
    /// The last line is the verdict, as it is of `verify`.
    pub fn tell(&self) {
        match self {
            Self::Wrong(why) | Self::Malformed(why) => show(std::slice::from_ref(why)),
            Self::Crash(_, complaint) => {
                complaint.lines().for_each(|it| note(&format!("  {}", visible(it))))
            }
            Self::TimeOut(_) | Self::Flood => {}
        }
        note(&match self {
            Self::Wrong(why) => format!("wrong answer: {why}"),
            Self::Malformed(why) => format!("malformed answer: {why}"),
            Self::Crash(status, _) => format!("crash: the program ended with {status}"),
            Self::TimeOut(limit) => {
                format!("time-out: the program took more than {} s", limit.as_secs_f64())
            }
            Self::Flood => format!("too much output: the program wrote more than {MOST_OUTPUT} MB"),
        });
    }
}
