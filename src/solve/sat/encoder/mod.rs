//! Evaluates expressions on a position of which each cell has several possible states.
//!
//! Conditions, numbers and sets of cells become gates. Whatever else depends on the position is
//! worked out once for each way that it may go, by the walk of `ir::Scalars`.

mod candidates;
mod conditions;
mod domains;
mod effects;
mod floods;
mod numbers;
mod paths;
mod premises;
mod regions;
mod sets;
mod shapes;

use std::rc::Rc;

use rustc_hash::FxHashMap;
use smallvec::{SmallVec, smallvec};

use crate::engine::{Puzzle, checked};
use crate::grid::{Geometry, Site, Tile};
use crate::ir::{Expr, Ir, Op, PartialEvaluator, Scalars};
use crate::meter::Meter;
use crate::model::{Marking, Slot, Type, Value};
use crate::solve::Task;

use super::Halt;
use super::circuit::Circuit;
use super::linear_expr::LinearExpr;
use super::lit::{Cases, Lit, Members};

pub use effects::{Change, SEVERAL_CELLS, counting};
pub use paths::Paths;
pub use regions::{each_region, sizes_regions};

/// The most ways that one evaluation may go.
const MAX_FORKS: usize = 1 << 16;

/// All that moves can change about one cell. Where they change edges, each side of a cell counts as a cell of its own.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct State {
    pub tile: Tile,
    /// Those that change, rising.
    pub marks: Vec<Marking>,
    /// What the moves at this cell have added to each `var`.
    pub added: SmallVec<[i64; 1]>,
}

#[derive(Clone)]
pub enum Binding {
    Value(Value),
    LinearExpr(LinearExpr),
    Cells(Rc<Members>),
    Sets(Family),
}

/// Sets, each with when it is among them.
pub type Family = Vec<(Lit, Rc<Members>)>;

pub struct Encoder<'p> {
    pub puzzle: &'p Puzzle,
    pub ir: &'p Ir,
    pub circuit: Circuit,
    pub cells: Rc<[Cases<State>]>,
    /// Each holds where the engine might meet a mistake in the spec.
    pub faults: Vec<Lit>,
    pub narrowing: super::Narrowing,
    /// The regions that a won position may have, while the goals are evaluated.
    pub listed: FxHashMap<Expr, Family>,
    /// One cell whose state is taken to be known.
    pinned: Option<(u32, Cases<State>)>,
    locals: Vec<Binding>,
    fixed: PartialEvaluator<'p>,
    /// What holds wherever the expression at hand is evaluated, and the part of that which says
    /// what the members of its domains are.
    path: Vec<Lit>,
    given: Vec<Lit>,
    forks: Forks,
}

/// The way that is being followed through an evaluation.
#[derive(Default)]
struct Forks {
    /// At each fork, the case that is taken and how many there are.
    taken: Vec<(usize, usize)>,
    passed: usize,
}

impl Forks {
    fn take(&mut self, count: usize) -> usize {
        if self.passed == self.taken.len() {
            self.taken.push((0, count));
        }
        self.passed += 1;
        self.taken[self.passed - 1].0
    }

    /// Turns to the next way, if there is one.
    fn advance(&mut self) -> bool {
        while self.taken.pop_if(|(case, count)| *case + 1 == *count).is_some() {}
        self.passed = 0;
        self.taken.last_mut().map(|fork| fork.0 += 1).is_some()
    }
}

impl State {
    /// That of the site with this number.
    pub fn at_start(puzzle: &Puzzle, site: usize) -> Self {
        let (Site { index, side }, declared) = (puzzle.geometry().site(site), &puzzle.model.marks);
        let mut marks = puzzle.start.marks_at(index);
        marks.retain(|it| declared[it.mark].changes && declared[it.mark].side() == side);
        Self {
            tile: puzzle.start.board.tiles()[index],
            marks,
            added: smallvec![0; puzzle.start.vars.len()],
        }
    }

    pub fn mark(&self, mark: usize) -> Option<i64> {
        self.marks.iter().find(|it| it.mark == mark).map(|it| it.value)
    }
}

impl<'p> Encoder<'p> {
    /// On a position with a variable for each of the states that are listed for each cell.
    pub fn new(task: &'p Task, states: &[Vec<State>], meter: &Meter) -> Result<Self, Halt> {
        let (puzzle, ir) = (task.puzzle, &**task.ir());
        let mut circuit = Circuit::new(puzzle.geometry(), meter);
        let mut cases = |states: &Vec<State>| {
            circuit.owe(8 * states.len(), 2 * size_of::<Cases<State>>() * states.len());
            let cases = circuit.one_hot(states.len()).into_iter().zip(states.iter().cloned());
            circuit.pay(0).map(|()| Cases(cases.collect()))
        };
        let cells = states.iter().map(&mut cases).collect::<Result<_, _>>()?;
        let (faults, narrowing, listed, pinned, locals, path, given, forks) = Default::default();
        let fixed = PartialEvaluator::new(puzzle, meter, |read| task.write_set().affects(read));
        Ok(Self {
            puzzle,
            ir,
            circuit,
            cells,
            faults,
            narrowing,
            listed,
            pinned,
            locals,
            fixed,
            path,
            given,
            forks,
        })
    }

    pub fn bind(&mut self, slot: Slot, binding: Binding) {
        match binding.value() {
            Some(value) => self.fixed.bind(slot, value),
            None => self.fixed.unbind(slot),
        }
        self.locals
            .resize(self.locals.len().max(slot.index() + 1), Binding::Value(Value::Number(0)));
        self.locals[slot.index()] = binding;
    }

    fn geometry(&self) -> Geometry {
        self.circuit.geometry
    }

    /// The number of the site at which a cell has a mark.
    fn site(&self, index: u32, mark: usize) -> u32 {
        let site = Site { index: index as usize, side: self.puzzle.model.marks[mark].side() };
        self.geometry().site_number(site) as u32
    }

    /// Whether a cell's state passes a test.
    fn state_is(&mut self, index: u32, passes: impl Fn(&State) -> bool) -> Lit {
        let (states, circuit) = self.states(index);
        states.test(circuit, passes)
    }

    fn states(&mut self, index: u32) -> (&Cases<State>, &mut Circuit) {
        let pinned = self.pinned.as_ref().filter(|pinned| pinned.0 == index);
        (pinned.map_or(&self.cells[index as usize], |pinned| &pinned.1), &mut self.circuit)
    }

    fn tile_in(&mut self, index: u32) -> Cases<Tile> {
        let mut own = self.cells[index as usize].iter().filter(|_| self.pinned.is_none());
        if let Some((_, state)) = own.find(|case| self.given.contains(&case.0)) {
            return Cases::one(state.tile);
        }
        let (states, circuit) = self.states(index);
        states.map(circuit, |state| state.tile)
    }

    /// Evaluates what is reached only where a literal holds, unless it never does.
    fn assuming<T: Default>(
        &mut self,
        lit: Lit,
        inside: impl FnOnce(&mut Self) -> Result<T, Halt>,
    ) -> Result<T, Halt> {
        if lit == Lit::FALSE {
            return Ok(T::default());
        }
        self.path.push(lit);
        self.given.push(lit);
        let result = inside(self);
        self.given.pop();
        self.path.pop();
        result
    }

    /// What is evaluated from now on is reached only where these literals hold.
    pub fn presume(&mut self, lits: impl IntoIterator<Item = Lit>) {
        self.path = vec![self.circuit.and(lits)];
    }

    /// Notes that evaluation fails where a literal holds.
    fn fault(&mut self, lit: Lit) {
        let fault = self.circuit.and(self.path.iter().copied().chain([lit]));
        self.faults.extend((fault != Lit::FALSE).then_some(fault));
    }

    /// Runs `inside` once for each way that it may go. Where it fails, `junk` stands in.
    fn split<T: Clone>(
        &mut self,
        junk: T,
        mut inside: impl FnMut(&mut Self) -> Result<T, Halt>,
    ) -> Result<Cases<T>, Halt> {
        let (outer, depth) = (std::mem::take(&mut self.forks), self.path.len());
        let mut cases = SmallVec::new();
        loop {
            let value = match inside(self) {
                Err(Halt::Fault) => {
                    self.fault(Lit::TRUE);
                    junk.clone()
                }
                value => value?,
            };
            cases.push((self.circuit.and(self.path.drain(depth..)), value));
            self.circuit.pay(4)?;
            if !self.forks.advance() {
                self.forks = outer;
                cases.retain(|case: &mut (Lit, T)| case.0 != Lit::FALSE);
                return Ok(Cases(cases));
            } else if cases.len() == MAX_FORKS {
                return Err("a value depends on the board in too many ways".into());
            }
        }
    }

    /// Within `split`: each of the cases in turn.
    fn fork<T: Clone>(&mut self, cases: &Cases<T>) -> T {
        let (lit, value) =
            &cases.0[if cases.len() == 1 { 0 } else { self.forks.take(cases.len()) }];
        self.path.extend((*lit != Lit::TRUE).then_some(*lit));
        value.clone()
    }

    fn fork_on(&mut self, lit: Lit) -> bool {
        lit.constant().unwrap_or_else(|| self.fork(&Cases([(lit, true), (!lit, false)].into())))
    }

    /// Within `split`: the number of a cell, if it is on the board.
    fn index(&mut self, cell: &Expr) -> Result<Option<u32>, Halt> {
        Ok(self.geometry().index(self.cell(cell)?).map(|index| index as u32))
    }

    fn values_of(&mut self, scalar: &Expr) -> Result<Cases<Value>, Halt> {
        let values = match scalar.ty() {
            Type::Tile => {
                return Ok(self.tile_cases(scalar)?.map(&mut self.circuit, |&it| Value::Tile(it)));
            }
            _ => self.split(Value::Truth(false), |it| it.scalar(scalar))?,
        };
        Ok(Cases::merged(&mut self.circuit, values.0))
    }

    fn tile_cases(&mut self, expr: &Expr) -> Result<Cases<Tile>, Halt> {
        // Most tiles are those in a known cell, and need no forks.
        if let Op::TileAt(cell) = expr.op()
            && let [(_, Some(index))] = self.split(None, |it| it.index(cell))?.0[..]
        {
            return Ok(self.tile_in(index));
        }
        let tiles = self.split(Tile::default(), |it| it.tile(expr))?;
        Ok(Cases::merged(&mut self.circuit, tiles.0))
    }
}

/// What these give holds for one way through a `split`.
impl<'p> Scalars<'p> for Encoder<'p> {
    type Error = Halt;

    fn puzzle(&self) -> &'p Puzzle {
        self.puzzle
    }

    fn charge(&mut self, steps: usize) -> Result<(), Halt> {
        Ok(self.circuit.pay(steps)?)
    }

    fn local(&self, slot: Slot) -> Value {
        if let Binding::Value(value) = self.locals[slot.index()] { value } else { checked(None) }
    }

    fn number(&mut self, number: &Expr) -> Result<i64, Halt> {
        let cases = self.amount(number)?.cases(&mut self.circuit)?;
        Ok(self.fork(&cases))
    }

    fn truth(&mut self, condition: &Expr) -> Result<bool, Halt> {
        let holds = self.condition(condition)?;
        Ok(self.fork_on(holds))
    }

    fn tile_at(&mut self, cell: &Expr) -> Result<Tile, Halt> {
        let index = self.index(cell)?.ok_or(Halt::Fault)?;
        let tiles = self.tile_in(index);
        Ok(self.fork(&tiles))
    }
}
