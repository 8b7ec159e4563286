use lsp_types::*;

use super::translation::{TOKEN_MODIFIERS, TOKEN_TYPES};

/// What the client can take.
#[derive(Default)]
pub struct Client {
    pub reads_markdown: bool,
    pub nests_symbols: bool,
}

impl Client {
    pub fn new(capabilities: &ClientCapabilities) -> Self {
        let documents = capabilities.text_document.as_ref();
        let formats = documents.and_then(|it| it.hover.as_ref()?.content_format.as_ref());
        let nests = documents
            .and_then(|it| it.document_symbol.as_ref()?.hierarchical_document_symbol_support);
        Self {
            reads_markdown: formats.is_none_or(|it| it.contains(&MarkupKind::Markdown)),
            nests_symbols: nests == Some(true),
        }
    }
}

pub fn introduction() -> InitializeResult {
    let sync = TextDocumentSyncOptions {
        open_close: Some(true),
        change: Some(TextDocumentSyncKind::INCREMENTAL),
        save: Some(TextDocumentSyncSaveOptions::Supported(true)),
        ..Default::default()
    };
    let tokens = SemanticTokensOptions {
        legend: SemanticTokensLegend {
            token_types: TOKEN_TYPES.into(),
            token_modifiers: TOKEN_MODIFIERS.into(),
        },
        full: Some(SemanticTokensFullOptions::Bool(true)),
        ..Default::default()
    };
    let triggers = Some([".", "\"", "{"].map(String::from).into());
    let rename = RenameOptions {
        prepare_provider: Some(true),
        work_done_progress_options: Default::default(),
    };
    let actions = CodeActionOptions {
        code_action_kinds: Some(vec![CodeActionKind::QUICKFIX]),
        ..Default::default()
    };
    let capabilities = ServerCapabilities {
        text_document_sync: Some(sync.into()),
        hover_provider: Some(true.into()),
        completion_provider: Some(CompletionOptions {
            trigger_characters: triggers,
            ..Default::default()
        }),
        definition_provider: Some(OneOf::Left(true)),
        references_provider: Some(OneOf::Left(true)),
        rename_provider: Some(OneOf::Right(rename)),
        document_symbol_provider: Some(OneOf::Left(true)),
        code_action_provider: Some(actions.into()),
        document_formatting_provider: Some(OneOf::Left(true)),
        semantic_tokens_provider: Some(tokens.into()),
        ..Default::default()
    };
    let server_info =
        Some(ServerInfo { name: "qimen".into(), version: Some(env!("CARGO_PKG_VERSION").into()) });
    InitializeResult { capabilities, server_info }
}
