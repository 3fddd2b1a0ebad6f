use super::{Empties, Game, Outcome, Rng};

const SIDE: usize = 15;
const CELLS: usize = SIDE * SIDE;

/// One mask of stones per line: 16 rows, 16 columns and twice 16 diagonals.
/// Diagonals wrap round a 16x16 torus, whose unused row and column keep
/// their two parts apart. The whole array is processed as vectors.
#[derive(Clone, Copy)]
#[repr(align(64))]
struct Lines([u16; 64]);

static CELL_LINES: [Lines; CELLS] = {
    let mut table = [Lines([0; 64]); CELLS];
    let mut cell = 0;
    while cell < CELLS {
        let (x, y) = (cell % SIDE, cell / SIDE);
        table[cell].0[y] = 1 << x;
        table[cell].0[16 + x] = 1 << y;
        table[cell].0[32 + (x + y) % 16] = 1 << x;
        table[cell].0[48 + (16 + x - y) % 16] = 1 << x;
        cell += 1;
    }
    table
};

#[derive(Clone)]
pub struct Gomoku {
    mover: Lines,
    waiter: Lines,
    plies: usize,
}

impl Game for Gomoku {
    type Move = usize;

    fn initial() -> Self {
        Gomoku {
            mover: Lines([0; 64]),
            waiter: Lines([0; 64]),
            plies: 0,
        }
    }

    fn moves(&self) -> Vec<usize> {
        let is_empty = |cell: &usize| {
            let row = self.mover.0[cell / SIDE] | self.waiter.0[cell / SIDE];
            row >> (cell % SIDE) & 1 == 0
        };
        (0..CELLS).filter(is_empty).collect()
    }

    #[inline(always)]
    fn play(&mut self, cell: usize) -> Option<Outcome> {
        let mut five = false;
        for i in 0..64 {
            let line = self.mover.0[i] | CELL_LINES[cell].0[i];
            let threes = line & line >> 1 & line >> 2;
            five |= threes & threes >> 2 != 0;
            self.mover.0[i] = self.waiter.0[i];
            self.waiter.0[i] = line;
        }
        self.plies += 1;
        if five {
            return Some(Outcome::Win);
        }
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
