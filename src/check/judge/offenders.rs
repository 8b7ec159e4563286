//! Finds the cells that keep a condition from being as it should.

use std::cmp::Reverse;

use itertools::Itertools;

use crate::diagnostic::Result;
use crate::engine::{Collection, Game, Scope};
use crate::grid::Cell;
use crate::model::{Cells, Condition, Domain, Expr, List, Node, Number, Part, Slot};
use crate::sorting::Order as _;

const MOST: usize = 400;

/// Some such cells, if the condition is of a kind that has any.
pub fn offenders(game: &mut Game, condition: &Expr<Condition>, wanted: bool) -> Result<Vec<Cell>> {
    let mut scope = game.scope();
    let mut breaches = match condition.form() {
        Condition::All { slot, domain, body } if wanted => {
            failures(&mut scope, *slot, domain, body, MOST)?
        }
        _ => vec![blame(&mut scope, condition, wanted)?],
    };
    // One slip breaks a rule in several places, and is the cell that those share.
    let counts = breaches.iter().flat_map(|it| it.iter().copied().unique()).counts();
    breaches.iter_mut().for_each(|cells| cells.order_by(|it| Reverse(counts[it])));
    let worst =
        breaches.into_iter().min_by_key(|cells| Reverse(cells.first().map(|it| counts[it])));
    let indices = worst.into_iter().flatten().unique().take(MOST);
    Ok(indices.map(|index| scope.geometry().cell(index)).collect())
}

fn blame(scope: &mut Scope, condition: &Expr<Condition>, wanted: bool) -> Result<Vec<usize>> {
    Ok(match (condition.form(), wanted) {
        (Condition::Not { condition }, _) => blame(scope, condition, !wanted)?,
        (Condition::If(choice), _) => {
            scope.branch(choice).and_then(|it| blame(scope, it, wanted))?
        }
        (Condition::And { left, right }, true) | (Condition::Or { left, right }, false) => {
            let part = if scope.truth(left)? == wanted { right } else { left };
            blame(scope, part, wanted)?
        }
        (Condition::And { left, right } | Condition::Or { left, right }, _) => {
            [blame(scope, left, wanted)?, blame(scope, right, wanted)?].concat()
        }
        (Condition::All { slot, domain, body }, true) => {
            failures(scope, *slot, domain, body, 1)?.concat()
        }
        (Condition::Some { set }, false) => scope.cells(set)?.iter().take(MOST).collect(),
        (Condition::Distinct { set }, true) => scope.repeats(set)?,
        (Condition::OnePiece { set, dirs }, true) => scope.strays(set, dirs)?.iter().collect(),
        (Condition::JoinedEdges { planes }, true) => scope
            .stray_edges(planes)?
            .iter()
            .filter_map(|edge| scope.geometry().index(edge.cell))
            .collect(),
        (Condition::Matches { grid }, true) => {
            let pairs =
                scope.grid(*grid, &condition.span)?.iter().zip(scope.position.board.tiles());
            pairs.positions(|(wanted, tile)| wanted != tile).take(MOST).collect()
        }
        (Condition::Less { .. } | Condition::Equal { .. } | Condition::SameList { .. }, _) => {
            measured(scope, condition.part())?
        }
        _ => Vec::new(),
    })
}

/// For each of the first so many members that fail: itself if it is a cell, and what it fails by; or else all of a set.
fn failures(
    scope: &mut Scope,
    slot: Slot,
    domain: &Domain,
    body: &Expr<Condition>,
    most: usize,
) -> Result<Vec<Vec<usize>>> {
    let (members, mut found) = (scope.collection(domain)?, Vec::new());
    for (place, member) in members.iter(scope.geometry()).enumerate() {
        scope.frame.bind_member(slot, &members, member);
        // The engine stops at the first that fails, so a later one may have no value.
        let holds = scope
            .truth(body)
            .or_else(|error| if found.is_empty() { Err(error) } else { Ok(true) })?;
        if !holds {
            let own = member.as_cell().and_then(|cell| scope.geometry().index(cell));
            let cells = own.into_iter().chain(blame(scope, body, true)?).collect_vec();
            found.push(match &members {
                Collection::Sets(sets) if cells.is_empty() => sets[place].iter().collect(),
                _ => cells,
            });
        }
        if found.len() == most {
            break;
        }
    }
    Ok(found)
}

/// The cells that a comparison counts, adds up or reads.
fn measured(scope: &mut Scope, part: Part) -> Result<Vec<usize>> {
    let set: Option<&Expr<Cells>> = match part {
        Part::Number(it) if let Number::Count { set } = it.form() => Some(set),
        Part::Number(it) if let Number::Fold { domain, .. } = it.form() => domain.cells(),
        Part::List(it) if let List::Runs { set } = it.form() => Some(set),
        Part::Cell(cell) => return Ok(Vec::from_iter(scope.geometry().index(scope.cell(cell)?))),
        _ => None,
    };
    match set {
        Some(set) => Ok(scope.cells(set)?.iter().take(MOST).collect()),
        None if part.is_conditional() => Ok(Vec::new()),
        None => part.operands().1.into_iter().map(|it| measured(scope, it)).flatten_ok().collect(),
    }
}
