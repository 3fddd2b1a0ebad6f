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
        let lines = [self.board_text(self.labels()), vec![String::new()], self.summary(), vec![self.status()]];
        lines.iter().flatten().try_for_each(|line| writeln!(f, "{line}"))
    }
}

impl View {
    /// What stands for each cell: its top piece and the height of its stack, a number that it
    /// holds, or its mark. It is empty for a plain empty cell.
    pub fn labels(&self) -> Vec<String> {
        let mut labels: Vec<String> = self.cells.iter().map(|cell| match &cell.pieces[..] {
            [] => cell.mark.clone().unwrap_or_default(),
            [only] => only.glyph.clone(),
            [.., top] => format!("{}:{}", top.glyph, cell.pieces.len()),
        }).collect();
        for (cell, value) in self.cell_numbers() {
            labels[cell] = value.to_owned();
        }
        labels
    }

    /// How many levels are worth drawing: those in use and the next, but at least four if there are so many.
    pub fn shown_levels(&self) -> i32 {
        let highest = |cells: &mut dyn Iterator<Item = &CellView>| cells.map(|cell| cell.coordinates[2]).max().unwrap_or(0);
        (highest(&mut self.cells.iter().filter(|cell| !cell.pieces.is_empty())) + 1).max(4).min(highest(&mut self.cells.iter()))
    }

    /// How far the cells' positions reach along x or y.
    pub(super) fn extent(&self, axis: usize) -> f64 {
        let values = || self.cells.iter().map(|cell| cell.position[axis]);
        values().fold(f64::MIN, f64::max) - values().fold(f64::MAX, f64::min)
    }

    /// The lines of the board with its coordinates, with one of `labels` on each cell.
    pub fn board_text(&self, labels: Vec<String>) -> Vec<String> {
        let labelled: Vec<(&CellView, String)> = self.cells.iter().zip(labels).collect();
        if self.tiling == Tiling::Graph {
            return graph(&labelled, &self.lines, self.extent(0).max(self.extent(1)).max(1.0));
        }
        let mut levels: BTreeMap<i32, Vec<&(&CellView, String)>> = BTreeMap::new();
        labelled.iter().for_each(|entry| levels.entry(entry.0.coordinates[2]).or_default().push(entry));
        let width = labelled.iter().map(|(_, label)| label.width()).max().unwrap_or(0).max(1);
        if levels.len() == 1 {
            return levels.values().flat_map(|cells| self.level(cells, width)).collect();
        }
        let shown = levels.iter().filter(|(level, _)| **level <= self.shown_levels());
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
        for (&x, &y) in &first_y {
            let row = if is_slanted { y } else { bottom } - 1;
            canvas.put(row, column(x, row), file(x));
        }
        for (&y, &x) in &first_x {
            let (rank, nearest) = (y.to_string(), column(if is_slanted { x } else { left }, y) - 2);
            let mut places = (0..).map(|further| nearest - rank.len() as i32 - further);
            canvas.put(y, places.find(|&place| canvas.has_room(y, place, rank.len() + 1)).unwrap_or(nearest), rank);
        }
        canvas.lines()
    }
}

/// Each point as its name and its piece, on the smallest scale at which none touch.
fn graph(cells: &[(&CellView, String)], lines: &[Vec<usize>], size: f64) -> Vec<String> {
    const WIDEST: usize = 160;
    let texts: Vec<String> = cells.iter().map(|(cell, label)| if label.is_empty() { cell.name.clone() } else { format!("{}[{label}]", cell.name) }).collect();
    // Room for a piece everywhere keeps the picture still from move to move.
    let room = cells.iter().map(|(cell, _)| cell.name.width()).max().unwrap_or(0) + cells.iter().map(|(_, label)| label.width()).max().unwrap_or(0).max(1) + 2;
    let attempt = |columns: usize| {
        let (mut canvas, mut reserved, scale) = (Canvas::default(), Canvas::default(), columns as f64 / size);
        let place = |cell: &CellView| ((cell.position[1] * scale * 0.4).round() as i32, (cell.position[0] * scale).round() as i32);
        for ((cell, _), text) in cells.iter().zip(&texts) {
            let (row, column) = place(cell);
            reserved.has_room(row, column, room).then_some(())?;
            reserved.put(row, column, " ".repeat(room));
            canvas.put(row, column, text.clone());
        }
        for &[from, to] in lines.iter().flat_map(|line| line.array_windows()) {
            canvas.join(place(cells[from].0), place(cells[to].0));
        }
        Some(canvas.lines())
    };
    (7..=WIDEST / 6).find_map(|step| attempt(6 * step)).unwrap_or_else(|| textwrap::wrap(&texts.join(" "), WIDTH).into_iter().map(String::from).collect())
}
