use crate::arguments::GameArguments;
use crate::failure::Outcome;
use crate::output::{self, WIDTH};
use crate::rule_sheet;

#[derive(clap::Args)]
pub struct ShowRules {
    #[command(flatten)]
    game: GameArguments,
    /// Prints the rules file alone
    #[arg(long)]
    source: bool,
}

impl ShowRules {
    pub fn run(self) -> Outcome {
        let game = self.game.game()?;
        let source = game.rules().sources()[0].text().replace('\r', "");
        Ok(output::line(&if self.source {
            source
        } else {
            format!("{}\n\nSource\n\n{source}", rule_sheet::text(&game, WIDTH))
        })?)
    }
}
