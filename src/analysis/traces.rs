//! Keeps stencils from one board to the next. Tracing knows nothing of where the tiles are, so what it
//! has found holds for every board that has the same symbols and is alike in all else.

use itertools::Itertools;

use crate::engine::Puzzle;
use crate::grid::{Dir, KindSet, Tile};
use crate::ir::Ir;
use crate::meter::Meter;

use super::trace::{Stencils, Tracer};
use super::{Alphabet, Gap, Map, OFF, Stencil, Symbol};

/// The most that are kept.
const CAPACITY: usize = 32;

/// Of puzzles of one model, the oldest first.
#[derive(Default)]
pub struct Traces(Vec<Trace>);

struct Trace {
    puzzle: Puzzle,
    symbols: Vec<Meaning>,
    stencils: Vec<Stencil>,
}

/// All that the rules can tell of a symbol: its tile, or else what like tiles share, and the steps to the
/// other parts of its body.
type Meaning = (Result<Vec<bool>, Tile>, Vec<Dir>);

impl Traces {
    pub(super) fn stencils(
        &mut self,
        puzzle: &Puzzle,
        ir: &Ir,
        alphabet: &Alphabet,
        meter: &Meter,
    ) -> Result<Stencils, Gap> {
        let meaning = |symbol| -> Meaning {
            let content = alphabet.content(symbol);
            let tile =
                alphabet.equivalence.signature(content.tile).map(Vec::from).ok_or(content.tile);
            (tile, puzzle.shapes.fellows(content.part).map(|it| it.1).collect())
        };
        let symbols = alphabet.all.iter().map(meaning).collect_vec();
        if let Some(stencils) = self.0.iter().rev().find_map(|it| it.reused(puzzle, &symbols))
            && let Ok(memory) = meter.reserve(stencils.iter().map(Stencil::bytes).sum())
        {
            return Ok(Stencils { stencils, gaps: Vec::new(), memory });
        }
        let traced = Tracer::new(puzzle, ir, alphabet, meter).stencils()?;
        if traced.gaps.is_empty() && meter.is_running().is_ok() {
            self.0.drain(..usize::from(self.0.len() == CAPACITY));
            self.0.push(Trace {
                puzzle: puzzle.clone(),
                symbols,
                stencils: traced.stencils.clone(),
            });
        }
        Ok(traced)
    }
}

impl Trace {
    /// Its stencils in the symbols of another puzzle, if they are that one's too.
    fn reused(&self, puzzle: &Puzzle, symbols: &[Meaning]) -> Option<Vec<Stencil>> {
        (symbols.len() == self.symbols.len() && is_alike(&self.puzzle, puzzle)).then_some(())?;
        let places = |from: &[Meaning], to: &[Meaning]| {
            from.iter()
                .map(|it| Some(to.iter().position(|own| own == it)? as Symbol))
                .collect::<Option<Vec<_>>>()
        };
        let (new, old) = (places(&self.symbols, symbols)?, places(symbols, &self.symbols)?);
        let by = |places: &[Symbol], symbol| {
            if symbol == OFF { OFF } else { places[usize::from(symbol)] }
        };
        let mut stencils = self.stencils.clone();
        for effect in stencils.iter_mut().flat_map(|it| &mut it.effects) {
            effect.allowed = effect.allowed.iter().map(|it| by(&new, it)).collect();
            effect.map = Map::new(effect.allowed, |it| by(&new, effect.map.apply(by(&old, it))));
        }
        Some(stencils)
    }
}

/// Of the board, tracing asks only whether a kind has no tile, one or more.
fn is_alike(a: &Puzzle, b: &Puzzle) -> bool {
    let count = |puzzle: &Puzzle, kind| puzzle.start.board.count(KindSet::of(kind)).min(2);
    a.differs_only_in_tiles(b)
        && a.model.all_kinds().iter().all(|kind| count(a, kind) == count(b, kind))
}
