//! `schrodie decompile`: how its C reads, its options, its files and its refusals.

use crate::decompiled_programs::assert_agrees;
use crate::language_server::Editor;
use crate::support::{Scratch, finish, read, repository};
use serde_json::json;

/// The C of a program, which must do what the program does.
#[track_caller]
fn shown(name: &str, source: &str, input: &str) -> String {
    assert_agrees(&Scratch::with(&[(name, source)]), &[name, "--no-politeness"], input.as_bytes())
}

#[track_caller]
fn assert_has(text: &str, wanted: &[&str], unwanted: &[&str]) {
    for piece in wanted {
        assert!(text.contains(piece), "no `{piece}` in:\n{text}");
    }
    for piece in unwanted {
        assert!(!text.contains(piece), "`{piece}` in:\n{text}");
    }
}

fn lesson() -> String {
    repository("examples/gallery/4-gcd.schrodie").display().to_string()
}

#[test]
fn calls_of_the_library_fold_into_one_expression() {
    let source = "DO NOTE .10 is total, .11 is row
        DO WRITE IN .10 + .11
        DO .1 <- .11 DO .2 <- #8 DO (1039) NEXT
        DO .1 <- .10 DO .2 <- .3 DO (ADD16) NEXT DO .10 <- .3
        DO READ OUT .10 DO GIVE UP";
    assert_has(
        &shown("a.schrodie", source, "65535\n9000\n"),
        &["total = total + row * 8;"],
        &["v3"],
    );
}

#[test]
fn a_mask_in_a_variable_is_used_even_in_another_routine() {
    let source =
        "DO :9 <- #0$#65535 DO WRITE IN .1 + .2 DO (10) NEXT DO (10) NEXT DO READ OUT .1 DO GIVE UP
        (10) DO .1 <- '?.1$.2'~:9 DO READ OUT .1 DO RESUME #1";
    assert_has(
        &shown("a.i", source, "FIVE\nSIX\n"),
        &["v1 = v1 ^ v2;"],
        &["w9", "mingle", "select"],
    );
}

#[test]
fn classic_operations_on_both_halves_of_32_bits_become_one_operator() {
    for (unary, operator) in [('&', "w1 & w2"), ('V', "w1 | w2"), ('?', "w1 ^ w2")] {
        let half = |mask| format!("\"'{unary}\":1~'{mask}'\"$\":2~'{mask}'\"'~'#0$#65535'\"");
        let value = format!("{}${}", half("#65535$#0"), half("#0$#65535"));
        let source =
            format!("DO WRITE IN :1 + :2 DO :3 <- {value} DO READ OUT :3 + :1 + :2 DO GIVE UP");
        assert_has(
            &shown("a.i", &source, "SEVEN OH OH OH OH\nNINE NINE NINE NINE NINE\n"),
            &[operator],
            &["mingle", "select"],
        );
    }
}

#[test]
fn a_stash_round_a_recursion_becomes_locals_and_its_depth_is_checked() {
    let source = "DO WRITE IN .10 DO (DOWN) NEXT DO GIVE UP
        (DOWN) DO NOTE takes .10 n
        DO RESUME '-.10~.10'~#1
        DO STASH .10 DO .1 <- .10 DO .2 <- #1 DO (MINUS16) NEXT DO .10 <- .3
        DO (DOWN) NEXT DO RETRIEVE .10 DO READ OUT .10 DO RESUME #1";
    // The last of these overflows the NEXT stack, by one entry.
    for input in ["5\n", "79\n", "80\n"] {
        assert_has(
            &shown("a.schrodie", source, input),
            &["down(n - 1, depth + 1);"],
            &["stash", "saved"],
        );
    }
}

#[test]
fn abstention_becomes_an_if_by_label_and_by_gerund() {
    let by_label =
        "DO WRITE IN .1 DO ABSTAIN .1~#1 FROM (5) (5) DO READ OUT .1 DO REINSTATE (5) DO GIVE UP";
    let by_gerund = "DO WRITE IN .1 DO ABSTAIN .1~#1 FROM READING OUT + CALCULATING
        DO .1 <- .1~#6 DO READ OUT .1 DO REINSTATE READING OUT + CALCULATING
        DO READ OUT #9 DO ABSTAIN FROM (7) (7) DO .1 <- #0 DO TRY AGAIN";
    for source in [by_label, by_gerund] {
        assert_has(
            &shown("a.i", source, "SIX\nSEVEN\n"),
            &["if (!(v1 & 1))"],
            &["abstained", "goto"],
        );
    }
}

#[test]
fn a_loop_that_flips_bits_is_shown_as_the_decrement_that_it_is() {
    let source = "DO WRITE IN .1 DO (20) NEXT DO READ OUT .1 DO (20) NEXT DO READ OUT .1 DO GIVE UP
        (20) DO .2 <- #1
        DO COME FROM (21)
        DO .1 <- '?.1$.2'~'#0$#65535'
        DO .3 <- .1~.2
        DO RESUME '-.3~.3'~#1
        (21) DO .2 <- '.2$#0'~'#32767$#1'";
    assert_has(
        &shown("a.schrodie", source, "1\n"),
        &["v1 - 1"],
        &["routine_20", "for (", "while ("],
    );
}

#[test]
fn text_is_shown_as_text() {
    let scratch = Scratch::new();
    let text = "Say \"why??/\" \\ café\n";
    for flags in [&[][..], &["--dialect", "classic"], &["--library"]] {
        let source = scratch.schrodie(&[&["text", text], flags].concat()).quiet_output();
        let name = if flags.contains(&"classic") { "a.i" } else { "a.schrodie" };
        assert_has(&shown(name, &source, ""), &[r#""Say \"why?\?/\" \\ café\n""#], &["at("]);
    }
}

#[test]
fn names_and_comments_cannot_change_the_c() {
    let source =
        "DO NOTE .1 is int, .2 is at, .3 is memcpy, .4 is argc, ,1 is start, .5 is u16, .6 is t1
        DO NOTE */ give_up(); /* \u{202E} \x1b[31m
        DO ,1 <- #1 DO WRITE IN .1 + .2 + .3 + .4 + .5 + .6
        DO NOTE a path, C:\\
        DO (MAIN) NEXT
        DO NOTE a trigraph ??/
        DO (EXIT) NEXT
        DO NOTE a backslash and a space \\ \n
        DO (PRINT) NEXT DO (ABORT) NEXT DO READ OUT .1 + .2 + .3 + .4 + .5 + .6 + ,1 SUB #1 DO GIVE UP
        (MAIN) DO ,1 SUB #1 <- .2 DO READ OUT .1 DO RESUME #1
        (ABORT) DO READ OUT #8 DO RESUME #1
        (EXIT) DO READ OUT .3 DO RESUME #1
        (PRINT) DO READ OUT .4 DO (NEWLINE) NEXT DO RESUME #1";
    let text = shown("a.schrodie", source, "1\n2\n3\n4\n5\n6\n");
    assert_has(
        &text,
        &["int_ = ", "// */ give_up(); /*", "// a path, C:\\"],
        &["\x1b", "\u{202E}"],
    );
}

#[test]
fn a_jump_into_a_loop_gets_a_goto_in_its_own_routine_alone() {
    let source = "DO WRITE IN .1 DO (TANGLE) NEXT DO (PLAIN) NEXT DO GIVE UP
        (TANGLE) DO NOTE Enters its loop at either of two places.
        DO ABSTAIN .1~#1 FROM (1) (1) DO (2) NEXT DO REINSTATE (1)
        DO COME FROM (3) DO READ OUT .1 + #1 + #2 + #3 DO (2) NEXT
        (2) DO FORGET #1 DO READ OUT .1 + #4 + #5 + #6 DO .1 <- .1~#65534
        (3) DO RESUME '-.1~.1'~#1
        (PLAIN) DO READ OUT #7 DO RESUME #1";
    for input in ["6\n", "7\n"] {
        let text = shown("a.schrodie", source, input);
        assert_has(&text, &["goto ", "static void plain(void) {\n    read_out(7);\n}"], &["push("]);
    }
}

#[test]
fn a_program_with_too_many_stacks_keeps_one_of_its_own_and_still_calls_its_plain_routines() {
    // Each step may leave an entry, so their number doubles every time.
    let mut source = String::from("DO WRITE IN :1\n");
    for step in 1..=22 {
        source += &format!("DO ({step}) NEXT ({step}) DO FORGET :1~##{}\n", 1 << step);
    }
    source += "DO (PLAIN) NEXT DO RESUME #1\n(PLAIN) DO READ OUT :1 DO RESUME #1";
    for input in ["8388606\n", "8388604\n", "0\n"] {
        let scratch = Scratch::with(&[(
            "a.schrodie",
            &source.replace("DO RESUME #1\n(", "DO RESUME :1~#1 DO GIVE UP\n("),
        )]);
        let text = assert_agrees(
            &scratch,
            &["a.schrodie", "--no-politeness", "--next-limit", "20"],
            input.as_bytes(),
        );
        assert_has(&text, &["push(", "forget(", "static void plain("], &[]);
    }
}

#[test]
fn what_is_deeply_nested_stays_easy_for_a_c_compiler() {
    let nested = |prefix: &str| {
        let wrap = |inner, mark| format!("{mark}{prefix}{inner}{mark}");
        ['\'', '"'].into_iter().cycle().take(200).fold(".1".to_string(), wrap)
    };
    let mut source =
        String::from("DO WRITE IN .1 DO ,1 <- #2 DO ,1 SUB #1 <- #2 DO ,1 SUB #2 <- #1\n");
    source += &format!("DO READ OUT {} + {}\n", nested(",1 SUB "), nested("?"));
    // These are 300 tests, each within the one before.
    let labels = (1..=300).map(|level| (2 * level + 100, 2 * level + 101));
    for (otherwise, _) in labels.clone() {
        source += &format!("DO WRITE IN .5 DO ({otherwise}) NEXT\n");
    }
    for (otherwise, end) in labels.rev() {
        source += &format!(
            "DO READ OUT #{end} DO ({end}) NEXT ({otherwise}) DO (9) NEXT ({end}) DO FORGET #1\n"
        );
    }
    source = source.replace("DO WRITE IN .5", "DO WRITE IN .6 DO .5 <- '?\".6~#1\"$#1'~#3")
        + "DO GIVE UP (9) DO RESUME .5";
    let text = shown("a.schrodie", &source, &("1\n".repeat(200) + "0\n"));
    assert!(text.lines().all(|line| line.len() < 400), "{text}");
}

#[test]
fn a_feature_that_is_left_out_is_named_with_its_line() {
    for (name, statement, feature) in [
        ("a.schrodie", "DO []1 <- #1", "cats"),
        ("a.i", "DO .2 <- .1/.3", "overloading"),
        ("a.i", "DO CREATE (5) STIR .1", "CREATE"),
        ("a.i", "MAYBE DO .1 <- #1", "backtracking"),
        ("a.i", "DO .1 <- #1 WHILE .2 <- #2", "threads"),
        ("a.i", "(7) DO .1 <- #1 DO COME FROM (7) DO COME FROM (7)", "threads"),
    ] {
        let scratch =
            Scratch::with(&[(name, &format!("DO READ OUT #1\n{statement}\n(5) DO GIVE UP\n"))]);
        let threads = if name == "a.i" { "--threads" } else { "--no-threads" };
        let refused =
            scratch.schrodie(&["decompile", name, threads, "--no-politeness", "-o", "a.c"]);
        refused.assert_fails_with(&["E995", &format!("{name}:2:"), feature]);
        assert_eq!(scratch.listing(), [name]);
    }
    let scratch = Scratch::with(&[("a.3i", "DO GIVE UP")]);
    scratch.schrodie(&["decompile", "a.3i"]).assert_fails_with(&["a.3i:1:", "base 3"]);
}

#[test]
fn one_routine_is_found_by_its_name_or_its_label() {
    let scratch =
        Scratch::with(&[("a.i", "DO (10) NEXT PLEASE GIVE UP (10) DO READ OUT #1 DO RESUME #1")]);
    let function = |file: &str, name| scratch.schrodie(&["decompile", file, "--routine", name]);
    for name in ["euclid", "EUCLID", "(EUCLID)"] {
        assert_has(
            &function(&lesson(), name).quiet_output(),
            &["u64 euclid(u64 a, u64 b) {"],
            &["main(", "gcd("],
        );
    }
    for name in ["10", "(10)", "routine_10"] {
        assert!(function("a.i", name).quiet_output().starts_with("static void routine_10(void) {"));
    }
    let unknown = function(&lesson(), "lcm");
    assert_eq!(unknown.status, Some(2));
    assert_has(&unknown.stderr, &["euclid, gcd, main"], &[]);
}

#[test]
fn a_library_for_c_is_shown_without_a_main() {
    let scratch = Scratch::new();
    scratch
        .schrodie(&["decompile", repository("examples/route").to_str().unwrap(), "-o", "a.c"])
        .quiet_output();
    assert_has(&scratch.read("a.c"), &["static UNUSED "], &["main(", "goto"]);
    scratch.cc("-std=c11 -Wno-unused-parameter -c a.c");
}

#[test]
fn a_file_that_starts_with_a_routine_is_still_a_program_and_shows_what_nothing_calls() {
    let source = "(1) DO READ OUT #1 DO RESUME #1\n(2) DO READ OUT #2 DO RESUME #1";
    assert_has(&shown("a.i", source, ""), &["main(", "E632", "static UNUSED void routine_2("], &[]);
}

#[test]
fn abstention_from_a_gerund_that_is_over_leaves_no_trace() {
    let source =
        "DO ABSTAIN FROM FORGETTING + NEXTING DO READ OUT #1 DO REINSTATE FORGETTING + NEXTING
        DO (1) NEXT (1) DO FORGET #1 DO WRITE IN .1 DO (2) NEXT DO (1) NEXT
        (2) DO READ OUT .1 DO RESUME #1";
    assert_has(&shown("a.i", source, "ONE\nTWO\n"), &["for (;;) {"], &["abstained", "depth"]);
}

#[test]
fn its_files_replace_only_its_own() {
    let scratch = Scratch::new();
    let write = |name| scratch.schrodie(&["decompile", &lesson(), "-o", name]);
    for _ in 0..2 {
        assert_has(
            &write("gcd.c").quiet_output(),
            &["compile with: ", " gcd.c gcd.runtime.o -o gcd"],
            &[],
        );
    }
    assert_eq!(scratch.listing(), ["gcd.c", "gcd.h", "gcd.runtime.o"]);
    let printed = scratch.schrodie(&["decompile", &lesson()]).quiet_output();
    assert_eq!(printed.replace("4-gcd.h", "gcd.h"), scratch.read("gcd.c"));
    assert_eq!(write("-").quiet_output(), printed);

    for (own, output) in [("a.c", "a.c"), ("b.h", "b.c"), ("c.runtime.o", "c.c")] {
        scratch.write(own, "int mine;\n");
        let before = scratch.listing();
        write(output).assert_fails_with(&["E888", own]);
        assert_eq!((scratch.listing(), scratch.read(own).as_str()), (before, "int mine;\n"));
    }
    for name in ["d.h", "a\"b.c", "a??)b.c"] {
        assert_eq!(write(name).status, Some(2), "{name}");
    }
}

#[test]
fn the_program_takes_arguments_as_lines_of_input() {
    let scratch = Scratch::new();
    let mut program = scratch.build_decompiled(&[&lesson()], &[]).unwrap();
    assert_eq!(finish(program.arg("35"), b"14\n").quiet_output(), "7\n35\n14\n");
}

#[test]
fn the_manual_shows_what_it_prints() {
    let function =
        Scratch::new().schrodie(&["decompile", &lesson(), "--routine", "euclid"]).quiet_output();
    let code =
        String::from_iter(function.split_inclusive('\n').filter(|it| !it.trim().starts_with("//")));
    assert!(read("README.md").contains(&code), "{code}");
}

#[test]
fn the_language_server_gives_the_same_text_or_the_reason_for_none() {
    let source = "DO READ OUT #1\nPLEASE GIVE UP\n";
    let mut editor =
        Editor::with(&[("a.i", source), ("b/b.schrodie", "DO []1 <- #1\nPLEASE GIVE UP\n")]);
    let mut ask = |name| {
        editor.request("schrodie/decompile", json!({ "textDocument": { "uri": editor.uri(name) } }))
    };
    let printed = Scratch::with(&[("a.i", source)]).schrodie(&["decompile", "a.i"]).quiet_output();
    assert_eq!(ask("a.i")["result"], printed);
    assert_has(
        ask("b/b.schrodie")["error"]["message"].as_str().unwrap(),
        &["b.schrodie:1", "cats"],
        &[],
    );
}
