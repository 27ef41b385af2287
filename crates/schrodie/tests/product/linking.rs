//! Programs of several files, and `--lib`.

use crate::support::Scratch;

fn run(files: &[(&str, &str)], arguments: &str) -> crate::support::Finished {
    let arguments: Vec<&str> =
        arguments.split(' ').chain(["--no-politeness", "-Awarnings"]).collect();
    Scratch::with(files).run_every_way(&arguments, b"")
}

#[test]
fn files_are_joined_and_share_a_dialect() {
    let files = [
        ("a.i", "DO .1 <- #4 DO NOTE"),
        ("b.i", "A TITLE\nDO READ OUT .1"),
        ("c.IC64", "DO GIVE UP"),
    ];
    assert_eq!(run(&files, "a.i b.i c.IC64").quiet_output(), "4\n");
    assert_eq!(run(&files, "a.i b.i c.IC64 --dialect=classic").quiet_output(), "  \nIV\n");
    assert_eq!(run(&files, "a.i b.i c.IC64 --numerals=roman").quiet_output(), "  \nIV\n");
}

#[test]
fn a_next_searches_its_unit_then_libraries_then_the_bundled_one() {
    let files = [
        (
            "main.i",
            "DO (1) NEXT DO (2) NEXT DO (1020) NEXT DO READ OUT .1 DO GIVE UP (3) DO READ OUT #30 DO RESUME #1",
        ),
        ("first.i", "(1) DO (3) NEXT DO RESUME #1 (1020) DO (1009) NEXT DO .1 <- #9 DO RESUME #1"),
        (
            "second.schrodie",
            "(1) DO GIVE UP (2) DO (3) NEXT DO RESUME #1 (3) DO READ OUT #3 DO RESUME #1",
        ),
    ];
    assert_eq!(
        run(&files, "main.i --lib first.i --lib second.schrodie").quiet_output(),
        "3\n3\n  \nIX\n"
    );
}

#[test]
fn a_library_is_a_unit_of_its_own() {
    let library =
        ("lib.i", "(1) DO READ OUT #1\n(2) DO RESUME #1\n(3) DO RETRIEVE .1\n(4) DO .1 <- #1");
    let with = |main| run(&[("main.i", main), library], "main.i --lib lib.i --numerals=arabic");
    assert_eq!(
        with("DO ABSTAIN FROM READING OUT DO (1) NEXT DO GIVE UP DO COME FROM READING OUT")
            .quiet_output(),
        "1\n"
    );
    with("DO ABSTAIN FROM (1)").assert_fails_with(&["E139"]);
    with("DO COME FROM (1)").assert_fails_with(&["E444"]);
    with("DO .1 <- #1").assert_fails_with(&["E633", "main.i:1:1"]);
    with("DO (3) NEXT").assert_fails_with(&["E436", "lib.i:3:1", "main.i:1:1"]);
    with("DO STASH .1 DO (3) NEXT").assert_fails_with(&["E633", "lib.i:4:1"]);
}

#[test]
fn a_bundled_call_counts_as_one_entry() {
    let files = [("main.i", "DO (1) NEXT (1) DO (1550) NEXT DO GIVE UP")];
    assert_eq!(run(&files, "main.i --next-limit=2").quiet_output(), "");
    run(&files, "main.i --next-limit=1").assert_fails_with(&["E123", "main.i:1:13"]);
}
