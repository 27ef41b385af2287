//! The grammar's actions: they build the tree and enforce the rules that tokens alone do not.

use crate::ast::{Body, Defect, DefectKind, Expr, ExprKind, Name, Number, Place};
use crate::{Dialect, FileId, Label, MAX_EXPRESSION_DEPTH, Span, UnaryOp, VariableKind};

pub(crate) struct Builder<'a> {
    pub file: FileId,
    pub text: &'a str,
    pub dialect: Dialect,
}

fn broken<T>(span: Span, rule: &'static str) -> Result<T, Defect> {
    Err(Defect { span, kind: DefectKind::Rule(rule) })
}

fn node(kind: ExprKind, span: Span) -> Expr {
    let expr = Expr { kind, span, depth: 0 };
    let depth = expr.operands().map(|operand| operand.depth + 1).max().unwrap_or(0);
    if depth > MAX_EXPRESSION_DEPTH {
        return Expr { kind: ExprKind::TooDeep, span, depth: MAX_EXPRESSION_DEPTH };
    }
    Expr { depth, ..expr }
}

/// Applies stacked operators, innermost first.
fn under(operators: Vec<UnaryOp>, operand: Expr, span: Span) -> Expr {
    operators.into_iter().rfold(operand, |inner, op| node(ExprKind::Unary(op, inner.into()), span))
}

fn whole_array(expr: &Expr) -> Option<Name> {
    match expr.kind {
        ExprKind::Variable(name) if name.kind.is_array() => Some(name),
        _ => None,
    }
}

/// Requires a number: a whole array may not appear anywhere inside.
fn numeric(expr: &Expr) -> Result<(), Defect> {
    match whole_array(expr) {
        Some(name) => broken(name.span, "an array needs SUB and its subscripts here"),
        None => expr.operands().try_for_each(numeric),
    }
}

fn place(expr: Expr) -> Result<Place, Defect> {
    match expr.kind {
        ExprKind::Variable(name) => Ok(Place { name, subscripts: Vec::new() }),
        ExprKind::Element(name, subscripts) => {
            subscripts.iter().try_for_each(numeric)?;
            Ok(Place { name, subscripts })
        }
        _ => broken(expr.span, "only a variable or an element can take a value"),
    }
}

/// Matches `|` and `-` stacked on a whole array.
fn turned_array(mut expr: &Expr) -> Option<(Vec<UnaryOp>, Name)> {
    let mut operators = Vec::new();
    while let ExprKind::Unary(op @ (UnaryOp::Invert | UnaryOp::Mirror), inner) = &expr.kind {
        operators.push(*op);
        expr = inner;
    }
    whole_array(expr).filter(|_| !operators.is_empty()).map(|name| (operators, name))
}

impl Builder<'_> {
    pub fn span(&self, start: u32, end: u32) -> Span {
        Span { file: self.file, start, end }
    }

    /// The digits in a token, whatever else it holds.
    pub fn number(&self, start: u32, end: u32) -> Number {
        let span = self.span(start, end);
        let mut digits = self.text[span.range()].bytes().filter(u8::is_ascii_digit);
        let value =
            digits.try_fold(0u64, |n, digit| n.checked_mul(10)?.checked_add((digit - b'0').into()));
        Number { value, span }
    }

    pub fn label(&self, start: u32, end: u32) -> Number {
        match Label::from_name(&self.text[start as usize + 1..end as usize - 1]) {
            Some(Label(value)) => Number { value: Some(value), span: self.span(start, end) },
            None => self.number(start, end),
        }
    }

    pub fn thorn(&self, start: u32, end: u32) -> Name {
        let Number { value, span } = self.number(start, end);
        Name { kind: VariableKind::CatBox, number: value, span }
    }

    pub fn infixes(
        &self,
        start: u32,
        operators: Vec<UnaryOp>,
        end: u32,
    ) -> Result<Vec<UnaryOp>, Defect> {
        if operators.len() > 1 && !self.dialect.stacks_unary_operators() {
            return broken(self.span(start, end), "only one unary operator may follow a sigil");
        }
        Ok(operators)
    }

    pub fn constant(&self, start: u32, width: u8, operators: Vec<UnaryOp>, number: Number) -> Expr {
        let kind = ExprKind::Constant { width, value: number.value };
        let span = self.span(start, number.span.end);
        under(operators, node(kind, span), span)
    }

    pub fn void(&self, start: u32, end: u32) -> Expr {
        node(ExprKind::Constant { width: 64, value: Some(u64::MAX) }, self.span(start, end))
    }

    fn name(&self, start: u32, kind: VariableKind, number: Number) -> Name {
        Name { kind, number: number.value, span: self.span(start, number.span.end) }
    }

    pub fn variable(
        &self,
        start: u32,
        kind: VariableKind,
        operators: Vec<UnaryOp>,
        number: Number,
    ) -> Expr {
        let name = self.name(start, kind, number);
        under(operators, node(ExprKind::Variable(name), name.span), name.span)
    }

    pub fn element(
        &self,
        start: u32,
        kind: VariableKind,
        operators: Vec<UnaryOp>,
        number: Number,
        subscripts: Vec<Expr>,
    ) -> Expr {
        let name = self.name(start, kind, number);
        let span = subscripts.last().map_or(name.span, |last| name.span.to(last.span));
        under(operators, node(ExprKind::Element(name, subscripts), span), span)
    }

    pub fn prefixed(&self, start: u32, op: UnaryOp, operand: Expr) -> Expr {
        let span = self.span(start, operand.span.end);
        node(ExprKind::Unary(op, operand.into()), span)
    }

    pub fn group(&self, start: u32, operators: Vec<UnaryOp>, inner: Expr, end: u32) -> Expr {
        let span = self.span(start, end);
        if operators.is_empty() {
            return node(ExprKind::Group(inner.into()), span);
        }
        // The operators take the place of the group, so that marks count once toward the depth.
        under(operators, inner, span)
    }

    pub fn binary(
        &self,
        kind: fn(Box<Expr>, Box<Expr>) -> ExprKind,
        left: Expr,
        right: Expr,
    ) -> Expr {
        let span = left.span.to(right.span);
        node(kind(left.into(), right.into()), span)
    }

    pub fn slat(&self, left: Expr, right: Expr) -> Result<Expr, Defect> {
        match left.kind {
            ExprKind::Variable(name) if name.kind.is_scalar() => {
                Ok(self.binary(ExprKind::Slat, left, right))
            }
            _ => broken(left.span, "`/` overloads a scalar, and nothing else; it does not divide"),
        }
    }

    pub fn value(&self, expr: Expr) -> Result<Expr, Defect> {
        numeric(&expr).map(|()| expr)
    }

    /// Tells an assignment, a dimensioning and a turn of a whole array apart.
    pub fn calculation(&self, targets: Vec<Expr>, mut values: Vec<Expr>) -> Result<Body, Defect> {
        if let [target] = &targets[..]
            && let Some(array) = whole_array(target)
        {
            if let [value] = &values[..]
                && let Some((operators, from)) = turned_array(value)
            {
                return Ok(Body::Turn { to: array, operators, from });
            }
            values.iter().try_for_each(numeric)?;
            return Ok(Body::Dimension(array, values));
        }
        let value = self.value(values.swap_remove(0))?;
        if let Some(extra) = values.first() {
            return broken(extra.span, "BY only gives a size to a whole array");
        }
        let targets = targets.into_iter().map(place).collect::<Result<Vec<_>, _>>()?;
        if let [_, second, ..] = &targets[..] {
            if !self.dialect.has_assignment_chains() {
                return broken(second.name.span, "classic INTERCAL has no chains of `<-`");
            }
            if let Some(array) = targets.iter().find(|target| target.name.kind.is_array()) {
                return broken(array.name.span, "a chain of `<-` holds only scalars and boxes");
            }
        }
        Ok(Body::Assign(targets, value))
    }

    pub fn variables(&self, items: Vec<Expr>) -> Result<Vec<Name>, Defect> {
        let variable = |item: Expr| match item.kind {
            ExprKind::Variable(name) if name.kind != VariableKind::CatBox => Ok(name),
            ExprKind::Variable(_) => broken(item.span, "a box cannot be stashed or ignored"),
            _ => broken(item.span, "this statement takes only scalars and whole arrays"),
        };
        items.into_iter().map(variable).collect()
    }

    pub fn entangle(&self, items: Vec<Expr>) -> Result<Body, Defect> {
        let cat_box = |item: Expr| match item.kind {
            ExprKind::Variable(name) if name.kind == VariableKind::CatBox => Ok(name),
            _ => broken(item.span, "ENTANGLE takes only boxes"),
        };
        items.into_iter().map(cat_box).collect::<Result<_, _>>().map(Body::Entangle)
    }

    pub fn read_out(&self, items: Vec<Expr>) -> Result<Body, Defect> {
        for item in items.iter().filter(|item| whole_array(item).is_none()) {
            numeric(item)?;
            use ExprKind::{Group, Mingle, Select, Slat, Unary};
            let has_operator =
                matches!(item.kind, Group(_) | Unary(..) | Mingle(..) | Select(..) | Slat(..));
            if has_operator && !self.dialect.reads_out_expressions() {
                return broken(item.span, "in classic INTERCAL, READ OUT takes no operators");
            }
        }
        Ok(Body::ReadOut(items))
    }

    pub fn write_in(&self, items: Vec<Expr>) -> Result<Body, Defect> {
        let places = items.into_iter().map(place).collect::<Result<Vec<_>, _>>()?;
        match places.iter().find(|place| place.name.kind == VariableKind::CatBox) {
            Some(cat_box) => broken(cat_box.name.span, "WRITE IN cannot fill a box"),
            None => Ok(Body::WriteIn(places)),
        }
    }
}
