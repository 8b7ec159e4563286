//! The positions of any puzzle, with the engine making the moves. A position is written out as
//! how it differs from the start, and its key is its number among those written so far.

use std::hash::{BuildHasher, Hash};

use hashbrown::HashTable;
use itertools::Itertools;
use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::analysis::Likeness;
use crate::diagnostic::Result;
use crate::engine::{Change, Evaluator, Game, Move, Puzzle, Scope};
use crate::grid::Content;
use crate::meter::Held;
use crate::model::{Condition, Expr, Scalar};
use crate::solve::Task;

use super::space::{Estimate, Halt, Space, Successors};

pub struct EngineSpace<'p> {
    task: &'p Task<'p>,
    game: Game<'p>,
    records: Records<'p>,
    /// The cells of the loaded position that differ from the start.
    changed: Vec<usize>,
    moves: Vec<Move>,
    held: Held,
}

/// Writes positions as runs of numbers, seven bits to a byte.
struct Records<'p> {
    puzzle: &'p Puzzle,
    likeness: Likeness,
    contents: Catalogue<Content>,
    spent: Catalogue<Move>,
    bytes: Vec<u8>,
    ends: Vec<usize>,
    table: HashTable<u32>,
}

/// Numbers things in the order in which they are met.
struct Catalogue<T> {
    items: Vec<T>,
    numbers: FxHashMap<T, u64>,
}

impl<T: Clone + Eq + Hash> Catalogue<T> {
    fn new() -> Self {
        Self { items: Vec::new(), numbers: FxHashMap::default() }
    }

    fn number(&mut self, item: &T) -> u64 {
        self.numbers.get(item).copied().unwrap_or_else(|| {
            self.items.push(item.clone());
            *self.numbers.entry(item.clone()).or_insert(self.items.len() as u64 - 1)
        })
    }
}

impl Records<'_> {
    fn original(&self, index: usize) -> Content {
        self.likeness.typical(self.puzzle.start.board.content(index))
    }

    fn push(&mut self, mut number: u64) {
        while number >= 0x80 {
            self.bytes.push(number as u8 | 0x80);
            number >>= 7;
        }
        self.bytes.push(number as u8);
    }

    /// The key of a game's position, in which only these `cells`, rising, can differ from the
    /// start.
    fn key(&mut self, game: &Game, cells: impl Iterator<Item = usize>) -> u64 {
        game.position.vars.iter().for_each(|&value| self.push(value as u64));
        self.push(game.position.spent.len() as u64);
        game.position
            .spent
            .iter()
            .map(|spent| self.spent.number(spent))
            .sorted()
            .for_each(|number| self.push(number));
        let mut last = 0;
        for index in cells {
            let content = self.likeness.typical(game.board().content(index));
            if content != self.original(index) {
                let number = self.contents.number(&content);
                [(index - std::mem::replace(&mut last, index)) as u64, number]
                    .into_iter()
                    .for_each(|number| self.push(number));
            }
        }
        let Self { bytes, ends, table, .. } = self;
        ends.push(bytes.len());
        let new = ends.len() as u32 - 2;
        let record = |id: &u32| &bytes[ends[*id as usize]..ends[*id as usize + 1]];
        let hash = |id: &u32| FxBuildHasher.hash_one(record(id));
        let id =
            *table.entry(hash(&new), |id| record(id) == record(&new), hash).or_insert(new).get();
        if id != new {
            ends.pop();
            bytes.truncate(ends[new as usize]);
        }
        id.into()
    }

    fn numbers(&self, key: u64) -> impl Iterator<Item = u64> {
        let record = &self.bytes[self.ends[key as usize]..self.ends[key as usize + 1]];
        record
            .split_inclusive(|byte| byte & 0x80 == 0)
            .map(|bytes| bytes.iter().rfold(0, |number, byte| number << 7 | u64::from(byte & 0x7f)))
    }
}

impl<'p> EngineSpace<'p> {
    pub fn new(task: &'p Task<'p>) -> Self {
        let puzzle = task.puzzle;
        let likeness = task.likeness();
        let contents = Catalogue::new();
        let spent = Catalogue::new();
        let mut records = Records {
            puzzle,
            likeness,
            contents,
            spent,
            bytes: Vec::new(),
            ends: vec![0],
            table: HashTable::new(),
        };
        let game = task.game();
        records.key(&game, std::iter::empty());
        Self {
            task,
            game,
            records,
            changed: Vec::new(),
            moves: Vec::new(),
            held: Held::new(&task.meter),
        }
    }

    fn guess(&mut self) -> Estimate {
        let goals = &self.game.puzzle.model.goals;
        // A goal that cannot be evaluated is reported when the position is tested.
        Estimate {
            bound: 0,
            guess: goals
                .iter()
                .map(|goal| shortfall(&mut self.game.scope(), goal, true).unwrap_or(0))
                .fold(0, u64::saturating_add),
        }
    }
}

impl Space for EngineSpace<'_> {
    fn words(&self) -> usize {
        1
    }

    fn start(&mut self) -> Vec<u64> {
        self.load(&[0]);
        vec![0]
    }

    fn load(&mut self, key: &[u64]) {
        let (position, records) = (&mut self.game.position, &self.records);
        self.changed.drain(..).for_each(|index| position.write(index, records.original(index)));
        let mut numbers = records.numbers(key[0]);
        position.vars.iter_mut().zip(&mut numbers).for_each(|(var, value)| *var = value as i64);
        let spent = numbers.next().unwrap_or(0) as usize;
        position.spent = numbers
            .by_ref()
            .take(spent)
            .map(|number| records.spent.items[number as usize].clone())
            .collect();
        for (gap, content) in numbers.tuples() {
            let index = self.changed.last().unwrap_or(&0) + gap as usize;
            position.write(index, records.contents.items[content as usize]);
            self.changed.push(index);
        }
        let _ = self.task.meter.spend(self.changed.len() + 16 * spent);
        self.game.forget_history();
    }

    fn is_won(&mut self) -> Result<bool, Halt> {
        Ok(self.game.is_won()?)
    }

    fn expand(&mut self, successors: &mut Successors) -> Result<(), Halt> {
        let Self { task, game, records, changed, moves, held } = self;
        moves.clear();
        let mut written = Vec::new();
        for candidate in game.all_candidates()? {
            task.meter.spend(changed.len())?;
            held.set(
                records.bytes.len()
                    + 8 * records.ends.len()
                    + 5 * records.table.capacity()
                    + size_of_val(&moves[..]),
            )?;
            game.try_move(candidate, |game, chosen, cost| {
                written.clear();
                written.extend(written_cells(game));
                written.sort_unstable();
                successors
                    .keys
                    .push(records.key(game, changed.iter().merge(&written).dedup().copied()));
                successors.costs.push(cost);
                moves.push(chosen);
            })?;
        }
        Ok(())
    }

    fn follow(&mut self, successor: usize, plan: &mut Vec<Move>) {
        let chosen = self.moves[successor].clone();
        if self.game.make(&chosen).is_ok() {
            let written = written_cells(&self.game);
            self.changed = written.chain(self.changed.iter().copied()).sorted().dedup().collect();
        }
        plan.push(chosen);
    }

    fn estimate(&mut self) -> Option<Estimate> {
        Some(self.guess())
    }

    fn estimate_after(&mut self, successor: usize, _: u64) -> Option<Estimate> {
        self.game.make(&self.moves[successor]).ok()?;
        let estimate = self.guess();
        self.game.undo();
        Some(estimate)
    }

    fn effort(&self) -> usize {
        8 + self.game.board().tiles().len() / 256
    }
}

fn written_cells<'g>(game: &'g Game) -> impl Iterator<Item = usize> + 'g {
    game.last_changes().iter().filter_map(|change| {
        if let Change::Cell { index, .. } = change { Some(*index) } else { None }
    })
}

/// Roughly how many things must change for a condition to be as `wanted`.
fn shortfall(scope: &mut Scope, condition: &Expr<Condition>, wanted: bool) -> Result<u64> {
    Ok(match (condition.form(), wanted) {
        (Condition::Not { condition }, _) => shortfall(scope, condition, !wanted)?,
        (Condition::And { left, right }, true) | (Condition::Or { left, right }, false) => {
            shortfall(scope, left, wanted)?.saturating_add(shortfall(scope, right, wanted)?)
        }
        (Condition::Some { set }, false) => scope.count(set)? as u64,
        (Condition::Equal { left: Scalar::Number(a), right: Scalar::Number(b) }, true) => {
            scope.number(a)?.abs_diff(scope.number(b)?)
        }
        (Condition::Matches { grid }, true) => scope
            .grid(*grid, &condition.span)?
            .iter()
            .zip(scope.position.board.tiles())
            .filter(|(a, b)| a != b)
            .count() as u64,
        _ => u64::from(scope.truth(condition)? != wanted),
    })
}
