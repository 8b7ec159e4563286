//! Writes files. Each appears whole or not at all, and takes the place only of one of its own kind.

use std::fs::{self, File, Metadata};
use std::io::{self, ErrorKind, Read, Write};
use std::path::{Path, PathBuf};

use same_file::Handle;
use tempfile::NamedTempFile;

use crate::diagnostic::{Code, Diagnostic, Result, Source};

/// What a command writes.
pub struct FileKind<'a> {
    /// As in "an SVG picture".
    pub name: &'a str,
    /// Whether a file with these bytes is one.
    pub fits: &'a dyn Fn(&[u8]) -> bool,
}

impl FileKind<'_> {
    /// Fails if writing to this path would lose a file of another kind.
    pub fn expect_replaceable(&self, path: &Path) -> Result<()> {
        if !path.metadata().is_ok_and(|it| has_content(&it)) {
            return Ok(());
        }
        let mut bytes = Vec::new();
        File::open(path)
            .and_then(|file| file.take(Source::MAX_BYTES as u64).read_to_end(&mut bytes))
            .map_err(|error| unwritten(path, error.kind()))?;
        if (self.fits)(&bytes) {
            return Ok(());
        }
        let message = format!("{} exists, and is not {}", path.display(), self.name);
        Err(Diagnostic::error(Code::Unwritable, message)
            .help("give another path, or remove the file"))
    }

    /// Writes a file of this kind.
    pub fn save(&self, path: &Path, bytes: &[u8]) -> Result<()> {
        self.expect_replaceable(path)?;
        rewrite_file(path, bytes)
    }
}

/// Gives a file new bytes, whatever it holds. A link keeps leading to it.
pub fn rewrite_file(path: &Path, bytes: &[u8]) -> Result<()> {
    let target = path.canonicalize().unwrap_or_else(|_| path.into());
    let written = match target.metadata() {
        Ok(old) if old.permissions().readonly() => Err(ErrorKind::PermissionDenied.into()),
        Ok(old) if has_content(&old) => draft(&target, bytes, false).and_then(|draft| {
            draft.as_file().set_permissions(old.permissions())?;
            // Or a crash could leave neither the old text nor the new.
            draft.as_file().sync_all()?;
            Ok(draft.persist(&target).map(drop)?)
        }),
        // A device or a pipe must be written to, and a sandbox may allow no more than the empty file
        // that it has laid out.
        Ok(_) => File::create(&target)
            .and_then(|mut file| file.write_all(bytes).inspect_err(|_| drop(file.set_len(0)))),
        Err(_) => draft(&target, bytes, false).and_then(|it| Ok(it.persist(&target).map(drop)?)),
    };
    written.map_err(|error| unwritten(path, error.kind()))
}

fn has_content(metadata: &Metadata) -> bool {
    metadata.is_file() && metadata.len() > 0
}

/// New files and folders, which are all removed again unless they are kept.
#[derive(Default)]
pub struct NewFiles(Vec<PathBuf>);

impl NewFiles {
    pub fn file(&mut self, path: &Path, bytes: &[u8]) -> Result<()> {
        self.create(path, bytes, false)
    }

    pub fn program(&mut self, path: &Path, bytes: &[u8]) -> Result<()> {
        self.create(path, bytes, true)
    }

    fn create(&mut self, path: &Path, bytes: &[u8], is_program: bool) -> Result<()> {
        let draft = draft(path, bytes, is_program);
        let created = draft.and_then(|it| Ok(it.persist_noclobber(path)?));
        created.map(|_| self.0.push(path.into())).map_err(|error| unwritten(path, error.kind()))
    }

    /// With those above it, unless they are there.
    pub fn folder(&mut self, path: &Path) -> Result<()> {
        let paths = Vec::from_iter(path.ancestors().filter(|it| *it != Path::new("")));
        for folder in paths.into_iter().rev().filter(|it| !it.is_dir()) {
            fs::create_dir(folder).map_err(|error| unwritten(folder, error.kind()))?;
            self.0.push(folder.into());
        }
        Ok(())
    }

    pub fn keep(&mut self) {
        self.0.clear();
    }
}

impl Drop for NewFiles {
    fn drop(&mut self) {
        for path in self.0.iter().rev() {
            let _ = fs::remove_file(path).or_else(|_| fs::remove_dir(path));
        }
    }
}

/// A hidden file beside the path, which is removed unless it is given that name.
fn draft(path: &Path, bytes: &[u8], is_program: bool) -> io::Result<NamedTempFile> {
    let mut options = File::options();
    // Unlike a temporary file, it gets the usual permissions.
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, if is_program { 0o777 } else { 0o666 });
    let folder = path.parent().unwrap_or(Path::new("."));
    let open = |path: &Path| options.write(true).create_new(true).open(path);
    let mut draft = tempfile::Builder::new().make_in(folder, open)?;
    draft.write_all(bytes).map(|()| draft)
}

/// Fails if a file is one of those that are `read`, or is standard input.
pub fn expect_unread<'a>(path: &Path, read: impl Iterator<Item = &'a Path>) -> Result<()> {
    // Opening a pipe could wait for ever.
    let open = |path: &Path| path.is_file().then(|| Handle::from_path(path).ok())?;
    let mut sources = read.filter_map(open).chain(Handle::stdin().ok());
    if open(path).is_none_or(|target| sources.all(|source| source != target)) {
        return Ok(());
    }
    let message = format!("cannot write {}: it is one of the files that were read", path.display());
    Err(Diagnostic::error(Code::Unwritable, message).help("give `-o` another path"))
}

/// Fails before any work is done for a file that could not be created.
pub fn expect_absent(path: &Path) -> Result<()> {
    path.symlink_metadata().map_or(Ok(()), |_| Err(unwritten(path, ErrorKind::AlreadyExists)))
}

pub fn unwritten(path: &Path, why: ErrorKind) -> Diagnostic {
    let name = path.display();
    let cannot = |cause: &dyn std::fmt::Display| format!("cannot write {name}: {cause}");
    let (message, help) = match why {
        ErrorKind::AlreadyExists => (format!("{name} already exists"), "choose another name"),
        ErrorKind::NotFound => (cannot(&"there is no folder for it"), "create it first"),
        ErrorKind::StorageFull => (cannot(&"the disk is full"), "make room on it"),
        ErrorKind::QuotaExceeded | ErrorKind::FileTooLarge => {
            (cannot(&why), "make room, or write to another disk")
        }
        ErrorKind::PermissionDenied => (cannot(&why), "check its permissions, and its folder's"),
        _ => (cannot(&why), "choose another path"),
    };
    Diagnostic::error(Code::Unwritable, message).help(help)
}
