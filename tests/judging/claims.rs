//! What replaying cannot show: *impossible*, *cheapest*, and answers with no moves.

use super::problem::{ACCEPTED, CANNOT_JUDGE, MALFORMED, WRONG};
use super::templates::walkers;
use crate::program::Folder;

#[test]
fn a_plan_may_pass_through_a_won_position() {
    Folder::problem("dominoes", "1  1 2 .. ##")
        .expect(ACCEPTED, &["3  1 1 1 2  1 2 1 1  1 1 1 2"])
        .expect(WRONG, &["2  1 1 1 2  1 1 1 2", "-1"]);
}

#[test]
fn under_optimal_only_a_cheapest_plan_is_right() {
    Folder::problem("maze", "2 2 A. .B")
        .expect(ACCEPTED, &["YES 2 RD", "YES 2 DR"])
        .expect(WRONG, &["YES 4 RLRD", "NO"]);
    let detour = "3  1 1 1 2  1 1 1 2  1 1 1 2";
    assert_eq!(
        Folder::problem("dominoes", "1  1 2 .. ##").verify_with("--optimal", detour).status,
        WRONG
    );
}

#[test]
fn a_bare_length_is_checked_by_solving() {
    for optimal in ["", "optimal"] {
        walkers(
            &format!("{optimal}\noutput {{ solved \"{{length}}\"; impossible \"-1\" }}"),
            "A..\nA#\n.A",
        )
        .expect(ACCEPTED, &["2 -1 0"])
        .expect(WRONG, &["1 -1 0", "4 -1 0", "2 1 0", "-1 -1 0", "1000000000000000000 -1 0"])
        .expect(MALFORMED, &["2 -1", "2 -1 0 0", "2 -2 0"]);
    }
    walkers("output { solved \"YES\"; impossible \"NO\" }", "A.\nA#")
        .expect(ACCEPTED, &["YES NO"])
        .expect(WRONG, &["YES YES", "NO NO"]);
}

#[test]
fn a_bare_board_may_be_that_of_any_plan() {
    let output = "output { solved \"{board}\" }";
    walkers(output, "A.#A.")
        .expect(ACCEPTED, &["A.#.A", ".A#.A"])
        .expect(WRONG, &["A.#A.", "..#AA"]);
    walkers(&format!("optimal\n{output}"), "A.#A.")
        .expect(ACCEPTED, &["A.#.A"])
        .expect(WRONG, &[".A#.A"]);
}

#[test]
fn cheapest_plans_may_differ_in_length() {
    let spec = r#"
        tile Floor "." blank; tile Frog "F"
        piece Frog { leap right; leap right * 2 costs 2 }
        goal at(1, cols) is Frog
        optimal
        output { solved "{cost} {length}" }
    "#;
    Folder::problem(spec, "F....")
        .expect(ACCEPTED, &["4 2", "4 3", "4 4"])
        .expect(WRONG, &["4 1", "4 5", "5 4"]);
}

/// Far too hard to solve in the time that these tests allow.
const HARD: &str = "5 5\n24 23 22 21 20\n19 18 17 16 15\n14 13 12 11 10\n9 8 7 6 5\n4 3 2 1 0\n";
const BARE_LENGTH: &str = "extends \"sliding\"\noptimal\nreplace output { solved \"{length}\" }";

#[test]
fn a_claim_that_cannot_be_settled_in_time_is_undecided() {
    let folder = Folder::problem(BARE_LENGTH, &format!("{HARD}1 2 1 0"));
    assert_eq!(folder.verify_with("--time-limit 0.1", "140 0").status, CANNOT_JUDGE);
    assert_eq!(folder.verify_with("--time-limit 0.1", "140 1").status, WRONG);
    assert_eq!(folder.verify_with("--time-limit 0", "140 x").status, MALFORMED);
}

#[test]
fn the_jury_settles_claims_without_solving() {
    let folder = Folder::problem(BARE_LENGTH, HARD).with("jury", "140");
    for (answer, status) in
        [("140", ACCEPTED), ("142", WRONG), ("138", WRONG), ("impossible", WRONG)]
    {
        assert_eq!(
            folder.verify_with("--jury jury --time-limit 0", answer).status,
            status,
            "{answer}"
        );
    }
}

#[test]
fn a_plan_that_beats_the_jury_is_the_failure_of_the_judge() {
    let (short, long) = ("YES 1 R", "YES 3 RLR");
    for (jury, answer, status) in [
        (short, short, ACCEPTED),
        (short, long, WRONG),
        (short, "NO", WRONG),
        (long, short, CANNOT_JUDGE),
        ("NO", short, CANNOT_JUDGE),
        ("NO", "NO", ACCEPTED),
        ("NO", "YES 1 L", WRONG),
        ("YES 1 L", short, CANNOT_JUDGE),
        ("rubbish", short, CANNOT_JUDGE),
        (" \n", long, WRONG),
        ("", short, ACCEPTED),
    ] {
        let ran =
            Folder::problem("maze", "1 2 AB").with("jury", jury).verify_with("--jury jury", answer);
        assert_eq!(ran.status, status, "{jury:?}, {answer:?}: {}", ran.stdout);
    }
}

#[test]
fn without_optimal_a_shorter_plan_than_the_jury_has_is_simply_right() {
    let folder =
        Folder::problem("dominoes", "1  1 2 .. ##").with("jury", "3  1 1 1 2  1 1 1 2  1 1 1 2");
    assert_eq!(folder.verify_with("--jury jury", "1  1 1 1 2").status, ACCEPTED);
}

#[test]
fn any_final_board_that_a_plan_reaches_is_right() {
    let queens = r#"
        board n by n
        tile Empty "." blank; tile Queen "Q"
        action place(c: Empty & row(count(Queen) + 1)) if all d in around: no ray(c, d) & Queen { c becomes Queen }
        goal count(Queen) == n
        input { read n }
        output { solved "{board}" }
    "#;
    let verify = |columns: &[usize]| {
        let size = columns.len();
        let row = |&col: &usize| format!("{}Q{}\n", ".".repeat(col), ".".repeat(size - col - 1));
        let answer: String = columns.iter().map(row).collect();
        Folder::problem(queens, &size.to_string()).verify_with("--time-limit 0", &answer).status
    };
    assert_eq!(verify(&[1, 3, 5, 7, 9, 11, 0, 2, 4, 6, 8, 10]), ACCEPTED);
    assert_eq!(verify(&[0, 2, 4, 1, 3, 5]), WRONG);
}

#[test]
fn a_final_board_of_digits_may_run_together() {
    let spec = r#"
        tile Hole "." blank; tile Digit 1..9
        action fill(c: Hole, t: tiles(Digit)) if no t { c becomes t }
        goal no Hole
        output { solved "{board}" }
    "#;
    for (answer, status) in [("123", ACCEPTED), ("1 9 3", ACCEPTED), ("113", WRONG)] {
        assert_eq!(
            Folder::problem(spec, "1.3").verify_with("--time-limit 0", answer).status,
            status,
            "{answer}"
        );
    }
}
