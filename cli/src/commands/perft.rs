use crate::arguments::GameArguments;
use crate::failure::Outcome;
use crate::output;

#[derive(clap::Args)]
pub struct Perft {
    #[command(flatten)]
    game: GameArguments,
    /// How many moves each sequence has
    depth: u32,
    /// Prints {"nodes"}
    #[arg(long)]
    json: bool,
}

impl Perft {
    pub fn run(self) -> Outcome {
        let nodes = self.game.start()?.position().perft(self.depth)?;
        Ok(if self.json {
            output::json(&serde_json::json!({ "nodes": nodes }))
        } else {
            output::line(&nodes.to_string())
        }?)
    }
}
