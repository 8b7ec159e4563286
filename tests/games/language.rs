use crate::program::Folder;

use super::{START, on};

const BASE: &str = "players White up, Black down\ntile E \".\" blank\ntile King \"K\" vs \"k\"\n";
const KING: &str = "piece King { leap around onto ~Own }\n";

#[test]
fn mistakes_say_what_to_type() {
    let solo = "tile E \".\" blank\ntile King \"K\"\npiece King { leap around }\n";
    let specs = [
        format!("{BASE}{KING}goal no Foe"),
        format!("{BASE}{KING}never stuck\nlose stuck"),
        format!("{BASE}piece King {{ leap around onto ~Own if no attacked }}\nlose stuck"),
        format!("{BASE}{KING}action pass() if not can(pas) {{ }}\nlose stuck"),
        format!("{BASE}{KING}never some E & attacked\nlose stuck"),
        format!("{BASE}{KING}lose stuck\nlimit 4"),
        format!(
            "{}piece King {{ leap forward }}\nlose stuck",
            BASE.replace(" up, Black down", ", Black")
        ),
        format!("{solo}goal no Foe"),
        format!("{solo}win no E"),
        "tile E \".\" blank\ntile King \"K\" vs \"k\"\npiece King { leap around }\ngoal no E"
            .into(),
    ];
    let report = |spec: &String| {
        Folder::of(&[("a.rules", spec)]).qimen("check a.rules --deny-warnings").mistake()
    };
    insta::assert_snapshot!(specs.iter().map(report).collect::<String>());
}

#[test]
fn mistakes_in_a_position_are_named() {
    let inputs = [
        ("chess", "8/8/8 w"),
        ("chess", "k7/8/8/8/8/8/8/K8 w"),
        ("chess", "k7/8/8/8/8/8/8/K6x w"),
        ("chess", "k7/8/8/8/8/8/8/K7 w K -"),
        ("chess", "k7/8/8/8/8/8/8/RK6 w"),
        ("chess", "k7/8/8/8/8/8/8/K7 w - - r#2"),
        ("chess", "7k/8/8/8/8/8/3PQ3/K7 w - e3"),
        ("chess", "k7/8/8/8/8/8/8/K7 w - - bm Kb1;"),
        ("connect-four", "1111111"),
        ("connect-four", "12121213"),
    ];
    insta::assert_snapshot!(inputs.map(|(spec, input)| on(spec, input, "run").mistake()).concat());
}

#[test]
fn a_cell_is_passed_only_by_a_pawn_that_stands_beyond_it() {
    let validated = |fen: &str| on("chess", fen, "validate").status;
    assert_eq!(validated("7k/8/8/3Pp3/8/8/8/K7 w - e6"), 0);
    assert_eq!(validated("7k/8/8/8/3Pp3/8/8/K7 b - d3"), 0);
    assert_eq!(validated("7k/4p3/8/3P4/8/8/8/K7 w - e6"), 1);
}

#[test]
fn hexagons_that_lean_left_are_not_read_as_leaning_right() {
    let spec = r##"board h by w hex; players X, O
        tile Empty "." blank; tile Hole "#"; tile Bird "x" vs "o"
        piece Bird { slide around }; lose stuck; input { read h, w; grid }"##;
    assert!(on(spec, "2 2\n x #\n# .\n", "run").mistake().contains("lean to the right"));
    for rows in ["2 2\nx #\n # .\n", "2 2\nx #\n# .\n", "2 2\n  x#\n  #.\n"] {
        assert_eq!(on(spec, rows, "run").success(), "lost\n");
    }
}

#[test]
fn new_pieces_are_printed_with_their_letters() {
    let spec = r#"extends "chess"; tile Zebra "Z" vs "z"; piece Zebra { leap symmetric(2, 3) }"#;
    let picture = on(spec, "k6z/8/8/8/8/8/8/K6Z w #1", "render --print -o -").success();
    for text in [">Z<", ">z<", ">#1, White to move<"] {
        assert!(picture.contains(text), "{text} in {picture}");
    }
}

#[test]
fn a_new_piece_gives_check_and_pins() {
    let count = |fen| on("chess-nightrider", fen, "count --paths --depth 1").success();
    assert_eq!(count("7k/8/8/8/8/8/8/KZ6 b - -"), "0 1\n1 3\n");
    // The nightrider on e2 attacks the king through f4 and g6, where the rook stands.
    assert_eq!(count("7k/8/6r1/8/8/8/4Z3/K7 b - -"), "0 1\n1 3\n");
}

#[test]
fn moves_follow_a_fen_and_a_promotion_is_written() {
    let spec = "extends \"chess\"\nreplace input { fen castling Right passant Passed; moves; stipulation }";
    assert_eq!(
        on(spec, &format!("{START} 0 1 moves f2f3 e7e5 g2g4 #1"), "run").success(),
        "d8h4\n"
    );
    assert_eq!(
        on("chess", "k7/2P5/1K6/8/8/8/8/8 w - - #1", "run --all").success(),
        "c7c8q\nc7c8r\n"
    );
}

#[test]
fn becoming_serves_one_player_too() {
    let spec = r#"tile E "." blank; tile Pawn "P"; tile Queen "Q"
        piece Pawn { leap up becoming if to.row == 1 then tiles(Queen) else tiles(Pawn) }
        goal some Queen; output { move "{to.row}{became}"; joined " "; solved "{moves}" }"#;
    assert_eq!(on(spec, ".\n.\nP", "run").success(), "2 1Q\n");
}

#[test]
fn a_line_may_be_for_one_player_alone() {
    let rules =
        "piece King { leap around if from is White; leap diagonal if from is Black }\nlose stuck";
    Folder::of(&[("a.rules", &format!("{BASE}{rules}"))])
        .qimen("check a.rules --deny-warnings")
        .success();
}
