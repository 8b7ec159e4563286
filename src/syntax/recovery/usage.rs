//! How each kind of line is written, in the words of help.

use crate::syntax::grammar::Rule;

const DECLARATIONS: [(&str, &str); 35] = [
    ("puzzle", r#"`puzzle "Title"`"#),
    ("extends", r#"`extends "file.rules"`"#),
    ("replace", "`replace` and then a whole declaration, such as `replace limit 20`"),
    ("drop", "`drop KIND NAME`, such as `drop action jump`, or `drop limit`"),
    ("board", "`board ROWS by COLS`, such as `board 8 by 8`; `wrapping` or `hex` may follow"),
    (
        "players",
        "`players White, Black`, or with the way that each goes forward: `players White up, Black down`",
    ),
    ("win", r#"`win CONDITION`, or with words for players: `win "three in a row" CONDITION`"#),
    ("draw", r#"`draw CONDITION`, or with words for players: `draw "stalemate" stuck`"#),
    ("const", "`const size = 3`"),
    (
        "tile",
        r#"`tile Name "g"`, `tile Name "." blank`, `tile Name "A".."Z"` or `tile Name 1..15`"#,
    ),
    (
        "mark",
        r#"`mark Name`, or `mark Name "x"` to give it a glyph; or a family, `mark Name "a".."z"` or `mark Name 0..9`"#,
    ),
    ("glyph", r#"`glyph "*" = Tile on Mark`"#),
    (
        "edge",
        r#"`edge Name "|" "-"` or `edge Name 1..2`; `linking`, `parting` or `= EDGES` may follow"#,
    ),
    (
        "look",
        r#"`look Name "●" red`, with a symbol, a colour or both; `look Room border`; or `look side(r) at left`"#,
    ),
    ("clues", "`clues Name`, or `clues A | B`; `symmetric` may follow"),
    ("var", "`var keys in 0..4 = 0`, with its range and its first value"),
    ("let", "`let name = VALUE`"),
    ("layout", r#"`layout name """`, the rows, and then `"""`"#),
    ("piece", "`piece Tile { leap orthogonal }`"),
    ("action", "`action name(c: Tile) { … }` or `action name along orthogonal { A B -> B A }`"),
    ("reaction", "`reaction name after move { … }` or `reaction name after capture of Tile { … }`"),
    ("goal", "`goal CONDITION`, such as `goal no Peg` or `goal all Box on Target`"),
    ("never", "`never CONDITION`, such as `never some Walker & Trap`"),
    (
        "lose",
        r#"`lose CONDITION`, or with words for players: `lose "Drowned" some Walker & Water`"#,
    ),
    ("minimize", "`minimize NUMBER`, such as `minimize length` or `minimize uses(push)`"),
    ("minimise", "`minimise NUMBER`, such as `minimise length` or `minimise uses(push)`"),
    ("maximize", "`maximize NUMBER`, such as `maximize count(Coin)`"),
    ("maximise", "`maximise NUMBER`, such as `maximise count(Coin)`"),
    ("ties", "`ties by NUMBER, …`, such as `ties by to.row, to.col`"),
    ("limit", "`limit NUMBER`, such as `limit 100`"),
    ("optimal", "`optimal` alone on its line"),
    ("unique", "`unique` alone on its line"),
    ("output", r#"`output { move "{from} {to}" }`"#),
    ("input", "`input { read n; grid }`"),
    ("example", r#"`example "name" { input "…"; expect solved }`"#),
];

const STATEMENTS: [(&str, &str); 19] = [
    ("if", "`if CONDITION { … } else { … }`"),
    ("else", "`else` straight after the `}` of an `if`"),
    ("elif", "`else if`"),
    ("for", "`for x in SET { … }` or `for i in 1..n { … }`"),
    ("while", "`repeat { … }`, which goes on until nothing changes"),
    ("let", "`let name = VALUE`"),
    ("var", "`let name = VALUE` here; a `var` is declared outside every block"),
    ("swap", "`swap CELL, CELL`"),
    ("move", "`move CELL, CELL` or `move SET by DIRECTION`"),
    ("rotate", "`rotate SET by DIRECTION` or `rotate CELL, CELL, CELL`"),
    ("line", "`line { read a; read b }`, or `line { }` for an empty one"),
    ("rewrite", "`rewrite along DIRECTIONS { A B -> B A }`"),
    ("repeat", "`repeat { … }`, which goes on until nothing changes"),
    ("require", "`require CONDITION`"),
    ("read", "`read n, m`, `read start: chess` for a cell such as e4, or `read side(r): list`"),
    (
        "grid",
        "`grid` for the board or `grid NAME` for another; `spaced`, `inline` or `drawn` may follow",
    ),
    ("fen", "`fen`, or with the marks for its later fields: `fen castling Right passant Passed`"),
    ("skip", "`skip` alone on its line"),
    ("cases", r#"`cases COUNT { … }`, `cases until "0 0" { … }` or `cases { … }`"#),
];

/// Each kind of line, and where it belongs.
pub const HOMES: [(Rule, &str); 6] = [
    (Rule::lone_declaration, "outside every block"),
    (Rule::lone_movement, "in `piece NAME { … }`"),
    (Rule::lone_wording, "in `output { … }`"),
    (Rule::lone_claim, "in `example \"name\" { … }`"),
    (Rule::lone_statement, "in the block of an `action`, a `reaction` or `input`"),
    (Rule::lone_pattern, "in `action NAME along DIRECTIONS { … }`"),
];

pub fn starts_declaration(word: &str) -> bool {
    DECLARATIONS.iter().any(|form| form.0 == word)
}

/// The help for a line that must fit `rule` and starts with `word`.
pub fn usage(rule: Rule, word: &str) -> String {
    let find = |forms: &[(&str, &'static str)]| Some(forms.iter().find(|form| form.0 == word)?.1);
    let form = match rule {
        Rule::lone_declaration => find(&DECLARATIONS).unwrap_or(
            "a declaration, such as `tile`, `piece`, `action`, `goal`, `input` or `output`; \
             `#` starts a comment",
        ),
        Rule::lone_statement => find(&STATEMENTS).unwrap_or(
            "an effect, such as `SET becomes Tile`, `SET cycles A, B`, `swap a, b` or `move a, b`",
        ),
        Rule::lone_movement => {
            "`leap`, `slide`, `glide` or `hop`, the directions, and then what is needed of these, \
             in order: `within N`, `through SET`, `onto SET`, `leaving TILE`, `becoming TILES`, `costs N`, \
             `if CONDITION`"
        }
        Rule::lone_pattern => {
            "`A B -> B A`, an item for each cell; a longer item takes brackets: `(A | B)`"
        }
        Rule::lone_wording => {
            r#"`move "…"`, `joined "…"`, `solved "…"`, `impossible "…"`, `ended "…"` or `ignore case`"#
        }
        Rule::lone_claim => {
            r#"`input "…"`, perhaps `play "…"`, and `expect` with `solved`, `solved in N`, `impossible`, `unique`, `illegal`, `board "…"` or `output "…"`"#
        }
        _ => "`{moves}`, `{to.row}`, `{to: chess}` or `{dir: up=U, down=D}`; `{{` is a brace",
    };
    format!("write {form}")
}
