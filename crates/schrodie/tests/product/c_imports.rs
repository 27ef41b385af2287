//! Calls of C: `--import` and `--link`.

use crate::debugger::client::Debugger;
use crate::language_server::Editor;
use crate::support::{MODES, SCHRODIE, Scratch, finish, read, repository};
use serde_json::{Value, json};
use std::env::consts::DLL_SUFFIX;

const OWN: &str = r#"#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
uint64_t weigh(uint16_t a, uint32_t b, uint64_t c, uint16_t d, uint32_t e, uint64_t f, uint16_t g, uint32_t h) {
    return a + 2 * b + 3 * c + 4 * d + 5 * e + 6 * f + 7 * g + 8 * h;
}
uint16_t twice(uint64_t *numbers, size_t count) {
    for (size_t i = 0; i < count; i++) numbers[i] *= 2;
    return (uint16_t)(count + 65536);
}
void say(uint16_t number) { printf("<%d>", number); }
"#;
const QUIET: [&str; 2] = ["--no-politeness", "-Awarnings"];
const UPPER: &str = "toupper=UPPER(:1)->:3";
const SHOUTS: &str = "DO :1 <- #97\nPLEASE (UPPER) NEXT\nDO READ OUT :3\nDO GIVE UP\n";

fn with_own(main: &str) -> Scratch {
    Scratch::with(&[("main.schrodie", main), ("own.c", OWN)])
}

fn arguments<'a>(imports: &[&'a str], link: &'a str) -> Vec<&'a str> {
    let mut arguments = [&["main.schrodie", "--link", link], &QUIET[..]].concat();
    arguments.extend(imports.iter().flat_map(|import| ["--import", import]));
    arguments
}

#[test]
fn the_example_calls_the_c_library_and_its_own_function() {
    let folder = repository("examples/median");
    let output = Scratch::new().run_every_way(&[&folder], b"50\n7\n900\n31\n12\n").quiet_output();
    assert_eq!(output, read("examples/median/median.out"));
    let tested = finish(Scratch::new().command(SCHRODIE).arg("test").arg(folder), b"");
    assert_eq!(tested.status, Some(0), "{tested:?}");
}

#[test]
fn a_function_may_be_in_source_an_object_or_a_shared_library() {
    let scratch = with_own(
        "DO WRITE IN .1 + :1 + ::1 + .2 + :2 + ::2 + .3 + :3 DO (WEIGH) NEXT DO READ OUT ::3
        DO ;;1 <- #2 DO ;;1 SUB #2 <- ::3 DO (TWICE) NEXT DO READ OUT .4 + ;;1 SUB #2
        DO IGNORE .4 DO ;;1 <- #5 DO (TWICE) NEXT DO READ OUT .4 DO GIVE UP",
    );
    let shared = format!("libown{DLL_SUFFIX}");
    scratch.cc("-c own.c");
    scratch.cc_shared(&format!("own.c -o {shared}"));
    let imports = ["WEIGH(.1,:1,::1,.2,:2,::2,.3,:3)->::3", "TWICE(;;1)->.4"];
    // An object from gcc needs gcc's own libraries.
    let object = (!cfg!(target_env = "msvc")).then_some("own.o");
    for link in ["own.c", &shared].into_iter().chain(object) {
        let input = b"1\n2\n3\n4\n5\n1000000000000\n7\n8\n";
        let output = scratch.run_every_way(&arguments(&imports, link), input).quiet_output();
        assert_eq!(output, "6000000000168\n2\n12000000000336\n2\n", "{link}");
    }
}

#[test]
fn output_keeps_its_order_and_an_error_blames_the_call() {
    let scratch = with_own(
        "DO READ OUT #1 DO .1 <- #2 DO (SAY) NEXT DO READ OUT #3 DO (SAY) NEXT\n\
        DO ;;1 <- #2 BY #2\nDO (TWICE) NEXT",
    );
    let result = scratch.run_every_way(&arguments(&["SAY(.1)", "TWICE(;;1)"], "own.c"), b"");
    assert_eq!(result.stdout, b"1\n<2>3\n<2>");
    result.assert_fails_with(&["E241", "main.schrodie:3:1", "a C function"]);
}

#[test]
fn c_cannot_change_an_ignored_array() {
    let scratch = with_own(
        "DO ;;1 <- #1 DO ;;1 SUB #1 <- #3 DO IGNORE ;;1 DO (TWICE) NEXT DO READ OUT ;;1 SUB #1 + .4
        DO REMEMBER ;;1 DO (TWICE) NEXT DO READ OUT ;;1 SUB #1 DO GIVE UP",
    );
    let result = scratch.run_every_way(&arguments(&["TWICE(;;1)->.4"], "own.c"), b"");
    assert_eq!(result.quiet_output(), "3\n1\n6\n");
}

#[test]
fn a_library_can_be_named_as_for_a_c_compiler() {
    let main = "DO :1 <- #0 DO (ROUNDING) NEXT DO READ OUT :1 DO GIVE UP";
    let arguments = arguments(&["fesetround=ROUNDING(:1)->:1"], "-lm");
    assert_eq!(with_own(main).run_every_way(&arguments, b"").quiet_output(), "0\n");
}

#[test]
fn a_bad_import_is_named_before_anything_runs() {
    let scratch = with_own("DO READ OUT #1 DO (F) NEXT DO GIVE UP (MINE) DO GIVE UP");
    for (import, link, words) in [
        ("no_such_thing=F()", "own.c", "`no_such_thing` is not in the C library"),
        ("say=F(.1)", "missing.c", "missing.c"),
        ("say=F(.1)->.1,.2", "own.c", "at most one result"),
        ("say=F(.1)->,1", "own.c", "at most one result"),
        ("say=F(,1,,2,,3,,4,.5)", "own.c", "8 arguments"),
        ("say;x=F()", "own.c", "`say;x` is not a C identifier"),
        ("say=f()", "own.c", "`f` is not a label"),
        ("say=MINE()", "own.c", "so has the import"),
    ] {
        for mode in [MODES[0], MODES[3], MODES[4]] {
            let refused = scratch.run_in(mode, &arguments(&[import], link), b"");
            assert!(matches!(refused.status, Some(1 | 2)) && refused.stdout.is_empty(), "{import}");
            assert!(refused.stderr.contains(words), "{import}: {}", refused.stderr);
        }
    }
    let refused = scratch.schrodie(&["run", "main.schrodie", "--no-politeness", "--import=F()"]);
    refused.assert_fails_with(&["`f` is not in the C library"]);
}

#[test]
fn both_debuggers_and_the_trace_call_c() {
    let scratch = Scratch::with(&[("main.schrodie", SHOUTS)]);
    let mut debug = scratch.command(SCHRODIE);
    debug.args(["debug", "main.schrodie", "--import", UPPER]);
    let transcript = finish(&mut debug, b"step\nstep\nstep\nprint :3\n").quiet_output();
    assert!(transcript.contains("65"), "{transcript}");
    let traced = scratch.schrodie(&["run", "--trace", "main.schrodie", "--import", UPPER]);
    assert!(traced.stderr.contains(":3 = 65"), "{}", traced.stderr);

    let configuration = json!({ "program": "main.schrodie", "import": [UPPER] });
    assert_eq!(Debugger::start(SHOUTS).output_of(configuration), "65\n");
}

#[test]
fn the_language_server_knows_a_projects_imports() {
    let project = json!({ "programs": [{ "files": ["main.schrodie"], "import": [UPPER] }] });
    let mut editor =
        Editor::with(&[("main.schrodie", SHOUTS), ("schrodie.json", &project.to_string())]);
    assert_eq!(editor.open("main.schrodie"), [] as [Value; 0]);
    let hover = editor.ask("hover", "main.schrodie", (1, 9), json!({})).to_string();
    assert!(hover.contains("toupper"), "{hover}");
    let completions = editor.ask("completion", "main.schrodie", (1, 8), json!({})).to_string();
    assert!(completions.contains("UPPER"), "{completions}");
}
