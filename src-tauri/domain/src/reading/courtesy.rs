//! Whether a person's words only thank, praise or accept. In doubt they ask for something.

use super::document::{Document, Kind};
use super::sentences::{self, is_made_of};
use super::vocabulary::Words;

/// A clause needs one of these to be a courtesy by its words alone.
const COURTESIES: &[&str] = &[
    "lgtm",
    "good",
    "great",
    "nice",
    "neat",
    "approved",
    "approving",
    "thanks",
    "thank",
    "thx",
    "ty",
    "cheers",
    "ship",
    "excellent",
    "perfect",
    "awesome",
    "lovely",
    "beautiful",
    "brilliant",
    "makes sense",
    "got it",
    "understood",
    "fair enough",
    "i see",
    "fine",
    "works for me",
    "love it",
    "love this",
    "well done",
];
const WORDS: &str = "lgtm good great nice neat approved approving thanks thank thx ty cheers ship excellent \
    perfect awesome lovely beautiful brilliant makes sense got understood fair enough see fine works love well \
    done looks look looking sounds to me by for work job stuff catch point call cleanup fix you it its very all \
    now this that thats is i a an and the lot so much many really mostly overall then explaining explanation \
    clarifying quick";
/// Beside a courtesy these say nothing. Alone they can be the answer to a question.
const INTERJECTIONS: &str = "ah oh ok okay right yes yep yeah cool hi hey hello";
/// What follows one of these is what is praised, whatever it is.
const OPENINGS: &[&str] = &[
    "thanks for",
    "thank you for",
    "thanks a lot for",
    "i like the",
    "i like how",
    "i love the",
    "i love how",
    "love the",
    "nice use of",
    "good use of",
    "nice work on",
    "great work on",
    "good call on",
];
const DOUBTS: &[&str] = &[
    "would", "could", "can", "if", "when", "once", "after", "before", "not", "no", "dont", "doesnt", "isnt",
    "better", "more", "less", "prefer", "rather", "instead", "also", "still", "just", "maybe", "wish",
    "hope", "next", "and", "advance", "old", "previous", "other", "idea",
];

/// Whether a whole comment is thanks, praise or approval, with nothing to do or to answer.
pub fn asks_nothing(body: &str) -> bool {
    if body.len() > 400 {
        return false;
    }
    let Ok(document) = Document::parse(body) else { return false };
    let own = || document.blocks.iter().filter(|block| block.quotes == 0 && block.kind != Kind::Hidden);
    let is_plain =
        own().all(|block| block.kind == Kind::Paragraph && block.links.is_empty() && block.badges.is_empty());
    let text = own().map(|block| block.text.as_str()).collect::<Vec<_>>().join("\n");
    let text = text.replace(":+1:", "👍").replace(":shipit:", "🚀").replace(":tada:", "🎉");
    is_plain && is_courtesy(&text)
}

/// Whether a courtesy only thanks, or approves of what is there now, and so cannot mean "go ahead".
pub fn only_thanks(courtesy: &str) -> bool {
    const THANKS: &str = "thanks thank thx ty cheers you a lot so very much many";
    let unaddressed: Vec<&str> = courtesy.split_whitespace().filter(|word| !word.starts_with('@')).collect();
    let words = Words::of(&unaddressed.join(" "));
    words.has(&["now"]) || words.count() > 0 && is_made_of(&words, &[THANKS])
}

/// As `asks_nothing`, for plain text.
pub(super) fn is_courtesy(text: &str) -> bool {
    let is_praise = |text: &str| text.len() > 7 && !has_doubt(&Words::of(text));
    if text.contains(['?', '？', '👎']) {
        return false;
    }
    if let Some((_, rest)) = text.split_once(':').filter(|(label, _)| Words::of(label).is(&["praise"])) {
        return is_praise(rest);
    }
    let clauses = sentences::of(text).flat_map(|sentence| sentence.split([',', ';', ':', '—', '–']));
    let mut is_kind = text.contains(['👍', '🚀', '🎉', '🙏', '❤']);
    for clause in clauses.flat_map(|clause| clause.split(" - ")) {
        let unaddressed: Vec<&str> =
            clause.split_whitespace().filter(|word| !word.starts_with('@')).collect();
        let words = Words::of(&unaddressed.join(" "));
        if words.has(COURTESIES)
            && is_made_of(&words, &[WORDS, INTERJECTIONS])
            && !sentences::gives_order(&words)
            || words.starts(OPENINGS) && is_praise(clause)
        {
            is_kind = true;
        } else if !is_made_of(&words, &[INTERJECTIONS]) {
            return false;
        }
    }
    is_kind
}

/// Whether my own short reply only acknowledges a request or promises to see to it, and so answers nothing yet.
pub fn puts_off(body: &str) -> bool {
    const PROMISES: &[&str] = &[
        "on it",
        "im on it",
        "will",
        "i will",
        "ill",
        "we will",
        "looking",
        "im looking",
        "i am looking",
        "working on",
        "im working on",
        "i am working on",
        "let me",
        "checking",
        "taking a look",
        "one moment",
    ];
    const RECEIPTS: &str = "ack noted sure agreed";
    if body.len() > 200 {
        return false;
    }
    let mut clauses = sentences::of(body).flat_map(|sentence| sentence.split([',', ';', '—', '–']));
    clauses.all(|clause| {
        let unaddressed: Vec<&str> =
            clause.split_whitespace().filter(|word| !word.starts_with('@')).collect();
        let words = Words::of(&unaddressed.join(" "));
        words.starts(PROMISES) || is_made_of(&words, &[INTERJECTIONS, RECEIPTS]) || is_courtesy(clause)
    })
}

fn has_doubt(words: &Words) -> bool {
    words.has(DOUBTS) || sentences::wants_something(words)
}

#[cfg(test)]
mod tests {
    use super::{asks_nothing, puts_off};

    #[test]
    fn a_promise_is_no_answer() {
        for body in ["On it.", "Thanks, will do!", "@reviewer-a Good catch. I'll look tomorrow.", "ok", "👀"]
        {
            assert!(puts_off(body), "{body}");
        }
        for body in
            ["Done.", "All done, thanks!", "Fixed.", "Nothing depends on it.", "Sure. Ten is the page size."]
        {
            assert!(!puts_off(body), "{body}");
        }
    }

    #[test]
    fn only_plain_courtesy_asks_nothing() {
        for body in [
            "LGTM",
            "Makes sense, thanks!",
            "Ah, got it. Thank you @me 🙏",
            "👍",
            ":+1:",
            "Looks good to me, nice work.",
            "> It is for the retry.\n\nFair enough.",
            "Nice use of the builder here!",
            "Thanks for splitting this up.",
            "praise: this reads very well",
        ] {
            assert!(asks_nothing(body), "{body}");
        }
        for body in [
            "",
            "ok",
            "Yes",
            "+1",
            "Thanks?",
            "LGTM, but fix the typo.",
            "Looks good once the tests pass.",
            "Thanks, rename it too.",
            "Not good.",
            "Fix it for good",
            "Makes no sense.",
            "I like the old name better.",
            "Thanks for adding a test before you merge",
            "Nice work. The lock leaks.",
            "Thanks!\n\n```suggestion\nx\n```",
            "praise: neat, but it leaks",
            "LGTM\n\n- good",
            "Thanks ![](https://example.com/a.png)",
            "good 👎",
        ] {
            assert!(!asks_nothing(body), "{body}");
        }
    }
}
