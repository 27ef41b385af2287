//! `schrodie debug`, behind a pipe and in a terminal.

use crate::support::{Finished, SCHRODIE, Scratch, finish};
use crate::tracing::squeezed;

const MAIN: &str = "DO ,1 <- #10
DO .1 <- #2
DO (TWICE) NEXT
DO (TWICE) NEXT
DO READ OUT .1
DO GIVE UP
";
const TWICE: &str = "(TWICE) DO .2 <- .1
DO (ADD16) NEXT
DO .1 <- .3
DO NOTE \x1b[2J
DO RESUME #1
";
const DEBUG: [&str; 3] = ["debug", "-Awarnings", "--no-politeness"];

fn debug(scratch: &Scratch, arguments: &[&str], commands: &[u8]) -> Finished {
    finish(scratch.command(SCHRODIE).args(DEBUG).args(arguments), commands)
}

fn two_files() -> Scratch {
    Scratch::with(&[("main.schrodie", MAIN), ("lib/twice.schrodie", TWICE)])
}

/// A transcript has the commands after `>`, and the answers between them.
#[track_caller]
fn assert_transcript(transcript: &str) {
    let (commands, answers): (Vec<_>, Vec<_>) =
        squeezed(transcript).into_iter().partition(|line| line.starts_with('>'));
    let script: String = commands.iter().map(|line| format!("{}\n", &line[1..])).collect();
    let ran = debug(&two_files(), &["main.schrodie", "lib/twice.schrodie"], script.as_bytes());
    assert_eq!(squeezed(&ran.quiet_output()), answers);
}

#[test]
fn breakpoints_stop_a_run_and_outlive_it() {
    assert_transcript(
        "> break twice if .1 == 4
        Breakpoint 1 at twice.schrodie:1 if .1 == 4
        > b 5
        Breakpoint 2 at main.schrodie:5
        > run
        Stopped at breakpoint 1.
        twice.schrodie:1 (TWICE) DO .2 <- .1
        > bt
        #0 (TWICE) at twice.schrodie:1 (TWICE) DO .2 <- .1
        #1 main at main.schrodie:4 DO (TWICE) NEXT
        > delete 1
        > r
        Stopped at breakpoint 2.
        main.schrodie:5 DO READ OUT .1
        > c
        8
        The program has ended.
        > d
        > break twice.schrodie:4
        Breakpoint 3 at twice.schrodie:5
        > break (ADD16)
        Breakpoint 4 at twice.schrodie:2
        > info b
        Breakpoint 3 at twice.schrodie:5
        Breakpoint 4 at twice.schrodie:2
        > quit
        > run",
    );
}

#[test]
fn steps_go_into_over_and_out_of_a_routine() {
    assert_transcript(
        r"> start
        main.schrodie:1 DO ,1 <- #10
        > next 2
        main.schrodie:2 DO .1 <- #2
        main.schrodie:3 DO (TWICE) NEXT
        > n
        main.schrodie:4 DO (TWICE) NEXT
        > s
        twice.schrodie:1 (TWICE) DO .2 <- .1
        >
        twice.schrodie:2 DO (ADD16) NEXT
        >
        twice.schrodie:3 DO .1 <- .3
        > list
        1 (TWICE) DO .2 <- .1
        2 DO (ADD16) NEXT
        => 3 DO .1 <- .3
        4 DO NOTE \u{1b}[2J
        5 DO RESUME #1
        > finish
        main.schrodie:5 DO READ OUT .1",
    );
}

#[test]
fn values_are_watched_printed_and_set() {
    assert_transcript(
        "> watch .1
        Watchpoint 1 on .1
        > run
        Watchpoint 1 on .1 went from 0 to 2 at main.schrodie:2: DO .1 <- #2
        main.schrodie:3 DO (TWICE) NEXT
        > set .1 = 5
        .1 = 5 (0x5, 0b101)
        > set ,1 SUB .1 <- #6$#1
        ,1 SUB #5 = 41 (0x29, 0b101001)
        > print ,1
        ,1 = 10: 0 0 0 0 41 0 0 0 0 0
        > continue
        Watchpoint 1 on .1 went from 5 to 10 at twice.schrodie:3: DO .1 <- .3
        twice.schrodie:5 DO RESUME #1
        > p .1~#2
        .1~#2 = 1 (0x1, 0b1)
        > info variables
        .1 = 10
        .2 = 5
        .3 = 10
        ,1 = 10: 0 0 0 0 41 0 0 0 …
        > info stashes
        There are none.
        > help w
        watch EXPRESSION stop when its value, or an array, changes",
    );
}

#[test]
fn a_mistake_is_named_and_the_session_goes_on() {
    for (command, words) in [
        ("frob\x1b", r"no command `frob\u{1b}`"),
        ("break 99", "no statement at line 99"),
        ("break NOWHERE", "the label (NOWHERE)"),
        ("break other.i:1", "no file `other.i`"),
        ("break 1 if .77", "has no .77"),
        ("break 1 if", "not an expression"),
        ("delete 3", "no breakpoint 3"),
        ("watch", "write `watch EXPRESSION`"),
        ("run away", "write `run`"),
        ("set .1 = 65536", "does not fit"),
        ("set ,1 = 1", "only a scalar or an element"),
        ("set ,1 SUB #1 = 1", "no size yet"),
        ("step many", "not a number of steps"),
        ("finish", "nothing to finish"),
        ("bt", "not running"),
        ("list 18446744073709551615", "ends at line 6"),
        ("info me", "the topics are"),
        ("run\nstep", "has ended"),
    ] {
        let script = format!("{command}\nprint 1\n");
        let ran = debug(&two_files(), &["main.schrodie", "lib/twice.schrodie"], script.as_bytes());
        assert!(ran.stderr.contains(words), "{command}: {}", ran.stderr);
        assert!(ran.stdout.ends_with(b"1 = 1 (0x1, 0b1)\n"), "{command}");
    }
    assert_eq!(debug(&two_files(), &["-"], b"").status, Some(2));
}

#[test]
fn input_comes_from_arguments_a_file_or_the_next_line() {
    let echo = "DO WRITE IN .1 DO READ OUT .1
        DO (GETBYTE) NEXT DO .1 <- .3 DO (PUTBYTE) NEXT DO GIVE UP";
    let scratch = Scratch::with(&[("p.schrodie", echo)]);
    scratch.write("in", b"\xFF");
    for (arguments, commands) in [
        (&["p.schrodie"][..], &b"run\n7\n\xFF\n"[..]),
        (&["p.schrodie", "--input", "in", "--", "7"], b"run\n"),
    ] {
        let ran = debug(&scratch, arguments, commands);
        assert_eq!(ran.stdout, b"7\n\xFF\nThe program has ended.\n");
    }
    debug(&scratch, &["p.schrodie", "--input", "lost"], b"").assert_fails_with(&["E777"]);
}

#[test]
fn a_failed_program_can_be_inspected() {
    let scratch = Scratch::with(&[("p.schrodie", "DO .1 <- #3 DO RETRIEVE .1")]);
    let ran = debug(&scratch, &["p.schrodie"], b"run\nprint .1\n");
    assert!(ran.stderr.starts_with("error[E436]"), "{}", ran.stderr);
    assert_eq!(ran.stdout, b".1 = 3 (0x3, 0b11)\n");
}

#[cfg(target_os = "linux")]
mod in_a_terminal {
    use super::*;
    use crate::tracing::ENDLESS;
    use rustix::pty::{self, OpenptFlags};
    use std::fs::File;
    use std::io::{Read, Write};
    use std::process::Child;
    use std::sync::mpsc::{self, Receiver};
    use std::thread;
    use std::time::Duration;

    const PROMPT: &str = "(schrodie) ";

    struct Session {
        child: Child,
        keyboard: File,
        screen: Receiver<u8>,
    }

    impl Session {
        fn start(scratch: &Scratch) -> Self {
            let flags = OpenptFlags::RDWR | OpenptFlags::NOCTTY | OpenptFlags::CLOEXEC;
            let master = pty::openpt(flags).unwrap();
            pty::grantpt(&master).unwrap();
            pty::unlockpt(&master).unwrap();
            let name = pty::ptsname(&master, Vec::new()).unwrap().into_string().unwrap();
            let terminal = File::options().read(true).write(true).open(name).unwrap();
            let end = || terminal.try_clone().unwrap();
            // Only a controlling terminal turns Ctrl-C into a signal.
            let mut command = scratch.command("setsid");
            command.args(["--ctty", SCHRODIE]).args(DEBUG).arg("p.schrodie").env("TERM", "xterm");
            let child = command.stdin(end()).stdout(end()).stderr(end()).spawn().unwrap();

            let keyboard = File::from(master);
            let mut display = keyboard.try_clone().unwrap();
            let (sender, screen) = mpsc::channel();
            thread::spawn(move || {
                let mut byte = [0];
                while display.read_exact(&mut byte).is_ok() && sender.send(byte[0]).is_ok() {}
            });
            Self { child, keyboard, screen }
        }

        /// Types some keys, and waits for each of the texts in turn.
        #[track_caller]
        fn exchange(&mut self, keys: &str, texts: &[&str]) {
            self.keyboard.write_all(keys.as_bytes()).unwrap();
            let mut shown = Vec::new();
            for text in texts {
                while !shown.ends_with(text.as_bytes()) {
                    let Ok(byte) = self.screen.recv_timeout(Duration::from_secs(60)) else {
                        panic!("no `{text}` in {:?}", String::from_utf8_lossy(&shown));
                    };
                    shown.push(byte);
                }
            }
        }
    }

    impl Drop for Session {
        fn drop(&mut self) {
            let _ = self.child.kill();
            let _ = self.child.wait();
        }
    }

    #[test]
    fn it_has_history_and_ctrl_c_pauses() {
        let scratch = Scratch::with(&[("p.schrodie", &format!("DO WRITE IN .2 {ENDLESS}"))]);
        let mut session = Session::start(&scratch);
        session.exchange("", &[PROMPT]);
        session.exchange("run\r", &["(a number for the program) "]);
        session.exchange("\x03", &["Paused while waiting for input.", PROMPT]);
        session.exchange("continue\r", &["(a number for the program) "]);
        session.exchange("41\r", &["1\r\n2\r\n"]);
        session.exchange("\x03", &["Paused.", "p.schrodie:", PROMPT]);
        session.exchange("print .2\r", &[".2 = 41", PROMPT]);
        session.exchange("set .2 = 6\r", &["0b110", PROMPT]);
        session.exchange("\x1b[A\x1b[A\r", &[".2 = 6 (0x6", PROMPT]);
        session.exchange("half a comm\x03", &["\n", PROMPT]);
        session.exchange("step 2\r", &["COME FROM took control from p.schrodie:4", PROMPT]);
        session.exchange("\x04", &[]);
        assert!(session.child.wait().unwrap().success());
    }
}
