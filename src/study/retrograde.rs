//! Solves a game with cycles: its graph is built level by level, and results are carried backwards.
//! What is still open when the graph is whole can be played for ever, and is a draw.

use super::budget::{Meter, Stop};
use super::explored::{Keys, Levels};
use super::solve::result_for;
use crate::{Move, Position, Turn};

#[derive(Clone, Copy)]
enum Kind {
    Finished(i8),
    /// Whether the root's player decides.
    Open(bool),
}

struct Graph {
    kinds: Vec<Kind>,
    /// Each move as its target and its source.
    edges: Vec<(u32, u32)>,
    /// The moves from the root, with their targets.
    choices: Vec<(Move, u32)>,
}

/// The value for the player to move, and a move that keeps it.
pub fn search(root: &Position, meter: &mut Meter) -> Result<(i8, Option<Move>), Stop> {
    let (mut levels, mut keys, mut first) = (Levels::new(root), Keys::default(), 0);
    let mut graph = Graph { kinds: vec![Kind::Open(true)], edges: Vec::new(), choices: Vec::new() };
    keys.number(root);
    let mut judged = 0;
    loop {
        let (next, earlier) = (graph.kinds.len() as u32, levels.bytes());
        let added = levels.deepen(meter, |meter, parent, chosen, position| {
            let (number, is_new) = keys.number(position);
            let kind = if position.turn() == Turn::Over {
                Kind::Finished(result_for(position, root.mover()))
            } else {
                Kind::Open(position.mover() == root.mover())
            };
            graph.kinds.extend(is_new.then_some(kind));
            graph.edges.push((number, first + parent));
            graph.choices.extend((next == 1).then_some((chosen, number)));
            meter.fit(earlier + keys.bytes() + 16 * graph.edges.len() + 48 * graph.kinds.len()).map(|()| is_new)
        })?;
        first = next;
        if added > 0 && graph.edges.len() < judged + judged / 4 {
            continue;
        }
        judged = graph.edges.len();
        graph.edges.sort_unstable();
        let (wins, losses) = (graph.forced(1), graph.forced(-1));
        let pick = |key: &dyn Fn(usize) -> u32| {
            graph.choices.iter().min_by_key(|(_, target)| key(*target as usize)).map(|&(chosen, _)| chosen)
        };
        if wins[0] != u32::MAX {
            return Ok((1, pick(&|target| wins[target])));
        }
        if losses[0] != u32::MAX || added == 0 {
            return Ok((-i8::from(losses[0] != u32::MAX), pick(&|target| !losses[target])));
        }
    }
}

impl Graph {
    /// For each position, in how many moves the side that wants `result` can force it, or `u32::MAX`.
    fn forced(&self, result: i8) -> Vec<u32> {
        let (mut distances, mut escapes) = (vec![u32::MAX; self.kinds.len()], vec![0u32; self.kinds.len()]);
        self.edges.iter().for_each(|&(_, source)| escapes[source as usize] += 1);
        let is_goal = |&number: &u32| matches!(self.kinds[number as usize], Kind::Finished(own) if own == result);
        let mut waiting: std::collections::VecDeque<u32> = (0..self.kinds.len() as u32).filter(is_goal).collect();
        waiting.iter().for_each(|&number| distances[number as usize] = 0);
        while let Some(target) = waiting.pop_front() {
            let into = self.edges[self.edges.partition_point(|edge| edge.0 < target)..]
                .iter()
                .take_while(|edge| edge.0 == target);
            for source in into.map(|edge| edge.1 as usize) {
                escapes[source] -= 1;
                let is_willing = matches!(self.kinds[source], Kind::Open(is_own) if is_own == (result > 0));
                if distances[source] == u32::MAX && (is_willing || escapes[source] == 0) {
                    distances[source] = distances[target as usize] + 1;
                    waiting.push_back(source as u32);
                }
            }
        }
        distances
    }
}
