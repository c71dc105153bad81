//! The tokens that Redress holds, in each spelling that would give one away.

use std::fmt;

use base64::Engine;
use base64::engine::general_purpose::STANDARD_NO_PAD;

use super::HIDDEN;
use crate::model::{Blob, FileEdit, Problem, Result, first_chars};

/// A placeholder such as "x" would match nearly everything.
const MIN_TOKEN_LENGTH: usize = 8;
/// A subject or a title can cut a long token off, and this much of it is still too much.
const REVEALING_PREFIX: usize = 32;

#[derive(Clone, Default)]
pub struct Known {
    /// Longest first.
    spellings: Vec<String>,
}

impl Known {
    pub fn new<'a>(tokens: impl IntoIterator<Item = &'a str>) -> Self {
        let mut spellings = Vec::new();
        for token in tokens.into_iter().filter(|token| token.len() >= MIN_TOKEN_LENGTH) {
            spellings.extend([token.to_owned(), first_chars(token, REVEALING_PREFIX)]);
            spellings.push(url::form_urlencoded::byte_serialize(token.as_bytes()).collect());
            // Base64 goes by threes, so a token has a spelling for each place in a group where it can start.
            for rest in (0..3).filter_map(|skipped| token.as_bytes().get(skipped..)) {
                spellings.push(STANDARD_NO_PAD.encode(&rest[..rest.len() / 3 * 3]));
            }
        }
        spellings.sort_by(|a, b| b.len().cmp(&a.len()).then(a.cmp(b)));
        spellings.dedup();
        Self { spellings }
    }

    pub fn count(&self, text: &str) -> usize {
        self.spellings.iter().map(|spelling| text.matches(spelling.as_str()).count()).sum()
    }

    pub fn mask(&self, text: &str) -> String {
        self.spellings.iter().fold(text.to_owned(), |text, spelling| text.replace(spelling.as_str(), HIDDEN))
    }

    /// `what` starts the sentence, as "The reply" does.
    pub fn refuse(&self, what: &str, text: &str) -> Result<()> {
        if self.count(text) == 0 { Ok(()) } else { Err(self.refusal(what)) }
    }

    /// A change that removes a token, or leaves one where it was, gives nothing away.
    pub fn refuse_in_patch(&self, patch: &[FileEdit]) -> Result<()> {
        let adds = |edit: &&FileEdit| {
            let (before, after) = sides(edit);
            self.count(&after) > self.count(&before)
        };
        let Some(edit) = patch.iter().find(adds) else { return Ok(()) };
        Err(self.refusal(&format!("The change to {}", edit.path)))
    }

    fn refusal(&self, what: &str) -> Problem {
        let cause =
            format!("{} holds one of your GitHub tokens, which Redress never sends.", self.mask(what));
        Problem::blocked(cause, "Take the token out, and publish again.")
    }
}

/// The file before and after, each under its name as a first line. Without its zero bytes, UTF-16 reads as text.
pub(super) fn sides(edit: &FileEdit) -> (String, String) {
    let text = |blob: &Blob| format!("{}\n{}", edit.path, blob.lossy_text().replace('\0', ""));
    [&edit.before, &edit.after].map(|side| side.as_ref().map_or_else(String::new, text)).into()
}

impl fmt::Debug for Known {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Known(hidden)")
    }
}
