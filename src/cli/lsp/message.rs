//! JSON-RPC messages, in the frames of the protocol.

use std::io::{self, BufRead, Read, Write};

use serde::Deserialize;
use serde_json::{Value, json};

use crate::diagnostic::Source;

/// The most bytes in one line of a header.
const MAX_HEADER: u64 = 4096;

pub enum Message {
    Request {
        id: Value,
        method: String,
        params: Value,
    },
    Notification {
        method: String,
        params: Value,
    },
    /// To a request of ours, of which none waits for its answer.
    Response,
    /// It gets an error. That is for a request with this `id`, if one could be made out.
    Malformed {
        id: Value,
        refusal: Refusal,
    },
}

/// Why a request has no answer.
pub struct Refusal(pub ErrorCode, pub String);

#[derive(Clone, Copy)]
pub enum ErrorCode {
    ParseError = -32700,
    InvalidRequest = -32600,
    MethodNotFound = -32601,
    InvalidParams = -32602,
    ServerNotInitialized = -32002,
    RequestFailed = -32803,
}

impl Message {
    /// What the next frame holds, which is nothing at the end of the input.
    pub fn read(input: &mut impl BufRead) -> io::Result<Vec<Self>> {
        let Some(body) = frame(input)? else { return Ok(Vec::new()) };
        let why = match serde_json::from_slice(&body) {
            Ok(value) => return Ok(vec![Self::of(value)]),
            Err(why) => Refusal(ErrorCode::ParseError, why.to_string()),
        };
        // A change must not be lost even so, or later edits would land in the wrong places.
        let mended = serde_json::from_str(&without_surrogates(&body)).map(Self::of);
        Ok(match mended {
            Ok(Self::Request { id, .. }) => vec![Self::Malformed { id, refusal: why }],
            Ok(note @ Self::Notification { .. }) => {
                vec![Self::Malformed { id: Value::Null, refusal: why }, note]
            }
            _ => vec![Self::Malformed { id: Value::Null, refusal: why }],
        })
    }

    fn of(mut value: Value) -> Self {
        let is_response = ["result", "error"].iter().any(|key| value.get(key).is_some());
        let mut take = |key| value.get_mut(key).map(Value::take);
        match (take("id"), take("method"), take("params").unwrap_or_default()) {
            (Some(id), Some(Value::String(method)), params) => Self::Request { id, method, params },
            (None, Some(Value::String(method)), params) => Self::Notification { method, params },
            (_, None, _) if is_response => Self::Response,
            (id, ..) => Self::Malformed {
                id: id.unwrap_or_default(),
                refusal: Refusal(ErrorCode::InvalidRequest, "the message names no method".into()),
            },
        }
    }
}

/// The body that follows the next header.
fn frame(input: &mut impl BufRead) -> io::Result<Option<Vec<u8>>> {
    let invalid = |why: &str| io::Error::new(io::ErrorKind::InvalidData, why);
    let (mut line, mut length) = (String::new(), None);
    while line != "\r\n" {
        line.clear();
        if input.take(MAX_HEADER).read_line(&mut line)? == 0 {
            return Ok(None);
        }
        match line.split_once(':') {
            Some((name, value)) if name.eq_ignore_ascii_case("Content-Length") => {
                length = value.trim().parse().ok().filter(|&it| it <= Source::MAX_BYTES);
            }
            None if line != "\r\n" => return Err(invalid("a header is malformed")),
            _ => {}
        }
    }
    let mut body = vec![0; length.ok_or_else(|| invalid("the length is missing or too large"))?];
    input.read_exact(&mut body).map(|()| Some(body))
}

/// An editor escapes half of a surrogate pair as `\ud83d`, which is no character. U+FFFD is as long.
fn without_surrogates(body: &[u8]) -> String {
    let mut text = String::from_utf8_lossy(body).into_owned();
    let lower = text.to_ascii_lowercase();
    for (at, _) in lower.match_indices("\\ud") {
        let code = lower.get(at + 2..at + 6).and_then(|it| u16::from_str_radix(it, 16).ok());
        if code.is_some_and(|code| code >= 0xd800) {
            text.replace_range(at..at + 6, "\\ufffd");
        }
    }
    text
}

/// The parameter at a path such as `/context/only`. Nothing else is read, so a value that a later
/// version of the protocol adds elsewhere does no harm.
pub fn parameter<'v, T: Deserialize<'v>>(params: &'v Value, path: &str) -> Result<T, Refusal> {
    T::deserialize(params.pointer(path).unwrap_or(&Value::Null))
        .map_err(|why| Refusal(ErrorCode::InvalidParams, format!("{path}: {why}")))
}

/// The items of a list, or none if it is no list.
pub fn items(list: &Value) -> &[Value] {
    list.as_array().map_or(&[], Vec::as_slice)
}

pub fn reply(id: Value, result: Result<Value, Refusal>) -> io::Result<()> {
    let mut message = json!({"id": id});
    match result {
        Ok(result) => message["result"] = result,
        Err(Refusal(code, why)) => message["error"] = json!({"code": code as i32, "message": why}),
    }
    send(message)
}

pub fn send(mut message: Value) -> io::Result<()> {
    message["jsonrpc"] = "2.0".into();
    let (text, mut output) = (message.to_string(), io::stdout().lock());
    write!(output, "Content-Length: {}\r\n\r\n{text}", text.len())?;
    output.flush()
}
