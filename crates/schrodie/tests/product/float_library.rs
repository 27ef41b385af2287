//! Each floating-point routine against its model: from its source, and with intrinsics.

mod fast_paths;
mod model;

use fastrand::Rng;
use model::{Answer, SIGN, functions, nearest, value};
use schrodie_ir::{BinaryOp, UnaryOp};
use schrodie_runtime::ErrorCode;
use schrodie_syntax::SourceFile;
use schrodie_testkit::run::{ALL_WAYS, Runnable, Way, analyze, program};

const RANDOM_OPERANDS: usize = 10_000;

struct Routine {
    label: &'static str,
    results: &'static [&'static str],
    model: fn(u32, u32) -> Answer,
    /// Draws `:1` and `:2`.
    operands: fn(&mut Rng) -> [u32; 2],
}

const fn routine(
    label: &'static str,
    results: &'static [&'static str],
    operands: fn(&mut Rng) -> [u32; 2],
    model: fn(u32, u32) -> Answer,
) -> Routine {
    Routine { label, results, model, operands }
}

const UNARY: &[&str] = &[":2", ".5"];
const BINARY: &[&str] = &[":3", ".5"];

const ARITHMETIC: &[Routine] = &[
    routine("5000", BINARY, neighbours, model::add),
    routine("5010", BINARY, neighbours, |a, b| model::add(a, b ^ SIGN)),
    routine("5030", BINARY, any, model::multiply),
    routine("5040", BINARY, any, model::divide),
    routine("5050", BINARY, neighbours, model::remainder),
    routine("5100", UNARY, mostly_positive, |a, _| model::root(a)),
    routine("5410", UNARY, any, |a, _| model::golden(a, -1)),
    routine("5419", UNARY, any, |a, _| model::golden(a, 1)),
];

const CONVERSIONS: &[Routine] = &[
    routine("5020", &[":2", ":3"], moderate, |a, _| model::split(a)),
    routine("5060", &[":2"], integer, |a, _| model::from_integer(a)),
    routine("5070", UNARY, moderate, |a, _| model::to_integer(a)),
    routine("5080", &[":2"], any, |a, _| model::to_decimal(a)),
    routine("5090", UNARY, decimal, |a, _| model::from_decimal(a)),
];

/// These may miss by a unit in the last place, but so rarely that none of the tests' operands does.
const FUNCTIONS: &[Routine] = &[
    routine("5110", UNARY, mostly_positive, |a, _| functions::logarithm(a)),
    routine("5120", UNARY, exponent, |a, _| functions::exponential(a)),
    routine("5130", BINARY, base_and_power, functions::power),
    routine("5200", UNARY, moderate, |a, _| functions::sine(a)),
    routine("5210", UNARY, moderate, |a, _| functions::cosine(a)),
    routine("5220", UNARY, moderate, |a, _| functions::tangent(a)),
];

/// Every label of the floating-point library.
pub fn labels() -> impl Iterator<Item = &'static str> {
    let routines = ARITHMETIC.iter().chain(CONVERSIONS).chain(FUNCTIONS);
    routines.map(|routine| routine.label).chain(["5400"])
}

fn float(value: f64) -> u32 {
    nearest(value)[0]
}

/// A float of either sign with this exponent. Half have few digits, which makes for ties.
fn with_exponent(random: &mut Rng, exponent: u32) -> u32 {
    let zeros = if random.bool() { 0 } else { random.u32(..24) };
    random.u32(..) & SIGN | exponent << 23 | random.u32(..1 << 23) >> zeros << zeros
}

fn any(random: &mut Rng) -> [u32; 2] {
    [random.u32(..256), random.u32(..256)].map(|exponent| with_exponent(random, exponent))
}

fn neighbours(random: &mut Rng) -> [u32; 2] {
    let [a, b] = any(random);
    let exponent = (a >> 23 & 255).saturating_add_signed(random.i32(-42..=42)).min(255);
    match random.u8(..4) {
        0 => [a, b],
        1 => [a, a ^ b & SIGN ^ random.u32(..1 << 24) >> random.u32(..24)],
        _ => [a, with_exponent(random, exponent)],
    }
}

fn moderate(random: &mut Rng) -> [u32; 2] {
    let exponent = if random.u8(..4) == 0 { random.u32(..256) } else { random.u32(112..162) };
    [with_exponent(random, exponent), 0]
}

fn mostly_positive(random: &mut Rng) -> [u32; 2] {
    match random.u8(..8) {
        0 => any(random),
        1 | 2 => [float(1.0).wrapping_add_signed(random.i32(..) >> random.u32(8..32)), 0],
        _ => [random.u32(..SIGN), 0],
    }
}

fn integer(random: &mut Rng) -> [u32; 2] {
    [(random.i32(..) >> random.u32(..32) << random.u32(..8)) as u32, 0]
}

fn decimal(random: &mut Rng) -> [u32; 2] {
    [random.u32(..2_050_000_000) / 10u32.pow(random.u32(..16).saturating_sub(8)), 0]
}

fn exponent(random: &mut Rng) -> [u32; 2] {
    if random.bool() { [float(random.f64() * 184.0 - 92.0), 0] } else { moderate(random) }
}

fn base_and_power(random: &mut Rng) -> [u32; 2] {
    let [base, _] = mostly_positive(random);
    match random.u8(..8) {
        0 => any(random),
        1 | 2 => [random.i32(-9000..9000), random.i32(-9..10)].map(|whole| float(whole.into())),
        _ => [base, float((random.f64() * 270.0 - 135.0) / value(base).abs().log2())],
    }
}

/// Zero, the ends of the range, and values round which rounding changes, with both signs.
fn common_edges() -> Vec<u32> {
    let ends = [0, 1, 0x7f_ffff, 1 << 23, 0x7f7f_ffff, 0x7f80_0000, !SIGN];
    let round_one = [0x3380_0000, 0x3380_0001, 0x3f7f_ffff, 0x3f80_0001];
    let plain = [0.5, 1.0, 1.5, 2.0, 3.0, 127.0, 129.0, 4097.0, 16777215.0, 2147483648.0];
    // Compiled code uses the machine's operations between some of these exponents.
    let round_guards = [1, 2, 3, 26, 27, 28, 253, 254].map(|it| [it << 23, it << 23 | 0x7f_ffff]);
    let magnitudes = ends.into_iter().chain(round_one).chain(plain.map(float));
    let magnitudes = magnitudes.chain(round_guards.concat());
    magnitudes.flat_map(|magnitude| [magnitude, magnitude | SIGN]).collect()
}

/// Operands that are hard for one routine or another.
fn special_edges() -> Vec<u32> {
    // Of all operands, these have the results that lie least above a tie: for 5080, then for 5090.
    let mut edges = vec![1587534125, 865133834, 806336137, 435446091, 305232782, 1852164699];
    edges.extend([538257181, 659440778, 199692133, 998460532, 925785764, 594799957]);
    // Ties for 5080 and 5090, and the ends of the decimal form.
    edges.extend([1000000.5, 1000001.5, 10000005.0, 10000015.0].map(float));
    edges.extend([335544508, 335544708, 1_000_000_000, 1_999_999_999, 2_000_000_000]);
    edges.extend([587747189, 587747289, 680564638, 680564738, 100000050]);
    let tens = (-38..=38).map(|power| 10f64.powi(power));
    let quarter_turns = (1..=8).map(|count| f64::from(count) * std::f64::consts::FRAC_PI_4);
    let exponential_range = [-127.0, 129.0].map(|power| power * std::f64::consts::LN_2);
    let others = [std::f64::consts::SQRT_2, 2147483648.0, -2147483648.0];
    for centre in tens.chain(quarter_turns).chain(exponential_range).chain(others).map(float) {
        edges.extend([centre - 1, centre, centre + 1]);
    }
    edges
}

/// The ways that run every statement of the kernels as it stands take one case in so many.
fn stride(way: Way) -> usize {
    match way {
        Way::Interpreted => 101,
        Way::Unoptimized => 23,
        Way::InterpretedWithIntrinsics => 3,
        Way::WithoutIntrinsics | Way::Optimized => 1,
    }
}

fn check_routine(routine: &Routine) {
    let Routine { label, results, model, operands } = *routine;
    let common = common_edges();
    let seconds = if results == BINARY { &common[..] } else { &[0] };
    let mut cases: Vec<[u32; 2]> =
        common.iter().flat_map(|&a| seconds.iter().map(move |&b| [a, b])).collect();
    cases.extend(special_edges().into_iter().map(|a| [a, float(3.0)]));
    let mut random = Rng::with_seed(1);
    cases.extend((0..RANDOM_OPERANDS).map(|_| operands(&mut random)));

    let watched: Vec<String> = [".", ":", "::"]
        .iter()
        .flat_map(|sigil| [1, 2, 3, 4, 5, 12, 50].map(|number| format!("{sigil}{number}")))
        .collect();
    let presets: String = watched.iter().map(|name| format!("DO {name} <- #777\n")).collect();
    // The RESUME works only if the routine has left the NEXT stack as it found it.
    let source = format!(
        "DO COME FROM (2) {presets} DO WRITE IN :1 + :2 DO (3) NEXT (2) DO READ OUT {}\n\
        (3) DO ({label}) NEXT DO RESUME #1",
        watched.join("+")
    );
    let program = program("test.schrodie", &source);
    let expected = |[a, b]: [u32; 2]| -> Vec<u64> {
        let known: Vec<(&str, u32)> =
            results.iter().copied().zip(model(a, b)).chain([(":1", a), (":2", b)]).collect();
        let value = |name| known.iter().find(|known| known.0 == name).map_or(777, |known| known.1);
        watched.iter().map(|name| value(name).into()).collect()
    };
    let expected: Vec<Vec<u64>> = cases.iter().copied().map(expected).collect();

    for way in ALL_WAYS {
        let share = || cases.iter().zip(&expected).step_by(stride(way));
        let input: String = share().map(|([a, b], _)| format!("{a}\n{b}\n")).collect();
        let (output, failure) = Runnable::new(&program, way).run(&input, 0);
        assert_eq!(failure.unwrap().fault.code, ErrorCode::NoInput, "({label}), {way:?}");
        let values: Vec<u64> = output.lines().map(|line| line.parse().unwrap()).collect();
        assert_eq!(values.len(), share().count() * watched.len());
        for ((case, expected), actual) in share().zip(values.chunks(watched.len())) {
            assert_eq!(actual, expected, "({label}) of {case:?}, {way:?}");
        }
    }
}

#[test]
fn arithmetic_is_rounded_exactly() {
    ARITHMETIC.iter().for_each(check_routine);
}

const OPERATORS: [BinaryOp; 4] =
    [BinaryOp::FloatAdd, BinaryOp::FloatSub, BinaryOp::FloatMul, BinaryOp::FloatDiv];

#[test]
fn constants_are_folded_to_the_same_floats() {
    let edges = common_edges();
    let mut random = Rng::with_seed(2);
    for (op, routine) in OPERATORS.into_iter().zip(ARITHMETIC) {
        let pairs = edges.iter().flat_map(|&a| edges.iter().map(move |&b| [a, b]));
        for [a, b] in pairs.chain((0..RANDOM_OPERANDS).map(|_| (routine.operands)(&mut random))) {
            let root = UnaryOp::FloatRoot.apply(a.into());
            assert_eq!([root as u32, (root >> 32) as u32 + 1], model::root(a), "root of {a}");
            assert_eq!(UnaryOp::ToFloat.apply(a.into()) as u32, model::from_integer(a)[0]);
            let folded = op.apply(a.into(), b.into());
            assert_eq!(
                [folded as u32, (folded >> 32) as u32 + 1],
                (routine.model)(a, b),
                "{op:?} {a} {b}"
            );
        }
    }
}

#[test]
fn conversions_are_rounded_exactly() {
    CONVERSIONS.iter().for_each(check_routine);
}

#[test]
fn functions_are_rounded_exactly() {
    FUNCTIONS.iter().for_each(check_routine);
}

#[test]
fn routine_5400_is_uniform_strictly_between_0_and_1() {
    let bits = crate::library::draws("DO (5400) NEXT DO READ OUT :1");
    let values: Vec<f64> = bits.into_iter().map(|bits| value(bits as u32)).collect();
    assert!(values.iter().all(|&value| 0.0 < value && value < 1.0));
    for limit in [0.01, 0.1, 0.25, 0.5, 0.75, 0.9, 0.99] {
        let count = values.iter().filter(|&&value| value < limit).count();
        crate::library::assert_share(count, limit);
    }
}

#[test]
fn a_program_may_use_these_labels_without_a_warning() {
    let source = "DO (5000) NEXT DO GIVE UP (5000) DO READ OUT #7 DO RESUME #1";
    let analysis = analyze("test.schrodie", source);
    assert!(analysis.diagnostics.is_empty(), "{:#?}", analysis.diagnostics);
    assert_eq!(
        Runnable::new(&schrodie_driver::desugar(analysis.program), Way::Optimized).run("", 0).0,
        "7\n"
    );
}

#[test]
fn a_linked_library_takes_the_place_of_a_routine() {
    let main = "DO :1 <- #1 DO (5060) NEXT DO READ OUT :2 DO (5100) NEXT DO READ OUT :2 DO GIVE UP";
    let library = "(5100) DO :2 <- #7 DO RESUME #1";
    let analysis = schrodie_driver::check_sources(
        vec![SourceFile::new("test.schrodie", main.into())],
        vec![SourceFile::new("floats.i", library.into())],
        &schrodie_driver::Options { politeness: Some(false), ..Default::default() },
    );
    let (output, _) =
        Runnable::new(&schrodie_driver::desugar(analysis.program), Way::Optimized).run("", 0);
    assert_eq!(output, format!("{}\n7\n", float(1.0)));
}
