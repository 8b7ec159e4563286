//! Seeded inputs for the solver tests and the benchmark.

use fastrand::Rng;

/// `rows` lines of `cols` glyphs.
pub fn grid(rows: usize, cols: usize, mut glyph: impl FnMut(usize, usize) -> char) -> String {
    let mut text = String::new();
    for row in 0..rows {
        text.extend((0..cols).map(|col| glyph(row, col)).chain(['\n']));
    }
    text
}

/// Whether a cell is on one corridor that snakes over every other row.
pub fn is_corridor(size: usize, row: usize, col: usize) -> bool {
    row.is_multiple_of(2) || col == if row % 4 == 1 { size - 1 } else { 0 }
}

pub fn bricks(size: usize, mut is_one: impl FnMut(usize, usize) -> bool) -> String {
    let cells = grid(size, size, |row, col| match row + col {
        0 => 'S',
        sum if sum == 2 * size - 2 => 'F',
        _ => ['0', '1'][usize::from(is_one(row, col))],
    });
    format!("1\n{size}\n{cells}")
}

/// Inverting every other cell makes a flip slide a token, so equally many tokens can always get there.
pub fn dominoes(size: usize, start: &[bool], target: &[bool]) -> String {
    let [start, target] = [start, target].map(|tokens| {
        grid(size, size, |row, col| {
            ['.', '#'][(usize::from(tokens[row * size + col]) + row + col) % 2]
        })
    });
    format!("1\n{size} {size}\n{start}{target}")
}

/// Every token must cross to the other half of the board.
pub fn opposite_dominoes(size: usize) -> String {
    let half =
        |is_top| Vec::from_iter((0..size * size).map(|cell| (cell < size * size / 2) == is_top));
    dominoes(size, &half(true), &half(false))
}

pub fn random_dominoes(size: usize, random: &mut Rng) -> String {
    let start = Vec::from_iter((0..size * size).map(|_| random.bool()));
    let mut target = start.clone();
    random.shuffle(&mut target);
    dominoes(size, &start, &target)
}

/// 10 by 9, from one slime to a full board, with 1 to 8 pieces of these kinds.
pub fn slimes(kinds: &str, random: &mut Rng) -> String {
    let pieces = random.usize(1..=8);
    let slimes = [1, 90 - pieces, random.usize(1..=90 - pieces), random.usize(1..=90 - pieces)]
        [random.usize(..4)];
    let mut cells: Vec<char> =
        (0..pieces).map(|_| char::from(kinds.as_bytes()[random.usize(..kinds.len())])).collect();
    cells.resize(pieces + slimes, 'S');
    cells.resize(90, '.');
    random.shuffle(&mut cells);
    grid(10, 9, |row, col| cells[row * 9 + col])
}

/// A full board with three knights in a corner.
pub fn three_knights(size: usize) -> String {
    grid(size, size, |row, col| if row + col < 2 { 'M' } else { 'S' })
}

/// From the top left corner to the last open cell.
pub fn maze(size: usize, is_open: impl Fn(usize, usize) -> bool) -> String {
    let exit = (0..size).rfind(|&col| is_open(size - 1, col));
    let cells = grid(size, size, |row, col| match (row, col) {
        (0, 0) => 'A',
        _ if row == size - 1 && Some(col) == exit => 'B',
        _ => ['#', '.'][usize::from(is_open(row, col))],
    });
    format!("{size} {size}\n{cells}")
}

/// Each slimes variant, with the glyphs of its pieces.
pub const SLIMES_VARIANTS: [(&str, &str); 6] = [
    ("slimes-no-swap", "CM"),
    ("slimes-bishop", "CMB"),
    ("slimes-cannon", "CMP"),
    ("slimes-horse", "CM"),
    ("slimes-diagonal", "CM"),
    ("slimes-sized", "CM"),
];

/// Each puzzle in tests/bench/logic/, with its spec and settings. It has just one solution.
pub const LOGIC: [(&str, &str); 8] = [
    ("sudoku", "sudoku"),
    ("sudoku-16", "--set box=4 sudoku"),
    ("light-up", "light-up"),
    ("hitori", "hitori"),
    ("star-battle", "star-battle"),
    ("nonogram", "nonogram"),
    ("nurikabe", "nurikabe"),
    ("slitherlink", "slitherlink"),
];

pub fn logic(file: &str) -> String {
    std::fs::read_to_string(format!("{}/tests/bench/logic/{file}", env!("CARGO_MANIFEST_DIR")))
        .unwrap()
}

pub const ENGLISH_PEGS: &str = "  ooo\n  ooo\nooooooo\nooo.ooo\nooooooo\n  ooo\n  ooo\n";
