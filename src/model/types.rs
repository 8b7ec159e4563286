#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Type {
    Number,
    Truth,
    Cell,
    Dir,
    Tile,
    Cells,
    Dirs,
    Tiles,
    Range,
    Sets,
    List,
    /// The types of tuples, which lowering writes out in terms of the others.
    Edge,
    Edges,
    Corners,
    Steps,
    /// Stands in after a mistake, so that nothing more is said about it. No `Model` has it.
    Unknown,
}

impl Type {
    /// The type of a collection's members.
    pub fn member(self) -> Option<Self> {
        match self {
            Self::Cells => Some(Self::Cell),
            Self::Dirs => Some(Self::Dir),
            Self::Tiles => Some(Self::Tile),
            Self::Range => Some(Self::Number),
            Self::Sets => Some(Self::Cells),
            Self::Edges => Some(Self::Edge),
            Self::Corners => Some(Self::Edges),
            _ => None,
        }
    }

    pub fn describe(self) -> &'static str {
        match self {
            Self::Number => "a number",
            Self::Truth => "a condition",
            Self::Cell => "a cell",
            Self::Dir => "a direction",
            Self::Tile => "a tile",
            Self::Cells => "a set of cells",
            Self::Dirs => "a set of directions",
            Self::Tiles => "a set of tiles",
            Self::Range => "a range",
            Self::Sets => "several sets of cells",
            Self::List => "a list",
            Self::Edge => "an edge",
            Self::Edges => "a set of edges",
            Self::Corners => "several sets of edges",
            Self::Steps => "directions across edges",
            Self::Unknown => "a value",
        }
    }
}
