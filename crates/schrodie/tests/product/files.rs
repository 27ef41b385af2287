//! No mistake of the hand destroys a file, and streams are treated as streams.

use crate::support::{SCHRODIE, Scratch, finish};
use std::fs::{self, Permissions};
use std::os::unix::fs::{MetadataExt, PermissionsExt, chown};

const UNTIDY: &str = "DO READ OUT#1\nPLEASE GIVE UP\n";
const TIDY: &str = "        DO READ OUT #1\n        PLEASE GIVE UP\n";
const PRINTED: &str = " \nI\n";

#[test]
fn fmt_refuses_what_is_not_a_program_and_changes_nothing() {
    let scratch = Scratch::with(&[
        ("h.i", UNTIDY),
        ("README", &format!("Hello\n\nType this in:\n\n{UNTIDY}")),
        ("notes.txt", &format!("{UNTIDY}\nThat prints a one.\n")),
        ("short.md", &format!("# Hello\n{UNTIDY}")),
        ("Makefile", "all:\n\tschrodie build h.i # TODO\n"),
        ("data.json", "{}"),
    ]);
    scratch.shell("schrodie build h.i && cp h binary.i").quiet_output();
    let contents = || {
        scratch
            .listing()
            .iter()
            .map(|name| fs::read(scratch.path(name)).unwrap())
            .collect::<Vec<_>>()
    };
    let before = contents();
    for name in ["h", "binary.i"] {
        scratch.schrodie(&["fmt", "h.i", name]).assert_fails_with(&[name, "is not text"]);
    }
    for name in ["README", "notes.txt", "short.md", "Makefile", "data.json"] {
        scratch.schrodie(&["fmt", "h.i", name]).assert_fails_with(&[name, "not plainly a program"]);
    }
    scratch.shell("schrodie fmt --polite *").assert_fails_with(&["E777"]);
    assert!(contents() == before);
}

#[test]
fn fmt_takes_a_plain_program_under_any_name() {
    let scratch = Scratch::new();
    for (name, title) in [("p.int", "My first program\n\n"), ("p", ""), ("p.txt", "")] {
        scratch.write(name, format!("{title}{UNTIDY}"));
        scratch.schrodie(&["fmt", name]).quiet_output();
        assert_eq!(scratch.read(name), format!("{title}{TIDY}"));
    }
}

#[test]
fn fmt_refuses_a_read_only_file() {
    let scratch = Scratch::with(&[("free.i", UNTIDY), ("locked.i", UNTIDY), ("done.i", TIDY)]);
    for name in ["locked.i", "done.i"] {
        fs::set_permissions(scratch.path(name), Permissions::from_mode(0o444)).unwrap();
    }
    scratch.schrodie(&["fmt", "free.i", "locked.i"]).assert_fails_with(&["locked.i is read-only"]);
    assert_eq!([scratch.read("free.i"), scratch.read("locked.i")], [UNTIDY; 2]);
    scratch.schrodie(&["fmt", "done.i"]).quiet_output();
}

#[test]
fn fmt_keeps_hard_links_owner_and_mode() {
    let scratch = Scratch::with(&[("linked.i", UNTIDY), ("theirs.i", UNTIDY)]);
    fs::hard_link(scratch.path("linked.i"), scratch.path("twin.i")).unwrap();
    // Only root can give a file away. For others this checks the mode and the links.
    let _ = chown(scratch.path("theirs.i"), Some(1234), Some(5678));
    fs::set_permissions(scratch.path("theirs.i"), Permissions::from_mode(0o662)).unwrap();
    let facts = || {
        ["linked.i", "theirs.i"].map(|name| {
            let file = fs::metadata(scratch.path(name)).unwrap();
            (file.uid(), file.gid(), file.mode(), file.nlink())
        })
    };
    let before = facts();
    scratch.schrodie(&["fmt", "linked.i", "theirs.i"]).quiet_output();
    assert_eq!(facts(), before);
    assert_eq!([scratch.read("twin.i"), scratch.read("theirs.i")], [TIDY; 2]);
}

#[test]
fn build_replaces_no_source_file() {
    let scratch = Scratch::with(&[("h.i", UNTIDY)]);
    for name in ["main.i", "MAIN.I", "main.schrodie", "main.ic64", "main.3i"] {
        scratch.write(name, TIDY);
        for options in ["", "--emit ir", "--emit obj"] {
            let refused = scratch.shell(&format!("schrodie build -o {name} h.i {options}"));
            refused.assert_fails_with(&["E888", "would replace a source file"]);
        }
        assert_eq!(scratch.read(name), TIDY);
    }
    let through_link = "ln -s main.i link; schrodie build -o link h.i";
    scratch.shell(through_link).assert_fails_with(&["source file"]);
    scratch.shell("cp h.i main.i.i; schrodie build main.i.i").assert_fails_with(&["source file"]);
    assert_eq!(scratch.read("main.i"), TIDY);
}

#[test]
fn a_stream_is_added_to_wherever_it_leads() {
    let scratch = Scratch::with(&[("h.i", UNTIDY)]);
    let listing = scratch.schrodie(&["build", "h.i", "--emit", "ir"]).quiet_output();
    scratch.shell("ln -s /dev/stdout link").quiet_output();
    for output in ["- >>", "/dev/stdout >>", "link >>", "/dev/stderr 2>>", "/dev/fd/3 3>>"] {
        scratch.write("log", "old\n");
        scratch.shell(&format!("schrodie build h.i --emit ir -o {output} log")).quiet_output();
        assert_eq!(scratch.read("log"), format!("old\n{listing}"), "{output}");
    }
    let between = "{ echo a; schrodie build h.i --emit ir -o /dev/stdout; echo b; } > log";
    scratch.shell(between).quiet_output();
    assert_eq!(scratch.read("log"), format!("a\n{listing}b\n"));
    assert_eq!(scratch.listing(), ["h.i", "link", "log"]);
}

#[test]
fn no_file_is_made_beside_a_stream() {
    let scratch = Scratch::with(&[("h.i", UNTIDY)]);
    let script = "set -e; ln -s /dev/null null; mkfifo pipe
        schrodie build h.i --emit obj -o null
        cat pipe > piped & schrodie build h.i --emit obj -o pipe; wait
        schrodie build h.i --emit obj -o - | cmp - piped; test -s piped";
    scratch.shell(script).quiet_output();
    assert_eq!(scratch.listing(), ["h.i", "null", "pipe", "piped"]);
}

#[test]
fn a_dash_is_standard_input_or_output() {
    let scratch = Scratch::with(&[("h.i", UNTIDY)]);
    for (script, expected) in [
        ("cat h.i | schrodie fmt -", TIDY),
        ("cat h.i | schrodie fmt /dev/stdin", TIDY),
        ("schrodie fmt /dev/stdin < h.i", TIDY),
        ("schrodie fmt - < h.i | schrodie fmt -", TIDY),
        ("schrodie run - < h.i", PRINTED),
        ("cat h.i | schrodie check -", ""),
        ("schrodie build - -o - < h.i > h && chmod +x h && ./h", PRINTED),
    ] {
        assert_eq!(scratch.shell(script).quiet_output(), expected, "{script}");
    }
    scratch.shell("echo 'DO (1) NEXT' | schrodie check -").assert_fails_with(&["<stdin>:1:4"]);
    assert_eq!(scratch.listing(), ["h", "h.i"]);
    assert_eq!(scratch.read("h.i"), UNTIDY);
}

#[test]
fn the_linker_and_its_flags_can_be_chosen() {
    let wrapper = "#!/bin/sh\necho \"$1\" >> calls; shift; exec \"$@\"\n";
    let scratch = Scratch::with(&[("h.i", UNTIDY), ("wrap", wrapper)]);
    let script = r#"set -e; chmod +x wrap
        CC="./wrap 'from CC' cc" schrodie build h.i; ./h
        CC=false schrodie build h.i --linker './wrap option cc'; ./h
        CC= LDFLAGS= schrodie build h.i; cat calls"#;
    assert_eq!(scratch.shell(script).quiet_output(), PRINTED.repeat(2) + "from CC\noption\n");
    for (variable, value, words) in [
        ("CC", "no-such-cc", "`no-such-cc`"),
        ("LDFLAGS", "-O1 -lno-such-library", "no-such-library"),
        ("LDFLAGS", "'-s", "LDFLAGS has a quotation"),
    ] {
        let mut command = scratch.command(SCHRODIE);
        finish(command.args(["build", "h.i"]).env(variable, value), b"")
            .assert_fails_with(&[words]);
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_program_links_statically() {
    let scratch = Scratch::with(&[("h.i", UNTIDY)]);
    for build in [
        "LDFLAGS=-static schrodie build h.i",
        "schrodie build h.i --emit obj > /dev/null && cc -static h.o h.runtime.o -o h",
    ] {
        let script = format!("rm -f h; {build} && ./h && ! objdump -p h | grep NEEDED");
        assert_eq!(scratch.shell(&script).quiet_output(), PRINTED);
    }
}

#[test]
fn the_command_that_a_politeness_error_names_fixes_it() {
    let rude = |count| "DO .1 <- #1\n".repeat(count);
    let fawning = |count| "PLEASE .1 <- #1\n".repeat(count);
    for (first, second, options) in [
        (rude(1), rude(2) + "DO GIVE UP", ""),
        (fawning(2), fawning(1) + "PLEASE GIVE UP", ""),
        (rude(1), rude(1) + "DO GIVE UP", "--dialect classic"),
    ] {
        let scratch = Scratch::with(&[("a.schrodie", &first), ("b.i", &second)]);
        let run = format!("schrodie run a.schrodie b.i {options}");
        let refused = scratch.shell(&run);
        refused.assert_fails_with(&["POLITE"]);
        let advice = refused.stderr.split('`').find(|part| part.starts_with("schrodie ")).unwrap();
        scratch.shell(&format!("{advice} && {run}")).quiet_output();
    }
}
