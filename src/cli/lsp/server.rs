//! The course of a session: its start and end, what changes, and what is published.

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::mpsc::Sender;
use std::{io, thread};

use serde_json::{Value, json};

use crate::editor::{Buffer, Problem};
use crate::solve::Options;

use super::answers::answer;
use super::capabilities::{Client, introduction, watch_request};
use super::message::{ErrorCode, Message, Refusal, items, parameter, send};
use super::translation::{Translator, position};
use super::uri;
use super::workspace::{OpenFile, Workspace};

/// Examples run beside the editor and all else that the author has open, on one thread.
const EXAMPLE_MEMORY: usize = 1 << 30;
const STACK: usize = 8 << 20;

pub enum Event {
    Read(Message),
    End(io::Result<()>),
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
    closed: Vec<String>,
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

    pub fn answer(&mut self, method: &str, params: &Value) -> Result<Value, Refusal> {
        match (&self.stage, method) {
            (Stage::New, "initialize") => Ok(self.start(params)),
            (Stage::New, _) => {
                Err(Refusal(ErrorCode::ServerNotInitialized, "send `initialize` first".into()))
            }
            (Stage::ShutDown, _) | (_, "initialize") => {
                Err(Refusal(ErrorCode::InvalidRequest, "it is too late for that".into()))
            }
            (_, "shutdown") => {
                self.stage = Stage::ShutDown;
                Ok(Value::Null)
            }
            (Stage::Running(client), _) => answer(&self.workspace, client, method, params),
        }
    }

    fn start(&mut self, params: &Value) -> Value {
        // Some clients name no folder but the root.
        self.workspace.folders = match &params["workspaceFolders"] {
            Value::Null => Vec::from_iter(params["rootUri"].as_str().and_then(uri::to_path)),
            list => folders(list),
        };
        self.stage = Stage::Running(Client::new(&params["capabilities"]));
        introduction()
    }

    /// One that is unknown or malformed is passed over, since there is no way to reply.
    pub fn hear(&mut self, method: &str, params: &Value) -> io::Result<()> {
        let Stage::Running(client) = &self.stage else { return Ok(()) };
        match (method, params["textDocument"]["uri"].as_str()) {
            ("initialized", _) if client.watches_files => send(watch_request())?,
            ("textDocument/didOpen", Some(uri)) => drop(self.open(uri, params)),
            ("textDocument/didChange", Some(uri)) => drop(self.change(uri, params)),
            ("textDocument/didSave", Some(uri)) => self.save(uri),
            ("textDocument/didClose", Some(uri)) => self.close(uri),
            ("workspace/didChangeWatchedFiles", _) => self.reread(&params["changes"]),
            ("workspace/didChangeWorkspaceFolders", _) => self.change_folders(&params["event"]),
            _ => {}
        }
        Ok(())
    }

    fn open(&mut self, uri: &str, params: &Value) -> Result<(), Refusal> {
        let name = self.workspace.name(uri);
        let buffer = Buffer::new(&name, parameter(params, "/textDocument/text")?);
        let file = OpenFile::new(uri.into(), parameter(params, "/textDocument/version")?, buffer);
        self.workspace.touch(&name);
        self.workspace.open.insert(name, file);
        Ok(())
    }

    fn change(&mut self, uri: &str, params: &Value) -> Result<(), Refusal> {
        let name = self.workspace.name(uri);
        self.workspace.touch(&name);
        let Some(file) = self.workspace.open.get_mut(&name) else { return Ok(()) };
        for change in items(&params["contentChanges"]) {
            let mut text: String = parameter(change, "/text")?;
            if !change["range"].is_null() {
                let [start, end] = ["/range/start", "/range/end"].map(|it| position(change, it));
                text = file.buffer.retyped(start?, end?, &text);
            }
            file.buffer = Buffer::new(&name, text);
        }
        file.version = parameter(params, "/textDocument/version")?;
        Ok(())
    }

    fn save(&mut self, uri: &str) {
        let name = self.workspace.name(uri);
        for name in self.workspace.touch(&name) {
            self.run_examples(name);
        }
    }

    fn close(&mut self, uri: &str) {
        let name = self.workspace.name(uri);
        self.workspace.touch(&name);
        self.closed.extend(self.workspace.open.remove(&name).map(|it| it.uri));
    }

    /// What becomes of an open file on disk does not matter.
    fn reread(&mut self, changes: &Value) {
        for uri in items(changes).iter().filter_map(|change| change["uri"].as_str()) {
            let name = self.workspace.name(uri);
            if !self.workspace.open.contains_key(&name) {
                self.workspace.touch(&name);
            }
        }
    }

    fn change_folders(&mut self, event: &Value) {
        let removed = folders(&event["removed"]);
        self.workspace.folders.retain(|folder| !removed.contains(folder));
        self.workspace.folders.extend(folders(&event["added"]));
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
            |params| send(json!({"method": "textDocument/publishDiagnostics", "params": params}));
        for uri in self.closed.drain(..) {
            publish(json!({"uri": uri, "diagnostics": []}))?;
        }
        let workspace = &self.workspace;
        for file in workspace.open.values().filter(|it| !it.is_published) {
            let translator = Translator::new(workspace, file);
            let diagnostics = file.problems(workspace).map(|it| translator.diagnostic(it));
            let mut params = json!({"uri": file.uri, "version": file.version});
            params["diagnostics"] = diagnostics.collect();
            publish(params)?;
        }
        self.workspace.open.values_mut().for_each(|it| it.is_published = true);
        Ok(())
    }
}

fn folders(list: &Value) -> Vec<PathBuf> {
    items(list).iter().filter_map(|folder| uri::to_path(folder["uri"].as_str()?)).collect()
}
