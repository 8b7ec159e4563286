use std::sync::Arc;

use crate::check::lint::lint;
use crate::diagnostic::{Diagnostic, Error, Source};
use crate::format::{self, Input};
use crate::model::{BuiltIn, Model};

/// The rules of a puzzle, checked and ready to read boards.
#[derive(Clone, Debug)]
pub struct Spec {
    model: Arc<Model>,
    constants: Vec<(String, i64)>,
}

impl Spec {
    /// Checks a spec. What it extends is looked for beside its file, then among the built-in specs.
    pub fn parse(source: &Source) -> Result<Self, Error> {
        Self::load(source, Vec::new())
    }

    /// The built-in spec with this name, such as one from `qimen list`.
    pub fn built_in(name: &str) -> Option<Self> {
        Self::parse(&BuiltIn::find(name)?).ok()
    }

    /// The same spec with another value for a `const`, as `--set` gives it.
    pub fn with_constant(&self, name: &str, value: i64) -> Result<Self, Error> {
        let constants = [&self.constants[..], &[(name.to_owned(), value)]].concat();
        Self::load(&self.model.sources[0], constants)
    }

    fn load(source: &Source, constants: Vec<(String, i64)>) -> Result<Self, Error> {
        Ok(Self { model: Arc::new(Model::load(source, &constants)?), constants })
    }

    /// What `qimen check` reports: warnings, and any mistake that would show on every input.
    pub fn check(&self) -> Vec<Diagnostic> {
        lint(&self.model)
    }

    /// Reads every case of an input.
    pub fn read(&self, input: &Source) -> Result<Input, Error> {
        Ok(format::read(&self.model, input)?)
    }
}
