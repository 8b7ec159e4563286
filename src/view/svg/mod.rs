//! Replays as SVG: one still picture, or an animation that needs no script.

mod artwork;
mod clock;
mod floor;
mod markup;
mod page;
mod picture;
mod sprites;

use crate::diagnostic::{Code, Diagnostic, Result};
use crate::engine::{Game, Move, Puzzle};

use super::lines::Lines;
use super::looks::Looks;
use super::move_summary::{MoveSummary, make_legal};
use super::words;
use clock::Clock;
use floor::Floor;
pub use markup::printed;
use page::{Caption, Page};
pub use picture::{Picture, swatch};
use sprites::Sprites;

/// A browser stalls on more than these.
const MAX_CELLS: usize = 250_000;
const MAX_MOVES: usize = 50_000;
/// Where moves change lines, each move takes a pass over the board. This is the most cells in all of those.
const MAX_PASSES: usize = 30_000_000;

/// An endless replay of legal moves, at `speed` moves a second or else at a pace that suits them. A bare
/// picture has no title and no counter.
pub fn animation(
    puzzle: &Puzzle,
    moves: &[Move],
    speed: Option<f64>,
    is_bare: bool,
) -> Result<String> {
    let passes = Lines::may_change(&puzzle.model).then(|| MAX_PASSES / puzzle.geometry().area());
    let most = passes.unwrap_or(MAX_MOVES).min(MAX_MOVES);
    if moves.len() > most {
        let message = format!("{} moves are too many to animate", moves.len());
        let help = format!("the most is {most}; `--step N` draws one position");
        return Err(Diagnostic::error(Code::TooLarge, message)
            .help(help)
            .on_page(format!("the most is {most}")));
    }
    let mut game = Game::new(puzzle);
    let looks = &Looks::new(puzzle);
    let (mut sprites, mut floor) = (Sprites::new(&game), Floor::new(looks, &game.position));
    let mut captions = vec![caption(&game, 0, moves.len(), MoveSummary::default())];
    for (place, chosen) in moves.iter().enumerate() {
        let summary = MoveSummary::make(&mut game, chosen)?;
        game.forget_history();
        sprites.record(place, &summary);
        floor.record(place, &summary, &game.position);
        captions.push(caption(&game, place + 1, moves.len(), summary));
    }
    let clock = Clock::new(moves.len(), speed);
    let is_won = game.is_won()?;
    Ok(Page { looks, sprites, floor, captions, clock, is_won, is_bare }.write())
}

/// The position after the first `made` of some legal moves.
pub fn still(puzzle: &Puzzle, moves: &[Move], made: usize, is_bare: bool) -> Result<String> {
    let mut game = Game::new(puzzle);
    let mut captions = Vec::new();
    if let Some((last, earlier)) = moves[..made].split_last() {
        earlier.iter().try_for_each(|chosen| make_legal(&mut game, chosen).map(drop))?;
        let summary = MoveSummary::make(&mut game, last)?;
        captions.push(caption(&game, made, moves.len(), summary));
    }
    let looks = &Looks::new(puzzle);
    let (sprites, floor, clock) =
        (Sprites::new(&game), Floor::new(looks, &game.position), Clock::new(0, None));
    Ok(Page { looks, sprites, floor, captions, clock, is_won: false, is_bare }.write())
}

fn caption(game: &Game, made: usize, all: usize, summary: MoveSummary) -> Caption {
    let counter = words::vars(game).chain([format!("{made} / {all}")]).collect::<Vec<_>>();
    Caption { counter: counter.join(" · "), summary }
}

/// Fails for a board that is too large to draw.
pub fn check_size(puzzle: &Puzzle) -> Result<()> {
    let cells = puzzle.geometry().area();
    if cells <= MAX_CELLS {
        return Ok(());
    }
    Err(Diagnostic::error(Code::TooLarge, format!("a board of {cells} cells is too large to draw"))
        .help(format!("the most is {MAX_CELLS}; `qimen play` shows any board, a part at a time"))
        .on_page(format!("the most is {MAX_CELLS}")))
}
