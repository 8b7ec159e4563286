//! Where specs come from: files, and those built into the program.

use std::path::{Path, PathBuf};

use include_dir::{Dir, include_dir};
use itertools::Itertools;

use crate::diagnostic::{Findings, Result, Source};
use crate::syntax::{ast::Item, parse};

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

    /// The name of the spec that `find` has made this source of.
    pub fn name_of(source: &Source) -> Option<&str> {
        source.name().strip_prefix("built-in ")?.strip_suffix(".rules")
    }

    /// The first sentence of the comment that opens a spec.
    pub fn gist(spec: &str) -> String {
        let comment =
            spec.lines().map_while(|line| line.strip_prefix('#')).map(str::trim).join(" ");
        comment.split_inclusive(". ").next().unwrap_or_default().trim_end().to_owned()
    }

    /// The sample board of the spec called `name`.
    pub fn board(name: &str) -> Option<Source> {
        let text = SPECS.get_file(format!("boards/{name}.txt"))?.contents_utf8()?;
        Some(Source::new(format!("built-in {name}.txt"), text))
    }
}

/// Where the specs that others extend are read from. An editor has texts that are not on disk.
pub trait Files {
    fn has(&self, path: &Path) -> bool;

    fn open(&self, path: &Path) -> Result<Source>;

    /// The names of the specs in a folder.
    fn list(&self, _folder: &Path) -> Vec<String> {
        Vec::new()
    }

    /// One path for all that lead to the same file.
    fn canonical(&self, path: &Path) -> PathBuf {
        path.into()
    }
}

pub struct Disk;

impl Files for Disk {
    fn has(&self, path: &Path) -> bool {
        path.is_file()
    }

    fn open(&self, path: &Path) -> Result<Source> {
        Source::open(path)
    }

    fn canonical(&self, path: &Path) -> PathBuf {
        path.canonicalize().unwrap_or_else(|_| path.into())
    }
}

/// The spec that `from` extends as `name`: a file beside it, or else a built-in spec.
pub fn find_base(name: &str, from: &Source, files: &dyn Files) -> Result<Option<Source>> {
    let own = Path::new(from.name());
    let beside = [name.to_owned(), format!("{name}.rules")].map(|name| own.with_file_name(name));
    let file = beside.iter().find(|path| files.has(own) && files.has(path));
    // A variant may be named after the built-in spec that it extends.
    match (file, BuiltIn::find(name.trim_start_matches("../"))) {
        (Some(path), built_in) if path != own || built_in.is_none() => files.open(path).map(Some),
        (_, built_in) => Ok(built_in),
    }
}

/// A chain of specs as files that need nothing but one folder, each with its name. The first is `name`.
pub fn standalone(sources: &[Source], name: &str) -> Vec<(String, String)> {
    let file = |place| {
        if place == 0 { format!("{name}.rules") } else { format!("{name}-base{place}.rules") }
    };
    let files = sources.iter().enumerate().map(|(place, source)| {
        let mut text = source.text().to_owned();
        for declaration in parse(source, &mut Findings::default()).declarations {
            if let Item::Extends(base) = declaration.item {
                text.replace_range(base.span.range(), &format!("\"{}\"", file(place + 1)));
            }
        }
        (file(place), text)
    });
    files.collect()
}
