//! Text that is no data: a title above an input, and what `skip` passes over.

use itertools::Itertools;

use crate::diagnostic::{Code, Result, Span};
use crate::format::grid::{GridReader, Size, Stray};
use crate::model::{GridStyle, Step};

use super::reader::Reader;

/// The most lines in a title. More prose than this is probably the wrong file.
const TITLE_LINES: usize = 3;

impl<'m> Reader<'m> {
    /// Passes a title, unless the format opens with a `skip`, and returns where it was.
    pub fn title(&mut self) -> Result<Option<Span>> {
        let steps = &self.draft.model.input;
        let opening = Step::find(steps, |step| step.reads_text() || matches!(step, Step::Skip));
        let Some(opening) = opening.filter(|step| step.reads_text()) else { return Ok(None) };
        let reader = self.grid_reader(first_style(steps));
        let is_title = |line: &str| match opening {
            Step::Moves => {
                self.cursor.rest().trim_start().starts_with(line.trim())
                    && reader.is_title(line)
                    && !self.starts_with_moves()
            }
            _ if is_fen(opening) => {
                !reader.legend.starts_fen(line)
                    && self
                        .cursor
                        .rest()
                        .lines()
                        .take(2 * TITLE_LINES)
                        .any(|it| reader.legend.starts_fen(it))
            }
            _ => reader.is_title(line),
        };
        let (mut title, mut cursor) = (None, self.cursor);
        for _ in 0..TITLE_LINES {
            let mut ahead = cursor;
            ahead.skip_blank_lines();
            let Some(line) = ahead.line().filter(|line| is_title(line)) else { break };
            if matches!(opening, Step::Read(_))
                && line.trim_start().starts_with(|c: char| c.is_ascii_digit())
            {
                break;
            }
            title.get_or_insert_with(|| ahead.span(line.trim()));
            cursor = ahead;
        }
        self.cursor = cursor;
        if let Some(title) = &title {
            self.warnings.raise(Code::TitleLine, "the input starts with a title", |warning| {
                warning.label(title, "this is not part of the format").help("remove the line")
            })?;
        }
        Ok(title)
    }

    /// Whether the next word is a move, legal or not, or says that there is none.
    fn starts_with_moves(&self) -> bool {
        let mut trial = self.trial();
        let is_read = trial.moves().is_err() || trial.stipulation().is_err();
        is_read || !trial.cursor.since(&self.cursor).text().trim().is_empty()
    }

    /// Passes lines until one could start what the `following` steps read.
    pub fn skip(&mut self, following: &'m [Step]) -> Result<()> {
        let steps = &self.draft.model.input;
        let case = steps
            .iter()
            .find_map(|step| if let Step::Cases { body, .. } = step { Some(body) } else { None });
        let next = Step::find(following, Step::reads_text)
            .or_else(|| Step::find(case.unwrap_or(steps), Step::reads_text));
        let reader = self.grid_reader(match next {
            Some(Step::Grid { style, .. }) => *style,
            _ => first_style(steps),
        });
        let size = matches!(next, Some(Step::Grid { .. }))
            .then(|| self.draft.geometry().ok()?.map(Size::from))
            .flatten();
        self.cursor.finish_line();
        if next.is_some_and(is_fen) {
            while !reader.legend.starts_fen(self.cursor.peek_line())
                && !reader.is_closing(self.cursor.peek_line())
                && self.cursor.line().is_some()
            {}
            return Ok(());
        }
        if !self.cursor.at_line_start() && self.is_at_data(&reader, size) {
            return Ok(());
        }
        let mut is_below_row = self.last_grid.is_some()
            && self.cursor.line_above().is_some_and(|line| reader.is_row(line));
        // One warning does for all the lines of a paragraph.
        let (mut ahead, mut is_reported) = (self.cursor, false);
        while let Some(line) = ahead.line() {
            let is_header = |values: &[_]| {
                line.split_whitespace().take(values.len()).filter(|word| is_value(word)).count()
                    == values.len()
            };
            if reader.is_closing(line)
                || matches!(next, Some(Step::Read(values)) if is_header(values))
            {
                break;
            }
            let mut beyond = self.cursor;
            if size.and_then(|size| reader.pass_remarks(&mut beyond, size)) == Some(true) {
                self.cursor = beyond;
                break;
            }
            if line.trim_start().is_empty() {
                is_reported = false;
            } else {
                match reader.skipped(line, is_below_row, ahead.peek_line(), size) {
                    None if !is_below_row
                        && self.is_separator(line, case.map_or(steps, |it| it)) => {}
                    None => break,
                    Some(Stray::DamagedRow) => return Err(reader.damaged_row(&ahead, line)),
                    Some(Stray::Doubtful) if !is_reported => {
                        self.warnings.skipped(ahead.span(line.trim()))?;
                        is_reported = true;
                    }
                    Some(_) => {}
                }
            }
            (self.cursor, is_below_row) = (ahead, false);
        }
        Ok(())
    }

    /// Whether the line that is partly read goes on with data. Remarks after a whole grid are passed.
    fn is_at_data(&mut self, reader: &GridReader, size: Option<Size>) -> bool {
        let mut ahead = self.cursor;
        if let Some(size) = size.filter(|&size| reader.is_whole_grid(ahead.last_word(), size))
            && let Some(is_grid) = reader.pass_remarks(&mut ahead, size)
        {
            self.cursor = ahead;
            return is_grid;
        }
        // Looking at the whole of a line for each of its cases would take quadratic time.
        self.cursor.clone().word().is_some_and(|word| reader.is_row(word) || is_value(word))
    }

    /// Whether the line at hand is one sign repeated, as `* * *`, and would make a whole case that
    /// breaks a `require`. Without one to break, it may well be meant as a puzzle.
    fn is_separator(&self, line: &str, case: &'m [Step]) -> bool {
        let signs = || line.chars().filter(|sign| !sign.is_whitespace());
        let [Step::Skip, steps @ ..] = case else { return false };
        if signs().count() < 3 || !signs().all_equal() || signs().any(char::is_alphanumeric) {
            return false;
        }
        let mut trial = self.trial();
        trial.steps(steps).is_ok()
            && trial.cursor.since(&self.cursor).text() == line.trim()
            && trial.warnings.into_vec().iter().any(|it| it.kind() == Code::UnmetRequirement)
    }
}

fn is_fen(step: &Step) -> bool {
    matches!(step, Step::Grid { style, .. } if style.fen.is_some())
}

/// Whether a word could be a number or a chess cell.
fn is_value(word: &str) -> bool {
    word.strip_prefix(|c: char| c.is_ascii_lowercase()).unwrap_or(word).parse::<i64>().is_ok()
}

pub fn first_style(steps: &[Step]) -> GridStyle {
    match Step::find(steps, |step| matches!(step, Step::Grid { .. })) {
        Some(Step::Grid { style, .. }) => *style,
        _ => GridStyle::default(),
    }
}
