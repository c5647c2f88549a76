//! Formatting as small edits, so that the cursor, marks and an open walk keep their places.

use std::time::{Duration, Instant};

use gainsay_base::{Document, Edit};
use itertools::Itertools;
use similar::{Algorithm, DiffOp};
use tower_lsp_server::ls_types::TextEdit;

use crate::lsp::file::File;

/// Past this the comparison turns rough, which makes the edits larger but no less right.
const PATIENCE: Duration = Duration::from_millis(100);

pub(in crate::lsp) fn edits(file: &File, document: &dyn Document) -> Option<Vec<TextEdit>> {
    let edits = difference(&file.text.rope.to_string(), &document.format()?);
    Some(edits.into_iter().map(|edit| file.text.text_edit(edit)).collect())
}

/// Matches the characters that are not white space, and replaces whatever differs between them.
fn difference(old: &str, new: &str) -> Vec<Edit> {
    let ink = |text: &str| -> (Vec<usize>, Vec<char>) {
        text.char_indices().filter(|(_, character)| !character.is_whitespace()).unzip()
    };
    let ((old_at, old_ink), (new_at, new_ink)) = (ink(old), ink(new));
    let deadline = Some(Instant::now() + PATIENCE);
    let parts =
        similar::capture_diff_slices_deadline(Algorithm::Myers, &old_ink, &new_ink, deadline);
    let matched = parts.into_iter().flat_map(|part| match part {
        DiffOp::Equal { old_index, new_index, len } => {
            (old_index..old_index + len).zip(new_index..)
        }
        _ => (0..0).zip(0..),
    });
    let kept = matched.map(|(from, to)| (old_at[from], new_at[to], old_ink[from].len_utf8()));
    let ends = [(0, 0, 0)].into_iter().chain(kept).chain([(old.len(), new.len(), 0)]);
    let gap = |((old_start, new_start, width), (old_end, new_end, _))| {
        let (span, text) = (old_start + width..old_end, &new[new_start + width..new_end]);
        (old[span.clone()] != *text).then(|| Edit { span: span.into(), text: text.into() })
    };
    ends.tuple_windows().filter_map(gap).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_what_differs_is_replaced() {
        let edits = difference("é=1;\r\n\r\n\r\nb", "é = 1;\r\nb;\r\n");
        let edits = edits.iter().map(|edit| (edit.span.range(), edit.text.as_str())).collect_vec();
        assert_eq!(edits, [(2..2, " "), (3..3, " "), (5..11, "\r\n"), (12..12, ";\r\n")]);
    }
}
