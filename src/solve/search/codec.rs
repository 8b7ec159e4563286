//! Packs a position into a key. Each conserved symbol is either *listed*, as the sorted numbers of its
//! cells, or takes part in a *dense* field for each cell that can change, whichever is shorter.

use std::collections::BTreeMap;

use itertools::Itertools;
use smallvec::SmallVec;

use crate::analysis::{Counter, Edit, PlanningTask, Symbol, SymbolSet};
use crate::sorting::Ordered;

use crate::meter::Exhausted;
use crate::packing::{Field, Packer, VarFields, width};

/// The most cells in one list.
const MAX_LISTED: usize = 64;

pub struct Codec {
    pub words: usize,
    /// For each cell, its field and its palette.
    cells: Vec<(Field, u32)>,
    palettes: Vec<Palette>,
    /// For each symbol, the fields of its list, if it has one.
    lists: Vec<SmallVec<[Field; 2]>>,
    pub listed: SymbolSet,
    pub vars: VarFields,
    /// For each bit of a key, the cell whose dense field it is in.
    owners: Vec<u32>,
    dense_bits: Vec<u64>,
}

/// The symbols that a dense field tells apart. A listed symbol has the code 0.
struct Palette {
    symbols: Vec<Symbol>,
    codes: Vec<u8>,
}

impl Palette {
    fn new(reachable: SymbolSet, listed: SymbolSet, alphabet: usize) -> Self {
        // A cell that only listed symbols can reach shows any of them until the true one is put
        // there.
        let symbols = Some(reachable - listed)
            .filter(|dense| !dense.is_empty())
            .map_or(Vec::from_iter(reachable.first()), |dense| dense.iter().collect());
        let mut codes = vec![0; alphabet];
        symbols.iter().zip(0..).for_each(|(&symbol, code)| codes[usize::from(symbol)] = code);
        Self { symbols, codes }
    }
}

impl Codec {
    pub fn new(planning: &PlanningTask) -> Result<Self, Exhausted> {
        Self::listing(planning, |classes| choose_listed(planning, classes))
    }

    /// One that lists nothing.
    pub fn dense(planning: &PlanningTask) -> Result<Self, Exhausted> {
        Self::listing(planning, |_| SymbolSet::default())
    }

    fn listing(
        planning: &PlanningTask,
        choose: impl Fn(&BTreeMap<SymbolSet, usize>) -> SymbolSet,
    ) -> Result<Self, Exhausted> {
        let (reachable, area) = (planning.reachable(), planning.start.len());
        // Cells that can hold the same symbols are a class, and share a palette.
        let runs =
            || planning.meter.paced(2, 0..area).map(|index| reachable.at(index)).dedup_with_count();
        let mut sizes = BTreeMap::new();
        runs().for_each(|(count, class)| *sizes.entry(class).or_insert(0) += count);
        let listed = choose(&sizes);
        let classes = sizes.into_keys().collect_vec();
        let palette = |&class| Palette::new(class, listed, planning.alphabet.len());
        let palettes = classes.iter().map(palette).collect_vec();

        let (mut packer, mut cells) = (Packer::default(), Vec::with_capacity(area));
        for (count, class) in runs() {
            let palette = classes.binary_search(&class).unwrap_or(0);
            let options = palettes[palette].symbols.len();
            cells.extend((0..count).map(|_| (packer.field(width(options)), palette as u32)));
        }
        planning.meter.is_running()?;
        let mut lists = vec![SmallVec::new(); planning.alphabet.len()];
        for symbol in listed.iter() {
            lists[usize::from(symbol)]
                .resize_with(planning.count(symbol), || packer.field(width(area)));
        }
        let vars = packer.vars(&planning.puzzle.var_ranges);
        let words = packer.words();
        let (owners, dense_bits) = (vec![0; 64 * words], vec![0; words]);
        Ok(Self { words, cells, palettes, lists, listed, vars, owners, dense_bits }.with_owners())
    }

    fn with_owners(mut self) -> Self {
        for (index, &(field, _)) in (0..).zip(&self.cells).filter(|(_, cell)| cell.0.width > 0) {
            let first = 64 * field.word as usize + usize::from(field.shift);
            self.owners[first..][..field.width.into()].fill(index);
            self.dense_bits[field.word as usize] |= field.mask();
        }
        self
    }

    pub fn encode(&self, board: &[Symbol], vars: &[i64]) -> Vec<u64> {
        let mut key = vec![0; self.words];
        self.vars.write(&mut key, vars);
        let mut lists = self.lists.iter().map(|fields| fields.iter()).collect_vec();
        for (index, &symbol) in (0..).zip(board) {
            key[self.field(index).word as usize] |= self.bits(index, symbol);
            lists[usize::from(symbol)]
                .next()
                .into_iter()
                .for_each(|field| field.set(&mut key, index.into()));
        }
        key
    }

    /// Writes, over zeros, the key of the same board with each cell moved to its `image`.
    pub fn turn(&self, key: &[u64], image: &[u32], turned: &mut [u64]) {
        self.vars.copy(key, turned);
        self.each_dense(
            |word| key[word],
            |index| self.field(image[index as usize]).set(turned, self.field(index).get(key)),
        );
        for fields in self.listed.iter().map(|symbol| &self.lists[usize::from(symbol)]) {
            let mut cells: SmallVec<[u32; 16]> =
                fields.iter().map(|field| image[field.get(key) as usize]).collect();
            cells.sort_unstable();
            fields.iter().zip(cells).for_each(|(field, cell)| field.set(turned, cell.into()));
        }
    }

    /// Visits each cell whose dense field has one of these `bits`, which are given word by word.
    #[inline]
    fn each_dense(&self, bits: impl Fn(usize) -> u64, mut visit: impl FnMut(u32)) {
        for word in 0..self.words {
            let mut left = bits(word) & self.dense_bits[word];
            while left != 0 {
                let index = self.owners[64 * word + left.trailing_zeros() as usize];
                visit(index);
                left &= !self.field(index).mask();
            }
        }
    }

    #[inline]
    pub fn field(&self, index: u32) -> Field {
        self.cells[index as usize].0
    }

    /// A symbol's code, in its place within the word of the cell's dense field.
    #[inline]
    pub fn bits(&self, index: u32, symbol: Symbol) -> u64 {
        let (field, palette) = self.cells[index as usize];
        u64::from(self.palettes[palette as usize].codes[usize::from(symbol)]) << field.shift
    }

    /// Makes the edits of one move in a key, each at `place(cell)`.
    #[inline]
    pub fn edit(&self, key: &mut [u64], edits: &[Edit], place: impl Fn(u32) -> u32) {
        for edit in edits {
            let index = place(edit.index);
            key[self.field(index).word as usize] ^=
                self.bits(index, edit.old) ^ self.bits(index, edit.new);
            match self.lists[usize::from(edit.new)].as_slice() {
                [] => {}
                [only] => only.set(key, index.into()),
                fields => {
                    // As many leave as arrive; the order in which they pair up does not matter.
                    let mut arrivals = edits.iter().filter(|other| other.new == edit.new);
                    let mut leavers = edits.iter().filter(|other| other.old == edit.new);
                    let turn = arrivals.position(|other| other.index == edit.index);
                    if let Some(left) = turn.and_then(|turn| leavers.nth(turn)) {
                        relist(fields, key, place(left.index).into(), index.into());
                    }
                }
            }
        }
    }

    /// Makes one move's changes to the `var`s in a key.
    #[inline]
    pub fn update(&self, key: &mut [u64], counters: &[Counter]) {
        for counter in counters {
            self.vars.set(key, counter.var, counter.after(self.vars.get(key, counter.var)));
        }
    }

    /// Tells `set` how to turn the board of one key into that of another.
    #[inline]
    pub fn differences(&self, old: &[u64], new: &[u64], mut set: impl FnMut(u32, Symbol)) {
        let dense = |index: u32| {
            let (field, palette) = self.cells[index as usize];
            self.palettes[palette as usize].symbols[field.get(new) as usize]
        };
        let moved = self.listed.iter().filter(|&symbol| {
            self.lists[usize::from(symbol)].iter().any(|field| field.get(old) != field.get(new))
        });
        let moved: SmallVec<[Symbol; 16]> = moved.collect();
        let cells = |symbol: Symbol, key| {
            self.lists[usize::from(symbol)].iter().map(move |field| field.get(key) as u32)
        };
        moved
            .iter()
            .flat_map(|&symbol| cells(symbol, old))
            .for_each(|index| set(index, dense(index)));
        self.each_dense(|word| old[word] ^ new[word], |index| set(index, dense(index)));
        moved.iter().for_each(|&symbol| cells(symbol, new).for_each(|index| set(index, symbol)));
    }
}

/// Replaces one cell of a list, and keeps it sorted.
fn relist(fields: &[Field], key: &mut [u64], old: u64, new: u64) {
    let mut at = fields.iter().position(|field| field.get(key) == old).unwrap_or(0);
    while let Some(next) = [at.wrapping_sub(1), at + 1]
        .into_iter()
        .find(|&next| fields.get(next).is_some_and(|field| (field.get(key) < new) == (next > at)))
    {
        fields[at].set(key, fields[next].get(key));
        fields[next].set(key, new);
        at = next;
    }
    fields[at].set(key, new);
}

/// Lists the rarest few conserved symbols, as many as make the key shortest.
fn choose_listed(planning: &PlanningTask, classes: &BTreeMap<SymbolSet, usize>) -> SymbolSet {
    let bits = |listed: &SymbolSet| {
        let lists: usize =
            listed.iter().map(|symbol| planning.count(symbol) * width(planning.start.len())).sum();
        lists
            + classes
                .iter()
                .map(|(&class, cells)| cells * width((class - *listed).len()))
                .sum::<usize>()
    };
    let movers = (planning.conserved() & planning.changing())
        .iter()
        .filter(|&symbol| planning.count(symbol) <= MAX_LISTED);
    let prefixes = movers.ordered_by(|&symbol| planning.count(symbol)).scan(
        SymbolSet::default(),
        |listed, symbol| {
            *listed = listed.with(symbol);
            Some(*listed)
        },
    );
    // Among keys of as many words, dense fields are the quicker to edit.
    [SymbolSet::default()]
        .into_iter()
        .chain(prefixes)
        .min_by_key(|listed| (bits(listed) + 2 * listed.len()).div_ceil(64))
        .unwrap_or_default()
}
