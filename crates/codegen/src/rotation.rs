//! Moves the test at the top of an innermost loop to its bottom, which saves a jump in each round.
//!
//! Assumes finished IR. It is sound because a jump is only replaced by a copy of its target, with the
//! same origins. A block grows at most once, and by a bounded amount.
//!
//! ```text
//! b1: v0 = get .1              b1: v0 = get .1
//!     branch v0, b2, b3   =>       branch v0, b2, b3
//! b2: …                        b2: …
//!     jump b1                      v9 = get .1
//!                                  branch v9, b2, b3
//! ```

use cranelift_entity::EntityRef;
use rustc_hash::FxHashSet;
use schrodie_ir::analysis::Loops;
use schrodie_ir::{Block, Exit, Ir, Value};

const MAX_HEADER_SIZE: usize = 8;

pub fn rotate_loops(ir: &mut Ir) {
    let loops = Loops::new(ir);
    let outer: FxHashSet<_> = loops.all().filter_map(|id| loops.parent(id)).collect();
    for id in loops.all().filter(|id| !outer.contains(id)) {
        let header = loops.blocks(id)[0];
        let Exit::Branch(_, targets) = ir.blocks[header].exit else { continue };
        let leaves = targets.iter().any(|&target| !loops.contains(id, target));
        if !leaves || ir.blocks[header].size() > MAX_HEADER_SIZE {
            continue;
        }
        let test = ir.blocks[header].clone();
        for &block in loops.blocks(id) {
            if ir.blocks[block].exit == Exit::Jump(header) {
                append(&mut ir.blocks[block], &test);
            }
        }
    }
}

fn append(block: &mut Block, next: &Block) {
    let start = block.insts.len();
    let moved = |value: Value| Value::new(start + value.index());
    for &(inst, origin) in &next.insts {
        block.insts.push((inst.map_operands(moved), origin));
    }
    block.exit = next.exit.clone();
    block.exit.map_operand(moved);
    block.exit_origin = next.exit_origin;
}

#[cfg(test)]
mod tests {
    use schrodie_ir::parse;

    #[test]
    fn the_test_is_copied_to_the_bottom() {
        let program = |bottom: &str| {
            let text = format!(
                "limit 80\nslot a 64\nb0:\njump b1\nb1:\nv0 = get a\nbranch v0, b3, b2\n\
                 b2:\nv0 = call chance, 50\nset a, v0\n{bottom}\nb3:\nhalt"
            );
            parse(&text).unwrap()
        };
        let mut ir = program("jump b1");
        super::rotate_loops(&mut ir);
        assert_eq!(ir.to_string(), program("v1 = get a\nbranch v1, b3, b2").to_string());
    }
}
