//! The `cases` statement.

use crate::diagnostic::{Code, Diagnostic, Result, Span, counted, quoted};
use crate::grid::Geometry;
use crate::model::{Cases, Expr, Node, Number, Step};

use super::exact;
use super::reader::Reader;
use super::warnings::Strictness;

/// The most cases in one input, and the most cells in all their grids.
const MAX_CASES: usize = 250_000;
const MAX_CELLS: usize = 2 * Geometry::MAX_CELLS;

impl<'m> Reader<'m> {
    /// Each case starts from what was read before the first.
    pub fn cases(&mut self, until: &Cases, body: &'m [Step], span: &Span) -> Result<()> {
        let count = match until {
            Cases::Counted(count) => Some((self.case_count(count)?, count)),
            _ => None,
        };
        let (outer, mut cells) = (self.draft.clone(), 0);
        while match count {
            Some((count, _)) => self.puzzles.len() < count,
            None => self.has_case(until, body)?,
        } {
            let start = self.cursor;
            self.sheet = self.puzzles.len() + 1;
            self.draft.begin_case(self.sheet);
            self.steps(body).map_err(|error| match count {
                Some(count) if error.kind() == Code::MissingInput && start.is_done() => {
                    self.too_few_cases(count)
                }
                _ => error,
            })?;
            let place = self.cursor.since(&start);
            let puzzle = std::mem::replace(&mut self.draft, outer.clone()).finish(&place)?;
            cells += puzzle.geometry().area() * (1 + puzzle.grids.len());
            if self.puzzles.len() == MAX_CASES || cells > MAX_CELLS {
                return Err(
                    too_many_cases().label(&place, format!("case {} is one too many", puzzle.case))
                );
            }
            if count.is_none()
                && !start.is_done()
                && place.text().is_empty()
                && Step::find(body, Step::reads_text).is_some()
            {
                super::reader::expect_end(&mut self.cursor)?;
            } else if count.is_none() && self.cursor.offset() == start.offset() && !start.is_done()
            {
                let error = Diagnostic::error(
                    Code::Incomplete,
                    "these cases read nothing, so they never end",
                );
                return Err(error.label(span, "here").help("put a `read` or a `grid` inside"));
            }
            self.puzzles.push(puzzle);
            self.starts.push(start.offset());
        }
        (self.is_past_cases, self.sheet) = (true, 0);
        Ok(())
    }

    fn case_count(&mut self, count: &Expr<Number>) -> Result<usize> {
        let error = match usize::try_from(self.draft.scope(count)?.number(count)?) {
            Ok(count) if count <= MAX_CASES => return Ok(count),
            Ok(_) => too_many_cases(),
            Err(_) => Diagnostic::error(Code::BadValue, "the number of cases is negative")
                .help("it is 0 or more"),
        };
        Err(self.draft.blame(error, &[count.part()]).label(&count.span, "the number of cases"))
    }

    fn has_case(&mut self, until: &Cases, body: &'m [Step]) -> Result<bool> {
        if let Some(Step::Skip) =
            Step::find(body, |step| step.reads_text() || matches!(step, Step::Skip))
        {
            self.skip(body)?;
        }
        if let Cases::Until(closing) = until
            && self.pass_closing(closing)?
        {
            return Ok(false);
        }
        // A game of which no move has been made needs no text.
        let is_bare = || {
            Step::find(body, |it| matches!(it, Step::Read(_) | Step::Grid { .. })).is_none()
                && Step::find(body, Step::reads_text).is_some()
        };
        if !self.cursor.is_done() || self.puzzles.is_empty() && is_bare() {
            return Ok(true);
        }
        let end = self.cursor.end();
        if self.puzzles.is_empty() {
            let error = Diagnostic::error(Code::MissingInput, "the input holds no case");
            let error = match &self.warnings.first_skipped {
                Some(line) => error.label(line, "this is not made of the spec's glyphs"),
                None => error.label(&end, "expected a case"),
            };
            return Err(error.help("check that this is the right file for the spec"));
        }
        if let Cases::Until(closing) = until {
            let message = format!("the input ends without {}", quoted(closing));
            self.warnings.raise(Code::MissingInput, &message, |warning| {
                warning
                    .label(&end, "expected it after this")
                    .help("check that the file is whole, and add that line")
            })?;
        }
        Ok(false)
    }

    /// Passes the words that end the cases, if they come next.
    fn pass_closing(&mut self, closing: &str) -> Result<bool> {
        let mut ahead = self.cursor;
        if !closing.split_whitespace().all(|word| ahead.word() == Some(word)) {
            return Ok(false);
        }
        self.cursor = match self.warnings.strictness {
            Strictness::Lenient => ahead,
            Strictness::Exact => exact::closing(self.cursor, closing)?,
        };
        Ok(true)
    }

    fn too_few_cases(&self, (count, expr): (usize, &Expr<Number>)) -> Diagnostic {
        let done = self.puzzles.len();
        let message = format!("the input has only {done} of its {}", counted(count, "case"));
        let error = Diagnostic::error(Code::MissingInput, message)
            .label(&self.cursor.end(), format!("expected case {}", done + 1));
        self.draft.blame(error, &[expr.part()]).help("add the missing cases, or correct the count")
    }
}

fn too_many_cases() -> Diagnostic {
    Diagnostic::error(Code::TooLarge, "the input has too many cases")
        .help(format!("one input has at most {MAX_CASES} cases, and {MAX_CELLS} cells in all"))
}
