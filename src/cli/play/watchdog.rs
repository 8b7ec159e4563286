//! Ends the program on a signal, or when its terminal goes away.
//!
//! The game's own thread cannot be trusted to: crossterm's `poll` never returns once the terminal
//! has hung up or has sent half an escape sequence, and the rules may keep the thread busy.

use std::ffi::c_int;
use std::io::{self, IsTerminal};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, mpsc};
use std::{process, thread, time::Duration};

use signal_hook::consts::signal::*;

#[cfg(unix)]
const STOP_SIGNALS: &[c_int] = &[SIGINT, SIGTERM, SIGHUP, SIGQUIT];
#[cfg(not(unix))]
const STOP_SIGNALS: &[c_int] = &[SIGINT, SIGTERM];

/// How often it looks.
const PERIOD: Duration = Duration::from_millis(50);
/// How long it waits for a terminal that has stopped taking output.
const PATIENCE: Duration = Duration::from_millis(500);

/// It watches until it is dropped.
pub struct Watchdog {
    _leash: mpsc::Sender<()>,
}

impl Watchdog {
    pub fn start(restore: fn()) -> io::Result<Self> {
        let is_signalled = Arc::<AtomicBool>::default();
        for &signal in STOP_SIGNALS {
            signal_hook::flag::register(signal, is_signalled.clone())?;
        }
        // Not every hang-up brings a signal, but after one the stream is no longer a terminal.
        let terminals = || [io::stdin().is_terminal(), io::stdout().is_terminal()];
        let at_first = terminals();
        let (_leash, held) = mpsc::channel();
        thread::Builder::new().spawn(move || {
            while held.recv_timeout(PERIOD) == Err(mpsc::RecvTimeoutError::Timeout) {
                if is_signalled.load(Relaxed) || terminals() != at_first {
                    end(restore);
                }
            }
        })?;
        Ok(Self { _leash })
    }
}

fn end(restore: fn()) -> ! {
    thread::spawn(|| {
        thread::sleep(PATIENCE);
        let _ = crossterm::terminal::disable_raw_mode();
        process::exit(0);
    });
    // Held to the end, so that the game draws nothing on the restored screen.
    let _screen = io::stdout().lock();
    restore();
    process::exit(0)
}
