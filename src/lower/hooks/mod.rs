//! Fast paths. Each gives a *shape* of rule better code, and none changes a result.

mod alignment;
mod boxes;
mod caches;
mod line_masks;
mod long_runs;
mod loops;
mod rays;
mod sampling;
mod shifts;
mod tables;

use std::rc::Rc;

use rustc_hash::FxHashMap;

pub use self::caches::Caches;
use self::tables::{Table, TableKey};
use super::Lowerer;
use crate::board::Shift;
use crate::check::tree::Expr;
use crate::diagnostic::Span;
use crate::ir::Operand;

/// What became of one fast path at one place in the rules.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Note {
    pub span: Span,
    pub applies: bool,
    pub text: &'static str,
}

pub struct Hooks {
    pub are_on: bool,
    /// Whether judges leave the values that refused a move.
    pub explains: bool,
    /// How many times the present code is written out by unrolled loops.
    pub unrolled: usize,
    /// Only a playout has them, and not while it looks ahead.
    pub caches: Option<Caches>,
    pub cache_bases: Vec<usize>,
    pub notes: Vec<Note>,
    pub conditions: Vec<(Span, Option<bool>)>,
    tables: FxHashMap<TableKey, Option<Table>>,
    leaps: FxHashMap<(u64, u64), Rc<[Shift]>>,
}

impl Hooks {
    pub fn new(are_on: bool) -> Hooks {
        let (cache_bases, notes, conditions, tables, leaps) = Default::default();
        Hooks { are_on, explains: false, unrolled: 1, caches: None, cache_bases, notes, conditions, tables, leaps }
    }

    /// Sets aside what belongs to the function that is being written.
    pub fn suspend(&mut self) -> (Option<Caches>, usize) {
        (self.caches.take(), std::mem::replace(&mut self.unrolled, 1))
    }

    pub fn resume(&mut self, suspended: (Option<Caches>, usize)) {
        (self.caches, self.unrolled) = suspended;
    }
}

impl Lowerer<'_> {
    /// Whether fast paths are wanted here. What is worked out at load time needs none.
    pub(super) fn is_hooked(&self) -> bool {
        self.hooks.are_on && !self.constants.is_folding
    }

    /// Notes what became of a fast path, and gives whether it `applies`.
    fn note(&mut self, span: Span, applies: bool, text: &'static str) -> bool {
        let note = Note { span, applies, text };
        if !self.hooks.notes.contains(&note) {
            self.hooks.notes.push(note);
        }
        applies
    }

    /// Notes whether a condition turned out to be known.
    pub(super) fn observe(&mut self, condition: &Expr, holds: Operand) {
        if self.b.is_reachable() && !condition.uses_options {
            self.hooks.conditions.push((condition.span, holds.constant().map(|holds| holds != 0)));
        }
    }
}
