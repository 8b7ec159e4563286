//! The input and answer formats in words.

use itertools::Itertools;

use crate::format::NO_MOVES;
use crate::format::is_framed;
use crate::grid::Lattice;
use crate::model::{
    Cases, Datum, Fen, GridStyle, Layer, Model, Notation, Segment, Side, Spelling, Step, Template,
    Value, View,
};

use super::formula::as_written;
use super::outline::Outline;
use super::phrase::Phrases;

pub fn input(words: &Phrases, block: &[Step]) -> Outline {
    steps(words, block, false)
}

fn steps(words: &Phrases, block: &[Step], is_in_line: bool) -> Outline {
    let mut outline = Outline::default();
    block.iter().for_each(|step| input_step(words, step, is_in_line, &mut outline));
    outline
}

fn input_step(words: &Phrases, step: &Step, is_in_line: bool, outline: &mut Outline) {
    let (model, input) = (words.model, |words, block| steps(words, block, is_in_line));
    match step {
        Step::Read(values) => {
            let value = |Datum { entry, notation }: &Datum| {
                let kind = notation_words(model, entry.input, *notation);
                format!("`{}`{kind}", words.entry(entry))
            };
            let lead = if is_in_line { "Next," } else { "A line with" };
            outline.say(format!("{lead} {}.", values.iter().map(value).join(", ")));
        }
        Step::Grid { layer, style } => outline.say(grid_format(model, *layer, *style)),
        Step::Line(body) if body.is_empty() => outline.say("An empty line."),
        Step::Line(body) => outline.nest("One line, with:", steps(words, body, true)),
        Step::Moves => {
            outline.say(format!("The moves that have been played, or `{NO_MOVES}` for none."))
        }
        Step::Stipulation => outline.say("Perhaps a stipulation, such as `#2`, `s#2` or `h#2`."),
        Step::Skip => outline.say("Any titles and comments, which are skipped."),
        Step::Cases { until, body, .. } => {
            let cases = match until {
                Cases::Counted(count) => format!("{} cases", words.value(count)),
                Cases::Until(end) => format!("Cases until `{end}`"),
                Cases::ToEnd => "Cases until the input ends".into(),
            };
            outline.nest(cases + ", each with:", input(words, body));
        }
        Step::Require { condition, .. } => {
            let text = as_written(&condition.span);
            let value = |name| Some(format!("`{name}` is {}", words.model.constants.get(name)?));
            let values = crate::syntax::words(&text).unique().filter_map(value).join(" and ");
            let link = if values.is_empty() { "" } else { ", where " };
            outline.say(format!("It must hold that `{text}`{link}{values}."));
        }
        Step::If { condition, then, otherwise } => {
            outline.nest(format!("If {}:", words.claim(condition, true)), input(words, then));
            if !otherwise.is_empty() {
                outline.nest("Otherwise:", input(words, otherwise));
            }
        }
        Step::For { slot, domain, body } if !is_in_line && model.reads_letters(body) => {
            let (name, members) = (words.local(*slot), words.member(domain));
            outline.nest(
                format!("One line without spaces, with for each {name} ({members}):"),
                steps(words, body, true),
            );
        }
        Step::For { slot, domain, body } => {
            let name = words.local(*slot);
            let members = words.member(domain);
            outline.nest(format!("For each {name} ({members}):"), input(words, body));
        }

        Step::Effect(effect) => words.effect(effect, outline),
    }
}

/// How a value is written, in brackets, unless it is a plain number.
pub fn notation_words(model: &Model, input: usize, notation: Notation) -> String {
    match notation {
        Notation::Number => String::new(),
        Notation::Chess => " (a cell such as e4)".into(),
        Notation::List => " (numbers to the end of the line, or 0 for none)".into(),
        Notation::Word => format!(" ({})", spellings(model, &model.words[&input])),
    }
}

pub fn spellings(model: &Model, table: &[(Value, String)]) -> String {
    table
        .iter()
        .map(|(value, word)| format!("`{word}` for {}", model.value_name(*value)))
        .join(", ")
}

fn grid_format(model: &Model, layer: Layer, style: GridStyle) -> String {
    let name = match layer {
        Layer::Board => "The board".into(),
        Layer::Named(grid) => format!("The grid `{}`", model.grids[grid].name.text()),
        Layer::Mark(mark) => format!("The {} of each cell", model.marks[mark].name.text()),
    };
    if let Some(fen) = style.fen {
        return format!("{name}, {}.", fen_format(model, fen));
    }
    if style.drawn || model.lattice == Lattice::Hex && !style.inline {
        return format!("{name}, {}.", picture_format(model, style));
    }
    format!(
        "{name}, {}{}.",
        if style.inline { "all on one line" } else { "a line of glyphs for each row" },
        if style.spaced { ", with spaces between its cells" } else { "" },
    )
}

pub fn answer(model: &Model) -> Outline {
    let words = Phrases::new(model);
    let mut outline = Outline::default();
    let mut add = |heading: String, text: &str| {
        let mut inner = Outline::default();
        inner.show(text);
        outline.nest(heading, inner);
    };
    for (outcome, own) in model.told_outcomes() {
        add(format!("If it is {outcome} for the player to move:"), &template(&words, own));
    }
    for (place, form) in model.output.solved.iter().enumerate().filter(|_| model.has_solutions()) {
        let heading = match &form.condition {
            None if model.is_game() => "If a stipulation is solved:".into(),
            Some(condition) => format!("If it is solved, and {}:", words.claim(condition, true)),
            None if place > 0 => "If it is solved otherwise:".into(),
            None => "If it is solved:".into(),
        };
        add(heading, &template(&words, &form.template));
    }
    if model.writes_moves() {
        let parted = match model.output.joined.as_str() {
            "\n" => "a line each".into(),
            "" => "with nothing between them".into(),
            joined => format!("with {joined:?} between them"),
        };
        let moves = model.own_action_ids().map(|id| model.action(id)).map(|action| {
            let text = template(&words, &action.template);
            (action.name.text(), text)
        });
        let moves = moves.dedup().collect_vec();
        let labelled =
            |text: &String| match moves.iter().filter(|it| it.1 == *text).map(|it| it.0).join(", ")
            {
                name if text.starts_with(&name) => text.clone(),
                names => format!("{text}    (for {names})"),
            };
        let lines = match moves.iter().map(|(_, text)| text).all_equal_value() {
            Ok(text) => text.clone(),
            Err(_) => moves.iter().map(|it| &it.1).unique().map(labelled).join("\n"),
        };
        add(format!("The moves, {parted}:"), &lines);
    }
    if model.has_solutions() {
        add("If it is impossible:".into(), &template(&words, &model.output.impossible));
    }
    if model.output.ended != "\n" {
        outline.say(format!("Each answer ends with {:?}.", model.output.ended));
    }
    if model.output.ignores_case {
        outline.say("Letters may be in either case.");
    }
    outline
}

fn template(words: &Phrases, template: &Template) -> String {
    let segment = |segment: &Segment| match segment {
        Segment::Text(text) => text.clone(),
        Segment::Moves => "<moves>".into(),
        Segment::Board(View::Drawn) => "<board, drawn with its edges>".into(),
        Segment::Board(View::Whole) => "<board>".into(),
        Segment::Board(View::Tiles) => "<board, without marks>".into(),
        Segment::Hole(expr, Spelling::Plain) => format!("<{}>", words.code(expr)),
        Segment::Hole(expr, Spelling::Chess) => format!("<{}, as in e4>", words.code(expr)),
        Segment::Hole(expr, _) if Phrases::is_promotion(expr) => {
            "<the tile that it becomes, if any>".into()
        }
        Segment::Hole(expr, Spelling::Table(table)) => {
            let entry =
                |(value, text): &(_, _)| format!("{text} for {}", words.model.value_name(*value));
            format!("<{}: {}>", words.code(expr), table.iter().map(entry).join(", "))
        }
    };
    template.segments.iter().map(segment).collect()
}

/// How a drawn or a hexagonal grid is laid out.
pub fn picture_format(model: &Model, style: GridStyle) -> &'static str {
    match (model.lattice, style.drawn) {
        (Lattice::Hex, false) => {
            "with a space between cells, and each row half a cell from the one above"
        }
        (Lattice::Hex, true) => {
            "drawn with staggered rows, and with each edge between the cells that it parts"
        }
        _ if is_framed(model) => {
            "drawn with `+` at each corner, and with each edge between the cells that it parts"
        }
        _ => "drawn with a space or an edge between cells, and a line of edges between rows",
    }
}

pub fn fen_format(model: &Model, fen: Fen) -> String {
    let [first, second] = Side::BOTH.map(|it| model.player(it));
    let fields = [
        (model.is_game(), format!(", then `w` if {first} is to move or `b` if {second} is")),
        (fen.castling.is_some(), ", then the castling rights as in `KQkq`, or `-`".into()),
        (fen.passant.is_some(), ", then the cell that a pawn has just passed, or `-`".into()),
    ];
    let fields = fields.into_iter().filter_map(|(is_read, words)| is_read.then_some(words));
    "as a FEN: the rows from the top with `/` between them, where a number stands for so many empty cells".to_owned() + &String::from_iter(fields)
}
