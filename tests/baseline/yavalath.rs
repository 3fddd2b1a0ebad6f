use super::{Empties, Game, Outcome, Rng};
use std::mem;

const RADIUS: i32 = 4;
const CELLS: usize = 61;

/// The same stones in three rotations of the board, each packed row by row,
/// so that every line is a row of one of them.
type Views = [u64; 3];

const fn row_length(row: i32) -> i32 {
    2 * RADIUS + 1 - row.abs()
}

/// The number of the cell with axial coordinates `(q, row)`.
const fn index(q: i32, row: i32) -> usize {
    let mut index = q + RADIUS + if row < 0 { row } else { 0 };
    let mut above = -RADIUS;
    while above < row {
        index += row_length(above);
        above += 1;
    }
    index as usize
}

/// The cells at which a run of `length` fits in the rest of the row.
const fn run_starts(length: i32) -> u64 {
    let (mut starts, mut first, mut row) = (0, 0, -RADIUS);
    while row <= RADIUS {
        starts |= ((1 << (row_length(row) - length + 1)) - 1) << first;
        first += row_length(row);
        row += 1;
    }
    starts
}

const THREE_STARTS: u64 = run_starts(3);
const FOUR_STARTS: u64 = run_starts(4);

static CELL_VIEWS: [Views; CELLS] = {
    let mut table = [[0; 3]; CELLS];
    let mut r = -RADIUS;
    while r <= RADIUS {
        let mut q = -RADIUS;
        while q <= RADIUS {
            let s = -q - r;
            if s.abs() <= RADIUS {
                table[index(q, r)] = [1 << index(q, r), 1 << index(r, s), 1 << index(s, q)];
            }
            q += 1;
        }
        r += 1;
    }
    table
};

#[derive(Clone)]
pub struct Yavalath {
    mover: Views,
    waiter: Views,
    plies: usize,
}

impl Game for Yavalath {
    type Move = usize;

    fn initial() -> Self {
        Yavalath {
            mover: [0; 3],
            waiter: [0; 3],
            plies: 0,
        }
    }

    fn moves(&self) -> Vec<usize> {
        let occupied = self.mover[0] | self.waiter[0];
        (0..CELLS)
            .filter(|cell| occupied >> cell & 1 == 0)
            .collect()
    }

    #[inline(always)]
    fn play(&mut self, cell: usize) -> Option<Outcome> {
        let mut threes = 0;
        for (view, bit) in self.mover.iter_mut().zip(&CELL_VIEWS[cell]) {
            *view |= bit;
            threes |= *view & *view >> 1 & *view >> 2;
        }
        self.plies += 1;
        // Any three ends the game, so fours are looked for only once.
        if threes & THREE_STARTS != 0 {
            let fours = |view: u64| view & view >> 1 & view >> 2 & view >> 3;
            let [a, b, c] = self.mover;
            let won = (fours(a) | fours(b) | fours(c)) & FOUR_STARTS != 0;
            return Some(if won { Outcome::Win } else { Outcome::Loss });
        }
        mem::swap(&mut self.mover, &mut self.waiter);
        (self.plies == CELLS).then_some(Outcome::Draw)
    }

    #[inline(always)]
    fn playout(rng: &mut Rng) -> (Outcome, usize) {
        let mut game = Self::initial();
        let mut empties = Empties::<CELLS>::ALL;
        loop {
            if let Some(outcome) = game.play(empties.take_random(rng)) {
                return (outcome, game.plies);
            }
        }
    }
}
