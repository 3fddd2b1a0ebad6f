use super::{Game, Outcome, Rng};
use std::mem;

const COLUMNS: usize = 7;
/// Each column takes one byte, bottom cell first; the top two bits stay clear.
const BOTTOM: u64 = 0x0001_0101_0101_0101;
const COLUMN: u64 = 0x3f;
const BOARD: u64 = BOTTOM * COLUMN;

#[derive(Clone)]
pub struct ConnectFour {
    mover: u64,
    waiter: u64,
}

impl ConnectFour {
    /// The cell where a disc dropped in `column` lands; zero if it is full.
    #[inline(always)]
    fn landing(&self, column: usize) -> u64 {
        ((self.mover | self.waiter) + BOTTOM) & (COLUMN << (8 * column))
    }
}

#[inline(always)]
fn has_four(discs: u64) -> bool {
    let mut fours = 0;
    for step in [1, 7, 8, 9] {
        let twos = discs & discs >> step;
        fours |= twos & twos >> (2 * step);
    }
    fours != 0
}

impl Game for ConnectFour {
    /// The bit of the landing cell.
    type Move = u64;

    fn initial() -> Self {
        ConnectFour {
            mover: 0,
            waiter: 0,
        }
    }

    fn moves(&self) -> Vec<u64> {
        (0..COLUMNS)
            .map(|column| self.landing(column))
            .filter(|&cell| cell != 0)
            .collect()
    }

    #[inline(always)]
    fn play(&mut self, cell: u64) -> Option<Outcome> {
        self.mover |= cell;
        if has_four(self.mover) {
            return Some(Outcome::Win);
        }
        mem::swap(&mut self.mover, &mut self.waiter);
        ((self.mover | self.waiter) == BOARD).then_some(Outcome::Draw)
    }

    /// Draws columns until one has room, which is uniform over legal moves.
    #[inline(always)]
    fn playout(rng: &mut Rng) -> (Outcome, usize) {
        let mut game = Self::initial();
        let mut plies = 0;
        loop {
            let cell = game.landing(rng.below(COLUMNS));
            if cell == 0 {
                continue;
            }
            plies += 1;
            if let Some(outcome) = game.play(cell) {
                return (outcome, plies);
            }
        }
    }
}
