//! Positions and views as the JSON that programs read.

use korong::{Error, Match, Position, Turn, View, Viewer};
use serde::Serialize;

#[derive(Serialize)]
pub struct PositionReply {
    player: Option<usize>,
    moves: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    weights: Option<Vec<u64>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    winners: Option<Vec<usize>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    scores: Option<Vec<i64>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    ended_by: Option<String>,
}

impl PositionReply {
    /// As it is once `resigned` has given the game up.
    pub fn with_resignation(self, resigned: Option<usize>, position: &Position) -> PositionReply {
        let Some(loser) = resigned else { return self };
        let winners = position.playing().into_iter().filter(|&player| player != loser).map(|player| player + 1);
        PositionReply {
            player: None,
            moves: Vec::new(),
            weights: None,
            winners: Some(winners.collect()),
            ended_by: Some("resignation".into()),
            ..self
        }
    }
}

#[derive(Serialize)]
pub struct ViewReply {
    viewer: usize,
    player: Option<usize>,
    #[serde(flatten)]
    view: View,
}

/// Players count from 1, and chance is 0.
fn number(turn: Turn) -> Option<usize> {
    match turn {
        Turn::Player(player) => Some(player + 1),
        Turn::Chance => Some(0),
        Turn::Over => None,
    }
}

pub fn position(position: &Position) -> Result<PositionReply, Error> {
    Ok(PositionReply {
        player: number(position.turn()),
        moves: position.moves()?.into_iter().map(|legal| position.game().text(legal)).collect(),
        weights: position.weights()?,
        winners: (position.turn() == Turn::Over)
            .then(|| position.winners().into_iter().map(|player| player + 1).collect()),
        scores: position.scores()?,
        ended_by: position.ending_rule(),
    })
}

pub fn view(view: View, player: usize) -> ViewReply {
    ViewReply { viewer: player + 1, player: number(view.turn), view }
}

pub fn view_of(played: &Match, player: usize) -> Result<ViewReply, Error> {
    Ok(view(played.view(Viewer::Player(player))?, player))
}
