//! Draws a legal move, each with the same chance, mostly without listing them.
//!
//! Every legal move has exactly one place in a box whose sides are bounds on the arguments. A
//! place is drawn until it holds a legal move. After some misses the moves are listed instead.

use super::caches::Empties;
use crate::board::sets::SetOp;
use crate::check::tree::{Clause, Expr, ExprKind, Gather, STOP};
use crate::check::types::Type;
use crate::diagnostic::{Fallible, Span};
use crate::ir::builder::{Builder, Variable};
use crate::ir::word::Binary;
use crate::ir::{ARGUMENTS, Address, Inst, Label, LoopKind, Operand, Space, Width};
use crate::lower::Lowerer;
use crate::lower::automaton::{Exits, Offer, Playout};
use crate::lower::moves::{Choice, WEIGHTS};
use crate::lower::value::{Binding, Cells, Origin, Value};
use crate::syntax::ast::Operator;

const MOST_MISSES: u64 = 64;
/// One random word is shared out among the arguments, so the box has to be far smaller than it.
const LARGEST_BOX: usize = 1 << 26;

/// One side of the box.
enum Side {
    /// The values do not depend on other arguments, so they are worked out once.
    Counted(Value, Operand),
    Empties(Empties, Operand),
    /// There are at most so many.
    Bounded(usize),
    /// They lie along several directions, with at most so many along each.
    Rays(usize),
}

/// Where the drawn move of one verb goes.
struct Target {
    label: Label,
    arguments: Vec<Variable>,
}

/// The size of a verb's box, and its sides.
type VerbBox = (Operand, Vec<Side>);

impl<'a> Lowerer<'a> {
    pub(in crate::lower) fn draw_move(&mut self, offer: &Offer<'a>, exits: Exits, playout: Playout) -> Fallible<()> {
        let plan = self.plan(offer)?;
        if let (Some([(weight, sides)]), [choice]) = (plan.as_deref(), &offer.choices[..])
            && let [side @ (Side::Counted(..) | Side::Empties(..))] = &sides[..]
            && self.is_plain(offer, choice)
            && offer.stop.is_none()
        {
            self.note(offer.span, true, "a random move is picked straight from the set");
            let any = self.b.ne(*weight, 0);
            self.b.guard(any, exits.no_move);
            let (mut fraction, missed) = (self.random(playout), exits.no_move);
            let value = self.pick(side, &choice.verb.arguments[0], &mut fraction, missed)?;
            return self.play_drawn(choice, &[value], exits, playout);
        }
        let new_target = |this: &mut Self, count| Target {
            label: this.b.label(),
            arguments: (0..count).map(|_| this.b.variable()).collect(),
        };
        let (targets, stop): (Vec<Target>, _) = (
            offer.choices.iter().map(|choice| new_target(self, choice.verb.arguments.len())).collect(),
            self.b.label(),
        );
        if let Some(plan) = plan {
            self.note(offer.span, true, "random moves are drawn until one is legal, without listing them");
            self.draw_from_box(offer, &plan, &targets, (stop, exits.no_move), playout)?;
        }
        self.draw_from_list(offer, &targets, (stop, exits.no_move), playout)?;
        if self.b.enter(stop) {
            self.begin_move(playout, |_| Ok(STOP.into()))?;
            self.b.jump(exits.stopped);
        }
        for (choice, target) in offer.choices.iter().zip(targets) {
            if self.b.enter(target.label) {
                let arguments: Vec<Operand> = target.arguments.iter().map(|&argument| self.b.get(argument)).collect();
                self.play_drawn(choice, &arguments, exits, playout)?;
            }
        }
        Ok(())
    }

    fn play_drawn(
        &mut self,
        choice: &Choice<'a>,
        arguments: &[Operand],
        exits: Exits,
        playout: Playout,
    ) -> Fallible<()> {
        choice.verb.arguments.iter().zip(arguments).for_each(|(argument, &value)| self.bind(argument.local, value));
        self.begin_move(playout, |this| this.encode(choice.verb))?;
        self.play(choice, arguments, exits.done)
    }

    /// Whether every value of the arguments makes a legal move.
    fn is_plain(&self, offer: &Offer<'a>, choice: &Choice<'a>) -> bool {
        let is_filtered = offer.filters.iter().any(|filter| filter.nodes.contains_key(&offer.site));
        let has_numbers = self.game.verbs[choice.verb.signature].arguments.contains(&Type::Number);
        choice.conditions.iter().all(Vec::is_empty) && choice.verb.weight.is_none() && !is_filtered && !has_numbers
    }

    /// Whether there is a move, for a decision that only picks from one set.
    pub(in crate::lower) fn any_plain_move(&mut self, offer: &Offer<'a>) -> Fallible<Option<Operand>> {
        match &offer.choices[..] {
            [choice] if self.is_hooked() && choice.verb.arguments.len() == 1 && self.is_plain(offer, choice) => {
                let values = self.domain(&choice.verb.arguments[0])?;
                self.any(&values, offer.span).map(Some)
            }
            _ => Ok(None),
        }
    }

    /// The next word of a Weyl sequence, scrambled by one wide multiplication (the wyrand generator).
    fn random(&mut self, playout: Playout) -> Operand {
        let last = self.b.get(playout.random);
        let next = self.b.add(last, 0xa076_1d64_78bd_642f_u64);
        self.b.set(playout.random, next);
        let mixed = self.b.xor(next, 0xe703_7ed1_a0b4_28db_u64);
        let (high, low) = (self.b.binary(Binary::MultiplyHigh, next, mixed), self.b.mul(next, mixed));
        self.b.xor(high, low)
    }

    /// The next digit of a random `fraction`, to base `count`.
    fn digit(&mut self, fraction: &mut Operand, count: impl Into<Operand> + Copy) -> Operand {
        let digit = self.b.binary(Binary::MultiplyHigh, *fraction, count);
        *fraction = self.b.mul(*fraction, count);
        digit
    }

    fn plan(&mut self, offer: &Offer<'a>) -> Fallible<Option<Vec<VerbBox>>> {
        if !self.is_hooked()
            || offer.choices.is_empty()
            || offer.choices.iter().any(|choice| choice.verb.weight.is_some())
        {
            return Ok(None);
        }
        let mut plan = Vec::new();
        for choice in &offer.choices {
            let (mut weight, mut sides, mut largest) = (self.is_offered(choice)?, Vec::new(), 1usize);
            for level in 0..choice.verb.arguments.len() {
                let (side, most) = self.side(choice, level)?;
                let size = match side {
                    Side::Counted(_, count) | Side::Empties(_, count) => count,
                    _ => most.into(),
                };
                (weight, largest) = (self.b.mul(weight, size), largest.saturating_mul(most));
                sides.push(side);
            }
            if largest > LARGEST_BOX {
                self.note(
                    offer.span,
                    false,
                    "the arguments have too many values to guess among, so a random move takes listing them all",
                );
                return Ok(None);
            }
            plan.push((weight, sides));
        }
        Ok(Some(plan))
    }

    /// Whether the conditions that need no argument hold.
    fn is_offered(&mut self, choice: &Choice<'a>) -> Fallible<Operand> {
        if choice.conditions[0].is_empty() {
            return Ok(Operand::ONE);
        }
        let (is_offered, refused) = (self.b.variable(), self.b.label());
        self.b.set(is_offered, false);
        self.conditions(choice, 0, refused)?;
        self.b.set(is_offered, true);
        self.b.enter(refused);
        Ok(self.b.get(is_offered))
    }

    /// Lowers something for the sake of what is known about it, with the first `level` arguments
    /// unknown. Also gives whether its code could stop the game.
    fn rehearse<T>(
        &mut self,
        choice: &Choice<'a>,
        level: usize,
        lower: impl FnOnce(&mut Self) -> Fallible<T>,
    ) -> Fallible<(T, bool)> {
        let (result, builder) = self.apart(Builder::new(None), |this| {
            for argument in &choice.verb.arguments[..level] {
                let unknown = this.b.opaque(ARGUMENTS[0]);
                this.bind(argument.local, unknown);
            }
            lower(this)
        })?;
        let can_fail = builder
            .finish()
            .blocks
            .iter()
            .flat_map(|block| &block.insts)
            .any(|inst| matches!(inst, Inst::Check { .. } | Inst::Call { .. }));
        Ok((result, can_fail && !self.board.is_endless()))
    }

    fn side(&mut self, choice: &Choice<'a>, level: usize) -> Fallible<(Side, usize)> {
        let (argument, span) = (&choice.verb.arguments[level], choice.verb.arguments[level].values.span);
        let (most, can_fail) =
            self.rehearse(choice, level, |this| this.domain(argument).map(|values| this.most_items(&values)))?;
        let is_independent =
            choice.verb.arguments[..level].iter().all(|earlier| !argument.values.locals.contains(&earlier.local));
        // Listing would not always get this far, so working it out early must not be able to fail.
        if is_independent && (!can_fail || level == 0 && choice.conditions[0].is_empty()) {
            let mut values = self.domain(argument)?;
            if let Value::Cells(cells) = &values {
                if let Some(empties) = self.empties_for(cells) {
                    self.note(span, true, "playouts keep a list of the empty cells");
                    return Ok((Side::Empties(empties, self.b.load(empties.count)), most));
                }
                values = Value::Cells(self.evaluated(cells, span)?);
            }
            return Ok((Side::Counted(values.clone(), self.count(&values, span)?), most));
        }
        let (rays, _) = self.rehearse(choice, level, |this| {
            let unknown = this.b.opaque(ARGUMENTS[1]);
            this.one_ray(&argument.values, &mut |_, _| unknown)
        })?;
        Ok(match rays {
            Some((cells, ways))
                if self.note(span, true, "a random direction is tried, and the others are not worked out") =>
            {
                (Side::Rays(cells.most), ways * cells.most)
            }
            _ => (Side::Bounded(most), most),
        })
    }

    /// The part of `values` that lies in the direction that `choose` picks among so many, if
    /// `values` is a union over directions of sets that each keep to their own.
    fn one_ray(
        &mut self,
        values: &'a Expr,
        choose: &mut dyn FnMut(&mut Self, usize) -> Operand,
    ) -> Fallible<Option<(Cells, usize)>> {
        match &*values.kind {
            ExprKind::Define(index, arguments) if !self.game.defines[*index].is_recursive && values.ty.is_cells() => {
                let parameters = arguments
                    .iter()
                    .map(|argument| self.expr(argument).map(Binding::Value))
                    .collect::<Fallible<_>>()?;
                self.inlined(self.site(values), parameters, values.span, |this| {
                    this.one_ray(&this.game.defines[*index].body, choose)
                })
            }
            ExprKind::Binary(operator @ (Operator::Both | Operator::Minus), left, right) if values.ty.is_cells() => {
                let Some((cells, ways)) = self.one_ray(left, choose)? else { return Ok(None) };
                let (op, other) =
                    (if *operator == Operator::Both { SetOp::Common } else { SetOp::Without }, self.cells(right)?);
                Ok(Some((self.combine(op, cells, other, values.span)?, ways)))
            }
            ExprKind::Gather(Gather::Union, clauses, body)
                if values.ty.is_cells() && self.board.shape.periods == [None; 2] =>
            {
                let [Clause { local, values: ways, filter: None, .. }] = &clauses[..] else { return Ok(None) };
                if ways.ty != Type::set_of(Type::Direction) || !self.is_static(ways) {
                    return Ok(None);
                }
                let ways = self.expr(ways)?;
                let count = self.most_items(&ways);
                let rank = choose(self, count);
                let way = self.nth(&ways, rank, values.span)?.word();
                let way = self.b.opaque(way);
                self.bind(*local, way);
                let cells = self.cells(body)?;
                // Registers are numbered in order, so a start with a lower one does not depend on the way.
                let is_own_ray = matches!(cells.origin, Origin::Ray(start, own) if own == way && (start < way || start.constant().is_some()));
                Ok((is_own_ray && !cells.is_complement && ways.is_constant()).then_some((cells, count)))
            }
            _ => Ok(None),
        }
    }

    /// Draws a place along one side, and gives the value there. Goes to `missed` if there is none.
    fn pick(&mut self, side: &Side, argument: &'a Clause, fraction: &mut Operand, missed: Label) -> Fallible<Operand> {
        let span = argument.values.span;
        let (values, most) = match *side {
            Side::Empties(empties, count) => {
                let place = self.digit(fraction, count);
                return self.empty_cell(empties, place, span);
            }
            Side::Counted(ref values, count) => {
                let rank = self.digit(fraction, count);
                return Ok(self.nth(values, rank, span)?.word());
            }
            Side::Bounded(most) => (self.domain(argument)?, most),
            Side::Rays(most) => {
                let ray = self.one_ray(&argument.values, &mut |this, ways| this.digit(fraction, ways))?;
                (Value::Cells(ray.map_or_else(|| self.no_cells(), |(cells, _)| cells)), most)
            }
        };
        let rank = self.digit(fraction, most);
        self.value_at(values, rank, most, missed, span)
    }

    fn value_at(
        &mut self,
        mut values: Value,
        rank: Operand,
        most: usize,
        missed: Label,
        span: Span,
    ) -> Fallible<Operand> {
        if let Value::Cells(cells) = &values {
            if let Some(members) = cells.members().filter(|members| members.len() <= most) {
                let (mut cell, mut is_present) = (self.board.nowhere.into(), Operand::ZERO);
                for (index, member) in self.distinct(members).into_iter().enumerate() {
                    let is_this = self.b.eq(rank, index);
                    (cell, is_present) = (
                        self.b.select(is_this, member.cell, cell),
                        self.b.select(is_this, member.is_present, is_present),
                    );
                }
                self.b.guard(is_present, missed);
                return Ok(cell);
            }
            values = Value::Cells(self.evaluated(cells, span)?);
        }
        let count = self.count(&values, span)?;
        let exists = self.b.below(rank, count);
        Ok(if self.b.guard(exists, missed) { self.nth(&values, rank, span)?.word() } else { Operand::ZERO })
    }

    /// Goes to a target, or goes on here after too many misses.
    fn draw_from_box(
        &mut self,
        offer: &Offer<'a>,
        plan: &[(Operand, Vec<Side>)],
        targets: &[Target],
        (stop, no_move): (Label, Label),
        playout: Playout,
    ) -> Fallible<()> {
        let moves = self.b.fold(Binary::Add, plan.iter().map(|(weight, _)| *weight));
        let (may_have, total, tries) =
            (self.b.ne(moves, 0), self.b.add(moves, offer.stop.is_some()), self.b.variable());
        self.b.guard(may_have, no_move);
        // Listing costs about as much as trying every place once.
        let allowed = self.b.min(total, MOST_MISSES);
        self.b.set(tries, allowed);
        self.repeat(LoopKind::Reads, offer.span, &mut |this, gave_up| {
            let (missed, mut fraction) = (this.b.label(), this.random(playout));
            let (place, mut end) = (
                if plan.len() > 1 || offer.stop.is_some() { this.digit(&mut fraction, total) } else { Operand::ZERO },
                Operand::ZERO,
            );
            for (index, ((choice, (weight, sides)), target)) in offer.choices.iter().zip(plan).zip(targets).enumerate()
            {
                end = this.b.add(end, *weight);
                let (is_this, other) = (
                    if index + 1 == plan.len() && offer.stop.is_none() {
                        Operand::ONE
                    } else {
                        this.b.below(place, end)
                    },
                    this.b.label(),
                );
                if this.b.guard(is_this, other) {
                    this.try_place(offer, choice, sides, target, fraction, missed)?;
                }
                this.b.enter(other);
            }
            if let Some(filters) = offer.stop {
                let any = this.any_move(offer)?;
                this.b.guard(any, no_move);
                this.pass_filters(offer, STOP.into(), filters, missed);
                this.b.jump(stop);
            }
            this.b.enter(missed);
            let left = this.b.get(tries);
            let (fewer, goes_on) = (this.b.sub(left, 1), this.b.ne(left, 1));
            this.b.set(tries, fewer);
            this.b.guard(goes_on, gave_up);
            Ok(())
        })
    }

    fn try_place(
        &mut self,
        offer: &Offer<'a>,
        choice: &Choice<'a>,
        sides: &[Side],
        target: &Target,
        mut fraction: Operand,
        missed: Label,
    ) -> Fallible<()> {
        for (level, (side, argument)) in sides.iter().zip(&choice.verb.arguments).enumerate() {
            let value = self.pick(side, argument, &mut fraction, missed)?;
            self.bind(argument.local, value);
            self.b.set(target.arguments[level], value);
            if !self.conditions(choice, level + 1, missed)? {
                return Ok(());
            }
        }
        let chosen = self.encode(choice.verb)?;
        self.pass_filters(offer, chosen, usize::MAX, missed);
        self.b.jump(target.label);
        Ok(())
    }

    fn draw_from_list(
        &mut self,
        offer: &Offer<'a>,
        targets: &[Target],
        (stop, no_move): (Label, Label),
        playout: Playout,
    ) -> Fallible<()> {
        if !self.b.is_reachable() {
            return Ok(());
        }
        let (list, fault) = (self.list_function(offer)?, self.too_deep(offer.span));
        let count = self.b.call(list, [Operand::ZERO; 2], fault);
        let any = self.b.ne(count, 0);
        self.b.guard(any, no_move);
        let mut fraction = self.random(playout);
        let index = if offer.decision.is_chance {
            self.weighted_index(count, fraction, offer.span)?
        } else {
            self.digit(&mut fraction, count)
        };
        let chosen = self.load_at(Address::new(Space::Scratch, 0, Width::Word), index);
        for (choice, target) in offer.choices.iter().zip(targets) {
            let (is_this, other) = (self.has_verb(chosen, choice.verb.signature), self.b.label());
            self.b.guard(is_this, other);
            for (&variable, value) in target.arguments.iter().zip(self.decode(choice.verb, chosen)) {
                self.b.set(variable, value);
            }
            self.b.jump(target.label);
            self.b.enter(other);
        }
        self.b.jump(if offer.stop.is_some() { stop } else { no_move });
        Ok(())
    }

    /// The index of a listed roll, drawn by its weight.
    fn weighted_index(&mut self, count: Operand, mut fraction: Operand, span: Span) -> Fallible<Operand> {
        let (weights, total, index) =
            (Address::new(Space::Scratch, WEIGHTS, Width::Word), self.b.variable(), self.b.variable());
        self.b.set(total, 0);
        self.b.set(index, 0);
        self.for_numbers(Operand::ZERO, count, LoopKind::Reads, span, &mut |this, place| {
            let (so_far, weight) = (this.b.get(total), this.load_at(weights, place));
            let end = this.b.add(so_far, weight);
            this.store_at(weights, place, end);
            this.b.set(total, end);
            Ok(())
        })?;
        let total = self.b.get(total);
        let drawn = self.digit(&mut fraction, total);
        self.for_numbers(Operand::ZERO, count, LoopKind::Reads, span, &mut |this, place| {
            let (so_far, end) = (this.b.get(index), this.load_at(weights, place));
            let is_past = this.b.le(end, drawn);
            let next = this.b.add(so_far, is_past);
            this.b.set(index, next);
            Ok(())
        })?;
        Ok(self.b.get(index))
    }
}
