//! Source and input as people save and type them give what the clean ones give.

use crate::support::Scratch;

const CLEAN: &str =
    "DO NOTE café\n(1) DO WRITE IN .1\nDO READ OUT .1¢#0\nPLEASE READ OUT #2\nDO GIVE UP\n";

fn utf16(text: &str, to_bytes: fn(u16) -> [u8; 2]) -> Vec<u8> {
    text.encode_utf16().flat_map(to_bytes).collect()
}

fn saved_forms(text: &str) -> Vec<Vec<u8>> {
    let (windows, marked) = (text.replace('\n', "\r\n"), format!("\u{FEFF}{text}"));
    let mut forms = vec![
        utf16(&marked, u16::to_le_bytes),
        utf16(&marked, u16::to_be_bytes),
        text.replace(' ', "\u{A0}").chars().map(|c| c as u8).collect(),
    ];
    let replaced = [('\n', "\r"), (' ', "\t"), (' ', "\u{A0}"), ('\n', "  \n")]
        .map(|(old, new)| text.replace(old, new));
    forms.extend(
        replaced
            .into_iter()
            .chain([windows, marked, text.trim_end().into()])
            .map(String::into_bytes),
    );
    forms
}

#[test]
fn source_in_any_saved_form_runs_the_same_and_blames_the_same_line() {
    let scratch = Scratch::new();
    for form in saved_forms(CLEAN) {
        scratch.write("saved.schrodie", &form);
        assert_eq!(
            scratch.run_in(&["run"], &["saved.schrodie"], b"3").quiet_output(),
            "10\n2\n",
            "{form:?}"
        );
        scratch
            .run_in(&["run"], &["saved.schrodie"], b"")
            .assert_fails_with(&["saved.schrodie:2:1"]);
    }
}

#[test]
fn titles_and_file_names_change_nothing() {
    let scratch = Scratch::new();
    for (name, title) in [
        ("LOUD.SCHRODIE", ""),
        ("my földer/a b.Ic64", "My first program\n\n"),
        ("./-o $(x);'.schrodie", "A TITLE\n"),
    ] {
        scratch.write(name, format!("{title}{CLEAN}\u{1A}"));
        assert_eq!(scratch.run_every_way(&[name], b"3").quiet_output(), "10\n2\n");
        scratch.schrodie(&["build", name]).quiet_output();
    }
    assert!(
        ["LOUD", "a b", "-o $(x);'"]
            .iter()
            .all(|name| scratch.path(format!("{name}{}", std::env::consts::EXE_SUFFIX)).is_file())
    );
}

#[test]
fn input_in_any_typed_form_is_the_same_number() {
    let scratch = Scratch::with(&[(
        "two.schrodie",
        "DO WRITE IN .1 + .2\nDO READ OUT .1 + .2\nPLEASE GIVE UP\n",
    )]);
    for (typed, numbers) in [
        ("1 200\n7\n", "1200\n7\n"),
        ("one Two OH zero\n007\n", "1200\n7\n"),
        (" 12 nos Nil\nJÖL\n", "1200\n8\n"),
    ] {
        for form in saved_forms(typed) {
            let output = scratch.run_in(&["run"], &["two.schrodie"], &form).quiet_output();
            assert_eq!(output, numbers, "{form:?}");
        }
    }
}

#[test]
fn a_line_of_input_holds_one_number() {
    let scratch = Scratch::with(&[("one.schrodie", "DO WRITE IN :1 DO READ OUT :1 DO GIVE UP")]);
    for line in ["4 8", "4\t8", "10 20", "1 2 3", "1234 567", "1 2000", "1 200 30", "ONE 4 8"] {
        let refused = scratch.run_every_way(&["one.schrodie"], line.as_bytes());
        refused.assert_fails_with(&["E579", "a line holds one number"]);
    }
    for (line, number) in [("1 200", "1200\n"), (" 12  345 678 ", "12345678\n")] {
        let read = scratch.run_every_way(&["one.schrodie"], line.as_bytes());
        assert_eq!(read.quiet_output(), number);
    }
}

#[test]
fn utf16_without_its_mark_is_named_as_the_cause() {
    for to_bytes in [u16::to_le_bytes, u16::to_be_bytes] {
        let scratch = Scratch::with(&[("first.schrodie", CLEAN)]);
        scratch.write("second.schrodie", utf16("PLEASE GIVE UP\n", to_bytes));
        scratch.write("schrodie.json", utf16(r#"{ "programs": [] }"#, to_bytes));
        for command in ["run", "check", "fmt"] {
            let refused = scratch.schrodie(&[command, "first.schrodie", "second.schrodie"]);
            refused.assert_fails_with(&["second.schrodie is in UTF-16", "byte-order mark"]);
            scratch.schrodie(&[command]).assert_fails_with(&["schrodie.json is in UTF-16"]);
        }
    }
}
