//! Inks as elements of SVG.

use itertools::Itertools;

use crate::model::Colour;
use crate::view::ink::{Form, Ink, Pigment, Point, rounded};
use crate::view::print::Plate;
use crate::view::text::visible;

/// Text that stays text inside an element.
pub fn escape(text: &str) -> String {
    visible(text).replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}

pub fn hex(Colour(red, green, blue): Colour) -> String {
    format!("#{red:02x}{green:02x}{blue:02x}")
}

/// A whole picture, with no style sheet.
pub fn printed(Plate { inks, size }: &Plate) -> String {
    let (width, height) = (size.x.ceil(), size.y.ceil());
    format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{width}\" height=\"{height}\" viewBox=\"0 0 {width} {height}\" \
         font-family=\"Helvetica,Arial,sans-serif\" text-anchor=\"middle\" role=\"img\">\n\
         <rect width=\"{width}\" height=\"{height}\" fill=\"#ffffff\"/>\n{}\n</svg>\n",
        inks.iter().map(element).join("\n")
    )
}

pub fn markup(inks: &[Ink]) -> String {
    inks.iter().map(element).collect()
}

pub fn path(at: Point, points: &[Point]) -> String {
    format!("M{}", points.iter().map(|&it| at + it).format(" "))
}

/// It has the colour that is printed, and a class by which a theme may give it another.
fn element(Ink { at, pigment, form }: &Ink) -> String {
    let (colour, x, y) = (hex(pigment.printed()), rounded(at.x), rounded(at.y));
    let theme = match (pigment, form) {
        (Pigment::Own(_), _) => "",
        (_, Form::Line { .. }) => "border",
        (Pigment::Ink, _) => "ink",
        (Pigment::Faint, _) => "faint",
        (Pigment::Paper, _) => "card",
    };
    let is_flush = matches!(form, Form::Text { is_centred: false, .. });
    let class = match (theme, is_flush) {
        (_, true) => format!(r#" class="{theme} start" text-anchor="start""#),
        ("", _) => String::new(),
        _ => format!(r#" class="{theme}""#),
    };
    match form {
        Form::Line { points, width, is_dashed } => format!(
            r#"<path d="{}" fill="none" stroke="{colour}" stroke-width="{}" stroke-linecap="round" stroke-linejoin="round"{}{class}/>"#,
            path(*at, points),
            rounded(*width),
            if *is_dashed { r#" stroke-dasharray="2 3""# } else { "" }
        ),
        Form::Area(points) => {
            format!(r#"<path d="{}z" fill="{colour}"{class}/>"#, path(*at, points))
        }
        Form::Disc(radius) => format!(
            r#"<circle cx="{x}" cy="{y}" r="{}" fill="{colour}"{class}/>"#,
            rounded(*radius)
        ),
        Form::Text { text, size, is_bold, .. } => format!(
            r#"<text x="{x}" y="{y}" dy=".35em" font-size="{}"{} fill="{colour}"{class}>{}</text>"#,
            rounded(*size),
            if *is_bold { r#" font-weight="600""# } else { "" },
            escape(text)
        ),
    }
}
