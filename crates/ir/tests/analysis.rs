//! Loops and dominators against their definitions, on random graphs.

use schrodie_ir::analysis::{Dominators, Loops};
use schrodie_ir::{Block, BlockId, Exit, Ir};

fn random_graphs() -> impl Iterator<Item = Ir> {
    let mut random = fastrand::Rng::with_seed(1);
    (0..2_000).map(move |_| {
        let count = random.u32(2..14);
        let mut ir = Ir::default();
        for _ in 0..count {
            let mut block = Block::default();
            let targets = (0..random.u32(1..4)).map(|_| BlockId::from_u32(random.u32(1..count)));
            block.exit = Exit::Switch(block.constant(0), targets.collect());
            ir.blocks.push(block);
        }
        ir
    })
}

/// Whether a path of at least one edge leads from one block to another without leaving `avoided`.
fn leads(ir: &Ir, from: BlockId, to: BlockId, avoided: Option<BlockId>) -> bool {
    let mut seen = Vec::new();
    let mut pending = vec![from];
    while let Some(block) = pending.pop() {
        for &target in ir.blocks[block].exit.targets() {
            if Some(block) != avoided && !seen.contains(&target) {
                seen.push(target);
                pending.push(target);
            }
        }
    }
    seen.contains(&to)
}

#[test]
fn a_dominator_is_on_every_path() {
    for ir in random_graphs() {
        let dominators = Dominators::new(&ir);
        let reachable = ir.reverse_postorder();
        for &below in &reachable[1..] {
            let immediate = dominators.immediate(below).unwrap();
            for &above in reachable.iter().filter(|&&above| above != below) {
                let expected = !leads(&ir, Ir::ENTRY, below, Some(above));
                assert_eq!(dominators.dominates(above, below), expected, "{above} {below}\n{ir}");
                assert_eq!(dominators.dominates(above, immediate), expected);
            }
        }
    }
}

#[test]
fn a_block_is_in_a_loop_if_it_is_on_a_cycle() {
    for ir in random_graphs() {
        let loops = Loops::new(&ir);
        for (position, &block) in loops.order().iter().enumerate() {
            assert_eq!(loops.depth(block) > 0, leads(&ir, block, block, None), "{block}\n{ir}");
            for &target in ir.blocks[block].exit.targets() {
                if loops.order()[..=position].contains(&target) {
                    assert!(loops.is_header(target), "{block} {target}\n{ir}");
                    assert!(loops.contains(loops.innermost(target).unwrap(), block));
                }
            }
        }
    }
}

/// The graph inside `depth` loops. Each of its blocks can go on to a latch that they all share.
fn buried(mut ir: Ir, depth: usize) -> Ir {
    let switch = |targets: Vec<BlockId>| {
        let mut block = Block::default();
        block.exit = Exit::Switch(block.constant(0), targets);
        block
    };
    let latch = ir.blocks.next_key();
    for block in ir.blocks.values_mut() {
        *block = switch([block.exit.targets(), &[latch]].concat());
    }
    ir.blocks.push(Block::default());
    let mut headers = Vec::new();
    for _ in 0..depth {
        let header = ir.blocks.push(ir.blocks[Ir::ENTRY].clone());
        ir.blocks[Ir::ENTRY] = switch(vec![header]);
        headers.push(header);
    }
    ir.blocks[latch] = switch(headers);
    ir
}

#[test]
fn a_small_loop_with_one_way_in_is_found_at_any_depth() {
    let mut found = 0;
    for ir in random_graphs().map(|ir| buried(ir, 40)).take(500) {
        let loops = Loops::new(&ir);
        let dominators = Dominators::new(&ir);
        let mut order = loops.order().to_vec();
        let mut reachable = ir.reverse_postorder();
        order.sort();
        reachable.sort();
        assert_eq!(order, reachable);
        for id in loops.all() {
            let header = loops.blocks(id)[0];
            for &block in loops.blocks(id) {
                assert!(leads(&ir, header, block, None) && leads(&ir, block, header, None));
            }
        }
        // Two blocks that lead to each other, of which the second has no other way in.
        let predecessors = ir.predecessors();
        for &latch in &reachable {
            if let [header] = predecessors[latch][..]
                && let [first, second] = predecessors[header][..]
                && [[first, second], [second, first]].iter().any(|&[back, way_in]| {
                    back == latch && way_in != header && dominators.dominates(way_in, header)
                })
            {
                assert_eq!(loops.blocks(loops.innermost(latch).unwrap()), [header, latch], "{ir}");
                found += 1;
            }
        }
    }
    assert!(found > 0);
}
