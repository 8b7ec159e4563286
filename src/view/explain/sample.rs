//! A board to explain a spec with, when the user gives none.

use std::sync::Arc;

use itertools::Itertools;

use crate::check::example;
use crate::diagnostic::Source;
use crate::engine::{Evaluator, Game, Puzzle};
use crate::format;
use crate::grid::{Cell, Tile};
use crate::model::{
    Cases, Datum, Domain, Expr, GridStyle, Layer, Model, Node, Notation, Number, Range, Read, Step,
    Value,
};

/// Every number of a made-up input, and the side of its board if the spec gives no size.
const NUMBER: i64 = 4;
/// The most cells, or turns of loops, that are made up.
const MAX_WORK: usize = 100_000;

pub struct Sample {
    pub puzzle: Puzzle,
    /// Where it came from, in words.
    pub origin: String,
}

impl Sample {
    /// The first example that can be read, or else a made-up board if the format allows one.
    pub fn of(model: &Arc<Model>) -> Option<Self> {
        let from_example = model.examples.iter().find_map(|example| {
            let puzzle = example::read(model, example).ok()?.puzzles.into_iter().next()?;
            Some(Self { puzzle, origin: format!("the example \"{}\"", example.title) })
        });
        from_example.or_else(|| {
            let source = Source::new("a made-up input", Forger::new(model).input()?);
            let puzzle = format::read(model, &source).ok()?.puzzles.into_iter().next()?;
            let size = puzzle.geometry();
            Some(Self { puzzle, origin: format!("a made-up {} by {} board", size.rows, size.cols) })
        })
    }
}

/// The first tile of each `tile` line.
pub fn one_of_each_tile(puzzle: &Puzzle) -> Vec<Tile> {
    let mut game = Game::new(puzzle);
    let first = |kind| Some(Tile::new(kind, game.scope().values(kind).ok()?.next()?));
    puzzle.model.all_kinds().iter().filter_map(first).collect()
}

/// Writes an input by following the spec's `input` block.
struct Forger {
    /// Holds the values that are written, so that sizes and counts can be worked out.
    values: Puzzle,
    text: String,
    work: usize,
}

impl Forger {
    fn new(model: &Arc<Model>) -> Self {
        Self { values: Puzzle::unread(model.clone()), text: String::new(), work: 0 }
    }

    fn input(mut self) -> Option<String> {
        self.steps(&self.values.model.clone().input)?;
        Some(self.text)
    }

    fn number(&self, expr: &Expr<Number>) -> Option<i64> {
        let is_known = !expr.reads_position()
            && !expr.reads(&|read| matches!(read, Read::Local(_) | Read::Mark(_)));
        is_known.then(|| Game::new(&self.values).scope().number(expr).ok())?
    }

    fn spend(&mut self, work: i64) -> Option<usize> {
        let work = usize::try_from(work).ok()?;
        self.work = self.work.saturating_add(work);
        (self.work <= MAX_WORK).then_some(work)
    }

    fn repeat(&mut self, times: i64, body: &[Step]) -> Option<()> {
        (0..self.spend(times)?).try_for_each(|_| self.steps(body))
    }

    fn steps(&mut self, steps: &[Step]) -> Option<()> {
        steps.iter().try_for_each(|step| self.step(step))
    }

    fn step(&mut self, step: &Step) -> Option<()> {
        match step {
            Step::Read(values) => values.iter().for_each(|datum| self.value(datum)),
            Step::Grid { style, layer } => self.grid(*style, *layer)?,
            Step::Line(body) => self.steps(body)?,
            Step::Cases { until: Cases::Counted(count), body, .. } => {
                self.repeat(self.number(count)?, body)?;
            }
            Step::Cases { body, .. } => self.steps(body)?,
            Step::For { domain: Domain::Range(range), body, .. }
                if let Range::Ends { low, high } = range.form() =>
            {
                self.repeat(self.number(high)?.checked_sub(self.number(low)? - 1)?, body)?;
            }
            _ => {}
        }
        Some(())
    }

    fn value(&mut self, Datum { entry, notation }: &Datum) {
        let (value, text) = match notation {
            Notation::Chess => (Value::Cell(Cell::new(1, 1)), "a1".into()),
            Notation::Number | Notation::List => (Value::Number(NUMBER), NUMBER.to_string()),
        };
        self.values.inputs[entry.input] = Some(value);
        self.text += &(text + "\n");
    }

    /// Each tile in turn, over and over.
    fn grid(&mut self, style: GridStyle, layer: Layer) -> Option<()> {
        let model = self.values.model.clone();
        // A layout has the only size that the spec takes.
        if let Some(layout) = model.grids.iter().find_map(|grid| grid.layout.as_ref()) {
            self.spend(layout.value.len() as i64)?;
            self.text += &format!("{}\n\n", layout.value);
            return Some(());
        }
        let (rows, cols) = match &model.size {
            Some(size) => (self.number(&size.rows)?, self.number(&size.cols)?),
            None => (NUMBER, NUMBER),
        };
        let area = self.spend(rows.checked_mul(cols)?).filter(|_| cols > 0)?;
        let glyphs = one_of_each_tile(&self.values).into_iter().map(|tile| model.glyph(tile, &[]));
        let least = |mark: usize| {
            model.marks[mark].glyph(
                *Game::new(&self.values)
                    .scope()
                    .range(model.marks[mark].range.as_ref()?)
                    .ok()?
                    .start(),
            )
        };
        let glyphs = match layer {
            Layer::Mark(mark) => vec![least(mark)?],
            // Rules that read a number mostly take every free cell to have one.
            _ => glyphs
                .map(|glyph| {
                    model
                        .numbered_marks()
                        .next()
                        .filter(|_| {
                            model.blank.map(|it| model.glyph(it, &[])).as_ref() == Some(&glyph)
                        })
                        .and_then(|it| least(it.0))
                        .unwrap_or(glyph)
                })
                .collect(),
        };
        let cells =
            glyphs.into_iter().filter(|glyph| glyph != " ").cycle().take(area).collect_vec();
        let mut lines =
            cells.chunks(cols as usize).map(|row| row.join(if style.spaced { " " } else { "" }));
        self.text += &(lines.join(if style.inline { " " } else { "\n" }) + "\n\n");
        Some(())
    }
}
