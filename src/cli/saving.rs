use std::fs::{self, File};
use std::io::{self, Write};
use std::path::Path;

use crate::diagnostic::{Code, Diagnostic, Result};

/// Writes a file whole or not at all, and never over one of those that were `read`.
pub fn replace_file<'a>(
    path: &Path,
    text: &str,
    read: impl Iterator<Item = &'a Path>,
) -> Result<()> {
    let refusal = |why: String| {
        Diagnostic::error(Code::Unwritable, format!("cannot write {}: {why}", path.display()))
            .help("give `-o` another path")
    };
    let target = path.canonicalize().unwrap_or_else(|_| path.into());
    if read.filter_map(|read| read.canonicalize().ok()).any(|read| read == target) {
        return Err(refusal("it is one of the files that were read".into()));
    }
    write_whole(&target, text).map_err(|error| match error.kind() {
        io::ErrorKind::NotFound => refusal("there is no such folder".into()),
        kind => refusal(kind.to_string()),
    })
}

/// Gives a file new text, whole or not at all. A link keeps leading to it.
pub fn rewrite_file(path: &Path, text: &str) -> Result<()> {
    let written =
        path.canonicalize().and_then(|target| match target.metadata()?.permissions().readonly() {
            true => Err(io::ErrorKind::PermissionDenied.into()),
            false => write_whole(&target, text),
        });
    written.map_err(|error| {
        uncreated(path, error.kind())
            .help("it is as it was; check its permissions, its folder's and the room on the disk")
    })
}

/// Writes a file that is not there yet.
pub fn create_file(path: &Path, bytes: &[u8]) -> Result<()> {
    let written = File::create_new(path).and_then(|mut file| file.write_all(bytes));
    written.map_err(|error| uncreated(path, error.kind()))
}

/// Writes an executable file that is not there yet.
pub fn create_program(path: &Path, bytes: &[u8]) -> Result<()> {
    let mut options = File::options();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o777);
    let written =
        options.write(true).create_new(true).open(path).and_then(|mut file| file.write_all(bytes));
    written.map_err(|error| uncreated(path, error.kind()))
}

pub fn create_folder(path: &Path) -> Result<()> {
    fs::create_dir_all(path).map_err(|error| uncreated(path, error.kind()))
}

/// Fails before any work is done for a file that could not be created.
pub fn expect_absent(path: &Path) -> Result<()> {
    path.symlink_metadata().map_or(Ok(()), |_| Err(uncreated(path, io::ErrorKind::AlreadyExists)))
}

pub fn uncreated(path: &Path, why: io::ErrorKind) -> Diagnostic {
    let name = path.display();
    let (message, help) = match why {
        io::ErrorKind::AlreadyExists => (format!("{name} already exists"), "choose another name"),
        io::ErrorKind::NotFound => (format!("there is no folder for {name}"), "create it first"),
        kind => (format!("cannot write {name}: {kind}"), "check the folder's permissions"),
    };
    Diagnostic::error(Code::Unwritable, message).help(help)
}

fn write_whole(path: &Path, text: &str) -> io::Result<()> {
    let existing = path.metadata().ok();
    // A device or a pipe must be written to, not replaced.
    if existing.as_ref().is_some_and(|existing| !existing.is_file()) {
        return fs::write(path, text);
    }
    let folder = path.parent().unwrap_or(Path::new("."));
    // Unlike a temporary file, this gets the usual permissions.
    let mut draft = tempfile::Builder::new().make_in(folder, |path| File::create_new(path))?;
    draft.write_all(text.as_bytes())?;
    if let Some(existing) = existing {
        draft.as_file().set_permissions(existing.permissions())?;
        // Or a crash could leave neither the old text nor the new.
        draft.as_file().sync_all()?;
    }
    Ok(draft.persist(path).map(drop)?)
}
