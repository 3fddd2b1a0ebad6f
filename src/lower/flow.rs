//! Loops over numbers and collections. While folding, they run here and now.

use super::Lowerer;
use super::value::{Cells, List, Value};
use crate::board::sets::{SetFormat, bits};
use crate::check::types::Type;
use crate::diagnostic::{Fallible, Span};
use crate::ir::word::Unary;
use crate::ir::{Label, LoopKind, Operand};

/// The most passes of a loop that are written out one after another, inner loops included.
pub const UNROLLED_PASSES: usize = 16;
/// A loop whose body takes more operations than this stays a loop.
const UNROLLED_BODY: usize = 70;

pub type Body<'f, 'a, T> = &'f mut dyn FnMut(&mut Lowerer<'a>, T) -> Fallible<()>;

impl<'a> Lowerer<'a> {
    /// Repeats `body` until it jumps to the label that it is given.
    pub(super) fn repeat(&mut self, kind: LoopKind, span: Span, body: Body<'_, 'a, Label>) -> Fallible<()> {
        let done = self.b.label();
        if self.constants.is_folding {
            while self.b.is_reachable() {
                self.spend(span)?;
                body(self, done)?;
            }
        } else if let head @ Some(_) = self.b.loop_head(kind) {
            let before = self.b.cost;
            body(self, done)?;
            self.charge(before, span);
            self.b.loop_back(head);
        }
        self.b.enter(done);
        Ok(())
    }

    /// Runs `body` for the numbers from `start` up to, but without, `end`.
    pub(super) fn for_numbers(
        &mut self,
        start: Operand,
        end: Operand,
        kind: LoopKind,
        span: Span,
        body: Body<'_, 'a, Operand>,
    ) -> Fallible<()> {
        if end == start {
            return Ok(());
        }
        let mut next = self.holding(&Type::Number, Value::Word(start), span)?;
        self.repeat(kind, span, &mut |this, done| {
            let number = this.held(&next).word();
            let (goes_on, following) = (this.b.lt(number, end), this.b.add(number, 1));
            if !this.b.guard(goes_on, done) {
                return Ok(());
            }
            this.hold(&mut next, Value::Word(following), span)?;
            body(this, number)
        })
    }

    /// The items of a collection that is known, or at least has known length.
    pub(super) fn known_items(&self, collection: &Value) -> Option<Box<dyn Iterator<Item = Value>>> {
        let word = |word: u64| Value::Word(word.into());
        Some(match collection {
            Value::Flags(flags) => Box::new(bits(flags.constant()?).map(word)),
            Value::Range(low, high) => {
                Box::new((low.constant()? as i64..=high.constant()? as i64).map(move |number| word(number as u64)))
            }
            Value::Cells(cells) => {
                Box::new(self.board.sets.members(&self.known(cells)?).map(word).collect::<Vec<_>>().into_iter())
            }
            Value::List(List::Items(items)) => {
                let items = items.clone();
                Box::new((0..items.len()).map(move |index| items[index].clone()))
            }
            _ => return None,
        })
    }

    /// Whether a loop over `collection` is short enough to be written out.
    pub(super) fn can_unroll(&self, collection: &Value) -> bool {
        let is_short =
            self.hooks.are_on && self.most_items(collection).saturating_mul(self.hooks.unrolled) <= UNROLLED_PASSES;
        (is_short
            || self.constants.is_folding
            || matches!(collection, Value::List(List::Items(_))) && !collection.is_constant())
            && self.known_items(collection).is_some()
    }

    /// Runs `body` for each item, in order. It must not change what `collection` reads.
    pub(super) fn for_each(
        &mut self,
        collection: &Value,
        item: &Type,
        kind: LoopKind,
        span: Span,
        body: Body<'_, 'a, Value>,
    ) -> Fallible<()> {
        if !self.can_unroll(collection) {
            return self.loop_over(collection, kind, span, body);
        }
        let mut items = self.known_items(collection).into_iter().flatten();
        let (before, can_roll) =
            (self.operations + self.b.operations, collection.is_constant() && !self.constants.is_folding);
        self.unrolled(collection, |this| items.next().map_or(Ok(()), |first| body(this, first)))?;
        if can_roll && self.operations + self.b.operations - before > UNROLLED_BODY && self.most_items(collection) > 2 {
            let rest = List::Items(items.collect());
            let (address, most) = (self.list_address(&rest, span)?, self.most_items(collection));
            return self.loop_over(&Value::List(List::Stored { address, item: item.clone(), most }), kind, span, body);
        }
        self.unrolled(collection, |this| {
            items.try_for_each(|item| {
                if this.b.is_reachable() { this.spend(span).and_then(|()| body(this, item)) } else { Ok(()) }
            })
        })
    }

    pub(super) fn unrolled<T>(&mut self, collection: &Value, lower: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.hooks.unrolled;
        self.hooks.unrolled = outer.saturating_mul(self.most_items(collection).max(1));
        let result = lower(self);
        self.hooks.unrolled = outer;
        result
    }

    fn loop_over(&mut self, collection: &Value, kind: LoopKind, span: Span, body: Body<'_, 'a, Value>) -> Fallible<()> {
        let mut each_word = |this: &mut Self, word| body(this, Value::Word(word));
        match collection {
            Value::Flags(flags) => self.for_bits(*flags, kind, span, &mut each_word),
            Value::Range(low, high) => {
                let end = self.b.add(*high, 1);
                self.for_numbers(*low, end, kind, span, &mut each_word)
            }
            Value::Cells(cells) => self.loop_over_cells(cells, kind, span, &mut each_word),
            _ => {
                let count = self.count(collection, span)?;
                self.for_numbers(Operand::ZERO, count, kind, span, &mut |this, index| {
                    let item = this.nth(collection, index, span)?;
                    body(this, item)
                })
            }
        }
    }

    fn for_bits(&mut self, word: Operand, kind: LoopKind, span: Span, body: Body<'_, 'a, Operand>) -> Fallible<()> {
        let rest = self.b.variable();
        self.b.set(rest, word);
        self.repeat(kind, span, &mut |this, done| {
            let bits = this.b.get(rest);
            let (any, below) = (this.b.ne(bits, 0), this.b.sub(bits, 1));
            this.b.guard(any, done);
            let (lowest, others) = (this.b.unary(Unary::TrailingZeros, bits), this.b.and(bits, below));
            this.b.set(rest, others);
            body(this, lowest)
        })
    }

    /// Runs `body` for each cell, in any order, and perhaps more than once for one.
    pub(super) fn for_any_order(
        &mut self,
        cells: &Cells,
        kind: LoopKind,
        span: Span,
        body: Body<'_, 'a, Operand>,
    ) -> Fallible<()> {
        let Some(members) = cells.members() else {
            return self.for_each(&Value::Cells(cells.clone()), &Type::Cell, kind, span, &mut |this, cell| {
                body(this, cell.word())
            });
        };
        for member in members {
            let absent = self.b.label();
            if self.b.guard(member.is_present, absent) {
                body(self, member.cell)?;
            }
            self.b.enter(absent);
        }
        Ok(())
    }

    fn loop_over_cells(
        &mut self,
        cells: &Cells,
        kind: LoopKind,
        span: Span,
        body: Body<'_, 'a, Operand>,
    ) -> Fallible<()> {
        if let Some([_]) = cells.members() {
            return self.for_any_order(cells, kind, span, body);
        }
        if self.register_words() == Some(1) {
            let word = self.words(cells, span)?[0];
            return self.for_bits(word, kind, span, body);
        }
        let set = self.stored(cells, span)?;
        let count = if let SetFormat::Dense { words } = self.board.sets { words.into() } else { self.b.load(set) };
        self.for_numbers(Operand::ZERO, count, kind, span, &mut |this, index| {
            let (number, word) = if this.board.is_endless() {
                let pair = this.b.mul(index, 2);
                let pair = this.b.offset(set, pair);
                (this.load_at(pair, 1), this.load_at(pair, 2))
            } else {
                (index, this.load_at(set, index))
            };
            let start = this.b.mul(number, 64);
            this.for_bits(word, kind, span, &mut |this, bit| {
                let cell = this.b.add(start, bit);
                body(this, cell)
            })
        })
    }
}
