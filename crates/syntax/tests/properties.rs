//! What holds of the lexer, the parser and the formatter for any text.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use schrodie_syntax::format::format;
use schrodie_syntax::{
    Dialect, Encoding, FileId, KEYWORDS, SourceFile, Syntax, Token, is_blank, lex, parse,
};

#[rustfmt::skip]
const PIECES: &[&str] = &[
    " ", " ", " ", "\n", "\r\n", "\r", "\t", "\u{A0}", "\n\n\n", "DO ", "PLEASE ", "N'T", "FAC", "%5", "(1)",
    "( 2 3 )", "(DONE)", ".1", ":2", "::3", ",1", ";;2", "[]1", "#1", "# 6 5", "##7", "<-", "+", "$", "~", "'", "\"",
    "!1", "&", "V", "?", "-", "|", "⟨1|ψ⟩", "<1|?>", "c\u{8}/", "¢", "WINDOW", "text", "é", "𝄞", "READ\nOUT",
    " NOTE ", "MAYBE ", "WHILE", "VOIDONCE",
];

#[rustfmt::skip]
const STATEMENTS: &[&str] = &[
    "DO .1 <- '?.2 $ # 3' ~ \"#0$#65535\"", "(10)PLEASE DO,1SUB#1 '.2~#3'<-!1~#2'", "DON'T READ OUT .1+,2",
    "DO %50 (10) NEXT ONCE", "DO ABSTAIN #2 FROM (10)", "DO COME FROM (10)", "DO REINSTATE READING OUT+NEXTING",
    "DO NOTE a remark (5)", "DO ⟨1|ψ⟩(10)⟨2|ψ⟩(GO) NEXT", "DO ,2<-|-,1", "PLACET FACERE LEGERE EX #1", "DOGIVEUP",
    "DO NOTE was: ", "DO NOTEXUERE.1", "DO.1<-VOIDONCE", "DO PLEASE GIVE UP", "DO .1<-#1 NOTE one\n", "DO(PLEASE)NEXT",
    "DO :1 <- #1$#2$#3$#4$#5$#6$#7$#8$#9$#10$#11$#12$#13$#14$#15$#16\n$#17$#18$#19$#20$#21$#22$#23$#24$#25",
];

fn text() -> impl Strategy<Value = String> {
    let from = |choices: &'static [&str]| prop::sample::select(choices).prop_map(String::from);
    let piece = prop_oneof![4 => from(PIECES), 1 => from(KEYWORDS), 4 => from(STATEMENTS), 1 => any::<char>().prop_map(String::from)];
    prop::collection::vec(piece, 0..24).prop_map(|pieces| pieces.concat())
}

const SYNTAXES: [Syntax; 3] = [
    Syntax { dialect: Dialect::Classic, threads: false, base: 2 },
    Syntax { dialect: Dialect::Classic, threads: true, base: 2 },
    Syntax { dialect: Dialect::Schrodie, threads: false, base: 2 },
];

fn syntax() -> impl Strategy<Value = Syntax> {
    prop::sample::select(&SYNTAXES[..])
}

fn with_lf(text: &str) -> String {
    text.replace("\r\n", "\n").replace('\r', "\n")
}

fn squeezed(text: &str) -> String {
    text.chars().filter(|&c| !is_blank(c)).collect()
}

/// Each statement's text without its blanks, and its tokens if it parses. The tree follows from these.
fn meaning(text: &str, syntax: Syntax) -> Vec<(String, Option<Vec<Token>>)> {
    let statements = parse(FileId::default(), text, syntax).map(|statement| {
        let source = &text[statement.span.range()];
        let tokens = lex(source, syntax).map(|lexeme| lexeme.token);
        (squeezed(source), statement.defect().is_none().then(|| tokens.collect()))
    });
    statements.collect()
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 5000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn tokens_cover_all_but_blanks_once(text in text(), syntax in syntax()) {
        let covered: String = lex(&text, syntax).map(|lexeme| &text[lexeme.range()]).collect();
        prop_assert_eq!(squeezed(&covered), squeezed(&text));
    }

    #[test]
    fn statements_cover_all_but_remarks_once(text in text(), syntax in syntax()) {
        let mut code = lex(&text, syntax).filter(|lexeme| lexeme.token != Token::Remark).peekable();
        for (position, statement) in parse(FileId::default(), &text, syntax).enumerate() {
            prop_assert_eq!(code.peek().map(|first| first.start), Some(statement.span.start));
            while code.next_if(|lexeme| lexeme.end <= statement.span.end).is_some() {}
            prop_assert!(position == 0 || !statement.is_title());
            if let Some(defect) = statement.defect() {
                prop_assert!(statement.span.start <= defect.span.start && defect.span.end <= statement.span.end);
            }
        }
        prop_assert_eq!(code.next(), None);
    }

    #[test]
    fn formatting_keeps_comments_and_the_statements_of_every_dialect(text in text(), syntax in syntax()) {
        let formatted = format(&text, syntax);
        prop_assert_eq!(squeezed(&formatted), squeezed(&text));
        for reading in SYNTAXES {
            prop_assert_eq!(meaning(&formatted, reading), meaning(&text, reading));
        }
        for comment in parse(FileId::default(), &text, syntax).filter(|statement| statement.defect().is_some()) {
            prop_assert!(with_lf(&formatted).contains(&with_lf(&text[comment.body_span.range()])));
        }
    }

    #[test]
    fn formatting_twice_changes_nothing(text in text(), syntax in syntax()) {
        let formatted = format(&text, syntax);
        prop_assert_eq!(format(&formatted, syntax), formatted);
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
