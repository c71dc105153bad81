//! CodeRabbit's review layouts.

use super::{Posted, check, fold, quoted, reading, summary};
use crate::model::ProposedChange;

const BOT: &str = "coderabbitai";

fn section(name: &str, file: &str, findings: &str) -> String {
    fold(name, &fold(file, findings))
}

#[test]
fn sections_give_findings_and_praise_and_tool_output_do_not() {
    let tools = fold("🧰 Tools", &fold("🪛 Lint (1.2)", "21-21: Unused name"));
    let nitpicks = format!(
        "`3-4`: **Name the rate.**\n\nIt is a bare number.\n\n{tools}\n---\n\n`9`: **Drop the log.**"
    );
    let body = [
        "**Actionable comments posted: 4**\n".to_owned(),
        section("🧹 Nitpick comments (2)", "shop/__init__.py (2)", &nitpicks),
        section(
            "🟠 Major comments (1)",
            "src/tax.js-7-8 (1)",
            "`7-8`: _⚠️ Potential issue_ | _🟠 Major_\n\n**Round once.**",
        ),
        section(
            "🛑 Comments failed to post (1)",
            "Makefile (1)",
            "5-5: _🔴 Critical_\n\n**Quote the path.**",
        ),
        fold("📒 Files selected for processing (1)", "* `src/tax.js` (1 hunks)"),
        section("🔇 Additional comments (1)", "src/tax.js (1)", "`1-2`: **LGTM!**"),
    ];
    let read = check(
        BOT,
        &body.join("\n"),
        &[
            "shop/__init__.py:3-4 Nitpick Name the rate.",
            "shop/__init__.py:9-9 Nitpick Drop the log.",
            "src/tax.js:7-8 Major Round once.",
            "Makefile:5-5 Critical Quote the path.",
        ],
    );
    assert_eq!(read.parts[1].body, "`9`: **Drop the log.**");
    assert!(read.whole.set_aside.is_some() && read.whole.body.contains("LGTM!"));
}

#[test]
fn a_quoted_finding_loses_its_quote_marks_in_text_and_code() {
    let prompt = fold("🤖 Prompt for AI Agents", "```\nGuard the division.\n```");
    let finding = format!("`2-2`: **Guard it.**\n\n```diff\n-\ta / b\n+\tb > 0 ? a / b : 0\n```\n\n{prompt}");
    let body = quoted(&format!(
        "[!CAUTION]\n\n{}",
        section("⚠️ Outside diff range comments (1)", "a.js (1)", &finding)
    ));
    let part = &check(BOT, &body, &["a.js:2-2 - Guard it."]).parts[0];
    assert_eq!(part.body, finding.trim_end());
    assert_eq!(part.change, Some(ProposedChange::Diff("-\ta / b\n+\tb > 0 ? a / b : 0\n".into())));
    assert_eq!(part.agent_prompt.as_deref(), Some("Guard the division."));
}

#[test]
fn the_layout_with_pictures_and_a_fold_for_each_finding_is_read() {
    let icon = "<picture><img src=\"https://example.com/dot.svg\" alt=\"\"></picture>";
    let wrap = |text: &str| format!("<dl>\n<dd>\n\n{text}\n\n</dd>\n</dl>");
    let outside = fold(
        &format!("<strong>{icon} Minor</strong> · Close it. · <code>db.ts:4-6</code>"),
        &wrap("`src/db.ts:4-6`\n**🎯 Correctness** | **🟡 Minor** | **⚡ Quick win**\n\n**Close it.**"),
    );
    let nitpick = wrap(&format!("`8-9`: **{icon} Trivial** · **Style** · **Heavy lift**\n\n**Sort these.**"));
    let follow_up = wrap(
        "`1-2`: **Major** · **Security**\n\n**Escape it.**\n\n[Open](https://example.com/o/r/blob/abc/src/my%20page.ts#L1-L2)",
    );
    let body = [
        quoted(&format!("**⚠️ Outside diff range comments (1)**\n\n{outside}")),
        fold(&format!("{icon} Nitpick comments: 1"), &wrap(&fold("src/list.ts: 1", &nitpick))),
        format!("## Follow-up Comments\n\n{}", fold("Escape it.", &follow_up)),
    ];
    let expected = [
        "src/db.ts:4-6 Minor Close it.",
        "src/list.ts:8-9 Nitpick Sort these.",
        "src/my page.ts:1-2 Major Escape it.",
    ];
    assert_eq!(check(BOT, &body.join("\n"), &expected).parts[0].category.as_deref(), Some("Correctness"));
}

#[test]
fn a_section_with_a_new_name_is_known_by_its_shape() {
    check(
        BOT,
        &section("Worth a look (1)", "a.js (1)", "`1-1`: **Free the buffer.**"),
        &["a.js:1-1 - Free the buffer."],
    );
}

#[test]
fn a_broken_fence_swallows_no_finding() {
    for code in ["```diff\n ```sh\n-make\n+make all\n ```\n```", "```markdown\n```sh\nmake\n```\n```"] {
        let findings = format!("`1-3`: **Name the target.**\n\n{code}\n\n---\n\n`9-9`: **Fix the link.**");
        let body = section("Nitpick comments (2)", "README.md (2)", &findings);
        check(BOT, &body, &["README.md:1-3 Nitpick Name the target.", "README.md:9-9 Nitpick Fix the link."]);
    }
}

#[test]
fn what_falls_short_of_the_stated_count_waits_and_says_so() {
    let files = fold("a.js (1)", "`1-1`: **Known shape.**") + &fold("b.js (1)", "Near the top: a new shape.");
    let read = reading(BOT, Posted::Review, &fold("Nitpick comments (2)", &files));
    assert_eq!(summary(&read), ["a.js:1-1 Nitpick Known shape."]);
    assert_eq!(read.whole.note.as_deref(), Some("The review states 2 findings here, and Redress read 1."));
    assert_eq!(read.whole.set_aside, None);
    assert!(read.whole.body.contains("a new shape") && !read.whole.body.contains("Known shape"));
}

#[test]
fn a_path_outside_the_repository_is_no_place() {
    let read =
        reading(BOT, Posted::Review, &section("Nitpick comments (1)", "../../x.sh (1)", "`1-1`: **Edit.**"));
    assert_eq!(summary(&read), ["- Nitpick Edit."]);
}

#[test]
fn a_trailer_is_no_edit_and_new_wording_is() {
    let request = |body: &str| reading(BOT, Posted::Thread, body).whole.request_digest;
    let body = "_⚠️ Potential issue_\n\n**Round once.**\n\nIt drifts.\n\n<!-- id:1 -->";
    assert_eq!(request(body), request(&format!("{body}\n\n✅ Addressed in commit abc1234\n\n<!-- more -->")));
    assert_ne!(request(body), request(&body.replace("drifts", "overflows")));
}
