//! Games of two players: their language, solving, judging and setting them.

mod judging;
mod language;
mod setting;
mod solving;

use crate::program::{Folder, Run};

const START: &str = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq -";
/// Both `c6c7` and `c6b6` mate in two.
const CORNER: &str = "k7/8/2K5/8/8/8/8/7R w - -";

/// A command on a spec, which is a text or the name of a built-in one, and an input.
fn on(spec: &str, input: &str, line: &str) -> Run {
    let folder = Folder::of(&[("a.rules", spec), ("in", &format!("{input}\n"))]);
    let (command, options) = line.split_once(' ').unwrap_or((line, ""));
    let name = if spec.contains(' ') { "a.rules" } else { spec };
    folder.qimen(&format!("{command} {name} in {options}"))
}
