//! What a playout keeps beside the position to answer common questions at once.
//!
//! The playout is lowered twice: first to learn what it would ask, then with the caches.

use std::collections::{BTreeMap, BTreeSet};

use super::line_masks::LineMasks;
use crate::check::types::Type;
use crate::diagnostic::{Fallible, Span};
use crate::ir::{Address, LoopKind, Operand, Space, Width};
use crate::lower::Lowerer;
use crate::lower::layout::OCCUPIED;
use crate::lower::program::Playouts;
use crate::lower::value::{Cells, Origin, Value};

#[derive(Clone, Default)]
pub struct Caches {
    pub(super) lines: BTreeMap<usize, LineMasks>,
    pub(super) empties: Option<Empties>,
    pub(super) wanted_lines: BTreeSet<usize>,
    /// For a cell in a register: the cell, the direction and the number of steps that it was reached by.
    pub(super) leaps: BTreeMap<Operand, (Operand, crate::board::Direction, u64)>,
    wants_empties: bool,
    /// Whether the board changes in ways that the caches cannot follow.
    is_forgone: bool,
}

/// The empty cells in no order, and the place of each in that list.
#[derive(Clone, Copy)]
pub struct Empties {
    pub count: Address,
    cells: Address,
    places: Address,
}

impl Lowerer<'_> {
    pub(in crate::lower) fn playouts(&mut self, are_recorded: bool) -> Fallible<Playouts> {
        let span = self.game.play.as_ref().map_or(Span::default(), |play| play.span);
        let (mut run, mut caches) = self.playout_function(are_recorded, Caches::default())?;
        if !caches.is_forgone && (caches.wants_empties || !caches.wanted_lines.is_empty()) {
            for &group in &caches.wanted_lines {
                caches.lines.insert(group, self.line_masks(group, span)?);
            }
            if caches.wants_empties {
                let (width, cells) = (Width::fitting(self.board.nowhere), self.board.nowhere as usize);
                caches.empties = Some(Empties {
                    count: self.cache(1, Width::Word, span)?,
                    cells: self.cache(cells, width, span)?,
                    places: self.cache(cells, width, span)?,
                });
            }
            caches.leaps.clear();
            (run, caches) = self.playout_function(are_recorded, caches)?;
        }
        let prepare = self.function(span, |this, _| {
            this.hooks.caches = Some(caches.clone());
            caches.lines.iter().try_for_each(|(&group, masks)| this.prepare_lines(group, masks, span))?;
            let Some(empties) = caches.empties else { return Ok(()) };
            this.b.store(empties.count, 0);
            let empty = Value::Cells(this.plane(OCCUPIED, Operand::ZERO).complement());
            this.for_each(&empty, &Type::Cell, LoopKind::Writes, span, &mut |this, cell| {
                this.list_empty(empties, cell.word());
                Ok(())
            })
        })?;
        Ok(Playouts { prepare, run })
    }

    /// Room in the state that is no part of the position.
    pub(super) fn cache(&mut self, count: usize, width: Width, span: Span) -> Fallible<Address> {
        let base = self.layout.reserve(1, width.words(count), false, span)?;
        self.hooks.cache_bases.push(base);
        Ok(Address::new(Space::State, base, width))
    }

    pub(in crate::lower) fn forgo_caches(&mut self, span: Span) {
        if let Some(caches) = self.hooks.caches.as_mut().filter(|_| self.hooks.are_on) {
            caches.is_forgone = true;
            self.note(
                span,
                false,
                "many pieces move at once, so playouts keep no list of empty cells and no masks of lines",
            );
        }
    }

    /// Follows `cell` joining or leaving a plane.
    pub(in crate::lower) fn update_caches(&mut self, group: usize, plane: Operand, cell: Operand, joins: bool) {
        let Some(caches) = &self.hooks.caches else { return };
        let (masks, empties) = (caches.lines.get(&group).cloned(), caches.empties.filter(|_| group == OCCUPIED));
        if let Some(masks) = masks {
            self.update_lines(&masks, plane, cell, joins);
        }
        match empties {
            Some(empties) if joins => self.unlist_empty(empties, cell),
            Some(empties) => self.list_empty(empties, cell),
            None => {}
        }
    }

    fn list_empty(&mut self, empties: Empties, cell: Operand) {
        let count = self.b.load(empties.count);
        self.store_at(empties.cells, count, cell);
        self.store_at(empties.places, cell, count);
        let more = self.b.add(count, 1);
        self.b.store(empties.count, more);
    }

    fn unlist_empty(&mut self, empties: Empties, cell: Operand) {
        let (place, count) = (self.load_at(empties.places, cell), self.b.load(empties.count));
        let fewer = self.b.sub(count, 1);
        let last = self.load_at(empties.cells, fewer);
        self.store_at(empties.cells, place, last);
        self.store_at(empties.places, last, place);
        self.b.store(empties.count, fewer);
    }

    /// The list of empty cells, if `cells` is `empty` and the playout keeps one.
    pub(super) fn empties_for(&mut self, cells: &Cells) -> Option<Empties> {
        let is_empty =
            cells.is_complement && cells.origin == Origin::Plane(OCCUPIED, Operand::ZERO) && !self.board.is_endless();
        let caches = self.hooks.caches.as_mut().filter(|_| is_empty)?;
        caches.wants_empties = true;
        caches.empties
    }

    pub(super) fn empty_cell(&mut self, empties: Empties, place: Operand, span: Span) -> Fallible<Operand> {
        let cell = self.load_at(empties.cells, place);
        let (own_place, is_occupied) = (self.b.offset(empties.places, cell), self.is_occupied(cell, span)?);
        self.b.assume_stored(own_place, place);
        let is_free = self.b.not(is_occupied);
        self.b.assume(is_free);
        Ok(cell)
    }
}
