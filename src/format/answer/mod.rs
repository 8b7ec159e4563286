//! Reads an answer back through the templates of `output`.
