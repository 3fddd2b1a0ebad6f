//! What sets, lists and ranges have in common, and conversions between types.

use super::Lowerer;
use super::cells::word_op;
use super::constants::Argument;
use super::layout::Extent;
use super::value::{List, Value};
use crate::board::sets::SetOp;
use crate::check::types::Type;
use crate::diagnostic::{Code, Fallible, Problem, Span};
use crate::ir::word::Unary;
use crate::ir::{LoopKind, Operand, kernels};
use crate::limits;

impl Lowerer<'_> {
    pub(super) fn count(&mut self, collection: &Value, span: Span) -> Fallible<Operand> {
        Ok(match collection {
            Value::Cells(cells) => self.count_cells(cells, span)?,
            Value::Range(low, high) => {
                let distance = self.b.sub(*high, *low);
                let count = self.b.add(distance, 1);
                self.b.max(count, 0)
            }
            Value::List(List::Items(items)) => items.len().into(),
            // No code may be written for the items of such a list, because their type is lost.
            Value::List(List::Stored { item: Type::Nothing, .. }) => Operand::ZERO,
            Value::List(List::Stored { address, .. }) => self.b.load(*address),
            _ => self.b.unary(Unary::CountOnes, collection.word()),
        })
    }

    pub(super) fn any(&mut self, collection: &Value, span: Span) -> Fallible<Operand> {
        let sign = match collection {
            Value::Cells(cells) => return self.any_cell(cells, span),
            Value::Flags(flags) => *flags,
            _ => self.count(collection, span)?,
        };
        Ok(self.b.ne(sign, 0))
    }

    /// The item that has `rank` others before it. There has to be one.
    pub(super) fn nth(&mut self, collection: &Value, rank: Operand, span: Span) -> Fallible<Value> {
        Ok(match (collection, rank) {
            (Value::Cells(cells), _) => Value::Word(self.nth_cell(cells, rank, span)?),
            (Value::Range(low, _), _) => Value::Word(self.b.add(*low, rank)),
            (Value::List(List::Items(items)), Operand::Constant(index)) if (index as usize) < items.len() => {
                items[index as usize].clone()
            }
            (Value::List(List::Items(items)), _)
                if items.iter().all(|item| matches!(item, Value::Word(Operand::Constant(_)))) =>
            {
                Value::Word(
                    self.look_up(&items.iter().filter_map(|item| item.word().constant()).collect::<Vec<_>>(), rank)?,
                )
            }
            (Value::List(list), _) => {
                let (address, index) = (self.list_address(list, span)?, self.b.add(rank, 1));
                let word = self.load_at(address, index);
                let (ty, most) = self.item_shape(list);
                self.item(word, &ty, most)
            }
            (Value::Flags(Operand::Constant(flags)), _) => {
                Value::Word(self.look_up(&crate::board::sets::bits(*flags).collect::<Vec<_>>(), rank)?)
            }
            _ => Value::Word(self.nth_flag(collection.word(), rank)),
        })
    }

    /// Enough of a value's type to store it and read it back.
    pub(super) fn rough_type(&self, value: &Value) -> Type {
        match value {
            Value::Cells(_) => Type::cells(),
            Value::Flags(_) => Type::set_of(Type::Number),
            Value::Range(..) => Type::Range,
            Value::List(list) => Type::list_of(self.item_shape(list).0),
            Value::Word(_) | Value::Shape(_) => Type::Number,
        }
    }

    /// Enough of the type of a list's items to read one back, and a bound on their size.
    fn item_shape(&self, list: &List) -> (Type, usize) {
        match list {
            List::Stored { item, .. } => (item.clone(), self.most_cells().max(limits::SET_VALUES)),
            List::Items(items) => {
                let shapes = items.iter().map(|item| self.rough_type(item));
                let ty = shapes.fold(Type::Nothing, |all, shape| all.common(&shape).unwrap_or(shape));
                (ty, items.iter().map(|item| self.most_items(item)).max().unwrap_or(0))
            }
        }
    }

    /// The first or the last item of a collection that must not be empty.
    pub(super) fn end_of(&mut self, collection: &Value, is_last: bool, ty: &Type, span: Span) -> Fallible<Value> {
        let any = self.any(collection, span)?;
        self.ensure_plain(any, || nothing_there(is_last, span))?;
        let count = if is_last { self.count(collection, span)? } else { Operand::ONE };
        let rank = self.b.sub(count, 1);
        if any == Operand::ZERO { Ok(self.blank(ty)) } else { self.nth(collection, rank, span) }
    }

    pub(super) fn has(&mut self, collection: &Value, item: Operand, ty: &Type, span: Span) -> Fallible<Operand> {
        Ok(match collection {
            Value::Cells(cells) => self.contains(cells, item, span)?,
            Value::Flags(flags) => {
                let (fits, is_set) =
                    (if *ty == Type::Number { self.b.below(item, 64) } else { Operand::ONE }, self.b.bit(*flags, item));
                self.b.and(fits, is_set)
            }
            Value::Range(low, high) => {
                let (above, below) = (self.b.le(*low, item), self.b.le(item, *high));
                self.b.and(above, below)
            }
            _ => {
                let mut found = self.holding(&Type::Bool, Value::Word(Operand::ZERO), span)?;
                self.for_each(collection, ty, LoopKind::Reads, span, &mut |this, own| {
                    let (so_far, is_same) = (this.held(&found).word(), this.b.eq(own.word(), item));
                    let either = this.b.or(so_far, is_same);
                    this.hold(&mut found, Value::Word(either), span)
                })?;
                self.held(&found).word()
            }
        })
    }

    pub(super) fn combine_sets(&mut self, op: SetOp, a: Value, b: Value, span: Span) -> Fallible<Value> {
        Ok(match a {
            Value::Cells(a) => Value::Cells(self.combine(op, a, b.cells(), span)?),
            _ => Value::Flags(self.b.binary(word_op(op), a.word(), b.word())),
        })
    }

    pub(super) fn convert(&mut self, value: Value, from: &Type, to: &Type, span: Span) -> Fallible<Value> {
        Ok(match (from, to) {
            _ if from == to => value,
            (Type::Nothing, _) => self.blank(to),
            (Type::Set(item) | Type::List(item), _) if **item == Type::Nothing => self.blank(to),
            (Type::Number, Type::Player) => {
                self.require_stage(super::Stage::Players, span)?;
                Value::Word(self.rank_in(
                    value.word(),
                    Extent { low: 1, count: self.players },
                    "a player's number",
                    span,
                )?)
            }
            (Type::Region, _) => {
                Value::Cells(self.kernel_set(&kernels::REGION, &[Argument::Word(value.word(), Type::Region)], span)?)
            }
            (Type::Cell, _) => Value::Cells(self.one_cell(value.word())),
            (Type::List(old), Type::List(new)) => {
                self.map_list(&value, old, new, span, &mut |this, item| this.convert(item, old, new, span))?
            }
            (_, Type::Set(member)) if from.is_scalar() => {
                let mut word = self.convert(value, from, member, span)?.word();
                if **member == Type::Number {
                    word =
                        self.rank_in(word, Extent { low: 0, count: limits::SET_VALUES }, "a number in a set", span)?;
                }
                Value::Flags(self.b.shl(1, word))
            }
            _ => {
                let (item, blank) = (from.item().expect("only a collection is left to convert"), self.blank(to));
                let mut set = self.holding(to, blank, span)?;
                self.for_each(&value, &item, LoopKind::Reads, span, &mut |this, own| {
                    let (so_far, one) = (this.held(&set), this.convert(own, &item, to, span)?);
                    let union = this.combine_sets(SetOp::Union, so_far, one, span)?;
                    this.hold(&mut set, union, span)
                })?;
                self.held(&set)
            }
        })
    }

    fn map_list(
        &mut self,
        list: &Value,
        old: &Type,
        new: &Type,
        span: Span,
        change: &mut dyn FnMut(&mut Self, Value) -> Fallible<Value>,
    ) -> Fallible<Value> {
        if let Value::List(List::Items(items)) = list {
            return Ok(Value::List(List::Items(
                items.iter().map(|item| change(self, item.clone())).collect::<Fallible<_>>()?,
            )));
        }
        let mut built = self.list_builder(new, self.most_items(list));
        self.for_each(list, old, LoopKind::Reads, span, &mut |this, item| {
            let changed = change(this, item)?;
            this.push(&mut built, changed, span)
        })?;
        Ok(built.finish())
    }

    /// An empty list that can grow to `most` items.
    pub(super) fn list_builder(&mut self, item: &Type, most: usize) -> ListBuilder {
        if self.constants.is_folding {
            return ListBuilder::Known(Vec::new());
        }
        let most = most.min(limits::LIST_ITEMS);
        let address = self.b.frame_slot(1 + most);
        self.b.store(address, 0);
        ListBuilder::Stored(List::Stored { address, item: item.clone(), most })
    }

    pub(super) fn push(&mut self, list: &mut ListBuilder, item: Value, span: Span) -> Fallible<()> {
        match list {
            ListBuilder::Known(items) if items.len() >= limits::LIST_ITEMS => {
                Err(Problem::past_limit(span, limits::LIST_ITEMS, "items in a list"))
            }
            ListBuilder::Known(items) => {
                items.push(item);
                Ok(())
            }
            ListBuilder::Stored(list) => self.append(list, &item, span),
        }
    }

    pub(super) fn append(&mut self, list: &List, item: &Value, span: Span) -> Fallible<()> {
        let &List::Stored { address, most, .. } = list else { unreachable!("only a stored list grows") };
        let (word, count) = (self.as_item(item, span)?, self.b.load(address));
        let (has_room, longer) = (self.b.below(count, most), self.b.add(count, 1));
        self.ensure_plain(has_room, || {
            Problem::new(Code::OutOfRange, span, format!("this list is full: it holds up to {most}"))
        })?;
        self.store_at(address, longer, word);
        self.b.store(address, longer);
        Ok(())
    }

    /// The items of `lists` one after another, or from the last to the first.
    pub(super) fn joined(&mut self, lists: &[Value], is_reversed: bool, item: &Type, span: Span) -> Fallible<Value> {
        let most = lists.iter().map(|list| self.most_items(list)).sum();
        let mut built = self.list_builder(item, most);
        for list in lists {
            let count = self.count(list, span)?;
            self.for_numbers(Operand::ZERO, count, LoopKind::Reads, span, &mut |this, index| {
                let last = this.b.sub(count, 1);
                let rank = if is_reversed { this.b.sub(last, index) } else { index };
                let item = this.nth(list, rank, span)?;
                this.push(&mut built, item, span)
            })?;
        }
        Ok(built.finish())
    }
}

pub enum ListBuilder {
    Known(Vec<Value>),
    Stored(List),
}

impl ListBuilder {
    pub fn finish(self) -> Value {
        Value::List(match self {
            ListBuilder::Known(items) => List::Items(items.into()),
            ListBuilder::Stored(list) => list,
        })
    }
}

pub fn nothing_there(is_last: bool, span: Span) -> Problem {
    let problem = Problem::new(
        Code::OutOfRange,
        span,
        format!("there is nothing here to take the {} of", if is_last { "last" } else { "first" }),
    );
    problem.hint("ask with `any(…)` before")
}
