//! The options of every command that solves or counts.

use std::time::Duration;

use clap::{Args, builder::PossibleValuesParser, value_parser};

use crate::solve::{Options, Portfolio};

#[derive(Args)]
#[command(next_help_heading = "Solving")]
pub struct Solving {
    /// Accept only plans that are proved cheapest
    #[arg(long)]
    optimal: bool,
    /// Use this solver alone
    #[arg(long, value_name = "NAME", value_parser = solver_names())]
    solver: Option<String>,
    /// Time for each case; 0 for no limit [default: 10, and none for `count`]
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    pub time_limit: Option<Duration>,
    /// Memory for the positions that a search keeps [default: 4096]
    #[arg(long, value_name = "MB", value_parser = value_parser!(u32).range(1..))]
    memory_limit: Option<u32>,
    /// Threads to use; the output never depends on it [default: every core]
    #[arg(long, value_name = "N", value_parser = value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
}

impl Solving {
    pub fn portfolio(&self) -> Portfolio {
        self.solver.as_ref().and_then(|name| Portfolio::default().only(name)).unwrap_or_default()
    }

    pub fn options(&self) -> Options {
        let default = Options::default();
        Options {
            optimal: self.optimal,
            time_limit: self.time_limit.or(default.time_limit).filter(|limit| !limit.is_zero()),
            memory_limit: self
                .memory_limit
                .map_or(default.memory_limit, |megabytes| (megabytes as usize) << 20),
            threads: self.threads.map_or(default.threads, usize::from),
            ..default
        }
    }
}

fn solver_names() -> PossibleValuesParser {
    Portfolio::default().names().map(String::from).collect::<Vec<_>>().into()
}

fn seconds(text: &str) -> Result<Duration, &'static str> {
    let seconds = text.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    seconds.ok_or("give a number of seconds, 0 or more")
}
