//! The tree-sitter grammars.
