//! As much of an editor as it takes to speak to the real program.

use std::collections::BTreeMap;
use std::io::{BufRead, BufReader, Read, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStdout, Command, Stdio};

use percent_encoding::{AsciiSet, CONTROLS, percent_decode_str, utf8_percent_encode};
use serde_json::{Value, json};

pub struct Client {
    pub server: Child,
    output: BufReader<ChildStdout>,
    folder: PathBuf,
    /// Counts requests and changes.
    count: i64,
    /// By URI: the open texts, and the diagnostics that came last.
    texts: BTreeMap<String, String>,
    published: BTreeMap<String, Vec<Value>>,
}

impl Client {
    pub fn unintroduced(folder: &Path) -> Self {
        Self::of(env!("CARGO_BIN_EXE_qimen").as_ref(), folder)
    }

    pub fn of(program: &Path, folder: &Path) -> Self {
        let mut server = Command::new(program)
            .arg("lsp")
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap();
        let (output, folder) =
            (BufReader::new(server.stdout.take().unwrap()), folder.canonicalize().unwrap());
        Self {
            server,
            output,
            folder,
            count: 0,
            texts: BTreeMap::new(),
            published: BTreeMap::new(),
        }
    }

    pub fn start(folder: &Path) -> Self {
        Self::unintroduced(folder).introduced()
    }

    pub fn introduced(mut self) -> Self {
        let capabilities = json!({"textDocument": {"documentSymbol": {"hierarchicalDocumentSymbolSupport": true}}});
        self.request("initialize", json!({"capabilities": capabilities, "rootUri": self.uri("")}))
            .unwrap();
        self.notify("initialized", json!({}));
        self
    }

    pub fn uri(&self, file: &str) -> String {
        if file.contains(':') {
            file.into()
        } else {
            const ESCAPED: &AsciiSet = &CONTROLS.add(b' ').add(b'#').add(b'%').add(b'?');
            let path = self.folder.join(file);
            format!("file://{}", utf8_percent_encode(path.to_str().unwrap(), ESCAPED))
        }
    }

    fn send(&mut self, mut message: Value) {
        message["jsonrpc"] = "2.0".into();
        self.send_text(&message.to_string());
    }

    pub fn send_text(&mut self, text: &str) {
        let frame = format!("Content-Length: {}\r\n\r\n{text}", text.len());
        self.server.stdin.as_mut().unwrap().write_all(frame.as_bytes()).unwrap();
    }

    /// Waits for the next message.
    pub fn receive(&mut self) -> Value {
        let mut header = String::new();
        while !header.ends_with("\r\n\r\n") {
            assert!(self.output.read_line(&mut header).unwrap() > 0, "the server has ended");
        }
        let mut body = vec![0; header["Content-Length:".len()..].trim().parse().unwrap()];
        self.output.read_exact(&mut body).unwrap();
        let message: Value = serde_json::from_slice(&body).unwrap();
        if let Some(list) = message["params"]["diagnostics"].as_array() {
            self.published.insert(message["params"]["uri"].as_str().unwrap().into(), list.clone());
        }
        message
    }

    pub fn notify(&mut self, method: &str, params: Value) {
        self.send(json!({"method": method, "params": params}));
    }

    pub fn request(&mut self, method: &str, params: Value) -> Result<Value, Value> {
        self.count += 1;
        self.send(json!({"id": self.count, "method": method, "params": params}));
        loop {
            let mut reply = self.receive();
            if reply["id"] == self.count {
                return if reply["error"].is_null() {
                    Ok(reply["result"].take())
                } else {
                    Err(reply["error"].take())
                };
            }
        }
    }

    pub fn open(&mut self, file: &str, text: &str) {
        let document =
            json!({"uri": self.uri(file), "languageId": "qimen", "version": 0, "text": text});
        self.texts.insert(self.uri(file), text.into());
        self.notify("textDocument/didOpen", json!({"textDocument": document}));
    }

    pub fn change(&mut self, file: &str, text: &str) {
        self.texts.insert(self.uri(file), text.into());
        self.send_change(file, json!({"text": text}));
    }

    fn send_change(&mut self, file: &str, change: Value) {
        self.count += 1;
        let document = json!({"uri": self.uri(file), "version": self.count});
        self.notify(
            "textDocument/didChange",
            json!({"textDocument": document, "contentChanges": [change]}),
        );
    }

    /// Makes edits as an editor does, and tells the server of each.
    pub fn apply(&mut self, file: &str, edits: &Value) -> String {
        let (mut text, mut edits) = (self.text(file), edits.as_array().unwrap().clone());
        edits.sort_by_key(|it| offset(&text, &it["range"]["start"]));
        for edit in edits.iter().rev() {
            let [start, end] = ["start", "end"].map(|it| offset(&text, &edit["range"][it]));
            text.replace_range(start..end, edit["newText"].as_str().unwrap());
            self.send_change(file, json!({"range": edit["range"], "text": edit["newText"]}));
        }
        self.texts.insert(self.uri(file), text.clone());
        text
    }

    /// A notification that names only its file.
    pub fn tell(&mut self, method: &str, file: &str) {
        self.notify(
            &format!("textDocument/{method}"),
            json!({"textDocument": {"uri": self.uri(file)}}),
        );
    }

    pub fn ask(&mut self, method: &str, file: &str, mut params: Value) -> Result<Value, Value> {
        params["textDocument"] = json!({"uri": self.uri(file)});
        self.request(&format!("textDocument/{method}"), params)
    }

    /// Of the `‸` in a piece of the file's text.
    pub fn cursor(&self, file: &str, piece: &str) -> Value {
        let text = self.text(file);
        let start =
            text.find(&piece.replace('‸', "")).unwrap_or_else(|| panic!("there is no {piece}"));
        position(&text[..start + piece.find('‸').unwrap()])
    }

    pub fn ask_at(&mut self, method: &str, file: &str, piece: &str) -> Value {
        let params =
            json!({"position": self.cursor(file, piece), "context": {"includeDeclaration": true}});
        self.ask(method, file, params).unwrap()
    }

    /// Those of a file as it is now. They come before the answer to any request.
    pub fn diagnostics(&mut self, file: &str) -> Vec<Value> {
        self.request("$/nothing", Value::Null).unwrap_err();
        self.published[&self.uri(file)].clone()
    }

    pub fn text(&self, file: &str) -> String {
        let saved = || {
            let uri = self.uri(file);
            let path = percent_decode_str(&uri["file://".len()..]).decode_utf8().unwrap();
            std::fs::read_to_string(&*path).unwrap()
        };
        self.texts.get(&self.uri(file)).cloned().unwrap_or_else(saved)
    }

    /// The text in a range.
    pub fn quote(&self, file: &str, range: &Value) -> String {
        let text = self.text(file);
        text[offset(&text, &range["start"])..offset(&text, &range["end"])].into()
    }
}

impl Drop for Client {
    /// The server ends with its input, and must not have panicked.
    fn drop(&mut self) {
        let (mut errors, _) = (String::new(), self.server.stdin.take().map(drop));
        let _ = self.output.read_to_end(&mut Vec::new());
        self.server.stderr.take().unwrap().read_to_string(&mut errors).unwrap();
        self.server.wait().unwrap();
        assert!(std::thread::panicking() || !errors.contains("panicked"), "{errors}");
    }
}

/// Of the end of a text.
pub fn position(text: &str) -> Value {
    let line = text.rsplit('\n').next().unwrap();
    json!({"line": text.matches('\n').count(), "character": line.encode_utf16().count()})
}

fn offset(text: &str, position: &Value) -> usize {
    let [line, column] = ["line", "character"].map(|it| position[it].as_u64().unwrap() as usize);
    let start: usize = text.split_inclusive('\n').take(line).map(str::len).sum();
    let before =
        String::from_utf16(&text[start..].encode_utf16().take(column).collect::<Vec<_>>()).unwrap();
    assert!(!before.contains(['\r', '\n']), "{position} is past its line");
    start + before.len()
}
