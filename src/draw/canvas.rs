//! Text placed by row and column.

use std::collections::BTreeMap;

use unicode_width::UnicodeWidthStr;

/// Rows count upwards.
#[derive(Default)]
pub struct Canvas(BTreeMap<i32, BTreeMap<i32, String>>);

impl Canvas {
    pub fn put(&mut self, row: i32, column: i32, text: impl Into<String>) {
        self.0.entry(row).or_default().insert(column, text.into());
    }

    /// Whether `width` columns from `column` are free, with a gap on both sides.
    pub fn has_room(&self, row: i32, column: i32, width: usize) -> bool {
        let mut before = self.0.get(&row).into_iter().flat_map(|texts| texts.range(..=column + width as i32).next_back());
        before.all(|(start, text)| start + (text.width() as i32) < column)
    }

    /// Draws a line between two places, each a row and a column, wherever there is room.
    pub fn join(&mut self, from: (i32, i32), to: (i32, i32)) {
        let (rise, run) = (to.0 - from.0, to.1 - from.1);
        let (steps, stroke) = match (rise, run) {
            (0, _) => (run.abs() / 2, "-"),
            _ if run.abs() < rise.abs() => (rise.abs(), "|"),
            _ if run.abs() > 4 * rise.abs() => (run.abs() / 2, "·"),
            _ => (rise.abs(), if (rise > 0) == (run > 0) { "/" } else { "\\" }),
        };
        for step in 1..steps {
            let along = |start: i32, distance: i32| start + (f64::from(distance * step) / f64::from(steps)).round() as i32;
            let (row, column) = (along(from.0, rise), along(from.1, run));
            if self.has_room(row, column, 1) {
                self.put(row, column, stroke);
            }
        }
    }

    pub fn lines(&self) -> Vec<String> {
        let left = self.0.values().filter_map(|texts| texts.keys().next()).min().copied().unwrap_or(0);
        let line = |texts: &BTreeMap<i32, String>| {
            let mut width = 0;
            texts.iter().fold(String::new(), |line, (&column, text)| {
                let gap = ((column - left) as usize).saturating_sub(width);
                width += gap + text.width();
                line + &" ".repeat(gap) + text
            })
        };
        let (bottom, top) = (self.0.keys().next().copied().unwrap_or(0), self.0.keys().next_back().copied().unwrap_or(-1));
        (bottom..=top).rev().map(|row| self.0.get(&row).map(line).unwrap_or_default()).collect()
    }
}

/// Blocks of lines side by side, in as many rows as it takes to keep within `width`.
pub fn side_by_side(blocks: &[Vec<String>], width: usize) -> Vec<String> {
    const GAP: usize = 4;
    let block_width = blocks.iter().flatten().map(|line| line.width()).max().unwrap_or(0) + GAP;
    let rows = blocks.chunks(((width + GAP) / block_width).max(1)).map(|row| {
        let height = row.iter().map(Vec::len).max().unwrap_or(0);
        let padded = |line: &str| format!("{line}{}", " ".repeat(block_width - line.width()));
        (0..height).map(|index| row.iter().map(|block| padded(block.get(index).map_or("", String::as_str))).collect::<String>().trim_end().to_owned()).collect::<Vec<_>>()
    });
    rows.collect::<Vec<_>>().join(&String::new())
}
