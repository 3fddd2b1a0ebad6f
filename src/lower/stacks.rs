//! Stacks. A piece in one is a code: its index among all the game's distinct pieces.

use super::Lowerer;
use super::layout::Stacks;
use super::value::{Cells, Form, Member, Value};
use crate::board::sets::SetOp;
use crate::check::tree::{Expr, Pattern};
use crate::check::types::Type;
use crate::diagnostic::{Code, Fallible, Problem, Span};
use crate::ir::word::Binary;
use crate::ir::{Address, LoopKind, Operand, Space, Width};

impl<'a> Lowerer<'a> {
    fn stacks(&self) -> Stacks {
        self.layout.stacks.expect("the board has stacks")
    }

    /// The height of the stack on `cell`. Its pieces follow.
    fn stack(&mut self, cell: Operand) -> Address {
        let Stacks { base, levels, .. } = self.stacks();
        let start = self.b.mul(cell, levels + 1);
        self.b.offset(Address::new(Space::State, base, Width::Byte), start)
    }

    pub(super) fn height(&mut self, cell: Operand, span: Span) -> Fallible<Operand> {
        if self.layout.stacks.is_none() {
            return self.is_occupied(cell, span);
        }
        let stack = self.stack(cell);
        Ok(self.b.load(stack))
    }

    pub(super) fn top_code(&mut self, cell: Operand) -> Operand {
        let stack = self.stack(cell);
        let height = self.b.load(stack);
        self.load_at(stack, height)
    }

    pub(super) fn plane_of_code(&mut self, group: usize, code: Operand) -> Fallible<Operand> {
        let planes: Vec<u64> = self.layout.pieces.iter().map(|(_, planes)| planes[group]).collect();
        self.look_up(&planes, code)
    }

    /// The code of the piece of `kind` that has these planes.
    fn code(&mut self, kind: usize, planes: &[Operand]) -> Operand {
        let first = self.layout.pieces.iter().position(|(own, _)| *own == kind).unwrap_or(0);
        let within = self.game.kinds[kind].attributes.iter().fold(Operand::ZERO, |code, &attribute| {
            let layout = &self.layout.attributes[attribute];
            let (group, scaled) = (layout.group, self.b.mul(code, layout.extent.count));
            self.b.add(scaled, planes[group])
        });
        self.b.add(within, first)
    }

    fn mark_holding(&mut self, code: Operand, cell: Operand, op: SetOp, span: Span) -> Fallible<()> {
        let Some(base) = self.stacks().holding else { return Ok(()) };
        let plane = self.set_at(base, code);
        self.change_member(plane, Member { cell, is_present: Operand::ONE }, op, span)
    }

    /// Adds the top piece of `cell`, if there is one, to the planes, or takes it out of them.
    fn mark_top(&mut self, cell: Operand, op: SetOp, span: Span) -> Fallible<()> {
        let (height, bare) = (self.height(cell, span)?, self.b.label());
        let has_top = self.b.ne(height, 0);
        if self.b.guard(has_top, bare) {
            let piece = self.top_piece(cell, span)?;
            self.mark(&piece, cell, op, span)?;
        }
        self.b.enter(bare);
        Ok(())
    }

    /// Adds a piece to the stack, and leaves the planes of what shows to the caller.
    fn append_code(&mut self, code: Operand, cell: Operand, span: Span) -> Fallible<()> {
        let (stack, levels) = (self.stack(cell), self.stacks().levels);
        let height = self.b.load(stack);
        let (has_room, taller) = (self.b.below(height, levels), self.b.add(height, 1));
        self.ensure(has_room, (cell, Type::Cell), || {
            Problem::new(Code::BadCell, span, format!("the stack on {{}} is full: it holds up to {levels}"))
        })?;
        self.store_at(stack, taller, code);
        self.b.store(stack, taller);
        self.mark_holding(code, cell, SetOp::Union, span)
    }

    /// Takes off all but `kept` pieces, and leaves the planes of what shows to the caller.
    fn truncate(&mut self, cell: Operand, kept: Operand, span: Span) -> Fallible<()> {
        let stack = self.stack(cell);
        let (height, pieces) = (self.b.load(stack), self.b.offset(stack, 1));
        let kept = self.b.min(kept, height);
        self.for_numbers(kept, height, LoopKind::Writes, span, &mut |this, level| {
            let code = this.load_at(pieces, level);
            this.store_at(pieces, level, 0);
            this.mark_holding(code, cell, SetOp::Without, span)
        })?;
        self.b.store(stack, kept);
        if self.stacks().holding.is_none() {
            return Ok(());
        }
        self.for_numbers(Operand::ZERO, kept, LoopKind::Writes, span, &mut |this, level| {
            let code = this.load_at(pieces, level);
            this.mark_holding(code, cell, SetOp::Union, span)
        })
    }

    pub(super) fn push_piece(&mut self, kind: usize, piece: &[Operand], cell: Operand, span: Span) -> Fallible<()> {
        self.mark_top(cell, SetOp::Without, span)?;
        let code = self.code(kind, piece);
        self.append_code(code, cell, span)?;
        self.mark(piece, cell, SetOp::Union, span)
    }

    /// Leaves `kept` pieces on an occupied cell, or all but its top one.
    pub(super) fn cut_stack(&mut self, cell: Operand, kept: Option<Operand>, span: Span) -> Fallible<()> {
        let height = self.height(cell, span)?;
        let kept = kept.unwrap_or_else(|| self.b.sub(height, 1));
        self.mark_top(cell, SetOp::Without, span)?;
        self.truncate(cell, kept, span)?;
        self.mark_top(cell, SetOp::Union, span)
    }

    pub(super) fn carry_stack(&mut self, all: bool, from: Operand, to: Operand, span: Span) -> Fallible<()> {
        let (moves, stays) = (self.b.ne(from, to), self.b.label());
        if self.b.guard(moves, stays) {
            let (stack, height) = (self.stack(from), self.height(from, span)?);
            let (pieces, kept) = (self.b.offset(stack, 1), if all { Operand::ZERO } else { self.b.sub(height, 1) });
            self.mark_top(to, SetOp::Without, span)?;
            self.for_numbers(kept, height, LoopKind::Writes, span, &mut |this, level| {
                let code = this.load_at(pieces, level);
                this.append_code(code, to, span)
            })?;
            self.mark_top(to, SetOp::Union, span)?;
            self.cut_stack(from, Some(kept), span)?;
        }
        self.b.enter(stays);
        Ok(())
    }

    /// Makes the code of the top piece agree with its new `plane` in `group`.
    pub(super) fn recode_top(&mut self, cell: Operand, group: usize, plane: Operand, span: Span) -> Fallible<()> {
        if self.layout.stacks.is_none() {
            return Ok(());
        }
        let (pieces, planes) = (&self.layout.pieces, self.layout.groups[group].planes);
        let changed = |(kind, own): &(usize, Vec<u64>), plane: usize| {
            let is_it = |(other, theirs): &(usize, Vec<u64>)| {
                other == kind
                    && (0..own.len())
                        .all(|index| theirs[index] == if index == group { plane as u64 } else { own[index] })
            };
            pieces.iter().position(is_it).unwrap_or(0) as u64
        };
        let codes: Vec<u64> =
            pieces.iter().flat_map(|piece| (0..planes).map(move |plane| changed(piece, plane))).collect();
        let (old, height) = (self.top_code(cell), self.height(cell, span)?);
        let (row, below) = (self.b.mul(old, planes), self.b.sub(height, 1));
        let index = self.b.add(row, plane);
        let code = self.look_up(&codes, index)?;
        self.truncate(cell, below, span)?;
        self.append_code(code, cell, span)
    }

    pub(super) fn holding_piece(&mut self, pattern: &'a Pattern, span: Span) -> Fallible<Cells> {
        let Some(base) = self.layout.stacks.and_then(|stacks| stacks.holding) else {
            return self.showing(pattern, span);
        };
        let named = self.pattern(pattern)?;
        // One code for each combination of the attributes that the pattern leaves open.
        let is_first = |planes: &[u64]| {
            pattern.attributes.iter().all(|(attribute, _)| planes[self.layout.attributes[*attribute].group] == 0)
        };
        let pieces: Vec<Vec<u64>> = self
            .layout
            .pieces
            .iter()
            .filter(|(kind, planes)| *kind == pattern.kind && is_first(planes))
            .map(|(_, planes)| planes.clone())
            .collect();
        pieces.into_iter().try_fold(self.no_cells(), |union, open| {
            let planes: Vec<Operand> =
                named.iter().zip(open).map(|(named, open)| named.unwrap_or(open.into())).collect();
            let code = self.code(pattern.kind, &planes);
            let plane = Cells::new(Form::Stored(self.set_at(base, code)), self.most_cells());
            self.combine(SetOp::Union, union, plane, span)
        })
    }

    /// The level of the highest piece on `cell` that fits `pattern`, or 0.
    pub(super) fn level(&mut self, pattern: &'a Pattern, cell: &'a Expr, span: Span) -> Fallible<Operand> {
        let cell = self.word(cell)?;
        if self.layout.stacks.is_none() {
            let showing = self.showing(pattern, span)?;
            return self.contains(&showing, cell, span);
        }
        let (named, stack, mut found) =
            (self.pattern(pattern)?, self.stack(cell), self.holding(&Type::Number, Value::Word(Operand::ZERO), span)?);
        let height = self.b.load(stack);
        self.for_numbers(Operand::ZERO, height, LoopKind::Reads, span, &mut |this, below| {
            let level = this.b.add(below, 1);
            let (code, mut tests) = (this.load_at(stack, level), Vec::new());
            for (group, wanted) in named.iter().enumerate().filter_map(|(group, wanted)| Some((group, (*wanted)?))) {
                let plane = this.plane_of_code(group, code)?;
                tests.push(this.b.eq(plane, wanted));
            }
            let (fits, so_far) = (this.b.fold(Binary::And, tests), this.held(&found).word());
            let highest = this.b.select(fits, level, so_far);
            this.hold(&mut found, Value::Word(highest), span)
        })?;
        Ok(self.held(&found).word())
    }
}
