//! Alpha-beta search to the end of the game, for games in which no position comes back.

use std::hash::BuildHasher;

use rustc_hash::FxBuildHasher;

use super::budget::{Meter, Shortage, Stop};
use super::solve::result_for;
use super::table::Table;
use crate::{Move, Playouts, Position, Turn};

const DEEPEST: usize = 1500;
const HISTORY_SLOTS: usize = 1 << 14;
/// Where searches are large, random games are played to order the moves, at about one for so many positions.
const POSITIONS_PER_PLAYOUT: f32 = 12.0;
const MOST_PLAYOUTS: f32 = 2000.0;

/// What is kept for one depth of the search.
#[derive(Default)]
struct Ply {
    moves: Vec<Move>,
    children: Vec<Position>,
    /// The children to search, each with how promising it is and its slot in the history.
    order: Vec<(f32, usize, usize)>,
    /// The move that last ended the game here in its maker's favour.
    killer: Option<Move>,
    /// A running mean of the positions that a search from here takes.
    effort: f32,
}

struct Prover<'m> {
    /// Values are for this player.
    player: usize,
    meter: &'m mut Meter,
    table: Option<Table>,
    plies: Vec<Ply>,
    path: Vec<u64>,
    /// How often a change to the position has refuted a move, and how often it was tried.
    history: Vec<(f32, f32)>,
    playouts: Playouts,
    best: Option<Move>,
}

/// The value for the player to move, and a move that keeps it.
pub fn search(root: &Position, meter: &mut Meter) -> Result<(i8, Option<Move>), Stop> {
    let table = (!root.depends_on_history()).then(|| Table::new(meter.allowance.bytes));
    let (playouts, history) = (Playouts::new(root)?, vec![(1.0, 2.0); HISTORY_SLOTS]);
    let mut prover = Prover {
        player: root.mover(),
        meter,
        table,
        plies: Vec::new(),
        path: Vec::new(),
        history,
        playouts,
        best: None,
    };
    for goal in [1, 0] {
        if crate::limits::with_stack(|| prover.reaches(root, goal))? {
            return Ok((goal, prover.best));
        }
    }
    Ok((-1, root.moves()?.first().copied()))
}

impl Prover<'_> {
    /// Whether the player can get at least `goal` from an unfinished position.
    fn reaches(&mut self, position: &Position, goal: i8) -> Result<bool, Stop> {
        let (depth, hash, before) = (self.path.len(), FxBuildHasher.hash_one(position), self.meter.positions);
        // Equal hashes are taken for a cycle: that only hands over to a slower method.
        if self.table.is_some() && self.path.contains(&hash) {
            return Err(Stop::Cycle);
        }
        if depth >= DEEPEST {
            return Err(Stop::Short(Shortage::Depth));
        }
        self.plies.resize_with(self.plies.len().max(depth + 2), || Ply { effort: 0.0, ..Ply::default() });
        let mut ply = std::mem::take(&mut self.plies[depth]);
        self.path.push(hash);
        let (wanted, decisive) = (position.mover() == self.player, self.decisive_move(position, goal, &mut ply)?);
        self.path.pop();
        let (is_reached, effort) = (decisive.is_some() == wanted, self.meter.positions - before);
        ply.effort += (effort as f32 - ply.effort) / 8.0;
        (self.plies[depth], self.best) = (ply, decisive);
        if let Some(table) = &mut self.table {
            let (least, most) = table.get(position);
            table.put(position, if is_reached { (least.max(goal), most) } else { (least, most.min(goal - 1)) }, effort);
        }
        Ok(is_reached)
    }

    /// A move with which the one who decides gets their way.
    fn decisive_move(&mut self, position: &Position, goal: i8, ply: &mut Ply) -> Result<Option<Move>, Stop> {
        let wanted = position.mover() == self.player;
        if let Some(chosen) = self.expand(position, goal, ply)? {
            ply.killer = Some(chosen);
            return Ok(Some(chosen));
        }
        ply.order.clear();
        for (index, child) in
            ply.children[..ply.moves.len()].iter().enumerate().filter(|(_, child)| child.turn() != Turn::Over)
        {
            match self.table.as_mut().map_or((-1, 1), |table| table.get(child)) {
                (least, most) if (least >= goal || most < goal) && (least >= goal) == wanted => {
                    return Ok(Some(ply.moves[index]));
                }
                (least, most) if least >= goal || most < goal => {}
                _ => {
                    let change =
                        position.key().flatten().zip(child.key().flatten()).fold(0, |hash: u64, (old, new)| {
                            (hash.rotate_left(26) ^ old ^ new).wrapping_mul(0x9e37_79b9_7f4a_7c15)
                        });
                    let slot = (change >> (64 - HISTORY_SLOTS.ilog2())) as usize;
                    ply.order.push((self.history[slot].0 / self.history[slot].1, slot, index));
                }
            }
        }
        self.sample(position.mover(), ply)?;
        ply.order.sort_unstable_by(|a, b| b.0.total_cmp(&a.0));
        for &(_, slot, index) in &ply.order {
            let is_decisive = self.reaches(&ply.children[index], goal)? == wanted;
            let (successes, tries) = &mut self.history[slot];
            (*successes, *tries) = (*successes * 0.998 + f32::from(is_decisive), *tries * 0.998 + 1.0);
            if is_decisive {
                return Ok(Some(ply.moves[index]));
            }
        }
        Ok(None)
    }

    /// Makes the children, unless a move ends the game in its maker's favour.
    fn expand(&mut self, position: &Position, goal: i8, ply: &mut Ply) -> Result<Option<Move>, Stop> {
        ply.moves.clear();
        position.add_moves(&mut ply.moves)?;
        if let Some(place) = ply.moves.iter().position(|&chosen| Some(chosen) == ply.killer) {
            ply.moves.swap(0, place);
        }
        for (index, &chosen) in ply.moves.iter().enumerate() {
            self.meter.tick()?;
            if index == ply.children.len() {
                ply.children.push(position.clone());
                self.meter.fit(
                    (ply.children.len() * self.path.len())
                        * (size_of::<Position>() + 8 * position.key().flatten().count()),
                )?;
            }
            let child = &mut ply.children[index];
            child.clone_from(position);
            child.play_listed(chosen)?;
            if child.turn() == Turn::Over
                && (result_for(child, self.player) >= goal) == (position.mover() == self.player)
            {
                return Ok(Some(chosen));
            }
        }
        Ok(None)
    }

    /// Where it pays, rates each child by random games instead.
    fn sample(&mut self, mover: usize, ply: &mut Ply) -> Result<(), Stop> {
        let expected = if self.meter.positions < 1000 * self.path.len() as u64 && self.path.len() < 12 {
            3000.0
        } else {
            ply.effort
        };
        let games = (expected / POSITIONS_PER_PLAYOUT / ply.order.len() as f32).min(MOST_PLAYOUTS) as u64;
        for (promise, _, index) in ply.order.iter_mut().filter(|_| games >= 4) {
            self.playouts.start_from(&ply.children[*index])?;
            let mut points = 8.0 * *promise;
            for game in 0..games {
                self.meter.tick()?;
                let winners =
                    self.playouts.run((self.meter.positions + game).wrapping_mul(0xd134_2543_de82_ef95), 500)?.winners;
                points += if winners == 0 { 0.5 } else { (winners >> mover & 1) as f32 };
            }
            *promise = points;
        }
        Ok(())
    }
}
