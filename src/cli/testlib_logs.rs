//! What a testlib validator writes about a valid test, when it is asked to.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use clap::{Args, value_parser};

use crate::diagnostic::Result;

use super::saving::{FileKind, unwritten};

const MARKUP_HEADER: &[u8] = b"MU\xf3\x01";

#[derive(Args)]
pub struct TestlibLogs {
    /// For the bounds and the features that the test reaches
    #[arg(long = "testOverviewLogFileName", hide = true, requires = "protocol")]
    overview: Option<PathBuf>,
    /// For the test with the start of each case marked
    #[arg(long = "testMarkupFileName", hide = true, requires = "protocol")]
    markup: Option<PathBuf>,
    /// One case to copy out of the test
    #[arg(long = "testCase", hide = true, requires = "protocol", value_parser = value_parser!(u32).range(1..))]
    case: Option<u32>,
    #[arg(long = "testCaseFileName", hide = true, requires = "protocol", default_value = "stdout")]
    case_file: PathBuf,
}

impl TestlibLogs {
    /// The cases of the `test` have these `starts`.
    pub fn write(&self, test: &str, starts: &[usize]) -> Result<()> {
        if let Some(path) = &self.overview {
            let is_entry = |line: &str| {
                ["\"", "feature ", "constant-bounds ", "variable "]
                    .iter()
                    .any(|it| line.starts_with(it))
            };
            let fits = |bytes: &[u8]| String::from_utf8_lossy(bytes).lines().all(is_entry);
            // A spec names no bounds or features, so the list is empty.
            write_log(path, b"", FileKind { name: "an overview log", fits: &fits })?;
        }
        if let Some(path) = &self.markup {
            let kind =
                FileKind { name: "a test's markup", fits: &|it| it.starts_with(MARKUP_HEADER) };
            write_log(path, &markup(test, starts), kind)?;
        }
        if let Some(case) = self.case.and_then(|case| cases(test, starts).nth(case as usize - 1)) {
            let fits = |bytes: &[u8]| cases(test, starts).any(|it| it.as_bytes() == bytes);
            let kind = FileKind { name: "a case of this test", fits: &fits };
            write_log(&self.case_file, case.as_bytes(), kind)?;
        }
        Ok(())
    }
}

fn cases<'t>(test: &'t str, starts: &'t [usize]) -> impl Iterator<Item = &'t str> {
    let ends = starts.iter().skip(1).copied().chain([test.len()]);
    starts.iter().zip(ends).map(|(&start, end)| &test[start..end])
}

fn markup(test: &str, starts: &[usize]) -> Vec<u8> {
    let escaped = |text: &str| text.replace('\\', "\\\\").replace('!', "\\!");
    let mut text = escaped(&test[..starts.first().copied().unwrap_or(test.len())]);
    for (case, number) in cases(test, starts).zip(1..) {
        text += &format!("!c{number};{}", escaped(case));
    }
    [MARKUP_HEADER, text.as_bytes()].concat()
}

fn write_log(path: &Path, bytes: &[u8], kind: FileKind) -> Result<()> {
    let stream: &mut dyn Write = match path.to_str() {
        Some("stdout") => &mut io::stdout(),
        Some("stderr") => &mut io::stderr(),
        _ => return kind.save(path, bytes),
    };
    stream.write_all(bytes).and_then(|()| stream.flush()).map_err(|it| unwritten(path, it.kind()))
}
