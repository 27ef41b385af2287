//! Each routine against Rust's arithmetic: from its source, and as an intrinsic.

use schrodie_check::{Control, Data, Op, Program};
use schrodie_runtime::{ErrorCode, Numerals};
use schrodie_syntax::{Dialect, Label, SourceFile};
use schrodie_testkit::run::{ALL_WAYS, Runnable, Way, program};
use std::collections::BTreeSet;

const RANDOM_OPERANDS: usize = 10_000;

/// The values of the results, or `None` for an overflow error.
type Model = fn(u128, u128) -> Option<Vec<u128>>;

struct Routine {
    label: &'static str,
    operands: &'static str,
    results: &'static str,
    /// Results are cut to the width of their variables.
    model: Model,
}

const fn routine(
    label: &'static str,
    operands: &'static str,
    results: &'static str,
    model: Model,
) -> Routine {
    Routine { label, operands, results, model }
}

fn fitting(value: u128, width: u32) -> Option<Vec<u128>> {
    (value >> width == 0).then(|| vec![value])
}

fn flagged(value: u128, width: u32) -> Option<Vec<u128>> {
    Some(vec![value, 1 + u128::from(value >> width != 0)])
}

const ADD: Model = |a, b| Some(vec![a + b]);
const MINUS: Model = |a, b| Some(vec![a.wrapping_sub(b)]);
const TIMES: Model = |a, b| Some(vec![a * b]);
const LESS: Model = |a, b| Some(vec![(a < b).into()]);
const EQUAL: Model = |a, b| Some(vec![(a == b).into()]);
const DIVIDE: Model =
    |a, b| Some(vec![a.checked_div(b).unwrap_or(0), a.checked_rem(b).unwrap_or(a)]);
const MODULO: Model = |a, b| Some(vec![a.checked_rem(b).unwrap_or(a)]);

#[rustfmt::skip]
const NAMED: &[Routine] = &[
    routine("ADD16", ".1 .2", ".3", ADD), routine("ADD32", ":1 :2", ":3", ADD), routine("ADD64", "::1 ::2", "::3", ADD),
    routine("MINUS16", ".1 .2", ".3", MINUS), routine("MINUS32", ":1 :2", ":3", MINUS),
    routine("MINUS64", "::1 ::2", "::3", MINUS),
    routine("TIMES16", ".1 .2", ":3", TIMES), routine("TIMES32", ":1 :2", "::3", TIMES),
    routine("TIMES64", "::1 ::2", "::3", TIMES),
    routine("DIVIDE16", ".1 .2", ".3 .4", DIVIDE), routine("2030", ".1 .2", ".3 .4", DIVIDE),
    routine("DIVIDE32", ":1 :2", ":3 :4", DIVIDE), routine("DIVIDE64", "::1 ::2", "::3 ::4", DIVIDE),
    routine("MODULO16", ".1 .2", ".3", MODULO), routine("MODULO32", ":1 :2", ":3", MODULO),
    routine("MODULO64", "::1 ::2", "::3", MODULO),
    routine("AND64", "::1 ::2", "::3", |a, b| Some(vec![a & b])),
    routine("OR64", "::1 ::2", "::3", |a, b| Some(vec![a | b])),
    routine("XOR64", "::1 ::2", "::3", |a, b| Some(vec![a ^ b])),
    routine("NOT64", "::1 ::2", "::3", |a, _| Some(vec![!a])),
    routine("POPCOUNT", "::1 ::2", "::3", |a, _| Some(vec![a.count_ones().into()])),
    routine("LOWBIT64", "::1 ::2", "::3", |a, _| Some(vec![a & a.wrapping_neg()])),
    routine("BITINDEX", "::1 ::2", "::3", |a, _| Some(vec![(a as u64).trailing_zeros().into()])),
    routine("LSHIFT64", "::1 ::2", "::3", |a, b| Some(vec![a << b.min(64)])),
    routine("RSHIFT64", "::1 ::2", "::3", |a, b| Some(vec![a >> b.min(64)])),
    routine("LESS16", ".1 .2", ".3", LESS), routine("LESS32", ":1 :2", ":3", LESS), routine("LESS64", "::1 ::2", "::3", LESS),
    routine("EQUAL16", ".1 .2", ".3", EQUAL), routine("EQUAL32", ":1 :2", ":3", EQUAL), routine("EQUAL64", "::1 ::2", "::3", EQUAL),
    routine("LESSINT", "::1 ::2", "::3", |a, b| Some(vec![((a as i64) < b as i64).into()])),
    routine("DIVINT", "::1 ::2", "::3 ::4", |a, b| match (a as i64, b as i64) {
        (_, 0) => Some(vec![0, a]),
        (a, b) => Some(vec![a.wrapping_div(b) as u128, a.wrapping_rem(b) as u128]),
    }),
    routine("PACK32", ":1 :2", "::1", |a, b| Some(vec![a << 32 | b])),
    routine("4920558940556964667", ":1 :2", "::1", |a, b| Some(vec![a << 32 | b])),
];

#[rustfmt::skip]
const NUMBERED: &[Routine] = &[
    routine("1000", ".1 .2", ".3", ADD), routine("1500", ":1 :2", ":3", ADD),
    routine("1009", ".1 .2", ".3 .4", |a, b| flagged(a + b, 16)), routine("1509", ":1 :2", ":3 :4", |a, b| flagged(a + b, 32)),
    routine("1010", ".1 .2", ".3", MINUS), routine("1510", ":1 :2", ":3", MINUS),
    routine("1020", ".1 .2", ".1", |a, _| Some(vec![a + 1])),
    routine("1030", ".1 .2", ".3", |a, b| fitting(a * b, 16)), routine("1540", ":1 :2", ":3", |a, b| fitting(a * b, 32)),
    routine("1039", ".1 .2", ".3 .4", |a, b| flagged(a * b, 16)), routine("1549", ":1 :2", ":3 :4", |a, b| flagged(a * b, 32)),
    routine("1040", ".1 .2", ".3", DIVIDE), routine("1550", ":1 :2", ":3", DIVIDE),
    routine("1050", ":1 .1", ".2", |a, b| fitting(a.checked_div(b).unwrap_or(0), 16)),
    routine("1520", ".1 .2", ":1", |a, b| Some(vec![a << 16 | b])),
    routine("1525", ".3 .2", ".3", |a, _| Some(vec![a << 8])),
    routine("1530", ".1 .2", ":1", TIMES),
];

const CLASSIC: &[Routine] = &[
    routine("1000", ".1 .2", ".3", |a, b| fitting(a + b, 16)),
    routine("1500", ":1 :2", ":3", |a, b| fitting(a + b, 32)),
];

fn width(variable: &str) -> u32 {
    if variable.starts_with("::") {
        64
    } else if variable.starts_with(':') {
        32
    } else {
        16
    }
}

/// Every pair of edge values, and then random pairs of all sizes for ever.
fn operand_pairs(widths: [u32; 2]) -> impl Iterator<Item = [u128; 2]> {
    let edges = |width: u32| {
        let powers = [1, 2, 6, 8, 15, 16, 31, 32, 63, 64].into_iter().map(|bit| 1u128 << bit);
        let values =
            powers.flat_map(|power| [power - 1, power, power + 1]).chain([0, (1 << width) - 2]);
        values.filter(move |value| value >> width == 0)
    };
    let mut random = fastrand::Rng::with_seed(1);
    let random_pair = move || {
        widths.map(|width| {
            random.u128(..1 << width) >> if random.bool() { 0 } else { random.u32(..width) }
        })
    };
    edges(widths[0])
        .flat_map(move |a| edges(widths[1]).map(move |b| [a, b]))
        .chain(std::iter::repeat_with(random_pair))
}

fn check_routine(&Routine { label, operands, results, model }: &Routine, dialect: Dialect) {
    let sigils = if dialect == Dialect::Classic { &[".", ":"][..] } else { &[".", ":", "::"] };
    let watched: Vec<String> = sigils
        .iter()
        .flat_map(|sigil| [1, 2, 3, 4, 5, 10, 12].map(|n| format!("{sigil}{n}")))
        .collect();
    let presets: String =
        watched.iter().map(|variable| format!("DO {variable} <- #777\n")).collect();
    let (inputs, outputs) = (operands.replace(' ', "+"), watched.join("+"));
    // The RESUME works only if the routine has left the NEXT stack as it found it.
    let source = format!(
        "DO (1) NEXT DO COME FROM (2) (1) DO FORGET #1 {presets} DO WRITE IN {inputs} DO (3) NEXT\n\
        (2) DO READ OUT {outputs} (3) DO ({label}) NEXT DO RESUME #1"
    );
    let options = schrodie_driver::Options {
        dialect: Some(dialect),
        numerals: Some(Numerals::Arabic),
        politeness: Some(false),
        next_limit: Some(2),
        ..Default::default()
    };
    let program =
        schrodie_check::check(vec![SourceFile::new("test", source)], Vec::new(), &options).program;
    let program = schrodie_driver::desugar(program);

    let operands: Vec<&str> = operands.split(' ').collect();
    let pairs = || operand_pairs([width(operands[0]), width(operands[1])]);
    let (mut input, mut expected) = (String::new(), String::new());
    for (pair, values) in pairs()
        .filter_map(|pair| Some((pair, model(pair[0], pair[1])?)))
        .take(1_100 + RANDOM_OPERANDS)
    {
        input += &format!("{}\n{}\n", pair[0], pair[1]);
        for variable in &watched {
            let known =
                results.split(' ').zip(values.clone()).chain(operands.iter().copied().zip(pair));
            let value =
                known.into_iter().find(|known| known.0 == variable).map_or(777, |known| known.1);
            expected += &format!("{}\n", value & ((1 << width(variable)) - 1));
        }
    }
    for way in ALL_WAYS {
        let runnable = Runnable::new(&program, way);
        let (output, failure) = runnable.run(&input, 0);
        let wrong =
            output.lines().zip(expected.lines()).position(|(actual, expected)| actual != expected);
        let culprit = wrong.map(|line| {
            (
                input.lines().skip(line / watched.len() * 2).take(2).collect::<Vec<_>>(),
                &watched[line % watched.len()],
            )
        });
        assert_eq!((culprit, output.len()), (None, expected.len()), "({label}), {way:?}");
        assert_eq!(failure.unwrap().fault.code, ErrorCode::NoInput);
        for [a, b] in pairs().take(2_000).filter(|&[a, b]| model(a, b).is_none()) {
            assert_eq!(
                runnable.run(&format!("{a}\n{b}\n"), 0).1.unwrap().fault.code,
                ErrorCode::Unparsable,
                "({label}) of {a}, {b}"
            );
        }
    }
}

#[test]
fn named_routines_agree_with_rust() {
    NAMED.iter().for_each(|routine| check_routine(routine, Dialect::Schrodie));
}

#[test]
fn numbered_routines_agree_with_rust() {
    NUMBERED.iter().for_each(|routine| check_routine(routine, Dialect::Schrodie));
    CLASSIC.iter().for_each(|routine| check_routine(routine, Dialect::Classic));
}

#[test]
fn entry_1021_adds_any_bit_and_returns_two_levels() {
    let program = program(
        "test.schrodie",
        "DO COME FROM (2) DO WRITE IN .1 + .9 DO .2 <- #5 DO .3 <- #6 DO (1) NEXT\n\
        (2) DO READ OUT .1 + .2 + .3 (1) DO STASH .2 + .3 DO .3 <- .2 <- .9 DO (1021) NEXT",
    );
    let pairs: Vec<[u128; 2]> = operand_pairs([16, 4]).take(1_100 + RANDOM_OPERANDS).collect();
    let input: String = pairs.iter().map(|[a, bit]| format!("{a}\n{}\n", 1 << bit)).collect();
    let expected: String =
        pairs.iter().map(|[a, bit]| format!("{}\n5\n6\n", (a + (1 << bit)) % 65536)).collect();
    for way in ALL_WAYS {
        assert!(Runnable::new(&program, way).run(&input, 0).0 == expected, "{way:?}");
    }
}

#[test]
fn every_routine_is_tested_and_documented() {
    let analysis = schrodie_testkit::run::analyze("test.schrodie", "DO (5000) NEXT");
    let offered: BTreeSet<Label> =
        analysis.labels.callable(Program::MAIN_UNIT, Dialect::Schrodie).collect();
    let elsewhere = ["1001", "1021", "1999", "1900", "1910", "RANDOM16", "RANDOM32", "RANDOM64"];
    let elsewhere = elsewhere.into_iter().chain([
        "PUTBYTE", "PUTTEXT", "PUTNUM", "GETBYTE", "GETNUM", "GETINT", "PUTINT", "NEWLINE",
        "PEEKBYTE",
    ]);
    let elsewhere = elsewhere.chain(crate::float_library::labels());
    let tested: Vec<&str> =
        NAMED.iter().chain(NUMBERED).map(|routine| routine.label).chain(elsewhere).collect();
    assert_eq!(offered, tested.iter().filter_map(|label| Label::from_text(label)).collect());
    let reference = crate::support::read("docs/library.md");
    tested
        .iter()
        .for_each(|label| assert!(reference.contains(label), "{label} is not in the reference"));
}

const DRAWS: usize = 6_000;

/// What `statements` print when run many times, which every way of running must repeat exactly.
pub fn draws(statements: &str) -> Vec<u64> {
    let program = program(
        "test.schrodie",
        &format!("DO COME FROM (1) DO WRITE IN .9 {statements} (1) DO .9 <- #0"),
    );
    let run = |way, seed| Runnable::new(&program, way).run(&"1\n".repeat(DRAWS), seed).0;
    let output = run(Way::Interpreted, 7);
    ALL_WAYS.into_iter().for_each(|way| assert!(run(way, 7) == output, "{way:?}"));
    assert!(run(Way::Interpreted, 8) != output);
    output.lines().map(|line| line.parse().unwrap()).collect()
}

/// Allows four standard deviations.
#[track_caller]
pub fn assert_share(count: usize, share: f64) {
    let (mean, deviation) = (DRAWS as f64 * share, (DRAWS as f64 * share * (1.0 - share)).sqrt());
    assert!((count as f64 - mean).abs() < 4.0 * deviation, "{count} of {DRAWS} is not {share}");
}

#[test]
fn uniform_routines_give_fair_and_independent_bits() {
    for (label, variable) in
        [("1900", ".1"), ("RANDOM16", ".1"), ("RANDOM32", ":1"), ("RANDOM64", "::1")]
    {
        let values = draws(&format!("DO ({label}) NEXT DO READ OUT {variable}"));
        for bit in 0..width(variable) {
            assert_share(values.iter().filter(|&value| value >> bit & 1 == 1).count(), 0.5);
        }
        for bit in 1..width(variable) {
            assert_share(values.iter().filter(|&value| value >> (bit - 1) & 3 == 3).count(), 0.25);
        }
    }
}

#[test]
fn routine_1910_is_normal() {
    let values = draws("DO .1 <- #12000 DO (1910) NEXT DO READ OUT .2");
    let below = |limit: u64| values.iter().filter(|&&value| value < limit).count();
    for (limit, share) in
        [(4000, 0.0228), (5000, 0.1587), (6000, 0.5), (7000, 0.8413), (8000, 0.9772)]
    {
        assert_share(below(limit), share);
    }
}

#[test]
fn chances_and_cats_are_fair() {
    assert_share(draws("DO %30 READ OUT #1").len(), 0.3);
    assert_share(draws("DO []1 <- #1 DO ⟨1|ψ⟩ READ OUT []1").len(), 0.5);
    let entangled =
        "DO []1 <- #1 DO []2 <- #2 DO []3 <- #3 DO ENTANGLE []1 + []2 DO ENTANGLE []3 + []1";
    let survivors = draws(&format!(
        "{entangled} DO ⟨3|ψ⟩ READ OUT []3 DO ⟨1|ψ⟩ READ OUT []1 DO ⟨2|ψ⟩ READ OUT []2"
    ));
    assert_eq!(survivors.len(), DRAWS);
    (1..=3).for_each(|cat| {
        assert_share(survivors.iter().filter(|&&survivor| survivor == cat).count(), 1.0 / 3.0)
    });
    // The cat of a refilled box stays in its group, and can be the one that remains.
    assert_share(
        draws(&format!("{entangled} DO []3 <- #9 DO ⟨1|ψ⟩ READ OUT #1 DO ⟨2|ψ⟩ READ OUT #2")).len(),
        2.0 / 3.0,
    );
}

/// Compiled code pushes frames with no check, into a stack that has `MAX_INNER_DEPTH` spare entries
/// for the library. This follows every path through the library, taking any count that is not a
/// constant to be every count.
#[test]
fn no_routine_outgrows_the_room_that_is_kept_for_it() {
    let program = program("test.schrodie", "DO (5000) NEXT");
    let entries = program.statements.iter().filter(|(_, statement)| statement.label.is_some());
    // A state is a statement that is about to run, and the library's own NEXTs that are pending.
    let mut pending: Vec<_> = entries.map(|(id, _)| (id, Vec::new())).collect();
    let mut seen = BTreeSet::new();
    let mut deepest = 0;
    while let Some((id, stack)) = pending.pop() {
        if !seen.insert((id, stack.clone())) {
            continue;
        }
        deepest = deepest.max(stack.len());
        assert!(program.next_limit as usize + deepest < program.stack_capacity() as usize);
        let mut finish = |id, stack: &[_]| {
            let next = program.statements[id].static_come_from.or(program.successor(id));
            pending.extend(next.map(|next| (next, stack.to_vec())));
        };
        let statement = &program.statements[id];
        assert!(statement.toggle.is_none() && statement.thorn.is_none());
        match &statement.op {
            Op::Control(Control::Next(target)) => {
                assert!(statement.chance.is_none() && !statement.starts_abstained);
                pending.push((*target, [&stack[..], &[id]].concat()));
            }
            Op::Control(Control::Resume { count, .. }) => {
                for popped in 0..=stack.len() {
                    if count.as_constant().is_none_or(|count| count == popped as u128) {
                        let kept = stack.len() - popped;
                        finish(*stack.get(kept).unwrap_or(&id), &stack[..kept]);
                    }
                }
            }
            Op::Control(Control::Unparsable(_)) | Op::Control(Control::Fail(..))
                if !statement.starts_abstained => {}
            Op::Control(Control::Unparsable(_))
            | Op::Data(
                Data::Assign(_) | Data::Buffer(_) | Data::ReadOut { .. } | Data::WriteIn { .. },
            )
            | Op::Data(Data::Retrieve(_)) => finish(id, &stack),
            Op::Control(Control::ComeFrom { pushes: false, .. })
                if statement.is_static_come_from() =>
            {
                finish(id, &stack)
            }
            _ => panic!("this walk must learn about {}", program.locate(id).text),
        }
    }
    assert!(deepest >= 5, "the walk did not get into the kernels");
}
