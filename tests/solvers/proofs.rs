//! Puzzles on which a proof needs its base case.

use serde_json::json;

use crate::program::Folder;
use crate::{qimen, solve};

/// A lamp can be put out again only once the lock is open, which no win allows.
const LAMP: &str = r#"
    tile Off "." blank; tile On "o"; tile Lock "L"; tile Open "U"
    action light(c: Off) ONCE { c becomes On }
    action dim(c: On) ONCE if some Open { c becomes Off }
    action unlock(c: Lock) { c becomes Open }
    goal no Open
"#;

#[test]
fn a_start_that_wins_is_not_lost_for_a_circle_that_cannot_be_made() {
    for (once, rest) in [
        ("", "goal no On; limit 3; maximize length"),
        ("once", "minimize count(On); maximize length"),
    ] {
        let case = solve("", &(LAMP.replace("ONCE", once) + rest), ".L");
        assert_eq!((&case["moves"], &case["optimal"]), (&json!([]), &json!(true)), "{rest}");
    }
}

#[test]
fn no_winning_board_is_impossible_under_all() {
    let spec = r#"
        tile Floor "." blank; tile Man "@"
        piece Man { leap orthogonal }
        goal connected(Floor, orthogonal) and at(1, 2) is Man
        output { solved "{board}" }
    "#;
    assert_eq!(qimen("run --all", spec, "@.."), (0, "impossible\n".into()));
}

#[test]
fn the_reason_is_kept_from_a_pipe() {
    let run = Folder::of(&[("in", "1 3 A#B")]).qimen("run maze in");
    assert_eq!((run.stdout.as_str(), run.stderr.as_str()), ("NO\n", ""));
}
