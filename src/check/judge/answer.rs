//! What an answer says, case by case.

use std::sync::Arc;

use itertools::Itertools;

use crate::diagnostic::{Code, Diagnostic, Result, Source};
use crate::engine::Puzzle;
use crate::format::answer::{AnswerFormat, MoveReader};
use crate::solve::Options;
use crate::sorting::Ordered;

use super::farthest::Rejections;
use super::reader::{CaseReader, Setting};
use super::reading::Purpose;
use super::rejection;
use super::statement::Statement;

/// An answer that fits the format, and whose plans win.
pub struct Answer<'a> {
    pub source: &'a Source,
    /// Each way to read each case. Every one is part of a reading of the whole answer.
    pub cases: Vec<Vec<Statement>>,
    /// Whether there were more readings than could be followed.
    pub is_partial: bool,
}

impl<'a> Answer<'a> {
    pub fn read(
        puzzles: &[Puzzle],
        source: &'a Source,
        options: &Options,
        purpose: Purpose,
    ) -> Result<Self> {
        source.expect_utf8()?;
        let mut answer = Self { source, cases: Vec::new(), is_partial: false };
        let Some(model) = puzzles.first().map(|first| &first.model) else {
            let is_empty = source.text().trim().is_empty();
            return if is_empty { Ok(answer) } else { Err(rejection::left_over(source, 0)) };
        };
        if puzzles.iter().any(|puzzle| !Arc::ptr_eq(&puzzle.model, model)) {
            return Err(Diagnostic::error(Code::CannotJudge, "the puzzles are of different specs"));
        }
        let format = if purpose == Purpose::ListBare {
            AnswerFormat::bare_moves()
        } else {
            AnswerFormat::new(model)
        };
        let moves = MoveReader::new(model, &format);
        let mut rejections = Rejections::default();
        let mut starts = vec![0];
        for (case, puzzle) in puzzles.iter().enumerate() {
            let is_last = case + 1 == puzzles.len();
            let setting = Setting { format: &format, source, options, purpose, is_last };
            let statements =
                CaseReader::new(setting, puzzle, &moves, &mut rejections).read(&starts)?;
            starts = statements.iter().map(|statement| statement.end).ordered().dedup().collect();
            if starts.is_empty() {
                return Err(rejections.farthest());
            }
            answer.cases.push(statements);
        }
        answer.is_partial = rejections.is_partial();
        answer.drop_dead_ends(starts);
        Ok(answer)
    }

    fn drop_dead_ends(&mut self, mut ends: Vec<usize>) {
        for statements in self.cases.iter_mut().rev() {
            statements.retain(|statement| ends.binary_search(&statement.end).is_ok());
            ends = statements.iter().map(|statement| statement.start).ordered().collect();
        }
    }
}
