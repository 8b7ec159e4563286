//! The rules as understood, in plain words.
