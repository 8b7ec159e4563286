//! The options of every command that solves or counts.

use std::io::{self, IsTerminal, Write};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex, mpsc};
use std::time::{Duration, Instant};

use clap::{Args, builder::PossibleValuesParser, value_parser};

use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::flag;

use super::console::Status;
use crate::engine::Puzzle;
use crate::solve::{Options, Portfolio};

#[derive(Args, Clone)]
#[command(next_help_heading = "Solving")]
pub struct Solving {
    /// Accept only plans that are proved cheapest; in a game for two, find a line of best play
    #[arg(long)]
    optimal: bool,
    /// Use this solver alone
    #[arg(long, value_name = "NAME", value_parser = solver_names())]
    pub solver: Option<String>,
    /// Time for each case; 0 for no limit [default: 10, and none for `count`]
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    pub time_limit: Option<Duration>,
    /// Memory for solving, beside what the board takes [default: 4096]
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

/// Ctrl-C. The first ends the case at hand as undecided; a second ends the program at once.
pub struct Interrupt(Arc<AtomicBool>);

impl Interrupt {
    /// What shells expect of a program that was interrupted.
    pub const STATUS: Status = Status(130);

    pub fn catch(options: &Options) -> Self {
        Self::setting(options.cancel.clone())
    }

    /// For a command that is about to write files, and must not end with one half made.
    pub fn put_off() -> Self {
        Self::setting(Arc::default()).and_termination()
    }

    fn setting(has_come: Arc<AtomicBool>) -> Self {
        // If it cannot be caught it ends the program, which still keeps what has been printed.
        let _ = flag::register_conditional_default(SIGINT, has_come.clone())
            .and_then(|_| flag::register(SIGINT, has_come.clone()));
        Self(has_come)
    }

    /// Takes a request to end for Ctrl-C too, for a command that has cleaning up to do. A write past
    /// the limit on a file's size then fails like any other.
    pub fn and_termination(self) -> Self {
        #[cfg(unix)]
        let _ = flag::register(signal_hook::consts::SIGHUP, self.0.clone())
            .and_then(|_| flag::register(signal_hook::consts::SIGXFSZ, Arc::default()));
        let _ = flag::register(SIGTERM, self.0.clone());
        self
    }

    pub fn has_come(&self) -> bool {
        self.0.load(Relaxed)
    }
}

/// The line on a terminal that shows that a long search is alive.
pub struct Progress(Mutex<bool>);

impl Progress {
    pub fn new() -> Self {
        Self(Mutex::new(false))
    }

    pub fn draw(&self, text: &str) {
        if let Ok(mut is_shown) = self.0.lock()
            && io::stderr().is_terminal()
            && (*is_shown || !text.is_empty())
        {
            let _ = write!(io::stderr(), "\r\x1b[K{text}");
            *is_shown = !text.is_empty();
        }
    }

    /// Makes way for other output.
    pub fn clear(&self) {
        self.draw("");
    }
}

/// Does the work on one case. On a terminal, a line shows its progress once it has taken a while.
pub fn watched<T>(options: &Options, puzzle: &Puzzle, work: impl FnOnce(&Progress) -> T) -> T {
    let progress = &Progress::new();
    let began = Instant::now();
    if !io::stderr().is_terminal() {
        return work(progress);
    }
    options.progress.store(0, Relaxed);
    let (working, finished) = mpsc::channel::<()>();
    std::thread::scope(|scope| {
        scope.spawn(move || {
            while finished.recv_timeout(Duration::from_millis(300))
                == Err(mpsc::RecvTimeoutError::Timeout)
            {
                let millions = options.progress.load(Relaxed) as f64 / 1e6;
                progress.draw(&format!(
                    "case {}: {millions:.1} million positions in {:.1} s",
                    puzzle.case,
                    began.elapsed().as_secs_f64()
                ));
            }
            progress.clear();
        });
        let _working = working;
        work(progress)
    })
}
