//! cubic. Its review lists every finding as a `<violation>` inside the prompt, posted as a thread or not.

use super::{Part, Split};
use crate::reading::document::{Document, Kind};
use crate::reading::locator::Locator;
use crate::reading::tags::{Token, tokens};

pub fn split(document: &Document) -> Option<Split> {
    let mut parts = Vec::new();
    for (index, block) in
        document.each(document.all()).filter(|(_, block)| matches!(block.kind, Kind::Code(_)))
    {
        let mut open = None;
        for (token, span) in tokens(&block.text) {
            match token {
                Token::Open(tag) if tag.name == "violation" => {
                    open =
                        Some((span.end, tag.attribute("location").and_then(|place| Locator::parse(&place))));
                }
                Token::Close(tag) if tag.name == "violation" => {
                    parts.extend(open.take().map(|(start, place)| Part {
                        text: block.text.get(start..span.start).map(|text| text.trim().to_owned()),
                        place,
                        ..Part::of(index..index + 1)
                    }))
                }
                _ => {}
            }
        }
    }
    let opening = document.visible().next()?.words();
    if parts.is_empty() && opening.number_before(&["issue", "issues"]).is_none() {
        return None;
    }
    // The count at the top is of threads, and includes resolved ones that the prompt leaves out.
    let mut split = Split::listing(parts);
    split.expect(document, document.all(), document.source.matches("<violation ").count());
    Some(split)
}
