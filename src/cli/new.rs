use std::path::{Component, Path, PathBuf, absolute};

use clap::Args;

use crate::diagnostic::{Code, Diagnostic, Error, Result};
use crate::editor::starter;
use crate::model::Model;

use super::console::{Outcome, Status, print};
use super::saving::NewFiles;
use super::solving::Interrupt;
use super::spec::spec_source;

/// Write a commented starter spec, or the start of a variant
#[derive(Args)]
#[command(after_help = "Examples:\n  qimen new coins\n  qimen new my-slimes --from slimes")]
pub struct New {
    /// The file to create; `.rules` is added if it is missing
    name: PathBuf,
    /// Extend this .rules file or built-in spec
    #[arg(long, value_name = "SPEC")]
    from: Option<PathBuf>,
}

impl New {
    pub fn execute(self) -> Outcome {
        let path = self.path()?;
        let title = path.file_stem().unwrap_or_default().to_string_lossy();
        let text = match &self.from {
            Some(base) => variant(&title, base, &path)?,
            None => starter::spec(&title),
        };
        let (mut files, _interrupt) = (NewFiles::default(), Interrupt::put_off());
        files.file(&path, text.as_bytes())?;
        files.keep();
        print(&format!("Wrote {0}. Try `qimen explain {0}`.\n", path.display()))?;
        Ok(Status::DONE)
    }

    fn path(&self) -> Result<PathBuf> {
        let name = self.name.to_string_lossy();
        if self.name.file_name().is_none() || name.ends_with(std::path::is_separator) {
            let error = Diagnostic::error(Code::Unwritable, format!("{name} is a folder"));
            return Err(error.help("name the new spec, as in `qimen new coins`"));
        }
        let is_complete = self.name.extension().is_some_and(|extension| extension == "rules");
        Ok(if is_complete { self.name.clone() } else { self.name.with_added_extension("rules") })
    }
}

/// A spec for `path` that extends `base`.
fn variant(title: &str, base: &Path, path: &Path) -> Result<String, Error> {
    let model = Model::load(&spec_source(base)?, &[])?;
    let reference = if base.is_file() { route(path, base) } else { base.display().to_string() };
    Ok(starter::variant(title, &reference, &model))
}

/// The path to `file` from the folder that holds `origin`.
fn route(origin: &Path, file: &Path) -> String {
    let folder = |path: &Path| absolute(path).ok()?.parent()?.canonicalize().ok();
    let from = folder(origin).unwrap_or_default();
    let to = folder(file).unwrap_or_default();
    let shared = from.components().zip(to.components()).take_while(|(a, b)| a == b).count();
    let ascent = from.components().skip(shared).map(|_| Component::ParentDir);
    let folders: PathBuf = ascent.chain(to.components().skip(shared)).collect();
    folders.join(file.file_name().unwrap_or_default()).display().to_string()
}
