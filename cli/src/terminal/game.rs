//! The screen on which a game is played.

use std::time::Duration;

use korong::{ErrorKind, View, Viewer};
use ratatui::Frame;
use ratatui::crossterm::event::{Event, KeyCode, KeyEvent, KeyModifiers, MouseButton, MouseEventKind};
use ratatui::layout::{Constraint, Layout, Position, Rect};
use ratatui::style::{Modifier, Style, Stylize};
use ratatui::text::Line;
use ratatui::widgets::{Paragraph, Wrap};
use unicode_width::UnicodeWidthStr;

use super::Screen;
use super::board::{Board, Marks};
use super::panels::Panels;
use crate::failure::{Failure, Outcome};
use crate::rule_sheet;
use crate::table::picking::{Pick, next_picks};
use crate::table::{Saver, Table};

const KEYS: &str = "F1 rules  F2 hint  ^Z undo  ^Y redo  ^S save  ^R resign  Esc back  ^C quit";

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

    fn complete(&mut self) {
        let Some(shared) = self.completions().into_iter().cloned().reduce(|shared, text| {
            shared.chars().zip(text.chars()).take_while(|(a, b)| a == b).map(|(a, _)| a).collect()
        }) else {
            return;
        };
        if shared.len() >= self.typed.trim_start().len() {
            self.typed = shared;
        }
    }

    fn enter(&mut self) -> Outcome<bool> {
        let typed = std::mem::take(&mut self.typed);
        if typed.trim().is_empty() {
            match (self.button, self.board.cursor.clone()) {
                (Some(index), _) => self.pick(index)?,
                (None, Some(cell)) => self.pick_cell(&cell)?,
                (None, None) => {}
            }
            return Ok(true);
        }
        let outcome = match (self.table.played.position().parse_loosely(&typed), typed.trim().to_lowercase().as_str()) {
            (Ok(chosen), _) if !self.picks.is_empty() => self.table.play(chosen),
            (_, "quit") => return Ok(false),
            (_, word @ ("undo" | "redo" | "hint" | "rules" | "help" | "save" | "resign")) => {
                return self.command(word).map(|()| true);
            }
            (Err(error), _) if !self.picks.is_empty() => Err(error.into()),
            _ => Err(Failure::Usage("It is not your turn.".into())),
        };
        self.settle(outcome).map(|()| true)
    }

    fn command(&mut self, word: &str) -> Outcome {
        let outcome = match word {
            "undo" => self.table.undo(),
            "redo" => self.table.redo(),
            "hint" => {
                self.table.ask_for_hint();
                Ok(())
            }
            "save" => self.save(),
            "resign" => {
                self.is_resigning = self.table.person_on_turn().is_some();
                self.message = if self.is_resigning {
                    "Resign? Press y to give the game up."
                } else {
                    "You can resign on your turn."
                }
                .into();
                Ok(())
            }
            _ => {
                self.rules = Some(0);
                Ok(())
            }
        };
        self.settle(outcome)
    }

    /// If the usual file cannot be written, this tries a new one in the working folder.
    fn save(&mut self) -> Outcome {
        if !self.table.saver.is_wanted() || self.table.save().is_err() {
            self.table.saver = Saver::Numbered("game".into());
        }
        self.table.save_failure = self.table.save().err().map(|failure| failure.to_string());
        self.message = self
            .table
            .saver
            .path()
            .map(|path| format!("Saved after every move, as {}", korong::printable(&path.to_string_lossy())))
            .unwrap_or_default();
        Ok(())
    }

    fn key(&mut self, KeyEvent { code, modifiers, .. }: KeyEvent) -> Outcome<bool> {
        self.message.clear();
        if let (true, Some(player)) = (std::mem::take(&mut self.is_resigning), self.table.person_on_turn()) {
            if code == KeyCode::Char('y') {
                self.table.resign(player, "resigns".into());
            }
            return self.refresh().map(|()| true);
        }
        let way = match (code, modifiers.contains(KeyModifiers::CONTROL)) {
            (KeyCode::Enter, _) => return self.enter(),
            (KeyCode::Up, _) => (-1, 0),
            (KeyCode::Down, _) => (1, 0),
            (KeyCode::Left, _) => (0, -1),
            (KeyCode::Right, _) => (0, 1),
            (other, has_control) => return self.plain_key(other, has_control).map(|()| true),
        };
        self.button = None;
        self.board.step_cursor(way, self.picks.get(self.picks.len() / 2).and_then(|pick| pick.cells.first().cloned()));
        Ok(true)
    }

    fn plain_key(&mut self, code: KeyCode, has_control: bool) -> Outcome {
        match (code, has_control) {
            (KeyCode::F(1), _) => self.command("rules")?,
            (KeyCode::F(2), _) => self.command("hint")?,
            (KeyCode::Char('z'), true) => self.command("undo")?,
            (KeyCode::Char('y'), true) => self.command("redo")?,
            (KeyCode::Char('s'), true) => self.command("save")?,
            (KeyCode::Char('r'), true) => self.command("resign")?,
            (KeyCode::Char(letter), false) if self.typed.len() < 200 && !letter.is_control() => self.typed.push(letter),
            (KeyCode::Backspace, _) if !self.typed.is_empty() => _ = self.typed.pop(),
            (KeyCode::Esc, _) if !self.typed.is_empty() => self.typed.clear(),
            (KeyCode::Esc | KeyCode::Backspace, _) => self.picked.pop().map_or(Ok(()), |_| self.refresh())?,
            (KeyCode::Tab, _) if !self.typed.is_empty() => self.complete(),
            (KeyCode::Tab, _) => {
                let mut others = (0..self.picks.len()).filter(|&index| self.picks[index].cells.is_empty());
                self.button = others.clone().find(|&index| Some(index) > self.button).or(others.next());
            }
            (KeyCode::PageDown, _) => self.side_scroll = self.side_scroll.saturating_add(10),
            (KeyCode::PageUp, _) => self.side_scroll = self.side_scroll.saturating_sub(10),
            _ => {}
        }
        Ok(())
    }

    /// The completions of what is typed, or else the picks that are no cell.
    fn draw_choices(&mut self, frame: &mut Frame, area: Rect) {
        self.buttons.clear();
        if !self.typed.is_empty() {
            return frame.render_widget(
                Line::from(self.completions().into_iter().take(40).cloned().collect::<Vec<_>>().join("; ")).dim(),
                area,
            );
        }
        let others: Vec<(usize, &Pick)> =
            self.picks.iter().enumerate().filter(|(_, pick)| pick.cells.is_empty()).collect();
        // The one that Tab is on is never further along than fits.
        let first = others.iter().position(|(index, _)| Some(*index) == self.button).map_or(0, |place| place / 8 * 8);
        let mut at = area.as_position();
        for &(index, pick) in &others[first..] {
            let width = (pick.label.width() as u16 + 2).min(area.width);
            at = if at.x + width > area.right() { Position { x: area.x, y: at.y + 1 } } else { at };
            let place = Rect::new(at.x, at.y, width, 1).intersection(area);
            frame.render_widget(
                Line::styled(
                    format!("[{}]", pick.label),
                    if self.button == Some(index) {
                        Style::new().add_modifier(Modifier::REVERSED)
                    } else {
                        Style::new()
                    },
                ),
                place,
            );
            self.buttons.push((place, index));
            at.x += width + 1;
        }
    }

    fn remark(&self) -> String {
        let hint = self
            .table
            .hint
            .filter(|_| !self.picks.is_empty())
            .map(|chosen| format!("Try {}.", self.table.game().text(chosen)));
        let failure =
            self.table.save_failure.as_ref().map(|failure| format!("NOT SAVED: {}", korong::printable(failure)));
        let ending = self.table.played.position().ending_rule().map(|rule| format!("Ended by: {rule}"));
        Some(self.message.clone())
            .filter(|message| !message.is_empty())
            .or(failure)
            .or(hint)
            .or(ending)
            .unwrap_or_default()
    }
}

impl Screen for GameScreen<'_> {
    fn draw(&mut self, frame: &mut Frame) {
        let area = frame.area();
        if let Some(scroll) = self.rules {
            let text = format!(
                "{}\n\nArrows scroll. Any other key goes back to the game.",
                rule_sheet::text(self.table.game(), usize::from(area.width).max(20))
            );
            return frame.render_widget(Paragraph::new(text).scroll((scroll, 0)), area);
        }
        if let Some(player) = self.awaited() {
            let text = format!(
                "\n\n\nHand the screen to {}.\n\nPress Enter when nobody else can see it.",
                self.table.game().player_name(player)
            );
            return frame.render_widget(Paragraph::new(text).centered().wrap(Wrap { trim: true }), area);
        }
        let remark = self.remark();
        let choice_rows = u16::from(!self.typed.is_empty()).max(
            self.picks
                .iter()
                .filter(|pick| pick.cells.is_empty())
                .map(|pick| pick.label.width() + 3)
                .sum::<usize>()
                .div_ceil(usize::from(area.width).max(20) - 10)
                .min(3) as u16,
        );
        let heights = [choice_rows, remark.width().div_ceil(usize::from(area.width).max(1)).min(3) as u16, 1, 1]
            .map(Constraint::Length);
        let [main, choices, message, prompt, keys] =
            Layout::vertical([&[Constraint::Fill(1)], &heights[..]].concat()).areas(area);
        let marks = Marks {
            legal: self.picks.iter().flat_map(|pick| pick.cells.clone()).collect(),
            picked: self.picked.clone(),
            last: self.table.last_cells(),
        };
        let (seats, history) = (
            self.table.seats.iter().map(|seat| korong::printable(&seat.text)).collect(),
            self.table.recent_moves(self.viewer(), 200),
        );
        Panels {
            title: self.table.game().rules().title(),
            view: &self.view,
            marks: &marks,
            seats,
            history: &history,
            side_scroll: self.side_scroll,
        }
        .draw(&mut self.board, frame, main);
        self.draw_choices(frame, choices);
        frame.render_widget(Paragraph::new(remark).wrap(Wrap { trim: true }).italic(), message);
        let (status, picked) =
            (self.table.status(&self.view), self.picked.iter().map(|label| format!("{label} ")).collect::<String>());
        let input = format!(" > {picked}{}", self.typed);
        let status = match &textwrap::wrap(&status, usize::from(area.width).saturating_sub(input.width() + 2).max(10))[..]
        {
            [first, _, ..] => format!("{first}…"),
            _ => status.clone(),
        };
        frame.set_cursor_position((
            prompt.x + ((status.width() + input.width()) as u16).min(prompt.width.saturating_sub(1)),
            prompt.y,
        ));
        frame.render_widget(Line::from(vec![status.bold(), input.into()]), prompt);
        frame.render_widget(Line::from(KEYS).dim(), keys);
    }

    fn handle(&mut self, event: Event) -> Outcome<bool> {
        match (event, self.rules, self.awaited()) {
            (Event::Key(key), Some(scroll), _) => {
                let lines = [(KeyCode::Down, 1), (KeyCode::Up, -1), (KeyCode::PageDown, 15), (KeyCode::PageUp, -15)]
                    .into_iter()
                    .find(|(code, _)| *code == key.code);
                self.rules = lines.map(|(_, lines)| scroll.saturating_add_signed(lines));
            }
            (Event::Key(key), None, awaited @ Some(_)) if key.code == KeyCode::Enter => {
                self.holder = awaited;
                self.refresh()?;
            }
            (Event::Key(key), None, None) => return self.key(key),
            (Event::Mouse(mouse), None, None) => match (mouse.kind, Position { x: mouse.column, y: mouse.row }) {
                (MouseEventKind::Down(MouseButton::Left), at) => {
                    self.message.clear();
                    match (self.buttons.iter().find(|(place, _)| place.contains(at)), self.board.cell_at(at)) {
                        (Some(&(_, index)), _) if index < self.picks.len() => self.pick(index)?,
                        (_, Some(cell)) => self.pick_cell(&cell)?,
                        _ => {}
                    }
                }
                (MouseEventKind::ScrollDown, _) => self.board.scroll_by(2, 0),
                (MouseEventKind::ScrollUp, _) => self.board.scroll_by(-2, 0),
                (MouseEventKind::ScrollRight, _) => self.board.scroll_by(0, 4),
                (MouseEventKind::ScrollLeft, _) => self.board.scroll_by(0, -4),
                _ => {}
            },
            _ => {}
        }
        Ok(true)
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

#[cfg(test)]
mod tests {
    use korong::{Match, Rules};
    use ratatui::crossterm::event::MouseEvent;

    use super::super::picture;
    use super::*;
    use crate::agents::AgentName;

    fn table(name: &str, options: &[(&str, &str)], moves: &str) -> Table {
        let mut start = Match::new(&Rules::bundled(name).unwrap().game(options).unwrap()).unwrap();
        start.play_all(moves).unwrap();
        Table::new(&start, &[AgentName::human()], 1, Duration::ZERO, Saver::Off).unwrap()
    }

    /// Draws before each key, as the real loop does.
    fn press(screen: &mut GameScreen, codes: impl IntoIterator<Item = KeyCode>) {
        for code in codes {
            picture(screen);
            assert!(screen.handle(Event::Key(code.into())).unwrap());
        }
    }

    fn typed(text: &str) -> impl Iterator<Item = KeyCode> {
        text.chars().map(|letter| {
            [('\n', KeyCode::Enter), ('\t', KeyCode::Tab)]
                .into_iter()
                .find(|(own, _)| *own == letter)
                .map_or(KeyCode::Char(letter), |(_, code)| code)
        })
    }

    fn last_move(screen: &GameScreen) -> String {
        screen.table.game().text(screen.table.played.moves().next_back().unwrap())
    }

    #[test]
    fn a_move_is_picked_one_cell_at_a_time() {
        let mut table = table("lines-of-action", &[], "move c1 a3; move a2 c2");
        let screen = &mut GameScreen::new(&mut table).unwrap();
        picture(screen);
        let click = |column, row| {
            Event::Mouse(MouseEvent {
                kind: MouseEventKind::Down(MouseButton::Left),
                column,
                row,
                modifiers: KeyModifiers::NONE,
            })
        };
        screen.handle(click(6, 8)).unwrap();
        insta::assert_snapshot!(picture(screen));
        screen.handle(click(6, 6)).unwrap();
        assert_eq!(last_move(screen), "move b1 b3");
    }

    #[test]
    fn moves_are_made_by_arrows_buttons_and_completion_and_taken_back() {
        let mut table = table("kipotyogtatos", &[("players", "20")], "");
        let screen = &mut GameScreen::new(&mut table).unwrap();
        press(screen, typed("\t\t\n"));
        assert_eq!(last_move(screen), "name blue");
        press(screen, [KeyCode::Up, KeyCode::Right, KeyCode::Enter]);
        press(screen, typed("n\tg\t\nplace z9\n"));
        insta::assert_snapshot!(picture(screen));
        press(screen, typed("undo\nundo\nredo\n"));
        assert_eq!(screen.table.played.moves().len(), 2);
    }

    #[test]
    fn the_last_move_is_marked_where_it_changed_the_board() {
        assert_eq!(table("connect-four", &[], "drop a; drop a").last_cells(), ["a2"]);
        assert_eq!(table("roll-amoba", &[], "roll a1 e").last_cells(), ["g1"]);
        assert_eq!(table("lines-of-action", &[], "move c1 a3").last_cells(), ["c1", "a3"]);
        assert_eq!(table("octi", &[], "prong c3 e").last_cells(), ["c3"]);
        assert!(table("fantazmi", &[], "mark b1").last_cells().is_empty());
    }

    #[test]
    fn people_who_share_a_screen_hand_it_over() {
        let mut table = table("fantazmi", &[], "mark b1; mark c1; mark d1");
        let screen = &mut GameScreen::new(&mut table).unwrap();
        press(screen, typed("\ne1\n"));
        assert!(picture(screen).contains("Hand the screen to North.") && !picture(screen).contains("ghost"));
        press(screen, typed("\n"));
        insta::assert_snapshot!(picture(screen));
    }

    #[test]
    fn a_large_board_scrolls_and_any_size_of_screen_will_do() {
        let mut table = table("amoba", &[("width", "64"), ("height", "64")], "place bl64");
        let screen = &mut GameScreen::new(&mut table).unwrap();
        screen.settle(Ok(())).unwrap();
        assert!(picture(screen).contains("X‹"));
        for (width, height) in [(0, 0), (1, 1), (5, 40), (200, 3), (30, 8)] {
            let mut terminal = ratatui::Terminal::new(ratatui::backend::TestBackend::new(width, height)).unwrap();
            terminal.draw(|frame| screen.draw(frame)).unwrap();
        }
    }
}
