//! Signals, and streams that are not ready, lose no output and leave nothing behind.

use crate::support::{MODES, SCHRODIE, Scratch};
use rustix::fs::{OFlags, fcntl_setfl};
use rustix::process::{Pid, Signal, kill_process};
use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::os::unix::process::ExitStatusExt;
use std::process::{Child, Command, Stdio};
use std::thread::sleep;
use std::time::Duration;

/// Prints 1 and waits for a number. Then it prints 2 and loops, with the 2 still in its buffer.
const ENDLESS: &str = "DO READ OUT #1 DO WRITE IN .1 PLEASE READ OUT #2
    DO COME FROM (1) (1) DO .1 <- #1";
const COUNTER: &str = "DO COME FROM (1) DO ::2 <- #1 DO (ADD64) NEXT DO ::1 <- ::3
    (1) PLEASE READ OUT ::1";
const PAUSE: Duration = Duration::from_millis(500);

/// The command that runs `p.schrodie` in one of the [`MODES`].
fn program(scratch: &Scratch, mode: &[&str]) -> Command {
    let arguments = [mode, &["p.schrodie", "-Awarnings"]].concat();
    if mode[0] == "build" {
        scratch.schrodie(&arguments).quiet_output();
        return scratch.command(scratch.path("p"));
    }
    let mut command = scratch.command(SCHRODIE);
    command.args(arguments);
    command
}

fn wait_until(condition: impl Fn() -> bool) {
    for _ in 0..6000 {
        if condition() {
            return;
        }
        sleep(Duration::from_millis(10));
    }
    panic!("it never happened");
}

fn send(child: &Child, signal: Signal) {
    kill_process(Pid::from_child(child), signal).unwrap();
}

#[track_caller]
fn assert_dies_by(child: &mut Child, signal: Signal) {
    assert_eq!(child.wait().unwrap().signal(), Some(signal.as_raw()));
}

/// The signals that end a child of ours. It inherits any that we ignore, as in the background.
fn interrupts() -> Vec<Signal> {
    let mut signals = vec![Signal::TERM];
    for (signal, name) in [(Signal::INT, "INT"), (Signal::HUP, "HUP")] {
        if Scratch::new().shell(&format!("kill -{name} $$")).status.is_none() {
            signals.push(signal);
        }
    }
    signals
}

#[test]
fn an_interrupt_writes_out_what_was_printed() {
    let scratch = Scratch::with(&[("p.schrodie", ENDLESS)]);
    for mode in MODES {
        for signal in interrupts() {
            let log = File::create(scratch.path("log")).unwrap();
            let mut child =
                program(&scratch, mode).stdin(Stdio::piped()).stdout(log).spawn().unwrap();
            wait_until(|| scratch.read("log") == "1\n");
            child.stdin.take().unwrap().write_all(b"7\n").unwrap();
            sleep(PAUSE);
            // Twice, as `timeout` does.
            send(&child, signal);
            send(&child, signal);
            assert_dies_by(&mut child, signal);
            assert_eq!(scratch.read("log"), "1\n2\n", "{mode:?}");
        }
    }
}

#[test]
fn an_interrupt_in_a_flood_neither_repeats_nor_cuts_a_line() {
    let scratch = Scratch::with(&[("p.schrodie", COUNTER)]);
    for mode in MODES {
        let mut child = program(&scratch, mode).stdout(Stdio::piped()).spawn().unwrap();
        let mut stdout = child.stdout.take().unwrap();
        let mut output = vec![0; 100_000];
        stdout.read_exact(&mut output).unwrap();
        send(&child, Signal::TERM);
        stdout.read_to_end(&mut output).unwrap();
        assert_dies_by(&mut child, Signal::TERM);
        let output = String::from_utf8(output).unwrap();
        let expected: String = (1..=output.lines().count()).map(|n| format!("{n}\n")).collect();
        assert!(output == expected, "{mode:?}");
    }
}

#[test]
fn an_interrupt_ends_a_program_whose_reader_is_stuck() {
    let scratch = Scratch::with(&[("p.schrodie", COUNTER)]);
    for mode in [&["build"][..], &["run"], &["run", "--interpret"]] {
        let mut child = program(&scratch, mode).stdout(Stdio::piped()).spawn().unwrap();
        child.stdout.as_mut().unwrap().read_exact(&mut [0]).unwrap();
        sleep(PAUSE);
        send(&child, Signal::TERM);
        assert_dies_by(&mut child, Signal::TERM);
    }
}

#[test]
fn an_ignored_signal_stays_ignored() {
    let scratch = Scratch::with(&[("p.schrodie", "DO READ OUT #1 DO WRITE IN .1 PLEASE GIVE UP")]);
    let script = "mkfifo in out; trap '' HUP; schrodie run p.schrodie < in > out &
        exec 3> in; head -n 1 out; kill -HUP $!; echo 7 >&3; wait $!";
    assert_eq!(scratch.shell(script).quiet_output(), "1\n");
}

#[test]
fn an_interrupt_while_linking_leaves_nothing() {
    let slow = "touch \"$TMPDIR/of-the-linker\" started; exec sleep 600";
    for signal in interrupts() {
        let scratch = Scratch::with(&[("p.i", "DO GIVE UP"), ("p", "old"), ("slow", slow)]);
        let mut command = scratch.command(SCHRODIE);
        let mut child = command.args(["build", "p.i"]).env("CC", "sh slow").spawn().unwrap();
        wait_until(|| fs::exists(scratch.path("started")).unwrap());
        send(&child, signal);
        assert_dies_by(&mut child, signal);
        assert_eq!(scratch.listing(), ["p", "p.i", "slow", "started"]);
        assert_eq!(scratch.read("p"), "old");
    }
}

/// Runs a command between two non-blocking pipes, whose other ends are slow.
fn through_slow_pipes(mut command: Command, input: &str) -> String {
    let (stdin, mut feed) = io::pipe().unwrap();
    let (mut drain, stdout) = io::pipe().unwrap();
    fcntl_setfl(&stdin, OFlags::NONBLOCK).unwrap();
    fcntl_setfl(&stdout, OFlags::NONBLOCK).unwrap();
    let mut child = command.stdin(stdin).stdout(stdout).spawn().unwrap();
    drop(command);
    sleep(PAUSE);
    feed.write_all(input.as_bytes()).unwrap();
    drop(feed);
    sleep(PAUSE);
    let mut output = String::new();
    drain.read_to_string(&mut output).unwrap();
    assert!(child.wait().unwrap().success());
    output
}

#[test]
fn a_non_blocking_pipe_is_waited_for() {
    let source = format!("DO WRITE IN ::1 DO READ OUT ::1{} DO GIVE UP", "+::1".repeat(9_999));
    let scratch = Scratch::with(&[("p.schrodie", &source)]);
    let number = "1234567890123456789\n";
    for mode in MODES {
        assert!(through_slow_pipes(program(&scratch, mode), number) == number.repeat(10_000));
    }
    let mut filter = scratch.command(SCHRODIE);
    filter.args(["fmt", "-"]);
    let formatted = through_slow_pipes(filter, &"DOGIVEUP".repeat(10_000));
    assert!(formatted == "        DO GIVE UP\n".repeat(10_000));
}

#[test]
fn the_interpreter_says_where_it_was_interrupted() {
    let looping = "DO (SUB) NEXT\n(SUB) DO WRITE IN .1\nDO COME FROM (1) (1) PLEASE .1 <- #1";
    let scratch = Scratch::with(&[("p.schrodie", &format!("DO READ OUT #1 {looping}"))]);
    for signal in interrupts() {
        for (option, input, words) in [
            ("--interpret", "", ["waited for input", "p.schrodie:2:1"]),
            ("--interpret", "7\n", ["interrupted here", "p.schrodie:3:"]),
            ("--profile", "7\n", ["interrupted here", "(SUB) at p.schrodie:2"]),
        ] {
            let mut command = program(&scratch, &["run", option]);
            command.stdin(Stdio::piped()).stdout(Stdio::piped());
            let mut child =
                command.stderr(File::create(scratch.path("log")).unwrap()).spawn().unwrap();
            // Held open, so that the input does not end.
            let mut stdin = child.stdin.take().unwrap();
            child.stdout.as_mut().unwrap().read_exact(&mut [0; 2]).unwrap();
            stdin.write_all(input.as_bytes()).unwrap();
            sleep(PAUSE);
            send(&child, signal);
            assert_dies_by(&mut child, signal);
            let report = scratch.read("log");
            for word in ["error[E700]", "NEXT stack", "DO (SUB) NEXT"].into_iter().chain(words) {
                assert!(report.contains(word), "no `{word}` in:\n{report}");
            }
        }
    }
}

#[test]
fn an_interpreted_test_says_where_it_was_interrupted() {
    let looping = "DO (SUB) NEXT\n(SUB) DO COME FROM (1) (1) PLEASE .1 <- #1";
    let project = r#"{ "programs": [{ "files": ["p.schrodie"], "tests": [{}, {}] }] }"#;
    let scratch = Scratch::with(&[("p.schrodie", looping), ("schrodie.json", project)]);
    for signal in interrupts() {
        for option in ["--interpret", "--max-steps=1000000000000"] {
            // Nothing shows when the test's own process has started, so each try gives it longer.
            let mut reports = [1, 4, 16].into_iter().map(|pauses| {
                let mut command = scratch.command(SCHRODIE);
                command.args(["test", option]).stdout(File::create(scratch.path("names")).unwrap());
                let mut child =
                    command.stderr(File::create(scratch.path("log")).unwrap()).spawn().unwrap();
                wait_until(|| scratch.read("names") == "p: test 1 ... ");
                sleep(pauses * PAUSE);
                send(&child, signal);
                assert_dies_by(&mut child, signal);
                assert_eq!(scratch.read("names"), "p: test 1 ... ");
                assert_eq!(scratch.listing(), ["log", "names", "p.schrodie", "schrodie.json"]);
                scratch.read("log")
            });
            let report = reports.find(|report| !report.is_empty()).unwrap();
            for word in ["error[E700]", "interrupted here", "p.schrodie:2:", "DO (SUB) NEXT"] {
                assert!(report.contains(word), "no `{word}` in:\n{report}");
            }
        }
    }
}
