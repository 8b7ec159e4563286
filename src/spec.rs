use std::sync::Arc;

use crate::diagnostic::{Error, Source};
use crate::format::{self, Input};
use crate::model::{BuiltIn, Files, Model};

/// The rules of a puzzle, checked and ready to read boards.
#[derive(Clone, Debug)]
pub struct Spec(Arc<Model>);

impl Spec {
    /// Checks a spec. What it extends is looked for beside its file, then among the built-in specs.
    pub fn parse(source: &Source) -> Result<Self, Error> {
        Ok(Self(Arc::new(Model::load(source, &Files, &[])?)))
    }

    /// The built-in spec with this name, such as one from `qimen list`.
    pub fn built_in(name: &str) -> Option<Self> {
        Self::parse(&BuiltIn::find(name)?).ok()
    }

    /// Reads every case of an input.
    pub fn read(&self, input: &Source) -> Result<Input, Error> {
        Ok(format::read(&self.0, input)?)
    }
}
