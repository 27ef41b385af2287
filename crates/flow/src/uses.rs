//! The variables that one statement reads and writes.

use crate::Flow;
use crate::survey::Survey;
use schrodie_check::{Control, Data, Input, Op, Output, Part, Program, StatementId, VariableId};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Use {
    Read,
    /// Gives it a whole new value.
    Write,
    /// Changes a part of it, such as one element.
    Update,
    Stash,
    Retrieve,
}

impl Flow {
    /// Visits a statement's uses in the order that they happen. A call of the library reads its
    /// operands and writes its results. A call of the program's own routine has no use of its own.
    pub fn uses(&self, program: &Program, id: StatementId, visit: &mut dyn FnMut(VariableId, Use)) {
        self.survey.uses(program, id, visit);
    }
}

impl Survey {
    pub fn uses(&self, program: &Program, id: StatementId, visit: &mut dyn FnMut(VariableId, Use)) {
        let statement = &program.statements[id];
        if let Some(cat_box) = statement.thorn {
            visit(cat_box, Use::Read);
        }
        statement.op.walk(&mut |part| match part {
            Part::Expr(_) => {
                if let Some(read) = part.variable() {
                    visit(read, Use::Read);
                }
            }
            Part::Place(place) if place.subscripts.is_empty() => visit(place.variable, Use::Write),
            Part::Place(place) => visit(place.variable, Use::Update),
        });

        let mut each = |variables: &[VariableId], how| {
            for &variable in variables {
                visit(variable, how);
            }
        };
        match &statement.op {
            Op::Data(Data::Dimension(array, _)) => each(&[*array], Use::Write),
            Op::Data(Data::Turn { to, from, .. }) => {
                each(&[*from], Use::Read);
                each(&[*to], Use::Write);
            }
            Op::Data(Data::Stash(variables)) => each(variables, Use::Stash),
            Op::Data(Data::Retrieve(variables)) => each(variables, Use::Retrieve),
            Op::Data(Data::Entangle(boxes)) => each(boxes, Use::Update),
            Op::Data(Data::ReadOut { items, .. }) => {
                for item in items {
                    if let Output::Text(array) = item {
                        each(&[*array], Use::Read);
                    }
                }
            }
            Op::Data(Data::WriteIn { items, .. }) => {
                for item in items {
                    if let Input::Text(array) = item {
                        each(&[*array], Use::Update);
                    }
                }
            }
            Op::Control(Control::ThornNext(arms)) => {
                for &(cat_box, _) in arms {
                    each(&[cat_box], Use::Read);
                }
                // Only one arm is taken, so none of their results is sure to be written.
                for call in arms.iter().filter_map(|(_, callee)| self.library.get(callee)) {
                    each(&call.operands, Use::Read);
                    each(&call.operands, Use::Update);
                    each(&call.results, Use::Update);
                }
            }
            Op::Control(Control::Next(callee)) if let Some(call) = self.library.get(callee) => {
                each(&call.operands, Use::Read);
                for &operand in &call.operands {
                    // C may store into an array that it is given.
                    if program.variables[operand].kind.is_array() {
                        each(&[operand], Use::Update);
                    }
                }
                each(&call.results, Use::Write);
            }
            _ => {}
        }
    }
}
