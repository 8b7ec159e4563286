//! Moves: their parameters, conditions and effects.

use crate::diagnostic::Span;
use crate::model::{ActionId, MarkId, Slot, Type};

use super::Expr;

/// The parameters, the guards and the effects each match the model's, place by place.
#[derive(Debug)]
pub struct Action {
    pub parameters: Vec<Parameter>,
    /// They must all hold.
    pub guards: Vec<Expr>,
    pub cost: Expr,
    /// Under `once`: the action whose history this one shares.
    pub once: Option<ActionId>,
    pub effects: Vec<Effect>,
    pub ties: Vec<Expr>,
    pub pattern: Option<Pattern>,
    /// Whether its constant ranges alone give more moves than a position may have.
    pub has_too_many_moves: bool,
}

#[derive(Debug)]
pub struct Parameter {
    pub slot: Slot,
    pub ty: Type,
    /// May use the parameters before it.
    pub domain: Expr,
}

/// One step of what a move does.
#[derive(Debug)]
#[rustfmt::skip]
pub enum Effect {
    Becomes { cells: Expr, tile: Expr },
    Cycles { cells: Expr, tiles: Vec<Expr> },
    Swap(Expr, Expr),
    Move(Transport),
    Rotate { cells: Expr, dir: Expr },
    /// The cells gain a mark with this value, which is in its range, or else lose it.
    Mark { cells: Expr, mark: MarkId, value: Option<Expr> },
    Assign { var: usize, value: Expr },
    Restore { grid: usize, span: Span },
    /// Binds slots to single values, sets of cells or sets of those, until the end of the block.
    Let(Vec<(Slot, Expr)>),
    Require(Expr),
    If { condition: Expr, then: Vec<Effect>, otherwise: Vec<Effect> },
    For { slot: Slot, domain: Expr, body: Vec<Effect> },
    Repeat(Vec<Effect>),
    Pass(Box<Pass>),
    /// Runs once for each capture that triggered this reaction.
    OnCapture { reaction: usize, to: Slot, captured: Slot, body: Vec<Effect> },
}

/// Moves some tiles all at once.
#[derive(Debug)]
pub struct Transport {
    pub load: Load,
    pub leaving: Expr,
    /// For each reaction to a capture, its number and its set.
    pub triggers: Vec<(usize, Expr)>,
}

#[derive(Debug)]
pub enum Load {
    /// The body at a cell, and where that cell goes.
    Body {
        from: Expr,
        to: Expr,
    },
    Cells {
        cells: Expr,
        dir: Expr,
    },
}

/// For each direction it goes through the board in reading order, and runs `body` from each cell that is
/// in `starts` when its turn comes.
#[derive(Debug)]
pub struct Pass {
    pub from: Slot,
    pub dir: Slot,
    pub along: Expr,
    pub starts: Expr,
    pub body: Vec<Effect>,
    pub pattern: Option<Pattern>,
}

/// A line of cells that a move or a pass must match, whose sets are the same wherever it starts.
#[derive(Debug)]
pub struct Pattern {
    pub from: Slot,
    pub dir: Slot,
    pub before: Vec<Expr>,
    /// What becomes of each cell, if a match is all that it takes.
    pub after: Option<Vec<Write>>,
}

#[derive(Debug)]
pub enum Write {
    Keep,
    Tile(Expr),
    /// The tile that the cell in this place of the line held.
    Copy(usize),
}

impl Action {
    /// Those that are evaluated before its effects.
    pub fn head(&self) -> impl Iterator<Item = &Expr> {
        let domains = self.parameters.iter().map(|parameter| &parameter.domain);
        domains.chain(&self.guards).chain([&self.cost]).chain(&self.ties)
    }

    pub fn exprs(&self) -> Vec<&Expr> {
        let mut exprs = Vec::from_iter(self.head());
        Effect::walk(&self.effects, &mut |effect| exprs.extend(effect.exprs()));
        exprs
    }
}

impl Effect {
    /// The blocks inside it.
    pub fn blocks(&self) -> [&[Self]; 2] {
        match self {
            Self::Repeat(body) | Self::For { body, .. } | Self::OnCapture { body, .. } => {
                [body, &[]]
            }
            Self::Pass(pass) => [&pass.body, &[]],
            Self::If { then, otherwise, .. } => [then, otherwise],
            _ => [&[], &[]],
        }
    }

    /// Its own expressions, without those of the effects inside it.
    pub fn exprs(&self) -> Vec<&Expr> {
        match self {
            Self::Becomes { cells: a, tile: b } | Self::Swap(a, b) => vec![a, b],
            Self::Rotate { cells, dir } => vec![cells, dir],
            Self::Cycles { cells, tiles } => tiles.iter().chain([cells]).collect(),
            Self::Move(Transport { load, leaving, triggers }) => {
                let (Load::Body { from: a, to: b } | Load::Cells { cells: a, dir: b }) = load;
                [a, b, leaving].into_iter().chain(triggers.iter().map(|(_, set)| set)).collect()
            }
            Self::Mark { cells, value, .. } => [cells].into_iter().chain(value).collect(),
            Self::Let(bindings) => bindings.iter().map(|(_, value)| value).collect(),
            Self::Assign { value: only, .. } | Self::For { domain: only, .. } => vec![only],
            Self::Require(condition) | Self::If { condition, .. } => vec![condition],
            Self::Pass(pass) => vec![&pass.along, &pass.starts],
            Self::Repeat(_) | Self::Restore { .. } | Self::OnCapture { .. } => Vec::new(),
        }
    }

    /// Visits each effect and those inside it.
    pub fn walk<'e>(effects: &'e [Self], visit: &mut dyn FnMut(&'e Self)) {
        for effect in effects {
            visit(effect);
            effect.blocks().into_iter().for_each(|block| Self::walk(block, visit));
        }
    }

    /// Whether any of these effects, or of those inside them, passes `test`.
    pub fn any(effects: &[Self], test: impl Fn(&Self) -> bool) -> bool {
        let mut found = false;
        Self::walk(effects, &mut |effect| found |= test(effect));
        found
    }

    /// Whether it changes the tiles of a set that may have several cells.
    pub fn writes_set(&self) -> bool {
        matches!(self, Self::Becomes { cells, .. } | Self::Cycles { cells, .. } if cells.single().is_none())
    }

    /// How many operations some effects have.
    pub fn size(effects: &[Self]) -> usize {
        let mut size = 0;
        Self::walk(effects, &mut |effect| {
            size += 1 + effect.exprs().into_iter().map(Expr::size).sum::<usize>()
        });
        size
    }
}
