//! Instructions and exits.

use crate::{BlockId, FrameId, LookupId, SlotId, TrapId, Value, VariableId, floats};
use schrodie_runtime::RuntimeCall;
use schrodie_runtime::bits;
use std::slice;

pub const MAX_ARGUMENTS: usize = 5;

macro_rules! operators {
    ($name:ident { $($(#[$doc:meta])* $variant:ident = $text:literal,)* }) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum $name { $($(#[$doc])* $variant,)* }

        impl $name {
            pub const ALL: &[Self] = &[$(Self::$variant,)*];

            pub fn name(self) -> &'static str {
                match self { $(Self::$variant => $text,)* }
            }
        }
    };
}

operators!(UnaryOp {
    Reverse = "reverse",
    Popcount = "popcount",
    /// Of all 64 bits.
    LeadingZeros = "leading_zeros",
    TrailingZeros = "trailing_zeros",
    /// A float of the bundled library and its flag, as [`floats`] describes.
    FloatRoot = "float_root",
    /// The float nearest to the signed integer in the low 32 bits.
    ToFloat = "to_float",
});

operators!(BinaryOp {
    And = "and",
    Or = "or",
    Xor = "xor",
    Add = "add",
    Sub = "sub",
    Mul = "mul",
    /// By zero, 0.
    Div = "div",
    /// By zero, the dividend.
    Rem = "rem",
    /// The count of a shift is taken modulo 64.
    Shl = "shl",
    Shr = "shr",
    /// To the right. The first takes only the low 32 bits, and gives no others.
    Rotate32 = "rotate32",
    Rotate64 = "rotate64",
    Min = "min",
    Max = "max",
    Eq = "eq",
    Ne = "ne",
    Lt = "lt",
    Le = "le",
    /// Packs the bits that a mask picks: INTERCAL's select.
    Gather = "gather",
    /// Deals the low bits out to the ones of a mask, which is a constant.
    Scatter = "scatter",
    /// These give a float of the bundled library and its flag, as [`floats`] describes.
    FloatAdd = "float_add",
    FloatSub = "float_sub",
    FloatMul = "float_mul",
    FloatDiv = "float_div",
});

impl UnaryOp {
    pub fn apply(self, value: u64) -> u64 {
        match self {
            Self::Reverse => value.reverse_bits(),
            Self::Popcount => value.count_ones().into(),
            Self::LeadingZeros => value.leading_zeros().into(),
            Self::TrailingZeros => value.trailing_zeros().into(),
            Self::FloatRoot => floats::root(value),
            Self::ToFloat => floats::of_integer(value),
        }
    }
}

impl BinaryOp {
    pub fn apply(self, a: u64, b: u64) -> u64 {
        match self {
            Self::And => a & b,
            Self::Or => a | b,
            Self::Xor => a ^ b,
            Self::Add => a.wrapping_add(b),
            Self::Sub => a.wrapping_sub(b),
            Self::Mul => a.wrapping_mul(b),
            Self::Div => a.checked_div(b).unwrap_or(0),
            Self::Rem => a.checked_rem(b).unwrap_or(a),
            Self::Shl => a << (b % 64),
            Self::Shr => a >> (b % 64),
            Self::Rotate32 => (a as u32).rotate_right(b as u32).into(),
            Self::Rotate64 => a.rotate_right(b as u32),
            Self::Min => a.min(b),
            Self::Max => a.max(b),
            Self::Eq => (a == b).into(),
            Self::Ne => (a != b).into(),
            Self::Lt => (a < b).into(),
            Self::Le => (a <= b).into(),
            Self::Gather => bits::select(a, b),
            Self::Scatter => bits::deposit(a, b),
            Self::FloatAdd => floats::apply(|a, b| a + b, a, b),
            Self::FloatSub => floats::apply(|a, b| a - b, a, b),
            Self::FloatMul => floats::apply(|a, b| a * b, a, b),
            Self::FloatDiv => floats::apply(|a, b| a / b, a, b),
        }
    }

    /// As C writes it, if C has it.
    pub fn symbol(self) -> Option<&'static str> {
        Some(match self {
            Self::And => "&",
            Self::Or => "|",
            Self::Xor => "^",
            Self::Add => "+",
            Self::Sub => "-",
            Self::Mul => "*",
            Self::Div => "/",
            Self::Rem => "%",
            Self::Shl => "<<",
            Self::Shr => ">>",
            Self::Eq => "==",
            Self::Ne => "!=",
            Self::Lt => "<",
            Self::Le => "<=",
            _ => return None,
        })
    }

    pub fn is_commutative(self) -> bool {
        use BinaryOp::{Add, And, Eq, Max, Min, Mul, Ne, Or, Xor};
        matches!(self, And | Or | Xor | Add | Mul | Min | Max | Eq | Ne)
    }

    pub fn is_float(self) -> bool {
        matches!(self, Self::FloatAdd | Self::FloatSub | Self::FloatMul | Self::FloatDiv)
    }

    /// Whether it takes many cycles, or many instructions.
    pub fn is_slow(self) -> bool {
        self.is_float() || matches!(self, Self::Div | Self::Rem | Self::Gather | Self::Scatter)
    }

    pub fn is_comparison(self) -> bool {
        matches!(self, Self::Eq | Self::Ne | Self::Lt | Self::Le)
    }
}

/// An element of an array, whose index has been checked.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Element {
    pub array: VariableId,
    pub base: Value,
    pub index: Value,
}

/// A word of a frame, and the variable whose stash it stands in for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Local {
    pub variable: VariableId,
    pub position: u32,
}

/// A condition is any value, and holds if it is not 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Inst {
    Const(u64),
    Get(SlotId),
    Set(SlotId, Value),
    Unary(UnaryOp, Value),
    Binary(BinaryOp, Value, Value),
    /// The second operand if the first holds, else the third.
    Choose(Value, Value, Value),
    /// The table's result for those bits of the operand that it reads.
    Lookup(LookupId, Value),
    /// Stops the program if the first operand holds. The second goes into the message.
    FailIf(Value, TrapId, Value),
    /// Only the first [`RuntimeCall::arity`] arguments count.
    Call(RuntimeCall, [Value; MAX_ARGUMENTS]),
    Load(Element),
    Store(Element, Value),
    /// Makes room on a variable's stash for one entry, beyond this many that are held in slots.
    MakeRoom(VariableId, u8),
    /// Pushes onto a variable's stash, which has room.
    Push(VariableId, Value),
    /// Pops a variable's stash, or fails with E436.
    Pop(VariableId),
    /// A word that belongs to the newest frame, or to the program if there is none. Pushing a frame
    /// gives a new set of them, and popping it brings the old set back.
    GetLocal(Local),
    SetLocal(Local, Value),
    FrameCount,
    PushFrame(FrameId),
    /// Drops this many frames, which exist.
    DropFrames(Value),
    /// Pops a frame, which exists, and gives its id.
    PopFrame,
}

impl Inst {
    pub fn call(runtime_call: RuntimeCall, arguments: &[Value]) -> Self {
        let mut padded = [Value::from_u32(0); MAX_ARGUMENTS];
        padded[..arguments.len()].copy_from_slice(arguments);
        Self::Call(runtime_call, padded)
    }

    pub fn map_operands(mut self, mut map: impl FnMut(Value) -> Value) -> Self {
        match &mut self {
            Self::Set(_, a)
            | Self::Unary(_, a)
            | Self::Lookup(_, a)
            | Self::Push(_, a)
            | Self::SetLocal(_, a)
            | Self::DropFrames(a) => *a = map(*a),
            Self::Binary(_, a, b)
            | Self::FailIf(a, _, b)
            | Self::Load(Element { base: a, index: b, .. }) => {
                *a = map(*a);
                *b = map(*b);
            }
            Self::Choose(a, b, c) | Self::Store(Element { base: a, index: b, .. }, c) => {
                *a = map(*a);
                *b = map(*b);
                *c = map(*c);
            }
            Self::Call(runtime_call, arguments) => {
                for argument in &mut arguments[..runtime_call.arity()] {
                    *argument = map(*argument);
                }
            }
            Self::Const(_) | Self::Get(_) | Self::MakeRoom(..) | Self::Pop(_) => {}
            Self::GetLocal(_) | Self::FrameCount | Self::PushFrame(_) | Self::PopFrame => {}
        }
        self
    }

    pub fn for_each_operand(self, mut visit: impl FnMut(Value)) {
        self.map_operands(|operand| {
            visit(operand);
            operand
        });
    }

    /// Whether its value depends on its operands alone.
    pub fn is_pure(&self) -> bool {
        matches!(
            self,
            Self::Const(_)
                | Self::Unary(..)
                | Self::Binary(..)
                | Self::Choose(..)
                | Self::Lookup(..)
        )
    }

    /// Whether it must stay even if its value is not used.
    pub fn has_effect(&self) -> bool {
        !self.is_pure()
            && !matches!(
                self,
                Self::Get(_)
                    | Self::Load(_)
                    | Self::GetLocal(_)
                    | Self::FrameCount
                    | Self::Call(RuntimeCall::Elements | RuntimeCall::Extent, _)
            )
    }

    pub fn has_value(&self) -> bool {
        !self.has_effect() || matches!(self, Self::Call(..) | Self::Pop(_) | Self::PopFrame)
    }

    /// The scalar whose stash it works on.
    pub fn stashed_variable(&self) -> Option<VariableId> {
        match *self {
            Self::MakeRoom(variable, _) | Self::Push(variable, _) | Self::Pop(variable) => {
                Some(variable)
            }
            _ => None,
        }
    }

    pub fn can_fail(&self) -> bool {
        match self {
            Self::Call(runtime_call, _) => runtime_call.can_fail(),
            _ => matches!(self, Self::FailIf(..) | Self::MakeRoom(..) | Self::Pop(_)),
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Exit {
    #[default]
    Halt,
    Fail(TrapId, Value),
    Jump(BlockId),
    /// To the first block if the condition holds, else to the second.
    Branch(Value, [BlockId; 2]),
    /// To the block at this index, or to the last if the index is past it.
    Switch(Value, Vec<BlockId>),
    /// Goes to the first block, and pushes an entry that resumes at the second. The entry counts
    /// toward the limit only if `limited`.
    Next {
        blocks: [BlockId; 2],
        limited: bool,
    },
    /// A count of 0 fails if `strict`, and otherwise goes to `on_zero`.
    Resume {
        count: Value,
        strict: bool,
        on_zero: Option<BlockId>,
    },
    Forget(Value, BlockId),
}

impl Exit {
    /// The blocks that it names. Those of a `Resume` are named by the `Next`s.
    pub fn targets(&self) -> &[BlockId] {
        match self {
            Self::Halt | Self::Fail(..) => &[],
            Self::Jump(target) | Self::Forget(_, target) => slice::from_ref(target),
            Self::Branch(_, blocks) | Self::Next { blocks, .. } => blocks,
            Self::Switch(_, blocks) => blocks,
            Self::Resume { on_zero, .. } => on_zero.as_slice(),
        }
    }

    pub fn targets_mut(&mut self) -> &mut [BlockId] {
        match self {
            Self::Halt | Self::Fail(..) => &mut [],
            Self::Jump(target) | Self::Forget(_, target) => slice::from_mut(target),
            Self::Branch(_, blocks) | Self::Next { blocks, .. } => blocks,
            Self::Switch(_, blocks) => blocks,
            Self::Resume { on_zero, .. } => on_zero.as_mut_slice(),
        }
    }

    /// Makes each edge to `old` go to `new`.
    pub fn retarget(&mut self, old: BlockId, new: BlockId) {
        for target in self.targets_mut().iter_mut().filter(|target| **target == old) {
            *target = new;
        }
    }

    pub fn operand(&self) -> Option<Value> {
        match *self {
            Self::Halt | Self::Jump(_) | Self::Next { .. } => None,
            Self::Fail(_, value) | Self::Branch(value, _) | Self::Switch(value, _) => Some(value),
            Self::Resume { count, .. } | Self::Forget(count, _) => Some(count),
        }
    }

    pub fn map_operand(&mut self, map: impl FnOnce(Value) -> Value) {
        match self {
            Self::Halt | Self::Jump(_) | Self::Next { .. } => {}
            Self::Fail(_, value) | Self::Branch(value, _) | Self::Switch(value, _) => {
                *value = map(*value)
            }
            Self::Resume { count, .. } | Self::Forget(count, _) => *count = map(*count),
        }
    }

    pub fn uses_next_stack(&self) -> bool {
        matches!(self, Self::Next { .. } | Self::Resume { .. } | Self::Forget(..))
    }
}
