//! In JSON, a cell and a direction are each a pair of numbers. That is no part of the public API.

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::grid::{Cell, Dir};

macro_rules! as_pair {
    ($name:ident { $first:ident, $second:ident }) => {
        #[doc(hidden)]
        impl Serialize for $name {
            fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
                (self.$first, self.$second).serialize(to)
            }
        }

        #[doc(hidden)]
        impl<'de> Deserialize<'de> for $name {
            fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
                Deserialize::deserialize(from).map(|($first, $second)| Self { $first, $second })
            }
        }
    };
}

as_pair!(Cell { row, col });
as_pair!(Dir { rows, cols });
