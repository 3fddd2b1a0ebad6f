//! Values of any type in memory and in variables.

use std::rc::Rc;

use super::value::{Binding, Cells, Form, List, Value};
use super::{Lowerer, Site};
use crate::board::sets::SetOp;
use crate::check::types::Type;
use crate::diagnostic::{Code, Fallible, Problem, Span};
use crate::ir::builder::Variable;
use crate::ir::liveness::Access;
use crate::ir::{Address, LoopKind, Operand, Space, Width};
use crate::limits;

/// A value that changes as the code runs: where branches meet, or round a loop.
pub struct Holder {
    place: Place,
    ty: Type,
    most: usize,
}

enum Place {
    /// For code without branches, in which the last value given is the value.
    Held(Option<Value>),
    Registers(Vec<Variable>),
    Frame(Address),
}

impl Lowerer<'_> {
    /// With `is_straight`, no branch or loop may lie between giving it a value and reading it.
    pub(super) fn holder(&mut self, ty: &Type, is_straight: bool) -> Holder {
        let count = match ty {
            _ if is_straight || self.constants.is_folding => {
                return Holder { place: Place::Held(None), ty: ty.clone(), most: 0 };
            }
            Type::Range => Some(2),
            _ if ty.is_cells() => self.register_words(),
            _ => Some(1),
        };
        let place = match count {
            Some(count) => Place::Registers((0..count).map(|_| self.b.variable()).collect()),
            None => Place::Frame(self.b.frame_slot(self.board.sets.capacity())),
        };
        Holder { place, ty: ty.clone(), most: 0 }
    }

    pub(super) fn holding(&mut self, ty: &Type, value: Value, span: Span) -> Fallible<Holder> {
        let mut holder = self.holder(ty, false);
        self.hold(&mut holder, value, span)?;
        Ok(holder.unbounded(self.most_cells()))
    }

    pub(super) fn hold(&mut self, holder: &mut Holder, value: Value, span: Span) -> Fallible<()> {
        holder.most = holder.most.max(self.most_items(&value));
        let variables = match &mut holder.place {
            Place::Held(held) => {
                *held = Some(value);
                return Ok(());
            }
            Place::Frame(slot) => return self.write(*slot, &value, span),
            Place::Registers(variables) => variables,
        };
        let words = match &value {
            Value::Word(word) | Value::Flags(word) => vec![*word],
            Value::Range(low, high) => vec![*low, *high],
            Value::Cells(cells) => self.words(cells, span)?,
            Value::List(_) => {
                let slot = self.b.frame_slot(self.size(&value));
                self.write(slot, &value, span)?;
                vec![self.b.add(slot.index, i64::from(slot.base) + i64::from(slot.offset))]
            }
            Value::Shape(_) => return Err(misplaced_board(span)),
        };
        variables.iter().zip(words).for_each(|(&variable, word)| self.b.set(variable, word));
        Ok(())
    }

    /// Adds `cells` to the set that `holder` holds.
    pub(super) fn include(&mut self, holder: &mut Holder, cells: Cells, span: Span) -> Fallible<()> {
        if let (Place::Frame(slot), Some(members)) = (&holder.place, self.as_few(&cells)) {
            return members.into_iter().try_for_each(|member| self.change_member(*slot, member, SetOp::Union, span));
        }
        let so_far = self.held(holder).cells();
        let union = self.combine(SetOp::Union, so_far, cells, span)?;
        self.hold(holder, Value::Cells(union), span)
    }

    /// A set in memory is good only until the holder is given another value.
    pub(super) fn held(&mut self, holder: &Holder) -> Value {
        let words: Vec<Operand> = match &holder.place {
            Place::Held(value) => return value.clone().unwrap_or_else(|| self.blank(&holder.ty)),
            Place::Frame(slot) => {
                let address = Address { index: self.b.opaque(slot.index), ..*slot };
                return self.read(address, &holder.ty, holder.most);
            }
            Place::Registers(variables) => variables.iter().map(|&variable| self.b.get(variable)).collect(),
        };
        match &holder.ty {
            Type::Range => Value::Range(words[0], words[1]),
            Type::List(_) => self.read(
                Address { index: words[0], ..Address::new(Space::Scratch, 0, Width::Word) },
                &holder.ty,
                holder.most,
            ),
            ty if ty.is_cells() => Value::Cells(self.of_words(words, holder.most)),
            ty => Value::of_word(words[0], ty),
        }
    }

    /// The plainest value of a type.
    pub(super) fn blank(&self, ty: &Type) -> Value {
        match ty {
            Type::Range => Value::Range(Operand::ONE, Operand::ZERO),
            Type::List(_) => Value::List(List::Items(Rc::new([]))),
            Type::Cell => Value::Word(
                self.board
                    .cells
                    .first()
                    .copied()
                    .unwrap_or_else(|| self.board.centre().first().copied().unwrap_or(0))
                    .into(),
            ),
            _ if ty.is_cells() => Value::Cells(self.no_cells()),
            _ => Value::of_word(Operand::ZERO, ty),
        }
    }

    /// A bound on how many items a collection has.
    pub(super) fn most_items(&self, value: &Value) -> usize {
        match value {
            Value::Cells(cells) => self.most(cells),
            Value::Flags(flags) => flags.constant().map_or(limits::SET_VALUES, |flags| flags.count_ones() as usize),
            Value::Range(Operand::Constant(low), Operand::Constant(high)) => {
                (*high as i64 - *low as i64 + 1).max(0) as usize
            }
            Value::Range(..) => usize::MAX,
            Value::List(List::Items(items)) => items.len(),
            Value::List(List::Stored { most, .. }) => *most,
            Value::Word(_) | Value::Shape(_) => 1,
        }
    }

    /// The words that [`Lowerer::write`] fills.
    pub(super) fn size(&self, value: &Value) -> usize {
        match value {
            Value::Cells(_) => self.board.sets.capacity(),
            Value::Range(..) => 2,
            Value::List(_) => 1 + self.most_items(value),
            _ => 1,
        }
    }

    pub(super) fn write(&mut self, address: Address, value: &Value, span: Span) -> Fallible<()> {
        match value {
            Value::Word(word) | Value::Flags(word) => self.b.store(address, *word),
            Value::Range(low, high) => {
                self.b.store(address, *low);
                self.store_at(address, 1, *high);
            }
            Value::Cells(cells) => self.write_cells(address, cells, span)?,
            Value::List(list) => {
                let (count, items) = (self.count(value, span)?, self.b.offset(address, 1));
                let source = self.list_address(list, span)?;
                let source = self.b.offset(source, 1);
                self.for_numbers(Operand::ZERO, count, LoopKind::Writes, span, &mut |this, index| {
                    let item = this.load_at(source, index);
                    this.store_at(items, index, item);
                    Ok(())
                })?;
                self.b.store(address, count);
            }
            Value::Shape(_) => return Err(misplaced_board(span)),
        }
        Ok(())
    }

    /// Writes to the state, where the unused end of a list must not tell positions apart.
    pub(super) fn overwrite(&mut self, address: Address, value: &Value, words: usize, span: Span) -> Fallible<()> {
        self.write(address, value, span)?;
        if let Value::List(_) = value {
            let count = self.b.load(address);
            let end = self.b.add(count, 1);
            self.for_numbers(end, words.into(), LoopKind::Writes, span, &mut |this, index| {
                this.store_at(address, index, 0);
                Ok(())
            })?;
        }
        Ok(())
    }

    pub(super) fn read(&mut self, address: Address, ty: &Type, most: usize) -> Value {
        match ty {
            Type::Range => Value::Range(self.b.load(address), self.load_at(address, 1)),
            Type::List(item) => Value::List(List::Stored { address, item: (**item).clone(), most }),
            _ if ty.is_cells() => Value::Cells(Cells::new(Form::Stored(address), most.min(self.most_cells()))),
            _ => Value::of_word(self.b.load(address), ty),
        }
    }

    /// Where `list` is in memory, after putting it there if need be.
    pub(super) fn list_address(&mut self, list: &List, span: Span) -> Fallible<Address> {
        let items = match list {
            List::Stored { address, .. } => return Ok(*address),
            List::Items(items) => items,
        };
        let mut words = vec![items.len().into()];
        for item in items.iter() {
            words.push(self.as_item(item, span)?);
        }
        if let Some(known) = words.iter().map(|word| word.constant()).collect() {
            return Ok(Address::new(Space::Table, self.intern(known, span)?, Width::Word));
        }
        let slot = self.b.frame_slot(words.len());
        words.into_iter().enumerate().for_each(|(index, word)| self.store_at(slot, index, word));
        Ok(slot)
    }

    /// `value` as one word of a list or a table: itself if it fits, or else its place in the tables.
    pub(super) fn as_item(&mut self, value: &Value, span: Span) -> Fallible<Operand> {
        let address = match value {
            Value::Word(word) | Value::Flags(word) => return Ok(*word),
            Value::Cells(cells) if self.register_words() == Some(1) => return Ok(self.words(cells, span)?[0]),
            Value::Cells(cells) => self.stored(cells, span)?,
            Value::List(list) => self.list_address(list, span)?,
            Value::Range(..) | Value::Shape(_) => return Err(misplaced_board(span)),
        };
        if address.space != Space::Table {
            let problem = Problem::new(
                Code::NotConstant,
                span,
                "a list can hold only sets and lists that are the same in every position",
            );
            return Err(problem.hint("go through them without a list, as in `any(… for …)`"));
        }
        Ok(self.b.add(address.index, i64::from(address.base) + i64::from(address.offset)))
    }

    /// Undoes [`Lowerer::as_item`].
    pub(super) fn item(&mut self, word: Operand, ty: &Type, most: usize) -> Value {
        match ty {
            _ if ty.is_cells() && self.register_words() == Some(1) => Value::Cells(self.of_words(vec![word], most)),
            _ if ty.is_cells() || matches!(ty, Type::List(_)) => {
                self.read(Address { index: word, ..Address::new(Space::Table, 0, Width::Word) }, ty, most)
            }
            _ => Value::of_word(word, ty),
        }
    }

    /// `value` as it is now, whatever happens to the state.
    pub(super) fn frozen(&mut self, value: Value, span: Span) -> Fallible<Value> {
        Ok(match value {
            Value::Cells(cells) => Value::Cells(self.frozen_cells(cells, span)?),
            Value::List(List::Items(items)) if !items.iter().all(Value::is_constant) => Value::List(List::Items(
                items.iter().map(|item| self.frozen(item.clone(), span)).collect::<Fallible<_>>()?,
            )),
            Value::List(List::Stored { address, ref item, most }) if address.space == Space::State => {
                let slot = self.b.frame_slot(1 + most);
                self.write(slot, &value, span)?;
                Value::List(List::Stored { address: slot, item: item.clone(), most })
            }
            _ => value,
        })
    }

    /// Puts `value` in the state, in the place of `part` of `site`, so that it outlasts a decision.
    pub(super) fn keep(
        &mut self,
        value: &Value,
        ty: &Type,
        (site, part): (Site, usize),
        span: Span,
    ) -> Fallible<Binding> {
        // The place must not depend on how much happens to be known about the value here.
        let most = if matches!(value, Value::List(_)) {
            self.most_items(value).next_multiple_of(limits::SET_VALUES)
        } else {
            self.most_cells()
        };
        let words = if matches!(value, Value::List(_)) { 1 + most } else { self.size(value) };
        let base = match self.layout.kept.get(&(site, part, words)) {
            Some(&base) => base,
            None => self.layout.reserve(1, words, ty.is_cells() && self.board.is_endless(), span)?,
        };
        self.layout.kept.insert((site, part, words), base);
        let address = Address::state(base);
        self.overwrite(address, value, words, span)?;
        self.b.access(Access::Overwrite(base));
        Ok(Binding::Kept { address, ty: ty.clone(), most })
    }

    pub(super) fn value_of(&mut self, binding: &Binding) -> Value {
        match binding {
            Binding::Value(value) => value.clone(),
            Binding::Kept { address, ty, most } => {
                self.b.access(Access::Read(address.base as usize));
                self.read(*address, ty, *most)
            }
        }
    }
}

impl Holder {
    /// For a loop, where a later pass may give it more than the code so far has.
    pub fn unbounded(self, most: usize) -> Holder {
        Holder { most, ..self }
    }
}

fn misplaced_board(span: Span) -> Problem {
    Problem::new(Code::NotConstant, span, "this has to be the same in every position")
}
