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
    pub span: Span,
}

#[derive(Debug)]
pub enum Item {
    Extends(Text),
    /// The keyword of what is dropped.
    Drop(Span),
    Title(Text),
    Board {
        rows: Expr,
        cols: Expr,
        wrapping: bool,
    },
    Const(Expr),
    Tile {
        glyphs: Glyphs,
        blank: Option<Span>,
        rigid: bool,
    },
    Mark,
    Glyph {
        glyph: Text,
        tile: Name,
        marks: Vec<Name>,
        spare: bool,
    },
    /// A symbol, a colour or both.
    Look(Vec<Text>),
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
    Goal(Expr),
    Never(Expr),
    Limit(Expr),
    Optimal,
    Input(Block),
    Output(Vec<Wording>),
    Example {
        title: Text,
        input: Option<Text>,
        expect: Option<(Expectation, Span)>,
    },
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

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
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
    pub terms: Terms,
    pub span: Span,
}

#[derive(Debug)]
pub struct Pattern {
    pub before: Vec<Expr>,
    pub after: Vec<Expr>,
    pub terms: Terms,
    pub span: Span,
}

pub type Block = Vec<Statement>;

#[derive(Debug)]
pub struct Statement {
    pub form: StatementForm,
    pub span: Span,
}

#[derive(Debug)]
pub enum StatementForm {
    Becomes(Expr, Expr),
    Cycles(Expr, Vec<Expr>),
    Swap(Expr, Expr),
    Move(Expr, Expr),
    Rewrite(Expr, Vec<Pattern>),
    Repeat(Block),
    Assign(Name, Expr),
    Let(Name, Expr),
    If(Expr, Block, Block),
    For(Name, Expr, Block),
    Require(Expr),
    Read(Vec<Reading>),
    Grid { name: Option<Name>, spaced: bool, inline: bool },
    Skip,
    Cases(Cases, Block),
}

#[derive(Debug)]
pub struct Reading {
    pub name: Name,
    pub chess: bool,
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
    Table(Vec<(Expr, String)>),
}

/// What an example expects.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Expectation {
    Solved,
    /// The cheapest plan costs this much.
    SolvedIn(u64),
    Impossible,
}

#[derive(Debug)]
pub struct Expr {
    pub form: ExprForm,
    pub span: Span,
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
        all: bool,
        name: Name,
        domain: Box<Expr>,
        body: Box<Expr>,
    },
    If(Box<Expr>, Box<Expr>, Box<Expr>),
    Matches(Name),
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
