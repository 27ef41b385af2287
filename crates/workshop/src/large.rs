//! Programs of any size, for measuring how compile time grows.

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
    let polite = |(index, line): (usize, String)| {
        if index % 4 == 0 { line.replacen("DO", "PLEASE", 1) } else { line }
    };
    lines.into_iter().enumerate().map(polite).map(|line| line + "\n").collect()
}
