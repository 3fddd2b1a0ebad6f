//! What can still go wrong while a game runs, and the checks that catch it.

use rustc_hash::FxHashMap;

use super::Lowerer;
use super::layout::Extent;
use crate::check::types::Type;
use crate::diagnostic::{Code, Fallible, Problem, Span};
use crate::ir::{Inst, Operand};
use crate::limits;

/// A problem whose message has `{}` where a value of type `detail` goes.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Hazard {
    pub problem: Problem,
    pub detail: Type,
}

#[derive(Default)]
pub struct Checks {
    pub hazards: Vec<Hazard>,
    numbers: FxHashMap<Hazard, u32>,
    /// The fuel for the function that was finished last.
    pub last_cost: u64,
}

impl Lowerer<'_> {
    pub(super) fn hazard(&mut self, problem: Problem, detail: Type) -> u32 {
        let Checks { hazards, numbers, .. } = &mut self.checks;
        *numbers.entry(Hazard { problem, detail }).or_insert_with_key(|hazard| {
            hazards.push(hazard.clone());
            hazards.len() as u32 - 1
        })
    }

    /// Stops the game with `problem` unless `condition` holds.
    pub(super) fn ensure(
        &mut self,
        condition: Operand,
        (detail, ty): (Operand, Type),
        problem: impl FnOnce() -> Problem,
    ) -> Fallible<()> {
        if self.b.is_checked(condition) {
            return Ok(());
        }
        if self.constants.is_folding {
            let problem = problem();
            let shown = super::moves::spell(self.game, &self.board, &ty, detail.constant().unwrap_or(0));
            return Err(Problem { message: problem.message.replace("{}", &shown).into(), ..problem });
        }
        let fault = self.hazard(problem(), ty);
        self.b.check(condition, fault, detail);
        Ok(())
    }

    pub(super) fn ensure_plain(&mut self, condition: Operand, problem: impl FnOnce() -> Problem) -> Fallible<()> {
        self.ensure(condition, (Operand::ZERO, Type::Number), problem)
    }

    /// Stops the game with `problem` if it gets here.
    pub(super) fn fail(&mut self, problem: Problem) -> Fallible<()> {
        self.ensure_plain(Operand::ZERO, || problem)?;
        self.b.give_back(0);
        Ok(())
    }

    /// How far `number` is from the start of `extent`, which it has to lie in. `what` is the subject
    /// of the message.
    pub(super) fn rank_in(&mut self, number: Operand, extent: Extent, what: &str, span: Span) -> Fallible<Operand> {
        let rank = self.b.sub(number, extent.low);
        let fits = self.b.below(rank, extent.count);
        let high = extent.low + extent.count as i64 - 1;
        self.ensure(fits, (number, Type::Number), || {
            Problem::new(
                Code::OutOfRange,
                span,
                format!("{what} has to be in {}..{high}, and this is {{}}", extent.low),
            )
        })?;
        // The code after a check that cannot pass never runs, but it is still lowered.
        Ok(if fits == Operand::ZERO { Operand::ZERO } else { rank })
    }

    /// `number`, unless it has grown too large.
    pub(super) fn bounded(&mut self, number: Operand, span: Span) -> Fallible<Operand> {
        let extent = Extent { low: -limits::NUMBER, count: 2 * limits::NUMBER as usize + 1 };
        self.rank_in(number, extent, "a number", span)?;
        Ok(number)
    }

    pub(super) fn runaway(&mut self, span: Span) -> u32 {
        let problem = Problem::new(
            Code::Runaway,
            span,
            format!("this runs for more than {} steps without reaching a decision", limits::STEPS_PER_MOVE),
        );
        self.hazard(problem.hint("a loop has to end, or to ask somebody to `choose`"), Type::Number)
    }

    pub(super) fn too_deep(&mut self, span: Span) -> u32 {
        let message = format!("this uses itself, or looks ahead, more than {} levels deep", limits::CALL_DEPTH);
        self.hazard(Problem::new(Code::Runaway, span, message), Type::Number)
    }

    /// Takes fuel for the operations since the cost was `before`.
    pub(super) fn charge(&mut self, before: u64, span: Span) {
        let (steps, fault) = ((self.b.cost - before + 4).min(u64::from(u32::MAX)) as u32, self.runaway(span));
        self.b.push(Inst::Charge { steps, fault });
    }
}
