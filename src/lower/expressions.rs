//! Expressions.

use std::rc::Rc;

use super::layout::Extent;
use super::value::{Binding, Cells, List, Value};
use super::{Lowerer, Stage};
use crate::board::Direction;
use crate::board::sets::SetOp;
use crate::check::tree::{Expr, ExprKind};
use crate::check::types::Type;
use crate::diagnostic::{Code, Fallible, Problem, Span};
use crate::ir::word::Binary;
use crate::ir::{ARGUMENTS, Address, Operand, Space, Width};
use crate::limits;
use crate::syntax::ast::Operator;

impl<'a> Lowerer<'a> {
    pub(super) fn word(&mut self, expr: &'a Expr) -> Fallible<Operand> {
        Ok(self.expr(expr)?.word())
    }

    pub(super) fn cells(&mut self, expr: &'a Expr) -> Fallible<Cells> {
        Ok(self.expr(expr)?.cells())
    }

    pub(super) fn expr(&mut self, expr: &'a Expr) -> Fallible<Value> {
        self.spend(expr.span)?;
        if !self.b.is_reachable() {
            return Ok(self.blank(&expr.ty));
        }
        let is_plain = matches!(*expr.kind, ExprKind::Literal(_) | ExprKind::Local(_) | ExprKind::Option(_));
        if !is_plain
            && !self.constants.is_folding
            && self.is_static(expr)
            && let Some(value) = self.try_folding(|this| this.compound(expr))?
            && value.is_constant()
        {
            return Ok(value);
        }
        self.compound(expr)
    }

    fn compound(&mut self, expr: &'a Expr) -> Fallible<Value> {
        let (span, ty) = (expr.span, &expr.ty);
        if *ty == Type::Cell || ty.is_cells() {
            self.require_stage(Stage::Board, span)?;
        }
        Ok(match &*expr.kind {
            ExprKind::Literal(way)
                if *ty == Type::Direction
                    && self.stage == Stage::Board
                    && *way as usize >= self.board.direction_count() =>
            {
                return Err(Problem::new(
                    Code::Board,
                    span,
                    format!("this board has no levels, so there is no `{}`", Direction::from_index(*way).name()),
                ));
            }
            ExprKind::Literal(word) => Value::of_word((*word).into(), ty),
            ExprKind::CellName(name) => Value::Word(self.cell_named(name, span)?.into()),
            ExprKind::Local(local) => {
                let env = Rc::clone(&self.env);
                self.value_of(env[*local].as_ref().expect("a local is bound before its use"))
            }
            ExprKind::Option(option) => Value::Word(self.option(*option)?.into()),
            ExprKind::Var(var, keys) => self.read_var(*var, keys)?,
            ExprKind::Define(define, arguments) => self.define(expr, *define, arguments)?,
            ExprKind::Builtin(builtin, arguments) => self.builtin(expr, *builtin, arguments)?,
            ExprKind::Showing(pattern) => Value::Cells(self.showing(pattern, span)?),
            ExprKind::Holding(pattern) => Value::Cells(self.holding_piece(pattern, span)?),
            ExprKind::Level(pattern, cell) => Value::Word(self.level(pattern, cell, span)?),
            ExprKind::Attribute(attribute, cell) => Value::Word(self.attribute(*attribute, cell, span)?),
            ExprKind::Not(inner) => {
                let holds = self.word(inner)?;
                Value::Word(self.b.not(holds))
            }
            ExprKind::Binary(operator, left, right) => self.binary(*operator, left, right, span)?,
            ExprKind::If(branches, last) => self.conditional(branches, last, ty, span)?,
            ExprKind::Collection(items) => self.collection(items, ty, span)?,
            ExprKind::Index(list, place) => self.indexed(list, place, ty)?,
            ExprKind::Gather(gather, clauses, body) => self.gather(expr, *gather, clauses, body)?,
            ExprKind::Convert(inner) => {
                let value = self.expr(inner)?;
                self.convert(value, &inner.ty, ty, span)?
            }
            ExprKind::Can(block) => Value::Word(self.can(expr, block)?),
            ExprKind::After(block, value) => self.after(expr, block, value)?,
            ExprKind::Graph(points, lines) => self.graph(points, lines, span)?,
        })
    }

    fn cell_named(&self, name: &str, span: Span) -> Fallible<u64> {
        self.board.named(name).ok_or_else(|| {
            let problem = Problem::new(Code::BadCell, span, format!("this board has no cell `{name}`"));
            match self.board.cells[..] {
                [first, .., last] => {
                    problem.hint(format!("its cells run from {} to {}", self.board.name(first), self.board.name(last)))
                }
                _ => problem.hint("cells of an endless board are written `cell(x, y)`"),
            }
        })
    }

    fn define(&mut self, expr: &'a Expr, index: usize, arguments: &'a [Expr]) -> Fallible<Value> {
        let define = &self.game.defines[index];
        if let Some(known) = self.constants.named.get(&index) {
            return Ok(known.clone());
        }
        let values: Vec<Value> = arguments.iter().map(|argument| self.expr(argument)).collect::<Fallible<_>>()?;
        let key: Option<Vec<Operand>> =
            values.iter().map(|value| if let Value::Word(word) = value { Some(*word) } else { None }).collect();
        let key = key.filter(|_| !self.constants.is_folding).map(|key| (index, key));
        if let Some((moment, answer)) = key.as_ref().and_then(|key| self.answers.get(key))
            && self.b.still_holds(*moment)
        {
            return Ok(answer.clone());
        }
        let answer = if define.is_recursive {
            self.recursive_call(index, &values, expr.span)?
        } else if let Some(answer) = self.tabulate_define(expr, index, &values)? {
            answer
        } else {
            self.define_body(expr, index, values)?
        };
        if arguments.is_empty() && self.constants.is_folding && self.stage == Stage::Board {
            self.constants.named.insert(index, answer.clone());
        }
        self.answers.extend(key.map(|key| (key, (self.b.now(), answer.clone()))));
        Ok(answer)
    }

    pub(super) fn define_body(&mut self, usage: &'a Expr, index: usize, arguments: Vec<Value>) -> Fallible<Value> {
        let body = &self.game.defines[index].body;
        let parameters = arguments.into_iter().map(Binding::Value).collect();
        limits::with_stack(|| {
            self.inlined(self.site(usage), parameters, usage.span, |this| {
                let outer = std::mem::replace(&mut this.b.origin, body.span);
                let value = this.expr(body);
                this.b.origin = outer;
                value
            })
        })
    }

    /// The arguments and the result are passed in a block of the caller's frame.
    fn recursive_call(&mut self, index: usize, arguments: &[Value], span: Span) -> Fallible<Value> {
        let define = &self.game.defines[index];
        let stride =
            define.parameters.iter().chain([&define.body.ty]).map(|ty| self.size(&self.blank(ty))).max().unwrap_or(1);
        let function = match self.recursive.get(&index) {
            Some(&function) => function,
            None => self.function(span, |this, function| {
                this.recursive.insert(index, function);
                let block = Address { index: ARGUMENTS[0], ..Address::new(Space::Scratch, 0, Width::Word) };
                let parameters = define
                    .parameters
                    .iter()
                    .enumerate()
                    .map(|(place, ty)| {
                        let address = this.b.offset(block, (place + 1) * stride);
                        this.read(address, ty, usize::MAX).into()
                    })
                    .collect();
                this.b.origin = define.body.span;
                let answer = this.inlined(this.site(define), parameters, span, |this| this.expr(&define.body))?;
                this.write(block, &answer, span)?;
                this.b.give_back(0);
                Ok(())
            })?,
        };
        let block = self.b.frame_slot((arguments.len() + 1) * stride);
        for (place, argument) in arguments.iter().enumerate() {
            let address = self.b.offset(block, (place + 1) * stride);
            self.write(address, argument, span)?;
        }
        let (start, fault) =
            (self.b.add(block.index, i64::from(block.base) + i64::from(block.offset)), self.too_deep(span));
        self.b.call(function, [start, Operand::ZERO], fault);
        Ok(self.read(block, &define.body.ty, usize::MAX))
    }

    fn binary(&mut self, operator: Operator, left: &'a Expr, right: &'a Expr, span: Span) -> Fallible<Value> {
        if let Operator::And | Operator::Or = operator {
            return self.short_circuit(operator == Operator::And, left, right).map(Value::Word);
        }
        if let Some(holds) = self.compare_runs(operator, left, right)? {
            return Ok(Value::Word(holds));
        }
        if let Some(holds) = self.compare_long_run(operator, left, right)? {
            return Ok(Value::Word(holds));
        }
        self.operate(operator, left, right, span)
    }

    /// Works out both operands, and applies an operator that needs them both.
    pub(super) fn operate(
        &mut self,
        operator: Operator,
        left: &'a Expr,
        right: &'a Expr,
        span: Span,
    ) -> Fallible<Value> {
        let (a, b) = (self.expr(left)?, self.expr(right)?);
        let holds = match (operator, &a) {
            (Operator::In | Operator::NotIn, _) => self.has(&b, a.word(), &left.ty, span)?,
            (_, Value::Word(word)) => return self.word_operator(operator, *word, b.word(), span),
            (Operator::Plus, Value::List(_)) => {
                return self.joined(&[a, b], false, &left.ty.item().unwrap_or(Type::Nothing), span);
            }
            (Operator::Plus, _) => return self.combine_sets(SetOp::Union, a, b, span),
            (Operator::Minus, _) => return self.combine_sets(SetOp::Without, a, b, span),
            (Operator::Both, _) => return self.combine_sets(SetOp::Common, a, b, span),
            (Operator::Within, _) if let Some(holds) = self.within_one_by_one(&a, &b, span)? => holds,
            _ => {
                let odd_ones = self.combine_sets(
                    if operator == Operator::Within { SetOp::Without } else { SetOp::Differ },
                    a,
                    b,
                    span,
                )?;
                let any = self.any(&odd_ones, span)?;
                self.b.not(any)
            }
        };
        Ok(Value::Word(if let Operator::NotIn | Operator::Unequal = operator { self.b.not(holds) } else { holds }))
    }

    fn word_operator(&mut self, operator: Operator, a: Operand, b: Operand, span: Span) -> Fallible<Value> {
        let (op, a, b) = match operator {
            Operator::Range => return Ok(Value::Range(a, b)),
            Operator::Divided | Operator::Remainder => {
                return self.divide(a, b, operator == Operator::Remainder, span).map(Value::Word);
            }
            Operator::Plus => (Binary::Add, a, b),
            Operator::Minus => (Binary::Subtract, a, b),
            Operator::Times => (Binary::Multiply, a, b),
            Operator::Equal => (Binary::Equal, a, b),
            Operator::Unequal => (Binary::Unequal, a, b),
            Operator::Less => (Binary::Less, a, b),
            Operator::AtMost => (Binary::AtMost, a, b),
            Operator::Greater => (Binary::Less, b, a),
            _ => (Binary::AtMost, b, a),
        };
        let result = self.b.binary(op, a, b);
        Ok(Value::Word(if op.compares() { result } else { self.bounded(result, span)? }))
    }

    /// Division rounds down, so that a remainder has the sign of its divisor.
    fn divide(&mut self, a: Operand, b: Operand, wants_remainder: bool, span: Span) -> Fallible<Operand> {
        let can_divide = self.b.ne(b, 0);
        self.ensure_plain(can_divide, || Problem::new(Code::OutOfRange, span, "this divides by zero"))?;
        let divisor = self.b.select(can_divide, b, 1);
        let truncated = self.b.binary(Binary::Divide, a, divisor);
        let covered = self.b.mul(truncated, divisor);
        let rest = self.b.sub(a, covered);
        let sign = self.b.mul(rest, divisor);
        let was_rounded_up = self.b.lt(sign, 0);
        let correction = self.b.select(was_rounded_up, divisor, 0);
        Ok(if wants_remainder { self.b.add(rest, correction) } else { self.b.sub(truncated, was_rounded_up) })
    }

    fn short_circuit(&mut self, is_and: bool, left: &'a Expr, right: &'a Expr) -> Fallible<Operand> {
        let first = self.word(left)?;
        let is_open = if is_and { first } else { self.b.not(first) };
        match is_open {
            Operand::ZERO => return Ok(first),
            Operand::ONE => return self.word(right),
            _ => {}
        }
        let (open, settled, before) = (self.b.label(), self.b.label(), self.b.current_block());
        self.b.branch(is_open, open, settled);
        self.b.enter(open);
        let second = self.word(right)?;
        if self.hooks.are_on && self.b.flatten(before, settled) {
            self.b.enter(settled);
            return Ok(if is_and { self.b.and(first, second) } else { self.b.or(first, second) });
        }
        let (result, done) = (self.b.variable(), self.b.label());
        self.b.set(result, second);
        self.b.jump(done);
        self.b.enter(settled);
        self.b.set(result, !is_and);
        self.b.enter(done);
        Ok(if second == Operand::from(!is_and) { second } else { self.b.get(result) })
    }

    fn conditional(&mut self, branches: &'a [(Expr, Expr)], last: &'a Expr, ty: &Type, span: Span) -> Fallible<Value> {
        let Some(((condition, value), rest)) = branches.split_first() else { return self.expr(last) };
        let is_plain =
            |expr: &Expr| matches!(*expr.kind, ExprKind::Literal(_) | ExprKind::Local(_) | ExprKind::Option(_));
        let holds = match self.word(condition)? {
            Operand::ZERO => return self.conditional(rest, last, ty, span),
            Operand::Constant(_) => return self.expr(value),
            holds => holds,
        };
        if ty.is_scalar() && rest.is_empty() && is_plain(value) && is_plain(last) {
            let (then, otherwise) = (self.word(value)?, self.word(last)?);
            return Ok(Value::Word(self.b.select(holds, then, otherwise)));
        }
        let (mut result, otherwise, done) = (self.holder(ty, false), self.b.label(), self.b.label());
        self.b.guard(holds, otherwise);
        let then = self.expr(value)?;
        self.hold(&mut result, then, value.span)?;
        self.b.jump(done);
        self.b.enter(otherwise);
        let other = self.conditional(rest, last, ty, span)?;
        self.hold(&mut result, other, span)?;
        self.b.enter(done);
        Ok(self.held(&result))
    }

    fn collection(&mut self, items: &'a [Expr], ty: &Type, span: Span) -> Fallible<Value> {
        let values: Vec<Value> = items.iter().map(|item| self.expr(item)).collect::<Fallible<_>>()?;
        if let Type::List(_) = ty {
            return Ok(Value::List(List::Items(values.into())));
        }
        values.into_iter().zip(items).try_fold(self.blank(ty), |set, (value, item)| {
            let one = self.convert(value, &item.ty, ty, item.span)?;
            self.combine_sets(SetOp::Union, set, one, span)
        })
    }

    fn indexed(&mut self, list: &'a Expr, place: &'a Expr, ty: &Type) -> Fallible<Value> {
        let (items, number) = (self.expr(list)?, self.word(place)?);
        let count = self.count(&items, list.span)?;
        if let Some(count) = count.constant() {
            let rank =
                self.rank_in(number, Extent { low: 1, count: count as usize }, "a place in this list", place.span)?;
            return if count == 0 { Ok(self.blank(ty)) } else { self.nth(&items, rank, list.span) };
        }
        let rank = self.b.sub(number, 1);
        let fits = self.b.below(rank, count);
        self.ensure(fits, (number, Type::Number), || {
            Problem::new(Code::OutOfRange, place.span, "this list has no item {}")
        })?;
        self.nth(&items, rank, list.span)
    }
}
