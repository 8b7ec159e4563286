//! Wins in at most two moves, which a beam that aims at a corner could miss.

use crate::analysis::{Compiled, Edit, Layout, Matcher, Placement};
use crate::solve::Task;

use super::Cast;

/// The most first moves that are tried. Any win in two is as short as another.
const MAX_FIRST_MOVES: usize = 20_000;

/// The shortest plan that leaves few enough targets, if it has at most two moves.
pub fn find(
    compiled: &Compiled,
    matcher: &Matcher,
    Cast { targets, spared, .. }: Cast,
    task: &Task,
) -> Option<Vec<Placement>> {
    let left =
        targets.iter().map(|symbol| compiled.count(symbol) as i64).sum::<i64>() - spared as i64;
    let most =
        compiled.stencils.iter().map(|stencil| -stencil.gain(targets).start()).max().unwrap_or(0);
    if left <= 0 || left > 2 * most {
        return (left <= 0).then(Vec::new);
    }
    let rarity = |symbol| if targets.contains(symbol) { 0 } else { compiled.start.len() };
    let finisher = Matcher::of(compiled, |stencil| *stencil.gain(targets).start() < 0, rarity);
    let mut layout = Layout::new(&compiled.start, matcher.listed | finisher.listed);
    let gain = |edits: &[Edit]| {
        edits
            .iter()
            .map(|edit| {
                i64::from(targets.contains(edit.new)) - i64::from(targets.contains(edit.old))
            })
            .sum::<i64>()
    };
    let (mut lasts, mut last_edits) = (Vec::new(), Vec::new());
    let mut finish = |layout: &Layout, left: i64| {
        lasts.clear();
        finisher.find(layout, &mut lasts);
        lasts.iter().copied().find(|&last| {
            last_edits.clear();
            compiled.edits(last, layout.symbols(), &mut last_edits);
            left + gain(&last_edits) <= 0
        })
    };
    if let Some(only) = finish(&layout, left) {
        return Some(vec![only]);
    }
    let (mut firsts, mut edits) = (Vec::new(), Vec::new());
    matcher.find(&layout, &mut firsts);
    firsts.into_iter().take(if task.limit() < 2 { 0 } else { MAX_FIRST_MOVES }).find_map(|first| {
        edits.clear();
        compiled.edits(first, layout.symbols(), &mut edits);
        layout.apply(&edits);
        let last = Some(left + gain(&edits))
            .filter(|&left| left <= most)
            .and_then(|left| finish(&layout, left));
        layout.revert(&edits);
        Some(vec![first, last?])
    })
}
