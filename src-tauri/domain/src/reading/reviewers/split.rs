//! What a reader makes of a body: the blocks of each finding, and what the rest is.

use crate::model::{Severity, count};
use crate::reading::Noise;
use crate::reading::document::{Block, Blocks, Document, Kind};
use crate::reading::locator::Locator;

/// The blocks of one finding, with what their surroundings say about it.
#[derive(Clone, Debug, Default)]
pub struct Part {
    pub blocks: Blocks,
    /// The finding's Markdown, where it is only a piece of a block.
    pub text: Option<String>,
    pub place: Option<Locator>,
    pub severity: Option<Severity>,
    pub category: Option<String>,
    pub set_aside: Option<&'static str>,
    pub is_repeat: bool,
}

impl Part {
    pub fn of(blocks: Blocks) -> Self {
        Self { blocks, ..Self::default() }
    }

    /// A finding without the rules that follow it, at the first place that it names.
    pub(super) fn located(document: &Document, mut blocks: Blocks) -> Self {
        let is_filler =
            |index: usize| document.blocks.get(index).is_some_and(|block| block.kind == Kind::Rule);
        let first_end = document.blocks.get(blocks.start).map_or(blocks.end, |first| first.end);
        while blocks.end > first_end && is_filler(blocks.end - 1) {
            blocks.end -= 1;
        }
        let shown = document.without_extras(blocks.clone());
        let place = shown
            .filter(|block| block.is_prose() || block.kind == Kind::Fold)
            .take(8)
            .find_map(Locator::find);
        Self { place, ..Self::of(blocks) }
    }
}

pub struct Split {
    /// In order, and never overlapping, except where several are cut from one block.
    pub parts: Vec<Part>,
    pub rest: Rest,
}

pub enum Rest {
    Noise(Noise),
    Waits,
    Unread { blocks: Vec<Blocks>, note: String },
}

impl Split {
    pub fn waits() -> Self {
        Self { parts: Vec::new(), rest: Rest::Waits }
    }

    pub fn noise(reason: Noise) -> Self {
        Self { parts: Vec::new(), rest: Rest::Noise(reason) }
    }

    /// Findings in a body whose other text is a summary.
    pub(super) fn listing(parts: Vec<Part>) -> Self {
        let reason = if parts.is_empty() { Noise::ReviewSummary } else { Noise::Listed };
        Self { parts, rest: Rest::Noise(reason) }
    }

    /// The runs of blocks in `within` that belong to no finding and show something.
    pub fn gaps(&self, document: &Document, within: Blocks) -> Vec<Blocks> {
        let mut gaps: Vec<Blocks> = Vec::new();
        let mut start = within.start;
        let parts = self.parts_in(&within).iter().map(|part| (part.blocks.start, part.blocks.end));
        for (end, next) in parts.chain([(within.end, within.end)]) {
            // A fold or a list item that reaches past the gap is only the frame of a finding.
            let fits = |block: &Block| block.end <= end;
            for (index, block) in document.walk(start..end, fits).filter(|(_, block)| fits(block)) {
                match gaps.last_mut() {
                    _ if matches!(block.kind, Kind::Rule | Kind::Hidden) => {}
                    Some(gap) if gap.end == index && document.blocks[gap.start].fold == block.fold => {
                        gap.end = block.end
                    }
                    _ => gaps.push(index..block.end),
                }
            }
            start = start.max(next);
        }
        gaps
    }

    /// Whether anything but headings stands outside the findings.
    pub fn leaves_text(&self, document: &Document) -> bool {
        let mut outside = self.gaps(document, document.all()).into_iter().flat_map(|gap| document.each(gap));
        outside.any(|(_, block)| !block.is_heading())
    }

    pub(super) fn parts_in(&self, blocks: &Blocks) -> &[Part] {
        let from = |index| self.parts.partition_point(|part| part.blocks.start < index);
        self.parts.get(from(blocks.start)..from(blocks.end)).unwrap_or_default()
    }

    /// Holds the findings in `section` to the count that the body states. Where they differ, the text
    /// that no finding covers waits, or the whole section if there is no such text.
    pub(super) fn expect(&mut self, document: &Document, section: Blocks, stated: usize) {
        let found = self.parts_in(&section).len();
        if found == stated {
            return;
        }
        let mut unread = self.gaps(document, section.clone());
        if found == 0 || found > stated || unread.is_empty() {
            unread = vec![section];
        }
        let stated = count(stated, "finding");
        let sentence = format!("The review states {stated} here, and Redress read {found}.");
        match &mut self.rest {
            Rest::Unread { blocks, note } => {
                blocks.append(&mut unread);
                if note.len() < 400 {
                    note.extend([" ", &sentence]);
                }
            }
            Rest::Noise(_) | Rest::Waits => self.rest = Rest::Unread { blocks: unread, note: sentence },
        }
    }
}
