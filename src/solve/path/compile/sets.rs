//! Sets are never built. A cell is tested against one, or a loop goes through its members.

use std::convert::Infallible;
use std::marker::PhantomData;
use std::rc::Rc;

use itertools::Itertools;

use crate::engine::{Walk, landings};
use crate::grid::{Cell, Dir, KindSet};
use crate::ir::{Expr, Landings, Op};
use crate::model::{Slot, Type, Value, Verb};
use crate::program::{pack_cell, unpack, unpack_cell};
use crate::solve::path::memo::Event;
use crate::solve::path::state::State;

use super::code::{Code, Test, packed};
use super::{Compiled, Compiler, UNSUPPORTED};

/// A loop over so many directions is unrolled, and a fixed collection of so many members is listed.
const FEW_DIRS: usize = 8;
const MAX_LISTED: usize = 1 << 12;

/// Whether one turn of a loop has a bearing on the later ones. Those of a move's parameters have none.
#[derive(Clone, Copy, PartialEq)]
pub enum Turns {
    Dependent,
    Independent,
}

/// Runs the body of a loop for those cells that pass a test.
struct Visitor<'t> {
    turns: Turns,
    register: usize,
    filter: Test<'t>,
    body: Code<'t>,
}

impl Visitor<'_> {
    /// Two that do the same.
    fn doubled(self) -> [Self; 2] {
        let (turns, register, shared) = (self.turns, self.register, Rc::new(self));
        [shared.clone(), shared].map(|it| {
            let body = Code::truth(move |state| it.visit(state, state.registers[register]));
            Self { turns, register, filter: Test::Always, body }
        })
    }

    /// Returns whether to go on.
    #[inline(always)]
    fn visit(&self, state: &mut State, cell: i64) -> bool {
        let note = |state: &mut State, event| {
            if self.turns == Turns::Independent {
                state.note(event)
            }
        };
        note(state, Event::Open);
        let goes_on = !self.filter.contains(state, cell) || {
            state.registers[self.register] = cell;
            self.body.holds(state)
        };
        note(state, Event::Close);
        goes_on
    }

    #[inline]
    fn visit_all(&self, state: &mut State, mut indices: impl Iterator<Item = usize>) -> bool {
        indices.all(|index| state.tick(2) && self.visit(state, state.cell(index)))
    }
}

impl<'t> Compiler<'t> {
    pub(super) fn test(&mut self, set: &'t Expr) -> Compiled<Test<'t>> {
        self.grow()?;
        let puzzle = self.task.puzzle;
        Ok(match set.op() {
            Op::Kinds(kinds) if *kinds == puzzle.model.all_kinds() => Test::Always,
            Op::Kinds(kinds) if kinds.without(self.variables.pieces).is_empty() => {
                Test::Pieces(*kinds)
            }
            Op::Kinds(kinds) => Test::Kinds(*kinds),
            Op::Leaders => Test::Always,
            Op::Single(only) | Op::Body(only) => {
                let only = self.value(only)?;
                Test::new(move |state, _, cell| only.value(state) == cell)
            }
            _ if let Some(cells) = self.fixed.cell_set(set) => {
                self.tell_apart(|| cells.clone());
                Test::new(move |_, index, _| cells.contains(index))
            }
            Op::Local(slot, _) => {
                let register = self.register_of(*slot)?;
                Test::new(move |state, _, cell| {
                    state.snapshots[register].binary_search(&cell).is_ok()
                })
            }
            Op::Holding(tile) => {
                let tile = self.value(tile)?;
                Test::new(move |state, index, _| tile.tile(state) == state.board[index])
            }
            Op::Marked { mark, value: Some(value) } => {
                let value = self.value(value)?;
                Test::new(move |state, index, _| {
                    Some(value.value(state)) == state.mark_value(*mark, index)
                })
            }
            Op::Marked { mark, .. } => {
                Test::new(move |state, index, _| state.mark(*mark, index).is_some())
            }
            Op::Line { axis, number } => {
                self.anchor();
                let number = self.value(number)?;
                Test::new(move |state, _, cell| {
                    number.value(state) == i64::from(unpack(cell).along(*axis))
                })
            }
            Op::Complement(set) => {
                let test = self.test(set)?;
                Test::new(move |state, index, cell| !test.passes(state, index, cell))
            }
            Op::Intersection(left, right) => self.test(left)?.and(self.test(right)?),
            Op::Union(left, right) => {
                let [left, right] = [self.test(left)?, self.test(right)?];
                Test::new(move |state, index, cell| {
                    left.passes(state, index, cell) || right.passes(state, index, cell)
                })
            }
            Op::If(it) => {
                let (test, branches) =
                    (self.value(&it.test)?, [self.test(&it.otherwise)?, self.test(&it.then)?]);
                Test::new(move |state, index, cell| {
                    branches[usize::from(test.holds(state))].passes(state, index, cell)
                })
            }
            Op::Spread { set, dirs } => {
                let (test, dirs) = (self.test(set)?, self.fixed.dir_list(dirs).ok_or(UNSUPPORTED)?);
                Test::new(move |state, _, cell| {
                    state.tick(dirs.len())
                        && dirs.iter().any(|&dir| test.contains(state, step(state, cell, -dir)))
                })
            }
            Op::Ray { .. } | Op::Between { .. } | Op::Landings(_) => {
                let [sought, found] = [self.register(), self.register()];
                let differs =
                    Code::truth(move |state| state.registers[found] != state.registers[sought]);
                let lacks = self.members(set, found, differs)?;
                Test::new(move |state, _, cell| {
                    state.registers[sought] = cell;
                    !lacks.holds(state)
                })
            }
            _ => return Err(UNSUPPORTED),
        })
    }

    /// The packed members of a fixed collection, if they are few.
    pub(super) fn fixed_members(&mut self, domain: &Expr) -> Option<Vec<i64>> {
        let members = self.fixed.collection(domain).filter(|_| domain.ty() != Type::Sets)?;
        let members = members
            .iter(self.task.puzzle.geometry())
            .take(MAX_LISTED + 1)
            .map(packed)
            .collect_vec();
        (members.len() <= MAX_LISTED).then_some(members)
    }

    /// A loop that binds a name and writes nothing that lasts. It may meet a member more than once.
    pub(super) fn each(
        &mut self,
        slot: Slot,
        domain: &'t Expr,
        turns: Turns,
        body: &mut dyn FnMut(&mut Self) -> Compiled<Code<'t>>,
    ) -> Compiled<Code<'t>> {
        if domain.ty() == Type::Dirs
            && let Some(dirs) = self.fixed.dir_list(domain).filter(|it| it.len() <= FEW_DIRS)
        {
            let turn = |dir| {
                self.fixed.bind(slot, Value::Dir(dir));
                body(self)
            };
            return Ok(Code::all(dirs.into_iter().map(turn).try_collect()?));
        }
        let register = self.bind(slot);
        let body = body(self)?;
        if domain.ty() == Type::Cells {
            return self.cells(domain, Visitor { turns, register, filter: Test::Always, body });
        }
        self.members(domain, register, body)
    }

    /// A loop over the members that a collection has when it starts, each once and in order.
    pub(super) fn in_order(
        &mut self,
        domain: &'t Expr,
        register: usize,
        body: Code<'t>,
    ) -> Compiled<Code<'t>> {
        if domain.ty() != Type::Cells {
            return self.members(domain, register, body);
        }
        let push = Code::truth(move |state| {
            state.stack.push(state.registers[register]);
            true
        });
        let list = self.members(domain, register, push)?;
        Ok(Code::truth(move |state| {
            let first = state.stack.len();
            list.holds(state);
            state.stack[first..].sort_unstable();
            let goes_on = (first..state.stack.len()).all(|place| {
                state.registers[register] = state.stack[place];
                place > first && state.stack[place - 1] == state.stack[place]
                    || state.tick(2) && body.holds(state)
            });
            state.stack.truncate(first);
            goes_on
        }))
    }

    /// A loop that puts the members of a collection in a register. Cells come in any order, and perhaps more than once.
    pub(super) fn members(
        &mut self,
        domain: &'t Expr,
        register: usize,
        body: Code<'t>,
    ) -> Compiled<Code<'t>> {
        if domain.ty() == Type::Cells {
            return self.cells(
                domain,
                Visitor { turns: Turns::Dependent, register, filter: Test::Always, body },
            );
        }
        let turn = move |state: &mut State, value| {
            state.registers[register] = value;
            state.tick(2) && body.holds(state)
        };
        if let Op::Range { low, high } = domain.op() {
            let [low, high] = [self.value(low)?, self.value(high)?];
            return Ok(Code::truth(move |state| {
                (low.value(state)..=high.value(state)).all(|value| turn(state, value))
            }));
        }
        let members = self.fixed_members(domain).ok_or(UNSUPPORTED)?;
        Ok(Code::truth(move |state| members.iter().all(|&value| turn(state, value))))
    }

    /// How dear it is to go through a set, from 0 up.
    fn listing_cost(&mut self, set: &Expr) -> u8 {
        match set.op() {
            Op::Single(_) | Op::Body(_) | Op::Landings(_) => 0,
            Op::Kinds(kinds) if kinds.without(self.variables.pieces).is_empty() => 1,
            Op::Spread { set, .. } => self.listing_cost(set).max(2),
            Op::Local(..) | Op::Ray { .. } | Op::Between { .. } | Op::Line { .. } => 3,
            Op::Marked { mark, value: Some(_) } if !mark.changes => 3,
            Op::Union(left, right) => self.listing_cost(left).max(self.listing_cost(right)),
            Op::Intersection(left, right) => self.listing_cost(left).min(self.listing_cost(right)),
            _ => 5 - u8::from(self.fixed.is_fixed(set)),
        }
    }

    fn cells(&mut self, set: &'t Expr, mut visitor: Visitor<'t>) -> Compiled<Code<'t>> {
        self.grow()?;
        let puzzle = self.task.puzzle;
        Ok(match set.op() {
            Op::Intersection(left, right) => {
                let (few, other) = if self.listing_cost(left) <= self.listing_cost(right) {
                    (left, right)
                } else {
                    (right, left)
                };
                visitor.filter = self.test(other)?.and(visitor.filter);
                self.cells(few, visitor)?
            }
            Op::Single(cell) | Op::Body(cell) => single(self.value(cell)?, visitor),
            Op::Landings(piece) => self.landings(piece, visitor)?,
            &Op::Kinds(kinds) if kinds.without(self.variables.pieces).is_empty() => {
                Code::truth(move |state| {
                    let (pieces, is_own) = (state.pieces, |state: &State, index: usize| {
                        kinds.contains(state.board[index].kind())
                    });
                    pieces.cells().iter().all(|&index| {
                        !is_own(state, index as usize)
                            || visitor.visit(state, state.cell(index as usize))
                    })
                })
            }
            _ if let Some(cells) = self.fixed_members(set) => {
                self.anchor();
                Code::truth(move |state| {
                    state.tick(2 * cells.len())
                        && cells.iter().all(|&cell| visitor.visit(state, cell))
                })
            }
            Op::Local(slot, _) if !self.fixed.is_fixed(set) => {
                let register = self.register_of(*slot)?;
                Code::truth(move |state| {
                    (0..state.snapshots[register].len()).all(|place| {
                        state.tick(2) && visitor.visit(state, state.snapshots[register][place])
                    })
                })
            }
            Op::Union(left, right) if self.listing_cost(set) < 4 => {
                let [first, second] = visitor.doubled();
                Code::all(vec![self.cells(left, first)?, self.cells(right, second)?])
            }
            Op::If(it) => {
                let [then, otherwise] = visitor.doubled();
                self.value(&it.test)?
                    .choice(self.cells(&it.then, then)?, self.cells(&it.otherwise, otherwise)?)
            }
            Op::Spread { set, dirs } => {
                let (register, dirs) =
                    (self.register(), self.fixed.dir_list(dirs).ok_or(UNSUPPORTED)?);
                let around = Code::truth(move |state| {
                    let cell = state.registers[register];
                    state.tick(dirs.len())
                        && dirs.iter().all(|&dir| visitor.visit(state, step(state, cell, dir)))
                });
                self.members(set, register, around)?
            }
            Op::Marked { mark, value: Some(value) } if !mark.changes => {
                let (marks, value) = (&puzzle.start.marks[mark.index], self.value(value)?);
                self.anchor();
                Code::truth(move |state| {
                    let cells = marks.with_value(value.value(state));
                    visitor.visit_all(state, cells.iter().copied())
                })
            }
            Op::Line { axis, number } => {
                self.anchor();
                let number = self.value(number)?;
                Code::truth(move |state| {
                    let cells = puzzle.geometry().line(*axis, number.value(state));
                    visitor.visit_all(state, cells)
                })
            }
            Op::Ray { origin: a, dir: b } | Op::Between { from: a, to: b } => {
                let ([a, b], is_ray) =
                    ([self.value(a)?, self.value(b)?], matches!(set.op(), Op::Ray { .. }));
                // A ray ends at the edge without reading the cell beyond.
                self.anchor();
                Code::truth(move |state| {
                    let (origin, other) = (unpack_cell(a.value(state)), b.value(state));
                    let visit = |cell: Cell| state.tick(2) && visitor.visit(state, pack_cell(cell));
                    if is_ray {
                        puzzle.geometry().ray(origin, unpack(other)).all(visit)
                    } else {
                        origin.between(unpack_cell(other)).all(visit)
                    }
                })
            }
            _ => {
                self.anchor();
                visitor.filter = self.test(set)?.and(visitor.filter);
                match kinds(set).filter(|&it| (it & self.task.write_set().written).is_empty()) {
                    // What no move writes can only be where it began.
                    Some(kinds) => {
                        let cells = puzzle.start.board.find(kinds).collect_vec();
                        let _ = self.task.meter.spend(cells.len());
                        Code::truth(move |state| visitor.visit_all(state, cells.iter().copied()))
                    }
                    None => {
                        Code::truth(move |state| visitor.visit_all(state, 0..state.board.len()))
                    }
                }
            }
        })
    }

    fn landings(&mut self, piece: &'t Landings, mut visitor: Visitor<'t>) -> Compiled<Code<'t>> {
        let [from, dir, within] =
            [self.value(&piece.from)?, self.value(&piece.dir)?, self.value(&piece.within)?];
        let onto = self.test(&piece.onto)?;
        if piece.verb == Verb::Leap && within.constant() > Some(0) {
            visitor.filter = onto.and(visitor.filter);
            return Ok(single(self.shifted(from, dir), visitor));
        }
        let through = self.test(&piece.through)?;
        Ok(Code::truth(move |state| {
            let (within, from, dir) =
                (within.value(state), unpack_cell(from.value(state)), unpack(dir.value(state)));
            let mut walk = PieceWalk { state, from, dir, marker: PhantomData };
            let Ok(stops) = landings(&mut walk, piece.verb, [&through, &onto], within);
            stops.into_iter().all(|steps| visitor.visit(walk.state, walk.moved(steps)))
        }))
    }
}

/// All the kinds that the cells of a set can hold, if it says.
fn kinds(set: &Expr) -> Option<KindSet> {
    match set.op() {
        Op::Kinds(kinds) => Some(*kinds),
        Op::Holding(tile) if let Op::Member { kind, .. } = tile.op() => Some(KindSet::of(*kind)),
        Op::Holding(tile) => Some(KindSet::of(tile.constant()?.as_tile()?.kind())),
        Op::Union(left, right) => Some(kinds(left)? | kinds(right)?),
        _ => None,
    }
}

fn single<'t>(cell: Code<'t>, visitor: Visitor<'t>) -> Code<'t> {
    Code::truth(move |state| {
        let cell = cell.value(state);
        visitor.visit(state, cell)
    })
}

#[inline(always)]
fn step(state: &State, cell: i64, dir: Dir) -> i64 {
    pack_cell(state.geometry.shift(unpack_cell(cell), dir))
}

struct PieceWalk<'s, 'p, 't> {
    state: &'s mut State<'p>,
    from: Cell,
    dir: Dir,
    marker: PhantomData<Test<'t>>,
}

impl PieceWalk<'_, '_, '_> {
    fn moved(&self, steps: i32) -> i64 {
        let geometry = self.state.geometry;
        pack_cell(geometry.shift(self.from, geometry.shortest(self.dir) * steps))
    }
}

impl<'t> Walk for PieceWalk<'_, '_, 't> {
    type Error = Infallible;
    type Set = Test<'t>;

    fn is_in(&mut self, steps: i32, set: &Test<'t>) -> Result<bool, Infallible> {
        let cell = self.moved(steps);
        Ok(self.state.tick(2) && set.contains(self.state, cell))
    }

    fn is_on_board(&mut self, steps: i32) -> Result<bool, Infallible> {
        self.is_in(steps, &Test::Always)
    }

    fn is_back(&mut self, steps: i32) -> bool {
        self.moved(steps) == pack_cell(self.from)
    }
}
