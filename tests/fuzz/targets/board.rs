//! Reads any bytes as an input. The first picks the spec, by its place in `specs.txt`.

#![no_main]

use std::sync::LazyLock;

use qimen::{Source, Spec};
use qimen_fuzz::render;

/// Forms of `input` that no built-in spec has.
const UNUSUAL: [&str; 3] = [
    "board n by n; input { cases until \"0 0\" { read n, k; require n < 99
        for i in 1..k { read r, c; at(r, c) becomes Wide } } }",
    "tile Number 1..rows * cols; input { grid spaced; grid target spaced inline }",
    "layout start \"車.\\n..\"; input { board = start; read a: chess, b: chess; move a, b }",
];

static SPECS: LazyLock<Vec<Spec>> = LazyLock::new(|| {
    let built_in = include_str!("../specs.txt").lines().map(|name| Spec::built_in(name).unwrap());
    let unusual = UNUSUAL.map(|input| {
        let tiles = "tile Empty \".\" blank; tile Wide \"車\" \"ab\" \"a\"";
        let text = format!("{tiles}; piece Wide {{ leap up }}; goal no Wide; {input}");
        Spec::parse(&Source::new("unusual.rules", text)).unwrap()
    });
    built_in.chain(unusual).collect()
});

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let [choice, bytes @ ..] = bytes else { return };
    let Ok(source) = Source::read("fuzzed.txt", bytes) else { return };
    match SPECS[usize::from(*choice) % SPECS.len()].read(&source) {
        Ok(input) => render(&input.warnings),
        Err(error) => render(error.diagnostics()),
    }
});
