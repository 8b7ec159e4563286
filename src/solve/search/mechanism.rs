//! Chooses what makes the moves of a search.

use crate::analysis::{Gap, PlanningTask, Refusal};
use crate::diagnostic::Span;
use crate::engine::Puzzle;
use crate::meter::Exhausted;
use crate::program::{Halt, KeyFormat, Program};
use crate::solve::{Options, Task};

use super::codec::Codec;
use super::heuristic::{Flooding, Heuristic};
use super::program_space::ProgramSpace;
use super::space::Space;
use super::stencil_space::StencilSpace;

/// Where stencils need a longer key than this, a program keeps only the cells that have changed.
const MAX_KEY_WORDS: usize = 32;

pub enum Spaces<'s> {
    Stencils(Box<StencilSpace<'s>>),
    Program(Box<ProgramSpace<'s>>),
}

#[derive(Clone, Copy, PartialEq)]
pub enum Purpose {
    Solve,
    Count,
}

/// Does some work on the positions of a task, and starts it again whenever they outgrow their keys.
pub async fn with_space<T>(
    task: &Task<'_>,
    purpose: Purpose,
    mut work: impl AsyncFnMut(Spaces<'_>) -> Result<T, Halt>,
) -> Result<T, Halt> {
    let program = match stencils(task)? {
        None => task.program()?,
        Some((planning, codec)) => {
            let has_residual = !planning.goal.is_countable() || !planning.safe.is_countable();
            let program =
                (has_residual || purpose == Purpose::Count).then(|| task.program()).transpose()?;
            let space =
                StencilSpace::new(planning, codec, program.as_ref().filter(|_| has_residual))?;
            // Without a heuristic to keep up, a program is the quicker, unless its keys are longer.
            let is_quicker = |program: &Program| {
                purpose == Purpose::Count
                    && !space.has_masks()
                    && KeyFormat::dense_words(program) <= space.words()
            };
            if !program.as_ref().is_some_and(is_quicker) {
                return work(Spaces::Stencils(space.into())).await;
            }
            drop(space);
            program.expect("it is the quicker")
        }
    };
    with_program(task, &program, async |space: ProgramSpace<'_>| {
        work(Spaces::Program(space.into())).await
    })
    .await
}

/// The same on the positions of a program.
pub async fn with_program<'t, T>(
    task: &'t Task<'t>,
    program: &'t Program<'t>,
    mut work: impl AsyncFnMut(ProgramSpace<'t>) -> Result<T, Halt>,
) -> Result<T, Halt> {
    let mut format = KeyFormat::new(program);
    loop {
        match work(ProgramSpace::new(task, program, format.clone())?).await {
            Err(Halt::Outgrown(part)) => format = format.wider(program, part),
            outcome => return outcome,
        }
    }
}

/// A space that spreads by masks, if longer keys than the shortest allow that.
pub fn masked<'t>(task: &'t Task) -> Result<Option<StencilSpace<'t>>, Exhausted> {
    let Some(planning) = exact(task).filter(|it| it.goal.is_countable() && it.safe.is_countable())
    else {
        return Ok(None);
    };
    Ok(Some(StencilSpace::new(planning, Codec::dense(planning)?, None)?)
        .filter(StencilSpace::has_masks))
}

/// The stencils, if they are the moves exactly.
fn exact<'t>(task: &'t Task) -> Option<&'t PlanningTask<'t>> {
    let has_once = task.puzzle.model.actions.iter().any(|action| action.once.is_some());
    task.planning().ok().filter(|it| it.gaps.is_empty() && !has_once)
}

/// The exact stencils, if their keys are short.
fn stencils<'t>(task: &'t Task) -> Result<Option<(&'t PlanningTask<'t>, Codec)>, Exhausted> {
    let Some(planning) = exact(task) else { return Ok(None) };
    let codec = Codec::new(planning)?;
    Ok((codec.words <= MAX_KEY_WORDS).then_some((planning, codec)))
}

/// How a puzzle's rules run, for `explain`.
pub struct Mechanism {
    /// Whether stencils make the moves of a search.
    pub uses_stencils: bool,
    /// The parts that stencils leave out, each with whether that keeps the specialists off; or why
    /// there are no stencils.
    pub gaps: Result<Vec<(Gap, bool)>, Refusal>,
    /// The goals and `never` lines of which a program tests some part.
    pub uncounted: Vec<Span>,
    /// The parts that a program leaves to the engine, with the reasons.
    pub slow: Vec<(Span, &'static str)>,
    /// What the search's lower bound goes by.
    pub bounds: Vec<String>,
}

pub fn mechanism(puzzle: &Puzzle, options: &Options) -> Mechanism {
    let task = Task::new(puzzle, options);
    let gaps = |planning: &PlanningTask| {
        let is_loose =
            |gap: &Gap| planning.stencils.iter().any(|it| it.is_loose && it.action == gap.action);
        planning.gaps.iter().map(|gap| (gap.clone(), is_loose(gap))).collect()
    };
    Mechanism {
        uses_stencils: !task.is_ranked() && matches!(stencils(&task), Ok(Some(_))),
        gaps: task.planning().map(gaps).map_err(Refusal::clone),
        uncounted: task.planning().map(PlanningTask::uncounted).unwrap_or_default(),
        slow: task.program().map(|program| program.left_out).unwrap_or_default(),
        bounds: match Flooding::new(&task) {
            Some(_) => {
                vec!["the colours that are left, and how far each is from the region".into()]
            }
            None => task.planning().map(|it| Heuristic::new(it).sources(it)).unwrap_or_default(),
        },
    }
}
