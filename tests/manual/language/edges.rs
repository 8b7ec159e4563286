use crate::program::Folder;

const ROOMS: &str = "+-+-+-+\n|1 .|2|\n+ +-+ +\n|.|. 3|\n+-+-+-+\n";

const WALLS: &str = r#"tile E "." blank
tile N 1..9
edge Wall "|" "-"
action build(e: edges) { e gains Wall }
goal some cells
input { grid drawn }
"#;

/// What a hole of the answer shows on a board that has won already.
fn shown(spec: &str, board: &str, hole: &str) -> String {
    let spec = format!("{spec}\noutput {{ solved \"{{{hole}}}\" }}");
    Folder::of(&[("a.rules", &spec), ("in", board)])
        .qimen("run a.rules in")
        .success()
        .trim_end()
        .into()
}

#[test]
fn edges_are_counted_and_crossed() {
    for (number, expected) in [
        ("count(edges)", 17),
        ("count(Wall)", 13),
        ("count(~Wall)", 4),
        ("count(Wall & ~border(cells))", 3),
        ("count(sides(row(1)))", 10),
        ("count(border(N))", 10),
        ("count(border(each(N)))", 11),
        ("count(beside(~Wall))", 6),
        ("count(Wall & side(at(2, 2), up))", 1),
        ("count(Wall & side(at(0, 1), down))", 1),
        ("count e in Wall: e is sides(at(1, 2))", 3),
        ("count meet in corners: count(meet) == 4", 2),
        ("count meet in corners: count(Wall & meet) == 3", 2),
        ("count(reach(at(1, 1), cells, orthogonal across ~Wall))", 3),
        ("count(at(1, 2) + (orthogonal across Wall))", 2),
        ("count room in regions(cells, orthogonal across ~Wall): count(room) == 3", 2),
        ("count piece in regions(N, orthogonal): some piece", 2),
        ("product c in N: c.value + 1", 24),
        ("if connected(Wall) then 1 else 0", 1),
        ("if connected(~Wall) then 1 else 0", 0),
        (
            "count room in regions(cells, orthogonal across ~Wall): shape(room) == shape(at(1, 1) | at(1, 2) | at(2, 2))",
            2,
        ),
        ("if shape(row(1)) == shape(column(1)) then 1 else 0", 0),
    ] {
        assert_eq!(shown(WALLS, ROOMS, number), expected.to_string(), "{number}");
    }
}

#[test]
fn a_drawn_grid_is_read_however_it_is_drawn_and_written_back() {
    for board in [
        ROOMS,
        &ROOMS.replace('\n', "  \r\n"),
        "\n  +--+--+--+\n  | 1  .| 2|\n  +  +--+  +\n  | .| .  3|\n  +--+--+--+\n\n",
        "┌─┬─┬─┐\n│1  │2│\n├ ┼─┼ ┤\n│ │  3│\n└─┴─┴─┘\n",
    ] {
        assert_eq!(shown(WALLS, board, "board: drawn") + "\n", ROOMS, "{board}");
    }
}

#[test]
fn a_mistyped_drawn_grid_gets_an_error_at_the_place() {
    for (board, message, place) in [
        (ROOMS.replace("|.|. 3|", "|.|. 3 .|"), "outside the picture", "in:4:8"),
        (ROOMS.replace("|.|. 3|", "|.|.x3|"), "`x` is out of place", "in:4:5"),
        (ROOMS.replace("+ +-+ +", "+ +-+"), "lacks a corner", "in:3:1"),
        (ROOMS.replace("3|\n+-+-+-+", "3|"), "no bottom line", "in:4:1"),
    ] {
        let error =
            Folder::of(&[("a.rules", WALLS), ("in", &board)]).qimen("run a.rules in").mistake();
        assert!(error.contains(message) && error.contains(place), "{board}\n{error}");
    }
}

#[test]
fn walls_number_the_rooms() {
    let spec = "tile E \".\" blank\ntile N 1..9\nmark Room 1..9\naction a(c: E) { c becomes N(1) }\ngoal some Room\ninput { grid Room drawn }";
    assert_eq!(shown(spec, ROOMS, "10 * at(2, 1).Room + at(2, 2).Room"), "12");
}

#[test]
fn a_move_names_an_edge_by_its_two_cells() {
    let spec =
        WALLS.replace("some cells", "no sides(at(1, 1)) & ~Wall").replace("grid drawn", "grid");
    let folder =
        Folder::of(&[("a.rules", &(spec + "optimal\noutput { move \"{e}\" }")), ("in", ".")]);
    let answer = folder.qimen("run a.rules in").success();
    let mut lines: Vec<_> = answer.lines().collect();
    lines.sort_unstable();
    assert_eq!(lines, ["0 1 1 1", "1 0 1 1", "1 1 1 2", "1 1 2 1", "4"]);
    folder.write("out", answer);
    folder.qimen("verify a.rules in out").success();
}

#[test]
fn a_hexagon_has_six_neighbours() {
    let spec = "board hex\ntile E \".\" blank\ntile Out \" \"\ntile P \"p\"\npiece P { leap orthogonal }\ngoal some P";
    let board = " . .\n. p .\n . .\n";
    for (hole, expected) in [
        ("count(P + orthogonal & E)", "6"),
        ("10 * rows + cols", "33"),
        ("at(2, 2) + downleft", "3 1"),
        ("upright + downright", "right"),
        ("board", " . .\n. p .\n . ."),
    ] {
        assert_eq!(shown(spec, board, hole), expected);
    }
    let folder = Folder::of(&[("a.rules", &spec.replace("orthogonal", "up"))]);
    assert!(folder.qimen("check a.rules").mistake().contains("upleft"));
}
