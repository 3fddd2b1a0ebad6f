use std::io::IsTerminal;

use korong::{ErrorKind, Match, Random, Turn, Viewer};

use crate::arguments::{GameArguments, Seed};
use crate::failure::{Failure, Outcome};
use crate::{input, output};

const HELP: &str = "Type a move; its verb can be left out. Also: moves, undo, board, rules, help, quit.";

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
enum Agent {
    /// Moves are read from standard input
    Human,
    /// Every legal move is as likely as any other
    Random,
}

#[derive(clap::Args)]
pub struct Play {
    #[command(flatten)]
    game: GameArguments,
    /// Who takes each seat; a list shorter than the seats repeats
    #[arg(long, value_name = "A,B", value_delimiter = ',', ignore_case = true)]
    agents: Vec<Agent>,
    /// Stops the game after this many moves
    #[arg(long, value_name = "N", default_value_t = 100_000)]
    max_moves: usize,
    #[command(flatten)]
    seed: Seed,
}

struct Table {
    played: Match,
    seats: Vec<Agent>,
    random: Random,
}

impl Play {
    pub fn run(self) -> Outcome {
        let played = self.game.start()?;
        let players = played.game().players();
        if self.agents.len() > players {
            return Err(Failure::Usage(format!("there are {} agents for {}", self.agents.len(), output::counted(players, "seat"))));
        }
        let default = |seat: usize| if seat == 0 || !std::io::stdin().is_terminal() { Agent::Human } else { Agent::Random };
        let seats = (0..players).map(|seat| self.agents.iter().cycle().nth(seat).copied().unwrap_or_else(|| default(seat))).collect();
        let mut table = Table { played, seats, random: self.seed.generator() };
        output::line(&format!("{}\n{HELP}", table.played.game().rules().title()))?;
        while table.played.position().turn() != Turn::Over && table.played.moves().len() < self.max_moves {
            if !table.take_turn()? {
                return Ok(output::line("The game is left unfinished.")?);
            }
        }
        output::line(&format!("\n{}", table.played.position().view(table.onlooker())?))?;
        Ok(output::line(&table.played.position().ending_rule().map_or("The game is left unfinished.".into(), |rule| format!("Ended by: {rule}")))?)
    }
}

impl Table {
    /// Whose eyes are on the screen between turns.
    fn onlooker(&self) -> Viewer {
        match Vec::from_iter((0..self.seats.len()).filter(|&seat| self.seats[seat] == Agent::Human))[..] {
            [] => Viewer::Referee,
            [only] => Viewer::Player(only),
            _ => Viewer::Spectator,
        }
    }

    fn is_human_turn(&self) -> bool {
        matches!(self.played.position().turn(), Turn::Player(player) if self.seats[player] == Agent::Human)
    }

    /// Gives whether to go on.
    fn take_turn(&mut self) -> Outcome<bool> {
        if self.is_human_turn() {
            return self.ask();
        }
        if let Some(chosen) = self.played.position().random_move(&mut self.random)? {
            self.played.play(chosen)?;
            self.announce()?;
        }
        Ok(true)
    }

    fn announce(&self) -> Outcome {
        Ok(self.played.history(self.onlooker()).next_back().map_or(Ok(()), |last| output::line(&format!("{}: {}", last.by, last.text)))?)
    }

    fn ask(&mut self) -> Outcome<bool> {
        let view = self.played.position().view(Viewer::Player(self.played.position().mover()))?;
        output::line(&format!("\n{view}"))?;
        while let Some(line) = input::next_line(&mut std::io::stdin().lock())? {
            let played = self.played.position().parse_loosely(&line).and_then(|chosen| self.played.play(chosen));
            match (played, line.to_lowercase().trim_start_matches(':')) {
                (Ok(()), _) => return self.announce().map(|()| true),
                (Err(error), _) if error.kind() == ErrorKind::Rules => return Err(error.into()),
                (_, "") => {}
                (_, "quit") => break,
                (_, "help" | "?") => output::line(HELP)?,
                (_, "board") => return Ok(true),
                (_, "moves") => output::line(&textwrap::fill(&view.moves.join("; "), output::WIDTH))?,
                (_, "rules") => output::line(&super::rules::rule_sheet(self.played.game()))?,
                (_, "undo") => {
                    while self.played.undo().is_some() && !self.is_human_turn() {}
                    return Ok(true);
                }
                (Err(error), _) => output::note(&error.summary()),
            }
        }
        Ok(false)
    }
}
