//! The layout of a picture: a title, the board with any target beside it, and a caption.

use itertools::Itertools;
use unicode_width::UnicodeWidthStr;

use crate::grid::{Dir, Geometry, Tile};
use crate::view::figure::Outline;
use crate::view::ink::{Pigment, Point};
use crate::view::looks::Looks;
use crate::view::margin::Margin;
use crate::view::move_summary::MoveSummary;
use crate::view::text::clip;
use crate::view::window::Window;
use crate::view::words;

use super::artwork::Artwork;
use super::clock::{Clock, FILL, OUTLINE, TRANSLATION, Track};
use super::floor::Floor;
use super::markup::{escape, markup, path};
use super::sprites::Sprites;

/// The card has its own background, so it can be read on a page of either theme.
const STYLE: &str = "<style>
:root{color-scheme:light dark}
text{font-family:system-ui,-apple-system,'Segoe UI',Helvetica,Arial,sans-serif;text-anchor:middle}
.start{text-anchor:start}.end{text-anchor:end}.edged{stroke:#858b94;stroke-width:1}
.card{fill:#fdfcfa}.cell{fill:#eeebe4}.ink{fill:#24292f}.faint{fill:#6e7681}.rim{stroke:#d8d5cd}.border{stroke:#57606a}
@media(prefers-color-scheme:dark){
.card{fill:#161b22}.cell{fill:#343d4a}.black{fill:#05070a}.ink{fill:#e6edf3}.faint{fill:#8b949e}.rim{stroke:#363d47}.border{stroke:#9aa4af}}
</style>\n";
const ACCENT: &str = "#e9a820";
const QUIET: &str = "#7d8590";
const SUCCESS: &str = "#2fa84f";

/// The room around a board, and between two.
const MARGIN: i32 = 36;
/// The height of the title and the counter.
const HEADING: i32 = 32;
/// The height of a line of text, and a generous width for one column of it.
const LINE: i32 = 24;
const LETTER: i32 = 7;
/// The most columns of text that widen a picture.
const MAX_COLUMNS: usize = 72;
/// A larger picture is scaled down to this width.
const MAX_WIDTH: i32 = 1200;

/// What is said and pointed out once a move has begun.
pub struct Caption {
    pub counter: String,
    pub summary: MoveSummary,
}

pub struct Page<'p> {
    pub looks: &'p Looks<'p>,
    pub sprites: Sprites,
    pub floor: Floor<'p>,
    /// One for the start and one for each move; a still picture has one at most.
    pub captions: Vec<Caption>,
    pub clock: Clock,
    pub is_won: bool,
    /// Whether the title and the counter are left out.
    pub is_bare: bool,
}

impl Page<'_> {
    pub fn write(&self) -> String {
        let title = clip(&words::title(&self.looks.puzzle.model), MAX_COLUMNS);
        let (targets, margin) =
            (self.looks.targets(), Margin::new(self.looks, Window::whole(self.geometry())));
        let pitch = margin.size().x as i32 + MARGIN;
        let boards_width = pitch * (1 + targets.len() as i32) - MARGIN;
        let listing = words::listing(self.looks, (boards_width / LETTER).max(40) as usize);
        let listing_width = listing.iter().map(|it| it.width() as i32 * LETTER).fold(0, i32::max);
        let width = boards_width.max(self.text_width(&title)).max(listing_width) + 2 * MARGIN;
        let top = MARGIN + if self.is_bare { 0 } else { HEADING };
        let is_labelled = !targets.is_empty()
            || margin.clues.iter().chain(&margin.names).any(|it| it.at.y > margin.high.y);
        let foot = top + margin.size().y as i32 + if is_labelled { LINE - 6 } else { 0 };
        let bottom = foot + listing.len() as i32 * (LINE - 6);
        let height = bottom + if self.captions.is_empty() { LINE } else { 2 * LINE };

        let mut artwork = Artwork::new(self.looks);
        let mut layers = vec![self.stage(&mut artwork)];
        layers.extend(
            targets.iter().map(|(name, tiles)| self.target(&mut artwork, &margin, name, tiles)),
        );
        let labels = markup(&margin.names) + &markup(&margin.clues);
        let boards = layers.iter().zip(0..).map(|(layer, place)| {
            let corner =
                Point::new(((width - boards_width) / 2 + place * pitch) as f32, top as f32);
            format!("<g transform=\"translate({})\">\n{labels}\n{layer}</g>\n", corner - margin.low)
        });
        let listing = listing.iter().zip(1..).map(|(line, place)| {
            let at = Point::new(MARGIN as f32, (foot + place * (LINE - 6)) as f32);
            Pigment::Ink.text(line, 12.0).light().flush_left().moved(at)
        });

        let shown_width = width.min(MAX_WIDTH);
        let shown_height = (i64::from(height) * i64::from(shown_width) / i64::from(width)).max(1);
        let title = (!self.is_bare).then(|| escape(&title));
        let heading = |title| {
            format!(
                "<text class=\"ink start\" x=\"{MARGIN}\" y=\"{HEADING}\" font-size=\"16\" font-weight=\"600\">{title}</text>\n"
            )
        };
        [
            format!(
                "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{shown_width}\" height=\"{shown_height}\" \
                 viewBox=\"0 0 {width} {height}\" role=\"img\">\n"
            ),
            title.iter().map(|title| format!("<title>{title}</title>\n")).collect(),
            STYLE.into(),
            artwork.finish(),
            format!(
                "<rect class=\"card rim\" x=\".5\" y=\".5\" width=\"{}\" height=\"{}\" rx=\"12\"/>\n",
                width - 1,
                height - 1,
            ),
            title.iter().map(heading).collect(),
            boards.collect(),
markup(&listing.collect_vec()),
            self.commentary(width, bottom),
            "</svg>\n".into(),
        ]
        .concat()
    }

    fn geometry(&self) -> Geometry {
        self.looks.puzzle.geometry()
    }

    fn text_width(&self, title: &str) -> i32 {
        let widest =
            |width: fn(&Caption) -> usize| self.captions.iter().map(width).max().unwrap_or(0);
        let heading = title.width() * 7 / 5 + 2 + widest(|caption| caption.counter.width()) * 6 / 5;
        (if self.is_bare { 0 } else { heading })
            .max(widest(|caption| caption.summary.words().width().min(MAX_COLUMNS))) as i32
            * LETTER
    }

    /// The board that is played on, from the bottom layer up.
    fn stage(&self, artwork: &mut Artwork) -> String {
        let [symbols, frames] = self.floor.write(artwork, self.clock);
        let figures = self.sprites.write(artwork, self.clock);
        let trails = self.path(r#"stroke-width="8" stroke-linecap="round" opacity=".45""#, trails);
        let focus = self.path(r#"stroke-width="2.5" stroke-linejoin="round""#, frames_of_move);
        [artwork.ground(), symbols, trails, figures, frames, focus].concat()
    }

    fn target(&self, artwork: &mut Artwork, margin: &Margin, name: &str, tiles: &[Tile]) -> String {
        let ground = artwork.ground();
        let cells = self.geometry().cells().zip(tiles);
        let figures = cells.filter(|(_, tile)| Some(**tile) != self.looks.puzzle.model.blank);
        let figures = figures.map(|(cell, &tile)| {
            let outline = Outline { tile, steps: [Dir::ZERO].into_iter().collect() };
            let id = artwork.figure(&outline);
            artwork.place(&id, cell)
        });
        format!(
            "{}{}<text class=\"faint\" x=\"{}\" y=\"{}\" font-size=\"12\">{}</text>\n",
            ground,
            figures.collect::<String>(),
            (margin.low.x + margin.high.x) / 2.0,
            margin.high.y + 16.0,
            escape(name)
        )
    }

    /// The captions that are shown, each with the time when it comes.
    fn timed_captions(&self) -> impl Iterator<Item = (f64, &Caption)> {
        let is_shown =
            |made: usize| made.is_multiple_of(self.clock.stride()) || made == self.clock.moves();
        let shown = self.captions.iter().enumerate().filter(move |&(made, _)| is_shown(made));
        shown.map(|(made, caption)| (made as f64 - 1.0, caption))
    }

    /// A line in the accent colour that is drawn anew for each move.
    fn path(&self, style: &str, outline: fn(&MoveSummary, Geometry) -> String) -> String {
        let shape =
            |caption: &Caption| format!("M0 0{}", outline(&caption.summary, self.geometry()));
        let track: Track = self.timed_captions().map(|(time, it)| (time, shape(it))).collect();
        let Some((_, first)) = track.first().cloned() else { return String::new() };
        let changes = self.clock.switch(OUTLINE, track);
        format!("<path d=\"{first}\" fill=\"none\" stroke=\"{ACCENT}\" {style}>{changes}</path>\n")
    }

    /// The counter beside the title, and each move in words below the board.
    fn commentary(&self, width: i32, bottom: i32) -> String {
        let room = width - 2 * MARGIN;
        let counter = self.strip(15, |caption, y| {
            format!(r#"<text class="end" x="{room}" y="{y}">{}</text>"#, escape(&caption.counter))
        });
        let words = self.strip(bottom + 12, |caption, y| {
            let words = escape(&clip(&caption.summary.words(), (room / LETTER) as usize));
            format!(r#"<text x="{}" y="{y}">{words}</text>"#, room / 2)
        });
        let win = (self.clock.moves() as f64, SUCCESS.to_owned());
        let colours = [(0.0, QUIET.to_owned())].into_iter().chain(self.is_won.then_some(win));
        let colours = self.clock.switch(FILL, colours.collect());
        let counter = format!(
            "<g fill=\"{QUIET}\" font-size=\"14\" font-weight=\"600\">{colours}{counter}</g>\n"
        );
        format!(
            "<clipPath id=\"slot\"><rect x=\"-{MARGIN}\" width=\"{width}\" height=\"{LINE}\"/></clipPath>\n\
             {}<g class=\"ink\" font-size=\"13\">{words}</g>\n",
            if self.is_bare { "" } else { &counter }
        )
    }

    /// A column of texts behind a slot that shows one, so that a single animation runs them all.
    fn strip(&self, top: i32, text: impl Fn(&Caption, i32) -> String) -> String {
        let lines = || self.timed_captions().zip(0..);
        let track = lines().map(|((time, _), line)| (time, format!("0 {}", -line * LINE)));
        format!(
            "<g transform=\"translate({MARGIN} {top})\" clip-path=\"url(#slot)\"><g>{}\n{}</g></g>",
            self.clock.switch(TRANSLATION, track.collect()),
            lines().map(|((_, caption), line)| text(caption, line * LINE + 17) + "\n").join("")
        )
    }
}

/// A line along each journey of a single tile.
fn trails(summary: &MoveSummary, geometry: Geometry) -> String {
    let straight = summary.travels.iter().filter(|(_, by)| geometry.shortest(*by) == *by);
    let trails =
        straight.filter(|(figure, _)| figure.outline.steps.len() == 1).map(|(figure, by)| {
            path(
                Point::middle(geometry.lattice, figure.anchor),
                &[Point::ZERO, Point::step(geometry.lattice, *by)],
            )
        });
    trails.collect()
}

/// A frame round each cell that a move names, where no journey shows what it did.
fn frames_of_move(summary: &MoveSummary, geometry: Geometry) -> String {
    let frames = summary.named.iter().filter(|_| summary.travels.is_empty()).map(|&cell| {
        path(Point::middle(geometry.lattice, cell), &Point::polygon(geometry.lattice, 1.0)) + "z"
    });
    frames.collect()
}
