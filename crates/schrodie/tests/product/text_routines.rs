//! The library's routines that print and read, and the statements that `text` writes.

use crate::support::{Finished, SCHRODIE, Scratch, finish};
use schrodie_driver::text::on_tape;

fn run(statements: &str, input: &[u8]) -> Finished {
    let scratch = Scratch::with(&[("p.schrodie", &format!("{statements}\nDO GIVE UP"))]);
    scratch.run_every_way(&["p.schrodie", "--no-politeness", "-Awarnings"], input)
}

#[test]
fn every_byte_is_copied() {
    let bytes: Vec<u8> = (0..=255).cycle().take(40_000).collect();
    let copy = "DO (COPY) NEXT DO READ OUT .3 DO (GETBYTE) NEXT DO READ OUT .3 DO GIVE UP
        (COPY) DO COME FROM (PUT) DO (GETBYTE) NEXT DO RESUME .3~#256
        DO .1 <- 'V.3$#43520'~'#0$#65535' (PUT) DO (PUTBYTE) NEXT";
    assert!(run(copy, &bytes).stdout == [&bytes[..], b"256\n256\n"].concat());
}

#[test]
fn signed_numbers_are_padded_and_a_peek_leaves_its_byte() {
    let mut input = String::new();
    let mut expected = String::new();
    for number in [0, 7, -7, 10, -10, -99_999, i64::MAX, i64::MIN] {
        for width in [0, 1, 2, 3, 21] {
            input += &format!("{width} {number};");
            expected += &format!("{number:width$}\n59\n59\n");
        }
    }
    let echo = "DO COME FROM (SHOWN) DO (GETINT) NEXT DO (MORE) NEXT DO .1 <- ::3 DO (GETINT) NEXT DO ::1 <- ::3
        DO (PUTINT) NEXT DO (NEWLINE) NEXT DO (PEEKBYTE) NEXT DO READ OUT .3 DO (GETBYTE) NEXT (SHOWN) DO READ OUT .3
        (MORE) DO RESUME .4~#1 DO (PEEKBYTE) NEXT DO READ OUT .3";
    assert_eq!(run(echo, input.as_bytes()).quiet_output(), expected + "256\n");
}

#[test]
fn numbers_are_read_and_padded() {
    let powers = (0..20).map(|exponent| 10u64.pow(exponent));
    let numbers: Vec<u64> = powers.flat_map(|n| [n - 1, n, n + 7]).chain([u64::MAX]).collect();
    let mut input = String::from("no digits yet: ");
    let mut expected = String::new();
    for (number, width) in numbers.iter().zip([0, 1, 2, 5, 19, 20, 21, 300].into_iter().cycle()) {
        input += &format!("{width}/00{number}:\r\n room-");
        expected += &format!("{number:width$}1\n");
    }
    let echo = "DO (ECHO) NEXT DO READ OUT ::3 + .4 DO GIVE UP
        (ECHO) DO COME FROM (PUT) DO (GETNUM) NEXT DO RESUME .4~#2
        DO .1 <- ::3 DO (GETNUM) NEXT DO ::1 <- ::3 DO (PUTNUM) NEXT (PUT) DO READ OUT .4";
    assert_eq!(run(echo, input.as_bytes()).quiet_output(), expected + "0\n2\n");

    let twice = "DO (GETNUM) NEXT DO READ OUT ::3 + .4 DO (GETBYTE) NEXT DO READ OUT .3";
    assert_eq!(run(twice, b"12ab").quiet_output(), "12\n1\n98\n");
    assert_eq!(run(twice, b"12").quiet_output(), "12\n1\n256\n");
    for too_long in ["18446744073709551616", "18446744073709551620", "99999999999999999999999"] {
        run(twice, too_long.as_bytes()).assert_fails_with(&["error[E533]", "(GETNUM) NEXT"]);
    }
}

#[test]
fn a_minus_sign_is_never_passed_over() {
    let all = |routine: &str, input: &str| {
        let source = format!(
            "DO (ALL) NEXT DO GIVE UP (ALL) DO COME FROM (PUT) DO ({routine}) NEXT DO RESUME .4~#2
            (PUT) DO READ OUT ::3"
        );
        run(&source, input.as_bytes())
    };
    let lines =
        |numbers: &[i64]| numbers.iter().map(|&n| format!("{}\n", n as u64)).collect::<String>();
    let unsigned = "2-4 room-12 A-1 Z-2 a-3 z-4 - 5 -+6 -";
    assert_eq!(all("GETNUM", unsigned).quiet_output(), lines(&[2, 4, 12, 1, 2, 3, 4, 5, 6]));
    assert_eq!(all("GETINT", unsigned).quiet_output(), lines(&[2, -4, 12, 1, 2, 3, 4, 5, 6]));
    for before in ["", "x=", "@", "[", "`", "{", "a-", "é", "\r"] {
        all("GETNUM", &format!("{before}-5")).assert_fails_with(&["E579", "GETINT"]);
        assert_eq!(all("GETINT", &format!("{before}-5")).quiet_output(), lines(&[-5]));
    }

    let extremes = format!("{} {} -0 -007", i64::MIN, i64::MAX);
    assert_eq!(all("GETINT", &extremes).quiet_output(), lines(&[i64::MIN, i64::MAX, 0, -7]));
    for outside in ["9223372036854775808", "-9223372036854775809", "-18446744073709551616"] {
        all("GETINT", outside).assert_fails_with(&["E533", "(GETINT) NEXT"]);
    }
    let then_rest = "DO (GETINT) NEXT DO (GETBYTE) NEXT DO WRITE IN .1 DO (GETINT) NEXT
        DO READ OUT .3 + .1 + ::3 + .4";
    assert_eq!(run(then_rest, b"12a7\r\n").quiet_output(), "97\n7\n0\n2\n");
}

#[test]
fn packed_text_leaves_out_byte_0() {
    let puts = [0, 0x41, 0x4200_4300_0000_0044, u64::from_be_bytes(*b"8 queens")]
        .map(|packed| format!("DO ::1 <- ####{packed} DO (PUTTEXT) NEXT\n"));
    assert_eq!(run(&puts.concat(), b"").quiet_output(), "ABCD8 queens");
}

#[test]
fn they_mix_with_the_tape_and_with_numbers() {
    let put = "DO .1 <- #45 DO (PUTBYTE) NEXT\n";
    let output = [&on_tape(b"ab", 1, 0), put, &on_tape(b"cd", 1, b'b'), put, "DO READ OUT #7"];
    assert_eq!(run(&output.concat(), b"").quiet_output(), "ab-cd-7\n");

    let input = "DO ,1 <- #1 DO WRITE IN ,1 DO (GETBYTE) NEXT DO READ OUT ,1 SUB #1 + .3
        DO WRITE IN ,1 DO WRITE IN .5 DO (GETNUM) NEXT DO READ OUT ,1 SUB #1 + .5 + ::3
        DO WRITE IN .5 DO (GETBYTE) NEXT DO READ OUT .5 + .3";
    let printed = run(input, b"AzC12\n34 56\r\n!").quiet_output();
    assert_eq!(printed, "65\n122\n2\n12\n34\n56\n33\n");
}

#[test]
fn they_change_only_their_results_and_need_no_memory() {
    let source = "DO .1 <- .2 <- .3 <- .4 <- ::1 <- ::2 <- ::3 <- #1 DO IGNORE .3 + ::3
        DO (PUTNUM) NEXT DO (GETNUM) NEXT DO (GETBYTE) NEXT DO .1 <- #33 DO (PUTBYTE) NEXT
        DO READ OUT .1 + .2 + .3 + .4 + ::1 + ::2 + ::3 DO GIVE UP";
    let scratch = Scratch::with(&[("p.schrodie", source)]);
    for flags in [&[][..], &["--interpret"], &["-O0"]] {
        let mut command = scratch.command(SCHRODIE);
        command.args(["run", "p.schrodie", "--no-politeness", "--next-limit=1"]).args(flags);
        let result = finish(command.env("SCHRODIE_MEMORY", "0"), b"99 x");
        assert_eq!(result.quiet_output(), "1!33\n1\n1\n1\n1\n1\n1\n");
    }
}

#[test]
fn text_for_the_library_works_anywhere() {
    let text = "PLEASE DO \"quote\" (1)\né€ψ\0\u{1b}[0m DO GIVE UP\r".as_bytes();
    let text = [text, b"\xff\x80\x80"].concat();
    let scratch = Scratch::new();
    let statements = finish(scratch.command(SCHRODIE).args(["text", "--library"]), &text);
    let statements = statements.quiet_output();
    assert!(statements.contains("NOTE \"PLEASE D\"") && !statements.contains('\u{1b}'));
    let before = format!("DO ::1 <- .1 <- #5\n{}", on_tape(b"x", 1, 0));
    let source = format!("{before}{statements}{statements}DO READ OUT ::1 + .1\nDO GIVE UP");
    scratch.write("p.schrodie", source);
    let result = scratch.run_every_way(&["p.schrodie", "--no-politeness"], b"");
    assert_eq!(result.stderr, "");
    assert_eq!(result.stdout, [b"x", &text[..], &text, b"5\n5\n"].concat());
}

#[test]
fn text_never_writes_statements_that_print_something_else() {
    let scratch = Scratch::new();
    let text = |flags: &[&str]| finish(scratch.command(SCHRODIE).arg("text").args(flags), b"a\0b");
    for (name, flags) in [("p.schrodie", &[][..]), ("p.i", &[]), ("p.i", &["--dialect=classic"])] {
        scratch.write(name, text(flags).quiet_output());
        assert_eq!(scratch.run_every_way(&[name], b"").stdout, b"a\0b", "{name} {flags:?}");
    }
    for (flags, advice) in [
        (&["--fragment", "x"][..], "--after"),
        (&["--fragment", "--after="], "byte 0"),
        (&["--after=x", "--dialect=schrodie"], "byte 0"),
    ] {
        let refused = text(flags);
        assert!(refused.status == Some(2) && refused.stdout.is_empty(), "{flags:?}");
        assert!(refused.stderr.contains(advice) && refused.stderr.contains("--library"));
    }
}
