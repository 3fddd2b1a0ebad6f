//! A slide from one cell without a loop: the first obstacle is the nearest bit of a ray.

use crate::board::Direction;
use crate::board::sets::SetOp;
use crate::check::types::Type;
use crate::diagnostic::{Fallible, Span};
use crate::ir::word::Unary;
use crate::ir::{Operand, kernels};
use crate::lower::Lowerer;
use crate::lower::constants::Argument;
use crate::lower::value::{Cells, Member};

/// On larger boards the walk is shorter than the words.
const WORDS: usize = 4;

impl Lowerer<'_> {
    /// The cells that a walk over `over` passes, and the one that stops it.
    pub(in crate::lower) fn masked_walk(&mut self, from: &Cells, way: Operand, over: &Cells, span: Span) -> Fallible<Option<(Cells, Cells)>> {
        let is_small = self.register_words().is_some_and(|words| words <= WORDS) && self.board.shape.periods == [None; 2];
        let Some(&[Member { cell, is_present }]) = self.as_few(from).as_deref().filter(|_| is_small && self.is_hooked()) else { return Ok(None) };
        self.note(span, true, "the first obstacle is found without walking");
        let ray = |this: &mut Self, cell| this.kernel_set(&kernels::RAY, &[Argument::Word(cell, Type::Cell), Argument::Word(way, Type::Direction)], span);
        let start = self.b.select(is_present, cell, self.board.nowhere);
        let ahead = ray(self, start)?;
        let obstacles = self.combine(SetOp::Without, ahead.clone(), over.clone(), span)?;
        let (words, mut lowest, mut highest) = (self.words(&obstacles, span)?, self.board.nowhere.into(), self.board.nowhere.into());
        for ((number, &word), (mirrored, &mirror)) in words.iter().enumerate().zip(words.iter().enumerate().rev()) {
            let (above, below) = (self.b.unary(Unary::LeadingZeros, word), self.b.unary(Unary::TrailingZeros, mirror));
            let (last, first) = (self.b.sub(64 * number + 63, above), self.b.add(below, 64 * mirrored));
            let (has_last, has_first) = (self.b.ne(word, 0), self.b.ne(mirror, 0));
            (highest, lowest) = (self.b.select(has_last, last, highest), self.b.select(has_first, first, lowest));
        }
        let forwards = Direction::all().filter(|direction| direction.is_forward()).fold(0u64, |set, direction| set | 1 << direction.index());
        let is_forward = self.b.bit(forwards, way);
        let stop = self.b.select(is_forward, lowest, highest);
        let (hidden, member) = (ray(self, stop)?, self.member(stop));
        let passed = self.combine(SetOp::Without, ahead, hidden, span)?;
        Ok(Some((self.combine(SetOp::Common, passed, over.clone(), span)?, self.few([member]))))
    }
}
