//! The screen on which a game is played.

mod drawing;
mod input;
#[cfg(test)]
mod tests;

use std::time::Duration;

use korong::{ErrorKind, View, Viewer};
use ratatui::Frame;
use ratatui::crossterm::event::Event;
use ratatui::layout::Rect;

use super::Screen;
use super::board::Board;
use crate::failure::{Failure, Outcome};
use crate::table::Table;
use crate::table::picking::{Pick, next_picks};

pub fn play(table: &mut Table) -> Outcome {
    super::show(&mut GameScreen::new(table)?)
}

struct GameScreen<'a> {
    table: &'a mut Table,
    board: Board,
    view: View,
    /// Who has the screen, where it is handed over.
    holder: Option<usize>,
    picked: Vec<String>,
    picks: Vec<Pick>,
    /// The picks that have no cell, as last drawn, and the one that Tab is on.
    buttons: Vec<(Rect, usize)>,
    button: Option<usize>,
    typed: String,
    message: String,
    /// How far the rules are scrolled, while they are shown.
    rules: Option<u16>,
    side_scroll: u16,
    is_resigning: bool,
}

impl<'a> GameScreen<'a> {
    fn new(table: &'a mut Table) -> Outcome<GameScreen<'a>> {
        let (view, (board, picked, picks, buttons, typed, message)) =
            (table.view(Viewer::Spectator)?, Default::default());
        let mut screen = GameScreen {
            table,
            board,
            view,
            holder: None,
            picked,
            picks,
            buttons,
            button: None,
            typed,
            message,
            rules: None,
            side_scroll: 0,
            is_resigning: false,
        };
        screen.refresh()?;
        screen.board.look_at(screen.view.cells.get(screen.view.cells.len() / 2).map(|cell| cell.name.clone()));
        Ok(screen)
    }

    /// The person who has to take the screen before anything more is shown.
    fn awaited(&self) -> Option<usize> {
        self.table.person_on_turn().filter(|&player| self.table.needs_handover() && self.holder != Some(player))
    }

    fn viewer(&self) -> Viewer {
        self.table.person_on_turn().filter(|_| self.awaited().is_none()).map_or(self.table.onlooker(), Viewer::Player)
    }

    fn refresh(&mut self) -> Outcome {
        self.view = self.table.view(self.viewer())?;
        self.picks = if self.table.person_on_turn().is_some() && self.awaited().is_none() {
            next_picks(self.table.played.position(), &self.picked)?
        } else {
            Vec::new()
        };
        self.button = None;
        Ok(())
    }

    /// Shows what has become of the game. What a person did wrong is a message, not a failure.
    fn settle(&mut self, outcome: Outcome) -> Outcome {
        match outcome {
            Err(Failure::Engine(error)) if error.kind() == ErrorKind::Usage => self.message = error.summary(),
            Err(Failure::Usage(message)) => self.message = message,
            other => {
                other?;
                self.picked.clear();
                self.board.look_at(self.table.last_cells().pop());
            }
        }
        self.refresh()
    }

    fn pick(&mut self, index: usize) -> Outcome {
        let Pick { label, completes, .. } = self.picks[index].clone();
        let Some(chosen) = completes else {
            self.picked.push(label);
            return self.refresh();
        };
        let outcome = self.table.play(chosen);
        self.settle(outcome)
    }

    fn pick_cell(&mut self, cell: &str) -> Outcome {
        let find = |picks: &[Pick]| picks.iter().position(|pick| pick.cells.iter().any(|own| own == cell));
        if find(&self.picks).is_none() && !std::mem::take(&mut self.picked).is_empty() {
            self.refresh()?;
        }
        match find(&self.picks) {
            Some(index) => self.pick(index),
            None if self.picks.is_empty() => Ok(()),
            None => {
                self.message = format!("No move starts at {cell}.");
                Ok(())
            }
        }
    }

    /// The legal moves that start as typed, with or without their verb.
    fn completions(&self) -> Vec<&String> {
        let typed = self.typed.trim_start().to_lowercase();
        let fits = |text: &&String| {
            [text.as_str(), text.split_once(' ').map_or("", |(_, rest)| rest)]
                .iter()
                .any(|form| form.to_lowercase().starts_with(&typed))
        };
        self.view.moves.iter().filter(fits).filter(|_| !self.picks.is_empty()).collect()
    }
}

impl Screen for GameScreen<'_> {
    fn draw(&mut self, frame: &mut Frame) {
        self.draw_screen(frame);
    }

    fn handle(&mut self, event: Event) -> Outcome<bool> {
        self.handle_event(event)
    }

    fn tick(&mut self) -> Outcome<bool> {
        let made = self.table.played.moves().len();
        let has_changed = self.table.advance(Duration::ZERO)?;
        if has_changed && (made != self.table.played.moves().len() || self.table.is_over()) {
            self.settle(Ok(()))?;
        }
        Ok(has_changed)
    }
}
