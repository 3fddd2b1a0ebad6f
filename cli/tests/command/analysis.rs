use serde_json::json;

use crate::support::*;

#[test]
fn merged_shards_give_the_unsharded_result() {
    let folder = Folder::new();
    for job in [
        "match connect-four --agents easy,random --games 6 --seed 3",
        "analyze connect-four --games 4 --playouts 20 --seed 3",
    ] {
        let shards: String = (1..=3).map(|shard| folder.run(&format!("{job} --shard {shard}/3")).out).collect();
        folder.write("shards.json", shards);
        let whole = folder.run(job);
        assert_eq!((whole.code, folder.run("merge shards.json").out), (0, whole.out));
    }
}

#[test]
fn the_solver_and_the_bot_find_a_win_in_one() {
    let position = "connect-four --after 'drop a; drop b; drop a; drop b; drop a; drop b' --json";
    assert_eq!(Folder::new().run(&format!("solve {position}")).json()[0]["move"], "drop a");
    assert_eq!(Folder::new().run(&format!("best {position} --agent medium --seed 1")).json()[0]["move"], "drop a");
}

#[cfg(unix)]
#[test]
fn an_outside_program_that_stops_forfeits() {
    let ran = Folder::new().run("match connect-four --agents random,exec:true --games 2 --json");
    assert_eq!(ran.json()[0]["wins"], json!([2, 0]));
}

#[test]
fn a_report_is_never_written_over_the_rules() {
    let folder = Folder::new();
    folder.run("new game");
    let before = folder.read("game.rules");
    assert_eq!(
        (folder.run("analyze game.rules --games 1 --html game.rules").code, folder.read("game.rules")),
        (2, before)
    );
    assert!(folder.run("analyze game").err.contains("write game.rules"));
}
