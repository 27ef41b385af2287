//! What a checked statement does.
//!
//! The interpreter and the lowering match on these with no catch-all arm, so a new statement does
//! not compile until both know it.

use crate::{StatementId, VariableId};
use schrodie_runtime::{Numerals, Tape, TrapKind, Turn};
use schrodie_syntax::{Gerund, UnaryOp};

/// Operands are evaluated in the order written here. A count or subscript of more than 64 bits is
/// taken as the largest 64-bit one.
pub enum Op {
    Control(Control),
    Data(Data),
}

/// An operation that decides what runs, now or later.
pub enum Control {
    /// E000, with the reason why the body does not parse.
    Unparsable(Box<str>),
    /// An error in the bundled library, with the variable whose value its message shows.
    Fail(TrapKind, VariableId),
    Next(StatementId),
    /// Goes to the first target whose cat remains.
    ThornNext(Vec<(VariableId, StatementId)>),
    Forget(Expr),
    /// If `strict`, a count of 0 or of more than the stack holds is an error.
    Resume {
        count: Expr,
        strict: bool,
    },
    Abstain(Option<Expr>, Target),
    Reinstate(Target),
    /// `COME FROM`, or `NEXT FROM` if it `pushes`.
    ComeFrom {
        trigger: Trigger,
        pushes: bool,
    },
    GiveUp,
    TryAgain,
    GoBack,
    GoAhead,
    /// Starts a `WHILE`: reinstates `armed`, and makes a woven thread at `start`.
    Weave {
        start: StatementId,
        armed: StatementId,
    },
    /// A step of a `WHILE` that ends its turn at another.
    Jump(StatementId),
}

/// An operation that only touches variables and I/O. It fails, or else the statement finishes.
pub enum Data {
    Nothing,
    /// Each value in turn, then its place's subscripts. A chain has several.
    Assign(Vec<(Expr, Place)>),
    Dimension(VariableId, Vec<Expr>),
    /// Gives an array of the bundled library one element, outside the program's budget.
    Buffer(VariableId),
    Turn {
        to: VariableId,
        from: VariableId,
        turn: Turn,
    },
    Stash(Vec<VariableId>),
    Retrieve(Vec<VariableId>),
    Ignore(Vec<VariableId>),
    Remember(Vec<VariableId>),
    ReadOut {
        items: Vec<Output>,
        numerals: Numerals,
        tape: Tape,
    },
    WriteIn {
        items: Vec<Input>,
        width: u32,
        tape: Tape,
    },
    Entangle(Vec<VariableId>),
    /// Calls one of the program's imports, with numbers and whole arrays. The result is cut to fit.
    CallC {
        import: usize,
        arguments: Vec<Output>,
        result: Option<Place>,
    },
}

/// A scalar or a box, or an element if it has subscripts.
pub struct Place {
    pub variable: VariableId,
    pub subscripts: Vec<Expr>,
}

pub enum Target {
    Statement(StatementId),
    /// Statements of the same unit. No gerund is listed twice.
    Gerunds(Vec<Gerund>),
}

/// What makes a `COME FROM` or `NEXT FROM` take control.
pub enum Trigger {
    Fixed(Target),
    Computed(Expr),
}

pub enum Output {
    Number(Expr),
    Text(VariableId),
}

pub enum Input {
    Number(Place),
    Text(VariableId),
}

/// An expression whose value always fits in `width` bits: 16, 32, 64 or 128.
#[derive(Clone, Debug)]
pub struct Expr {
    pub kind: ExprKind,
    pub width: u32,
}

#[derive(Clone, Debug)]
pub enum ExprKind {
    Constant(u128),
    Scalar(VariableId),
    Element(VariableId, Vec<Expr>),
    Cat(VariableId),
    Unary(UnaryOp, Box<Expr>),
    /// E533 if an operand does not fit in half the width.
    Mingle(Box<Expr>, Box<Expr>),
    /// E533 if the result does not fit in 64 bits.
    Select(Box<Expr>, Box<Expr>),
}

impl Expr {
    pub fn as_constant(&self) -> Option<u128> {
        match self.kind {
            ExprKind::Constant(value) => Some(value),
            _ => None,
        }
    }
}

/// What [`Op::walk`] comes across.
#[derive(Clone, Copy)]
pub enum Part<'a> {
    Expr(&'a Expr),
    Place(&'a Place),
}

impl Op {
    /// Visits every expression and every place that is stored to, each before its own parts.
    pub fn walk<'a>(&'a self, visit: &mut dyn FnMut(Part<'a>)) {
        match self {
            Self::Control(control) => {
                if let Some(operand) = control.operand() {
                    operand.walk(visit);
                }
            }
            Self::Data(data) => data.walk(visit),
        }
    }
}

impl Control {
    fn operand(&self) -> Option<&Expr> {
        match self {
            Self::Forget(count) | Self::Resume { count, .. } => Some(count),
            Self::Abstain(count, _) => count.as_ref(),
            Self::ComeFrom { trigger: Trigger::Computed(label), .. } => Some(label),
            Self::ComeFrom { trigger: Trigger::Fixed(_), .. }
            | Self::Unparsable(_)
            | Self::Fail(..)
            | Self::Next(_)
            | Self::ThornNext(_)
            | Self::Reinstate(_)
            | Self::GiveUp
            | Self::TryAgain
            | Self::GoBack
            | Self::GoAhead
            | Self::Weave { .. }
            | Self::Jump(_) => None,
        }
    }
}

impl Data {
    fn walk<'a>(&'a self, visit: &mut dyn FnMut(Part<'a>)) {
        match self {
            Self::Assign(stores) => {
                for (value, place) in stores {
                    value.walk(visit);
                    place.walk(visit);
                }
            }
            Self::Dimension(_, extents) => {
                for extent in extents {
                    extent.walk(visit);
                }
            }
            Self::ReadOut { items, .. } => Output::walk_all(items, visit),
            Self::CallC { arguments, result, .. } => {
                Output::walk_all(arguments, visit);
                if let Some(place) = result {
                    place.walk(visit);
                }
            }
            Self::WriteIn { items, .. } => {
                for item in items {
                    if let Input::Number(place) = item {
                        place.walk(visit);
                    }
                }
            }
            Self::Nothing
            | Self::Buffer(_)
            | Self::Turn { .. }
            | Self::Stash(_)
            | Self::Retrieve(_)
            | Self::Ignore(_)
            | Self::Remember(_)
            | Self::Entangle(_) => {}
        }
    }
}

impl Output {
    fn walk_all<'a>(items: &'a [Self], visit: &mut dyn FnMut(Part<'a>)) {
        for item in items {
            if let Self::Number(value) = item {
                value.walk(visit);
            }
        }
    }
}

impl Place {
    fn walk<'a>(&'a self, visit: &mut dyn FnMut(Part<'a>)) {
        visit(Part::Place(self));
        for subscript in &self.subscripts {
            subscript.walk(visit);
        }
    }
}

impl Expr {
    fn walk<'a>(&'a self, visit: &mut dyn FnMut(Part<'a>)) {
        visit(Part::Expr(self));
        match &self.kind {
            ExprKind::Constant(_) | ExprKind::Scalar(_) | ExprKind::Cat(_) => {}
            ExprKind::Element(_, subscripts) => {
                for subscript in subscripts {
                    subscript.walk(visit);
                }
            }
            ExprKind::Unary(_, operand) => operand.walk(visit),
            ExprKind::Mingle(left, right) | ExprKind::Select(left, right) => {
                left.walk(visit);
                right.walk(visit);
            }
        }
    }
}
