//! Play by lines of text, for pipes and screen readers.

use std::time::Duration;

use korong::{ErrorKind, Viewer};

use crate::failure::{Failure, Outcome};
use crate::table::Table;
use crate::{input, output, rule_sheet};

const HELP: &str = "Type a move; its verb can be left out. Also: moves, hint, undo, redo, board, rules, resign, quit.";
const WAIT: Duration = Duration::from_millis(200);

pub fn play(table: &mut Table) -> Outcome {
    table.plays_forced_moves = false;
    output::line(&format!("{}\n{HELP}", table.game().rules().title()))?;
    while !table.is_over() {
        let made = table.played.moves().len();
        match table.person_on_turn() {
            Some(player) if !ask(table, player)? => return Ok(output::line("The game is left unfinished.")?),
            Some(_) => {}
            None => _ = table.advance(WAIT)?,
        }
        for line in table.recent_moves(table.onlooker(), table.played.moves().len().saturating_sub(made)).iter().rev() {
            output::line(line)?;
        }
        table.save_failure.take().map_or(Ok(()), |failure| Err(Failure::Fault(failure)))?;
    }
    let view = table.view(table.onlooker())?;
    let ending = table.played.position().ending_rule().map(|rule| format!("Ended by: {rule}"));
    let lines = [
        vec![String::new()],
        view.board_text(view.labels()),
        vec![String::new()],
        view.summary(),
        vec![table.status(&view)],
        Vec::from_iter(ending),
    ];
    Ok(output::line(&lines.concat().join("\n"))?)
}

/// Reads lines until one changes something, and gives whether to go on.
fn ask(table: &mut Table, player: usize) -> Outcome<bool> {
    let view = table.view(Viewer::Player(player))?;
    output::line(&format!("\n{view}"))?;
    while let Some(line) = input::next_line(&mut std::io::stdin().lock())? {
        let parsed = table.played.position().parse_loosely(&line);
        let done = match (parsed, line.to_lowercase().trim_start_matches(':')) {
            (Ok(chosen), _) => table.play(chosen),
            (_, "quit") => break,
            (_, "undo") => table.undo(),
            (_, "redo") => table.redo(),
            (_, "resign") => {
                table.resign(player, "resigns".into());
                Ok(())
            }
            (_, "board") => Ok(()),
            (Err(error), word) => {
                match word {
                    "" => {}
                    "help" | "?" => output::line(HELP)?,
                    "moves" => output::line(&textwrap::fill(&view.moves.join("; "), output::WIDTH))?,
                    "rules" => output::line(&rule_sheet::text(table.game(), output::WIDTH))?,
                    "hint" => output::line(&hint(table)?)?,
                    _ => output::note(&error.summary()),
                }
                continue;
            }
        };
        match done {
            Err(Failure::Engine(error)) if error.kind() == ErrorKind::Usage => output::note(&error.summary()),
            Err(Failure::Usage(message)) => output::note(&message),
            done => return done.map(|()| true),
        }
    }
    Ok(false)
}

fn hint(table: &mut Table) -> Outcome<String> {
    table.ask_for_hint();
    loop {
        match table.hint {
            Some(chosen) => return Ok(format!("Try {}.", table.game().text(chosen))),
            None => table.advance(WAIT)?,
        };
    }
}
