//! Turns journeys into moves, as few for each as can be.

use std::collections::VecDeque;
use std::collections::hash_map::Entry;

use rustc_hash::FxHashMap;

use crate::analysis::GroundOperator;
use crate::meter::{Exhausted, Meter};

use super::floor::{Flood, Floor};
use super::warehouse::{Piece, Position, Square, Warehouse};

/// The work of looking at one place of the piece and the walker.
const STEPS_PER_STATE: usize = 16;

/// The moves through positions that are one journey apart, and then to an exit.
pub fn plan(
    warehouse: &Warehouse,
    way: &[Position],
    meter: &Meter,
) -> Result<Option<Vec<GroundOperator>>, Exhausted> {
    let floor = &mut Floor::new(warehouse);
    let (mut plan, mut walker, mut flood) =
        (Vec::new(), warehouse.entries[0], Flood::new(warehouse));
    for (at, now) in way.iter().enumerate() {
        let next = way.get(at + 1).unwrap_or(now);
        let moved = |from: &Position, to: &Position| {
            from.pieces.iter().find(|it| !to.pieces.contains(it)).copied()
        };
        // The last walk moves no piece. Where only the walker's region changes, any one may have moved.
        let ends = moved(now, next).zip(moved(next, now));
        let ends =
            ends.map_or_else(|| now.pieces.iter().map(|&it| (it, it)).collect(), |it| vec![it]);
        floor.place(&next.pieces);
        flood.fill(floor, next.walker);
        let is_there = |square| {
            flood.contains(square) && (at + 1 < way.len() || warehouse.exits.contains(&square))
        };
        let mut found = None;
        for (piece, end) in ends {
            floor.place(&now.pieces);
            floor.set(piece.square, false);
            found = shortest(floor, (piece, walker), |it| it.0 == end && is_there(it.1), meter)?;
            if found.is_some() {
                break;
            }
        }
        let Some((moves, landing)) = found else { return Ok(None) };
        plan.extend(moves.into_iter().rev());
        walker = landing;
    }
    Ok(Some(plan))
}

/// Breadth-first search with one piece. Returns the moves last first, and where the walker ends.
fn shortest(
    floor: &Floor,
    start: (Piece, Square),
    is_end: impl Fn((Piece, Square)) -> bool,
    meter: &Meter,
) -> Result<Option<(Vec<GroundOperator>, Square)>, Exhausted> {
    let (mut open, mut parents) = (VecDeque::from([start]), FxHashMap::from_iter([(start, None)]));
    while let Some(state @ (piece, walker)) = open.pop_front() {
        meter.spend(STEPS_PER_STATE)?;
        if is_end(state) {
            let back = std::iter::successors(parents[&state], |(before, _)| parents[before]);
            return Ok(Some((back.map(|it| it.1).collect(), walker)));
        }
        let (steps, shoves) = (floor.warehouse.moves(walker), floor.warehouse.shoves(piece));
        let steps = steps.filter(|&(to, _)| to != piece.square && floor.is_free(to));
        let shoves = shoves.iter().filter(|it| it.stance == walker && floor.has_room(it));
        let steps = steps.map(|(to, operator)| ((piece, to), operator));
        for (next, operator) in
            steps.chain(shoves.map(|it| ((piece.at(it.to), it.landing), it.operator)))
        {
            if let Entry::Vacant(entry) = parents.entry(next) {
                entry.insert(Some((state, operator)));
                open.push_back(next);
            }
        }
    }
    Ok(None)
}
