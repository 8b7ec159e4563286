//! The truth about a tiny puzzle, from the engine alone.

use std::cmp::Reverse;
use std::collections::{BTreeSet, BinaryHeap};

use rustc_hash::{FxHashMap, FxHashSet};

use crate::engine::{Game, Move, Puzzle};
use crate::format::board_text;
use crate::grid::Content;
use crate::model::{Marking, View};
use crate::solve::{Options, Task};

const MAX_POSITIONS: usize = 1500;

pub struct Truth {
    /// Of the plans within the limit.
    pub cheapest: Option<u64>,
    /// The positions first reached at each depth.
    pub counts: Vec<usize>,
    /// The boards that win within the limit.
    pub boards: BTreeSet<String>,
}

type Key = (Vec<Content>, (Vec<i64>, Vec<Vec<Marking>>), BTreeSet<Move>);

impl Truth {
    /// Unless there are too many positions, or the spec fails to evaluate in one.
    pub fn of(puzzle: &Puzzle) -> Option<Self> {
        let mut games = vec![(Game::new(puzzle), 0)];
        let mut numbers = FxHashMap::from_iter([(key(&games[0].0), 0)]);
        let (mut edges, mut is_won) = (Vec::new(), Vec::new());
        while let Some((mut game, depth)) = games.get(edges.len()).cloned() {
            let mut leaving = Vec::new();
            game.each_move(|after, _, cost| {
                let number = *numbers.entry(key(after)).or_insert(games.len());
                games.extend((number == games.len()).then(|| (after.clone(), depth + 1)));
                leaving.push((number, cost));
            })
            .ok()?;
            edges.push(leaving);
            is_won.push(game.is_won().ok()?);
            (games.len() <= MAX_POSITIONS).then_some(())?;
        }
        let equivalence = Task::new(puzzle, &Options::default()).equivalence();
        let mut seen = FxHashSet::default();
        let mut counts = Vec::new();
        for (game, depth) in &games {
            let (board, vars, spent) = key(game);
            if seen.insert((
                Vec::from_iter(board.into_iter().map(|content| equivalence.typical(content))),
                vars,
                spent,
            )) {
                counts.resize(depth + 1, 0);
                counts[*depth] += 1;
            }
        }
        let wins = games
            .iter()
            .zip(&is_won)
            .filter(|((_, depth), is_won)| **is_won && puzzle.allows(*depth as u64));
        let view = if puzzle.model.is_drawn() { View::Drawn } else { View::Whole };
        let boards = wins.map(|((game, _), _)| board_text(puzzle, &game.position, view));
        Some(Self {
            cheapest: cheapest(&edges, &is_won, puzzle.limit),
            counts,
            boards: boards.collect(),
        })
    }
}

fn key(game: &Game) -> Key {
    let board = (0..game.board().tiles().len()).map(|index| game.board().content(index));
    let cells = if game.puzzle.model.has_changing_marks() { board.len() } else { 0 };
    let marks = (0..cells).map(|index| game.position.marks_at(index)).collect();
    (
        board.collect(),
        (game.position.vars.clone(), marks),
        game.position.spent.iter().cloned().collect(),
    )
}

/// Dijkstra's algorithm, over pairs of a position and a length where there is a limit.
fn cheapest(edges: &[Vec<(usize, u64)>], is_won: &[bool], limit: Option<u64>) -> Option<u64> {
    let mut queue = BinaryHeap::from([Reverse((0, 0, 0))]);
    let mut settled = FxHashSet::default();
    while let Some(Reverse((cost, position, length))) = queue.pop() {
        if is_won[position] {
            return Some(cost);
        }
        if settled.insert((position, length)) && limit.is_none_or(|limit| length < limit) {
            queue.extend(edges[position].iter().map(|&(next, price)| {
                Reverse((cost + price, next, length + u64::from(limit.is_some())))
            }));
        }
    }
    None
}
