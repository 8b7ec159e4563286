use crate::diagnostic::Span;
use crate::grid::KindSet;

/// The `clues` line: what `generate` lays and takes away.
#[derive(Clone, Debug)]
pub struct Clues {
    pub kinds: KindSet,
    /// Places in `Model::marks`. An edge has several.
    pub marks: Vec<usize>,
    /// Places in `Model::inputs`.
    pub inputs: Vec<usize>,
    /// Whether they lie as they do after a half turn.
    pub is_symmetric: bool,
    pub span: Span,
}
