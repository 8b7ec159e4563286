//! Runs the program under test, and leaves nothing of it running.

use std::ffi::OsString;
use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::process::{Child, Command, ExitStatus};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::{Duration, Instant};

use super::process_group::ProcessGroup;

/// The most that a program may write, in megabytes.
pub const MOST_OUTPUT: u64 = 64;
/// How much of the end of its standard error is kept, in bytes.
const COMPLAINT: u64 = 1_000;
/// A program is looked at this often, and more often while it is young.
const PAUSE: Duration = Duration::from_millis(5);

pub struct Program<'a> {
    pub words: &'a [OsString],
    pub time_limit: Option<Duration>,
    pub cancel: &'a AtomicBool,
}

pub enum Ending {
    /// With its standard output.
    Finished(File),
    /// With the end of its standard error.
    Crashed(ExitStatus, String),
    TimedOut(Duration),
    Flooded,
    Cancelled,
}

impl Program<'_> {
    /// Its streams are files, so it cannot block on them or keep them open for ever.
    pub fn run(&self, input: &str) -> io::Result<Ending> {
        let (mut stdin, stdout, stderr) =
            (tempfile::tempfile()?, tempfile::tempfile()?, tempfile::tempfile()?);
        stdin.write_all(input.as_bytes())?;
        stdin.rewind()?;
        let mut command = Command::new(&self.words[0]);
        command
            .args(&self.words[1..])
            .stdin(stdin)
            .stdout(stdout.try_clone()?)
            .stderr(stderr.try_clone()?);
        self.watch(&mut ProcessGroup::start(&mut command)?.child, stdout, stderr)
    }

    fn watch(&self, child: &mut Child, mut stdout: File, stderr: File) -> io::Result<Ending> {
        let began = Instant::now();
        loop {
            let (spent, status) = (began.elapsed(), child.try_wait()?);
            let written = stdout.metadata()?.len() + stderr.metadata()?.len();
            match (status, self.time_limit) {
                _ if self.cancel.load(Relaxed) => return Ok(Ending::Cancelled),
                _ if written > MOST_OUTPUT << 20 => return Ok(Ending::Flooded),
                (Some(status), _) if status.success() => {
                    return stdout.rewind().map(|()| Ending::Finished(stdout));
                }
                (Some(status), _) => return Ok(Ending::Crashed(status, tail(stderr)?)),
                (None, Some(limit)) if spent > limit => return Ok(Ending::TimedOut(limit)),
                (None, _) => std::thread::sleep(PAUSE.min(spent / 8)),
            }
        }
    }
}

fn tail(mut file: File) -> io::Result<String> {
    let mut bytes = Vec::new();
    file.seek(SeekFrom::Start(file.metadata()?.len().saturating_sub(COMPLAINT)))?;
    file.take(COMPLAINT).read_to_end(&mut bytes)?;
    Ok(String::from_utf8_lossy(&bytes).into())
}
