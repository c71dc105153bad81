//! Seeded properties, checked with models of the two other programs that read these files.

use std::collections::HashMap;

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{select, subsequence};
use proptest::test_runner::RngSeed;
use serde_saphyr::DuplicateKeyPolicy;

use super::*;
use crate::store::yaml;

fn python_lines(source: &str) -> impl Iterator<Item = &str> {
    source
        .split(['\n', '\r', '\u{b}', '\u{c}', '\u{1c}', '\u{1d}', '\u{1e}', '\u{85}', '\u{2028}', '\u{2029}'])
}

/// The script takes the last `key: value` at column 0, anywhere in the file.
fn script_reads(source: &str) -> HashMap<&str, &str> {
    python_lines(source)
        .filter_map(|line| line.split_once(':'))
        .map(|(key, value)| (key, value.trim()))
        .collect()
}

/// The dashboard needs strict YAML from the first byte, and splits on headings even inside code.
fn dashboard_reads(source: &str) -> (serde_json::Map<String, serde_json::Value>, Vec<&str>) {
    let (front, body) = source.strip_prefix("---").unwrap().split_once("---").unwrap();
    let headings = python_lines(body).filter(|line| line.starts_with("# ") || line.starts_with("## "));
    (yaml::mapping(front, DuplicateKeyPolicy::Error).unwrap(), headings.collect())
}

fn awkward_text() -> impl Strategy<Value = String> {
    let breaks = select(vec!["\n", "\n", "\n", "\r\n", "\r", "\u{2028}", "\u{85}", "\u{c}", " ", ""]);
    let piece = select(vec![
        "decision: implement",
        "executed_at: 2026-01-01",
        "head_commit: 0",
        "# Title",
        "## Analysis",
        "---",
        "```",
        "```diff",
        "~~~",
        "> quote",
        "\"",
        "'",
        "\\",
        "\0",
        "\t",
        "é🎉",
        "[thread](https://x.invalid)",
        "None",
        "Location: `x`",
        "_Not analysed._",
        "+added",
        "",
        "\u{feff}",
    ]);
    vec((piece, breaks), 0..7).prop_map(|parts| parts.into_iter().flat_map(<[&str; 2]>::from).collect())
}

#[derive(Clone, Debug)]
enum Change {
    Decide(Decision, Option<String>),
    SetReply(Option<String>),
    Stamp(Decision),
    Reset,
}

fn change() -> impl Strategy<Value = Change> {
    let decision = || select(vec![Decision::Implement, Decision::Decline, Decision::Defer]);
    let reply = || proptest::option::of(awkward_text());
    prop_oneof![
        (decision(), reply()).prop_map(|(decision, reply)| Change::Decide(decision, reply)),
        reply().prop_map(Change::SetReply),
        decision().prop_map(Change::Stamp),
        Just(Change::Reset),
    ]
}

fn foreign_keys() -> impl Strategy<Value = Vec<&'static str>> {
    let entries = vec![
        "# decision: defer\n",
        "link:   http://localhost/?a=1 # theirs\n",
        "notes: |\n  decision: decline\n\n  # kept\n",
        "tags:\n- a\n- decision\n",
        "nested:\n  executed_at: never\n",
        "decision_maker: 'me'\n",
        "\n",
        "summary: Bug: an unquoted colon\n",
        "folded: one\n  two\n",
    ];
    subsequence(entries, 0..=9).prop_shuffle()
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 64,
        rng_seed: RngSeed::Fixed(7),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn foreign_keys_and_the_body_survive_any_decisions(
        keys in foreign_keys(),
        place in 0..10usize,
        ending in select(vec!["\n", "\r\n"]),
        body in awkward_text(),
        changes in vec(change(), 1..8),
    ) {
        let front = |keys: &[&str]| format!("---\n{}---\n", keys.concat()).replace('\n', ending);
        let mut with_decision = keys.clone();
        with_decision.insert(place.min(keys.len()), "Decision: null # later\n");
        let rig = Rig::holding(front(&with_decision) + &body);
        let (key, id) = (&rig.pull.key, &rig.item.id);
        let (mut expected, mut executed_at) = (None, None);
        for change in changes {
            match change {
                Change::Decide(decision, reply) => {
                    let decided = Decided { reply, ..decided(decision) };
                    rig.decide(&decided).unwrap();
                    (expected, executed_at) = (Some(decided), None);
                }
                Change::SetReply(reply) => {
                    rig.store.set_reply(key, id, reply.as_deref()).unwrap();
                    expected = expected.map(|decided| Decided { reply, ..decided });
                }
                Change::Stamp(decision) => {
                    let holds_it = expected.as_ref().is_some_and(|decided| decided.decision() == decision);
                    prop_assert_eq!(rig.fingerprint(decision).is_ok(), holds_it);
                    executed_at = executed_at.or(holds_it.then(noon));
                }
                Change::Reset => {
                    rig.store.reset(key, id).unwrap();
                    (expected, executed_at) = (None, None);
                }
            }
            let analysis = rig.read().unwrap();
            prop_assert_eq!((&analysis.decided, analysis.executed_at), (&expected, executed_at));
        }
        rig.store.reset(key, id).unwrap();
        prop_assert_eq!(rig.source(), front(&keys) + &body);
    }

    #[test]
    fn no_text_misleads_the_other_readers(
        [comment, title, path, advice, reply, diff] in proptest::array::uniform6(awkward_text()),
    ) {
        let mut rig = Rig::new();
        rig.item.body = comment;
        rig.item.title = format!("T{title}");
        rig.item.author.login = title;
        rig.item.place = Some(Place { path: path.clone(), ..Place::default() });
        let verdict = Verdict {
            evidence: vec![Evidence { path, line: 1, quote: diff.clone(), note: advice.clone() }],
            analysis: advice.clone(),
            action: advice,
            reply: Some(reply.clone()),
            change: Some(diff),
            ..verdict()
        };
        rig.advise(&verdict).unwrap();
        let is_decided = script_reads(&rig.source()).contains_key("decision");
        prop_assert!(!is_decided);
        rig.decide(&Decided { reply: Some(reply.clone()), ..decided(Decision::Decline) }).unwrap();
        rig.advise(&verdict).unwrap();

        let source = rig.source();
        let script = script_reads(&source);
        prop_assert_eq!((script["decision"], script["head_commit"]), ("decline", "abc123"));
        prop_assert!(!script.contains_key("executed_at"));
        let (keys, headings) = dashboard_reads(&source);
        prop_assert_eq!((keys["decision"].as_str(), keys["redress_reply"].as_str()), (Some("decline"), Some(&*reply)));
        prop_assert!(headings[0].starts_with("# T"));
        let five = ["## Comment", "## Analysis", "## Recommended action", "## Suggested reply", "## Suggested change"];
        prop_assert_eq!(&headings[1..], five);

        let analysis = rig.read().unwrap();
        prop_assert!(analysis.by_rules);
        prop_assert_eq!(analysis.url.as_ref(), Some(&rig.item.url));
        prop_assert_eq!(analysis.evidence, verdict.evidence);
        prop_assert_eq!((analysis.suggested_reply, analysis.suggested_diff), (verdict.reply, verdict.change));
    }

    #[test]
    fn any_file_is_read_or_refused_and_a_decision_that_is_accepted_reads_back(
        front in awkward_text(),
        body in awkward_text(),
    ) {
        let source = format!("---\n{front}\n---\n{body}");
        let rig = Rig::holding(&source);
        match rig.decide(&decided(Decision::Defer)) {
            Ok(()) => prop_assert_eq!(rig.read().unwrap().decided, Some(decided(Decision::Defer))),
            Err(_) => prop_assert_eq!(rig.source(), source),
        }
    }
}
