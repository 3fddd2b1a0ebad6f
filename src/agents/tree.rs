//! One Monte Carlo search tree, which also proves results where it can.

use rand::seq::{IndexedRandom, SliceRandom};
use rand::{Rng, RngExt};

use crate::{Error, Move, Playouts, Position, Random, Turn};

const EXPLORATION: f32 = 0.7;
/// With all-moves-as-first statistics: less exploring, and how soon a move's own visits outweigh them.
const RAVE_EXPLORATION: f32 = 0.15;
const RAVE_VISITS: f32 = 300.0;
const RAVE_SLOTS: usize = 1 << 14;
/// The share of a reward that goes by points, in a game that has them.
const SCORE_SHARE: f32 = 0.15;
const PLAYOUT_MOVES: u32 = 2000;

#[derive(Clone, Copy)]
pub struct Node {
    pub chosen: Move,
    pub visits: u32,
    /// The sum of the rewards of the player who chose it.
    pub reward: f32,
    /// The winners, if best play from here is known.
    pub proof: Option<u32>,
    first_child: u32,
    children: u32,
    /// For the outcome of a roll, its weight is in `rave_visits`.
    rave_visits: f32,
    rave_reward: f32,
}

impl Node {
    fn new(chosen: Move, rave_visits: f32) -> Node {
        Node { chosen, visits: 0, reward: 0.0, proof: None, first_child: 0, children: 0, rave_visits, rave_reward: 0.0 }
    }

    fn child_range(&self) -> std::ops::Range<usize> {
        self.first_child as usize..(self.first_child + self.children) as usize
    }
}

/// What a player gets of a result: their share of the win, or of a draw.
pub fn share(winners: u32, player: usize, players: usize) -> f32 {
    match winners {
        0 if players > 1 => 1.0 / players as f32,
        0 => 0.0,
        _ => (winners >> player & 1) as f32 / winners.count_ones() as f32,
    }
}

pub struct Tree {
    pub root: Position,
    /// In a game with secrets, the positions that the root may be. Each simulation starts from one
    /// of them. The tree then stays one move deep and proves nothing, because below the root
    /// every player would be searched as if they knew the secrets.
    pub guesses: Vec<Position>,
    nodes: Vec<Node>,
    most_nodes: usize,
    pub uses_rave: bool,
    random: Random,
    playouts: Playouts,
    // The rest is kept only to spare allocations.
    current: Position,
    /// The nodes passed, each with whoever decided there.
    path: Vec<(usize, Turn)>,
    moves: Vec<Move>,
    rewards: Vec<f32>,
    score_range: (i64, i64),
    /// For each move of each player, by its hash: the last simulation that made it.
    last_made: Vec<u32>,
}

impl Tree {
    pub fn new(root: Position, most_bytes: usize, uses_rave: bool, random: Random) -> Result<Tree, Error> {
        Ok(Tree {
            nodes: vec![Node::new(Move(0), 0.0)],
            most_nodes: most_bytes / size_of::<Node>(),
            uses_rave,
            random,
            playouts: if uses_rave { Playouts::recorded(&root) } else { Playouts::new(&root) }?,
            current: root.clone(),
            path: Vec::new(),
            moves: Vec::new(),
            rewards: vec![0.0; root.game().players()],
            score_range: (i64::MAX, i64::MIN),
            last_made: vec![0; if uses_rave { RAVE_SLOTS } else { 0 }],
            root,
            guesses: Vec::new(),
        })
    }

    pub fn is_proved(&self) -> bool {
        self.nodes[0].proof.is_some()
    }

    pub fn choices(&self) -> &[Node] {
        &self.nodes[self.nodes[0].child_range()]
    }

    /// Moves the root to `position`, and keeps what is known below it if `moves` lead there.
    pub fn advance(&mut self, position: &Position, moves: Option<&[Move]>) {
        let child = |node: Node, chosen: &Move| {
            self.nodes[node.child_range()].iter().copied().find(|child| child.chosen == *chosen)
        };
        let kept = moves.and_then(|moves| moves.iter().try_fold(self.nodes[0], child)).filter(|node| node.children > 0);
        let mut nodes = vec![kept.unwrap_or(Node::new(Move(0), 0.0))];
        let mut next = 0;
        while let Some(node) = nodes.get(next) {
            let (children, first) = (&self.nodes[node.child_range()], nodes.len() as u32);
            nodes[next].first_child = first;
            nodes.extend_from_slice(children);
            next += 1;
        }
        self.nodes = nodes;
        self.last_made.fill(0);
        self.root.clone_from(position);
    }

    /// Goes down to a leaf, plays the game out at random, and tells the path how it went.
    pub fn simulate(&mut self) -> Result<(), Error> {
        self.current.clone_from(self.guesses.choose(&mut self.random).unwrap_or(&self.root));
        self.path.clear();
        let mut index = 0;
        while self.nodes[index].proof.is_none() && (self.nodes[index].children > 0 || self.expand(index)?) {
            let turn = self.current.turn();
            self.path.push((index, turn));
            index = self.select(index, turn);
            self.current.play_listed(self.nodes[index].chosen)?;
            if self.current.turn() == Turn::Over && self.guesses.is_empty() {
                self.nodes[index].proof = Some(self.current.winner_bits());
            }
        }
        let is_played_out = self.nodes[index].proof.is_none();
        self.evaluate(self.nodes[index].proof)?;
        if self.uses_rave {
            self.credit_all_moves(index, is_played_out);
        }
        self.nodes[0].visits = self.nodes[0].visits.saturating_add(1);
        while let Some((parent, turn)) = self.path.pop() {
            self.nodes[index].visits = self.nodes[index].visits.saturating_add(1);
            if let Turn::Player(player) = turn {
                self.nodes[index].reward += self.rewards[player];
            }
            if let Some(winners) = self.nodes[index].proof {
                self.nodes[parent].proof = self.proof(parent, turn, winners);
            }
            index = parent;
        }
        Ok(())
    }

    /// A leaf gets children on its second visit, while there is room.
    fn expand(&mut self, index: usize) -> Result<bool, Error> {
        if index > 0
            && (self.nodes[index].visits == 0 || !self.guesses.is_empty() || self.nodes.len() >= self.most_nodes)
        {
            return Ok(false);
        }
        self.moves.clear();
        self.current.add_moves(&mut self.moves)?;
        let (first, weights) = (self.nodes.len(), self.current.weights()?);
        let weight = |place: usize| weights.as_ref().map_or(0.0, |weights| weights[place] as f32);
        self.nodes.extend(self.moves.iter().enumerate().map(|(place, &chosen)| Node::new(chosen, weight(place))));
        self.nodes[first..].shuffle(&mut self.random);
        (self.nodes[index].first_child, self.nodes[index].children) = (first as u32, self.moves.len() as u32);
        Ok(true)
    }

    fn select(&mut self, index: usize, turn: Turn) -> usize {
        let (parent, players) = (&self.nodes[index], self.rewards.len());
        let (first, children) = (parent.first_child as usize, &self.nodes[parent.child_range()]);
        let Turn::Player(player) = turn else {
            let mut left = self.random.random::<f32>() * children.iter().map(|child| child.rave_visits).sum::<f32>();
            return first + children.iter().position(|child| (left -= child.rave_visits, left < 0.0).1).unwrap_or(0);
        };
        // A logarithm made of integers gives the same search on every processor.
        let log_visits = (parent.visits as f32 + 1.0).to_bits().saturating_sub(1f32.to_bits()) as f32
            * (std::f32::consts::LN_2 / (1 << 23) as f32);
        let reach = log_visits.sqrt() * if self.uses_rave { RAVE_EXPLORATION } else { EXPLORATION };
        let (mut best, mut best_value) = (0, f32::MIN);
        for (place, child) in children.iter().enumerate() {
            let visits = child.visits as f32;
            let value = match child.proof {
                Some(winners) if share(winners, player, players) == 0.0 => -1.0,
                Some(winners) => share(winners, player, players),
                None if self.uses_rave => {
                    let trust = child.rave_visits
                        / (child.rave_visits + visits + child.rave_visits * visits / RAVE_VISITS + 1e-6);
                    let (own, borrowed) =
                        ((child.reward + 0.5) / (visits + 0.5), (child.rave_reward + 1.0) / (child.rave_visits + 1.0));
                    own + trust * (borrowed - own) + reach / (visits + 1.0).sqrt()
                }
                None if child.visits == 0 => return first + place,
                None => (child.reward + reach * visits.sqrt()) / visits,
            };
            if value > best_value {
                (best, best_value) = (place, value);
            }
        }
        first + best
    }

    fn evaluate(&mut self, proof: Option<u32>) -> Result<(), Error> {
        let (winners, scores) = match proof {
            Some(winners) => (winners, None),
            None => {
                self.playouts.start_from(&self.current)?;
                (self.playouts.run(self.random.next_u64(), PLAYOUT_MOVES)?.winners, self.playouts.scores()?)
            }
        };
        let players = self.rewards.len();
        self.rewards.iter_mut().enumerate().for_each(|(player, reward)| *reward = share(winners, player, players));
        let Some(scores) = scores else { return Ok(()) };
        let (low, high) = scores.iter().fold(self.score_range, |(low, high), &score| (low.min(score), high.max(score)));
        self.score_range = (low, high);
        // A lone player has only the points to go by until a win is in sight.
        let weight = if players == 1 { 1.0 - SCORE_SHARE } else { SCORE_SHARE };
        for (reward, score) in self.rewards.iter_mut().zip(scores) {
            *reward += weight * ((score - low) as f32 / (high - low).max(1) as f32 - *reward);
        }
        Ok(())
    }

    /// Counts the simulation for each move that could have been made on the path and was made later.
    fn credit_all_moves(&mut self, leaf: usize, is_played_out: bool) {
        let slot = |player: usize, chosen: Move| {
            ((chosen.0 ^ (player as u64) << 58).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (64 - RAVE_SLOTS.ilog2()))
                as usize
        };
        let (stamp, mut below) = (self.nodes[0].visits + 1, leaf);
        for (player, chosen) in self.playouts.trail().filter(|_| is_played_out) {
            self.last_made[slot(player, chosen)] = stamp;
        }
        for &(index, turn) in self.path.iter().rev() {
            if let Turn::Player(player) = turn {
                self.last_made[slot(player, self.nodes[below].chosen)] = stamp;
                let children = self.nodes[index].child_range();
                for child in &mut self.nodes[children] {
                    let was_made = f32::from(self.last_made[slot(player, child.chosen)] == stamp);
                    child.rave_visits += was_made;
                    child.rave_reward += was_made * self.rewards[player];
                }
            }
            below = index;
        }
    }

    /// What is known of `parent`, one of whose children has just been proved to give `winners`.
    fn proof(&self, parent: usize, turn: Turn, winners: u32) -> Option<u32> {
        let worth = |winners: u32| {
            if let Turn::Player(player) = turn { share(winners, player, self.rewards.len()) } else { 0.0 }
        };
        if worth(winners) == 1.0 {
            return Some(winners);
        }
        let proofs = || self.nodes[self.nodes[parent].child_range()].iter().map(|child| child.proof);
        let best = proofs().try_fold(winners, |best, proof| {
            proof.map(|proof| if worth(proof) > worth(best) { proof } else { best })
        })?;
        // Among results that are all the same to the one who decides, nobody can tell which it will be.
        proofs().flatten().all(|proof| proof == best || worth(proof) < worth(best)).then_some(best)
    }
}
