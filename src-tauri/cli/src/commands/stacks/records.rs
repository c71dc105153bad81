//! The JSON of `redress stacks`, whose records are git-review's.

use redress_core::app::BranchStatus;
use redress_core::model::{Attempt, MESSAGE_PATH, Note, Stack};
use serde_json::{Value, json};

use crate::{Page, Report};

/// The envelope is not git-review's: its `command` is `subcommand` here, and its `status` is `outcome`.
pub fn report(page: Page, status: &BranchStatus, entries: &[&Stack], outcome: &str) -> Report {
    let entry = |stack: &&Stack| json!({ "status": status.reviews().state(stack), "stack": stack_json(status, stack) });
    let view = json!({
        "branch": status.branch().name, "target": status.range.target, "base": status.range.merge_base,
        "head": status.head, "stacks": Vec::from_iter(status.stacks.iter().map(|it| stack_json(status, it))),
    });
    let report = Report::new(page).with("outcome", outcome).with("view", view);
    let report = report.with("imported", Vec::from_iter(status.imported.iter().map(|it| &it.id)));
    report.with("entries", Vec::from_iter(entries.iter().map(entry))).with("active", active(status))
}

pub fn active(status: &BranchStatus) -> Vec<Value> {
    let of_stack = status.branch().active().filter(|attempt| attempt.stack().is_some());
    of_stack.iter().map(|attempt| attempt_json(status, attempt)).collect()
}

pub fn stack_json(status: &BranchStatus, stack: &Stack) -> Value {
    let key = if stack.commits.len() > 1 {
        format!("{}..{}", stack.original(), stack.tip)
    } else {
        stack.tip.to_string()
    };
    json!({
        "repo": status.branch().dir.to_string_lossy(), "commits": stack.commits, "base": stack.base,
        "tip": stack.tip, "subject": stack.subject, "key": key, "patchHash": stack.patch_hash,
        "changeId": stack.change_id, "amendCount": stack.amend_count,
    })
}

pub fn attempt_json(status: &BranchStatus, attempt: &Attempt) -> Value {
    json!({
        "id": attempt.id, "status": attempt.status, "startedAt": attempt.started_at,
        "stack": attempt.stack().map(|stack| stack_json(status, stack)), "review": review_json(attempt),
    })
}

pub fn review_json(attempt: &Attempt) -> Value {
    let comment = |note: &Note| {
        let location = match (&note.path, note.lines) {
            (None, _) => "review",
            (Some(_), None) => "file",
            (Some(_), Some(_)) => "line",
        };
        let message = attempt.stack().filter(|_| note.path.as_deref() == Some(MESSAGE_PATH));
        let message = message.map(|stack| format!("Commit Message ({})", stack.original().short()));
        json!({
            "id": attempt.item_id(note), "content": note.text, "location": location,
            "path": message.or_else(|| note.path.clone()), "line_range": note.lines,
            "stored_line": note.lines.map(|lines| lines.end.to_string()),
            "side": note.lines.map(|_| if note.on_old_side { "old" } else { "new" }),
        })
    };
    json!({
        "reviewed": attempt.reviewed.len(), "files": attempt.paths.len(),
        "complete": attempt.reviewed.len() == attempt.paths.len(), "comments": Vec::from_iter(attempt.written_notes().map(comment)),
    })
}
