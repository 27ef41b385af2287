//! An expression by itself: its width, its value, and its meaning in ordinary operators, as the
//! optimizer's algebra leaves it.

use crate::Outcome;
use schrodie_check::{self as checked, Expr, ExpressionChecker, Program, Rules, VariableId};
use schrodie_desugar::{Desugared, desugar};
use schrodie_interp::Interpreter;
use schrodie_ir::{BinaryOp, Block, Inst, Ir, Value};
use schrodie_runtime::bits::EVEN_BITS;
use schrodie_runtime::{Buffers, Failure, Settings, printable};
use schrodie_syntax::ast::{self, ExprKind, Name};
use schrodie_syntax::{Dialect, Variable, VariableKind};

/// A value that is used twice is written twice, so the text could be exponentially long.
const MAX_OPERATORS: usize = 60;

pub struct Formula {
    expr: Expr,
    /// What it reads: each variable, element or box as it is written, and the scalar for it.
    leaves: Vec<(String, Variable)>,
}

impl Formula {
    /// `text` is what the expression's spans point into.
    pub fn new(expr: &ast::Expr, text: &str, dialect: Dialect) -> Outcome<Self> {
        let mut expr = expr.clone();
        let mut leaves = Vec::new();
        name_leaves(&mut expr, text, &mut leaves);
        let mut errors = Vec::new();
        let mut checker = ExpressionChecker {
            rules: Rules::of(dialect),
            base: 2,
            variable_id: &mut |name| VariableId::from_u32(u32::from(name.number) - 1),
            errors: &mut errors,
        };
        let expr = checker.expression(&expr);
        match errors.into_iter().next() {
            Some(error) => Err(error.into()),
            None => Ok(Self { expr, leaves }),
        }
    }

    pub fn width(&self) -> u32 {
        self.expr.width
    }

    /// The text and the width of each variable, element and box that it reads.
    pub fn unknowns(&self) -> impl Iterator<Item = (&str, u32)> {
        self.leaves.iter().map(|(text, scalar)| (text.as_str(), scalar.kind.width()))
    }

    fn program(&self) -> Desugared {
        let scalars: Vec<_> = self.leaves.iter().map(|&(_, scalar)| scalar).collect();
        desugar(Program::of_variables(&scalars))
    }

    /// Its value, given one that fits for each of the [`Self::unknowns`].
    pub fn value(&self, values: &[u64]) -> Result<u128, Option<Box<Failure>>> {
        let program = self.program();
        let mut interpreter =
            Interpreter::new(&program, Buffers::default(), Settings::with_seed(0));
        for (variable, &value) in program.variables.keys().zip(values) {
            interpreter.set_scalar(variable, value);
        }
        interpreter.evaluate(&self.expr)
    }

    /// The meaning, given some values. Those of masks are always used. The others are used if that
    /// makes it shorter, and leaves something to mean.
    pub fn meaning_with(&self, values: &[Option<u64>]) -> Option<String> {
        let mut in_data = Vec::new();
        data_variables(&self.expr, &mut in_data);
        let with_masks = self.with_values(values, &in_data).meaning();
        let with_all = values.contains(&None).then(|| self.with_values(values, &[]).meaning());
        with_masks.into_iter().chain(with_all.flatten()).min_by_key(String::len)
    }

    fn with_values(&self, values: &[Option<u64>], kept: &[VariableId]) -> Self {
        let mut expr = self.expr.clone();
        let mut pending = vec![&mut expr];
        while let Some(part) = pending.pop() {
            if let checked::ExprKind::Scalar(id) = part.kind
                && let Some(value) = values[id.as_u32() as usize].filter(|_| !kept.contains(&id))
            {
                part.kind = checked::ExprKind::Constant(value.into());
            }
            pending.extend(part.operands_mut());
        }
        Self { expr, leaves: self.leaves.clone() }
    }

    /// `None` if it has 128 bits, or means nothing that fits on a few lines.
    pub fn meaning(&self) -> Option<String> {
        if self.width() > 64 {
            return None;
        }
        let mut ir = schrodie_lower::lower_expression(&self.program(), &self.expr);
        for slot in ir.slots.values_mut() {
            if let Some((text, _)) = self.leaves.iter().find(|leaf| leaf.1.to_string() == slot.name)
            {
                slot.name = if text.contains(' ') { format!("({text})") } else { text.clone() };
            }
        }
        schrodie_opt::simplify_expressions(&mut ir);
        let block = &ir.blocks[Ir::ENTRY];
        let Some((_, &Inst::Set(_, value))) = block.iter().next_back() else {
            return None;
        };
        Writer { ir: &ir, block, operators_left: MAX_OPERATORS }.whole(value)
    }
}

/// The variables that are read outside the mask of a select.
fn data_variables(expr: &Expr, found: &mut Vec<VariableId>) {
    match &expr.kind {
        checked::ExprKind::Select(inner, _) | checked::ExprKind::Unary(_, inner) => {
            data_variables(inner, found)
        }
        checked::ExprKind::Mingle(left, right) => {
            data_variables(left, found);
            data_variables(right, found);
        }
        _ => found.extend(expr.variables()),
    }
}

/// Replaces each variable, element and box by a scalar of its width, numbered by its text.
fn name_leaves(expr: &mut ast::Expr, source: &str, leaves: &mut Vec<(String, Variable)>) {
    let (name, subscripts) = match &mut expr.kind {
        ExprKind::Variable(name) => (*name, None),
        ExprKind::Element(name, subscripts) => {
            (*name, subscripts.last().map(|last| name.span.at_end().to(last.span)))
        }
        ExprKind::Group(inner) | ExprKind::Unary(_, inner) => {
            return name_leaves(inner, source, leaves);
        }
        ExprKind::Mingle(left, right)
        | ExprKind::Select(left, right)
        | ExprKind::Slat(left, right) => {
            name_leaves(left, source, leaves);
            return name_leaves(right, source, leaves);
        }
        ExprKind::Constant { .. } | ExprKind::TooDeep => return,
    };
    // The checker is left to reject a number that is out of range.
    let Some(number @ 1..=65535) = name.number else { return };
    let mut text = format!("{}{number}", name.kind.sigil());
    if let Some(span) = subscripts {
        text += &format!(" {}", printable(source[span.range()].trim()));
    }
    let mut scalars = VariableKind::ALL.into_iter().filter(|kind| kind.is_scalar());
    let kind = scalars.find(|kind| kind.width() == name.kind.width()).unwrap_or(name.kind);
    let position = leaves.iter().position(|leaf| leaf.0 == text).unwrap_or_else(|| {
        leaves.push((text, Variable { kind, number: (leaves.len() + 1) as u16 }));
        leaves.len() - 1
    });
    expr.kind =
        ExprKind::Variable(Name { kind, number: Some(position as u64 + 1), span: name.span });
}

struct Writer<'a> {
    ir: &'a Ir,
    block: &'a Block,
    operators_left: usize,
}

impl Writer<'_> {
    fn whole(&mut self, value: Value) -> Option<String> {
        self.write(value).map(|(text, _)| text)
    }

    fn operand(&mut self, value: Value) -> Option<String> {
        self.write(value)
            .map(|(text, is_compound)| if is_compound { format!("({text})") } else { text })
    }

    /// The text, and whether it needs parentheses as an operand.
    fn write(&mut self, value: Value) -> Option<(String, bool)> {
        self.operators_left = self.operators_left.checked_sub(1)?;
        let text = match self.block[value] {
            Inst::Const(number @ ..=999) => number.to_string(),
            Inst::Const(number) => format!("{number:#x}"),
            Inst::Get(slot) => self.ir.slots[slot].name.clone(),
            Inst::Unary(op, a) => format!("{}({})", op.name(), self.whole(a)?),
            Inst::Choose(condition, a, b) => {
                return Some((
                    format!(
                        "{} ? {} : {}",
                        self.whole(condition)?,
                        self.operand(a)?,
                        self.operand(b)?
                    ),
                    true,
                ));
            }
            Inst::Binary(BinaryOp::Or, odd, even)
                if let Some((a, b)) =
                    self.spread(odd, !EVEN_BITS).zip(self.spread(even, EVEN_BITS)) =>
            {
                format!("interleave({}, {})", self.whole(a)?, self.whole(b)?)
            }
            Inst::Binary(op, a, b) => match op.symbol() {
                Some(symbol) => {
                    return Some((
                        format!("{} {symbol} {}", self.operand(a)?, self.operand(b)?),
                        true,
                    ));
                }
                None => format!("{}({}, {})", op.name(), self.whole(a)?, self.whole(b)?),
            },
            _ => return None,
        };
        Some((text, false))
    }

    /// The value that is dealt out to the low end of `lane`.
    fn spread(&self, value: Value, lane: u64) -> Option<Value> {
        let Inst::Binary(BinaryOp::Scatter, source, mask) = self.block[value] else {
            return None;
        };
        let mask = self.block.as_constant(mask)?;
        (mask == lane & u64::MAX >> mask.leading_zeros()).then_some(source)
    }
}
