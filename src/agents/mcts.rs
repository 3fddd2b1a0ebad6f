//! Monte Carlo tree search, for any game.

use std::cmp::Reverse;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use rand::{Rng, SeedableRng};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::beliefs::Beliefs;
use super::tactics::{first_safe, winning_move};
use super::tree::{Tree, share};
use super::{Agent, AgentError, Sight};
use crate::{Error, Move, Random};

/// A budget of playouts is split among trees by its size alone, so that the number of threads
/// changes no choice.
const PLAYOUTS_PER_TREE: u64 = 50_000;
const MOST_TREES: u64 = 16;
/// With secrets, how many guesses at them a search draws from.
const GUESSES: usize = 200;
/// From this many moves on, a move's worth elsewhere in the game is a good guess at its worth here.
const RAVE_MOVES: usize = 12;
/// A proof outweighs what all the trees only estimate.
const PROOF_VOTES: f64 = 1e6;

/// How long to think about a move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Budget {
    /// So many random games. The same seed then gives the same moves, on any number of threads.
    Playouts(u64),
    /// So much time, on all the threads of rayon's pool.
    Time(Duration),
}

/// Monte Carlo tree search. It proves wins and losses, keeps its trees from move to move, and
/// with secrets searches positions that fit what it has seen.
pub struct Mcts {
    budget: Budget,
    /// The most memory for its trees, which then stop growing.
    pub most_bytes: usize,
    /// Whether to use all-moves-as-first statistics. By default it does where moves are many and
    /// each names one cell.
    pub uses_rave: Option<bool>,
    /// Setting this makes it answer at once.
    pub interrupt: Arc<AtomicBool>,
    random: Random,
    trees: Vec<Tree>,
    /// The moves that led to the roots of the trees.
    known_moves: Vec<Move>,
    beliefs: Beliefs,
    playouts: u64,
}

impl Mcts {
    /// A searcher that keeps within 256 MB.
    pub fn new(budget: Budget, seed: u64) -> Mcts {
        let (interrupt, trees, known_moves, beliefs) = Default::default();
        Mcts {
            budget,
            most_bytes: 256 << 20,
            uses_rave: None,
            interrupt,
            random: Random::seed_from_u64(seed),
            trees,
            known_moves,
            beliefs,
            playouts: 0,
        }
    }

    fn think(&mut self, sight: &Sight) -> Result<Move, Error> {
        let (started, open) = (Instant::now(), sight.open_position().map(|(position, _)| position));
        self.playouts = 0;
        let obvious = match (sight.moves(), open) {
            (&[only], _) => Some(only),
            (_, Some(position)) => winning_move(position)?,
            _ => None,
        };
        if let Some(chosen) = obvious {
            return Ok(chosen);
        }
        self.plant(sight)?;
        self.search(started)?;
        let ranking = self.ranking(sight);
        Ok(open.map(|position| first_safe(position, &ranking)).transpose()?.flatten().unwrap_or(ranking[0]))
    }

    fn plant(&mut self, sight: &Sight) -> Result<(), Error> {
        let count = match self.budget {
            Budget::Playouts(playouts) => (playouts / PLAYOUTS_PER_TREE).clamp(1, MOST_TREES) as usize,
            // Inside the pool, the other threads are busy with games of their own.
            Budget::Time(_) if rayon::current_thread_index().is_some() => 1,
            Budget::Time(_) => rayon::current_num_threads(),
        };
        let guesses = if sight.game().has_secrets() {
            self.beliefs.imagine(sight, GUESSES, &mut self.random)?
        } else {
            Vec::new()
        };
        let (root, path) =
            sight.open_position().map_or((guesses.first(), None), |(position, moves)| (Some(position), Some(moves)));
        let roots = Vec::from_iter(root).repeat(count);
        let names_one_cell = |&chosen: &Move| matches!(&sight.game().cells_of(chosen)[..], [cells] if cells.len() == 1);
        let uses_rave = self
            .uses_rave
            .unwrap_or(sight.moves().len() >= RAVE_MOVES && sight.moves().iter().take(RAVE_MOVES).all(names_one_cell));
        self.trees.retain(|tree| tree.root.game().is(sight.game()) && tree.ratings.uses_rave() == uses_rave);
        self.trees.truncate(roots.len());
        for (index, &root) in roots.iter().enumerate() {
            match self.trees.get_mut(index) {
                Some(tree) => {
                    tree.advance(root, path.as_ref().and_then(|path| path.strip_prefix(&self.known_moves[..])))
                }
                // While a tree moves its root, it is there twice.
                None => self.trees.push(Tree::new(
                    root.clone(),
                    self.most_bytes / 2 / roots.len(),
                    uses_rave,
                    Random::seed_from_u64(self.random.next_u64()),
                )?),
            }
        }
        self.trees.iter_mut().for_each(|tree| tree.guesses.clone_from(&guesses));
        self.known_moves = path.unwrap_or_default();
        Ok(())
    }

    fn search(&mut self, started: Instant) -> Result<(), Error> {
        let (budget, interrupt, count) = (self.budget, &self.interrupt, self.trees.len() as u64);
        let grow = |tree: &mut Tree| {
            let mut done = 0u64;
            let is_spent = |done: u64| match budget {
                Budget::Playouts(playouts) => done >= playouts.div_ceil(count),
                Budget::Time(time) => done.is_multiple_of(16) && started.elapsed() >= time,
            };
            while !tree.is_proved() && (done == 0 || !is_spent(done) && !interrupt.load(Ordering::Relaxed)) {
                tree.simulate()?;
                done += 1;
            }
            Ok(done)
        };
        self.playouts = match &mut self.trees[..] {
            [only] => grow(only)?,
            trees => trees.par_iter_mut().map(grow).collect::<Result<Vec<u64>, Error>>()?.into_iter().sum(),
        };
        Ok(())
    }

    /// The legal moves from the most to the least promising.
    fn ranking(&self, sight: &Sight) -> Vec<Move> {
        let (mut votes, players): (FxHashMap<Move, f64>, _) = (FxHashMap::default(), sight.game().players());
        for tree in &self.trees {
            let total = tree.choices().map(|(node, _)| f64::from(node.visits)).sum::<f64>().max(1.0);
            for (node, mean) in tree.choices() {
                let vote = match node.proof.map(|winners| f64::from(share(winners, sight.player(), players))) {
                    Some(worth) if tree.is_proved() && worth > 0.0 => PROOF_VOTES * worth,
                    Some(0.0) => f64::from(node.visits) / total - PROOF_VOTES,
                    _ => (f64::from(node.visits) + f64::from(if node.visits > 0 { mean } else { 0.0 })) / total,
                };
                *votes.entry(node.chosen).or_default() += vote;
            }
        }
        let mut moves = sight.moves().to_vec();
        moves.sort_by_key(|chosen| Reverse((votes.get(chosen).copied().unwrap_or(0.0) * 1e9) as i64));
        moves
    }
}

impl Agent for Mcts {
    fn playouts(&self) -> u64 {
        self.playouts
    }

    fn choose(&mut self, sight: &Sight) -> Result<Move, AgentError> {
        self.think(sight).map_err(|error| match sight.open_position() {
            Some((_, moves)) => sight.game().traced_back(error, moves).into(),
            None => sight
                .game()
                .traced_back(error, [])
                .hint("those moves start from a guess at the present position")
                .into(),
        })
    }
}
