//! A statement in the LaTeX of the Kattis problem package format, whose tools add the samples.

use itertools::Itertools;
use unicode_width::UnicodeWidthChar;

use crate::engine::Puzzle;
use crate::view::explain::outline::{Line, Outline};
use crate::view::print::{Medium, Plate};
use crate::view::{pdf, visible};

use super::markup::blocks;
use super::{Statement, stretches};

/// LaTeX nests lists no deeper.
const MAX_DEPTH: usize = 4;
/// The room for a picture on the page, in points.
const ROOM: (f32, f32) = (460.0, 200.0);

impl Statement {
    /// With a puzzle from the first sample and the name of the file that shows it, if there is one.
    pub fn latex(&self, picture: Option<(&Puzzle, &str)>) -> String {
        let (plain, title) = (visible(&self.title), escape(&self.title, " ").replace(BREAK, ""));
        let mut text = format!("\\problemname{{{title}}}\n");
        text.extend((title != plain).then(|| format!("%% plainproblemname: {plain}\n")));
        text += &paragraphs(&self.story);
        text.extend(picture.map(|(puzzle, file)| figure(puzzle, file, self.headings.picture)));
        for (heading, outline) in
            [(self.headings.input, &self.input), (self.headings.output, &self.output)]
        {
            text += &format!("\n\\section*{{{heading}}}\n{}", paragraphs(outline));
        }
        font(&text).map(font_switch).unwrap_or_default() + &text
    }
}

/// Where a line may end in a script that has no spaces.
const BREAK: &str = "\\allowbreak{}";

/// One that has the letters which the usual fonts lack.
fn font(text: &str) -> Option<&'static str> {
    let mut others = text
        .chars()
        .filter(|&it| it > '\u{17f}' && !('\u{2010}'..='\u{2026}').contains(&it))
        .peekable();
    others.peek()?;
    Some(if others.any(|it| it.width() == Some(2)) { "Noto Serif CJK SC" } else { "FreeSerif" })
}

/// A statement cannot load packages, so this needs none. The converters to HTML pass over it. BAPCtools switches
/// encodings for its samples, which LuaLaTeX would refuse.
fn font_switch(font: &str) -> String {
    let shapes = ["m", "b", "bx"].iter().cartesian_product(["n", "it", "sl", "sc"]);
    let shapes = shapes.map(|(weight, shape)| {
        format!(
            "\\DeclareFontShape{{TU}}{{script}}{{{weight}}}{{{shape}}}{{<->\"name:{}\"}}{{}}\n",
            font.replace(' ', "")
        )
    });
    format!(
        "% This needs LuaLaTeX and the font {font}.\n\\ifdefined\\directlua\n\\DeclareFontFamily{{TU}}{{script}}{{}}\n{}\
         \\def\\encodingdefault{{TU}}\\def\\rmdefault{{script}}\\def\\sfdefault{{script}}\\def\\ttdefault{{script}}\n\
         \\def\\inputencoding#1{{}}\\normalfont\\raggedright\n\\fi\n",
        shapes.format("")
    )
}

fn figure(puzzle: &Puzzle, file: &str, caption: &str) -> String {
    let size = Plate::new(puzzle, &puzzle.start, Medium::Statement).size;
    let scale = pdf::SCALE.min(ROOM.0 / size.x).min(ROOM.1 / size.y);
    format!(
        "\n\\begin{{figure}}[h]\n\\centering\n\\includegraphics[width={:.2}\\textwidth]{{{file}}}\n\
         \\caption{{{caption}}}\n\\end{{figure}}\n",
        (size.x * scale / ROOM.0).max(0.01)
    )
}

/// What is indented becomes the items of a list, and lines that keep their shape become one paragraph.
fn paragraphs(outline: &Outline) -> String {
    let (mut text, mut depth) = (String::new(), 0usize);
    for (own, lines) in blocks(outline) {
        let own = own.min(MAX_DEPTH);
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

fn prose(text: &str) -> String {
    let stretch = |(is_code, text)| if is_code { code(text, " ") } else { escape(text, " ") };
    stretches(text).into_iter().map(stretch).collect()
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
        '≤' => "$\\le$".into(),
        'Σ' if next == ' ' => "$\\sum$".into(),
        '，' | '。' | '、' | '；' | '：' => format!("{letter}{BREAK}"),
        _ => letter.to_string(),
    });
    letters.collect()
}
