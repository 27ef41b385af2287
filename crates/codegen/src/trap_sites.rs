//! Numbers the places that can fail, and builds the tables that turn a number into a report.

use crate::store_tables;
use cranelift_entity::SecondaryMap;
use schrodie_ir::{BlockId, CallId, Exit, Inst, Ir, Origin, StatementId};
use schrodie_native::image::{self, Call, Constants, FaultTables, Header, TrapSite};
use schrodie_runtime::{Trap, TrapKind};

pub struct TrapSites {
    /// The number of each block's first trap site. The others follow in the order of the code.
    pub first_in: SecondaryMap<BlockId, u32>,
    pub image: Vec<u8>,
}

pub fn number(ir: &Ir) -> TrapSites {
    let mut builder = TableBuilder {
        ir,
        tables: FaultTables::default(),
        locations: SecondaryMap::new(),
        calls: SecondaryMap::new(),
    };
    let mut first_in = SecondaryMap::with_capacity(ir.blocks.len());
    for (id, block) in &ir.blocks {
        first_in[id] = builder.tables.sites.len() as u32;
        for &(inst, origin) in &block.insts {
            if inst.can_fail() {
                builder.add_site(trap_of(ir, inst), origin);
            }
        }
        if let Exit::Fail(trap, _) = block.exit {
            builder.add_site(ir.traps[trap], block.exit_origin);
        }
    }
    for &newest in ir.frames.values() {
        let call = builder.call(newest);
        builder.tables.frames.push(call);
    }
    for &statement in &ir.places {
        let location = builder.location(statement);
        builder.tables.places.push(location);
    }
    let store_tables = store_tables::encode(ir, |statement| builder.location(statement));
    let constants = Constants {
        lookups: ir.lookups.values().flat_map(|table| *table.results).collect(),
        store_tables: store_tables.iter().map(Vec::as_slice).collect(),
    };
    let header = Header {
        slot_count: ir.slots.len() as u32,
        frame_capacity: ir.stack_capacity,
        frame_words: 1 + ir.local_count,
        variables: ir.variables.values().copied().collect(),
    };
    TrapSites { first_in, image: image::encode(&header, &constants, &builder.tables) }
}

fn trap_of(ir: &Ir, inst: Inst) -> Trap {
    match inst {
        Inst::FailIf(_, trap, _) => ir.traps[trap],
        Inst::Pop(variable) => Trap::on(TrapKind::EmptyStash, variable.as_u32()),
        _ => Trap::new(TrapKind::RuntimeCall),
    }
}

/// Fills the tables with only the statements and calls that a trap site or a frame leads to.
struct TableBuilder<'a> {
    ir: &'a Ir,
    tables: FaultTables,
    /// Where each statement and each call is in the tables, once it is there.
    locations: SecondaryMap<StatementId, Option<u32>>,
    calls: SecondaryMap<CallId, Option<u32>>,
}

impl TableBuilder<'_> {
    fn add_site(&mut self, trap: Trap, origin: Origin) {
        let location = self.location(origin.statement);
        let calls = origin.calls.map(|newest| self.call(newest));
        self.tables.sites.push(TrapSite { trap, location, calls });
    }

    /// `None` for a statement of the bundled library.
    fn location(&mut self, statement: StatementId) -> Option<u32> {
        if self.locations[statement].is_none() {
            let location = self.ir.source_map.locate(statement)?;
            self.locations[statement] = Some(self.tables.locations.len() as u32);
            self.tables.locations.push(location);
        }
        self.locations[statement]
    }

    /// The recursion is as deep as the chain of calls, which the stack pass keeps short.
    fn call(&mut self, id: CallId) -> u32 {
        if let Some(index) = self.calls[id] {
            return index;
        }
        let schrodie_ir::Call { statement, older } = self.ir.calls[id];
        let older = older.map(|older| self.call(older));
        let location = self.location(statement);
        let index = self.tables.calls.len() as u32;
        self.tables.calls.push(Call { location, older });
        self.calls[id] = Some(index);
        index
    }
}
