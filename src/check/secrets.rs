//! Keeps what is chosen secretly out of all that others can see.

use super::Checker;
use super::tree::{Expr, Local, Stmt, StmtKind, Verb};
use crate::diagnostic::{Code, Problem};
use crate::syntax::ast::Audience;

impl Checker<'_> {
    pub(super) fn guard_secret(&mut self, verb: &Verb) {
        let mut secret: Vec<Local> = verb.arguments.iter().map(|argument| argument.local).collect();
        if let Some(leak) = self.first_leak(&verb.body, &mut secret, false) {
            let problem = Problem::new(Code::Secret, leak.span, "this would show everyone what was chosen secretly");
            let hint = "keep the choice in a `var` or an attribute that is `seen by owner` or `seen by nobody`";
            self.problems.push(problem.related(verb.span, "the secret is chosen here").hint(hint));
        }
    }

    /// With `is_steered`, whether the statements run at all depends on the secret.
    fn first_leak<'s>(&self, block: &'s [Stmt], secret: &mut Vec<Local>, is_steered: bool) -> Option<&'s Stmt> {
        let is_hidden = |attribute: usize| self.game.attributes[attribute].audience != Audience::Everyone;
        block.iter().find_map(|statement| {
            let tells = |value: &Expr| value.locals.iter().any(|local| secret.contains(local));
            let parts = statement.kind.parts();
            let depends = is_steered || parts.expressions.iter().any(|part| tells(part));
            let leaks = match &statement.kind {
                StmtKind::Let { local, .. } => {
                    secret.extend(depends.then_some(*local));
                    false
                }
                StmtKind::Assign { var, .. } | StmtKind::Append { var, .. } => {
                    depends && self.game.vars[*var].audience == Audience::Everyone
                }
                StmtKind::SetAttribute { attribute, .. } => depends && !is_hidden(*attribute),
                StmtKind::Put { piece, cells } => {
                    is_steered
                        || tells(cells)
                        || piece.attributes.iter().any(|(attribute, value)| tells(value) && !is_hidden(*attribute))
                }
                StmtKind::If { .. }
                | StmtKind::For { .. }
                | StmtKind::While { .. }
                | StmtKind::Need(_)
                | StmtKind::Win(_)
                | StmtKind::Lose(_)
                | StmtKind::Draw => {
                    return parts.blocks.iter().find_map(|inner| self.first_leak(inner, secret, depends));
                }
                _ => depends,
            };
            leaks
                .then_some(statement)
                .or_else(|| parts.blocks.iter().find_map(|inner| self.first_leak(inner, secret, is_steered)))
        })
    }
}
