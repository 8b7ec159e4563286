use crate::diagnostic::Span;

use super::{Effect, Expr, Slot};

/// One statement of `input`.
#[derive(Debug)]
pub enum Step {
    /// The values of one line, as places in `Model::inputs`, each with whether it is a chess cell.
    Read(Vec<(usize, bool)>),
    /// The board, or the named grid.
    Grid {
        grid: Option<usize>,
        style: GridStyle,
    },
    Skip,
    Cases {
        until: Cases,
        body: Vec<Step>,
        span: Span,
    },
    /// `totals` are the sums over cases that the condition uses, each kept as a value of the input.
    Require {
        condition: Expr,
        totals: Vec<(usize, Expr)>,
    },
    If {
        condition: Expr,
        then: Vec<Step>,
        otherwise: Vec<Step>,
    },
    For {
        slot: Slot,
        domain: Expr,
        body: Vec<Step>,
    },
    /// `SET becomes MARK`.
    Mark {
        cells: Expr,
        mark: usize,
    },
    Effect(Effect),
}

impl Step {
    /// Visits each step and those inside it.
    pub fn walk<'a>(steps: &'a [Self], visit: &mut impl FnMut(&'a Self)) {
        for step in steps {
            visit(step);
            match step {
                Self::Cases { body, .. } | Self::For { body, .. } => Self::walk(body, visit),
                Self::If { then, otherwise, .. } => {
                    Self::walk(then, visit);
                    Self::walk(otherwise, visit);
                }
                _ => {}
            }
        }
    }
}

#[derive(Clone, Copy, Debug, Default)]
pub struct GridStyle {
    pub spaced: bool,
    pub inline: bool,
}

/// When the cases end.
#[derive(Debug)]
pub enum Cases {
    Counted(Expr),
    /// At these words.
    Until(String),
    ToEnd,
}
