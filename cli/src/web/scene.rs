//! All that one page is to show, made from what its viewer may know.

use korong::{Bundled, GameOption, OptionValues, PlayerView, Turn, Viewer};
use serde::Serialize;
use serde_json::{Value, json};

use super::Room;
use crate::failure::Outcome;
use crate::rule_sheet;
use crate::table::Table;
use crate::table::picking::{Pick, next_picks};

#[derive(Serialize)]
pub struct Scene {
    version: u64,
    diagnostics: String,
    notice: String,
    /// The games that this page may start.
    games: Vec<&'static str>,
    game: Option<GameScene>,
}

#[derive(Serialize)]
struct GameScene {
    title: String,
    rules: String,
    options: Vec<Value>,
    board: String,
    status: String,
    ending: Option<String>,
    /// Who has to take the screen.
    handover: Option<String>,
    players: Vec<Seat>,
    notes: Vec<(String, Vec<String>)>,
    /// Each piece as a picture and in words.
    key: Vec<(String, String)>,
    history: Vec<String>,
    last: Vec<String>,
    picked: Vec<String>,
    picks: Option<Vec<Pick>>,
    hint: Option<String>,
    saving: Option<String>,
}

#[derive(Serialize)]
struct Seat {
    #[serde(flatten)]
    player: PlayerView,
    is_on_turn: bool,
    who: &'static str,
}

pub fn scene(room: &Room, seat: Option<usize>, picked: &[String]) -> Outcome<Scene> {
    Ok(Scene {
        version: room.version,
        diagnostics: room.diagnostics.clone(),
        notice: room.notice.clone(),
        games: if seat.is_none() { Bundled::playable() } else { Vec::new() },
        game: room.table.as_ref().map(|table| game_scene(table, seat, room.actor(seat), picked)).transpose()?,
    })
}

fn game_scene(table: &Table, seat: Option<usize>, actor: Option<usize>, picked: &[String]) -> Outcome<GameScene> {
    let (game, position, is_host) = (table.game(), table.played.position(), seat.is_none());
    let viewer = seat.or(actor).map_or(table.onlooker(), Viewer::Player);
    let view = table.view(viewer)?;
    let players = view.players.iter().enumerate().map(|(index, player)| Seat {
        player: player.clone(),
        is_on_turn: view.turn == Turn::Player(index),
        who: match (seat == Some(index), table.seats[index].is_human()) {
            (true, _) => "you",
            (_, true) => "",
            _ => "bot",
        },
    });
    let saved = table.saver.path().map(|path| format!("Saved as {}", path.display()));
    let unsaved = table.save_failure.as_ref().map(|failure| format!("NOT SAVED: {failure}"));
    Ok(GameScene {
        title: game.rules().title().to_owned(),
        rules: rule_sheet::text(game, usize::MAX),
        options: game.options().iter().filter(|_| is_host).map(option_field).collect(),
        board: view.svg(|_| None),
        status: table.status(&view),
        ending: position.ending_rule(),
        handover: table.person_on_turn().filter(|_| is_host && actor.is_none()).map(|player| game.player_name(player)),
        players: players.collect(),
        notes: view.notes(),
        key: view.key().into_iter().map(|piece| (piece.svg(), piece.description())).collect(),
        history: table.recent_moves(viewer, 100),
        last: table.last_cells(),
        picked: picked.to_vec(),
        picks: actor.map(|_| next_picks(position, picked)).transpose()?,
        hint: table.hint.filter(|_| actor.is_some()).map(|chosen| game.text(chosen)),
        saving: unsaved.or(saved).filter(|_| is_host),
    })
}

fn option_field(option: &GameOption) -> Value {
    let mut field = json!({ "name": option.name, "value": option.value, "help": option.help });
    match &option.values {
        OptionValues::Range(low, high) => (field["min"], field["max"]) = (json!(low), json!(high)),
        OptionValues::Listed(values) => field["values"] = json!(values),
    }
    field
}
