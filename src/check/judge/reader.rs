//! Reads the answer to one case, and replays its moves as they come.
//!
//! Where a text fits several moves, every legal reading is followed, a move at a time.

use std::ops::Range;

use rustc_hash::FxHashSet;

use crate::diagnostic::{Result, Source};
use crate::engine::{Puzzle, Record, State};
use crate::format::answer::{
    AnswerFormat, Form, Matches, MoveReader, Pattern, Scanner, Shape, Text,
};
use crate::meter::Meter;
use crate::solve::Options;

use super::farthest::{Doubt, Rejections};
use super::fault::Fault;
use super::reading::{Purpose, Reading};
use super::rejection::Place;
use super::statement::{Claim, Statement};

/// The most readings that are followed at once, and the most cells on all their boards.
const MAX_READINGS: usize = 20_000;
const MAX_CELLS: usize = 20_000_000;

#[derive(Clone, Copy)]
pub struct Setting<'a> {
    pub format: &'a AnswerFormat<'a>,
    pub source: &'a Source,
    pub options: &'a Options,
    pub purpose: Purpose,
    pub is_last: bool,
}

pub struct CaseReader<'r, 'a> {
    setting: Setting<'a>,
    puzzle: &'a Puzzle,
    text: Text<'a>,
    scanner: Scanner<'a>,
    moves: &'r MoveReader<'a>,
    rejections: &'r mut Rejections,
    meter: Meter,
    matches: Matches,
    /// The readings one move on, where there is more than one, and what tells them apart.
    forks: Vec<Reading<'a>>,
    seen: FxHashSet<(usize, Record, State)>,
    statements: Vec<Statement>,
}

/// The text before a case's moves.
struct Opening<'a> {
    form: Form<'a>,
    start: usize,
    shape: Shape,
    count: Option<u64>,
}

impl<'r, 'a> CaseReader<'r, 'a> {
    pub fn new(
        setting: Setting<'a>,
        puzzle: &'a Puzzle,
        moves: &'r MoveReader<'a>,
        rejections: &'r mut Rejections,
    ) -> Self {
        let text = Text::of(setting.source.text().trim_end(), &puzzle.model);
        Self {
            setting,
            puzzle,
            text,
            scanner: Scanner::new(puzzle, text),
            moves,
            rejections,
            meter: setting.options.meter(),
            matches: Matches::default(),
            forks: Vec::new(),
            seen: FxHashSet::default(),
            statements: Vec::new(),
        }
    }

    /// Every reading of the case from one of these places.
    pub fn read(mut self, starts: &[usize]) -> Result<Vec<Statement>> {
        // A plan that passes through won positions most likely ends at the last.
        for &start in starts.iter().rev() {
            self.read_from(start)?;
            if starts.len() > 1 && self.is_late() {
                break;
            }
        }
        Ok(self.statements)
    }

    fn read_from(&mut self, start: usize) -> Result<()> {
        let format = self.setting.format;
        let mut reading = Reading::new(self.puzzle, start);
        let mut faults = Vec::new();
        let asks_outcome = self.puzzle.model.is_game() && self.puzzle.stipulation().is_none();
        if let Some(impossible) = format.impossible.filter(|_| !asks_outcome) {
            for shape in self.last_shapes(impossible, start, &mut faults) {
                let mut scope = reading.game.answer_scope(&reading.record);
                match impossible.mismatch(&shape.fields, self.text, &mut scope)? {
                    Some(mismatch) => faults.push(Fault::Mismatch(mismatch, shape.end)),
                    None => self.state(start, shape.end, None, Claim::Impossible),
                }
            }
        }
        // The moves that a person has played are written as a solution, whatever is asked.
        let is_judged = self.setting.purpose == Purpose::Judge;
        for &form in
            format.solved.iter().filter(|it| !is_judged || it.outcome.is_some() == asks_outcome)
        {
            self.read_solved(form, &reading, &mut faults)?;
        }
        self.reject(&mut reading, faults)
    }

    fn read_solved(
        &mut self,
        form: Form<'a>,
        reading: &Reading<'a>,
        faults: &mut Vec<Fault<'a>>,
    ) -> Result<()> {
        let start = reading.at;
        let shapes = match form.closing {
            Some(_) => self.scanner.shapes(form.opening, start),
            None => self.last_shapes(form.opening, start, faults),
        };
        faults.extend(shapes.is_empty().then_some(Fault::Unfit(None)));
        for shape in shapes {
            match form.opening.count(&shape.fields) {
                Some((..0, range)) => faults.push(Fault::NegativeCount(range)),
                Some((count, range)) if !self.puzzle.allows(count as u64) => {
                    faults.push(Fault::OverLimit(count as u64, range))
                }
                _ if form.closing.is_none() => {
                    let claim = Claim::Summary(form.line.unwrap_or(0), shape.fields);
                    self.state(start, shape.end, form.outcome.and(Some(form)), claim)
                }
                count => {
                    let (first, count) =
                        (Reading { at: shape.end, ..reading.clone() }, count.map(|it| it.0 as u64));
                    self.follow(&Opening { form, start, shape, count }, first)?;
                }
            }
        }
        Ok(())
    }

    /// The fits of a pattern after which the case may end.
    fn last_shapes(
        &mut self,
        pattern: Pattern<'a>,
        at: usize,
        faults: &mut Vec<Fault<'a>>,
    ) -> Vec<Shape> {
        let mut shapes = self.scanner.shapes(pattern, at);
        shapes.retain(|shape| {
            let has_left_over = self.setting.is_last && !self.text.is_done(shape.end);
            faults.extend(has_left_over.then_some(Fault::LeftOver(shape.end)));
            self.scanner.literal(shape.end, &self.puzzle.model.output.ended).is_some()
                && !has_left_over
        });
        shapes
    }

    fn follow(&mut self, opening: &Opening<'a>, first: Reading<'a>) -> Result<()> {
        let (mut readings, mut faults) = (vec![first], Vec::new());
        while !readings.is_empty() {
            if let [only] = &mut readings[..] {
                while self.step(opening, only, true, &mut faults)? {}
            } else {
                for reading in &mut readings {
                    self.step(opening, reading, false, &mut faults)?;
                }
            }
            readings = std::mem::take(&mut self.forks);
            self.seen.clear();
        }
        Ok(())
    }

    /// Ends the case here if it may end, and reads the next move if one may follow. Returns
    /// whether `reading` itself has made that move; otherwise it lives on only in `forks`.
    #[inline]
    fn step(
        &mut self,
        opening: &Opening<'a>,
        reading: &mut Reading<'a>,
        is_alone: bool,
        faults: &mut Vec<Fault<'a>>,
    ) -> Result<bool> {
        let (may_end, may_go_on) = match opening.count {
            Some(count) => (
                reading.record.length == count,
                reading.record.length < count || reading.game.is_mid_turn(),
            ),
            None if opening.form.ends_at_newline => {
                let is_line_end = self.text.next_line(reading.at).is_some();
                (is_line_end, !is_line_end || reading.record.length == 0)
            }
            None => (true, true),
        };
        faults.clear();
        if may_end {
            self.end(opening, reading, faults)?;
        }
        if may_go_on && let Some(range) = self.read_move(opening, reading, faults)? {
            let is_legal = match self.matches.ends[..] {
                [end] if is_alone && end > reading.at => {
                    if reading.make(&self.matches.moves[0], end, self.setting.purpose)? {
                        return Ok(true);
                    }
                    false
                }
                _ => self.fork(reading)?,
            };
            if is_legal {
                return Ok(false);
            }
            faults.push(Fault::Illegal(range));
        }
        self.reject(reading, std::mem::take(faults)).map(|()| false)
    }

    /// Finds the `matches` of the next move, and returns where its text is.
    #[inline]
    fn read_move(
        &mut self,
        opening: &Opening<'a>,
        reading: &mut Reading,
        faults: &mut Vec<Fault>,
    ) -> Result<Option<Range<usize>>> {
        let joined =
            if reading.record.length > 0 { &self.puzzle.model.output.joined[..] } else { "" };
        let bare = opening.form.is_bare().then_some(reading.at);
        if let Some(start) = self.scanner.literal(reading.at, joined).or(bare)
            && let Some(end) =
                self.moves.read(&mut self.scanner, start, &mut reading.game, &mut self.matches)?
        {
            if self.puzzle.allows(reading.record.length + 1) {
                return Ok(Some(start..end));
            }
            faults.push(Fault::OverLimit(reading.record.length + 1, start..end));
        } else {
            faults.push(match opening.count {
                Some(count) if self.text.is_done(reading.at) => Fault::MissingMoves(count),
                _ => Fault::Unfit(Some(reading.record.length + 1)),
            });
        }
        Ok(None)
    }

    /// Adds a reading for each legal match. Returns whether there is one, or may be.
    fn fork(&mut self, reading: &mut Reading<'a>) -> Result<bool> {
        let room = MAX_READINGS.min(MAX_CELLS / self.puzzle.geometry().area()).max(2);
        let mut is_legal = false;
        for place in 0..self.matches.moves.len() {
            if self.is_late() {
                return Ok(true);
            }
            let mut next = reading.clone();
            let (chosen, end) = (&self.matches.moves[place], self.matches.ends[place]);
            if !next.make(chosen, end, self.setting.purpose)? {
                continue;
            }
            is_legal = true;
            let key = (next.at, next.record.clone(), next.game.state());
            if self.forks.len() < room {
                self.forks.extend(self.seen.insert(key).then_some(next));
            } else if !self.seen.contains(&key) {
                self.rejections.doubt(self.puzzle, Doubt::TooManyReadings);
                break;
            }
        }
        Ok(is_legal)
    }

    /// States the plan so far, if the case's closing text comes next and the plan wins.
    fn end(
        &mut self,
        opening: &Opening<'a>,
        reading: &mut Reading<'a>,
        faults: &mut Vec<Fault<'a>>,
    ) -> Result<()> {
        let form = opening.form;
        let Some(closing) = form.closing else { return Ok(()) };
        self.scanner.moves = &self.text.0[opening.shape.end..reading.at];
        let shapes = self.last_shapes(closing, reading.at, faults);
        match (opening.count, faults.last_mut()) {
            (Some(count), Some(fault @ Fault::LeftOver(_))) if closing.is_blank() => {
                *fault = Fault::ExtraMoves(count)
            }
            (_, None) if shapes.is_empty() => faults.push(Fault::Unfit(None)),
            // A move, not the end, is what failed to come next.
            (None, _) if closing.is_blank() && !form.ends_at_newline => faults.clear(),
            _ => {}
        }
        for shape in shapes {
            if matches!(self.setting.purpose, Purpose::Judge | Purpose::List)
                && let Some(goal) = reading.game.unmet_goal()?
            {
                faults.push(Fault::GoalUnmet(goal, shape.end));
                continue;
            }
            self.state_plan(opening, &shape, reading, faults)?;
        }
        Ok(())
    }

    /// States a plan, if the holes around its moves are as it would fill them.
    fn state_plan(
        &mut self,
        opening: &Opening<'a>,
        last: &Shape,
        reading: &mut Reading<'a>,
        faults: &mut Vec<Fault<'a>>,
    ) -> Result<()> {
        let (form, mut scope) = (opening.form, reading.game.answer_scope(&reading.record));
        if let Some(given) = form.line
            && let line = scope.solved_form()?
            && line != given
        {
            faults.push(Fault::OtherForm(line, last.end));
            return Ok(());
        }
        for (pattern, shape) in
            [(form.opening, &opening.shape)].into_iter().chain(form.closing.zip(Some(last)))
        {
            if let Some(mismatch) = pattern.mismatch(&shape.fields, self.text, &mut scope)? {
                faults.push(Fault::Mismatch(mismatch, last.end));
                return Ok(());
            }
        }
        let score = reading.game.score(&reading.record, self.setting.options.optimal);
        // An objective need not have a value where no plan ends.
        let score =
            if self.setting.purpose == Purpose::Judge { score? } else { score.unwrap_or_default() };
        let claim = Claim::Plan { score, moves: reading.moves.clone() };
        self.state(opening.start, last.end, Some(form), claim);
        Ok(())
    }

    fn state(&mut self, start: usize, end: usize, form: Option<Form>, claim: Claim) {
        let forms = form.as_ref().map_or(&self.setting.format.solved[..], std::slice::from_ref);
        let line =
            self.text.next_line(end).filter(|_| forms.iter().any(|form| form.ends_at_newline));
        if self.statements.len() == 2 * MAX_READINGS {
            self.statements.drain(..MAX_READINGS);
            self.rejections.doubt(self.puzzle, Doubt::TooManyReadings);
        }
        let end = line.unwrap_or_else(|| self.text.skip_space(end));
        self.statements.push(Statement {
            start,
            end,
            claim,
            outcome: form.and_then(|it| it.outcome),
        });
    }

    fn is_late(&mut self) -> bool {
        let is_late = self.meter.look().is_err();
        if is_late {
            self.rejections.doubt(self.puzzle, Doubt::OutOfTime);
        }
        is_late
    }

    fn reject(&mut self, reading: &mut Reading<'a>, faults: Vec<Fault<'a>>) -> Result<()> {
        let Reading { game, at, record, .. } = reading;
        let mut place = Place {
            source: self.setting.source,
            scanner: &mut self.scanner,
            moves: self.moves,
            game,
            at: *at,
            length: record.length,
        };
        faults.into_iter().try_for_each(|fault| self.rejections.add(fault, &mut place))
    }
}
