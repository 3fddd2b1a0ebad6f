//! What a page can ask for, and who may.

use std::collections::BTreeMap;

use korong::Bundled;

use super::Room;
use crate::failure::{Failure, Outcome};
use crate::seating::{Seating, is_saved_game};
use crate::table::picking::next_picks;

#[derive(serde::Deserialize)]
#[serde(tag = "do", rename_all = "snake_case")]
pub enum Action {
    /// The labels picked so far, on the scene of this version.
    Pick {
        picked: Vec<String>,
        version: u64,
    },
    Type {
        text: String,
    },
    Undo,
    Redo,
    Hint,
    Resign,
    /// The person on turn has the shared screen now.
    TakeOver,
    Start {
        game: Option<String>,
        options: BTreeMap<String, String>,
    },
}

fn refused(message: &str) -> Failure {
    Failure::Usage(message.into())
}

impl Room {
    /// Gives the labels that stay picked.
    pub fn act(&mut self, seat: Option<usize>, action: Action) -> Outcome<Vec<String>> {
        if let Action::Start { game, options } = action {
            return self.start_another(seat, game, options).map(|()| Vec::new());
        }
        let (actor, version) = (self.actor(seat).ok_or(refused("It is not your turn.")), self.version);
        let table = self.table.as_mut().ok_or(refused("No game is being played."))?;
        match action {
            Action::Pick { mut picked, version: seen } => {
                let (_, Some(label)) = (actor?, picked.pop().filter(|_| seen == version)) else {
                    return Ok(Vec::new());
                };
                let pick = next_picks(table.played.position(), &picked)?
                    .into_iter()
                    .find(|pick| pick.label == label)
                    .ok_or(refused("That cannot be picked."))?;
                let Some(chosen) = pick.completes else { return Ok([picked, vec![label]].concat()) };
                table.play(chosen)?;
            }
            Action::Type { text } => actor.and_then(|_| table.play(table.played.position().parse_loosely(&text)?))?,
            Action::Undo
                if seat.is_some()
                    && (table.resigned.is_some() || table.last_choice().map(|(_, mover)| mover) != seat) =>
            {
                return Err(refused("You can take back only your own move, before another person has moved."));
            }
            Action::Undo => table.undo()?,
            Action::Redo if seat.is_some() => return Err(refused("Play the move again yourself.")),
            Action::Redo => table.redo()?,
            Action::Hint => return actor.map(|_| table.ask_for_hint()).map(|()| Vec::new()),
            Action::Resign => table.resign(seat.map_or(actor, Ok)?, "resigns".into()),
            Action::TakeOver => self.holder = table.person_on_turn(),
            Action::Start { .. } => {}
        }
        (self.version, self.is_stuck) = (self.version + 1, false);
        self.notice.clear();
        Ok(Vec::new())
    }

    /// A page can name a bundled game, and never a file.
    fn start_another(
        &mut self,
        seat: Option<usize>,
        game: Option<String>,
        options: BTreeMap<String, String>,
    ) -> Outcome {
        if seat.is_some() || game.as_ref().is_some_and(|name| !Bundled::playable().contains(&name.as_str())) {
            return Err(refused("That game cannot be started from here."));
        }
        let mut seating = Seating { game: game.clone().or(self.seating.game.clone()), ..self.seating.clone() };
        (seating.setup.options, seating.setup.after) = (options.into_iter().collect(), String::new());
        let name = seating.game.clone().filter(|name| !is_saved_game(name)).ok_or(refused("Pick a game."))?;
        let table = seating.table(&name, self.company())?;
        self.watched.retain(|_| game.is_none());
        (self.seating, self.version) = (seating, self.version + 1);
        self.seat(table);
        Ok(())
    }

    pub fn download(&self) -> Outcome<String> {
        let table = self.table.as_ref().filter(|table| {
            !table.game().has_secrets()
                || table.resigned.is_some()
                || table.played.position().moves().is_ok_and(|moves| moves.is_empty())
        });
        let mut record = table.ok_or(refused("A game with secrets can be downloaded once it is over."))?.record();
        record.players.iter_mut().filter(|name| name.starts_with("exec:")).for_each(|name| *name = "exec".into());
        Ok(record.to_toml())
    }
}
