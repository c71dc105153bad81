//! A comment that asks for several things, cut into its points.

use regex::regex;

use super::courtesy::is_courtesy;
use super::document::{Block, Blocks, Document, Kind};
use super::finding::Finding;
use super::locator::Locator;
use super::reviewers::{Part, Reviewer};
use super::sentences;
use super::vocabulary::{self, Words};
use crate::model::{Severity, normalized};

/// A longer list is data.
const MAX_POINTS: usize = 40;

/// What introduces a list of steps, choices, reasons or examples.
const NO_REQUESTS: &[&str] = &[
    "reproduce",
    "reproduces",
    "repro",
    "steps",
    "to see",
    "to test",
    "i tried",
    "i tested",
    "i ran",
    "i did",
    "i checked",
    "i verified",
    "happens",
    "option",
    "options",
    "alternatives",
    "ways",
    "either",
    "one of",
    "example",
    "examples",
    "e g",
    "because",
    "reasons",
    "i like",
    "i liked",
    "output",
    "results",
    "in this order",
];
/// The list finishes a sentence that ends in one of these.
const UNFINISHED: &[&str] = &["for", "to", "of", "in", "on", "with", "like", "as", "are", "is", "when", "if"];
/// These forbid the list, or hold it back for another time or case. A point would lose that when read alone.
const RESERVATIONS: &[&str] = &[
    "not",
    "no",
    "never",
    "none",
    "neither",
    "nothing",
    "dont",
    "doesnt",
    "shouldnt",
    "wouldnt",
    "wont",
    "cant",
    "cannot",
    "mustnt",
    "avoid",
    "stop",
    "without",
    "instead",
    "if",
    "unless",
    "when",
    "once",
    "until",
    "in case",
    "otherwise",
    "after",
    "later",
    "future",
    "eventually",
    "follow up",
    "followup",
    "next time",
    "next pr",
    "another pr",
    "separate",
    "separately",
    "out of scope",
    "optional",
    "optionally",
];
/// A lead-in that has only these words says nothing but that a list follows.
const BARE_WORDS: &str = "a also and additional address apart approve are be before but can changes comment \
    comments concerns could couple do few fix following four from general good have here i is it just last left \
    lgtm looks main me merge merged merging minor more mostly my nit nitpicks nits notes of other overall please \
    points questions remaining remarks requested requests several small smaller some suggestions thanks that \
    the these things this though thoughts three to todo two we you issues blockers feedback five great nice work";
const ANNOUNCEMENTS: &[&str] = &[
    "before merge",
    "before merging",
    "before we merge",
    "before i approve",
    "things",
    "comments",
    "nits",
    "nitpicks",
    "issues",
    "points",
    "requests",
    "questions",
    "suggestions",
    "concerns",
    "blockers",
    "remarks",
    "todo",
    "please",
];
const REQUESTS: &[&str] = &[
    "could you",
    "can you",
    "can we",
    "could we",
    "lets",
    "nit",
    "typo",
    "missing",
    "needs",
    "id",
    "would be",
];

struct List {
    items: Vec<String>,
    severity: Option<Severity>,
    /// What its lead-in says beyond announcing it.
    context: Option<String>,
}

/// The points of a person's list of requests, in order. Whatever else the comment says, courtesies aside, is one
/// more point. `by_hand` also takes any other list, or else paragraphs, or else sentences.
/// There are none where that makes fewer than two.
pub fn points(body: &str, by_hand: bool) -> Vec<Finding> {
    if !by_hand && !regex!(r"(?m)^ {0,3}[-*+]\s|\b\d[.)]\s").is_match(body) {
        return Vec::new();
    }
    let body = normalized(body);
    let Ok(document) = Document::parse(&body) else { return Vec::new() };
    let mut found = listed(&document, false);
    if by_hand && found.is_empty() {
        found = listed(&document, true);
    }
    if by_hand && found.is_empty() {
        found = pieces(&document).iter().filter_map(|text| finding(text, None)).collect();
    }
    if (2..=MAX_POINTS).contains(&found.len()) { found } else { Vec::new() }
}

/// A list is named by its first point, unless `own`, the comment's opening, says something of its own.
pub(super) fn title(body: &str, own: &str) -> Option<String> {
    let found = points(body, false);
    let (first, others) = found.split_first()?;
    let more = others.len();
    (others.last()?.title != own).then(|| format!("{} and {more} more", first.title.trim_end_matches('.')))
}

fn listed(document: &Document, takes_any: bool) -> Vec<Finding> {
    let top: Vec<(usize, &Block)> = document.walk(document.all(), Block::is_container).collect();
    let is_item = |block: &Block| block.kind == Kind::Item && block.quotes == 0;
    let (mut lists, mut rest) = (Vec::new(), Vec::<Outside>::new());
    let mut at = 0;
    while let Some(&(index, block)) = top.get(at) {
        let mut items: Vec<Blocks> = Vec::new();
        let start = at;
        while let Some(&(own, block)) = top.get(at) {
            // Code that is not indented still belongs to the item above it. A change after the last one may be for all.
            let goes_on = top.get(at + 1).is_some_and(|(_, next)| is_item(next));
            let is_attached = matches!(block.kind, Kind::Code(_)) && (goes_on || !block.is_change());
            match items.last_mut() {
                _ if is_item(block) => items.push(own..block.end),
                Some(last) if is_attached => last.end = block.end,
                _ => break,
            }
            at += 1;
        }
        at = at.max(start + 1);
        let whole = index..items.last().map_or(block.end, |last| last.end);
        let source = document.source.get(block.span.clone()).unwrap_or_default();
        let inline = (block.kind == Kind::Paragraph && block.quotes == 0).then(|| in_line(source)).flatten();
        let (lead, texts) = match &inline {
            Some((before, items)) => (*before, items.clone()),
            None => {
                let open = items.iter().filter(|item| !document.is_ticked(&document.blocks[item.start]));
                let text = |item: &Blocks| document.markdown(item.start + 1..item.end, |_| false);
                (rest.last().map_or("", |last| last.prose.as_str()), open.map(text).collect())
            }
        };
        let lead = sentences::of(lead.trim()).last().unwrap_or_default().to_owned();
        if texts.is_empty() || !(takes_any || are_requests(&lead, &texts)) {
            rest.push(Outside::of(document, whole));
            continue;
        }
        if let Some((before, _)) = inline {
            let text = before.trim().to_owned();
            rest.push(Outside { markdown: text.clone(), prose: text, is_plain: true, is_change: false });
        }
        let words = Words::of(&lead);
        let severity = vocabulary::section_severity(&words).filter(|_| words.count() <= 4);
        let is_bare =
            severity.is_some() || sentences::is_made_of(&words, &[BARE_WORDS]) || is_courtesy(&lead);
        // A sentence or a request before the list stays outside it, and so becomes a point.
        let leads_in = !lead.ends_with(['.', '!', '?']) && (is_bare || !sentences::wants_something(&words));
        if leads_in {
            rest.last_mut().into_iter().for_each(|last| last.drop_lead_in(&lead));
        }
        lists.push(List { items: texts, severity, context: (leads_in && !is_bare).then_some(lead) });
        // The next list has no lead-in unless text comes before it.
        rest.push(Outside { is_plain: true, ..Outside::default() });
    }
    let total: usize = lists.iter().map(|list| list.items.len()).sum();
    // One change for the whole list makes it one request.
    if !(2..=MAX_POINTS).contains(&total) || !takes_any && rest.iter().any(|outside| outside.is_change) {
        return Vec::new();
    }
    let mut found: Vec<Finding> = lists.iter().flat_map(List::points).collect();
    let left: Vec<&str> = rest.iter().filter(|it| it.says_more()).map(|it| it.markdown.as_str()).collect();
    found.extend(finding(&left.join("\n\n"), None));
    found
}

impl List {
    /// The context follows each point, so that the point's own words still name it and are quoted.
    fn points(&self) -> impl Iterator<Item = Finding> {
        self.items.iter().filter_map(|text| finding(text, self.severity)).map(|mut point| {
            if let Some(context) = &self.context {
                point.body =
                    format!("{}\n\nFrom a list that opens:\n\n{}", point.body, super::quoted(context));
            }
            point
        })
    }
}

/// A run of text outside the lists of requests.
#[derive(Default)]
struct Outside {
    markdown: String,
    /// Empty unless it is a paragraph or a heading.
    prose: String,
    /// All that it says is in `prose`.
    is_plain: bool,
    is_change: bool,
}

impl Outside {
    fn of(document: &Document, blocks: Blocks) -> Self {
        let block = &document.blocks[blocks.start];
        let is_text = matches!(block.kind, Kind::Paragraph | Kind::Heading(_)) && block.quotes == 0;
        Self {
            prose: if is_text { block.text.clone() } else { String::new() },
            is_plain: is_text && block.badges.is_empty()
                || block.quotes > 0
                || matches!(block.kind, Kind::Rule | Kind::Hidden),
            is_change: block.is_change(),
            markdown: document.markdown(blocks, |_| false),
        }
    }

    fn drop_lead_in(&mut self, lead: &str) {
        if let Some(before) = self.prose.trim_end().strip_suffix(lead) {
            self.prose = before.to_owned();
        }
    }

    fn says_more(&self) -> bool {
        let is_idle = |sentence: &str| {
            sentence.trim().is_empty() || sentences::is_generic(sentence) || is_courtesy(sentence)
        };
        !self.is_plain || !sentences::of(&self.prose).all(is_idle)
    }
}

/// What comes before `1. … 2. …` in one paragraph, and each numbered part.
fn in_line(paragraph: &str) -> Option<(&str, Vec<String>)> {
    let mut marks: Vec<std::ops::Range<usize>> = Vec::new();
    for found in regex!(r"(?:^|\s)\(?(\d)[.)]\s").captures_iter(paragraph) {
        let (whole, before) = (found.get(0)?, &paragraph[..found.get(0)?.start()]);
        let is_next = found[1].parse() == Ok(marks.len() + 1);
        // "Set it to 1. Then" has no list in it.
        let can_start = !marks.is_empty() || before.is_empty() || before.ends_with([':', '.', '!']);
        if is_next && can_start && before.matches('`').count() % 2 == 0 {
            marks.push(whole.range());
        }
    }
    let ends = marks.iter().skip(1).map(|mark| mark.start).chain([paragraph.len()]);
    let items = marks.iter().zip(ends).map(|(mark, end)| paragraph[mark.end..end].trim().to_owned());
    (marks.len() >= 2).then(|| (&paragraph[..marks[0].start], items.collect()))
}

fn are_requests(lead: &str, items: &[String]) -> bool {
    let lead = Words::of(lead);
    let all: Vec<Words> = items.iter().map(|item| Words::opening(item)).collect();
    // The items of "Please remove these:" have no verb of their own.
    let is_order = |lead: &Words| {
        let asked =
            lead.iter().skip_while(|word| ["please", "can", "could", "you", "we", "also"].contains(word));
        sentences::gives_order(&Words::of(&asked.collect::<Vec<_>>().join(" ")))
    };
    let holds_verb = is_order(&lead)
        && !sentences::is_made_of(&lead, &[BARE_WORDS])
        && !all.iter().any(sentences::gives_order);
    if lead.has(NO_REQUESTS)
        || lead.has(RESERVATIONS)
        || holds_verb
        || lead.iter().last().is_some_and(|last| UNFINISHED.contains(&last))
        || all.iter().any(|words| words.starts(&["or", "either", "option"]))
    {
        return false;
    }
    let asks = |(item, words): &(&String, &Words)| {
        item.contains('?') || words.has(REQUESTS) || sentences::wants_something(words)
    };
    let asking = items.iter().zip(&all).filter(asks).count();
    2 * asking >= items.len() || lead.has(ANNOUNCEMENTS) && all.iter().all(|words| words.count() >= 2)
}

/// The paragraphs, each with the code after it, or else the sentences of the only one.
fn pieces(document: &Document) -> Vec<String> {
    let mut runs: Vec<Blocks> = Vec::new();
    let mut is_led_in = false;
    for (index, block) in document.walk(document.all(), Block::is_container) {
        let is_text = block.kind == Kind::Paragraph && block.quotes == 0;
        match runs.last_mut() {
            Some(last) if is_led_in || !(is_text || block.is_heading()) => last.end = block.end,
            _ => runs.push(index..block.end),
        }
        is_led_in = block.is_heading() || block.quotes > 0;
    }
    match document.blocks.as_slice() {
        [only] if only.kind == Kind::Paragraph => {
            let text = document.source.replace('\n', " ");
            sentences::of(&text).map(str::to_owned).collect()
        }
        _ => runs.into_iter().map(|run| document.markdown(run, |_| false)).collect(),
    }
}

fn finding(text: &str, severity: Option<Severity>) -> Option<Finding> {
    let text = text.trim().trim_start_matches("[ ] ");
    let document = Document::parse(text).ok().filter(|_| !text.is_empty())?;
    let place = document.visible().take(8).find_map(Locator::find);
    Some(Finding::of(&document, &Part { place, severity, ..Part::of(document.all()) }, Reviewer::Person))
}

#[cfg(test)]
mod tests {
    fn titles(body: &str, by_hand: bool) -> Vec<String> {
        super::points(body, by_hand).into_iter().map(|point| point.title).collect()
    }

    #[test]
    fn a_list_of_requests_is_its_points() {
        let three = ["Rename the flag.", "Add a test.", "Why is it sorted?"];
        for body in [
            "Mostly good. Before merge:\n\n1. Rename the flag.\n2. Add a test.\n3. Why is it sorted?",
            "Mostly good. Before merge: 1. Rename the flag. 2. Add a test. 3. Why is it sorted?",
            "\u{feff}Thanks for this!\r\n* Rename the flag.\r\n* Add a test.\r\n  - empty\r\n  - full\r\n* Why is it sorted?\r\n\r\nNice work.",
            "- [ ] Rename the flag.\n- [x] Rebase\n- [ ] Add a test.\n- [ ] Why is it sorted?",
            "1) Rename the flag.\n```js\nisOn\n```\n2) Add a test.\n\n## Questions\n\n- Why is it sorted?",
        ] {
            assert_eq!(titles(body, false), three, "{body}");
        }
        assert_eq!(titles("Two things:\n- The lock leaks\n- The name is vague", false).len(), 2);
    }

    #[test]
    fn what_is_said_around_the_list_is_a_point_too() {
        let list = "- Rename the flag.\n- Add a test.";
        for (body, rest) in [
            (format!("{list}\n\nAlso rebase it, please."), "Also rebase it, please."),
            (
                format!("The migration drops a column. Smaller things:\n\n{list}"),
                "The migration drops a column.",
            ),
            (
                format!("It hangs at checkout. To reproduce:\n\n1. Open it\n2. Pay\n\nAlso:\n\n{list}"),
                "It hangs at checkout.",
            ),
        ] {
            assert_eq!(titles(&body, false), ["Rename the flag.", "Add a test.", rest], "{body}");
        }
    }

    #[test]
    fn a_lead_in_that_explains_stays_with_each_point() {
        for (lead, is_kept) in [
            ("The migration drops the users table in production, so:", true),
            ("In the till:", true),
            ("Looks good, but a few things before we merge:", false),
            ("Nits:", false),
        ] {
            let found = super::points(&format!("{lead}\n1. add a backup\n2. add a guard"), false);
            let read: Vec<_> = found.iter().map(|it| (it.title.as_str(), it.body.contains(lead))).collect();
            assert_eq!(read, [("add a backup", is_kept), ("add a guard", is_kept)], "{lead}");
        }
        let warned = titles("The lock leaks, and some nits:\n- Rename it.\n- Test it.", false);
        assert_eq!(warned, ["Rename it.", "Test it.", "The lock leaks, and some nits"]);
    }

    #[test]
    fn other_lists_stay_whole() {
        for body in [
            "Steps to reproduce:\n\n1. Add a mug\n2. Remove it\n3. Check the total",
            "1. Open the cart\n2. Press pay\n3. It hangs",
            "I see two options:\n- Use a lock\n- Use a queue",
            "- Use a lock\n- Or use a queue",
            "Please add tests for:\n- an empty cart\n- a full cart",
            "> 1. Rename the flag.\n> 2. Add a test.\n\nI agree with this.",
            "```\n- Rename the flag.\n- Add a test.\n```",
            "- Rename the flag.\n- Add a guard.\n\n```suggestion\nif (isOn) go();\n```",
            "Set it to 1. Use at most 2. Add a test.",
            "Please:\n- Rename the flag.",
            "Please do NOT do any of these in this PR:\n- rename the cart\n- add a guard",
            "Don’t do these here.\n- rename the cart\n- add a guard",
            "For a follow-up PR, not this one:\n- rename the cart\n- add a guard",
            "## Out of scope\n\n- rename the cart\n- add a guard",
            "Only if you have time: 1. rename the cart 2. add a guard",
            "Please remove these:\n- the unused import\n- the debug logging",
        ] {
            assert_eq!(titles(body, false), [""; 0], "{body}");
        }
    }

    #[test]
    fn by_hand_anything_with_two_parts_is_cut() {
        assert_eq!(titles("Options:\n- a lock\n- a queue", true), ["a lock", "a queue"]);
        assert_eq!(titles("Lock it.\n\n```js\nlock();\n```\n\nName it.", true), ["Lock it.", "Name it."]);
        assert_eq!(titles("Lock it. Why is it sorted?", true), ["Lock it.", "Why is it sorted?"]);
        assert_eq!(titles("Lock it.", true), [""; 0]);
    }
}
