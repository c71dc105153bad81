//! Turns a stream of bytes into lines.

use encoding_rs::{Decoder, Encoding, UTF_8};

use super::clean::{Mark, clean};
use super::log::Log;

/// This much of the start decides whether the input is text.
const SAMPLE_BYTES: usize = 1024;
const PIECE_BYTES: usize = 64 * 1024;
/// Of a line that is still arriving, this much is kept at each end.
const LINE_END_BYTES: usize = 16 * 1024;

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum NotText {
    #[error("it is compressed")]
    Compressed,
    #[error("it is not text")]
    Binary,
}

/// Takes a log in chunks of any size, in UTF-8 or, after a byte-order mark, UTF-16.
pub struct Reader {
    decoder: Decoder,
    sample: Vec<u8>,
    lines: Lines,
}

impl Default for Reader {
    fn default() -> Self {
        Self { decoder: UTF_8.new_decoder(), sample: Vec::new(), lines: Lines::default() }
    }
}

impl Reader {
    pub fn feed(&mut self, chunk: &[u8]) -> Result<(), NotText> {
        self.sample.extend(chunk.iter().take(SAMPLE_BYTES - self.sample.len()));
        if self.sample.len() == SAMPLE_BYTES {
            require_text(&self.sample)?;
        }
        chunk.chunks(PIECE_BYTES).for_each(|piece| self.decode(piece, false));
        Ok(())
    }

    pub fn finish(mut self) -> Result<Log, NotText> {
        require_text(&self.sample)?;
        self.decode(&[], true);
        Ok(self.lines.finish())
    }

    fn decode(&mut self, piece: &[u8], is_last: bool) {
        // With room for the worst case, one call takes the whole piece.
        let room = self.decoder.max_utf8_buffer_length(piece.len()).unwrap_or_default();
        let mut text = String::with_capacity(room);
        let (_, read, _) = self.decoder.decode_to_string(piece, &mut text, is_last);
        debug_assert_eq!(read, piece.len());
        self.lines.feed(&text);
    }
}

impl From<&str> for Log {
    fn from(text: &str) -> Self {
        let mut lines = Lines::default();
        lines.feed(text);
        lines.finish()
    }
}

fn require_text(sample: &[u8]) -> Result<(), NotText> {
    const PACKED: [&[u8]; 5] = [b"\x1f\x8b", b"PK\x03\x04", b"\xfd7zXZ", b"\x28\xb5\x2f\xfd", b"BZh91AY"];
    if PACKED.iter().any(|magic| sample.starts_with(magic)) {
        return Err(NotText::Compressed);
    }
    // Real logs hold a stray zero byte now and then.
    let odd = sample.iter().filter(|byte| matches!(byte, 0..=6 | 14..=26 | 28..=31)).count();
    if odd * 20 > sample.len() && Encoding::for_bom(sample).is_none() { Err(NotText::Binary) } else { Ok(()) }
}

#[derive(Default)]
struct Lines {
    log: Log,
    /// The text since the last line feed or carriage return.
    pending: String,
    /// How many line feeds have passed.
    ended: u32,
    /// How many carriage returns have passed. They number the lines of a file that has no line feed.
    returns: u32,
    /// Whether a carriage return has already ended a part of this line.
    has_part: bool,
}

impl Lines {
    fn feed(&mut self, text: &str) {
        for line in text.split_inclusive('\n') {
            let mut parts = line.strip_suffix('\n').unwrap_or(line).split('\r');
            self.extend(parts.next().unwrap_or_default());
            for part in parts {
                self.end_part();
                self.returns = self.returns.saturating_add(1);
                self.extend(part);
            }
            if line.ends_with('\n') {
                self.end_line();
            }
        }
    }

    fn extend(&mut self, text: &str) {
        // A line that starts with a carriage return, or follows one, draws over what stood there.
        if !text.is_empty() && self.has_part && self.pending.is_empty() {
            self.log.drop_last_if(is_progress);
        }
        self.pending.push_str(text);
        if self.pending.len() > 2 * LINE_END_BYTES {
            let from = self.pending.floor_char_boundary(LINE_END_BYTES);
            let to = self.pending.floor_char_boundary(self.pending.len() - LINE_END_BYTES);
            self.pending.drain(from..to);
        }
    }

    fn end_part(&mut self) {
        let (mark, text) = clean(&self.pending);
        if mark != Mark::None || !text.is_empty() {
            let passed = if self.ended == 0 { self.returns } else { self.ended };
            self.log.push(passed.saturating_add(1), mark, &text);
            self.has_part = true;
        }
        self.pending.clear();
    }

    fn end_line(&mut self) {
        self.end_part();
        if self.ended == 0 {
            self.log.number_all_as_first();
        }
        self.ended = self.ended.saturating_add(1);
        if !std::mem::take(&mut self.has_part) {
            self.log.push(self.ended, Mark::None, "");
        }
    }

    fn finish(mut self) -> Log {
        self.end_part();
        self.log.hide_private_keys();
        self.log
    }
}

fn is_progress(text: &str) -> bool {
    let has_share =
        text.match_indices('%').any(|(at, _)| text[..at].ends_with(|it: char| it.is_ascii_digit()));
    (has_share || text.starts_with("Progress") || text.ends_with(" KB") || text.ends_with(" kB"))
        && !["FAIL", "ERROR", "rror"].iter().any(|word| text.contains(word))
}
