//! The language server. The answers come from `editor`; this folder speaks the protocol.

mod answers;
mod capabilities;
mod message;
mod server;
mod translation;
mod uri;
mod workspace;

use std::sync::mpsc::{self, Sender};
use std::{io, thread};

use clap::Args;

use super::console::{Failure, Outcome, Status};
use message::{Message, reply};
use server::{Event, Server};

/// Start the language server for an editor, on standard input and output
#[derive(Args)]
#[command(after_help = "Example, in an editor's settings:\n  qimen lsp")]
pub struct Lsp {
    /// Some editors always pass this
    #[arg(long, hide = true)]
    stdio: bool,
}

impl Lsp {
    pub fn execute(self) -> Outcome {
        let (sender, events) = mpsc::channel();
        let mut server = Server::new(sender.clone());
        thread::spawn(move || listen(&sender));
        loop {
            // Of several changes that have come meanwhile, only the last is worth checking.
            let event = match events.try_recv() {
                Ok(event) => event,
                Err(_) => {
                    server.publish()?;
                    events.recv().unwrap_or(Event::End(Ok(())))
                }
            };
            match event {
                Event::Read(Message::Request { id, method, params }) => {
                    server.publish()?;
                    reply(id, server.answer(&method, &params))?;
                }
                Event::Read(Message::Notification { method, params }) if method != "exit" => {
                    server.hear(&method, &params)?
                }
                Event::Read(Message::Response) => {}
                Event::Read(Message::Malformed { id, refusal }) => reply(id, Err(refusal))?,
                Event::Read(Message::Notification { .. }) | Event::End(Ok(())) => {
                    server.publish()?;
                    return Ok(if server.is_shut_down() { Status::DONE } else { Status::MISTAKE });
                }
                Event::End(Err(error)) => {
                    let why = format!("this is not the language server protocol: {error}");
                    return Err(Failure::Refusal(Status::MISTAKE, why));
                }
                Event::Failed(failure) => server.mark(*failure),
            }
        }
    }
}

/// Hands on the messages of standard input, until it ends or has no frames.
fn listen(events: &Sender<Event>) {
    let mut input = io::stdin().lock();
    let end = loop {
        match Message::read(&mut input) {
            Ok(messages) if !messages.is_empty() => {
                messages.into_iter().for_each(|it| drop(events.send(Event::Read(it))))
            }
            end => break end.map(drop),
        }
    };
    let _ = events.send(Event::End(end));
}
