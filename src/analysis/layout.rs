use super::{Symbol, SymbolSet, Vars};

/// One cell's change.
#[derive(Clone, Copy, Debug)]
pub struct Edit {
    pub index: u32,
    pub old: Symbol,
    pub new: Symbol,
}

/// A position as symbols, which also lists the cells of some of them.
#[derive(Clone, Debug)]
pub struct Layout {
    symbols: Vec<Symbol>,
    pub vars: Vars,
    listed: SymbolSet,
    /// Rising, so that the order of moves depends on the position alone.
    cells: Vec<Vec<u32>>,
}

impl Layout {
    pub fn new(board: &[Symbol], vars: &[i64], listed: SymbolSet) -> Self {
        let lists = listed.iter().last().map_or(0, |last| usize::from(last) + 1);
        let cells = vec![Vec::new(); lists];
        let mut layout = Self { symbols: board.to_vec(), vars: vars.into(), listed, cells };
        layout.load(board);
        layout
    }

    pub fn listed(&self) -> SymbolSet {
        self.listed
    }

    /// Replaces the whole board.
    pub fn load(&mut self, board: &[Symbol]) {
        self.symbols.copy_from_slice(board);
        self.cells.iter_mut().for_each(Vec::clear);
        for (index, &symbol) in
            board.iter().enumerate().filter(|(_, symbol)| self.listed.contains(**symbol))
        {
            self.cells[usize::from(symbol)].push(index as u32);
        }
    }

    #[inline]
    pub fn symbols(&self) -> &[Symbol] {
        &self.symbols
    }

    /// The cells of a listed symbol.
    #[inline]
    pub fn cells(&self, symbol: Symbol) -> &[u32] {
        &self.cells[usize::from(symbol)]
    }

    /// Leaves cells out of a symbol's list until the next `load`, so that no move starts there.
    pub fn narrow(&mut self, symbol: Symbol, keep: impl FnMut(&u32) -> bool) {
        self.cells[usize::from(symbol)].retain(keep);
    }

    /// Writes a cell, and returns what it held.
    #[inline]
    pub fn set(&mut self, index: u32, new: Symbol) -> Symbol {
        let old = std::mem::replace(&mut self.symbols[index as usize], new);
        if self.listed.contains(old) {
            let cells = &mut self.cells[usize::from(old)];
            if let Some(last) = cells.pop().filter(|&last| last != index) {
                cells.remove(cells.partition_point(|&cell| cell < index));
                cells.push(last);
            }
        }
        if self.listed.contains(new) {
            let cells = &mut self.cells[usize::from(new)];
            if cells.last().is_none_or(|&last| last < index) {
                cells.push(index);
            } else {
                cells.insert(cells.partition_point(|&cell| cell < index), index);
            }
        }
        old
    }

    #[inline]
    pub fn apply(&mut self, edits: &[Edit]) {
        for edit in edits {
            self.set(edit.index, edit.new);
        }
    }

    #[inline]
    pub fn revert(&mut self, edits: &[Edit]) {
        for edit in edits {
            self.set(edit.index, edit.old);
        }
    }
}
