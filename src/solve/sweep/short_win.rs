//! Wins in at most two moves, which a beam that aims at a corner could miss.

use crate::analysis::{Edit, GroundOperator, Layout, Matcher, PlanningTask, SymbolSet};
use crate::meter::Exhausted;
use crate::solve::Task;

use super::Roles;

/// The most first moves that are tried, since each costs a search for the second. Stopping early
/// misleads nobody: any win in two is as short as another.
const MAX_FIRST_MOVES: usize = 20_000;

/// The shortest plan that leaves few enough targets, if it has at most two moves.
pub fn find(
    planning: &PlanningTask,
    matcher: &Matcher,
    Roles { targets, spared, .. }: Roles,
    task: &Task,
) -> Result<Option<Vec<GroundOperator>>, Exhausted> {
    let left = planning.total(targets) as i64 - spared as i64;
    let most =
        planning.stencils.iter().map(|stencil| -stencil.gain(targets).start()).max().unwrap_or(0);
    if left <= 0 || left > 2 * most {
        return Ok((left <= 0).then(Vec::new));
    }
    // Last moves are found starting from the targets, of which few are left.
    let rarity = |symbol| if targets.contains(symbol) { 0 } else { planning.start.len() };
    let finisher = Matcher::of(planning, |stencil| *stencil.gain(targets).start() < 0, rarity)?;
    let (mut lasts, mut edits) = (Vec::new(), Vec::new());
    let mut last_move = |layout: &Layout, left: i64| {
        lasts.clear();
        finisher.find(layout, &mut lasts)?;
        Ok(lasts.iter().copied().find(|&last| {
            edits.clear();
            planning.edits(last, layout.symbols(), &mut edits);
            left + gain(&edits, targets) <= 0
        }))
    };
    let mut layout = planning.layout(matcher.listed | finisher.listed);
    if let Some(only) = last_move(&layout, left)? {
        return Ok(Some(vec![only]));
    }
    let (mut firsts, mut edits) = (Vec::new(), Vec::new());
    matcher.find(&layout, &mut firsts)?;
    for first in firsts.into_iter().take(if task.limit() < 2 { 0 } else { MAX_FIRST_MOVES }) {
        edits.clear();
        planning.edits(first, layout.symbols(), &mut edits);
        let left = left + gain(&edits, targets);
        if left > most {
            continue;
        }
        layout.apply(&edits);
        planning.stencil(first).update(&mut layout.vars);
        if let Some(last) = last_move(&layout, left)? {
            return Ok(Some(vec![first, last]));
        }
        layout.revert(&edits);
        layout.vars.copy_from_slice(&planning.puzzle.start.vars);
    }
    Ok(None)
}

/// By how much some edits raise the number of targets.
fn gain(edits: &[Edit], targets: SymbolSet) -> i64 {
    let count = |symbol| i64::from(targets.contains(symbol));
    edits.iter().map(|edit| count(edit.new) - count(edit.old)).sum()
}
