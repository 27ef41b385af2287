//! `schrodie table`.

use crate::support::{Finished, SCHRODIE, Scratch, finish, read};

fn table(array: &str, input: impl AsRef<[u8]>) -> Finished {
    finish(Scratch::new().command(SCHRODIE).args(["table", array]), input.as_ref())
}

#[test]
fn a_table_fills_its_array_however_the_numbers_are_separated() {
    let utf16: Vec<u8> =
        "\u{FEFF}1\r\n255\r\n70000\r\n".encode_utf16().flat_map(u16::to_le_bytes).collect();
    for input in [
        &b"1 255 70000"[..],
        b"[1,0xFF,\n\t70_000n,]",
        b"\xEF\xBB\xBF{ 1; 0Xffu; \"70000\" }",
        &utf16,
    ] {
        for (array, dialect) in [(";1", "classic"), (";1", "schrodie"), (";;2", "schrodie")] {
            let main = format!(
                "DO READ OUT {array} SUB #1\nDO READ OUT {array} SUB #2\nDO READ OUT {array} SUB #3\nPLEASE GIVE UP\n"
            );
            let scratch = Scratch::with(&[
                ("table.i", &table(array, input).quiet_output()),
                ("main.i", &main),
            ]);
            let run = scratch.schrodie(&[
                "run",
                "table.i",
                "main.i",
                "--numerals",
                "arabic",
                "--dialect",
                dialect,
            ]);
            assert_eq!(run.quiet_output(), "1\n255\n70000\n");
        }
    }
}

#[test]
fn a_bad_number_is_an_error_with_its_place() {
    table(",1", "1\n2, 65536").assert_fails_with(&["<stdin>:2:4", "number 3 does not fit in ,1"]);
    table(";;1", "1 -2").assert_fails_with(&["<stdin>:1:3", "`-2`"]);
    table(",1", " \n").assert_fails_with(&["no numbers"]);
    assert_eq!(table(".1", "1").status, Some(2));
}

#[test]
fn the_tours_table_of_other_squares_can_be_made_again() {
    let numbers: String = (0..64).map(|bit| format!("{} ", !(1u64 << bit))).collect();
    let plain = |text: &str| text.replace("PLEASE ", "DO ");
    assert!(
        plain(&read("examples/warnsdorff/tables.schrodie"))
            .contains(&plain(&table(";;2", numbers).quiet_output()))
    );
}
