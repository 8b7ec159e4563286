//! What `count` takes for one position.

use super::boards;
use crate::count;
use crate::program::Folder;

/// Lines that change nothing, but keep the rules from running as stencils.
const IDLE: [&str; 3] = [
    "reaction rest after move { repeat { } }",
    "reaction rest after move { repeat { rewrite along down { Dust Floor -> Floor Dust } } }",
    "action rest(c: Dust) if count(Floor) > 99 { c becomes Floor }",
];

#[test]
fn like_bodies_are_alike_however_the_rules_run() {
    let tiles =
        r#"tile Floor "." blank; tile Dust "d"; tile Block "X".."Z" rigid; goal no Block & row(1)"#;
    for moves in [
        "action slide(b: Block, dir: orthogonal) if all body(b) + dir on Floor | body(b) { move body(b) by dir }",
        "piece Block { leap orthogonal }\naction stay(c: cells) { move c, c }",
    ] {
        for idle in [""].into_iter().chain(IDLE) {
            let counts = count("", &format!("{tiles}\n{moves}\n{idle}"), "XY.\nZZ.\n...");
            assert_eq!(counts.iter().sum::<u64>(), 126, "{moves}\n{idle}");
        }
    }
}

#[test]
fn marks_may_have_many_wide_values() {
    let spec = r#"
        tile Floor "." blank; tile Man "@"
        mark Gold 0..1000000000000000; mark Debt 0..1000000000000000; mark Fame 0..1000000000000000
        piece Man { leap orthogonal }
        reaction trail after move { from gains Gold(1); from gains Debt(2); from gains Fame(3) }
        goal at(1, 3) is Man
    "#;
    assert_eq!(count("", spec, "@.."), [1, 1, 2, 2, 2]);
    let wide = boards::grid(30, 30, |row, col| if row + col == 0 { '@' } else { '.' });
    assert_eq!(count("--depth 2", spec, &wide), [1, 2, 6]);
}

#[test]
fn no_solver_but_search_counts() {
    let folder = Folder::of(&[("in", "1 2 AB")]);
    assert_eq!(folder.qimen("count maze in --solver search").success(), "0 1\n1 1\n");
    let refused = folder.qimen("count maze in --solver sat");
    assert!(refused.status == 2 && refused.stderr.contains("no other solver"), "{refused:?}");
}
