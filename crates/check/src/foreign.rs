//! Imports and exports, as a sealed unit of little routines. So a call of C is a `NEXT` like any other,
//! and so is a call from C.
//!
//! The unit's source has a placeholder wherever the language has no statement to say what happens:
//!
//! ```text
//! (UPPER) DO NOTE Calls C: toupper=UPPER(:1)->:3        an import
//!         DO GIVE UP                                    becomes the call
//!         DO RESUME #1
//!         DO GIVE UP                                    an export; becomes its NEXT
//!         DO GIVE UP
//! ```

use crate::{
    Binding, Contract, Control, Data, Expr, ExprKind, Labels, Op, Options, Output, Place, Program,
    Signature, Statement, StatementId, Unit, UnitId, UnitKind, VariableId, routine_call,
};
use rustc_hash::FxHashSet;
use schrodie_syntax::notes::Clause;
use schrodie_syntax::{Diagnostic, Dialect, ErrorCode, SourceFile, Variable, VariableKind};

pub(crate) fn source(options: &Options) -> Option<SourceFile> {
    let mut text = String::new();
    for import in &options.imports {
        text += &format!("{} DO NOTE Calls C: {import}\nDO GIVE UP\nDO RESUME #1\n", import.label);
    }
    text += &"DO GIVE UP\nDO GIVE UP\n".repeat(options.exports.len());
    text += &"DO GIVE UP\n".repeat(options.call.as_ref().map_or(0, routine_call::statement_count));
    (!text.is_empty()).then(|| SourceFile::new("imports.schrodie", text))
}

/// Gives an export the names in its routine's contract, and the variables too if it lists none.
pub(crate) fn complete(export: &mut Signature, contract: Option<&Contract>) -> Option<Diagnostic> {
    let label = export.label;
    let error = |problem: &str| {
        Diagnostic::error(ErrorCode::NoSource)
            .note(format!("{label} cannot be exported by its label alone: {problem}"))
            .advise("open it with a comment such as `DO NOTE takes ::1 a; gives ::3 b`")
    };
    let Some(contract) = contract.filter(|contract| !contract.is_partial) else {
        return export.follows_contract.then(|| error("it has no contract that parses"));
    };
    for (clause, listed) in &contract.items {
        let is_result = match clause {
            Clause::Takes => false,
            Clause::Gives => true,
            Clause::Changes => continue,
        };
        let list = if is_result { &mut export.results } else { &mut export.operands };
        if export.follows_contract && !list.contains(&listed.variable) {
            if listed.variable.kind == VariableKind::CatBox {
                return Some(error("C cannot pass a cat box"));
            }
            list.push(listed.variable);
        }
        let names = if is_result { &mut export.result_names } else { &mut export.operand_names };
        names.extend(listed.name.clone().map(|name| (listed.variable, name)));
    }
    None
}

/// The variables that the signatures name.
pub(crate) fn variables(options: &Options) -> impl Iterator<Item = Variable> {
    let signatures = options.imports.iter().chain(&options.exports);
    signatures.flat_map(|signature| signature.operands.iter().chain(&signature.results)).copied()
}

/// Replaces the placeholders, and lists the program's imports and exports.
pub(crate) fn link(
    program: &mut Program,
    labels: &Labels,
    options: &Options,
    errors: &mut Vec<Diagnostic>,
) {
    let Some((unit_id, unit)) =
        program.units.iter().find(|(_, unit)| unit.kind == UnitKind::Foreign)
    else {
        return;
    };
    let statements: Vec<StatementId> = unit.statements().collect();
    // Nothing is kept of a program that is over a limit.
    let Some((of_imports, of_exports)) = statements.split_at_checked(3 * options.imports.len())
    else {
        return;
    };
    for (signature, routine) in options.imports.iter().zip(of_imports.chunks(3)) {
        errors.extend(clash(program, labels, unit_id, signature));
        let import = bind(program, signature, routine[1]);
        program.statements[import.call].op = call_of(program, &import);
        program.imports.push(import);
    }
    let dialect = program.units[Program::MAIN_UNIT].dialect;
    let mut names = FxHashSet::default();
    for (signature, routine) in options.exports.iter().zip(of_exports.chunks(2)) {
        let Signature { c_name, label, .. } = signature;
        if !names.insert(c_name) {
            errors.push(
                Diagnostic::error(ErrorCode::RepeatedLabel)
                    .note(format!("two exports are called `{c_name}`")),
            );
        }
        match labels.callee(Program::MAIN_UNIT, dialect, *label) {
            Some(callee) => program.statements[routine[0]].op = Op::Control(Control::Next(callee)),
            None => errors.push(Diagnostic::error(ErrorCode::NextToNowhere).note(format!(
                "`{signature}` cannot be exported: no statement has the label {label}"
            ))),
        }
        let export = bind(program, signature, routine[0]);
        program.exports.push(export);
    }
}

impl Program {
    /// Makes it a library of just these routines, each given by its name in C, its entry, its
    /// operands and its results. They may be the bundled library's, even where a label hides them.
    pub fn export_only(
        &mut self,
        routines: impl Iterator<Item = (String, StatementId, Vec<VariableId>, Vec<VariableId>)>,
    ) {
        let unit = self.units.next_key();
        let first = self.statements.next_key();
        self.exports.clear();
        for (c_name, entry, operands, results) in routines {
            let Statement { span, label, .. } = self.statements[entry];
            let [call, _] = [Control::Next(entry), Control::GiveUp].map(|control| {
                self.statements.push(Statement::plain(span, unit, Op::Control(control)))
            });
            let names = |ids: &[VariableId]| ids.iter().map(|&id| self.variables[id]).collect();
            let label = label.expect("a routine is entered at its label");
            let signature = Signature::new(c_name, label, names(&operands), names(&results));
            self.exports.push(Binding { signature, call, operands, results });
        }
        let range = first..self.statements.next_key();
        self.units.push(Unit::new(UnitKind::Foreign, Dialect::Schrodie.into(), Vec::new(), range));
    }
}

/// The error, if the user's source has an import's label too, and so would hide it.
fn clash(
    program: &Program,
    labels: &Labels,
    foreign: UnitId,
    import: &Signature,
) -> Option<Diagnostic> {
    let mut earlier_units = program.units.keys().take_while(|&unit| unit != foreign);
    let own = earlier_units.find_map(|unit| labels.local(unit, import.label))?;
    let error = Diagnostic::error(ErrorCode::RepeatedLabel)
        .at(program.statements[own].span, format!("this has the label {}", import.label));
    Some(error.note(format!("so has the import `{import}`")))
}

fn bind(program: &Program, signature: &Signature, call: StatementId) -> Binding {
    let ids =
        |names: &[Variable]| names.iter().map(|name| program.shared_variables[name]).collect();
    Binding {
        signature: signature.clone(),
        call,
        operands: ids(&signature.operands),
        results: ids(&signature.results),
    }
}

fn call_of(program: &Program, import: &Binding) -> Op {
    let argument = |&operand: &VariableId| match program.variables[operand].kind {
        kind if kind.is_array() => Output::Text(operand),
        kind => Output::Number(Expr { kind: ExprKind::Scalar(operand), width: kind.width() }),
    };
    Op::Data(Data::CallC {
        import: program.imports.len(),
        arguments: import.operands.iter().map(argument).collect(),
        result: import.results.first().map(|&variable| Place { variable, subscripts: Vec::new() }),
    })
}
