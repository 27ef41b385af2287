//! What the checker has let pass or has settled by itself, but the author should hear of.

use schrodie_check::{Analysis, Data, Op, Program, StatementId, wide_constant};
use schrodie_syntax::ast::{Body, Name};
use schrodie_syntax::{Diagnostic, Sources, Warning};

pub(crate) fn warnings(analysis: &Analysis) -> Vec<Diagnostic> {
    let Analysis { program, trees, .. } = analysis;
    let mut warnings = Vec::from_iter(implied_dialect(program));
    for id in program.user_statements() {
        let mut thorns = Vec::from_iter(trees[id].thorn);
        if let Body::ThornNext(arms) = &trees[id].body {
            thorns.extend(arms.iter().map(|&(thorn, _)| thorn));
        }
        warnings
            .extend(thorns.into_iter().filter_map(|thorn| ascii_thorn(thorn, &program.sources)));
        warnings.extend(constant_too_wide(analysis, id));
    }
    warnings.extend(analysis.dead_calls.iter().map(dead_call));
    warnings
}

fn implied_dialect(program: &Program) -> Option<Diagnostic> {
    let token = program.units[Program::MAIN_UNIT].dialect_implied_by?;
    Some(
        Diagnostic::warning(Warning::ImpliedDialect, "this makes the whole program SCHRODIE")
            .at(token, "classic INTERCAL has no such thing")
            .note("so numbers are printed in decimal, and (1000) and (1500) wrap on overflow")
            .advise("if you mean that, end the file's name in `.schrodie`, or set the dialect"),
    )
}

fn ascii_thorn(thorn: Name, sources: &Sources) -> Option<Diagnostic> {
    if !sources.text(thorn.span).contains(['<', '?', '>']) {
        return None;
    }
    let proper = format!("⟨{}|ψ⟩", thorn.number.unwrap_or_default());
    let message = "USING WIMPMODE QUANTUM NOTATION CAUSES OBSERVABLE DECOHERENCE";
    let warning =
        Diagnostic::warning(Warning::AsciiThorn, message).at(thorn.span, "a thorn in ASCII");
    Some(warning.replace(format!("write `{proper}`"), thorn.span, proper))
}

/// A wide constant for a `,` array, which the checker could not cut because the array is read.
fn constant_too_wide(analysis: &Analysis, id: StatementId) -> Option<Diagnostic> {
    let program = &analysis.program;
    let (constant, span) = wide_constant(program, id, &analysis.trees[id].body)?;
    let Op::Data(Data::Assign(stores)) = &program.statements[id].op else {
        return None;
    };
    let (value, place) = &stores[0];
    if value.width == 16 {
        return None;
    }
    let low = constant as u16;
    let advice = format!("use a wider array, or write `#{low}` to keep the low 16 bits");
    Some(
        Diagnostic::warning(Warning::TruncatedConstant, "a `,` element holds only 16 bits")
            .at(span, format!("this does not fit in {}", program.variables[place.variable]))
            .note("the statement stops the program with E275 if it is reached")
            .replace(advice, span, format!("#{low}")),
    )
}

fn dead_call(error: &Diagnostic) -> Diagnostic {
    let warning = Diagnostic::warning(Warning::DeadCall, "this call leads nowhere")
        .note("no path leads to it; if it is reached after all, that is E129");
    Diagnostic { marks: error.marks.clone(), fix: error.fix.clone(), ..warning }
}
