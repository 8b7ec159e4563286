//! The tests that need the crate's private parts. They are compiled into the library, and
//! `tests/unit.rs` runs them: as `#[test]`s they would have the whole crate optimised a second time.
//!
//! A test that is left out of a list is dead code, which the compiler reports.

use crate::solve::{modular, soundness};
use crate::{editor, ir, playground, sorting, view};

pub use soundness::limits::every_solver_keeps_within_its_memory;

/// A test's path, and the test.
pub type UnitTest = (&'static str, fn());

/// Lists the tests of a module.
macro_rules! unit_tests {
    ($($test:ident),* $(,)?) => {
        pub const TESTS: &[crate::unit_tests::UnitTest] =
            &[$((concat!(module_path!(), "::", stringify!($test)), $test)),*];
    };
}

/// The slowest come first, so that the threads end together.
pub fn all() -> Vec<UnitTest> {
    let lists = [
        soundness::TESTS,
        soundness::programs::TESTS,
        soundness::ranking::TESTS,
        soundness::filling::TESTS,
        soundness::edges::TESTS,
        soundness::walkers::TESTS,
        soundness::games::TESTS,
        soundness::arenas::TESTS,
        soundness::limits::TESTS,
        soundness::fairness::TESTS,
        modular::tests::TESTS,
        ir::tests::TESTS,
        editor::tests::TESTS,
        playground::tests::TESTS,
        view::play::tests::TESTS,
        view::play::tests::paper::TESTS,
        view::play::tests::games::TESTS,
        sorting::tests::TESTS,
    ];
    lists.concat()
}

/// How many seeded cases a property is tested on.
pub fn cases() -> usize {
    std::env::var("QIMEN_CASES").map_or(1500, |cases| cases.parse().unwrap())
}
