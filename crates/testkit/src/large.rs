//! Programs of any size, for measuring how compile time and run time grow.

use fastrand::Rng;

/// A classic program of nearly `statements` statements, in subroutines that call each other and the
/// library, branch on a value from the input, and are all reached.
pub fn calls_and_branches(statements: usize) -> String {
    // Labels end at 65535, so a larger program pads each subroutine with more plain statements.
    const MAX_ROUTINES: usize = 20_000;
    const FIRST_LABEL: usize = 2_100;
    let routines = ((statements - 4) / 20).clamp(1, MAX_ROUTINES);
    let padding = ((statements - 4) / routines).saturating_sub(14);
    let label = |routine: usize, part: usize| FIRST_LABEL + 3 * routine + part;

    let mut lines = vec!["DO WRITE IN .10".to_string()];
    lines.extend((0..routines).map(|routine| format!("DO ({}) NEXT", label(routine, 0))));
    lines.extend(["DO READ OUT .10", "DO GIVE UP", "(1) DO RESUME .5"].map(String::from));
    for routine in 0..routines {
        let [entry, otherwise, end] = [0, 1, 2].map(|part| label(routine, part));
        let variable = |offset: usize| 11 + (routine + offset) % 40;
        // Every eighth subroutine is a leaf that the seven after it call.
        let callee = if routine % 8 == 0 { 1020 } else { label(routine - routine % 8, 0) };
        lines.extend([
            format!("({entry}) DO .5 <- \"?'.10~#{}'$#1\"~#3", 1 << (routine % 16)),
            format!("DO ({otherwise}) NEXT"),
            format!("DO .1 <- .{}", variable(0)),
            format!("DO ({callee}) NEXT"),
            format!("DO ({end}) NEXT"),
            format!("({otherwise}) DO (1) NEXT"),
            format!("DO .1 <- '?.10$#{}'~'#0$#65535'", routine % 65536),
            format!("({end}) DO FORGET #1"),
            format!("DO .2 <- .{}", variable(7)),
            "DO (1009) NEXT".into(),
            format!("DO .{} <- .3", variable(1)),
        ]);
        lines.extend(
            (0..padding).map(|n| {
                format!("DO .{} <- '?.{}$.3'~'#0$#65535'", variable(n + 2), variable(n + 5))
            }),
        );
        lines.extend([
            format!("DO .10 <- '?.10$.{}'~'#0$#65535'", variable(2)),
            "DO RESUME #1".into(),
        ]);
    }
    politely(lines)
}

/// A classic program whose loop holds `steps` steps, each a branch and two library calls. It reads
/// the number of rounds, up to 65535, and prints a checksum.
pub fn long_loop(steps: usize) -> String {
    const VARIABLES: std::ops::Range<u32> = 100..140;
    const FIRST_LABEL: usize = 20_000;
    let add = |a: &str, b: &str, sum: &str| {
        [
            format!("DO .1 <- {a}"),
            format!("DO .2 <- {b}"),
            "DO (1009) NEXT".into(),
            format!("DO {sum} <- .3"),
        ]
    };
    let test = |variable: &str| format!("DO .5 <- '?\"'{variable}~{variable}'~#1\"$#1'~#3");

    let mut random = Rng::with_seed(1);
    let mut lines = vec!["DO WRITE IN .10".to_string(), "DO COME FROM (8)".into()];
    for step in 0..steps {
        let [a, b] = [(); 2].map(|()| format!(".{}", random.u32(VARIABLES)));
        let [if_zero, end] = [0, 1].map(|part| FIRST_LABEL + 2 * step + part);
        lines.extend([test(&a), format!("DO ({if_zero}) NEXT")]);
        lines.extend(add(&a, &b, &b));
        lines.extend([
            format!("DO ({end}) NEXT"),
            format!("({if_zero}) DO (9) NEXT"),
            format!("({end}) DO FORGET #1"),
        ]);
        lines.extend(add(&a, ".10", &a));
    }
    lines.extend(add(".10", "#65535", ".10"));
    lines.extend([test(".10"), "(8) DO (7) NEXT".into(), "(7) DO (9) NEXT".into()]);
    for variable in VARIABLES {
        lines.extend(add(".11", &format!(".{variable}"), ".11"));
    }
    lines.extend(["DO READ OUT .11", "DO GIVE UP", "(9) DO RESUME .5"].map(String::from));
    politely(lines)
}

/// A classic program that prints `stores` bytes, from arrays that it fills with constants.
pub fn constant_stores(stores: usize) -> String {
    // A classic subscript ends at 65535.
    const ARRAY_LENGTH: usize = 50_000;
    let mut random = Rng::with_seed(1);
    let mut lines = Vec::new();
    for array in 1..=stores.div_ceil(ARRAY_LENGTH) {
        let length = ARRAY_LENGTH.min(stores - (array - 1) * ARRAY_LENGTH);
        lines.push(format!("DO ,{array} <- #{length}"));
        for index in 1..=length {
            lines.push(format!("DO ,{array} SUB #{index} <- #{}", random.u8(..)));
        }
        lines.push(format!("DO READ OUT ,{array}"));
    }
    lines.push("DO GIVE UP".into());
    politely(lines)
}

fn politely(lines: Vec<String>) -> String {
    let polite = |(index, line): (usize, String)| {
        if index % 4 == 0 { line.replacen("DO", "PLEASE", 1) } else { line }
    };
    lines.into_iter().enumerate().map(polite).map(|line| line + "\n").collect()
}
