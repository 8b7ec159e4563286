use std::cell::OnceCell;
use std::fs::File;
use std::path::{Path, PathBuf};

use clap::Args;

use crate::diagnostic::Source;
use crate::editor::Buffer;
use crate::syntax::format;
use crate::view::visible;

use super::console::{Failure, Outcome, Status, note, print};
use super::saving::rewrite_file;
use super::solving::Interrupt;
use super::spec::{STANDARD_INPUT, file_path, standard_input};

/// Format specs in place
#[derive(Args)]
#[command(after_help = "Examples:\n  qimen fmt my-puzzle.rules\n  qimen fmt --check specs")]
pub struct Fmt {
    /// .rules files, folders of them, or `-` for standard input to standard output
    #[arg(required = true, value_name = "SPEC")]
    specs: Vec<PathBuf>,
    /// Change nothing, and exit with 1 if anything would change
    #[arg(long)]
    check: bool,
}

impl Fmt {
    pub fn execute(self) -> Outcome {
        let (mut status, interrupt) = (Status::DONE, OnceCell::new());
        let specs =
            |it: &PathBuf| if it.is_dir() { specs_under(it, usize::MAX) } else { vec![it.clone()] };
        for path in self.specs.iter().flat_map(specs) {
            let outcome = self.format(file_path(Some(&path)), &interrupt);
            if outcome.unwrap_or_else(Failure::report) != Status::DONE {
                status = Status::MISTAKE;
            }
            if interrupt.get().is_some_and(Interrupt::has_come) {
                return Ok(Interrupt::STATUS);
            }
        }
        Ok(status)
    }

    /// From the first file that is rewritten, Ctrl-C waits for the one at hand.
    fn format(&self, path: Option<&Path>, interrupt: &OnceCell<Interrupt>) -> Outcome {
        let name = path.map_or(STANDARD_INPUT.into(), Path::to_string_lossy);
        let buffer = Buffer::new(
            &name,
            match path {
                Some(path) => Source::read_verbatim(&name, File::open(path))?,
                None => Source::read_verbatim(&name, Ok(standard_input()))?,
            },
        );
        let edits = format(&buffer.source)?;
        match (path, edits.first()) {
            (_, Some((first, _))) if self.check => {
                let line = buffer.position(first.start).line + 1;
                note(&format!("{}:{line}: not formatted", visible(&name)));
                return Ok(Status::MISTAKE);
            }
            (Some(path), Some(_)) => {
                interrupt.get_or_init(Interrupt::put_off);
                rewrite_file(path, buffer.edited(&edits).as_bytes())?;
            }
            (None, _) if !self.check => print(&buffer.edited(&edits))?,
            _ => {}
        }
        Ok(Status::DONE)
    }
}

/// The `.rules` files among the first so many entries of a folder and those within it, less hidden ones.
pub fn specs_under(folder: &Path, most: usize) -> Vec<PathBuf> {
    let is_shown = |it: &walkdir::DirEntry| {
        it.depth() == 0 || !it.file_name().as_encoded_bytes().starts_with(b".")
    };
    let entries =
        walkdir::WalkDir::new(folder).sort_by_file_name().into_iter().filter_entry(is_shown);
    let paths = entries.take(most).flatten().map(walkdir::DirEntry::into_path);
    paths.filter(|it| it.extension().is_some_and(|it| it == "rules") && it.is_file()).collect()
}
