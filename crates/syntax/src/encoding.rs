//! Text encodings, as editors save them.

use encoding_rs::{UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};

/// How a file was saved, so that it can be written back the same way.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Encoding {
    charset: &'static encoding_rs::Encoding,
    has_byte_order_mark: bool,
}

impl Encoding {
    /// Decodes by the byte-order mark, else as UTF-8 if valid, else as Latin-1.
    pub fn decode(bytes: &[u8]) -> (String, Self) {
        let (charset, mark_length) = match encoding_rs::Encoding::for_bom(bytes) {
            Some(marked) => marked,
            None if str::from_utf8(bytes).is_ok() => (UTF_8, 0),
            // Latin-1 as Windows saves it, with curly quotes in place of some control codes.
            None => (WINDOWS_1252, 0),
        };
        let (text, _) = charset.decode_without_bom_handling(&bytes[mark_length..]);
        (text.into_owned(), Self { charset, has_byte_order_mark: mark_length > 0 })
    }

    pub fn encode(self, text: &str) -> Vec<u8> {
        let text = format!("{}{text}", if self.has_byte_order_mark { "\u{FEFF}" } else { "" });
        if self.charset == UTF_16LE {
            text.encode_utf16().flat_map(u16::to_le_bytes).collect()
        } else if self.charset == UTF_16BE {
            text.encode_utf16().flat_map(u16::to_be_bytes).collect()
        } else {
            self.charset.encode(&text).0.into_owned()
        }
    }
}
