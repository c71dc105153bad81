//! Which criteria and links a text holds, and what an answer can do to them.

use serde_json::json;

use super::carry_over;
use super::criteria::{criteria, tasks};
use super::links::{Link, links};
use super::merge::merge;
use crate::agent::material::Code;
use crate::model::{Coverage, Criterion, IntentSource, Pull, Tally};
use crate::rules::code::memory::{MemoryHistory, PATH};

#[test]
fn criteria_are_found_however_they_are_written() {
    for text in [
        "Intro\n- not one\n## Acceptance criteria\n- One\n- Two\n## Notes\n- not one",
        "\u{feff}### ACCEPTANCE\r\n\r\nThese hold.\r\n\r\n1. One\r\n2) Two\r\n",
        "**Acceptance Criteria:**\n\n- [x] One\n\n* [ ] Two\n\nThanks.\n- not one",
        "Acceptance\u{a0}criteria\n---\n• One\n• Two",
        "**Done when**\n- One\n- Two\n**Notes**\n- not one",
        "## Definition of done\n### API\n- One\n### Window\n- Two\n# Other\n- not one",
        "AC 1: One\n**AC-2.** Two",
        "## Acceptance criteria\n<!--\n- a hint\n-->\n- One\n```\n# not a heading\n- not one\n```\n- [ ]\n- Two",
    ] {
        assert_eq!(criteria(text), ["One", "Two"], "{text}");
    }
    assert_eq!(criteria("## Acceptance\n- One\nwrapped\n  - detail\n- Two"), ["One wrapped; detail", "Two"]);
    let checklist = "- [x] I ran the tests\n- plain";
    assert_eq!((criteria(checklist), tasks(checklist)), (vec![], vec!["I ran the tests".to_owned()]));
}

#[test]
fn links_are_references_and_addresses_of_issues() {
    let body = "Fixes #1, (acme/lib#2) and [this](https://github.com/acme/app/issues/3#issuecomment-9).\n\
                See https://example.com/browse/SHOP-4. Not `#5`, &#39;, C#6, #000, <!-- #7 -->, \
                https://example.com/page#8 or https://github.com/acme/app/pull/9.";
    let pull = Pull {
        key: "github.com/acme/app#10".parse().unwrap(),
        url: "https://github.com/acme/app/pull/10".to_owned(),
        body: body.to_owned(),
        ..Pull::default()
    };
    let issue = |name: &str| Link::Issue(format!("github.com/acme/{name}").parse().unwrap());
    let elsewhere = Link::Elsewhere("https://example.com/browse/SHOP-4".to_owned());
    assert_eq!(links(&pull), [issue("app#1"), issue("lib#2"), issue("app#3"), elsewhere]);
}

fn skeleton(texts: &[&str]) -> Vec<IntentSource> {
    let criterion = |(at, text): (u32, &&str)| Criterion {
        key: format!("AC {at}"),
        text: (*text).to_owned(),
        ..Criterion::default()
    };
    vec![IntentSource {
        id: "a".into(),
        criteria: (1..).zip(texts).map(criterion).collect(),
        ..Default::default()
    }]
}

fn checked(sources: &[IntentSource], memory: &MemoryHistory, verdict: &str) -> Vec<IntentSource> {
    let given = json!({ "verdict": verdict, "evidence": [{ "path": PATH, "line": 1, "quote": "open()" }] });
    let answer = json!([{ "id": "a", "verdicts": { "AC 1": "unaddressed" } }, { "id": "a", "verdicts": { "AC 1": given } }]);
    merge(sources, &answer, &code(memory)).unwrap().0.sources
}

fn code(memory: &MemoryHistory) -> Code<'_> {
    Code { branch: &memory.branch, history: memory, commits: Vec::new(), files: Vec::new() }
}

#[test]
fn an_answer_with_nothing_usable_leaves_the_skeleton() {
    let (memory, sources) = (MemoryHistory::of(&["open()\n"]), skeleton(&["One"]));
    assert!(merge(&sources, &json!(null), &code(&memory)).is_err());
    assert_eq!(merge(&sources, &json!([]), &code(&memory)).unwrap().0.tally, Tally::default());
    for verdicts in
        [json!(null), json!([1]), json!({ "AC 1": "addressed" }), json!({ "AC 1": 3, "AC 2": "x" })]
    {
        let merged =
            merge(&sources, &json!([{ "id": "a", "verdicts": verdicts }]), &code(&memory)).unwrap().0;
        assert_eq!((&merged.sources, merged.tally.applied), (&sources, 0));
        assert_eq!(merged.tally.rejected.len(), usize::from(verdicts.is_object()));
    }
}

#[test]
fn only_a_lower_verdict_on_another_head_is_worse() {
    let (old, new) =
        (MemoryHistory::of(&["open()\n"]), MemoryHistory::of(&["open()\n", "open()\nclose()\n"]));
    let is_worse = |sources: &[IntentSource]| sources[0].criteria[0].got_worse;
    let before = checked(&skeleton(&["One"]), &old, "addressed");
    assert!(!is_worse(&checked(&before, &old, "unaddressed")));
    assert!(!is_worse(&checked(&before, &new, "addressed")));
    let rejected = checked(&before, &new, "nonsense");
    assert!(!is_worse(&rejected));
    let worse = checked(&rejected, &new, "partially addressed");
    assert!(is_worse(&worse) && is_worse(&checked(&worse, &new, "partially addressed")));

    let mut reordered = skeleton(&["New", "One"]);
    carry_over(&before, &mut reordered);
    let verdicts: Vec<_> = reordered[0].criteria.iter().map(|it| (it.key.as_str(), it.verdict)).collect();
    assert_eq!(verdicts, [("AC 1", Coverage::Unaddressed), ("AC 2", Coverage::Addressed)]);
}
