//! All that one page is to show, made from what its viewer may know.

use korong::{Bundled, OptionValues, Turn, Viewer};
use serde_json::{Value, json};

use super::Room;
use crate::failure::Outcome;
use crate::rule_sheet;
use crate::table::picking::next_picks;

pub fn scene(room: &Room, seat: Option<usize>, picked: &[String]) -> Outcome<Value> {
    let games = if seat.is_none() { Bundled::playable() } else { Vec::new() };
    let mut scene = json!({ "version": room.version, "diagnostics": room.diagnostics, "notice": room.notice, "games": games, "game": null });
    let Some(table) = &room.table else { return Ok(scene) };
    let (game, position, actor) = (table.game(), table.played.position(), room.actor(seat));
    let viewer = seat.or(actor).map_or(table.onlooker(), Viewer::Player);
    let (view, picks) = (table.view(viewer)?, actor.map(|_| next_picks(position, picked)).transpose()?);
    let players = view.players.iter().enumerate().map(|(index, player)| {
        let who = if seat == Some(index) { "you" } else if table.seats[index].is_human() { "" } else { "bot" };
        json!({ "name": player.name, "colour": player.colour, "score": player.score, "out": player.is_out, "won": player.has_won, "onTurn": view.turn == Turn::Player(index), "who": who })
    });
    let options = game.options().iter().filter(|_| seat.is_none()).map(|option| match &option.values {
        OptionValues::Range(low, high) => {
            json!({ "name": option.name, "value": option.value, "help": option.help, "min": low, "max": high })
        }
        OptionValues::Listed(values) => {
            json!({ "name": option.name, "value": option.value, "help": option.help, "values": values })
        }
    });
    let saved = table.saver.path().map(|path| format!("Saved as {}", path.display()));
    scene["game"] = json!({
        "title": game.rules().title(),
        "rules": rule_sheet::text(game, usize::MAX),
        "options": options.collect::<Vec<_>>(),
        "board": view.svg(|_| None),
        "status": table.status(&view),
        "ending": position.ending_rule(),
        "handover": table.person_on_turn().filter(|_| seat.is_none() && actor.is_none()).map(|player| game.player_name(player)),
        "players": players.collect::<Vec<_>>(),
        "notes": view.notes(),
        "key": view.key().into_iter().map(|piece| (piece.svg(), piece.description())).collect::<Vec<_>>(),
        "history": table.recent_moves(viewer, 100),
        "last": table.last_cells(),
        "picked": picked,
        "picks": picks,
        "hint": table.hint.filter(|_| actor.is_some()).map(|chosen| game.text(chosen)),
        "saving": table.save_failure.as_ref().map(|failure| format!("NOT SAVED: {failure}")).or(saved).filter(|_| seat.is_none()),
    });
    Ok(scene)
}
