//! The knight's tours in plain Rust.

/// Row and column, in the order in which the plain search tries them.
pub const JUMPS: [(isize, isize); 8] =
    [(2, 1), (1, 2), (2, -1), (1, -2), (-1, 2), (-2, 1), (-1, -2), (-2, -1)];

/// The squares that a knight attacks, as a bitboard. Squares count from 0 here.
pub fn attacks(square: usize) -> u64 {
    let landings = JUMPS.iter().filter_map(|&jump| land((square / 8, square % 8), jump, 8, 8));
    landings.fold(0, |board, (row, column)| board | 1 << (row * 8 + column))
}

pub fn distance_from_centre(square: usize) -> u64 {
    (2 * (square / 8)).abs_diff(7).max((2 * (square % 8)).abs_diff(7)) as u64
}

fn land(
    (row, column): (usize, usize),
    jump: (isize, isize),
    rows: usize,
    columns: usize,
) -> Option<(usize, usize)> {
    let (row, column) = (row.wrapping_add_signed(jump.0), column.wrapping_add_signed(jump.1));
    (row < rows && column < columns).then_some((row, column))
}

/// What `examples/warnsdorff` prints. Its squares count from 1.
pub fn warnsdorff(start: usize) -> String {
    let (mut output, mut unvisited, mut next) = (String::new(), u64::MAX, Some(start - 1));
    while let Some(square) = next {
        output += &format!("{}\n", square + 1);
        unvisited &= !(1 << square);
        let moves = attacks(square) & unvisited;
        let score = |&to: &usize| {
            u64::from((attacks(to) & unvisited).count_ones()) * 8 + 7 - distance_from_centre(to)
        };
        next = (0..64).rev().filter(|to| moves >> to & 1 == 1).min_by_key(score);
    }
    output
}

/// What `examples/knight/plain` prints.
pub fn plain(rows: usize, columns: usize) -> String {
    fn search(
        board: &mut [u16],
        rows: usize,
        columns: usize,
        at: (usize, usize),
        number: u16,
    ) -> bool {
        board[at.0 * columns + at.1] = number;
        if usize::from(number) == board.len() {
            return true;
        }
        for jump in JUMPS {
            if let Some(to) = land(at, jump, rows, columns)
                && board[to.0 * columns + to.1] == 0
                && search(board, rows, columns, to, number + 1)
            {
                return true;
            }
        }
        board[at.0 * columns + at.1] = 0;
        false
    }

    let mut board = vec![0; rows * columns];
    if !search(&mut board, rows, columns, (0, 0), 1) {
        return "No path\n".into();
    }
    let width = board.len().to_string().len();
    let row = |row: &[u16]| {
        row.iter().map(|number| format!("{number:width$}")).collect::<Vec<_>>().join(" ") + "\n"
    };
    board.chunks(columns).map(row).collect()
}
