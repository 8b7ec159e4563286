use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use crate::cli::console;
use crate::cli::spec::{STANDARD_INPUT, SpecArg, input_source};
use crate::diagnostic::{Code, Diagnostic, Error, Result, Source};
use crate::engine::Puzzle;
use crate::format::{self, Input};
use crate::model::Model;

/// The spec and the input of a game, which are read again when they change.
pub struct Files<'a> {
    spec: &'a SpecArg,
    board: Board<'a>,
    watched: Vec<(PathBuf, Option<Stamp>)>,
}

enum Board<'a> {
    File(&'a Path),
    /// Read from a stream, which cannot be read twice.
    Kept(Source),
    Sample,
}

/// When a file last changed, and its length.
type Stamp = (SystemTime, u64);

impl<'a> Files<'a> {
    pub fn open(spec: &'a SpecArg, input: Option<&'a Path>) -> Result<(Self, Vec<Puzzle>), Error> {
        let board = match input {
            Some(path) if path.is_file() => Board::File(path),
            Some(_) => Board::Kept(input_source(input)?),
            None if io::stdin().is_terminal() => Board::Sample,
            None => match input_source(None)? {
                piped if piped.text().is_empty() => Board::Sample,
                piped => Board::Kept(piped),
            },
        };
        let mut files = Self { spec, board, watched: Vec::new() };
        let input = files.read()?;
        console::show(&input.warnings);
        Ok((files, input.puzzles))
    }

    pub fn paths(&self) -> impl Iterator<Item = &Path> {
        self.watched.iter().map(|(path, _)| path.as_path())
    }

    /// The puzzles as they are now, if a file has changed.
    pub fn reload(&mut self) -> Option<Result<Vec<Puzzle>, Error>> {
        let mut has_changed = false;
        for (path, known) in &mut self.watched {
            has_changed |= std::mem::replace(known, stamp(path)) != *known;
        }
        has_changed.then(|| Ok(self.read()?.puzzles))
    }

    fn read(&mut self) -> Result<Input, Error> {
        let model = self.spec.load().inspect_err(|error| {
            let spans = error.diagnostics().iter().filter_map(Diagnostic::span);
            spans.for_each(|span| self.watch(&span.source));
        })?;
        model.sources.iter().for_each(|source| self.watch(source));
        let source = match &self.board {
            Board::File(path) => Source::open(path).inspect(|source| self.watch(source))?,
            Board::Kept(source) => source.clone(),
            Board::Sample if !format::needs_input(&model) => Source::new(STANDARD_INPUT, ""),
            Board::Sample => self.sample(&model)?,
        };
        let input = format::read(&model, &source)?;
        if input.puzzles.is_empty() {
            let error = Diagnostic::error(Code::MissingInput, "the input has no case to play");
            return Err(error.help("give it a board").into());
        }
        Ok(input)
    }

    fn watch(&mut self, source: &Source) {
        let path = Path::new(source.name());
        if path.is_file() && self.paths().all(|known| known != path) {
            self.watched.push((path.into(), stamp(path)));
        }
    }

    fn sample(&self, model: &Model) -> Result<Source> {
        model.sample_boards(!self.spec.spec.is_file()).next().ok_or_else(|| {
            Diagnostic::error(Code::MissingInput, "there is no board to play")
                .help("name an input file after the spec, or give the spec an `example`")
        })
    }
}

fn stamp(path: &Path) -> Option<Stamp> {
    let metadata = path.metadata().ok()?;
    Some((metadata.modified().ok()?, metadata.len()))
}
