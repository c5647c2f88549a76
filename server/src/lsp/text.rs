//! Between byte offsets and the client's positions.

use gainsay_base::{Edit, Span};
use ropey::Rope;
use tower_lsp_server::ls_types::{Position, Range, TextDocumentContentChangeEvent, TextEdit};

/// What a column counts.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum Encoding {
    Utf8,
    #[default]
    Utf16,
}

/// The client's text. The server keeps its own copy, which outlives a document that breaks down.
#[derive(Clone)]
pub(super) struct Text {
    pub(super) rope: Rope,
    pub(super) encoding: Encoding,
}

impl Encoding {
    pub(super) fn width(self, text: &str) -> u32 {
        match self {
            Self::Utf16 if !text.is_ascii() => text.encode_utf16().count() as u32,
            _ => text.len() as u32,
        }
    }
}

impl Text {
    /// A position past the end of its line or of the text stands for that end.
    pub(super) fn offset(&self, position: Position) -> u32 {
        let Some(mut line) = self.rope.get_line(position.line as usize) else {
            return self.rope.len_bytes() as u32;
        };
        while let Some('\r' | '\n') = line.chars_at(line.len_chars()).prev() {
            line = line.slice(..line.len_chars() - 1);
        }
        let column = position.character as usize;
        let index = match self.encoding {
            Encoding::Utf8 => line.byte_to_char(column.min(line.len_bytes())),
            Encoding::Utf16 => line.utf16_cu_to_char(column.min(line.len_utf16_cu())),
        };
        (self.rope.line_to_byte(position.line as usize) + line.char_to_byte(index)) as u32
    }

    pub(super) fn span(&self, range: Range) -> Span {
        let (start, end) = (self.offset(range.start), self.offset(range.end));
        Span { start: start.min(end), end: start.max(end) }
    }

    pub(super) fn position(&self, offset: u32) -> Position {
        let offset = (offset as usize).min(self.rope.len_bytes());
        let line = self.rope.byte_to_line(offset);
        let start = self.rope.line_to_byte(line);
        let units = |byte| self.rope.char_to_utf16_cu(self.rope.byte_to_char(byte));
        let is_ascii = self.rope.len_bytes() == self.rope.len_chars();
        let column = match self.encoding {
            Encoding::Utf16 if !is_ascii => units(offset) - units(start),
            _ => offset - start,
        };
        Position::new(line as u32, column as u32)
    }

    pub(super) fn range(&self, span: Span) -> Range {
        Range::new(self.position(span.start), self.position(span.end))
    }

    pub(super) fn line(&self, offset: u32) -> u32 {
        self.rope.byte_to_line((offset as usize).min(self.rope.len_bytes())) as u32
    }

    /// Whether a span has a part on any line of a range.
    pub(super) fn meets_lines(&self, span: Span, range: Range) -> bool {
        self.line(span.start) <= range.end.line && range.start.line <= self.line(span.end)
    }

    pub(super) fn text_edit(&self, edit: Edit) -> TextEdit {
        TextEdit::new(self.range(edit.span), edit.text)
    }

    /// Applies a change. A whole new text counts as an edit of just the lines that differ.
    pub(super) fn apply(&mut self, change: TextDocumentContentChangeEvent) -> Edit {
        let edit = match change.range {
            Some(range) => Edit { span: self.span(range), text: change.text },
            None => differing_lines(&self.rope.to_string(), &change.text),
        };
        let start = self.rope.byte_to_char(edit.span.start as usize);
        self.rope.remove(start..self.rope.byte_to_char(edit.span.end as usize));
        self.rope.insert(start, &edit.text);
        edit
    }
}

fn differing_lines(old: &str, new: &str) -> Edit {
    fn shared<'a>(pairs: impl Iterator<Item = (&'a str, &'a str)>) -> usize {
        pairs.take_while(|(old, new)| old == new).map(|(line, _)| line.len()).sum()
    }
    let head = shared(old.split_inclusive('\n').zip(new.split_inclusive('\n')));
    let backwards = |text| str::split_inclusive(text, '\n').rev();
    let tail = shared(backwards(&old[head..]).zip(backwards(&new[head..])));
    Edit { span: (head..old.len() - tail).into(), text: new[head..new.len() - tail].into() }
}

/// Where a span is after an edit. It is lost if the edit takes all of it or crosses one of its ends.
pub(super) fn carry(span: Span, edit: &Edit) -> Option<Span> {
    let moved = |offset: u32| offset - edit.span.end + edit.span.start + edit.text.len() as u32;
    if edit.span.end <= span.start {
        Some(Span { start: moved(span.start), end: moved(span.end) })
    } else if span.end <= edit.span.start {
        Some(span)
    } else if span.start <= edit.span.start && edit.span.end <= span.end && span != edit.span {
        Some(Span { start: span.start, end: moved(span.end) })
    } else {
        None
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn text(encoding: Encoding) -> Text {
        Text { rope: Rope::from_str("a😀b\r\né\rz"), encoding }
    }

    #[test]
    fn columns_count_units_of_the_encoding() {
        for (encoding, column) in [(Encoding::Utf16, 3), (Encoding::Utf8, 5)] {
            assert_eq!(text(encoding).offset(Position::new(0, column)), 5);
            assert_eq!(text(encoding).position(5), Position::new(0, column));
            assert_eq!(text(encoding).position(11), Position::new(2, 0));
        }
    }

    #[test]
    fn positions_out_of_bounds_or_inside_a_character_are_clamped() {
        let text = text(Encoding::Utf16);
        assert_eq!(text.offset(Position::new(0, 99)), 6);
        assert_eq!(text.offset(Position::new(0, 2)), 1);
        assert_eq!(text.offset(Position::new(9, 0)), 12);
    }

    #[test]
    fn a_span_follows_edits_or_is_lost() {
        let after = |range: std::ops::Range<usize>, text: &str| {
            carry((10..20).into(), &Edit { span: range.into(), text: text.into() }).map(Span::range)
        };
        assert_eq!(after(10..10, "ab"), Some(12..22));
        assert_eq!(after(20..20, "ab"), Some(10..20));
        assert_eq!(after(12..15, ""), Some(10..17));
        assert_eq!(after(10..20, "other"), None);
        assert_eq!(after(15..25, ""), None);
    }

    #[test]
    fn a_whole_text_is_narrowed_to_whole_lines() {
        let edit = differing_lines("x = 1\nx = 2\n", "x = 1\nx = 3\nx = 2\n");
        assert_eq!(edit, Edit { span: (6..6).into(), text: "x = 3\n".into() });
    }
}
