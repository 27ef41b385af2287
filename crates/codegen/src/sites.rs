//! Numbers the places that can fail, and builds the tables that turn a number into a report.

use cranelift_entity::{EntityRef, SecondaryMap};
use schrodie_check::{Program, StatementId};
use schrodie_ir::{BlockId, Exit, Inst, Ir, Origin};
use schrodie_runtime::image::{self, Call, FaultTables, Header, Site};
use schrodie_runtime::{Trap, TrapKind};

pub struct Sites {
    /// The number of each block's first site. The others follow in the order of the code.
    pub first_in: SecondaryMap<BlockId, u32>,
    pub image: Vec<u8>,
}

pub fn number(ir: &Ir, program: &Program) -> Sites {
    let mut tables = FaultTables::default();
    let mut indices = SecondaryMap::<StatementId, Option<u32>>::new();
    let mut locate = |statement: u32| {
        let id = Some(StatementId::from_u32(statement)).filter(|&id| !program.is_bundled(id))?;
        Some(*indices[id].get_or_insert_with(|| {
            tables.locations.push(program.locate(id));
            tables.locations.len() as u32 - 1
        }))
    };
    // Only the calls that a site or a frame leads to are kept.
    let mut kept_calls = SecondaryMap::<schrodie_ir::CallId, Option<u32>>::new();
    let mut calls = Vec::new();
    let mut keep = |newest: Option<schrodie_ir::CallId>,
                    locate: &mut dyn FnMut(u32) -> Option<u32>| {
        let chain = std::iter::successors(newest, |&call| ir.calls[call].older);
        let missing: Vec<_> = chain.take_while(|&call| kept_calls[call].is_none()).collect();
        for call in missing.into_iter().rev() {
            let schrodie_ir::Call { statement, older } = ir.calls[call];
            kept_calls[call] = Some(calls.len() as u32);
            calls.push(Call {
                location: locate(statement),
                older: older.and_then(|older| kept_calls[older]),
            });
        }
        kept_calls[newest?]
    };

    let mut first_in = SecondaryMap::with_capacity(ir.blocks.len());
    for (id, block) in &ir.blocks {
        first_in[id] = tables.sites.len() as u32;
        let in_body = block
            .insts
            .iter()
            .filter(|(inst, _)| inst.can_fail())
            .map(|&(inst, origin)| (trap_of(ir, inst), origin));
        let at_exit = match block.exit {
            Exit::Fail(trap, _) => Some((ir.traps[trap], block.exit_origin)),
            _ => None,
        };
        for (trap, Origin { statement, calls }) in in_body.chain(at_exit) {
            tables.sites.push(Site {
                trap,
                location: locate(statement),
                calls: keep(calls.expand(), &mut locate),
            });
        }
    }
    tables.frames = ir.frames.values().filter_map(|&call| keep(Some(call), &mut locate)).collect();
    tables.calls = calls;

    let header = Header {
        slot_count: ir.slots.next_key().index() as u32,
        frame_capacity: program.stack_capacity(),
        variables: ir.variables.clone(),
    };
    Sites { first_in, image: image::encode(&header, &tables) }
}

fn trap_of(ir: &Ir, inst: Inst) -> Trap {
    match inst {
        Inst::FailIf(_, trap, _) => ir.traps[trap],
        Inst::Pop(variable) => Trap::on(TrapKind::EmptyStash, variable),
        _ => Trap::new(TrapKind::Service),
    }
}
