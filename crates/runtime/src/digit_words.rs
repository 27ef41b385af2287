//! The names of the digits, in a hash table that is built at compile time.

/// The words for 0 to 9: English, Sanskrit, Basque, Tagalog, Nahuatl, Georgian, Kwakiutl, Volapük
/// and Latin.
const DIGIT_WORDS: [&str; 10] = [
    "ZERO OH SUTYA SHUTYA ZEROA WALA AHTLE NULI KE'YOS NOS NIL NIHIL",
    "ONE EKA BAT ISA CE ERTI 'NEM BAL UNUS UNA UNUM",
    "TWO DVI BI DALAWA OME ORI MAL'H TEL DUO DUAE",
    "THREE TRI HIRO TATLO IEI SAMI YUDEXW KIL TRES",
    "FOUR CHATUR LAU APAT NAUI OTXI MU FOL QUATTUOR QUATUOR",
    "FIVE PANCHAN BORTZ LIMA NACUILI XUTI SEK'A LUL QUINQUE",
    "SIX SHASH SEI ANIM CHIQUACE EKSVI Q'ETL'A M\\\"AL MÄL SEX",
    "SEVEN SAPTAM ZAZPI PITO CHICOME SHVIDI ETLEBU VEL SEPTEM",
    "EIGHT ASHTAN ZORTZI WALO CHICUE RVA MALHGWENALH J\\\"OL JÖL OCTO",
    "NINE NINER NAVAN BEDERATZI SIYAM CHICUNAUI CXRA 'NA'NE'MA Z\\\"UL ZÜL NOVEM",
];

/// A word's UTF-8 bytes, beneath a leading 1.
type Key = u128;
const EMPTY_WORD: Key = 1;

const SLOTS: usize = 256;
const VACANT: Key = 0;

/// Open addressing, with linear probing.
struct Table {
    keys: [Key; SLOTS],
    digits: [u8; SLOTS],
}

static TABLE: Table = Table::of_digit_words();

impl Table {
    const fn of_digit_words() -> Self {
        let mut table = Self { keys: [VACANT; SLOTS], digits: [0; SLOTS] };
        let mut digit = 0;
        while digit < DIGIT_WORDS.len() {
            let words = DIGIT_WORDS[digit].as_bytes();
            let mut key = EMPTY_WORD;
            let mut at = 0;
            while at <= words.len() {
                if at == words.len() || words[at] == b' ' {
                    let slot = table.slot(key);
                    table.keys[slot] = key;
                    table.digits[slot] = digit as u8;
                    key = EMPTY_WORD;
                } else {
                    key = extended(key, words[at]).expect("every digit's name fits in a key");
                }
                at += 1;
            }
            digit += 1;
        }
        table
    }

    fn digit(&self, key: Key) -> Option<u8> {
        let slot = self.slot(key);
        (self.keys[slot] == key).then_some(self.digits[slot])
    }

    /// Where the key is, or else where it would go.
    const fn slot(&self, key: Key) -> usize {
        const GOLDEN_RATIO: u64 = 0x9E37_79B9_7F4A_7C15;
        let mut slot = ((key as u64).wrapping_mul(GOLDEN_RATIO) >> (64 - SLOTS.ilog2())) as usize;
        while self.keys[slot] != key && self.keys[slot] != VACANT {
            slot = (slot + 1) % SLOTS;
        }
        slot
    }
}

/// `None` if the key is full.
const fn extended(key: Key, byte: u8) -> Option<Key> {
    if key >> (Key::BITS - 8) == 0 { Some(key << 8 | byte as Key) } else { None }
}

/// The digit that a word names, in capitals or not.
pub(crate) fn spelled_digit(word: &str) -> Option<u8> {
    let mut key = EMPTY_WORD;
    for letter in word.chars() {
        let capital = match letter {
            'ä' => 'Ä',
            'ö' => 'Ö',
            'ü' => 'Ü',
            '’' | '‘' => '\'',
            _ => letter.to_ascii_uppercase(),
        };
        for byte in capital.encode_utf8(&mut [0; 4]).bytes() {
            key = extended(key, byte)?;
        }
    }
    TABLE.digit(key)
}

/// The digit that a word names, if it is written just as in the list.
pub(crate) fn digit_in_capitals(word: &[u8]) -> Option<u8> {
    TABLE.digit(word.iter().try_fold(EMPTY_WORD, |key, &byte| extended(key, byte))?)
}

#[cfg(test)]
mod tests {
    use super::*;
    use alloc::format;

    #[test]
    fn every_name_is_found_and_no_longer_word() {
        for (digit, words) in (0..).zip(DIGIT_WORDS) {
            for word in words.split(' ') {
                assert_eq!(spelled_digit(word), Some(digit), "{word}");
                assert_eq!(spelled_digit(&word.to_lowercase()), Some(digit), "{word}");
                for other in [format!("{word}Q"), format!("\u{1}{word}"), word.repeat(9)] {
                    assert_eq!(spelled_digit(&other), None, "{other}");
                }
            }
        }
    }
}
