//! The machine's floats against the library's source: with the flag, without it, and in vectors.

use super::{SIGN, common_edges};
use crate::machine_code::{repeat, uses_vectors};
use fastrand::Rng;
use schrodie_testkit::run::{Runnable, Way, program};

const BATCH: usize = 50_000;

/// `FLOAT_PAIRS` sets how many random pairs each operation gets.
fn pair_count() -> usize {
    std::env::var("FLOAT_PAIRS").map_or(BATCH, |count| count.parse().unwrap())
}

/// Exponents that are often close, and often near a limit of the fast paths.
fn random_pair(random: &mut Rng) -> [u32; 2] {
    let first = if random.bool() { random.u32(..256) } else { random.u32(85..170) };
    let second = if random.bool() { random.u32(..256) } else { first ^ random.u32(..32) };
    [first, second].map(|exponent| random.u32(..) & (SIGN | 0x7F_FFFF) | exponent << 23)
}

/// `body` has a pair in `:10` and `:11`, and leaves in `::10` what is to be compared.
fn assert_agreement(body: &str) {
    let source = format!(
        "DO ;1 <- #5 DO ;2 <- #5 DO ;3 <- #5
        DO COME FROM (1) DO WRITE IN :10 + :11 {body} (1) DO READ OUT ::10"
    );
    let program = program("test.schrodie", &source);
    let ways = [Way::Optimized, Way::WithoutIntrinsics].map(|way| Runnable::new(&program, way));
    let compare = |pairs: &[[u32; 2]]| {
        let input: String = pairs.iter().map(|[a, b]| format!("{a}\n{b}\n")).collect();
        let [machine, source] = ways.each_ref().map(|way| way.run(&input, 0).0);
        assert_eq!(machine.lines().count(), pairs.len());
        for (pair, (machine, source)) in pairs.iter().zip(machine.lines().zip(source.lines())) {
            assert_eq!(machine, source, "{pair:x?} in {body}");
        }
    };
    let mut edges = common_edges();
    for exponent in [27, 28, 90, 91, 162, 163] {
        edges.extend([exponent << 23, exponent << 23 | 1, SIGN | exponent << 23 | 0x7F_FFFF]);
    }
    compare(&edges.iter().flat_map(|&a| edges.iter().map(move |&b| [a, b])).collect::<Vec<_>>());
    let mut random = Rng::with_seed(1);
    for _ in 0..pair_count().div_ceil(BATCH) {
        compare(&(0..BATCH).map(|_| random_pair(&mut random)).collect::<Vec<_>>());
    }
}

const OPERATORS: [u32; 4] = [5000, 5010, 5030, 5040];

#[test]
fn each_operator_and_its_flag_agree_with_the_source() {
    for label in OPERATORS.into_iter().chain([5060, 5100]) {
        let result = if label < 5060 { ":3" } else { ":2" };
        assert_agreement(&format!(
            "DO :1 <- :10 DO :2 <- :11 DO ({label}) NEXT DO ::10 <- {result}$.5"
        ));
    }
}

/// Of the five rounds, a vector does four if it can. The last always has registers of its own.
#[test]
fn chains_of_operators_agree_with_the_source_in_vectors_and_in_registers() {
    for (label, then) in OPERATORS.into_iter().zip([5030, 5000, 5010, 5030]) {
        let fill = repeat(10, "DO ;1 SUB .9 <- :10 DO ;2 SUB .9 <- :11");
        let chain = format!(
            "DO :1 <- ;1 SUB .9 DO :2 <- ;2 SUB .9 DO ({label}) NEXT DO :12 <- :3
            DO :1 <- :3 DO :2 <- :3 DO (5000) NEXT
            DO :1 <- :3 DO :2 <- :12 DO ({then}) NEXT DO ;3 SUB .9 <- :3"
        );
        let body = format!(
            "DO .9 <- #5 {fill} DO .9 <- #5 {} DO ::10 <- ';3 SUB #1'$';3 SUB #5'",
            repeat(20, &chain)
        );
        assert!(uses_vectors(&format!(
            "DO WRITE IN .9 DO ;1 <- .9 DO ;2 <- .9 DO ;3 <- .9 DO WRITE IN ;1 + ;2 {} DO GIVE UP",
            repeat(20, &chain)
        )));
        assert_agreement(&body);
    }
}
