//! `gainsay export`.

use crate::{FUSE, Folder, VAULT, line_of, with_formulas};

fn export(spec: &str, options: &[&str]) -> String {
    let ran = Folder::with(&[("a.ispl", spec)]).run(&[&["export", "a.ispl"], options].concat());
    assert_eq!((ran.status, ran.err.as_str()), (0, ""));
    ran.out
}

#[test]
fn the_state_graph_draws_knowledge_apart_from_moves() {
    let svg = export(VAULT, &[]);
    assert_eq!(svg.matches(r#"<g class="node""#).count(), 5);
    assert!(svg.contains(r#"<path class="move""#) && svg.contains(r#"<path class="alike""#));
    let dot = export(VAULT, &["--format", "dot"]);
    assert!(dot.lines().any(|line| line.contains("≈ Thief") && line.contains("dir=none")), "{dot}");
}

#[test]
fn evidence_is_picked_by_line_by_name_or_by_text() {
    let spec = VAULT.replace("AG !robbed;", "AG !robbed; -- gainsay: name = safe");
    let svg = export(&spec, &["--line", &(line_of(VAULT, "AG !robbed") + 1).to_string()]);
    assert!(svg.contains(r#"data-step="4""#) && svg.contains("Thief: rich = true"));
    assert_eq!(export(&spec, &["--property", "safe"]), svg);
    assert_eq!(export(&spec, &["--property", "AG !robbed"]), svg);
}

#[test]
fn the_users_text_stays_text() {
    let svg = export(VAULT, &["--property", "<gang> F robbed"]);
    assert!(svg.contains("&lt;gang&gt;") && !svg.contains("<gang>"));
    if cfg!(unix) {
        let name = r#"a"\<b>&.ispl"#;
        let dot = Folder::with(&[(name, FUSE)]).run(&["export", "--format", "dot", name]).out;
        assert!(dot.contains(r#"label="a\"\\<b>&amp;.ispl: 3 states\l""#), "{dot}");
    }
}

#[test]
fn long_evidence_is_drawn_by_its_ends() {
    let svg =
        export(&with_formulas(&FUSE.replace('2', "500"), ""), &["--property", "AG Fuse.left > 0"]);
    assert_eq!(svg.matches("data-step").count(), 200);
    assert!(svg.contains("… 302 steps") && svg.contains(r#"data-step="500""#));
}

#[test]
fn a_large_graph_is_refused() {
    let ran = Folder::with(&[("a.ispl", VAULT)]).run(&["export", "a.ispl", "--max-states", "4"]);
    assert!(ran.status == 2 && ran.err.contains("more than 4 states") && ran.out.is_empty());
}

#[test]
fn a_spec_is_never_overwritten() {
    let folder = Folder::with(&[("a.ispl", VAULT), ("b.ispl", FUSE)]);
    std::fs::hard_link(folder.path("a.ispl"), folder.path("link.svg")).unwrap();
    for output in ["./a.ispl", "b.ispl", "link.svg"] {
        assert_eq!(folder.run(&["export", "a.ispl", "-o", output]).status, 2);
    }
    assert_eq!((folder.read("a.ispl"), folder.read("b.ispl")), (VAULT.into(), FUSE.into()));
    assert_eq!(folder.run(&["export", "a.ispl", "-o", "a.dot"]).status, 0);
    assert!(folder.read("a.dot").starts_with(b"digraph"));
}
