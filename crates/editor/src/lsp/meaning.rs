//! An expression in ordinary operators, as the optimizer's algebra leaves it.

use cranelift_entity::EntityRef;
use schrodie_check::{ExpressionChecker, Program, Rules, StatementId, VariableId};
use schrodie_ir::{BinaryOp, Block, Inst, Ir, Value};
use schrodie_runtime::bits::EVEN_BITS;
use schrodie_runtime::printable;
use schrodie_syntax::VariableKind;
use schrodie_syntax::ast::{self, ExprKind, Name};

/// A value that is used twice is written twice, so the text could be exponentially long.
const MAX_OPERATORS: usize = 60;

/// `None` if the expression has an error, has 128 bits, or means nothing that fits on a few lines.
pub fn meaning(program: &Program, statement: StatementId, expr: &ast::Expr) -> Option<String> {
    let (mut expr, mut leaves) = (expr.clone(), Vec::new());
    name_leaves(&mut expr, program, &mut leaves);
    let mut variables = Vec::new();
    let mut variable_id = |name| {
        let known = variables.iter().position(|&other| other == name);
        VariableId::new(known.unwrap_or_else(|| {
            variables.push(name);
            variables.len() - 1
        }))
    };
    let (rules, mut errors) = (Rules::of(program.unit_of(statement).dialect), Vec::new());
    let checked = ExpressionChecker { rules, variable_id: &mut variable_id, errors: &mut errors }
        .expression(&expr);
    if !errors.is_empty() || checked.width > 64 {
        return None;
    }
    let mut ir = schrodie_lower::lower_expression(&Program::of_variables(&variables), &checked);
    for slot in ir.slots.values_mut() {
        if let Some(variable) = variables.iter().find(|variable| variable.to_string() == slot.name)
        {
            slot.name = leaves[usize::from(variable.number) - 1].clone();
        }
    }
    schrodie_opt::simplify_expressions(&mut ir);
    let block = &ir.blocks[Ir::ENTRY];
    let Some((_, &Inst::Set(_, value))) = block.iter().next_back() else {
        return None;
    };
    Writer { ir: &ir, block, operators_left: MAX_OPERATORS }.whole(value)
}

/// Replaces each variable, element and box by a scalar of its width, numbered by its text.
fn name_leaves(expr: &mut ast::Expr, program: &Program, texts: &mut Vec<String>) {
    let (name, subscripts) = match &mut expr.kind {
        ExprKind::Variable(name) => (*name, None),
        ExprKind::Element(name, _) => (*name, Some(name.span.at_end().to(expr.span))),
        ExprKind::Group(inner) | ExprKind::Unary(_, inner) => {
            return name_leaves(inner, program, texts);
        }
        ExprKind::Mingle(left, right) | ExprKind::Select(left, right) => {
            return [left, right]
                .into_iter()
                .for_each(|operand| name_leaves(operand, program, texts));
        }
        ExprKind::Constant { .. } | ExprKind::TooDeep => return,
    };
    let plain = format!("{}{}", name.kind.sigil(), name.number.unwrap_or_default());
    let text = subscripts.map_or(plain.clone(), |span| {
        format!("({plain} {})", printable(program.sources.text(span).trim()))
    });
    let position = texts.iter().position(|other| *other == text).unwrap_or(texts.len());
    texts.extend((position == texts.len()).then_some(text));
    let kind = VariableKind::ALL
        .into_iter()
        .find(|kind| kind.is_scalar() && kind.width() == name.kind.width())
        .unwrap_or(name.kind);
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
            Inst::Binary(op, a, b) => match symbol(op) {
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

fn symbol(op: BinaryOp) -> Option<&'static str> {
    Some(match op {
        BinaryOp::And => "&",
        BinaryOp::Or => "|",
        BinaryOp::Xor => "^",
        BinaryOp::Add => "+",
        BinaryOp::Sub => "-",
        BinaryOp::Mul => "*",
        BinaryOp::Div => "/",
        BinaryOp::Rem => "%",
        BinaryOp::Shl => "<<",
        BinaryOp::Shr => ">>",
        BinaryOp::Eq => "==",
        BinaryOp::Ne => "!=",
        BinaryOp::Lt => "<",
        BinaryOp::Le => "<=",
        BinaryOp::Gather | BinaryOp::Scatter => return None,
    })
}
