use crate::diagnostic::Span;

use super::{Condition, Domain, Effect, Entry, Expr, Notation, Number, Slot};

/// One statement of `input`.
#[derive(Clone, Debug)]
pub enum Step {
    /// The values of one line.
    Read(Vec<Datum>),
    Grid {
        layer: Layer,
        style: GridStyle,
    },
    /// Moves that are played from the board so far.
    Moves,
    Stipulation,
    Skip,
    /// Steps whose text stands on one line.
    Line(Vec<Step>),
    Cases {
        until: Cases,
        body: Vec<Step>,
        span: Span,
    },
    /// `totals` are the sums over cases that the condition uses, each kept as a value of the input.
    Require {
        condition: Expr<Condition>,
        totals: Vec<(usize, Expr<Number>)>,
    },
    If {
        condition: Expr<Condition>,
        then: Vec<Step>,
        otherwise: Vec<Step>,
    },
    For {
        slot: Slot,
        domain: Domain,
        body: Vec<Step>,
    },

    Effect(Effect),
}

impl Step {
    pub fn reads_text(&self) -> bool {
        matches!(self, Self::Read(_) | Self::Grid { .. } | Self::Moves)
    }

    /// The first step that passes `test`, at any depth.
    pub fn find(steps: &[Self], test: impl Fn(&Self) -> bool) -> Option<&Self> {
        let mut found = None;
        Self::walk(steps, &mut |step| found = found.or_else(|| test(step).then_some(step)));
        found
    }

    /// Visits each step and those inside it.
    pub fn walk<'a>(steps: &'a [Self], visit: &mut impl FnMut(&'a Self)) {
        for step in steps {
            visit(step);
            match step {
                Self::Cases { body, .. } | Self::For { body, .. } | Self::Line(body) => {
                    Self::walk(body, visit)
                }
                Self::If { then, otherwise, .. } => {
                    Self::walk(then, visit);
                    Self::walk(otherwise, visit);
                }
                _ => {}
            }
        }
    }
}

/// What a grid of the input gives.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Layer {
    Board,
    Named(usize),
    Mark(usize),
}

/// One value of a `read`.
#[derive(Clone, Debug)]
pub struct Datum {
    pub entry: Entry,
    pub notation: Notation,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct GridStyle {
    pub spaced: bool,
    pub inline: bool,
    pub drawn: bool,
    pub fen: Option<Fen>,
}

/// The marks that the later fields of a FEN lay.
#[derive(Clone, Copy, Debug)]
pub struct Fen {
    pub castling: Option<usize>,
    pub passant: Option<usize>,
}

/// When the cases end.
#[derive(Clone, Debug)]
pub enum Cases {
    Counted(Expr<Number>),
    /// At these words.
    Until(String),
    ToEnd,
}
