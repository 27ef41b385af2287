//! Libraries for C: `--emit shared`, `--emit static` and `--export`.

use crate::support::{Finished, SCHRODIE, Scratch, finish, is_installed, read, repository};
use std::env::consts::{DLL_PREFIX, DLL_SUFFIX, EXE_SUFFIX};

const MATHS: &str = "
(SUM)   DO (ADD64) NEXT
        DO RESUME #1
(COUNT) DO .1 <- .9
        DO (1020) NEXT
        DO .9 <- .1
        DO RESUME #1
(PUSH)  DO STASH :5
        DO RESUME #1
(POP)   DO RETRIEVE :5
        DO RESUME #1
(FIRST) DO .7 <- #0
        DO .7 <- #1 ONCE
        DO GIVE UP
(SWAP)  DO .1 <- ,1 SUB #1
        DO ,1 SUB #1 <- ,1 SUB #2
        DO ,1 SUB #2 <- .1
        DO RESUME #1
(SAY)   DO READ OUT .1
        DO RESUME #1
(KEEP)  DO RESUME #1
(GRID)  DO ,2 <- #2 BY #2
        DO RESUME #1
(HEAR)  DO WRITE IN .1
        DO RESUME #1
(SIGNED) DO (GETINT) NEXT
        DO RESUME #1
";
const EXPORTS: [&str; 12] = [
    "KEEP(;1,;2)->;1,;2",
    "GRID()->.9,,2",
    "unsized=KEEP()->,3",
    "HEAR()->.1",
    "hear_signed=SIGNED()->::3",
    "SUM(::1,::2)->::3",
    "COUNT()->.9",
    "PUSH(:5)",
    "POP()->:5",
    "is_first=FIRST()->.7",
    "SWAP(,1)->,1,.1",
    "SAY(.1)",
];
const PRELUDE: &str = r#"
#include "maths.h"
#include <assert.h>
#include <stdio.h>
#include <string.h>
"#;

fn shared(name: &str) -> String {
    format!("{DLL_PREFIX}{name}{DLL_SUFFIX}")
}

fn build_library(scratch: &Scratch, emit: &str, output: &str, flags: &[&str]) {
    scratch.write("maths.schrodie", MATHS);
    let mut arguments = vec!["build", "maths.schrodie", "--emit", emit, "-o", output];
    arguments.extend(flags);
    arguments.extend(EXPORTS.iter().flat_map(|export| ["--export", export]));
    scratch.schrodie(&arguments).quiet_output();
}

/// Compiles `host.c` with the libraries, and gives the path of the result.
fn build_host(scratch: &Scratch, code: &str, libraries: &str) -> std::path::PathBuf {
    scratch.write("host.c", format!("{PRELUDE}{code}\n"));
    let libraries = libraries.split(' ').map(|name| format!("./{name}")).collect::<Vec<_>>();
    let flags = if cfg!(unix) { " -pthread -Wl,-rpath,." } else { "" };
    scratch.cc(&format!("host.c {} -o host{flags}", libraries.join(" ")));
    scratch.path(format!("host{EXE_SUFFIX}"))
}

fn run(scratch: &Scratch, program: &std::path::Path, arguments: &[&str]) -> Finished {
    finish(scratch.command(program).args(arguments), b"")
}

/// What a C program prints, which must be the same with every build of the library.
#[track_caller]
fn host_output(code: &str) -> String {
    host_output_for(code, b"")
}

#[track_caller]
fn host_output_for(code: &str, input: &[u8]) -> String {
    let builds = [
        ("shared", shared("maths"), &[][..]),
        ("shared", shared("maths"), &["-O0"]),
        ("static", "libmaths.a".into(), &["--no-intrinsics"]),
    ];
    let [first, others @ ..] = builds.map(|(emit, name, flags)| {
        let scratch = Scratch::new();
        build_library(&scratch, emit, &name, flags);
        finish(&mut scratch.command(build_host(&scratch, code, &name)), input)
            .quiet_output()
            .replace('\r', "")
    });
    others.iter().for_each(|other| assert_eq!(other, &first));
    first
}

#[test]
fn variables_stashes_and_abstention_last_from_call_to_call() {
    let code = r#"int main(void) {
        maths_state *a = maths_new(), *b = maths_new();
        uint16_t count, first[3];
        uint32_t popped[2];
        uint64_t sum;
        assert(!maths_count(a, NULL) && !maths_count(b, &count) && !maths_count(a, &count));
        assert(!maths_push(a, 70000) && !maths_push(a, 5));
        assert(!maths_pop(a, popped) && !maths_pop(a, popped + 1));
        assert(!maths_is_first(a, first) && !maths_is_first(a, first + 1) && !maths_is_first(b, first + 2));
        assert(!maths_sum(a, UINT64_MAX, 1ull << 40, &sum) && sum == (1ull << 40) - 1);
        printf("%d %d %d %d%d%d", count, (int)popped[0], (int)popped[1], first[0], first[1], first[2]);
        maths_free(a), maths_free(b), maths_free(NULL);
    }"#;
    assert_eq!(host_output(code), "2 5 70000 101");
}

#[test]
fn an_array_is_copied_in_and_lent_out() {
    let code = r#"int main(void) {
        maths_state *m = maths_new();
        const uint16_t given[] = {7, 8, 9}, *got;
        uint16_t first;
        size_t length;
        assert(!maths_swap(m, given, 3, &got, &length, &first));
        printf("%d%d%d %d %d,", got[0], got[1], got[2], (int)length, first);
        assert(!maths_swap(m, got, 2, &got, &length, &first));
        printf("%d%d %d %d", got[0], got[1], (int)length, given[0]);
        maths_free(m);
    }"#;
    assert_eq!(host_output(code), "879 3 7,78 2 7");
}

#[test]
fn results_may_be_passed_back_in_any_order() {
    let code = r#"int main(void) {
        static const uint32_t a[100000] = {1, 2}, b[100000] = {11, 12};
        const uint32_t *first, *second;
        size_t n, m;
        maths_state *state = maths_new();
        for (size_t length = 2; length <= 100000; length *= 50000) {
            assert(!maths_keep(state, a, length, b, length, &first, &n, &second, &m));
            assert(!maths_keep(state, second, m, first, n, &first, &n, &second, &m));
            printf("%d %d %d %d,", (int)first[0], (int)first[1], (int)second[0], (int)second[1]);
        }
    }"#;
    assert_eq!(host_output(code), "11 12 1 2,11 12 1 2,");
}

#[test]
fn a_wanted_result_must_have_one_axis() {
    let code = r#"int main(void) {
        maths_state *m = maths_new();
        const uint16_t *elements = NULL;
        uint16_t scalar = 99;
        size_t length = 99;
        assert(maths_grid(m, &scalar, &elements, &length) && strstr(maths_error(m), "2 BY 2"));
        assert(maths_unsized(m, NULL, &length) && strstr(maths_error(m), "E241"));
        assert(scalar == 99 && !elements && length == 99);
        assert(!maths_grid(m, &scalar, NULL, NULL));
        printf("%d", scalar);
    }"#;
    assert_eq!(host_output(code), "0");
}

#[test]
fn input_is_shared_with_the_host_and_with_other_states() {
    let code = r#"int main(void) {
        maths_state *a = maths_new(), *b = maths_new();
        uint16_t first, second;
        uint64_t third;
        int before = getchar();
        assert(!maths_hear(a, &first) && !maths_hear(b, &second));
        int between = getchar();
        assert(!maths_hear_signed(a, &third));
        printf("%c %d %d %c %d %c", before, first, second, between, (int)third, getchar());
    }"#;
    assert_eq!(host_output_for(code, b"x1\n2\r\ny-3z"), "x 1 2 y -3 z");
}

#[test]
#[cfg(unix)]
fn printing_does_not_wait_for_a_thread_that_reads() {
    let code = r#"#include <pthread.h>
    #include <unistd.h>
    static void *wait_for_input(void *unused) { return getchar() ? unused : NULL; }
    int main(void) {
        pthread_t reader;
        int never_written[2];
        assert(!pipe(never_written) && dup2(never_written[0], 0) == 0);
        assert(!pthread_create(&reader, NULL, wait_for_input, NULL));
        sleep(1), alarm(60);
        _exit(maths_say(maths_new(), 7));
    }"#;
    assert_eq!(host_output(code), "7\n");
}

#[test]
#[cfg(unix)]
fn a_host_in_rust_can_link_an_archive_and_still_unwind() {
    let code = r#"unsafe extern "C" {
        fn maths_new() -> *mut u8;
        fn maths_say(state: *mut u8, number: u16) -> i32;
    }
    fn main() {
        std::panic::set_hook(Box::new(|_| ()));
        assert!(std::panic::catch_unwind(|| panic!()).is_err());
        assert_eq!(unsafe { maths_say(maths_new(), 7) }, 0);
    }"#;
    let scratch = Scratch::with(&[("host.rs", code)]);
    build_library(&scratch, "static", "libmaths.a", &[]);
    let script = "rustc --edition 2024 host.rs -L . -l static=maths && ./host";
    assert_eq!(scratch.shell(script).quiet_output(), "7\n");
}

#[test]
fn an_error_is_a_status_and_a_report_and_the_next_call_works() {
    let code = r#"int main(void) {
        maths_state *m = maths_new();
        const uint16_t given[] = {7, 8};
        uint16_t count = 0;
        uint32_t untouched = 99;
        assert(!strcmp(maths_error(m), "") && !maths_count(m, &count));
        assert(maths_pop(m, &untouched) && untouched == 99);
        fputs(maths_error(m), stdout);
        assert(maths_swap(m, given, 1, NULL, NULL, NULL) && strstr(maths_error(m), "E241"));
        assert(maths_swap(m, NULL, 0, NULL, NULL, NULL) && strstr(maths_error(m), "E240"));
        assert(maths_swap(m, given, SIZE_MAX, NULL, NULL, NULL) && strstr(maths_error(m), "E222"));
        assert(!maths_swap(m, given, 2, NULL, NULL, NULL));
        assert(!maths_count(m, &count) && count == 2);
        maths_free(m);
    }"#;
    let report = host_output(code);
    assert!(report.starts_with("error[E436]") && report.contains("maths.schrodie:10:"), "{report}");
}

#[test]
fn output_keeps_its_place_among_the_hosts() {
    let code = r#"int main(void) {
        maths_state *m = maths_new();
        printf("a"), maths_say(m, 1), printf("b"), maths_say(m, 2), printf("c");
    }"#;
    assert_eq!(host_output(code), "a1\nb2\nc");
}

#[test]
#[cfg(unix)]
fn two_states_work_on_two_threads() {
    let code = r#"#include <pthread.h>
    static void *work(void *count) {
        maths_state *m = maths_new();
        for (uint32_t i = 0, popped; i < 50000; i++) {
            assert(!maths_count(m, count) && !maths_push(m, i) && !maths_pop(m, &popped) && popped == i);
            assert(i % 100 || maths_pop(m, NULL));
        }
        maths_free(m);
        return NULL;
    }
    int main(void) {
        pthread_t threads[2];
        uint16_t counts[2];
        for (int i = 0; i < 2; i++) assert(!pthread_create(threads + i, NULL, work, counts + i));
        for (int i = 0; i < 2; i++) pthread_join(threads[i], NULL);
        printf("%d %d", counts[0], counts[1]);
    }"#;
    assert_eq!(host_output(code), "50000 50000");
}

#[test]
fn two_libraries_go_in_one_program() {
    let code = r#"#include "other.h"
    int main(void) {
        maths_state *m = maths_new();
        other_state *o = other_new();
        uint16_t ours, theirs;
        maths_count(m, &ours), other_count(o, &theirs), maths_count(m, &ours);
        assert(other_pop(o, NULL) && !*maths_error(m) && *other_error(o));
        printf("%d %d", ours, theirs);
    }"#;
    for emits in [["shared", "shared"], ["static", "static"], ["static", "shared"]] {
        let scratch = Scratch::new();
        let mut files = Vec::new();
        for (name, emit) in ["maths", "other"].into_iter().zip(emits) {
            let file = if emit == "shared" { shared(name) } else { format!("lib{name}.a") };
            build_library(&scratch, emit, &file, &[]);
            files.push(file);
        }
        let host = build_host(&scratch, code, &files.join(" "));
        assert_eq!(run(&scratch, &host, &[]).quiet_output(), "2 1");
    }
}

#[test]
fn the_header_is_clean_cpp_too() {
    let scratch = Scratch::new();
    build_library(&scratch, "static", "libmaths.a", &[]);
    let code = "#include \"maths.h\"\nint main() { maths_state *m = maths_new(); return maths_say(m, 4); }\n";
    scratch.write("host.cpp", format!("{PRELUDE}{code}"));
    if is_installed("c++") {
        let arguments = "-Wall -Wextra -pedantic -Werror host.cpp libmaths.a -o host".split(' ');
        finish(scratch.command("c++").args(arguments), b"").quiet_output();
        assert_eq!(run(&scratch, &scratch.path("host"), &[]).quiet_output(), "4\n");
    }
}

#[test]
fn valgrind_finds_nothing_in_ten_thousand_states() {
    let code = r#"int main(void) {
        const uint16_t given[100] = {1, 2}, *got;
        size_t length;
        for (int i = 0; i < 10000; i++) {
            maths_state *m = maths_new();
            for (int j = 0; j < i % 20; j++) assert(!maths_push(m, j));
            assert(!maths_swap(m, given, 2 + i % 98, &got, &length, NULL) && got[length - 1] < 2);
            assert(!maths_swap(m, got, length, &got, &length, NULL) && got[0] == 1);
            assert(i % 10 || (maths_swap(m, given, 1, NULL, NULL, NULL) && strlen(maths_error(m))));
            maths_free(m);
        }
        printf("done");
    }"#;
    let scratch = Scratch::new();
    build_library(&scratch, "shared", &shared("maths"), &[]);
    let host = build_host(&scratch, code, &shared("maths"));
    let mut command = scratch.command(&host);
    if is_installed("valgrind") {
        command = scratch.command("valgrind");
        command.args(["-q", "--leak-check=full", "--show-leak-kinds=all"]).arg(&host);
    }
    assert_eq!(finish(&mut command, b"").quiet_output(), "done");
}

#[test]
fn the_tour_is_a_library_for_c_and_python() {
    let scratch = Scratch::new();
    finish(scratch.command(SCHRODIE).arg("build").arg(repository("examples/route")), b"")
        .quiet_output();
    assert_eq!(scratch.listing().len(), 2);
    scratch.write("route.c", read("examples/route/route.c"));
    let search_path = if cfg!(unix) { " -Wl,-rpath,." } else { "" };
    scratch.cc(&format!("route.c ./{} -o route{search_path}", shared("knight")));
    let route = scratch.path("route");
    let published = read("examples/warnsdorff/e4.out");
    assert_eq!(run(&scratch, &route, &[]).quiet_output().replace('\r', ""), published);
    run(&scratch, &route, &["65"]).assert_fails_with(&["E241", "walk.schrodie"]);

    if is_installed("python3") {
        let python = |square| {
            let mut command = scratch.command("python3");
            command.arg(repository("examples/route/route.py")).arg(scratch.path(shared("knight")));
            finish(command.arg(square), b"")
        };
        assert_eq!(python("29").quiet_output().replace('\r', ""), published);
        python("0").assert_fails_with(&["RuntimeError", "E241"]);
    }
}

#[test]
fn a_bad_export_is_named_and_nothing_is_written() {
    let scratch = Scratch::with(&[("m.schrodie", MATHS), ("taken.h", "/* mine */")]);
    for (export, output, words) in [
        ("SUM(::1", "libm.a", "SUM(::1"),
        ("SUM(::1;;2)", "libm.a", "::1;;2"),
        ("SUM([]1)", "libm.a", "[]1"),
        ("SUM(.0)", "libm.a", "`.0`"),
        ("SUM()->", "libm.a", "has the form"),
        ("NOWHERE()", "libm.a", "label (NOWHERE)"),
        ("100()", "libm.a", "`100` is not a C identifier"),
        ("a-b=SUM()", "libm.a", "`a-b` is not a C identifier"),
        ("*/é=SUM()", "libm.a", "`*/é` is not a C identifier"),
        ("=SUM()", "libm.a", "is not a C identifier"),
        ("free=SUM()", "libm.a", "has a `free` already"),
        ("SUM()", "libmy-maths.a", "`my-maths` is not a C identifier"),
        ("SUM()", "libtaken.a", "would replace taken.h, which is not C that schrodie wrote"),
    ] {
        let arguments = ["build", "m.schrodie", "--emit=static", "--export", export, "-o", output];
        let refused = scratch.schrodie(&arguments);
        assert!(matches!(refused.status, Some(1 | 2)), "{export}");
        assert!(refused.stderr.contains(words), "{export}: {}", refused.stderr);
    }
    for (flags, words) in [
        (&["--emit=shared", "--no-politeness"][..], "something to export"),
        (&["--export=SUM()"], "add `--emit shared`"),
        (&["--emit=shared", "--export=SUM()", "--export=sum=POP()"], "two exports"),
    ] {
        let refused = scratch.schrodie(&[&["build", "m.schrodie"], flags].concat());
        assert!(refused.stderr.contains(words), "{}", refused.stderr);
    }
    assert_eq!(scratch.listing(), ["m.schrodie", "taken.h"]);
}
