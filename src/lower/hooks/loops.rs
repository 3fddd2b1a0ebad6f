//! Short loops that seldom do anything, or seldom get far.

use crate::check::tree::{Clause, Stmt, StmtKind};
use crate::diagnostic::{Fallible, Span};
use crate::ir::{LoopKind, Operand};
use crate::lower::Lowerer;
use crate::lower::value::Value;

impl<'a> Lowerer<'a> {
    /// On an endless board a cell takes a call to look up, so `within` stops at the first that is missing.
    pub(in crate::lower) fn within_one_by_one(
        &mut self,
        part: &Value,
        whole: &Value,
        span: Span,
    ) -> Fallible<Option<Operand>> {
        let (Value::Cells(part), Value::Cells(whole)) = (part, whole) else { return Ok(None) };
        if !self.board.is_endless() || !self.is_hooked() || part.members().is_none() || whole.pending() > 0 {
            return Ok(None);
        }
        let (holds, done) = (self.b.variable(), self.b.label());
        self.b.set(holds, false);
        self.for_any_order(part, LoopKind::Reads, span, &mut |this, cell| {
            let is_in = this.contains(whole, cell, span)?;
            this.b.guard(is_in, done);
            Ok(())
        })?;
        self.b.set(holds, true);
        self.b.enter(done);
        Ok(Some(self.b.get(holds)))
    }

    /// Asks the condition of a loop about each known item in a row, and enters the loop, whose body
    /// is written out only once, at the first for which it holds. Says whether it applied.
    pub(in crate::lower) fn seldom_loop(
        &mut self,
        clause: &'a Clause,
        values: &Value,
        body: &'a [Stmt],
    ) -> Fallible<bool> {
        let condition = match body {
            [Stmt { kind: StmtKind::If { branches, otherwise }, .. }]
                if clause.filter.is_none() && branches.len() == 1 && otherwise.is_empty() =>
            {
                Some(&branches[0].0)
            }
            _ => clause.filter.as_ref(),
        };
        // Asking `visits` twice would count twice.
        let Some(condition) = condition.filter(|condition| {
            condition.is_dynamic
                && !self.game.uses.visits
                && self.is_hooked()
                && values.is_constant()
                && self.can_unroll(values)
        }) else {
            return Ok(false);
        };
        self.note(
            condition.span,
            true,
            "this is asked of each item in a row, and the loop is entered only where it holds",
        );
        let (busy, idle, start, span) = (self.b.label(), self.b.label(), self.b.variable(), clause.values.span);
        self.unrolled(values, |this| {
            this.known_items(values).into_iter().flatten().enumerate().try_for_each(|(rank, item)| {
                this.bind(clause.local, item);
                let (holds, next) = (this.word(condition)?, this.b.label());
                this.b.guard(holds, next);
                this.b.set(start, rank);
                this.b.jump(busy);
                this.b.enter(next);
                Ok(())
            })
        })?;
        self.b.jump(idle);
        self.b.enter(busy);
        let start = self.b.get(start);
        self.for_numbers(start, self.most_items(values).into(), LoopKind::Writes, span, &mut |this, rank| {
            let item = this.nth(values, rank, span)?;
            this.bind(clause.local, item);
            this.filtered(clause.filter.as_ref(), &mut |this, ()| this.loop_body(body))
        })?;
        self.b.enter(idle);
        Ok(true)
    }
}
