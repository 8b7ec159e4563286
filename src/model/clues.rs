use crate::grid::KindSet;

use super::{Node, Read};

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
}

impl Clues {
    /// Whether an expression speaks of a tile that is a clue, or of one that a clue takes the place of.
    pub fn are_named_by(&self, expr: &impl Node, blank: KindSet) -> bool {
        let mut named = KindSet::default();
        expr.part().visit(&mut |part| named = named | part.named_kinds());
        !self.kinds.is_empty() && !(named & (self.kinds | blank)).is_empty()
    }

    /// Whether an expression depends on a mark or a value that is a clue.
    pub fn are_read_by(&self, expr: &impl Node) -> bool {
        expr.reads(&|read| match read {
            Read::Mark(mark) => self.marks.contains(&mark),
            Read::Input(input) => self.inputs.contains(&input),
            _ => false,
        })
    }
}
