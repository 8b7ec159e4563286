//! Where one piece mostly just walks, and the goal does not care where it ends, a walk matters
//! only for the move that follows it. So a successor is a shortest walk and one other move,
//! and the positions on the way are never stored.

use itertools::Itertools;
use smallvec::SmallVec;

use crate::analysis::{
    Edit, GroundEffect, GroundOperator, PlanningTask, Stencil, Symbol, SymbolSet,
};
use crate::engine::Game;
use crate::meter::Reservation;
use crate::model::{Node, Read};

/// The most operators that are tabulated.
const MAX_OPERATORS: usize = 1_000_000;
/// The work of tabulating one of the cells of an operator.
const STEPS_PER_EDIT: usize = 4;

pub struct MacroMoves {
    pub walker: Symbol,
    /// What it walks over.
    ground: Symbol,
    /// By the walker's cell: where it can step to, and what else it can do.
    steps: Vec<SmallVec<[(u32, GroundOperator); 4]>>,
    endings: Vec<Vec<MacroMove>>,
    memory: Reservation,
}

struct MacroMove {
    operator: GroundOperator,
    /// Each other cell that it involves: what that must hold, and what it becomes.
    edits: SmallVec<[Edit; 3]>,
    /// What the walker's own cell becomes.
    left: Symbol,
}

/// The shortest walks from one position, in the order found.
#[derive(Clone, Default)]
pub struct Walks {
    /// A cell, the number of steps to it, and the place in this list of the cell before.
    reached: Vec<(u32, u32, u32)>,
    is_reached: Vec<bool>,
}

impl Walks {
    pub fn len(&self) -> usize {
        self.reached.len()
    }
}

impl MacroMoves {
    pub fn new(planning: &PlanningTask) -> Option<Self> {
        let is_plain = planning.goal.is_countable()
            && matches!(Game::metered(planning.puzzle, &planning.meter).broken_never(), Ok(None))
            && planning.puzzle.model.vars.is_empty()
            && planning.uniform_cost() > Some(0);
        (is_plain && planning.operator_weight() <= MAX_OPERATORS).then_some(())?;
        // A step changes two cells, so only what those may hold is worth a try.
        let steps = planning.stencils.iter().filter(|it| it.writes().count() == 2);
        let stepped: SymbolSet = steps.map(Stencil::involved).collect();
        (planning.lone_movers() & stepped)
            .iter()
            .cartesian_product((planning.live & stepped).iter())
            .find_map(|(walker, ground)| Self::of(planning, walker, ground))
    }

    fn of(planning: &PlanningTask, walker: Symbol, ground: Symbol) -> Option<Self> {
        let goal = &planning.goal;
        let reachable = planning.reachable();
        let area = planning.start.len();
        let regions = goal
            .constraints
            .iter()
            .flat_map(|constraint| &constraint.terms)
            .map(|term| &term.1)
            .chain([&goal.forbidden]);
        // A walk from a position that `never` allows must stay among those.
        let kinds = [walker, ground].map(|symbol| planning.alphabet.content(symbol).tile.kind());
        let sees_walker = |read| match read {
            Read::Kinds(seen) => seen.contains(kinds[0]) != seen.contains(kinds[1]),
            other => other.is_position(),
        };
        (walker != ground
            && !planning.puzzle.model.nevers.iter().any(|never| never.reads(&sees_walker))
            && regions.into_iter().all(|region| region.cells(walker) == region.cells(ground)))
        .then_some(())?;
        let mut macro_moves = Self {
            walker,
            ground,
            steps: vec![SmallVec::new(); area],
            endings: (0..area).map(|_| Vec::new()).collect(),
            memory: Reservation::new(&planning.meter),
        };
        for operator in planning.operators(reachable) {
            let (own, others): (Vec<_>, Vec<_>) = planning
                .grounded(operator, reachable)
                .partition(|effect| effect.before == SymbolSet::of(walker));
            let (own, edit) =
                (own.into_iter().exactly_one().ok()?, |effect: &GroundEffect, old| Edit {
                    index: effect.index as u32,
                    old,
                    new: effect.map.apply(old),
                });
            let edits: SmallVec<[Edit; 3]> = others
                .iter()
                .map(|effect| Some(edit(effect, effect.before.only()?)))
                .collect::<Option<_>>()?;
            macro_moves.memory.add(size_of::<MacroMove>() + size_of_val(&edits[..])).ok()?;
            planning.meter.spend(STEPS_PER_EDIT * (1 + edits.len())).ok()?;
            match (own.map.apply(walker), edits.as_slice()) {
                (left, [step]) if left == ground && step.old == ground => {
                    macro_moves.steps[own.index].push((step.index, operator))
                }
                (left, _) => {
                    macro_moves.endings[own.index].push(MacroMove { operator, edits, left })
                }
            }
        }
        macro_moves.steps.iter().any(|steps| !steps.is_empty()).then_some(macro_moves)
    }

    /// Tells `found` of each other move that the walker can reach from `start`: the place in `walks` of
    /// the cell where it is done, the number of moves, and their edits together.
    #[inline]
    pub fn find(
        &self,
        board: &[Symbol],
        start: u32,
        walks: &mut Walks,
        mut found: impl FnMut(GroundOperator, u32, u64, &[Edit]),
    ) {
        walks.is_reached.resize(board.len(), false);
        walks.reached.drain(..).for_each(|(cell, ..)| walks.is_reached[cell as usize] = false);
        walks.reached.push((start, 0, 0));
        let seen = |cell: u32| if cell == start { self.ground } else { board[cell as usize] };
        let (mut place, mut edits) = (0, SmallVec::<[Edit; 8]>::new());
        while let Some(&(cell, steps, _)) = walks.reached.get(place as usize) {
            for &(next, _) in &self.steps[cell as usize] {
                if board[next as usize] == self.ground
                    && !std::mem::replace(&mut walks.is_reached[next as usize], true)
                {
                    walks.reached.push((next, steps + 1, place));
                }
            }
            for macro_move in self.endings[cell as usize].iter().filter(|macro_move| {
                macro_move.edits.iter().all(|edit| seen(edit.index) == edit.old)
            }) {
                let is_vacated =
                    cell != start && macro_move.edits.iter().all(|edit| edit.index != start);
                let writes = macro_move
                    .edits
                    .iter()
                    .map(|edit| (edit.index, edit.new))
                    .chain([(cell, macro_move.left)])
                    .chain(is_vacated.then_some((start, self.ground)));
                edits.clear();
                writes
                    .map(|(index, new)| Edit { index, old: board[index as usize], new })
                    .filter(|edit| edit.old != edit.new)
                    .for_each(|edit| edits.push(edit));
                found(macro_move.operator, place, u64::from(steps) + 1, &edits);
            }
            place += 1;
        }
    }

    /// The steps of the walk to a place.
    pub fn walk(&self, walks: &Walks, place: u32) -> Vec<GroundOperator> {
        let places = std::iter::successors(Some(place), |&place| {
            (place > 0).then(|| walks.reached[place as usize].2)
        })
        .collect_vec();
        let cells = places.into_iter().rev().map(|place| walks.reached[place as usize].0);
        cells
            .tuple_windows()
            .filter_map(|(from, to)| self.steps[from as usize].iter().find(|step| step.0 == to))
            .map(|step| step.1)
            .collect()
    }
}
