//! Renames, and tries the result first: every spec of the family must read as it did.

use std::path::{Path, PathBuf};

use itertools::Itertools;
use rustc_hash::FxHashMap;

use crate::diagnostic::{Diagnostic, Result, Source, Span, quoted};
use crate::model::{BuiltIn, Files};
use crate::sorting::Ordered;
use crate::syntax::{Role, is_name};

use super::document::Document;
use super::references::Reference;

/// The files as they would be.
struct Renamed<'a> {
    files: &'a dyn Files,
    sources: FxHashMap<String, Source>,
}

impl Document {
    /// The name at the cursor, or why it cannot be renamed at all.
    pub fn renamable(
        &self,
        offset: usize,
        others: &[Source],
        files: &dyn Files,
    ) -> Result<&Span, String> {
        let name = self.name_at(offset).ok_or("there is no name here")?;
        check_owned(name, &self.references(offset, others, files)).map(|()| name)
    }

    /// The places that are to get the `new` name, or why they cannot.
    pub fn rename(
        &self,
        offset: usize,
        new: &str,
        others: &[Source],
        files: &dyn Files,
    ) -> Result<Vec<Span>, String> {
        let old = self.name_at(offset).ok_or("there is no name here")?;
        if !is_name(new) {
            return Err(format!(
                "{} cannot be a name: that is one word, and not a reserved one",
                quoted(new)
            ));
        }
        let names = [old.text(), new];
        let family = self.family(&names, others, files);
        let references = family.references(old);
        check_owned(old, &references)?;
        let places = references.into_iter().map(|it| it.span).collect_vec();
        let renamed = Renamed::new(&places, new, files);
        // What is wrong in a base is wrong in its variants too, so bases come first.
        for before in family.0.iter().ordered_by(|it| it.sources.len()) {
            let after = Document::new(&renamed.source(before.source()), &renamed);
            let file = Path::new(before.source().name()).file_name().unwrap_or_default().display();
            let is_new = |it: &&Diagnostic| {
                before.errors().iter().all(|old| old.to_string() != it.to_string())
            };
            if after.errors().len() > before.errors().len() {
                let error = after.errors().iter().find(is_new).unwrap_or(&after.errors()[0]);
                return Err(format!("that would break {file}: {error}"));
            } else if after.bindings(&names) != before.bindings(&names) {
                return Err(format!("{} has another meaning in {file}", quoted(new)));
            }
        }
        Ok(places)
    }

    fn errors(&self) -> &[Diagnostic] {
        self.model.as_ref().err().map_or(&[], |error| error.diagnostics())
    }

    /// For each lexeme with one of these texts: its place, its role, and the places of its origins.
    fn bindings(&self, names: &[&str]) -> Vec<(usize, Role, Vec<Option<usize>>)> {
        let own = self.lexemes.iter().enumerate().filter(|(_, it)| names.contains(&it.span.text()));
        let places: FxHashMap<_, _> = own.clone().map(|(at, it)| (&it.span, at)).collect();
        let origins =
            |at| self.origins(at).iter().map(|it| places.get(it).copied()).ordered().collect();
        own.map(|(at, it)| (at, it.role, origins(at))).collect()
    }
}

fn check_owned(name: &Span, references: &[Reference]) -> Result<(), String> {
    let name = quoted(name.text());
    if let Some(spec) = references.iter().find_map(|it| BuiltIn::name_of(&it.span.source)) {
        Err(format!("{name} belongs to the built-in spec `{spec}`, which cannot be changed"))
    } else if references.iter().all(|it| !it.is_declaration) {
        Err(format!("{name} is not declared by the spec"))
    } else {
        Ok(())
    }
}

impl<'a> Renamed<'a> {
    /// The places of a file are together, and in order.
    fn new(places: &[Span], new: &str, files: &'a dyn Files) -> Self {
        let sources = places.chunk_by(|a, b| a.source.name() == b.source.name()).map(|own| {
            let (name, mut text) = (own[0].source.name(), own[0].source.text().to_owned());
            own.iter().rev().for_each(|it| text.replace_range(it.range(), new));
            (name.to_owned(), Source::new(name, text))
        });
        Self { files, sources: sources.collect() }
    }

    fn source(&self, old: &Source) -> Source {
        self.sources.get(old.name()).unwrap_or(old).clone()
    }
}

impl Files for Renamed<'_> {
    fn has(&self, path: &Path) -> bool {
        self.files.has(path)
    }

    fn open(&self, path: &Path) -> Result<Source> {
        self.files.open(path).map(|old| self.source(&old))
    }

    fn canonical(&self, path: &Path) -> PathBuf {
        self.files.canonical(path)
    }
}
