//! A request or a warning in the prose of a body that is otherwise a bot's summary.

use super::document::{Block, Blocks, Document, Kind, Style};
use super::header::one_line;
use super::sentences;

/// A summary is short, so a long body costs no more than a short one.
const BYTES_READ: usize = 16 * 1024;

/// The first sentence in `rest` that asks or warns, as a title.
pub fn find(document: &Document, rest: &[Blocks]) -> Option<String> {
    let shown = rest.iter().flat_map(|blocks| document.unfolded(blocks.clone()));
    // Folds, quotes, tables and small print hold a bot's boilerplate and its account of each file.
    let own = shown.filter(|block| {
        block.fold.is_none() && block.quotes == 0 && block.kind != Kind::Cell && !block.is_all(Style::Small)
    });
    let (mut room, mut lists_changes, mut has_low_score) = (BYTES_READ, false, None);
    for block in own {
        let text = &block.text[..block.text.floor_char_boundary(room)];
        if block.items == 0 {
            lists_changes = text.len() < 40 && block.words().has(&["changes", "highlights", "features"]);
        }
        // A heading such as "Critical issues" only names what follows.
        let is_label = block.is_heading() && !block.words().has(&["merge", "merging"]);
        if !(is_label || lists_changes && block.items > 0)
            && let Some(sentence) = sentences::of(text).find(|sentence| sentences::raises_concern(sentence))
        {
            return one_line(sentence);
        }
        has_low_score = has_low_score.or_else(|| is_low_score(block).then_some(text));
        room -= text.len();
        if text.len() < block.text.len() {
            break;
        }
    }
    one_line(has_low_score?)
}

fn is_low_score(block: &Block) -> bool {
    let words = block.words();
    words.starts(&["confidence score"]) && words.number_before(&["5"]).is_some_and(|score| score <= 2)
}
