//! Runs a spec's `input` block over a text.
//!
//! A `Reader` moves through the text, and fills in a `Draft` of each case.

mod building;
mod cases;
mod draft;
mod exact;
mod fen;
mod foreign;
mod grids;
mod layout;
mod play;
mod reader;
mod requirement;
mod revision;
mod sketch;
mod skipping;
mod value;
mod warnings;

use std::ops::Range;
use std::sync::Arc;

use crate::diagnostic::{Code, Diagnostic, Result, Source};
use crate::engine::Puzzle;
use crate::model::{Model, Step};

use super::grid::{BlankLines, Glyphs};

pub use draft::Draft;
pub use layout::{check_layouts, read_position};
pub use play::NO_MOVES;
pub use revision::revise;
pub use sketch::{Grid, Key, Play, Sheet, Sketch, Square};

use reader::Reader;
use warnings::Strictness;

/// All that an input holds.
#[derive(Debug)]
#[non_exhaustive]
pub struct Input {
    /// One puzzle for each case, in the order of the text.
    pub puzzles: Vec<Puzzle>,
    /// What was read all the same but may not be meant: a title line, letters in the other case,
    /// a `require` that does not hold.
    pub warnings: Vec<Diagnostic>,
    /// Where in the text each case starts, if the format has `cases`.
    pub(crate) starts: Vec<usize>,
    sketch: Option<Sketch>,
    passages: Vec<Passage>,
}

/// Where one `read` or one `grid` stands in the text. These are kept along with a sketch.
#[derive(Clone, Debug)]
struct Passage {
    sheet: usize,
    range: Range<usize>,
    /// Its place among the grids of its sheet, if it is one.
    grid: Option<usize>,
}

/// Reads every case of an input, however it was saved.
pub fn read(model: &Arc<Model>, source: &Source) -> Result<Input> {
    read_keeping(model, source, None)
}

/// What an input says, however it was saved.
pub fn sketch(model: &Arc<Model>, source: &Source) -> Result<Sketch> {
    let empty = Sketch { sheets: vec![Sheet::default()] };
    Ok(read_keeping(model, source, Some(&empty))?.sketch.unwrap_or(empty))
}

/// Adds all that is read to a copy of `sketch`.
fn read_keeping(model: &Arc<Model>, source: &Source, sketch: Option<&Sketch>) -> Result<Input> {
    let glyphs = Glyphs::new(model);
    let plain = read_with(model, &glyphs, source, sketch);
    // A spare glyph could make a row of a title, so it is tried only where something is amiss.
    let is_amiss = match &plain {
        Ok(input) => input.warnings.iter().any(|warning| warning.kind() == Code::TitleLine),
        Err(error) => error.kind() != Code::TooLarge,
    };
    let Some(spares) = is_amiss.then(|| glyphs.with_spares(model)).flatten() else { return plain };
    let is_at_spare = |error: &Diagnostic| {
        error.span().is_some_and(|place| spares.has(place.text()) && !glyphs.has(place.text()))
    };
    match (plain, read_with(model, &spares, source, sketch)) {
        (Ok(less), Ok(more))
            if more.puzzles.len() > less.puzzles.len()
                && more.warnings.len() < less.warnings.len() =>
        {
            Ok(more)
        }
        (Err(error), second) if second.is_ok() || is_at_spare(&error) => second,
        (plain, _) => plain,
    }
}

fn read_with(
    model: &Arc<Model>,
    glyphs: &Glyphs,
    source: &Source,
    sketch: Option<&Sketch>,
) -> Result<Input> {
    // Such a glyph could not be told from a stray byte.
    if glyphs.all.iter().any(|glyph| glyph.text.contains(char::REPLACEMENT_CHARACTER)) {
        source.expect_utf8()?;
    }
    let attempt = |blank_lines| {
        let reader = Reader::new(model, glyphs, source, Strictness::Lenient, blank_lines);
        Reader { sketch: sketch.cloned(), ..reader }.read()
    };
    let [likeliest, others @ ..] = BlankLines::LIKELIEST_FIRST;
    attempt(likeliest).or_else(|error| {
        let has_sized_grid = model.size.is_some() || !model.grids.is_empty();
        let may_differ = glyphs.has(" ") && has_sized_grid && error.kind() != Code::TooLarge;
        others.into_iter().filter(|_| may_differ).find_map(|other| attempt(other).ok()).ok_or(error)
    })
}

/// Reads an input that must keep to the format byte for byte, and to every `require`.
/// `source` is what `bytes` decode to.
pub fn validate(model: &Arc<Model>, source: &Source, bytes: &[u8]) -> Result<Input> {
    exact::encoding(source, bytes)?;
    let glyphs = Glyphs::new(model);
    Reader::new(model, &glyphs, source, Strictness::Exact, BlankLines::All).read()
}

/// Whether a spec reads any text, as one that builds its board from a layout may not.
pub fn needs_input(model: &Model) -> bool {
    Step::find(&model.input, Step::reads_text).is_some()
}
