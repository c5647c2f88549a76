//! Compiles the generated parsers.

fn main() {
    println!("cargo::rerun-if-changed=ispl/src/parser.c");
    cc::Build::new().std("c11").include("ispl/src").file("ispl/src/parser.c").compile("ispl");
}
