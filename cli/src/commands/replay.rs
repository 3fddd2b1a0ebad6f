use std::io::IsTerminal;
use std::path::PathBuf;

use korong::{Engine, Match, Turn, Viewer};

use crate::failure::{Failure, Outcome};
use crate::{output, protocol, record, terminal};

#[derive(clap::Args)]
pub struct Replay {
    /// A saved game
    file: PathBuf,
    /// Takes the position after this many moves, not the last
    #[arg(long, value_name = "N")]
    at: Option<usize>,
    /// Prints the position as the session protocol gives it
    #[arg(long)]
    json: bool,
    /// Prints the position as an SVG picture
    #[arg(long, conflicts_with = "json")]
    svg: bool,
}

impl Replay {
    pub fn run(self) -> Outcome {
        let record::Opened { played, resigned, .. } = record::open(&self.file, Engine::default())?;
        // The secrets of a game that may yet go on stay hidden.
        let viewer = if resigned.is_some() || played.position().turn() == Turn::Over {
            Viewer::Referee
        } else {
            Viewer::Spectator
        };
        let (total, mut shown) = (played.moves().len(), Match::new(played.game())?);
        let at = self.at.map_or(Ok(total), |at| {
            if at <= total {
                Ok(at)
            } else {
                Err(Failure::Usage(format!("the game has only {}", output::counted(total, "move"))))
            }
        })?;
        played.moves().take(at).try_for_each(|chosen| shown.play(chosen))?;
        if self.json {
            return Ok(output::json(
                &protocol::position(shown.position())?
                    .with_resignation(resigned.filter(|_| at == total), shown.position()),
            )?);
        }
        if self.svg {
            return Ok(output::line(&shown.view(viewer)?.svg(|_| None))?);
        }
        if std::io::stdin().is_terminal() && std::io::stdout().is_terminal() {
            return terminal::replay(&played, shown, viewer);
        }
        let mut position = played.game().start()?;
        for (index, (chosen, seen)) in shown.moves().zip(shown.history(viewer)).enumerate() {
            output::line(&format!("{}\n{}. {}: {}\n ", position.view(viewer)?, index + 1, seen.by, seen.text))?;
            position.play(chosen)?;
        }
        let resignation =
            resigned.filter(|_| at == total).map(|player| format!("{} resigns.", played.game().player_name(player)));
        Ok(output::line(&format!("{}{}", position.view(viewer)?, resignation.unwrap_or_default()))?)
    }
}
