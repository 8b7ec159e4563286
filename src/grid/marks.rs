use std::sync::OnceLock;

use rustc_hash::FxHashMap;

use super::CellSet;

/// The cells that have one mark, and its value in each.
#[derive(Clone, Debug)]
pub struct Marks {
    cells: CellSet,
    area: usize,
    /// Empty until some value is not 0.
    values: Vec<i64>,
    by_value: OnceLock<FxHashMap<i64, Vec<usize>>>,
}

impl Marks {
    pub fn none(area: usize) -> Self {
        Self { cells: CellSet::empty(area), area, values: Vec::new(), by_value: OnceLock::new() }
    }

    pub fn cells(&self) -> &CellSet {
        &self.cells
    }

    #[inline]
    pub fn get(&self, index: usize) -> Option<i64> {
        self.cells.contains(index).then(|| self.values.get(index).copied().unwrap_or(0))
    }

    pub fn set(&mut self, index: usize, value: Option<i64>) {
        self.by_value.take();
        let Some(value) = value else { return self.cells.remove(index) };
        self.cells.insert(index);
        if value != 0 || !self.values.is_empty() {
            self.values.resize(self.area, 0);
            self.values[index] = value;
        }
    }

    /// Each cell that has it, with its value.
    pub fn iter(&self) -> impl Iterator<Item = (usize, i64)> + '_ {
        self.cells.iter().filter_map(|index| Some((index, self.get(index)?)))
    }

    /// The cells in which it has this value, rising. The first call after a change lists them all.
    pub fn with_value(&self, value: i64) -> &[usize] {
        let lists = self.by_value.get_or_init(|| {
            let mut lists = FxHashMap::<_, Vec<_>>::default();
            self.iter().for_each(|(index, value)| lists.entry(value).or_default().push(index));
            lists
        });
        lists.get(&value).map_or(&[], Vec::as_slice)
    }
}
