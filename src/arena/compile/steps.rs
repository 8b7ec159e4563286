//! Compiles the listing of an action's moves, and the effects of each move.

use crate::arena::Ply;
use crate::arena::node::{Node, Number, Set, Step, Test};
use crate::arena::planes::{Plane, each};
use crate::arena::run::Capture;
use crate::engine::{Move, checked};
use crate::grid::KindSet;
use crate::ir::{Effect, Expr, Load, Pass, Scalars, Transport};
use crate::model::{ActionId, Slot, Type, Value};
use crate::program::Bits;

use super::{Binding, Compiler, Context, Gap};

impl<'a, const N: usize> Compiler<'a, N> {
    pub fn listing(&mut self, action: ActionId) -> Step<'a, N> {
        self.guarded(action, 0)
    }

    /// The moves that begin with so many arguments. A guard is tested as soon as it can be, unless that
    /// might meet a mistake that the engine would not.
    fn guarded(&mut self, id: ActionId, bound: usize) -> Step<'a, N> {
        let action = self.ir.action(id);
        let is_due =
            |guard: &&Expr| match action.parameters.iter().rposition(|it| guard.uses(it.slot)) {
                Some(_) if guard.may_fail() => bound == action.parameters.len(),
                last => bound == last.map_or(0, |last| last + 1),
            };
        let test = Test::all(action.guards.iter().filter(is_due).map(|guard| self.test(guard)));
        Step::choice(test, |holds| {
            if holds { self.node(move |it| it.arguments(id, bound)) } else { Step::NOTHING }
        })
    }

    fn arguments(&mut self, id: ActionId, bound: usize) -> Result<Step<'a, N>, Gap> {
        let parameters = &self.ir.action(id).parameters;
        let Some(next) = parameters.get(bound) else {
            let chosen = Move {
                action: id,
                args: parameters.iter().map(|it| self.local(it.slot)).collect(),
            };
            return Ok(Step::Offer(self.moves.insert_full(chosen).0 as Ply));
        };
        let rest = move |it: &mut Self| it.guarded(id, bound + 1);
        match next.ty {
            Type::Cell => self.for_cells(next.slot, &next.domain, rest),
            _ => Ok(Step::listings(self.unrolled(next.slot, &next.domain, rest)?)),
        }
    }

    fn for_cells(
        &mut self,
        slot: Slot,
        cells: &'a Expr,
        body: impl Fn(&mut Self) -> Step<'a, N> + 'a,
    ) -> Result<Step<'a, N>, Gap> {
        let cells = self.set(cells);
        Ok(if cells.is_idle() {
            Step::NOTHING
        } else {
            Step::For(self.each_in(slot, cells, body)?)
        })
    }

    pub fn effects_of(&mut self, ply: Ply) -> Step<'a, N> {
        let Move { action, args } = self.moves[ply as usize].clone();
        let action = self.ir.action(action);
        self.context = Context::default();
        action
            .parameters
            .iter()
            .zip(args)
            .for_each(|(it, arg)| self.bind(it.slot, Binding::Value(arg)));
        // A block is run in line, where a lone step would take a call.
        match self.block(&action.effects) {
            block @ Step::Block(_) => block,
            step => Step::Block(vec![step]),
        }
    }

    /// A `let` takes the rest of its block along, which may need a tree for each of its values.
    fn block(&mut self, effects: &'a [Effect]) -> Step<'a, N> {
        let mut steps = Vec::new();
        for (place, effect) in effects.iter().enumerate() {
            self.context.answers.clear();
            if let Effect::Let(bindings) = effect {
                steps.push(self.keeping(bindings, &effects[place + 1..]));
                break;
            }
            steps.push(self.node(|it| it.effect(effect)));
        }
        Step::block(steps)
    }

    fn keeping(&mut self, bindings: &'a [(Slot, Expr)], rest: &'a [Effect]) -> Step<'a, N> {
        let [(slot, value), later @ ..] = bindings else { return self.block(rest) };
        self.node(move |it| {
            let (register, kept) = (slot.index(), Binding::Kept(value));
            let (step, binding) = match value.ty() {
                Type::Cell | Type::Dir | Type::Tile => {
                    (Step::NOTHING, Binding::Value(it.scalar(value)?))
                }
                Type::Cells => (Step::KeepSet(register, it.set(value)), kept),
                Type::Number => (Step::KeepNumber(register, it.amount(value).into()), kept),
                Type::Truth => (
                    Step::KeepNumber(
                        register,
                        Number::If((it.test(value), Number::Const(1), Number::Const(0)).into())
                            .into(),
                    ),
                    kept,
                ),
                _ => (Step::NOTHING, kept),
            };
            Ok(Step::block([step, it.bound(*slot, binding, |it| it.keeping(later, rest))]))
        })
    }

    fn effect(&mut self, effect: &'a Effect) -> Result<Step<'a, N>, Gap> {
        Ok(match effect {
            Effect::Becomes { cells, tile } => {
                let (tile, cells) = (self.plane_of(tile)?, self.set(cells));
                match cells.constant().filter(|it| Bits::len(it) <= 1) {
                    Some(only) => Step::block(each(only).map(|cell| Step::Put(cell, tile))),
                    None => Step::Fill(cells, tile),
                }
            }
            Effect::Cycles { cells, tiles } => self.cycles(cells, tiles)?,
            Effect::Swap(a, b) => {
                self.index(a)?.zip(self.index(b)?).map_or(Step::Illegal, |(a, b)| Step::Swap(a, b))
            }
            Effect::Move(transport) => self.transport(transport)?,
            Effect::Mark { cells, mark, value } => {
                let family = checked(self.layout.marks[mark.index].clone());
                let member = value
                    .as_ref()
                    .map(|it| family.plane(self.number(it)?).ok_or(Gap::Fault))
                    .transpose()?;
                Step::Mark(self.set(cells), (family, member).into())
            }
            Effect::Assign { var, .. } if *var == self.puzzle.model.own_vars().len() => Step::Again,
            Effect::Assign { var, value } => Step::Assign(*var, self.amount(value).into()),
            Effect::Require(condition) => Step::choice(self.test(condition), |holds| {
                if holds { Step::NOTHING } else { Step::Illegal }
            }),
            Effect::If { condition, then, otherwise } => {
                Step::choice(self.test(condition), |holds| {
                    self.block(if holds { then } else { otherwise })
                })
            }
            Effect::For { slot, domain, body } if domain.ty() == Type::Cells => {
                self.for_cells(*slot, domain, |it| it.block(body))?
            }
            Effect::For { slot, domain, body } => {
                Step::block(self.unrolled(*slot, domain, |it| it.block(body))?)
            }
            Effect::Repeat(body) => Step::Repeat(self.block(body).into()),
            Effect::Pass(pass) => {
                Step::block(self.unrolled(pass.dir, &pass.along, |it| it.scan(pass))?)
            }
            Effect::OnCapture { reaction, to, captured, body } => Step::OnCapture(
                *reaction,
                self.cases(|it, code| {
                    let Capture(cell, tile) = Capture::from_code(code);
                    it.bind(*to, Binding::Value(Value::Cell(it.puzzle.geometry().cell(cell))));
                    it.bind(
                        *captured,
                        Binding::Value(Value::Tile(it.layout.tiles[usize::from(tile)])),
                    );
                    it.block(body)
                }),
            ),
            Effect::Let(_) | Effect::Rotate { .. } | Effect::Restore { .. } => {
                return Err(Gap::Fault);
            }
        })
    }

    fn plane_of(&mut self, tile: &Expr) -> Result<Plane, Gap> {
        let tile = self.tile(tile)?;
        self.layout.plane(tile).ok_or(Gap::Fault)
    }

    fn scan(&mut self, pass: &'a Pass) -> Step<'a, N> {
        self.context.answers.clear();
        let starts = self.set(&pass.starts);
        self.each_in(pass.from, starts, |it| it.block(&pass.body)).map_or(Step::Fault, Step::Scan)
    }

    fn cycles(&mut self, cells: &'a Expr, tiles: &'a [Expr]) -> Result<Step<'a, N>, Gap> {
        let planes = tiles.iter().map(|it| self.plane_of(it)).collect::<Result<Vec<_>, _>>()?;
        let cells = self.set(cells);
        Ok(Step::For(self.each(cells, move |_, cell| {
            (0..planes.len()).rfold(Step::NOTHING, |otherwise, place| {
                let holds =
                    Test::Equal([Number::TileAt(cell), Number::Const(planes[place].into())].into());
                Step::If(
                    holds,
                    [Step::Put(cell, planes[(place + 1) % planes.len()]), otherwise].into(),
                )
            })
        })?))
    }

    fn transport(
        &mut self,
        Transport { load, leaving, triggers }: &'a Transport,
    ) -> Result<Step<'a, N>, Gap> {
        let (leaving, geometry) = (self.plane_of(leaving)?, self.puzzle.geometry());
        let (from, to) = match load {
            Load::Body { from, to } => (self.index(from)?, self.index(to)?),
            Load::Cells { .. } if !triggers.is_empty() => return Err(Gap::Fault),
            Load::Cells { cells, dir } => {
                let dir = self.dir(dir)?;
                let targets = geometry.cells().map(|cell| geometry.neighbour(cell, dir)).collect();
                return Ok(Step::CarryAll((self.set(cells), targets, leaving).into()));
            }
        };
        let Some((from, to)) = from.zip(to) else { return Ok(Step::Illegal) };
        let blank: KindSet = self.puzzle.model.blank.iter().map(|it| it.kind()).collect();
        let captures = triggers.iter().filter(|_| from != to).map(|(reaction, set)| {
            let is_blank = Test::some(self.kinds(blank).and(Set::of(Bits::of(to))));
            let test = Test::all([is_blank.negated(), self.contains(set, to)]);
            Step::choice(
                test,
                |holds| if holds { Step::Capture(*reaction, to) } else { Step::NOTHING },
            )
        });
        Ok(Step::block(captures.chain([Step::Carry(from as u16, to as u16, leaving)])))
    }
}
