use super::probe::{cheapest, depths, leads, moves, sets};

fn with_blocks(rules: &str) -> String {
    let tiles = r##"tile Empty "." blank; tile Wall "#"; tile Dot "o"; tile Block "A".."Z" rigid"##;
    format!("{tiles}\n{rules}")
}

#[test]
fn a_body_moves_as_one_and_its_own_cells_count_as_blank() {
    let rules = with_blocks("piece Block { leap orthogonal }");
    leads(&rules, ".AA./.#..", &["AA../.#..", "..AA/.#.."]);
    leads(&rules, "AA./A../...", &[".AA/.A./...", ".../AA./A.."]);
    leads(&rules, "AAB.", &["AA.B"]);
}

#[test]
fn bodies_touch_by_their_sides() {
    let rules = with_blocks("piece Block { leap right }");
    leads(&rules, "A../.A.", &[".A./.A.", "A../..A"]);
    leads(&rules, "AA.AA.", &[".AAAA.", "AA..AA"]);
}

#[test]
fn bodies_are_fixed_when_the_board_is_read() {
    let rules = with_blocks("piece Block { leap left | right }");
    assert_eq!(depths(&rules, "A.A"), [1, 2]);
    let rules =
        with_blocks("piece Block { leap right }\ngoal no Block & column(1) | Block & column(2)");
    assert_eq!(cheapest(&rules, "AA.A."), Some(3));
}

#[test]
fn every_verb_moves_a_body() {
    let leads = |line: &str, board, after| {
        leads(&with_blocks(&format!("piece Block {{ {line} }}")), board, after);
    };
    leads("slide right", "AA..#.", &[".AA.#.", "..AA#."]);
    leads("glide right", "A..../A..#.", &["..A../..A#."]);
    leads("leap right * 3", "AA#..", &["..#AA"]);
    leads("hop right", "A#./A..", &[".#A/..A"]);
    leads("leap right leaving Dot", "AA./A..", &["oAA/oA."]);
}

#[test]
fn from_is_the_first_cell_in_reading_order() {
    let rules = with_blocks(r#"piece Block { leap right }; output { move "{from}>{to}" }"#);
    assert_eq!(moves(&rules, ".A./AA."), ["1 2>1 3"]);
}

#[test]
fn body_is_the_moving_cells() {
    let rules = with_blocks(
        r#"piece Block { leap down }; output { move "{count(body)} {body.width} {body.height}" }"#,
    );
    assert_eq!(moves(&rules, "AAAB/A.../...."), ["4 3 2", "1 1 1"]);
}

#[test]
fn body_of_a_cell() {
    let table = [
        ("body(at(2, 1))", "11 12 21"),
        ("body(at(1, 4))", "14"),
        ("body(at(2, 2))", "22"),
        ("body(at(9, 9))", ""),
    ];
    sets(&with_blocks(""), "AA.A/Aoo.", &table);
}

#[test]
fn a_body_captures_with_every_cell() {
    let rules = with_blocks(
        "piece Block { leap down onto Empty | Dot }
         reaction r after capture of Dot { to + down becomes Wall }",
    );
    leads(&rules, "AAA/o.o/...", &[".../AAA/#.#"]);
}

#[test]
fn a_body_is_not_its_own_capture() {
    let rules = with_blocks(
        "piece Block { leap right onto Empty | Dot }
         reaction r after capture of Block { cells becomes Wall }",
    );
    leads(&rules, "AAo", &[".AA"]);
    leads(&with_blocks("piece Block { leap right onto Block }"), "AA#", &[]);
}

#[test]
fn move_carries_a_whole_body() {
    let rules = with_blocks("action x { move at(1, 1), at(2, 1) }");
    leads(&rules, "AA/..", &["../AA"]);
    leads(&with_blocks("action x { move at(1, 1), at(1, 2) }"), "AA", &[]);
}

#[test]
fn like_bodies_are_interchangeable() {
    let total = |rules, board| depths(&with_blocks(rules), board).iter().sum::<u64>();
    let free = "piece Block { leap orthogonal }";
    assert_eq!(total(free, "AB/.."), 6);
    assert_eq!(total(free, "AA../BB.."), 11);
    assert_eq!(total("piece Block { leap orthogonal }\ngoal at(2, 2) is Block(1)", "AB/.."), 12);
}

#[test]
fn a_target_grid_tells_like_bodies_apart() {
    let rules = with_blocks(
        "piece Block { leap orthogonal }\ngoal matches target\ninput { grid; grid target }",
    );
    assert_eq!(cheapest(&rules, "AB/..//BA/.."), Some(4));
}

#[test]
fn a_body_may_lie_across_the_edge_of_a_wrapping_board() {
    let rules = with_blocks("board 1 by 4 wrapping\npiece Block { leap left | right }");
    leads(&rules, "AA..", &["A..A", ".AA."]);
    leads(&rules, "A..A", &["AA..", "..AA"]);
    assert_eq!(depths(&rules, "A..A"), [1, 2, 1]);
}

#[test]
fn a_board_set_to_a_layout_has_bodies() {
    let rules = with_blocks(
        r#"layout start "AA.."
        action reset { board = start }
        piece Block { leap right }
        goal at(1, 1) is Block and at(1, 3) is Block"#,
    );
    assert_eq!(cheapest(&rules, "..AA"), None);
}

#[test]
fn what_is_left_of_a_body_still_moves_as_one_and_joins_no_other() {
    let rules = with_blocks(
        "action cut once { at(1, 2) | at(1, 4) becomes Empty }
         piece Block { leap left | right if count(Block) == 2 }
         goal count(body(at(1, 1))) == 2 and count(Block(1)) == 1",
    );
    assert_eq!(cheapest(&rules, "AA.BB"), None);
    let rules = with_blocks(
        "action cut { at(1, 2) becomes Empty }
         piece Block { leap down if count(Block) == 2 }
         goal no Block & row(1)",
    );
    assert_eq!(cheapest(&rules, "AAA/..."), Some(2));
}

#[test]
fn a_rigid_tile_that_a_move_writes_is_a_body_by_itself() {
    let rules = with_blocks(
        "action grow { Dot becomes Block(1) }
         piece Block { leap down if no Dot }
         goal no Block & row(1)",
    );
    assert_eq!(cheapest(&rules, "Aoo/..."), Some(4));
}

#[test]
fn bodies_are_formed_after_the_input_has_built_the_board() {
    let rules = "board 2 by 2\ninput { row(1) becomes Block(1) }\npiece Block { leap down }";
    leads(&with_blocks(rules), "", &["../AA"]);
}
