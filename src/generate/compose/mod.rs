//! Runs a spec's `input` backwards. Each `read` and `grid` takes what a sketch has for it, or else makes
//! something up, and writes it. Each `require` that does not hold says how the sketch might be mended.

mod choosing;
pub mod dealing;
mod listing;
mod lookahead;
pub mod pieces;
mod play;
mod scale;
mod shape;
mod typesetting;

use crate::diagnostic::{Code, Diagnostic, Result, Span, quoted};
use crate::engine::{Frame, Puzzle};
use crate::format::{Draft, Legend, Sheet, Sketch};
use crate::grid::Cell;
use crate::model::{Cases, Condition, Expr, Number, Slot, Step, Value};

use super::violation::{Repair, Violation};
use super::{Generator, Obstacle, Rng};
use lookahead::Ledger;
pub use scale::Scale;
pub use shape::Shape;
use typesetting::Page;

/// The most values and turns of loops in one input.
const MAX_WORK: usize = 5_000_000;

/// How what a sketch lacks is made up.
#[derive(Clone, Copy)]
pub struct Style<'g> {
    pub sample: Option<&'g Sketch>,
    pub scale: Scale,
    /// How the walls are to lie, if not by chance.
    pub shape: Option<Shape>,
    /// Whether proportions may stray far from the sample's.
    pub is_varied: bool,
    /// Whether the clues are yet to be chosen, so that conditions on them must wait.
    pub is_unplayed: bool,
}

/// A whole input, which may still break some conditions.
#[derive(Clone)]
pub struct Composition<'g> {
    pub sketch: Sketch,
    /// For each grid of each sheet.
    pub legends: Vec<Vec<Legend<'g>>>,
    pub text: String,
    pub puzzles: Vec<Puzzle>,
    /// How far the conditions that need no solving are from holding, and those that do not.
    pub gap: u64,
    pub broken: Vec<Span>,
    pub repairs: Vec<Repair>,
    /// How many values were made up, those that were thrown away among them.
    draws: u64,
}

struct Composer<'a, 'g> {
    generator: &'g Generator<'g>,
    old: &'a Sketch,
    style: Style<'g>,
    rng: &'a mut Rng,
    draft: Draft<'g>,
    /// The number of the sheet at hand.
    sheet: usize,
    ledger: Ledger<'g>,
    page: Page,
    work: usize,
    /// Whether a `read` has been drawn again and again in vain.
    is_hopeless: bool,
    /// What the list at hand has yet to name.
    listed: Vec<Cell>,
    new: Composition<'g>,
}

impl Style<'_> {
    pub fn of(scale: Scale) -> Self {
        Self { sample: None, scale, shape: None, is_varied: false, is_unplayed: false }
    }
}

impl<'g> Generator<'g> {
    pub(super) fn compose(
        &'g self,
        old: &Sketch,
        style: Style<'g>,
        rng: &mut Rng,
    ) -> Result<Composition<'g>> {
        let until = self
            .model
            .input
            .iter()
            .find_map(|it| if let Step::Cases { until, .. } = it { Some(until) } else { None });
        let mut composer = Composer {
            generator: self,
            old,
            style,
            rng,
            draft: Draft::new(self.model, &self.glyphs),
            sheet: 0,
            ledger: Ledger {
                until,
                planned: 1,
                sums: vec![0; self.bounds.totals.len()],
                ..Ledger::default()
            },
            page: Page::default(),
            work: 0,
            is_hopeless: false,
            listed: Vec::new(),
            new: Composition {
                sketch: Sketch { sheets: vec![Sheet::default()] },
                legends: vec![Vec::new()],
                text: String::new(),
                puzzles: Vec::new(),
                gap: 0,
                broken: Vec::new(),
                repairs: Vec::new(),
                draws: 0,
            },
        };
        composer.steps(&self.model.input)?;
        if until.is_none() {
            composer.finish_case(Draft::new(self.model, &self.glyphs))?;
        }
        Ok(Composition { text: composer.page.text, ..composer.new })
    }
}

impl Composition<'_> {
    /// The number of the sheet of a case, from 0.
    pub fn sheet_of(&self, case: usize) -> usize {
        (case + 1).min(self.sketch.sheets.len() - 1)
    }

    pub(super) fn obstacle(&self) -> Obstacle {
        Obstacle(self.broken.iter().map(|it| quoted(it.text())).collect())
    }

    /// Roughly the steps that it took to make.
    pub fn steps(&self) -> u64 {
        let cells: usize = self.puzzles.iter().map(|it| it.geometry().area()).sum();
        2_000 * (1 + self.draws) + 10 * (self.text.len() + cells) as u64
    }
}

impl<'a, 'g> Composer<'a, 'g> {
    fn steps(&mut self, steps: &'g [Step]) -> Result<()> {
        (0..steps.len()).try_for_each(|place| self.step(&steps[place], &steps[place + 1..]))
    }

    fn step(&mut self, step: &'g Step, later: &[Step]) -> Result<()> {
        self.work += 1;
        if self.work > MAX_WORK {
            return Err(Diagnostic::error(Code::TooLarge, "the input is too long"));
        }
        self.draft.frame.rest();
        match step {
            Step::Read(data) => self.read(data, later)?,
            Step::Grid { layer, style } => self.grid(*layer, *style)?,
            Step::Line(body) => {
                self.page.open_line();
                self.steps(body)?;
                self.page.close_line();
            }
            Step::Skip => {}
            Step::Moves => self.moves()?,
            Step::Stipulation => self.stipulation(),
            Step::Cases { until, body, .. } => self.cases(until, body)?,
            Step::Require { condition, .. }
                if self.style.is_unplayed
                    && self
                        .generator
                        .clues
                        .as_ref()
                        .is_some_and(|it| it.are_read_by(condition)) => {}
            Step::Require { condition, totals } => self.require(condition, totals)?,
            Step::If { condition, then, otherwise } => {
                let holds = self.draft.scope(condition)?.truth(condition)?;
                self.steps(if holds { then } else { otherwise })?;
            }
            Step::For { slot, domain, body } => {
                let members = self.draft.scope(domain)?.collection(domain)?;
                let turns = members.iter(self.draft.puzzle.geometry()).take(MAX_WORK).count();
                self.listed = self.arrangement(body, turns)?;
                let is_word = self.generator.model.reads_letters(body) && self.page.open_word();
                for member in members.iter(self.draft.puzzle.geometry()).take(MAX_WORK) {
                    self.draft.frame.bind_member(*slot, &members, member);
                    self.steps(body)?;
                }
                if is_word {
                    self.page.close_word();
                }
            }
            Step::Effect(effect) => self.draft.build(effect)?,
        }
        Ok(())
    }

    fn cases(&mut self, until: &'g Cases, body: &'g [Step]) -> Result<()> {
        let seen = self.style.sample.map_or(1, |it| it.sheets.len() - 1);
        self.ledger.planned = match until {
            Cases::Counted(count) => self.draft.scope(count)?.number(count)?,
            _ if self.old.sheets.len() > 1 => self.old.sheets.len() as i64 - 1,
            _ if let Scale::Extreme { variable, .. } = self.style.scale
                && Some(variable) == self.generator.bounds.case_count() =>
            {
                self.generator.bounds.ends[&variable][1]
            }
            _ => self.style.scale.cases(seen, matches!(until, Cases::Until(_)), self.rng) as i64,
        };
        let outer = self.draft.clone();
        for left in (1..=self.ledger.planned).rev() {
            self.sheet = self.new.sketch.sheets.len();
            self.new.sketch.sheets.push(Sheet::default());
            self.new.legends.push(Vec::new());
            self.ledger.weight = self.rng.within(left / 2 + 1..=left);
            self.draft.begin_case(self.sheet);
            self.steps(body)?;
            self.finish_case(outer.clone())?;
        }
        self.sheet = 0;
        if let Cases::Until(closing) = until {
            closing
                .lines()
                .map(str::trim)
                .filter(|it| !it.is_empty())
                .for_each(|it| self.page.line(it));
        }
        Ok(())
    }

    /// Holds the case to the user's conditions, and goes on with another draft.
    fn finish_case(&mut self, next: Draft<'g>) -> Result<()> {
        let Generator { model, bounds, plain, clues, .. } = self.generator;
        let puzzle =
            std::mem::replace(&mut self.draft, next).finish(&model.sources[0].span(0..0))?;
        let mut frame = Frame::default();
        frame.bind(Slot::CASE, Value::Number(puzzle.case as i64));
        for ((_, term), sum) in bounds.totals.iter().zip(&mut self.ledger.sums) {
            *sum = sum.saturating_add(puzzle.scope(&mut frame).number(term)?);
        }
        let is_on_clues = |it: &Expr<Condition>| {
            clues.as_ref().is_some_and(|clues| {
                clues.are_read_by(it)
                    || clues.are_named_by(it, model.blank.iter().map(|it| it.kind()).collect())
            })
        };
        for condition in plain.iter().filter(|it| !(self.style.is_unplayed && is_on_clues(it))) {
            let mut violation =
                Violation::new(puzzle.scope(&mut frame), &self.new.sketch, self.sheet);
            let (gap, repairs) = (violation.gap(condition)?, violation.repairs);
            self.new.note(condition, gap, repairs);
        }
        self.ledger.done += 1;
        self.new.puzzles.push(puzzle);
        Ok(())
    }

    fn require(
        &mut self,
        condition: &Expr<Condition>,
        totals: &[(usize, Expr<Number>)],
    ) -> Result<()> {
        for (input, term) in totals {
            let is_in_case = self.sheet > 0 || self.new.puzzles.is_empty();
            let mut sum = if is_in_case { self.draft.scope(term)?.number(term)? } else { 0 };
            for puzzle in &self.new.puzzles {
                sum = sum.saturating_add(puzzle.scope(&mut self.draft.frame).number(term)?);
            }
            self.draft.puzzle.inputs[*input] = Some(Value::Number(sum));
        }
        let mut violation =
            Violation::new(self.draft.scope(condition)?, &self.new.sketch, self.sheet);
        let (gap, repairs) = (violation.gap(condition)?, violation.repairs);
        self.new.note(condition, gap, repairs);
        Ok(())
    }
}

impl Composition<'_> {
    fn note(&mut self, condition: &Expr<Condition>, gap: u64, repairs: Vec<Repair>) {
        if gap > 0 {
            self.gap = self.gap.saturating_add(gap);
            self.broken
                .extend((!self.broken.contains(&condition.span)).then(|| condition.span.clone()));
            self.repairs.extend(repairs);
        }
    }
}
