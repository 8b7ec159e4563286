//! The requests about one open file.

use itertools::Itertools;
use lsp_server::ErrorCode;
use lsp_types::request::{self as requests, Request};
use lsp_types::*;
use serde_json::{Value, from_value, to_value};

use crate::diagnostic::Source;
use crate::editor::{Document, Heading, Passage};
use crate::syntax::format;

use super::capabilities::Client;
use super::translation::{TOKEN_TYPES, Translator, kinds, markup};
use super::workspace::Workspace;

pub struct Refusal(pub ErrorCode, pub String);

impl From<serde_json::Error> for Refusal {
    fn from(error: serde_json::Error) -> Self {
        Self(ErrorCode::InvalidParams, error.to_string())
    }
}

struct Asked<'w> {
    to: Translator<'w>,
    client: &'w Client,
    document: &'w Document,
    /// The cursor, or 0 if the request has none.
    offset: usize,
}

pub fn answer(
    workspace: &Workspace,
    client: &Client,
    method: &str,
    params: Value,
) -> Result<Value, Refusal> {
    let handle: fn(&Asked, Value) -> Result<Value, Refusal> = match method {
        requests::HoverRequest::METHOD => |it, _| Ok(to_value(it.hover())?),
        requests::Completion::METHOD => |it, _| Ok(to_value(it.completions())?),
        requests::GotoDefinition::METHOD => |it, _| Ok(to_value(it.definitions())?),
        requests::References::METHOD => {
            |it, params| Ok(to_value(it.references(from_value(params)?))?)
        }
        requests::PrepareRenameRequest::METHOD => |it, _| Ok(to_value(it.renamable()?)?),
        requests::Rename::METHOD => |it, params| Ok(to_value(it.rename(from_value(params)?)?)?),
        requests::CodeActionRequest::METHOD => {
            |it, params| Ok(to_value(it.fixes(from_value(params)?))?)
        }
        requests::DocumentSymbolRequest::METHOD => |it, _| Ok(to_value(it.outline())?),
        requests::SemanticTokensFullRequest::METHOD => |it, _| Ok(to_value(it.tokens())?),
        requests::Formatting::METHOD => |it, _| Ok(to_value(it.formatting())?),
        _ => {
            return Err(Refusal(
                ErrorCode::MethodNotFound,
                format!("there is no request {method}"),
            ));
        }
    };
    let named: TextDocumentIdentifier = from_value(params["textDocument"].clone())?;
    let Some(file) = workspace.open.get(&workspace.name(&named.uri)) else {
        return Ok(Value::Null);
    };
    let to = Translator::new(workspace, file);
    let offset = from_value::<Option<_>>(params["position"].clone())?.map_or(0, |it| to.offset(it));
    handle(&Asked { to, client, document: file.document(workspace), offset }, params)
}

impl Asked<'_> {
    fn hover(&self) -> Option<Hover> {
        let hover = self.document.hover(self.offset, self.to.workspace)?;
        let contents = HoverContents::Markup(markup(&hover.passages, self.client.reads_markdown));
        Some(Hover { contents, range: Some(self.to.range(hover.range)) })
    }

    fn completions(&self) -> Vec<CompletionItem> {
        let completions = self.document.completions(self.offset, self.to.workspace);
        let items = completions.offers.into_iter().enumerate().map(|(rank, offer)| {
            let manual = offer.manual.filter(|it| !it.is_empty());
            let manual =
                manual.map(|it| markup(&[Passage::Markdown(it)], self.client.reads_markdown));
            CompletionItem {
                kind: Some(kinds(offer.sort).1),
                detail: Some(offer.detail).filter(|it| !it.is_empty()),
                documentation: manual.map(Documentation::MarkupContent),
                sort_text: Some(format!("{rank:05}")),
                text_edit: Some(self.to.edit(completions.range.clone(), &offer.text).into()),
                label: offer.text,
                ..Default::default()
            }
        });
        items.collect()
    }

    fn definitions(&self) -> Vec<Location> {
        self.document
            .definitions(self.offset)
            .iter()
            .filter_map(|it| self.to.location(it))
            .collect()
    }

    fn others(&self) -> Vec<Source> {
        self.to.workspace.specs_near(self.document.source())
    }

    fn references(&self, params: ReferenceParams) -> Vec<Location> {
        let all =
            self.document.references(self.offset, &self.others(), self.to.workspace).into_iter();
        let wanted = all.filter(|it| params.context.include_declaration || !it.is_declaration);
        wanted.filter_map(|it| self.to.location(&it.span)).collect()
    }

    fn renamable(&self) -> Result<Range, Refusal> {
        let name = self
            .document
            .renamable(self.offset, &self.others(), self.to.workspace)
            .map_err(failed)?;
        Ok(self.to.range(name.range()))
    }

    fn rename(
        &self,
        RenameParams { new_name, .. }: RenameParams,
    ) -> Result<WorkspaceEdit, Refusal> {
        let places = self
            .document
            .rename(self.offset, &new_name, &self.others(), self.to.workspace)
            .map_err(failed)?;
        let locations = places.iter().filter_map(|it| self.to.location(it));
        Ok(WorkspaceEdit::new(
            locations
                .map(|it| (it.uri, TextEdit::new(it.range, new_name.clone())))
                .into_group_map(),
        ))
    }

    fn fixes(&self, CodeActionParams { range, context, .. }: CodeActionParams) -> Vec<CodeAction> {
        let asked = self.to.offset(range.start)..self.to.offset(range.end);
        let [first, last] = [(range.start.line, 0), (range.end.line, u32::MAX)]
            .map(|it| self.to.offset(Position::new(it.0, it.1)));
        let is_wanted = context.only.is_none_or(|kinds| kinds.contains(&CodeActionKind::QUICKFIX));
        let problems = || {
            self.to.file.problems(self.to.workspace).filter(|it| is_wanted && !it.fixes.is_empty())
        };
        // With nothing to mend at the cursor, anywhere on its line will do.
        let range = if problems().any(|it| it.touches(&asked)) { asked } else { first..last };
        let problems = problems().filter(|it| it.touches(&range));
        let actions = problems.flat_map(|problem| {
            problem.fixes.iter().map(|fix| {
                let edits = fix.edits.iter().map(|(span, new)| self.to.edit(span.range(), new));
                CodeAction {
                    title: fix.title.clone(),
                    kind: Some(CodeActionKind::QUICKFIX),
                    diagnostics: Some(vec![self.to.diagnostic(problem)]),
                    edit: Some(WorkspaceEdit::new(
                        [(self.to.file.uri.clone(), edits.collect())].into(),
                    )),
                    is_preferred: Some(problem.fixes.len() == 1),
                    ..Default::default()
                }
            })
        });
        actions.collect()
    }

    #[expect(deprecated, reason = "the field `deprecated` must be given")]
    fn outline(&self) -> DocumentSymbolResponse {
        let symbols = self.document.outline().into_iter().map(|it| self.symbol(it));
        if self.client.nests_symbols {
            return symbols.collect_vec().into();
        }
        let all = symbols.flat_map(|mut it| {
            let children = it.children.take();
            [it].into_iter().chain(children.into_iter().flatten())
        });
        let flat = all.map(|DocumentSymbol { name, kind, range, .. }| {
            let location = Location::new(self.to.file.uri.clone(), range);
            SymbolInformation {
                name,
                kind,
                location,
                tags: None,
                deprecated: None,
                container_name: None,
            }
        });
        flat.collect_vec().into()
    }

    #[expect(deprecated, reason = "the field `deprecated` must be given")]
    fn symbol(&self, heading: Heading) -> DocumentSymbol {
        DocumentSymbol {
            detail: Some(heading.keyword).filter(|it| !heading.name.starts_with(it)),
            name: heading.name,
            kind: kinds(heading.sort).2,
            range: self.to.range(heading.range),
            selection_range: self.to.range(heading.focus),
            children: Some(heading.children.into_iter().map(|it| self.symbol(it)).collect()),
            tags: None,
            deprecated: None,
        }
    }

    /// Each is placed relative to the one before.
    fn tokens(&self) -> SemanticTokens {
        let mut last = Position::default();
        let tokens = self.document.highlights().into_iter().map(|highlight| {
            let Range { start, end } = self.to.range(highlight.range);
            let before = std::mem::replace(&mut last, start);
            SemanticToken {
                delta_line: start.line - before.line,
                delta_start: start.character
                    - if start.line == before.line { before.character } else { 0 },
                length: end.character - start.character,
                token_type: TOKEN_TYPES
                    .iter()
                    .position(|it| *it == kinds(highlight.sort).0)
                    .unwrap_or(0) as u32,
                token_modifiers_bitset: u32::from(highlight.is_declaration)
                    | u32::from(highlight.is_built_in) << 1,
            }
        });
        SemanticTokens { result_id: None, data: tokens.collect() }
    }

    /// A text that does not parse is left alone.
    fn formatting(&self) -> Option<Vec<TextEdit>> {
        let edits = format(self.document.source()).ok()?;
        Some(edits.into_iter().map(|(range, new)| self.to.edit(range, &new)).collect())
    }
}

fn failed(why: String) -> Refusal {
    Refusal(ErrorCode::RequestFailed, why)
}
