//! Directions in words.

use itertools::Itertools;

use crate::diagnostic::one_of;
use crate::grid::{Dir, Lattice};
use crate::sorting::Ordered;

pub fn directions(lattice: Lattice, dirs: &[Dir]) -> String {
    let is_images_of =
        |dir: Dir| dir.images().into_iter().ordered().dedup().eq(dirs.iter().copied());
    match *dirs {
        [] => "in no direction".into(),
        _ if lattice == Lattice::Hex && dirs == lattice.sides() => "to any of the six sides".into(),
        _ if lattice == Lattice::Hex => {
            one_of(dirs.iter().map(|&dir| lattice.name(dir).into_owned()))
        }
        _ if is_images_of(Dir::new(1, 1)) => "diagonally".into(),
        [.., last] if last.length() > 1 && is_images_of(last) => {
            format!("{} by {} cells, in any orientation", last.cols.abs(), last.rows.abs())
        }
        _ if dirs.len() == 8 && dirs.iter().all(|dir| dir.rows.abs().max(dir.cols.abs()) == 1) => {
            "straight or diagonally".into()
        }
        _ => one_of(dirs.iter().map(|&dir| direction(dir))),
    }
}

fn direction(dir: Dir) -> String {
    let legs = [(dir.rows, Dir::DOWN), (dir.cols, Dir::RIGHT)].into_iter().filter(|leg| leg.0 != 0);
    let leg = |(steps, way): (i32, Dir)| format!("{} {}", steps.abs(), way * steps.signum());
    if dir.length() <= 1 { dir.to_string() } else { legs.map(leg).join(" and ") }
}
