//! Writes the files of a package to a folder or a zip file, wholly or not at all.

use std::io::{self, Cursor, Write};
use std::path::Path;

use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use crate::cli::saving::{NewFiles, expect_absent, unwritten};
use crate::diagnostic::Result;

pub struct File {
    /// Within the package, with `/` between its parts.
    pub path: String,
    pub bytes: Vec<u8>,
    pub is_program: bool,
}

pub fn is_zip(output: &Path) -> bool {
    output.extension().is_some_and(|it| it.eq_ignore_ascii_case("zip"))
}

pub fn expect_free(output: &Path) -> Result<()> {
    let is_empty_folder = output.read_dir().is_ok_and(|mut files| files.next().is_none());
    if is_empty_folder && !is_zip(output) { Ok(()) } else { expect_absent(output) }
}

pub fn write(output: &Path, files: &[File]) -> Result<()> {
    let mut new = NewFiles::default();
    if is_zip(output) {
        new.folder(output.parent().unwrap_or(Path::new("")))?;
        new.file(output, &zipped(files).map_err(|error| unwritten(output, error.kind()))?)?;
    } else {
        for File { path, bytes, is_program } in files {
            let path = output.join(path);
            new.folder(path.parent().unwrap_or(output))?;
            if *is_program { new.program(&path, bytes) } else { new.file(&path, bytes) }?;
        }
    }
    new.keep();
    Ok(())
}

fn zipped(files: &[File]) -> io::Result<Vec<u8>> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for File { path, bytes, is_program } in files {
        let options =
            SimpleFileOptions::default().compression_method(zip::CompressionMethod::Deflated);
        zip.start_file(path, options.unix_permissions(if *is_program { 0o755 } else { 0o644 }))?;
        zip.write_all(bytes)?;
    }
    Ok(zip.finish()?.into_inner())
}
