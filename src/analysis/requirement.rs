use std::ops::RangeInclusive;

use crate::grid::{CellSet, Dir};

use super::{Symbol, SymbolSet};

/// What a position must satisfy: all of these parts.
#[derive(Clone, Debug)]
pub struct Requirement {
    /// No cell is in this.
    pub forbidden: Region,
    pub constraints: Vec<LinearConstraint>,
    pub separations: Vec<Separation>,
    /// If there are any, no cell is in one of these either. They are part of the rest.
    pub alternatives: Vec<Region>,
    /// There is more to it, which only a program can test.
    pub has_rest: bool,
}

/// A set in which a cell's membership depends only on what it holds: for each symbol, the cells
/// that are members while they hold it.
#[derive(Clone, Debug, PartialEq)]
pub struct Region(Vec<CellSet>);

/// A weighted sum of the sizes of regions lies in a range.
#[derive(Clone, Debug)]
pub struct LinearConstraint {
    pub terms: Vec<(i64, Region)>,
    pub range: RangeInclusive<i64>,
}

/// No path leads from a cell of `start` to one of `end`, with all the cells between them in `through`.
#[derive(Clone, Debug)]
pub struct Separation {
    pub start: Region,
    pub end: Region,
    pub through: Region,
    pub dirs: Vec<Dir>,
}

impl Requirement {
    /// The condition that always holds.
    pub fn new(symbols: usize, area: usize) -> Self {
        Self::forbidding(Region::new(symbols, |_| CellSet::empty(area)))
    }

    /// The condition that no cell is in a region.
    pub fn forbidding(forbidden: Region) -> Self {
        let (constraints, separations, alternatives) = Default::default();
        Self { forbidden, constraints, separations, alternatives, has_rest: false }
    }

    pub fn forbid(&mut self, region: &Region) {
        self.forbidden =
            Region(std::mem::take(&mut self.forbidden.0)).joined(region, CellSet::union);
    }

    /// Both conditions. Only one list of alternatives is kept, and the other is part of the rest.
    pub fn and(mut self, other: Self) -> Self {
        self.forbid(&other.forbidden);
        self.constraints.extend(other.constraints);
        self.separations.extend(other.separations);
        self.has_rest |= other.has_rest;
        if self.alternatives.is_empty() {
            Self { alternatives: other.alternatives, ..self }
        } else {
            self
        }
    }

    /// Whether `forbidden` and `constraints` say it all.
    pub fn is_countable(&self) -> bool {
        !self.has_rest && self.separations.is_empty()
    }

    /// What is forbidden in each of the alternatives.
    pub fn cases(&self) -> impl Iterator<Item = Region> {
        let each =
            self.alternatives.iter().map(|it| it.clone().joined(&self.forbidden, CellSet::union));
        each.chain(self.alternatives.is_empty().then(|| self.forbidden.clone()))
    }

    /// Those of `symbols` that a cell may hold.
    #[inline]
    pub fn permitted(&self, index: usize, symbols: SymbolSet) -> SymbolSet {
        symbols.filter(|symbol| !self.forbidden.contains(index, symbol))
    }
}

impl Region {
    pub fn new(symbols: usize, cells: impl FnMut(Symbol) -> CellSet) -> Self {
        Self((0..symbols as Symbol).map(cells).collect())
    }

    #[inline]
    pub fn contains(&self, index: usize, symbol: Symbol) -> bool {
        self.0[usize::from(symbol)].contains(index)
    }

    pub fn cells(&self, symbol: Symbol) -> &CellSet {
        &self.0[usize::from(symbol)]
    }

    pub fn insert(&mut self, index: usize, symbol: Symbol) {
        self.0[usize::from(symbol)].insert(index);
    }

    /// The symbols that make some cell a member.
    pub fn symbols(&self) -> SymbolSet {
        (0..self.0.len() as Symbol).filter(|&symbol| !self.cells(symbol).is_empty()).collect()
    }

    /// Those symbols, if each makes a cell a member wherever it is.
    pub fn whole_symbols(&self) -> Option<SymbolSet> {
        Some(self.symbols()).filter(|symbols| {
            symbols.iter().all(|symbol| self.cells(symbol).clone().complement().is_empty())
        })
    }

    /// The cells of a board that are members.
    pub fn members(&self, board: &[Symbol]) -> impl Iterator<Item = usize> {
        let relevant = if self.symbols().is_empty() { 0 } else { board.len() };
        (0..relevant).filter(|&index| self.contains(index, board[index]))
    }

    pub fn size(&self, board: &[Symbol]) -> usize {
        self.members(board).count()
    }

    /// Its union or intersection with another.
    pub fn joined(self, other: &Self, join: fn(CellSet, &CellSet) -> CellSet) -> Self {
        self.map(|symbol, cells| join(cells, other.cells(symbol)))
    }

    /// Replaces each symbol's cells.
    pub fn map(self, change: impl Fn(Symbol, CellSet) -> CellSet) -> Self {
        Self((0..=Symbol::MAX).zip(self.0).map(|(symbol, cells)| change(symbol, cells)).collect())
    }
}

impl LinearConstraint {
    /// What one cell adds to the sum.
    #[inline]
    pub fn weight(&self, index: usize, symbol: Symbol) -> i64 {
        self.terms
            .iter()
            .map(|(weight, region)| weight * i64::from(region.contains(index, symbol)))
            .sum()
    }

    pub fn sum(&self, board: &[Symbol]) -> i64 {
        self.terms.iter().map(|(weight, region)| weight * region.size(board) as i64).sum()
    }

    /// How far a sum is from the range.
    pub fn gap(&self, sum: i64) -> u64 {
        self.range.start().saturating_sub(sum).max(sum.saturating_sub(*self.range.end())).max(0)
            as u64
    }
}
