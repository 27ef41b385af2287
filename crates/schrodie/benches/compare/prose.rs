//! Text with the words, capitals and line lengths of English, and none of its sense.

use fastrand::Rng;

/// Roughly from the commonest to the rarest.
const WORDS: &str = "the of and to a in that it was he she for on with as at by they from not but \
    had were which one all there when would their more into time could other then only over after \
    knight board square corner journey morning letter garden window river question answer silence \
    politely returned forgotten remembered abstained wondered carried followed impossible \
    quietly zigzag exactly 64 1972";
const LINE_LENGTH: usize = 72;

/// At least `bytes` bytes, the same each time.
pub fn generate(bytes: usize) -> String {
    let words: Vec<&str> = WORDS.split(' ').collect();
    let mut random = Rng::with_seed(1);
    let mut text = String::new();
    let mut line_start = 0;
    while text.len() < bytes {
        let length = random.u32(4..24);
        for position in 1..=length {
            let rarest = random.u32(..words.len() as u32);
            let start = text.len();
            text += words[random.u32(..=rarest) as usize];
            if position == 1 || random.u32(..30) == 0 {
                text[start..=start].make_ascii_uppercase();
            }
            if position == length {
                text.push('.');
            } else if random.u32(..10) == 0 {
                text.push(',');
            }
            if text.len() - line_start < LINE_LENGTH {
                text.push(' ');
            } else {
                text.push('\n');
                line_start = text.len();
            }
        }
    }
    text
}
