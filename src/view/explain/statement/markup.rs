//! A statement as Markdown and as HTML. Both have the samples in them.

use itertools::Itertools;

use crate::view::explain::outline::{Line, Outline};
use crate::view::visible;

use super::{Sample, Statement, stretches};

impl Statement {
    /// Hydro shows the samples side by side if their blocks are named `input1`, `output1` and so on.
    pub fn markdown(&self, samples: &[Sample], picture: Option<&str>) -> String {
        let headings = self.headings;
        let mut text = format!("# {}\n\n{}", markdown_prose(&self.title), markdown(&self.story));
        text.extend(picture.map(|file| format!("![{}]({file})\n\n", headings.picture)));
        text += &format!("## {}\n\n{}", headings.input, markdown(&self.input));
        text += &format!("## {}\n\n{}", headings.output, markdown(&self.output));
        for ((input, answer), number) in samples.iter().zip(1..) {
            text += &fenced(&format!("input{number}"), input, "");
            text += &fenced(&format!("output{number}"), answer, "");
        }
        text.trim_end().to_owned() + "\n"
    }

    /// A page that needs no other file. `picture` is an SVG.
    pub fn html(&self, samples: &[Sample], picture: Option<&str>) -> String {
        let (title, headings) = (escaped(&self.title), self.headings);
        let mut text = format!(
            "<!DOCTYPE html>\n<html>\n<head>\n<meta charset=\"utf-8\">\n<title>{title}</title>\n</head>\n<body>\n<h1>{title}</h1>\n{}",
            html(&self.story)
        );
        text.extend(picture.map(|svg| {
            let data =
                percent_encoding::utf8_percent_encode(svg, percent_encoding::NON_ALPHANUMERIC);
            format!("<p><img alt=\"{}\" src=\"data:image/svg+xml,{data}\"></p>\n", headings.picture)
        }));
        text += &format!("<h2>{}</h2>\n{}", headings.input, html(&self.input));
        text += &format!("<h2>{}</h2>\n{}", headings.output, html(&self.output));
        for ((input, answer), number) in samples.iter().zip(1..) {
            for (heading, lines) in
                [(headings.sample_input, input), (headings.sample_output, answer)]
            {
                text += &format!(
                    "<h2>{heading} {number}</h2>\n<pre>\n{}\n</pre>\n",
                    lines.lines().map(escaped).join("\n")
                );
            }
        }
        text + "</body>\n</html>\n"
    }
}

/// Each line of prose by itself, and lines that keep their shape together. None is more than one deeper than the last.
pub fn blocks(outline: &Outline) -> impl Iterator<Item = (usize, &[Line])> {
    let is_joined = |a: &Line, b: &Line| !a.is_prose && !b.is_prose && a.depth == b.depth;
    outline.lines().chunk_by(is_joined).scan(0, |depth, lines| {
        *depth = lines[0].depth.min(*depth + 1);
        Some((*depth, lines))
    })
}

fn markdown(outline: &Outline) -> String {
    let block = |(depth, lines): (usize, &[Line])| match (lines[0].is_prose, depth) {
        (true, 0) => markdown_prose(&lines[0].text) + "\n\n",
        (true, _) => format!("{}- {}\n\n", "  ".repeat(depth - 1), markdown_prose(&lines[0].text)),
        (false, _) => {
            fenced("", &lines.iter().map(|it| visible(&it.text)).join("\n"), &"  ".repeat(depth))
        }
    };
    blocks(outline).map(block).collect()
}

/// The fence is longer than any run of backticks within.
fn fenced(name: &str, text: &str, indent: &str) -> String {
    let fence = "`".repeat(text.split(|it| it != '`').map(str::len).fold(2, usize::max) + 1);
    let lines = text.lines().map(|it| format!("{indent}{it}\n")).join("");
    format!("{indent}{fence}{name}\n{lines}{indent}{fence}\n\n")
}

fn markdown_prose(text: &str) -> String {
    let stretch = |(is_code, text): (bool, &str)| match is_code {
        true if text == "`" => "`` ` ``".into(),
        true => format!("`{}`", visible(text)),
        false => visible(text)
            .chars()
            .flat_map(|it| {
                "\\`*_[]<>#|$~&^=:@{}+-".contains(it).then_some('\\').into_iter().chain([it])
            })
            .collect(),
    };
    stretches(text).into_iter().map(stretch).collect::<Vec<String>>().concat()
}

fn html(outline: &Outline) -> String {
    let (mut text, mut depth) = (String::new(), 0usize);
    for (own, lines) in blocks(outline) {
        text += &"</ul>\n".repeat(depth.saturating_sub(own));
        text += &"<ul>\n".repeat(own.saturating_sub(depth));
        let stretch = |(is_code, text)| {
            if is_code { format!("<code>{}</code>", escaped(text)) } else { escaped(text) }
        };
        let prose = || stretches(&lines[0].text).into_iter().map(stretch).join("");
        text += &match (lines[0].is_prose, own) {
            (true, 0) => format!("<p>{}</p>\n", prose()),
            (true, _) => format!("<li>{}</li>\n", prose()),
            (false, _) => {
                format!("<pre>\n{}\n</pre>\n", lines.iter().map(|it| escaped(&it.text)).join("\n"))
            }
        };
        depth = own;
    }
    text + &"</ul>\n".repeat(depth)
}

fn escaped(text: &str) -> String {
    visible(text)
        .replace('&', "&amp;")
        .replace('<', "&lt;")
        .replace('>', "&gt;")
        .replace('"', "&quot;")
}
