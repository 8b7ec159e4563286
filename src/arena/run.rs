//! Runs the machine's trees.

use std::convert::Infallible;
use std::rc::Rc;

use smallvec::SmallVec;

use crate::engine::{self, landings};
use crate::model::{Arithmetic, Turn};
use crate::program::Bits;

use super::Ply;
use super::compile::Compiler;
use super::node::{Cases, Each, Node, Number, Rays, Set, Shift, Step, Switch, Term, Test, Walk};
use super::planes::{Cells, Plane, Position, each};

/// A `repeat` of more passes is left to the engine, which can tell whether it ends.
const MOST_PASSES: usize = 10_000;

pub struct Runner<'a, const N: usize> {
    pub position: Position<N>,
    pub compiler: Compiler<'a, N>,
    pub offers: Vec<Ply>,
    /// Of the move at hand: each reaction that is due, with the `Capture::code` that it is for.
    pub captures: Vec<(usize, i64)>,
    /// The turn that `again` brings about.
    pub again: Turn,
    pub has_faulted: bool,
    /// The work that the meter has yet to be charged for.
    pub steps: usize,
    /// By the slot of a `let`.
    sets: Vec<Cells<N>>,
    numbers: Vec<i64>,
}

/// A tile that has been taken, and where.
pub struct Capture(pub usize, pub Plane);

impl Capture {
    fn code(self) -> i64 {
        (self.0 as i64) << Plane::BITS | i64::from(self.1)
    }

    pub fn from_code(code: i64) -> Self {
        Self((code >> Plane::BITS) as usize, code as Plane)
    }
}

impl<'a, const N: usize> Runner<'a, N> {
    pub fn new(position: Position<N>, compiler: Compiler<'a, N>) -> Self {
        let (offers, captures, sets, numbers) = Default::default();
        Self {
            again: position.turn,
            position,
            compiler,
            offers,
            captures,
            has_faulted: false,
            steps: 0,
            sets,
            numbers,
        }
    }

    #[cold]
    fn fault<T>(&mut self, any: T) -> T {
        self.has_faulted = true;
        any
    }

    #[inline(always)]
    fn term(&self, term: &Term<N>) -> Cells<N> {
        let plane = &self.position.planes[usize::from(term.plane)];
        std::array::from_fn(|word| (plane[word] ^ term.inversion as u64) & term.mask[word])
    }

    #[inline(always)]
    fn set(&mut self, set: &Set<'a, N>) -> Cells<N> {
        if let Set::Term(term) = set { self.term(term) } else { self.any_set(set) }
    }

    #[inline(always)]
    fn product(&self, factors: &[(Term<N>, isize)]) -> Cells<N> {
        let mut cells = [!0; N];
        for (term, distance) in factors {
            cells = cells.and(&shifted(self.term(term), *distance));
        }
        cells
    }

    fn any_set(&mut self, set: &Set<'a, N>) -> Cells<N> {
        match set {
            Set::Term(term) => self.term(term),
            Set::Product(factors) => self.product(factors),
            Set::Rays(rays) => self.slide(rays),
            Set::Walk(walk) => self.walk(walk),
            Set::Intersection(both) => self.set(&both[0]).and(&self.set(&both[1])),
            Set::Union(sets) => {
                sets.iter().fold(Bits::none(), |all: Cells<N>, set| all.or(&self.set(set)))
            }
            Set::Difference(both) => self.set(&both[0]).and_not(&self.set(&both[1])),
            Set::Spread(set, shifts) => {
                let cells = self.set(set);
                shifts.iter().fold(Bits::none(), |all: Cells<N>, it| {
                    all.or(&shifted(cells, it.distance).and(&self.set(&it.within)))
                })
            }
            Set::Flood(both, shifts) => self.flood(both, shifts),
            Set::First(set) => each(self.set(set)).next().map_or_else(Bits::none, Bits::of),
            Set::If(choice) => {
                let branch = if self.test(&choice.0) { &choice.1 } else { &choice.2 };
                self.set(branch)
            }
            Set::Gather(sets) => {
                each(self.members(sets)).fold(Bits::none(), |all: Cells<N>, cell| {
                    let set = self.tree(sets, cell);
                    all.or(&self.set(set))
                })
            }
            Set::Register(slot) => self.sets[*slot],
            Set::Switch(switch) => self.switch(switch, Self::any_set),
            Set::Fault => self.fault(Bits::none()),
        }
    }

    /// Each ray as far as the first cell that cannot be passed.
    #[inline(always)]
    fn slide(&self, rays: &Rays<N>) -> Cells<N> {
        let (through, mut cells) = (self.term(&rays.through), [0; N]);
        for ray in &rays.rising {
            let mut borrows = true;
            for word in 0..N {
                let blockers = ray[word] & !through[word];
                let less;
                (less, borrows) = blockers.overflowing_sub(borrows.into());
                cells[word] |= ray[word] & (blockers ^ less);
            }
        }
        for ray in &rays.falling {
            let mut open = !0;
            for word in (0..N).rev() {
                let blockers = ray[word] & !through[word];
                cells[word] |= ray[word] & open & (!0 << (blockers | 1).ilog2());
                open &= u64::from(blockers == 0).wrapping_neg();
            }
        }
        cells.and(&self.term(&rays.onto))
    }

    #[inline(never)]
    fn walk(&mut self, walk: &Walk<'a, N>) -> Cells<N> {
        let sets = [&self.set(&walk.through), &self.set(&walk.onto)];
        let within = walk.line.len() as i64 + i64::from(walk.is_circle);
        let Ok(stops) = landings(&mut Walker(walk), walk.verb, sets, within);
        stops.iter().fold(Bits::none(), |all: Cells<N>, &steps| {
            all.or(&Bits::of(walk.line[steps as usize - 1]))
        })
    }

    #[inline(never)]
    fn flood(&mut self, [seeds, through]: &[Set<'a, N>; 2], shifts: &[Shift<'a, N>]) -> Cells<N> {
        let (mut reached, through) = (self.set(seeds), self.set(through));
        let mut steps = SmallVec::<[(isize, Cells<N>); 8]>::new();
        shifts.iter().for_each(|it| steps.push((it.distance, self.set(&it.within).and(&through))));
        loop {
            let more =
                steps.iter().fold(reached, |all, step| all.or(&shifted(all, step.0).and(&step.1)));
            self.steps += 1 + steps.len() / 2;
            if std::mem::replace(&mut reached, more) == more {
                return reached;
            }
        }
    }

    #[inline(always)]
    pub fn test(&mut self, test: &Test<'a, N>) -> bool {
        match test {
            Test::Some(Set::Term(term), has_any) => Bits::is_empty(&self.term(term)) != *has_any,
            Test::Some(Set::Product(factors), has_any) => {
                Bits::is_empty(&self.product(factors)) != *has_any
            }
            Test::Exists(tests) => {
                let cells = self.members(tests);
                !Bits::is_empty(&cells) && self.exists(tests, cells)
            }
            _ => self.any_test(test),
        }
    }

    fn exists(&mut self, tests: &Each<'a, N, Test<'a, N>>, cells: Cells<N>) -> bool {
        for cell in each(cells) {
            let test = self.tree(tests, cell);
            if self.any_test(test) {
                return true;
            }
        }
        false
    }

    fn any_test(&mut self, test: &Test<'a, N>) -> bool {
        match test {
            Test::Const(holds) => *holds,
            Test::Some(set, has_any) => Bits::is_empty(&self.set(set)) != *has_any,
            Test::All(tests) | Test::Any(tests) => {
                let decisive = matches!(test, Test::Any(_));
                self.steps += tests.len() / 4;
                for test in tests {
                    if self.test(test) == decisive {
                        return decisive;
                    }
                }
                !decisive
            }
            Test::Not(test) => !self.test(test),
            Test::Exists(tests) => {
                let cells = self.members(tests);
                self.exists(tests, cells)
            }
            Test::Less(both) => self.number(&both[0]) < self.number(&both[1]),
            Test::Equal(both) => self.number(&both[0]) == self.number(&both[1]),
            Test::Shared(test) => self.any_test(test),
            Test::Switch(switch) => self.switch(switch, Self::any_test),
            Test::Fault => self.fault(false),
        }
    }

    #[inline(never)]
    pub fn number(&mut self, number: &Number<'a, N>) -> i64 {
        let value = match number {
            Number::Const(value) => return *value,
            Number::Var(var) => return self.position.vars[*var],
            Number::Register(slot) => return self.numbers[*slot],
            Number::Count(set) => return Bits::len(&self.set(set)) as i64,
            Number::TileAt(cell) => return self.position.tile(*cell).into(),
            Number::ValueAt(cell) => {
                return self.compiler.layout.tiles[usize::from(self.position.tile(*cell))].value();
            }
            Number::MarkAt(cell, family) => family
                .members()
                .find(|it| Bits::contains(&self.position.planes[usize::from(it.1)], *cell))
                .map(|it| it.0),
            Number::Run(line, set) => {
                let cells = self.set(set);
                return line.iter().take_while(|&&cell| Bits::contains(&cells, cell)).count()
                    as i64;
            }
            Number::Binary(operator, both) => {
                operator.apply(self.number(&both[0]), self.number(&both[1])).ok()
            }
            Number::Fold(operator, terms) => {
                fold(*operator, terms.iter().map(|it| self.number(it)))
            }
            Number::FoldCells(operator, terms) => fold(
                *operator,
                each(self.members(terms)).map(|cell| {
                    let term = self.tree(terms, cell);
                    self.number(term)
                }),
            ),
            Number::If(choice) => {
                let branch = if self.test(&choice.0) { &choice.1 } else { &choice.2 };
                return self.number(branch);
            }
            Number::Switch(switch) => return self.switch(switch, Self::number),
            Number::Fault => None,
        };
        value.unwrap_or_else(|| self.fault(0))
    }

    /// Returns whether the move is still legal. The commonest steps are taken in line.
    #[inline(always)]
    pub fn step(&mut self, step: &Step<'a, N>) -> bool {
        match *step {
            Step::Offer(ply) => self.offers.push(ply),
            Step::Carry(from, to, leaving) => {
                let tile = self.position.tile(from.into());
                self.position.put(from.into(), leaving);
                self.position.put(to.into(), tile);
            }
            Step::Mark(ref cells, ref mark) => {
                let (cells, (family, member)) = (self.set(cells), &**mark);
                if member.is_some()
                    || !Bits::is_empty(&cells.and(&self.position.planes[usize::from(family.group)]))
                {
                    self.position.set_mark(cells, family, *member);
                }
            }
            Step::If(ref test, ref branches) => {
                let branch = &branches[usize::from(!self.test(test))];
                return branch.is_idle() || self.any_step(branch);
            }
            _ => return self.any_step(step),
        }
        true
    }

    pub fn any_step(&mut self, step: &Step<'a, N>) -> bool {
        match step {
            Step::Block(steps) => {
                for step in steps {
                    if !self.step(step) {
                        return false;
                    }
                }
            }
            Step::For(steps) => {
                for cell in each(self.members(steps)) {
                    match self.tree(steps, cell) {
                        Step::Offer(ply) => self.offers.push(*ply),
                        step if !self.any_step(step) => return false,
                        _ => {}
                    }
                }
            }
            Step::Put(cell, tile) => self.position.put(*cell, *tile),
            _ => return self.rare_step(step),
        }
        true
    }

    #[inline(never)]
    fn rare_step(&mut self, step: &Step<'a, N>) -> bool {
        match step {
            Step::Block(_) | Step::For(_) | Step::Put(..) => return self.any_step(step),
            Step::Offer(_) | Step::Carry(..) | Step::Mark(..) | Step::If(..) => {
                return self.step(step);
            }
            Step::Fill(cells, tile) => {
                each(self.set(cells)).for_each(|cell| self.position.put(cell, *tile))
            }
            Step::CarryAll(group) => return self.carry_all(&group.0, &group.1, group.2).is_some(),
            Step::Swap(a, b) => {
                let tiles = [*a, *b].map(|cell| self.position.tile(cell));
                self.position.put(*a, tiles[1]);
                self.position.put(*b, tiles[0]);
            }
            Step::Assign(var, value) => {
                let value = self.number(value);
                self.position.assign(*var, value);
            }
            Step::Again => self.position.turn = self.again,
            Step::KeepSet(slot, set) => {
                self.sets.resize(self.sets.len().max(slot + 1), Bits::none());
                self.sets[*slot] = self.set(set);
            }
            Step::KeepNumber(slot, number) => {
                self.numbers.resize(self.numbers.len().max(slot + 1), 0);
                self.numbers[*slot] = self.number(number);
            }
            Step::Capture(reaction, cell) => {
                self.captures.push((*reaction, Capture(*cell, self.position.tile(*cell)).code()))
            }
            Step::OnCapture(reaction, cases) => {
                return (0..self.captures.len()).all(|place| {
                    let (due, code) = self.captures[place];
                    due != *reaction || {
                        let step = self.case(cases, code);
                        self.any_step(&step)
                    }
                });
            }
            Step::Scan(steps) => {
                let mut first = 0;
                while let Some(cell) = self.members(steps).first_from(first) {
                    let step = self.tree(steps, cell);
                    if !self.any_step(step) {
                        return false;
                    }
                    first = cell + 1;
                }
            }
            Step::Repeat(body) => return self.repeat(body),
            Step::Switch(switch) => return self.switch(switch, Self::any_step),
            Step::Illegal => return false,
            Step::Fault => return self.fault(false),
        }
        true
    }

    fn carry_all(
        &mut self,
        cells: &Set<'a, N>,
        targets: &[Option<usize>],
        leaving: Plane,
    ) -> Option<()> {
        let cells = self.set(cells);
        let moved = each(cells).map(|cell| Some((targets[cell]?, self.position.tile(cell))));
        let moved: SmallVec<[_; 16]> = moved.collect::<Option<_>>()?;
        each(cells).for_each(|cell| self.position.put(cell, leaving));
        moved.into_iter().for_each(|(cell, tile)| self.position.put(cell, tile));
        Some(())
    }

    fn repeat(&mut self, body: &Step<'a, N>) -> bool {
        for _ in 0..MOST_PASSES {
            let before = self.position.key();
            let is_legal = self.any_step(body);
            if !is_legal || self.has_faulted || self.position.key() == before {
                return is_legal;
            }
        }
        self.fault(false)
    }

    #[inline(always)]
    fn members<T>(&mut self, each: &Each<'a, N, T>) -> Cells<N> {
        self.set(&each.set).and(&each.live.get())
    }

    #[inline(always)]
    fn tree<'t, T: Node<'a, N>>(&mut self, each: &'t Each<'a, N, T>, cell: usize) -> &'t T {
        self.steps += 1;
        each.trees[cell].get().map_or_else(|| self.grow(each, cell), |tree| &**tree)
    }

    #[cold]
    fn grow<'t, T: Node<'a, N>>(&mut self, each: &'t Each<'a, N, T>, cell: usize) -> &'t T {
        let tree =
            each.trees[cell].get_or_init(|| (each.recipe)(&mut self.compiler, cell as i64).into());
        if tree.is_idle() {
            each.live.update(|live| live.and_not(&Bits::of(cell)));
        }
        tree
    }

    fn case<T>(&mut self, cases: &Cases<'a, N, T>, value: i64) -> Rc<T> {
        self.steps += 4;
        cases
            .trees
            .borrow_mut()
            .entry(value)
            .or_insert_with(|| (cases.recipe)(&mut self.compiler, value).into())
            .clone()
    }

    #[inline(never)]
    fn switch<T, R>(&mut self, switch: &Switch<'a, N, T>, run: fn(&mut Self, &T) -> R) -> R {
        let value = self.number(&switch.number);
        let tree = self.case(&switch.cases, value);
        run(self, &tree)
    }
}

/// Cells that leave one end of a single word come in at the other, where a mask takes them away.
#[inline(always)]
fn shifted<const N: usize>(cells: Cells<N>, distance: isize) -> Cells<N> {
    if N == 1 {
        cells.map(|word| word.rotate_left(distance as u32))
    } else {
        cells.shifted(distance)
    }
}

fn fold(operator: Arithmetic, mut terms: impl Iterator<Item = i64>) -> Option<i64> {
    terms.try_fold(operator.identity(), |sum, term| operator.fold(sum, term).map(Some)).ok()?
}

struct Walker<'w, 'a, const N: usize>(&'w Walk<'a, N>);

impl<const N: usize> engine::Walk for Walker<'_, '_, N> {
    type Error = Infallible;
    type Set = Cells<N>;

    fn is_in(&mut self, steps: i32, set: &Cells<N>) -> Result<bool, Infallible> {
        Ok(self.0.line.get(steps as usize - 1).is_some_and(|&cell| Bits::contains(set, cell)))
    }

    fn is_on_board(&mut self, steps: i32) -> Result<bool, Infallible> {
        Ok(steps as usize <= self.0.line.len())
    }

    fn is_back(&mut self, steps: i32) -> bool {
        steps as usize > self.0.line.len()
    }
}
