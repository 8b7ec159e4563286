//! The course of a session: its start and end, what changes, and what is published.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::mpsc::Sender;
use std::{io, thread};

use lsp_server::{ErrorCode, Message, Notification, Request, Response};
use lsp_types::notification::{self as notes, Notification as Note};
use lsp_types::*;

use crate::editor::{Buffer, Problem};
use crate::solve::Options;

use super::answers::{Refusal, answer};
use super::capabilities::{Client, introduction};
use super::translation::{Translator, position};
use super::workspace::{OpenFile, Workspace};

/// Examples run beside the editor and all else that the author has open, on one thread.
const EXAMPLE_MEMORY: usize = 1 << 30;
const STACK: usize = 8 << 20;

pub enum Event {
    Read(io::Result<Option<Message>>),
    Failed(Box<FailedExample>),
}

pub struct FailedExample {
    file: String,
    problem: Problem,
    /// Set if the file has changed since.
    is_stale: Arc<AtomicBool>,
}

pub struct Server {
    stage: Stage,
    workspace: Workspace,
    /// Their diagnostics are yet to be taken back.
    closed: Vec<Url>,
    events: Sender<Event>,
}

enum Stage {
    New,
    Running(Client),
    ShutDown,
}

impl Server {
    pub fn new(events: Sender<Event>) -> Self {
        Self { stage: Stage::New, workspace: Workspace::default(), closed: Vec::new(), events }
    }

    pub fn is_shut_down(&self) -> bool {
        matches!(self.stage, Stage::ShutDown)
    }

    pub fn answer(&mut self, Request { id, method, params }: Request) -> io::Result<()> {
        self.publish()?;
        let result = match (&self.stage, method.as_str()) {
            (Stage::New, "initialize") => self.start(params),
            (Stage::New, _) => {
                Err(Refusal(ErrorCode::ServerNotInitialized, "send `initialize` first".into()))
            }
            (Stage::ShutDown, _) | (_, "initialize") => {
                Err(Refusal(ErrorCode::InvalidRequest, "it is too late for that".into()))
            }
            (_, "shutdown") => {
                self.stage = Stage::ShutDown;
                Ok(().into())
            }
            (Stage::Running(client), _) => {
                guarded(|| answer(&self.workspace, client, &method, params))
                    .unwrap_or(Err(Refusal(ErrorCode::InternalError, "qimen has a fault".into())))
            }
        };
        send(match result {
            Ok(value) => Response::new_ok(id, value),
            Err(Refusal(code, why)) => Response::new_err(id, code as i32, why),
        })
    }

    fn start(&mut self, params: serde_json::Value) -> Result<serde_json::Value, Refusal> {
        #[expect(deprecated, reason = "some clients name no folder but the root")]
        let InitializeParams { capabilities, workspace_folders, root_uri, .. } =
            serde_json::from_value(params)?;
        let folders = workspace_folders
            .map_or(Vec::from_iter(root_uri), |it| it.into_iter().map(|it| it.uri).collect());
        self.workspace.folders = folders.iter().filter_map(|it| it.to_file_path().ok()).collect();
        self.stage = Stage::Running(Client::new(&capabilities));
        Ok(serde_json::to_value(introduction())?)
    }

    /// One that is unknown or malformed is passed over, since there is no way to reply.
    pub fn hear(&mut self, Notification { method, params }: Notification) {
        let _ = match method.as_str() {
            _ if !matches!(self.stage, Stage::Running(_)) => Ok(()),
            notes::DidOpenTextDocument::METHOD => {
                serde_json::from_value(params).map(|it| self.open(it))
            }
            notes::DidChangeTextDocument::METHOD => {
                serde_json::from_value(params).map(|it| self.change(it))
            }
            notes::DidSaveTextDocument::METHOD => {
                serde_json::from_value(params).map(|it| self.save(it))
            }
            notes::DidCloseTextDocument::METHOD => {
                serde_json::from_value(params).map(|it| self.close(it))
            }
            notes::DidChangeWatchedFiles::METHOD => {
                serde_json::from_value(params).map(|it| self.reread(it))
            }
            _ => Ok(()),
        };
    }

    fn open(
        &mut self,
        DidOpenTextDocumentParams { text_document: file }: DidOpenTextDocumentParams,
    ) {
        let name = self.workspace.name(&file.uri);
        self.workspace.touch(&name);
        let buffer = Buffer::new(&name, file.text);
        self.workspace.open.insert(name, OpenFile::new(file.uri, file.version, buffer));
    }

    fn change(&mut self, params: DidChangeTextDocumentParams) {
        let name = self.workspace.name(&params.text_document.uri);
        let Some(file) = self.workspace.open.get_mut(&name) else { return };
        for TextDocumentContentChangeEvent { range, text, .. } in params.content_changes {
            let retyped =
                range.map(|it| file.buffer.retyped(position(it.start), position(it.end), &text));
            file.buffer = Buffer::new(&name, retyped.unwrap_or(text));
        }
        file.version = params.text_document.version;
        self.workspace.touch(&name);
    }

    fn save(&mut self, params: DidSaveTextDocumentParams) {
        let name = self.workspace.name(&params.text_document.uri);
        for name in self.workspace.touch(&name) {
            guarded(|| self.run_examples(name));
        }
    }

    fn close(&mut self, params: DidCloseTextDocumentParams) {
        let name = self.workspace.name(&params.text_document.uri);
        self.workspace.touch(&name);
        self.closed.extend(self.workspace.open.remove(&name).map(|it| it.uri));
    }

    /// What becomes of an open file on disk does not matter.
    fn reread(&mut self, params: DidChangeWatchedFilesParams) {
        for change in params.changes {
            let name = self.workspace.name(&change.uri);
            if !self.workspace.open.contains_key(&name) {
                self.workspace.touch(&name);
            }
        }
    }

    fn run_examples(&self, name: String) {
        let (file, events) = (&self.workspace.open[&name], self.events.clone());
        let document = file.document(&self.workspace).clone();
        let options = Options {
            cancel: file.cancel.clone(),
            threads: 1,
            memory_limit: EXAMPLE_MEMORY,
            ..Options::default()
        };
        let run = move || {
            for problem in
                document.failed_examples(&options).take_while(|_| !options.cancel.load(Relaxed))
            {
                let failed =
                    FailedExample { file: name.clone(), problem, is_stale: options.cancel.clone() };
                let _ = events.send(Event::Failed(failed.into()));
            }
        };
        let _ = thread::Builder::new().stack_size(STACK).spawn(run);
    }

    pub fn mark(&mut self, FailedExample { file, problem, is_stale }: FailedExample) {
        if let Some(file) = self.workspace.open.get_mut(&file).filter(|_| !is_stale.load(Relaxed)) {
            file.failures.push(problem);
            file.is_published = false;
        }
    }

    /// Sends the diagnostics that have changed.
    pub fn publish(&mut self) -> io::Result<()> {
        let publish =
            |params| send(Notification::new(notes::PublishDiagnostics::METHOD.into(), params));
        for uri in self.closed.drain(..) {
            publish(PublishDiagnosticsParams { uri, diagnostics: Vec::new(), version: None })?;
        }
        let workspace = &self.workspace;
        for file in workspace.open.values().filter(|it| !it.is_published) {
            let translator = Translator::new(workspace, file);
            let diagnostics =
                guarded(|| file.problems(workspace).map(|it| translator.diagnostic(it)).collect());
            let (uri, version) = (file.uri.clone(), Some(file.version));
            publish(PublishDiagnosticsParams {
                uri,
                diagnostics: diagnostics.unwrap_or_default(),
                version,
            })?;
        }
        self.workspace.open.values_mut().for_each(|it| it.is_published = true);
        Ok(())
    }
}

fn send(message: impl Into<Message>) -> io::Result<()> {
    message.into().write(&mut io::stdout().lock())
}

/// A fault on one text must not take the server from all the others.
fn guarded<T>(work: impl FnOnce() -> T) -> Option<T> {
    catch_unwind(AssertUnwindSafe(work)).ok()
}
