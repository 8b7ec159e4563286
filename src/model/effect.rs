use crate::diagnostic::Span;

use super::*;

/// One step of what a move does.
#[derive(Clone, Debug)]
pub enum Effect {
    Becomes {
        cells: Expr<Cells>,
        tile: Expr<OneTile>,
    },
    Cycles {
        cells: Expr<Cells>,
        tiles: Vec<Expr<OneTile>>,
    },
    Swap(Expr<OneCell>, Expr<OneCell>),
    Move(Carry),
    Shift(Shift),
    /// `rotate cells by dir`.
    Rotate {
        cells: Expr<Cells>,
        dir: Expr<OneDir>,
    },
    /// The cells gain a mark with this value, or else lose it.
    Mark {
        cells: Expr<Cells>,
        mark: MarkId,
        value: Option<Expr<Number>>,
    },
    Repeat {
        body: Vec<Effect>,
        span: Span,
    },
    Assign {
        var: usize,
        value: Expr<Number>,
    },
    /// `board = grid`.
    Restore {
        grid: usize,
        span: Span,
    },
    /// Binds the slot until the end of the block.
    Let {
        slot: Slot,
        value: Any,
    },
    If {
        condition: Expr<Condition>,
        then: Vec<Effect>,
        otherwise: Vec<Effect>,
    },
    For {
        slot: Slot,
        domain: Domain,
        body: Vec<Effect>,
    },
    Pass(Box<Pass>),
    Require(Expr<Condition>),
    /// Runs once for each capture that triggered this reaction.
    OnCapture {
        reaction: usize,
        to: Slot,
        captured: Slot,
        body: Vec<Effect>,
    },
}

/// Moves the whole body at `from`.
#[derive(Clone, Debug)]
pub struct Carry {
    pub from: Expr<OneCell>,
    pub to: Expr<OneCell>,
    pub leaving: Expr<OneTile>,
    /// For each reaction to a capture, its number and its set.
    pub triggers: Vec<(usize, Expr<Cells>)>,
}

/// `move cells by dir`.
#[derive(Clone, Debug)]
pub struct Shift {
    pub cells: Expr<Cells>,
    pub dir: Expr<OneDir>,
    pub leaving: Expr<OneTile>,
    pub triggers: Vec<(usize, Expr<Cells>)>,
}

/// One pattern of a `rewrite`. For each of its directions it goes through the board in reading
/// order, and runs `body` from each cell that is in `starts` when its turn comes.
#[derive(Clone, Debug)]
pub struct Pass {
    pub pattern: Rewrite,
    pub starts: Expr<Cells>,
    /// Tests the rest of the pattern, and writes.
    pub body: Vec<Effect>,
}

impl Effect {
    /// The blocks inside it.
    pub fn blocks(&self) -> [&[Self]; 2] {
        match self {
            Self::Repeat { body, .. } | Self::For { body, .. } | Self::OnCapture { body, .. } => {
                [body, &[]]
            }
            Self::Pass(pass) => [&pass.body, &[]],
            Self::If { then, otherwise, .. } => [then, otherwise],
            Self::Becomes { .. }
            | Self::Cycles { .. }
            | Self::Swap(..)
            | Self::Move(_)
            | Self::Shift(_)
            | Self::Rotate { .. }
            | Self::Mark { .. }
            | Self::Assign { .. }
            | Self::Restore { .. }
            | Self::Let { .. }
            | Self::Require(_) => [&[], &[]],
        }
    }

    /// Its own expressions, without those of the effects inside it.
    pub fn exprs(&self) -> Vec<Part<'_>> {
        match self {
            Self::Becomes { cells, tile } => vec![cells.part(), tile.part()],
            Self::Swap(a, b) => vec![a.part(), b.part()],
            Self::Cycles { cells, tiles } => {
                tiles.iter().map(Node::part).chain([cells.part()]).collect()
            }
            Self::Move(Carry { from, to, leaving, triggers }) => {
                let sets = triggers.iter().map(|(_, set)| set.part());
                sets.chain([from.part(), to.part(), leaving.part()]).collect()
            }
            Self::Shift(Shift { cells, dir, leaving, triggers }) => {
                let sets = triggers.iter().map(|(_, set)| set.part());
                [cells.part(), dir.part(), leaving.part()].into_iter().chain(sets).collect()
            }
            Self::Rotate { cells, dir } => vec![cells.part(), dir.part()],
            Self::Mark { cells, value, .. } => {
                [cells.part()].into_iter().chain(value.iter().map(Node::part)).collect()
            }
            Self::Assign { value, .. } => vec![value.part()],
            Self::Let { value, .. } => vec![value.part()],
            Self::Require(condition) | Self::If { condition, .. } => vec![condition.part()],
            Self::For { domain, .. } => vec![domain.part()],
            Self::Pass(pass) => vec![pass.pattern.along.part(), pass.starts.part()],
            Self::Repeat { .. } | Self::Restore { .. } | Self::OnCapture { .. } => Vec::new(),
        }
    }

    /// If it can capture: for each reaction to a capture, its number and its set.
    pub fn triggers(&self) -> Option<&[(usize, Expr<Cells>)]> {
        if let Self::Move(Carry { triggers, .. }) | Self::Shift(Shift { triggers, .. }) = self {
            Some(triggers)
        } else {
            None
        }
    }

    /// Where it is written, or a part of it is.
    pub fn span(&self) -> Option<&Span> {
        match self {
            Self::Repeat { span, .. } | Self::Restore { span, .. } => Some(span),
            Self::Pass(pass) => Some(&pass.pattern.span),
            Self::OnCapture { body, .. } => body.first()?.span(),
            Self::Move(carry) => Some(&carry.from.span),
            Self::Cycles { cells, .. } => Some(&cells.span),
            _ => self.exprs().first().copied().map(Part::span),
        }
    }

    /// Visits each effect and those inside it.
    pub fn walk<'a>(effects: &'a [Self], visit: &mut impl FnMut(&'a Self)) {
        for effect in effects {
            visit(effect);
            effect.blocks().into_iter().for_each(|block| Self::walk(block, visit));
        }
    }

    /// Visits every expression in these effects, and their parts.
    pub fn visit<'a>(effects: &'a [Self], visit: &mut impl FnMut(Part<'a>)) {
        Self::walk(effects, &mut |effect| {
            effect.exprs().into_iter().for_each(|it| it.visit(visit))
        });
    }

    /// Whether any of these effects, or of those inside them, passes `test`.
    pub fn any(effects: &[Self], test: impl Fn(&Self) -> bool) -> bool {
        let mut found = false;
        Self::walk(effects, &mut |effect| found |= test(effect));
        found
    }
}
