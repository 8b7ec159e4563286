use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use crate::engine::{Frame, Puzzle};
use crate::grid::{Content, KindSet, Part, Tile};
use crate::meter::Meter;
use crate::model::{Members, Read};

use super::{OFF, Symbol, SymbolSet, TileEquivalence};

/// Numbers everything that a cell of one puzzle can hold. Each part of a rigid body is a symbol
/// of its own, so a body's move is a stencil like any other, and like bodies are the same.
#[derive(Clone, Debug, Default)]
pub struct Alphabet {
    pub equivalence: TileEquivalence,
    contents: IndexSet<Content, FxBuildHasher>,
    by_kind: Vec<SymbolSet>,
    pub all: SymbolSet,
    /// The parts of bodies of several cells.
    pub parts: SymbolSet,
}

impl Alphabet {
    /// The alphabet and the starting board in it, unless there are too many symbols.
    pub fn new(puzzle: &Puzzle, meter: &Meter) -> Option<(Self, Vec<Symbol>)> {
        let model = &puzzle.model;
        let board = &puzzle.start.board;
        let by_kind = vec![SymbolSet::default(); model.kinds.len()];
        let mut alphabet =
            Self { equivalence: TileEquivalence::new(puzzle), by_kind, ..Self::default() };
        let mut named = KindSet::default();
        model.visit_rules(&mut |part| {
            if let (Some(Read::Members(kinds)), _) = part.operands() {
                named = named | kinds;
            }
        });
        let mut plain = vec![None; model.kinds.len()];
        for kind in model.all_kinds().iter() {
            if let Members::One(tile) = model.kind(kind).members {
                plain[kind.index()] = Some(alphabet.add(tile.into())?);
            } else if named.contains(kind) {
                let values = puzzle.scope(&mut Frame::default()).values(kind).ok()?;
                for value in values {
                    alphabet.add(Tile::new(kind, value).into())?;
                }
            }
        }
        let mut start = vec![0; board.tiles().len()];
        for (index, symbol) in meter.paced(1, start.iter_mut().enumerate()) {
            let content = board.content(index);
            *symbol = match plain[content.tile.kind().index()] {
                Some(symbol) if content.part == Part::LOOSE => symbol,
                _ => alphabet.add(content)?,
            };
        }
        Some((alphabet, start))
    }

    fn add(&mut self, content: Content) -> Option<Symbol> {
        if let Some(known) = self.symbol(content) {
            return Some(known);
        }
        let content = self.equivalence.typical(content);
        let symbol = Some(self.contents.len() as Symbol).filter(|&next| next != OFF)?;
        self.contents.insert(content);
        self.all.insert(symbol);
        self.by_kind[content.tile.kind().index()].insert(symbol);
        if content.part != Part::LOOSE {
            self.parts.insert(symbol);
        }
        Some(symbol)
    }

    pub fn len(&self) -> usize {
        self.contents.len()
    }

    pub fn symbol(&self, content: Content) -> Option<Symbol> {
        self.contents.get_index_of(&self.equivalence.typical(content)).map(|it| it as Symbol)
    }

    pub fn content(&self, symbol: Symbol) -> Content {
        self.contents[usize::from(symbol)]
    }

    pub fn of_kinds(&self, kinds: KindSet) -> SymbolSet {
        kinds.iter().map(|kind| self.by_kind[kind.index()]).collect()
    }

    /// The symbols of a tile, whether loose or in a body.
    pub fn of_tile(&self, tile: Tile) -> SymbolSet {
        self.by_kind[tile.kind().index()].filter(|symbol| self.content(symbol).tile == tile)
    }
}
