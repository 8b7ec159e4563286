//! Lowers rewrite patterns to a condition and effects.

use itertools::Itertools;

use super::runs::Line;
use super::steps::Steps;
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
    pub fn pattern(&mut self, along: &Steps, pattern: &'a Pattern) -> Rule {
        let span = &pattern.span;
        let length = pattern.before.len().min(MAX_ITEMS);
        let has_runs =
            pattern.before.iter().chain(&pattern.after).any(|it| it.length != Length::One);
        self.work += 10 * length;
        let is_sound = (!has_runs || self.check_runs(pattern)) && self.check_length(pattern);
        let (from, first) = self.bind_typed("from", span);
        let (dir, way) = self.bind_typed("dir", span);
        let mut before = pattern.before[..length].iter().map(|item| self.item(item)).collect_vec();
        // Every cell but the first is entered by a step. With runs, any item may have the first.
        for set in
            before.iter_mut().skip(usize::from(!has_runs)).filter(|_| !along.gates.is_empty())
        {
            let (planes, entered) = (self.planes(span), self.entered(set.clone(), along, &way));
            let at_first = has_runs.then(|| planes.both(single(&first), set.clone()));
            *set = planes.either([entered].into_iter().chain(at_first));
        }
        let to = self.bind("to", Type::Cell, span);
        let after =
            (0..pattern.after.len().min(length)).map(|it| self.write(pattern, it)).collect_vec();

        // After a mistake, the first item stands in for the whole pattern.
        let last = if is_sound { length - 1 } else { 0 };
        let items = &pattern.before[..=last];
        let line = Line::new(first, way, items, &before);

        // The first item is the domain of `from`, unless it needs the later parameters.
        let is_free =
            items[0].length != Length::Any && !before[0].uses(from) && !before[0].uses(dir);
        let starts = if is_free { before[0].clone() } else { self.everywhere(span) };
        let ends_with_cell = items[last].length == Length::One;
        let right = if ends_with_cell { before[last].clone() } else { self.everywhere(span) };
        let (left, place) =
            (single(&line.cell(line.steps())), if has_runs { span } else { &before[last].span });
        let parameters = vec![
            parameter("from", from, starts),
            parameter("dir", dir, along.dirs.clone()),
            parameter("to", to, Expr::new(Cells::Intersection { left, right }, place)),
        ];

        // The cells must differ, and those that no domain tests must be in their sets.
        let wraps = self.model.wrapping();
        let mut condition = match wraps && has_runs {
            true => self.all_apart(&line),
            false => Expr::new(Condition::Const(true), span),
        };
        for (index, (item, set)) in items.iter().zip(&before).enumerate() {
            if index > 0 && wraps && !has_runs {
                condition = condition.and(line.differs_from_first(line.start(index)));
            }
            let is_in_domain = index == 0 && is_free || index == last && ends_with_cell;
            if item.length != Length::Any && !is_in_domain {
                let (value, domain) = (line.start(index).into(), set.clone().into());
                condition = condition.and(Expr::new(Condition::Is { value, domain }, &set.span));
            }
        }
        let effects = if is_sound { self.writes(pattern, &line, &after) } else { Vec::new() };
        let (along, span) = (along.dirs.clone(), span.clone());
        let pattern =
            Some(Rewrite { from, dir, along, before, after, has_runs, guard: None, span });
        Rule { parameters, condition, effects, pattern }
    }

    fn check_length(&mut self, Pattern { before, after, span, .. }: &Pattern) -> bool {
        if before.len() > MAX_ITEMS {
            let message = format!("a pattern has at most {MAX_ITEMS} cells");
            let error = Diagnostic::error(Code::TooLarge, message)
                .label(span, "too long")
                .help("use `ray` or `between` in a general action");
            self.report(error);
        } else if before.len() != after.len() {
            let label = format!(
                "{} before the arrow, {} after",
                counted(before.len(), "cell"),
                after.len()
            );
            let message = "the two sides of this pattern differ in length";
            let error = Diagnostic::error(Code::BadPattern, message)
                .label(span, label)
                .help("give each cell an item on both sides; `_` leaves one alone");
            self.report(error);
        }
        before.len() <= MAX_ITEMS && before.len() == after.len()
    }

    pub fn item(&mut self, PatternItem { set, .. }: &'a PatternItem) -> Expr<Cells> {
        if set.span.text() == "_" { self.everywhere(&set.span) } else { self.typed(set) }
    }

    /// The tile that an item on the right names, or else the one that it carries from the left.
    fn write(&mut self, pattern: &'a Pattern, index: usize) -> Write {
        let item = &pattern.after[index].set;
        if item.span.text() == "_" {
            return Write::Keep;
        }
        let value = self.expr(item);
        // What is carried keeps its side.
        let has_sides = self.model.is_game()
            && value.typed().and_then(Expr::kinds).and_then(KindSet::only).is_none();
        if let Some(tile) = self
            .convert(&value, Type::Tile)
            .filter(|_| !has_sides || source(pattern, index).is_none())
        {
            return Write::Tile(self.coerce(tile));
        }
        let Some(source) = source(pattern, index).filter(|&source| source < MAX_ITEMS) else {
            let message = format!("{} does not say which tile to write", quoted(item.span.text()));
            let error = Diagnostic::error(Code::BadPattern, message);
            let help = "name one tile, or repeat an item from the left to carry its tile over";
            let error = error.label(&item.span, "not one tile, and not on the left").help(help);
            return Write::Tile(self.fail(error, &item.span));
        };
        Write::Copy(source)
    }

    /// `rewrite along`: a loop for each pattern, which tests each cell when it gets there.
    pub fn rewrite_pass(&mut self, along: &'a ast::Expr, patterns: &'a [Pattern]) -> Vec<Effect> {
        let along = self.typed_steps(along);
        patterns
            .iter()
            .map(|pattern| self.scoped(|lowerer| lowerer.rewrite_loop(&along, pattern)))
            .collect()
    }

    fn rewrite_loop(&mut self, along: &Steps, pattern: &'a Pattern) -> Effect {
        let Rule { parameters, condition, effects, pattern: shape } = self.pattern(along, pattern);
        let guard = pattern.terms.guard.as_ref().map(|guard| self.typed(guard));
        let condition = guard.iter().cloned().fold(condition, Expr::and);
        if let Some(cost) = &pattern.terms.cost {
            let message = "a `rewrite` within a move has no cost of its own";
            let error = Diagnostic::error(Code::Misplaced, message)
                .label(&cost.span, "not possible here")
                .help("put `costs` on the action");
            self.report(error);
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
    let ty = domain.ty().member().unwrap_or(Type::Unknown);
    Parameter { name: name.into(), slot, ty, domain, is_side: false }
}

pub fn single(cell: &Expr<OneCell>) -> Expr<Cells> {
    Expr::new(Cells::Single { cell: cell.clone() }, &cell.span)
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
