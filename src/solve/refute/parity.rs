//! Permutation parity. When every move exchanges one gap with a tile an odd number of steps away,
//! and all tiles differ, each move flips both the parity of their order and the gap's colour on a
//! chessboard.
//!
//! So the sum of the two parities never changes, and it is even when every tile is at home. The premises:
//! each tile that moves is there once and has one home, and the board has a chessboard colouring, which
//! one that wraps has only if both its sides are even.

use itertools::Itertools;

use crate::analysis::{PlanningTask, Stencil, Symbol, SymbolSet};

pub fn refute(planning: &PlanningTask) -> Option<String> {
    let (movers, geometry) = (planning.changing(), planning.geometry);
    let is_bipartite = !geometry.wrapping || geometry.rows % 2 == 0 && geometry.cols % 2 == 0;
    if !is_bipartite || movers.iter().any(|symbol| planning.count(symbol) != 1) {
        return None;
    }
    let exchanges: Vec<_> = planning.stencils.iter().map(exchange).collect::<Option<_>>()?;
    let gap = movers.iter().find(|symbol| exchanges.iter().all(|pair| pair.contains(symbol)))?;
    let cells = planning.start.iter().positions(|&symbol| movers.contains(symbol)).collect_vec();
    // For each of those cells, the place among them of the cell where its tile must end.
    let home = |&cell: &usize| {
        cells
            .iter()
            .positions(|&other| !planning.goal.forbidden.contains(other, planning.start[cell]))
            .exactly_one()
            .ok()
    };
    let mut homes: Vec<usize> = cells
        .iter()
        .map(home)
        .collect::<Option<_>>()
        .filter(|homes: &Vec<_>| homes.iter().all_unique())?;
    let start = cells.iter().position(|&cell| planning.start[cell] == gap)?;
    let mut flips = (geometry.cell(cells[start]) - geometry.cell(cells[homes[start]])).length();
    for place in 0..homes.len() {
        while homes[place] != place {
            let other = homes[place];
            homes.swap(place, other);
            flips += 1;
        }
    }
    (flips % 2 == 1).then(|| {
        format!(
            "each move exchanges {} with a neighbour, so it can be home only after \
                 an even number of exchanges among the rest; this board needs an odd number",
            planning.names(SymbolSet::of(gap))
        )
    })
}

/// The two symbols that a stencil exchanges across an odd distance, if that is all that it does.
fn exchange(stencil: &Stencil) -> Option<[Symbol; 2]> {
    let (a, b) = stencil.writes().collect_tuple()?;
    let (first, second) = (a.allowed.only()?, b.allowed.only()?);
    (a.map.apply(first) == second
        && b.map.apply(second) == first
        && (a.offset - b.offset).length() % 2 == 1)
        .then_some([first, second])
}
