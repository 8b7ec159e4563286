//! Aligns like parts of like lines that follow one another.

use std::ops::Range;

use itertools::Itertools;
use unicode_width::UnicodeWidthStr;

use crate::syntax::grammar::Rule;

use super::item::{Column, Item};
use super::spacing::Gap;

/// A line that would push a column farther than this from the shortest is left to stick out.
const MAX_PADDING: usize = 12;
/// Comments are read apart from their code, so they may stand farther off.
const MAX_COMMENT_PADDING: usize = 40;

/// The items of a line that has code on it.
struct Line {
    items: Range<usize>,
    /// Equal for lines of one indentation that no empty line parts.
    group: (usize, usize),
    /// Each column, and the item that starts it.
    columns: Vec<Column>,
    stops: Vec<usize>,
}

pub fn align(items: &[Item], gaps: &mut [Gap]) {
    let lines = lines(items, gaps);
    for column in 0..lines.iter().map(|it| it.stops.len()).max().unwrap_or(0) {
        let is_alike = |a: &Line, b: &Line| {
            a.group == b.group && a.columns.get(..=column) == b.columns.get(..=column)
        };
        for run in lines.chunk_by(is_alike) {
            let cells =
                run.iter().filter_map(|line| Some(line.items.start..*line.stops.get(column)?));
            pad(items, gaps, cells.collect(), MAX_PADDING);
        }
    }
    let code = |line: &Line| {
        Some(line.items.start..line.items.end - 1).filter(|it| items[it.end].is_comment())
    };
    for run in lines.chunk_by(|a, b| a.group == b.group && code(a).is_some() && code(b).is_some()) {
        pad(items, gaps, run.iter().filter_map(code).collect(), MAX_COMMENT_PADDING);
    }
}

fn lines(items: &[Item], gaps: &[Gap]) -> Vec<Line> {
    let starts = gaps.iter().positions(|it| matches!(it, Gap::Line { .. })).chain([items.len()]);
    let (mut lines, mut paragraph) = (Vec::new(), 0);
    for (start, end) in starts.tuple_windows() {
        paragraph += usize::from(matches!(gaps[start], Gap::Line { ends: 2, .. }));
        let is_own = |&it: &usize| gaps[it] != Gap::Semicolon && items[it].rule != Rule::RBRACE;
        let own = (start..end).take_while(is_own).skip(1);
        let (mut columns, mut stops) = (Vec::new(), Vec::new());
        for (column, stop) in own.filter_map(|it| Some((items[it].column?, it))) {
            // Within a block on one line, only the parts of a movement are aligned.
            if columns.is_empty() || matches!(column, Column::Directions | Column::Clauses) {
                columns.push(column);
                stops.push(stop);
            }
        }
        let line =
            Line { items: start..end, group: (paragraph, gaps[start].width()), columns, stops };
        lines.extend((!items[start].is_comment()).then_some(line));
    }
    lines
}

/// Widens the gap after each of these starts of lines, so that what follows them stands in one column.
fn pad(items: &[Item], gaps: &mut [Gap], cells: Vec<Range<usize>>, most: usize) {
    let width = |cell: &Range<usize>| {
        cell.clone().fold(0, |width, it| match items[it].token.text.rsplit_once('\n') {
            Some((_, last)) => last.width(),
            None => width + gaps[it].width() + items[it].token.text.width(),
        })
    };
    let widths = cells.iter().map(width).collect_vec();
    let limit = widths.iter().min().map_or(0, |least| least + most);
    let widest = widths.iter().copied().filter(|&it| it <= limit).max().unwrap_or(0);
    for (cell, width) in cells.iter().zip(widths) {
        gaps[cell.end] = Gap::Spaces(gaps[cell.end].width() + widest.saturating_sub(width));
    }
}
