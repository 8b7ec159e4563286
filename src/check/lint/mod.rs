//! Warnings for what is legal but surely unmeant.
