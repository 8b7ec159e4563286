//! Runs the tests that are built into the library.

use libtest_mimic::{Arguments, Trial};
use qimen::unit_tests::{self, UnitTest};

fn main() -> std::process::ExitCode {
    // It is given its allocator here, since the library would pass one on to the program.
    let memory: UnitTest =
        ("solve::soundness::limits::every_solver_keeps_within_its_memory", || {
            unit_tests::every_solver_keeps_within_its_memory(|work| {
                allocation_counter::measure(work).bytes_max
            })
        });
    let trial = |(path, test): UnitTest| {
        Trial::test(path.trim_start_matches("qimen::"), move || {
            test();
            Ok(())
        })
    };
    let trials = unit_tests::all().into_iter().chain([memory]).map(trial).collect();
    libtest_mimic::run(&Arguments::from_args(), trials).exit_code()
}
