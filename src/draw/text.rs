//! A view as plain text.

use std::collections::BTreeMap;

use unicode_width::UnicodeWidthStr;

use super::canvas::{Canvas, side_by_side};
use crate::board::file_name;
use crate::{CellView, Tiling, View};

pub const WIDTH: usize = 80;

impl std::fmt::Display for View {
    /// The board with its coordinates, what stands beside it, and whose turn it is.
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let lines = [self.board_lines(), vec![String::new()], self.summary(), vec![self.status()]];
        lines.iter().flatten().try_for_each(|line| writeln!(f, "{line}"))
    }
}

impl View {
    /// What stands for each cell: its top piece and the height of its stack, or a number that it holds.
    pub fn labels(&self) -> Vec<String> {
        let mut labels: Vec<String> = self.cells.iter().map(|cell| match &cell.pieces[..] {
            [] => String::new(),
            [only] => only.glyph.clone(),
            [.., top] => format!("{}:{}", top.glyph, cell.pieces.len()),
        }).collect();
        for (cell, value) in self.cell_numbers() {
            labels[cell] = value.to_owned();
        }
        labels
    }

    fn board_lines(&self) -> Vec<String> {
        let labelled: Vec<(&CellView, String)> = self.cells.iter().zip(self.labels()).collect();
        if self.tiling == Tiling::Graph {
            return graph(&labelled);
        }
        let highest = labelled.iter().filter(|(_, label)| !label.is_empty()).map(|(cell, _)| cell.coordinates[2]).max().unwrap_or(0);
        let mut levels: BTreeMap<i32, Vec<&(&CellView, String)>> = BTreeMap::new();
        labelled.iter().for_each(|entry| levels.entry(entry.0.coordinates[2]).or_default().push(entry));
        let width = labelled.iter().map(|(_, label)| label.width()).max().unwrap_or(0).max(1);
        if levels.len() == 1 {
            return levels.values().flat_map(|cells| self.level(cells, width)).collect();
        }
        let shown = levels.iter().filter(|(level, _)| **level <= (highest + 1).max(4));
        let blocks: Vec<Vec<String>> = shown.map(|(level, cells)| [vec![format!("level {level}")], self.level(cells, width)].concat()).collect();
        side_by_side(&blocks, WIDTH)
    }

    fn level(&self, cells: &[&(&CellView, String)], width: usize) -> Vec<String> {
        let file = |x: i32| if self.is_endless { x.to_string() } else { file_name(x) };
        let is_slanted = self.tiling == Tiling::Hexagons;
        let widest_file = cells.iter().map(|(cell, _)| file(cell.coordinates[0]).len()).max().unwrap_or(1);
        let pitch = (width + usize::from(self.tiling == Tiling::Triangles)).max(widest_file) + 1;
        let pitch = if is_slanted { pitch.max(3).next_multiple_of(2) } else { pitch } as i32;
        let column = |x: i32, y: i32| x * pitch - if is_slanted { y * pitch / 2 } else { 0 };
        let (mut canvas, mut first_x, mut first_y) = (Canvas::default(), BTreeMap::new(), BTreeMap::new());
        for (cell, label) in cells {
            let [x, y, _] = cell.coordinates;
            let tip = (self.tiling == Tiling::Triangles).then_some(if (x + y) % 2 == 0 { "△" } else { "▽" });
            canvas.put(y, column(x, y), if label.is_empty() { tip.unwrap_or(".").into() } else { format!("{}{label}", tip.unwrap_or("")) });
            first_x.entry(y).or_insert(x);
            first_y.entry(x).or_insert(y);
        }
        // Labels follow a slanted board's edge, and stand in a straight line beside any other.
        let (left, bottom) = (first_x.values().min().copied().unwrap_or(1), first_y.values().min().copied().unwrap_or(1));
        for (&y, &x) in &first_x {
            let rank = y.to_string();
            canvas.put(y, column(if is_slanted { x } else { left }, y) - 2 - rank.len() as i32, rank);
        }
        for (&x, &y) in &first_y {
            let row = if is_slanted { y } else { bottom } - 1;
            canvas.put(row, column(x, row), file(x));
        }
        canvas.lines()
    }
}

/// Each point as its name and its piece, on the smallest scale at which none touch.
fn graph(cells: &[(&CellView, String)]) -> Vec<String> {
    const WIDEST: usize = 160;
    let texts: Vec<String> = cells.iter().map(|(cell, label)| if label.is_empty() { cell.name.clone() } else { format!("{}[{label}]", cell.name) }).collect();
    // Room for a piece everywhere keeps the picture still from move to move.
    let room = cells.iter().map(|(cell, _)| cell.name.width()).max().unwrap_or(0) + cells.iter().map(|(_, label)| label.width()).max().unwrap_or(0).max(1) + 2;
    let extent = |axis: usize| cells.iter().map(|(cell, _)| cell.position[axis]).fold(f64::MIN, f64::max) - cells.iter().map(|(cell, _)| cell.position[axis]).fold(f64::MAX, f64::min);
    let size = extent(0).max(extent(1)).max(1.0);
    let attempt = |columns: usize| {
        let (mut canvas, mut reserved, scale) = (Canvas::default(), Canvas::default(), columns as f64 / size);
        for ((cell, _), text) in cells.iter().zip(&texts) {
            let (row, column) = ((cell.position[1] * scale * 0.4).round() as i32, (cell.position[0] * scale).round() as i32);
            reserved.has_room(row, column, room).then_some(())?;
            reserved.put(row, column, " ".repeat(room));
            canvas.put(row, column, text.clone());
        }
        Some(canvas.lines())
    };
    (1..=WIDEST / 6).find_map(|step| attempt(6 * step)).unwrap_or_else(|| textwrap::wrap(&texts.join(" "), WIDTH).into_iter().map(String::from).collect())
}
