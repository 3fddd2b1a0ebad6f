use super::{Game, Outcome, Rng};
use std::{hint, mem};

const MAX_PLIES: usize = 1000;
const FILE_A: u64 = 0x0101_0101_0101_0101;
const FILE_H: u64 = FILE_A << 7;
/// Opposite directions are four apart.
const DIRECTIONS: [(i32, i32); 8] = [
    (1, 0),
    (1, 1),
    (0, 1),
    (-1, 1),
    (-1, 0),
    (-1, -1),
    (0, -1),
    (1, -1),
];
/// Candidate moves tested together, without branching.
const BATCH: usize = 3;
/// Fruitless batches after which all moves are listed instead.
const MAX_BATCHES: usize = 16;

/// The squares seen from one square in one direction, itself excluded.
#[derive(Clone, Copy)]
struct Ray {
    ahead: u64,
    /// The squares ahead and those behind.
    line: u64,
}

const fn ahead(square: usize, direction: usize) -> u64 {
    let (dx, dy) = DIRECTIONS[direction];
    let (mut x, mut y) = (square as i32 % 8 + dx, square as i32 / 8 + dy);
    let mut squares = 0;
    while 0 <= x && x < 8 && 0 <= y && y < 8 {
        squares |= 1 << (8 * y + x);
        x += dx;
        y += dy;
    }
    squares
}

static RAYS: [[Ray; 8]; 64] = {
    let mut table = [[Ray { ahead: 0, line: 0 }; 8]; 64];
    let mut entry = 0;
    while entry < 64 * 8 {
        let (square, direction) = (entry / 8, entry % 8);
        table[square][direction] = Ray {
            ahead: ahead(square, direction),
            line: ahead(square, direction) | ahead(square, direction ^ 4),
        };
        entry += 1;
    }
    table
};

/// The bit of the `n`-th lowest member of `set`.
#[cfg(all(target_arch = "x86_64", target_feature = "bmi2"))]
#[inline(always)]
fn nth_member(set: u64, n: u32) -> u64 {
    // SAFETY: this function is compiled only for processors with BMI2.
    unsafe { ::std::arch::x86_64::_pdep_u64(1 << n, set) }
}

/// The bit of the `n`-th lowest member of `set`.
#[cfg(not(all(target_arch = "x86_64", target_feature = "bmi2")))]
#[inline(always)]
fn nth_member(set: u64, n: u32) -> u64 {
    let rest = (0..n).fold(set, |rest, _| rest & (rest - 1));
    rest & rest.wrapping_neg()
}

/// The squares next to at least one member of `set`.
#[inline(always)]
fn neighbours(set: u64) -> u64 {
    let beside = (set & !FILE_H) << 1 | (set & !FILE_A) >> 1;
    let wide = set | beside;
    beside | wide << 8 | wide >> 8
}

#[inline(always)]
fn is_connected(pieces: u64) -> bool {
    // Most positions have an isolated piece, which spares the flood fill.
    if pieces & !neighbours(pieces) != 0 {
        return pieces.is_power_of_two();
    }
    let mut group = pieces & pieces.wrapping_neg();
    loop {
        let grown = group | (neighbours(group) & pieces);
        if grown == group {
            return group == pieces;
        }
        group = grown;
    }
}

#[derive(Clone)]
pub struct Loa {
    mover: u64,
    waiter: u64,
    plies: usize,
}

impl Loa {
    /// The move of the piece on bit `from` in `direction`; zero if illegal.
    #[inline(always)]
    fn attempt(&self, from: u64, direction: usize) -> u64 {
        const STEPS: [i32; 8] = [1, 9, 8, 7, -1, -9, -8, -7];
        let ray = &RAYS[from.trailing_zeros() as usize % 64][direction];
        let distance = ((self.mover | self.waiter) & ray.line).count_ones() as i32 + 1;
        // A move off the board never rotates back onto its own ray.
        let to = from.rotate_left((STEPS[direction] * distance) as u32);
        let jumped = ((from - 1) ^ (to - 1)) & ray.ahead & !to;
        let blocked = (to & (self.mover | !ray.ahead)) | (jumped & self.waiter);
        if blocked == 0 {
            from | to
        } else {
            0
        }
    }

    /// Draws (piece, direction) pairs and keeps the first legal one, which
    /// is uniform over legal moves.
    #[inline(always)]
    fn random_move(&self, rng: &mut Rng) -> u64 {
        let pairs = 8 * u64::from(self.mover.count_ones());
        for _ in 0..MAX_BATCHES {
            let mut fraction = rng.next();
            let mut chosen = 0;
            for _ in 0..BATCH {
                // Successive base-`pairs` digits of one random fraction.
                let wide = u128::from(fraction) * u128::from(pairs);
                fraction = wide as u64;
                let pair = (wide >> 64) as u32;
                let mv = self.attempt(nth_member(self.mover, pair / 8), pair as usize % 8);
                chosen = hint::select_unpredictable(chosen == 0, mv, chosen);
            }
            if chosen != 0 {
                return chosen;
            }
        }
        let moves = self.moves();
        moves[rng.below(moves.len())]
    }
}

impl Game for Loa {
    /// The bits of the origin and the destination; zero is a pass.
    type Move = u64;

    fn initial() -> Self {
        Loa {
            mover: 0x7e00_0000_0000_007e,
            waiter: 0x0081_8181_8181_8100,
            plies: 0,
        }
    }

    fn moves(&self) -> Vec<u64> {
        let mut moves: Vec<u64> = (0..8 * self.mover.count_ones())
            .map(|pair| self.attempt(nth_member(self.mover, pair / 8), pair as usize % 8))
            .filter(|&mv| mv != 0)
            .collect();
        if moves.is_empty() {
            moves.push(0);
        }
        moves
    }

    #[inline(always)]
    fn play(&mut self, mv: u64) -> Option<Outcome> {
        self.mover ^= mv;
        self.waiter &= !mv;
        self.plies += 1;
        if is_connected(self.mover) {
            return Some(Outcome::Win);
        }
        if is_connected(self.waiter) {
            return Some(Outcome::Loss);
        }
        mem::swap(&mut self.mover, &mut self.waiter);
        (self.plies == MAX_PLIES).then_some(Outcome::Draw)
    }

    #[inline(always)]
    fn playout(rng: &mut Rng) -> (Outcome, usize) {
        let mut game = Self::initial();
        loop {
            if let Some(outcome) = game.play(game.random_move(rng)) {
                return (outcome, game.plies);
            }
        }
    }
}
