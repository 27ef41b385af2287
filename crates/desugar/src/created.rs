//! Gives each created statement the steps that pass its operands.
//!
//! After `DO CREATE (10) SWAP .1 WITH .2`, the statement `DO SWAP .5 WITH :6` does this:
//!
//! ```text
//! evaluate :6 and .5      STASH :1601 + :1602      :1601/.5      :1602/:6
//! (10) NEXT
//! RETRIEVE :1601 + :1602
//! ```

use schrodie_check::bases::operate_on;
use schrodie_check::{Control, CreatedOperand, Data, Expr, ExprKind, Op, Program};
use schrodie_runtime::Operation;

pub(crate) fn expand(program: &mut Program) {
    let base = program.base();
    for statement in program.statements.values_mut() {
        if let Op::Control(Control::Created { shape, operands }) = &statement.op {
            statement.op = Op::Control(call(*shape, operands, base));
        }
    }
}

fn call(shape: usize, operands: &[CreatedOperand], base: u8) -> Control {
    let variables: Vec<_> = operands.iter().map(|operand| operand.variable).collect();
    // The operands are evaluated once at the call, right to left, for their errors and their slats.
    let values = operands.iter().rev().filter_map(|operand| operand.value.clone());
    let mut enter: Vec<Data> = values.map(Data::Evaluate).collect();
    enter.push(Data::Stash(variables.clone()));
    for CreatedOperand { variable, value } in operands {
        let refusal = || operate_on(Operation::RefuseArray, base, Expr::constant(0, 16), 16);
        let meaning = value.clone().unwrap_or_else(refusal);
        let scalar = Expr { kind: ExprKind::Scalar(*variable), width: 32 };
        enter.push(Data::Evaluate(Expr::slat(scalar, meaning, base)));
    }
    Control::CallCreated {
        shape,
        enter: Data::Steps(enter).into(),
        leave: Data::Retrieve(variables).into(),
    }
}
