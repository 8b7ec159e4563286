//! No damage to a shipped board makes the reader panic, hang or point outside the file.

use fastrand::Rng;
use miette::{Diagnostic, GraphicalReportHandler};
use qimen::{Source, Spec};

use super::shipped;

const ROUNDS: usize = 600;
const SCRAPS: [&str; 20] = [
    " ",
    "\n",
    "\n\n",
    "\t",
    "\r",
    "0",
    "1",
    "-1",
    "99999999999999999999",
    "x",
    "é",
    "車",
    "\u{fe0f}",
    "\u{1b}",
    "\u{3000}",
    "\u{2028}",
    ";",
    "#",
    "Input 1\n",
    "a1",
];

fn mutate(text: &str, rng: &mut Rng) -> String {
    let mut text: Vec<char> = text.chars().collect();
    for _ in 0..rng.usize(1..4) {
        let start = rng.usize(..=text.len());
        let reach = if rng.bool() { 1 } else { 20 };
        let end = text.len().min(start + rng.usize(..=reach));
        let new: Vec<char> = match rng.u8(..6) {
            0 => Vec::new(),
            1 => text[start..end].repeat(2),
            2 => text[start..end].iter().rev().copied().collect(),
            3 => text[start..end].iter().flat_map(|c| c.to_lowercase()).collect(),
            _ => rng.choice(SCRAPS).unwrap().chars().collect(),
        };
        text.splice(start..end, new);
        if rng.u8(..20) == 0 {
            text.truncate(start);
        }
    }
    text.into_iter().collect()
}

fn assert_points_inside(report: &dyn Diagnostic, source: &Source) {
    let lines: Vec<_> = source.text().split('\n').collect();
    let mut labels = report.labels().into_iter().flatten().peekable();
    assert!(labels.peek().is_some() && report.help().is_some(), "{report} in {:?}", source.text());
    for label in labels {
        let place = report.source_code().unwrap().read_span(label.inner(), 0, 0).unwrap();
        assert_eq!(place.name(), Some("a.txt"), "{report} in {:?}", source.text());
        assert!(
            place.column() <= lines[place.line()].chars().count(),
            "{report} in {:?}",
            source.text()
        );
    }
    GraphicalReportHandler::new().render_report(&mut String::new(), report).unwrap();
}

#[test]
fn damaged_boards_are_read_or_refused() {
    for (seed, board) in shipped::boards().iter().enumerate() {
        let spec = Spec::built_in(&board.name).unwrap();
        let mut rng = Rng::with_seed(seed as u64);
        let mut refused = 0;
        for _ in 0..ROUNDS {
            let source = Source::new("a.txt", mutate(&board.text, &mut rng));
            match spec.read(&source) {
                Ok(input) => {
                    input.warnings.iter().for_each(|warning| assert_points_inside(warning, &source))
                }
                Err(error) => {
                    assert_points_inside(&error, &source);
                    refused += 1;
                }
            }
        }
        assert!((ROUNDS / 10..ROUNDS).contains(&refused), "{}: {refused} refused", board.name);
    }
}

/// Every text with one of its characters left out, doubled, or replaced by one that is no glyph.
fn slips(text: &str) -> impl Iterator<Item = String> {
    let glyphs = text.char_indices().filter(|(_, character)| !character.is_whitespace());
    glyphs.flat_map(move |(at, glyph)| {
        let before = &text[..at];
        let after = &text[at + glyph.len_utf8()..];
        [String::new(), format!("{glyph}{glyph}"), "?".into()]
            .map(|slip| format!("{before}{slip}{after}"))
    })
}

#[test]
fn no_slip_in_a_rectangular_grid_is_read() {
    // Short rows are padded in the first two, and the next has a size but no grid. In the others a
    // slip in a long number makes another number.
    let numbers = [
        "sixteen",
        "toll-road",
        "killer",
        "nonogram",
        "nurikabe",
        "queens",
        "star-battle",
        "fillomino",
        "numberlink",
        "shikaku",
        "kakuro",
        "kenken",
        "skyscrapers",
        "yajilin",
    ];
    // A picture is as good with one edge fewer, or one hexagon.
    let pictures = ["ricochet-walls", "futoshiki", "pegs-triangle"];
    // These have a size, a list of moves or a FEN, whose last fields may be left out.
    let games = ["hex", "domineering", "connect-four", "chess", "chess-nightrider", "xiangqi"];
    let is_exempt = |name: &str| {
        ["pegs", "sokoban", "knights-tour"].contains(&name)
            || numbers.contains(&name)
            || pictures.contains(&name)
            || games.contains(&name)
    };
    for board in shipped::boards().iter().filter(|board| !is_exempt(&board.name)) {
        let spec = Spec::built_in(&board.name).unwrap();
        for text in slips(&board.text) {
            assert!(spec.read(&Source::new("a.txt", &text)).is_err(), "{text}");
        }
    }
}
