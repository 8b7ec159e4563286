//! Lowers rewrite patterns to a condition and effects.

use super::*;
use crate::diagnostic::counted;
use crate::syntax::ast::{ExprForm, Pattern};

/// The longest pattern.
const MAX_ITEMS: usize = 200;

/// A pattern with `from`, `dir` and `to` bound.
pub struct Rule {
    pub parameters: Vec<Parameter>,
    /// What the parameters' domains leave to be tested.
    pub condition: Expr,
    pub effects: Vec<Effect>,
}

impl<'a> Lowerer<'a> {
    /// Lowers a pattern, leaving its names bound.
    pub fn pattern(&mut self, along: &Expr, pattern: &'a Pattern) -> Rule {
        let span = &pattern.span;
        let length = pattern.before.len().min(MAX_ITEMS);
        self.check_length(pattern);
        self.work += 10 * length;
        let (from_slot, from) = self.bind("from", Type::Cell, span);
        let (dir_slot, dir) = self.bind("dir", Type::Dir, span);
        let cells: Vec<_> = (0..length as i64).map(|steps| step(&from, &dir, steps)).collect();
        let items: Vec<_> = pattern.before[..length].iter().map(|item| self.item(item)).collect();
        let (to_slot, _) = self.bind("to", Type::Cell, span);

        let mut condition = Expr::of(Value::Truth(true), span);
        // The first item is the domain of `from`, unless it needs the later parameters.
        let is_free = !items[0]
            .mentions(&|op| matches!(op, Op::Local(slot) if [from_slot, dir_slot].contains(slot)));
        for (index, (cell, item)) in cells.iter().zip(&items).enumerate() {
            if index > 0 && self.model.wrapping() {
                condition = condition.and(
                    Expr::pure(Operator::Equal, [cell.clone(), from.clone()], Type::Truth, span)
                        .negated(),
                );
            }
            if (index > 0 || !is_free) && index + 1 < length {
                condition = condition.and(Expr::new(
                    Op::Is,
                    [cell.clone(), item.clone()],
                    Type::Truth,
                    &item.span,
                ));
            }
        }
        let last = [self.coerce(cells[length - 1].clone(), Type::Cells), items[length - 1].clone()];
        let parameters = vec![
            parameter(
                "from",
                from_slot,
                if is_free { items[0].clone() } else { self.everywhere(span) },
            ),
            parameter("dir", dir_slot, along.clone()),
            parameter(
                "to",
                to_slot,
                Expr::new(Op::Intersection, last, Type::Cells, &items[length - 1].span),
            ),
        ];
        Rule { parameters, condition, effects: self.writes(pattern, &cells) }
    }

    fn check_length(&mut self, Pattern { before, after, span, .. }: &Pattern) {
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
    }

    fn item(&mut self, item: &'a ast::Expr) -> Expr {
        if item.span.text() == "_" {
            self.everywhere(&item.span)
        } else {
            self.typed(item, Type::Cells)
        }
    }

    /// Every tile is noted before any is written.
    fn writes(&mut self, pattern: &'a Pattern, cells: &[Expr]) -> Vec<Effect> {
        let (mut snapshots, mut writes) = (Vec::new(), Vec::new());
        for (index, (item, cell)) in pattern.after.iter().zip(cells).enumerate() {
            if item.span.text() == "_" {
                continue;
            }
            let tile = self.written_tile(pattern, index, cells);
            let tile = self.remember(tile, &mut snapshots);
            writes.push(Effect::Becomes { cells: self.coerce(cell.clone(), Type::Cells), tile });
        }
        snapshots.into_iter().chain(writes).collect()
    }

    /// The tile that an item on the right names, or else the one that it carries from the left.
    fn written_tile(&mut self, pattern: &'a Pattern, index: usize, cells: &[Expr]) -> Expr {
        let item = &pattern.after[index];
        let value = self.expr(item);
        if let Some(tile) = self.convert(&value, Type::Tile) {
            return tile;
        }
        let is_same = |other: &ast::Expr| spelling(other) == spelling(item);
        let turn = pattern.after[..index].iter().filter(|other| is_same(other)).count();
        let sources = pattern.before.iter().zip(cells).filter(|(other, _)| is_same(other));
        let Some((_, source)) = sources.take(turn + 1).last() else {
            let error = Diagnostic::error(
                Code::BadPattern,
                format!("{} does not say which tile to write", quoted(item.span.text())),
            );
            let help = "name one tile, or repeat an item from the left to carry its tile over";
            return self.fail(
                error.label(&item.span, "not one tile, and not on the left").help(help),
                &item.span,
            );
        };
        Expr::new(Op::TileAt, [source.clone()], Type::Tile, &item.span)
    }

    /// `rewrite along`: a loop for each pattern, which tests each cell when it gets there.
    pub fn rewrite_pass(&mut self, along: &'a ast::Expr, patterns: &'a [Pattern]) -> Vec<Effect> {
        let along = self.typed(along, Type::Dirs);
        patterns
            .iter()
            .map(|pattern| self.scoped(|lowerer| lowerer.rewrite_loop(&along, pattern)))
            .collect()
    }

    fn rewrite_loop(&mut self, along: &Expr, pattern: &'a Pattern) -> Effect {
        let Rule { parameters, mut condition, effects } = self.pattern(along, pattern);
        if let Some(guard) = &pattern.terms.guard {
            condition = condition.and(self.typed(guard, Type::Truth));
        }
        if let Some(cost) = &pattern.terms.cost {
            let error = Diagnostic::error(
                Code::Misplaced,
                "a `rewrite` within a move has no cost of its own",
            );
            self.report(
                error.label(&cost.span, "not possible here").help("put `costs` on the action"),
            );
        }
        let [from, dir, to] = parameters.try_into().expect("a pattern has three parameters");
        let each = |Parameter { slot, domain, .. }, effect| Effect::For {
            slot,
            domain,
            body: vec![effect],
        };
        let at_cell = each(to, Effect::If { condition, then: effects, otherwise: Vec::new() });
        let span = pattern.span.clone();
        each(dir, Effect::Scan { slot: from.slot, cells: from.domain, body: vec![at_cell], span })
    }
}

pub fn parameter(name: &str, slot: Slot, domain: Expr) -> Parameter {
    Parameter { name: name.into(), slot, ty: domain.ty.member().unwrap_or(Type::Unknown), domain }
}

fn step(from: &Expr, dir: &Expr, steps: i64) -> Expr {
    let span = &from.span;
    let offset = match steps {
        0 => return from.clone(),
        1 => dir.clone(),
        _ => Expr::pure(
            Operator::Multiply,
            [dir.clone(), Expr::of(Value::Number(steps), span)],
            Type::Dir,
            span,
        ),
    };
    Expr::pure(Operator::Add, [from.clone(), offset], Type::Cell, span)
}

/// An item's text without spaces or outer brackets.
fn spelling(item: &ast::Expr) -> String {
    match &item.form {
        ExprForm::Bracketed(inner) => spelling(inner),
        _ => item.span.text().split_whitespace().collect(),
    }
}
