use serde_json::{Value, json};

use super::message::items;
use super::translation::{QUICK_FIX, TOKEN_MODIFIERS, TOKEN_TYPES};

/// What the client can take.
pub struct Client {
    pub reads_markdown: bool,
    pub nests_symbols: bool,
    /// Whether it can be asked to tell of changes to files.
    pub watches_files: bool,
}

impl Client {
    pub fn new(capabilities: &Value) -> Self {
        let (documents, workspace) = (&capabilities["textDocument"], &capabilities["workspace"]);
        let formats = &documents["hover"]["contentFormat"];
        Self {
            reads_markdown: formats.is_null() || items(formats).contains(&"markdown".into()),
            nests_symbols: documents["documentSymbol"]["hierarchicalDocumentSymbolSupport"] == true,
            watches_files: workspace["didChangeWatchedFiles"]["dynamicRegistration"] == true,
        }
    }
}

pub fn introduction() -> Value {
    const INCREMENTAL: u8 = 2;
    let legend = json!({"tokenTypes": TOKEN_TYPES, "tokenModifiers": TOKEN_MODIFIERS});
    json!({
        "capabilities": {
            "textDocumentSync": {"openClose": true, "change": INCREMENTAL, "save": true},
            "hoverProvider": true,
            "completionProvider": {"triggerCharacters": [".", "\"", "{"]},
            "definitionProvider": true,
            "referencesProvider": true,
            "renameProvider": {"prepareProvider": true},
            "documentSymbolProvider": true,
            "codeActionProvider": {"codeActionKinds": [QUICK_FIX]},
            "documentFormattingProvider": true,
            "semanticTokensProvider": {"legend": legend, "full": true},
            "workspace": {"workspaceFolders": {"supported": true, "changeNotifications": true}},
        },
        "serverInfo": {"name": "qimen", "version": env!("CARGO_PKG_VERSION")},
    })
}

/// Asks the client to tell of each change to a spec on disk, since it may be the base of an open one.
pub fn watch_request() -> Value {
    let registration = json!({
        "id": "specs",
        "method": "workspace/didChangeWatchedFiles",
        "registerOptions": {"watchers": [{"globPattern": "**/*.rules"}]},
    });
    let params = json!({"registrations": [registration]});
    json!({"id": "watch", "method": "client/registerCapability", "params": params})
}
