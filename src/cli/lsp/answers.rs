//! The requests about one open file.

use serde_json::{Map, Value, json};

use crate::diagnostic::Source;
use crate::editor::{Document, Heading, Passage, Position};
use crate::syntax::format;

use super::capabilities::Client;
use super::message::{ErrorCode, Refusal, items, parameter};
use super::translation::{QUICK_FIX, TOKEN_TYPES, Translator, kinds, markup, position};
use super::workspace::Workspace;

struct Asked<'w> {
    to: Translator<'w>,
    client: &'w Client,
    document: &'w Document,
    params: &'w Value,
}

type Answer = Result<Value, Refusal>;

pub fn answer(workspace: &Workspace, client: &Client, method: &str, params: &Value) -> Answer {
    let handle = match method {
        "textDocument/hover" => Asked::hover,
        "textDocument/completion" => Asked::completions,
        "textDocument/definition" => Asked::definitions,
        "textDocument/references" => Asked::references,
        "textDocument/prepareRename" => Asked::renamable,
        "textDocument/rename" => Asked::rename,
        "textDocument/codeAction" => Asked::fixes,
        "textDocument/documentSymbol" => Asked::outline,
        "textDocument/semanticTokens/full" => Asked::tokens,
        "textDocument/formatting" => Asked::formatting,
        _ => {
            let why = format!("there is no request {method}");
            return Err(Refusal(ErrorCode::MethodNotFound, why));
        }
    };
    let name = workspace.name(parameter(params, "/textDocument/uri")?);
    let Some(file) = workspace.open.get(&name) else { return Ok(Value::Null) };
    let to = Translator::new(workspace, file);
    handle(&Asked { to, client, document: file.document(workspace), params })
}

impl Asked<'_> {
    fn cursor(&self) -> Result<usize, Refusal> {
        Ok(self.to.file.buffer.offset(position(self.params, "/position")?))
    }

    fn hover(&self) -> Answer {
        let hover = self.document.hover(self.cursor()?, self.to.workspace).map(|hover| {
            let contents = markup(&hover.passages, self.client.reads_markdown);
            json!({"contents": contents, "range": self.to.range(hover.range)})
        });
        Ok(hover.into())
    }

    fn completions(&self) -> Answer {
        let completions = self.document.completions(self.cursor()?, self.to.workspace);
        let items = completions.offers.into_iter().enumerate().map(|(rank, offer)| {
            let mut item = json!({"label": offer.text, "kind": kinds(offer.sort).item});
            item["sortText"] = format!("{rank:05}").into();
            item["textEdit"] = self.to.edit(completions.range.clone(), &offer.text);
            if !offer.detail.is_empty() {
                item["detail"] = offer.detail.into();
            }
            if let Some(manual) = offer.manual.filter(|it| !it.is_empty()) {
                item["documentation"] =
                    markup(&[Passage::Markdown(manual)], self.client.reads_markdown);
            }
            item
        });
        Ok(items.collect())
    }

    fn definitions(&self) -> Answer {
        let places = self.document.definitions(self.cursor()?);
        Ok(places.iter().filter_map(|it| self.to.location(it)).collect())
    }

    fn others(&self) -> Vec<Source> {
        self.to.workspace.specs_near(self.document.source())
    }

    fn references(&self) -> Answer {
        let wants_declaration = self.params["context"]["includeDeclaration"] == true;
        let all = self.document.references(self.cursor()?, &self.others(), self.to.workspace);
        let wanted = all.iter().filter(|it| wants_declaration || !it.is_declaration);
        Ok(wanted.filter_map(|it| self.to.location(&it.span)).collect())
    }

    fn renamable(&self) -> Answer {
        let name = self.document.renamable(self.cursor()?, &self.others(), self.to.workspace);
        Ok(self.to.range(name.map_err(failed)?.range()))
    }

    fn rename(&self) -> Answer {
        let (name, mut changes) = (parameter(self.params, "/newName")?, json!({}));
        let places = self.document.rename(self.cursor()?, name, &self.others(), self.to.workspace);
        for location in places.map_err(failed)?.iter().filter_map(|it| self.to.location(it)) {
            let edit = json!({"range": location["range"], "newText": name});
            match &mut changes[parameter::<&str>(&location, "/uri")?] {
                Value::Array(edits) => edits.push(edit),
                none => *none = json!([edit]),
            }
        }
        Ok(json!({"changes": changes}))
    }

    fn fixes(&self) -> Answer {
        let (file, only) = (self.to.file, &self.params["context"]["only"]);
        let (start, end) =
            (position(self.params, "/range/start")?, position(self.params, "/range/end")?);
        let asked = file.buffer.offset(start)..file.buffer.offset(end);
        let lines = file.buffer.offset(Position { column: 0, ..start })
            ..file.buffer.offset(Position { column: u32::MAX as usize, ..end });
        let is_wanted = only.is_null() || items(only).contains(&QUICK_FIX.into());
        let problems =
            || file.problems(self.to.workspace).filter(|it| is_wanted && !it.fixes.is_empty());
        // With nothing to mend at the cursor, anywhere on its line will do.
        let range = if problems().any(|it| it.touches(&asked)) { asked } else { lines };
        let mut actions = Vec::new();
        for problem in problems().filter(|it| it.touches(&range)) {
            for fix in &problem.fixes {
                let edits = fix.edits.iter().map(|(span, new)| self.to.edit(span.range(), new));
                actions.push(json!({
                    "title": fix.title,
                    "kind": QUICK_FIX,
                    "diagnostics": [self.to.diagnostic(problem)],
                    "edit": {"changes": Map::from_iter([(file.uri.clone(), edits.collect())])},
                    "isPreferred": problem.fixes.len() == 1,
                }));
            }
        }
        Ok(actions.into())
    }

    fn outline(&self) -> Answer {
        let headings = self.document.outline();
        if self.client.nests_symbols {
            return Ok(self.symbols(&headings));
        }
        let all = headings.iter().flat_map(|it| [it].into_iter().chain(&it.children));
        let flat = all.map(|it| {
            let range = self.to.range(it.range.clone());
            let location = json!({"uri": self.to.file.uri, "range": range});
            json!({"name": it.name, "kind": kinds(it.sort).symbol, "location": location})
        });
        Ok(flat.collect())
    }

    fn symbols(&self, headings: &[Heading]) -> Value {
        let symbol = |heading: &Heading| {
            let mut symbol = json!({
                "name": heading.name,
                "kind": kinds(heading.sort).symbol,
                "range": self.to.range(heading.range.clone()),
                "selectionRange": self.to.range(heading.focus.clone()),
                "children": self.symbols(&heading.children),
            });
            if !heading.name.starts_with(&heading.keyword) {
                symbol["detail"] = heading.keyword.as_str().into();
            }
            symbol
        };
        headings.iter().map(symbol).collect()
    }

    /// Each is five numbers, and is placed relative to the one before.
    fn tokens(&self) -> Answer {
        let (mut last, mut data) = (Position { line: 0, column: 0 }, Vec::new());
        for highlight in self.document.highlights() {
            let [start, end] = [highlight.range.start, highlight.range.end]
                .map(|offset| self.to.file.buffer.position(offset));
            let before = std::mem::replace(&mut last, start);
            data.extend([
                start.line - before.line,
                start.column - if start.line == before.line { before.column } else { 0 },
                end.column - start.column,
                TOKEN_TYPES.iter().position(|&it| it == kinds(highlight.sort).token).unwrap_or(0),
                usize::from(highlight.is_declaration) | usize::from(highlight.is_built_in) << 1,
            ]);
        }
        Ok(json!({"data": data}))
    }

    /// A text that does not parse is left alone.
    fn formatting(&self) -> Answer {
        let Ok(edits) = format(self.document.source()) else { return Ok(Value::Null) };
        Ok(edits.into_iter().map(|(range, new)| self.to.edit(range, &new)).collect())
    }
}

fn failed(why: String) -> Refusal {
    Refusal(ErrorCode::RequestFailed, why)
}
