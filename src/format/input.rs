//! Runs a spec's `input` block over a text.

use std::sync::Arc;

use crate::diagnostic::{Code, Diagnostic, Result, Source, Span, quoted};
use crate::engine::Puzzle;
use crate::grid::{Cell, Geometry};
use crate::model::{Cases, Expr, GridStyle, Model, Slot, Step, Value};

use super::cursor::Cursor;
use super::draft::Draft;
use super::grid::GridReader;

/// The most cases in one input, and the most cells in all of them.
const MAX_CASES: usize = 500_000;
const MAX_CELLS: usize = 4 * Geometry::MAX_CELLS;

/// All that an input holds.
#[derive(Debug)]
pub struct Input {
    pub puzzles: Vec<Puzzle>,
    pub warnings: Vec<Diagnostic>,
}

/// Reads every case of an input.
pub fn read(model: &Arc<Model>, source: &Source) -> Result<Input> {
    let (cursor, draft) = (Cursor::new(source), Draft::new(model));
    let mut reader = Reader { cursor, draft, cases: None, cells: 0, warnings: Vec::new() };
    reader.steps(&model.input)?;
    expect_end(&mut reader.cursor)?;
    let puzzles = match reader.cases {
        Some(puzzles) => puzzles,
        None => reader.draft.finish(&reader.cursor.end()).map(|()| vec![reader.draft.puzzle])?,
    };
    Ok(Input { puzzles, warnings: reader.warnings })
}

pub fn expect_end(cursor: &mut Cursor) -> Result<()> {
    cursor.skip_space();
    let Some(line) = cursor.line() else { return Ok(()) };
    Err(Diagnostic::error(Code::LeftOver, "there is more text than the format asks for")
        .label(&cursor.span(line.trim_end()), "expected the end of the input")
        .help("remove it, or check the sizes and counts above it"))
}

struct Reader<'a> {
    cursor: Cursor<'a>,
    draft: Draft<'a>,
    /// The finished cases, once `cases` has been run.
    cases: Option<Vec<Puzzle>>,
    cells: usize,
    warnings: Vec<Diagnostic>,
}

impl Reader<'_> {
    fn steps(&mut self, steps: &[Step]) -> Result<()> {
        let depth = self.draft.frame.depth();
        steps.iter().try_for_each(|step| self.step(step))?;
        self.draft.frame.unwind(depth);
        Ok(())
    }

    fn step(&mut self, step: &Step) -> Result<()> {
        match step {
            Step::Read(values) => {
                values.iter().try_for_each(|&(input, chess)| self.value(input, chess))
            }
            Step::Grid { grid, style } => self.draft.read_grid(&mut self.cursor, *grid, *style),
            Step::Skip => self.skip(),
            Step::Cases { until, body, span } => self.cases(until, body, span),
            Step::Require { condition, totals } => self.require(condition, totals),
            Step::If { condition, then, otherwise } => {
                let holds = self.draft.scope(condition)?.truth(condition)?;
                self.steps(if holds { then } else { otherwise })
            }
            Step::For { slot, domain, body } => self.each(*slot, domain, body),
            Step::Mark { cells, mark } => {
                for index in self.draft.scope(cells)?.cells(cells)?.iter() {
                    self.draft.puzzle.marks[*mark].insert(index);
                }
                Ok(())
            }
            Step::Effect(effect) => self.draft.build(effect),
        }
    }

    fn value(&mut self, input: usize, chess: bool) -> Result<()> {
        let model = self.draft.puzzle.model.clone();
        let (name, wanted) =
            (&model.inputs[input], if chess { "a cell such as `e4`" } else { "a whole number" });
        let Some(word) = self.cursor.word() else {
            let error = Diagnostic::error(
                Code::MissingInput,
                format!("the input ends before `{}`", name.text()),
            );
            return Err(error
                .label(&self.cursor.end(), format!("expected {wanted}"))
                .help("check the counts above it"));
        };
        let value = if chess {
            self.draft.need_board(name)?;
            chess_cell(word, self.draft.puzzle.geometry()).map(Value::Cell)
        } else {
            word.parse().ok().map(Value::Number)
        };
        let place = self.cursor.span(word);
        if value.is_none() {
            let error = Diagnostic::error(
                Code::BadValue,
                format!("{} cannot be `{}`", quoted(word), name.text()),
            );
            let help =
                if chess { "it must be on the board" } else { "numbers have at most 18 digits" };
            return Err(error.label(&place, format!("expected {wanted}")).help(help));
        }
        (self.draft.puzzle.inputs[input], self.draft.places[input]) = (value, Some(place));
        // A loop that keeps reading is bounded by the size of the input.
        self.draft.frame.rest();
        Ok(())
    }

    fn skip(&mut self) -> Result<()> {
        let legend = self.draft.legend(None)?;
        GridReader {
            cursor: &mut self.cursor,
            legend: &legend,
            style: first_style(&self.draft.puzzle.model.input).unwrap_or_default(),
        }
        .skip();
        Ok(())
    }

    fn each(&mut self, slot: Slot, domain: &Expr, body: &[Step]) -> Result<()> {
        let members = self.draft.scope(domain)?.collection(domain)?;
        for member in members.iter(self.draft.puzzle.geometry()) {
            self.draft.scope(domain)?.charge(4, &domain.span)?;
            let depth = self.draft.frame.depth();
            self.draft.frame.bind(slot, member);
            self.steps(body)?;
            self.draft.frame.unwind(depth);
        }
        Ok(())
    }

    /// Each case starts from what was read before the first.
    fn cases(&mut self, until: &Cases, body: &[Step], span: &Span) -> Result<()> {
        let count =
            if let Cases::Counted(count) = until { Some(self.case_count(count)?) } else { None };
        let (outer, mut puzzles) = (self.draft.clone(), Vec::new());
        while count.map_or_else(|| self.has_case(until, body), |count| Ok(puzzles.len() < count))? {
            let start = self.cursor;
            self.steps(body)?;
            let place = self.cursor.since(&start);
            self.draft.finish(&place)?;
            self.cells += self.draft.puzzle.geometry().area();
            if puzzles.len() == MAX_CASES || self.cells > MAX_CELLS {
                return Err(too_many_cases().label(&place, "this one is too many"));
            }
            if count.is_none() && self.cursor.offset() == start.offset() {
                let error = Diagnostic::error(
                    Code::Incomplete,
                    "these cases read nothing, so they never end",
                );
                return Err(error.label(span, "here").help("put a `read` or a `grid` inside"));
            }
            puzzles.push(Puzzle {
                case: puzzles.len() + 1,
                ..std::mem::replace(&mut self.draft, outer.clone()).puzzle
            });
        }
        if puzzles.is_empty() && matches!(until, Cases::ToEnd) {
            let error = Diagnostic::error(Code::MissingInput, "the input holds no case");
            return Err(error
                .label(&self.cursor.end(), "expected a case")
                .help("`qimen explain` describes the format"));
        }
        self.cases = Some(puzzles);
        Ok(())
    }

    fn case_count(&mut self, count: &Expr) -> Result<usize> {
        let error = match usize::try_from(self.draft.scope(count)?.number(count)?) {
            Ok(count) if count <= MAX_CASES => return Ok(count),
            Ok(_) => too_many_cases(),
            Err(_) => Diagnostic::error(Code::BadValue, "the number of cases is negative")
                .help("it is 0 or more"),
        };
        Err(self.draft.blame(error, &[count]).label(&count.span, "the number of cases"))
    }

    fn has_case(&mut self, until: &Cases, body: &[Step]) -> Result<bool> {
        if let Some(Step::Skip) = body.first() {
            self.skip()?;
        }
        let mut ahead = self.cursor;
        if let Cases::Until(words) = until
            && words.split_whitespace().all(|word| ahead.word() == Some(word))
        {
            self.cursor = ahead;
            return Ok(false);
        }
        Ok(!self.cursor.is_done())
    }

    fn require(&mut self, condition: &Expr, totals: &[(usize, Expr)]) -> Result<()> {
        for (input, term) in totals {
            self.draft.puzzle.inputs[*input] = Some(Value::Number(self.total(term)?));
        }
        let is_new = self.warnings.len() < 10;
        if !self.draft.scope(condition)?.truth(condition)? && is_new {
            let warning = Diagnostic::warning(
                Code::UnmetRequirement,
                format!("the input breaks {}", quoted(condition.span.text())),
            );
            let mut warning = self.draft.blame(warning, &[condition]);
            if let Some(board) =
                self.draft.board_place.as_ref().filter(|_| condition.reads_position())
            {
                warning = warning.label(board, "this board");
            }
            self.warnings.push(warning.label(&condition.span, "required here"));
        }
        Ok(())
    }

    fn total(&mut self, term: &Expr) -> Result<i64> {
        let Some(cases) = &self.cases else { return self.draft.scope(term)?.number(term) };
        cases.iter().try_fold(0, |sum: i64, puzzle| {
            let mut scope = crate::engine::Scope {
                puzzle,
                position: &puzzle.start,
                frame: &mut Default::default(),
            };
            Ok(sum.saturating_add(scope.number(term)?))
        })
    }
}

/// The style of the first grid that these steps read.
fn first_style(steps: &[Step]) -> Option<GridStyle> {
    steps.iter().find_map(|step| match step {
        Step::Grid { style, .. } => Some(*style),
        Step::Cases { body, .. } | Step::For { body, .. } | Step::If { then: body, .. } => {
            first_style(body)
        }
        _ => None,
    })
}

/// A cell such as `e4`. Files go on from `z` to `aa`, and rank 1 is the bottom row.
pub fn chess_cell(word: &str, geometry: Geometry) -> Option<Cell> {
    let (file, rank) = word.split_at(word.find(|c: char| !c.is_ascii_alphabetic())?);
    let col = file
        .bytes()
        .try_fold(0, |col: i32, letter| col.checked_mul(26)?.checked_add(i32::from(letter & 31)))?;
    let cell = Cell::new(geometry.rows + 1 - i32::from(rank.parse::<u16>().ok()?), col);
    geometry.contains(cell).then_some(cell)
}

fn too_many_cases() -> Diagnostic {
    Diagnostic::error(Code::TooLarge, "the input has too many cases")
        .help(format!("one input has at most {MAX_CASES} cases, and {MAX_CELLS} cells in all"))
}
