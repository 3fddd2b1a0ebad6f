//! What is known of the values of positions. It compares whole keys, so it is never wrong; when
//! it is full, it forgets what was cheapest to find.

use std::hash::BuildHasher;

use rustc_hash::FxBuildHasher;

use crate::Position;

/// The least and the most that a position can be worth.
pub type Bounds = (i8, i8);

const FIRST_SLOTS: usize = 1 << 12;

/// An entry is a header and then its key. The header is 0 in a free slot, and else holds the
/// bounds, the effort that they took, the length of the key and part of its hash.
pub struct Table {
    words: Vec<u64>,
    stride: usize,
    slots: usize,
    stored: usize,
    most_bytes: usize,
    key: Vec<u64>,
}

const FINDINGS: u64 = 0xffff;

impl Table {
    pub fn new(most_bytes: usize) -> Table {
        Table { words: vec![0; FIRST_SLOTS], stride: 1, slots: FIRST_SLOTS, stored: 0, most_bytes, key: Vec::new() }
    }

    /// The header for `self.key` without its findings, and where its two slots start.
    fn locate(&self) -> (u64, [usize; 2]) {
        let hash = FxBuildHasher.hash_one(&self.key);
        let first = hash as usize & (self.slots - 2);
        (hash >> 40 << 40 | (self.key.len() as u64) << 16, [first * self.stride, (first + 1) * self.stride])
    }

    fn take_key(&mut self, position: &Position) {
        self.key.clear();
        position.key().for_each(|part| self.key.extend_from_slice(part));
    }

    fn holds_key(&self, start: usize, label: u64) -> bool {
        self.words[start] & !FINDINGS == label && self.words[start + 1..][..self.key.len()] == self.key[..]
    }

    pub fn get(&mut self, position: &Position) -> Bounds {
        self.take_key(position);
        let (label, starts) = self.locate();
        let header = starts.into_iter().find(|&start| self.holds_key(start, label)).map(|start| self.words[start]);
        header.map_or((-1, 1), |header| ((header & 3) as i8 - 1, (header >> 2 & 3) as i8 - 1))
    }

    pub fn put(&mut self, position: &Position, (least, most): Bounds, effort: u64) {
        self.take_key(position);
        if self.key.len() >= self.stride || self.stored > self.slots / 2 {
            self.grow();
            self.take_key(position);
        }
        self.insert(u64::from(effort.max(1).ilog2()) << 4 | ((most + 1) as u64) << 2 | (least + 1) as u64);
    }

    fn insert(&mut self, findings: u64) {
        let (label, starts) = self.locate();
        let worth =
            |&start: &usize| (!self.holds_key(start, label), self.words[start] != 0, self.words[start] & FINDINGS);
        let Some(start) = starts.into_iter().filter(|_| self.key.len() < self.stride).min_by_key(worth) else { return };
        self.stored += usize::from(self.words[start] == 0);
        self.words[start] = label | findings;
        self.words[start + 1..][..self.key.len()].copy_from_slice(&self.key);
    }

    /// Makes room for `self.key`, or for more entries, if the old and the new table fit side by side.
    fn grow(&mut self) {
        let (stride, slots) = if self.key.len() >= self.stride {
            (self.key.len() + 1, self.slots)
        } else {
            (self.stride, 4 * self.slots)
        };
        if 8 * (self.words.len() + stride * slots) > self.most_bytes {
            return;
        }
        let (old, old_stride) = (std::mem::replace(&mut self.words, vec![0; stride * slots]), self.stride);
        (self.stride, self.slots, self.stored) = (stride, slots, 0);
        for entry in old.chunks(old_stride).filter(|entry| entry[0] != 0) {
            self.key.clear();
            self.key.extend_from_slice(&entry[1..][..(entry[0] >> 16) as usize & 0xff_ffff]);
            self.insert(entry[0] & FINDINGS);
        }
    }
}
