//! The game that the server holds, and who sits at it.

mod actions;
mod reloading;

use std::time::{Duration, Instant};

use korong::{ErrorKind, limits, printable};

pub use self::actions::Action;
use self::reloading::on_disk;
use crate::failure::{Failure, Outcome};
use crate::files;
use crate::seating::{Company, Seating, is_saved_game};
use crate::table::Table;

pub struct Room {
    pub table: Option<Table>,
    pub version: u64,
    /// What is wrong with the rules as they are on disk, or went wrong in play.
    pub diagnostics: String,
    pub notice: String,
    /// Who has a shared screen that is handed over.
    pub holder: Option<usize>,
    seating: Seating,
    /// A secret for each seat, where seats have links.
    secrets: Vec<String>,
    /// The rules files on disk, with what they said when they were last read.
    watched: Vec<(String, Option<String>)>,
    last_look: Instant,
    is_stuck: bool,
}

impl Room {
    pub fn new(seating: Seating, is_shared: bool) -> Outcome<Room> {
        let secrets = (0..if is_shared { limits::PLAYERS } else { 0 })
            .map(|_| format!("{:032x}", rand::random::<u128>()))
            .collect();
        let (diagnostics, notice, watched) = Default::default();
        let mut room = Room {
            table: None,
            version: 1,
            diagnostics,
            notice,
            holder: None,
            seating,
            secrets,
            watched,
            last_look: Instant::now(),
            is_stuck: false,
        };
        room.watched.extend(
            room.seating
                .game
                .iter()
                .filter(|name| files::is_path(name) && !is_saved_game(name))
                .map(|name| (name.clone(), on_disk(name))),
        );
        match room.start() {
            // A designer may start with a file that does not check yet.
            Err(failure) if failure.is_fault() && !is_shared && !room.watched.is_empty() => {
                room.diagnostics = failure.to_string()
            }
            started => started?,
        }
        Ok(room)
    }

    pub fn is_shared(&self) -> bool {
        !self.secrets.is_empty()
    }

    /// What to print before each address, and its path.
    pub fn links(&self) -> Vec<(String, String)> {
        match self.table.as_ref().filter(|_| self.is_shared()) {
            Some(table) => table
                .people()
                .into_iter()
                .map(|seat| (format!("{}: ", table.game().player_name(seat)), format!("/?seat={}", self.secrets[seat])))
                .collect(),
            None => vec![(String::new(), "/".into())],
        }
    }

    /// The seat that `secret` is for. Without links, a caller has no seat of their own.
    pub fn admit(&self, secret: &str) -> Option<Option<usize>> {
        // Comparing every byte tells a guesser nothing by its timing.
        let matches = |own: &String| {
            own.len() == secret.len()
                && own.bytes().zip(secret.bytes()).fold(0, |difference, (a, b)| difference | (a ^ b)) == 0
        };
        let seat = self
            .secrets
            .iter()
            .position(matches)
            .filter(|seat| self.table.as_ref().is_some_and(|table| table.people().contains(seat)));
        if self.is_shared() { seat.map(Some) } else { Some(None) }
    }

    /// The person on turn, if the caller is that person.
    pub fn actor(&self, seat: Option<usize>) -> Option<usize> {
        let table = self.table.as_ref()?;
        table.person_on_turn().filter(|&player| {
            seat.map_or(!table.needs_handover() || self.holder == Some(player), |seat| seat == player)
        })
    }

    fn company(&self) -> Company {
        if self.is_shared() { Company::Party } else { Company::Alone }
    }

    fn start(&mut self) -> Outcome {
        let Some(name) = &self.seating.game else { return Ok(()) };
        let table = self.seating.table(name, self.company())?;
        self.seating.save = None;
        self.seat(table);
        Ok(())
    }

    fn seat(&mut self, table: Table) {
        let sources = table
            .game()
            .rules()
            .sources()
            .iter()
            .filter(|source| !self.watched.is_empty() && files::is_path(source.name()));
        self.watched = sources.map(|source| (source.name().to_owned(), on_disk(source.name()))).collect();
        (self.table, self.holder, self.is_stuck) = (Some(table), None, false);
        self.diagnostics.clear();
    }

    /// A fault of the rules comes with the moves that led to it, which a seat must not see if they hold secrets.
    pub fn explain(&self, failure: &Failure) -> String {
        let has_secrets = self.is_shared() && self.table.as_ref().is_some_and(|table| table.game().has_secrets());
        match failure {
            Failure::Engine(error) if error.kind() == ErrorKind::Usage => error.summary(),
            Failure::Engine(_) if has_secrets => {
                failure.tell();
                "The rules failed. The terminal that runs korong tells how.".into()
            }
            _ => printable(&failure.to_string()),
        }
    }

    /// Lets the bots and the dice move, and looks whether the rules have been edited.
    pub fn tick(&mut self) {
        match self.table.as_mut().filter(|_| !self.is_stuck).map(|table| table.advance(Duration::ZERO)) {
            Some(Ok(has_changed)) => self.version += u64::from(has_changed),
            Some(Err(failure)) => {
                (self.diagnostics, self.is_stuck, self.version) = (self.explain(&failure), true, self.version + 1)
            }
            None => {}
        }
        self.watch();
    }
}
