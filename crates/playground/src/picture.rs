//! A knight's path as SVG.

use crate::board::Path;

const SQUARE: usize = 48;

pub fn svg(Path { rows, columns, squares }: &Path) -> String {
    let (width, height) = (columns * SQUARE, rows * SQUARE);
    let centre =
        |&(row, column): &(usize, usize)| (column * SQUARE + SQUARE / 2, row * SQUARE + SQUARE / 2);
    let points: Vec<String> = squares.iter().map(centre).map(|(x, y)| format!("{x},{y}")).collect();
    let (points, pair) = (points.join(" "), 2 * SQUARE);
    let font_size = if squares.len() < 1000 { 12 } else { 8 };
    let mut svg = format!(
        r##"<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="0 0 {width} {height}">
<title>A knight's tour of a board of {rows} by {columns}</title>
<pattern id="board" width="{pair}" height="{pair}" patternUnits="userSpaceOnUse">
<rect width="{pair}" height="{pair}" fill="#f0e6d2"/>
<path d="M{SQUARE} 0h{SQUARE}v{SQUARE}H0v{SQUARE}h{SQUARE}z" fill="#c9b08a"/>
</pattern>
<rect width="{width}" height="{height}" fill="url(#board)"/>
<polyline points="{points}" fill="none" stroke="#27476e" stroke-width="2.5"/>
<g font-family="sans-serif" font-size="{font_size}" text-anchor="middle" fill="#fff">
"##
    );
    for (number, (x, y)) in (1..).zip(squares.iter().map(centre)) {
        let colour = match number {
            1 => "#2a7f46",
            last if last == squares.len() => "#b3372b",
            _ => "#27476e",
        };
        let baseline = y + font_size / 3;
        svg += &format!(
            "<circle cx=\"{x}\" cy=\"{y}\" r=\"12\" fill=\"{colour}\"/><text x=\"{x}\" y=\"{baseline}\">{number}</text>\n"
        );
    }
    svg + "</g>\n</svg>\n"
}
