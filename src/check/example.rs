//! Runs the `example` blocks of a spec.
