//! Rules, boards and replays for people.

pub mod explain;
