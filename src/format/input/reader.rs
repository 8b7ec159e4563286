use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::diagnostic::{Code, Diagnostic, Result, Source};
use crate::engine::Puzzle;
use crate::format::cursor::Cursor;
use crate::format::grid::{BlankLines, Glyphs, GridEnd, Surroundings};
use crate::model::{Cases, Domain, GridStyle, Model, Node, Slot, Step};

use super::draft::Draft;
use super::warnings::{Strictness, Warnings};
use super::{Input, Passage, Sketch, exact};

/// A `total` over the first so many cases.
#[derive(Clone, Copy, Default)]
pub struct Total {
    pub cases: usize,
    pub sum: i64,
}

/// One pass through an input. Each kind of statement has a file of its own.
pub struct Reader<'m> {
    pub cursor: Cursor<'m>,
    pub draft: Draft<'m>,
    pub warnings: Warnings,
    pub surroundings: Surroundings<'m>,
    pub last_grid: Option<GridEnd<'m>>,
    /// The cases that are finished.
    pub puzzles: Vec<Puzzle>,
    /// Where in the text each of `cases` starts.
    pub starts: Vec<usize>,
    /// Whether `cases` has run to its end, so that the draft is no case.
    pub is_past_cases: bool,
    /// Whether this is within `line { }`, which checks the form of its text as a whole.
    pub is_in_line: bool,
    /// Where the last `line { }` began.
    pub line_start: usize,
    /// Each `total`, by its place among the values of the input.
    pub totals: FxHashMap<usize, Total>,
    /// All that has been read, if that is kept.
    pub sketch: Option<Sketch>,
    pub(super) passages: Vec<Passage>,
    /// The number of its sheet at hand.
    pub sheet: usize,
}

impl<'m> Reader<'m> {
    pub fn new(
        model: &'m Arc<Model>,
        glyphs: &'m Glyphs<'m>,
        source: &'m Source,
        strictness: Strictness,
        blank_lines: BlankLines,
    ) -> Self {
        let closing = model.input.iter().find_map(|step| match step {
            Step::Cases { until: Cases::Until(words), .. } => Some(words.as_str()),
            _ => None,
        });
        Self {
            cursor: Cursor::new(source),
            draft: Draft::new(model, glyphs),
            warnings: Warnings::new(strictness),
            surroundings: Surroundings { blank_lines, indent: 0, closing },
            last_grid: None,
            puzzles: Vec::new(),
            starts: Vec::new(),
            is_past_cases: false,
            is_in_line: false,
            line_start: usize::MAX,
            totals: FxHashMap::default(),
            sketch: None,
            passages: Vec::new(),
            sheet: 0,
        }
    }

    /// A lenient reader at the same place, with which to try the next case out.
    pub fn trial(&self) -> Self {
        let mut draft = self.draft.clone();
        draft.begin_case(self.puzzles.len() + 1);
        Self {
            draft,
            warnings: Warnings::new(Strictness::Lenient),
            puzzles: Vec::new(),
            starts: Vec::new(),
            totals: FxHashMap::default(),
            sketch: None,
            passages: Vec::new(),
            ..*self
        }
    }

    pub fn read(mut self) -> Result<Input> {
        let (is_empty, title) = (self.cursor.is_done(), self.title()?);
        if let Err(error) = self.whole_input() {
            let error = match (error.kind(), title) {
                (Code::MissingInput, _) if is_empty => self.empty_input(),
                (Code::MissingInput | Code::BadValue, Some(title)) => {
                    self.explain_overrun(error).label(&title, "taken for a title")
                }
                _ => self.explain_overrun(error),
            };
            return Err(self.name_cause(error));
        }
        if !self.is_past_cases {
            self.puzzles.push(self.draft.finish(&self.cursor.end())?);
        }
        Ok(Input {
            puzzles: self.puzzles,
            warnings: self.warnings.into_vec(),
            starts: self.starts,
            sketch: self.sketch,
            passages: self.passages,
        })
    }

    fn whole_input(&mut self) -> Result<()> {
        self.steps(&self.draft.model.input)?;
        // A format that has comments above its levels has them below the last one too.
        if self.is_collection() {
            self.skip(&[])?;
        }
        expect_end(&mut self.cursor.clone())?;
        if self.warnings.strictness == Strictness::Exact { exact::end(self.cursor) } else { Ok(()) }
    }

    /// Whether the format has a `skip`, and so is that of files which people keep, and not of tests.
    pub fn is_collection(&self) -> bool {
        Step::find(&self.draft.model.input, |step| matches!(step, Step::Skip)).is_some()
    }

    pub fn steps(&mut self, steps: &'m [Step]) -> Result<()> {
        for (index, step) in steps.iter().enumerate() {
            match step {
                Step::Read(values) => self.passage(false, |it| it.values(values))?,
                Step::Grid { style: GridStyle { fen: Some(fen), .. }, .. } => {
                    self.passage(true, |it| it.fen(*fen))?
                }
                Step::Moves => self.passage(false, Self::moves)?,
                Step::Stipulation => self.passage(false, Self::stipulation)?,
                Step::Grid { layer, style } => self.passage(true, |it| it.grid(*layer, *style))?,
                Step::Line(body) => self.line(body)?,
                Step::Skip => self.skip(&steps[index..])?,
                Step::Cases { until, body, span } => self.cases(until, body, span)?,
                Step::Require { condition, totals } => self.require(condition, totals)?,
                Step::If { condition, then, otherwise } => {
                    let holds = self.draft.scope(condition)?.truth(condition)?;
                    self.steps(if holds { then } else { otherwise })?;
                }
                Step::For { slot, domain, body }
                    if !self.is_in_line && self.draft.model.reads_letters(body) =>
                {
                    self.letters(*slot, domain, body)?
                }
                Step::For { slot, domain, body } => self.each(*slot, domain, body)?,

                Step::Effect(effect) => self.build(effect)?,
            }
        }

        Ok(())
    }

    /// Reads something, and notes where it stood. The spaces with which a grid's line starts may be cells.
    fn passage(&mut self, is_grid: bool, read: impl FnOnce(&mut Self) -> Result<()>) -> Result<()> {
        let start = self.cursor;
        read(self)?;
        let Some(sketch) = &mut self.sketch else { return Ok(()) };
        let text = start.rest()[..self.cursor.offset() - start.offset()].trim_end();
        let space = &text[..text.len() - text.trim_start().len()];
        let line = space.rfind('\n').map(|it| it + 1).or(start.at_line_start().then_some(0));
        let skipped = line.filter(|_| is_grid).unwrap_or(space.len());
        let grid = sketch.sheet(self.sheet).grids.len().checked_sub(1).filter(|_| is_grid);
        let range = start.offset() + skipped..start.offset() + text.len();
        self.passages.push(Passage { sheet: self.sheet, range, grid });
        Ok(())
    }

    fn line(&mut self, body: &'m [Step]) -> Result<()> {
        let start = self.cursor;
        (self.is_in_line, self.line_start) = (true, start.offset());
        self.steps(body)?;
        self.is_in_line = false;
        if self.warnings.strictness == Strictness::Exact {
            self.cursor = match self.cursor.since(&start).text().split_whitespace().count() {
                0 => exact::empty_line(start, self.last_grid.take())?,
                count => exact::words(start, count, "all that a `line { }` reads is one line")?,
            };
        }
        Ok(())
    }

    /// A loop that reads a letter in each turn. They stand on one line, with no spaces.
    fn letters(&mut self, slot: Slot, domain: &Domain, body: &'m [Step]) -> Result<()> {
        let start = self.cursor;
        self.is_in_line = true;
        self.each(slot, domain, body)?;
        self.is_in_line = false;
        if self.warnings.strictness == Strictness::Exact && self.cursor.offset() > start.offset() {
            self.cursor = exact::letters(start, self.cursor.since(&start).text())?;
        }
        Ok(())
    }

    fn each(&mut self, slot: Slot, domain: &Domain, body: &'m [Step]) -> Result<()> {
        let members = self.draft.scope(domain)?.collection(domain)?;
        for member in members.iter(self.draft.puzzle.geometry()) {
            self.draft
                .scope(domain)?
                .charge(4, domain.span())
                .map_err(|error| self.draft.blame(error, &[domain.part()]))?;

            self.draft.frame.bind_member(slot, &members, member);
            self.steps(body)?;
        }
        Ok(())
    }

    fn empty_input(&self) -> Diagnostic {
        let model = self.draft.model;
        let wanted = match Step::find(&model.input, Step::reads_text) {
            Some(Step::Read(values)) => {
                let names = values
                    .iter()
                    .map(|datum| format!("`{}`", model.inputs[datum.entry.input].text()));
                names.collect::<Vec<_>>().join(", ")
            }
            Some(Step::Grid { style: GridStyle { fen: Some(_), .. }, .. }) => "a FEN".into(),
            _ => "a grid".into(),
        };
        let end = self.cursor.end();
        Diagnostic::error(Code::MissingInput, format!("{} is empty", end.source.name()))
            .label(&end, format!("expected {wanted}"))
            .help(format!("this spec's input starts with {wanted}"))
    }
}

pub fn expect_end(cursor: &mut Cursor) -> Result<()> {
    cursor.skip_space();
    let Some(line) = cursor.line() else { return Ok(()) };
    Err(Diagnostic::error(Code::LeftOver, "there is more text than the format asks for")
        .label(&cursor.span(line.trim_end()), "expected nothing more")
        .help("remove it, or check the sizes and counts above it"))
}
