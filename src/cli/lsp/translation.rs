//! The editor layer's places, problems and sorts, in the protocol's terms.

use std::cell::RefCell;
use std::collections::HashMap;
use std::ops::Range;

use itertools::Itertools;
use serde_json::{Value, json};

use crate::diagnostic::{Code, Source, Span};
use crate::editor::{Buffer, Passage, Position, Problem, Severity, Sort};

use super::message::{Refusal, parameter};
use super::workspace::{OpenFile, Workspace};

pub const TOKEN_TYPES: [&str; 12] = [
    "keyword",
    "comment",
    "number",
    "string",
    "operator",
    "type",
    "interface",
    "enumMember",
    "variable",
    "function",
    "parameter",
    "property",
];
pub const TOKEN_MODIFIERS: [&str; 2] = ["declaration", "defaultLibrary"];
pub const QUICK_FIX: &str = "quickfix";
/// The tag of a diagnostic whose text is shown faded.
const UNNECESSARY: u8 = 1;

/// For one open file.
pub struct Translator<'w> {
    pub workspace: &'w Workspace,
    pub file: &'w OpenFile,
    /// Of the files that are not open.
    buffers: RefCell<HashMap<Source, Buffer>>,
}

/// The position that some parameters have at this path.
pub fn position(params: &Value, path: &str) -> Result<Position, Refusal> {
    let part = |name| parameter(params, &format!("{path}/{name}"));
    Ok(Position { line: part("line")?, column: part("character")? })
}

fn range_in(buffer: &Buffer, offsets: Range<usize>) -> Value {
    let place = |offset| {
        let Position { line, column } = buffer.position(offset);
        json!({"line": line, "character": column})
    };
    json!({"start": place(offsets.start), "end": place(offsets.end)})
}

impl<'w> Translator<'w> {
    pub fn new(workspace: &'w Workspace, file: &'w OpenFile) -> Self {
        Self { workspace, file, buffers: RefCell::default() }
    }

    pub fn range(&self, offsets: Range<usize>) -> Value {
        range_in(&self.file.buffer, offsets)
    }

    pub fn edit(&self, offsets: Range<usize>, new: &str) -> Value {
        json!({"range": self.range(offsets), "newText": self.file.buffer.with_own_line_ends(new)})
    }

    /// In any file.
    pub fn location(&self, span: &Span) -> Option<Value> {
        let (source, mut buffers) = (&span.source, self.buffers.borrow_mut());
        let buffer = match self.workspace.open.get(source.name()) {
            Some(file) => &file.buffer,
            None => buffers
                .entry(source.clone())
                .or_insert_with(|| Buffer::new("", source.text().into())),
        };
        Some(json!({"uri": self.workspace.uri(source)?, "range": range_in(buffer, span.range())}))
    }

    pub fn diagnostic(&self, problem: &Problem) -> Value {
        let mut diagnostic = json!({
            "range": self.range(problem.range.clone()),
            "severity": match problem.severity {
                Severity::Error => 1,
                Severity::Warning => 2,
            },
            "code": problem.code.to_string(),
            "source": "qimen",
            "message": ([&problem.message].into_iter().chain(&problem.help).join("\nhelp: ")),
        });
        let related = problem.related.iter().filter_map(|(span, label)| {
            Some(json!({"location": self.location(span)?, "message": label}))
        });
        if let related @ [_, ..] = &related.collect_vec()[..] {
            diagnostic["relatedInformation"] = related.into();
        }
        if problem.code == Code::Unused {
            diagnostic["tags"] = json!([UNNECESSARY]);
        }
        diagnostic
    }
}

pub fn markup(passages: &[Passage], is_markdown: bool) -> Value {
    // A fence that is longer than any run of backticks within it keeps the user's text as text.
    let fenced = |language: &str, text: &str| {
        let fence =
            "`".repeat(text.split(|it| it != '`').map(str::len).max().unwrap_or(0).max(2) + 1);
        format!("{fence}{language}\n{text}\n{fence}")
    };
    let text = |passage: &Passage| match passage {
        Passage::Rules(text) if is_markdown => fenced("qimen", text),
        Passage::Drawing(text) if is_markdown => fenced("text", text),
        Passage::Markdown(text) | Passage::Rules(text) | Passage::Drawing(text) => text.clone(),
    };
    let kind = if is_markdown { "markdown" } else { "plaintext" };
    json!({"kind": kind, "value": passages.iter().map(text).join("\n\n")})
}

/// What the protocol calls a sort: as a token, as a `CompletionItemKind`, and as a `SymbolKind`.
pub struct Kinds {
    pub token: &'static str,
    pub item: u8,
    pub symbol: u8,
}

pub fn kinds(sort: Sort) -> Kinds {
    let (token, item, symbol) = match sort {
        Sort::Keyword => ("keyword", 14, 20),     // Keyword, Key
        Sort::Comment => ("comment", 1, 15),      // Text, String
        Sort::Number => ("number", 12, 16),       // Value, Number
        Sort::Text => ("string", 1, 15),          // Text, String
        Sort::Operator => ("operator", 24, 25),   // Operator
        Sort::Tile => ("type", 7, 5),             // Class
        Sort::Mark => ("interface", 8, 11),       // Interface
        Sort::Constant => ("enumMember", 21, 14), // Constant
        Sort::Variable => ("variable", 6, 13),    // Variable
        Sort::Grid => ("variable", 6, 18),        // Variable, Array
        Sort::Function => ("function", 3, 12),    // Function
        Sort::Action => ("function", 2, 6),       // Method
        Sort::Local => ("parameter", 6, 13),      // Variable
        Sort::Field => ("property", 5, 8),        // Field
        Sort::Colour => ("enumMember", 16, 14),   // Color, Constant
        Sort::File => ("string", 17, 1),          // File
    };
    Kinds { token, item, symbol }
}
