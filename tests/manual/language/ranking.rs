//! Objectives and ties, as `run` meets them and as `verify` holds answers to them.

use super::probe::*;
use crate::program::Folder;

const WALK: &str = r#"
piece A { leap orthogonal onto Empty | B }
output { move "{dir: up=U, down=D, left=L, right=R}"; joined ""; solved "{moves}" }
"#;

fn best(lines: &str, input: &str) -> String {
    qimen("run", &format!("{WALK}{lines}"), input).success().trim_end().into()
}

/// The status and the verdict of `verify`.
fn judged(rules: &str, input: &str, answer: &str, jury: &str) -> (i32, String) {
    let files = [
        ("a.rules", &spec(rules)[..]),
        ("in", &input.replace('/', "\n")),
        ("out", answer),
        ("jury", jury),
    ];
    let run = Folder::of(&files).qimen("verify a.rules in out --jury jury");
    (run.status, run.stdout)
}

#[test]
fn objectives_rank_in_the_order_written() {
    let goal = "goal all A on Spot\n";
    assert_eq!(best(&format!("{goal}minimize length\nminimise count(B)"), "A.B/.._"), "RRD");
    assert_eq!(best(&format!("{goal}minimize length\nmaximize count(B)"), "A.B/B._"), "RDR");
    assert_eq!(best(&format!("{goal}minimize count(B)\nminimize length"), "A.B/B._").len(), 5);
    assert_eq!(best("limit 2\nmaximize max a in A: a.col", "A..."), "RR");
    assert_eq!(best(&format!("{goal}limit 9\nminimize abs(length - 5)"), "A_").len(), 5);
}

#[test]
fn ties_take_the_first_in_dictionary_order() {
    let goal = "goal all A on Spot\n";
    assert_eq!(best(&format!("{goal}optimal\nties by dir.row"), "A../.._"), "RRD");
    assert_eq!(best(&format!("{goal}optimal\nties by -dir.row"), "A../.._"), "DRR");
    assert_eq!(best(&format!("{goal}limit 5\nties by dir.col"), "A._"), "RLRR");
    assert_eq!(best(&format!("{goal}limit 5\nties by -dir.col"), "A_."), "R");
}

#[test]
fn what_can_improve_for_ever_is_an_error() {
    fails(&format!("{WALK}maximize length"), "A.", "unbounded");
    fails(&format!("{WALK}goal all A on Spot\nties by dir.col"), "A._", "unbounded");
    fails(&format!("{WALK}minimize count(B)\nmaximize cost"), "A.B", "unbounded");
    // The circle is off every way that wins.
    let one_way = "piece A { leap right; leap left if from.col > 2 and to.col > 2 }\ngoal all A on Spot\nmaximize length";
    assert!(qimen("run", one_way, "A_..").success().starts_with("1\n"));
}

#[test]
fn verify_rejects_a_plan_that_is_second_best_by_any_line() {
    let rules =
        format!("{WALK}goal all A on Spot\nminimize length\nminimize count(B)\nties by dir.row");
    let verdict = |answer, jury| judged(&rules, "A.../.B._", answer, jury);
    for jury in ["", "RDRR"] {
        assert_eq!(verdict("RDRR", jury).0, 0);
        for (answer, reason) in [
            ("RLRDRR", "`length` is 6"),
            ("RRRD", "`count(B)` is 1"),
            ("DRRR", "at move 1 it comes before"),
        ] {
            let (status, verdict) = verdict(answer, jury);
            assert!(status == 1 && verdict.contains(reason), "{answer}: {verdict}");
        }
    }
    assert_eq!(verdict("RDRR", "DRRR").0, 3);
}

#[test]
fn a_summary_must_be_that_of_a_best_plan() {
    let rules = "piece A { leap orthogonal onto Empty | B }\ngoal all A on Spot\nminimize length\n\
                 output { solved \"{uses(A)} {count(B)}\" }";
    for (answer, status) in [("3 1", 0), ("3 2", 0), ("3 0", 1), ("5 0", 1)] {
        assert_eq!(judged(rules, "A.B/B._", answer, "").0, status, "{answer}");
        assert_eq!(
            judged(&format!("{rules}\nmaximize count(B)"), "A.B/B._", answer, "").0,
            i32::from(answer != "3 2"),
            "{answer}"
        );
    }
}

#[test]
fn the_first_solved_line_that_holds_is_the_answer() {
    let rules = r#"piece A { leap orthogonal }; goal all A on Spot; optimal; input { cases { grid } }
        output { move "{dir: left=L, right=R}"; joined ""; ended "\n\n"; ignore case
                 solved "There" if length == 0; solved "Go {moves}" if length < 3; solved "Far: {length}" }"#;
    let input = "a.//A._//A.._";
    assert_eq!(qimen("run", rules, input).success(), "There\n\nGo RR\n\nFar: 3\n\n");
    for (answer, status) in [
        ("THERE go rR\nfar: 3", 0),
        ("Go\nGo RR\nFar: 3", 1),
        ("There Far: 2 Far: 3", 1),
        ("There Go RR\nGo RRR", 1),
    ] {
        assert_eq!(judged(rules, input, answer, "").0, status, "{answer}");
    }
}

#[test]
fn to_solvers_and_the_judge_a_loss_is_illegal() {
    let rules = format!("{WALK}goal \"Get home\" all A on Spot\nlose \"You ate it\" no B");
    assert_eq!(cheapest(&rules, "AB_/..."), Some(4));
    assert!(judged(&rules, "AB_/...", "RR", "").1.contains("it loses the game: You ate it"));
}

#[test]
fn sokoban_takes_moves_in_lower_case() {
    Folder::of(&[("in", "@ $."), ("out", "rr")]).qimen("verify sokoban in out").success();
}

#[test]
fn a_variant_edits_what_is_best() {
    let base = spec(&format!(
        "{WALK}goal all A on Spot\nlose no B\nminimize length\nmaximize count(B)\nties by dir.row"
    ));
    let plan = |edits: &str| {
        let files = [
            ("base.rules", &base[..]),
            ("a.rules", &format!("extends \"base.rules\"\n{edits}")),
            ("in", "AB.\n.._"),
        ];
        Folder::of(&files).qimen("run a.rules in").success()
    };
    assert_eq!(plan(""), "DRR\n");
    assert_eq!(plan("drop lose\ndrop maximize"), "RRD\n");
    assert_eq!(plan("replace lose some A & at(2, 1)\nreplace ties by -dir.row"), "RDR\n");
}

#[test]
fn the_new_words_are_still_names() {
    let rules = "const sum = 2; let min(x) = x + 1; let line = row(1); let lose = B; let uses(k) = k * 2\n\
        var rotate in 0..9 = 0; var gains in 0..9 = 0; let ties = 1; let length = 7; let case = 3\n\
        action minimize(count: 1..1, loses: line & A) { rotate = sum + min(count); gains = uses(ties); loses becomes lose }\n\
        goal rotate == 4 and gains == 2\noutput { solved \"{rotate} {gains} {length} {case} {board}\" }";
    assert_eq!(answer(rules, "A."), "4 2 7 3 B.\n");
}
