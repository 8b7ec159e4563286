use crate::diagnostic::Span;

use super::{Effect, Expr, Slot, Template, Type};

/// An action's place in its model.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ActionId(pub u32);

/// The one kind of move. Each line of a piece and each pattern of a rewrite is an action.
#[derive(Debug)]
pub struct Action {
    /// Shared by the lines of one declaration.
    pub name: Span,
    pub form: Form,
    pub parameters: Vec<Parameter>,
    pub guard: Expr,
    pub cost: Expr,
    /// Under `once`: the first action of the same declaration, whose history this one shares.
    pub once: Option<ActionId>,
    /// Its own effects, then those of the reactions.
    pub effects: Vec<Effect>,
    /// How many of those are its own.
    pub own_effects: usize,
    pub template: Template,
    /// The line that it comes from.
    pub span: Span,
}

/// How an action was written. Only what people read depends on it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    /// Its parameters are `from`, `dir` and `to`.
    Piece,
    /// Its parameters are `from`, `dir` and `to`.
    Rewrite,
    General,
}

#[derive(Debug)]
pub struct Parameter {
    pub name: String,
    pub slot: Slot,
    pub ty: Type,
    /// May use the parameters before it.
    pub domain: Expr,
}

impl Action {
    /// Visits every expression in its rule, and their parts.
    pub fn visit<'a>(&'a self, visit: &mut impl FnMut(&'a Expr)) {
        let domains = self.parameters.iter().map(|parameter| &parameter.domain);
        domains.chain([&self.guard, &self.cost]).for_each(|expr| expr.visit(visit));
        Effect::walk(&self.effects, &mut |effect| {
            effect.exprs().into_iter().for_each(|expr| expr.visit(visit))
        });
    }
}
