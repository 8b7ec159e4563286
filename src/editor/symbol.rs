use crate::diagnostic::Span;
use crate::model::{Notation, Type};
use crate::syntax::ast::{Declaration, Glyphs, Item, Reading, Statement, StatementForm};

/// What something is, for its colour or its icon.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Sort {
    Keyword,
    Comment,
    Number,
    Text,
    Operator,
    Tile,
    Mark,
    Constant,
    Variable,
    Grid,
    Function,
    Action,
    Local,
    Field,
    Colour,
    File,
}

/// Names in different ones do not clash.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Namespace {
    Values,
    Actions,
    Reactions,
}

/// A name that the whole spec knows.
pub struct Symbol {
    pub name: Span,
    pub namespace: Namespace,
    pub sort: Sort,
    /// Such as "a family of tiles".
    pub noun: &'static str,
    /// Only lowering knows that of a `let`.
    pub ty: Type,
    pub takes_arguments: bool,
    /// The declaration, or the line of `input`.
    pub definition: Span,
}

impl Symbol {
    /// Those that a declaration brings in. A piece has the name of its tile.
    pub fn declared_by(line: &Declaration) -> Vec<Self> {
        let (sort, noun, ty, takes_arguments) = match &line.item {
            Item::Tile { glyphs: Glyphs::Listed(_), .. } => {
                (Sort::Tile, "a tile", Type::Cells, false)
            }
            Item::Tile { .. } => (Sort::Tile, "a family of tiles", Type::Cells, true),
            Item::Mark(None | Some(Glyphs::Listed(_))) => {
                (Sort::Mark, "a mark", Type::Cells, false)
            }
            Item::Mark(_) => (Sort::Mark, "a family of marks", Type::Cells, true),
            Item::Edge { glyphs: Glyphs::Listed(_), .. } => {
                (Sort::Mark, "a mark of edges", Type::Edges, false)
            }
            Item::Edge { .. } => (Sort::Mark, "a family of marks of edges", Type::Edges, true),
            Item::Const(_) => (Sort::Constant, "a constant", Type::Number, false),
            Item::Var { .. } => (Sort::Variable, "part of the position", Type::Number, false),
            Item::Let { parameters, .. } if parameters.is_empty() => {
                (Sort::Variable, "a named expression", Type::Unknown, false)
            }
            Item::Let { .. } => (Sort::Function, "a function", Type::Unknown, true),
            Item::Layout(_) => (Sort::Grid, "a grid", Type::Unknown, false),
            Item::Action { .. } | Item::Rewrite { .. } => {
                (Sort::Action, "an action", Type::Unknown, false)
            }
            Item::Reaction { .. } => (Sort::Action, "a reaction", Type::Unknown, false),
            Item::Input(block) => return Self::read_by(block),
            Item::Players(both) => {
                return both.iter().map(|it| Self::player(&it.0, line)).collect();
            }
            _ => return Vec::new(),
        };
        let namespace = match line.item {
            Item::Reaction { .. } => Namespace::Reactions,
            _ if sort == Sort::Action => Namespace::Actions,
            _ => Namespace::Values,
        };
        let Some(name) = line.name.clone() else { return Vec::new() };
        let definition = line.span.clone();
        vec![Self { name, namespace, sort, noun, ty, takes_arguments, definition }]
    }

    fn player(name: &Span, line: &Declaration) -> Self {
        let (name, definition) = (name.clone(), line.span.clone());
        Self {
            name,
            namespace: Namespace::Values,
            sort: Sort::Tile,
            noun: "a player",
            ty: Type::Cells,
            takes_arguments: false,
            definition,
        }
    }

    fn read_by(block: &[Statement]) -> Vec<Self> {
        let mut symbols = Vec::new();
        Statement::walk(block, &mut |Statement { form, span }| {
            let mut add = |name: &Span, sort, noun, ty, takes_arguments| {
                let (name, namespace, definition) = (name.clone(), Namespace::Values, span.clone());
                symbols.push(Self { name, namespace, sort, noun, ty, takes_arguments, definition });
            };
            match form {
                StatementForm::Read(readings) => {
                    for Reading { name, indices, notation, .. } in readings {
                        let ty = match notation {
                            Notation::Number => Type::Number,
                            Notation::Chess => Type::Cell,
                            Notation::List => Type::List,
                            Notation::Word => Type::Unknown,
                        };
                        add(name, Sort::Variable, "a value of the input", ty, !indices.is_empty());
                    }
                }
                StatementForm::Grid { name: Some(name), .. } => {
                    add(name, Sort::Grid, "a grid of the input", Type::Unknown, false)
                }
                _ => {}
            }
        });
        symbols
    }
}
