//! `schrodie debug`, going back.

use crate::support::{SCHRODIE, Scratch, assert_snapshot, finish};

const SQUARES: &str = "DO NOTE .10 is row
DO ,2 <- #2 BY #3
DO WRITE IN .10
DO READ OUT .10
DO COME FROM (AGAIN)
DO (FILL) NEXT
DO .1 <- .10
DO .2 <- #1
DO (ADD16) NEXT
(AGAIN) DO .10 <- .3
(FILL) DO .1 <- .10
DO .2 <- #50
DO (ADD16) NEXT
DO ,2 SUB .10 #2 <- .3
(12) DO RESUME #1
";

fn session(files: &[(&str, &str)], arguments: &[&str], commands: &str) -> String {
    let scratch = Scratch::with(files);
    let mut command = scratch.command(SCHRODIE);
    command.args(["debug", "-Awarnings", "--no-politeness", files[0].0]).args(arguments);
    let ran = finish(&mut command, commands.replace("; ", "\n").as_bytes());
    String::from_utf8(ran.stdout).unwrap() + &ran.stderr
}

#[test]
fn each_way_back_has_its_transcript() {
    for (name, commands) in [
        ("why", "run; why row; why ,2 SUB #2 #2; print ,2; rewind; bt; why .2; why #1; why :7"),
        ("steps", "run; rs; rs 2; rf; rn 3; rn; rc; rs; c"),
        (
            "watchpoints",
            "run; watch ,2; rc; rc; c; c; d; break 14 if row == 2 && .3 > 9 || .1 == 9; rc",
        ),
        ("changes", "run; rc; next 2; set row = 2; why row; c; rc; c"),
        ("label", "break 12; break (12); delete; break 10; run"),
    ] {
        let transcript = session(&[("main.schrodie", SQUARES)], &["--", "1"], commands);
        assert_snapshot(&format!("debugger_{name}"), &format!("{commands}\n\n{transcript}"));
    }
}

#[test]
fn c_is_called_once_however_often_the_run_is_replayed() {
    let source = "DO (COUNT) NEXT\nDO (COUNT) NEXT\nDO READ OUT :1\nDO GIVE UP\n";
    let c =
        "#include <stdio.h>\nunsigned count(void) { static unsigned n; putchar('c'); return ++n; }";
    let files = [("main.schrodie", source), ("count.c", c)];
    let flags = ["--import", "count=COUNT()->:1", "--link", "count.c"];
    let transcript = session(&files, &flags, "run; rc; next; print :1; why :1; c; print :1");
    assert_eq!(transcript.lines().next(), Some("cc2"));
    assert!(!transcript[3..].contains("cc") && !transcript.contains("\nc"), "{transcript}");
    assert!(transcript.contains(":1 = 1 (") && transcript.contains(":1 = 2 ("), "{transcript}");
}

#[test]
fn a_full_history_loses_its_oldest_part_and_says_so() {
    // A replay needs the input, and this program reads more than the limit.
    let source = "DO ,1 <- #10000\nDO COME FROM (1)\nDO WRITE IN ,1\nDO .2 <- #1\nDO (ADD16) NEXT\n(1) DO .1 <- .3\n";
    let input = "x".repeat(3_000_000);
    let files = [("main.schrodie", source), ("input", &input)];
    let commands = "break 3 if .1 == 250; run; rs; rc";
    let cut = session(&files, &["--input", "input", "--history-limit", "1"], commands);
    assert_eq!(cut.matches("oldest part is dropped").count(), 1, "{cut}");
    assert!(cut.contains("as far back as the history is kept"), "{cut}");
    let whole = session(&files, &["--input", "input"], commands);
    assert!(whole.contains("start of the run") && !whole.contains("dropped"), "{whole}");
}
