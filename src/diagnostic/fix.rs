use super::{Span, quoted};

/// A change to a spec that mends a mistake, for an editor to offer.
#[derive(Clone, Debug)]
pub struct Fix {
    pub title: String,
    /// They do not overlap.
    pub edits: Vec<(Span, String)>,
}

impl Fix {
    /// Puts `new` in the place of what is there, which may be nothing.
    pub fn replace(place: &Span, new: impl Into<String>) -> Self {
        let new = new.into();
        let title = match (place.text().trim(), new.trim()) {
            ("", "") if new.is_empty() => "Remove the space".into(),
            (_, "") if !new.is_empty() => "Write one plain space".into(),
            (old, "") => format!("Remove {}", quoted(old)),
            ("", new) => format!("Insert {}", quoted(new)),
            (_, new) => format!("Change to {}", quoted(new)),
        };
        Self { title, edits: vec![(place.clone(), new)] }
    }

    /// Writes a word or a sign there, with the spaces that it needs.
    pub fn write(place: &Span, word: &str) -> Self {
        let (text, range) = (place.source.text(), place.range());
        let clings = matches!(word, "," | ":" | "..");
        let before = &text[..range.start];
        let before = if clings { before.trim_end_matches(' ') } else { before };
        let is_apart = clings || before.is_empty() || before.ends_with([' ', '\t', '\n', '(']);
        let left = if is_apart { "" } else { " " };
        let right =
            if word == ".." || text[range.end..].starts_with([' ', '\n']) { "" } else { " " };
        Self::replace(&place.source.span(before.len()..range.end), format!("{left}{word}{right}"))
    }

    /// Takes these parts away, each with its line if nothing else is on it.
    pub fn remove<'a>(parts: impl IntoIterator<Item = &'a Span>, title: String) -> Self {
        let with_line = |part: &Span| {
            let (text, range) = (part.source.text(), part.range());
            let before = text[..range.start].trim_end_matches([' ', '\t']);
            let after = text[range.end..].trim_start_matches([' ', '\t']);
            match after.strip_prefix('\n').filter(|_| before.is_empty() || before.ends_with('\n')) {
                Some(rest) => part.source.span(before.len()..text.len() - rest.len()),
                None => part.source.span(range.start..text.len() - after.len()),
            }
        };
        Self { title, edits: parts.into_iter().map(|it| (with_line(it), String::new())).collect() }
    }

    pub fn titled(self, title: impl Into<String>) -> Self {
        Self { title: title.into(), ..self }
    }
}
