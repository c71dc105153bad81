//! Gemini Code Assist. Its findings are threads, unless it could not post them.

use super::cutting::cut_at_places;
use super::{Split, report};
use crate::reading::document::Document;
use crate::reading::{Noise, Posted, Words};

pub fn split(document: &Document, posted: Posted) -> Option<Split> {
    let heading = document.visible().next()?.words();
    if heading.starts(&["summary of changes"]) {
        return Some(Split::noise(Noise::Walkthrough));
    }
    let unposted = cut_at_places(document, document.all());
    if !unposted.is_empty() {
        Some(Split::listing(unposted))
    } else if posted == Posted::Review && heading.starts(&["code review"]) {
        Some(Split::listing(report::findings(document, true)))
    } else {
        let answer = Words::of(&document.prose(document.all()));
        answer
            .has(&["i will not be responding", "ive already provided", "i have already provided"])
            .then(|| Split::noise(Noise::Acknowledgement))
    }
}
