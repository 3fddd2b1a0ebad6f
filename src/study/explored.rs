//! The positions of a game, level by level. Only keys and moves are kept: a position is made again
//! by playing down to it.

use std::hash::BuildHasher;

use hashbrown::HashTable;
use rustc_hash::FxBuildHasher;

use super::budget::{Meter, Stop};
use crate::{Move, Position};

/// Numbers distinct positions in the order that they come.
#[derive(Default)]
pub struct Keys {
    words: Vec<u64>,
    ends: Vec<usize>,
    numbers: HashTable<u32>,
}

impl Keys {
    /// The number of `position`, and whether it is new.
    pub fn number(&mut self, position: &Position) -> (u32, bool) {
        let start = self.words.len();
        position.key().for_each(|part| self.words.extend_from_slice(part));
        let key_of = |number: &u32| {
            &self.words
                [number.checked_sub(1).map_or(0, |before| self.ends[before as usize])..self.ends[*number as usize]]
        };
        let (hash, next) = (FxBuildHasher.hash_one(&self.words[start..]), self.ends.len() as u32);
        let entry = self.numbers.entry(
            hash,
            |number| key_of(number) == &self.words[start..],
            |number| FxBuildHasher.hash_one(key_of(number)),
        );
        let number = *entry.or_insert(next).get();
        if number == next {
            self.ends.push(self.words.len())
        } else {
            self.words.truncate(start)
        }
        (number, number == next)
    }

    /// With room for the vectors to double.
    pub fn bytes(&self) -> usize {
        2 * 8 * (self.words.len() + 2 * self.ends.len())
    }
}

pub struct Levels {
    /// For each level below the root: each position's parent in the level above, and the move from it.
    levels: Vec<Vec<(u32, Move)>>,
    /// A position of each level, and its index there.
    path: Vec<(u32, Position)>,
}

impl Levels {
    pub fn new(root: &Position) -> Levels {
        Levels { levels: Vec::new(), path: vec![(0, root.clone())] }
    }

    pub fn bytes(&self) -> usize {
        self.levels.iter().map(|level| size_of_val(&level[..])).sum()
    }

    /// Puts position `index` of the last level on the path. Neighbours share most of their way.
    fn reach(&mut self, mut index: u32) -> Result<(), Stop> {
        let mut depth = self.levels.len();
        while self.path[depth].0 != index {
            self.path[depth].0 = index;
            (index, depth) = (self.levels[depth - 1][index as usize].0, depth - 1);
        }
        for depth in depth + 1..self.path.len() {
            let [(_, parent), (own, position)] = &mut self.path[depth - 1..=depth] else {
                unreachable!("the range has two items")
            };
            position.clone_from(parent);
            position.play_listed(self.levels[depth - 1][*own as usize].1)?;
        }
        Ok(())
    }

    /// Adds a level, and gives its size. `keeps` is shown each successor with the index of its
    /// parent and the move, and says whether it belongs there.
    pub fn deepen(
        &mut self,
        meter: &mut Meter,
        mut keeps: impl FnMut(&Meter, u32, Move, &mut Position) -> Result<bool, Stop>,
    ) -> Result<usize, Stop> {
        let (mut level, mut moves, mut child) = (Vec::new(), Vec::new(), self.path[0].1.clone());
        for index in 0..self.levels.last().map_or(1, Vec::len) as u32 {
            self.reach(index)?;
            let parent = &self.path[self.levels.len()].1;
            moves.clear();
            parent.add_moves(&mut moves)?;
            for &chosen in &moves {
                meter.tick()?;
                child.clone_from(parent);
                child.play_listed(chosen)?;
                level.extend(keeps(meter, index, chosen, &mut child)?.then_some((index, chosen)));
            }
        }
        self.path.push((u32::MAX, child));
        self.levels.push(level);
        Ok(self.levels[self.levels.len() - 1].len())
    }
}
