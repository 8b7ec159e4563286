//! Runs a program on one position at a time.

mod keys;
mod marks;
mod referee;
mod run;
mod sets;
mod writes;

use std::ops::Range;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::diagnostic::Diagnostic;
use crate::engine::{Game, Move};
use crate::meter::Exhausted;

use super::bits::Bits;
use super::coding::NARROW_WORDS;
use super::key::{KeyFormat, Outgrown, PlaneBit};
use super::op::Target;
use super::wide::Wide;
use super::{Code, Program};

/// The positions that some moves lead to.
#[derive(Default)]
pub struct Successors {
    pub keys: Vec<u64>,
    pub costs: Vec<u64>,
    /// Under `Moves::All`, for each: its action, and then its numbers of `ties by`.
    pub notes: Vec<i64>,
    /// The moves themselves, if there is a list for them.
    pub moves: Option<Vec<Move>>,
    /// If given, an expansion may stop once it has so many.
    pub enough: Option<usize>,
}

impl Successors {
    pub fn with_moves() -> Self {
        Self { moves: Some(Vec::new()), ..Self::default() }
    }

    fn bytes(&self) -> usize {
        let moves = self.moves.as_deref().map_or(0, size_of_val);
        8 * (self.keys.len() + self.costs.len() + self.notes.len()) + moves
    }

    pub fn clear(&mut self) {
        self.keys.clear();
        self.costs.clear();
        self.notes.clear();
        self.moves.iter_mut().for_each(Vec::clear);
    }
}

/// Why a search stopped without an answer.
#[derive(Debug)]
pub enum Halt {
    Exhausted(Exhausted),
    /// A mistake in the spec.
    Error(Diagnostic),
    /// A position does not fit its key.
    Outgrown(Outgrown),
}

impl From<Exhausted> for Halt {
    fn from(what: Exhausted) -> Self {
        Self::Exhausted(what)
    }
}

impl From<Diagnostic> for Halt {
    fn from(error: Diagnostic) -> Self {
        Self::Error(error)
    }
}

/// A program with a position, which is at first the start.
pub trait Machine<'p>: Send {
    /// The key of the position.
    fn key(&mut self) -> Result<Vec<u64>, Halt>;
    /// The key after the last move of a game that was in this position.
    fn key_after(&mut self, game: &Game) -> Result<Vec<u64>, Halt>;
    /// Goes to a position, and lists the cells that this changes if there is a list for them.
    fn load(&mut self, key: &[u64], changed: Option<&mut Vec<usize>>);
    /// Goes to another position, for a caller that has no use for keys.
    fn set(&mut self, cells: &[(usize, Code)], vars: &[i64]);
    fn code_at(&self, index: usize) -> Code;
    /// Appends the program's `Moves`.
    fn expand(&mut self, successors: &mut Successors) -> Result<(), Halt>;
    fn is_safe(&mut self) -> Result<bool, Halt>;
    fn is_won(&mut self) -> Result<bool, Halt>;
    /// The value of an objective, for a plan that ends here with these metrics.
    fn objective(&mut self, line: usize, metrics: &[u64]) -> Result<i64, Halt>;
    /// Roughly how many things must change for the goal to hold.
    fn shortfall(&mut self) -> u64;
    /// How often the engine has had to stand in.
    #[cfg(feature = "unit-tests")]
    fn faults(&self) -> usize;
    #[cfg(feature = "unit-tests")]
    fn vars(&self) -> Vec<i64>;
    #[cfg(feature = "unit-tests")]
    fn marks_at(&self, index: usize) -> Vec<crate::model::Marking>;
    fn fork(&self) -> Box<dyn Machine<'p> + 'p>;
}

impl<'p> Clone for Box<dyn Machine<'p> + 'p> {
    fn clone(&self) -> Self {
        self.fork()
    }
}

impl<'p> Program<'p> {
    pub fn machine(&'p self, format: KeyFormat) -> Box<dyn Machine<'p> + 'p> {
        match self.puzzle.geometry().area().div_ceil(64) {
            1 => Box::new(Core::<[u64; 1]>::new(self, format)),
            2 => Box::new(Core::<[u64; 2]>::new(self, format)),
            3..=4 => Box::new(Core::<[u64; 4]>::new(self, format)),
            5..=NARROW_WORDS => Box::new(Core::<[u64; NARROW_WORDS]>::new(self, format)),
            _ => Box::new(Core::<Wide>::new(self, format)),
        }
    }
}

/// Why a routine did not end. It is small, since every instruction may return one.
#[derive(Clone, Copy)]
enum Stop {
    Fault,
    Exhausted(Exhausted),
    Outgrown(Outgrown),
}

impl From<Exhausted> for Stop {
    fn from(what: Exhausted) -> Self {
        Self::Exhausted(what)
    }
}

#[derive(Clone)]
struct Core<'p, B> {
    program: &'p Program<'p>,
    geometry: crate::grid::Geometry,
    /// The registers of the tiles' planes, and how many planes of marks and tiles can change.
    planes: Range<usize>,
    live_planes: usize,
    format: KeyFormat,
    numbers: Vec<i64>,
    sets: Vec<B>,

    /// The live planes at the start.
    start: Vec<B>,
    /// The loaded position: its `var`s, its spent moves, and on a narrow board its live planes.
    loaded_vars: Vec<i64>,
    spent: Vec<u64>,
    loaded_planes: Vec<B>,
    /// On a wide board, what has changed since: single bits, and sets in each plane. Then the bits
    /// in which the loaded position differs from the start.
    flips: Vec<PlaneBit>,
    journal: Vec<(usize, B)>,
    differences: Vec<PlaneBit>,

    /// Of the move at hand: how many writes have changed something, its `once` bit, and each
    /// capture's reaction, cell and tile.
    changes: i64,
    spending: Option<usize>,
    captures: Vec<(u32, i64, Code)>,
    /// The last body that was worked out, and the number of `changes` by then.
    last_body: (Option<i64>, B),
    spent_bits: FxHashMap<(u32, SmallVec<[i64; 3]>), usize>,

    /// The work that the meter has yet to be charged for, and the rest since the last move.
    steps: usize,
    paid_steps: usize,
    moves: usize,
    referee: Option<Game<'p>>,
    faults: usize,
    /// Whether the engine has been handed a position for having very many moves.
    has_asked_count: bool,
    scratch: Vec<PlaneBit>,
}

impl<'p, B: Bits> Core<'p, B> {
    fn new(program: &'p Program<'p>, format: KeyFormat) -> Self {
        let first = program.mark_planes;
        let (planes, live_planes) = (first..first + program.coding.planes, program.live_planes());
        let mut sets: Vec<_> = program.sets.iter().map(|set| B::from_words(set.words())).collect();
        let words = program.puzzle.geometry().area().div_ceil(64);
        sets[..planes.end].iter_mut().for_each(|plane| plane.become_plane(words));
        Self {
            program,
            geometry: program.puzzle.geometry(),
            planes,
            live_planes,
            numbers: program.numbers.clone(),
            start: sets[..live_planes].to_vec(),
            loaded_vars: program.puzzle.start.vars.clone(),
            spent: vec![0; format.spent_words],
            loaded_planes: sets[..if B::IS_WIDE { 0 } else { live_planes }].to_vec(),
            format,
            sets,
            flips: Vec::new(),
            journal: Vec::new(),
            differences: Vec::new(),
            changes: 0,
            spending: None,
            captures: Vec::new(),
            last_body: (None, B::none()),
            spent_bits: FxHashMap::default(),
            steps: 0,
            paid_steps: 0,
            moves: 0,
            referee: None,
            faults: 0,
            has_asked_count: false,
            scratch: Vec::new(),
        }
    }

    /// The value of a routine; none if it faults.
    #[inline]
    fn call(&mut self, entry: Target, successors: &mut Successors) -> Result<Option<i64>, Halt> {
        (self.paid_steps, self.moves) = (0, 0);
        let outcome = self.run(entry, successors);
        self.steps += self.format.words;
        match outcome.and_then(|value| self.tick().map(|()| value)) {
            Ok(value) => Ok(Some(value)),
            Err(stop) => {
                self.undo();
                self.faults += usize::from(matches!(stop, Stop::Fault));
                Self::halt(stop).map_or(Ok(None), Err)
            }
        }
    }

    fn halt(stop: Stop) -> Option<Halt> {
        match stop {
            Stop::Fault => None,
            Stop::Exhausted(what) => Some(Halt::Exhausted(what)),
            Stop::Outgrown(part) => Some(Halt::Outgrown(part)),
        }
    }
}

impl<'p, B: Bits> Machine<'p> for Core<'p, B> {
    fn key(&mut self) -> Result<Vec<u64>, Halt> {
        let mut key = Vec::new();
        self.push_key(&mut key).map(|()| key).map_err(Halt::Outgrown)
    }

    fn key_after(&mut self, game: &Game) -> Result<Vec<u64>, Halt> {
        self.follow(game);
        let is_outgrown = self.spending >= Some(64 * self.spent.len());
        let key = if is_outgrown { Err(Halt::Outgrown(Outgrown::Spent)) } else { self.key() };
        self.undo();
        key
    }

    fn load(&mut self, key: &[u64], changed: Option<&mut Vec<usize>>) {
        self.read_key(key, changed);
        self.commit();
    }

    fn set(&mut self, cells: &[(usize, Code)], vars: &[i64]) {
        cells.iter().for_each(|&(index, code)| self.write(index, code));
        self.numbers.iter_mut().zip(vars).for_each(|(var, value)| *var = *value);
        self.commit();
    }

    fn code_at(&self, index: usize) -> Code {
        self.code(index)
    }

    fn expand(&mut self, successors: &mut Successors) -> Result<(), Halt> {
        let (keys, costs, notes) =
            (successors.keys.len(), successors.costs.len(), successors.notes.len());
        match self.call(self.program.entries.moves, successors) {
            Ok(None) => {}
            // Too many moves are a mistake in the spec, which more memory would not mend.
            Err(full @ Halt::Exhausted(Exhausted::Memory)) => {
                return self.refer(|_, game| Ok(game.all_candidates()?)).and(Err(full));
            }
            ended => return ended.map(drop),
        }
        successors.keys.truncate(keys);
        successors.costs.truncate(costs);
        successors.notes.truncate(notes);
        successors.moves.iter_mut().for_each(|moves| moves.truncate(costs));
        self.refer(|core, game| core.expand_by(game, successors))
    }

    fn is_safe(&mut self) -> Result<bool, Halt> {
        let Some(entry) = self.program.entries.safe else { return Ok(true) };
        match self.call(entry, &mut Successors::default())? {
            Some(holds) => Ok(holds != 0),
            None => self.refer(|_, game| Ok(game.broken_never()?.is_none())),
        }
    }

    fn is_won(&mut self) -> Result<bool, Halt> {
        match self.call(self.program.entries.won, &mut Successors::default())? {
            Some(holds) => Ok(holds != 0),
            None => self.refer(|_, game| Ok(game.is_won()?)),
        }
    }

    fn objective(&mut self, line: usize, metrics: &[u64]) -> Result<i64, Halt> {
        let Program { entries, puzzle, .. } = self.program;
        entries
            .metrics
            .iter()
            .zip(metrics)
            .for_each(|(reg, &sum)| self.numbers[reg.0 as usize] = sum as i64);
        match self.call(entries.objectives[line], &mut Successors::default())? {
            Some(value) => Ok(value),
            None => self.refer(|_, game| {
                let mut scope = game.metric_scope(metrics.iter().copied());
                Ok(scope.number(&puzzle.model.ranking.objectives[line].value)?)
            }),
        }
    }

    fn shortfall(&mut self) -> u64 {
        // A goal that cannot be evaluated is reported when the position is tested.
        let value = self.call(self.program.entries.shortfall, &mut Successors::default());
        value.ok().flatten().unwrap_or(0) as u64
    }

    #[cfg(feature = "unit-tests")]
    fn faults(&self) -> usize {
        self.faults
    }

    #[cfg(feature = "unit-tests")]
    fn vars(&self) -> Vec<i64> {
        self.loaded_vars.clone()
    }

    #[cfg(feature = "unit-tests")]
    fn marks_at(&self, index: usize) -> Vec<crate::model::Marking> {
        let marking =
            |mark| Some(crate::model::Marking { mark, value: self.mark_at(mark, index)? });
        (0..self.program.marks.len()).filter_map(marking).collect()
    }

    fn fork(&self) -> Box<dyn Machine<'p> + 'p> {
        Box::new(self.clone())
    }
}
