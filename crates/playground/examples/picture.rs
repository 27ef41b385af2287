//! Draws the tour on standard input as SVG on standard output.

use schrodie_playground::{board::Path, picture};
use std::error::Error;
use std::io::{self, Write};

fn main() -> Result<(), Box<dyn Error>> {
    let path = Path::read(&io::read_to_string(io::stdin())?)?;
    Ok(io::stdout().write_all(picture::svg(&path).as_bytes())?)
}
