//! The turns and reflections of the board that leave the moves and the goal as they are.

use itertools::Itertools;
use rustc_hash::FxHashSet;

use crate::grid::{Cell, Dir};
use crate::meter::Reservation;
use crate::sorting::Ordered;

use super::{Counter, Map, PlanningTask, RelaxedReachability, Requirement, Stencil, SymbolSet};

/// The most operators that are compared.
const MAX_OPERATORS: usize = 50_000;

/// A move, by what it does.
type Signature<'c> = ((u64, &'c [Counter]), Vec<(u32, SymbolSet, Map)>);

/// Each symmetry but the identity, as the cell that each cell goes to.
pub fn symmetries(planning: &PlanningTask) -> Vec<Vec<u32>> {
    if !planning.goal.is_countable()
        || !planning.safe.is_countable()
        || planning.operator_weight() > 8 * MAX_OPERATORS
    {
        return Vec::new();
    }
    let reachable = planning.reachable();
    let signature = |operator| {
        let effects = planning.grounded(operator, reachable).map(|effect| {
            (
                effect.index as u32,
                effect.before,
                Map::new(effect.before, |symbol| effect.map.apply(symbol)),
            )
        });
        let Stencil { cost, counters, .. } = planning.stencil(operator);
        ((*cost, counters.as_slice()), effects.ordered().collect_vec())
    };
    let (mut signatures, mut memory) =
        (FxHashSet::<Signature>::default(), Reservation::new(&planning.meter));
    for signature in planning.operators(reachable).map(signature) {
        if memory.add(2 * size_of::<Signature>() + size_of_val(signature.1.as_slice())).is_err() {
            return Vec::new();
        }
        signatures.insert(signature);
    }
    let keeps_moves = |image: &[u32]| {
        let moved = |(index, before, map): &(u32, SymbolSet, Map)| {
            (image[*index as usize], *before, map.clone())
        };
        signatures.iter().all(|(terms, effects)| {
            planning.meter.spend(16 * effects.len()).is_ok()
                && signatures.contains(&(*terms, effects.iter().map(moved).ordered().collect()))
        })
    };
    let keeps_conditions = |image: &[u32]| {
        [&planning.goal, &planning.safe].iter().all(|it| keeps(it, reachable, image))
    };
    let images = (1..8).filter_map(|turn| image(planning, turn));
    images.filter(|image| keeps_conditions(image) && keeps_moves(image)).collect()
}

/// Whether a condition asks the same of each cell as of its image.
fn keeps(condition: &Requirement, reachable: &RelaxedReachability, image: &[u32]) -> bool {
    let Requirement { forbidden, constraints, .. } = condition;
    image.iter().map(|&other| other as usize).enumerate().all(|(index, other)| {
        reachable.at(index).iter().all(|symbol| {
            forbidden.contains(index, symbol) == forbidden.contains(other, symbol)
                && constraints.iter().all(|it| it.weight(index, symbol) == it.weight(other, symbol))
        })
    })
}

/// Turns the cells that can change about their own middle, if each lands on one like itself.
fn image(planning: &PlanningTask, turn: usize) -> Option<Vec<u32>> {
    let geometry = planning.geometry;
    let reachable = planning.reachable();
    let changing = || (0..geometry.area()).filter(|&index| reachable.at(index).len() > 1);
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
        image[index] = other.filter(|&other| reachable.at(other) == reachable.at(index))? as u32;
    }
    Some(image)
}
