//! `CREATE`, and the statements that it gives a meaning to.
//!
//! After `DO CREATE (10) SWAP .1 WITH .2`, the statement `DO SWAP .5 WITH :6` does this:
//!
//! ```text
//! evaluate :6 and .5      STASH :1601 + :1602      :1601/.5      :1602/:6
//! (10) NEXT
//! RETRIEVE :1601 + :1602
//! ```

use crate::bases::operate_on;
use crate::units::{Trees, Units};
use crate::{Control, Data, Expr, ExpressionChecker, Labels, Op, Program};
use rustc_hash::FxHashMap;
use schrodie_runtime::Operation;
use schrodie_syntax::ast::{self, Body, CreatedLabel, Name, Template};
use schrodie_syntax::{Dialect, ErrorCode, Label, Sources, VariableKind, as_created};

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
        let (mut enter, mut slats, mut variables) = (Vec::new(), Vec::new(), Vec::new());
        for (number, operand) in (FIRST_OPERAND..).zip(&template.operands) {
            let name =
                Name { kind: VariableKind::TwoSpot, number: Some(number), span: operand.span };
            let meaning = match operand.kind {
                ast::ExprKind::Variable(name) if name.kind.is_array() => {
                    operate_on(Operation::RefuseArray, self.base, Expr::constant(0, 16), 16)
                }
                _ => {
                    let value = self.expression(operand);
                    enter.push(Data::Evaluate(value.clone()));
                    value
                }
            };
            variables.push(self.variable(name));
            let scalar = self.read(name);
            slats.push(Data::Evaluate(self.slat(scalar, meaning)));
        }
        enter.reverse();
        enter.push(Data::Stash(variables.clone()));
        enter.append(&mut slats);
        let (enter, leave) = (Data::Steps(enter).into(), Data::Retrieve(variables).into());
        Op::Control(Control::Created { shape, enter, leave })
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
