//! The `korong` command.

mod arguments;
mod commands;
mod failure;
mod files;
mod input;
mod lsp;
mod output;
mod protocol;

use std::process::ExitCode;

use clap::Parser;

fn main() -> ExitCode {
    match commands::run(arguments::Arguments::parse().command) {
        Ok(()) => ExitCode::SUCCESS,
        Err(failure) => failure.report(),
    }
}
