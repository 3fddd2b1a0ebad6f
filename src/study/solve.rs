//! The value of a position under best play.

use super::budget::{Allowance, Meter, Shortage, Stop};
use super::{proof, retrograde};
use crate::diagnostic::{Code, Problem};
use crate::{Error, Move, Position, Turn};

/// How a game ends for the player to move, if both play their best.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Value {
    /// They win.
    Win,
    /// It is drawn, or goes on for ever.
    Draw,
    /// They lose.
    Loss,
    /// The allowance ended first.
    Unknown,
}

/// What [`solve`] found.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Solution {
    /// It is never wrong.
    pub value: Value,
    /// A move that keeps the value.
    pub best: Option<Move>,
    /// How many positions were looked at.
    pub positions: u64,
    /// Why the value is unknown, if it is.
    pub ran_out_of: Option<Shortage>,
}

/// 1 if `player` has won a finished game, -1 if they have lost it, and else 0.
pub(super) fn result_for(position: &Position, player: usize) -> i8 {
    if position.has_won(player) { 1 } else { -i8::from(position.winner_bits() != 0 || position.game().players() == 1) }
}

/// Solves a game of one or two players without secrets or chance. The move limit is ignored.
pub fn solve(position: &Position, allowance: Allowance) -> Result<Solution, Error> {
    let game = position.game();
    let obstacles = [
        (game.players() > 2, "has more than two players"),
        (game.has_secrets(), "has secrets"),
        (game.has_chance(), "has chance"),
        (position.turn() == Turn::Over, "is over"),
    ];
    if let Some((_, obstacle)) = obstacles.iter().find(|(applies, _)| *applies) {
        return Err(game.rules().usage(Problem::new(
            Code::Option,
            None,
            format!("this game {obstacle}, so it cannot be solved"),
        )));
    }
    let (mut root, mut meter) = (position.clone(), Meter::new(allowance));
    root.ignore_move_limit();
    let found = match proof::search(&root, &mut meter) {
        Err(Stop::Cycle | Stop::Short(Shortage::Depth)) if !root.depends_on_history() => {
            retrograde::search(&root, &mut meter)
        }
        found => found,
    };
    let unknown = |shortage| Solution {
        value: Value::Unknown,
        best: None,
        positions: meter.positions,
        ran_out_of: Some(shortage),
    };
    match found {
        Ok((value, best)) => Ok(Solution {
            value: [Value::Loss, Value::Draw, Value::Win][(value + 1) as usize],
            best,
            positions: meter.positions,
            ran_out_of: None,
        }),
        Err(Stop::Short(shortage)) => Ok(unknown(shortage)),
        Err(Stop::Cycle) => Ok(unknown(Shortage::Depth)),
        Err(Stop::Failed(error)) => Err(error),
    }
}
