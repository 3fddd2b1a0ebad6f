//! The positions that fit what a player has seen. They are found by replaying the game with every
//! secret choice, and keeping those that would have looked the same.

use rand::seq::{IndexedRandom, SliceRandom};
use rustc_hash::FxHashMap;

use super::sight::{Observation, Sight};
use crate::{Error, Position, Random};

/// How many candidates are followed. If all of them turn out wrong, the next number is tried.
const CANDIDATES: [usize; 3] = [256, 2048, 16_384];

#[derive(Default)]
pub struct Beliefs {
    player: usize,
    seen: Vec<Observation>,
    /// Each with how likely it is.
    candidates: Vec<(Position, f64)>,
}

impl Beliefs {
    /// `count` positions that fit `sight`, each drawn by how likely it is, or none if none was found.
    pub fn imagine(&mut self, sight: &Sight, count: usize, random: &mut Random) -> Result<Vec<Position>, Error> {
        let seen = sight.observations()?;
        if self.player != sight.player()
            || !seen.starts_with(&self.seen)
            || self.candidates.first().is_some_and(|(own, _)| !own.game().is(sight.game()))
        {
            self.candidates.clear();
        }
        for most in CANDIDATES {
            if self.candidates.is_empty() {
                *self = Beliefs {
                    player: sight.player(),
                    seen: Vec::new(),
                    candidates: vec![(sight.game().start()?, 1.0)],
                };
            }
            for observation in &seen[self.seen.len()..] {
                self.advance(observation, most, random)?;
            }
            self.seen.clone_from(&seen);
            self.candidates.retain(|(position, _)| position.moves().is_ok_and(|moves| moves == sight.moves()));
            if !self.candidates.is_empty() {
                break;
            }
        }
        let draw = |_| {
            self.candidates.choose_weighted(random, |(_, weight)| *weight).ok().map(|(position, _)| position.clone())
        };
        Ok((0..count).filter_map(draw).collect())
    }

    fn advance(&mut self, observation: &Observation, most: usize, random: &mut Random) -> Result<(), Error> {
        let (mut next, mut places): (Vec<(Position, f64)>, _) = (Vec::new(), FxHashMap::default());
        for (position, likelihood) in &self.candidates {
            let (moves, weights) = match observation.chosen {
                Some(chosen) => (Vec::from_iter(position.is_legal(chosen)?.then_some(chosen)), None),
                None => (position.moves()?, position.weights()?),
            };
            let total = weights.as_ref().map_or(moves.len() as u64, |weights| weights.iter().sum()) as f64;
            for (index, chosen) in
                moves.into_iter().enumerate().filter(|(_, chosen)| chosen.signature() == observation.verb)
            {
                let mut after = position.clone();
                after.play(chosen)?;
                if after.visible_key(self.player) == observation.afterwards {
                    let place =
                        *places.entry(after.key().flatten().copied().collect::<Vec<u64>>()).or_insert(next.len());
                    next.extend((place == next.len()).then_some((after, 0.0)));
                    next[place].1 += likelihood * weights.as_ref().map_or(1, |weights| weights[index]) as f64 / total;
                }
            }
            if next.len() > 16 * most {
                break;
            }
        }
        next.shuffle(random);
        next.truncate(most);
        let total: f64 = next.iter().map(|(_, likelihood)| likelihood).sum();
        self.candidates = next.into_iter().map(|(position, likelihood)| (position, likelihood / total)).collect();
        Ok(())
    }
}
