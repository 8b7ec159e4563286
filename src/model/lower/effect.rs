//! Lowers effects.

use super::*;
use crate::syntax::ast::{ExprForm, Statement, StatementForm};

impl<'a> Lowerer<'a> {
    pub fn effects(&mut self, block: &'a [Statement]) -> Vec<Effect> {
        self.scoped(|lowerer| {
            block.iter().flat_map(|statement| lowerer.effect(statement)).collect()
        })
    }

    pub fn effect(&mut self, Statement { form, span }: &'a Statement) -> Vec<Effect> {
        let effect = match form {
            StatementForm::Becomes(cells, tile) => Effect::Becomes {
                cells: self.typed(cells, Type::Cells),
                tile: self.typed(tile, Type::Tile),
            },
            StatementForm::Cycles(cells, tiles) => Effect::Cycles {
                cells: self.typed(cells, Type::Cells),
                tiles: tiles.iter().map(|tile| self.typed(tile, Type::Tile)).collect(),
            },
            StatementForm::Swap(a, b) => {
                Effect::Swap(self.typed(a, Type::Cell), self.typed(b, Type::Cell))
            }
            StatementForm::Move(from, to) => Effect::Move {
                from: self.typed(from, Type::Cell),
                to: self.typed(to, Type::Cell),
                leaving: self.blank("`move`", span),
                triggers: self.triggers.clone(),
            },
            StatementForm::Rewrite(along, patterns) => return self.rewrite_pass(along, patterns),
            StatementForm::Repeat(body) => {
                Effect::Repeat { body: self.effects(body), span: span.clone() }
            }
            StatementForm::Assign(name, value) => {
                return self.assignment(name, value, span).into_iter().collect();
            }
            StatementForm::Let(name, value) => self.snapshot(name, value),
            StatementForm::If(condition, then, otherwise) => Effect::If {
                condition: self.typed(condition, Type::Truth),
                then: self.effects(then),
                otherwise: self.effects(otherwise),
            },
            StatementForm::For(name, domain, body) => {
                let (slot, domain, body) = self.each(name, domain, |lowerer| lowerer.effects(body));
                Effect::For { slot, domain, body }
            }
            StatementForm::Require(condition) => {
                Effect::Require(self.typed(condition, Type::Truth))
            }
            StatementForm::Read(_)
            | StatementForm::Grid { .. }
            | StatementForm::Skip
            | StatementForm::Cases(..) => {
                let error = Diagnostic::error(Code::Misplaced, "a move cannot read the input");
                self.report(
                    error
                        .label(span, "this reads")
                        .help("put this line in `input { }`, outside any `repeat`"),
                );
                return Vec::new();
            }
        };
        vec![effect]
    }

    pub fn each<T>(
        &mut self,
        name: &Span,
        domain: &'a ast::Expr,
        body: impl FnOnce(&mut Self) -> T,
    ) -> (Slot, Expr, T) {
        let (domain, member) = self.domain(domain);
        self.scoped(|lowerer| (lowerer.bind(name.text(), member, name).0, domain, body(lowerer)))
    }

    fn snapshot(&mut self, name: &Span, value: &'a ast::Expr) -> Effect {
        let value = self.expr(value);
        let (slot, _) = self.bind(name.text(), value.ty, name);
        if let (Some(local), Op::Kinds(_)) = (self.locals.last_mut(), &value.op) {
            local.origin = Some(value.clone());
        }
        Effect::Let { slot, value }
    }

    fn assignment(&mut self, name: &Span, value: &'a ast::Expr, span: &Span) -> Option<Effect> {
        if name.text() == "board"
            && !self.globals.contains_key("board")
            && matches!(value.form, ExprForm::Name)
        {
            return Some(Effect::Restore { grid: self.grid(&value.span)?, span: span.clone() });
        }
        if self.local(name.text()).is_some() {
            let error = Diagnostic::error(
                Code::WrongType,
                format!("{} cannot be changed", quoted(name.text())),
            );
            let help =
                format!("only a `var` can; to write a cell, use `{} becomes Tile`", name.text());
            self.report(error.label(name, "not a `var`").help(help));
            return None;
        }
        let value = self.typed(value, Type::Number);
        let help = format!("only a `var` can change: `var {} in 0..9 = 0`", name.text());
        let var = self.global_as("var", name, &help, |global| {
            if let Global::Var(var) = global { Some(var) } else { None }
        })?;
        Some(Effect::Assign { var, value })
    }
}
