use crate::diagnostic::{Code, Diagnostic, Result, Span};
use crate::grid::Edge;

use super::*;

/// An action's place in its model.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ActionId(pub u32);

/// The one kind of move. Each line of a piece and each pattern of a rewrite is an action.
#[derive(Clone, Debug)]
pub struct Action {
    /// Shared by the lines of one declaration.
    pub name: Span,
    /// In a game, the player who has it.
    pub side: Option<Side>,
    pub form: Form,
    /// Of a rewrite.
    pub pattern: Option<Rewrite>,
    pub parameters: Vec<Parameter>,
    pub guard: Expr<Condition>,
    pub cost: Expr<Number>,
    /// Under `once`: the first action of the same declaration, whose history this one shares.
    pub once: Option<ActionId>,
    /// Its own effects, then those of the reactions.
    pub effects: Vec<Effect>,
    /// How many of those are its own.
    pub own_effects: usize,
    /// The name of each reaction, with the places of its effects.
    pub reactions: Vec<(Span, std::ops::Range<usize>)>,
    /// The numbers of `ties by`, taken before the move.
    pub ties: Vec<Expr<Number>>,
    pub template: Template,
    /// The line that it comes from.
    pub span: Span,
}

/// How an action was written. Only what people read depends on it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    /// Its parameters are `from`, `dir` and `to`, and under `becoming` also `became`.
    Piece,
    /// Its parameters are `from`, `dir` and `to`.
    Rewrite,
    General,
}

#[derive(Clone, Debug)]
pub struct Parameter {
    pub name: String,
    pub slot: Slot,
    pub ty: Type,
    /// May use the parameters before it.
    pub domain: Domain,
    /// Whether it is a side of the cell before it. The two were written as one parameter, an edge.
    pub is_side: bool,
}

impl Action {
    /// The place of the cell among the two parameters that stand for its first edge.
    pub fn edge_place(&self) -> Option<usize> {
        Some(self.parameters.iter().position(|it| it.is_side)? - 1)
    }

    /// The first edge among a move's arguments.
    pub fn edge(&self, args: &[Value]) -> Option<Edge> {
        let place = self.edge_place()?;
        Some(Edge { cell: args[place].as_cell()?, side: args[place + 1].as_dir()? })
    }

    /// What a move costs, given the `value` of its `cost`.
    #[inline]
    pub fn checked_cost(&self, value: i64) -> Result<u64> {
        u32::try_from(value).map(u64::from).map_err(|_| self.bad_cost(value))
    }

    #[cold]
    fn bad_cost(&self, value: i64) -> Diagnostic {
        Diagnostic::error(Code::OutOfRange, format!("a move costs {value}"))
            .label(&self.cost.span, format!("this is {value}"))
            .help(format!("a cost lies between 0 and {}", u32::MAX))
    }

    /// Visits every expression in its rule, and their parts.
    pub fn visit<'a>(&'a self, visit: &mut impl FnMut(Part<'a>)) {
        let domains = self.parameters.iter().map(|parameter| parameter.domain.part());
        domains.chain([self.guard.part(), self.cost.part()]).for_each(|expr| expr.visit(visit));
        self.ties.iter().for_each(|number| number.part().visit(visit));
        Effect::visit(&self.effects, visit);
    }

    /// How many ways there are to choose just the parameters whose ranges are constant.
    pub fn least_candidates(&self) -> usize {
        let ranges = self.parameters.iter().filter_map(|it| match &it.domain {
            Domain::Range(range) => range.constant(),
            Domain::Cells(_) | Domain::Dirs(_) | Domain::Tiles(_) | Domain::Sets(_) => None,
        });
        ranges.map(|range| range.size_hint().0).fold(1, usize::saturating_mul)
    }

    /// Of a piece: where it can stop.
    pub fn landings(&self) -> Option<&Landings> {
        let Cells::Landings(landings) = self.parameters.get(2)?.domain.cells()?.form() else {
            return None;
        };
        Some(landings)
    }
}
