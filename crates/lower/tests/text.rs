//! The text form of the IR loses nothing of what lowering makes.

use schrodie_ir::parse;
use schrodie_syntax::SourceFile;

#[test]
fn text_reads_back_as_it_was_printed() {
    let source = "DO ,1 <- #2 BY #3 DO STASH .1 DO WRITE IN ,1 SUB #1 .1 PLEASE (1030) NEXT DO RETRIEVE .1 \
        (1) DO ABSTAIN .1 FROM (1) DO %5 FORGET ::|1 DO COME FROM .2 PLEASE RESUME .1$.2";
    let file = SourceFile::new("all.schrodie", source.into());
    let analysis = schrodie_check::check(vec![file], Vec::new(), &Default::default());
    assert!(!analysis.has_errors());
    let text = schrodie_lower::lower(&schrodie_desugar::desugar(analysis.program)).to_string();
    assert_eq!(parse(&text).unwrap().to_string(), text);
}
