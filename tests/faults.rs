//! Kinds of fault that game engines are known for.

use korong::{Bundled, Turn, Viewer};

use crate::support::*;

fn winners(described: &str, moves: &str) -> Option<Vec<usize>> {
    let results = ENGINES.map(|engine| {
        let played = played(&game_on(engine, described), moves);
        (played.position().turn() == Turn::Over).then(|| played.position().winners())
    });
    assert!(results.iter().all(|result| *result == results[0]));
    results[0].clone()
}

fn placements(cells: &str) -> String {
    cells.split(' ').map(|cell| format!("place {cell};")).collect()
}

#[test]
fn a_win_on_the_last_empty_cell_is_a_win() {
    assert_eq!(winners("amoba width=3 height=3 line=3", &placements("a1 a2 a3 b1 b3 b2 c2 c1 c3")), Some(vec![0]));
    assert_eq!(winners("connect-four columns=2 rows=2 line=2", "drop a; drop a; drop b"), Some(vec![0]));
}

#[test]
fn a_full_board_ends_the_game() {
    assert_eq!(winners("amoba width=3 height=3 line=3", &placements("b2 a1 a2 c2 b1 b3 c3 a3 c1")), Some(vec![]));
    assert_eq!(winners("amoba width=3 height=3 line=9", &placements("a1 a2 a3 b1 b2 b3 c1 c2 c3")), Some(vec![]));
}

/// Every line of three cells, on boards that are not square, with the winning stone at each place in it.
#[test]
fn a_line_is_found_in_every_direction_and_place() {
    for (width, height) in [(7, 4), (4, 9), (23, 5)] {
        let game = game(&format!("amoba width={width} height={height} line=3"));
        let name = |(x, y): (i32, i32)| {
            ((1..=width).contains(&x) && (1..=height).contains(&y))
                .then(|| format!("{}{y}", char::from(b'`' + x as u8)))
        };
        let cells = || (1..=width).flat_map(|x| (1..=height).map(move |y| (x, y)));
        for ((x, y), (dx, dy), last) in cells().flat_map(|cell| {
            [(1, 0), (0, 1), (1, 1), (1, -1)].into_iter().flat_map(move |way| (0..3).map(move |last| (cell, way, last)))
        }) {
            let Some(mut line) = (0..3).map(|step| name((x + step * dx, y + step * dy))).collect::<Option<Vec<_>>>()
            else {
                continue;
            };
            let spare: Vec<String> = cells().filter_map(name).filter(|cell| !line.contains(cell)).take(2).collect();
            line.swap(last, 2);
            let played = played(
                &game,
                &placements(&[&line[0], &spare[0], &line[1], &spare[1], &line[2]].map(String::as_str).join(" ")),
            );
            assert_eq!(played.position().winners(), [0], "{line:?}");
        }
    }
}

#[test]
fn six_made_by_filling_a_gap_are_judged_by_the_rules() {
    let moves = placements("a1 a9 b1 c9 c1 e9 e1 g9 f1 i9 d1");
    assert_eq!(winners("gomoku opening=free", &moves), Some(vec![0]));
    assert_eq!(winners("gomoku opening=free overline=ignored", &moves), None);
    assert_eq!(winners("renju opening=free", &moves), Some(vec![1]));
}

#[test]
fn a_repetition_needs_the_same_player_to_move() {
    let game =
        load(&format!("{PREAMBLE}play turns {{ if visits == 2 {{ draw }}; choose pass }}")).unwrap().game(&[]).unwrap();
    assert_eq!(played(&game, "pass").position().turn(), Turn::Player(1));
    assert_eq!(played(&game, "pass; pass").position().turn(), Turn::Over);
}

#[test]
fn a_variable_that_cannot_matter_does_not_tell_positions_apart() {
    let text = format!(
        "{PREAMBLE}var last: 1..2\nplay turns {{ choose say(n in 1..2) {{ last = n }}; choose echo(n in 1..2) where n == last {{}} }}"
    );
    let game = load(&text).unwrap().game(&[]).unwrap();
    assert_ne!(played(&game, "say 1").position(), played(&game, "say 2").position());
    assert_eq!(played(&game, "say 1; echo 1").position(), played(&game, "say 2; echo 2").position());
}

#[test]
fn a_move_that_completes_the_other_players_row_ends_the_game() {
    // Red's last stone lifts Yellow's c1 into the second rank, beside a2 and b2.
    assert_eq!(
        winners(
            "connect-four entry=bottom line=3",
            "drop h; drop a; drop a; drop b; drop h; drop b; drop f; drop c; drop c"
        ),
        Some(vec![1])
    );
}

#[test]
fn an_endless_board_has_no_edge() {
    for sign in [1, -1] {
        let moves: String = (0..399).map(|x| format!("place {},0;", sign * x)).collect();
        assert_eq!(winners("spangles tiles=200", &moves), None);
        let played = played(&game("spangles tiles=200"), &moves);
        assert!(played.view(Viewer::Referee).unwrap().moves.contains(&format!("place {},0", sign * 399)));
    }
    // A zigzag north crosses from word to word of its columns.
    let text = "game \"Strip\"\nboard endless_triangles\nplayers 1..1\npiece tile\nplay turns { choose place(at in (neighbours(occupied) + cell(1, 0)) & empty) { put tile on at } }";
    let climbing: String =
        (0..150).map(|y| format!("place {},{y}; place {},{};", (y + 1) % 2, (y + 1) % 2, y + 1)).collect();
    for engine in ENGINES {
        assert_eq!(played(&load(text).unwrap().game_on(engine, &[]).unwrap(), &climbing).moves().len(), 300);
    }
}

#[test]
fn secrets_do_not_leak_through_history_undo_or_refusals() {
    let game = game("fantazmi");
    let [mut first, mut second] =
        ["b1; mark c1", "d2; mark e2"].map(|marks| played(&game, &format!("mark {marks}; mark d1; mark e1; mark b5")));
    for _ in 0..4 {
        assert_eq!(first.view(Viewer::Player(1)).unwrap(), second.view(Viewer::Player(1)).unwrap());
        let [one, other] = [&mut first, &mut second].map(|played| played.play_all("mark a1").unwrap_err().to_string());
        assert_eq!(one, other);
        assert!(first.undo().is_some() && second.undo().is_some());
    }
}

#[test]
fn undo_takes_a_score_back() {
    let mut played = played(
        &game("kipotyogtatos scoring=penalty"),
        "name red; place a1; name red; place b1; name red; place d1; take a1 b1",
    );
    assert_eq!(played.position().scores().unwrap(), Some(vec![0, -1, 0, 0]));
    played.undo();
    assert_eq!(played.position().scores().unwrap(), Some(vec![0; 4]));
}

#[test]
fn no_line_of_a_file_is_ignored() {
    let source = Bundled::source("yavalath").unwrap();
    let lines: Vec<&str> = source.text().lines().collect();
    for at in lines.iter().position(|line| *line == "}").unwrap() + 1..=lines.len() {
        assert!(load(&[&lines[..at], &["frobnicate"], &lines[at..]].concat().join("\n")).is_err(), "line {at}");
    }
}
