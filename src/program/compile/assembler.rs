//! Collects instructions, and hands out registers and labels.

use rustc_hash::FxHashMap;

use crate::grid::{CellSet, Dir, Geometry, Translation};
use crate::meter::{Meter, Reservation};
use crate::program::op::{Branch, Instr, Reg, Set, Shift, Source, Target};
use crate::sorting::Ordered;

/// Until the end, a target is the number of a label.
pub type Label = Target;

pub struct Assembler {
    geometry: Geometry,
    pub ops: Vec<Instr>,
    /// For each label, its place, or as yet whether anything goes there.
    labels: Vec<Result<Target, bool>>,
    numbers: Bank<i64>,
    sets: Bank<CellSet>,
    /// The swaps of fixed cells that have yet to be written out: for each cell, whose tile it gets.
    permutation: FxHashMap<usize, usize>,
    pub memory: Reservation,
    pub is_out_of_memory: bool,
}

/// The registers of one type.
#[derive(Default)]
struct Bank<T> {
    values: Vec<T>,
    is_constant: Vec<bool>,
    constants: FxHashMap<T, u32>,
    /// The temporaries in use, oldest first, and those that are free again.
    taken: Vec<u32>,
    free: Vec<u32>,
}

impl<T: Clone + Default + Eq + std::hash::Hash> Bank<T> {
    fn add(&mut self, value: T, is_constant: bool) -> u32 {
        self.values.push(value);
        self.is_constant.push(is_constant);
        self.values.len() as u32 - 1
    }

    fn constant(&mut self, value: T) -> u32 {
        self.constants.get(&value).copied().unwrap_or_else(|| {
            let reg = self.add(value.clone(), true);
            *self.constants.entry(value).or_insert(reg)
        })
    }

    fn temporary(&mut self) -> u32 {
        let reg = self.free.pop().unwrap_or_else(|| self.add(T::default(), false));
        *self.taken.push_mut(reg)
    }

    fn value(&self, reg: u32) -> Option<&T> {
        self.is_constant[reg as usize].then(|| &self.values[reg as usize])
    }
}

impl Assembler {
    pub fn new(geometry: Geometry, vars: &[i64], planes: Vec<CellSet>, meter: &Meter) -> Self {
        let (mut numbers, mut sets) = (Bank::default(), Bank::default());
        vars.iter().for_each(|&value| _ = numbers.add(value, false));
        planes.into_iter().for_each(|plane| _ = sets.add(plane, false));
        Self {
            geometry,
            ops: Vec::new(),
            labels: Vec::new(),
            numbers,
            sets,
            permutation: FxHashMap::default(),
            memory: Reservation::new(meter),
            is_out_of_memory: false,
        }
    }

    /// The instructions, and what the registers hold at first.
    pub fn finish(&mut self) -> (Vec<Instr>, Vec<i64>, Vec<CellSet>) {
        for target in self.ops.iter_mut().filter_map(Instr::target) {
            *target = self.labels[*target as usize].expect("every label that is used is placed");
        }
        use std::mem::take;
        (take(&mut self.ops), take(&mut self.numbers.values), take(&mut self.sets.values))
    }

    pub fn emit(&mut self, mut op: Instr) {
        self.write_permutation();
        if let Some(Err(is_used)) = op.target().map(|label| &mut self.labels[*label as usize]) {
            *is_used = true;
        }
        self.reserve(2 * size_of::<Instr>());
        self.ops.push(op);
    }

    fn reserve(&mut self, bytes: usize) {
        self.is_out_of_memory |= self.memory.add(bytes).is_err();
    }

    /// A label for a later place.
    pub fn label(&mut self) -> Label {
        self.labels.push(Err(false));
        self.labels.len() as Label - 1
    }

    pub fn place(&mut self, label: Label) {
        if self.labels[label as usize] == Err(true) {
            self.labels[label as usize] = Ok(self.next_place());
        }
    }

    /// A label for this place.
    pub fn here(&mut self) -> Label {
        let place = self.next_place();
        self.labels.push(Ok(place));
        self.labels.len() as Label - 1
    }

    pub fn next_place(&mut self) -> Target {
        self.write_permutation();
        self.ops.len() as Target
    }

    /// Takes a branch whose test is known.
    pub fn decide(&mut self, holds: bool, branch: Branch) {
        if holds == branch.when {
            self.emit(Instr::Jump(branch.to));
        }
    }

    /// Rearrangements that follow each other become one.
    pub fn permute(&mut self, targets_and_sources: impl IntoIterator<Item = (usize, usize)>) {
        let origin = |cell| self.permutation.get(&cell).copied().unwrap_or(cell);
        let pairs: Vec<_> =
            targets_and_sources.into_iter().map(|(to, from)| (to, origin(from))).collect();
        self.permutation.extend(pairs);
    }

    fn write_permutation(&mut self) {
        let mut by_distance = FxHashMap::<isize, Vec<(usize, usize)>>::default();
        for (target, source) in std::mem::take(&mut self.permutation) {
            by_distance
                .entry(target as isize - source as isize)
                .or_default()
                .push((target, source));
        }
        by_distance.remove(&0);
        let area = self.geometry.area();
        let write = |(distance, pairs): (isize, Vec<(usize, usize)>)| {
            let targets = self.constant_set(CellSet::of(area, pairs.iter().map(|pair| pair.0)));
            let cells = self.constant_set(CellSet::of(area, pairs.iter().map(|pair| pair.1)));
            (targets, Source::Cells { cells, distance })
        };
        let writes: Box<[_]> = by_distance.into_iter().ordered_by(|it| it.0).map(write).collect();
        self.ops.extend((!writes.is_empty()).then_some(Instr::Transfer(writes)));
    }

    pub fn constant(&mut self, value: i64) -> Reg {
        Reg(self.numbers.constant(value))
    }

    pub fn constant_set(&mut self, mut cells: CellSet) -> Set {
        if !self.sets.constants.contains_key(&cells) {
            // One copy is the key here, and a machine has another.
            self.reserve(3 * size_of_val(cells.words()));
        }
        if self.is_out_of_memory {
            cells = CellSet::empty(self.geometry.area());
        }
        Set(self.sets.constant(cells))
    }

    pub fn value(&self, reg: Reg) -> Option<i64> {
        self.numbers.value(reg.0).copied()
    }

    pub fn set_value(&self, set: Set) -> Option<&CellSet> {
        self.sets.value(set.0)
    }

    /// A register that only the machine writes.
    pub fn variable(&mut self) -> Reg {
        Reg(self.numbers.add(0, false))
    }

    pub fn temporary(&mut self) -> Reg {
        Reg(self.numbers.temporary())
    }

    /// Emits an instruction that gives a number, in a new register.
    pub fn compute(&mut self, op: impl FnOnce(Reg) -> Instr) -> Reg {
        let to = self.temporary();
        self.emit(op(to));
        to
    }

    pub fn temporary_set(&mut self) -> Set {
        if self.sets.free.is_empty() {
            self.reserve(self.geometry.area() / 8);
        }
        Set(self.sets.temporary())
    }

    pub fn compute_set(&mut self, op: impl FnOnce(Set) -> Instr) -> Set {
        let to = self.temporary_set();
        self.emit(op(to));
        to
    }

    /// How many temporaries are in use.
    pub fn taken(&self) -> [usize; 2] {
        [self.numbers.taken.len(), self.sets.taken.len()]
    }

    /// Frees the temporaries that have been taken since.
    pub fn release(&mut self, [numbers, sets]: [usize; 2]) {
        self.numbers.free.extend(self.numbers.taken.drain(numbers..));
        self.sets.free.extend(self.sets.taken.drain(sets..));
    }

    /// Starts a routine, which shares no temporary with those that may call it.
    pub fn routine(&mut self) -> Target {
        self.numbers.free.clear();
        self.sets.free.clear();
        self.next_place()
    }

    pub fn shifts(&mut self, dirs: &[Dir]) -> Box<[Shift]> {
        let geometry = self.geometry;
        let shift = |translation: Translation| {
            let mut targets = CellSet::empty(geometry.area());
            targets.add_translated(&CellSet::full(geometry.area()), &translation);
            Shift { distance: translation.distance, mask: self.constant_set(targets) }
        };
        dirs.iter().flat_map(|&dir| Translation::of(geometry, dir)).map(shift).collect()
    }
}
