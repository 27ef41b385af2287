//! A call of one routine that takes the place of the program's start.
//!
//! It goes at the end of the unit of imports and exports, so it is called as an export is:
//!
//! ```text
//! DO (TABLES) NEXT       each routine of the setup
//! DO ::1 <- #35          all of `with`, as one statement
//! DO (GCD) NEXT
//! DO GIVE UP
//! ```

use crate::{Analysis, Control, Data, Expr, Op, Place, Program, StatementId, UnitKind, VariableId};
use schrodie_options::{Contents, RoutineCall};
use schrodie_runtime::printable;
use schrodie_syntax::notes::leading_variable;
use schrodie_syntax::{Diagnostic, ErrorCode, Label, VariableKind};

pub(crate) fn statement_count(call: &RoutineCall) -> usize {
    call.setup.len() + 3
}

/// Replaces the placeholders. The analysis must have no errors so far.
pub(crate) fn link(analysis: &mut Analysis, call: &RoutineCall) -> Result<(), Box<Diagnostic>> {
    let dialect = analysis.program.units[Program::MAIN_UNIT].dialect;
    let entry_of = |&label: &Label| {
        let missing = || {
            Diagnostic::error(ErrorCode::NextToNowhere)
                .note(format!("the test calls {label}, but nothing has that label"))
        };
        analysis
            .labels
            .callee(Program::MAIN_UNIT, dialect, label)
            .ok_or_else(|| Box::new(missing()))
    };
    let entry = entry_of(&call.label)?;
    let mut ops = Vec::new();
    for label in &call.setup {
        ops.push(Op::Control(Control::Next(entry_of(label)?)));
    }
    let mut steps = Vec::new();
    for (key, contents) in &call.with {
        steps.extend(stores(variable_for(analysis, entry, key, contents)?, contents));
    }
    ops.extend([Op::Data(Data::Steps(steps)), Op::Control(Control::Next(entry))]);
    let expected =
        call.expect.iter().map(|(key, contents)| variable_for(analysis, entry, key, contents));
    let expected = expected.collect::<Result<_, _>>()?;

    let program = &mut analysis.program;
    program.call = Some(LinkedCall { length: statement_count(call) as u32, expected });
    for (id, op) in program.onward(program.start()).collect::<Vec<_>>().into_iter().zip(ops) {
        program.statements[id].op = op;
    }
    Ok(())
}

pub struct LinkedCall {
    length: u32,
    /// The variable for each key of [`RoutineCall::expect`].
    pub expected: Vec<VariableId>,
}

impl Program {
    /// The statement that the interpreter runs first.
    pub fn start(&self) -> StatementId {
        let foreign = self.units.values().find(|unit| unit.kind == UnitKind::Foreign);
        match self.call.as_ref().zip(foreign) {
            Some((call, unit)) => StatementId(unit.range.end.0 - call.length),
            None => Self::START,
        }
    }
}

/// The variable that a key stands for, which must be able to hold `contents`.
fn variable_for(
    analysis: &Analysis,
    entry: StatementId,
    key: &str,
    contents: &Contents,
) -> Result<VariableId, Box<Diagnostic>> {
    let program = &analysis.program;
    let refuse = |problem: String| {
        let note = format!("the test has the key `{}`, but {problem}", printable(key));
        Box::new(Diagnostic::error(ErrorCode::BadVariable).note(note))
    };
    let written = leading_variable(key).filter(|&(_, length)| length == key.len());
    // The routine's own names come first, and then those of the whole program.
    let namings = analysis.notes.namings.iter().filter(|naming| naming.name == key);
    let visible =
        namings.filter(|it| it.opens.is_none_or(|at| at == entry || !program.is_bundled(at)));
    let named = visible.min_by_key(|naming| (naming.opens != Some(entry), naming.opens.is_some()));
    let variable = written.map(|(variable, _)| variable).or(named.map(|naming| naming.variable));
    let variable = variable
        .ok_or_else(|| refuse("that is no variable, and no comment gives that name".into()))?;
    let id = program.shared_variables.get(&variable);
    let id = *id.ok_or_else(|| refuse(format!("the program has no {variable}")))?;

    let max = program.max_value(variable.kind);
    if variable.kind == VariableKind::CatBox {
        Err(refuse("a test cannot fill or open a cat box".into()))
    } else if variable.kind.is_array() == contents.extents.is_empty() {
        let wanted = if variable.kind.is_array() { "a list" } else { "one number" };
        Err(refuse(format!("{variable} needs {wanted}")))
    } else if let Some(value) = contents.elements.iter().find(|&&value| value > max) {
        Err(refuse(format!("{value} does not fit in {variable}")))
    } else {
        Ok(id)
    }
}

fn stores(variable: VariableId, contents: &Contents) -> Vec<Data> {
    let constants =
        |numbers: &[u64]| numbers.iter().map(|&number| Expr::constant(number, 64)).collect();
    let store = |(index, &element): (u64, &u64)| {
        let place = Place { variable, subscripts: constants(&contents.subscripts(index)) };
        (Expr::constant(element, 64), place)
    };
    let mut steps = Vec::new();
    if !contents.extents.is_empty() {
        steps.push(Data::Dimension(variable, constants(&contents.extents)));
    }
    steps.push(Data::Assign((0..).zip(&contents.elements).map(store).collect()));
    steps
}
