//! Where in the source each piece of machine code belongs, for debuggers and profilers.
//!
//! The optimizer copies routines into their callers. So a position is not one statement, but a
//! statement under the calls that it was copied into.

use cranelift_codegen::ir::SourceLoc;
use rustc_hash::FxHashMap;
use schrodie_ir::{Ir, Origin, SourceMap, StatementId};
use std::iter;

/// The user's calls, oldest first, and then the statement. Code of the bundled library belongs to
/// its call, and has an empty position if it is shared among several.
pub type Position = Vec<StatementId>;

/// Numbers the positions, since Cranelift carries one number for each instruction.
#[derive(Default)]
pub struct Positions {
    numbers: FxHashMap<Origin, SourceLoc>,
    list: Vec<Position>,
}

impl Positions {
    pub fn of(ir: &Ir) -> Self {
        let mut positions = Self::default();
        for block in ir.blocks.values() {
            for origin in block.insts.iter().map(|&(_, origin)| origin).chain([block.exit_origin]) {
                positions.numbers.entry(origin).or_insert_with(|| {
                    positions.list.push(position(ir, origin));
                    SourceLoc::new(positions.list.len() as u32 - 1)
                });
            }
        }
        positions
    }

    pub fn number(&self, origin: Origin) -> SourceLoc {
        self.numbers.get(&origin).copied().unwrap_or_default()
    }

    pub fn get(&self, number: SourceLoc) -> &[StatementId] {
        &self.list[number.bits() as usize]
    }
}

fn position(ir: &Ir, origin: Origin) -> Position {
    let map = &ir.source_map;
    let entries = iter::successors(origin.calls.expand(), |&call| ir.calls[call].older);
    let mut visible = iter::once(origin.statement)
        .chain(entries.map(|call| ir.calls[call].statement))
        .filter(|&statement| map.span(statement).is_some());
    let mut position = Vec::from_iter(visible.next());
    position.extend(visible.filter(|&entry| map.calls.contains(entry)));
    position.reverse();
    position
}

/// What tools call the routine of a statement. They need a name that could be a C function's.
pub fn routine_name(map: &SourceMap, statement: Option<StatementId>) -> String {
    match statement.map(|statement| map.routine_of(statement)) {
        None => "library".into(),
        Some(None) => "main_program".into(),
        Some(Some(label)) => label.name().unwrap_or_else(|| format!("label_{}", label.0)),
    }
}
