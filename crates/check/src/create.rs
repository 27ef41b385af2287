//! `CREATE`, and the statements that it gives a meaning to.

use crate::{Control, CreatedOperand, Expr, ExpressionChecker, Labels, Op, Program, Trees, Units};
use rustc_hash::FxHashMap;
use schrodie_syntax::ast::{self, Body, CreatedLabel, Name, Template};
use schrodie_syntax::{Dialect, ErrorCode, Label, Sources, VariableKind, as_created};

/// A created statement's routine sees its operands as `:1601`, `:1602` and so on.
const FIRST_OPERAND: u64 = 1601;

/// The number of each shape that some `CREATE` has.
pub(crate) type Shapes = FxHashMap<String, usize>;

pub(crate) fn shapes(trees: &Trees) -> Shapes {
    let mut shapes = Shapes::default();
    for tree in trees.values() {
        if let Body::Create(_, template) = &tree.body {
            let next = shapes.len();
            shapes.entry(template.shape.clone()).or_insert(next);
        }
    }
    shapes
}

/// Turns each unparsable body that has one of the program's shapes into a created statement.
pub(crate) fn recognise(units: &Units, trees: &mut Trees, sources: &Sources) {
    let shapes = shapes(trees);
    for unit in units.values().filter(|unit| unit.dialect == Dialect::Classic && !shapes.is_empty())
    {
        for id in unit.statements() {
            let tree = &mut trees[id];
            if tree.defect().is_some()
                && !tree.is_title()
                && let Some((template, marker)) =
                    as_created(tree, sources[tree.span.file].text(), unit.syntax)
                && shapes.contains_key(&template.shape)
            {
                tree.body = Body::Created(template);
                tree.marker = marker;
            }
        }
    }
}

impl ExpressionChecker<'_> {
    pub(crate) fn create(&mut self, label: &CreatedLabel, shape: usize) -> Op {
        let label = match label {
            CreatedLabel::Computed(label) => self.expression(label),
            CreatedLabel::Fixed(label) => match label.value {
                Some(value @ ..=65535) => Expr::constant(value, 16),
                _ => self.fail(ErrorCode::BadLabel, label.span, "a label is at most 65535".into()),
            },
        };
        Op::Control(Control::Create { shape, label })
    }

    pub(crate) fn created(&mut self, template: &Template, shape: usize) -> Op {
        let mut operands = Vec::new();
        for (number, operand) in (FIRST_OPERAND..).zip(&template.operands) {
            let value = match operand.kind {
                ast::ExprKind::Variable(name) if name.kind.is_array() => None,
                _ => Some(self.expression(operand)),
            };
            let name =
                Name { kind: VariableKind::TwoSpot, number: Some(number), span: operand.span };
            operands.push(CreatedOperand { variable: self.variable(name), value });
        }
        Op::Control(Control::Created { shape, operands })
    }
}

/// Lists where created statements can go: to the labels that `CREATE`s name, or to any if one computes it.
pub(crate) fn link(program: &mut Program, labels: &Labels) {
    let named = |op: &Op| match op {
        Op::Control(Control::Create { label, .. }) => Some(label.as_constant()),
        _ => None,
    };
    let named = program.statements.values().filter_map(|statement| named(&statement.op));
    let named: Option<Vec<Label>> = named.map(|label| Some(Label(label? as u64))).collect();
    for (id, unit) in program.units.iter_mut().filter(|(_, unit)| unit.dialect == Dialect::Classic)
    {
        let wanted = named.clone().unwrap_or_else(|| labels.callable(id, unit.dialect).collect());
        let callee = |label: Label| Some((label.0, labels.callee(id, unit.dialect, label)?));
        unit.created_callees = wanted.into_iter().filter_map(callee).collect();
        unit.created_callees.sort();
        unit.created_callees.dedup();
    }
}
