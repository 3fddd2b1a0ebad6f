//! Pieces on the board. What shows on each cell is kept as planes: one set of cells for each
//! value of each attribute.

use super::Lowerer;
use super::constants::number;
use super::layout::OCCUPIED;
use super::value::{Cells, Form, Member, Origin};
use crate::board::sets::SetOp;
use crate::check::tree::{Expr, Pattern};
use crate::check::types::Type;
use crate::diagnostic::{Code, Fallible, Problem, Span};
use crate::ir::word::Binary;
use crate::ir::{Address, LoopKind, Operand, kernels};
use crate::limits;

/// A piece, as its plane in each group.
pub type Piece = Vec<Operand>;

impl<'a> Lowerer<'a> {
    /// Set number `index` of the array of sets at `base`.
    pub(super) fn set_at(&mut self, base: usize, index: Operand) -> Address {
        let start = self.b.mul(index, self.board.sets.capacity());
        self.b.offset(Address::state(base), start)
    }

    pub(super) fn plane(&mut self, group: usize, index: Operand) -> Cells {
        let address = self.set_at(self.layout.groups[group].base, index);
        Cells { origin: Origin::Plane(group, index), ..Cells::new(Form::Stored(address), self.most_cells()) }
    }

    pub(super) fn is_occupied(&mut self, cell: Operand, span: Span) -> Fallible<Operand> {
        let occupied = self.plane(OCCUPIED, Operand::ZERO);
        self.contains(&occupied, cell, span)
    }

    /// The cells that show a piece of the mover's, or of another player's.
    pub(super) fn owned(&mut self, is_mine: bool, span: Span) -> Fallible<Cells> {
        let owner = self
            .game
            .attributes
            .iter()
            .position(|attribute| attribute.name.text == "owner")
            .expect("the checker requires an owner");
        let (group, mover) = (self.layout.attributes[owner].group, self.mover());
        if is_mine || self.players == 2 {
            let player = self.b.xor(mover, !is_mine);
            return Ok(self.plane(group, player));
        }
        let mut theirs = self.plane(OCCUPIED, Operand::ZERO);
        for index in std::iter::once(mover).chain((self.players..self.layout.groups[group].planes).map(Operand::from)) {
            let plane = self.plane(group, index);
            theirs = self.combine(SetOp::Without, theirs, plane, span)?;
        }
        Ok(theirs)
    }

    /// The plane of `value` in the group of `attribute`.
    fn attribute_plane(&mut self, attribute: usize, value: &'a Expr) -> Fallible<Operand> {
        let (word, extent) = (self.word(value)?, self.layout.attributes[attribute].extent);
        match value.ty {
            Type::Number => {
                self.rank_in(word, extent, &format!("`{}`", self.game.attributes[attribute].name.text), value.span)
            }
            _ => Ok(word),
        }
    }

    /// For each group, the plane that `pattern` names, if it does.
    pub(super) fn pattern(&mut self, pattern: &'a Pattern) -> Fallible<Vec<Option<Operand>>> {
        let mut planes = vec![None; self.layout.groups.len()];
        planes[OCCUPIED] = Some(Operand::ZERO);
        if let Some(group) = self.layout.kind_group {
            planes[group] = Some(pattern.kind.into());
        }
        for (attribute, value) in &pattern.attributes {
            planes[self.layout.attributes[*attribute].group] = Some(self.attribute_plane(*attribute, value)?);
        }
        Ok(planes)
    }

    pub(super) fn showing(&mut self, pattern: &'a Pattern, span: Span) -> Fallible<Cells> {
        let mut planes = self.pattern(pattern)?;
        let is_rival = |kind: usize| {
            kind != pattern.kind
                && pattern.attributes.iter().all(|(attribute, _)| self.game.kinds[kind].attributes.contains(attribute))
        };
        if let Some(group) = self.layout.kind_group.filter(|_| !(0..self.game.kinds.len()).any(is_rival)) {
            planes[group] = None;
        }
        let named = planes.into_iter().enumerate().skip(1).filter_map(|(group, index)| Some((group, index?)));
        let mut sets: Vec<Cells> = named.map(|(group, index)| self.plane(group, index)).collect();
        let last = sets.pop().unwrap_or_else(|| self.plane(OCCUPIED, Operand::ZERO));
        sets.into_iter().try_fold(last, |common, set| self.combine(SetOp::Common, common, set, span))
    }

    /// The plane in `group` of the piece that shows on `cell`.
    fn top_plane(&mut self, group: usize, cell: Operand, span: Span) -> Fallible<Operand> {
        if self.layout.stacks.is_some() {
            let code = self.top_code(cell);
            return self.plane_of_code(group, code);
        }
        let mut terms = Vec::new();
        for index in 1..self.layout.groups[group].planes {
            let plane = self.plane(group, index.into());
            let is_in = self.contains(&plane, cell, span)?;
            terms.push(self.b.mul(is_in, index));
        }
        Ok(self.b.fold(Binary::Or, terms))
    }

    pub(super) fn top_piece(&mut self, cell: Operand, span: Span) -> Fallible<Piece> {
        (0..self.layout.groups.len()).map(|group| self.top_plane(group, cell, span)).collect()
    }

    pub(super) fn ensure_occupied(&mut self, cell: Operand, span: Span) -> Fallible<()> {
        let is_occupied = self.is_occupied(cell, span)?;
        self.ensure(is_occupied, (cell, Type::Cell), || Problem::new(Code::BadCell, span, "there is no piece on {}"))
    }

    /// The plane of the top piece's `attribute`, which it has to have.
    fn present_plane(&mut self, attribute: usize, cell: Operand, span: Span) -> Fallible<Operand> {
        self.ensure_occupied(cell, span)?;
        let layout = self.layout.attributes[attribute].clone();
        let plane = self.top_plane(layout.group, cell, span)?;
        if self.layout.groups[layout.group].planes > layout.extent.count {
            let (has_it, name) = (self.b.below(plane, layout.extent.count), &self.game.attributes[attribute].name.text);
            self.ensure(has_it, (cell, Type::Cell), || {
                Problem::new(Code::BadCell, span, format!("the piece on {{}} has no `{name}`"))
            })?;
        }
        Ok(plane)
    }

    pub(super) fn attribute(&mut self, attribute: usize, cell: &'a Expr, span: Span) -> Fallible<Operand> {
        let cell = self.word(cell)?;
        let plane = self.present_plane(attribute, cell, span)?;
        Ok(self.b.add(plane, self.layout.attributes[attribute].extent.low))
    }

    pub(super) fn set_attribute(
        &mut self,
        attribute: usize,
        cell: &'a Expr,
        value: &'a Expr,
        span: Span,
    ) -> Fallible<()> {
        let (cell, new) = (self.word(cell)?, self.attribute_plane(attribute, value)?);
        let (old, group) = (self.present_plane(attribute, cell, span)?, self.layout.attributes[attribute].group);
        self.mark_plane(group, old, cell, SetOp::Without, span)?;
        self.mark_plane(group, new, cell, SetOp::Union, span)?;
        self.recode_top(cell, group, new, span)
    }

    fn mark_plane(&mut self, group: usize, index: Operand, cell: Operand, op: SetOp, span: Span) -> Fallible<()> {
        let address = self.set_at(self.layout.groups[group].base, index);
        self.change_member(address, Member { cell, is_present: Operand::ONE }, op, span)?;
        self.update_caches(group, index, cell, op == SetOp::Union);
        Ok(())
    }

    /// Adds `cell` to the planes of `piece`, or takes it out of them.
    pub(super) fn mark(&mut self, piece: &[Operand], cell: Operand, op: SetOp, span: Span) -> Fallible<()> {
        piece.iter().enumerate().try_for_each(|(group, &index)| self.mark_plane(group, index, cell, op, span))
    }

    /// Puts `piece` on a cell of a board without stacks.
    fn set_down(&mut self, piece: &[Operand], cell: Operand, span: Span) -> Fallible<()> {
        let is_occupied = self.is_occupied(cell, span)?;
        let is_free = self.b.not(is_occupied);
        self.ensure(is_free, (cell, Type::Cell), || already_occupied(span))?;
        if self.board.is_endless() {
            let is_near = self.kernel_word(&kernels::IS_IN_REACH, &[number(cell)], span)?;
            self.ensure_plain(is_near, || {
                Problem::past_limit(span, limits::ENDLESS_REACH, "cells from the middle of an endless board")
            })?;
        }
        self.mark(piece, cell, SetOp::Union, span)
    }

    /// The cells that a statement acts on, each once, as they are before it does.
    fn targets(&mut self, cells: Cells, span: Span) -> Fallible<Cells> {
        let cells = self.frozen_cells(cells, span)?;
        Ok(match cells.members() {
            Some(members) => {
                let distinct = self.distinct(members);
                self.few(distinct)
            }
            None => cells,
        })
    }

    pub(super) fn put(&mut self, pattern: &'a Pattern, cells: &'a Expr, span: Span) -> Fallible<()> {
        let (named, cells) = (self.pattern(pattern)?, self.cells(cells)?);
        let piece: Piece = named
            .iter()
            .zip(&self.layout.groups)
            .map(|(index, group)| index.unwrap_or((group.planes - 1).into()))
            .collect();
        let cells = self.targets(cells, span)?;
        self.for_any_order(&cells, LoopKind::Writes, span, &mut |this, cell| match this.layout.stacks {
            Some(_) => this.push_piece(pattern.kind, &piece, cell, span),
            None => this.set_down(&piece, cell, span),
        })
    }

    pub(super) fn discard(&mut self, cells: &'a Expr, level: Option<&'a Expr>, span: Span) -> Fallible<()> {
        let (cells, occupied) = (self.cells(cells)?, self.plane(OCCUPIED, Operand::ZERO));
        let kept = level
            .map(|level| {
                let number = self.word(level)?;
                let is_level = self.b.lt(0, number);
                self.ensure(is_level, (number, Type::Number), || {
                    Problem::new(Code::OutOfRange, level.span, "levels count from 1, and this is {}")
                })?;
                Ok(self.b.sub(number, 1))
            })
            .transpose()?;
        let cells = self.combine(SetOp::Common, cells, occupied, span)?;
        let (cells, spared) = (self.targets(cells, span)?, self.b.label());
        let is_above_all =
            if self.layout.stacks.is_some() { Operand::ZERO } else { self.b.ne(kept.unwrap_or(Operand::ZERO), 0) };
        if self.b.leave_if(is_above_all, spared) {
            self.for_any_order(&cells, LoopKind::Writes, span, &mut |this, cell| {
                if this.layout.stacks.is_some() {
                    return this.cut_stack(cell, kept, span);
                }
                let piece = this.top_piece(cell, span)?;
                this.mark(&piece, cell, SetOp::Without, span)
            })?;
        }
        self.b.enter(spared);
        Ok(())
    }

    pub(super) fn carry(&mut self, all: bool, from: &'a Expr, to: &'a Expr, span: Span) -> Fallible<()> {
        let (from, to) = (self.word(from)?, self.word(to)?);
        self.ensure_occupied(from, span)?;
        if self.layout.stacks.is_some() {
            return self.carry_stack(all, from, to, span);
        }
        let piece = self.top_piece(from, span)?;
        self.mark(&piece, from, SetOp::Without, span)?;
        self.set_down(&piece, to, span)
    }

    pub(super) fn shift(&mut self, cells: &'a Expr, way: &'a Expr, span: Span) -> Fallible<()> {
        if self.layout.stacks.is_some() || self.board.shape.graph.is_some() {
            return Err(Problem::new(Code::Board, span, "`shift` needs a board with directions and without stacks")
                .hint("move the pieces one by one with `carry`"));
        }
        self.forgo_caches(span);
        let (cells, way) = (self.cells(cells)?, self.word(way)?);
        let cells = self.frozen_cells(cells, span)?;
        for group in 0..self.layout.groups.len() {
            for index in 0..self.layout.groups[group].planes {
                let plane = self.plane(group, index.into());
                let (moving, staying) = (
                    self.combine(SetOp::Common, plane.clone(), cells.clone(), span)?,
                    self.combine(SetOp::Without, plane, cells.clone(), span)?,
                );
                let moved = self.step(&moving, way, Operand::ONE, span)?;
                if group == OCCUPIED {
                    let hit = self.combine(SetOp::Common, moved.clone(), staying.clone(), span)?;
                    let hit = self.evaluated(&hit, span)?;
                    let (any, first) = (self.any_cell(&hit, span)?, self.nth_cell(&hit, Operand::ZERO, span)?);
                    let is_clear = self.b.not(any);
                    self.ensure(is_clear, (first, Type::Cell), || already_occupied(span))?;
                }
                let (result, address) = (
                    self.combine(SetOp::Union, staying, moved, span)?,
                    self.set_at(self.layout.groups[group].base, index.into()),
                );
                self.write_cells(address, &result, span)?;
            }
        }
        Ok(())
    }
}

fn already_occupied(span: Span) -> Problem {
    Problem::new(Code::BadCell, span, "{} already holds a piece")
        .hint("`discard` that one first, or let pieces pile up with `stacks up to 2`")
}
