//! Everything in `examples/`. Running quietly shows that each is polite and free of warnings.

use crate::support::{Scratch, finish, read, repository, sources_in};
use schrodie_playground::{board, picture};
use schrodie_syntax::SourceFile;
use schrodie_testkit::run::{ALL_WAYS, Runnable};
use schrodie_testkit::tours;
use std::fs;
use std::path::PathBuf;

#[test]
fn the_tour_is_the_published_one_and_so_is_its_picture() {
    let tour = Scratch::new().run_every_way(&sources_in("examples/warnsdorff"), b"").quiet_output();
    assert_eq!(tour, read("examples/warnsdorff/e4.out"));
    let path = board::Path::read(&tour).unwrap();
    assert!(path.is_tour());
    assert_eq!(picture::svg(&path), read("docs/tour.svg"));
}

#[test]
fn the_tour_from_every_square_is_the_models() {
    let rest = &sources_in("examples/warnsdorff")[1..];
    for start in 1..=64 {
        let mut files = vec![SourceFile::new("start.schrodie", format!("DO .20 <- #{start}"))];
        files.extend(
            rest.iter()
                .map(|path| SourceFile::new("rest.schrodie", fs::read_to_string(path).unwrap())),
        );
        let analysis = schrodie_driver::check_sources(files, Vec::new(), &Default::default());
        assert!(analysis.diagnostics.is_empty());
        let program = schrodie_driver::desugar(analysis.program);
        for way in ALL_WAYS {
            assert_eq!(
                Runnable::new(&program, way).run("", 0),
                (tours::warnsdorff(start), None),
                "{start}, {way:?}"
            );
        }
    }
}

#[test]
fn the_tables_are_what_they_claim() {
    let tables = read("examples/warnsdorff/tables.schrodie");
    let entries = |array: &str| {
        let lines = tables.lines().filter(|line| line.contains(&format!(" {array} SUB ")));
        let numbers = |line: &str| {
            line.split('#')
                .skip(1)
                .filter_map(|part| part.split(' ').next()?.parse().ok())
                .collect()
        };
        lines.map(numbers).collect::<Vec<Vec<u64>>>()
    };
    let computed = |entry: fn(usize) -> u64| {
        (0..64).map(|square| vec![square as u64 + 1, entry(square)]).collect::<Vec<_>>()
    };
    assert_eq!(entries(";;1"), computed(tours::attacks));
    assert_eq!(entries(";;2"), computed(|square| !(1 << square)));
    assert_eq!(entries(",3"), computed(tours::distance_from_centre));
}

fn search_files(name: &str) -> [PathBuf; 3] {
    [
        repository(&format!("examples/knight/{name}.schrodie")),
        "--lib".into(),
        repository("examples/knight/board.schrodie"),
    ]
}

/// Builds one of the two searches, and gives a function that runs it.
fn search(name: &str) -> impl Fn(u64, u64) -> String {
    let scratch = Scratch::new();
    finish(scratch.command(crate::support::SCHRODIE).arg("build").args(search_files(name)), b"")
        .quiet_output();
    let executable = scratch.path(name);
    move |rows, columns| {
        finish(scratch.command(&executable).args([rows, columns].map(|n| n.to_string())), b"")
            .quiet_output()
    }
}

#[test]
fn plain_prints_the_published_boards() {
    let plain = search("plain");
    for (rows, columns) in [(3, 4), (4, 5), (5, 5), (5, 6), (6, 6), (6, 7), (7, 7), (7, 8)] {
        assert_eq!(plain(rows, columns), read(&format!("examples/knight/{rows}x{columns}.out")));
    }
    for (rows, columns) in (1..=4).flat_map(|rows| (1..=6).map(move |columns| (rows, columns))) {
        assert_eq!(plain(rows, columns), tours::plain(rows as usize, columns as usize));
    }
}

#[test]
fn knight_tours_every_board_from_6_to_40() {
    let knight = search("knight");
    assert_eq!(knight(8, 8), read("examples/knight/8x8.out"));
    let boards = (6..=40).flat_map(|rows| (6..=40).map(move |columns| (rows, columns)));
    for (rows, columns) in boards.chain([(100, 100), (200, 200)]) {
        let board = knight(rows, columns);
        let path = board::Path::read(&board)
            .unwrap_or_else(|problem| panic!("{rows} by {columns}: {problem}"));
        assert!(path.is_tour() && path.squares[0] == (0, 0), "{rows} by {columns}");
        assert_eq!((path.rows, path.columns), (rows as usize, columns as usize));
        let cell = (rows * columns).to_string().len() + 1;
        assert!(board.lines().all(|line| line.len() + 1 == cell * path.columns));
    }
    let drawn = picture::svg(&board::Path::read(&knight(6, 7)).unwrap());
    assert_eq!(drawn.matches("<circle").count(), 42);
}

#[test]
fn the_searches_say_why_there_is_no_board() {
    let (knight, plain) = (search("knight"), search("plain"));
    for (rows, columns) in [(2, 9), (3, 3), (3, 5), (3, 6), (4, 4), (1, 200)] {
        assert_eq!(knight(rows, columns), "No path\n");
    }
    assert_eq!(knight(4, 50), "Gave up: both searches stalled\n");
    for (rows, columns) in [(0, 5), (5, 0), (201, 5), (5, 65541), (u64::MAX, 5)] {
        assert_eq!(
            [knight(rows, columns), plain(rows, columns)],
            ["Each side must be from 1 to 200\n"; 2]
        );
    }
}

#[test]
fn the_searches_run_in_every_way() {
    let run = |name, input: &str| {
        Scratch::new().run_every_way(&search_files(name), input.as_bytes()).quiet_output()
    };
    assert_eq!(run("plain", "3\n4\n"), read("examples/knight/3x4.out"));
    assert_eq!(run("knight", "8\n8\n"), read("examples/knight/8x8.out"));
}

#[test]
fn the_lessons_do_what_they_say() {
    let lessons = sources_in("examples/gallery");
    let expected: [(&str, &[&str]); 7] = [
        ("", &["Hello, world!\n"]),
        ("", &["10\n3\n8\n1007\n142 rest 6\n16000000000000000000\n"]),
        ("3\n", &["3\n2\n1\n0\n"]),
        ("84\n36\n", &["12\n84\n36\n"]),
        ("`az{ é Quiet\n", &["`AZ{ é QUIET\n"]),
        ("", &["10\n10\n", "20\n20\n", "30\n30\n"]),
        ("", &["Hi!\n"]),
    ];
    assert_eq!(lessons.len(), expected.len());
    for (lesson, (input, outputs)) in lessons.iter().zip(expected) {
        let output = Scratch::new().run_every_way(&[lesson], input.as_bytes()).quiet_output();
        assert!(outputs.contains(&output.as_str()), "{lesson:?}: {output}");
    }
}

#[test]
fn our_own_source_is_formatted_and_the_examples_polite() {
    let check = |flags: &[&str], files: Vec<PathBuf>| {
        finish(
            Scratch::new()
                .command(crate::support::SCHRODIE)
                .args(["fmt", "--check"])
                .args(flags)
                .args(files),
            b"",
        )
    };
    assert_eq!(check(&["--polite"], sources_in("examples")).quiet_output(), "");
    assert_eq!(check(&[], sources_in("syslib")).quiet_output(), "");
}
