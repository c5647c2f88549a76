//! Verification in the editor: when it runs, and how its verdicts are shown.

use serde_json::{Value, json};

use crate::client::Client;
use crate::{FUSE, ODOMETER, VAULT, column, line_of, with_formulas};

const TOP: &str = "-- ";

fn has_tick(client: &mut Client) -> bool {
    client.ask("codeLens", json!({})).to_string().contains('✓')
        || client.status(|_| true)["text"].as_str().unwrap().contains('✓')
}

#[test]
fn opening_verifies_and_puts_a_lens_on_every_property() {
    let mut client = Client::start(json!({}));
    client.open(VAULT);
    assert_eq!(client.settle(), "failed");
    assert_eq!(client.lenses(TOP), ["5 states · 2 hold, 3 fail", "Simulate"]);
    assert_eq!(client.lenses("AG (ajar"), ["✓ holds"]);
    assert_eq!(client.lenses("AG !robbed"), ["✗ fails · 4 steps"]);
    assert_eq!(client.lenses("K(Thief"), ["✗ fails · 2 steps + 1 look-alike"]);
    assert_eq!(client.lenses("EF robbed"), ["✓ holds · show witness"]);
    assert_eq!(client.status(|_| true)["text"], "✗ 2 hold, 3 fail");
    client.wait("workspace/codeLens/refresh", |_| true);
}

#[test]
fn a_failure_is_a_diagnostic_with_a_location_for_each_step() {
    let failure = Client::verified(VAULT).diagnostics().remove(0);
    assert_eq!(failure["range"]["start"]["line"], line_of(VAULT, "AG !robbed"));
    assert!(failure["message"].as_str().unwrap().starts_with("fails after 4 steps: "));
    let steps = failure["relatedInformation"].as_array().unwrap();
    let lines = steps.iter().map(|it| it["location"]["range"]["start"]["line"].clone());
    let fired =
        ["InitStates", "tired = true if", "locked = false if", "door = open if", "rich = true if"];
    assert_eq!(lines.collect::<Value>(), json!(fired.map(|piece| line_of(VAULT, piece))));
}

#[test]
fn a_long_failure_has_locations_for_its_first_and_last_steps() {
    let spec = with_formulas(&FUSE.replace('2', "300"), "AG Fuse.left > 0;");
    let mut diagnostics = Client::verified(&spec).diagnostics().into_iter();
    let failure = diagnostics.find(|it| it["code"] == "fails").unwrap();
    let steps = failure["relatedInformation"].as_array().unwrap().iter();
    let numbers = steps.map(|it| it["message"].as_str().unwrap().split(':').next().unwrap());
    assert!(numbers.eq((0..50).chain(251..=300).map(|step| format!("step {step}"))));
}

#[test]
fn flaws_and_vacuous_verdicts_are_warnings() {
    let mut client = Client::verified(FUSE);
    let diagnostics = json!(client.diagnostics());
    assert_eq!(column(&diagnostics, "code"), json!(["vacuous", "deadlock"]));
    assert_eq!(column(&diagnostics, "severity"), json!([2, 2]));
    assert_eq!(client.lenses("AX AX"), ["⚠ vacuous · true, but runs get stuck"]);
}

#[test]
fn expectations_turn_diagnostics_around() {
    let formulas = "AG !robbed; -- gainsay: expect = fails\nEF ajar; -- gainsay: expect = fails";
    let mut client = Client::verified(&with_formulas(VAULT, formulas));
    assert_eq!(column(&json!(client.diagnostics()), "code"), json!(["unexpected"]));
    assert_eq!(client.lenses("AG !robbed"), ["✗ fails · 4 steps · as expected"]);
}

#[test]
fn no_tick_is_shown_for_an_error_or_a_new_meaning() {
    let mut client = Client::verified(&with_formulas(VAULT, "AG (ajar -> unlocked);"));
    assert!(has_tick(&mut client));

    client.replace("locked = false and door", "locked = and door");
    assert!(!has_tick(&mut client));
    assert_eq!(client.lenses("AG (ajar"), ["stale · was: holds"]);

    client.replace("locked = and door", "door");
    assert!(!has_tick(&mut client));
    assert_eq!(client.lenses("AG (ajar"), ["stale · was: holds · Verify"]);
    assert_eq!(client.lenses(TOP)[0], "stale · was: 5 states · Verify");

    client.save();
    client.settle();
    assert_eq!(client.lenses("AG (ajar"), ["✗ fails · 1 step · was: holds"]);
    assert_eq!(client.lenses(TOP)[0], "7 states · was: 5 states · 1 fails");
}

#[test]
fn comments_and_undo_keep_verdicts_and_a_formula_edit_keeps_the_others() {
    let mut client = Client::verified(VAULT);
    client.replace("Agent Guard", "-- on duty\n\nAgent Guard");
    assert_eq!(client.settle(), "failed");
    let step = &client.diagnostics()[0]["relatedInformation"][4];
    assert_eq!(step["location"]["range"]["start"]["line"], line_of(&client.text, "rich = true if"));

    client.replace("AF robbed", "AF ajar");
    assert_eq!(client.lenses("AF ajar"), ["stale · was: fails · Verify"]);
    assert_eq!(client.lenses("AG (ajar"), ["✓ holds"]);

    client.replace("if tired = false", "if tired = true");
    assert_eq!(client.settle(), "stale");
    assert!(client.diagnostics().is_empty());
    client.replace("if tired = true", "if tired = false");
    client.replace("AF ajar", "AF robbed");
    assert_eq!(client.settle(), "failed");
}

#[test]
fn a_quick_file_is_verified_while_typing_even_if_it_opened_with_an_error() {
    let mut client = Client::start(json!({}));
    client.open(&with_formulas(VAULT, "AG !robed;"));
    assert_eq!(client.settle(), "errors");
    client.replace("robed", "robbed");
    assert_eq!(client.settle(), "failed");
    client.replace("AG !robbed", "EF robbed");
    assert_eq!(client.settle(), "passed");
}

#[test]
fn each_occasion_can_be_switched_off() {
    let off = json!({ "verifyOnOpen": false, "verifyOnSave": false, "verifyWhileTyping": false });
    let mut client = Client::start(off);
    client.open(VAULT);
    client.save();
    assert_eq!(client.settle(), "unchecked");
    client.click("AG !robbed", "not checked · Verify");
    client.status(|status| status["state"] == "failed");
}

#[test]
fn opening_gives_up_after_two_seconds_and_keeps_what_it_found() {
    let mut client = Client::start(json!({}));
    client.open(ODOMETER);
    assert_eq!(client.settle(), "unchecked");
    assert_eq!(client.lenses("AF worn"), ["not checked · Verify"]);
    assert_eq!(
        client.lenses(TOP)[0],
        "1,073,741,824 states · 2 hold · takes more than 2 s · Verify"
    );
    client.replace("AF worn", "AF !worn");
    assert_eq!(client.settle(), "unchecked");
}

#[test]
fn a_spent_budget_is_unknown_and_is_tried_again() {
    let mut client = Client::start(json!({ "verifyOnOpen": false, "timeout": 1.5 }));
    client.open(ODOMETER);
    client.save();
    assert_eq!(client.settle(), "unknown");
    assert!(client.lenses("AF worn")[0].starts_with("? unknown · out of time after 1.5 s"));
    client.save();
    assert_eq!(client.lenses("AF worn"), ["… checking · Stop"]);
    assert_eq!(client.lenses("AG (worn or"), ["✓ holds"]);
}

#[test]
fn a_long_run_shows_progress_answers_hovers_and_can_be_cancelled() {
    let mut client = Client::start(json!({ "verifyOnOpen": false }));
    client.open(ODOMETER);
    client.save();
    client.status(|status| status["counts"]["holds"] == 2 && status["states"].is_string());
    let hover = client.whole_hover("wo|rn if");
    assert!(hover.replace(',', "").contains("1073741824"), "{hover}");

    let token = client.wait("$/progress", |_| true)["token"].take();
    client.notify("window/workDoneProgress/cancel", json!({ "token": token }));
    client.wait("$/progress", |progress| progress["value"]["kind"] == "end");
    assert_eq!(client.settle(), "unknown");
    assert!(client.lenses("AF worn")[0].starts_with("? unknown · stopped"));
}

#[test]
fn settings_can_change_and_bad_ones_are_named() {
    let mut client = Client::verified(&VAULT.replace("tired = true :", "tired :"));
    let settings = json!({ "gainsay": { "strict": true, "timeout": -1 } });
    client.notify("workspace/didChangeConfiguration", json!({ "settings": settings }));
    client.status(|status| status["state"] == "errors");
    client.wait("window/showMessage", |it| it["message"].as_str().unwrap().contains("`timeout`"));
}
