//! What an agent is given.

use crate::{Error, Game, Match, Move, Position, Turn, View, Viewer};

/// A game as the player who is to move knows it. Nothing here depends on what is hidden from them.
pub struct Sight<'a> {
    played: &'a Match,
    player: usize,
    moves: Vec<Move>,
}

/// What one move let a player see.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Observation {
    pub verb: usize,
    /// Unless its arguments were a secret.
    pub chosen: Option<Move>,
    pub afterwards: Vec<u64>,
}

impl<'a> Sight<'a> {
    /// Nothing, at a roll or after the end.
    pub fn new(played: &'a Match) -> Result<Option<Sight<'a>>, Error> {
        let Turn::Player(player) = played.position().turn() else { return Ok(None) };
        let moves = played.position().moves().map_err(|error| played.game().traced(error, played.moves()))?;
        Ok(Some(Sight { played, player, moves }))
    }

    /// The game that is being played.
    pub fn game(&self) -> &Game {
        self.played.game()
    }

    /// The player who is to move, counted from 0.
    pub fn player(&self) -> usize {
        self.player
    }

    /// Their legal moves. There is at least one.
    pub fn moves(&self) -> &[Move] {
        &self.moves
    }

    /// The board, the variables and the history, as they see them.
    pub fn view(&self) -> Result<View, Error> {
        self.played.view(Viewer::Player(self.player))
    }

    /// The position and the moves that led to it, in a game without secrets.
    pub fn open_position(&self) -> Option<(&Position, Vec<Move>)> {
        (!self.game().has_secrets()).then(|| (self.played.position(), self.played.moves().collect()))
    }

    /// All that the player has seen, move by move.
    pub(super) fn observations(&self) -> Result<Vec<Observation>, Error> {
        let mut position = self.game().start()?;
        let observations = self.played.moves().map(|chosen| {
            let is_seen = !position.is_secret() || position.mover() == self.player;
            position.play(chosen)?;
            Ok(Observation {
                verb: chosen.signature(),
                chosen: is_seen.then_some(chosen),
                afterwards: position.visible_key(self.player),
            })
        });
        observations.collect()
    }
}
