use super::*;
use schrodie_ir::SlotId;

/// Room for two cells, and for one across a call.
const SMALL: Registers = Registers { allocatable: MIN_SCRATCH + 2, callee_saved: 2 };

/// The slots that an edge stores and those that it loads, for a program with the slots 0 to 3.
fn moves(blocks: &str, from: usize, to: usize) -> [Vec<usize>; 2] {
    let text = format!("limit 80\nslot a 64\nslot b 64\nslot c 64\nslot d 64\n{blocks}");
    let ir = schrodie_ir::parse(&text).unwrap();
    let loops = Loops::new(&ir);
    let liveness = Liveness::new(&ir);
    let promotion = Promotion::new(&ir, &loops, &liveness, loops.order(), SMALL);
    let moves = promotion.moves(Some(BlockId::new(from)), BlockId::new(to));
    [moves.stores, moves.loads].map(|cells| {
        (0..4).filter(|&slot| cells.contains(&Cell::Slot(SlotId::new(slot)))).collect()
    })
}

/// Instructions that add one slot to another, and leave the sum in `v2`.
fn add(from: &str, to: &str) -> String {
    format!("v0 = get {from}\nv1 = get {to}\nv2 = add v0, v1\nset {to}, v2")
}

#[test]
fn each_loop_holds_its_own_slots_and_stores_only_what_it_changed() {
    let blocks = format!(
        "b0:\njump b1\nb1:\n{}\nbranch v2, b1, b2\nb2:\n{}\nbranch v2, b2, b3\n\
         b3:\nv0 = get a\nv1 = get b\nv2 = call write_number, v0, v1, 0\nhalt",
        add("a", "b"),
        add("c", "d"),
    );
    assert_eq!(moves(&blocks, 0, 1), [vec![], vec![0, 1]]);
    assert_eq!(moves(&blocks, 1, 1), [vec![], vec![]]);
    assert_eq!(moves(&blocks, 1, 2), [vec![1], vec![2, 3]]);
    assert_eq!(moves(&blocks, 2, 3), [vec![], vec![]], "d is dead");
}

#[test]
fn only_the_path_through_a_call_pays_for_it() {
    let blocks = format!(
        "b0:\njump b1\nb1:\n{}\nbranch v2, b1, b2\nb2:\nv0 = call chance, 50\njump b1",
        add("a", "b"),
    );
    assert_eq!(moves(&blocks, 1, 1), [vec![], vec![]]);
    assert_eq!(moves(&blocks, 1, 2), [vec![], vec![]], "b is the hotter, and stays");
    assert_eq!(moves(&blocks, 2, 1), [vec![], vec![0]]);
}

#[test]
fn slots_that_are_never_live_together_share_a_register() {
    let blocks = format!(
        "b0:\njump b1\nb1:\nset b, 1\njump b2\nb2:\n{}\njump b3\n\
         b3:\nset c, 2\njump b4\nb4:\n{}\nbranch v2, b1, b5\nb5:\nhalt",
        add("b", "a"),
        add("c", "a"),
    );
    let text = format!("limit 80\nslot a 64\nslot b 64\nslot c 64\n{blocks}");
    let ir = schrodie_ir::parse(&text).unwrap();
    let loops = Loops::new(&ir);
    let liveness = Liveness::new(&ir);
    let promotion = Promotion::new(&ir, &loops, &liveness, loops.order(), SMALL);
    for (block, slot) in [(2, 1), (4, 2)] {
        let held = Held { cell: Cell::Slot(SlotId::new(slot)), is_dirty: true };
        assert!(promotion.held_in(BlockId::new(block)).contains(&held));
    }
}
