//! The parts of a grid that are more than a cell: rigid bodies, and the walls round a room.

use itertools::Itertools;

use crate::format::{Family, Grid, Legend};
use crate::generate::Rng;
use crate::grid::{Dir, Geometry, Kind, KindSet, Tile};
use crate::model::Model;

#[derive(Clone)]
pub struct Body {
    pub tile: Tile,
    pub cells: Vec<usize>,
    /// From its first cell to each.
    pub steps: Vec<Dir>,
}

pub fn neighbours(geometry: Geometry, index: usize) -> impl Iterator<Item = usize> {
    Dir::ORTHOGONAL.into_iter().filter_map(move |dir| geometry.index(geometry.cell(index) + dir))
}

/// The cells in groups, where side neighbours that are `joined` belong together.
pub fn components(geometry: Geometry, joined: impl Fn(usize, usize) -> bool) -> Vec<Vec<usize>> {
    let (mut is_seen, mut groups) = (vec![false; geometry.area()], Vec::new());
    for first in 0..geometry.area() {
        let (mut group, mut done) = (Vec::new(), 0);
        group.extend((!std::mem::replace(&mut is_seen[first], true)).then_some(first));
        while let Some(&cell) = group.get(done) {
            let is_new =
                |&next: &usize| joined(cell, next) && !std::mem::replace(&mut is_seen[next], true);
            group.extend(neighbours(geometry, cell).filter(is_new));
            done += 1;
        }
        groups.extend((done > 0).then_some(group));
    }
    groups
}

pub fn bodies(grid: &Grid, rigid: KindSet) -> Vec<Body> {
    if rigid.is_empty() {
        return Vec::new();
    }
    let (geometry, tile) = (grid.geometry, |index: usize| grid.squares[index].tile);
    let body = |cells: Vec<usize>| Body {
        tile: tile(cells[0]),
        steps: cells.iter().map(|&it| geometry.cell(it) - geometry.cell(cells[0])).collect(),
        cells,
    };
    let groups = components(geometry, |a, b| tile(a) == tile(b)).into_iter();
    groups.filter(|cells| rigid.contains(tile(cells[0]).kind())).map(body).collect()
}

/// The tiles of a kind, or its bodies if it is rigid.
pub fn count(grid: &Grid, model: &Model, kind: Kind) -> usize {
    match model.kind(kind).rigid {
        true => bodies(grid, KindSet::of(kind)).len(),
        false => grid.squares.iter().filter(|square| square.tile.kind() == kind).count(),
    }
}

impl Body {
    pub fn lift(&self, grid: &mut Grid, legend: &Legend) {
        self.cells.iter().for_each(|&index| grid.squares[index].tile = legend.ground().tile);
    }

    /// Puts it anywhere among the `free` cells that are blank, with a glyph of its own if there is one.
    /// Fails if there is no room.
    pub fn place(
        &self,
        grid: &mut Grid,
        free: &[usize],
        legend: &Legend,
        rng: &mut Rng,
    ) -> Option<()> {
        let (geometry, kind, squares) = (grid.geometry, self.tile.kind(), &grid.squares);
        let tiles = legend.glyphs.all.iter().map(|it| it.tile).filter(|it| it.kind() == kind);
        let mut tiles = [self.tile].into_iter().chain(tiles);
        let tile =
            tiles.find(|&it| squares.iter().all(|square| square.tile != it)).unwrap_or(self.tile);
        let is_open = |index: usize| {
            squares[index].tile == legend.ground().tile
                && free.binary_search(&index).is_ok()
                && legend
                    .spell(&squares[index].with(Family::Tiles(kind), tile.value()), true)
                    .is_some()
                && neighbours(geometry, index).all(|next| squares[next].tile != tile)
        };
        let cells = |first: &usize| {
            let cell = |&step: &Dir| {
                geometry.index(geometry.cell(*first) + step).filter(|&it| is_open(it))
            };
            self.steps.iter().map(cell).collect::<Option<Vec<_>>>()
        };
        let places = free.iter().filter_map(cells).collect_vec();
        rng.pick(&places)?.iter().for_each(|&index| grid.squares[index].tile = tile);
        Some(())
    }
}

/// The cells within the walls that go round a grid, and the tile of those walls. Without such walls,
/// it is every cell that is part of the board.
pub fn interior(grid: &Grid, scenery: KindSet, legend: &Legend) -> (Vec<usize>, Option<Tile>) {
    let Grid { geometry, squares, .. } = grid;
    let is_wall = |index: usize| scenery.contains(squares[index].tile.kind());
    let is_on_edge = |&index: &usize| neighbours(*geometry, index).count() < 4;
    let is_bare = |&index: &usize| squares[index] == legend.ground();
    let has_edge_wall = (0..squares.len()).any(|it| is_wall(it) && is_on_edge(&it));
    let groups = has_edge_wall.then(|| components(*geometry, |a, b| !is_wall(a) && !is_wall(b)));
    let (outside, inside): (Vec<_>, Vec<_>) = (groups.into_iter().flatten())
        .filter(|group| !is_wall(group[0]))
        .partition(|group| group.iter().any(is_on_edge));
    if inside.is_empty() || !outside.iter().flatten().all(is_bare) {
        let space = legend.glyphs.all.iter().find(|it| it.text == " ").map(|it| it.tile);
        let is_void = |&index: &usize| is_wall(index) && Some(squares[index].tile) == space;
        return ((0..squares.len()).filter(|it| !is_void(it)).collect(), None);
    }
    let mut is_inner = (0..squares.len()).map(|it| !is_on_edge(&it)).collect_vec();
    for &index in outside.iter().flatten() {
        neighbours(*geometry, index).chain([index]).for_each(|it| is_inner[it] = false);
    }
    let wall = (0..squares.len()).find(|&it| !is_inner[it] && is_wall(it));
    (is_inner.into_iter().positions(|it| it).collect(), wall.map(|it| squares[it].tile))
}
