//! What an output of `build` may replace, and what is left when a write fails.

use crate::support::Scratch;
use serde_json::json;
use std::env::consts::DLL_SUFFIX;
use std::fs;

const PROGRAM: &str = "(1) DO READ OUT#1\nPLEASE GIVE UP\n";
const NOTES: &str = "buy milk\n";
const LIBRARY: &str = "--export 'f=1()' --emit";

#[test]
fn a_name_that_was_not_typed_replaces_only_its_own_kind() {
    for (command, victim) in [
        ("build notes.i", "notes"),
        ("ick notes.i", "notes"),
        ("notes.i -b", "notes"),
        ("build notes.i --emit obj", "notes.o"),
        ("build notes.i --emit obj -o typed.o", "typed.runtime.o"),
        (&format!("build notes.i {LIBRARY} static"), "libnotes.a"),
        (&format!("build notes.i {LIBRARY} shared"), &format!("libnotes{DLL_SUFFIX}")),
        (&format!("build notes.i {LIBRARY} static -o libtyped.a"), "typed.h"),
    ] {
        let scratch = Scratch::with(&[("notes.i", PROGRAM), (victim, NOTES)]);
        let before = scratch.listing();
        let build = || scratch.shell(&format!("schrodie {command}"));
        build().assert_fails_with(&["E888", victim]);
        assert_eq!((scratch.read(victim), scratch.listing()), (NOTES.into(), before));

        fs::remove_file(scratch.path(victim)).unwrap();
        assert_eq!([build().status, build().status], [Some(0); 2], "{command}");
    }
}

#[test]
fn a_projects_output_is_not_a_typed_name() {
    let kinds = [None, Some("obj"), Some("ir"), Some("clif"), Some("asm"), Some("shared")];
    let scratch = Scratch::with(&[("project/p.i", PROGRAM)]);
    scratch.write("todo.txt", NOTES);
    for emit in kinds {
        let export = if emit == Some("shared") { &["f=1()"][..] } else { &[] };
        let program =
            json!({ "files": ["p.i"], "output": "../todo.txt", "emit": emit, "export": export });
        scratch.write("project/schrodie.json", json!({ "programs": [program] }).to_string());
        let build = || scratch.schrodie(&["build", "project"]);
        // What is there is the notes, or what the round before has built. All listings are one kind.
        if !matches!(emit, Some("clif" | "asm")) {
            let before = fs::read(scratch.path("todo.txt")).unwrap();
            build().assert_fails_with(&["E888", "todo.txt"]);
            assert!(fs::read(scratch.path("todo.txt")).unwrap() == before);
            fs::remove_file(scratch.path("todo.txt")).unwrap();
        }
        assert_eq!([build().status, build().status], [Some(0); 2], "{emit:?}");
    }
}

#[test]
fn a_symbolic_link_is_followed_only_if_its_name_was_typed() {
    let scratch = Scratch::with(&[("p.i", PROGRAM), ("notes", NOTES)]);
    scratch.shell("schrodie build p.i -O0 -o other && cp other copy").quiet_output();
    for target in ["notes", "other", "nothing"] {
        scratch
            .shell(&format!("ln -sf {target} p; schrodie build p.i"))
            .assert_fails_with(&["E888"]);
    }
    assert_eq!(scratch.read("notes"), NOTES);
    let script =
        "cmp other copy && ln -sf other p && schrodie build p.i -o p && test -L p && ./other";
    assert_eq!(scratch.shell(script).quiet_output(), " \nI\n");
    assert_eq!(scratch.shell("schrodie build p.i -o notes && ./notes").quiet_output(), " \nI\n");
}

#[test]
fn no_name_replaces_a_source_or_what_a_project_names() {
    let project = json!({ "programs": [
        { "files": ["p.i"] },
        { "files": ["other"], "link": ["own.s"], "tests": [{ "input": "in", "output": "out" }] },
    ] });
    let project = project.to_string();
    let files = [
        ("p.i", PROGRAM),
        ("schrodie.json", &project),
        ("other", NOTES),
        ("own.s", NOTES),
        ("in", NOTES),
        ("out", NOTES),
        ("unlisted.c", NOTES),
        ("unlisted.int", PROGRAM),
    ];
    let scratch = Scratch::with(&files);
    for (name, text) in files {
        for selection in ["-pp", "p.i"] {
            scratch.schrodie(&["build", selection, "-o", name]).assert_fails_with(&["E888", name]);
        }
        assert_eq!(scratch.read(name), text);
    }
}

#[test]
fn a_pair_of_files_is_written_whole_or_not_at_all() {
    let scratch = Scratch::with(&[("p.i", PROGRAM)]);
    for (folder, flags) in [
        ("p.o", "--emit obj"),
        ("p.runtime.o", "--emit obj"),
        ("libp.a", &format!("{LIBRARY} static")),
        ("p.h", &format!("{LIBRARY} static")),
    ] {
        let script =
            format!("mkdir {folder}; schrodie build p.i {flags}; s=$?; rmdir {folder}; exit $s");
        scratch.shell(&script).assert_fails_with(&["E888"]);
        assert_eq!(scratch.listing(), ["p.i"]);
    }
}

#[test]
fn a_limit_on_file_size_is_an_error_that_changes_nothing() {
    // Shells count the limit in blocks of 512 or 1,024 bytes. Either way it falls past the old text
    // but inside the new, and then inside both.
    for text in ["DO.1<-#1\n".repeat(110), "DO.1<-#1\n".repeat(1000)] {
        let scratch =
            Scratch::with(&[("small.i", PROGRAM), ("linked.i", &text), ("plain.i", &text)]);
        fs::hard_link(scratch.path("linked.i"), scratch.path("twin.i")).unwrap();
        for command in
            ["fmt small.i linked.i", "fmt plain.i", "build small.i", "build small.i --emit obj"]
        {
            scratch.shell(&format!("ulimit -f 2; schrodie {command}")).assert_fails_with(&["E888"]);
            assert_eq!(scratch.listing(), ["linked.i", "plain.i", "small.i", "twin.i"]);
            let texts = ["small.i", "plain.i", "twin.i"].map(|name| scratch.read(name));
            assert_eq!(texts, [PROGRAM, &text, &text], "{command}");
        }
    }
}

#[test]
fn fmt_keeps_extended_attributes() {
    let scratch = Scratch::with(&[("p.i", PROGRAM)]);
    if xattr::set(scratch.path("p.i"), "user.origin", b"here").is_err() {
        return eprintln!("this file system has no extended attributes");
    }
    scratch.schrodie(&["fmt", "p.i"]).quiet_output();
    assert_ne!(scratch.read("p.i"), PROGRAM);
    assert_eq!(xattr::get(scratch.path("p.i"), "user.origin").unwrap().unwrap(), b"here");
}
