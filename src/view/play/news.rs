//! What has just happened, in one line.

use serde::Serialize;

/// The one line that even the smallest screen shows.
#[derive(Clone, Default, Serialize)]
pub struct News {
    pub text: String,
    pub tone: Tone,
    /// What to press, for a screen without buttons.
    #[serde(skip)]
    pub keys: &'static str,
}

#[derive(Clone, Copy, Default, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Tone {
    #[default]
    Plain,
    Notice,
    Good,
    Bad,
    Won,
    /// No move helps.
    Lost,
}

impl News {
    pub(super) fn new(text: impl Into<String>, tone: Tone) -> Self {
        Self { text: text.into(), tone, keys: "" }
    }

    pub(super) fn dead_end(text: impl Into<String>) -> Self {
        Self { keys: " Press u to undo, or R to restart.", ..Self::new(text, Tone::Lost) }
    }
}
