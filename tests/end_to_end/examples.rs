//! The specs in `examples/`.

use serde_json::{Value, json};

use crate::Folder;

const EXAMPLES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../examples");

#[test]
fn every_property_states_its_verdict_and_gets_it_without_a_warning() {
    let ran = Folder::with(&[]).run(&["check", "--strict", "--format", "json", EXAMPLES]);
    assert_eq!(ran.status, 0, "{}{}", ran.out, ran.err);
    assert_ne!(ran.out, "");
    for line in ran.out.lines() {
        let report: Value = serde_json::from_str(line).unwrap();
        assert_eq!(report["diagnostics"], json!([]), "{}", report["file"]);
        for result in report["results"].as_array().unwrap() {
            assert!(result["name"].is_string(), "{}", result["property"]);
            assert_eq!(result["verdict"], result["expect"], "{}", result["name"]);
        }
    }
}

#[test]
fn the_shopper_pays_themselves() {
    let cashier = format!("{EXAMPLES}/cashier.ispl");
    let ran = Folder::with(&[]).run(&["check", "--format", "json", &cashier]);
    let report: Value = serde_json::from_str(&ran.out).unwrap();
    let steps = &report["results"][0]["evidence"]["steps"];
    assert_eq!(steps[2]["changes"]["Cashier.payee"], "shopper");
    assert_eq!(steps[4]["changes"], json!({ "Shop.goods": "shipped" }));
}

#[test]
fn they_have_the_standard_layout() {
    let ran = Folder::with(&[]).run(&["fmt", "--check", EXAMPLES]);
    assert_eq!(ran.status, 0, "{}", ran.out);
}
