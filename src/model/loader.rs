//! Where specs come from: files, and those built into the program.

use std::path::Path;

use include_dir::{Dir, include_dir};

use crate::diagnostic::{Result, Source};

/// The specs that ship with the program.
pub struct BuiltIn;

static SPECS: Dir = include_dir!("$CARGO_MANIFEST_DIR/specs");

impl BuiltIn {
    /// Each spec's folder, name and text.
    pub fn all() -> impl Iterator<Item = (&'static str, &'static str, &'static str)> {
        [&SPECS].into_iter().chain(SPECS.dirs()).flat_map(Dir::files).filter_map(|file| {
            let name = file.path().file_name()?.to_str()?.strip_suffix(".rules")?;
            Some((file.path().parent()?.to_str()?, name, file.contents_utf8()?))
        })
    }

    /// The spec called `name`, with or without `.rules`.
    pub fn find(name: &str) -> Option<Source> {
        let name = name.strip_suffix(".rules").unwrap_or(name);
        let (_, name, text) = Self::all()
            .find(|&(folder, known, _)| name == known || name == format!("{folder}/{known}"))?;
        Some(Source::new(format!("built-in {name}.rules"), text))
    }

    /// The sample board of the spec called `name`.
    pub fn board(name: &str) -> Option<Source> {
        let text = SPECS.get_file(format!("boards/{name}.txt"))?.contents_utf8()?;
        Some(Source::new(format!("built-in {name}.txt"), text))
    }
}

/// The spec that `from` extends as `name`: a file beside it, or else a built-in spec.
pub fn find_base(name: &str, from: &Source) -> Result<Option<Source>> {
    let own = Path::new(from.name());
    let beside = [name.to_owned(), format!("{name}.rules")].map(|name| own.with_file_name(name));
    let file = beside.iter().find(|path| own.is_file() && path.is_file());
    // A variant may be named after the built-in spec that it extends.
    match (file, BuiltIn::find(name.trim_start_matches("../"))) {
        (Some(path), built_in) if path != own || built_in.is_none() => Source::open(path).map(Some),
        (_, built_in) => Ok(built_in),
    }
}
