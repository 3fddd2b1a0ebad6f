//! Follows the rules files on disk as they are edited.

use std::time::{Duration, Instant};

use korong::{Match, limits, printable};

use super::Room;
use crate::failure::Outcome;
use crate::table::{Saver, Table};
use crate::{files, output};

const WATCH: Duration = Duration::from_millis(150);

pub(super) fn on_disk(name: &str) -> Option<String> {
    files::read_text(name.as_ref(), limits::FILE_BYTES).ok()
}

impl Room {
    pub(super) fn watch(&mut self) {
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
