//! Lowers rewrite patterns to a condition and effects.

use itertools::Itertools;

use super::*;
use crate::diagnostic::counted;
use crate::syntax::ast::{ExprForm, Pattern, PatternItem};

/// The longest pattern.
const MAX_ITEMS: usize = 200;

/// A way to move, with its parameters bound.
pub struct Rule {
    pub parameters: Vec<Parameter>,
    /// What the parameters' domains leave to be tested.
    pub condition: Expr<Condition>,
    pub effects: Vec<Effect>,
    pub pattern: Option<Rewrite>,
}

impl<'a> Lowerer<'a> {
    /// Lowers a pattern, leaving its names bound.
    pub fn pattern(&mut self, along: &Expr<Dirs>, pattern: &'a Pattern) -> Rule {
        let span = &pattern.span;
        let length = pattern.before.len().min(MAX_ITEMS);
        let has_runs =
            pattern.before.iter().chain(&pattern.after).any(|it| it.length != Length::One);
        self.work += 10 * length;
        if has_runs && self.check_runs(pattern) && self.check_length(pattern) {
            return self.pattern_with_runs(along, pattern);
        } else if !has_runs {
            self.check_length(pattern);
        }
        let (from, first) = self.bind_typed("from", span);
        let (dir, way) = self.bind_typed("dir", span);
        let cells: Vec<_> = (0..length as i64).map(|steps| step(&first, &way, steps)).collect();
        let before: Vec<_> = pattern.before[..length].iter().map(|item| self.item(item)).collect();
        let to = self.bind("to", Type::Cell, span);

        // The first item is the domain of `from`, unless it needs the later parameters.
        let is_free = !before[0].uses(from) && !before[0].uses(dir);
        let starts = if is_free { before[0].clone() } else { self.everywhere(span) };
        let (left, right) = (single(&cells[length - 1]), before[length - 1].clone());
        let end = Expr::new(Cells::Intersection { left, right }, &before[length - 1].span);
        let parameters = vec![
            parameter("from", from, starts),
            parameter("dir", dir, along.clone()),
            parameter("to", to, end),
        ];
        let condition = self.middle(&cells, &before, is_free);
        let after: Vec<_> =
            (0..pattern.after.len().min(length)).map(|index| self.write(pattern, index)).collect();
        let effects = self.writes(pattern, &after, &cells);
        let (along, span) = (along.clone(), span.clone());
        let pattern =
            Some(Rewrite { from, dir, along, before, after, has_runs: false, guard: None, span });
        Rule { parameters, condition, effects, pattern }
    }

    /// That the cells differ, and that those which no domain tests are in their sets.
    fn middle(
        &self,
        cells: &[Expr<OneCell>],
        items: &[Expr<Cells>],
        is_free: bool,
    ) -> Expr<Condition> {
        let span = &cells[0].span;
        let mut condition = Expr::new(Condition::Const(true), span);
        for (index, (cell, item)) in cells.iter().zip(items).enumerate() {
            if index > 0 && self.model.wrapping() {
                let (left, right) = (cell.clone().into(), cells[0].clone().into());
                condition =
                    condition.and(Expr::new(Condition::Equal { left, right }, span).negated());
            }
            if (index > 0 || !is_free) && index + 1 < cells.len() {
                let (value, domain) = (cell.clone().into(), item.clone().into());
                condition = condition.and(Expr::new(Condition::Is { value, domain }, &item.span));
            }
        }
        condition
    }

    fn check_length(&mut self, Pattern { before, after, span, .. }: &Pattern) -> bool {
        if before.len() > MAX_ITEMS {
            let error = Diagnostic::error(
                Code::TooLarge,
                format!("a pattern has at most {MAX_ITEMS} cells"),
            );
            self.report(
                error.label(span, "too long").help("use `ray` or `between` in a general action"),
            );
        } else if before.len() != after.len() {
            let label = format!(
                "{} before the arrow, {} after",
                counted(before.len(), "cell"),
                after.len()
            );
            let error = Diagnostic::error(
                Code::BadPattern,
                "the two sides of this pattern differ in length",
            );
            self.report(
                error
                    .label(span, label)
                    .help("give each cell an item on both sides; `_` leaves one alone"),
            );
        }
        before.len() <= MAX_ITEMS && before.len() == after.len()
    }

    pub fn item(&mut self, PatternItem { set, .. }: &'a PatternItem) -> Expr<Cells> {
        if set.span.text() == "_" { self.everywhere(&set.span) } else { self.typed(set) }
    }

    /// Every tile is noted before any is written.
    fn writes(
        &mut self,
        pattern: &Pattern,
        after: &[Write],
        cells: &[Expr<OneCell>],
    ) -> Vec<Effect> {
        let (mut snapshots, mut writes) = (Vec::new(), Vec::new());
        for ((write, cell), item) in after.iter().zip(cells).zip(&pattern.after) {
            let tile = match write {
                Write::Keep => continue,
                Write::Tile(tile) => tile.clone(),
                Write::Copy(source) => {
                    Expr::new(OneTile::At { cell: cells[*source].clone() }, &item.span)
                }
            };
            let tile = self.remember(tile, &mut snapshots);
            writes.push(Effect::Becomes { cells: single(cell), tile });
        }
        snapshots.into_iter().chain(writes).collect()
    }

    /// The tile that an item on the right names, or else the one that it carries from the left.
    pub fn write(&mut self, pattern: &'a Pattern, index: usize) -> Write {
        let item = &pattern.after[index].set;
        if item.span.text() == "_" {
            return Write::Keep;
        }
        let value = self.expr(item);
        if let Some(tile) = self.convert(&value, Type::Tile) {
            return Write::Tile(self.coerce(tile));
        }
        let Some(source) = source(pattern, index).filter(|&source| source < MAX_ITEMS) else {
            let error = Diagnostic::error(
                Code::BadPattern,
                format!("{} does not say which tile to write", quoted(item.span.text())),
            );
            let help = "name one tile, or repeat an item from the left to carry its tile over";
            let error = error.label(&item.span, "not one tile, and not on the left").help(help);
            return Write::Tile(self.fail(error, &item.span));
        };
        Write::Copy(source)
    }

    /// `rewrite along`: a loop for each pattern, which tests each cell when it gets there.
    pub fn rewrite_pass(&mut self, along: &'a ast::Expr, patterns: &'a [Pattern]) -> Vec<Effect> {
        let along = self.typed(along);
        patterns
            .iter()
            .map(|pattern| self.scoped(|lowerer| lowerer.rewrite_loop(&along, pattern)))
            .collect()
    }

    fn rewrite_loop(&mut self, along: &Expr<Dirs>, pattern: &'a Pattern) -> Effect {
        let Rule { parameters, condition, effects, pattern: shape } = self.pattern(along, pattern);
        let guard = pattern.terms.guard.as_ref().map(|guard| self.typed(guard));
        let condition = guard.iter().cloned().fold(condition, Expr::and);
        if let Some(cost) = &pattern.terms.cost {
            let error = Diagnostic::error(
                Code::Misplaced,
                "a `rewrite` within a move has no cost of its own",
            );
            self.report(
                error.label(&cost.span, "not possible here").help("put `costs` on the action"),
            );
        }
        let (Ok([from, _, to]), Some(shape)) = (<[Parameter; 3]>::try_from(parameters), shape)
        else {
            unreachable!("a pattern has three parameters")
        };
        let test = Effect::If { condition, then: effects, otherwise: Vec::new() };
        let body = vec![Effect::For { slot: to.slot, domain: to.domain, body: vec![test] }];
        let starts = self.coerce(Any::Domain(from.domain));
        Effect::Pass(Pass { pattern: Rewrite { guard, ..shape }, starts, body }.into())
    }
}

pub fn parameter(name: &str, slot: Slot, domain: impl Into<Domain>) -> Parameter {
    let domain = domain.into();
    Parameter { name: name.into(), slot, ty: domain.ty().member().unwrap_or(Type::Unknown), domain }
}

pub fn single(cell: &Expr<OneCell>) -> Expr<Cells> {
    Expr::new(Cells::Single { cell: cell.clone() }, &cell.span)
}

fn step(from: &Expr<OneCell>, dir: &Expr<OneDir>, steps: i64) -> Expr<OneCell> {
    let (span, dir) = (&from.span, dir.clone());
    let dir = match steps {
        0 => return from.clone(),
        1 => dir,
        _ => {
            let by = Expr::new(Number::Const(steps), span);
            Expr::new(OneDir::Scale { dir, operator: Arithmetic::Multiply, by }, span)
        }
    };
    Expr::new(OneCell::Shift { cell: from.clone(), dir }, span)
}

/// The place on the left of the item that one on the right repeats. Repeated items pair up in order.
pub fn source(pattern: &Pattern, index: usize) -> Option<usize> {
    let item = &pattern.after[index];
    let is_same = |other: &PatternItem| {
        spelling(&other.set) == spelling(&item.set)
            && (other.length == Length::One) == (item.length == Length::One)
    };
    let turn = pattern.after[..index].iter().filter(|other| is_same(other)).count();
    pattern.before.iter().positions(is_same).take(turn + 1).last()
}

/// An item's text without spaces or outer brackets.
fn spelling(item: &ast::Expr) -> String {
    match &item.form {
        ExprForm::Bracketed(inner) => spelling(inner),
        _ => item.span.text().split_whitespace().collect(),
    }
}
