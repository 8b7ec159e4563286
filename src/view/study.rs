//! The variations and tries of a problem, as a problemist writes them.

use itertools::Itertools;

use crate::diagnostic::Result;
use crate::engine::{Move, Puzzle};
use crate::format::Writer;
use crate::solve::game::Study;

use super::text::visible;

/// The numbered turns of a line from the start, with a sign after each of the first few: "1. a1a6! b7a6 2. b6b7".
pub fn numbered(puzzle: &Puzzle, line: &[Move], signs: &[&str]) -> Result<String> {
    let texts = line.iter().zip(Writer::new(puzzle).moves(line)?);
    let turns = texts.chunk_by(|it| puzzle.model.action(it.0.action).side);
    let turn = |(place, (_, moves)): (usize, (_, itertools::Group<_, _, _>))| {
        let number = if place % 2 == 0 { format!("{}. ", place / 2 + 1) } else { String::new() };
        let moves = moves.map(|it: (_, String)| it.1).join(", ");
        format!("{number}{}{}", visible(&moves), signs.get(place).unwrap_or(&""))
    };
    Ok(turns.into_iter().enumerate().map(turn).join(" "))
}

pub fn study(puzzle: &Puzzle, Study { variations, tries }: &Study) -> Result<String> {
    let variations: Vec<_> =
        variations.iter().map(|it| numbered(puzzle, it, &["!"])).try_collect()?;
    let tries: Vec<_> =
        tries.iter().map(|it| numbered(puzzle, &it.concat(), &["?", "!"])).try_collect()?;
    let parts = [("Variations", variations), ("Tries, each with its one refutation", tries)];
    let part = |(heading, lines): (_, Vec<_>)| format!("{heading}:\n  {}\n\n", lines.join("\n  "));
    Ok(parts.into_iter().filter(|it| !it.1.is_empty()).map(part).collect())
}
