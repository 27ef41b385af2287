//! What holds of the lexer, the parser and the formatter for any text.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use schrodie_syntax::format::format;
use schrodie_syntax::{
    Dialect, Encoding, FileId, KEYWORDS, SourceFile, Token, is_blank, lex, parse,
};

#[rustfmt::skip]
const PIECES: &[&str] = &[
    " ", " ", " ", "\n", "\r\n", "\r", "\t", "\u{A0}", "\n\n\n", "DO ", "PLEASE ", "N'T", "FAC", "%5", "(1)",
    "( 2 3 )", "(DONE)", ".1", ":2", "::3", ",1", ";;2", "[]1", "#1", "# 6 5", "##7", "<-", "+", "$", "~", "'", "\"",
    "!1", "&", "V", "?", "-", "|", "⟨1|ψ⟩", "<1|?>", "c\u{8}/", "¢", "WINDOW", "text", "é", "𝄞", "READ\nOUT",
];

#[rustfmt::skip]
const STATEMENTS: &[&str] = &[
    "DO .1 <- '?.2 $ # 3' ~ \"#0$#65535\"", "(10)PLEASE DO,1SUB#1 '.2~#3'<-!1~#2'", "DON'T READ OUT .1+,2",
    "DO %50 (10) NEXT ONCE", "DO ABSTAIN #2 FROM (10)", "DO COME FROM (10)", "DO REINSTATE READING OUT+NEXTING",
    "DO NOTE a remark (5)", "DO ⟨1|ψ⟩(10)⟨2|ψ⟩(GO) NEXT", "DO ,2<-|-,1", "PLACET FACERE LEGERE EX #1", "DOGIVEUP",
    "DO :1 <- #1$#2$#3$#4$#5$#6$#7$#8$#9$#10$#11$#12$#13$#14$#15$#16\n$#17$#18$#19$#20$#21$#22$#23$#24$#25",
];

fn text() -> impl Strategy<Value = String> {
    let from = |choices: &'static [&str]| prop::sample::select(choices).prop_map(String::from);
    let piece = prop_oneof![4 => from(PIECES), 1 => from(KEYWORDS), 4 => from(STATEMENTS), 1 => any::<char>().prop_map(String::from)];
    prop::collection::vec(piece, 0..24).prop_map(|pieces| pieces.concat())
}

fn dialect() -> impl Strategy<Value = Dialect> {
    prop_oneof![Just(Dialect::Classic), Just(Dialect::Schrodie)]
}

fn with_lf(text: &str) -> String {
    text.replace("\r\n", "\n").replace('\r', "\n")
}

fn squeezed(text: &str) -> String {
    text.chars().filter(|&c| !is_blank(c)).collect()
}

/// Each statement's tokens with their text, and whether it parses. The tree follows from these.
fn meaning(text: &str, dialect: Dialect) -> Vec<(Vec<(Token, String)>, bool)> {
    let statements = parse(FileId::default(), text, dialect).map(|statement| {
        let source = &text[statement.span.range()];
        let tokens =
            lex(source, dialect).map(|lexeme| (lexeme.token, squeezed(&source[lexeme.range()])));
        (tokens.collect(), statement.defect().is_none())
    });
    statements.collect()
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 5000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn tokens_cover_all_but_blanks_once(text in text(), dialect in dialect()) {
        let covered: String = lex(&text, dialect).map(|lexeme| &text[lexeme.range()]).collect();
        prop_assert_eq!(squeezed(&covered), squeezed(&text));
    }

    #[test]
    fn statements_cover_all_but_blanks_once(text in text(), dialect in dialect()) {
        let mut covered = String::new();
        for (position, statement) in parse(FileId::default(), &text, dialect).enumerate() {
            covered += &text[statement.span.range()];
            prop_assert!(position == 0 || !statement.is_title());
            if let Some(defect) = statement.defect() {
                prop_assert!(statement.span.start <= defect.span.start && defect.span.end <= statement.span.end);
            }
        }
        prop_assert_eq!(squeezed(&covered), squeezed(&text));
    }

    #[test]
    fn formatting_keeps_meaning_and_comments(text in text(), dialect in dialect()) {
        let formatted = format(&text, dialect);
        prop_assert_eq!(meaning(&formatted, dialect), meaning(&text, dialect));
        for comment in parse(FileId::default(), &text, dialect).filter(|statement| statement.defect().is_some()) {
            prop_assert!(with_lf(&formatted).contains(&with_lf(&text[comment.body_span.range()])));
        }
    }

    #[test]
    fn formatting_twice_changes_nothing(text in text(), dialect in dialect()) {
        let formatted = format(&text, dialect);
        prop_assert_eq!(format(&formatted, dialect), formatted);
    }

    #[test]
    fn utf8_and_latin1_survive_decoding(bytes in prop::collection::vec(1u8..0xEF, 0..40)) {
        let (text, encoding) = Encoding::decode(&bytes);
        prop_assert_eq!(encoding.encode(&text), bytes);
    }

    #[test]
    fn positions_count_characters(text in text()) {
        let file = SourceFile::new("", text.repeat(3));
        let before = with_lf(file.text());
        let last_line = before.rsplit('\n').next().unwrap_or_default();
        let expected = (before.matches('\n').count() as u32 + 1, last_line.chars().count() as u32 + 1);
        prop_assert_eq!(file.position(file.text().len() as u32), expected);
    }
}
