use crate::grid::{Dir, KindSet};

use super::{Cells, Condition, Expr, Slot};

/// A `look` that says where a value of the input is drawn.
#[derive(Clone, Debug)]
pub struct Label {
    /// Its place in `Model::inputs`.
    pub input: usize,
    /// They are bound to the indices of each value in turn.
    pub indices: Vec<Slot>,
    pub place: Place,
    pub condition: Option<Expr<Condition>>,
    pub colour: Option<Colour>,
}

#[derive(Clone, Debug)]
pub enum Place {
    /// Outside the board on this side, at the row or the column that its index gives.
    Outside(Dir),
    /// In the first of these cells.
    Inside(Expr<Cells>),
}

/// A `look` that draws a line round some areas.
#[derive(Clone, Debug)]
pub struct Outline {
    /// For each side, the cells that have the line there.
    pub planes: Vec<Expr<Cells>>,
    pub is_dashed: bool,
    pub colour: Option<Colour>,
    /// The mark whose values it shows, so that they need not be written.
    pub mark: Option<usize>,
    /// The plain tiles that it goes round, so that a book need not print them.
    pub kinds: KindSet,
}

/// How a tile, a mark or an edge is drawn. What is left out gets a default from whoever draws it.
#[derive(Clone, Debug, Default)]
pub struct Look {
    pub symbol: Option<String>,
    pub colour: Option<Colour>,
    /// The step from the middle of its cell toward the side or the corner where it is written small.
    pub corner: Option<Dir>,
}

/// The look of a tile or a mark, and of single members of its family, by value.
#[derive(Clone, Debug, Default)]
pub struct Looks {
    pub common: Look,
    pub members: Vec<(i64, Look)>,
}

impl Looks {
    /// What a member's own line leaves out comes from the family's.
    pub fn of(&self, value: i64) -> Look {
        let own =
            self.members.iter().rfind(|member| member.0 == value).map_or(&self.common, |it| &it.1);
        own.clone().or(&self.common)
    }
}

impl Look {
    /// Itself, with what it leaves out taken from another.
    pub fn or(self, other: &Self) -> Self {
        Self {
            symbol: self.symbol.or(other.symbol.clone()),
            colour: self.colour.or(other.colour),
            corner: self.corner.or(other.corner),
        }
    }
}

/// Red, green and blue.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Colour(pub u8, pub u8, pub u8);

impl Colour {
    /// Mid tones, which show on both light and dark backgrounds.
    pub const NAMED: [(&str, Self); 12] = [
        ("red", Self(0xe0, 0x43, 0x43)),
        ("orange", Self(0xe8, 0x83, 0x1d)),
        ("yellow", Self(0xd4, 0xaa, 0x00)),
        ("green", Self(0x2f, 0xa8, 0x4f)),
        ("cyan", Self(0x14, 0xa5, 0xb5)),
        ("blue", Self(0x3b, 0x7d, 0xe9)),
        ("purple", Self(0x97, 0x5f, 0xe0)),
        ("pink", Self(0xe0, 0x62, 0xa8)),
        ("brown", Self(0xa5, 0x71, 0x3f)),
        ("grey", Self(0x85, 0x8b, 0x94)),
        ("black", Self(0x30, 0x34, 0x3b)),
        ("white", Self(0xf4, 0xf1, 0xea)),
    ];

    /// From 0 for black to 255 for white.
    pub fn brightness(self) -> u32 {
        let Self(red, green, blue) = self;
        (3 * u32::from(red) + 6 * u32::from(green) + u32::from(blue)) / 10
    }

    /// A colour's name, or `#rrggbb`.
    pub fn parse(text: &str) -> Option<Self> {
        let Some(hex) = text.strip_prefix('#') else {
            let name = if text == "gray" { "grey" } else { text };
            return Self::NAMED.iter().find(|named| named.0 == name).map(|named| named.1);
        };
        let [_, red, green, blue] =
            u32::from_str_radix(hex, 16).ok().filter(|_| hex.len() == 6)?.to_be_bytes();
        Some(Self(red, green, blue))
    }
}
