//! The subcommands and options.

use crate::support::{SCHRODIE, Scratch, finish};
use std::fs;

const ECHO: (&str, &str) =
    ("echo.schrodie", "DO WRITE IN .1 + .2\nDO READ OUT .1 + .2\nPLEASE GIVE UP\n");

#[test]
#[cfg_attr(windows, ignore = "needs a POSIX shell")]
fn arguments_are_the_first_lines_of_input() {
    let script = "schrodie build echo.schrodie && echo 2 | ./echo 1 && echo 4 | schrodie run echo.schrodie -- THREE";
    assert_eq!(Scratch::with(&[ECHO]).shell(script).quiet_output(), "1\n2\n3\n4\n");
}

#[test]
fn run_needs_no_linker_and_leaves_no_file() {
    let scratch = Scratch::with(&[ECHO]);
    assert_eq!(
        finish(scratch.command(SCHRODIE).args(["run", ECHO.0]).env("PATH", ""), b"1\n2")
            .quiet_output(),
        "1\n2\n"
    );
    assert_eq!(scratch.listing(), [ECHO.0]);
}

#[test]
#[cfg_attr(windows, ignore = "needs a POSIX shell")]
fn each_earlier_form_can_be_emitted() {
    let scratch = Scratch::with(&[ECHO]);
    let emit = |form| {
        scratch.schrodie(&["build", ECHO.0, "--emit", form, "--cpu", "native"]).quiet_output()
    };
    assert_eq!(schrodie_ir::verify(&schrodie_ir::parse(&emit("ir")).unwrap()), Ok(()));
    assert!(emit("clif").contains("function u0:") && emit("asm").contains("program_0:"));
    let advice = emit("obj");
    assert_eq!(
        scratch
            .shell(&format!("{} && ./echo 5 6", advice.trim().trim_start_matches("link with: ")))
            .quiet_output(),
        "5\n6\n"
    );
}

#[test]
fn the_same_source_gives_the_same_object() {
    let scratch =
        Scratch::with(&[("large.i", &schrodie_testkit::large::calls_and_branches(3_000))]);
    let object = |flag| {
        scratch.schrodie(&["build", "large.i", "--emit=obj", "-Awarnings", flag]).quiet_output();
        let name = if cfg!(target_env = "msvc") { "large.obj" } else { "large.o" };
        fs::read(scratch.path(name)).unwrap()
    };
    for flag in ["-O0", "-O2"].into_iter().chain(cfg!(target_os = "linux").then_some("-g")) {
        assert!(object(flag) == object(flag), "{flag}");
    }
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "only Linux has line tables")]
fn line_tables_name_the_source() {
    let lines = Scratch::with(&[ECHO])
        .shell("schrodie build -g echo.schrodie && objdump --dwarf=decodedline echo")
        .quiet_output();
    for number in ["1", "2"] {
        assert!(
            lines.lines().any(|line| line.split_whitespace().take(2).eq([ECHO.0, number])),
            "{lines}"
        );
    }
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "only Linux has line tables")]
fn tools_see_routines_by_their_labels() {
    let source = "DO (OUTER) NEXT\nDO GIVE UP\n(OUTER) DO WRITE IN .1\nDO (100) NEXT\nDO RESUME #1
        (100) DO READ OUT .1\nDO RESUME #1";
    let scratch = Scratch::with(&[("p.schrodie", source)]);
    scratch.schrodie(&["build", "-g", "--no-politeness", "p.schrodie"]).quiet_output();
    let symbols = scratch.shell("objdump -t p").quiet_output();
    assert!(symbols.lines().any(|line| line.ends_with(" OUTER")), "{symbols}");
    let stretch = symbols.lines().find(|line| line.ends_with(" label_100")).unwrap();
    let address = stretch.split(' ').next().unwrap();
    let frames = scratch.shell(&format!("addr2line -ifs -e p {address}")).quiet_output();
    let expected = "label_100\np.schrodie:6\nOUTER\np.schrodie:4\nmain_program\np.schrodie:1\n";
    assert!(frames.starts_with(expected), "{frames}");
}

#[test]
#[cfg_attr(windows, ignore = "needs a POSIX shell")]
fn the_original_command_line_works() {
    let deep: String = (1..=100).map(|n| format!("({n}) DO ({}) NEXT\n", n + 1)).collect();
    let scratch = Scratch::with(&[("a.i", &deep), ("b.i", "(101) DO READ OUT #12 DO GIVE UP")]);
    let script = r"schrodie -b a.i b.i -v -t:exe '-r:..\lib\Syslib64.dll' -noplease && ./a";
    assert_eq!(scratch.shell(script).quiet_output(), "12\n");
    let slashes = "rm a; schrodie /b a.i b.i /v /t:exe /r:../lib/syslib64.dll /NoPlease && ./a";
    assert_eq!(scratch.shell(slashes).quiet_output(), "12\n");
    scratch.schrodie(&["a.i", "b.i"]).assert_fails_with(&["E079"]);
    for option in ["-r:other.dll", "-t:library", "/r:other.dll"] {
        let refused = scratch.schrodie(&["a.i", option]);
        assert!(refused.status == Some(2) && refused.stderr.contains("--lib"));
    }
}

#[test]
#[cfg_attr(windows, ignore = "needs a POSIX shell")]
fn wrong_usage_has_status_2() {
    let scratch = Scratch::with(&[ECHO]);
    for script in [
        "schrodie",
        "schrodie biuld echo.schrodie",
        "schrodie build",
        "schrodie run echo.schrodie --next-limit 1000001",
        "schrodie explain E999",
        "SCHRODIE_SEED=soon schrodie run echo.schrodie",
        "SCHRODIE_MEMORY=lots schrodie run echo.schrodie",
    ] {
        assert_eq!(scratch.shell(script).status, Some(2), "{script}");
    }
}

#[test]
fn completions_name_the_subcommands() {
    for shell in ["bash", "zsh", "fish"] {
        assert!(
            Scratch::new().schrodie(&["completions", shell]).quiet_output().contains("explain")
        );
    }
}

#[test]
#[cfg_attr(windows, ignore = "needs a POSIX shell")]
fn text_prints_its_text_in_both_dialects() {
    let scratch = Scratch::new();
    for text in ["", "a", "Hi", "-x", "DO \"é\" ψ\n\t!", &"long ".repeat(14_000)] {
        scratch.write(
            "text.i",
            finish(scratch.command(SCHRODIE).arg("text"), text.as_bytes()).quiet_output(),
        );
        for dialect in ["classic", "schrodie"] {
            assert!(
                scratch
                    .schrodie(&["run", "--interpret", "--dialect", dialect, "text.i"])
                    .quiet_output()
                    == text
            );
        }
    }
    let script = "{ schrodie text --fragment --after '' Hello; schrodie text --after Hello --array 2 --line ' you'; } > two.i
        schrodie fmt --polite two.i && schrodie run two.i";
    assert_eq!(scratch.shell(script).quiet_output(), "Hello you\n");
}

#[test]
#[cfg(unix)]
fn fmt_lays_out_in_place_and_keeps_the_file_as_it_was_saved() {
    use std::os::unix::fs::PermissionsExt;

    let scratch = Scratch::new();
    scratch.write(
        "real.i",
        b"A TITLE\r\n\r\n\r\n(1)DO.1<-#1\xA2#2 DONOTE caf\xE9\r\nPLEASEREADOUT.1+,1SUB#1#2",
    );
    fs::set_permissions(scratch.path("real.i"), fs::Permissions::from_mode(0o640)).unwrap();
    std::os::unix::fs::symlink("real.i", scratch.path("link.i")).unwrap();
    let checked = scratch.schrodie(&["fmt", "--check", "link.i"]);
    assert_eq!((checked.status, checked.stdout), (Some(1), b"link.i\n".to_vec()));

    scratch.schrodie(&["fmt", "link.i"]).quiet_output();
    let expected = b"A TITLE\r\n\r\n(1)     DO .1 <- #1\xA2#2 DONOTE caf\xE9\r\n        PLEASE READ OUT .1 + ,1 SUB #1 #2\r\n";
    assert_eq!(fs::read(scratch.path("real.i")).unwrap(), expected);
    assert_eq!(fs::metadata(scratch.path("real.i")).unwrap().permissions().mode() & 0o777, 0o640);
    assert!(scratch.path("link.i").is_symlink());
    assert_eq!(scratch.schrodie(&["fmt", "--check", "link.i"]).quiet_output(), "");
    assert_eq!(scratch.listing(), ["link.i", "real.i"]);
}

#[test]
fn fmt_polite_fixes_any_share() {
    let scratch = Scratch::new();
    for (name, count) in
        ["a.i", "a.schrodie"].into_iter().flat_map(|name| (2..14).map(move |count| (name, count)))
    {
        for line in [
            "DO READ OUT #1\n",
            "PLEASE READ OUT #1\n",
            "DON'T SING\n",
            "PLEASE DO NOTE THIS\n",
            "DO NOTE THIS\n",
        ] {
            scratch.write(name, line.repeat(count) + "DO GIVE UP\n");
            let before =
                scratch.schrodie(&["run", "--interpret", "--no-politeness", name]).quiet_output();
            scratch.schrodie(&["fmt", "--polite", name]).quiet_output();
            assert_eq!(
                scratch.schrodie(&["run", "--interpret", name]).quiet_output(),
                before,
                "{}",
                scratch.read(name)
            );
        }
    }
}
