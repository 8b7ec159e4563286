use super::Tile;

/// All that one cell holds: a tile, and its place in a rigid body if it has one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Content {
    pub tile: Tile,
    pub part: Part,
}

impl From<Tile> for Content {
    fn from(tile: Tile) -> Self {
        Self { tile, part: Part::LOOSE }
    }
}

/// One cell of one shape.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Part(pub u32);

impl Part {
    /// In no body, or a body by itself.
    pub const LOOSE: Self = Self(u32::MAX);
}
