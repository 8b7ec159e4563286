use fastrand::Rng;

use super::boards;
use crate::{outcome, solve};

#[test]
fn slimes_variants_are_decided_by_the_specialists() {
    let random = &mut Rng::with_seed(7);
    for (spec, kinds) in boards::SLIMES_VARIANTS {
        for board in (0..8).map(|_| boards::slimes(kinds, random)) {
            let outcome = outcome(spec, &board);
            assert!(
                outcome.starts_with("sweep solved") || outcome == "refute impossible",
                "{spec}: {outcome}\n{board}"
            );
        }
    }
}

#[test]
fn a_horse_starts_from_a_clearing_when_the_corners_are_crowded() {
    let board = "MS..SSSSSSS..SSSS.MSS.S..S..S..S.SSSSS.SSSS.S....SS.SS..S.S.S.S..S..SCSSS.S..SS.SS.SSS.SSS";
    assert_eq!(outcome("slimes-horse", board), "sweep solved");
}

#[test]
fn two_pieces_cannot_clear_slimes_that_split_diagonally() {
    let board = boards::grid(10, 9, |row, col| if row == 4 && col < 2 { 'C' } else { 'S' });
    assert_eq!(outcome("slimes-diagonal", &board), "refute impossible");
}

#[test]
fn a_large_board_is_swept() {
    assert_eq!(
        solve("--set height=20 --set width=20", "slimes-sized", &boards::three_knights(20))["verdict"],
        "solved"
    );
}

#[test]
fn short_wins_are_found_as_such() {
    assert_eq!(
        outcome("slimes", include_str!("../bench/slimes/win-sample-1.txt")),
        "sweep solved 1"
    );
    assert_eq!(
        outcome("slimes", include_str!("../bench/slimes/win-89-friends-1.txt")),
        "sweep solved 2"
    );
}

#[test]
fn small_boards_are_decided_exactly() {
    let verdict = |size: &str, board| solve(size, "slimes-sized", board)["verdict"].clone();
    // Three knights are enough on the full board, and not always here.
    assert_eq!(verdict("--set height=3 --set width=3", ".SM .MM S.S"), "impossible");
    assert_eq!(verdict("--set height=3 --set width=3", "SC. C.M ..."), "solved");
    assert_eq!(verdict("--set height=2 --set width=5", "MMSS. M.SS."), "impossible");
    assert_eq!(verdict("--set height=2 --set width=5", "MMS.S .SC.."), "solved");
}

#[test]
fn flow_takes_other_graphs_and_declines_odd_cycles() {
    let input = boards::random_dominoes(20, &mut Rng::with_seed(1));
    for spec in ["dominoes-knight", "dominoes-torus", "dominoes-holes"] {
        assert!(outcome(spec, &input).starts_with("flow solved "), "{spec}");
    }
    assert_eq!(outcome("dominoes-torus", "1  3 3  ... ... ...  #.# #.# ..."), "search solved 2");
}

#[test]
fn a_plan_that_breaks_once_is_not_printed() {
    let once = "extends \"dominoes.rules\"\nreplace action flip(from: cells, to: from + right) once if from.tile == to.tile { from | to cycles White, Black }";
    assert_eq!(outcome("dominoes", "1  1 6  .#..#.  #.##.#"), "flow solved 9");
    assert_eq!(outcome(once, "1  1 6  .#..#.  #.##.#"), "search impossible");
}

#[test]
fn a_king_cannot_be_cut_off_by_two_bricks() {
    assert_eq!(outcome("bricks-king", &boards::bricks(200, |_, _| false)), "cut impossible");
}

#[test]
fn the_remains_of_like_bodies_are_not_taken_for_one() {
    let spec = r#"
        tile Empty "." blank; tile Block "A".."Z" rigid
        action cut once { at(1, 2) | at(1, 4) becomes Empty }
        piece Block { leap left | right if count(Block) == 2 }
        goal count(body(at(1, 1))) == 2 and count(Block) == 2
    "#;
    assert_eq!(outcome(spec, "AA.BB"), "search impossible");
}

#[test]
fn sweep_allows_for_further_rules() {
    for edit in [
        "never at(5, 5) is Knight",
        "replace goal count(Slime) <= 2",
        "goal at(1, 1) is Friend",
        "var swaps in 0..3 = 3\nreplace action shift(from: Friend, to: Friend) { swap from, to; swaps = swaps - 1 }",
    ] {
        let board = include_str!("../bench/slimes/win-random-few-1.txt");
        assert_eq!(
            outcome(&format!("extends \"slimes.rules\"\n{edit}"), board),
            "sweep solved",
            "{edit}"
        );
    }
}

#[test]
fn a_walk_before_another_move_changes_the_estimate() {
    let spec = r#"
        tile E "." blank
        tile A "a"
        tile P "@"
        mark M
        glyph "m" = E on M
        glyph "+" = P on M
        const most = 13
        piece P { leap orthogonal }
        action paint(p: P, c: (p + orthogonal) & E & M) { c becomes A }
        goal all M on A
        limit most
        optimal
        output { solved "{length}" }
    "#;
    let board = "+mm.\nmmm.\nmmm.\n";
    assert_eq!(solve("--solver search", spec, board)["length"], 13);
}

#[test]
fn sweep_clears_part_of_a_board() {
    let spec = "extends \"slimes.rules\"\nreplace goal no Slime & (row(1) | row(2))";
    assert_eq!(
        outcome(spec, include_str!("../bench/slimes/win-full-mixed-three-1.txt")),
        "sweep solved"
    );
}

#[test]
fn a_slime_that_nothing_may_land_on_stays() {
    let spec = "extends \"slimes.rules\"\nnever at(5, 5) is Friend";
    let board = boards::grid(10, 9, |row, _| if row == 0 { 'M' } else { 'S' });
    assert_eq!(outcome(spec, &board), "refute impossible");
}

#[test]
fn cut_allows_for_costs_for_fixed_neighbours_and_for_further_goals() {
    let toggle = "{ cell cycles Zero, One }";
    for (edit, expected) in [
        (
            format!(
                "replace action invert(cell: Zero | One) costs 9 - cell.row % 9 {toggle}\noptimal"
            ),
            "cut solved 2",
        ),
        (
            format!("replace action invert(cell: (Zero | One) & ~(Start + orthogonal)) {toggle}"),
            "cut solved 2",
        ),
        ("goal at(20, 20) is One\nreplace limit 3".into(), "cut solved 3"),
        ("goal at(20, 20) is One".into(), "cut impossible"),
    ] {
        let spec = format!("extends \"bricks.rules\"\n{edit}");
        assert_eq!(outcome(&spec, &boards::bricks(40, |_, _| false)), expected, "{edit}");
    }
}

#[test]
fn a_specialist_leaves_time_for_a_small_search() {
    // The first cell of a path is open to one colour or the other, and `cut` would flip it for ever.
    let spec = r#"extends "bricks.rules"; drop limit
        replace goal not open(Zero | Wall) and not open(One | Wall)
        tile Wall "W"
        replace action invert(cell: Zero | One) { cell cycles Zero, One }"#;
    let board = "1\n3\nS0W\n0WW\nWWF";
    assert_eq!(solve("--solver sat", spec, board)["verdict"], "impossible");
    assert_eq!(solve("", spec, board)["verdict"], "impossible");
    // With this `var`, `sat` declines.
    let spec = format!("{spec}\nvar seen in 0..1 = 0\nreaction look after move {{ seen = 1 }}");
    assert_eq!(outcome(&spec, board), "search impossible");
}

#[test]
fn odd_cycles_are_ferried_at_full_size() {
    let king = "extends \"dominoes.rules\"\nreplace action flip along around { White White -> Black Black; Black Black -> White White }";
    let blank = boards::grid(49, 49, |_, _| '.');
    let all_but_one = boards::grid(49, 49, |row, col| if row + col == 0 { '.' } else { '#' });
    for spec in [king, "dominoes-torus"] {
        for input in
            [format!("1 49 49\n{blank}{all_but_one}"), format!("1 49 49\n{all_but_one}{blank}")]
        {
            assert_eq!(solve("--solver ferry", spec, &input)["verdict"], "solved");
            assert_eq!(solve("", spec, &input)["verdict"], "solved");
        }
        assert_eq!(
            outcome(spec, &format!("1 49 49\n{blank}{}", blank.replace('.', "#"))),
            "refute impossible"
        );
    }
}

#[test]
fn a_cost_that_depends_on_a_var_is_not_taken_at_its_least() {
    let spec = r#"
        tile Off "0"; tile On "1"
        var price in 0..5 = 5
        action buy(cell: cells) costs price { cell cycles Off, On }
        action press(cell: cells) costs 2 { cell | cell + right cycles Off, On }
        goal no On
    "#;
    assert_eq!(solve("--optimal", spec, "10")["cost"], 4);
}
