//! Constants of more than 16 bits that are stored straight into an element of a `,` array.
//!
//! Programs for the original SCHRODIE compiler do this to print text, where only the low 8 bits of an
//! element count. So if nothing else ever reads the array, the constant is cut to fit, which cannot
//! change a result. In any other array the store is E275 as usual.

use crate::Trees;
use crate::{Data, Expr, ExprKind, Op, Part, Program, Rules, StatementId, VariableId};
use cranelift_entity::EntitySet;
use schrodie_syntax::ast::{self, Body};
use schrodie_syntax::{Span, VariableKind};

pub(crate) fn settle(program: &mut Program, trees: &Trees) {
    let wide_store = |id| Some((id, wide_constant(program, id, &trees[id].body)?));
    let wide_stores: Vec<_> = program.user_statements().filter_map(wide_store).collect();
    if wide_stores.is_empty() {
        return;
    }
    let read = arrays_read_as_numbers(program);
    for (id, (constant, _)) in wide_stores {
        let Op::Data(Data::Assign(stores)) = &mut program.statements[id].op else { continue };
        let (value, place) = &mut stores[0];
        if !read.contains(place.variable) {
            *value = Expr::constant(constant & 0xFFFF, 16);
        }
    }
}

/// The constant as it is written and its place, if this statement is such a store.
pub fn wide_constant(program: &Program, id: StatementId, body: &Body) -> Option<(u64, Span)> {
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
