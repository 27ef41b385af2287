//! The original SCHRODIE compiler's command line, translated to `schrodie build`.

use clap::error::ErrorKind;
use std::ffi::OsString;
use std::path::Path;

pub const HELP: &str = "The original compiler's command line works too:\n  schrodie a.i b.schrodie -b -r:syslib64.dll -noplease";

const LIBRARY_OPTIONS: [&str; 3] = ["-r:", "-t:", "-base:"];

/// `None` if the arguments are in our own style, which `ours` describes.
pub fn translate(
    arguments: &[OsString],
    ours: &clap::Command,
) -> Result<Option<Vec<OsString>>, clap::Error> {
    let [program, rest @ ..] = arguments else {
        return Ok(None);
    };
    let rest: Vec<OsString> = rest.iter().map(with_dash).collect();
    let is_option = |argument: &OsString| argument.as_encoded_bytes().starts_with(b"-");
    let names_file = |word: &OsString| {
        let is_command = word == "help" || ours.find_subcommand(word).is_some();
        !is_command && (Path::new(word).extension().is_some() || Path::new(word).is_file())
    };
    if !rest.iter().find(|argument| !is_option(argument)).is_some_and(names_file) {
        return Ok(None);
    }

    let mut translated = vec![program.clone()];
    translated.extend(["build", "--dialect=schrodie", "--next-limit=1000000"].map(OsString::from));
    for argument in &rest {
        let lower = argument.to_string_lossy().to_ascii_lowercase();
        let is_bundled_library =
            |path: &str| path.rsplit(['/', '\\']).next() == Some("syslib64.dll");
        match lower.as_str() {
            "-b" | "-v" | "-t:exe" => {}
            "-noplease" => translated.push("--no-politeness".into()),
            option
                if option
                    .strip_prefix("-r:")
                    .is_some_and(|list| list.split(',').all(is_bundled_library)) => {}
            option if option.starts_with("-debug") => {
                let advice = "you can step through a program with `schrodie debug FILE`, follow it with \
                              `schrodie run --trace FILE`, or build it for gdb with `-g`";
                return Err(refuse(argument, advice));
            }
            option if option == "-t:library" || option.starts_with("-public:") => {
                let advice = "`schrodie build --emit shared --export SIGNATURE` makes a library for C, \
                              and `--lib LIBRARY` links one from its source";
                return Err(refuse(argument, advice));
            }
            option if LIBRARY_OPTIONS.iter().any(|prefix| option.starts_with(prefix)) => {
                let advice =
                    "libraries are linked from their source: `schrodie build FILE --lib LIBRARY`";
                return Err(refuse(argument, advice));
            }
            _ => translated.push(argument.clone()),
        }
    }
    Ok(Some(translated))
}

/// The original also takes `/b` for `-b`. Here that could be a file, and then the file wins.
fn with_dash(argument: &OsString) -> OsString {
    const NAMES: [&str; 8] = ["b", "v", "noplease", "r", "t", "base", "public", "debug"];
    let text = argument.to_string_lossy();
    let Some(option) = text.strip_prefix('/') else {
        return argument.clone();
    };
    let name = option.split([':', '+', '-']).next().unwrap_or_default().to_ascii_lowercase();
    if NAMES.contains(&name.as_str()) && !Path::new(argument).is_file() {
        format!("-{option}").into()
    } else {
        argument.clone()
    }
}

fn refuse(option: &OsString, advice: &str) -> clap::Error {
    let option = schrodie_runtime::printable(&option.to_string_lossy());
    let message = format!("`{option}` is for .NET assemblies; here {advice}\n");
    clap::Error::raw(ErrorKind::InvalidValue, message)
}
