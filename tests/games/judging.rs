use crate::program::Folder;

use super::CORNER;

/// The status, and the report without its line breaks.
fn verify(spec: &str, input: &str, answer: &str) -> (i32, String) {
    let run = Folder::of(&[("a.rules", spec), ("in", input), ("out", answer)])
        .qimen("verify a.rules in out");
    (
        run.status,
        run.stderr.split_whitespace().filter(|&it| it != "│").collect::<Vec<_>>().join(" "),
    )
}

#[track_caller]
fn assert_verdicts(spec: &str, input: &str, answers: &[(&str, i32, &str)]) {
    for (answer, status, words) in answers {
        let (own, report) = verify(spec, input, answer);
        assert!(own == *status && report.contains(words), "{answer}: {own} {report}");
    }
}

const CHESS: &str = "extends \"chess\"";

#[test]
fn a_wrong_key_is_refuted() {
    assert_verdicts(
        CHESS,
        &format!("{CORNER} #2"),
        &[
            ("c6b6", 0, ""),
            ("c6c7", 0, ""),
            ("h1h8", 1, "`h1h8` is not a key of #2: `a8a7` refutes it"),
            ("c6c7 a8a7", 1, "its key alone"),
            ("c6b7", 1, "never"),
            ("c6c8", 1, "King at c6 cannot reach c8"),
            ("impossible", 1, "it has a solution"),
            ("won", 2, "found `won`"),
        ],
    );
}

#[test]
fn a_helpmate_has_its_length_and_its_end() {
    assert_verdicts(
        CHESS,
        "k7/8/2K5/8/8/8/8/7R b - - h#2",
        &[
            ("a8b8 c6b6 b8a8 h1h8", 0, ""),
            ("a8b8 c6b6 b8a8 h1h7", 1, "not over"),
            ("a8b8 c6b6", 1, "h#2 takes 4 turns, and this line has 2"),
        ],
    );
}

#[test]
fn an_outcome_and_its_line_must_be_best_play() {
    assert_verdicts(
        CHESS,
        CORNER,
        &[("won", 0, ""), ("drawn", 1, "is won for the player to move, not drawn")],
    );
    let told = "extends \"tic-tac-toe\"\nreplace output { move \"{cell: chess}\"; joined \" \"; won \"win {moves}\"; drawn \"draw\" }";
    assert_verdicts(
        told,
        "xx. oo. ...",
        &[
            ("win c3", 0, ""),
            ("win a1 b1 c3", 1, "move 1, `a1`, is not best play"),
            ("win", 1, "the line stops before"),
        ],
    );
    let counted = "extends \"tic-tac-toe\"\nreplace output { won \"{length}\" }";
    assert_verdicts(counted, ".o. .x. ...", &[("5", 0, ""), ("3", 1, "is `5`, not `3`")]);
}

#[test]
fn two_outcomes_may_be_written_alike() {
    let spec = "extends \"tic-tac-toe\"\nreplace output { won \"YES\"; lost \"NO\"; drawn \"NO\" }";
    assert_verdicts(spec, "... ... ...", &[("NO", 0, ""), ("YES", 1, "drawn")]);
}
