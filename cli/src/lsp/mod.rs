//! The language server, on standard input and output.

mod answers;
mod lines;
mod workspace;

use korong::workbench::Thoroughness;
use lsp_server::{Connection, ErrorCode, Message, Notification, Request, Response};
use serde_json::{Value, json};

use self::workspace::Workspace;
use crate::failure::{Failure, Outcome};

fn broken(error: impl std::fmt::Display) -> Failure {
    Failure::Fault(format!("the connection to the editor failed: {error}"))
}

pub fn serve() -> Outcome {
    let (connection, threads) = Connection::stdio();
    let capabilities = json!({
        "textDocumentSync": { "openClose": true, "change": 1, "save": true },
        "hoverProvider": true,
        "definitionProvider": true,
        "completionProvider": {},
        "documentFormattingProvider": true,
        "semanticTokensProvider": { "full": true, "legend": { "tokenTypes": answers::TOKEN_TYPES, "tokenModifiers": [] } },
    });
    connection.initialize(capabilities).map_err(broken)?;
    let mut workspace = Workspace::default();
    for message in &connection.receiver {
        let replies = match message {
            Message::Request(request) if connection.handle_shutdown(&request).map_err(broken)? => break,
            Message::Request(request) => vec![respond(&mut workspace, request).into()],
            Message::Notification(notification) => take_note(&mut workspace, &notification),
            Message::Response(_) => Vec::new(),
        };
        replies.into_iter().try_for_each(|reply| connection.sender.send(reply)).map_err(broken)?;
    }
    drop(connection);
    threads.join().map_err(broken)
}

fn uri(parameters: &Value) -> &str {
    parameters["textDocument"]["uri"].as_str().unwrap_or_default()
}

fn respond(workspace: &mut Workspace, Request { id, method, params }: Request) -> Response {
    let answer = match method.as_str() {
        "textDocument/hover" => answers::hover,
        "textDocument/definition" => answers::definition,
        "textDocument/completion" => answers::completion,
        "textDocument/formatting" => answers::formatting,
        "textDocument/semanticTokens/full" => answers::semantic_tokens,
        _ => return Response::new_err(id, ErrorCode::MethodNotFound as i32, format!("{method} is not offered")),
    };
    let result = workspace.analyse(uri(&params)).and_then(|analysis| answer(workspace, &analysis, &params["position"]));
    Response::new_ok(id, result)
}

fn take_note(workspace: &mut Workspace, Notification { method, params }: &Notification) -> Vec<Message> {
    let (own, publish) = (uri(params), |uri: &str, diagnostics| {
        Notification::new("textDocument/publishDiagnostics".into(), json!({ "uri": uri, "diagnostics": diagnostics }))
            .into()
    });
    let mut replies = Vec::new();
    match method.as_str() {
        "textDocument/didOpen" => workspace.set(own, params["textDocument"]["text"].as_str()),
        "textDocument/didChange" => {
            workspace.set(own, params["contentChanges"].as_array().and_then(|changes| changes.last()?["text"].as_str()))
        }
        "textDocument/didClose" => {
            workspace.set(own, None);
            replies.push(publish(own, Vec::new()));
        }
        "textDocument/didSave" => {}
        _ => return replies,
    }
    // Any open file may build on the one that changed. Playing takes too long for every keystroke.
    for uri in workspace.uris() {
        let Some(analysis) =
            workspace.analyse(&uri).filter(|analysis| uri == own || workspace.is_among(own, analysis.sources()))
        else {
            continue;
        };
        let thoroughness =
            if uri == own && method == "textDocument/didSave" { Thoroughness::Quick } else { Thoroughness::Load };
        replies.push(publish(&uri, answers::diagnostics(workspace, &analysis, thoroughness)));
    }
    replies
}
