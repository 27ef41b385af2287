//! Each file in `passes/NAME/` holds IR, and after `// becomes` what the pass of that name makes of
//! it. `BLESS=1` rewrites the second part.

#![allow(clippy::disallowed_methods, reason = "files are read and written here")]

use schrodie_ir::{parse, verify};
use std::path::Path;
use std::{env, fs};

const SEPARATOR: &str = "// becomes\n";

#[test]
fn each_pass_gives_the_expected_ir() {
    for pass in schrodie_opt::PASSES {
        let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/passes").join(pass.name);
        let cases: Vec<_> =
            fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).collect();
        assert!(!cases.is_empty(), "{} has no test", pass.name);
        for path in cases {
            let text = fs::read_to_string(&path).unwrap();
            let (input, expected) = text.split_once(SEPARATOR).unwrap_or((&text, ""));
            let mut ir =
                parse(input).unwrap_or_else(|problem| panic!("{}: {problem}", path.display()));
            assert_eq!(verify(&ir), Ok(()), "{} before the pass", path.display());
            (pass.run)(&mut ir);
            assert_eq!(verify(&ir), Ok(()), "{} after the pass", path.display());

            let printed = ir.to_string();
            let is_declaration = |line: &&str| {
                ["limit", "variable", "slot"].iter().any(|word| line.starts_with(word))
            };
            let actual: String = printed
                .lines()
                .filter(|line| !is_declaration(line))
                .map(|line| format!("{line}\n"))
                .collect();
            if env::var_os("BLESS").is_some() {
                fs::write(&path, format!("{input}{SEPARATOR}{actual}")).unwrap();
            } else {
                assert_eq!(actual, expected, "{}", path.display());
            }
        }
    }
}
