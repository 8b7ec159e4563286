//! Reads the moves as exchanges of a token and a hole.

use std::collections::VecDeque;

use itertools::Itertools;
use smallvec::SmallVec;

use crate::analysis::{GroundEffect, GroundOperator, PlanningTask, RelaxedReachability, Symbol};
use crate::meter::Reservation;
use crate::solve::solver::NoAnswer;

/// With one token the plan is a shortest path, which on a board this large `path` or `search` finds sooner.
const LARGE_BOARD: usize = 1000;
/// For a pair of cells, its link, and its two arcs in the network.
const BYTES_PER_PAIR: usize = 160;

pub struct Exchanges {
    /// Whether each cell has a token at the start, and in the goal.
    pub tokens: Vec<bool>,
    wanted: Vec<bool>,
    pub links: Vec<Link>,
    /// The links that close odd cycles. Their moves make two tokens, or remove two.
    pub seams: Vec<Link>,
    _memory: Reservation,
}

#[derive(Clone, Copy)]
pub struct Link {
    pub ends: [usize; 2],
    /// The move for when the first end has a token, and for when it has none.
    pub moves: [GroundOperator; 2],
}

/// The moves between two cells, while it is not yet known what a token is.
struct Pair {
    ends: [u32; 2],
    /// Whether the moves find the cells in different states.
    is_mixed: bool,
    /// The cheapest move for each state of the first cell.
    moves: [Option<GroundOperator>; 2],
}

impl Exchanges {
    /// For each cell, 1 if its token must go, and -1 if it must get one.
    pub fn supply(&self) -> Vec<i32> {
        self.tokens
            .iter()
            .zip(&self.wanted)
            .map(|(&has, &wants)| i32::from(has) - i32::from(wants))
            .collect()
    }

    pub fn find(planning: &PlanningTask) -> Result<Self, NoAnswer> {
        if planning.stencils.iter().any(|stencil| stencil.writes().count() != 2) {
            return Err("some move does not change exactly two cells".into());
        }
        if !planning.lone_movers().is_empty() && planning.start.len() > LARGE_BOARD {
            return Err("one piece on a large board is a plain search".into());
        }
        let reachable = RelaxedReachability::coarse(planning);
        planning.meter.spend(4 * planning.start.len())?;
        let target = target(planning, &reachable)?;
        let mut memory = Reservation::new(&planning.meter);
        let (pairs, at_cell) = pairs(planning, &reachable, &mut memory)?;
        planning.meter.is_running()?;
        let inverted = colour(&pairs, &at_cell);
        let [tokens, wanted] = [&planning.start, &target].map(|board| {
            let is_token = |index| state(&reachable, index, board[index]) != inverted[index];
            (0..board.len()).map(is_token).collect()
        });
        let link = |Pair { ends, moves, .. }: Pair| match moves {
            [Some(a), Some(b)] if planning.cost(a) == planning.cost(b) => Ok(Link {
                ends: ends.map(|end| end as usize),
                moves: if inverted[ends[0] as usize] { [a, b] } else { [b, a] },
            }),
            _ => Err("some move cannot be taken back at the same cost"),
        };
        let (seams, links): (Vec<_>, Vec<_>) = pairs.into_iter().partition(|pair| {
            let [a, b] = pair.ends.map(|end| inverted[end as usize]);
            (a == b) != pair.is_mixed
        });
        let all = |pairs: Vec<Pair>| pairs.into_iter().map(link).collect::<Result<_, _>>();
        Ok(Self { tokens, wanted, links: all(links)?, seams: all(seams)?, _memory: memory })
    }
}

/// Which of its two symbols a cell holds.
fn state(reachable: &RelaxedReachability, index: usize, symbol: Symbol) -> bool {
    reachable.at(index).first() != Some(symbol)
}

/// The one board that meets the goal.
fn target(
    planning: &PlanningTask,
    reachable: &RelaxedReachability,
) -> Result<Vec<Symbol>, &'static str> {
    let symbol = |index| match reachable.at(index) {
        symbols if symbols.len() > 2 => Err("some cell can hold more than two different tiles"),
        symbols => {
            planning.goal.permitted(index, symbols).only().ok_or("the goal is not one fixed grid")
        }
    };
    (0..planning.start.len()).map(symbol).collect()
}

type PairsAtCell = Vec<SmallVec<[u32; 4]>>;

fn pairs(
    planning: &PlanningTask,
    reachable: &RelaxedReachability,
    memory: &mut Reservation,
) -> Result<(Vec<Pair>, PairsAtCell), NoAnswer> {
    let mut pairs = Vec::<Pair>::new();
    let mut at_cell = vec![SmallVec::new(); planning.start.len()];
    // The state that a move needs a cell in, if it then turns the cell over.
    let needs = |effect: GroundEffect| {
        let symbol = effect.before.only().filter(|&symbol| effect.map.apply(symbol) != symbol)?;
        Some((effect.index as u32, state(reachable, effect.index, symbol)))
    };
    for operator in planning.operators(reachable) {
        let Some((Some(a), Some(b))) =
            planning.grounded(operator, reachable).map(needs).collect_tuple()
        else {
            return Err("some move is not just an exchange between two cells".into());
        };
        let ((first, own_state), (second, other_state)) = (a.min(b), a.max(b));
        let is_mixed = own_state != other_state;
        planning.meter.spend(at_cell[first as usize].len())?;
        let known = at_cell[first as usize]
            .iter()
            .copied()
            .find(|&pair| pairs[pair as usize].ends == [first, second]);
        memory.add(if known.is_none() { BYTES_PER_PAIR } else { 0 })?;
        let pair = known.unwrap_or_else(|| {
            [first, second]
                .into_iter()
                .for_each(|end| at_cell[end as usize].push(pairs.len() as u32));
            pairs.push(Pair { ends: [first, second], is_mixed, moves: [None; 2] });
            pairs.len() as u32 - 1
        });
        let pair = &mut pairs[pair as usize];
        if pair.is_mixed != is_mixed {
            return Err("two cells can be turned over whether they are alike or not".into());
        }
        let cheapest = &mut pair.moves[usize::from(own_state)];
        if cheapest.is_none_or(|known| planning.cost(operator) < planning.cost(known)) {
            *cheapest = Some(operator);
        }
    }
    Ok((pairs, at_cell))
}

/// The cells whose states must be inverted for the moves of a spanning forest to find one token and
/// one hole each. Without odd cycles, all other moves then do too.
fn colour(pairs: &[Pair], at_cell: &PairsAtCell) -> Vec<bool> {
    let (mut colours, mut pending) = (vec![None; at_cell.len()], VecDeque::new());
    for root in 0..at_cell.len() {
        pending.extend(colours[root].is_none().then_some((root, false)));
        colours[root].get_or_insert(false);
        while let Some((cell, colour)) = pending.pop_front() {
            for pair in at_cell[cell].iter().map(|&pair| &pairs[pair as usize]) {
                let other = (pair.ends[0] ^ pair.ends[1]) as usize ^ cell;
                if colours[other].is_none() {
                    pending.push_back((other, *colours[other].insert(colour == pair.is_mixed)));
                }
            }
        }
    }
    colours.into_iter().flatten().collect()
}
