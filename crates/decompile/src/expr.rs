//! Expressions as trees. Every value has 64 bits, as in the IR, so wrapping at 16 is an explicit mask.

use crate::code::{FunctionId, Var};
use schrodie_check::VariableId;
use schrodie_ir::{BinaryOp, UnaryOp};
use schrodie_runtime::ErrorCode;
use schrodie_runtime::bits::low_ones;
use std::rc::Rc;

/// Operands that are evaluated in no fixed order always [commute](Effect::commutes_with).
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Expr {
    pub op: Op,
    pub operands: Rc<[Expr]>,
    /// How many nodes it has when it is written out.
    pub size: u32,
    pub effect: Effect,
    /// A bit for each variable that it reads, by its number modulo 64. It makes most searches end at once.
    signature: u64,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Op {
    Const(u64),
    Var(Var),
    /// A variable that a call takes by reference.
    Address(Var),
    /// An array, or the stash of a scalar. The runtime holds both.
    Handle(VariableId),
    Text(Rc<[u8]>),
    Unary(UnaryOp),
    /// A divisor is known not to be 0.
    Binary(BinaryOp),
    Choose,
    /// `&&` and `||`.
    Both,
    Either,
    Check(Check),
    Helper(Helper),
    Call(FunctionId),
}

/// Gives its operand, or fails if that is above `max`.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Check {
    pub name: &'static str,
    pub max: u64,
    pub code: ErrorCode,
    pub cause: &'static str,
}

/// A function of the header.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Helper {
    pub name: Rc<str>,
    pub effect: Effect,
    /// The bits of its result.
    pub width: u32,
}

/// What evaluating something does, apart from reading and writing scalars.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Effect {
    Pure,
    /// It looks at the runtime's state.
    Reads,
    /// It may also fail, with only this error.
    Fails(ErrorCode),
    Acts,
}

impl Effect {
    pub fn and(self, other: Self) -> Self {
        match (self, other) {
            (Self::Pure, other) | (other, Self::Pure) => other,
            (Self::Reads, other) | (other, Self::Reads) => other,
            _ if self == other => self,
            _ => Self::Acts,
        }
    }

    /// Whether no output and no error code depends on which comes first.
    pub fn commutes_with(self, other: Self) -> bool {
        self == Self::Pure || other == Self::Pure || self.and(other) != Self::Acts
    }

    pub fn is_removable(self) -> bool {
        matches!(self, Self::Pure | Self::Reads)
    }
}

impl Expr {
    pub fn new(op: Op, operands: impl Into<Rc<[Expr]>>) -> Self {
        let operands = operands.into();
        let mut effect = match &op {
            Op::Check(check) => Effect::Fails(check.code),
            Op::Helper(helper) => helper.effect,
            Op::Call(_) => Effect::Acts,
            _ => Effect::Pure,
        };
        let mut size = 1u32;
        let mut signature = if let Op::Var(var) = op { bit_of(var) } else { 0 };
        for operand in operands.iter() {
            effect = effect.and(operand.effect);
            size = size.saturating_add(operand.size);
            signature |= operand.signature;
        }
        Self { op, operands, size, effect, signature }
    }

    pub fn helper(name: &str, effect: Effect, width: u32, operands: impl Into<Rc<[Expr]>>) -> Self {
        Self::new(Op::Helper(Helper { name: name.into(), effect, width }), operands)
    }

    /// A helper that is called only for what it does.
    pub fn action(name: &str, operands: impl Into<Rc<[Expr]>>) -> Self {
        Self::helper(name, Effect::Acts, 0, operands)
    }

    pub fn text(bytes: &[u8]) -> Self {
        Op::Text(bytes.into()).into()
    }

    pub fn binary(self, op: BinaryOp, right: impl Into<Expr>) -> Self {
        Self::new(Op::Binary(op), [self, right.into()])
    }

    pub fn wrapped(self, width: u32) -> Self {
        if width == 64 { self } else { self.binary(BinaryOp::And, low_ones(width)) }
    }

    pub fn checked(self, check: Check) -> Self {
        Self::new(Op::Check(check), [self])
    }

    pub fn constant(&self) -> Option<u64> {
        if let Op::Const(value) = self.op { Some(value) } else { None }
    }

    pub fn var(&self) -> Option<Var> {
        if let Op::Var(var) = self.op { Some(var) } else { None }
    }

    pub fn helper_name(&self) -> &str {
        if let Op::Helper(helper) = &self.op { &helper.name } else { "" }
    }

    pub fn as_binary(&self) -> Option<(BinaryOp, &Expr, &Expr)> {
        match (&self.op, &self.operands[..]) {
            (&Op::Binary(op), [left, right]) => Some((op, left, right)),
            _ => None,
        }
    }

    /// The left operand and the constant on the right, if it has this operator.
    pub fn with_constant(&self, wanted: BinaryOp) -> Option<(&Expr, u64)> {
        let (_, left, right) = self.as_binary().filter(|&(op, ..)| op == wanted)?;
        Some((left, right.constant()?))
    }

    pub fn is_pure(&self) -> bool {
        self.effect == Effect::Pure
    }

    /// Visits each node before its operands.
    pub fn walk<'a>(&'a self, visit: &mut impl FnMut(&'a Expr)) {
        visit(self);
        for operand in self.operands.iter() {
            operand.walk(visit);
        }
    }

    pub fn any(&self, test: &impl Fn(&Expr) -> bool) -> bool {
        test(self) || self.operands.iter().any(|operand| operand.any(test))
    }

    pub fn reads(&self, var: Var) -> bool {
        self.signature & bit_of(var) != 0
            && (self.var() == Some(var) || self.operands.iter().any(|operand| operand.reads(var)))
    }

    /// May be too low.
    pub fn variable_count(&self) -> u32 {
        self.signature.count_ones()
    }

    /// With `value` in place of the variable. Adds how often that is to `count`.
    pub fn substitute(&self, var: Var, value: &Expr, count: &mut u32) -> Self {
        self.replace(&mut |part| match part.var() {
            Some(own) if own == var => {
                *count += 1;
                Some(value.clone())
            }
            _ => (part.signature & bit_of(var) == 0).then(|| part.clone()),
        })
    }

    /// Shares what has not changed, since most passes change little.
    pub fn map_operands(&self, mut map: impl FnMut(&Expr) -> Expr) -> Self {
        for (position, old) in self.operands.iter().enumerate() {
            let new = map(old);
            if !Rc::ptr_eq(&new.operands, &old.operands) || new.op != old.op {
                let before = self.operands[..position].iter().cloned();
                let after = self.operands[position + 1..].iter().map(map);
                return Self::new(self.op.clone(), Rc::from_iter(before.chain([new]).chain(after)));
            }
        }
        self.clone()
    }

    /// Replaces each outermost part for which `replacement` has something.
    pub fn replace(&self, replacement: &mut impl FnMut(&Expr) -> Option<Expr>) -> Self {
        replacement(self)
            .unwrap_or_else(|| self.map_operands(|operand| operand.replace(replacement)))
    }

    /// The opposite condition.
    pub fn negated(&self) -> Self {
        use BinaryOp::{Eq, Le, Lt, Ne};
        match (&self.op, &self.operands[..]) {
            (Op::Both, _) => Self::new(Op::Either, self.map_operands(Self::negated).operands),
            (Op::Either, _) => Self::new(Op::Both, self.map_operands(Self::negated).operands),
            (Op::Binary(Eq), [a, b]) => a.clone().binary(Ne, b.clone()),
            (Op::Binary(Ne), [a, b]) => a.clone().binary(Eq, b.clone()),
            (Op::Binary(Lt), [a, b]) => b.clone().binary(Le, a.clone()),
            (Op::Binary(Le), [a, b]) => b.clone().binary(Lt, a.clone()),
            _ => self.clone().binary(Eq, 0),
        }
    }
}

fn bit_of(var: Var) -> u64 {
    1 << (var.as_u32() % 64)
}

impl From<Op> for Expr {
    fn from(op: Op) -> Self {
        thread_local!(static NO_OPERANDS: Rc<[Expr]> = Rc::default());
        Self::new(op, NO_OPERANDS.with(Rc::clone))
    }
}

impl From<u64> for Expr {
    fn from(value: u64) -> Self {
        Op::Const(value).into()
    }
}

impl From<Var> for Expr {
    fn from(var: Var) -> Self {
        Op::Var(var).into()
    }
}

impl Check {
    pub const MINGLE: Self = Self {
        name: "mingleable",
        max: 65535,
        code: ErrorCode::Overflow,
        cause: "an operand of a mingle is above 65535",
    };
    pub const SELECT: Self = Self {
        name: "none_lost",
        max: 0,
        code: ErrorCode::Overflow,
        cause: "a select picked a value of more than 64 bits",
    };
    pub const CLASH: Self = Self {
        name: "at_most_one",
        max: 1,
        code: ErrorCode::ComeFromClash,
        cause: "two COME FROMs or NEXT FROMs fired together",
    };

    /// Of a value that is stored. At 64 bits, it is for the word above the value's own.
    pub fn fit(width: u32) -> Self {
        let (name, max) = match width {
            16 => ("fit16", low_ones(16)),
            32 => ("fit32", low_ones(32)),
            _ => ("no_high_word", 0),
        };
        Self { name, max, code: ErrorCode::TooWide, cause: "a value does not fit in its variable" }
    }

    /// Of the library's arithmetic, where that does not wrap.
    pub fn overflow(width: u32) -> Self {
        Self {
            name: if width == 16 { "checked16" } else { "checked32" },
            max: low_ones(width),
            code: ErrorCode::Unparsable,
            cause: "the result of a library routine does not fit in its variable",
        }
    }

    /// Of how many entries the NEXT stack is about to have.
    pub fn stack(limit: u32) -> Self {
        Self {
            name: "check_depth",
            max: limit.into(),
            code: ErrorCode::StackFull,
            cause: "the NEXT stack is full",
        }
    }
}
