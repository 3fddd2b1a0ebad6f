//! Whether cells share a line, from a table of the lines through each.

use crate::check::types::Type;
use crate::diagnostic::{Fallible, Span};
use crate::ir::word::Binary;
use crate::ir::{LoopKind, Operand};
use crate::lower::Lowerer;
use crate::lower::value::{Cells, Value};

/// A set of lines is kept in at most so many registers.
const WORDS: usize = 3;

impl Lowerer<'_> {
    pub(in crate::lower) fn share_a_line(&mut self, cells: &Cells, span: Span) -> Fallible<Option<Operand>> {
        let (board, words) = (std::sync::Arc::clone(&self.board), self.board.lines.len().div_ceil(64));
        // A cell that is on no line is still aligned with itself.
        let are_all_on_lines = || board.cells.iter().all(|&cell| board.crossings(cell).next().is_some());
        if !self.is_hooked() || !(1..=WORDS).contains(&words) || self.known(cells).is_some() || !are_all_on_lines() {
            return Ok(None);
        }
        self.note(span, true, "the lines through each cell are looked up in a table");
        let mut shared = Vec::new();
        for word in 0..words {
            let own = |cell| {
                board
                    .crossings(cell)
                    .filter(|(line, _)| line / 64 == word)
                    .fold(0, |set, (line, _)| set | 1 << (line % 64))
            };
            let table = Vec::from_iter((0..=board.nowhere).map(own));
            shared.push((table, self.holding(&Type::Number, Value::Word(u64::MAX.into()), span)?));
        }
        self.for_any_order(cells, LoopKind::Reads, span, &mut |this, cell| {
            shared.iter_mut().try_for_each(|(table, lines)| {
                let (so_far, own) = (this.held(lines).word(), this.look_up(table, cell)?);
                let left = this.b.and(so_far, own);
                this.hold(lines, Value::Word(left), span)
            })
        })?;
        let lines: Vec<Operand> = shared.iter().map(|(_, lines)| self.held(lines).word()).collect();
        let any = self.b.fold(Binary::Or, lines);
        Ok(Some(self.b.ne(any, 0)))
    }
}
