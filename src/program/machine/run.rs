//! The loop that carries out instructions.

use smallvec::SmallVec;

use crate::engine::{MAX_MOVES, Move, Scope};
use crate::grid::{Cell, Dir, Tile};
use crate::meter::STEPS_PER_LOOK;
use crate::model::{ActionId, Parameter, Type, Value};
use crate::program::bits::Bits;
use crate::program::key::Outgrown;
use crate::program::op::{
    self, Branch, CycleCheck, FARTHEST, Instr, NOTHING, Place, Reg, Set, Target,
};
use crate::program::{Code, Moves};

use super::{Core, Stop, Successors};

/// The pass of a `repeat` from which its check for a cycle starts, if that is `Later`.
const CARELESS_PASSES: i64 = 16;
/// So many words for the successors at hand are not worth charging for.
const FEW_WORDS: usize = 1 << 16;
/// Successors of more bytes than this may well be too many, which the engine tells without listing them.
const MANY_BYTES: usize = 16 << 20;

impl<B: Bits> Core<'_, B> {
    pub(super) fn run(&mut self, entry: Target, successors: &mut Successors) -> Result<i64, Stop> {
        let (ops, mut next) = (&self.program.ops[..], entry as usize);
        macro_rules! branch {
            ($holds:expr, $branch:expr) => {{
                let &Branch { when, to } = $branch;
                let holds: bool = $holds;
                if holds == when {
// A real branch is predicted, where a conditional move would hold up all that follows.
std::hint::cold_path();
next = to as usize;
}
            }};
        }
        macro_rules! unless {
            ($goes_on:expr, $target:expr) => {
                if !$goes_on {
                    next = *$target as usize
                }
            };
        }
        macro_rules! number {
            ($to:expr, $value:expr) => {{
                let value = $value;
                self.numbers[$to.0 as usize] = value;
            }};
        }
        macro_rules! set {
            ($to:expr, $value:expr) => {{
                let value: B = $value;
                self.steps += if B::IS_WIDE { value.words().1.len() } else { 0 };
                self.sets[$to.0 as usize] = value;
            }};
        }
        loop {
            next += 1;
            match &ops[next - 1] {
                Instr::Jump(target) => next = *target as usize,
                Instr::Loop(target) => next = self.go_back(next, *target)?,
                Instr::Return(value) => {
                    self.steps += next - entry as usize;
                    return Ok(self.number(*value));
                }
                Instr::Fault => return Err(Stop::Fault),

                Instr::Less { left, right, branch } => {
                    branch!(self.number(*left) < self.number(*right), branch)
                }
                Instr::Equal { left, right, branch } => {
                    branch!(self.number(*left) == self.number(*right), branch)
                }
                Instr::Holds { cell, codes, branch } => {
                    branch!(
                        self.index(*cell).is_some_and(|it| codes.contains(self.code(it))),
                        branch
                    )
                }
                Instr::IsCode { code, codes, branch } => {
                    branch!(codes.contains(self.number(*code) as Code), branch)
                }
                Instr::Contains { cell, set, branch } => {
                    branch!(
                        self.index(*cell).is_some_and(|it| self.cells(*set).contains(it)),
                        branch
                    )
                }
                Instr::Leads { cell, branch } => {
                    branch!(self.index(*cell).is_some_and(|it| self.leads(it)), branch)
                }
                Instr::IsEmpty { set, branch } => branch!(self.cells(*set).is_empty(), branch),

                Instr::Copy { to, from } => number!(to, self.number(*from)),
                Instr::Pick { to, options, place } => {
                    number!(to, self.number(options[self.number(*place) as usize - 1]))
                }
                Instr::Arithmetic { to, operator, left, right } => {
                    number!(
                        to,
                        operator
                            .apply(self.number(*left), self.number(*right))
                            .map_err(|_| Stop::Fault)?
                    )
                }
                Instr::Pack { to, rows, cols } => {
                    let [rows, cols] = [rows, cols].map(|it| i32::try_from(self.number(*it)));
                    number!(
                        to,
                        near(Dir::new(
                            rows.map_err(|_| Stop::Fault)?,
                            cols.map_err(|_| Stop::Fault)?
                        ))?
                    )
                }
                Instr::Locate { to, place, by, wraps } => {
                    let cell = Cell::new(place.step.rows, place.step.cols)
                        + op::unpack(self.number(place.base) + self.number(*by));
                    let cell = if *wraps { self.geometry.wrap(cell) } else { cell };
                    number!(to, near(cell - Cell::new(0, 0))?)
                }
                Instr::Coordinate { to, from, axis } => {
                    number!(to, op::unpack(self.number(*from)).along(*axis).into())
                }
                Instr::TileAt { to, cell } => {
                    number!(
                        to,
                        self.program
                            .coding
                            .loose(self.code(self.index(*cell).ok_or(Stop::Fault)?))
                            .into()
                    )
                }
                Instr::ValueOf { to, tile } => number!(to, self.tile(self.number(*tile)).value()),
                Instr::Member { to, kind, value } => {
                    let code =
                        self.program.coding.code(Tile::new(*kind, self.number(*value)).into());
                    number!(to, code.ok_or(Stop::Fault)?.into())
                }
                Instr::MarkValue { to, mark, cell } => number!(
                    to,
                    self.index(*cell).and_then(|it| self.mark_at(*mark, it)).ok_or(Stop::Fault)?
                ),
                Instr::Count { to, set } => number!(to, self.cells(*set).len() as i64),
                Instr::Extent { to, set, axis } => number!(to, self.extent(*set, *axis)),

                Instr::CopySet { to, from } => self.copy_set(*to, *from),
                Instr::Select { to, codes, within } => set!(to, self.select(codes, *within)),
                Instr::Holding { to, tile, within } => {
                    set!(to, self.holding(self.number(*tile) as Code, *within))
                }
                Instr::Marked { to, mark, value, within } => {
                    set!(to, self.marked(*mark, self.number(*value), *within))
                }
                Instr::And { to, left, right } => {
                    set!(to, self.cells(*left).and(self.cells(*right)))
                }
                Instr::AndNot { to, left, right } => {
                    set!(to, self.cells(*left).and_not(self.cells(*right)))
                }
                Instr::Or { to, left, right } => set!(to, self.cells(*left).or(self.cells(*right))),
                Instr::Single { to, cell } => {
                    set!(to, self.index(*cell).map_or_else(B::none, B::of))
                }
                Instr::Spread { to, set, shifts, within } => {
                    set!(to, self.spread(self.cells(*set), shifts).and(self.cells(*within)))
                }
                Instr::Flood { to, seeds, through, shifts } => {
                    set!(to, self.flood(*seeds, *through, shifts))
                }
                Instr::Body { to, cell } => set!(to, self.body_at(*cell)),
                Instr::List { to, listing } => set!(to, self.list(listing)?),

                Instr::NextCell { to, cursor, set, done } => {
                    match self.cells(*set).first_from(self.number(*cursor) as usize) {
                        Some(index) => {
                            number!(cursor, index as i64 + 1);
                            number!(to, op::pack_cell(self.geometry.cell(index)));
                        }
                        None => next = *done as usize,
                    }
                }
                Instr::NextDir { to, dirs, done } => {
                    let later = dirs
                        .iter()
                        .map(|&dir| self.number(dir))
                        .filter(|&dir| dir > self.number(*to));
                    number!(to, later.fold(NOTHING, i64::min));
                    unless!(self.number(*to) != NOTHING, done)
                }
                Instr::NextCapture { cell, tile, cursor, reaction, done } => {
                    let mut captures =
                        self.captures.iter().enumerate().skip(self.number(*cursor) as usize);
                    match captures.find(|(_, capture)| capture.0 == *reaction) {
                        Some((place, &(_, at, code))) => {
                            number!(cursor, place as i64 + 1);
                            number!(cell, at);
                            number!(tile, code.into());
                        }
                        None => next = *done as usize,
                    }
                }

                Instr::Put { cell, tile } => self.put(*cell, self.number(*tile) as Code),
                Instr::Swap { a, b, illegal } => unless!(self.swap(*a, *b).is_some(), illegal),
                Instr::Carry { from, to, leaving, illegal } => {
                    unless!(self.carry(*from, *to, *leaving).is_some(), illegal)
                }
                Instr::CarryGroup(group) => {
                    unless!(self.carry_group(group).is_some(), &group.illegal)
                }
                Instr::Rotate { cells, dir } => self.rotate(*cells, *dir),
                Instr::Mark { cells, mark, value } => {
                    self.mark(&self.cells(*cells).clone(), *mark, value.map(|it| self.number(it)))
                }
                Instr::Capture { cell, reaction } => {
                    self.index(*cell).into_iter().for_each(|it| self.capture(*reaction, it))
                }
                Instr::Transfer(writes) => self.transfer(writes),
                Instr::Assign { var, value } => {
                    self.changes += i64::from(self.number(*var) != self.number(*value));
                    number!(var, self.number(*value))
                }
                Instr::Repeat { state: [changes, passes, print], cycle_check } => {
                    let (first, hash) = match cycle_check {
                        CycleCheck::Always => (CARELESS_PASSES, self.fingerprint()),
                        CycleCheck::Later => (0, 0),
                        CycleCheck::Never => (i64::MIN, 0),
                    };
                    number!(changes, self.changes);
                    number!(passes, first);
                    number!(print, hash);
                }
                Instr::Again { state, start } => {
                    if self.has_pass_changed(*state) {
                        next = self.go_back(next, *start)?;
                    }
                }

                Instr::Spend { action, args, illegal } => {
                    unless!(self.spend(*action, args)?, illegal)
                }
                Instr::Emit { action, args, cost, ties } => {
                    self.emit(*action, args, *cost, ties, successors)?
                }
                Instr::Undo => {
                    self.undo();
                    self.moves += 1;
                    self.paid_steps = 0;
                    (self.moves < MAX_MOVES).then_some(()).ok_or(Stop::Fault)?;
                    if successors.enough == Some(successors.costs.len()) {
                        return Ok(0);
                    }
                }
            }
        }
    }

    #[inline(always)]
    pub(super) fn number(&self, reg: Reg) -> i64 {
        self.numbers[reg.0 as usize]
    }

    #[inline(always)]
    pub(super) fn cells(&self, set: Set) -> &B {
        &self.sets[set.0 as usize]
    }

    #[inline(always)]
    pub(super) fn cell(&self, Place { base, step }: Place) -> Cell {
        self.geometry.wrap(Cell::new(step.rows, step.cols) + op::unpack(self.number(base)))
    }

    /// The number of a cell, if it is on the board.
    #[inline(always)]
    pub(super) fn index(&self, Place { base, step }: Place) -> Option<usize> {
        let cell = Cell::new(step.rows, step.cols) + op::unpack(self.number(base));
        self.geometry.index(cell).or_else(|| self.geometry.index(self.geometry.wrap(cell)))
    }

    #[inline(always)]
    pub(super) fn code(&self, index: usize) -> Code {
        let planes = self.sets[self.planes.clone()].iter().rev();
        planes.fold(0, |code, plane| code << 1 | Code::from(plane.contains(index)))
    }

    #[inline]
    fn tile(&self, code: i64) -> Tile {
        self.program.coding.content(code as Code).tile
    }

    #[inline(always)]
    fn go_back(&mut self, from: usize, to: Target) -> Result<usize, Stop> {
        self.steps += from - to as usize;
        self.tick().map(|()| to as usize)
    }

    #[inline(always)]
    pub(super) fn tick(&mut self) -> Result<(), Stop> {
        if self.steps < STEPS_PER_LOOK as usize / 8 { Ok(()) } else { self.pay() }
    }

    /// What takes too many steps is the engine's to refuse, which counts a step for several words.
    #[cold]
    fn pay(&mut self) -> Result<(), Stop> {
        self.paid_steps += self.steps;
        self.program.meter.spend(std::mem::take(&mut self.steps))?;
        let most = Scope::most_steps(self.geometry) as usize * if B::IS_WIDE { 8 } else { 2 };
        (self.paid_steps <= most).then_some(()).ok_or(Stop::Fault)
    }

    #[inline(never)]
    fn has_pass_changed(&mut self, state: [Reg; 3]) -> bool {
        let [changes, passes, print] = state.map(|reg| reg.0 as usize);
        if std::mem::replace(&mut self.numbers[changes], self.changes) == self.changes {
            return false;
        }
        self.numbers[passes] += 1;
        if self.numbers[passes] < CARELESS_PASSES {
            return true;
        }
        let now = self.fingerprint();
        std::mem::replace(&mut self.numbers[print], now) != now
            || self.numbers[passes] == CARELESS_PASSES
    }

    fn as_move(&self, action: ActionId, args: &[Place]) -> Move {
        let parameters = &self.program.puzzle.model.action(action).parameters;
        let value =
            |(parameter, &arg): (&Parameter, &Place)| match (parameter.ty, self.number(arg.base)) {
                (Type::Cell, _) => Value::Cell(self.cell(arg)),
                (Type::Dir, dir) => Value::Dir(op::unpack(dir)),
                (Type::Tile, code) => Value::Tile(self.tile(code)),
                (_, number) => Value::Number(number),
            };
        Move { action, args: parameters.iter().zip(args).map(value).collect() }
    }

    /// Returns whether the move was still unspent.
    #[inline(never)]
    fn spend(&mut self, action: ActionId, args: &[Place]) -> Result<bool, Stop> {
        let key = (
            action.0,
            args.iter()
                .map(|arg| self.number(arg.base) + op::pack(arg.step))
                .collect::<SmallVec<_>>(),
        );
        let bit = self.spent_bits.get(&key).copied().unwrap_or_else(|| {
            let once = self.as_move(action, args);
            let is_gone = self.program.puzzle.start.spent.contains(&once);
            let bit = if is_gone { usize::MAX } else { self.format.spent_bit(&once) };
            *self.spent_bits.entry(key).or_insert(bit)
        });
        self.steps += 8;
        self.spending = Some(bit);
        match self.spent.get(bit / 64) {
            Some(word) => Ok(word >> (bit % 64) & 1 == 0),
            None if bit == usize::MAX => Ok(false),
            None => Err(Stop::Outgrown(Outgrown::Spent)),
        }
    }

    #[inline(never)]
    fn emit(
        &mut self,
        action: ActionId,
        args: &[Place],
        cost: Reg,
        ties: &[Reg],
        found: &mut Successors,
    ) -> Result<(), Stop> {
        let ranges = &self.program.puzzle.var_ranges;
        if !ranges.iter().zip(&self.numbers).all(|(range, value)| range.contains(value)) {
            return Ok(());
        }
        if let Some(entry) = self.program.entries.safe
            && self.run(entry, found)? == 0
        {
            return Ok(());
        }
        let cost = u32::try_from(self.number(cost)).map_err(|_| Stop::Fault)?;
        if found.bytes() > MANY_BYTES && !std::mem::replace(&mut self.has_asked_count, true) {
            return Err(Stop::Fault);
        }
        let is_noted = self.program.moves == Moves::All;
        if is_noted {
            found.notes.extend(
                [action.0.into()].into_iter().chain(ties.iter().map(|&it| self.number(it))),
            );
        }
        if is_noted || self.changes > 0 || self.spending.is_some() {
            self.hand_in(cost.into(), found)?;
            found.moves.iter_mut().for_each(|moves| moves.push(self.as_move(action, args)));
        }
        Ok(())
    }

    #[inline]
    pub(super) fn hand_in(&mut self, cost: u64, found: &mut Successors) -> Result<(), Stop> {
        self.steps += self.format.words;
        if found.keys.len() > FEW_WORDS {
            self.program.meter.reserve(found.bytes())?;
        }
        found.costs.push(cost);
        self.push_key(&mut found.keys).map_err(Stop::Outgrown)?;
        self.tick()
    }
}

#[inline]
fn near(dir: Dir) -> Result<i64, Stop> {
    (dir.rows.unsigned_abs().max(dir.cols.unsigned_abs()) < FARTHEST)
        .then(|| op::pack(dir))
        .ok_or(Stop::Fault)
}
