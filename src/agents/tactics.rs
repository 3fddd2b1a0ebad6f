//! Wins and losses within one turn, which a search by random games can overlook on a large board.

use crate::{Error, Move, Position, Turn};

/// How many moves are tried in looking for a win in one turn.
const TACTICAL_MOVES: usize = 20_000;
/// The most moves of one turn that are looked through.
const TURN_MOVES: usize = 4;

/// Adds `chosen` to the moves that lead to a fault.
fn through(position: &Position, chosen: Move) -> impl FnOnce(Error) -> Error {
    move |error| position.game().traced_back(error, [chosen])
}

/// A move with which the player to move can win alone before anybody else decides.
pub fn winning_move(position: &Position) -> Result<Option<Move>, Error> {
    within(position, None, TURN_MOVES, &mut { TACTICAL_MOVES })
}

/// The same, in up to `depth` moves. `hunch` is tried first.
fn within(position: &Position, hunch: Option<Move>, depth: usize, effort: &mut usize) -> Result<Option<Move>, Error> {
    let Turn::Player(player) = position.turn() else { return Ok(None) };
    let (moves, mut after, mut unfinished) = (position.moves()?, position.clone(), Vec::new());
    for chosen in hunch.filter(|hunch| moves.contains(hunch)).into_iter().chain(moves) {
        after.clone_from(position);
        after.play_listed(chosen).map_err(through(position, chosen))?;
        *effort = effort.saturating_sub(1);
        if after.winner_bits() == 1 << player {
            return Ok(Some(chosen));
        }
        unfinished.extend((depth > 1 && after.turn() == position.turn()).then_some(chosen));
    }
    for chosen in unfinished {
        after.clone_from(position);
        after.play_listed(chosen).map_err(through(position, chosen))?;
        if *effort > 0 && within(&after, None, depth - 1, effort).map_err(through(position, chosen))?.is_some() {
            return Ok(Some(chosen));
        }
    }
    Ok(None)
}

/// The first of `ranking` that neither loses at once nor lets the next player win at once.
pub fn first_safe(position: &Position, ranking: &[Move]) -> Result<Option<Move>, Error> {
    let mut refutation = None;
    for &chosen in ranking {
        let mut after = position.clone();
        after.play_listed(chosen).map_err(through(position, chosen))?;
        let threat = if after.turn() == position.turn() {
            None
        } else {
            within(&after, refutation, TURN_MOVES, &mut { TACTICAL_MOVES / 10 }).map_err(through(position, chosen))?
        };
        if threat.is_none() && (after.winner_bits() == 0 || after.has_won(position.mover())) {
            return Ok(Some(chosen));
        }
        refutation = threat.or(refutation);
    }
    Ok(None)
}
