//! Seeded specs with edges, regions and hexagons, on which each solver is held to brute force.

use std::collections::BTreeSet;

use fastrand::Rng;
use itertools::Itertools;

use crate::engine::Game;
use crate::format::board_text;
use crate::model::View;
use crate::solve::{Options, Portfolio, Task, solutions};
use crate::unit_tests::cases;

use super::brute_force::Truth;
use super::programs::{Comparisons, compare};
use super::{agrees, counts, options, puzzle};

/// In each, `K` stands for a small number, `~L` for the edges with or without the mark, and `SET` for some cells.
const GOALS: [&str; 24] = [
    "count(~L) == K + K",
    "all c in N: count(L & sides(c)) == c.value",
    "all meet in corners: count(L & meet) != 1",
    "all meet in corners: count(L & meet) <= 2",
    "some L and connected(L)",
    "connected(~L & sides(SET))",
    "all c in beside(L): count(L & sides(c)) == 2",
    "connected(SET, orthogonal across ~L)",
    "connected(beside(L), orthogonal across L) and some L",
    "connected(at(1, 1), at(rows, cols), SET, orthogonal across ~L)",
    "count(reach(at(1, 1), SET, orthogonal across ~L)) == K + 1",
    "all c in N: count(region(c, orthogonal across ~L)) == c.value",
    "all c in cells: c is E or count(region(c, orthogonal)) == c.value",
    "(count room in regions(SET, orthogonal across ~L): some room) == K",
    "all room in regions(SET, orthogonal across ~L): count(room) == K",
    "all room in regions(cells, orthogonal across ~L): count(room) == room.width * room.height",
    "all room in regions(cells, orthogonal across ~L): count(N & room) == 1 and sum(room) == count(room)",
    "all path in regions(beside(L), orthogonal across L): not distinct(N & path)",
    "(all c in N: count(L & sides(c)) == 1) and all c in E & beside(L): count(L & sides(c)) == 2",
    "all a in regions(SET, orthogonal across ~L): shape(a) == shape(region(at(1, 1), orthogonal across ~L))",
    "(product c in N: c.value) == K + K",
    "no border(SET) & ~L & ~border(cells)",
    "any d in orthogonal: side(at(1, 2), d) is L and at(1, 2) + d is SET",
    "no L & border(each(N)) and some at(1, 1) + (orthogonal across ~L) & SET",
];

const MOVES: [&str; 7] = [
    "action draw(e: edges & ~border(cells)) { e gains L }",
    "action draw(e: edges & ~border(cells)) { e gains L }",
    "action draw(e: edges & sides(SET) & ~border(cells)) { require count(L) < 4; e gains L }",
    "action flip(e: sides(at(1, 2))) { if e is L { e loses L } else { e gains L } }",
    "action fill(c: E, n: tiles(N)) { c becomes n }",
    "piece N { glide orthogonal across ~L }",
    "piece N { leap orthogonal across ~L }\naction build(c: N, d: orthogonal) { side(c, d) gains L }",
];

pub(super) fn case(seed: u64) -> (String, String) {
    let mut rng = Rng::with_seed(seed);
    let (rows, cols) = rng.choice([(1, 4), (2, 2), (2, 3), (2, 3), (3, 2)]).unwrap();
    let (is_hex, style) = (rng.u8(..4) == 0, rng.choice(["", "", "linking", "parting"]).unwrap());
    let wraps = !is_hex && style != "parting" && rows == 1 && rng.bool();
    let mut lines = vec![
        format!(
            "board {rows} by {cols} {}",
            if is_hex {
                "hex"
            } else if wraps {
                "wrapping"
            } else {
                ""
            }
        ),
        "tile E \".\" blank\ntile N 1..3\noutput { solved \"{board: drawn}\" }".into(),
        format!("edge L {} {style}", if is_hex { r#""|" "\\" "/""# } else { r#""|" "-""# }),
        rng.choice(MOVES).unwrap().into(),
    ];
    let mut input = String::new();
    for (row, col) in (1..=rows).cartesian_product(1..=cols) {
        let at = format!("at({row}, {col})");
        input.extend((rng.u8(..3) == 0).then(|| format!("{at} becomes N({}); ", rng.u8(1..=3))));
        input.extend(
            (col < cols && rng.u8(..6) == 0).then(|| format!("side({at}, right) gains L; ")),
        );
    }
    lines.push(format!("input {{ read n; {input}}}"));
    for _ in 0..rng.u8(1..=2) {
        let goal = rng.choice(GOALS).unwrap();
        lines.push(if rng.u8(..8) == 0 {
            format!("goal not ({goal})")
        } else {
            format!("goal {goal}")
        });
    }
    let mut spec = lines.join("\n");
    for (hole, options) in [
        ("~L", &["(L)", "(~ L)", "(~ L)"][..]),
        ("K", &["1", "2", "3"]),
        ("SET", &["cells", "cells", "E", "N", "~row(2)"]),
    ] {
        while spec.contains(hole) {
            spec = spec.replacen(hole, rng.choice(options).unwrap(), 1);
        }
    }
    (spec, "1".into())
}

fn every_solver_agrees_with_brute_force_on_edges_regions_and_hexagons() {
    const MOST: usize = 12;
    let (mut by_sat, mut tally) = ([0; 3], Comparisons::default());
    for seed in 0..cases() as u64 / 2 {
        let (spec, board) = case(seed);
        let (puzzle, text) = (puzzle(&spec, &board), format!("seed {seed}\n{spec}"));
        let Some(truth) = Truth::of(&puzzle) else { continue };
        let options = options(seed as usize);
        for name in Portfolio::default().names() {
            let solver = Portfolio::default().only(name).unwrap();
            let verdict = solver.solve_task(&Task::new(&puzzle, &options)).unwrap().verdict;
            let decided = if name == "sat" { &mut by_sat } else { &mut [0; 3] };
            assert!(agrees(&verdict, &truth, decided), "{name}: {verdict:?}: {text}");
        }
        let found = solutions(&puzzle, &Options::default(), MOST).unwrap();
        let ends = found.plans.iter().map(|plan| Game::after(&puzzle, plan.moves()).unwrap().0);
        let ends: BTreeSet<_> =
            ends.map(|it| board_text(&puzzle, &it.position, View::Drawn)).collect();
        assert!(ends.is_subset(&truth.boards), "{text}");
        assert_eq!(
            (ends.len(), found.has_more),
            (truth.boards.len().min(MOST), truth.boards.len() > MOST),
            "{text}"
        );
        assert_eq!(counts(&puzzle), Some(truth.counts), "{text}");
        compare(&puzzle, &text, &mut tally);
    }
    println!("cheapest, solved and impossible by sat: {by_sat:?}");
    assert!(by_sat[0] + by_sat[1] > cases() / 30 && by_sat[2] > cases() / 30, "{by_sat:?}");
}

unit_tests![every_solver_agrees_with_brute_force_on_edges_regions_and_hexagons];
