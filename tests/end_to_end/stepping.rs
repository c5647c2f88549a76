//! Walks: stepping through evidence, and simulation.

use serde_json::{Value, json};

use crate::client::Client;
use crate::{FUSE, VAULT, column, line_of, with_formulas};

const UNLOCK: &str = "locked = false if";

/// A client in the counterexample of `AG !robbed`, at the step that unlocks.
fn at_unlock() -> Client {
    let mut client = Client::verified(VAULT);
    client.click("AG !robbed", "✗ fails");
    go(&mut client, "goto", json!({ "step": 2 }), 2);
    client
}

/// Runs a command, and waits to hear of the step that it must lead to.
fn go(client: &mut Client, command: &str, argument: Value, step: usize) -> Value {
    client.command(command, argument).unwrap();
    client.wait("gainsay/step", |it| it["step"] == step)
}

fn hints(client: &mut Client, piece: &str) -> Vec<String> {
    let line = line_of(&client.text, piece);
    let all = client.ask("inlayHint", json!({ "range": client.whole_range() }));
    let here = all.as_array().unwrap().iter().filter(|hint| hint["position"]["line"] == line);
    here.map(|hint| hint["label"].as_str().unwrap().into()).collect()
}

#[test]
fn a_plain_client_has_its_cursor_moved_by_lenses() {
    let mut client = Client::start(json!({ "extensions": false }));
    client.open(VAULT);
    client.wait("textDocument/publishDiagnostics", |it| it["diagnostics"][2].is_object());
    for (from, title, to) in [
        ("AG !robbed", "✗ fails", "InitStates"),
        ("InitStates", "▶", "tired = true if"),
        ("tired = true if", "▶", UNLOCK),
        (UNLOCK, "◀", "tired = true if"),
    ] {
        client.click(from, title);
        client.wait("window/showDocument", |it| {
            it["selection"]["start"]["line"] == line_of(VAULT, to)
        });
    }
    client.click("tired = true if", "Close");
    assert!(client.lenses("tired = true if").is_empty());
    assert!(client.heard.keys().all(|method| !method.starts_with("gainsay/")));
}

#[test]
fn every_command_moves_as_it_says() {
    let mut client = at_unlock();
    for (command, step) in [("next", 3), ("last", 4), ("next", 4), ("first", 0), ("previous", 0)] {
        go(&mut client, command, Value::Null, step);
    }
    assert_eq!(
        client.command("goto", json!({ "step": 5 })).unwrap_err(),
        "The steps are numbered from 0 to 4."
    );
    client.command("close", Value::Null).unwrap();
    client.wait("gainsay/walk", |it| it["walk"].is_null());
    assert!(client.command("next", Value::Null).is_err());
}

#[test]
fn hints_show_the_values_and_mark_changes() {
    let mut client = at_unlock();
    assert_eq!(hints(&mut client, UNLOCK), ["◀ step 2 · Environment: locked = false"]);
    assert_eq!(hints(&mut client, "locked : boolean"), ["● true → false"]);
    assert_eq!(hints(&mut client, "tired : boolean"), ["= true"]);
    client.wait("workspace/inlayHint/refresh", |_| true);
}

#[test]
fn the_panel_gets_the_steps_and_a_picture() {
    let mut client = at_unlock();
    let walk = client.wait("gainsay/walk", |_| true)["walk"].take();
    assert_eq!((&walk["kind"], &walk["title"]), (&json!("counterexample"), &json!("AG !robbed")));
    assert_eq!(column(&walk["variables"], "name"), json!(["door", "locked", "tired", "rich"]));
    assert_eq!(walk["steps"][2]["changes"], json!([{ "variable": 1, "value": "false" }]));
    let mut nodes = |argument| {
        client.command("draw", argument).unwrap().as_str().unwrap().matches("data-step").count()
    };
    assert_eq!((nodes(Value::Null), nodes(json!({ "subject": "states" }))), (5, 0));
}

#[test]
fn loops_and_look_alike_states_can_be_followed() {
    let mut client = Client::verified(VAULT);
    client.command("open", json!({ "line": line_of(VAULT, "AF robbed") })).unwrap();
    client.command("last", Value::Null).unwrap();
    assert!(client.ask("codeLens", json!({})).to_string().contains("↺ loops back to step 1"));

    go(&mut client, "open", json!({ "line": line_of(VAULT, "K(Thief"), "step": 2 }), 2);
    client.click(UNLOCK, "≈ step 3 · looks alike to Thief");
    client.wait("gainsay/step", |it| it["step"] == 3);
    assert_eq!(hints(&mut client, "locked : boolean")[1], "● false → true");
}

#[test]
fn witnesses_and_flaws_step_the_same_way() {
    let mut client = Client::verified(VAULT);
    client.click("EF robbed", "✓ holds · show witness");
    client.wait("gainsay/walk", |it| it["walk"]["kind"] == "witness");
    go(&mut client, "last", Value::Null, 4);

    let mut client = Client::verified(FUSE);
    client.click("Protocol", "⚠ deadlock · 2 steps");
    client.wait("gainsay/walk", |it| it["walk"]["kind"] == "flaw");
    go(&mut client, "last", Value::Null, 2);
}

#[test]
fn another_gives_other_evidence_and_then_the_first_again() {
    let spec =
        with_formulas(&VAULT.replace(" and Guard.tired = false", ""), "AG !Environment.locked;");
    let mut client = Client::verified(&spec);
    let mut id = Value::Null;
    let mut start = |command: &str| {
        client.command(command, Value::Null).unwrap();
        let mut walk = client.wait("gainsay/walk", |it| it["walk"]["id"] != id)["walk"].take();
        id = walk["id"].take();
        walk["steps"].take()
    };
    let first = start("open");
    assert_ne!(start("another"), first);
    assert!((0..50).any(|_| start("another") == first));
}

#[test]
fn an_edit_leaves_the_walk_open_and_on_the_right_line() {
    let mut client = at_unlock();
    client.replace("Agent Environment", "-- one\n-- two\nAgent Environment");
    let line = line_of(&client.text, UNLOCK);
    let step = client.wait("gainsay/step", |it| it["range"]["start"]["line"] == line);
    assert_eq!(step["reveal"], false);
    assert!(client.lenses(UNLOCK)[2].starts_with("step 2 of 4"));

    // The new line takes the old one's number in the model, but must not take its place in the walk.
    let added = "locked = true if door = open;\n    ";
    client.edit(client.find(UNLOCK)..client.find(UNLOCK), added);
    client.wait("gainsay/walk", |it| it["walk"]["stale"] == true);
    assert!(client.lenses(UNLOCK)[2].starts_with("stale · step 2 of 4"));
    assert_eq!(hints(&mut client, "tired : boolean"), ["= true (stale)"]);
    let step = go(&mut client, "next", Value::Null, 3);
    assert_eq!(step["range"]["start"]["line"], line_of(&client.text, "door = open if"));
    assert!(client.command("another", Value::Null).unwrap_err().contains("changed"));

    client.replace(added, "");
    client.wait("gainsay/walk", |it| it["walk"]["stale"] == false);
}

#[test]
fn a_step_whose_line_was_deleted_points_nowhere() {
    let mut client = at_unlock();
    client.replace("    locked = false if locked = true and Guard.Action = unlock;\n", "");
    client.wait("gainsay/step", |it| it["range"].is_null());
    assert!(client.lenses("door = open if").is_empty());
    assert!(client.lenses("-- A guard").contains(&"Close".into()));
}

#[test]
fn hovers_tell_more_once_the_states_are_known_and_more_again_at_a_step() {
    let mut client = Client::start(json!({ "verifyOnOpen": false }));
    client.open(VAULT);
    let of_text = client.hover("Agent Th|ief");
    assert!(of_text.contains("locked"));
    client.save();
    client.settle();
    let of_model = client.whole_hover("Agent Th|ief");
    assert!(of_model.starts_with(&of_text) && of_model.len() > of_text.len());
    go(&mut client, "open", json!({ "step": 2 }), 2);
    assert!(client.whole_hover("Agent Th|ief").len() > of_model.len());
}

#[test]
fn a_simulation_follows_the_users_choices() {
    let mut client = Client::verified(VAULT);
    client.click("-- A guard", "Simulate");
    go(&mut client, "choose", json!({ "move": 0 }), 1);
    let moves =
        client.wait("gainsay/step", |it| it["step"] == 1 && it["moves"].is_array())["moves"].take();
    let unlocks = |it: &Value| it["detail"] == "Environment: locked = false";
    client.choice = moves.as_array().unwrap().iter().position(unlocks).unwrap();
    go(&mut client, "choose", Value::Null, 2);

    let value = |client: &mut Client, formula: &str| {
        client.command("evaluate", json!({ "formula": formula })).map(|it| it["value"] == true)
    };
    assert_eq!(value(&mut client, "unlocked and !K(Thief, unlocked)"), Ok(true));
    assert!(value(&mut client, "unlokced").unwrap_err().contains("unlokced"));
    go(&mut client, "previous", Value::Null, 1);
    assert_eq!(value(&mut client, "unlocked"), Ok(false));

    let stays = moves.as_array().unwrap().iter().position(|it| it["detail"] == "").unwrap();
    go(&mut client, "choose", json!({ "move": stays }), 2);
    let walk = client.wait("gainsay/walk", |_| true);
    assert_eq!(column(&walk["walk"]["steps"], "repeats"), json!([null, null, 1]));
}

#[test]
fn starts_and_moves_are_named_by_what_sets_them_apart() {
    let spec = VAULT.replace(" and Guard.tired = false", "");
    let mut client = Client::verified(&with_formulas(&spec, ""));
    client.command("simulate", Value::Null).unwrap();
    let starts = client.lenses("-- A guard");
    assert!(starts.contains(&"→ Guard: tired = false".into()), "{starts:?}");
    client.click("-- A guard", "→ Guard: tired = false");
    let moves = client.lenses("InitStates");
    assert!(
        ["→ Thief: wait", "→ Thief: push"].iter().all(|it| moves.contains(&(*it).into())),
        "{moves:?}"
    );
}

#[test]
fn a_simulation_can_start_at_a_step_and_code_actions_steer_it() {
    let mut client = at_unlock();
    client.click(UNLOCK, "Simulate from here");
    let walk = client.wait("gainsay/walk", |it| it["walk"]["kind"] == "simulation");
    assert_eq!(column(&walk["walk"]["steps"], "parent"), json!([null, 0, 1]));

    let start = client.find("K(Thief, unlocked)");
    let range = json!({ "start": client.position(start), "end": client.position(start + 18) });
    let actions =
        client.ask("codeAction", json!({ "range": range, "context": { "diagnostics": [] } }));
    assert!(column(&actions, "command").as_array().unwrap().contains(&json!("gainsay.choose")));
    client.request("workspace/executeCommand", actions[0].clone()).unwrap();
    client.wait("window/showMessage", |it| {
        it["message"] == "`K(Thief, unlocked)` is false at step 2."
    });
}
