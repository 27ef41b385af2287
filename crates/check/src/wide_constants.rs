//! Constants of more than 16 bits that are stored straight into an element of a `,` array.
//!
//! Programs for the original SCHRODIE compiler do this to print text, where only the low 8 bits of an
//! element count. So if nothing else ever reads the array, the constant is cut to fit, which cannot
//! change a result. In any other array the store is E275 as usual, and gets a warning.

use crate::units::Trees;
use crate::{Data, Expr, ExprKind, Op, Part, Program, Rules, StatementId, VariableId};
use cranelift_entity::EntitySet;
use schrodie_syntax::ast::{self, Body};
use schrodie_syntax::{Diagnostic, Span, VariableKind, Warning};

pub(crate) fn settle(program: &mut Program, trees: &Trees, warnings: &mut Vec<Diagnostic>) {
    let wide_store = |id| Some((id, wide_constant(program, id, &trees[id].body)?));
    let wide_stores: Vec<_> = program.user_statements().filter_map(wide_store).collect();
    if wide_stores.is_empty() {
        return;
    }
    let read = arrays_read_as_numbers(program);
    for (id, (constant, span)) in wide_stores {
        let Op::Data(Data::Assign(stores)) = &mut program.statements[id].op else { continue };
        let (value, place) = &mut stores[0];
        let low = constant as u16;
        if !read.contains(place.variable) {
            *value = Expr::constant(low.into(), 16);
            continue;
        }
        let array = program.variables[place.variable];
        warnings.push(
            Diagnostic::warning(Warning::TruncatedConstant, "a `,` element holds only 16 bits")
                .at(span, format!("this does not fit in {array}"))
                .note("the statement stops the program with E275 if it is reached")
                .replace(
                    format!("use a wider array, or write `#{low}` to keep the low 16 bits"),
                    span,
                    format!("#{low}"),
                ),
        );
    }
}

/// The constant and its place, if this statement is such a store.
fn wide_constant(program: &Program, id: StatementId, body: &Body) -> Option<(u64, Span)> {
    let Body::Assign(targets, value) = body else { return None };
    let ast::ExprKind::Constant { width: 32.., value: Some(constant @ 65536..) } = value.kind
    else {
        return None;
    };
    let is_allowed = Rules::of(program.unit_of(id).dialect).truncates_tail_constants;
    (is_allowed && targets[0].name.kind == VariableKind::Tail).then_some((constant, value.span))
}

fn arrays_read_as_numbers(program: &Program) -> EntitySet<VariableId> {
    let mut read = EntitySet::new();
    read.extend(program.imports.iter().flat_map(|import| import.operands.iter().copied()));
    read.extend(program.exports.iter().flat_map(|export| export.results.iter().copied()));
    for id in program.user_statements() {
        let op = &program.statements[id].op;
        if let Op::Data(Data::Turn { from, .. }) = op {
            read.insert(*from);
        }
        op.walk(&mut |part| {
            if let Part::Expr(Expr { kind: ExprKind::Element(array, _), .. }) = part {
                read.insert(*array);
            }
        });
    }
    read
}
