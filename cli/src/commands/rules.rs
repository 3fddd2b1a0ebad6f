use korong::Game;

use crate::arguments::GameArguments;
use crate::failure::Outcome;
use crate::output::{self, WIDTH};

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
        Ok(output::line(&if self.source { source } else { format!("{}\n\nSource\n\n{source}", rule_sheet(&game)) })?)
    }
}

/// The credits, the rules in words, the rulings and the options.
pub fn rule_sheet(game: &Game) -> String {
    let rules = game.rules();
    let original = rules.original_title().map(|title| format!(" ({title})")).unwrap_or_default();
    let designer = rules.designer().map(|designer| format!(", by {designer}")).unwrap_or_default();
    let item = |first: &str, text: &str| textwrap::fill(text, textwrap::Options::new(WIDTH).initial_indent(first).subsequent_indent("    "));
    let rulings: Vec<String> = rules.rulings().into_iter().map(|ruling| item("  - ", ruling)).collect();
    let options = game.options().iter().map(|option| format!("  {} = {}  ({})\n{}", option.name, option.value, option.values, item("    ", &option.help)));
    let sections = [("Rulings", rulings), ("Options", options.collect())].into_iter().filter(|(_, items)| !items.is_empty());
    let paragraphs = rules.description().into_iter().map(|paragraph| textwrap::fill(paragraph, WIDTH));
    let parts = [format!("{}{original}{designer}", rules.title())].into_iter().chain(paragraphs);
    parts.chain(sections.map(|(heading, items)| format!("{heading}\n{}", items.join("\n")))).collect::<Vec<_>>().join("\n\n")
}
