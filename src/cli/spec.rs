//! The arguments that name a spec and an input.

use std::ffi::OsString;
use std::io::{self, IsTerminal, Read};
use std::{path::Path, path::PathBuf, sync::Arc};

use clap::Args;
use itertools::Itertools;

use crate::diagnostic::{Code, Diagnostic, Error, Result, Source, closest, quoted};
use crate::engine::Puzzle;
use crate::format;
use crate::model::{BuiltIn, Model, Stipulation};

use super::console;

/// What errors call standard input.
pub const STANDARD_INPUT: &str = "standard input";
const SPEC_FIRST: &str = "the spec comes first and the input second, as in `qimen run SPEC INPUT`";

#[derive(Args)]
pub struct SpecArg {
    /// A .rules file, or the name of a built-in spec
    pub spec: PathBuf,
    #[command(flatten)]
    pub settings: Settings,
}

#[derive(Args, Clone)]
pub struct Settings {
    /// Give a `const` of the spec another value
    #[arg(long = "set", value_name = "NAME=VALUE", value_parser = setting)]
    values: Vec<Setting>,
    /// Ask this of every case of a game: `#2` is a win in two turns, `s#2` a selfmate, `h#2` a helpmate
    #[arg(long, value_name = "STIPULATION")]
    pub ask: Option<Stipulation>,
}

type Setting = (String, i64);

impl SpecArg {
    pub fn load(&self) -> Result<Arc<Model>, Error> {
        self.settings.load(&self.spec)
    }

    /// The spec under a contest system's flags, of which only `CONST=VALUE` means anything.
    pub fn load_with(&self, flags: &[OsString]) -> Result<Arc<Model>, Error> {
        let source = spec_source(&self.spec)?;
        let constants = Model::constants(&source);
        let mut settings = self.settings.clone();
        for flag in flags.iter().filter_map(|flag| flag.to_str()) {
            if flag.split_once('=').is_some_and(|(name, _)| constants.iter().any(|it| it == name)) {
                settings.values.push(setting(flag).map_err(|why| {
                    Diagnostic::error(Code::Usage, format!("cannot set {}", quoted(flag))).help(why)
                })?);
            }
        }
        settings.apply(&self.spec, &source, &[])
    }

    /// The spec with conditions on its inputs. A setting that is no constant's is one more.
    pub fn load_with_query(&self, conditions: &[String]) -> Result<Arc<Model>, Error> {
        let source = spec_source(&self.spec)?;
        let (values, fixed) = self.split_settings(&source);
        let fixed = fixed.iter().rev().unique_by(|it| &it.0);
        let fixed = fixed.map(|(name, value)| Source::new("--set", format!("{name} == {value}")));
        let conditions = fixed.chain(conditions.iter().map(|it| Source::new("--where", it)));
        Settings { values, ask: self.settings.ask }.apply(
            &self.spec,
            &source,
            &conditions.collect_vec(),
        )
    }

    /// Those of constants, and the rest.
    pub fn split_settings(&self, source: &Source) -> (Vec<Setting>, Vec<Setting>) {
        let constants = Model::constants(source);
        self.settings.values.iter().cloned().partition(|it| constants.contains(&it.0))
    }
}

impl Settings {
    pub fn load(&self, spec: &Path) -> Result<Arc<Model>, Error> {
        self.apply(spec, &spec_source(spec)?, &[])
    }

    fn apply(
        &self,
        spec: &Path,
        source: &Source,
        conditions: &[Source],
    ) -> Result<Arc<Model>, Error> {
        let model = Model::load_with_query(source, &self.values, conditions).map_err(|error| {
            if is_named_as_spec(spec) || declares_tiles(source) {
                return error;
            }
            Diagnostic::error(Code::Usage, format!("{} is not a spec", source.name()))
                .help(SPEC_FIRST)
                .into()
        })?;
        if self.ask.is_some() && !model.is_game() {
            let error = Diagnostic::error(
                Code::Usage,
                format!("`--ask` needs a game, and {} has no `players`", source.name()),
            );
            return Err(error.help("leave `--ask` out").into());
        }
        Ok(Arc::new(Model { asked: self.ask, ..model }))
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

/// The path of an input, unless it stands for standard input.
pub fn file_path(path: Option<&Path>) -> Option<&Path> {
    path.filter(|path| *path != Path::new("-"))
}

/// Standard input, with a hint for someone who may not know that it is waited on.
pub fn standard_input() -> impl Read {
    if io::stdin().is_terminal() {
        let keys = if cfg!(windows) { "Ctrl-Z and Enter" } else { "Ctrl-D" };
        console::note(&format!("No file was named: type or paste the input, then press {keys}."));
    }
    io::stdin().lock()
}

/// The file at `path`; standard input if that is left out or is `-`.
pub fn input_source(path: Option<&Path>) -> Result<Source> {
    match file_path(path) {
        Some(path) => Source::open(path),
        None => Source::read(STANDARD_INPUT, standard_input()),
    }
}

/// Every case of an input. Its warnings are shown.
pub fn read_puzzles(model: &Arc<Model>, path: Option<&Path>) -> Result<Vec<Puzzle>> {
    let source = match path {
        None if !format::needs_input(model) => Source::new(STANDARD_INPUT, ""),
        _ => input_source(path)?,
    };
    let input = format::read(model, &source).map_err(|error| match path {
        Some(path) if is_named_as_spec(path) && declares_tiles(&source) => {
            Diagnostic::error(Code::Usage, format!("{} is a spec, not an input", source.name()))
                .help(SPEC_FIRST)
        }
        _ => error,
    })?;
    console::show(&input.warnings);
    Ok(input.puzzles)
}

fn is_named_as_spec(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension == "rules")
}

/// Every spec has tiles of its own or inherits them, and no board says so.
fn declares_tiles(source: &Source) -> bool {
    source.text().split_whitespace().any(|word| matches!(word, "tile" | "extends"))
}

fn setting(text: &str) -> Result<Setting, String> {
    let (name, value) = text.split_once('=').ok_or("write it as NAME=VALUE")?;
    Ok((name.trim().into(), value.trim().parse().map_err(|_| "the value must be a whole number")?))
}
