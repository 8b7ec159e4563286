//! `push`: puzzles in which one walker takes pieces home one at a time, by pushing, pulling or
//! anything else. It finds plans on levels that are far too large for `search`, and proves nothing.
//!
//! `reading` makes a `Warehouse` of the stencils. `packing` finds an order in which to fill the homes,
//! `fess` searches by it, and `walks` turns what that finds into moves.

mod dead_ends;
mod features;
mod fess;
mod floor;
mod journeys;
mod matching;
mod packing;
mod reading;
mod roles;
mod walks;
mod warehouse;

use itertools::Itertools;

use crate::meter::Exhausted;
use crate::sorting::Ordered;

use super::solver::NoAnswer;
use super::{Attempt, Task, side_by_side};
use features::Guide;
use fess::{Fess, Style};
use floor::Floor;
use matching::Matching;
use reading::Reading;
use warehouse::{Piece, Position, Warehouse};

/// The steps of one share of a round, in units of `Options::patience`.
const TURN: usize = 500;
/// Of each rival. They keep two cores busy.
const SHARES: [usize; 3] = [2, 1, 1];
/// It gives up after so many rounds where more are unlikely to help: where there are rules that a warehouse leaves out, or the pieces can stand in few ways.
const BRIEF_ROUNDS: usize = 50;
const FEW_ARRANGEMENTS: f64 = 5e7;

/// The units of work that it leaves to the others first. Small levels then get a cheapest plan, or a proof.
const DEFERRAL: usize = 250;

pub async fn solve(task: &Task<'_>) -> Result<Attempt, NoAnswer> {
    let planning = task.plan_stencils()?;
    if task.wants_cheapest() {
        return Err("it does not prove a plan cheapest".into());
    }
    task.defer(DEFERRAL).await;
    let Reading { warehouse, is_whole, memory: _memory } = Reading::new(planning)?;
    task.begin()?;
    task.set_confident(true).await;
    task.enter("pushing");
    let is_brief = !is_whole || warehouse.arrangements() < FEW_ARRANGEMENTS;
    let rounds = if is_brief { BRIEF_ROUNDS } else { usize::MAX };
    let failure = || NoAnswer::GaveUp("`push` found no plan".into());
    let ending = ending(&warehouse).ok_or_else(failure)?;
    let way = search(&warehouse, &warehouse.reversed(ending), task, rounds).await?;
    let plan = walks::plan(&warehouse, &way.ok_or_else(failure)?, &task.meter)?;
    let plan = plan.ok_or_else(failure)?;
    Ok(Attempt::plan(planning, plan, false))
}

/// A home for each piece that it can get to.
fn ending(warehouse: &Warehouse) -> Option<Vec<Piece>> {
    let reversed = warehouse.reversed(Vec::new());
    let (mut backward, mut matching) = (Floor::new(&reversed), Matching::default());
    backward.survey();
    let reach = dead_ends::reach(&backward, &warehouse.homes);
    warehouse.pieces.iter().all(|&it| matching.add(reach[warehouse.spot(it)])).then_some(())?;
    let squares = warehouse.homes.iter().map(|it| it.square).dedup().collect_vec();
    let ends = warehouse.pieces.iter().zip(matching.places());
    Some(ends.map(|(piece, place)| piece.at(squares[place])).ordered().collect())
}

/// The positions from the start to the end. Two searches go forward and one goes backward to meet them.
async fn search(
    warehouse: &Warehouse,
    reversed: &Warehouse,
    task: &Task<'_>,
    rounds: usize,
) -> Result<Option<Vec<Position>>, Exhausted> {
    let meter = &task.meter;
    let guide =
        Guide::new(warehouse, reversed, &packing::stages(warehouse, reversed, meter)?, meter)?;
    let unpacked = [Vec::new(), warehouse.pieces.clone()];
    let back_guide = Guide::new(reversed, warehouse, &unpacked, meter)?;
    let mut rivals = [
        Fess::new(warehouse, reversed, &guide, Style::Roomy, meter),
        Fess::new(warehouse, reversed, &guide, Style::Dogged, meter),
        Fess::new(reversed, warehouse, &back_guide, Style::Roomy, meter),
    ];
    for _ in 0..rounds {
        task.pause().await;
        let steps = TURN * task.options.patience.max(1);
        let turn = |(rival, share): (&mut Fess, usize)| rival.run(share * steps, meter);
        let outcomes =
            side_by_side(rivals.iter_mut().zip(SHARES), task.options.threads, turn, |_| false);
        let fresh = rivals.each_mut().map(|it| std::mem::take(&mut it.fresh));
        task.note(fresh.iter().map(Vec::len).sum());
        let are_out: Vec<_> = outcomes.into_iter().try_collect()?;
        let [forward @ .., backward] = &rivals;
        let ways = forward.iter().zip(&fresh).map(|(forward, own)| {
            forward.won().or_else(|| meet(forward, backward, own.iter().chain(&fresh[2])))
        });
        let backward_win = backward.won().map(|way| way.into_iter().rev().collect());
        if let Some(way) = ways.chain([backward_win]).flatten().min_by_key(Vec::len) {
            return Ok(Some(way));
        }
        // With homes to spare, the backward search has started from only one of the endings.
        let is_only_ending = warehouse.homes.len() == warehouse.pieces.len();
        if are_out[..2 + usize::from(is_only_ending)].contains(&true) {
            break;
        }
    }
    Ok(None)
}

/// A way through one of these positions that both searches have come to.
fn meet<'k>(
    forward: &Fess,
    backward: &Fess,
    keys: impl Iterator<Item = &'k u64>,
) -> Option<Vec<Position>> {
    let mut shared = keys.filter_map(|&key| Some((forward.node(key)?, backward.node(key)?)));
    let (there, back) = shared.next()?;
    let rest = backward.way(back).into_iter().rev().skip(1);
    Some(forward.way(there).into_iter().chain(rest).collect())
}
