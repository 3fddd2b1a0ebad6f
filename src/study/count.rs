//! Counts distinct positions.

use super::budget::{Allowance, Meter, Shortage, Stop};
use super::explored::{Keys, Levels};
use crate::{Error, Position};

/// How many positions there are.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize)]
pub struct Census {
    /// The distinct positions after exactly 0, 1, 2… moves, finished ones included. Each is exact.
    pub by_depth: Vec<u64>,
    /// Why it stops early, if it does.
    pub ran_out_of: Option<Shortage>,
}

/// Counts the positions from `start`, up to `depth` moves on or else to the end of the game.
pub fn count(start: &Position, depth: Option<usize>, allowance: Allowance) -> Result<Census, Error> {
    let mut census = Census { by_depth: vec![1], ran_out_of: None };
    let (mut levels, mut meter) = (Levels::new(start), Meter::new(allowance));
    while depth.is_none_or(|depth| census.by_depth.len() <= depth) {
        // Where the past matters, every line of play is followed, and only the count merges positions.
        let (mut keys, mut distinct, mut kept, earlier) = (Keys::default(), 0, 0, levels.bytes());
        let deepened = levels.deepen(&mut meter, |meter, _, _, position| {
            let is_new = keys.number(position).1;
            let is_kept = is_new || start.depends_on_history();
            (distinct, kept) = (distinct + u64::from(is_new), kept + usize::from(is_kept));
            meter.fit(earlier + keys.bytes() + 32 * kept).map(|()| is_kept)
        });
        match deepened {
            Ok(0) => break,
            Ok(_) => census.by_depth.push(distinct),
            Err(Stop::Failed(error)) => return Err(error),
            Err(Stop::Short(shortage)) => return Ok(Census { ran_out_of: Some(shortage), ..census }),
            Err(Stop::Cycle) => unreachable!("levels do not look for cycles"),
        }
    }
    Ok(census)
}
