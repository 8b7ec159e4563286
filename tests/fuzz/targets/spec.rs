//! Checks any bytes as a spec.

#![no_main]

use qimen::{Source, Spec};
use qimen_fuzz::render;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Ok(source) = Source::read("fuzzed.rules", bytes) else { return };
    match Spec::parse(&source) {
        Ok(spec) => render(&spec.check()),
        Err(error) => render(error.diagnostics()),
    }
});
