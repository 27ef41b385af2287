//! Finds the mistake in text that does not parse, by repairing it and parsing it again.

use crate::grammar_mistakes;
use schrodie_syntax::ast::{Defect, DefectKind};
use schrodie_syntax::{
    Diagnostic, Dialect, Edit, FileId, KEYWORDS, Span, Warning, is_blank, parse,
};
use std::ops::Range;

/// Repairs are slow, and after this many the reader has stopped looking.
const MAX_ATTEMPTS: usize = 4000;
const MAX_TEXT_BYTES: usize = 2000;

type Change = (Range<usize>, String);

pub(crate) struct Repairs {
    attempts_left: usize,
}

/// Text from a file that may hold a mistake.
pub(crate) struct Suspect<'a> {
    pub text: &'a str,
    pub span: Span,
    pub dialect: Dialect,
    pub defect: Option<Defect>,
    /// Whether turning the text into a comment counts as a repair.
    pub may_become_comment: bool,
}

impl Repairs {
    pub fn new() -> Self {
        Self { attempts_left: MAX_ATTEMPTS }
    }

    /// Counts one attempt on `text`. `None` if it is too long, or there are none left.
    pub fn spend(&mut self, text: &str) -> Option<()> {
        self.attempts_left = self.attempts_left.checked_sub(1)?;
        (text.len() <= MAX_TEXT_BYTES).then_some(())
    }

    pub fn diagnose(&mut self, suspect: &Suspect) -> Option<Diagnostic> {
        self.spend(suspect.text)?;
        Self::fix_spelling(suspect).or_else(|| self.fix_grammar(suspect))
    }

    /// Fixes mistakes until the statement parses. The warning is for the first, and its edit for all.
    fn fix_grammar(&mut self, suspect: &Suspect) -> Option<Diagnostic> {
        let mut text = suspect.text.to_string();
        let mut defect = suspect.defect.map(|defect| {
            let start = (defect.span.start - suspect.span.start) as usize;
            (start..start + defect.span.range().len(), defect.kind)
        });
        let mut first = None;
        while let Some((at, kind)) = defect {
            let mistake = grammar_mistakes::find(&text, at, kind, suspect.dialect)?;
            text.replace_range(mistake.range.clone(), &mistake.replacement);
            first.get_or_insert(mistake);
            self.spend(&text)?;
            let statement = parse(FileId::default(), &text, suspect.dialect).next()?;
            defect = statement.defect().map(|defect| (defect.span.range(), defect.kind));
        }
        let mistake = first?;
        let body = parse(FileId::default(), &text, suspect.dialect).next()?.body_span.range();
        let advice = format!("write `{}`", schrodie_runtime::printable(&text[body.clone()]));
        Some(
            Diagnostic::warning(Warning::Unparsable, mistake.message)
                .at(suspect.span.part(mistake.fault), mistake.remark)
                .replace(advice, suspect.span.part(body.start..suspect.text.len()), &text[body]),
        )
    }

    /// Tries each kind of mistake in the characters and words, all over the text at once.
    fn fix_spelling(suspect: &Suspect) -> Option<Diagnostic> {
        let text = suspect.text;
        let attempt = |changes: Vec<Change>, warning, message: &str, remark: &str| {
            let edits = suspect.working_edits(changes)?;
            let advice = match &edits[..] {
                [only] if only.replacement.is_empty() => "remove it".into(),
                [only] if only.span.range().is_empty() => {
                    format!("add `{}`", only.replacement.trim())
                }
                [only] => format!("write `{}`", only.replacement.trim()),
                [first, ..] if first.replacement.contains("DO NOTE") => "write `DO NOTE`".into(),
                _ => {
                    let repaired = suspect.edited(&edits);
                    let start = (edits[0].span.start - suspect.span.start) as usize;
                    format!("write `{}`", schrodie_runtime::printable(&repaired[start..]))
                }
            };
            let span = if warning == Warning::UnbalancedMarks {
                suspect.defect?.span
            } else {
                edits[0].span
            };
            Some(Diagnostic::warning(warning, message).at(span, remark).with_edits(advice, edits))
        };
        let marks = "the sparks and ears here do not pair up";
        attempt(
            foreign_comments(suspect),
            Warning::Unparsable,
            "a comment starts with DO NOTE",
            "this starts a comment in another language, but here it spoils a statement",
        )
        .or_else(|| {
            attempt(
                overstrikes(text),
                Warning::CurlyQuotes,
                "an overstrike has lost its backspace",
                "these two characters were printed one over the other",
            )
        })
        .or_else(|| {
            attempt(
                straight_quotes(text),
                Warning::CurlyQuotes,
                "curly quotes are not sparks or ears",
                "a word processor may have put this here",
            )
        })
        .or_else(|| {
            attempt(
                arrows(text),
                Warning::EqualsSign,
                "assignment is written `<-`",
                "this is not an operator",
            )
        })
        .or_else(|| {
            attempt(
                look_alikes(text),
                Warning::CurlyQuotes,
                "some characters only look like INTERCAL's",
                "a word processor or a PDF may have put this here",
            )
        })
        .or_else(|| {
            attempt(
                capitals(text),
                Warning::LowerCase,
                "keywords are upper case",
                "this is plain text, not a keyword",
            )
        })
        .or_else(|| {
            attempt(
                spellings(text),
                Warning::Misspelt,
                "a keyword is misspelt",
                "this is plain text, not a keyword",
            )
        })
        .or_else(|| {
            let mut repairs = suspect.mark_repairs().into_iter();
            repairs.find_map(|change| {
                attempt(vec![change], Warning::UnbalancedMarks, marks, "this mark has no partner")
            })
        })
        .or_else(|| {
            let message = "a statement starts with DO or PLEASE";
            attempt(
                suspect.missing_identifier(),
                Warning::Unparsable,
                message,
                "this runs on from the statement before, and spoils it",
            )
        })
    }
}

impl Suspect<'_> {
    fn working_edits(&self, changes: Vec<Change>) -> Option<Vec<Edit>> {
        let edit = |(range, replacement): Change| Edit { span: self.span.part(range), replacement };
        let edits: Vec<Edit> = changes.into_iter().map(edit).collect();
        let repaired = self.edited(&edits);
        let works = !edits.is_empty()
            && parse(FileId::default(), &repaired, self.dialect).all(|statement| {
                let is_comment = statement.negated && !statement.is_title();
                statement.defect().is_none() || (is_comment && self.may_become_comment)
            });
        works.then_some(edits)
    }

    fn edited(&self, edits: &[Edit]) -> String {
        let relative = |edit: &Edit| {
            let Span { file, start, end } = edit.span;
            Edit {
                span: Span { file, start: start - self.span.start, end: end - self.span.start },
                ..edit.clone()
            }
        };
        Edit::apply(&edits.iter().map(relative).collect::<Vec<_>>(), self.text)
    }

    fn defect_offset(&self) -> Option<usize> {
        self.defect.map(|defect| (defect.span.start - self.span.start) as usize)
    }

    fn mark_repairs(&self) -> Vec<Change> {
        let is_unbalanced =
            |d: Defect| matches!(d.kind, DefectKind::UnclosedMark | DefectKind::StrayMark);
        let Some(at) = self.defect_offset().filter(|_| self.defect.is_some_and(is_unbalanced))
        else {
            return Vec::new();
        };
        let end = self.text.len();
        let at_both_marks =
            |range: Range<usize>| ["'", "\""].map(|mark| (range.clone(), mark.into()));
        [at_both_marks(at..at + 1), at_both_marks(end..end), at_both_marks(at..at)]
            .into_iter()
            .flatten()
            .chain([(at..at + 1, String::new())])
            .collect()
    }

    /// A `DO` at the start of the last line that begins before the defect ends.
    fn missing_identifier(&self) -> Vec<Change> {
        let line_start = self.defect_offset().and_then(|at| self.text[..at].rfind(['\r', '\n']));
        let start = line_start.map(|at| self.text.len() - self.text[at..].trim_start().len());
        start.map(|at| (at..at, "DO ".into())).into_iter().collect()
    }
}

/// The mark at which the text stops parsing, if that starts a comment, and any more at the starts of lines.
pub(crate) fn foreign_comments(suspect: &Suspect) -> Vec<Change> {
    const MARKS: [&str; 11] = ["//", "/*", "(*", "<!--", "--", "{-", "REM ", "#", ";", "%", "!"];
    let text = suspect.text;
    let Some(defect) = suspect.defect_offset() else { return Vec::new() };
    let comment_at = |start: usize| {
        let line = text[start..].split(['\r', '\n']).next()?;
        let mark = MARKS.into_iter().find(|mark| line.starts_with(mark))?;
        let words = line[mark.len()..].trim_start_matches(['/', '*', '-', '#', ';', '%']);
        // A mark of one character is also a sigil or the like.
        let is_set_off = text[..start].ends_with(is_blank)
            && words.contains(char::is_alphabetic)
            && !words.starts_with(|c: char| c.is_ascii_digit());
        let end = start + line.len() - words.trim_start().len();
        let blank = if text[..start].ends_with(is_blank) { "" } else { " " };
        (mark.len() > 1 || is_set_off).then(|| (start..end, format!("{blank}DO NOTE ")))
    };
    // The parser may have taken the mark itself for a part of the statement.
    let line_start = text[..defect].rfind(['\r', '\n']).map_or(0, |at| at + 1);
    let mut starts = (line_start..=defect).filter(|&at| text.is_char_boundary(at));
    let is_near = |change: &Change| {
        text[change.0.end.min(defect)..defect].bytes().all(|b| !b.is_ascii_alphabetic())
    };
    let Some(first) = starts.find_map(|at| comment_at(at).filter(is_near)) else {
        return Vec::new();
    };
    let line_ends = text.match_indices(['\r', '\n']).filter(|&(at, _)| at >= first.0.end);
    let firsts =
        line_ends.map(|(at, _)| text.len() - text[at + 1..].trim_start_matches([' ', '\t']).len());
    let later: Vec<Change> = firsts.filter_map(comment_at).collect();
    [vec![first], later].concat()
}

/// Pairs that were one character, until a copy dropped or replaced the backspace between them.
pub(crate) fn overstrikes(text: &str) -> Vec<Change> {
    const BACKSPACES: [&str; 6] = ["", "\\b", "␈", "\u{FFFD}", "\x7F", " "];
    const PAIRS: [(char, char, &str); 3] = [('c', '/', "$"), ('c', '|', "$"), ('V', '-', "?")];
    let mut changes: Vec<Change> = Vec::new();
    for (at, c) in text.char_indices() {
        if changes.last().is_some_and(|last| at < last.0.end) {
            continue;
        }
        let spellings = PAIRS.into_iter().flat_map(|(a, b, plain)| [(a, b, plain), (b, a, plain)]);
        for (_, second, plain) in spellings.filter(|spelling| spelling.0 == c) {
            let rest = &text[at + 1..];
            let after =
                BACKSPACES.iter().find_map(|lost| rest.strip_prefix(lost)?.strip_prefix(second));
            // The dash of an arrow is no part of one.
            if let Some(after) = after.filter(|_| !text[..at].ends_with('<')) {
                changes.push((at..text.len() - after.len(), plain.into()));
                break;
            }
        }
    }
    changes
}

fn straight_quotes(text: &str) -> Vec<Change> {
    let straighten = |(at, c): (usize, char)| {
        let straight = match c {
            '‘' | '’' | '‚' | '′' | '´' | '`' => "'",
            '“' | '”' | '„' | '″' => "\"",
            _ => return None,
        };
        Some((at..at + c.len_utf8(), straight.into()))
    };
    text.char_indices().filter_map(straighten).collect()
}

/// Curly quotes, and with them the doubles of other signs.
fn look_alikes(text: &str) -> Vec<Change> {
    /// How far the full-width forms of ASCII are from it.
    const FULL_WIDTH: u32 = '！' as u32 - '!' as u32;
    let mut changes = straight_quotes(text);
    for (at, c) in text.char_indices() {
        let plain = match c {
            '˜' | '∼' | '⁓' | '〜' => '~',
            '‐' | '‑' | '–' | '—' | '−' => '-',
            '♯' => '#',
            '∨' => 'V',
            '！'..='～' => char::from((u32::from(c) - FULL_WIDTH) as u8),
            _ => continue,
        };
        changes.push((at..at + c.len_utf8(), plain.into()));
    }
    changes.sort_by_key(|change| change.0.start);
    changes
}

fn arrows(text: &str) -> Vec<Change> {
    let found = |wrong: &&str| text.find(wrong).map(|at| (at..at + wrong.len(), "<-".into()));
    [":=", "<=", "==", "=", "←", "< -", "<–", "<—"].iter().find_map(found).into_iter().collect()
}

fn words(text: &str) -> impl Iterator<Item = (Range<usize>, &str)> {
    let words = text.split(|c: char| !c.is_ascii_alphabetic()).filter(|word| !word.is_empty());
    words.map(move |word| {
        let start = word.as_ptr() as usize - text.as_ptr() as usize;
        (start..start + word.len(), word)
    })
}

fn capitals(text: &str) -> Vec<Change> {
    let lower = words(text).filter(|(_, word)| word.contains(char::is_lowercase));
    lower.map(|(range, word)| (range, word.to_ascii_uppercase())).collect()
}

fn spellings(text: &str) -> Vec<Change> {
    words(text).filter_map(|(range, word)| Some((range, nearest_keyword(word)?.into()))).collect()
}

/// The keyword that `word` is not, but nearly is.
pub(crate) fn nearest_keyword(word: &str) -> Option<&'static str> {
    let tolerance = match word.len() {
        2..=5 => 1,
        6..=16 => 2,
        _ => return None,
    };
    let upper = word.to_ascii_uppercase();
    let known = KEYWORDS.iter().flat_map(|phrase| phrase.split(' ')).chain(["DON"]);
    let (distance, nearest) =
        known.map(|k| (strsim::osa_distance(&upper, k), k)).min_by_key(|pair| pair.0)?;
    (distance <= tolerance && word != nearest).then_some(nearest)
}
