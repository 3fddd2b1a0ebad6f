use std::time::Duration;

use korong::Match;
use korong::study::Survey;

use crate::arguments::{GameArguments, Setup, at_least, seconds};
use crate::failure::{Failure, Outcome};
use crate::jobs::{self, Extent, ShardFile, Spread};
use crate::output;
use crate::report::{self, Formats, Job, Subject};

const MOST_VARIANTS: usize = 12;

#[derive(clap::Args)]
pub struct Analyze {
    /// Bundled games or .rules files; several are compared side by side
    #[arg(value_name = "GAME", required = true)]
    subjects: Vec<String>,
    #[command(flatten)]
    setup: Setup,
    /// Compares the values of one option, as in size=4..7 or goal=make,avoid
    #[arg(long, value_name = "KEY=VALUES")]
    vary: Option<String>,
    /// How long to play
    #[arg(long, value_name = "S", default_value = "10", value_parser = seconds)]
    seconds: Duration,
    /// Plays exactly this many skilled games of each variant, and 100 random ones for each
    #[arg(long, value_name = "N", conflicts_with = "seconds")]
    games: Option<u64>,
    /// How many random games a skilled player plays out for each move
    #[arg(long, value_name = "N", default_value_t = 400, value_parser = at_least(4))]
    playouts: u64,
    #[command(flatten)]
    spread: Spread,
    #[command(flatten)]
    formats: Formats,
}

impl Analyze {
    pub fn run(self) -> Outcome {
        let variants = self.variants()?;
        let (starts, seed) = (
            variants.iter().map(|(_, arguments)| arguments.start()).collect::<Outcome<Vec<Match>>>()?,
            self.spread.thinking.seed.number(),
        );
        self.spread.thinking.start_threads()?;
        let count = starts.len() as u64;
        let play = |part: u64, goes_on: &(dyn Fn() -> bool + Sync)| {
            let (mut surveys, variant) = (vec![Survey::default(); starts.len()], (part % count) as usize);
            surveys[variant] =
                Survey::round(&starts[variant], part / count, seed, self.playouts, self.spread.max_moves, goes_on)?;
            Ok(surveys)
        };
        let extent = self.games.map_or(Extent::Time(self.seconds), |games| Extent::Parts(games.saturating_mul(count)));
        let totals =
            self.spread.run(extent, &*jobs::interruption()?, play, |all, more| report::merge_surveys(all, more))?;
        let subjects = variants
            .iter()
            .zip(&starts)
            .map(|((label, _), start)| Subject::new(label, start))
            .collect::<Outcome<_>>()?;
        let job = Job {
            subjects,
            playouts: self.playouts,
            seed,
            games: self.games,
            max_moves: self.spread.max_moves,
            setup: self.setup.fingerprint(),
        };
        match self.spread.shard {
            Some(shard) => {
                Ok(output::json(&ShardFile { command: "analyze".into(), job: serde_json::json!(job), shard, totals })?)
            }
            None => self.formats.print(&job, &totals),
        }
    }

    /// Each with what tells it from the others.
    fn variants(&self) -> Outcome<Vec<(String, GameArguments)>> {
        let settings = self.vary.as_deref().map(varied).transpose()?;
        let mut variants = Vec::new();
        for game in &self.subjects {
            let arguments = GameArguments { game: game.clone(), setup: self.setup.clone() };
            let Some(settings) = &settings else {
                variants.push((game.clone(), arguments));
                continue;
            };
            for (key, value) in settings {
                let (mut arguments, name) =
                    (arguments.clone(), if self.subjects.len() > 1 { format!("{game} ") } else { String::new() });
                arguments.setup.options.push((key.clone(), value.clone()));
                variants.push((format!("{name}{key}={value}"), arguments));
            }
        }
        if variants.len() > MOST_VARIANTS { Err(too_many()) } else { Ok(variants) }
    }
}

fn too_many() -> Failure {
    Failure::Usage(format!("at most {MOST_VARIANTS} variants can be compared"))
}

fn varied(text: &str) -> Outcome<Vec<(String, String)>> {
    let wrong = || Failure::Usage("--vary is written KEY=LOW..HIGH or KEY=A,B".into());
    let (key, values) = text.split_once('=').ok_or_else(wrong)?;
    let values: Vec<String> = match values
        .split_once("..")
        .map(|(low, high)| (low.trim().parse::<i64>(), high.trim().parse::<i64>()))
    {
        Some((Ok(low), Ok(high))) if low <= high => {
            (low..=high).take(MOST_VARIANTS + 1).map(|value| value.to_string()).collect()
        }
        Some((Ok(low), Ok(high))) => return Err(Failure::Usage(format!("a range goes upwards, as in {high}..{low}"))),
        Some(_) => return Err(wrong()),
        None => values.split(',').map(|value| value.trim().to_owned()).collect(),
    };
    Ok(values.into_iter().map(|value| (key.trim().to_owned(), value)).collect())
}
