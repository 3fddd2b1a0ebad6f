//! A game among people and bots, whatever it is shown on.

mod bots;
mod effect;
pub mod picking;
mod saving;

use std::time::Duration;

use korong::agents::AgentError;
use korong::{Game, Match, Move, Random, Turn, View, Viewer};
use rand::{Rng, SeedableRng};

use self::bots::{Bots, Purpose};
pub use self::effect::Effect;
pub use self::saving::Saver;
use crate::agents::AgentName;
use crate::failure::{Failure, Outcome};
use crate::record::Record;

pub struct Table {
    pub played: Match,
    pub seats: Vec<AgentName>,
    /// Who gave the game up, and how.
    pub resigned: Option<(usize, String)>,
    pub saver: Saver,
    /// Why the game could not be saved, if it could not.
    pub save_failure: Option<String>,
    /// Whether a person's only move is made for them.
    pub plays_forced_moves: bool,
    pub most_moves: usize,
    /// The move that was suggested to the player on turn.
    pub hint: Option<Move>,
    /// Moves that were taken back, the next one last.
    undone: Vec<Move>,
    /// For each move, whether a person had a choice in it, and what it did.
    notes: Vec<(bool, Effect)>,
    bots: Bots,
    dice: Random,
}

impl Table {
    pub fn new(start: &Match, agents: &[AgentName], seed: u64, patience: Duration, saver: Saver) -> Outcome<Table> {
        let seats: Vec<AgentName> = agents.iter().cycle().take(start.game().players()).cloned().collect();
        let (mut dice, played) = (Random::seed_from_u64(seed), Match::new(start.game())?);
        let bots = Bots::new(&seats, dice.next_u64(), patience);
        let (undone, notes) = Default::default();
        let mut table = Table {
            played,
            seats,
            resigned: None,
            saver,
            save_failure: None,
            plays_forced_moves: true,
            most_moves: usize::MAX,
            hint: None,
            undone,
            notes,
            bots,
            dice,
        };
        // Only the end of a long game is ever shown.
        let first_shown = start.moves().len().saturating_sub(200);
        start.moves().enumerate().try_for_each(|(index, chosen)| table.record_move(chosen, index >= first_shown))?;
        Ok(table)
    }

    pub fn game(&self) -> &Game {
        self.played.game()
    }

    pub fn is_over(&self) -> bool {
        self.resigned.is_some()
            || self.played.position().turn() == Turn::Over
            || self.played.moves().len() >= self.most_moves
    }

    pub fn people(&self) -> Vec<usize> {
        (0..self.seats.len()).filter(|&seat| self.seats[seat].is_human()).collect()
    }

    /// The person whose turn it is.
    pub fn person_on_turn(&self) -> Option<usize> {
        match self.played.position().turn() {
            Turn::Player(player) if self.seats[player].is_human() && !self.is_over() => Some(player),
            _ => None,
        }
    }

    /// Whose eyes are on a screen that all the people share.
    pub fn onlooker(&self) -> Viewer {
        match self.people()[..] {
            [] => Viewer::Referee,
            [only] => Viewer::Player(only),
            _ => Viewer::Spectator,
        }
    }

    /// Whether people who share a screen have to hand it over between their turns.
    pub fn needs_handover(&self) -> bool {
        self.game().has_secrets() && self.people().len() > 1
    }

    /// Once the game is over, there are no secrets.
    pub fn view(&self, viewer: Viewer) -> Outcome<View> {
        let is_settled = self.resigned.is_some() || self.played.position().turn() == Turn::Over;
        Ok(self.played.position().view(if is_settled { Viewer::Referee } else { viewer })?)
    }

    pub fn status(&self, view: &View) -> String {
        match (&self.resigned, view.turn) {
            (Some((player, how)), _) => format!("{} {how}.", self.game().player_name(*player)),
            (None, Turn::Over) => view.status(),
            _ if self.is_over() => "The game is left unfinished.".into(),
            (None, Turn::Player(player)) if !self.seats[player].is_human() => {
                format!("{} is thinking…", self.game().player_name(player))
            }
            _ => view.status(),
        }
    }

    /// Up to `count` of the last moves with their numbers, the latest first.
    pub fn recent_moves(&self, viewer: Viewer, count: usize) -> Vec<String> {
        let moves = self.played.history(viewer).zip(&self.notes).enumerate().rev().take(count);
        let lines = moves.map(|(index, (seen, (_, Effect { lost, .. })))| {
            let taken = if lost.is_empty() { String::new() } else { format!(" (− {})", lost.join(", ")) };
            format!("{}. {}: {}{taken}", index + 1, seen.by, seen.text)
        });
        lines.collect()
    }

    /// The cells that the last turn changed, with the latest arrival last.
    pub fn last_cells(&self) -> Vec<String> {
        let last = self.played.movers().next_back();
        let turn = self.played.movers().rev().take_while(|&mover| Some(mover) == last).take(4).count();
        self.notes[self.notes.len() - turn..].iter().flat_map(|(_, effect)| effect.changed.clone()).collect()
    }

    fn record_move(&mut self, chosen: Move, will_be_shown: bool) -> Outcome {
        let view =
            |played: &Match| will_be_shown.then(|| played.position().view_of_board(Viewer::Spectator).ok()).flatten();
        let (was_a_choice, before) = (self.has_choice()?, view(&self.played));
        self.played.play(chosen)?;
        let effect = before.zip(view(&self.played)).map(|(before, after)| Effect::between(&before, &after));
        self.notes.push((was_a_choice, effect.unwrap_or_default()));
        Ok(())
    }

    fn has_choice(&self) -> Outcome<bool> {
        Ok(self.person_on_turn().is_some() && (!self.plays_forced_moves || self.played.position().perft(1)? > 1))
    }

    pub fn play(&mut self, chosen: Move) -> Outcome {
        self.record_move(chosen, true)?;
        if self.undone.pop() != Some(chosen) {
            self.undone.clear();
        }
        self.changed();
        Ok(())
    }

    fn changed(&mut self) {
        self.bots.stop();
        self.hint = None;
        self.save_failure = self.save().err().map(|failure| failure.to_string());
    }

    pub fn record(&self) -> Record {
        let mut record = Record::of(&self.played, &Vec::from_iter(self.seats.iter().map(|seat| seat.text.clone())));
        record.resigned = self.resigned.as_ref().map(|(player, _)| player + 1);
        record
    }

    pub fn save(&mut self) -> Outcome {
        if self.saver.is_wanted() { self.saver.write(&self.record().to_toml()) } else { Ok(()) }
    }

    /// The index of the last move in which a person had a choice, and that person.
    pub fn last_choice(&self) -> Option<(usize, usize)> {
        self.notes
            .iter()
            .zip(self.played.movers())
            .enumerate()
            .rev()
            .find(|(_, ((was_a_choice, _), _))| *was_a_choice)
            .map(|(index, (_, mover))| (index, mover))
    }

    /// Goes back to the last choice that a person had.
    pub fn undo(&mut self) -> Outcome {
        if self.game().has_secrets() {
            return Err(Failure::Usage(
                "a move cannot be taken back in a game with secrets, because it may have shown one".into(),
            ));
        }
        if self.resigned.take().is_none() {
            let (index, _) = self.last_choice().ok_or(Failure::Usage("there is no move to take back".into()))?;
            self.undone.extend((index..self.notes.len()).filter_map(|_| self.played.undo()));
            self.notes.truncate(index);
        }
        self.changed();
        Ok(())
    }

    /// Plays again what the last undo took back.
    pub fn redo(&mut self) -> Outcome {
        let mut next = Some(*self.undone.last().ok_or(Failure::Usage("there is no move to play again".into()))?);
        while let Some(chosen) = next {
            self.play(chosen)?;
            let is_a_choice = self.has_choice()?;
            next = self.undone.last().copied().filter(|_| !is_a_choice);
        }
        Ok(())
    }

    pub fn resign(&mut self, player: usize, how: String) {
        if !self.is_over() {
            self.resigned = Some((player, how));
            self.changed();
        }
    }

    /// Has a move looked for, from what the person on turn knows. It turns up in `hint`.
    pub fn ask_for_hint(&mut self) {
        if self.person_on_turn().is_some() {
            self.bots.think(&self.played, Purpose::Hint);
        }
    }

    /// Does the next thing that needs no person, and waits up to `patience` for a bot. Says whether
    /// anything changed.
    pub fn advance(&mut self, patience: Duration) -> Outcome<bool> {
        if self.is_over() {
            return Ok(false);
        }
        let position = self.played.position();
        let is_forced = self.person_on_turn().is_some() && self.plays_forced_moves && position.perft(1)? == 1;
        // That a secret was the only choice could give it away, so people make those themselves.
        if position.turn() == Turn::Chance || is_forced && !self.game().has_secrets() {
            let chosen = position.random_move(&mut self.dice)?;
            return chosen.map_or(Ok(false), |chosen| self.play(chosen).map(|()| true));
        }
        let mover = position.mover();
        if self.person_on_turn().is_none() {
            self.bots.think(&self.played, Purpose::Move);
        }
        match self.bots.answer(patience) {
            None => return Ok(false),
            Some((Purpose::Hint, Ok(chosen))) => self.hint = Some(chosen),
            Some((Purpose::Move, Ok(chosen))) => self.play(chosen)?,
            Some((_, Err(AgentError::Forfeit(reason)))) => self.resign(mover, format!("forfeits: {reason}")),
            Some((_, Err(AgentError::Rules(error)))) => return Err(error.into()),
        }
        Ok(true)
    }
}
