//! One file for each command.

mod bench;
mod check;
mod list;
mod perft;
mod play;
mod rules;
mod session;
mod test;
mod trace;

use crate::failure::Outcome;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Lists the bundled games
    List(list::List),
    /// Prints a game's description, options and source
    Rules(rules::ShowRules),
    /// Plays a game
    Play(play::Play),
    /// Finds mistakes in rules files, by reading them and by playing them
    Check(check::Check),
    /// Runs the tests of rules files, and compares their snapshots
    Test(test::Test),
    /// Prints each position of a game with its sorted moves, as stable text
    Trace(trace::Trace),
    /// Referees a game for a program: moves in, one JSON object a line out
    Session(session::Session),
    /// Counts the sequences of moves of one length
    Perft(perft::Perft),
    /// Times random games on one thread
    Bench(bench::Bench),
}

pub fn run(command: Command) -> Outcome {
    match command {
        Command::List(command) => command.run(),
        Command::Rules(command) => command.run(),
        Command::Play(command) => command.run(),
        Command::Check(command) => command.run(),
        Command::Test(command) => command.run(),
        Command::Trace(command) => command.run(),
        Command::Session(command) => command.run(),
        Command::Perft(command) => command.run(),
        Command::Bench(command) => command.run(),
    }
}
