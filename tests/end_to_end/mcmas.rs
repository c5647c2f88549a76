//! `gainsay mcmas`. The ISPL crate tests what it prints; this tests its files and statuses.

use crate::{Folder, VAULT, with_formulas};

#[test]
fn a_false_formula_is_no_error_and_its_trace_is_written() {
    let folder = Folder::with(&[("a.ispl", &with_formulas(VAULT, "false;")), ("out/keep", "")]);
    let ran = folder.run(&["mcmas", "-c", "2", "-p", "out", "a.ispl"]);
    assert_eq!((ran.status, ran.err.as_str()), (0, ""));
    assert!(ran.out.contains("  Formula number 1: (false), is FALSE in the model\n"));
    assert!(folder.read("out/formula1.dot").starts_with(b"digraph counterexample0 {"));
    assert!(folder.read("out/formula1.info").starts_with(b"-- State 0 --"));

    let ran = folder.run(&["mcmas", "-c", "2", "-p", "missing", "a.ispl"]);
    assert!(ran.status == 255 && ran.err.contains("cannot write missing"));
}

#[test]
fn flags_are_those_of_mcmas() {
    let folder = Folder::with(&[]);
    assert!(folder.run(&["mcmas", "-h"]).out.contains("-exportmodel"));
    assert_eq!(folder.run(&["mcmas", "--timeout", "1", "a.ispl"]).status, 1);
    assert_eq!(folder.run(&["mcmas", "-q", "a.ispl"]).status, 255);
}
