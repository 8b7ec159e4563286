//! Paths as `file:` URIs.

use std::path::{MAIN_SEPARATOR, Path, PathBuf};

use percent_encoding::{AsciiSet, CONTROLS, percent_decode_str, utf8_percent_encode};

/// What has a meaning of its own in a URI, or may not stand in one.
const ESCAPED: &AsciiSet = &CONTROLS
    .add(b' ')
    .add(b'"')
    .add(b'#')
    .add(b'%')
    .add(b'<')
    .add(b'>')
    .add(b'?')
    .add(b'\\')
    .add(b'`')
    .add(b'{')
    .add(b'}');

/// The file that a URI names, if it names one.
pub fn to_path(uri: &str) -> Option<PathBuf> {
    let rest = percent_decode_str(uri.strip_prefix("file:")?).decode_utf8().ok()?;
    let local = rest.strip_prefix("//localhost").or(rest.strip_prefix("//")).unwrap_or(&rest);
    // Windows has `/c:/folder` for a drive, and `//host/folder` for a share.
    let path = match local.strip_prefix('/') {
        Some(drive) if cfg!(windows) => drive,
        None if cfg!(windows) => &rest,
        _ => local,
    };
    Some(PathBuf::from(path)).filter(|it| it.is_absolute())
}

pub fn of_path(path: &Path) -> Option<String> {
    let text = path.to_str().filter(|_| path.is_absolute())?.trim_start_matches(r"\\?\");
    let text = text.replace(MAIN_SEPARATOR, "/");
    let rooted = match text.strip_prefix("UNC/").or(text.strip_prefix("//")) {
        Some(share) if cfg!(windows) => share.into(),
        _ => format!("/{}", text.trim_start_matches('/')),
    };
    Some(format!("file://{}", utf8_percent_encode(&rooted, ESCAPED)))
}
