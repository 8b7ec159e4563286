//! The referee. It walks the `Model` on a board of any size, and is meant to be plainly right:
//! solvers, judges and players all answer to it.

mod collection;
mod completion;
mod coordinates;
mod evaluation;
mod execution;
mod frame;
mod game;
mod groups;
mod incremental;
mod landing;
mod lists;
mod objection;
mod players;
mod position;
mod puzzle;
mod record;
mod selection;
mod sets;
mod stop;
mod verdict;

pub use collection::Collection;
pub use completion::{Hints, MAX_MOVES};
pub use coordinates::Coordinates;
pub use evaluation::Scope;
pub use execution::Execution;
pub use frame::Frame;
pub use game::{Game, Move};
pub use landing::{Walk, landings};
pub use lists::checked;
pub use objection::{Objection, Stage};
pub use players::Ending;
pub use position::{Change, Position, State, fingerprint};
pub use puzzle::{Indices, Puzzle};
pub use record::{Record, Score};
pub use selection::Selection;

pub use stop::{Illegal, Stop};
pub use verdict::{Plan, Replay, Verdict};
