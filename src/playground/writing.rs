//! What the page's editor asks. A place is a line and a UTF-16 column, both from 0.

use std::ops::Range;
use std::time::Duration;

use itertools::Itertools;
use serde::Deserialize;
use serde_json::{Value, json};

use crate::editor::{Buffer, Document, Position, Problem};
use crate::model::Disk;
use crate::solve::Options;
use crate::syntax;

use super::Reply;
use super::failure::{Cause, Failure};
use super::project::RULES;

/// An example that needs longer is reported as undecided.
const EXAMPLE_TIME: Duration = Duration::from_secs(3);

#[derive(Deserialize)]
pub struct Request {
    rules: String,
    #[serde(flatten)]
    question: Question,
}

#[derive(Deserialize)]
#[serde(tag = "type", rename_all = "lowercase")]
enum Question {
    Check,
    Examples,
    Format,
    Hover { at: [usize; 2] },
    Complete { at: [usize; 2] },
}

/// The rules that were last asked about.
pub struct CheckedRules {
    rules: String,
    buffer: Buffer,
    document: Document,
}

impl Request {
    pub fn answer(self, last: &mut Option<CheckedRules>) -> Reply {
        last.take_if(|it| it.rules != self.rules);
        let checked = last.get_or_insert_with(|| CheckedRules::new(self.rules));
        Ok(match self.question {
            Question::Check => checked.check(),
            Question::Examples => checked.examples(),
            Question::Format => checked.format()?,
            Question::Hover { at } => checked.hover(at),
            Question::Complete { at } => checked.complete(at),
        })
    }
}

impl CheckedRules {
    fn new(rules: String) -> Self {
        let buffer = Buffer::new(RULES, rules.clone());
        Self { document: Document::new(&buffer.source, &Disk), buffer, rules }
    }

    fn check(&self) -> Value {
        let highlights = self.document.highlights().into_iter();
        let highlights = highlights.map(|it| json!([self.range(it.range), it.sort])).collect_vec();
        let problems =
            self.document.problems().into_iter().map(|it| self.problem(it)).collect_vec();
        json!({ "highlights": highlights, "problems": problems })
    }

    fn examples(&self) -> Value {
        let options = Options { time_limit: Some(EXAMPLE_TIME), ..Options::default() };
        self.document.failed_examples(&options).map(|it| self.problem(it)).collect()
    }

    fn format(&self) -> Reply {
        let edits =
            syntax::format(&self.buffer.source).map_err(|it| Failure::new(Cause::Rules, it))?;
        Ok(edits.into_iter().map(|(range, new)| json!([self.range(range), new])).collect())
    }

    fn hover(&self, at: [usize; 2]) -> Value {
        let hover = self.document.hover(self.offset(at), &Disk);
        hover.map(|it| json!({ "range": self.range(it.range), "passages": it.passages })).into()
    }

    fn complete(&self, at: [usize; 2]) -> Value {
        let completions = self.document.completions(self.offset(at), &Disk);
        let offers = completions.offers.into_iter().map(|it| {
            json!({ "text": it.text, "sort": it.sort, "detail": it.detail, "manual": it.manual })
        });
        json!({ "range": self.range(completions.range), "offers": offers.collect_vec() })
    }

    fn problem(
        &self,
        Problem { range, severity, message, page_help, fixes, .. }: Problem,
    ) -> Value {
        let fixes = fixes.into_iter().map(|fix| {
            let edits = fix.edits.iter().map(|(span, new)| json!([self.range(span.range()), new]));
            json!({ "title": fix.title, "edits": edits.collect_vec() })
        });
        let message = [message].into_iter().chain(page_help).join("\n");
        json!({ "range": self.range(range), "severity": severity, "message": message, "fixes": fixes.collect_vec() })
    }

    fn offset(&self, [line, column]: [usize; 2]) -> usize {
        self.buffer.offset(Position { line, column })
    }

    fn range(&self, range: Range<usize>) -> [[usize; 2]; 2] {
        [range.start, range.end].map(|it| self.buffer.position(it)).map(|it| [it.line, it.column])
    }
}
