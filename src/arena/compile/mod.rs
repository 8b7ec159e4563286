//! Compiles the `Ir` to the machine's trees, with each local name that is no set or number bound to a constant.

mod sets;
mod steps;
mod values;

use std::cell::Cell;
use std::rc::Rc;

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::engine::{Collection, Move, Puzzle, checked};
use crate::grid::Tile;
use crate::ir::{Expr, Ir, PartialEvaluator, Scalars, Undefined};
use crate::meter::{Meter, Reservation};
use crate::model::{Node as _, Outcome, Read, Side, Slot, Turn, Value};
use crate::program::Bits;

use super::node::{Cases, Each, Node, Number, Recipe, Set, Switch, Test};
use super::planes::{Cells, Layout};

/// A loop over more directions, tiles, numbers or fixed sets is left to the engine.
const MOST_UNROLLED: usize = 5_000;
/// So are rules whose trees would take more than this.
const MOST_BYTES: usize = 256 << 20;
/// What one tree takes, roughly.
const BYTES_PER_NODE: usize = 64;
const STEPS_PER_NODE: usize = 30;

pub struct Compiler<'a, const N: usize> {
    puzzle: &'a Puzzle,
    ir: &'a Ir,
    pub layout: Layout,
    /// By ply.
    pub moves: IndexSet<Move, FxBuildHasher>,
    board: Cells<N>,
    fixed: PartialEvaluator<'a>,
    context: Context<'a>,
    /// The long conditions that use no local name, which many moves may test.
    shared: FxHashMap<&'a Expr, Rc<Test<'a, N>>>,
    is_sharing: bool,
    meter: Meter,
    memory: Reservation,
}

/// All that is known where a tree will run.
#[derive(Clone, Default)]
struct Context<'a> {
    bindings: Vec<(Slot, Binding<'a>)>,
    /// They hold until the next effect.
    answers: Vec<(Question, i64)>,
}

#[derive(Clone)]
enum Binding<'a> {
    Value(Value),
    /// As `Collection::iter` gives it.
    Member(Rc<Collection>, Value),
    /// The value of this expression if that is fixed, and otherwise what a register holds.
    Kept(&'a Expr),
}

/// What must be known of the position before a cell, a direction or a tile is a constant.
#[derive(Clone, PartialEq)]
pub enum Question {
    Number(Expr),
    Truth(Expr),
    Tile(usize),
}

/// Why a tree could not be built.
pub enum Gap {
    Fault,
    Open(Question),
}

impl From<Undefined> for Gap {
    fn from(_: Undefined) -> Self {
        Self::Fault
    }
}

impl<'a, const N: usize> Compiler<'a, N> {
    pub fn new(puzzle: &'a Puzzle, ir: &'a Ir, layout: Layout, meter: &Meter) -> Self {
        Self {
            puzzle,
            ir,
            layout,
            moves: IndexSet::default(),
            board: cells_of(0..puzzle.geometry().area()),
            fixed: PartialEvaluator::new(puzzle, meter, Read::is_position),
            context: Context::default(),
            shared: FxHashMap::default(),
            is_sharing: false,
            meter: meter.clone(),
            memory: Reservation::new(meter),
        }
    }

    pub fn any_holds(&mut self, conditions: &'a [Expr]) -> Test<'a, N> {
        self.is_sharing = true;
        let test = Test::any(conditions.iter().map(|it| self.test(it)));
        self.is_sharing = false;
        test
    }

    /// The lines that may end the game, each with its outcome for the first player.
    pub fn endings(
        &mut self,
        turn: Turn,
        is_stuck: bool,
        is_wanted: impl Fn(usize, Side) -> bool,
    ) -> Vec<(Test<'a, N>, Outcome)> {
        let Some(players) =
            self.puzzle.model.players.as_ref().filter(|_| is_stuck || !turn.is_begun)
        else {
            return Vec::new();
        };
        let lines = itertools::iproduct!(0..players[turn.mover].endings.len(), turn.order())
            .filter(|it| is_wanted(it.0, it.1))
            .map(|(line, side)| {
                let stuck = Binding::Value(Value::Truth(is_stuck && side == turn.mover));
                let condition = &self.ir.players[side as usize].endings[line..=line];
                (
                    self.bound(players.stuck, stuck, |it| it.any_holds(condition)),
                    side.shares(players[side].endings[line].0, Side::First),
                )
            });
        lines.filter(|it| !it.0.is_idle()).collect()
    }

    /// The `endings` for a mover who is stuck, without those that are tried for one who is not as well.
    pub fn stalemates(&mut self, turn: Turn) -> Vec<(Test<'a, N>, Outcome)> {
        let Some(players) = &self.puzzle.model.players else { return Vec::new() };
        let is_stuck = |read| matches!(read, Read::Local(slot) if slot == players.stuck);
        let mut lines = self.endings(turn, true, |line, side| {
            turn.is_begun || side == turn.mover && players[side].endings[line].1.reads(&is_stuck)
        });
        lines.truncate(
            lines.iter().rposition(|it| it.1 != Outcome::Drawn).map_or(0, |last| last + 1),
        );
        lines
    }

    pub fn score(&mut self) -> Number<'a, N> {
        let objective =
            self.ir.objectives.first().zip(self.puzzle.model.ranking.objectives.first());
        let Some((value, line)) = objective.filter(|_| self.puzzle.model.is_game()) else {
            return Number::Const(0);
        };
        let sign = Number::Const(if line.is_maximized { 1 } else { -1 });
        Number::Binary(crate::model::Arithmetic::Multiply, [sign, self.amount(value)].into())
    }

    /// Builds a tree. If that needs an answer that only the position has, it gets a case for each answer.
    fn node<T: Node<'a, N>>(
        &mut self,
        build: impl Fn(&mut Self) -> Result<T, Gap> + Copy + 'a,
    ) -> T {
        match self.pay(BYTES_PER_NODE).and_then(|()| build(self)) {
            Ok(tree) => tree,
            Err(Gap::Fault) => T::FAULT,
            Err(Gap::Open(question)) => {
                let number = self.ask(&question);
                let cases = self.cases(move |it, answer| {
                    it.context.answers.push((question.clone(), answer));
                    it.node(build)
                });
                T::switch(Switch { number, cases }.into())
            }
        }
    }

    fn pay(&mut self, bytes: usize) -> Result<(), Gap> {
        let is_paid = self.meter.spend(STEPS_PER_NODE).is_ok()
            && self.memory.bytes() < MOST_BYTES
            && self.memory.add(bytes).is_ok();
        is_paid.then_some(()).ok_or(Gap::Fault)
    }

    fn ask(&mut self, question: &Question) -> Number<'a, N> {
        match question {
            Question::Number(number) => self.amount(self.own(number)),
            Question::Truth(condition) => Number::If(
                (self.test(self.own(condition)), Number::Const(1), Number::Const(0)).into(),
            ),
            Question::Tile(cell) => Number::TileAt(*cell),
        }
    }

    /// The same expression, for as long as the rules last.
    fn own(&self, expr: &Expr) -> &'a Expr {
        self.ir.interned(expr)
    }

    fn answer(&self, question: Question) -> Result<i64, Gap> {
        self.context
            .answers
            .iter()
            .find(|it| it.0 == question)
            .map(|it| it.1)
            .ok_or(Gap::Open(question))
    }

    /// What compiles a tree later, with all that is known now.
    fn recipe<T>(&self, build: impl Fn(&mut Self, i64) -> T + 'a) -> Recipe<'a, N, T> {
        let context = self.context.clone();
        Rc::new(move |compiler: &mut Self, value| {
            compiler.context = Context { bindings: Vec::new(), answers: context.answers.clone() };
            context
                .bindings
                .iter()
                .for_each(|(slot, binding)| compiler.bind(*slot, binding.clone()));
            build(compiler, value)
        })
    }

    fn cases<T>(&self, build: impl Fn(&mut Self, i64) -> T + 'a) -> Cases<'a, N, T> {
        Cases { trees: Box::default(), recipe: self.recipe(build) }
    }

    /// A loop over a set, whose body is built for each cell.
    fn each<T>(
        &mut self,
        set: Set<'a, N>,
        build: impl Fn(&mut Self, usize) -> T + 'a,
    ) -> Result<Box<Each<'a, N, T>>, Gap> {
        let area = self.puzzle.geometry().area();
        self.pay(area * size_of::<usize>())?;
        let (trees, recipe) = (
            (0..area).map(|_| Default::default()).collect(),
            self.recipe(move |it, cell| build(it, cell as usize)),
        );
        Ok(Each { set, live: Cell::new(self.board), trees, recipe }.into())
    }

    /// The same, with a slot bound to that cell.
    fn each_in<T>(
        &mut self,
        slot: Slot,
        set: Set<'a, N>,
        build: impl Fn(&mut Self) -> T + 'a,
    ) -> Result<Box<Each<'a, N, T>>, Gap> {
        self.each(set, move |it, cell| {
            it.bound(slot, Binding::Value(Value::Cell(it.puzzle.geometry().cell(cell))), &build)
        })
    }

    /// A tree for each member of a domain that is no set of cells.
    fn unrolled<T>(
        &mut self,
        slot: Slot,
        domain: &'a Expr,
        mut build: impl FnMut(&mut Self) -> T,
    ) -> Result<Vec<T>, Gap> {
        let members = match self.fixed.collection(domain) {
            Some(members) => members,
            None => self.plain_members(domain)?.into(),
        };
        let listed: Vec<_> = members.iter(self.puzzle.geometry()).take(MOST_UNROLLED + 1).collect();
        if listed.len() > MOST_UNROLLED {
            return Err(Gap::Fault);
        }
        Ok(listed
            .into_iter()
            .map(|member| self.bound(slot, Binding::Member(members.clone(), member), &mut build))
            .collect())
    }

    fn bind(&mut self, slot: Slot, binding: Binding<'a>) {
        match &binding {
            Binding::Value(value) => self.fixed.bind(slot, *value),
            Binding::Member(members, member) => self.fixed.bind_member(slot, members, *member),
            Binding::Kept(value) => _ = self.fixed.bind_if_fixed(slot, value),
        }
        self.context.bindings.push((slot, binding));
    }

    fn bound<T>(
        &mut self,
        slot: Slot,
        binding: Binding<'a>,
        inside: impl FnOnce(&mut Self) -> T,
    ) -> T {
        self.bind(slot, binding);
        let result = inside(self);
        self.context.bindings.pop();
        result
    }

    /// The number of a cell, if it is on the board.
    fn index(&mut self, cell: &Expr) -> Result<Option<usize>, Gap> {
        Ok(self.puzzle.geometry().index(self.cell(cell)?))
    }
}

impl<'a, const N: usize> Scalars<'a> for Compiler<'a, N> {
    type Error = Gap;

    fn puzzle(&self) -> &'a Puzzle {
        self.puzzle
    }

    fn charge(&mut self, steps: usize) -> Result<(), Gap> {
        self.meter.spend(steps).map_err(|_| Gap::Fault)
    }

    fn local(&self, slot: Slot) -> Value {
        checked(self.fixed.bound(slot))
    }

    fn number(&mut self, number: &Expr) -> Result<i64, Gap> {
        self.fixed
            .value(number)
            .and_then(Value::as_number)
            .map_or_else(|| self.answer(Question::Number(number.clone())), Ok)
    }

    fn truth(&mut self, condition: &Expr) -> Result<bool, Gap> {
        self.fixed
            .holds(condition)
            .map_or_else(|| Ok(self.answer(Question::Truth(condition.clone()))? == 1), Ok)
    }

    fn tile_at(&mut self, cell: &Expr) -> Result<Tile, Gap> {
        let cell = self.index(cell)?.ok_or(Gap::Fault)?;
        Ok(self.layout.tiles[self.answer(Question::Tile(cell))? as usize])
    }
}

fn cells_of<const N: usize>(cells: impl IntoIterator<Item = usize>) -> Cells<N> {
    cells.into_iter().fold(Bits::none(), |all: Cells<N>, cell| all.or(&Bits::of(cell)))
}
