//! The `korong` command.

mod agents;
mod arguments;
mod commands;
mod failure;
mod files;
mod input;
mod jobs;
mod lsp;
mod output;
mod outside;
mod protocol;
mod record;
mod report;

use std::process::ExitCode;

use clap::Parser;

fn main() -> ExitCode {
    match commands::run(arguments::Arguments::parse().command) {
        Ok(()) => ExitCode::SUCCESS,
        Err(failure) => failure.report(),
    }
}
