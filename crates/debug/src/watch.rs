//! Watch expressions and conditions. Evaluating one never changes the program.
//!
//! A watch is an INTERCAL expression, a plain number such as `12` or `0xF0`, or a comparison of
//! two of those, which is 1 or 0. Those can be joined by `&&` and `||`, and grouped in parentheses.
//! A variable's name may stand for it.

use crate::error::Error;
use cranelift_entity::EntityRef;
use schrodie_check::{Expr, ExprKind, ExpressionChecker, Program, Rules, StatementId, VariableId};
use schrodie_interp::Interpreter;
use schrodie_runtime::Fate;
use schrodie_syntax::notes::leading_name;
use schrodie_syntax::{Dialect, Syntax, ast, parse_expression, plain_number};

type Comparison = fn(&u128, &u128) -> bool;

/// `<=` comes before `<`, which would match half of it.
const COMPARISONS: [(&str, Comparison); 6] = [
    ("==", u128::eq),
    ("!=", u128::ne),
    ("<=", u128::le),
    (">=", u128::ge),
    ("<", u128::lt),
    (">", u128::gt),
];

pub(crate) enum Watch {
    Single(Expr),
    Compared(Expr, Comparison, Expr),
    All(Vec<Watch>),
    Any(Vec<Watch>),
}

impl Watch {
    /// Names mean what they do at the statement `at`.
    pub fn parse(text: &str, program: &Program, at: StatementId) -> Result<Self, Error> {
        Self::parse_plain(&without_names(text, program, at), program, 0)
    }

    fn parse_plain(text: &str, program: &Program, depth: usize) -> Result<Self, Error> {
        const MAX_DEPTH: usize = 64;
        let text = text.trim();
        if depth > MAX_DEPTH {
            return Err(Error::NotAnExpression(text.into()));
        }
        let parse = |part| Self::parse_plain(part, program, depth + 1);
        for (operator, join) in [("||", Self::Any as fn(_) -> _), ("&&", Self::All)] {
            let parts = split(text, operator);
            if parts.len() > 1 {
                return parts.into_iter().map(parse).collect::<Result<_, _>>().map(join);
            }
        }
        if let Some(inner) = text.strip_prefix('(').and_then(|rest| rest.strip_suffix(')')) {
            return parse(inner);
        }
        for (symbol, comparison) in COMPARISONS {
            if let Some((left, right)) = text.split_once(symbol) {
                let left = operand(left, program)?;
                let right = operand(right, program)?;
                return Ok(Self::Compared(left, comparison, right));
            }
        }
        Ok(Self::Single(operand(text, program)?))
    }

    pub fn value(&self, program: &Program, interpreter: &mut Interpreter) -> Result<u128, Error> {
        match self {
            Self::Single(expr) => evaluate(expr, program, interpreter),
            Self::Compared(left, comparison, right) => {
                let left = evaluate(left, program, interpreter)?;
                let right = evaluate(right, program, interpreter)?;
                Ok(comparison(&left, &right).into())
            }
            // These stop at the first part that decides, so that an earlier one can guard a subscript.
            Self::All(parts) | Self::Any(parts) => {
                let decisive = matches!(self, Self::Any(_));
                for part in parts {
                    if (part.value(program, interpreter)? != 0) == decisive {
                        return Ok(decisive.into());
                    }
                }
                Ok((!decisive).into())
            }
        }
    }
}

/// Splits at each `operator` that follows a whole operand, outside parentheses. After a sigil or an
/// opening mark, the same two characters are unary operators.
fn split<'a>(text: &'a str, operator: &str) -> Vec<&'a str> {
    let mut parts = Vec::new();
    let mut start = 0;
    let mut depth = 0;
    let mut marks = 0;
    let mut previous = ' ';
    for (at, c) in text.char_indices() {
        let ends_operand = previous.is_ascii_alphanumeric() || matches!(previous, ')' | '\'' | '"');
        if at >= start
            && depth == 0
            && marks % 2 == 0
            && ends_operand
            && text[at..].starts_with(operator)
        {
            parts.push(&text[start..at]);
            start = at + operator.len();
        }
        depth += i32::from(c == '(') - i32::from(c == ')');
        marks += u32::from(matches!(c, '\'' | '"' | '!') && !text[at..].starts_with("!="));
        if !c.is_whitespace() {
            previous = c;
        }
    }
    parts.push(&text[start..]);
    parts
}

/// The text with each name replaced by its variable.
pub(crate) fn without_names(mut text: &str, program: &Program, at: StatementId) -> String {
    let mut plain = String::new();
    while let Some(first) = text.chars().next() {
        // The `x` of `0xF0` starts no name.
        let name = leading_name(text).filter(|_| !plain.ends_with(|c: char| c.is_ascii_digit()));
        let length = name.map_or(first.len_utf8(), str::len);
        match name.and_then(|name| program.variable_called(name, at)) {
            Some(variable) => plain += &variable.to_string(),
            None => plain += &text[..length],
        }
        text = &text[length..];
    }
    plain
}

fn operand(text: &str, program: &Program) -> Result<Expr, Error> {
    let text = text.trim();
    if let Some(number) = plain_number(text) {
        return Ok(Expr { kind: ExprKind::Constant(number), width: 128 });
    }
    // An expression means what it would in the program, or else what it means in SCHRODIE.
    for syntax in [program.units[Program::MAIN_UNIT].syntax, Dialect::Schrodie.into()] {
        if let Some(tree) = parse_expression(text, syntax) {
            return check(&tree, syntax, program);
        }
    }
    Err(match leading_name(text) {
        Some(name) if name == text => Error::UnknownName(name.into()),
        _ => Error::NotAnExpression(text.into()),
    })
}

fn check(tree: &ast::Expr, syntax: Syntax, program: &Program) -> Result<Expr, Error> {
    let mut unknown = None;
    let mut variable_id = |name| match program.shared_variables.get(&name) {
        Some(&id) => id,
        None => {
            // Any id will do, since the expression is thrown away.
            unknown = Some(name);
            VariableId::new(0)
        }
    };
    let mut errors = Vec::new();
    let mut checker = ExpressionChecker {
        rules: Rules::of(syntax.dialect),
        base: syntax.base,
        variable_id: &mut variable_id,
        errors: &mut errors,
    };
    let expr = checker.expression(tree);
    if let Some(mark) = errors.first().and_then(|error| error.marks.first()) {
        return Err(Error::Rejected(mark.message.clone()));
    }
    if let Some(name) = unknown {
        return Err(Error::UnknownVariable(name));
    }
    Ok(expr)
}

pub(crate) fn evaluate(
    expr: &Expr,
    program: &Program,
    interpreter: &mut Interpreter,
) -> Result<u128, Error> {
    let mut expr = expr.clone();
    replace_boxes(&mut expr, program, interpreter)?;
    // Reading an overloaded scalar takes steps of its own, which may change the program.
    if matches!(expr.kind, ExprKind::After(..)) {
        return Err(Error::Rejected("it reads an overloaded variable".into()));
    }
    interpreter.evaluate(&expr).map_err(|failure| {
        Error::Rejected(failure.map(|failure| failure.fault.cause).unwrap_or_default())
    })
}

/// Replaces each box by the value that it has settled on, so that evaluation observes none.
fn replace_boxes(
    expr: &mut Expr,
    program: &Program,
    interpreter: &Interpreter,
) -> Result<(), Error> {
    for operand in expr.operands_mut() {
        replace_boxes(operand, program, interpreter)?;
    }
    if let ExprKind::Cat(cat_box) = expr.kind {
        let value = match interpreter.machine().peek_box(cat_box.index()) {
            Some((value, Fate::Remains)) => value,
            Some((_, Fate::Void)) => u64::MAX,
            Some((_, Fate::Unobserved { .. })) | None => {
                return Err(Error::Unobserved(program.variables[cat_box]));
            }
        };
        expr.kind = ExprKind::Constant(value.into());
    }
    Ok(())
}
