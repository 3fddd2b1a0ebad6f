//! How much a search may use.

use std::time::{Duration, Instant};

/// The time and the memory that a search may use.
#[derive(Clone, Copy, Debug)]
pub struct Allowance {
    /// By the clock on the wall.
    pub time: Duration,
    /// For its tables.
    pub bytes: usize,
}

/// What a search ran out of.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Shortage {
    /// [`Allowance::time`].
    Time,
    /// [`Allowance::bytes`].
    Memory,
    /// Room for a line of play, which went on for thousands of moves.
    Depth,
}

/// Why a search stopped early.
pub(super) enum Stop {
    Short(Shortage),
    /// A line of play came back to one of its positions.
    Cycle,
    Failed(crate::Error),
}

impl From<crate::Error> for Stop {
    fn from(error: crate::Error) -> Stop {
        Stop::Failed(error)
    }
}

pub(super) struct Meter {
    pub allowance: Allowance,
    started: Instant,
    /// The positions so far.
    pub positions: u64,
}

impl Meter {
    pub fn new(allowance: Allowance) -> Meter {
        Meter { allowance, started: Instant::now(), positions: 0 }
    }

    /// Counts a position, and now and then looks at the clock.
    #[inline]
    pub fn tick(&mut self) -> Result<(), Stop> {
        self.positions += 1;
        if self.positions.is_multiple_of(256) && self.started.elapsed() > self.allowance.time {
            Err(Stop::Short(Shortage::Time))
        } else {
            Ok(())
        }
    }

    pub fn fit(&self, bytes: usize) -> Result<(), Stop> {
        if bytes > self.allowance.bytes { Err(Stop::Short(Shortage::Memory)) } else { Ok(()) }
    }
}
