//! The verifier rejects each kind of broken IR.

use schrodie_ir::{Finished, Inst, Ir, Value, parse, verify};

#[test]
fn broken_rules_are_named() {
    for (text, rule) in [
        ("b0:\n jump b7", "a target is unknown"),
        ("b0:\n jump b0", "a target is the entry block"),
        ("b0:\n v0 = frame_count\n v1 = scatter 1, v0\n halt", "not a constant"),
        ("variable $0 .1\nb0:\n v0 = load $0, 0, 0\n halt", "not an array"),
        ("variable $0 ,1\nb0:\n push $0, 1\n halt", "not a scalar"),
        ("b0:\n push_frame 3\n halt", "the frame is unknown"),
        ("b0:\n resume 0", "nowhere to go"),
        ("b0:\n v0 = frame_count\n resume 1", "only partly resolved"),
    ] {
        let problem = verify(&parse(text).unwrap()).unwrap_err();
        assert!(problem.contains(rule), "{text}: {problem}");
    }
    let mut ir = parse("b0:\n halt").unwrap();
    ir.blocks[Ir::ENTRY].push(Inst::DropFrames(Value::from_u32(0)));
    assert_eq!(verify(&ir).unwrap_err(), "b0, v0: an operand is used before it is defined");
}

#[test]
fn only_resolved_ir_of_a_program_is_finished() {
    let problem = |text, is_from_program| {
        let mut ir = parse(text).unwrap();
        if is_from_program {
            ir.source_map.spans.push(Default::default());
        }
        Finished::new(ir).err()
    };
    assert!(problem("b0:\n halt", false).unwrap().contains("not lowered from a program"));
    assert!(problem("b0:\n resume 1", true).unwrap().contains("not resolved"));
    assert!(problem("b0:\n jump b7", true).unwrap().contains("a target is unknown"));
    assert_eq!(problem("b0:\n halt", true), None);
}
