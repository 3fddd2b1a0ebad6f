//! Short loops that seldom do anything.

use crate::check::tree::{Clause, Stmt, StmtKind};
use crate::diagnostic::Fallible;
use crate::ir::LoopKind;
use crate::lower::Lowerer;
use crate::lower::value::Value;

impl<'a> Lowerer<'a> {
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
