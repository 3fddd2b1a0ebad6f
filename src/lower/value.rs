//! Values while they are being lowered: known, in registers, in memory, or not yet worked out.

use std::rc::Rc;

use crate::board::Shape;
use crate::board::sets::SetOp;
use crate::check::types::Type;
use crate::ir::{Address, Operand, Space};

#[derive(Clone, Debug)]
pub enum Value {
    Word(Operand),
    /// A set of anything but cells, as bits.
    Flags(Operand),
    Range(Operand, Operand),
    Cells(Cells),
    List(List),
    Shape(Rc<Shape>),
}

#[derive(Clone, Debug)]
pub enum List {
    Items(Rc<[Value]>),
    /// Its length, and then a word for each item.
    Stored {
        address: Address,
        item: Type,
        most: usize,
    },
}

/// A set of cells. It is kept in whatever form it arose in, so that asking whether it has one
/// cell need not work out all the others.
#[derive(Clone, Debug)]
pub struct Cells {
    pub form: Form,
    /// Whether it is all the cells that are *not* in `form`. That is how `empty` can be endless.
    pub is_complement: bool,
    /// A bound on the size of `form`.
    pub most: usize,
    pub origin: Origin,
}

#[derive(Clone, Debug)]
pub enum Form {
    Known(Rc<[u64]>),
    /// They need not be different.
    Few(Rc<[Member]>),
    Words(Rc<[Operand]>),
    Stored(Address),
    /// Neither is a complement.
    Combined(SetOp, Rc<(Cells, Cells)>),
}

#[derive(Clone, Copy, Debug)]
pub struct Member {
    /// It may be `nowhere` unless it is present.
    pub cell: Operand,
    pub is_present: Operand,
}

/// What the fast paths need to know of where `form` came from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Origin {
    Other,
    /// It is exactly this plane of this group.
    Plane(usize, Operand),
    /// It lies beyond this cell in this direction.
    Ray(Operand, Operand),
}

/// What a local stands for.
#[derive(Clone, Debug)]
pub enum Binding {
    Value(Value),
    /// In the state, where it outlasts a decision.
    Kept {
        address: Address,
        ty: Type,
        most: usize,
    },
}

impl From<Value> for Binding {
    fn from(value: Value) -> Binding {
        Binding::Value(value)
    }
}

impl From<Operand> for Binding {
    fn from(word: Operand) -> Binding {
        Binding::Value(Value::Word(word))
    }
}

impl Value {
    pub fn is_constant(&self) -> bool {
        match self {
            Value::Word(word) | Value::Flags(word) => word.constant().is_some(),
            Value::Range(low, high) => low.constant().and(high.constant()).is_some(),
            Value::Cells(cells) => matches!(cells.form, Form::Known(_)),
            Value::List(List::Items(items)) => items.iter().all(Value::is_constant),
            Value::List(List::Stored { .. }) => false,
            Value::Shape(_) => true,
        }
    }

    /// The checker guarantees the kind of value in these three.
    pub fn word(&self) -> Operand {
        match self {
            Value::Word(word) | Value::Flags(word) => *word,
            _ => unreachable!("expected a word, found {self:?}"),
        }
    }

    pub fn cells(self) -> Cells {
        match self {
            Value::Cells(cells) => cells,
            _ => unreachable!("expected cells, found {self:?}"),
        }
    }

    pub fn list(self) -> List {
        match self {
            Value::List(list) => list,
            _ => unreachable!("expected a list, found {self:?}"),
        }
    }

    /// `word` as a value of a type that fits in one.
    pub fn of_word(word: Operand, ty: &Type) -> Value {
        if ty.is_scalar() { Value::Word(word) } else { Value::Flags(word) }
    }
}

impl Cells {
    pub fn new(form: Form, most: usize) -> Cells {
        Cells { form, is_complement: false, most, origin: Origin::Other }
    }

    pub fn complement(self) -> Cells {
        Cells { is_complement: !self.is_complement, ..self }
    }

    /// `form` itself, whether or not this is its complement.
    pub fn plain(&self) -> Cells {
        Cells { is_complement: false, ..self.clone() }
    }

    pub fn members(&self) -> Option<&[Member]> {
        match &self.form {
            Form::Few(members) if !self.is_complement => Some(members),
            _ => None,
        }
    }

    /// Whether a change to the state would change it.
    pub fn reads_state(&self) -> bool {
        match &self.form {
            Form::Stored(address) => address.space == Space::State,
            Form::Combined(_, parts) => parts.0.reads_state() || parts.1.reads_state(),
            _ => false,
        }
    }

    /// How many operations are waiting in it.
    pub fn pending(&self) -> usize {
        match &self.form {
            Form::Combined(_, parts) => 1 + parts.0.pending() + parts.1.pending(),
            _ => 0,
        }
    }
}
