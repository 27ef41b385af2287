//! What a checked statement does.
//!
//! The interpreter and the lowering match on these with no catch-all arm, so a new statement does
//! not compile until both know it. A few exist only before desugaring, or only after it.

use crate::{StatementId, VariableId};
use schrodie_runtime::{Numerals, Operation, Operator, Tape, TrapKind, Turn};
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
    /// Gives the statements of a shape their label. Shapes are numbered from 0.
    Create {
        shape: usize,
        label: Expr,
    },
    /// A statement with the shape of some `CREATE`'s template. It is desugared to a `CallCreated`.
    Created {
        shape: usize,
        operands: Vec<CreatedOperand>,
    },

    // Only desugaring makes the rest.
    /// Starts a `WHILE`: reinstates `armed`, and makes a woven thread at `start`.
    Weave {
        start: StatementId,
        armed: StatementId,
    },
    /// A step of a `WHILE` that ends its turn at another.
    Jump(StatementId),
    /// Does `enter`, a `NEXT` to its shape's label, and `leave` when it is resumed to.
    CallCreated {
        shape: usize,
        enter: Box<Data>,
        leave: Box<Data>,
    },
}

pub struct CreatedOperand {
    /// The variable through which the statement's routine sees the operand.
    pub variable: VariableId,
    /// `None` for a whole array, which the routine cannot use.
    pub value: Option<Expr>,
}

/// An operation that only touches variables and I/O. It fails, or else the statement finishes.
#[derive(Clone, Debug)]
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

    // Only desugaring makes the rest.
    Steps(Vec<Data>),
    /// Evaluates an expression only for what that does.
    Evaluate(Expr),
    /// Sets the hidden variable that says what a scalar stands for, even if that is ignored.
    Overload {
        meaning: VariableId,
        number: u64,
    },
    /// Does the steps of the `overloaded` scalar's meaning, whose number is in `meaning`. Does
    /// `otherwise` if that is 0, or if those very steps are under way.
    Follow {
        overloaded: usize,
        meaning: VariableId,
        access: Access,
        otherwise: Box<Data>,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Access {
    Read,
    Store,
}

/// A scalar or a box, or an element if it has subscripts.
#[derive(Clone, Debug)]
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

#[derive(Clone, Debug)]
pub enum Output {
    Number(Expr),
    Text(VariableId),
}

#[derive(Clone, Debug)]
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
    /// An operator of another base, or of overloading.
    Operate(Operator, Box<Expr>, Box<Expr>),
    /// The value of an expression after some steps. It is never an operand.
    After(Box<Data>, Box<Expr>),
}

impl Expr {
    pub fn constant(value: u64, width: u32) -> Self {
        Self { kind: ExprKind::Constant(value.into()), width }
    }

    /// `scalar/meaning`, which overloads the scalar.
    pub fn slat(scalar: Self, meaning: Self, base: u8) -> Self {
        let operator = Operator { operation: Operation::Slat, base, is_wide: false };
        let width = scalar.width;
        Self { kind: ExprKind::Operate(operator, scalar.into(), meaning.into()), width }
    }

    /// The scalar that this expression overloads, if it is a slat.
    pub fn slatted(&self) -> Option<VariableId> {
        match &self.kind {
            ExprKind::Operate(Operator { operation: Operation::Slat, .. }, scalar, _)
                if let ExprKind::Scalar(variable) = scalar.kind =>
            {
                Some(variable)
            }
            _ => None,
        }
    }

    pub fn operands_mut(&mut self) -> impl DoubleEndedIterator<Item = &mut Expr> {
        let (first, second): (&mut [Expr], Option<&mut Expr>) = match &mut self.kind {
            ExprKind::Constant(_) | ExprKind::Scalar(_) | ExprKind::Cat(_) => (&mut [], None),
            ExprKind::Element(_, subscripts) => (subscripts, None),
            ExprKind::Unary(_, operand) | ExprKind::After(_, operand) => (&mut [], Some(operand)),
            ExprKind::Mingle(left, right)
            | ExprKind::Select(left, right)
            | ExprKind::Operate(_, left, right) => (std::slice::from_mut(left), Some(right)),
        };
        first.iter_mut().chain(second)
    }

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

impl Part<'_> {
    /// The variable that it reads or stores to, if it is one, or an element of one.
    pub fn variable(self) -> Option<VariableId> {
        match self {
            Self::Expr(Expr { kind, .. }) => match *kind {
                ExprKind::Scalar(id) | ExprKind::Element(id, _) | ExprKind::Cat(id) => Some(id),
                _ => None,
            },
            Self::Place(place) => Some(place.variable),
        }
    }
}

impl Op {
    /// Every variable that it names, with repeats.
    pub fn variables(&self) -> Vec<VariableId> {
        let mut variables = Vec::new();
        let steps = match self {
            Self::Data(data) => data.steps(),
            Self::Control(_) => &[],
        };
        for step in steps {
            match step {
                Data::Dimension(array, _) => variables.push(*array),
                Data::Turn { to, from, .. } => variables.extend([to, from]),
                Data::Stash(list)
                | Data::Retrieve(list)
                | Data::Ignore(list)
                | Data::Remember(list)
                | Data::Entangle(list) => variables.extend(list),
                Data::ReadOut { items, .. } => {
                    variables.extend(items.iter().filter_map(|item| match item {
                        Output::Text(array) => Some(array),
                        Output::Number(_) => None,
                    }));
                }
                Data::WriteIn { items, .. } => {
                    variables.extend(items.iter().filter_map(|item| match item {
                        Input::Text(array) => Some(array),
                        Input::Number(_) => None,
                    }));
                }
                _ => {}
            }
        }
        self.walk(&mut |part| variables.extend(part.variable()));
        variables
    }

    /// Visits every expression and every place that is stored to, each before its own parts.
    pub fn walk<'a>(&'a self, visit: &mut dyn FnMut(Part<'a>)) {
        match self {
            Self::Control(Control::Created { operands, .. }) => {
                for value in operands.iter().filter_map(|operand| operand.value.as_ref()) {
                    value.walk(visit);
                }
            }
            Self::Control(Control::CallCreated { enter, .. }) => enter.walk(visit),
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
    /// The statements that a `NEXT` may go to.
    pub fn callees(&self) -> impl Iterator<Item = StatementId> {
        let (single, arms) = match self {
            Self::Next(callee) => (Some(*callee), &[][..]),
            Self::ThornNext(arms) => (None, &arms[..]),
            _ => (None, &[][..]),
        };
        single.into_iter().chain(arms.iter().map(|&(_, callee)| callee))
    }

    /// Its count, or its computed label.
    pub fn operand(&self) -> Option<&Expr> {
        match self {
            Self::Forget(count) | Self::Resume { count, .. } => Some(count),
            Self::Create { label, .. } => Some(label),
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
            | Self::Created { .. }
            | Self::CallCreated { .. }
            | Self::Jump(_) => None,
        }
    }
}

impl Data {
    /// Its steps, or else itself.
    pub fn steps(&self) -> &[Data] {
        match self {
            Self::Steps(steps) => steps,
            _ => std::slice::from_ref(self),
        }
    }

    pub fn walk<'a>(&'a self, visit: &mut dyn FnMut(Part<'a>)) {
        match self {
            Self::Steps(steps) => {
                for step in steps {
                    step.walk(visit);
                }
            }
            Self::Evaluate(value) => value.walk(visit),
            Self::Follow { otherwise, .. } => otherwise.walk(visit),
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
            | Self::Overload { .. }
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
    /// The scalars, arrays and boxes that it reads, with repeats.
    pub fn variables(&self) -> Vec<VariableId> {
        let mut variables = Vec::new();
        self.walk(&mut |part| variables.extend(part.variable()));
        variables
    }

    pub fn walk<'a>(&'a self, visit: &mut dyn FnMut(Part<'a>)) {
        visit(Part::Expr(self));
        match &self.kind {
            ExprKind::Constant(_) | ExprKind::Scalar(_) | ExprKind::Cat(_) => {}
            ExprKind::Element(_, subscripts) => {
                for subscript in subscripts {
                    subscript.walk(visit);
                }
            }
            ExprKind::Unary(_, operand) => operand.walk(visit),
            ExprKind::After(steps, value) => {
                steps.walk(visit);
                value.walk(visit);
            }
            ExprKind::Mingle(left, right)
            | ExprKind::Select(left, right)
            | ExprKind::Operate(_, left, right) => {
                left.walk(visit);
                right.walk(visit);
            }
        }
    }
}
