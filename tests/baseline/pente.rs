use super::{Empties, Game, Outcome, Rng};

const SIDE: usize = 19;
const CELLS: usize = SIDE * SIDE;
const CENTRE: usize = CELLS / 2;
const PAIRS_TO_WIN: u8 = 5;
/// More than the board has, so that any `u8` is a valid line number.
const LINES: usize = 256;
/// The clear bits below the first cell of a line. A window is a line rotated
/// so that the stone just played is on this bit and the enemy is 32 higher.
const MARGIN: usize = 4;
/// Windows in which an enemy pair is flanked, above and below the stone.
const FLANKED_ABOVE: u64 = (0b0110 << 32 | 0b1000) << MARGIN;
const FLANKED_BELOW: u64 = (0b0110 << 32 | 0b0001) << (MARGIN - 3);
/// The change in cell number towards the next higher bit of each line.
const STEPS: [isize; 4] = [1, SIDE as isize, SIDE as isize + 1, 1 - SIDE as isize];

/// A line through a cell, and the cell's position along it.
#[derive(Clone, Copy)]
struct Place(u8, u8);

/// The row, column and two diagonals of each cell.
static PLACES: [[Place; 4]; CELLS] = {
    let mut table = [[Place(0, 0); 4]; CELLS];
    let mut cell = 0;
    while cell < CELLS {
        let (x, y, side) = ((cell % SIDE) as u8, (cell / SIDE) as u8, SIDE as u8);
        table[cell] = [
            Place(y, x),
            Place(side + x, y),
            Place(3 * side + x - y, x),
            Place(4 * side + x + y, x),
        ];
        cell += 1;
    }
    table
};

/// Whether nine consecutive cells hold five in a row.
static HAS_FIVE: [bool; 512] = {
    let mut table = [false; 512];
    let mut bits = 0;
    while bits < 512 {
        table[bits] = bits & bits >> 1 & bits >> 2 & bits >> 3 & bits >> 4 != 0;
        bits += 1;
    }
    table
};

#[derive(Clone)]
pub struct Pente {
    /// The first player's stones in each low half, the second's in the high.
    lines: [u64; LINES],
    pairs: [u8; 2],
    stones: usize,
    plies: usize,
}

/// Whether the opening rules let a stone go on `cell` after `plies` plies.
fn opening_allows(plies: usize, cell: usize) -> bool {
    let is_outer = |coordinate: usize| coordinate.abs_diff(SIDE / 2) > 2;
    match plies {
        0 => cell == CENTRE,
        2 => is_outer(cell % SIDE) || is_outer(cell / SIDE),
        _ => true,
    }
}

impl Pente {
    /// Adds or removes a stone on one line and returns the window around it.
    #[inline(always)]
    fn toggle(&mut self, player: usize, Place(line, position): Place) -> u64 {
        let line = &mut self.lines[usize::from(line)];
        let offset = 32 * player as u32 + u32::from(position);
        *line ^= 1 << MARGIN << offset;
        line.rotate_right(offset)
    }

    /// Plays a stone and reports each captured cell to `freed`.
    #[inline(always)]
    fn place(&mut self, cell: usize, mut freed: impl FnMut(usize)) -> Option<Outcome> {
        let player = self.plies % 2;
        let mut won = false;
        for (&place, step) in PLACES[cell].iter().zip(STEPS) {
            let window = self.toggle(player, place);
            won |= HAS_FIVE[window as usize % 512];
            if !window & FLANKED_ABOVE == 0 {
                won |= self.capture(player, cell, step, &mut freed);
            }
            if !window & FLANKED_BELOW == 0 {
                won |= self.capture(player, cell, -step, &mut freed);
            }
        }
        self.plies += 1;
        self.stones += 1;
        if won {
            return Some(Outcome::Win);
        }
        (self.stones == CELLS).then_some(Outcome::Draw)
    }

    /// Removes the enemy pair next to `cell`; returns whether that wins.
    #[cold]
    #[inline(never)]
    fn capture(
        &mut self,
        player: usize,
        cell: usize,
        step: isize,
        freed: &mut impl FnMut(usize),
    ) -> bool {
        for distance in [1, 2] {
            let victim = cell.wrapping_add_signed(step * distance);
            for place in PLACES[victim] {
                self.toggle(1 - player, place);
            }
            freed(victim);
        }
        self.stones -= 2;
        self.pairs[player] += 1;
        self.pairs[player] >= PAIRS_TO_WIN
    }
}

impl Game for Pente {
    type Move = usize;

    #[inline(always)]
    fn initial() -> Self {
        Pente {
            lines: [0; LINES],
            pairs: [0; 2],
            stones: 0,
            plies: 0,
        }
    }

    fn moves(&self) -> Vec<usize> {
        let is_legal = |&cell: &usize| {
            let row = self.lines[cell / SIDE] >> MARGIN;
            (row | row >> 32) >> (cell % SIDE) & 1 == 0 && opening_allows(self.plies, cell)
        };
        (0..CELLS).filter(is_legal).collect()
    }

    #[inline(always)]
    fn play(&mut self, cell: usize) -> Option<Outcome> {
        self.place(cell, |_| {})
    }

    #[inline(always)]
    fn playout(rng: &mut Rng) -> (Outcome, usize) {
        let mut game = Self::initial();
        let mut empties = Empties::<CELLS>::ALL;
        // The three opening plies can neither capture nor end the game.
        game.play(empties.take(CENTRE));
        while game.plies < 3 {
            let index = rng.below(empties.len);
            if opening_allows(game.plies, empties.cells[index].into()) {
                game.play(empties.take(index));
            }
        }
        // Each cell is drawn one ply early, which hides the latency of the
        // draw. A capture changes the choice, so it is then drawn again.
        let mut cell = empties.take_random(rng);
        loop {
            let early = (empties.len > 0).then(|| empties.take_random(rng));
            let len = empties.len;
            if let Some(outcome) = game.place(cell, |victim| empties.push(victim)) {
                return (outcome, game.plies);
            }
            cell = match early {
                Some(next) if empties.len == len => next,
                Some(next) => {
                    empties.push(next);
                    empties.take_random(rng)
                }
                None => empties.take_random(rng),
            };
        }
    }
}
