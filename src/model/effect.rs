use crate::diagnostic::Span;

use super::{Expr, Slot};

/// One step of what a move does.
#[derive(Debug)]
pub enum Effect {
    Becomes {
        cells: Expr,
        tile: Expr,
    },
    Cycles {
        cells: Expr,
        tiles: Vec<Expr>,
    },
    Swap(Expr, Expr),
    /// `triggers` holds, for each reaction to a capture, its number and its set.
    Move {
        from: Expr,
        to: Expr,
        leaving: Expr,
        triggers: Vec<(usize, Expr)>,
    },
    Repeat {
        body: Vec<Effect>,
        span: Span,
    },
    Assign {
        var: usize,
        value: Expr,
    },
    /// `board = grid`.
    Restore {
        grid: usize,
        span: Span,
    },
    /// Binds the slot until the end of the block.
    Let {
        slot: Slot,
        value: Expr,
    },
    If {
        condition: Expr,
        then: Vec<Effect>,
        otherwise: Vec<Effect>,
    },
    For {
        slot: Slot,
        domain: Expr,
        body: Vec<Effect>,
    },
    /// Goes through the board in reading order, and runs `body` for each cell that is in `cells`
    /// when its turn comes. `span` is the pattern that it stands for.
    Scan {
        slot: Slot,
        cells: Expr,
        body: Vec<Effect>,
        span: Span,
    },
    Require(Expr),
    /// Runs once for each capture that triggered this reaction.
    OnCapture {
        reaction: usize,
        to: Slot,
        captured: Slot,
        body: Vec<Effect>,
    },
}

impl Effect {
    /// Visits each effect and those inside it.
    pub fn walk<'a>(effects: &'a [Self], visit: &mut impl FnMut(&'a Self)) {
        for effect in effects {
            visit(effect);
            match effect {
                Self::Repeat { body, .. }
                | Self::For { body, .. }
                | Self::Scan { body, .. }
                | Self::OnCapture { body, .. } => {
                    Self::walk(body, visit);
                }
                Self::If { then, otherwise, .. } => {
                    Self::walk(then, visit);
                    Self::walk(otherwise, visit);
                }
                _ => {}
            }
        }
    }

    /// Whether any of these effects, or of those inside them, passes `test`.
    pub fn any(effects: &[Self], test: impl Fn(&Self) -> bool) -> bool {
        let mut found = false;
        Self::walk(effects, &mut |effect| found |= test(effect));
        found
    }

    /// Its own expressions, without those of the effects inside it.
    pub fn exprs(&self) -> Vec<&Expr> {
        match self {
            Self::Becomes { cells: a, tile: b } | Self::Swap(a, b) => vec![a, b],
            Self::Cycles { cells, tiles } => tiles.iter().chain([cells]).collect(),
            Self::Move { from, to, leaving, triggers } => {
                triggers.iter().map(|(_, set)| set).chain([from, to, leaving]).collect()
            }
            Self::Assign { value, .. } | Self::Let { value, .. } | Self::Require(value) => {
                vec![value]
            }
            Self::If { condition: expr, .. }
            | Self::For { domain: expr, .. }
            | Self::Scan { cells: expr, .. } => vec![expr],
            Self::Repeat { .. } | Self::Restore { .. } | Self::OnCapture { .. } => Vec::new(),
        }
    }
}
