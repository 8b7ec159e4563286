//! Finds the cells that keep a condition from being as it should.

use itertools::Itertools;

use crate::diagnostic::Result;
use crate::engine::{Collection, Game, Scope};
use crate::grid::Cell;
use crate::model::{Cells, Condition, Domain, Expr, List, Node, Number, Part, Slot};

const MOST: usize = 400;

/// Some such cells, if the condition is of a kind that has any.
pub fn offenders(game: &mut Game, condition: &Expr<Condition>, wanted: bool) -> Result<Vec<Cell>> {
    let mut scope = game.scope();
    let indices = blame(&mut scope, condition, wanted)?.into_iter().unique().take(MOST);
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
        (Condition::All { slot, domain, body }, true) => first_failure(scope, *slot, domain, body)?,
        (Condition::Some { set }, false) => scope.cells(set)?.iter().take(MOST).collect(),
        (Condition::Distinct { set }, true) => scope.repeats(set)?,
        (Condition::OnePiece { set, dirs }, true) => scope.strays(set, dirs)?.iter().collect(),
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

/// The first member that fails if it is a cell, and what it fails by; or else all of a set.
fn first_failure(
    scope: &mut Scope,
    slot: Slot,
    domain: &Domain,
    body: &Expr<Condition>,
) -> Result<Vec<usize>> {
    let members = scope.collection(domain)?;
    for (place, member) in members.iter(scope.geometry()).enumerate() {
        scope.frame.bind_member(slot, &members, member);
        if !scope.truth(body)? {
            let own = member.as_cell().and_then(|cell| scope.geometry().index(cell));
            let cells = own.into_iter().chain(blame(scope, body, true)?).collect_vec();
            return Ok(match &members {
                Collection::Sets(sets) if cells.is_empty() => sets[place].iter().collect(),
                _ => cells,
            });
        }
    }
    Ok(Vec::new())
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
