use super::probe::{fails, moves, values};

const BOARD: &str = "A.B/.#B";

/// The values that are read are not known when the spec is checked, so both ways of working an
/// expression out are tried.
#[track_caller]
fn with_seven_and_two(table: &[(&str, &str)]) {
    values("const x = 7; const y = 2", BOARD, table);
    values("input { read x, y; grid }", &format!("7 2/{BOARD}"), table);
}

#[test]
fn arithmetic() {
    with_seven_and_two(&[
        ("x + y", "9"),
        ("y - x", "-5"),
        ("x * y", "14"),
        ("x / y", "3"),
        ("-x / y", "-3"),
        ("x / -y", "-3"),
        ("x % y", "1"),
        ("-x % 3", "2"),
        ("-x % -3", "2"),
        ("abs(y - x)", "5"),
        ("min(x, y)", "2"),
        ("max(x, y)", "7"),
        ("- -x", "7"),
    ]);
}

#[test]
fn overflow_and_division_by_zero_are_errors() {
    fails("goal 1 / count(C) == 0", BOARD, "division-by-zero");
    fails("goal 1 % count(C) == 0", BOARD, "division-by-zero");
    fails("goal 9000000000000000000 * rows > 0", BOARD, "overflow");
}

#[test]
fn numbers_from_the_board() {
    let table = [
        ("rows", "2"),
        ("cols", "3"),
        ("count(B)", "2"),
        ("count(at(1, 1))", "1"),
        ("at(2, 3).row", "2"),
        ("at(2, 3).col", "3"),
        ("(A | Wall).width", "2"),
        ("(A | B).width", "3"),
        ("B.height", "2"),
        ("C.width", "0"),
    ];
    values("", BOARD, &table);
}

#[test]
fn directions() {
    with_seven_and_two(&[
        ("step(-1, 0)", "up"),
        ("-left", "right"),
        ("up + right == step(-1, 1)", "true"),
        ("up - right == step(-1, -1)", "true"),
        ("down * y == step(2, 0)", "true"),
        ("y * down == step(2, 0)", "true"),
        ("step(-1, y) / y", "right"),
        ("step(-x, 1) / y == step(-3, 0)", "true"),
        ("step(x, y).row * 10 + step(x, y).col", "72"),
        ("at(y, x) - at(1, x)", "down"),
        ("up is orthogonal", "true"),
        ("step(y, -1) is symmetric(1, y)", "true"),
        ("up is diagonal", "false"),
    ]);
}

#[test]
fn sets_of_directions() {
    for (set, expected) in [
        ("orthogonal", "-1,0 0,-1 0,1 1,0"),
        ("diagonal", "-1,-1 -1,1 1,-1 1,1"),
        ("around", "-1,-1 -1,0 -1,1 0,-1 0,1 1,-1 1,0 1,1"),
        ("symmetric(1, 2)", "-2,-1 -2,1 -1,-2 -1,2 1,-2 1,2 2,-1 2,1"),
        ("symmetric(0, cols)", "-3,0 0,-3 0,3 3,0"),
        ("symmetric(2, 2)", "-2,-2 -2,2 2,-2 2,2"),
        ("down | up | down", "-1,0 1,0"),
        ("up + left | up + right", "-1,-1 -1,1"),
        ("(left | down) * 2", "0,-2 2,0"),
        ("(left | down) * -cols", "-3,0 0,3"),
        ("around & (up | step(0, 2))", "-1,0"),
        ("orthogonal & ~up", "0,-1 0,1 1,0"),
        ("orthogonal & ~(left | step(0, cols - 2))", "-1,0 1,0"),
        ("up + (left | right)", "-1,-1 -1,1"),
    ] {
        let rules = format!("action x(d: {set}) {{ }}; output {{ move \"{{d.row}},{{d.col}}\" }}");
        assert_eq!(moves(&rules, BOARD).join(" "), expected, "{set}");
    }
}

#[test]
fn a_cell_off_the_board_has_a_row_and_a_column_and_is_in_no_set() {
    let table = [
        ("(at(1, 1) + up).row", "0"),
        ("(at(1, 1) + up + down).tile", "A"),
        ("at(0, 1) is cells", "false"),
        ("at(0, 1) is ~A", "false"),
        ("at(0, 1) is at(0, 1)", "false"),
        ("at(1, 4) is row(1)", "false"),
        ("at(0, 1) is A + up", "false"),
        ("at(0, 1) is not A", "true"),
        ("count(at(3, 1))", "0"),
    ];
    values("", BOARD, &table);
    fails("goal at(0, 1).tile == A", BOARD, "off-board");
    fails("goal at(0, 1).value == 1", BOARD, "off-board");
}

#[test]
fn comparisons() {
    with_seven_and_two(&[
        ("x == 7 and x != y and y < x and y <= 2 and x > y and x >= 7", "true"),
        ("x < 7 or x > 7 or x <= y or y >= x or x != 7", "false"),
        ("1 < y < x <= 7", "true"),
        ("1 < x < y", "false"),
        ("x > y == 2", "true"),
        ("at(1, 3).tile == at(2, 3).tile", "true"),
        ("at(1, 1).tile == A", "true"),
        ("B == at(1, 1).tile", "false"),
        ("A == at(1, 1)", "true"),
        ("B == at(1, 3)", "false"),
        ("B == column(3)", "true"),
        ("A != B", "true"),
    ]);
}

#[test]
fn quantifiers() {
    let table = [
        ("no C", "true"),
        ("no A", "false"),
        ("some B & row(2)", "true"),
        ("all B on column(3)", "true"),
        ("all B on row(1)", "false"),
        ("all C on A", "true"),
        ("all c in B: c.col == 3", "true"),
        ("all c in C: c.col == 9", "true"),
        ("any c in B: c.row == 2", "true"),
        ("any c in C: c == c", "false"),
        ("all r in 1..rows: any c in row(r): c is B", "true"),
        ("any d in diagonal: at(1, 1) + d is Wall", "true"),
        ("all t in tiles(A | Wall): count(t) == 1", "true"),
    ];
    values("", BOARD, &table);
}

#[test]
fn and_or_and_if_leave_out_what_they_do_not_need() {
    let table = [
        ("some C and 1 / count(C) == 1", "false"),
        ("no C or at(0, 0).tile == A", "true"),
        ("if some C then 1 / count(C) else 5", "5"),
    ];
    values("", BOARD, &table);
    values("const k = 0", BOARD, &[("if k == 0 then 1 else 6 / k", "1")]);
}

#[test]
fn if_gives_any_type() {
    let table = [
        ("if some A then up else down", "up"),
        ("if no A then at(1, 1) else at(2, 2)", "2 2"),
        ("count(if some A then B else at(1, 1))", "2"),
        ("if no A then 1 else if no B then 2 else 3", "3"),
    ];
    values("", BOARD, &table);
}

#[test]
fn precedence() {
    with_seven_and_two(&[
        ("-at(2, 3).col", "-3"),
        ("-x % 4", "1"),
        ("1 + x * y", "15"),
        ("x - y - 1", "4"),
        ("x * y / 4 % 2", "1"),
        ("count(~A & B)", "2"),
        ("count(~A + right)", "3"),
        ("count(Empty & A + right)", "1"),
        ("count(A | B & row(2))", "2"),
        ("any n in y + 1..y * 2: n == 4", "true"),
        ("x is 1..y + 5", "true"),
        ("at(1, 1) + right is A | Empty", "true"),
        ("no A & B", "true"),
        ("not some C", "true"),
        ("not x == y", "true"),
        ("not no A and no A", "false"),
        ("some A or some B and some C", "true"),
        ("all c in C: some A and some C", "true"),
        ("any c in C: some C or some A", "false"),
        ("if some A then 1 else 2 + 10", "1"),
        ("some C and all c in A: no B or some A", "false"),
    ]);
}

#[test]
fn all_on_ends_where_a_condition_goes_on() {
    let table = [("all B on column(3) and no C", "true"), ("all B on A | B or some C", "true")];
    values("", BOARD, &table);
}
