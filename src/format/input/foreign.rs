//! Errors whose true cause is that the file is in another encoding or another format.

use crate::diagnostic::{Code, Diagnostic, Source};
use crate::format::cursor::Cursor;

use super::reader::Reader;
use super::skipping::first_style;

impl Reader<'_> {
    /// The error that names the cause of this one, or else this one.
    pub fn name_cause(&mut self, error: Diagnostic) -> Diagnostic {
        let source = self.cursor.end().source;
        let Some(place) = error.span().filter(|place| place.source == source) else { return error };
        let (code, line) = (error.kind(), place.line());
        if let Err(cause) = line.expect_utf8() {
            return cause;
        }
        let is_unread = self.last_grid.is_none() && code != Code::TooLarge;
        if is_unread && let Some(cause) = xml(&source, code).or_else(|| keywords(&source, code)) {
            return cause;
        }
        let reader = self.grid_reader(first_style(&self.draft.model.input));
        if code == Code::UnknownGlyph && !reader.counted_glyphs(line.text()).is_empty() {
            return Diagnostic::error(
                code,
                format!("{error}: this looks like run-length encoding"),
            )
            .label(place, "no tile is written like this")
            .help("write each row in full, on a line of its own: `3#` is `###`");
        }
        error
    }
}

fn xml(source: &Source, code: Code) -> Option<Diagnostic> {
    let text = source.text().trim();
    let opening = text.strip_prefix('<')?.starts_with(|c: char| c.is_alphabetic() || c == '?');
    let start = source.text().find('<')?;
    (opening && text.ends_with('>') && text.contains("</")).then(|| {
        Diagnostic::error(code, format!("{} is XML, which is not read", source.name()))
            .label(&source.span(start..start + 1), "expected plain text")
            .help("export it as plain text, with each row on a line of its own")
    })
}

/// A format in which a line names each size, as `width 10`.
fn keywords(source: &Source, code: Code) -> Option<Diagnostic> {
    let start_of = |keyword: &str| {
        let names = |line: &&str| {
            line.strip_prefix(keyword).is_some_and(|it| it.trim().parse::<u32>().is_ok())
        };
        source.text().lines().find(names).map(|line| Cursor::new(source).span(line))
    };
    let (width, _) = start_of("width ").zip(start_of("height "))?;
    let message =
        format!("{} is in the keyword format of `.non` files, which is not read", source.name());
    Some(Diagnostic::error(code, message).label(&width, "expected numbers alone").help(
        "leave the keywords out, and give the numbers in the order that `qimen explain` lists").on_page("leave the keywords out, and give the numbers in the order that Explain, in the Solve tab, lists"))
}
