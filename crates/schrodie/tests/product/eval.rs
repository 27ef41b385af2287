//! `schrodie eval`.

use crate::support::{Finished, Scratch};

fn eval(arguments: &[&str]) -> Finished {
    Scratch::new().schrodie(&[&["eval"], arguments].concat())
}

#[test]
fn it_gives_the_meaning_the_width_and_the_value() {
    let and = "'&.1$.2'~'#0$#65535'";
    let known = "meaning: .1 & .2\nwidth:   32 bits, in classic INTERCAL\n";
    assert_eq!(eval(&[and]).quiet_output(), known);
    assert_eq!(eval(&[and, ".1=12"]).quiet_output(), known);
    assert_eq!(
        eval(&[and, ".1=0xC", ".2=0b1010"]).quiet_output(),
        format!("{known}value:   8 (0x8, 0b1000)\n")
    );
    for (arguments, words) in [
        (&[and, "--dialect", "schrodie"][..], "16 bits, in SCHRODIE"),
        (&["-.1", ".1=1"], "value:   65534 "),
        (&["::1~##4294967294", "::1=10"], "value:   5 "),
        (&["',1 SUB #2'~#6", ",1SUB#2=7"], "value:   3 "),
        (&["VOID$#0"], "128 bits, in SCHRODIE\nvalue:   226854911280625642308916404954512140970 "),
    ] {
        let output = eval(arguments).quiet_output();
        assert!(output.contains(words), "{output}");
    }
}

#[test]
fn it_simplifies_with_the_values_given_and_unpacks_text() {
    for values in [&[":9=0x55555555"][..], &[":9=0x55555555", ".1=1", ".2=2"]] {
        let output = eval(&[&["'V.1$.2'~:9"], values].concat()).quiet_output();
        assert!(output.starts_with("meaning: .1 | .2\n"), "{output}");
    }
    let output = eval(&["####2386975010154610688"]).quiet_output();
    assert!(output.ends_with("text:    \"! = \"\n"), "{output}");
}

#[test]
fn each_mistake_is_named() {
    for (arguments, status, words) in [
        (&[".1 + .2"][..], 2, "is not an expression"),
        (&[""], 2, "is not an expression"),
        (&["::1", "--dialect=classic"], 2, "of classic INTERCAL"),
        (&[".1", "5"], 2, "such as `.1=5`"),
        (&[".1", ".2=5"], 2, "no such variable"),
        (&[".1", ".1=five"], 2, "a value is a number"),
        (&[".1", ".1=65536"], 2, "does not fit in 16 bits"),
        (&["#65536"], 1, "error[E017]"),
        (&[".0"], 1, "error[E200]"),
        (&[":1$#1", ":1=65536"], 1, "error[E533]"),
    ] {
        let result = eval(arguments);
        assert_eq!(result.status, Some(status), "{arguments:?}: {}", result.stderr);
        assert!(result.stderr.contains(words), "{arguments:?}: {}", result.stderr);
    }
}
