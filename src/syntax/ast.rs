//! A spec as written. An `Ast` can be wrong; a `Model` cannot.

use crate::diagnostic::Span;

#[derive(Debug, Default)]
pub struct Ast {
    pub declarations: Vec<Declaration>,
    /// The lines that did not parse. What they might have declared is not missed later.
    pub junk: Vec<Span>,
    /// The file was refused as a whole, so it might declare anything.
    pub is_unread: bool,
}

/// A name is its own text.
pub type Name = Span;

/// A string with its escapes and indentation resolved.
#[derive(Clone, Debug)]
pub struct Text {
    pub value: String,
    pub span: Span,
}

#[derive(Debug)]
pub struct Declaration {
    pub replace: bool,
    /// The word that starts it, after any `replace`. A misspelt one has the value meant.
    pub keyword: Text,
    /// What tells it from others with that keyword: a name, or a quoted glyph or title.
    pub name: Option<Name>,
    pub item: Item,
    /// The `##` lines directly above it.
    pub wording: Option<String>,
    pub span: Span,
}

#[derive(Debug)]
pub enum Item {
    Extends(Text),
    /// The keyword of what is dropped.
    Drop(Text),
    Title(Text),
    Board {
        /// The rows and the columns.
        size: Option<[Expr; 2]>,
        wrapping: bool,
        hex: bool,
    },
    /// Each with its forward direction.
    Players(Vec<(Name, Option<Expr>)>),
    Const(Expr),
    Tile {
        glyphs: Glyphs,
        /// Those after `vs`.
        rival: Option<Glyphs>,
        blank: Option<Span>,
        rigid: bool,
    },
    /// With its glyph, or those of a family.
    Mark(Option<Glyphs>),
    Edge {
        glyphs: Glyphs,
        style: EdgeStyle,
        /// Of one that is worked out from the position.
        value: Option<Expr>,
    },
    Glyph {
        glyph: Text,
        /// That after `vs`.
        rival: Option<Text>,
        tile: Name,
        /// Each a name, or a member of a family.
        marks: Vec<Expr>,
        spare: bool,
    },
    Look(Look),
    Clues {
        names: Expr,
        symmetric: bool,
    },
    Var {
        range: Expr,
        start: Expr,
    },
    Let {
        parameters: Vec<Name>,
        body: Expr,
    },
    Layout(Text),
    Piece {
        terms: Terms,
        movements: Vec<Movement>,
    },
    Rewrite {
        once: bool,
        terms: Terms,
        along: Expr,
        patterns: Vec<Pattern>,
    },
    Action {
        once: bool,
        terms: Terms,
        parameters: Vec<(Name, Expr)>,
        body: Block,
    },
    /// Without a set of captures, it runs after every move.
    Reaction {
        captures: Option<Expr>,
        body: Block,
    },
    Goal(Captioned),
    Never(Captioned),
    /// `win`, `lose` or `draw`.
    Ending(Outcome, Captioned),
    Limit(Expr),
    Optimal,
    Unique,
    Objective {
        is_maximized: bool,
        value: Expr,
    },
    Ties(Vec<Expr>),
    Input(Block),
    Output(Vec<Wording>),
    Example {
        title: Text,
        input: Option<Text>,
        play: Option<Text>,
        expect: Vec<(Expectation, Span)>,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum EdgeStyle {
    /// It is drawn along the side of a cell.
    Plain,
    /// It is drawn from centre to centre.
    Linking,
    /// The rim has it, and in a won position it parts two regions.
    Parting,
}

#[derive(Debug)]
pub struct Look {
    pub subject: Expr,
    /// A symbol or a kind of outline, and a colour.
    pub traits: Vec<Text>,
    /// Those after `vs`.
    pub rival: Vec<Text>,
    pub place: Option<Place>,
}

impl Look {
    pub const SIDES: [(&str, (i32, i32)); 4] =
        [("top", (-1, 0)), ("bottom", (1, 0)), ("left", (0, -1)), ("right", (0, 1))];
    pub const OUTLINES: [&str; 2] = ["border", "dashed"];

    pub fn is_outline(&self) -> bool {
        self.traits.first().is_some_and(|it| Self::OUTLINES.contains(&it.span.text()))
    }
}

/// What follows the `at` of a `look`.
#[derive(Debug)]
pub struct Place {
    /// A set of cells, or a word such as `top`.
    pub first: Expr,
    pub second: Option<Name>,
    pub condition: Option<Expr>,
}

/// How a game ends for one of its two players. The better outcome is the greater.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Outcome {
    /// The other player wins.
    Lost,
    /// Neither player wins.
    Drawn,
    /// This player wins.
    Won,
}

/// A condition that wins or loses, with its words for players.
#[derive(Debug)]
pub struct Captioned {
    pub words: Option<Text>,
    pub condition: Expr,
}

#[derive(Debug)]
pub enum Glyphs {
    Listed(Vec<Text>),
    Letters(Text, Text),
    Numbers(Expr),
}

/// `costs` and `if`, which every form of move takes.
#[derive(Debug, Default)]
pub struct Terms {
    pub cost: Option<Expr>,
    pub guard: Option<Expr>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Verb {
    Leap,
    Slide,
    Glide,
    Hop,
}

#[derive(Debug)]
pub struct Movement {
    pub verb: Verb,
    pub directions: Expr,
    pub within: Option<Expr>,
    pub through: Option<Expr>,
    pub onto: Option<Expr>,
    pub leaving: Option<Expr>,
    pub becoming: Option<Expr>,
    pub terms: Terms,
    pub span: Span,
}

#[derive(Debug)]
pub struct Pattern {
    pub before: Vec<PatternItem>,
    pub after: Vec<PatternItem>,
    pub terms: Terms,
    pub span: Span,
}

#[derive(Debug)]
pub struct PatternItem {
    pub set: Expr,
    pub length: Length,
    pub span: Span,
}

/// How many cells an item of a pattern takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Length {
    One,
    /// `X*`
    Any,
    /// `X+`
    Some,
}

pub type Block = Vec<Statement>;

#[derive(Debug)]
pub struct Statement {
    pub form: StatementForm,
    pub span: Span,
}

impl Statement {
    /// Visits each statement and those inside it.
    pub fn walk<'a>(block: &'a [Self], visit: &mut impl FnMut(&'a Self)) {
        use StatementForm::{Cases, For, If, Line, Repeat};
        for statement in block {
            visit(statement);
            match &statement.form {
                Cases(_, body) | For(_, _, body) | Line(body) | Repeat(body) => {
                    Self::walk(body, visit)
                }
                If(_, then, otherwise) => {
                    [then, otherwise].into_iter().for_each(|it| Self::walk(it, visit))
                }
                _ => {}
            }
        }
    }
}

#[derive(Debug)]
pub enum StatementForm {
    Becomes(Expr, Expr),
    Cycles(Expr, Vec<Expr>),
    Swap(Expr, Expr),
    Move(Expr, Expr),
    MoveBy(Expr, Expr),
    Rotate(Vec<Expr>),
    RotateBy(Expr, Expr),
    Gains(Expr, Expr),
    Loses(Expr, Expr),
    Rewrite(Expr, Vec<Pattern>),
    Repeat(Block),
    Assign(Name, Expr),
    Let(Name, Expr),
    If(Expr, Block, Block),
    For(Name, Expr, Block),
    Require(Expr),
    Read(Vec<Reading>),
    Grid { name: Option<Name>, spaced: bool, inline: bool, drawn: bool },
    Again,
    Fen { castling: Option<Name>, passant: Option<Name> },
    Moves,
    Stipulation,
    Skip,
    Line(Block),
    Cases(Cases, Block),
}

#[derive(Debug)]
pub struct Reading {
    pub name: Name,
    pub indices: Vec<Expr>,
    pub notation: Notation,
    /// Each value with its spelling, under `Notation::Word`.
    pub words: Vec<(Expr, Text)>,
}

/// How a value of the input is written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Notation {
    Number,
    Chess,
    List,
    /// In the spec's own spelling. What is kept is the word's place in its table.
    Word,
}

#[derive(Debug)]
pub enum Cases {
    Counted(Expr),
    Until(Text),
    ToEnd,
}

/// One line of `output`.
#[derive(Debug)]
pub struct Wording {
    pub keyword: Text,
    pub action: Option<Name>,
    pub parts: Vec<TemplatePart>,
    pub condition: Option<Expr>,
    pub span: Span,
}

#[derive(Debug)]
pub enum TemplatePart {
    Text(String),
    Hole(Expr, Spelling),
}

#[derive(Debug)]
pub enum Spelling {
    Plain,
    Chess,
    /// Of a board: without its marks.
    Tiles,
    /// Of a board: with its edges.
    Drawn,
    /// Of a tile: its glyph in lower case.
    Lower,
    Table(Vec<(Expr, String)>),
}

/// What an example expects.
#[derive(Clone, Debug)]
pub enum Expectation {
    Solved,
    /// The best plan costs this much.
    SolvedIn(u64),
    /// With the winner's turns under best play.
    Outcome(Outcome, Option<u64>),
    /// The number of paths of each length from 1.
    Perft(Vec<u64>),
    Impossible,
    Unique,
    Illegal,
    Board(Text),
    Output(Text),
}

#[derive(Debug)]
pub struct Expr {
    pub form: ExprForm,
    pub span: Span,
}

impl Expr {
    /// Of a name or a call, the name.
    pub fn head(&self) -> &Name {
        if let ExprForm::Call(name, _) = &self.form { name } else { &self.span }
    }
}

#[derive(Debug)]
pub enum ExprForm {
    /// Already reported.
    Broken,
    Number(i64),
    Name,
    Call(Name, Vec<Expr>),
    Bracketed(Box<Expr>),
    Field(Box<Expr>, Name),
    Prefix(Prefix, Box<Expr>),
    /// The span is the operator's.
    Infix(Infix, Span, Box<Expr>, Box<Expr>),
    AllOn(Box<Expr>, Box<Expr>),
    Quantified {
        quantifier: Quantifier,
        name: Name,
        domain: Box<Expr>,
        body: Box<Expr>,
    },
    If(Box<Expr>, Box<Expr>, Box<Expr>),
    Matches(Name),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Quantifier {
    All,
    Any,
    Sum,
    Product,
    Min,
    Max,
    Count,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Prefix {
    Negate,
    Complement,
    Not,
    No,
    Some,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Infix {
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    Intersection,
    Union,
    Across,
    Range,
    Compare(Comparison),
    Is,
    IsNot,
    And,
    Or,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Comparison {
    Equal,
    Unequal,
    Less,
    AtMost,
    Greater,
    AtLeast,
}
