//! Reads a knight's tour from a program's output, for whoever draws or checks one.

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
