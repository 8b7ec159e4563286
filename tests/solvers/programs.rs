//! Rules that no stencil says keep their speed and their bounds. Work is held down by the memory
//! limit, which a blind search or a long key would run into.

use super::{boards, count, qimen, solve};

const ROOM: &str =
    " ########\n #      #\n # $ $  #\n## #$## #\n#  . .  #\n# $ . . #\n#   @   #\n#########\n";
const WALKER: &str = r##"
    tile Floor "." blank; tile Wall "#"; tile Me "@"
    goal at(rows, cols) is Me; optimal
"##;

fn length(options: &str, spec: &str, input: &str) -> u64 {
    let case = solve(options, spec, input);
    assert_eq!(case["optimal"], true, "{case}");
    case["length"].as_u64().unwrap()
}

#[test]
fn a_part_that_only_removes_plans_keeps_the_bounds() {
    for extra in [
        "never some (Box & ~Goal) & (Box + right) & (Wall + down) & (Wall + down + right)",
        "reaction check after move { require connected(Player, Box, ~Wall, orthogonal) }",
    ] {
        let spec = format!("extends \"sokoban\"\n{extra}");
        assert_eq!(length("--optimal --memory-limit 16", &spec, ROOM), 48, "{extra}");
    }
}

#[test]
fn once_costs_a_bit_for_each_move() {
    let spec = format!("{WALKER} action go along right once {{ Me Floor -> Floor Me }}");
    assert_eq!(length("--memory-limit 16", &spec, &format!("@{}", ".".repeat(10_000))), 10_000);
}

#[test]
fn an_idle_reaction_leaves_like_bodies_alike() {
    let spec = r#"
        tile E "." blank; tile R "X".."Z" rigid; tile A "a"
        piece R { leap orthogonal }
        reaction fall after move { repeat { rewrite along down { A E -> E A } } }
        goal some R & row(2)"#;
    assert_eq!(count("", spec, "XX..\nYY..\n"), [1, 2, 3, 4, 1]);
}

#[test]
fn on_a_large_board_a_key_holds_only_what_has_moved() {
    let spec = format!(
        "{WALKER}
        action stretch along orthogonal if count(Me) == 1 {{ Me Floor -> Me Me }}
        action follow along orthogonal {{ Me Me -> Floor Me }}"
    );
    let board = boards::grid(150, 150, |row, col| if row + col == 0 { '@' } else { '.' });
    assert_eq!(length("--memory-limit 8", &spec, &board), 2 * 298 - 1);
}

#[test]
fn a_chain_of_swaps_is_one_permutation_with_its_bounds() {
    let spec = r#"
        board 4 by 4; tile N 1..16
        action turn(c: ~row(4) & ~column(4)) { swap c, c + right; swap c + right, c + right + down; swap c + right + down, c + down }
        goal all c in cells: c.value == (c.row - 1) * 4 + c.col
        optimal; input { grid spaced }"#;
    // Each corner's square is two turns from home, and one turn mends at most one square.
    let board = "6 5 8 7  2 1 4 3  14 13 16 15  10 9 12 11";
    assert_eq!(length("--memory-limit 4", spec, board), 8);
}

#[test]
fn a_count_of_any_rules_is_the_same_on_every_thread() {
    let spec = r##"
        tile Floor "." blank; tile Wall "#"; tile Red "r"; tile Blue "b"
        action tilt(d: orthogonal) { repeat { rewrite along d { (Red | Blue) Floor -> Floor (Red | Blue) } } }
        goal no Red"##;
    let board = "r.b#..rb\n.#r.b..r\nb..r.#b.\n.r#.br..\nb.r..b#r\n.b.#r..b\n";
    let [alone, together] =
        [1, 4].map(|n| count(&format!("--depth 16 --threads {n}"), spec, board));
    assert!(alone == together && alone[16] > 10_000, "{alone:?} {together:?}");
}

#[test]
fn explain_points_at_the_line_that_costs_a_specialist() {
    let spec = r#"tile Air "." blank; tile Stone "o"; tile Gem "*"
        action dig(c: Stone) if no c & reach(Gem, Air, orthogonal) { c becomes Air }
        action shake { repeat { rewrite along down { Gem Air -> Air Gem } } }
        action slip along left { Gem Air -> Air Gem }
        never some Gem & (Gem + down)
        goal all Gem on row(rows)"#;
    let (_, page) = qimen("explain", spec, "*o\noo\no.\n");
    insta::assert_snapshot!(page.split_once("How the rules run").unwrap().1);
}

#[test]
fn a_move_whose_writes_cancel_is_no_new_position() {
    let rules = "tile E \".\" blank; tile A \"a\"; var fuel in 0..2 = 2; goal no E or fuel == 0
action grow along right { A E _ -> A A _ }; action rest { fuel = fuel + 1 }
reaction burn after move { fuel = fuel - 1 }";
    let folder = crate::program::Folder::of(&[("a.rules", rules), ("in", "a.a")]);
    assert_eq!(folder.qimen("count a.rules in").success(), "0 1\n1 1\n");
}
