//! The knight's tours in plain Rust, and the rules of chess.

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

/// A knight's path: row and column, from the top left.
pub struct Path {
    pub rows: usize,
    pub columns: usize,
    pub squares: Vec<(usize, usize)>,
}

impl Path {
    /// Reads what either example prints: a board of move numbers, or a list of chessboard squares.
    pub fn read(output: &str) -> Result<Self, String> {
        let number = |word: &str| {
            word.parse()
                .ok()
                .filter(|&n| n > 0)
                .ok_or(format!("`{word}` is not a square or a move"))
        };
        let lines = output.lines().map(|line| line.split_whitespace().map(number).collect());
        let lines: Vec<Vec<usize>> = lines.collect::<Result<_, _>>()?;
        let (rows, columns) = (lines.len(), lines.first().map_or(0, Vec::len));
        if columns == 0 || lines.iter().any(|line| line.len() != columns) {
            return Err("the lines are empty or of unequal length".into());
        }
        let numbers = lines.concat();
        if columns == 1 && rows > 1 {
            let square = |&n: &usize| Some((7usize.checked_sub((n - 1) / 8)?, (n - 1) % 8));
            let squares =
                numbers.iter().map(square).collect::<Option<_>>().ok_or("a square is above 64")?;
            return Ok(Self { rows: 8, columns: 8, squares });
        }
        let mut cells: Vec<usize> = (0..numbers.len()).collect();
        cells.sort_by_key(|&cell| numbers[cell]);
        if !cells.iter().map(|&cell| numbers[cell]).eq(1..=numbers.len()) {
            return Err("the moves are not numbered from 1 without a gap".into());
        }
        Ok(Self {
            rows,
            columns,
            squares: cells.iter().map(|cell| (cell / columns, cell % columns)).collect(),
        })
    }

    /// Whether it visits every square once, by knight's moves.
    pub fn is_tour(&self) -> bool {
        let distinct: std::collections::BTreeSet<_> = self.squares.iter().collect();
        let is_move = |pair: &[(usize, usize)]| {
            pair[0].0.abs_diff(pair[1].0) * pair[0].1.abs_diff(pair[1].1) == 2
        };
        distinct.len() == self.rows * self.columns
            && distinct.len() == self.squares.len()
            && self.squares.windows(2).all(is_move)
    }
}
