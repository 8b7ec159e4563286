use crate::diagnostic::Span;

use super::{Condition, Expr, Node, Read, Scalar, Slot, Value};

/// How answers are written. Each action has its own template for its moves.
#[derive(Clone, Debug, Default)]
pub struct Output {
    pub joined: String,
    /// The first whose condition holds is written. The last has none.
    pub solved: Vec<Solved>,
    pub impossible: Template,
    /// Of a game: one for each `Outcome`, rising.
    pub outcomes: Vec<Template>,
    /// The white space after each answer. Any words of `ended` are in the templates.
    pub ended: String,
    pub ignores_case: bool,
}

#[derive(Clone, Debug)]
pub struct Solved {
    pub condition: Option<Expr<Condition>>,
    pub template: Template,
}

impl Output {
    /// Whether the answer depends on the last position.
    pub fn ends_by_position(&self) -> bool {
        self.solved.iter().any(|form| {
            form.template.reads_position() || form.condition.iter().any(Node::reads_position)
        })
    }

    pub fn solved_templates(&self) -> impl Iterator<Item = &Template> {
        self.solved.iter().map(|form| &form.template)
    }

    /// Whether answers show the board, and nothing of how it came about.
    pub fn is_only_board(&self) -> bool {
        let tells_of_plan =
            |expr: &Scalar| [Slot::LENGTH, Slot::COST].into_iter().any(|slot| expr.uses(slot));
        !self.has_moves()
            && self.solved_templates().all(|it| it.has_board() && !it.exprs().any(tells_of_plan))
    }

    /// The most that a board shows in the answer to a solved case.
    pub fn view(&self) -> View {
        self.solved_templates().flat_map(Template::views).max().unwrap_or(View::Whole)
    }

    /// Whether some answer has `{moves}`.
    pub fn has_moves(&self) -> bool {
        self.solved_templates().any(Template::has_moves)
    }
}

#[derive(Clone, Debug, Default)]
pub struct Template {
    pub segments: Vec<Segment>,
    /// A default template has no place in the spec.
    pub span: Option<Span>,
}

impl Template {
    /// The built-in names that the holes of `solved`, `won`, `lost` and `drawn` may use.
    pub const PLAN_HOLES: [&str; 5] = ["moves", "board", "length", "cost", "case"];
    pub const MOVE_HOLES: [&str; 3] = ["case", "board", "became"];
    pub const IMPOSSIBLE_HOLES: [&str; 2] = ["board", "case"];

    pub fn reads_position(&self) -> bool {
        self.has_board() || self.exprs().any(Node::reads_position)
    }

    /// Whether it has `{moves}`.
    pub fn has_moves(&self) -> bool {
        self.segments.iter().any(|segment| matches!(segment, Segment::Moves))
    }

    /// Whether what it writes may depend on the moves that were made.
    pub fn tells_of_play(&self) -> bool {
        let tells = |read: Read| {
            read.is_position() || matches!(read, Read::Local(Slot::LENGTH | Slot::COST))
        };
        self.has_moves() || self.has_board() || self.exprs().any(|it| it.reads(&tells))
    }

    /// Whether it has `{board}`.
    pub fn has_board(&self) -> bool {
        self.views().next().is_some()
    }

    fn views(&self) -> impl Iterator<Item = View> {
        self.segments.iter().filter_map(Segment::view)
    }

    /// The expressions in its other holes.
    pub fn exprs(&self) -> impl Iterator<Item = &Scalar> {
        self.segments.iter().filter_map(Segment::expr)
    }
}

impl Segment {
    pub fn view(&self) -> Option<View> {
        if let Self::Board(view) = *self { Some(view) } else { None }
    }

    pub fn expr(&self) -> Option<&Scalar> {
        if let Self::Hole(expr, _) = self { Some(expr) } else { None }
    }
}

#[derive(Clone, Debug)]
pub enum Segment {
    Text(String),
    Hole(Scalar, Spelling),
    Moves,
    Board(View),
}

/// What a `{board}` shows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum View {
    Tiles,
    /// The tiles, and what marks their glyphs can show.
    Whole,
    /// Those, and the edges between them.
    Drawn,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Spelling {
    /// A number in digits, a cell as `row col`, a direction by name, a tile by its glyph.
    Plain,
    /// A cell as `e4`.
    Chess,
    /// Values that are not listed are spelt plainly.
    Table(Vec<(Value, String)>),
}
