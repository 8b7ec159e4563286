//! A rejection says where and why.

use super::problem::slimes_board;
use crate::program::Folder;

#[track_caller]
fn says(folder: &Folder, rejections: &[(&str, &str)]) {
    for (answer, reason) in rejections {
        let summary = folder.verify(answer).stdout;
        assert_eq!(summary.trim_end().splitn(3, ": ").last(), Some(*reason), "{answer}");
    }
}

#[test]
fn a_rejection_shows_the_move_the_board_and_the_rule() {
    let spec = r#"
tile Empty "." blank; tile Rook "C"; tile Slime "S"
piece Rook { slide orthogonal onto Empty | Slime }
goal no Slime
output { move "{from} {to}" }
"#;
    let folder = Folder::problem(spec, "..S..\n.....\n.....\nC....");
    let ran = folder.verify("4\n4 1 3 1\n3 1 2 1\n2 1 1 1\n1 1 1 5\n");
    insta::assert_snapshot!(ran.stderr + &ran.stdout);
}

#[test]
fn of_a_large_board_it_shows_the_part_at_fault() {
    let spec = "tile Off \".\"; tile On \"#\"\naction press(cell: cells) { cell cycles Off, On }\ngoal no On";
    let ran = Folder::problem(spec, &format!("{}\n", ".".repeat(50)).repeat(50))
        .verify("1\npress (40, 50)\n");
    insta::assert_snapshot!(ran.stderr + &ran.stdout);
}

#[test]
fn faults_of_the_whole_answer() {
    says(
        &Folder::problem("slimes", &slimes_board(&["SC", "C.M"])),
        &[
            ("Yes", "expected `WuJie` or `YouJie`, found `Yes`"),
            ("YouJie 1 2 3 1 x", "expected a number, found `x`"),
            ("YouJie 1 2 3", "expected a number, but the answer ends"),
            ("YouJie -1", "the number of moves is negative"),
            ("YouJie 2 2 3 1 1", "the count is 2, but the answer ends after 1 move"),
            ("YouJie 0 2 3 1 1", "text is left over after the 0 moves that the count gives"),
            ("WuJie WuJie", "text is left over after the last case"),
            ("YouJie 10001", "the plan is over the limit of 10000 moves"),
            ("YouJie 0", "the goal `no Slime` does not hold after 0 moves: (1, 1) holds Slime"),
            ("WuJie", "the answer says that it is impossible, but it can be won in 1 move"),
        ],
    );
    says(
        &Folder::problem("maze", "1 2 AB"),
        &[("YES 3 RLR", "this plan costs 3, and another costs 1")],
    );
}

#[test]
fn pieces() {
    let spec = r##"
        tile Floor "." blank; tile Wall "#"; tile Cannon "C"; tile Puck "P"; tile King "K"
        piece Cannon { hop right }
        piece Puck { glide right }
        piece King { slide right within 2 if to.col != 2 }
        goal no Wall
        output { move "{from} {to}" }
    "##;
    says(
        &Folder::problem(spec, "C.#.#.\nP...#.\nK....."),
        &[
            ("1 1 1 1 2", "the Cannon at (1, 1) has nothing to hop over before (1, 2)"),
            ("1 1 1 1 6", "the Cannon at (1, 1) is blocked at (1, 5)"),
            ("1 1 1 1 5", "the Cannon at (1, 1) cannot land on the Wall at (1, 5)"),
            ("1 2 1 2 3", "the Puck at (2, 1) glides on past (2, 3)"),
            ("1 2 1 3 2", "the Puck at (2, 1) cannot reach (3, 2)"),
            ("1 3 1 3 4", "the King at (3, 1) cannot reach (3, 4) within 2"),
            ("1 3 1 3 2", "`to.col != 2` does not hold"),
            ("1 3 1 9 9", "the King at (3, 1) cannot reach (9, 9), which is off the board"),
            ("1 1 3 1 4", "(1, 3) holds Wall, not `Cannon`, `Puck` or `King`"),
            ("1 0 1 1 1", "(0, 1) is off the board"),
        ],
    );
    says(
        &Folder::problem("rush-hour", "oooBoooooBooAAoBoooooooooooCCooooooo"),
        &[
            ("1 A+3", "the Red at (3, 1) is blocked at (3, 4)"),
            ("1 B-1", "the Car B at (1, 4) would leave the board"),
            ("1 Z+1", "no legal move is written `Z+1`"),
        ],
    );
}

#[test]
fn rewrites() {
    says(
        &Folder::problem("pegs", "oo.o\no..o"),
        &[
            ("1 2 1 2 3", "(2, 2) holds Hole, not `Peg`"),
            ("1 1 2 1 4", "(1, 4) holds Peg, not `Hole`"),
            ("1 1 1 2 2", "`jump` does not reach from (1, 1) to (2, 2)"),
        ],
    );
    says(
        &Folder::problem("sliding", "2 2 1 2 3 0"),
        &[(
            "1 1",
            "no legal move is written `1`: in one reading, (1, 2) holds Number 2, not `Gap`",
        )],
    );
}

#[test]
fn general_actions() {
    let spec = r#"
        tile Off "0" blank; tile On "1"
        var fuel in 0..3 = 3
        action burn(n: 1..5) once { fuel = fuel - n }
        action light(cell: Off) { cell becomes On; require cell.col > 1 }
        action drop(cell: On) { move cell, cell + down }
        never count(On) > 2
        goal no On
    "#;
    says(
        &Folder::problem(spec, "0001"),
        &[
            ("1 burn 6", "`n` is 6, not in `1..5`"),
            ("1 burn 4", "`fuel` would be -1, outside 0..3"),
            ("2 burn 1 burn 1", "this move has been made already, and may be made only `once`"),
            ("1 light (1, 1)", "`cell.col > 1` does not hold"),
            ("1 light (1, 4)", "(1, 4) holds On, not `Off`"),
            ("1 drop (1, 4)", "(2, 4) is off the board"),
            ("2 light (1, 2) light (1, 3)", "it leads to `count(On) > 2`, which is never allowed"),
        ],
    );
}

#[test]
fn the_rule_that_came_nearest_is_blamed() {
    let spec = r#"
        tile Empty "." blank; tile Cannon "C"; tile Pawn "p"
        piece Cannon { slide right; hop right onto Pawn }
        goal no Pawn
    "#;
    let reason = "the Cannon at (1, 1) has nothing to hop over before (1, 3)";
    says(&Folder::problem(spec, "C.p"), &[("1 Cannon (1, 1) (1, 3)", reason)]);
}
