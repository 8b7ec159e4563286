//! The compiled form of a puzzle, and facts read from it.
