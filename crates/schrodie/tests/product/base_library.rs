//! The library in bases 3 to 7, against plain arithmetic.

use schrodie_testkit::run::{ALL_WAYS, Runnable, program};

/// `.1` to `.4`, and `:1` to `:4`.
type Variables = [[u64; 4]; 2];

/// The variables after a routine, or `None` after an overflow.
fn model(label: u32, base: u64, narrow: u64, mut after: Variables) -> Option<Variables> {
    let [[a, b, ..], [wide_a, ..]] = after;
    let is_wide = usize::from(label >= 1500);
    let range = narrow.pow(1 + is_wide as u32);
    let [x, y, ..] = after[is_wide];
    let fitting = |value: u64| (value < range).then_some(value);
    match label {
        1000 | 1500 => after[is_wide][2] = fitting(x + y)?,
        1030 | 1540 => after[is_wide][2] = fitting(x * y)?,
        1009 | 1509 | 1039 | 1549 => {
            let exact = if label % 100 == 9 { x + y } else { x * y };
            after[is_wide][2..].copy_from_slice(&[exact % range, 1 + u64::from(exact >= range)]);
        }
        1010 | 1510 => after[is_wide][2] = (x + range - y) % range,
        1040 | 1550 => after[is_wide][2] = x.checked_div(y).unwrap_or(0),
        1020 => after[0][0] = (a + 1) % narrow,
        1050 => after[0][1] = fitting(wide_a.checked_div(a).unwrap_or(0))?,
        1520 => after[1][0] = a * narrow + b,
        1530 => after[1][0] = a * b,
        1720 => [after[1][1], after[0][1]] = [x * (a % base) % range, x * (a % base) / range],
        _ => {
            let doubles = label.is_multiple_of(100);
            let (whole, digit) =
                if doubles { (2 * x % range, 2 * x / range) } else { (x / 2, x % 2 * base / 2) };
            after[is_wide][1] = whole;
            after[0][[2, 0][is_wide]] = digit;
        }
    }
    Some(after)
}

#[test]
fn every_routine_agrees_with_its_model_in_every_base() {
    const COMMON: [u32; 16] = [
        1000, 1009, 1010, 1020, 1030, 1039, 1040, 1050, 1500, 1509, 1510, 1520, 1530, 1540, 1549,
        1550,
    ];
    const ALL: &str = ".1 + .2 + .3 + .4 + :1 + :2 + :3 + :4";
    let mut random = fastrand::Rng::with_seed(1);
    for (base, digits) in [(3u64, 10), (4, 8), (5, 6), (6, 6), (7, 5)] {
        let narrow = base.pow(digits);
        let extras: &[u32] = match base {
            3 => &[],
            4 | 6 => &[1200, 1210, 1700, 1710],
            _ => &[1720],
        };
        for &label in COMMON.iter().chain(extras) {
            let source =
                format!("DO WRITE IN {ALL} DO ({label}) NEXT DO READ OUT {ALL} DO GIVE UP");
            // This one puts the model's results into Roman numerals.
            let echo = program(
                &format!("echo.{base}i"),
                &format!("DO WRITE IN {ALL} DO READ OUT {ALL} DO GIVE UP"),
            );
            let echo = Runnable::new(&echo, ALL_WAYS[0]);
            let program = program(&format!("test.{base}i"), &source);
            let ways = ALL_WAYS.map(|way| Runnable::new(&program, way));
            for _ in 0..40 {
                let mut pick = |range: u64| {
                    [0, 1, range - 1, random.u64(..range), random.u64(..100)][random.usize(..5)]
                };
                let before = [narrow, narrow * narrow].map(|range| [(); 4].map(|()| pick(range)));
                let lines = |all: Variables| {
                    all.concat().iter().map(|n| format!("{n}\n")).collect::<String>()
                };
                let expected =
                    model(label, base, narrow, before).map(|after| echo.run(&lines(after), 0).0);
                for way in &ways {
                    let (output, failure) = way.run(&lines(before), 0);
                    assert_eq!(
                        failure.is_none().then_some(output),
                        expected,
                        "({label}) in base {base}: {before:?}"
                    );
                }
            }
        }
    }
}
