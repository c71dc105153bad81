//! Each format, as its tool writes it and as it drifts.

use serde_json::{Value, json};

use super::*;

const TWO: &str = "## Findings

Severity: Serious
File: src/till.ts:12-14
Category: Silent-failure
Issue: A refund that fails is reported as done
Why it matters: The customer is never paid
Suggested fix: Pass the error on

Severity: Minor
File: src/tax.ts
Issue: The rate is written twice
";

fn findings(text: &str) -> Vec<Found> {
    read(text).unwrap().findings
}

fn of_json(value: Value) -> Contents {
    read(&value.to_string()).unwrap()
}

fn range(start: u32, end: u32) -> Option<LineRange> {
    Some(LineRange { start, end })
}

fn places(found: &[Found]) -> Vec<(Option<&str>, Option<LineRange>)> {
    found.iter().map(|it| (it.path.as_deref(), it.lines)).collect()
}

#[test]
fn labelled_lines_become_findings() {
    let found = findings(TWO);
    assert_eq!(places(&found), [(Some("src/till.ts"), range(12, 14)), (Some("src/tax.ts"), None)]);
    assert_eq!(found[0].title, "A refund that fails is reported as done");
    assert_eq!((found[0].severity, found[1].severity), (Some(Severity::Major), Some(Severity::Minor)));
    assert_eq!(found[0].category.as_deref(), Some("Silent-failure"));
    assert!(found[0].body.ends_with("never paid\n\n**Suggested fix:** Pass the error on"));
    assert_eq!((&found[0].change, &found[0].suggestion), (&None, &None));
}

#[test]
fn a_drifted_file_reads_like_a_clean_one() {
    for variant in [
        TWO.replace(": ", ":      "),
        TWO.replace('\n', "\n    "),
        TWO.replace('\n', "\n\n"),
        TWO.replace("\n\n", "\n"),
        TWO.replace("fails is", "fails\n   is"),
        TWO.replace("Severity:", "- **Severity:**").replace("File: src/tax.ts", "**FILE**: `src/tax.ts`"),
        TWO.replace("Serious", "🟠 serious").replace("## Findings", "# Review\n\nFine.\n\n## findings (2)"),
        TWO.replace("Severity: Serious", "### 🟠 Serious (1)").replace("Severity: Minor", "### Minor"),
        TWO.replace("## Findings", ""),
        TWO.replace("Serious", "\u{1b}[1;31mSerious\u{1b}[0m").replace(": ", ":\u{a0}"),
        TWO.replace(":12-14", "\nLines: 12–14"),
    ] {
        assert_eq!(findings(&variant), findings(TWO), "{variant}");
    }
}

#[test]
fn rejected_findings_stay_out_and_are_named() {
    let rejected = "## Filtered out (1)\n\nSeverity: Minor\nFile: a.ts:1\nIssue: Wrong\n";
    let contents = read(&format!("{TWO}\n{rejected}")).unwrap();
    assert_eq!(contents.findings, findings(TWO));
    assert_eq!(contents.notes, ["Left out what stands under “Filtered out (1)”."]);
    assert_eq!(findings(&format!("{TWO}\n{rejected}").replace("## ", "")), findings(TWO));
    assert_eq!(findings(&format!("## Findings (0)\n\nNone.\n\n{rejected}")), []);
    assert!(!findings(&format!("Round once.\n\n{rejected}"))[0].body.contains("Wrong"));
}

#[test]
fn code_and_nested_keys_are_no_labels() {
    let more = "Suggested fix: ```yaml\n## rates\nSeverity: 3\n```\nclass_completeness:\n  - file: a.ts\n    severity: low\n";
    let found = findings(&format!("{TWO}{more}"));
    assert_eq!(found.len(), 2);
    assert!(found[1].body.contains("```yaml\n## rates\nSeverity: 3\n```"), "{}", found[1].body);
    assert!(found[1].body.contains("  - file: a.ts\n    severity: low"));
}

#[test]
fn a_list_prefers_the_edited_body_and_leaves_skips_out() {
    let contents = of_json(json!({ "headSha": "a".repeat(40), "findings": [
        { "confidence": 92, "filePath": "a.ts", "startLine": 3, "endLine": 4, "title": "T", "body": "Old", "editedBody": "New" },
        { "Severity": "Important", "file_path": "b.ts", "start_line": "0", "title": "\u{1b}[32mU\0", "confidence": 0.4 },
        { "title": "V", "decision": "skip" },
    ]}));
    let [first, second] = &contents.findings[..] else { panic!("{contents:?}") };
    assert_eq!((first.body.as_str(), first.severity), ("New", Some(Severity::Critical)));
    assert_eq!(first.commit, Some(CommitId("a".repeat(40))));
    assert_eq!((second.severity, second.confidence), (Some(Severity::Major), Some(40)));
    assert_eq!(places(&contents.findings), [(Some("a.ts"), range(3, 4)), (Some("b.ts"), None)]);
    assert_eq!((second.title.as_str(), contents.notes.len()), ("U", 1));
}

#[test]
fn git_review_gives_current_notes_aimed_at_the_rebased_stack() {
    let (old, new) = ("a".repeat(40), "b".repeat(40));
    let record = |content: &str, historical: bool| {
        let comments = json!([{ "content": content, "path": "a.ts", "stored_line": "12", "side": "old" }]);
        let stack = json!({ "commits": [old], "tip": old, "subject": "Add a", "patchHash": "v2:1" });
        let review = json!({ "comments": comments, "sessionNotes": "Split this." });
        json!({ "historical": historical, "attempt": { "stack": stack, "review": review } })
    };
    let contents = of_json(json!({
        "command": "feedback",
        "view": { "branch": "totals", "stacks": [{ "commits": [new], "patchHash": "v2:1" }] },
        "feedback": [record("Done with.", true), record("Round once.", false)],
        "fileFeedback": [{ "review": { "comments": [{ "content": "Tidy up.", "path": "b.ts" }] } }],
    }));
    let [whole, line, file] = &contents.findings[..] else { panic!("{contents:?}") };
    assert_eq!(whole.body, "Split this.\n\nOn the whole of “Add a”.");
    assert_eq!((line.body.as_str(), line.lines, line.on_old_side), ("Round once.", range(12, 12), true));
    assert_eq!((&line.commit, &line.target), (&Some(CommitId(old.clone())), &Some(new.clone())));
    assert!(file.is_ordinary && !line.is_ordinary);
    assert_eq!(contents.notes, ["Left out 1 historical review."]);
    assert_eq!(of_json(json!({ "command": "feedback", "status": "idle" })).findings, []);
}

#[test]
fn a_tuicr_session_gives_comments_of_every_scope() {
    let contents = of_json(json!({
        "diff_source": "commit_range", "commit_range": ["a".repeat(40), "b".repeat(40)],
        "review_comments": [{ "content": "Add tests.", "comment_type": "none" }],
        "files": {
            "a.ts": { "content_hash": u64::MAX, "file_comments": [{ "content": "Rename it." }], "line_comments": {
                "12": [{ "content": "Round once.", "comment_type": "nit", "line_range": { "start": 10, "end": 12 } }],
            } },
            "Commit Message (aaaaaaa)": { "line_comments": { "1": [{ "content": "Say why." }] } },
        },
    }));
    let found = &contents.findings;
    assert_eq!(
        places(found),
        [(None, None), (None, None), (Some("a.ts"), None), (Some("a.ts"), range(10, 12))]
    );
    assert_eq!((&found[0].category, found[1].target.as_deref()), (&None, Some("aaaaaaa")));
    assert_eq!(
        (&found[3].commit, found[3].severity),
        (&Some(CommitId("b".repeat(40))), Some(Severity::Nitpick))
    );
}

#[test]
fn plain_text_is_cut_at_its_findings_and_loses_nothing() {
    let listed =
        findings("Two things.\n\n- src/a.ts:3: round once\n  and only once\n- `src/b.ts:7-8` - name this\n");
    assert_eq!(
        places(&listed),
        [(None, None), (Some("src/a.ts"), range(3, 3)), (Some("src/b.ts"), range(7, 8))]
    );
    assert_eq!(findings("a.ts:1\u{a0}-\u{a0}name this")[0].body, "name this");
    assert_eq!(listed[1].body, "round once\n  and only once");

    let report = findings("Mostly fine.\n\n## Issues\n\n1. **Leak** in `a.ts:3`\n2. **Race** in `b.ts:9`\n");
    assert_eq!(places(&report), [(Some("a.ts"), range(3, 3)), (Some("b.ts"), range(9, 9)), (None, None)]);
    assert!(report[2].body.contains("Mostly fine."));

    for whole in ["LGTM", "[nit] The name is odd.\n\nSo is the other."] {
        assert_eq!(findings(whole).iter().map(|it| it.body.as_str()).collect::<Vec<_>>(), [whole]);
    }
}

#[test]
fn what_cannot_be_read_names_the_cause() {
    for (text, cause) in [
        (" \n", "it is empty"),
        ("PK\0\0", "not text"),
        ("[\n{\"title\": \"a\"", "not valid JSON: EOF while parsing an object at line 2"),
        (r#"{"name": "app"}"#, "no list of findings"),
        (r#"[{"title": "a"}, {"filePath": "a"}]"#, "finding 2 has neither"),
        (r#"[{"title": "a", "startLine": "top"}]"#, "finding 1 has \"top\" for a line"),
        (r#"{"command": "feedback", "status": "error", "error": "no upstream"}"#, "no upstream"),
        (r#"{"entries": {"x": [{"path": "../a.json"}]}}"#, "no file inside"),
        (&"a.ts:1 x\n".repeat(1001), "more than 1000"),
        (&"Issue: x\nFile: a\n".repeat(1001), "more than 1000"),
    ] {
        assert!(read(text).unwrap_err().contains(cause), "{cause}");
    }
}

#[test]
fn only_code_for_those_lines_is_a_replacement() {
    let file = "function total(sum) {\n  log(sum);\n  return sum;\n}\n";
    let on = |line, text: &str| replacement(text, file, LineRange { start: line, end: line });
    let code = |lines: &[&str]| {
        Some(ProposedChange::Suggestions(vec![lines.iter().map(|it| it.to_string()).collect()]))
    };
    assert_eq!(on(3, "return sum - discount"), code(&["  return sum - discount"]));
    assert_eq!(on(3, "```js\n  return 0;\n```"), code(&["  return 0;"]));
    assert_eq!(on(2, "if (sum) {\n  trace(sum);\n}"), code(&["  if (sum) {", "    trace(sum);", "  }"]));
    assert_eq!(on(2, "check(sum);\n  trace(sum);"), code(&["  check(sum);", "  trace(sum);"]));
    for text in [
        "Subtract the discount first.",
        "Use `sum - discount`",
        "remove this",
        "trace(sum);\nreturn sum;",
        "if (sum) {",
        "// ...\ntrace(sum);",
        "Like so:\n```js\ntrace(sum);\n```",
    ] {
        assert_eq!(on(2, text), None, "{text}");
    }
    assert_eq!(on(9, "return 0;"), None);
}
