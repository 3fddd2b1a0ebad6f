//! Work that is spread over cores, or in shards over machines.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressStyle};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::arguments::{Seed, seconds};
use crate::failure::{Failure, Outcome};

/// Part `index` of `count`, from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Shard {
    pub index: u64,
    pub count: u64,
}

fn shard(text: &str) -> Result<Shard, String> {
    let numbers = text.split_once('/').and_then(|(index, count)| {
        Some(Shard { index: index.trim().parse().ok()?, count: count.trim().parse().ok()? })
    });
    numbers
        .filter(|shard| (1..=shard.count).contains(&shard.index))
        .ok_or("a shard is written I/N, with I from 1 to N".into())
}

/// How agents think.
#[derive(clap::Args, Clone)]
pub struct Thinking {
    #[command(flatten)]
    pub seed: Seed,
    /// How many threads to use; by default one for each core
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
    /// How many seconds an exec: agent may take for a move before it forfeits
    #[arg(long, value_name = "S", default_value = "30", value_parser = seconds)]
    pub patience: Duration,
}

impl Thinking {
    pub fn start_threads(&self) -> Outcome {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(self.threads.map_or(0, usize::from));
        pool.build_global().map_err(|error| Failure::Usage(format!("cannot start the threads: {error}")))
    }
}

#[derive(clap::Args, Clone)]
pub struct Spread {
    #[command(flatten)]
    pub thinking: Thinking,
    /// Stops a game after this many moves, and counts it as unfinished
    #[arg(long, value_name = "N", default_value_t = 10_000)]
    pub max_moves: usize,
    /// Plays only part I of N, and prints it as JSON for `korong merge`
    #[arg(long, value_name = "I/N", value_parser = shard, requires_all = ["seed", "games"])]
    pub shard: Option<Shard>,
}

/// Set by the first Ctrl-C. The second ends the program.
pub fn interruption() -> Outcome<Arc<AtomicBool>> {
    let flag = Arc::new(AtomicBool::new(false));
    signal_hook::flag::register_conditional_shutdown(signal_hook::consts::SIGINT, 130, Arc::clone(&flag))?;
    signal_hook::flag::register(signal_hook::consts::SIGINT, Arc::clone(&flag))?;
    Ok(flag)
}

/// When a job is done.
#[derive(Clone, Copy)]
pub enum Extent {
    Parts(u64),
    Time(Duration),
}

impl Spread {
    /// Does the parts of a job that belong to this shard, and adds their results up. `work` is
    /// given a part's number and a way to ask whether to go on.
    pub fn run<T: Default + Send>(
        &self,
        extent: Extent,
        interrupt: &AtomicBool,
        work: impl Fn(u64, &(dyn Fn() -> bool + Sync)) -> Outcome<T> + Sync,
        merge: impl Fn(&mut T, &T) + Sync,
    ) -> Outcome<T> {
        let (started, next, has_failed) = (Instant::now(), AtomicU64::new(0), AtomicBool::new(false));
        let Shard { index, count } = self.shard.unwrap_or(Shard { index: 1, count: 1 });
        let (parts, time) = match extent {
            Extent::Parts(parts) => (parts, Duration::MAX),
            Extent::Time(time) => (u64::MAX, time),
        };
        let goes_on =
            || !interrupt.load(Ordering::Relaxed) && !has_failed.load(Ordering::Relaxed) && started.elapsed() < time;
        let bar = ProgressBar::new(1000)
            .with_style(ProgressStyle::with_template("{bar:40} {percent}%").expect("the template is valid"));
        let workers = (0..rayon::current_num_threads()).into_par_iter().with_max_len(1).map(|_| {
            let mut total = T::default();
            let parts_of_shard = std::iter::repeat_with(|| {
                next.fetch_add(1, Ordering::Relaxed).saturating_mul(count).saturating_add(index - 1)
            });
            for part in parts_of_shard.take_while(|&part| part < parts && goes_on()) {
                merge(&mut total, &work(part, &goes_on).inspect_err(|_| has_failed.store(true, Ordering::Relaxed))?);
                bar.set_position(
                    (1000.0 * (part as f64 / parts as f64).max(started.elapsed().div_duration_f64(time))) as u64,
                );
            }
            Ok(total)
        });
        let totals: Outcome<Vec<T>> = workers.collect();
        bar.finish_and_clear();
        if interrupt.load(Ordering::Relaxed) && self.shard.is_some() {
            return Err(Failure::Fault("the shard was interrupted, so it cannot be merged".into()));
        }
        Ok(totals?.iter().fold(T::default(), |mut total, part| {
            merge(&mut total, part);
            total
        }))
    }
}

/// What a shard prints. Shards of one job agree on all but `shard` and `totals`.
#[derive(Serialize, Deserialize)]
pub struct ShardFile<T> {
    pub command: String,
    /// All that decides the games: the version, the rules, the options, the agents and the seed.
    pub job: serde_json::Value,
    pub shard: Shard,
    pub totals: T,
}

/// A digest of the text of a game's rules, to tell whether shards played the same.
pub fn fingerprint(game: &korong::Game) -> String {
    use std::hash::{Hash, Hasher};
    let mut hasher = std::hash::DefaultHasher::new();
    game.rules().sources().iter().flat_map(|source| source.text().lines()).for_each(|line| line.hash(&mut hasher));
    game.options().iter().for_each(|option| option.value.hash(&mut hasher));
    format!("{} {:016x}", env!("CARGO_PKG_VERSION"), hasher.finish())
}
