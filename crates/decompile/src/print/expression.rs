//! An expression as C, with a cast only where C's own arithmetic would differ or be undefined.
//!
//! Each part is asked for just the low bits that matter. So in `v1 = (v1 + v2) & 0xffff` the mask
//! goes, since the store drops the rest. Above those bits, the text's value may be anything.

use super::names::Scope;
use super::string_literal;
use crate::code::Code;
use crate::expr::{Effect, Expr, Op};
use schrodie_ir::BinaryOp::{self, *};
use schrodie_ir::UnaryOp;
use schrodie_ir::analysis::bit_length;
use schrodie_runtime::ErrorCode;
use schrodie_runtime::bits::{EVEN_BITS, low_ones};

/// More than all the bits. With only 64, a negative `int` will do, since it converts to them.
const EXACT: u32 = 65;

#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Type {
    Int,
    U32,
    U64,
}

/// How tightly a text binds, loosest first.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Level {
    Choice,
    Logic(bool),
    Comparison,
    Bits(&'static str),
    Sum,
    Product,
    Unary,
}

struct Text {
    text: String,
    level: Level,
    kind: Type,
    /// Of the value that C gives it.
    min: i128,
    max: i128,
}

impl Type {
    fn of_width(width: u32) -> Self {
        [Self::Int, Self::U32, Self::U64][usize::from(width > 16) + usize::from(width > 32)]
    }

    fn range(self) -> (i128, i128) {
        match self {
            Self::Int => (i32::MIN.into(), i32::MAX.into()),
            Self::U32 => (0, u32::MAX.into()),
            Self::U64 => (0, u64::MAX.into()),
        }
    }
}

pub fn type_name(width: u32) -> &'static str {
    ["u16", "u32", "u64"][Type::of_width(width) as usize]
}

impl Text {
    fn atom(text: String, width: u32) -> Self {
        Self {
            text,
            level: Level::Unary,
            kind: Type::of_width(width),
            min: 0,
            max: low_ones(width).into(),
        }
    }

    fn constant(value: u64, is_mask: bool) -> Self {
        let digits = if is_mask && value > 9 { format!("{value:#x}") } else { value.to_string() };
        let is_int = i32::try_from(value).is_ok();
        Self {
            text: if is_int { digits } else { digits + "u" },
            level: Level::Unary,
            kind: if is_int { Type::Int } else { Type::of_width(bit_length(value)) },
            min: value.into(),
            max: value.into(),
        }
    }

    fn truth(text: String, level: Level) -> Self {
        Self { level, ..Self::atom(text, 1) }
    }

    /// In parentheses unless it binds at least so tightly.
    fn within(&self, level: Level) -> String {
        if self.level >= level { self.text.clone() } else { format!("({})", self.text) }
    }

    fn cast(self, width: u32) -> Self {
        let mut cast =
            Self::atom(format!("({}){}", type_name(width), self.within(Level::Unary)), width);
        if self.min >= 0 && self.max <= cast.max {
            (cast.min, cast.max) = (self.min, self.max);
        }
        cast
    }

    /// With the whole range of its type, unless the value is sure to lie in this one.
    fn ranging(text: String, level: Level, kind: Type, (min, max): (i128, i128)) -> Self {
        let (lowest, highest) = kind.range();
        let (min, max) =
            if lowest <= min && max <= highest { (min, max) } else { (lowest, highest) };
        Self { text, level, kind, min, max }
    }
}

fn wider(a: Type, b: Type) -> Type {
    if a > b { a } else { b }
}

pub struct Writer<'a> {
    pub code: &'a Code,
    pub scope: &'a Scope<'a>,
}

impl Writer<'_> {
    /// For a variable or a parameter of this width.
    pub fn value(&self, expr: &Expr, width: u32) -> String {
        // A compiler warns of a constant that wraps with no cast.
        let varies = expr.any(&|part| matches!(part.op, Op::Var(_) | Op::Helper(_) | Op::Call(_)));
        self.write(expr, if varies { width.max(16) } else { EXACT }).text
    }

    pub fn condition(&self, expr: &Expr) -> String {
        self.test(expr).text
    }

    /// An expression that is evaluated only for what it does.
    pub fn effect(&self, expr: &Expr) -> String {
        if let (Op::Helper(helper), "assign", [place @ .., value]) =
            (&expr.op, expr.helper_name(), &expr.operands[..])
        {
            // C may look for the element before it evaluates the value.
            if value.effect.commutes_with(Effect::Fails(ErrorCode::BadSubscript)) {
                return format!(
                    "at({}) = {}",
                    self.arguments(place),
                    self.value(value, helper.width)
                );
            }
            return format!("store({})", self.arguments(&expr.operands));
        }
        let text = self.write(expr, 64);
        let is_call = matches!(expr.op, Op::Call(_) | Op::Check(_) | Op::Helper(_))
            && expr.helper_name() != "at";
        if is_call { text.text } else { format!("(void){}", text.within(Level::Unary)) }
    }

    fn arguments(&self, operands: &[Expr]) -> String {
        Vec::from_iter(operands.iter().map(|operand| self.value(operand, 64))).join(", ")
    }

    fn call(&self, name: &str, operands: &[Expr], width: u32) -> Text {
        Text::atom(format!("{name}({})", self.arguments(operands)), width)
    }

    fn test(&self, expr: &Expr) -> Text {
        let text = self.write(expr, EXACT);
        // Compilers take these for slips where a condition should be.
        let is_suspect = matches!(expr.op, Op::Choose | Op::Binary(Mul | Shl));
        if text.max <= 1 && !is_suspect {
            text
        } else {
            Text::truth(format!("{} != 0", text.within(Level::Sum)), Level::Comparison)
        }
    }

    fn write(&self, expr: &Expr, bits: u32) -> Text {
        let operands = &expr.operands[..];
        let inner_bits = if bits <= 32 { bits } else { EXACT };
        match &expr.op {
            &Op::Const(value) => Text::constant(value, value > u32::MAX.into() && value % 10 != 0),
            &Op::Var(var) => {
                Text::atom(self.scope.value_of(var), self.code.variables.all[var].width)
            }
            &Op::Address(var) => Text::atom(self.scope.address_of(var), 64),
            Op::Handle(id) => Text::atom(self.scope.handle(*id).into(), 64),
            Op::Text(bytes) => Text::atom(string_literal(bytes), 64),
            Op::Unary(op) => {
                self.call(op.name(), operands, if *op == UnaryOp::Reverse { 64 } else { 7 })
            }
            &Op::Binary(op) => self.binary(op, expr, bits, inner_bits),
            Op::Choose => {
                let [a, b] = [1, 2].map(|position| self.write(&operands[position], inner_bits));
                let [condition, if_so, if_not] =
                    [&self.test(&operands[0]), &a, &b].map(|it| it.within(Level::Comparison));
                let range = (a.min.min(b.min), a.max.max(b.max));
                Text::ranging(
                    format!("{condition} ? {if_so} : {if_not}"),
                    Level::Choice,
                    wider(a.kind, b.kind),
                    range,
                )
            }
            Op::Both | Op::Either => {
                let level = Level::Logic(expr.op == Op::Both);
                let sides = operands.iter().map(|operand| self.test(operand));
                let sides = sides.map(|it| {
                    if it.level == level { it.text } else { it.within(Level::Comparison) }
                });
                Text::truth(
                    Vec::from_iter(sides).join(if expr.op == Op::Both { " && " } else { " || " }),
                    level,
                )
            }
            Op::Check(check) => self.call(check.name, operands, bit_length(check.max).max(1)),
            Op::Helper(helper) => {
                let serves_any_width = matches!(&*helper.name, "divide" | "modulo" | "retrieve");
                self.call(&helper.name, operands, if serves_any_width { 64 } else { helper.width })
            }
            &Op::Call(callee) => {
                let interface = &self.code.interfaces[callee];
                let width_of = |&var| self.code.variables.all[var].width;
                let widths = interface.parameters.iter().chain(&interface.references).map(width_of);
                let arguments =
                    operands.iter().zip(widths).map(|(it, width)| self.value(it, width));
                let text = format!(
                    "{}({})",
                    self.scope.function(callee),
                    Vec::from_iter(arguments).join(", ")
                );
                Text::atom(text, interface.result.as_ref().map_or(32, width_of))
            }
        }
    }

    fn binary(&self, op: BinaryOp, expr: &Expr, bits: u32, inner_bits: u32) -> Text {
        let [a, b] = [&expr.operands[0], &expr.operands[1]];
        if let Some(operands) = self.as_mingle(expr) {
            return self.call("mingle", &operands, 64);
        }
        match (op, b.constant()) {
            (Eq | Ne | Lt | Le, _) => self.comparison(op, a, b),
            (Add | Sub | Mul | Shl, _) => self.arithmetic(op, a, b, bits, inner_bits),
            (And, Some(mask)) if bits <= 64 && mask.trailing_ones() >= bits => self.write(a, bits),
            (And, Some(mask @ (0xffff | 0xffff_ffff))) => {
                let text = self.write(a, mask.count_ones());
                if text.min >= 0 && text.max <= mask.into() {
                    text
                } else {
                    text.cast(mask.count_ones())
                }
            }
            (Xor, Some(1)) if self.code.variables.facts_of(a).max <= 1 => {
                self.comparison(Eq, a, &0.into())
            }
            (Xor, Some(mask))
                if mask.trailing_ones() >= bits.min(64)
                    && self.code.variables.facts_of(a).max > 1 =>
            {
                let text = self.write(a, inner_bits);
                let text = if bits > 32 && text.kind != Type::U64 { text.cast(64) } else { text };
                Text::ranging(
                    format!("~{}", text.within(Level::Unary)),
                    Level::Unary,
                    text.kind,
                    (-1 - text.max, -1 - text.min),
                )
            }
            (And | Or | Xor, mask) => {
                let needed = mask.filter(|_| op == And).map(bit_length).filter(|&it| it <= 32);
                let a = self.write(a, inner_bits.min(needed.unwrap_or(EXACT)));
                let b = mask
                    .map_or_else(|| self.write(b, inner_bits), |mask| Text::constant(mask, true));
                let kind = wider(a.kind, b.kind);
                let range = match op {
                    And if b.min >= 0 => (0, b.max),
                    _ if a.min < 0 || b.min < 0 => kind.range(),
                    _ => (0, low_ones(bit_length((a.max | b.max) as u64)).into()),
                };
                Self::of_bits(op, &a, &b, kind, range)
            }
            (Shr, _) => {
                let count = self.count(b);
                let a = self.write(a, EXACT);
                let a = if count.max >= 32 && a.kind != Type::U64 { a.cast(64) } else { a };
                Self::of_bits(op, &a, &count, a.kind, (0, a.max >> count.min))
            }
            (Div | Rem, _) => {
                let [a, b] = [a, b].map(|operand| self.write(operand, EXACT));
                let text = format!(
                    "{} {} {}",
                    a.within(Level::Product),
                    symbol(op),
                    b.within(Level::Unary)
                );
                Text::ranging(text, Level::Product, wider(a.kind, b.kind), (0, a.max))
            }
            (Gather | Scatter, mask) => {
                let mask =
                    mask.map_or_else(|| self.value(b, 64), |mask| Text::constant(mask, true).text);
                let name = if op == Gather { "select_bits" } else { "spread_bits" };
                Text::atom(format!("{name}({}, {mask})", self.value(a, 64)), 64)
            }
            _ => self.call(op.name(), &expr.operands, if op == Rotate32 { 32 } else { 64 }),
        }
    }

    fn of_bits(op: BinaryOp, a: &Text, b: &Text, kind: Type, range: (i128, i128)) -> Text {
        let level = Level::Bits(symbol(op));
        // C's precedence among these surprises people, so all but a chain of one operator is bracketed.
        let left = if a.level == level { a.text.clone() } else { a.within(Level::Unary) };
        Text::ranging(
            format!("{left} {} {}", symbol(op), b.within(Level::Unary)),
            level,
            kind,
            range,
        )
    }

    /// That of a shift, which the IR takes modulo 64.
    fn count(&self, count: &Expr) -> Text {
        let text = self.write(count, EXACT);
        if text.max < 64 { text } else { self.write(&count.clone().binary(And, 63), EXACT) }
    }

    fn arithmetic(&self, op: BinaryOp, a: &Expr, b: &Expr, bits: u32, inner_bits: u32) -> Text {
        let mut a = self.write(a, inner_bits);
        let b = if op == Shl { self.count(b) } else { self.write(b, inner_bits) };
        let range = match op {
            Add => (a.min + b.min, a.max + b.max),
            Sub => (a.min - b.max, a.max - b.min),
            Shl if a.min < 0 => (i128::MIN, i128::MAX),
            Shl => (a.min, a.max << b.max),
            _ => {
                let ends =
                    [a.min, a.max].map(|x| [b.min, b.max].map(|y| x.saturating_mul(y))).concat();
                (
                    ends.iter().fold(0, |least, &it| it.min(least)),
                    ends.iter().fold(0, |most, &it| it.max(most)),
                )
            }
        };
        let mut kind = if op == Shl { a.kind } else { wider(a.kind, b.kind) };
        let fits = |kind: Type| kind.range().0 <= range.0 && range.1 <= kind.range().1;
        let is_right = |kind: Type| match kind {
            Type::U64 => true,
            _ if op == Shl && b.max >= 32 => false,
            Type::U32 => fits(kind) || bits <= 32,
            Type::Int => fits(kind) && (range.0 >= 0 || bits < EXACT),
        };
        if !is_right(kind) {
            a = a.cast(if is_right(Type::U32) { 32 } else { 64 });
            kind = a.kind;
        }
        let (level, right_level) = match op {
            Shl => return Self::of_bits(op, &a, &b, kind, range),
            Mul => (Level::Product, Level::Unary),
            _ => (Level::Sum, Level::Product),
        };
        Text::ranging(
            format!("{} {} {}", a.within(level), symbol(op), b.within(right_level)),
            level,
            kind,
            range,
        )
    }

    fn comparison(&self, op: BinaryOp, a: &Expr, b: &Expr) -> Text {
        let [left, right] = [a, b].map(|operand| self.write(operand, EXACT));
        if b.constant() == Some(0) && left.max <= 1 && matches!(op, Eq | Ne) {
            let test = self.test(a);
            return if op == Ne {
                test
            } else {
                Text::truth(format!("!{}", test.within(Level::Unary)), Level::Comparison)
            };
        }
        let [left, right] = [left, right].map(|text| text.within(Level::Sum));
        let text = match a.constant() {
            Some(_) => format!("{right} {} {left}", symbol(op).replace('<', ">")),
            None => format!("{left} {} {right}", symbol(op)),
        };
        Text::truth(text, Level::Comparison)
    }

    /// The operands, if it deals one value out to the odd bits and another to the even ones.
    fn as_mingle(&self, expr: &Expr) -> Option<[Expr; 2]> {
        let spread = |half: &Expr, lane: u64| {
            let (source, mask) = half.with_constant(Scatter)?;
            let is_lane = mask != 0 && mask == lane & low_ones(bit_length(mask));
            let fits = self.code.variables.facts_of(source).max <= low_ones(mask.count_ones());
            is_lane.then(|| {
                if fits { source.clone() } else { source.clone().wrapped(mask.count_ones()) }
            })
        };
        match expr.as_binary()? {
            (Or, odd, even) => Some([spread(odd, !EVEN_BITS)?, spread(even, EVEN_BITS)?]),
            _ if let Some(odd) = spread(expr, !EVEN_BITS) => Some([odd, 0.into()]),
            _ => Some([0.into(), spread(expr, EVEN_BITS)?]),
        }
    }
}

fn symbol(op: BinaryOp) -> &'static str {
    op.symbol().expect("C has this operator")
}
