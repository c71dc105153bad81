//! What is too big or too deep to parse. Such a body is shown whole, as plain text.

/// Four times the most that GitHub stores.
const MAX_BYTES: usize = 1024 * 1024;
pub const MAX_DEPTH: usize = 64;
/// Paragraphs, list items and the like in a document, or elements in a page.
pub const MAX_PIECES: usize = 12_000;
const MAX_LINES: usize = 30_000;
const MAX_LINKS: usize = 20_000;
pub const MAX_FINDINGS: usize = 1_000;

/// The limit that a body is past.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Refusal {
    Length,
    Depth,
    Pieces,
}

impl Refusal {
    pub fn note(self) -> String {
        let cause = match self {
            Self::Length => "is longer than 1 MB",
            Self::Depth => "is nested too deeply",
            Self::Pieces => "has too many parts",
        };
        format!("This text {cause} to be read for findings, so it is shown whole.")
    }
}

/// Runs before the Markdown parser, whose work on each line grows with the quotes and lists that are open.
pub fn check(text: &str) -> Result<(), Refusal> {
    if text.len() > MAX_BYTES {
        Err(Refusal::Length)
    } else if text.bytes().filter(|&byte| byte == b'\n').count() > MAX_LINES
        || text.matches("](").count() > MAX_LINKS
    {
        Err(Refusal::Pieces)
    } else if text.split(['\n', '\r']).any(opens_too_deep) {
        Err(Refusal::Depth)
    } else {
        Ok(())
    }
}

fn opens_too_deep(line: &str) -> bool {
    let bytes = line.as_bytes();
    let (mut markers, mut column) = (0, 0);
    for (index, byte) in bytes.iter().enumerate() {
        let before_space = || matches!(bytes.get(index + 1), Some(b' ' | b'\t'));
        column += if *byte == b'\t' { 4 } else { 1 };
        match byte {
            b' ' | b'\t' | b'0'..=b'9' => continue,
            b'>' => markers += 1,
            b'-' | b'*' | b'+' | b'.' | b')' if before_space() => markers += 1,
            _ => return false,
        }
        if markers > MAX_DEPTH || column > 4 * MAX_DEPTH {
            return true;
        }
    }
    false
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_flood_of_links_is_refused() {
        assert_eq!(check(&"[a](".repeat(MAX_LINKS)), Ok(()));
        assert_eq!(check(&"[a](".repeat(MAX_LINKS + 1)), Err(Refusal::Pieces));
    }
}
