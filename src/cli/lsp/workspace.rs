//! The files as the editor has them: those that are open stand in for what is on disk.

use std::cell::OnceCell;
use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use itertools::Itertools;

use tempfile::TempDir;

use crate::cli::fmt::specs_under;
use crate::diagnostic::{Result, Source};
use crate::editor::{Buffer, Document, Problem};
use crate::model::{BuiltIn, Disk, Files};
use crate::sorting::Ordered;

use super::uri;

/// The most entries of a folder that are searched for variants, since it may be a whole disk.
const MAX_ENTRIES: usize = 200_000;

#[derive(Default)]
pub struct Workspace {
    pub folders: Vec<PathBuf>,
    /// By the names of their sources.
    pub open: BTreeMap<String, OpenFile>,
    /// Holds a copy of each built-in spec that an editor has been sent to.
    copies: OnceCell<Option<TempDir>>,
}

pub struct OpenFile {
    pub uri: String,
    pub version: i64,
    pub buffer: Buffer,
    /// Worked out when it is first needed after a change.
    study: OnceCell<(Arc<Document>, Vec<Problem>)>,
    /// The examples that have failed since the last saving, and what ends that run.
    pub failures: Vec<Problem>,
    pub cancel: Arc<AtomicBool>,
    pub is_published: bool,
}

impl OpenFile {
    pub fn new(uri: String, version: i64, buffer: Buffer) -> Self {
        Self {
            uri,
            version,
            buffer,
            study: OnceCell::new(),
            failures: Vec::new(),
            cancel: Arc::default(),
            is_published: false,
        }
    }

    pub fn document(&self, files: &Workspace) -> &Arc<Document> {
        &self.study(files).0
    }

    pub fn problems(&self, files: &Workspace) -> impl Iterator<Item = &Problem> {
        self.study(files).1.iter().chain(&self.failures)
    }

    fn study(&self, files: &Workspace) -> &(Arc<Document>, Vec<Problem>) {
        self.study.get_or_init(|| {
            let document = Document::new(&self.buffer.source, files);
            let problems = document.problems();
            (document.into(), problems)
        })
    }

    /// Whether what is known of it may rest on this file, or on its absence.
    fn rests_on(&self, name: &str) -> bool {
        self.buffer.source.name() == name
            || self.study.get().is_none_or(|(document, _)| document.may_extend(name))
    }

    pub fn forget(&mut self) {
        std::mem::take(&mut self.cancel).store(true, Relaxed);
        (self.study, self.failures, self.is_published) = (OnceCell::new(), Vec::new(), false);
    }
}

impl Workspace {
    /// That of the source of a file, which need not be on disk.
    pub fn name(&self, uri: &str) -> String {
        let Some(path) = uri::to_path(uri) else {
            return uri.to_string();
        };
        let copies = self
            .copies
            .get()
            .and_then(Option::as_ref)
            .map(|it| self.canonical(&it.path().join("_")));
        let path = self.canonical(&path);
        let is_copy = copies.is_some_and(|it| it.parent() == path.parent());
        let built_in =
            path.file_name().filter(|_| is_copy).and_then(|it| BuiltIn::find(it.to_str()?));
        built_in.map_or(path.to_string_lossy().into(), |it| it.name().into())
    }

    pub fn uri(&self, source: &Source) -> Option<String> {
        match (self.open.get(source.name()), BuiltIn::name_of(source)) {
            (Some(file), _) => Some(file.uri.clone()),
            (_, Some(name)) => uri::of_path(&self.copy(name, source.text())?),
            _ => uri::of_path(Path::new(source.name())),
        }
    }

    /// It is read-only, since changing it would change nothing.
    fn copy(&self, name: &str, text: &str) -> Option<PathBuf> {
        let folder = self.copies.get_or_init(|| TempDir::with_prefix("qimen-built-in-").ok());
        let path = folder.as_ref()?.path().join(format!("{name}.rules"));
        if !path.exists() {
            fs::write(&path, text).ok()?;
            let mut permissions = path.metadata().ok()?.permissions();
            permissions.set_readonly(true);
            fs::set_permissions(&path, permissions).ok()?;
        }
        Some(path)
    }

    /// Forgets all that rests on a file, and returns the names of the open files of which that is so.
    pub fn touch(&mut self, name: &str) -> Vec<String> {
        let dependants = self.open.iter_mut().filter(|(_, file)| file.rests_on(name));
        let forget = |(name, file): (&String, &mut OpenFile)| {
            file.forget();
            name.clone()
        };
        dependants.map(forget).collect()
    }

    /// The specs that may extend this one: the open ones, those beside it, and those in the workspace's folders.
    pub fn specs_near(&self, source: &Source) -> Vec<Source> {
        let folder = Path::new(source.name()).parent().filter(|it| it.is_absolute());
        let beside = folder
            .into_iter()
            .flat_map(|folder| self.list(folder).into_iter().map(|name| folder.join(name)));
        let paths = beside.chain(self.folders.iter().flat_map(|it| specs_under(it, MAX_ENTRIES)));
        let open = self.open.values().map(|it| it.buffer.source.clone());
        open.chain(paths.filter_map(|it| self.open(&it).ok()))
            .unique_by(|it| it.name().to_owned())
            .collect()
    }

    fn open_file(&self, path: &Path) -> Option<&OpenFile> {
        self.open.get(&*self.canonical(path).to_string_lossy()).filter(|_| path.is_absolute())
    }
}

impl Files for Workspace {
    fn has(&self, path: &Path) -> bool {
        path.is_absolute() && (self.open_file(path).is_some() || Disk.has(path))
    }

    fn open(&self, path: &Path) -> Result<Source> {
        self.open_file(path)
            .map_or_else(|| Disk.open(&self.canonical(path)), |it| Ok(it.buffer.source.clone()))
    }

    fn list(&self, folder: &Path) -> Vec<String> {
        let names =
            fs::read_dir(folder).into_iter().flatten().flatten().filter(|it| it.path().is_file());
        names
            .filter_map(|it| it.file_name().into_string().ok())
            .filter(|it| it.ends_with(".rules"))
            .ordered()
            .collect()
    }

    /// Only the folder need exist. A link to a file stays, since its bases are looked for beside it.
    fn canonical(&self, path: &Path) -> PathBuf {
        let folder =
            path.parent().filter(|_| path.is_absolute()).and_then(|it| it.canonicalize().ok());
        folder.zip(path.file_name()).map_or(path.into(), |(folder, name)| folder.join(name))
    }
}
