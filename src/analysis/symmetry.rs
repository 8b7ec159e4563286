//! The turns and reflections of the board that leave the moves and the goal as they are.

use itertools::Itertools;
use rustc_hash::FxHashSet;

use crate::grid::{Cell, Dir};
use crate::meter::Held;
use crate::sorting::Ordered;

use super::{Compiled, Counter, Map, Possible, Requirement, Stencil, SymbolSet};

/// The most placements that are compared.
const MAX_PLACEMENTS: usize = 50_000;

/// A move, by what it does.
type Deed<'c> = ((u64, &'c [Counter]), Vec<(u32, SymbolSet, Map)>);

/// Each symmetry but the identity, as the cell that each cell goes to.
pub fn symmetries(compiled: &Compiled) -> Vec<Vec<u32>> {
    if !compiled.goal.is_countable()
        || !compiled.safe.is_countable()
        || compiled.start.len() * compiled.stencils.len() > 8 * MAX_PLACEMENTS
    {
        return Vec::new();
    }
    let possible = compiled.possible();
    let deed = |placement| {
        let touches = compiled.grounded(placement, possible).map(|touch| {
            (
                touch.index as u32,
                touch.before,
                Map::new(touch.before, |symbol| touch.map.apply(symbol)),
            )
        });
        let Stencil { cost, counters, .. } = compiled.stencil(placement);
        ((*cost, counters.as_slice()), touches.ordered().collect_vec())
    };
    let (mut deeds, mut held) = (FxHashSet::<Deed>::default(), Held::new(&compiled.meter));
    for deed in compiled.placements(possible).map(deed) {
        if held.add(2 * size_of::<Deed>() + size_of_val(deed.1.as_slice())).is_err() {
            return Vec::new();
        }
        deeds.insert(deed);
    }
    let keeps_moves = |image: &[u32]| {
        let moved = |(index, before, map): &(u32, SymbolSet, Map)| {
            (image[*index as usize], *before, map.clone())
        };
        deeds.iter().all(|(terms, touches)| {
            compiled.meter.spend(16 * touches.len()).is_ok()
                && deeds.contains(&(*terms, touches.iter().map(moved).ordered().collect()))
        })
    };
    let keeps_conditions = |image: &[u32]| {
        [&compiled.goal, &compiled.safe].iter().all(|it| keeps(it, possible, image))
    };
    let images = (1..8).filter_map(|turn| image(compiled, turn));
    images.filter(|image| keeps_conditions(image) && keeps_moves(image)).collect()
}

/// Whether a condition asks the same of each cell as of its image.
fn keeps(condition: &Requirement, possible: &Possible, image: &[u32]) -> bool {
    let Requirement { forbidden, tallies, .. } = condition;
    image.iter().map(|&other| other as usize).enumerate().all(|(index, other)| {
        possible.at(index).iter().all(|symbol| {
            forbidden.contains(index, symbol) == forbidden.contains(other, symbol)
                && tallies.iter().all(|it| it.weight(index, symbol) == it.weight(other, symbol))
        })
    })
}

/// Turns the cells that can change about their own middle, if each lands on one like itself.
fn image(compiled: &Compiled, turn: usize) -> Option<Vec<u32>> {
    let geometry = compiled.geometry;
    let possible = compiled.possible();
    let changing = || (0..geometry.area()).filter(|&index| possible.at(index).len() > 1);
    let middle = |coordinate: fn(Cell) -> i32| {
        changing()
            .map(|index| coordinate(geometry.cell(index)))
            .minmax()
            .into_option()
            .map(|(low, high)| low + high)
    };
    // In half cells, since the middle may lie between two.
    let centre = Cell::new(middle(|cell| cell.row)?, middle(|cell| cell.col)?);
    let mut image: Vec<u32> = (0..geometry.area() as u32).collect();
    for index in changing() {
        let cell = geometry.cell(index);
        let turned = centre + Dir::images(Cell::new(2 * cell.row, 2 * cell.col) - centre)[turn];
        let other = geometry
            .index(Cell::new(turned.row / 2, turned.col / 2))
            .filter(|_| (turned.row | turned.col) % 2 == 0);
        image[index] = other.filter(|&other| possible.at(other) == possible.at(index))? as u32;
    }
    Some(image)
}
