//! Watch expressions and conditions. Evaluating one never changes the program.

use cranelift_entity::EntityRef;
use schrodie_check::{Expr, ExprKind, ExpressionChecker, Program, Rules, VariableId};
use schrodie_interp::Interpreter;
use schrodie_runtime::Fate;
use schrodie_syntax::ast::Body;
use schrodie_syntax::{Dialect, FileId, parse};

/// A number in decimal, hex and binary.
pub fn in_three_bases(value: u128) -> String {
    format!("{value} ({value:#x}, {value:#b})")
}

/// Evaluates an expression, a plain number, or a comparison of two such things.
pub fn evaluate(
    text: &str,
    program: &Program,
    interpreter: &mut Interpreter,
) -> Result<u128, String> {
    type Comparison = fn(&u128, &u128) -> bool;
    const COMPARISONS: [(&str, Comparison); 6] = [
        ("==", u128::eq),
        ("!=", u128::ne),
        ("<=", u128::le),
        (">=", u128::ge),
        ("<", u128::lt),
        (">", u128::gt),
    ];
    match COMPARISONS.iter().find_map(|(symbol, compare)| Some((text.split_once(symbol)?, compare)))
    {
        Some(((left, right), compare)) => Ok(compare(
            &operand(left, program, interpreter)?,
            &operand(right, program, interpreter)?,
        )
        .into()),
        None => operand(text, program, interpreter),
    }
}

fn operand(text: &str, program: &Program, interpreter: &mut Interpreter) -> Result<u128, String> {
    let text = text.trim();
    let (digits, radix) = [("0x", 16), ("0b", 2)]
        .iter()
        .find_map(|&(prefix, radix)| Some((text.strip_prefix(prefix)?, radix)))
        .unwrap_or((text, 10));
    if let Ok(number) = u128::from_str_radix(digits, radix) {
        return Ok(number);
    }
    let mut expr = check(text, program)?;
    look_into_boxes(&mut expr, program, interpreter)?;
    interpreter
        .evaluate(&expr)
        .map_err(|failure| failure.map_or_else(String::new, |failure| failure.fault.cause))
}

/// An expression means what it would in the program, or else what it means in SCHRODIE.
fn check(text: &str, program: &Program) -> Result<Expr, String> {
    let statement = format!("DO FORGET {text}");
    let parsed = [program.units[Program::MAIN_UNIT].dialect, Dialect::Schrodie]
        .into_iter()
        .find_map(|dialect| {
            let mut statements = parse(FileId::default(), &statement, dialect);
            match (statements.next()?.body, statements.next()) {
                (Body::Forget(expr), None) => Some((expr, dialect)),
                _ => None,
            }
        });
    let (expr, dialect) = parsed.ok_or_else(|| format!("`{text}` is not an expression"))?;
    let (mut unknown, mut errors) = (None, Vec::new());
    let mut variable_id = |name| {
        program.shared_variables.get(&name).copied().unwrap_or_else(|| {
            unknown = Some(name);
            VariableId::new(0)
        })
    };
    let checked = ExpressionChecker {
        rules: Rules::of(dialect),
        variable_id: &mut variable_id,
        errors: &mut errors,
    }
    .expression(&expr);
    match (errors.first().and_then(|error| error.marks.first()), unknown) {
        (Some(mark), _) => Err(mark.message.clone()),
        (_, Some(name)) => Err(format!("the program has no {name}")),
        _ => Ok(checked),
    }
}

/// Replaces each box by the value that it has settled on, so that evaluation observes none.
fn look_into_boxes(
    expr: &mut Expr,
    program: &Program,
    interpreter: &Interpreter,
) -> Result<(), String> {
    let look = |operand: &mut Expr| look_into_boxes(operand, program, interpreter);
    match &mut expr.kind {
        ExprKind::Constant(_) | ExprKind::Scalar(_) => Ok(()),
        ExprKind::Element(_, subscripts) => subscripts.iter_mut().try_for_each(look),
        ExprKind::Unary(_, operand) => look(operand),
        ExprKind::Mingle(left, right) | ExprKind::Select(left, right) => {
            look(left).and_then(|()| look(right))
        }
        &mut ExprKind::Cat(cat_box) => {
            expr.kind = ExprKind::Constant(match interpreter.machine().peek_box(cat_box.index()) {
                Some((value, Fate::Remains)) => value.into(),
                Some((_, Fate::Void)) => u64::MAX.into(),
                _ => {
                    return Err(format!(
                        "{} has no value until the program observes it",
                        program.variables[cat_box]
                    ));
                }
            });
            Ok(())
        }
    }
}
