use std::io::IsTerminal;

use crate::failure::{Failure, Outcome};
use crate::seating::{Company, Seating};
use crate::{line_mode, output, terminal};

#[derive(clap::Args)]
pub struct Play {
    #[command(flatten)]
    seating: Seating,
    /// Plays by lines of text, as it does when the input is not a terminal
    #[arg(long)]
    line: bool,
}

impl Play {
    pub fn run(mut self) -> Outcome {
        self.seating.thinking.start_threads()?;
        let company = if std::io::stdin().is_terminal() { Company::Alone } else { Company::Script };
        let is_full_screen = company == Company::Alone
            && std::io::stdout().is_terminal()
            && !self.line
            && std::env::var_os("TERM").is_none_or(|name| name != "dumb");
        let name = match self.seating.game.clone() {
            Some(name) => name,
            None if !is_full_screen => return Err(Failure::Usage("name a game; `korong list` shows them".into())),
            None => {
                let Some((name, options)) = terminal::pick_game()? else { return Ok(()) };
                self.seating.setup.options = options;
                name
            }
        };
        let mut table = self.seating.table(&name, company)?;
        let outcome = if is_full_screen { terminal::play(&mut table) } else { line_mode::play(&mut table) };
        if let Some(path) = table.saver.path().filter(|_| company == Company::Alone) {
            let shown = korong::printable(&shlex::try_quote(&path.to_string_lossy()).unwrap_or_default());
            output::note(&format!(
                "The game is saved. Go on with: korong {} {shown}",
                if table.is_over() { "replay" } else { "play" }
            ));
        }
        outcome.and(table.save_failure.map_or(Ok(()), |failure| Err(Failure::Fault(failure))))
    }
}
