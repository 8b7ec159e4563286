//! A first problem statement, in the LaTeX of the Kattis problem package format.

use itertools::Itertools;

use crate::engine::Puzzle;
use crate::view::{pdf, visible, words};

use super::outline::{Line, Outline};
use super::rules::sections;

/// LaTeX nests lists no deeper.
const MAX_DEPTH: usize = 4;
/// The room for a picture on the page, in points.
const ROOM: (f32, f32) = (460.0, 280.0);

/// The rules, with the picture in the file of this name, if there is one, of a `puzzle` from the first sample.
pub fn statement(puzzle: &Puzzle, picture: Option<&str>) -> String {
    let mut text = format!("\\problemname{{{}}}\n", prose(&words::title(&puzzle.model)));
    text.extend(picture.map(|file| figure(puzzle, file)));
    for (heading, outline) in sections(puzzle) {
        let heading = if heading == "Answer" { "Output" } else { heading };
        text += &format!("\n\\section*{{{heading}}}\n{}", paragraphs(&outline));
    }
    text
}

fn figure(puzzle: &Puzzle, file: &str) -> String {
    let (across, down) = pdf::extent(puzzle);
    let cell = pdf::CELL.min(ROOM.0 / across as f32).min(ROOM.1 / down as f32);
    format!(
        "\n\\begin{{figure}}[h]\n\\centering\n\\includegraphics[width={:.2}\\textwidth]{{{file}}}\n\
         \\caption{{The start of the first sample.}}\n\\end{{figure}}\n",
        (across as f32 * cell / ROOM.0).max(0.01)
    )
}

/// What is indented becomes the items of a list, and lines that keep their shape become one paragraph.
fn paragraphs(outline: &Outline) -> String {
    let (mut text, mut depth) = (String::new(), 0);
    let is_joined = |a: &Line, b: &Line| !a.is_prose && !b.is_prose && a.depth == b.depth;
    for lines in outline.lines().chunk_by(is_joined) {
        let own = lines[0].depth.min(MAX_DEPTH).min(depth + 1);
        text += &"\\end{itemize}\n".repeat(depth.saturating_sub(own));
        text += &"\\begin{itemize}\n".repeat(own.saturating_sub(depth));
        text += match (own, lines[0].is_prose) {
            (0, _) => "\n\\noindent ",
            (_, true) => "\\item ",
            (_, false) => "\\item[] ",
        };
        let line = |it: &Line| if it.is_prose { prose(&it.text) } else { drawing(&it.text) };
        text += &(lines.iter().map(line).join("\\\\\n") + "\n");
        depth = own;
    }
    text + &"\\end{itemize}\n".repeat(depth)
}

/// What stands between backticks is code.
fn prose(text: &str) -> String {
    let parts = text.split('`').enumerate();
    parts
        .map(|(place, part)| if place % 2 == 0 { escape(part, " ") } else { code(part, " ") })
        .collect()
}

/// The usual fonts lack the dot that a piece's picture has, and a line would lose its first spaces.
fn drawing(text: &str) -> String {
    format!("\\mbox{{}}{}", code(&text.replace('●', "*"), "~"))
}

fn code(text: &str, space: &str) -> String {
    format!("\\texttt{{{}}}", escape(text, space))
}

/// Text that stays text, with no command, comment or ligature in it.
fn escape(text: &str, space: &str) -> String {
    let text = visible(text);
    let letters = text.chars().chain([' ']).tuple_windows().map(|(letter, next)| match letter {
        ' ' => space.into(),
        '#' | '$' | '%' | '&' | '_' | '{' | '}' => format!("\\{letter}"),
        '\\' => "\\textbackslash{}".into(),
        '^' => "\\textasciicircum{}".into(),
        '~' => "\\textasciitilde{}".into(),
        '[' | ']' => format!("{{{letter}}}"),
        '-' | '<' | '>' | ',' | '\'' | '`' | '!' | '?' if next == letter || next == '`' => {
            format!("{letter}{{}}")
        }
        _ => letter.to_string(),
    });
    letters.collect()
}
