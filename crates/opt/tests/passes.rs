//! Each file in `passes/NAME/` holds IR, and after `// becomes` what the pass of that name makes of
//! it. `BLESS=1` rewrites the second part. Each file is a test, called `NAME::FILE`.

#![allow(clippy::disallowed_methods, reason = "files are read and written here")]

use libtest_mimic::{Arguments, Trial};
use schrodie_ir::{parse, verify};
use schrodie_opt::Pass;
use std::path::Path;
use std::process::ExitCode;
use std::{env, fs};

const SEPARATOR: &str = "// becomes\n";

fn main() -> ExitCode {
    let mut trials = Vec::new();
    for pass in schrodie_opt::PASSES {
        let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/passes").join(pass.name);
        let mut cases: Vec<_> =
            fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).collect();
        assert!(!cases.is_empty(), "{} has no test", pass.name);
        cases.sort();
        for path in cases {
            let name = format!("{}::{}", pass.name, path.file_stem().unwrap().display());
            trials.push(Trial::test(name, move || {
                check(pass, &path);
                Ok(())
            }));
        }
    }
    libtest_mimic::run(&Arguments::from_args(), trials).exit_code()
}

fn check(pass: &Pass, path: &Path) {
    let text = fs::read_to_string(path).unwrap();
    let (input, expected) = text.split_once(SEPARATOR).unwrap_or((&text, ""));
    let mut ir = parse(input).unwrap();
    assert_eq!(verify(&ir), Ok(()), "before the pass");
    (pass.run)(&mut ir);
    assert_eq!(verify(&ir), Ok(()), "after the pass");

    let printed = ir.to_string();
    let is_declaration =
        |line: &&str| ["limit", "variable", "slot"].iter().any(|word| line.starts_with(word));
    let actual: String = printed
        .lines()
        .filter(|line| !is_declaration(line))
        .map(|line| format!("{line}\n"))
        .collect();
    if env::var_os("BLESS").is_some() {
        fs::write(path, format!("{input}{SEPARATOR}{actual}")).unwrap();
    } else {
        assert!(
            actual == expected,
            "the pass gives:\n{actual}\nbut {} has:\n{expected}",
            path.display()
        );
    }
}
