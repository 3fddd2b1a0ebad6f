//! Counts sequences of moves.

use super::Position;
use super::machine::Machine;
use crate::diagnostic::{Code, Error, Problem};
use crate::ir::history::History;
use crate::ir::memory::{Fault, Workspace};

/// No game with a choice in it could be counted this deep.
const DEEPEST: u32 = 1000;

impl Position {
    /// How many sequences of exactly `depth` legal moves start here.
    pub fn perft(&self, depth: u32) -> Result<u64, Error> {
        if depth > DEEPEST {
            return Err(self.game.rules().usage(Problem::new(Code::Limit, None, format!("perft counts up to {DEEPEST} moves deep"))));
        }
        let machine = self.game.machine();
        let mut counter = Counter { machine, past: &self.history, history: History::default(), work: machine.workspace(), moves: Vec::new() };
        let mut states = vec![0; self.state.len() * (depth as usize + 1)];
        states[..self.state.len()].copy_from_slice(&self.state);
        if depth == 0 { Ok(1) } else { counter.count(&mut states, depth).map_err(|fault| self.game.failure(machine, fault)) }
    }
}

struct Counter<'a> {
    machine: &'a Machine,
    past: &'a History,
    history: History,
    work: Workspace,
    moves: Vec<u64>,
}

impl Counter<'_> {
    #[inline(always)]
    fn list(&mut self, state: &mut [u64]) -> Result<u64, Fault> {
        let Some(node) = self.machine.program.node(state) else { return Ok(0) };
        self.machine.call(node.list, [0; 2], state, (self.past, &mut self.history), &mut self.work)
    }

    /// `states` starts with the position, and has room for `depth` more.
    fn count(&mut self, states: &mut [u64], depth: u32) -> Result<u64, Fault> {
        let program = &self.machine.program;
        let (state, deeper) = states.split_at_mut(program.state_words());
        let count = self.list(state)?;
        if depth == 1 {
            return Ok(count);
        }
        let (first, recorded, mut total) = (self.moves.len(), self.history.len(), 0);
        self.moves.extend_from_slice(&self.work.scratch[..count as usize]);
        for index in first..self.moves.len() {
            program.everything.copy(state, deeper);
            self.machine.call(program.step, [self.moves[index], 0], deeper, (self.past, &mut self.history), &mut self.work)?;
            total += if depth == 2 { self.list(deeper)? } else { self.count(deeper, depth - 1)? };
            self.history.truncate(recorded);
        }
        self.moves.truncate(first);
        Ok(total)
    }
}
