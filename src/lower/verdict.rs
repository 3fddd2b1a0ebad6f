//! Judges one move without listing the others, and tells why it is not legal.

use super::Lowerer;
use super::automaton::Offer;
use super::moves::Choice;
use super::value::Value;
use crate::check::builtins::Builtin;
use crate::check::tree::{Expr, ExprKind, STOP};
use crate::check::types::Type;
use crate::diagnostic::{Fallible, Span};
use crate::ir::{ARGUMENTS, Address, FunctionId, Label, Operand, Space, Width};
use crate::syntax::ast::Operator;

/// One way in which a move can be illegal. A judge gives its number from 1, or 0 for a legal move.
#[derive(Clone, Debug)]
pub struct Refusal {
    pub reason: Reason,
    pub span: Span,
    /// The parts of the rule whose values the judge leaves in the scratch memory, and where.
    pub evidence: Vec<(Span, Type, usize)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reason {
    /// The decision does not offer the verb.
    Verb,
    /// This argument is not among its values.
    Argument(usize),
    Condition,
    /// A `must` could not be finished after it.
    Unfinishable,
}

/// The parts of a condition whose values explain it.
fn telling_parts(condition: &Expr) -> Vec<&Expr> {
    let parts = match &*condition.kind {
        ExprKind::Not(inner) => return telling_parts(inner),
        ExprKind::Binary(Operator::And | Operator::Or, ..) => Vec::new(),
        ExprKind::Binary(..) | ExprKind::Define(..) | ExprKind::Builtin(Builtin::Any | Builtin::None, _) => {
            condition.kind.parts().expressions
        }
        _ => Vec::new(),
    };
    parts.into_iter().filter(|part| !matches!(*part.kind, ExprKind::Literal(_) | ExprKind::CellName(_))).collect()
}

impl<'a> Lowerer<'a> {
    pub(super) fn judge_function(&mut self, offer: &Offer<'a>) -> Fallible<FunctionId> {
        let chosen = ARGUMENTS[0];
        self.function(offer.span, |this, _| {
            for choice in &offer.choices {
                let (is_this, other) = (this.has_verb(chosen, choice.verb.signature), this.b.label());
                this.b.guard(is_this, other);
                this.judge(offer, choice, chosen)?;
                this.b.enter(other);
            }
            if let Some(filters) = offer.stop {
                let (is_stop, other) = (this.b.eq(chosen, STOP), this.b.label());
                this.b.guard(is_stop, other);
                this.accept_if_finishable(offer, chosen, filters)?;
                this.b.enter(other);
            }
            this.refuse(Reason::Verb, offer.span, &[])
        })
    }

    fn judge(&mut self, offer: &Offer<'a>, choice: &Choice<'a>, chosen: Operand) -> Fallible<()> {
        let values = self.decode(choice.verb, chosen);
        for (level, conditions) in choice.conditions.iter().enumerate() {
            for &condition in conditions {
                let holds = self.word(condition)?;
                self.refuse_unless(holds, Reason::Condition, condition.span, &telling_parts(condition))?;
            }
            let Some((argument, &value)) = choice.verb.arguments.get(level).zip(values.get(level)) else { break };
            let (ty, span) =
                (argument.values.ty.item().unwrap_or(Type::Nothing), argument.name.span.to(argument.values.span));
            // A move from another game may hold anything, and must not reach the tables.
            let exists = self
                .extent_of(&ty)
                .map_or(Operand::ONE, |extent| self.b.below(value, extent.count - usize::from(ty == Type::Cell)));
            self.refuse_unless(exists, Reason::Argument(level), span, &[])?;
            let domain = self.domain(argument)?;
            let mut is_in = self.has(&domain, value, &ty, span)?;
            if ty == Type::Cell && self.board.cells.len() < self.board.nowhere as usize && !self.board.is_endless() {
                let is_cell = self.contains(&self.known_cells(self.board.all.clone().into()), value, span)?;
                is_in = self.b.and(is_in, is_cell);
            }
            self.refuse_unless(is_in, Reason::Argument(level), span, &[&argument.values])?;
            self.bind(argument.local, value);
        }
        if let Some(written) = &choice.verb.weight {
            let weight = self.weight(choice.verb)?;
            let is_possible = self.b.ne(weight, 0);
            self.refuse_unless(is_possible, Reason::Condition, written.span, &[written])?;
        }
        self.accept_if_finishable(offer, chosen, usize::MAX)
    }

    pub(super) fn expectation(&mut self, condition: &'a Expr) -> Fallible<()> {
        let mut parts = Vec::new();
        super::moves::conjuncts(condition, &mut parts);
        for part in parts {
            let holds = self.word(part)?;
            self.refuse_unless(holds, Reason::Condition, part.span, &telling_parts(part))?;
        }
        self.b.give_back(0);
        Ok(())
    }

    fn accept_if_finishable(&mut self, offer: &Offer<'a>, chosen: Operand, filters: usize) -> Fallible<()> {
        let refused = self.b.label();
        self.pass_filters(offer, chosen, filters, refused);
        self.b.give_back(0);
        if self.b.enter(refused) {
            self.refuse(Reason::Unfinishable, offer.filters.last().map_or(offer.span, |filter| filter.span), &[])?;
        }
        Ok(())
    }

    fn refuse_unless(&mut self, holds: Operand, reason: Reason, span: Span, parts: &[&'a Expr]) -> Fallible<()> {
        let accepted: Label = self.b.label();
        if self.b.leave_if(holds, accepted) {
            self.refuse(reason, span, parts)?;
        }
        self.b.enter(accepted);
        Ok(())
    }

    fn refuse(&mut self, reason: Reason, span: Span, parts: &[&'a Expr]) -> Fallible<()> {
        let (mut evidence, mut next) = (Vec::new(), 0);
        for part in parts
            .iter()
            .filter(|part| self.hooks.explains && !matches!(part.ty, Type::List(_) | Type::Board))
            .collect::<Vec<_>>()
        {
            let value = self.expr(part)?;
            if !matches!(&value, Value::Cells(cells) if cells.is_complement && self.board.is_endless()) {
                self.write(Address::new(Space::Scratch, next, Width::Word), &value, part.span)?;
                evidence.push((part.span, part.ty.clone(), next));
                next += self.size(&value);
            }
        }
        self.refusals.push(Refusal { reason, span, evidence });
        self.b.give_back(self.refusals.len());
        Ok(())
    }
}
