//! The command line: one file per command. This is the only folder that prints or exits.

mod check;
mod completions;
mod console;
mod count;
mod explain;
mod fault;
mod fmt;
mod generate;
mod generating;
mod harness;
mod list;
mod lsp;
mod new;
mod package;
mod play;
mod process_group;
mod program;
mod protocol;
mod render;
mod run;
mod saving;
mod solving;
mod spec;
mod stress;
mod submission;
mod test;
mod testlib_logs;
mod validate;
mod verify;

use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};

use console::{Failure, Status};
use protocol::Protocol;

/// Write a grid puzzle's rules once; get a solver, a judge and a playable board.
#[derive(Parser)]
#[command(name = "qimen", version)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    Run(run::Run),
    Check(check::Check),
    Test(test::Test),
    Explain(explain::Explain),
    Count(count::Count),
    Verify(verify::Verify),
    Validate(validate::Validate),
    Generate(generate::Generate),
    Stress(stress::Stress),
    Package(package::Package),
    Play(play::Play),
    Render(render::Render),
    New(new::New),
    Fmt(fmt::Fmt),
    Lsp(lsp::Lsp),
    List(list::List),
    Completions(completions::Completions),
}

/// Runs the `qimen` program on this process's arguments.
pub fn main() -> ExitCode {
    let mut words: Vec<_> = std::env::args_os().collect();
    let protocol = Protocol::named(&words);
    if let Some(protocol) = protocol {
        protocol.respell(&mut words, &Cli::command());
    }
    let command = match Cli::try_parse_from(words) {
        Ok(cli) => cli.command,
        Err(error) => return report_usage(&error, protocol).into(),
    };
    let outcome = match command {
        Command::Run(command) => command.execute(),
        Command::Check(command) => command.execute(),
        Command::Test(command) => command.execute(),
        Command::Explain(command) => command.execute(),
        Command::Count(command) => command.execute(),
        Command::Verify(command) => command.execute(),
        Command::Validate(command) => command.execute(),
        Command::Generate(command) => command.execute(),
        Command::Stress(command) => command.execute(),
        Command::Package(command) => command.execute(),
        Command::Play(command) => command.execute(),
        Command::Render(command) => command.execute(),
        Command::New(command) => command.execute(),
        Command::Fmt(command) => command.execute(),
        Command::Lsp(command) => command.execute(),
        Command::List(command) => command.execute(),
        Command::Completions(command) => command.execute(),
    };
    outcome.unwrap_or_else(Failure::report).into()
}

/// Prints help, or what is wrong with the arguments. A judge must not blame that on the answer.
fn report_usage(error: &clap::Error, protocol: Option<Protocol>) -> Status {
    if error.use_stderr() && protocol == Some(Protocol::Testlib) {
        console::note(&format!("{} wrong arguments\n", Protocol::TESTLIB_FAIL));
    }
    let _ = error.print();
    match std::env::args_os().nth(1) {
        _ if !error.use_stderr() => Status::DONE,
        Some(command) if command == "verify" => Status::UNDECIDED,
        _ => Status::USAGE,
    }
}
