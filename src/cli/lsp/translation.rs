//! The editor layer's places, problems and sorts, in the protocol's terms.

use std::cell::RefCell;
use std::collections::HashMap;
use std::ops::Range as Offsets;

use itertools::Itertools;
use lsp_types::*;

use crate::diagnostic::{Code, Source, Span};
use crate::editor::{self, Buffer, Passage, Problem, Severity, Sort};

use super::workspace::{OpenFile, Workspace};

pub const TOKEN_TYPES: [SemanticTokenType; 12] = [
    SemanticTokenType::KEYWORD,
    SemanticTokenType::COMMENT,
    SemanticTokenType::NUMBER,
    SemanticTokenType::STRING,
    SemanticTokenType::OPERATOR,
    SemanticTokenType::TYPE,
    SemanticTokenType::INTERFACE,
    SemanticTokenType::ENUM_MEMBER,
    SemanticTokenType::VARIABLE,
    SemanticTokenType::FUNCTION,
    SemanticTokenType::PARAMETER,
    SemanticTokenType::PROPERTY,
];
pub const TOKEN_MODIFIERS: [SemanticTokenModifier; 2] =
    [SemanticTokenModifier::DECLARATION, SemanticTokenModifier::DEFAULT_LIBRARY];

/// For one open file.
pub struct Translator<'w> {
    pub workspace: &'w Workspace,
    pub file: &'w OpenFile,
    /// Of the files that are not open.
    buffers: RefCell<HashMap<Source, Buffer>>,
}

pub fn position(Position { line, character }: Position) -> editor::Position {
    editor::Position { line: line as usize, column: character as usize }
}

fn range_in(buffer: &Buffer, offsets: Offsets<usize>) -> Range {
    let [start, end] = [offsets.start, offsets.end].map(|it| buffer.position(it));
    let [start, end] = [start, end].map(|it| Position::new(it.line as u32, it.column as u32));
    Range { start, end }
}

impl<'w> Translator<'w> {
    pub fn new(workspace: &'w Workspace, file: &'w OpenFile) -> Self {
        Self { workspace, file, buffers: RefCell::default() }
    }

    pub fn offset(&self, place: Position) -> usize {
        self.file.buffer.offset(position(place))
    }

    pub fn range(&self, offsets: Offsets<usize>) -> Range {
        range_in(&self.file.buffer, offsets)
    }

    pub fn edit(&self, offsets: Offsets<usize>, new: &str) -> TextEdit {
        TextEdit::new(self.range(offsets), self.file.buffer.with_own_line_ends(new))
    }

    /// In any file.
    pub fn location(&self, span: &Span) -> Option<Location> {
        let (source, mut buffers) = (&span.source, self.buffers.borrow_mut());
        let buffer = match self.workspace.open.get(source.name()) {
            Some(file) => &file.buffer,
            None => buffers
                .entry(source.clone())
                .or_insert_with(|| Buffer::new("", source.text().into())),
        };
        Some(Location::new(self.workspace.uri(source)?, range_in(buffer, span.range())))
    }

    pub fn diagnostic(&self, problem: &Problem) -> Diagnostic {
        let related = problem.related.iter().filter_map(|(span, label)| {
            Some(DiagnosticRelatedInformation {
                location: self.location(span)?,
                message: label.clone(),
            })
        });
        Diagnostic {
            range: self.range(problem.range.clone()),
            severity: Some(match problem.severity {
                Severity::Error => DiagnosticSeverity::ERROR,
                Severity::Warning => DiagnosticSeverity::WARNING,
            }),
            code: Some(NumberOrString::String(problem.code.to_string())),
            source: Some("qimen".into()),
            message: problem.message.clone(),
            related_information: Some(related.collect_vec()).filter(|it| !it.is_empty()),
            tags: (problem.code == Code::Unused).then(|| vec![DiagnosticTag::UNNECESSARY]),
            ..Default::default()
        }
    }
}

pub fn markup(passages: &[Passage], is_markdown: bool) -> MarkupContent {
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
    let kind = if is_markdown { MarkupKind::Markdown } else { MarkupKind::PlainText };
    MarkupContent { kind, value: passages.iter().map(text).join("\n\n") }
}

pub fn kinds(sort: Sort) -> (SemanticTokenType, CompletionItemKind, SymbolKind) {
    use {CompletionItemKind as Item, SemanticTokenType as Token, SymbolKind as Symbol};
    match sort {
        Sort::Keyword => (Token::KEYWORD, Item::KEYWORD, Symbol::KEY),
        Sort::Comment => (Token::COMMENT, Item::TEXT, Symbol::STRING),
        Sort::Number => (Token::NUMBER, Item::VALUE, Symbol::NUMBER),
        Sort::Text => (Token::STRING, Item::TEXT, Symbol::STRING),
        Sort::Operator => (Token::OPERATOR, Item::OPERATOR, Symbol::OPERATOR),
        Sort::Tile => (Token::TYPE, Item::CLASS, Symbol::CLASS),
        Sort::Mark => (Token::INTERFACE, Item::INTERFACE, Symbol::INTERFACE),
        Sort::Constant => (Token::ENUM_MEMBER, Item::CONSTANT, Symbol::CONSTANT),
        Sort::Variable => (Token::VARIABLE, Item::VARIABLE, Symbol::VARIABLE),
        Sort::Grid => (Token::VARIABLE, Item::VARIABLE, Symbol::ARRAY),
        Sort::Function => (Token::FUNCTION, Item::FUNCTION, Symbol::FUNCTION),
        Sort::Action => (Token::FUNCTION, Item::METHOD, Symbol::METHOD),
        Sort::Local => (Token::PARAMETER, Item::VARIABLE, Symbol::VARIABLE),
        Sort::Field => (Token::PROPERTY, Item::FIELD, Symbol::FIELD),
        Sort::Colour => (Token::ENUM_MEMBER, Item::COLOR, Symbol::CONSTANT),
        Sort::File => (Token::STRING, Item::FILE, Symbol::FILE),
    }
}
