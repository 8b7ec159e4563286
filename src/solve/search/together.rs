//! Cases that are positions of one small puzzle, as in a hundred scrambles of the 8-puzzle.
//!
//! All that one case leads to is listed, and a search backward from the wins gives each position its distance. Every
//! case that is among them is then solved by going downhill.

use std::num::NonZeroU32;

use indexmap::IndexSet;
use itertools::Itertools;
use rustc_hash::FxBuildHasher;
use smallvec::SmallVec;

use crate::engine::{Move, Puzzle};
use crate::meter::Reservation;
use crate::model::{Node, Slot};
use crate::program::{KeyFormat, Machine, Moves, Program, Successors};
use crate::solve::buckets::Buckets;
use crate::solve::{Attempt, Options, Portfolio, Task};

use super::SEARCH;

/// Fewer cases do not repay the list.
const FEWEST_CASES: usize = 8;
/// The list is given up after a quarter of the steps that the cases are expected to take one by one, or after a second or so.
const SHARE: u64 = 4;
const MOST_STEPS: u64 = 400_000_000;
const STEPS_PER_EDGE: usize = 40;
const BYTES_PER_POSITION: usize = 80;
const FAR: u64 = u64::MAX;

struct Graph<'p> {
    machine: Box<dyn Machine<'p> + 'p>,
    positions: IndexSet<SmallVec<[u64; 2]>, FxBuildHasher>,
    distances: Vec<u64>,
}

/// A move into some position, and the place of the one that was listed before it.
struct Edge {
    from: u32,
    cost: u32,
    earlier: Option<NonZeroU32>,
}

/// An attempt for each case.
pub fn solve_together(puzzles: &[Puzzle], options: &Options) -> Vec<Option<Attempt>> {
    let mut attempts = Vec::from_iter(puzzles.iter().map(|_| None));
    // The work on one thread is the same each time, and so is the choice that rests on it.
    let options = Options { threads: 1, ..options.clone() };
    while let Some(first) = attempts.iter().position(Option::is_none) {
        let open = (first..puzzles.len()).filter(|&case| attempts[case].is_none());
        let open = open.collect_vec();
        let solved = solve_some(&open.iter().map(|&case| &puzzles[case]).collect_vec(), &options)
            .unwrap_or_default();
        let count = solved.iter().flatten().count();
        open.into_iter().zip(solved).for_each(|(case, attempt)| attempts[case] = attempt);
        if count < FEWEST_CASES {
            break;
        }
    }
    attempts
}

/// Those that the first case leads to.
fn solve_some(puzzles: &[&Puzzle], options: &Options) -> Option<Vec<Option<Attempt>>> {
    let (first, model) = (puzzles[0], &puzzles[0].model);
    let ranking = &model.ranking;
    let is_by_cost = match &ranking.objectives[..] {
        [only] if !only.is_maximized && only.value.as_local() == Some(Slot::COST) => true,
        _ => ranking.is_by_cost(options.optimal),
    };
    let is_plain = first.shapes.is_empty() && model.actions.iter().all(|it| it.once.is_none());
    (puzzles.len() >= FEWEST_CASES && is_by_cost && is_plain).then_some(())?;
    let whole = Task::new(first, options);
    let alike = puzzles.iter().filter(|it| differences(&whole, it).is_some()).count() as u64;
    (alike >= FEWEST_CASES as u64).then_some(())?;
    let trial = Task::metered(first, options, whole.meter.part(SHARE * MOST_STEPS / alike));
    let solver = Portfolio::default().solve_task(&trial).ok()?.solver;
    (solver == SEARCH).then_some(())?;
    let task = Task::metered(first, options, options.meter().part(trial.steps() * alike / SHARE));
    let program =
        Program::new(first, task.ir(), whole.equivalence(), Moves::All, &task.meter).ok()?;
    let mut graph = Graph::new(&task, &program)?;
    Some(puzzles.iter().map(|puzzle| graph.attempt(&task, &program, puzzle)).collect())
}

/// The cells in which another case differs, if moves might make all the difference.
fn differences(task: &Task, other: &Puzzle) -> Option<Vec<usize>> {
    let [own, theirs] = [task.puzzle, other].map(|it| it.start.board.tiles());
    (other.differs_only_in_tiles(task.puzzle) && other.start.vars == task.puzzle.start.vars)
        .then_some(())?;
    let (cells, kinds) = (0..own.len(), task.write_set().kinds());
    let can_change =
        |index: usize| kinds.contains(own[index].kind()) && kinds.contains(theirs[index].kind());
    cells.filter(|&it| own[it] != theirs[it]).map(|it| can_change(it).then_some(it)).collect()
}

impl<'p> Graph<'p> {
    fn new(task: &Task, program: &'p Program<'p>) -> Option<Self> {
        let mut machine = program.machine(KeyFormat::new(program));
        let mut positions = IndexSet::<SmallVec<_>, _>::from_iter([machine.key().ok()?.into()]);
        let (mut edges, mut latest, mut wins) = (Vec::new(), vec![None], Vec::new());
        let (mut successors, mut memory) = (Successors::default(), Reservation::new(&task.meter));
        let (words, mut from) = (positions[0].len(), 0);
        while let Some(key) = positions.get_index(from as usize) {
            machine.load(key, None);
            wins.extend(machine.is_won().ok()?.then_some(from));
            successors.clear();
            machine.expand(&mut successors).ok()?;
            for (key, &cost) in successors.keys.chunks_exact(words).zip(&successors.costs) {
                let to = positions.insert_full(SmallVec::from_slice(key)).0;
                latest.resize(positions.len(), None);
                // Going downhill would not end if a move were free.
                edges.push(Edge {
                    from,
                    cost: (cost > 0).then_some(cost as u32)?,
                    earlier: latest[to],
                });
                latest[to] = NonZeroU32::new(edges.len() as u32);
            }
            task.meter.spend(STEPS_PER_EDGE * successors.costs.len()).ok()?;
            memory
                .set(
                    positions.len() * (BYTES_PER_POSITION + 8 * words)
                        + 2 * size_of_val(&edges[..]),
                )
                .ok()?;
            from += 1;
        }
        let (mut distances, mut queue) = (vec![FAR; positions.len()], Buckets::new());
        for win in wins {
            distances[win as usize] = 0;
            queue.push(0, win);
        }
        while let Some((distance, to)) = queue.pop() {
            let edge = |place: Option<NonZeroU32>| Some(&edges[place?.get() as usize - 1]);
            for &Edge { from, cost, .. } in
                std::iter::successors(edge(latest[to as usize]), |it| edge(it.earlier))
            {
                if distance + u64::from(cost) < distances[from as usize] {
                    distances[from as usize] = distance + u64::from(cost);
                    queue.push(distance + u64::from(cost), from);
                }
            }
        }
        Some(Self { machine, positions, distances })
    }

    fn distance(&self, key: &[u64]) -> Option<u64> {
        Some(self.distances[self.positions.get_index_of(key)?])
    }

    fn attempt(&mut self, task: &Task, program: &Program, puzzle: &Puzzle) -> Option<Attempt> {
        let code = |index| Some((index, program.code(puzzle.start.board.content(index))?));
        let cells: Vec<_> =
            differences(task, puzzle)?.into_iter().map(code).collect::<Option<_>>()?;
        self.machine.load(&self.positions[0], None);
        self.machine.set(&cells, &[]);
        let key = self.machine.key().ok()?;
        Some(match self.distance(&key)? {
            FAR => Attempt::Impossible("no position that can be reached meets the goal".into()),
            _ if task.is_ranked() => Attempt::Best(self.descend(task, key)?),
            _ => Attempt::Cheapest(self.descend(task, key)?),
        })
    }

    /// The cheapest plan that is first by `ties by`, unless two moves have the same numbers.
    fn descend(&mut self, task: &Task, mut key: Vec<u64>) -> Option<Vec<Move>> {
        let (mut plan, mut found, words) = (Vec::new(), Successors::with_moves(), key.len());
        while let distance @ 1.. = self.distance(&key)? {
            self.machine.load(&key, None);
            found.clear();
            self.machine.expand(&mut found).ok()?;
            let (keys, each) = (
                found.keys.chunks_exact(words).collect_vec(),
                found.notes.len() / found.costs.len(),
            );
            let is_downhill = |&place: &usize| {
                self.distance(keys[place]) == distance.checked_sub(found.costs[place])
            };
            let best = (0..keys.len())
                .filter(is_downhill)
                .min_set_by_key(|place| &found.notes[place * each..][1..each]);
            (best.len() == 1 || task.puzzle.model.ranking.ties.is_none()).then_some(())?;
            plan.push(found.moves.as_ref()?[*best.first()?].clone());
            key = keys[best[0]].to_vec();
        }
        Some(plan)
    }
}
