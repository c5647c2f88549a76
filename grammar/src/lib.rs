//! The tree-sitter grammars.

#![expect(unsafe_code, reason = "the generated parsers are C")]

use tree_sitter_language::LanguageFn;

unsafe extern "C" {
    fn tree_sitter_ispl() -> *const ();
}

/// The grammar of ISPL.
// SAFETY: the function is the one that tree-sitter generates for a grammar.
pub const ISPL: LanguageFn = unsafe { LanguageFn::from_raw(tree_sitter_ispl) };
