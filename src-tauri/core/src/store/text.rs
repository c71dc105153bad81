//! Text as editors save it: byte-order marks, UTF-16 and every line ending.

use std::io::Read;
use std::path::Path;

use encoding_rs::{UTF_16BE, UTF_16LE};

pub use crate::model::with_lf;
use crate::model::{Problem, ProblemCode, without_bom};

/// No file that Redress reads or writes here may be larger.
pub const MAX_BYTES: usize = 8 << 20;

pub fn too_large() -> String {
    format!("it is larger than {} MB", MAX_BYTES >> 20)
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Encoding {
    Utf8,
    Utf8Bom,
    Utf16Le,
    Utf16Be,
}

impl Encoding {
    pub fn encode(self, text: &str) -> Vec<u8> {
        let marked = || format!("\u{feff}{text}");
        match self {
            Self::Utf8 => text.into(),
            Self::Utf8Bom => marked().into(),
            Self::Utf16Le => marked().encode_utf16().flat_map(u16::to_le_bytes).collect(),
            Self::Utf16Be => marked().encode_utf16().flat_map(u16::to_be_bytes).collect(),
        }
    }
}

/// The text without its byte-order mark and with its line endings, or the reason why it is not text.
pub fn decode(bytes: &[u8]) -> Result<(String, Encoding), String> {
    if bytes.len() > MAX_BYTES {
        return Err(too_large());
    }
    let (text, encoding) = match encoding_rs::Encoding::for_bom(bytes).map(|(encoding, _)| encoding) {
        None => (utf8(bytes)?, Encoding::Utf8),
        Some(marked) if marked == UTF_16LE => (utf16(bytes, marked)?, Encoding::Utf16Le),
        Some(marked) if marked == UTF_16BE => (utf16(bytes, marked)?, Encoding::Utf16Be),
        Some(_) => (utf8(bytes)?, Encoding::Utf8Bom),
    };
    // UTF-16 with no mark passes for UTF-8, and would read as a file that says nothing.
    if text.chars().take(2).any(|letter| letter == '\0') {
        return Err("it is not UTF-8 text, so save it as UTF-8".to_owned());
    }
    Ok((without_bom(&text).to_owned(), encoding))
}

/// Reads a file that the person gave, with its line endings. `name` is what a message calls it.
pub fn read_text(name: &str, source: impl Read) -> Result<String, Problem> {
    let mut bytes = Vec::new();
    let read = source.take(MAX_BYTES as u64 + 1).read_to_end(&mut bytes);
    read.map_err(|error| Problem::io("read", Path::new(name), &error))?;
    decode(&bytes).map(|(text, _)| text).map_err(|reason| unreadable(name, &reason))
}

pub fn unreadable(name: &str, reason: &str) -> Problem {
    let cause = format!("{name} cannot be read: {reason}.");
    Problem::new(ProblemCode::Storage, cause, "Correct it and try again. Nothing was taken from it.")
}

fn utf8(bytes: &[u8]) -> Result<String, String> {
    str::from_utf8(bytes).map(str::to_owned).map_err(|error| {
        let line = bytes.iter().take(error.valid_up_to()).filter(|byte| **byte == b'\n').count() + 1;
        format!("line {line} is not UTF-8, so save the file as UTF-8")
    })
}

fn utf16(bytes: &[u8], encoding: &'static encoding_rs::Encoding) -> Result<String, String> {
    let text = encoding.decode_without_bom_handling_and_without_replacement(bytes);
    text.map(String::from).ok_or_else(|| "it is not valid UTF-16, so save it as UTF-8".to_owned())
}

/// Each line with its ending, which is LF, CRLF or CR.
pub fn lines(mut text: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let end = match text.find(['\n', '\r']) {
            Some(at) if text[at..].starts_with("\r\n") => at + 2,
            Some(at) => at + 1,
            None => text.len(),
        };
        let (line, rest) = text.split_at(end);
        text = rest;
        (!line.is_empty()).then_some(line)
    })
}

/// The first line's ending, which added lines follow.
pub fn ending(text: &str) -> &'static str {
    let first = lines(text).next().unwrap_or_default();
    ["\r\n", "\r"].into_iter().find(|ending| first.ends_with(ending)).unwrap_or("\n")
}

/// Ends the last line, so that more can follow.
pub fn end_line(text: &mut String, ending: &str) {
    if !text.is_empty() && !text.ends_with(['\n', '\r']) {
        text.push_str(ending);
    }
}

/// Adds a likely cause to a parser's complaint, since a pasted no-break space looks like any other.
pub fn with_hint(reason: String, source: &str) -> String {
    match lines(source).position(|line| line.contains('\u{a0}')) {
        Some(index) => format!("{reason}, and line {} holds a no-break space", index + 1),
        None => reason,
    }
}

/// A key or a word without its letter case and separators: `No Action` and `no_action` are `noaction`.
pub fn word(text: &str) -> String {
    text.chars().filter(|letter| letter.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

pub fn flag(text: &str) -> Option<bool> {
    match text.trim().to_lowercase().as_str() {
        "true" | "yes" | "y" | "on" | "1" | "enabled" | "always" => Some(true),
        "false" | "no" | "n" | "off" | "0" | "disabled" | "never" => Some(false),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_encoding_reads_back() {
        for encoding in [Encoding::Utf8, Encoding::Utf8Bom, Encoding::Utf16Le, Encoding::Utf16Be] {
            assert_eq!(decode(&encoding.encode("é 🎉\r\n")), Ok(("é 🎉\r\n".to_owned(), encoding)));
        }
    }

    #[test]
    fn what_is_not_text_names_the_cause() {
        assert!(decode(b"a\ncaf\xe9\n").unwrap_err().contains("line 2 is not UTF-8"));
        assert!(decode(b"a\0:\0").unwrap_err().contains("save it as UTF-8"));
        assert!(decode(b"\xff\xfea").unwrap_err().contains("UTF-16"));
        assert!(decode(&vec![b'a'; MAX_BYTES + 1]).unwrap_err().contains("8 MB"));
    }

    #[test]
    fn lines_keep_their_endings() {
        assert_eq!(lines("a\r\nb\rc\n\nd").collect::<Vec<_>>(), ["a\r\n", "b\r", "c\n", "\n", "d"]);
    }
}
