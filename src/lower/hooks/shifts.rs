//! Steps of a whole set as shifts of its words, and lines found by shifting.

use std::rc::Rc;

use crate::board::sets::SetOp;
use crate::board::{Direction, Shift};
use crate::check::builtins::Builtin;
use crate::check::tree::{Expr, ExprKind};
use crate::diagnostic::{Fallible, Span};
use crate::ir::word::Binary;
use crate::ir::{Operand, kernels};
use crate::lower::Lowerer;
use crate::lower::constants::{Argument, number};
use crate::lower::value::Cells;
use crate::syntax::ast::Operator;

/// A step is written out if it takes few shifts of the set, or few shifts of a word in all.
const SHIFTS: usize = 8;
const SHIFTED_WORDS: usize = 64;
/// The longest line that is looked for by shifting.
const LONGEST: u64 = 62;

impl<'a> Lowerer<'a> {
    /// The words of a set with every bit moved up by `distance`.
    fn shift_words(&mut self, words: &[Operand], distance: i64) -> Vec<Operand> {
        let (whole, bits) = (distance.div_euclid(64), distance.rem_euclid(64));
        let source = |index: i64| {
            usize::try_from(index).ok().and_then(|index| words.get(index).copied()).unwrap_or(Operand::ZERO)
        };
        (0..words.len() as i64)
            .map(|index| {
                let low = self.b.shl(source(index - whole), bits);
                let carried = if bits == 0 { Operand::ZERO } else { self.b.shr(source(index - whole - 1), 64 - bits) };
                self.b.or(low, carried)
            })
            .collect()
    }

    fn leap_shifts(&mut self, way: u64, steps: u64) -> Rc<[Shift]> {
        let board = &self.board;
        let make = || board.shifts_by(|cell| [board.leap(cell, Direction::from_index(way), steps as i64)]).into();
        Rc::clone(self.hooks.leaps.entry((way, steps)).or_insert_with(make))
    }

    /// `from` moved along a known way by a known number of steps, or to all its neighbours.
    pub(in crate::lower) fn shifted(
        &mut self,
        from: &Cells,
        leap: Option<(Operand, Operand)>,
        span: Span,
    ) -> Fallible<Option<Cells>> {
        let Some(count) = self.register_words().filter(|_| self.is_hooked()) else { return Ok(None) };
        let shifts: Rc<[Shift]> = match leap {
            Some((Operand::Constant(way), Operand::Constant(steps))) => self.leap_shifts(way, steps),
            Some(_) => return Ok(None),
            None => self.board.shifts(None).into(),
        };
        if shifts.len() > SHIFTS && shifts.len() * count > SHIFTED_WORDS {
            self.note(span, false, "the board is too irregular to shift a whole set, so this goes cell by cell");
            return Ok(None);
        }
        self.note(span, true, "the whole set is shifted at once");
        let (words, mut parts) = (self.words(from, span)?, vec![Vec::new(); count]);
        for Shift { distance, mask } in shifts.iter() {
            let masked: Vec<Operand> = words.iter().zip(mask).map(|(&word, &mask)| self.b.and(word, mask)).collect();
            parts.iter_mut().zip(self.shift_words(&masked, *distance)).for_each(|(parts, word)| parts.push(word));
        }
        let words = parts.into_iter().map(|parts| self.b.fold(Binary::Or, parts)).collect();
        Ok(Some(self.of_words(words, usize::MAX)))
    }

    /// A slide from many cells at once, a step at a time.
    pub(in crate::lower) fn slide_all(
        &mut self,
        from: &Cells,
        way: Operand,
        over: &Cells,
        span: Span,
    ) -> Fallible<Option<Cells>> {
        if !self.is_hooked()
            || self.as_few(from).is_some()
            || self.board.is_endless()
            || self.board.shape.periods != [None; 2]
        {
            return Ok(None);
        }
        let over = self.evaluated(over, span)?;
        let mut advance = |this: &mut Self, cells: Cells| {
            let next = this.step(&cells, way, Operand::ONE, span)?;
            this.combine(SetOp::Common, next, over.clone(), span)
        };
        let first = advance(self, from.clone())?;
        self.grow(first, span, &mut advance).map(Some)
    }

    /// The cells of `set` that end `length` of its cells in a row along `axis`.
    fn run_ends(&mut self, set: &Cells, axis: Direction, length: u64, span: Span) -> Fallible<Cells> {
        let fitting = self.board.cells.iter().copied().filter(|&cell| {
            self.board.ray(cell, axis.opposite()).take(length as usize - 1).count() == length as usize - 1
        });
        let fitting = if self.board.is_endless() { self.no_cells().complement() } else { self.listed_cells(fitting) };
        let plain = match self.board.shifts(Some(axis)) {
            [only] if only.distance > 0 => Some(only.distance),
            _ => None,
        };
        let (mut ends, mut covered) = (self.evaluated(set, span)?, 1);
        while covered < length {
            // Where a step is one shift, strays that cross an edge are all removed by `fitting`.
            let is_in_registers = self.register_words().is_some();
            let steps = if is_in_registers || plain.is_some() { covered.min(length - covered) } else { 1 };
            let longer = match plain.map(|distance| distance * steps as i64) {
                Some(distance) if is_in_registers => {
                    let words = self.words(&ends, span)?;
                    let moved = self.shift_words(&words, distance);
                    self.combine(SetOp::Common, ends, self.of_words(moved, usize::MAX), span)?
                }
                Some(distance) => self.kernel_set(&kernels::OVERLAP, &[Argument::Set(ends), number(distance)], span)?,
                None => {
                    let moved = self.step(&ends, axis.index().into(), steps.into(), span)?;
                    self.combine(SetOp::Common, ends, moved, span)?
                }
            };
            (ends, covered) = (self.evaluated(&longer, span)?, covered + steps);
        }
        self.combine(SetOp::Common, ends, fitting, span)
    }

    /// `run(set) >= n` and its kin, and `n in runs(set)`, without measuring any run.
    pub(in crate::lower) fn compare_runs(
        &mut self,
        operator: Operator,
        left: &'a Expr,
        right: &'a Expr,
    ) -> Fallible<Option<Operand>> {
        let (run, arguments, number) = match (operator, &*left.kind, &*right.kind) {
            (
                Operator::AtLeast | Operator::Greater | Operator::Less | Operator::AtMost,
                ExprKind::Builtin(Builtin::Run, arguments),
                _,
            ) => (left, arguments, right),
            (Operator::In | Operator::NotIn, _, ExprKind::Builtin(Builtin::Runs, arguments)) => {
                (right, arguments, left)
            }
            _ => return Ok(None),
        };
        let ([Some(set), None, along], span, is_exact) =
            (&arguments[..], run.span, matches!(operator, Operator::In | Operator::NotIn))
        else {
            return Ok(None);
        };
        if !self.is_hooked() {
            return Ok(None);
        }
        let is_regular = self.board.shape.graph.is_none() && !(is_exact && self.board.shape.periods != [None; 2]);
        let is_known = is_regular && self.is_static(number) && along.as_ref().is_none_or(|along| self.is_static(along));
        let length = if is_known { self.word(number)?.constant() } else { None };
        let length = length
            .map(|length| length.wrapping_add(u64::from(matches!(operator, Operator::Greater | Operator::AtMost))));
        let Some(length) = length.filter(|length| (1..=LONGEST).contains(length)) else {
            self.note(
                span,
                false,
                "every run on the board is measured; `through:`, or comparing with a constant, is faster",
            );
            return Ok(None);
        };
        let ways = along.as_ref().map(|along| self.word(along)).transpose()?;
        let Operand::Constant(axes) = self.along(ways, span)? else { return Ok(None) };
        self.note(span, true, "lines are found by shifting the whole set");
        let (set, mut found) = (self.cells(set)?, self.no_cells());
        for axis in Direction::among(axes) {
            let mut ends = self.run_ends(&set, axis, length, span)?;
            if is_exact {
                for longer in [
                    self.run_ends(&set, axis, length + 1, span)?,
                    self.step(&set, axis.opposite().index().into(), Operand::ONE, span)?,
                ] {
                    ends = self.combine(SetOp::Without, ends, longer, span)?;
                }
            }
            found = self.combine(SetOp::Union, found, ends, span)?;
        }
        let any = self.any_cell(&found, span)?;
        Ok(Some(if matches!(operator, Operator::Less | Operator::AtMost | Operator::NotIn) {
            self.b.not(any)
        } else {
            any
        }))
    }
}
