use super::grammar::Rule;

/// A part of a spec that has a language of its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Home {
    Declarations,
    Piece,
    Patterns,
    Effects,
    Input,
    Output,
    Example,
    /// Also the hole of a template.
    Expression,
}

impl Home {
    /// The home of what a rule holds, where the rule itself stands in this one.
    pub(super) fn within(self, rule: Rule, parent: Rule) -> Self {
        match rule {
            Rule::expr | Rule::hole => Self::Expression,
            Rule::movement => Self::Piece,
            Rule::pattern => Self::Patterns,
            Rule::wording => Self::Output,
            Rule::claim => Self::Example,
            Rule::block if parent == Rule::input || self == Self::Input => Self::Input,
            Rule::block => Self::Effects,
            _ => self,
        }
    }

    /// The same by the words before a `{`, for a text that need not parse.
    pub(super) fn after(self, header: &[&str]) -> Self {
        match (self, header.strip_prefix(&["replace"]).unwrap_or(header)) {
            (Self::Declarations, ["piece", ..]) => Self::Piece,
            (Self::Declarations, ["output", ..]) => Self::Output,
            (Self::Declarations, ["example", ..]) => Self::Example,
            (_, ["action", _, "along", ..] | ["rewrite", ..]) => Self::Patterns,
            (Self::Declarations, ["input", ..]) | (Self::Input, _) => Self::Input,
            _ => Self::Effects,
        }
    }

    /// The rule of one of its lines.
    pub(super) fn rule(self) -> Rule {
        match self {
            Self::Declarations => Rule::lone_declaration,
            Self::Piece => Rule::lone_movement,
            Self::Patterns => Rule::lone_pattern,
            Self::Effects | Self::Input => Rule::lone_statement,
            Self::Output => Rule::lone_wording,
            Self::Example => Rule::lone_claim,
            Self::Expression => Rule::hole,
        }
    }
}
