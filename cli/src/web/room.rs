//! The game that the server holds, who may do what in it, and its reloading.

use std::collections::BTreeMap;
use std::time::{Duration, Instant};

use korong::{Bundled, ErrorKind, Match, limits, printable};

use crate::failure::{Failure, Outcome};
use crate::seating::{Company, Seating, is_saved_game};
use crate::table::picking::next_picks;
use crate::table::{Saver, Table};
use crate::{files, output};

const WATCH: Duration = Duration::from_millis(150);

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

fn refused(message: &str) -> Failure {
    Failure::Usage(message.into())
}

fn on_disk(name: &str) -> Option<String> {
    files::read_text(name.as_ref(), limits::FILE_BYTES).ok()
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
        if self.last_look.elapsed() >= WATCH {
            self.last_look = Instant::now();
            let mut is_edited = false;
            for (name, text) in &mut self.watched {
                is_edited |= std::mem::replace(text, on_disk(name)) != *text;
            }
            if is_edited {
                self.diagnostics =
                    self.reload().err().map(|failure| printable(&failure.to_string())).unwrap_or_default();
                self.version += 1;
            }
        }
    }

    /// Replays the game under the new rules, as far as it is still legal.
    fn reload(&mut self) -> Outcome {
        let (Some(old), Some(name)) = (&self.table, &self.seating.game) else { return self.start() };
        let rules = files::rules(name)?;
        let default = rules.game(&[])?;
        let options = self
            .seating
            .setup
            .options
            .iter()
            .filter(|(name, _)| default.options().iter().any(|option| option.name.eq_ignore_ascii_case(name)));
        let mut played = Match::new(&rules.game_on(
            self.seating.setup.engine.into(),
            &Vec::from_iter(options.map(|(name, value)| (name.as_str(), value.as_str()))),
        )?)?;
        let kept = old.played.moves().take_while(|&chosen| played.play_all(&old.game().text(chosen)).is_ok()).count();
        let is_whole = kept == old.played.moves().len();
        self.notice = format!(
            "The rules were reloaded. {kept} of {} still legal.",
            output::counted(old.played.moves().len(), "move")
        );
        // Moves that were dropped stay in the old file.
        let saver: Saver = if is_whole { old.saver.clone() } else { old.saver.next() };
        let mut table = Table::new(
            &played,
            &old.seats,
            self.seating.thinking.seed.number(),
            self.seating.thinking.patience,
            saver,
        )?;
        (table.most_moves, table.resigned) =
            (old.most_moves, old.resigned.clone().filter(|(player, _)| is_whole && *player < played.game().players()));
        self.seat(table);
        Ok(())
    }
}
