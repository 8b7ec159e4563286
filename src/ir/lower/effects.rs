//! Lowers actions and their effects.

use crate::engine::{Frame, MAX_MOVES};
use crate::ir::{Action, Effect, Expr, Load, Op, Parameter, Pass, Pattern, Transport, Write};
use crate::model::{self, Carry, Cells, Node, Rewrite, Shift, Slot, Type, Value};

use super::Lowering;
use super::collections::placeholder;
use super::distances::steps_allowed;

impl<'p> Lowering<'p> {
    pub(super) fn action(&mut self, action: &'p model::Action) -> Action {
        let parameter = |it: &'p model::Parameter| Parameter {
            slot: it.slot,
            ty: it.ty,
            domain: self.bind(it.slot, &it.domain),
        };
        let mut lowered = Action {
            parameters: action.parameters.iter().map(parameter).collect(),
            guards: action.guard.conjuncts().into_iter().map(|it| self.expr(it)).collect(),
            cost: self.expr(&action.cost),
            once: action.once,
            effects: self.block(&action.effects),
            ties: self.exprs(&action.ties),
            pattern: action.pattern.as_ref().and_then(|pattern| self.pattern(pattern)),
            has_too_many_moves: action.least_candidates() > MAX_MOVES,
        };
        self.narrow_domains(&mut lowered);
        self.keep_near(&mut lowered);
        lowered
    }

    /// `(c: cells) if c is Box` is `(c: Box)`.
    fn narrow_domains(&mut self, Action { parameters, guards, .. }: &mut Action) {
        for guard in guards.iter_mut().take_while(|guard| !guard.may_fail()) {
            let Some(last) = parameters.iter().rposition(|it| guard.uses(it.slot)) else {
                continue;
            };
            let skips_fault = parameters[last + 1..].iter().any(|it| it.domain.may_fail());
            let Parameter { slot, ty, domain } = &mut parameters[last];
            if *ty == Type::Cell
                && !skips_fault
                && !matches!(domain.op(), Op::Landings(_))
                && let Some(passing) = self.ir.satisfying(*slot, guard)
                && !passing.any(&|it| it.ty() == Type::Cells && !is_by_contents(it))
            {
                *domain = self.ir.intersection(domain.clone(), passing);
                *guard = self.ir.truth(true);
            }
        }
    }

    /// Narrows the last parameter to the cells near an earlier one, if the guards allow no others.
    fn keep_near(&mut self, Action { parameters, guards, .. }: &mut Action) {
        let Some((last, earlier)) = parameters.split_last_mut() else { return };
        if last.ty != Type::Cell
            || last.domain.is_sparse()
            || last.domain.may_fail()
            || matches!(last.domain.op(), Op::Landings(_))
        {
            return;
        }
        let near = earlier.iter().filter(|it| it.ty == Type::Cell).find_map(|origin| {
            Some((origin.slot, steps_allowed(&self.ir, [origin.slot, last.slot], guards)?))
        });
        let Some((origin, steps)) = near else { return };
        let origin = self.ir.intern(Op::Local(origin, Type::Cell));
        let set = self.ir.make(Op::Single(origin));
        let dirs =
            self.ir.intern(Op::ConstList(Type::Dirs, steps.into_iter().map(Value::Dir).collect()));
        let near = self.ir.make(Op::Spread { set, dirs });
        last.domain = self.ir.intersection(near, last.domain.clone());
    }

    fn pattern(&mut self, pattern: &'p Rewrite) -> Option<Pattern> {
        (!pattern.has_runs && !pattern.before.iter().any(|set| set.uses(pattern.from)))
            .then_some(())?;
        let before = self.exprs(&pattern.before);
        let write = |write: &'p model::Write| match write {
            model::Write::Keep => Write::Keep,
            model::Write::Tile(tile) => Write::Tile(self.expr(tile)),
            model::Write::Copy(source) => Write::Copy(*source),
        };
        let after = pattern.guard.is_none().then(|| pattern.after.iter().map(write).collect());
        Some(Pattern { from: pattern.from, dir: pattern.dir, before, after })
    }

    fn block(&mut self, effects: &'p [model::Effect]) -> Vec<Effect> {
        effects.iter().map(|effect| self.effect(effect)).collect()
    }

    fn effect(&mut self, effect: &'p model::Effect) -> Effect {
        use model::Effect::*;
        match effect {
            Becomes { cells, tile } => {
                Effect::Becomes { cells: self.expr(cells), tile: self.expr(tile) }
            }
            Cycles { cells, tiles } => {
                Effect::Cycles { cells: self.expr(cells), tiles: self.exprs(tiles) }
            }
            Swap(a, b) => Effect::Swap(self.expr(a), self.expr(b)),
            Move(Carry { from, to, leaving, triggers }) => {
                let load = Load::Body { from: self.expr(from), to: self.expr(to) };
                self.transport(load, leaving, triggers)
            }
            Shift(self::Shift { cells, dir, leaving, triggers }) => {
                let load = Load::Cells { cells: self.expr(cells), dir: self.expr(dir) };
                self.transport(load, leaving, triggers)
            }
            Rotate { cells, dir } => {
                Effect::Rotate { cells: self.expr(cells), dir: self.expr(dir) }
            }
            Mark { cells, mark, value } => {
                let value = value.as_ref().map(|value| self.mark_value(mark.index, value));
                Effect::Mark { cells: self.expr(cells), mark: *mark, value }
            }
            Repeat { body, .. } => Effect::Repeat(self.block(body)),
            Assign { var, value } => Effect::Assign { var: *var, value: self.expr(value) },
            Restore { grid, span } => Effect::Restore { grid: *grid, span: span.clone() },
            Let { slot, value } => {
                let value = self.expr(value);
                Effect::Let(self.bindings(*slot, value))
            }
            If { condition, then, otherwise } => Effect::If {
                condition: self.expr(condition),
                then: self.block(then),
                otherwise: self.block(otherwise),
            },
            For { slot, domain, body } => {
                let (domain, body) = (self.bind(*slot, domain), self.block(body));
                self.whole_write(*slot, &domain, &body).unwrap_or(Effect::For {
                    slot: *slot,
                    domain,
                    body,
                })
            }
            Pass(pass) => Effect::Pass(Box::new(self::Pass {
                from: pass.pattern.from,
                dir: pass.pattern.dir,
                along: self.expr(&pass.pattern.along),
                starts: self.bind(pass.pattern.from, &pass.starts),
                body: self.block(&pass.body),
                pattern: self.pattern(&pass.pattern),
            })),
            Require(condition) => Effect::Require(self.expr(condition)),
            &OnCapture { reaction, to, captured, ref body } => {
                self.ir.on_board.insert(to);
                Effect::OnCapture { reaction, to, captured, body: self.block(body) }
            }
        }
    }

    fn transport(
        &mut self,
        load: Load,
        leaving: &'p impl Node,
        triggers: &'p [(usize, model::Expr<Cells>)],
    ) -> Effect {
        let triggers = triggers.iter().map(|(reaction, set)| (*reaction, self.expr(set))).collect();
        Effect::Move(Transport { load, leaving: self.expr(leaving), triggers })
    }

    fn mark_value(&mut self, mark: usize, value: &'p model::Expr<model::Number>) -> Expr {
        let puzzle = self.ir.puzzle;
        match &puzzle.model.marks[mark].range {
            Some(range) => {
                self.within(value, puzzle.scope(&mut Frame::default()).range(range).ok())
            }
            None => self.expr(value),
        }
    }

    /// What a `let` must keep. A range or a list is kept as the single values that it is made of.
    fn bindings(&mut self, slot: Slot, value: Expr) -> Vec<(Slot, Expr)> {
        let mut bindings = Vec::new();
        let alias = match value.op() {
            Op::Const(_) | Op::ConstList(..) | Op::Local(..) => value,
            Op::Range { low, high } => {
                let [low, high] = [low, high].map(|end| self.kept(end.clone(), &mut bindings));
                self.ir.make(Op::Range { low, high })
            }
            _ if matches!(value.ty(), Type::Dirs | Type::Tiles) => {
                let (unused, mut items) =
                    (self.ir.make(Op::Const(placeholder(value.ty()))), self.items(&value));
                for (guard, member) in &mut items {
                    *guard = self.kept(guard.clone(), &mut bindings);
                    let if_needed = self.ir.choice(guard.clone(), member.clone(), unused.clone());
                    if member.constant().is_none() {
                        *member = self.kept(if_needed, &mut bindings);
                    }
                }
                self.ir.make(Op::GuardedList(value.ty(), items.into()))
            }
            _ => {
                self.aliases.remove(&slot);
                return vec![(slot, value)];
            }
        };
        self.aliases.insert(slot, alias);
        bindings
    }

    /// A name for a value as it is now.
    fn kept(&mut self, value: Expr, bindings: &mut Vec<(Slot, Expr)>) -> Expr {
        if value.constant().is_some() {
            return value;
        }
        let (slot, ty) = (Slot(self.slots), value.ty());
        self.slots += 1;
        bindings.push((slot, value));
        self.ir.make(Op::Local(slot, ty))
    }

    /// `for c in S { if c is A { c becomes B } }` is `S & A becomes B`: each turn reads and writes only its own
    /// cell, so none sees what another has done.
    fn whole_write(&mut self, slot: Slot, domain: &Expr, body: &[Effect]) -> Option<Effect> {
        let is_same_each_turn =
            |it: &Expr| !it.uses(slot) && !it.reads_position() && !it.may_fail();
        let ([effect], Type::Cells) = (body, domain.ty()) else { return None };
        if let Effect::If { condition, then, otherwise } = effect {
            let passing = self.ir.satisfying(slot, condition).filter(Expr::is_pointwise)?;
            let domain = self.ir.intersection(domain.clone(), passing);
            return self.whole_write(slot, &domain, then).filter(|_| otherwise.is_empty());
        }
        let is_own = |it: &Expr| it.single().is_some_and(|cell| cell.is_local(slot));
        let cells = domain.clone();
        let (own, whole) = match effect {
            Effect::Becomes { cells: own, tile } => {
                (own, Effect::Becomes { cells, tile: tile.clone() })
            }
            Effect::Cycles { cells: own, tiles } => {
                (own, Effect::Cycles { cells, tiles: tiles.clone() })
            }
            Effect::Mark { cells: own, mark, value } => {
                (own, Effect::Mark { cells, mark: *mark, value: value.clone() })
            }
            _ => return None,
        };
        let mut others = effect.exprs().into_iter().filter(|&it| it != own);
        (is_own(own) && others.all(is_same_each_turn)).then_some(whole)
    }
}

/// Whether a set goes only by tiles and marks, and by set operations on such sets.
fn is_by_contents(set: &Expr) -> bool {
    match set.op() {
        Op::Union(..) | Op::Intersection(..) | Op::Complement(_) | Op::Kinds(_) => true,
        Op::Holding(_) | Op::Marked { .. } => {
            set.operands().iter().all(|it| it.constant().is_some())
        }
        _ => false,
    }
}
