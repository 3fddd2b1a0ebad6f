//! Between byte offsets and the protocol's positions, which count lines and UTF-16 units from 0.

use std::ops::Range;

use serde_json::{Value, json};

pub struct Lines<'a> {
    text: &'a str,
    starts: Vec<usize>,
}

impl Lines<'_> {
    pub fn new(text: &str) -> Lines<'_> {
        Lines { text, starts: std::iter::once(0).chain(text.match_indices('\n').map(|(at, _)| at + 1)).collect() }
    }

    /// The line and the column of `offset`.
    pub fn place(&self, offset: usize) -> (usize, usize) {
        let line = self.starts.partition_point(|&start| start <= offset) - 1;
        (line, self.text[self.starts[line]..offset].encode_utf16().count())
    }

    pub fn range(&self, bytes: Range<usize>) -> Value {
        let [start, end] = [bytes.start, bytes.end]
            .map(|offset| self.place(offset))
            .map(|(line, character)| json!({ "line": line, "character": character }));
        json!({ "start": start, "end": end })
    }

    /// A column past the end of its line means the end of that line.
    pub fn offset(&self, position: &Value) -> Option<usize> {
        let (start, mut units) =
            (*self.starts.get(position["line"].as_u64()? as usize)?, position["character"].as_u64()? as i64);
        let line = self.text[start..].lines().next().unwrap_or_default();
        let is_reached = |&(_, character): &(usize, char)| {
            units -= character.len_utf16() as i64;
            units < 0
        };
        Some(start + line.char_indices().find(is_reached).map_or(line.len(), |(at, _)| at))
    }
}
