//! Time in a replay. Every animation lasts the whole replay, so that all of them loop together.

use itertools::Itertools;

/// The seconds for which the first and the last positions are shown.
const OPENING: f64 = 1.2;
const CLOSING: f64 = 2.5;

/// What can be animated, as the opening of the element that does it.
pub const TRANSLATION: &str = r#"animateTransform attributeName="transform" type="translate""#;
pub const SCALE: &str = r#"animateTransform attributeName="transform" type="scale""#;
pub const OUTLINE: &str = r#"animate attributeName="d""#;
pub const OPACITY: &str = r#"animate attributeName="opacity""#;
pub const FILL: &str = r#"animate attributeName="fill""#;

/// Values at rising times, counted in moves from the start of the first.
pub type Track = Vec<(f64, String)>;

#[derive(Clone, Copy)]
pub struct Clock {
    moves: usize,
    /// The seconds for one move.
    beat: f64,
}

impl Clock {
    /// Left to itself, a long replay speeds up to end within a minute and a half.
    pub fn new(moves: usize, speed: Option<f64>) -> Self {
        Self { moves, beat: speed.map_or((90.0 / moves as f64).clamp(0.02, 0.9), f64::recip) }
    }

    pub fn moves(self) -> usize {
        self.moves
    }

    /// The moves between two captions: none is read in under a tenth of a second.
    pub fn stride(self) -> usize {
        (0.1 / self.beat).ceil() as usize
    }

    /// Changes smoothly. The track holds the two ends of each change.
    pub fn glide(self, what: &str, track: &[(f64, String)]) -> String {
        let (Some(first), Some(last)) = (track.first(), track.last()) else {
            return String::new();
        };
        let rests = [(f64::NEG_INFINITY, first.1.clone()), (f64::INFINITY, last.1.clone())];
        let track = [&rests[..1], track, &rests[1..]].concat();
        let easing = vec![".4 0 .2 1"; track.len() - 1].join(";");
        format!(r#"<{what} calcMode="spline" keySplines="{easing}" {}/>"#, self.timing(&track))
    }

    /// Changes in jumps. The first value holds from the very start.
    pub fn switch(self, what: &str, mut track: Track) -> String {
        if track.len() < 2 {
            return String::new();
        }
        track[0].0 = f64::NEG_INFINITY;
        format!(r#"<{what} calcMode="discrete" {}/>"#, self.timing(&track))
    }

    fn timing(self, track: &[(f64, String)]) -> String {
        let seconds = OPENING + self.moves as f64 * self.beat + CLOSING;
        // Enough to tell hundredths of a move apart.
        let digits = (seconds / self.beat).log10().ceil() as usize + 2;
        let fraction = |time: f64| ((OPENING + time * self.beat) / seconds).clamp(0.0, 1.0);
        let times = track.iter().map(|&(time, _)| format!("{:.digits$}", fraction(time))).join(";");
        let values = track.iter().map(|(_, value)| value).join(";");
        format!(
            r#"dur="{seconds:.2}s" repeatCount="indefinite" keyTimes="{times}" values="{values}""#
        )
    }
}
