//! The verifier rejects each kind of broken IR, and the text form loses nothing.

use schrodie_ir::{Inst, Ir, Value, parse, verify};
use schrodie_syntax::SourceFile;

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
fn text_reads_back_as_it_was_printed() {
    let source = "DO ,1 <- #2 BY #3 DO STASH .1 DO WRITE IN ,1 SUB #1 .1 PLEASE (1030) NEXT DO RETRIEVE .1 \
        (1) DO ABSTAIN .1 FROM (1) DO %5 FORGET ::|1 DO COME FROM .2 PLEASE RESUME .1$.2";
    let file = SourceFile::new("all.schrodie", source.into());
    let analysis = schrodie_check::check(vec![file], Vec::new(), &Default::default());
    assert!(!analysis.has_errors());
    let text = schrodie_ir::lower(&analysis.program).to_string();
    assert_eq!(parse(&text).unwrap().to_string(), text);
}
