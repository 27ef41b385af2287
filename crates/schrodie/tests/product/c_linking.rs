//! `run` finds the same C code as `build`, whatever its files are called and however they were compiled.

use crate::support::{Finished, MODES, Scratch};
use serde_json::json;
use std::env::consts::DLL_SUFFIX;

const MAIN: &str = "DO (F) NEXT DO READ OUT :1 DO GIVE UP";
const GIVES_42: &str = "int f(void) { return 42; }\n";

fn with_main(files: &[(&str, &str)]) -> Scratch {
    Scratch::with(&[&[("main.schrodie", MAIN)], files].concat())
}

fn arguments(function: &str, links: &[&str]) -> Vec<String> {
    let mut arguments = vec!["main.schrodie".into(), format!("--import={function}=F()->:1")];
    arguments.extend(links.iter().map(|link| format!("--link={link}")));
    arguments
}

#[track_caller]
fn run(scratch: &Scratch, function: &str, links: &[&str]) -> Finished {
    scratch.run_every_way(&arguments(function, links), b"")
}

/// Compiles `NAME.c`, and gives the name of the library.
fn shared(scratch: &Scratch, name: &str, flags: &str) -> String {
    let library = format!("lib{name}{DLL_SUFFIX}");
    scratch.cc_shared(format!("{name}.c -o {library} {flags}").trim_end());
    library
}

#[test]
fn what_is_linked_comes_before_the_c_library() {
    let scratch = with_main(&[
        ("own.c", "int rand(void) { return 42; }\n"),
        ("user.c", "int rand(void); int f(void) { return rand(); }\n"),
        ("first.c", "#include <stdio.h>\nint g(void) { return puts(\"\"); }\n"),
    ]);
    let [own, first] = ["own", "first"].map(|name| shared(&scratch, name, ""));
    for (function, links) in
        [("rand", ["first.c", "own.c"]), ("rand", [&first, &own]), ("f", ["user.c", "own.c"])]
    {
        assert_eq!(run(&scratch, function, &links).quiet_output(), "42\n", "{links:?}");
    }
}

#[test]
#[cfg(target_os = "linux")]
fn linked_libraries_see_each_other_in_any_order() {
    let scratch = with_main(&[
        ("own.c", "extern int answer; long random(void) { return answer; }\n"),
        ("user.c", "int answer = 42; long random(void); int f(void) { return (int)random(); }\n"),
    ]);
    let own = shared(&scratch, "own", "");
    let user = shared(&scratch, "user", "");
    for links in [[&own[..], &user], [&user, &own], ["own.c", &user], [&own, "user.c"]] {
        assert_eq!(run(&scratch, "f", &links).quiet_output(), "42\n", "{links:?}");
    }
    // This one knows the other by its bare name. Loading them needs no C compiler.
    shared(&scratch, "user", "-L. -lown");
    assert_eq!(run(&scratch, "f", &[&user, &own]).quiet_output(), "42\n");
    let script = format!(
        "CC=false schrodie run {}",
        arguments("f", &[&user, &own]).join(" ").replace("=f=F()->:1", "='f=F()->:1'")
    );
    assert_eq!(scratch.shell(&script).quiet_output(), "42\n");
}

#[test]
#[cfg(unix)]
fn a_plain_object_runs() {
    let own = "#include <stdio.h>\nint count = 41; int f(void) { fputs(\"a\", stdout); return ++count; }\n";
    let scratch = with_main(&[("own.c", own)]);
    scratch.cc("-c own.c");
    scratch.shell("ar rc libown.a own.o").quiet_output();
    for link in ["own.o", "libown.a"] {
        assert_eq!(run(&scratch, "f", &[link]).quiet_output(), "a42\n");
    }
}

#[test]
fn an_error_in_c_is_shown_as_that() {
    for (own, words) in [
        ("#error f is undefined\n", "f is undefined"),
        ("int helper(void); int f(void) { return helper(); }\n", "helper"),
    ] {
        for mode in [MODES[0], MODES[3]] {
            let refused =
                with_main(&[("own.c", own)]).run_in(mode, &arguments("f", &["own.c"]), b"");
            assert!(
                refused.status == Some(1) && refused.stderr.contains(words),
                "{}",
                refused.stderr
            );
            assert!(!refused.stderr.contains("is not in the C library"), "{}", refused.stderr);
        }
    }
}

#[test]
fn only_build_runs_a_projects_linker() {
    let program = json!({
        "files": ["main.schrodie"], "import": ["F()->:1"], "link": ["own.c"], "linker": "no-such-linker",
        "tests": [{ "output": "out" }],
    });
    let project = json!({ "programs": [program] }).to_string();
    let scratch = with_main(&[("own.c", GIVES_42), ("schrodie.json", &project), ("out", "42\n")]);
    assert_eq!(scratch.schrodie(&["run"]).quiet_output(), "42\n");
    assert!(scratch.schrodie(&["test"]).quiet_output().contains("1 passed"));
    scratch.schrodie(&["build"]).assert_fails_with(&["no-such-linker"]);
}

#[test]
#[cfg(unix)]
fn odd_names_can_be_linked() {
    let includes = "#include \"answer.h\"\nint f(void) { return ANSWER; }\n";
    let scratch = with_main(&[
        ("own.c", GIVES_42),
        ("@at.c", GIVES_42),
        ("at.c", "-no-such-option"),
        ("store/source.txt", includes),
        ("answer.h", "#define ANSWER 42\n"),
    ]);
    let own_name = if cfg!(target_os = "linux") {
        "-Wl,-soname,libown.so"
    } else {
        "-install_name @rpath/libown.dylib"
    };
    let own = shared(&scratch, "own", own_name);
    scratch
        .shell(&format!("ln -s store/source.txt link.c; mkdir a:b c,d; cp {own} a:b; mv {own} c,d"))
        .quiet_output();
    for link in ["@at.c", "link.c", &format!("a:b/{own}"), &format!("c,d/{own}")] {
        assert_eq!(run(&scratch, "f", &[link]).quiet_output(), "42\n", "{link}");
        assert_eq!(run(&scratch, "f", &[link, "-lm"]).quiet_output(), "42\n", "{link}");
    }
}

#[test]
#[cfg(all(target_os = "linux", target_env = "gnu"))]
fn constructors_run_on_an_old_glibc_too() {
    let own = "static int value; int f(void) { return value; }
        __attribute__((constructor)) static void init(void) { value += 42; }\n";
    // Before glibc 2.34, this function left constructors to the one that it was given.
    let old_glibc = "void exit(int); typedef int Main(int, char **, char **);
        int __libc_start_main(Main *run, int count, char **words, Main *construct) {
            if (construct) construct(count, words, 0);
            exit(run(count, words, 0));
        }\n";
    let scratch = with_main(&[("own.c", own), ("old.c", old_glibc)]);
    assert_eq!(run(&scratch, "f", &["own.c"]).quiet_output(), "42\n");
    let old = shared(&scratch, "old", "");
    assert_eq!(scratch.shell(&format!("LD_PRELOAD=./{old} ./built")).quiet_output(), "42\n");
}

#[test]
#[cfg(target_os = "linux")]
fn tcc_can_link() {
    if crate::support::is_installed("tcc") {
        let scratch = with_main(&[("own.c", GIVES_42)]);
        let script = "export CC=tcc; set -- main.schrodie --import 'F()->:1' --link own.c
            schrodie run \"$@\" && schrodie build \"$@\" && ./main";
        assert_eq!(scratch.shell(script).quiet_output(), "42\n42\n");
    }
}
