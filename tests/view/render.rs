use std::fs;

use qimen::{Game, Source, Spec};

use super::picture::Picture;
use crate::program::Folder;
use crate::project::project_files;

/// A folder with a board in `in`, and in `out` up to `length` random moves for its first case.
fn random_game(spec: &str, board: &str, length: usize, head: &str) -> (Folder, usize) {
    let input = Spec::built_in(spec).unwrap().read(&Source::new("board", board)).unwrap();
    let mut game = Game::new(&input.puzzles[0]);
    let mut random = fastrand::Rng::with_seed(1);
    let mut lines = Vec::new();
    while lines.len() < length
        && let Some(chosen) = random.choice(game.moves().unwrap())
    {
        lines.push(game.text(&chosen).unwrap());
        game.apply(&chosen).unwrap();
    }
    let answer = format!("{head}{}\n{}\n", lines.len(), lines.join("\n"));
    (Folder::of(&[("in", board), ("out", &answer)]), lines.len())
}

fn shipped(name: &str) -> String {
    fs::read_to_string(format!("specs/boards/{name}.txt")).unwrap()
}

fn replay(spec: &str, board: &str, answer: &str) -> String {
    let folder = Folder::of(&[("in", board), ("out", answer)]);
    folder.qimen(&format!("render {spec} in out -o -")).success()
}

#[test]
fn a_replay_passes_through_each_still_picture() {
    for (spec, head) in [
        ("slimes", "YouJie\n"),
        ("klotski", ""),
        ("pegs", ""),
        ("lights", ""),
        ("sliding", ""),
        ("ricochet", ""),
        ("solitaire-chess", ""),
        ("dominoes-torus", ""),
    ] {
        let (folder, length) = random_game(spec, &shipped(spec), 12, head);
        let render =
            |how: &str| folder.qimen(&format!("render {spec} in out -o - {how}")).success();
        let replay = render("--speed 1");
        for step in 0..=length {
            let still = render(&format!("--step {step}"));
            assert!(!still.contains("<animate"));
            let replay = Picture::parse(&replay);
            let still = Picture::parse(&still);
            assert_eq!(replay.figures(step), still.figures(0), "{spec}, step {step}");
        }
    }
}

#[test]
fn pieces_travel_while_captures_and_spawns_come_and_go() {
    let motions =
        |spec, board: &str, answer| Picture::parse(&replay(spec, board, answer)).motions();
    let slimes = format!("C.S...... {}", "......... ".repeat(9));
    assert_eq!(motions("slimes", &slimes, "YouJie 1 1 1 1 3"), (1, 4));
    assert_eq!(motions("sokoban", "@$.", "R"), (2, 0));
    assert_eq!(motions("pegs", "oo.", "1 1 1 1 3"), (1, 1));
    assert_eq!(motions("klotski", "AA.\nAA.", "1 A right"), (1, 0));
    assert_eq!(motions("lights", "10", "1 1 1"), (0, 4));
}

#[test]
fn three_hundred_moves_stay_under_300_kb() {
    let (folder, length) = random_game("slimes", &shipped("slimes"), 300, "YouJie\n");
    let svg = folder.qimen("render slimes in out -o -").success();
    assert_eq!(length, 300);
    assert!(svg.len() < 300_000, "{} bytes", svg.len());
    let picture = Picture::parse(&svg);
    assert!(picture.texts().contains(&"300 / 300"));
    assert_eq!(picture.count("script"), 0);
}

#[test]
fn titles_and_glyphs_stay_text() {
    let spec = r#"
        puzzle "<script>&amp; ]]>"
        tile Less "<"; tile And "&"
        action turn(cell: Less) { cell becomes And }
        goal no Less
    "#;
    let folder = Folder::of(&[("a.rules", spec), ("in", "<&")]);
    let svg = folder.qimen("render a.rules in -o -").success();
    let picture = Picture::parse(&svg);
    for text in ["<script>&amp; ]]>", "<", "&"] {
        assert!(picture.texts().contains(&text), "{text}");
    }
}

#[test]
fn a_case_is_chosen_and_its_target_is_drawn() {
    let folder = Folder::of(&[("in", "2  1 1 . #  1 2 .. ##")]);
    let svg = folder.qimen("render dominoes in --case 2 -o -").success();
    let picture = Picture::parse(&svg);
    assert!(picture.texts().contains(&"target") && picture.texts().contains(&"1 / 1"));
}

#[test]
fn a_failed_render_leaves_every_file_as_it_was() {
    let files = [
        ("in", "2  1 1 . #  1 2 .. ##"),
        ("bad", "-1 1 1 1 1 3"),
        ("none", "-1 -1"),
        ("old.svg", "old"),
    ];
    let folder = Folder::of(&files);
    for (arguments, status, complaint) in [
        ("-o old.svg", 1, "case 1 is impossible"),
        ("-o old.svg --case 3", 2, "there is no case 3: the input has 2 cases"),
        ("-o old.svg --case 2 --step 2", 2, "there is no step 2: the answer has 1 move"),
        ("bad -o old.svg --case 2", 1, "bad"),
        ("none -o old.svg", 1, "gives no moves for case 1"),
        ("-o new.gif --case 2", 2, "writes SVG, not GIF"),
        ("-o new.svg.PNG --case 2", 2, "writes SVG, not PNG"),
        ("-o in --case 2", 1, "it is one of the files that were read"),
        ("-o nowhere/new.svg --case 2", 1, "cannot write nowhere/new.svg"),
    ] {
        let run = folder.qimen(&format!("render dominoes in {arguments}"));
        assert!(run.status == status && run.stderr.contains(complaint), "{arguments}: {run:?}");
    }
    files.iter().for_each(|(name, text)| assert_eq!(folder.read(name), *text));
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), files.len());
    folder.qimen("render dominoes in -o old.svg --step 0").success();
    assert!(folder.read("old.svg").starts_with("<svg"));
}

/// The drawing of what stands in each cell of a board of one row, marks and their frames included.
fn drawings(spec: &str, board: &str) -> Vec<Vec<String>> {
    let folder = Folder::of(&[("a.rules", spec), ("in", board)]);
    let svg = folder.qimen("render a.rules in --step 0 -o -").success();
    let picture = Picture::parse(&svg);
    let figures = picture.figures(0);
    let at = |col: usize| {
        let here = figures.iter().filter(|(place, _)| *place == format!("{} 20", 40 * col + 20));
        here.map(|(_, drawing)| drawing.to_string()).collect()
    };
    (0..board.len()).map(at).collect()
}

const GREY: &str = "#858b94";

#[test]
fn a_wall_is_a_wall_however_the_moves_mention_it() {
    let tiles =
        r##"tile Floor "." blank; tile Wall "#"; tile Player "P"; goal some Player & column(3)"##;
    for (moves, is_wall) in [
        ("piece Player { leap orthogonal }", true),
        ("piece Player { leap orthogonal onto ~Wall }", true),
        ("piece Player { slide orthogonal through Floor | Wall }", true),
        ("piece Player { leap orthogonal if not to + dir is Wall }", true),
        (
            "let Shut = if some Player & row(1) then row(2) else Wall
             piece Player { leap orthogonal }
             reaction crush after move { Shut & ~Wall becomes Floor }",
            true,
        ),
        ("piece Player { leap orthogonal onto Floor | Wall }", false),
    ] {
        let cells = drawings(&format!("{tiles}\n{moves}"), "P#.");
        assert!(cells[0][0].starts_with("<circle"), "{moves}");
        let wall = &cells[1][0];
        assert_eq!(wall.starts_with("<rect") && wall.contains(GREY), is_wall, "{moves}: {wall}");
    }
}

#[test]
fn what_is_black_or_white_has_an_edge() {
    for (colour, has_edge) in [("white", true), ("black", true), ("red", false)] {
        for symbol in ["○", "□", "◇", "●", "★"] {
            let spec = format!(
                r#"tile Floor "." blank; tile Car "C" rigid; mark Spot; glyph "+" = Floor on Spot
                   look Spot "{symbol}" {colour}; look Car {colour}
                   piece Car {{ leap orthogonal }}; goal all Car on Spot"#
            );
            let drawings = drawings(&spec, "C+").concat();
            assert_eq!(drawings.len(), 3);
            for drawing in drawings {
                let is_edged = drawing.contains(GREY) || drawing.contains("edged");
                assert_eq!(is_edged, has_edge, "{drawing}");
            }
        }
    }
}

#[test]
fn every_shipped_board_is_drawn() {
    let folder = Folder::new();
    for path in project_files("specs/boards", "txt") {
        let name = path.file_stem().unwrap().to_str().unwrap();
        // The sample boards of these are bare, and too large to solve.
        let small = [("connect-four", "44556"), ("hex", "3")].into_iter().find(|it| it.0 == name);
        folder.write("in", small.map_or_else(|| shipped(name), |it| it.1.into()));
        let starts_bare = [
            "killer",
            "nonogram",
            "queens",
            "slitherlink",
            "star-battle",
            "hex",
            "domineering",
            "tic-tac-toe",
        ];
        let step = usize::from(starts_bare.contains(&name));
        let run = folder.qimen(&format!("render {name} in --step {step} -o -"));
        assert_eq!(run.stderr, "");
        assert_ne!(Picture::parse(&run.success()).figures(0), [], "{name}");
    }
}

/// To renew it, render the same answer to `docs/replay.svg`.
#[test]
fn the_replay_in_the_manual_is_current() {
    let svg = replay("sokoban", &shipped("sokoban"), "uulDrdRRUruL");
    assert_eq!(svg, fs::read_to_string("docs/replay.svg").unwrap().replace("\r\n", "\n"));
}

#[test]
fn a_bare_picture_has_no_title_and_no_counter() {
    let folder = Folder::of(&[("in", "1 3\nA.B\n")]);
    for options in ["", "--step 0", "--step 1"] {
        let [full, bare] = ["", "--bare"]
            .map(|bare| folder.qimen(&format!("render maze in -o - {options} {bare}")).success());
        assert!(
            full.contains("Maze") && !bare.contains("Maze") && !bare.contains(" / 2"),
            "{bare}"
        );
        assert_eq!(Picture::parse(&full).figures(0), Picture::parse(&bare).figures(0));
    }
}

#[test]
fn a_chess_board_is_chequered_and_labelled_as_its_answers_are() {
    let folder = Folder::of(&[("in", "3 4 a1\n")]);
    let svg = folder.qimen("render knights-tour in -o - --step 1").success();
    let picture = Picture::parse(&svg);
    assert!(picture.texts().join(" ").contains("a b c d 3 2 1"), "{:?}", picture.texts());
    assert!(picture.texts().iter().any(|it| it.contains("a1 to ")), "{:?}", picture.texts());
    // With three ranks, the top left square is dark as a1 is.
    let squares = svg.split("</pattern>").next().unwrap().split("<g transform").skip(1);
    assert_eq!(
        squares.map(|it| it.contains("opacity")).collect::<Vec<_>>(),
        [true, false, false, true]
    );
}

#[test]
fn clues_areas_and_the_place_to_reach_are_drawn() {
    let still = |spec: &str, board: &str| {
        Folder::of(&[("in", board)])
            .qimen(&format!("render {spec} in -o - --step 0 --bare"))
            .success()
    };
    assert_eq!(
        Picture::parse(&still("nonogram", "1 3\n1 1\n1\n0\n1\n")).texts(),
        ["1", "0", "1", "1", "1"]
    );
    // Each board has its rim. Only the line between the two areas runs inside one.
    let sides = |svg: &str| svg.matches("<use href=\"#m").count();
    let [halves, whole] =
        ["2 1\nAB\nAB\n", "2 1\nAA\nAA\n"].map(|it| sides(&still("star-battle", it)));
    assert_eq!(halves, whole + 2);
    let corner =
        Folder::of(&[("in", "1 2\n1 1\n")]).qimen("render toll-road in -o - --print").success();
    assert_eq!(corner.matches("stroke-dasharray").count(), 4, "{corner}");
}
