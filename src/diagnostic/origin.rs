//! The way back from an edited text, such as a string's value, to what was typed.

use std::ops::Range;

/// A range of a text, and what to put in its place.
pub type Edit = (Range<usize>, String);

pub struct Origin {
    /// Where each edit lies in the new text and in the old. The first removes all before the part.
    edits: Vec<(Range<usize>, Range<usize>)>,
}

impl Origin {
    pub fn edit(original: &str, part: Range<usize>, edits: &[Edit]) -> (String, Self) {
        let (mut text, mut copied) = (String::new(), part.start);
        let mut places = vec![(0..0, 0..part.start)];
        for (old, new) in edits {
            text += &original[copied..old.start];
            places.push((text.len()..text.len() + new.len(), old.clone()));
            text += new;
            copied = old.end;
        }
        text += &original[copied..part.end];
        (text, Self { edits: places })
    }

    /// A range that touches new text takes in all that this replaced.
    pub fn range(&self, range: Range<usize>) -> Range<usize> {
        let (new, old) = self.last_edit(|start| start <= range.start);
        let start = range.start.checked_sub(new.end).map_or(old.start, |past| old.end + past);
        if range.is_empty() {
            return start..start;
        }
        let (new, old) = self.last_edit(|start| start < range.end);
        start..old.end + range.end.saturating_sub(new.end)
    }

    fn last_edit(&self, is_early: impl Fn(usize) -> bool) -> &(Range<usize>, Range<usize>) {
        &self.edits[self.edits.partition_point(|(new, _)| is_early(new.start)) - 1]
    }
}
