//! `specs/` is built into the program, and without this Cargo would not notice a new file there.

fn main() {
    println!("cargo::rerun-if-changed=specs");
}
