//! Where the items of a pattern lie, and how they are written. With runs, as in `Player Box* Floor`,
//! that is known only in play.

use itertools::Itertools;

use super::pattern::single;
use super::*;
use crate::sorting::Ordered;
use crate::syntax::ast::{Pattern, PatternItem};

/// Each run's length is written out again in the places of all later items.
const MAX_RUNS: usize = 4;

/// The line of cells that a pattern is matched on.
pub struct Line {
    from: Expr<OneCell>,
    dir: Expr<OneDir>,
    /// Where each item on the left starts, and where the last ends.
    starts: Vec<Offset>,
    /// How many cells each takes.
    lengths: Vec<Expr<Number>>,
}

/// How far along the line something is: so many cells, and these runs, by their places on the left.
#[derive(Clone, Default)]
struct Offset {
    cells: i64,
    runs: Vec<usize>,
}

impl<'a> Lowerer<'a> {
    /// That a line with runs does not come round to its start.
    pub fn all_apart(&mut self, line: &Line) -> Expr<Condition> {
        let span = &line.from.span;
        let (slot, steps) = self.bind_typed("", span);
        let body = line.differs_from_first(line.cell(steps));
        let domain =
            Expr::new(Range::Ends { low: constant(1, span), high: line.steps() }, span).into();
        Expr::new(Condition::All { slot, domain, body }, span)
    }

    /// Lengths and single tiles are noted first. Then runs of several tiles are copied, each before
    /// another can overwrite it, and then all else is written.
    pub fn writes(&mut self, pattern: &Pattern, line: &Line, after: &[Write]) -> Vec<Effect> {
        let (span, mut effects, mut lengths) = (&pattern.span, Vec::new(), line.lengths.clone());
        for length in lengths.iter_mut().filter(|length| length.constant().is_none()) {
            let (slot, snapshot) = self.bind_typed("", span);
            effects.push(Effect::Let { slot, value: std::mem::replace(length, snapshot).into() });
        }
        let source = |place: usize| match (&after[place], pattern.after[place].length) {
            (&Write::Copy(source), _) => source,
            (_, Length::One) => 0,
            _ => pattern::source(pattern, place).unwrap_or(0),
        };
        let (sources, old) = ((0..after.len()).map(source).collect_vec(), &line.starts);
        let new = offsets(sources.iter().copied().zip(&pattern.after));
        let (mut backward, mut forward, mut writes) = (Vec::new(), Vec::new(), Vec::new());
        for (((write, item), &source), start) in
            after.iter().zip(&pattern.after).zip(&sources).zip(&new)
        {
            let (target, origin) =
                (start.number(&lengths, span), old[source].number(&lengths, span));
            let tile = match write {
                Write::Keep => continue,
                Write::Copy(_) if item.length != Length::One => {
                    let (ends, length) = ([&origin, &target], &lengths[source]);
                    let goes_back = start.is_before(&old[source], ends);
                    let goes_on = old[source].is_before(start, [&target, &origin]);
                    backward.extend(self.copy_run(line, ends, length, goes_back, false));
                    forward.extend(self.copy_run(line, ends, length, goes_on, true));
                    continue;
                }
                Write::Copy(_) => Expr::new(OneTile::At { cell: line.cell(origin) }, &item.span),
                Write::Tile(tile) => tile.clone(),
            };
            let tile = self.remember(tile, &mut effects);
            let put = |steps| Effect::Becomes { cells: single(&line.cell(steps)), tile };
            writes.push(match item.length {
                Length::One => put(target),
                Length::Any | Length::Some => {
                    self.each_of_run(&lengths[source], |step| put(add(target, step)))
                }
            });
        }
        effects.into_iter().chain(backward).chain(forward.into_iter().rev()).chain(writes).collect()
    }

    /// If `condition` holds, copies a run from one place to the other, from one end or the other.
    fn copy_run(
        &mut self,
        line: &Line,
        [origin, target]: [&Expr<Number>; 2],
        length: &Expr<Number>,
        condition: Expr<Condition>,
        is_from_last: bool,
    ) -> Option<Effect> {
        let span = &length.span;
        let copy = self.each_of_run(length, |step| {
            let last = add(length.clone(), constant(-1, span));
            let back =
                Number::Binary { operator: Arithmetic::Subtract, left: last, right: step.clone() };
            let step = if is_from_last { Expr::new(back, span) } else { step };
            let tile =
                Expr::new(OneTile::At { cell: line.cell(add(origin.clone(), step.clone())) }, span);
            Effect::Becomes { cells: single(&line.cell(add(target.clone(), step))), tile }
        });
        match condition.constant() {
            Some(holds) => holds.then_some(copy),
            None => Some(Effect::If { condition, then: vec![copy], otherwise: Vec::new() }),
        }
    }

    fn each_of_run(
        &mut self,
        length: &Expr<Number>,
        body: impl FnOnce(Expr<Number>) -> Effect,
    ) -> Effect {
        let span = &length.span;
        let (slot, step) = self.bind_typed("", span);
        let (low, high) = (constant(0, span), add(length.clone(), constant(-1, span)));
        Effect::For {
            slot,
            domain: Expr::new(Range::Ends { low, high }, span).into(),
            body: vec![body(step)],
        }
    }

    /// Reports what is wrong with a pattern's runs, and returns whether they can be lowered.
    pub fn check_runs(&mut self, pattern: &'a Pattern) -> bool {
        let runs = |side: &'a [PatternItem]| {
            side.iter().positions(|item| item.length != Length::One).collect_vec()
        };
        let (left, right) = (runs(&pattern.before), runs(&pattern.after));
        let sources = right.iter().map(|&place| pattern::source(pattern, place)).collect_vec();
        let mut is_copied = |&source: &usize| {
            let set = self.scoped(|lowerer| {
                lowerer.bind("from", Type::Cell, &pattern.span);
                lowerer.bind("dir", Type::Dir, &pattern.span);
                lowerer.item(&pattern.before[source])
            });
            self.named_tile(&set).is_none()
        };
        let mut items = pattern.before.iter().chain(&pattern.after);
        let wild = items.find(|it| it.length != Length::One && it.set.span.text() == "_");
        let (message, help) = if let Some(item) = wild {
            let error = Diagnostic::error(Code::BadPattern, "`_` cannot be a run");
            self.report(error.label(&item.span, "here").help("write `cells*` on both sides"));
            return false;
        } else if !sources.iter().copied().ordered().eq(left.iter().copied().map(Some)) {
            (
                "the two sides of this pattern differ in their runs",
                "write each run on both sides, as in `A B* C -> C A B*`",
            )
        } else if left.len() > MAX_RUNS {
            ("a pattern has at most 4 runs", "use `reach` in a general action")
        } else if pattern.before.iter().all(|item| item.length == Length::Any) {
            ("this pattern may match no cell", "write `+` in place of one `*`")
        } else if !sources.into_iter().flatten().filter(&mut is_copied).is_sorted() {
            (
                "runs of several tiles cannot pass each other",
                "keep them in their order, or make one a run of a single tile",
            )
        } else {
            return true;
        };
        self.report(
            Diagnostic::error(Code::BadPattern, message).label(&pattern.span, "here").help(help),
        );
        false
    }
}

impl Line {
    pub fn new(
        from: Expr<OneCell>,
        dir: Expr<OneDir>,
        items: &[PatternItem],
        sets: &[Expr<Cells>],
    ) -> Self {
        let starts = offsets(items.iter().enumerate());
        let mut line = Self { from, dir, starts, lengths: Vec::new() };
        for (place, (item, set)) in items.iter().zip(sets).enumerate() {
            line.lengths.push(if item.length == Length::One {
                constant(1, &line.from.span)
            } else {
                let (origin, dir, set) = (line.start(place), line.dir.clone(), set.clone());
                Expr::new(Number::Run { origin, dir, set }, &item.span)
            });
        }
        line
    }

    /// The first cell of the item in this place.
    pub fn start(&self, place: usize) -> Expr<OneCell> {
        self.cell(self.starts[place].number(&self.lengths, &self.from.span))
    }

    /// How many steps lead to its last cell.
    pub fn steps(&self) -> Expr<Number> {
        let end = self.starts[self.lengths.len()].clone();
        Offset { cells: end.cells - 1, ..end }.number(&self.lengths, &self.from.span)
    }

    pub fn differs_from_first(&self, cell: Expr<OneCell>) -> Expr<Condition> {
        let (left, right) = (cell.into(), self.from.clone().into());
        Expr::new(Condition::Equal { left, right }, &self.from.span).negated()
    }

    pub fn cell(&self, steps: Expr<Number>) -> Expr<OneCell> {
        let (span, dir) = (&self.from.span, self.dir.clone());
        let dir = match steps.constant() {
            Some(0) => return self.from.clone(),
            Some(1) => dir,
            _ => Expr::new(OneDir::Scale { dir, operator: Arithmetic::Multiply, by: steps }, span),
        };
        Expr::new(OneCell::Shift { cell: self.from.clone(), dir }, span)
    }
}

impl Offset {
    fn number(&self, lengths: &[Expr<Number>], span: &Span) -> Expr<Number> {
        self.runs
            .iter()
            .fold(constant(self.cells, span), |sum, &run| add(sum, lengths[run].clone()))
    }

    /// Whether it is less than `other`, given the numbers of that and of this.
    fn is_before(&self, other: &Self, [theirs, own]: [&Expr<Number>; 2]) -> Expr<Condition> {
        let is_known = self.runs.iter().ordered().eq(other.runs.iter().ordered());
        let less = Condition::Less { left: own.clone(), right: theirs.clone() };
        Expr::new(
            if is_known { Condition::Const(self.cells < other.cells) } else { less },
            &own.span,
        )
    }
}

/// Where each item starts, and where the last ends. Each comes with its place on the left.
fn offsets<'i>(items: impl Iterator<Item = (usize, &'i PatternItem)>) -> Vec<Offset> {
    let mut offsets = vec![Offset::default()];
    for (place, item) in items {
        let mut next = offsets[offsets.len() - 1].clone();
        if item.length == Length::One {
            next.cells += 1
        } else {
            next.runs.push(place)
        }
        offsets.push(next);
    }
    offsets
}

fn constant(number: i64, span: &Span) -> Expr<Number> {
    Expr::new(Number::Const(number), span)
}

fn add(left: Expr<Number>, right: Expr<Number>) -> Expr<Number> {
    let span = left.span.clone();
    if left.constant() == Some(0) {
        right
    } else {
        Expr::new(Number::Binary { operator: Arithmetic::Add, left, right }, &span)
    }
}
