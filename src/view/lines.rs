//! What is drawn between the cells of a position: its edges, and the outlines that `look` lines ask for.

use rustc_hash::FxHashMap;

use crate::analysis::WriteSet;
use crate::engine::{Game, Position, Puzzle};
use crate::grid::{Cell, Dir, Edge, Lattice};
use crate::model::{EdgeMark, EdgeStyle, Home, Model, Node, Outline};

use super::ink::{Ink, Pigment, Point};
use super::looks::SHADES;

/// How far within its cells a dashed outline runs.
const INSET: f32 = 3.5;

/// By the cell on whose side they lie.
#[derive(Default)]
pub struct Lines(pub FxHashMap<Cell, Vec<Line>>);

#[derive(Clone, Copy, PartialEq)]
pub struct Line {
    pub side: Dir,
    pub source: Source,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Source {
    /// A place in `Model::edges`, and the value.
    Edge(usize, i64),
    /// A place in `Model::outlines`.
    Outline(usize),
    /// The same, just inside an area. At each end it turns inward (-1), goes on (0) or turns outward (1).
    Inset(usize, [i8; 2]),
    /// Of rooms that were read from a drawn grid.
    Wall,
}

impl Lines {
    /// What cannot be worked out is left out: play reports mistakes in the rules.
    pub fn of(puzzle: &Puzzle, position: &Position) -> Self {
        let (model, geometry, mut lines) = (&puzzle.model, puzzle.geometry(), Self::default());
        let rooms = model.marks.iter().position(|it| it.home == Home::Rooms);
        if model.edges.is_empty() && model.outlines.is_empty() && rooms.is_none() {
            return lines;
        }
        let mut game = Game::new(puzzle);
        game.position.clone_from(position);
        let mut add = |Edge { cell, side }, source| {
            lines.0.entry(cell).or_default().push(Line { side, source })
        };
        let area = |mark: usize, cell| position.marks[mark].get(geometry.index(cell)?);
        if let Some(mark) =
            rooms.filter(|&mark| model.outlines.iter().all(|it| it.mark != Some(mark)))
        {
            let walls =
                geometry.edges().filter(|it| area(mark, it.cell) != area(mark, it.cell + it.side));
            walls.for_each(|edge| add(edge, Source::Wall));
        }
        for (place, outline) in model.outlines.iter().enumerate() {
            for edge in game.scope().edges(&outline.planes).unwrap_or_default() {
                let Some(mark) = outline.mark.filter(|_| outline.is_dashed) else {
                    add(edge, Source::Outline(place));
                    continue;
                };
                for (cell, side) in [(edge.cell, edge.side), (edge.cell + edge.side, -edge.side)] {
                    let is_own = |step| area(mark, cell + step) == area(mark, cell);
                    let turn = |along| {
                        if is_own(along) {
                            i8::from(model.lattice == Lattice::Square && is_own(along + side))
                        } else {
                            -1
                        }
                    };
                    let next = model.lattice.turned(side);
                    let previous = if model.lattice == Lattice::Hex { side - next } else { -next };
                    if area(mark, cell).is_some() {
                        add(
                            Edge { cell, side },
                            Source::Inset(place, [turn(next), turn(previous)]),
                        );
                    }
                }
            }
        }
        for (place, mark) in model.edges.iter().enumerate() {
            for (edge, value) in game.scope().marked_edges(mark).unwrap_or_default() {
                add(edge, Source::Edge(place, value));
            }
        }
        lines
    }

    /// Whether a move can change them.
    pub fn may_change(model: &Model) -> bool {
        let writes = WriteSet::of_model(model);
        let planes = model
            .edges
            .iter()
            .map(|it| &it.planes)
            .chain(model.outlines.iter().map(|it| &it.planes));
        planes.flatten().any(|plane| plane.reads(&|read| writes.affects(read)))
    }

    pub fn at(&self, cell: Cell) -> &[Line] {
        self.0.get(&cell).map_or(&[], Vec::as_slice)
    }

    /// The last one on a side of a cell, from whichever of its two cells.
    pub fn between(&self, cell: Cell, side: Dir) -> Option<Line> {
        let on = |cell, side| self.at(cell).iter().rfind(|it| it.side == side).copied();
        on(cell, side).or_else(|| on(cell + side, -side))
    }
}

/// Whether an edge is a sign, such as `<` or a number, and not a line.
pub fn is_sign(edge: &EdgeMark) -> bool {
    let is_stroke = |glyph: &String| "|-/\\=_#│─".contains(glyph.as_str());
    edge.style == EdgeStyle::Plain
        && (edge.looks.common.symbol.as_deref().is_some_and(|it| !SHADES.contains(&it))
            || !edge.glyphs.iter().any(is_stroke))
}

/// Whether players draw along the sides of cells, where a book prints only a dot at each corner.
pub fn is_dotted(model: &Model) -> bool {
    let is_drawn = |edge: &EdgeMark| edge.first_mark.is_some_and(|it| model.marks[it].changes);
    let is_loop = |it: &Outline| !(it.kinds & WriteSet::of_model(model).written).is_empty();
    model.edges.iter().any(|it| it.style == EdgeStyle::Plain && !is_sign(it) && is_drawn(it))
        || model.outlines.iter().any(is_loop)
}

impl Line {
    /// Whether it runs from the middle of one cell to that of the next, and so under their tiles.
    pub fn is_linking(self, model: &Model) -> bool {
        matches!(self.source, Source::Edge(place, _) if model.edges[place].style == EdgeStyle::Linking)
    }

    pub fn is_dashed(self, model: &Model) -> bool {
        matches!(self.source, Source::Outline(place) | Source::Inset(place, _) if model.outlines[place].is_dashed)
    }

    /// What it is written as, unless it is a plain line.
    pub fn sign(self, model: &Model) -> Option<String> {
        let Source::Edge(place, value) = self.source else { return None };
        let edge = &model.edges[place];
        is_sign(edge).then(|| {
            edge.looks
                .of(value)
                .symbol
                .unwrap_or_else(|| edge.glyph(model.lattice, self.side, value))
        })
    }

    pub fn pigment(self, model: &Model) -> Pigment {
        Pigment::of(match self.source {
            Source::Edge(place, value) => model.edges[place].looks.of(value).colour,
            Source::Outline(place) | Source::Inset(place, _) => model.outlines[place].colour,
            Source::Wall => None,
        })
    }

    /// From the middle of its cell.
    pub fn inks(self, model: &Model, pigment: Pigment) -> Vec<Ink> {
        let (step, ends) =
            (Point::step(model.lattice, self.side), Point::ends(model.lattice, self.side));
        let (out, along) = (step.unit(), (ends[0] - ends[1]).unit());
        match self.source {
            _ if let Some(sign) = self.sign(model) => {
                sign_inks(&sign, pigment).into_iter().map(|it| it.moved(step * 0.5)).collect()
            }
            Source::Edge(place, value) => {
                let value = if model.edges[place].is_double() { 2 } else { value };
                let (points, aside) =
                    if self.is_linking(model) { ([Point::ZERO, step], along) } else { (ends, out) };
                let count = value.clamp(1, 4);
                let line = |place| {
                    let shift = aside * (7.0 * (place as f32 - (count - 1) as f32 / 2.0));
                    pigment.line(points, if value > 0 { 2.5 } else { 3.5 }).moved(shift)
                };
                (0..count).map(line).collect()
            }
            Source::Inset(_, [first, last]) => {
                let ends = [
                    ends[0] + along * (INSET * f32::from(first)),
                    ends[1] - along * (INSET * f32::from(last)),
                ];
                vec![pigment.dashes(ends, 1.0).moved(out * -INSET)]
            }
            _ if self.is_dashed(model) => vec![pigment.dashes(ends, 2.0)],
            _ => vec![pigment.line(ends, 2.5)],
        }
    }
}

/// On a patch of paper. The four signs of inequality are drawn, so that they look alike.
fn sign_inks(sign: &str, pigment: Pigment) -> Vec<Ink> {
    let inks = match [">", "v", "<", "^"].iter().position(|&it| it == sign) {
        Some(turns) => {
            let turned = |(x, y)| (0..turns).fold(Point::new(x, y), |it, _| it.turned());
            vec![pigment.line([(-3.5, -4.5), (3.5, 0.0), (-3.5, 4.5)].map(turned), 1.8)]
        }
        None => pigment.symbol(sign, 11.0).unwrap_or_else(|| vec![pigment.text(sign, 13.0)]),
    };
    [vec![Pigment::Paper.disc(7.5)], inks].concat()
}
