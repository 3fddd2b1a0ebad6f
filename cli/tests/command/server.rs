use serde_json::{Value, json};

use crate::support::*;

/// Posts an action through a printed link.
fn act(link: &str, action: Value) -> u16 {
    let (root, query) = link.split_once('?').unwrap_or((link, ""));
    client().post(format!("{}/act?{query}", root.trim_end_matches('/'))).send_json(action).unwrap().status().as_u16()
}

#[test]
fn other_sites_and_huge_requests_are_refused() {
    let folder = Folder::new();
    let (_server, links) = folder.serve("connect-four --agents human", 1);
    let status = |header, value| client().get(&links[0]).header(header, value).call().unwrap().status().as_u16();
    assert_eq!(
        [status("Accept", "*/*"), status("Host", "site.example"), status("Origin", "http://site.example")],
        [200, 403, 403]
    );
    assert_eq!(act(&links[0], json!({"do": "type", "text": "a".repeat(5000)})), 413);
}

#[test]
fn a_seat_moves_only_for_itself() {
    let folder = Folder::new();
    let (_server, links) = folder.serve("connect-four --agents human --share --listen 127.0.0.1", 2);
    let statuses = [&links[1], &format!("{}0", links[0]), &links[0], &links[0], &links[1]]
        .map(|link| act(link, json!({"do": "type", "text": "drop a"})));
    assert_eq!(statuses, [409, 403, 200, 409, 200]);
}
