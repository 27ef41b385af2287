//! `docs/guide.md`, followed from top to bottom.
//!
//! A block whose language is followed by a name is saved as that file. An `sh` block is run, and a
//! `text` block straight after it is all that it prints.

use crate::support::{Scratch, read};

#[test]
#[cfg_attr(windows, ignore = "needs a POSIX shell")]
fn the_guide_does_what_it_says() {
    let guide = read("docs/guide.md");
    let blocks = guide.split("```").skip(1).step_by(2).map(|block| block.split_once('\n').unwrap());
    let mut blocks = blocks.peekable();
    let scratch = Scratch::new();
    let mut commands = 0;
    while let Some((heading, text)) = blocks.next() {
        if let Some((_, name)) = heading.split_once(' ') {
            scratch.write(name, text);
        } else if heading == "sh" {
            let result = scratch.shell(&format!("exec 2>&1; set -e; {text}"));
            let expected = blocks.next_if(|block| block.0 == "text").map_or("", |block| block.1);
            assert_eq!(String::from_utf8_lossy(&result.stdout), expected, "{text}");
            assert!(result.status == Some(0) || expected.contains("FAILED"), "{text}");
            commands += 1;
        }
    }
    assert!(commands > 5);
}
