//! The arguments that name a spec and an input.

use std::{path::Path, path::PathBuf, sync::Arc};

use clap::Args;

use crate::diagnostic::{Error, Result, Source, closest};
use crate::engine::Puzzle;
use crate::format;
use crate::model::{BuiltIn, Files, Model};

use super::console;

#[derive(Args)]
pub struct SpecArg {
    /// A .rules file, or the name of a built-in spec
    pub spec: PathBuf,
    #[command(flatten)]
    pub settings: Settings,
}

#[derive(Args)]
pub struct Settings {
    /// Give a `const` of the spec another value
    #[arg(long = "set", value_name = "NAME=VALUE", value_parser = setting)]
    values: Vec<(String, i64)>,
}

impl SpecArg {
    pub fn load(&self) -> Result<Arc<Model>, Error> {
        self.settings.load(&self.spec)
    }
}

impl Settings {
    pub fn load(&self, spec: &Path) -> Result<Arc<Model>, Error> {
        Ok(Arc::new(Model::load(&spec_source(spec)?, &Files, &self.values)?))
    }
}

/// The file at `path`, or else the built-in spec of that name.
pub fn spec_source(path: &Path) -> Result<Source> {
    let name = path.to_string_lossy();
    if let Some(built_in) = BuiltIn::find(&name).filter(|_| !path.is_file()) {
        return Ok(built_in);
    }
    Source::open(path).map_err(|error| match closest(&name, BuiltIn::all().map(|spec| spec.1)) {
        _ if path.exists() => error,
        Some(near) => error.help(format!("did you mean the built-in spec `{near}`?")),
        None => error.help("name a .rules file, or one of the specs in `qimen list`"),
    })
}

/// The file at `path`; standard input if that is left out or is `-`.
pub fn input_source(path: Option<&Path>) -> Result<Source> {
    match path.filter(|path| *path != Path::new("-")) {
        Some(path) => Source::open(path),
        None => Source::read("standard input", std::io::stdin().lock()),
    }
}

/// Every case of an input. Its warnings are shown.
pub fn read_puzzles(model: &Arc<Model>, path: Option<&Path>) -> Result<Vec<Puzzle>> {
    let input = format::read(model, &input_source(path)?)?;
    console::show(&input.warnings);
    Ok(input.puzzles)
}

fn setting(text: &str) -> Result<(String, i64), String> {
    let (name, value) = text.split_once('=').ok_or("write it as NAME=VALUE")?;
    Ok((name.trim().into(), value.trim().parse().map_err(|_| "the value must be a whole number")?))
}
