//! The algebra of sets of cells.

use std::rc::Rc;

use super::Lowerer;
use super::constants::{Argument, number};
use super::value::{Cells, Form, Member, Origin};
use crate::board::Cell;
use crate::board::sets::{SetFormat, SetOp};
use crate::diagnostic::{Code, Fallible, Problem, Span};
use crate::ir::word::{Binary, Unary};
use crate::ir::{Operand, kernels};
use crate::limits;

/// Sets of up to this many words are worked on in registers, and larger ones by kernels.
const REGISTER_WORDS: usize = 12;
/// The most cells that are followed one by one.
pub const FEW: usize = 8;
/// The most operations that wait in a set, which bounds the cost of asking it about one cell.
const PENDING: usize = 12;

impl Lowerer<'_> {
    /// The words of a set, if it fits in registers.
    pub(super) fn register_words(&self) -> Option<usize> {
        match self.board.sets {
            SetFormat::Dense { words } if words <= REGISTER_WORDS => Some(words),
            _ => None,
        }
    }

    pub(super) fn most_cells(&self) -> usize {
        if self.board.is_endless() { 64 * limits::ENDLESS_STRETCHES } else { self.board.cells.len() }
    }

    /// A bound on the size of `cells`.
    pub(super) fn most(&self, cells: &Cells) -> usize {
        if cells.is_complement { self.most_cells() } else { cells.most }
    }

    pub(super) fn known_cells(&self, set: Rc<[u64]>) -> Cells {
        let count = self.board.sets.count(&set) as usize;
        Cells::new(Form::Known(set), count)
    }

    pub(super) fn listed_cells(&self, cells: impl IntoIterator<Item = Cell>) -> Cells {
        self.known_cells(self.board.sets.collect(cells).into())
    }

    pub(super) fn no_cells(&self) -> Cells {
        Cells::new(Form::Known(vec![0; if self.board.is_endless() { 1 } else { self.board.sets.capacity() }].into()), 0)
    }

    pub(super) fn all_cells(&self) -> Cells {
        self.known_cells(self.board.all.clone().into())
    }

    /// The words of `cells`, if it is known and finite.
    pub(super) fn known(&self, cells: &Cells) -> Option<Rc<[u64]>> {
        match &cells.form {
            Form::Known(set) if !cells.is_complement => Some(Rc::clone(set)),
            Form::Known(set) if !self.board.is_endless() => {
                Some(self.board.all.iter().zip(set.iter()).map(|(all, own)| all & !own).collect())
            }
            _ => None,
        }
    }

    pub(super) fn few(&self, members: impl IntoIterator<Item = Member>) -> Cells {
        let members: Rc<[Member]> = members.into_iter().filter(|member| member.is_present != Operand::ZERO).collect();
        match members
            .iter()
            .map(|member| member.is_present.constant().and(member.cell.constant()))
            .collect::<Option<Vec<Cell>>>()
        {
            Some(cells) => self.listed_cells(cells),
            None => Cells::new(Form::Few(Rc::clone(&members)), members.len()),
        }
    }

    pub(super) fn one_cell(&self, cell: Operand) -> Cells {
        self.few([Member { cell, is_present: Operand::ONE }])
    }

    /// `cell` as a member that is present unless it is `nowhere`.
    pub(super) fn member(&mut self, cell: Operand) -> Member {
        Member { cell, is_present: self.b.ne(cell, self.board.nowhere) }
    }

    /// The cells one by one, if there are few.
    pub(super) fn as_few(&self, cells: &Cells) -> Option<Vec<Member>> {
        match &cells.form {
            _ if cells.is_complement => None,
            Form::Few(members) => Some(members.to_vec()),
            Form::Known(set) if cells.most <= self.few_limit() => Some(
                self.board
                    .sets
                    .members(set)
                    .map(|cell| Member { cell: cell.into(), is_present: Operand::ONE })
                    .collect(),
            ),
            _ => None,
        }
    }

    /// On a small board, a whole set is as cheap as one of its cells.
    pub(super) fn few_limit(&self) -> usize {
        if self.register_words() == Some(1) { 1 } else { FEW }
    }

    /// `members` with each cell present at most once.
    pub(super) fn distinct(&mut self, members: &[Member]) -> Vec<Member> {
        let mut distinct = members.to_vec();
        for (index, member) in distinct.iter_mut().enumerate() {
            let is_repeat = self.is_among(&members[..index], member.cell);
            member.is_present = self.b.and_not(member.is_present, is_repeat);
        }
        distinct
    }

    fn is_among(&mut self, members: &[Member], cell: Operand) -> Operand {
        let matches: Vec<Operand> = members
            .iter()
            .map(|member| {
                let is_same = self.b.eq(member.cell, cell);
                self.b.and(is_same, member.is_present)
            })
            .collect();
        self.b.fold(Binary::Or, matches)
    }

    pub(super) fn combine(&mut self, op: SetOp, a: Cells, b: Cells, span: Span) -> Fallible<Cells> {
        let (first, second) = (a.plain(), b.plain());
        Ok(match (op, a.is_complement, b.is_complement) {
            (_, false, false) => return self.combine_plain(op, first, second, span),
            (SetOp::Without, ..) => return self.combine(SetOp::Common, a, b.complement(), span),
            (SetOp::Common, false, true) => self.combine_plain(SetOp::Without, first, second, span)?,
            (SetOp::Common, true, false) => self.combine_plain(SetOp::Without, second, first, span)?,
            (SetOp::Common, true, true) => self.combine_plain(SetOp::Union, first, second, span)?.complement(),
            (SetOp::Union, ..) => self.combine(SetOp::Common, a.complement(), b.complement(), span)?.complement(),
            (SetOp::Differ, ..) => Cells {
                is_complement: a.is_complement != b.is_complement,
                ..self.combine_plain(op, first, second, span)?
            },
        })
    }

    fn combine_plain(&mut self, op: SetOp, a: Cells, b: Cells, span: Span) -> Fallible<Cells> {
        let (most, origin) = match (op, a.origin, b.origin) {
            (SetOp::Common, ray @ Origin::Ray(..), _) | (SetOp::Common, _, ray @ Origin::Ray(..)) => {
                (a.most.min(b.most), ray)
            }
            (SetOp::Common, ..) => (a.most.min(b.most), Origin::Other),
            (SetOp::Without, ray @ Origin::Ray(..), _) => (a.most, ray),
            (SetOp::Without, ..) => (a.most, Origin::Other),
            (_, ray @ Origin::Ray(..), other) if ray == other => (a.most + b.most, ray),
            _ => (a.most + b.most, Origin::Other),
        };
        let combined = match (op, self.as_few(&a), self.as_few(&b)) {
            _ if most == 0 => return Ok(self.no_cells()),
            _ if b.most == 0 => return Ok(a),
            _ if a.most == 0 => return Ok(b),
            _ if matches!((&a.form, &b.form), (Form::Known(_), Form::Known(_))) => {
                return self.combined_by_kernel(op, a, b, span);
            }
            (SetOp::Common | SetOp::Without, Some(members), _) => {
                self.filter(&members, &b, op == SetOp::Common, span)?
            }
            (SetOp::Common, _, Some(members)) => self.filter(&members, &a, true, span)?,
            (SetOp::Union, Some(first), Some(second)) if first.len() + second.len() <= self.few_limit() => {
                self.few([first, second].concat())
            }
            _ => Cells::new(Form::Combined(op, Rc::new((a, b))), most),
        };
        let combined = if combined.pending() > PENDING { self.evaluated(&combined, span)? } else { combined };
        Ok(Cells { most: combined.most.min(most).min(self.most_cells()), origin, ..combined })
    }

    pub(super) fn combined_by_kernel(&mut self, op: SetOp, a: Cells, b: Cells, span: Span) -> Fallible<Cells> {
        self.kernel_set(&kernels::COMBINE, &[Argument::Set(a), Argument::Set(b), number(op as u64)], span)
    }

    /// The `members` that are in `cells`, or that are not.
    fn filter(&mut self, members: &[Member], cells: &Cells, keeps: bool, span: Span) -> Fallible<Cells> {
        let mut kept = Vec::new();
        for &Member { cell, is_present } in members {
            let cached = self.cached_membership(cells, cell);
            let is_in = cached.map_or_else(|| self.contains(cells, cell, span), Ok)?;
            // No stored set has the bit of `nowhere`, so finding a cell in one proves that it exists.
            let has_spare_bit =
                cached.is_some() || !self.board.nowhere.is_multiple_of(64) && matches!(cells.form, Form::Stored(_));
            let only_exists = self.b.definition(is_present) == Some((Binary::Unequal, cell, self.board.nowhere.into()));
            let is_present = match keeps {
                true if has_spare_bit && only_exists => is_in,
                true => self.b.and(is_present, is_in),
                false => self.b.and_not(is_present, is_in),
            };
            kept.push(Member { cell, is_present });
        }
        Ok(self.few(kept))
    }

    /// Whether `cell` is in `cells`. Of `nowhere` it may say anything.
    pub(super) fn contains(&mut self, cells: &Cells, cell: Operand, span: Span) -> Fallible<Operand> {
        let plain = cells.plain();
        let is_in = match (&cells.form, cell) {
            _ if cells.most == 0 => Operand::ZERO,
            (Form::Known(set), Operand::Constant(cell)) => self.board.sets.contains(set, cell).into(),
            (Form::Few(members), _) => self.is_among(members, cell),
            _ if self.register_words() == Some(1) => {
                let word = self.words(&plain, span)?[0];
                self.b.bit(word, cell)
            }
            (Form::Combined(op, parts), _) => {
                let (first, second) = (self.contains(&parts.0, cell, span)?, self.contains(&parts.1, cell, span)?);
                self.b.binary(word_op(*op), first, second)
            }
            _ if self.board.is_endless() => {
                self.kernel_word(&kernels::CONTAINS, &[Argument::Set(plain), number(cell)], span)?
            }
            (Form::Words(words), _) if words.len() <= 4 => {
                let index = self.b.shr(cell, 6);
                let word = words.iter().enumerate().skip(1).fold(words[0], |chosen, (number, &word)| {
                    let is_this = self.b.eq(index, number);
                    self.b.select(is_this, word, chosen)
                });
                self.b.bit(word, cell)
            }
            _ => {
                let (address, index) = (self.stored(&plain, span)?, self.b.shr(cell, 6));
                let word = self.load_at(address, index);
                self.b.bit(word, cell)
            }
        };
        Ok(if cells.is_complement { self.b.not(is_in) } else { is_in })
    }

    pub(super) fn endless(&self, span: Span, message: &str) -> Problem {
        Problem::new(Code::Endless, span, format!("on an endless board, {message}"))
    }

    pub(super) fn count_cells(&mut self, cells: &Cells, span: Span) -> Fallible<Operand> {
        let counts: Vec<Operand> = match (cells.members(), self.register_words()) {
            (Some(members), _) => self.distinct(members).iter().map(|member| member.is_present).collect(),
            (None, Some(_)) => {
                self.words(cells, span)?.into_iter().map(|word| self.b.unary(Unary::CountOnes, word)).collect()
            }
            (None, None) => vec![self.kernel_word(&kernels::COUNT, &[Argument::Set(cells.clone())], span)?],
        };
        Ok(self.b.fold(Binary::Add, counts))
    }

    pub(super) fn any_cell(&mut self, cells: &Cells, span: Span) -> Fallible<Operand> {
        if let Some(set) = self.known(cells) {
            return Ok((self.board.sets.count(&set) > 0).into());
        }
        let signs: Vec<Operand> = match (cells.members(), self.register_words()) {
            (Some(members), _) => members.iter().map(|member| member.is_present).collect(),
            (None, Some(_)) => self.words(cells, span)?,
            (None, None) if cells.is_complement && self.board.is_endless() => vec![Operand::ONE],
            (None, None) if self.board.is_endless() => {
                let set = self.stored(cells, span)?;
                vec![self.b.load(set)]
            }
            (None, None) => vec![self.count_cells(cells, span)?],
        };
        let sign = self.b.fold(Binary::Or, signs);
        Ok(self.b.ne(sign, 0))
    }

    /// The cell that has `rank` others before it. There has to be one.
    pub(super) fn nth_cell(&mut self, cells: &Cells, rank: Operand, span: Span) -> Fallible<Operand> {
        if let Some([only]) = cells.members() {
            return Ok(only.cell);
        }
        if self.register_words().is_none_or(|words| words > 4 && rank != Operand::ZERO) {
            return self.kernel_word(&kernels::NTH, &[Argument::Set(cells.clone()), number(rank)], span);
        }
        let words = self.words(cells, span)?;
        let (mut word, mut start, mut rest, mut before) = (words[0], Operand::ZERO, rank, Operand::ZERO);
        for (number, &[last, next]) in words.array_windows().enumerate() {
            let count = self.b.unary(Unary::CountOnes, last);
            before = self.b.add(before, count);
            let (is_later, left) = (self.b.le(before, rank), self.b.sub(rank, before));
            word = self.b.select(is_later, next, word);
            start = self.b.select(is_later, 64 * (number + 1), start);
            rest = if rank == Operand::ZERO { rank } else { self.b.select(is_later, left, rest) };
        }
        let bit = self.nth_flag(word, rest);
        Ok(self.b.add(start, bit))
    }

    pub(super) fn nth_flag(&mut self, flags: Operand, rank: Operand) -> Operand {
        if rank == Operand::ZERO {
            self.b.unary(Unary::TrailingZeros, flags)
        } else {
            self.b.binary(Binary::NthBit, flags, rank)
        }
    }
}

pub fn word_op(op: SetOp) -> Binary {
    match op {
        SetOp::Union => Binary::Or,
        SetOp::Common => Binary::And,
        SetOp::Without => Binary::AndNot,
        SetOp::Differ => Binary::Xor,
    }
}
