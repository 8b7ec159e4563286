//! The core of the playground. It answers each request of the page, in JSON;
//! `editors/web/src/protocol.ts` has the types of both.

mod boards;
mod failure;
mod frame;
mod gallery;
mod project;
mod solving;
mod table;
#[cfg(feature = "unit-tests")]
pub mod tests;
mod writing;

use serde::Deserialize;
use serde_json::{Value, json};

use failure::Failure;
use table::Table;
use writing::CheckedRules;

type Reply = Result<Value, Failure>;

/// What the playground's page talks to. It is no part of the library's stable interface.
pub struct Playground {
    checked: Option<CheckedRules>,
    table: Option<Table>,
    on_progress: fn(u64),
}

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum Request {
    Write(writing::Request),
    Play(table::Request),
    Board(boards::Request),
    Solve(solving::Request),
    Gallery(gallery::Request),
}

impl Playground {
    /// `on_progress` hears how many positions or candidates a long request has looked at.
    pub fn new(on_progress: fn(u64)) -> Self {
        Self { checked: None, table: None, on_progress }
    }

    /// The reply is `{"ok": …}` or `{"failure": …}`.
    pub fn answer(&mut self, request: &str) -> String {
        let reply =
            serde_json::from_str(request).map_err(Failure::plain).and_then(
                |request| match request {
                    Request::Write(request) => request.answer(&mut self.checked),
                    Request::Play(request) => request.answer(&mut self.table),
                    Request::Board(request) => request.answer(self.on_progress),
                    Request::Solve(request) => request.answer(self.on_progress),
                    Request::Gallery(request) => request.answer(),
                },
            );
        reply
            .map_or_else(|failure| json!({ "failure": failure }), |it| json!({ "ok": it }))
            .to_string()
    }
}
