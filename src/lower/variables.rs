//! Variables: their place in the state, reading them and changing them.

use super::Lowerer;
use super::layout::{Extent, VarLayout};
use super::value::Value;
use crate::check::tree::{Expr, Values, Var};
use crate::check::types::Type;
use crate::diagnostic::{Code, Fallible, Problem, Span};
use crate::ir::liveness::Access;
use crate::ir::{Address, LoopKind, Operand, Space, Width};
use crate::limits;

impl<'a> Lowerer<'a> {
    /// The values of a type, if they are few enough to be counted through.
    pub(super) fn extent_of(&self, ty: &Type) -> Option<Extent> {
        let count = match ty {
            Type::Bool => 2,
            Type::Cell if !self.board.is_endless() => self.board.nowhere as usize + 1,
            Type::Player => self.players,
            Type::Direction => self.board.direction_count(),
            Type::Region => self.board.regions.len().max(1),
            Type::Enum(id) => self.game.enums[*id].values.len(),
            _ => return None,
        };
        Some(Extent { low: 0, count })
    }

    pub(super) fn extent(&mut self, values: &'a Values) -> Fallible<Extent> {
        let Some(range) = &values.range else {
            return Ok(self.extent_of(&values.ty).unwrap_or(Extent { low: 0, count: self.board.nowhere as usize }));
        };
        let (low, high) = self.constant_range(range)?;
        if high < low {
            return Err(Problem::new(
                Code::OutOfRange,
                values.span,
                format!("this range is {low}..{high}, which holds no number"),
            ));
        }
        Ok(Extent { low, count: (high - low + 1) as usize })
    }

    pub(super) fn constant_range(&mut self, range: &'a Expr) -> Fallible<(i64, i64)> {
        match self.constant(range)? {
            Value::Range(Operand::Constant(low), Operand::Constant(high)) => Ok((low as i64, high as i64)),
            Value::Flags(Operand::Constant(set)) => {
                Ok((i64::from(set.trailing_zeros()), 63 - i64::from(set.leading_zeros())))
            }
            other => unreachable!("the checker allows only a constant range here, not {other:?}"),
        }
    }

    pub(super) fn lay_out_var(&mut self, var: &'a Var) -> Fallible<VarLayout> {
        if let Some(key) = var.keys.iter().find(|key| key.ty == Type::Cell && self.board.is_endless()) {
            return Err(self
                .endless(key.span, "a variable cannot be `per Cell`")
                .hint("use a `set of Cell`, or an attribute of a piece"));
        }
        let (keys, values) =
            (var.keys.iter().map(|key| self.extent(key)).collect::<Fallible<Vec<_>>>()?, self.extent(&var.values)?);
        if var.ty == Type::set_of(Type::Number)
            && (values.low < 0 || values.low as usize + values.count > limits::SET_VALUES)
        {
            return Err(Problem::new(
                Code::OutOfRange,
                var.values.span,
                format!("a set can hold the numbers 0..{}", limits::SET_VALUES - 1),
            ));
        }
        let (width, stride) = match &var.capacity {
            Some(capacity) => {
                let items = self.constant_word(capacity)?.into();
                (
                    Width::Word,
                    1 + self
                        .folding(|this| {
                            this.rank_in(
                                items,
                                Extent { low: 0, count: limits::LIST_ITEMS + 1 },
                                "the length of a list",
                                capacity.span,
                            )
                        })?
                        .constant()
                        .unwrap_or(0) as usize,
                )
            }
            None if var.ty.is_cells() => (Width::Word, self.board.sets.capacity()),
            None if var.ty.is_scalar() && !keys.is_empty() => (Width::fitting(values.count as u64 - 1), 1),
            None => (Width::Word, 1),
        };
        let count = keys.iter().fold(1usize, |count, key| count.saturating_mul(key.count));
        let base = match width {
            Width::Word => {
                self.layout.reserve(count, stride, var.ty.is_cells() && self.board.is_endless(), var.name.span)?
            }
            _ => self.layout.reserve(1, width.words(count), false, var.name.span)?,
        };
        Ok(VarLayout { base, keys, values, width, stride })
    }

    fn element(&mut self, var: usize, index: Operand) -> Address {
        let VarLayout { base, width, stride, .. } = self.layout.vars[var];
        let start = self.b.mul(index, stride);
        self.b.offset(Address::new(Space::State, base, width), start)
    }

    fn address(&mut self, var: usize, keys: &'a [Expr]) -> Fallible<Address> {
        let mut index = Operand::ZERO;
        let declared = &self.game.vars[var];
        for ((key, values), extent) in keys.iter().zip(&declared.keys).zip(self.layout.vars[var].keys.clone()) {
            let mut rank = self.word(key)?;
            if values.range.is_some() {
                let (word, name) = (rank, &declared.name.text);
                rank = self.b.sub(word, extent.low);
                let fits = self.b.below(rank, extent.count);
                self.ensure(fits, (word, key.ty.clone()), || {
                    Problem::new(Code::OutOfRange, key.span, format!("there is no `{name}` for {{}}"))
                })?;
            }
            let scaled = self.b.mul(index, extent.count);
            index = self.b.add(scaled, rank);
        }
        Ok(self.element(var, index))
    }

    pub(super) fn read_var(&mut self, var: usize, keys: &'a [Expr]) -> Fallible<Value> {
        let (address, ty) = (self.address(var, keys)?, &self.game.vars[var].ty);
        let VarLayout { base, values, stride, .. } = self.layout.vars[var];
        self.b.access(Access::Read(base));
        Ok(match self.read(address, ty, if let Type::List(_) = ty { stride - 1 } else { usize::MAX }) {
            Value::Word(rank) => Value::Word(self.b.add(rank, values.low)),
            collection => collection,
        })
    }

    /// Checks that `number` is one that `var` can hold, and gives its rank among them.
    fn admit(&mut self, var: usize, number: Operand, span: Span) -> Fallible<Operand> {
        if self.game.vars[var].values.ty != Type::Number {
            return Ok(number);
        }
        self.rank_in(number, self.layout.vars[var].values, &format!("`{}`", self.game.vars[var].name.text), span)
    }

    fn write_var(&mut self, var: usize, address: Address, value: Value, span: Span) -> Fallible<()> {
        let (declared, stride) = (&self.game.vars[var], self.layout.vars[var].stride);
        if let Value::Word(word) = value {
            let rank = self.admit(var, word, span)?;
            self.b.store(address, rank);
            return Ok(());
        }
        if declared.values.ty == Type::Number {
            self.for_each(&value, &Type::Number, LoopKind::Reads, span, &mut |this, item| {
                this.admit(var, item.word(), span).map(drop)
            })?;
        }
        if let Value::List(_) = value {
            let count = self.count(&value, span)?;
            self.rank_in(
                count,
                Extent { low: 0, count: stride },
                &format!("the length of `{}`", declared.name.text),
                span,
            )?;
        }
        self.overwrite(address, &value, stride, span)
    }

    pub(super) fn assign(&mut self, var: usize, keys: &'a [Expr], value: &'a Expr, span: Span) -> Fallible<()> {
        let (address, value) = (self.address(var, keys)?, self.expr(value)?);
        self.write_var(var, address, value, span)?;
        if keys.is_empty() {
            self.b.access(Access::Overwrite(address.base as usize));
        }
        Ok(())
    }

    pub(super) fn append_to(&mut self, var: usize, keys: &'a [Expr], item: &'a Expr, span: Span) -> Fallible<()> {
        let (list, item) = (self.read_var(var, keys)?.list(), self.expr(item)?);
        self.admit(var, item.word(), span)?;
        self.append(&list, &item, span)
    }

    /// Gives every variable its first value. The state starts as all zeros.
    pub(super) fn initialise_vars(&mut self) -> Fallible<()> {
        for (index, var) in self.game.vars.iter().enumerate() {
            let (span, layout) =
                (var.initial.as_ref().map_or(var.name.span, |initial| initial.span), self.layout.vars[index].clone());
            let value = match &var.initial {
                Some(initial) => self.constant(initial)?,
                None if var.ty == Type::Number => {
                    Value::Word(0.clamp(layout.values.low, layout.values.low + layout.values.count as i64 - 1).into())
                }
                None => self.blank(&var.ty),
            };
            let is_zero = match &value {
                Value::Word(word) => *word == layout.values.low.into(),
                collection => self.most_items(collection) == 0,
            };
            let count: usize = if is_zero { continue } else { layout.keys.iter().map(|key| key.count).product() };
            self.for_numbers(Operand::ZERO, count.into(), LoopKind::Writes, span, &mut |this, element| {
                let address = this.element(index, element);
                this.write_var(index, address, value.clone(), span)
            })?;
        }
        Ok(())
    }
}
