//! `gainsay fmt`.

use crate::{Folder, VAULT};

fn messy() -> String {
    VAULT.replace("  Vars:", "Vars:").replace("tired = true if", "tired=true   if")
}

fn tidy() -> String {
    Folder::with(&[]).pipe(&["fmt", "--language", "ispl", "-"], &messy()).out
}

#[test]
fn check_lists_and_fmt_rewrites() {
    let folder = Folder::with(&[("a.ispl", &messy())]);
    let ran = folder.run(&["fmt", "--check", "."]);
    assert!(ran.status == 1 && ran.out.contains("a.ispl"));
    assert_eq!(folder.read("a.ispl"), messy().as_bytes());

    assert_eq!(folder.run(&["fmt", "."]).status, 0);
    assert!(tidy().contains("    tired = true if tired = false;\n"));
    assert_eq!(folder.read("a.ispl"), tidy().as_bytes());
    assert_eq!(folder.run(&["fmt", "--check", "."]).status, 0);
    assert_eq!(std::fs::read_dir(folder.path("")).unwrap().count(), 1);
}

#[test]
fn the_mark_the_encoding_and_the_line_ends_stay() {
    let savers: [fn(&str) -> Vec<u8>; 3] = [
        |text| text.replace('\n', "\r\n").into(),
        |text| format!("\u{feff}{text}").into(),
        |text| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_be_bytes).collect(),
    ];
    for save in savers {
        let folder = Folder::with(&[]);
        folder.write("a.ispl", save(&messy()));
        assert_eq!(folder.run(&["fmt", "a.ispl"]).status, 0);
        assert_eq!(folder.read("a.ispl"), save(&tidy()));
    }
}

#[test]
fn what_cannot_be_read_is_left_alone() {
    let broken = messy().replace("rich : boolean;", "rich : ;").into_bytes();
    let latin = [b"-- caf\xe9\n", messy().as_bytes()].concat();
    for (bytes, cause) in [(broken, "has errors"), (latin, "not UTF-8")] {
        let folder = Folder::with(&[]);
        folder.write("a.ispl", &bytes);
        let ran = folder.run(&["fmt", "a.ispl"]);
        assert!(ran.status == 2 && ran.err.contains(cause), "{}", ran.err);
        assert_eq!(folder.read("a.ispl"), bytes);
    }
}

#[cfg(unix)]
#[test]
fn permissions_and_links_stay() {
    use std::fs::{self, Permissions};
    use std::os::unix::fs::{PermissionsExt, symlink};

    let folder = Folder::with(&[("real/a.ispl", &messy())]);
    fs::set_permissions(folder.path("real/a.ispl"), Permissions::from_mode(0o664)).unwrap();
    symlink("real/a.ispl", folder.path("link.ispl")).unwrap();
    assert_eq!(folder.run(&["fmt", "link.ispl"]).status, 0);
    assert!(folder.path("link.ispl").is_symlink());
    assert_eq!(folder.read("real/a.ispl"), tidy().as_bytes());
    assert_eq!(folder.path("real/a.ispl").metadata().unwrap().permissions().mode() & 0o777, 0o664);
}
