use std::io::{self, Read};
use std::{fs::File, path::Path, path::PathBuf};

use clap::{Args, ValueEnum};

use crate::diagnostic::{Result, Source, counted};
use crate::format;

use super::console::{Outcome, Status, print, show};
use super::spec::{STANDARD_INPUT, SpecArg, file_path, standard_input};

/// Hold an input strictly to the spec's format and to its `require` bounds
#[derive(Args)]
#[command(after_help = "Example:\n  qimen validate dominoes test-01.in")]
pub struct Validate {
    #[command(flatten)]
    spec: SpecArg,
    /// The input file; standard input if left out or `-`
    input: Option<PathBuf>,
    /// End with the statuses that a contest system expects
    #[arg(long)]
    protocol: Option<Protocol>,
}

#[derive(Clone, Copy, ValueEnum)]
enum Protocol {
    /// 0 if valid, 3 if not
    Testlib,
    /// 42 if valid, 43 if not
    Kattis,
}

/// A reader that keeps what passes through it, since decoding hides line ends and encodings.
struct Recording<'a, R>(R, &'a mut Vec<u8>);

impl Validate {
    pub fn execute(self) -> Outcome {
        let (model, mut bytes) = (self.spec.load()?, Vec::new());
        let checked = match file_path(self.input.as_deref()) {
            None if self.input.is_none() && !format::needs_input(&model) => {
                Ok(Source::new(STANDARD_INPUT, ""))
            }
            None => Source::read(STANDARD_INPUT, Recording(standard_input(), &mut bytes)),
            Some(path) => open(path, &mut bytes),
        }
        .and_then(|source| Ok((format::validate(&model, &source, &bytes)?.len(), source)));
        match (checked, self.protocol) {
            (Ok((cases, source)), None) => {
                print(&format!("{} is valid: {}\n", source.name(), counted(cases, "case")))?;
                Ok(Status::DONE)
            }
            (Ok(_), Some(Protocol::Testlib)) => Ok(Status::DONE),
            (Ok(_), Some(Protocol::Kattis)) => Ok(Status(42)),
            (Err(error), protocol) => {
                show(&[error]);
                Ok(match protocol {
                    None => Status::MISTAKE,
                    Some(Protocol::Testlib) => Status(3),
                    Some(Protocol::Kattis) => Status(43),
                })
            }
        }
    }
}

fn open(path: &Path, bytes: &mut Vec<u8>) -> Result<Source> {
    match File::open(path) {
        Ok(file) => Source::read(path.display().to_string(), Recording(file, bytes)),
        // This fails alike, and says why.
        Err(_) => Source::open(path),
    }
}

impl<R: Read> Read for Recording<'_, R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = self.0.read(buffer)?;
        self.1.extend_from_slice(&buffer[..length]);
        Ok(length)
    }
}
