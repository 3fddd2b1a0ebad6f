//! Counts how often a key has occurred in one game. Whole keys are compared, not only hashes.

use std::hash::BuildHasher;

use rustc_hash::FxBuildHasher;

const FIRST_BUCKETS: usize = 64;

#[derive(Clone, Debug, Default)]
pub struct History {
    keys: Vec<u64>,
    entries: Vec<Entry>,
    /// For each bucket, one more than the index of its latest entry.
    buckets: Vec<u32>,
}

#[derive(Clone, Copy, Debug)]
struct Entry {
    hash: u64,
    /// Where its key ends in `keys`.
    end: usize,
    /// What its bucket held before it.
    earlier: u32,
}

impl History {
    pub const EMPTY: &History = &History { keys: Vec::new(), entries: Vec::new(), buckets: Vec::new() };

    pub fn len(&self) -> usize {
        self.entries.len()
    }

    /// Becomes like `other`, in the memory that it has.
    #[inline]
    pub fn copy_from(&mut self, other: &History) {
        if self.len() + other.len() > 0 {
            self.keys.clone_from(&other.keys);
            self.entries.clone_from(&other.entries);
            self.buckets.clone_from(&other.buckets);
        }
    }

    pub fn count(&self, key: &[u64]) -> u64 {
        if self.entries.is_empty() {
            return 0;
        }
        let hash = FxBuildHasher.hash_one(key);
        let latest = self.buckets[self.bucket(hash)];
        let chain =
            std::iter::successors(latest.checked_sub(1), |&index| self.entries[index as usize].earlier.checked_sub(1));
        chain.filter(|&index| self.entries[index as usize].hash == hash && self.key(index as usize) == key).count()
            as u64
    }

    pub fn record(&mut self, key: &[u64]) {
        if self.entries.len() >= self.buckets.len() {
            self.buckets = vec![0; (4 * self.entries.len()).max(FIRST_BUCKETS).next_power_of_two()];
            (0..self.entries.len()).for_each(|index| self.link(index));
        }
        self.keys.extend_from_slice(key);
        self.entries.push(Entry { hash: FxBuildHasher.hash_one(key), end: self.keys.len(), earlier: 0 });
        self.link(self.entries.len() - 1);
    }

    /// Forgets all but the first `count` records.
    #[inline]
    pub fn truncate(&mut self, count: usize) {
        while self.entries.len() > count {
            let entry = self.entries[self.entries.len() - 1];
            let bucket = self.bucket(entry.hash);
            self.buckets[bucket] = entry.earlier;
            self.entries.pop();
            self.keys.truncate(self.entries.last().map_or(0, |entry| entry.end));
        }
    }

    fn link(&mut self, index: usize) {
        let bucket = self.bucket(self.entries[index].hash);
        self.entries[index].earlier = std::mem::replace(&mut self.buckets[bucket], index as u32 + 1);
    }

    fn bucket(&self, hash: u64) -> usize {
        hash as usize & (self.buckets.len() - 1)
    }

    fn key(&self, index: usize) -> &[u64] {
        &self.keys[index.checked_sub(1).map_or(0, |before| self.entries[before].end)..self.entries[index].end]
    }
}
