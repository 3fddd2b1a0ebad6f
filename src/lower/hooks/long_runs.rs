//! A long run is rare, so it is measured only after a cheap sign of one.

use crate::check::builtins::Builtin;
use crate::check::tree::{Expr, ExprKind};
use crate::diagnostic::Fallible;
use crate::ir::Operand;
use crate::lower::Lowerer;
use crate::syntax::ast::Operator;

/// Shorter runs are common, and longer ones fit in no lane.
const LENGTHS: std::ops::RangeInclusive<u64> = 3..=63;

impl<'a> Lowerer<'a> {
    /// `run(set, through: cell) >= n` and its kin, and `n in runs(set, through: cell)`.
    pub(in crate::lower) fn compare_long_run(
        &mut self,
        operator: Operator,
        left: &'a Expr,
        right: &'a Expr,
    ) -> Fallible<Option<Operand>> {
        let (arguments, number) = match (operator, &*left.kind, &*right.kind) {
            (
                Operator::AtLeast | Operator::Greater | Operator::Equal,
                ExprKind::Builtin(Builtin::Run, arguments),
                _,
            ) => (arguments, right),
            (Operator::In, _, ExprKind::Builtin(Builtin::Runs, arguments)) => (arguments, left),
            _ => return Ok(None),
        };
        let [Some(set), Some(through), None] = &arguments[..] else { return Ok(None) };
        // The arguments are worked out twice, and asking `visits` twice would count twice.
        if !self.is_hooked() || !self.has_lanes() || self.game.uses.visits || !self.is_static(number) {
            return Ok(None);
        }
        let length =
            self.word(number)?.constant().map(|length| length.wrapping_add(u64::from(operator == Operator::Greater)));
        let Some(length) = length.filter(|length| LENGTHS.contains(length)) else { return Ok(None) };
        let (cells, cell) = (self.cells(set)?, self.word(through)?);
        let Some(is_near) = self.is_run_near(&cells, cell, length) else { return Ok(None) };
        self.note(left.span.to(right.span), true, "the lines through the cell are looked at together");
        let (holds, short, done) = (self.b.variable(), self.b.label(), self.b.label());
        if self.b.guard(is_near, short) {
            let measured = self.operate(operator, left, right, left.span.to(right.span))?.word();
            self.b.set(holds, measured);
            self.b.jump(done);
        }
        self.b.enter(short);
        self.b.set(holds, false);
        self.b.enter(done);
        Ok(Some(self.b.get(holds)))
    }
}
