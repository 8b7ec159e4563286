//! The language server. The answers come from `editor`; this folder speaks the protocol.

mod answers;
mod capabilities;
mod server;
mod translation;
mod workspace;

use std::sync::mpsc;
use std::{io, thread};

use clap::Args;
use lsp_server::Message;

use super::console::{Failure, Outcome, Status};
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
        thread::spawn(move || {
            let (mut input, mut goes_on) = (io::stdin().lock(), true);
            while goes_on {
                let message = Message::read(&mut input);
                goes_on = matches!(message, Ok(Some(_)));
                goes_on &= sender.send(Event::Read(message)).is_ok();
            }
        });
        loop {
            // Of several changes that have come meanwhile, only the last is worth checking.
            let event = match events.try_recv() {
                Ok(event) => event,
                Err(_) => {
                    server.publish()?;
                    events.recv().unwrap_or(Event::Read(Ok(None)))
                }
            };
            match event {
                Event::Read(Ok(Some(Message::Request(request)))) => server.answer(request)?,
                Event::Read(Ok(Some(Message::Notification(note)))) if note.method != "exit" => {
                    server.hear(note)
                }
                Event::Read(Ok(Some(Message::Response(_)))) => {}
                Event::Read(Ok(_)) => {
                    server.publish()?;
                    return Ok(if server.is_shut_down() { Status::DONE } else { Status::MISTAKE });
                }
                Event::Read(Err(error)) => {
                    let why = format!("this is not the language server protocol: {error}");
                    return Err(Failure::Refusal(Status::MISTAKE, why));
                }
                Event::Failed(failure) => server.mark(*failure),
            }
        }
    }
}
