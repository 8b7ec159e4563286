//! What `qimen validate` insists on. Each check goes over text that has just been read leniently,
//! so it meets only faults of form, and returns the place after the last line that it checked.

use crate::diagnostic::{Code, Diagnostic, Result, Source, Span, counted, quoted};
use crate::format::cursor::Cursor;
use crate::format::grid::{GridEnd, GridReader};

pub const ONE_LINE_EACH: &str =
    "each `read` is one line, and so is each row, or the whole of an `inline` grid";

/// Decoding changes nothing in an exact file, so the first change is the first fault.
pub fn encoding(source: &Source, bytes: &[u8]) -> Result<()> {
    source.expect_utf8()?;
    let text = source.text().as_bytes();
    if text == bytes {
        return Ok(());
    }
    let same = text.iter().zip(bytes).take_while(|(decoded, byte)| decoded == byte).count();
    let at = source.text().floor_char_boundary(same);
    let (message, help) = match &bytes[at..] {
        _ if std::str::from_utf8(bytes).is_err() || bytes.contains(&0) => {
            ("the file is not UTF-8", "save it in UTF-8")
        }
        [b'\r', ..] => {
            ("a line ends with a carriage return", "save the file with Unix line ends (LF)")
        }
        [0xef, 0xbb, 0xbf, ..] => {
            ("there is a byte-order mark", "save the file in UTF-8 without one")
        }
        _ => ("there is an invisible character or a special space", "use plain spaces"),
    };
    Err(loose(message, &source.span(at..at), "here").help(help))
}

/// A line of `count` values.
pub fn words<'a>(mut cursor: Cursor<'a>, count: usize, help: &str) -> Result<Cursor<'a>> {
    let line = line(&mut cursor)?;
    single_spaces(&cursor, line)?;
    if line.split(' ').count() != count {
        let message = format!("this line should hold {}", counted(count, "value"));
        let label = format!("it holds {}", line.split(' ').count());
        return Err(loose(&message, &cursor.span(line), &label).help(help));
    }
    Ok(cursor)
}

/// Some words that start a line, or that `may_join` one. Others may follow them there.
pub fn phrase<'a>(start: Cursor<'a>, mut end: Cursor<'a>, may_join: bool) -> Result<Cursor<'a>> {
    if start.at_line_start() {
        single_spaces(&start, line(&mut start.clone())?)?;
    } else if !may_join {
        return Err(loose("this should start a line", &end.since(&start), "here")
            .help("give each position a line of its own"));
    }
    if end.peek_line().is_empty() {
        end.line();
    }
    Ok(end)
}

/// A line of just these letters, with no spaces.
pub fn letters<'a>(mut cursor: Cursor<'a>, letters: &str) -> Result<Cursor<'a>> {
    let line = line(&mut cursor)?;
    if line != letters || line.contains(char::is_whitespace) {
        let count = counted(letters.chars().filter(|it| !it.is_whitespace()).count(), "letter");
        let error = loose(
            &format!("this line should hold {count} and nothing else"),
            &cursor.span(line),
            "here",
        );
        return Err(error.help("the letters that a loop reads stand on one line, with no spaces"));
    }
    Ok(cursor)
}

/// It may be the one that parts the last grid from what follows.
pub fn empty_line<'a>(mut cursor: Cursor<'a>, grid: Option<GridEnd<'a>>) -> Result<Cursor<'a>> {
    if let Some(grid) = grid.filter(|grid| after_grid(grid).offset() == cursor.offset()) {
        cursor = grid.cursor;
    }
    let place = cursor.span(cursor.peek_line());
    match cursor.line() {
        Some("") => Ok(cursor),
        _ => Err(loose("an empty line is missing", &place, "expected it here").help("add it")),
    }
}

/// The lines that end the cases.
pub fn closing<'a>(mut cursor: Cursor<'a>, closing: &str) -> Result<Cursor<'a>> {
    for wanted in closing.lines().map(str::trim).filter(|wanted| !wanted.is_empty()) {
        let line = line(&mut cursor)?;
        if line != wanted {
            let message = format!("this line should be exactly {}", quoted(wanted));
            return Err(loose(&message, &cursor.span(line), "here").help("it ends the cases"));
        }
    }
    Ok(cursor)
}

/// A drawn or a hexagonal grid must be laid out as qimen lays it out.
pub fn picture<'a>(
    mut cursor: Cursor<'a>,
    reader: &GridReader,
    grid: &GridEnd,
) -> Result<Cursor<'a>> {
    let drawing = reader.picture(&mut cursor.clone(), Some(grid.size))?;
    let wanted = drawing.text(grid.style.drawn, cursor.peek_line().starts_with('+'));
    for wanted in wanted.lines() {
        let line = if wanted.is_empty() {
            cursor.line().unwrap_or(cursor.rest())
        } else {
            line(&mut cursor)?
        };
        if line != wanted {
            let error = loose("this line is laid out loosely", &cursor.span(line), "here");
            return Err(error.help(format!("write exactly `{wanted}`")));
        }
    }
    Ok(cursor)
}

pub fn grid<'a>(mut cursor: Cursor<'a>, reader: &GridReader, grid: &GridEnd) -> Result<Cursor<'a>> {
    let size = grid.size;
    let (lines, cells) = if grid.style.inline { (1, size.area()) } else { (size.rows, size.cols) };
    for _ in 0..lines {
        let line = line(&mut cursor)?;
        let width = reader.width(line);
        let fits = if reader.keeps_spaces() {
            let has_gaps = grid.style.inline && width == Some(cells + size.rows - 1);
            width.is_some_and(|width| {
                width == cells || has_gaps || grid.is_measured && width < cells
            })
        } else {
            row_words(&cursor, line, reader, grid, cells)?;
            width == Some(cells)
        };
        if !fits {
            let message =
                format!("this line should hold {} and nothing else", counted(cells, "cell"));
            let label = width.map_or("here".into(), |width| format!("it holds {width}"));
            return Err(loose(&message, &cursor.span(line), &label).help(ONE_LINE_EACH));
        }
    }
    Ok(cursor)
}

/// The spaces in a line of a grid that should hold `cells` cells, none of them a space.
fn row_words(
    cursor: &Cursor,
    line: &str,
    reader: &GridReader,
    grid: &GridEnd,
    cells: usize,
) -> Result<()> {
    single_spaces(cursor, line)?;
    let words = line.split(' ').count();
    if reader.is_apart(line) && words == cells {
        let mut numbers = line.split(' ').filter(|word| !reader.legend.glyphs.has(word));
        return numbers.try_for_each(|word| plain_value(cursor, word));
    }
    if grid.style.spaced {
        let message =
            format!("this line should hold {} with spaces between", counted(cells, "cell"));
        return Err(loose(&message, &cursor.span(line), "here").help(ONE_LINE_EACH));
    }
    match line.find(' ') {
        Some(space) if !(grid.style.inline && words == grid.size.rows) => {
            Err(loose("there is a space within a row", &cursor.span(&line[space..=space]), "here")
                .help(ONE_LINE_EACH))
        }
        _ => Ok(()),
    }
}

/// One blank line may part a grid of unknown size from what follows it.
pub fn after_grid<'a>(grid: &GridEnd<'a>) -> Cursor<'a> {
    let mut after = grid.cursor;
    let is_parted =
        grid.is_measured && !grid.style.inline && after.line() == Some("") && !after.is_done();
    if is_parted { after } else { grid.cursor }
}

/// Only white space can be left by now.
pub fn end(cursor: Cursor) -> Result<()> {
    if !cursor.rest().is_empty() {
        let error = loose("there is a blank line at the end", &cursor.last_line(), "after this");
        return Err(error.help("end the file with a single newline"));
    }
    // A `skip` may have passed a last line that has no newline.
    if cursor.at_line_start() { Ok(()) } else { Err(unended(&cursor)) }
}

/// The next line, which must be ended and hold something.
fn line<'a>(cursor: &mut Cursor<'a>) -> Result<&'a str> {
    let line = cursor.line().unwrap_or(cursor.rest());
    if !cursor.at_line_start() {
        return Err(unended(cursor));
    }
    if line.is_empty() {
        return Err(loose("there is a blank line", &cursor.span(line), "here").help("remove it"));
    }
    Ok(line)
}

fn unended(cursor: &Cursor) -> Diagnostic {
    loose("the last line has no newline", &cursor.end(), "expected it here")
        .help("end every line with a newline")
}

fn single_spaces(cursor: &Cursor, line: &str) -> Result<()> {
    let mut spaces = line.char_indices().filter(|(_, character)| character.is_whitespace());
    let fault = spaces.find_map(|(at, space)| {
        let message = match space {
            _ if line[..at].is_empty() => "a line starts with space",
            _ if line[at..].trim_start().is_empty() => "a line ends with space",
            ' ' if line[..at].ends_with(' ') => "there are two spaces together",
            ' ' => return None,
            _ => "there is a tab or a special space",
        };
        let place = cursor.span(&line[at..at + space.len_utf8()]);
        Some(
            loose(message, &place, "here")
                .help("put single spaces between words, and none around them"),
        )
    });
    fault.map_or(Ok(()), Err)
}

/// A number or a chess cell has one spelling: no plus sign, leading zero or capital letter.
pub fn plain_value(cursor: &Cursor, word: &str) -> Result<()> {
    let (file, number) = word.split_at(word.find(|c: char| !c.is_ascii_alphabetic()).unwrap_or(0));
    let Ok(value) = number.parse::<i64>() else { return Ok(()) };
    if number == itoa::Buffer::new().format(value) && !file.contains(char::is_uppercase) {
        return Ok(());
    }
    let error =
        loose(&format!("{} is not written plainly", quoted(word)), &cursor.span(word), "here");
    Err(error.help(format!("write `{}{value}`", file.to_lowercase())))
}

fn loose(message: &str, place: &Span, label: &str) -> Diagnostic {
    Diagnostic::error(Code::LooseFormat, message).label(place, label)
}
