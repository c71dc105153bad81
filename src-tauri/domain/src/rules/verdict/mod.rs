//! Verdicts that need no judgement. With no proof there is no verdict.

#[cfg(test)]
mod tests;

use crate::model::{
    Branch, Classification, CommitId, Confidence, Evidence, Feedback, History, Nitpicks, Patch,
    Recommendation, SUGGESTION_APPLIES, Severity, Suppression, Verdict, first_chars,
};
use crate::rules::code::{self, Anchor, Applied};
use crate::rules::reply::{COMMIT, file_name};

const MAX_QUOTE_LENGTH: usize = 200;

pub struct Context<'a> {
    pub branch: &'a Branch,
    pub history: &'a dyn History,
    pub suppressions: &'a [Suppression],
    pub nitpicks: Nitpicks,
}

/// Facts come before preferences: an item that is already fixed says so, even if it is also suppressed.
pub fn verdict(item: &Feedback, context: &Context) -> Option<Verdict> {
    if item.is_withdrawn {
        return Some(withdrawn(context));
    }
    let apply = |change| code::apply(item.place.as_ref(), change, context.branch, context.history);
    // After a follow-up, the thread's first suggestion is not all that is asked.
    let is_follow_up = item.is_follow_up();
    let is_inherited = is_follow_up && !item.body.contains("```") && !item.body.contains("~~~");
    let patch = match item.change.as_ref().map(apply) {
        Some(Applied::Already { commit }) if !is_follow_up => {
            return Some(already_fixed(item, commit, context));
        }
        Some(Applied::Patch(patch)) => Some(patch),
        Some(Applied::Already { .. } | Applied::Refused(_)) | None => None,
    };
    let gone = if is_follow_up || patch.is_some() { None } else { code_gone(item, context) };
    gone.or_else(|| suppressed(item, context))
        .or_else(|| nitpick(item, context))
        .or_else(|| Some(suggestion_applies(&patch.filter(|_| !is_inherited)?, is_follow_up, context)))
}

/// What the rules' verdicts have in common. Most of them dismiss the comment.
fn base_verdict(rule: &str, recommendation: Recommendation, context: &Context) -> Verdict {
    Verdict {
        classification: Classification::Dismiss,
        recommendation,
        confidence: Confidence::High,
        rule: rule.to_owned(),
        head: context.branch.head.clone(),
        analysis: String::new(),
        action: String::new(),
        reply: None,
        change: None,
        evidence: Vec::new(),
        judgement: None,
        plan: None,
        question: None,
    }
}

fn withdrawn(context: &Context) -> Verdict {
    Verdict {
        analysis: "The reviewer took this request back.".to_owned(),
        action: "Mark it as done. It needs no change and no reply.".to_owned(),
        ..base_verdict("withdrawn", Recommendation::NoAction, context)
    }
}

fn already_fixed(item: &Feedback, commit: Option<CommitId>, context: &Context) -> Verdict {
    let head = context.branch.head.short();
    let (analysis, reply) = match &commit {
        Some(commit) => (
            format!("The proposed change is already in the code. Commit {} brought it.", commit.short()),
            format!("Already fixed in {}, which makes the proposed change.", commit.short()),
        ),
        None => (
            "The proposed change is already in the code. No single commit could be named for it.".to_owned(),
            format!("Already fixed: the code at {head} has the proposed change."),
        ),
    };
    Verdict {
        analysis,
        action: "Decline it as already fixed.".to_owned(),
        reply: Some(reply),
        evidence: at_comment(item, "The commented place as it is now.", context),
        ..base_verdict("already-fixed", Recommendation::NoAction, context)
    }
}

fn code_gone(item: &Feedback, context: &Context) -> Option<Verdict> {
    let place = item.place.as_ref()?;
    let removal = code::removal(place, context.branch, context.history)?;
    let name = file_name(&place.path);
    let what = if removal.is_whole_file {
        format!("The file {name}")
    } else {
        format!("The commented code in {name}")
    };
    let when = match &removal.commit {
        Some(commit) => format!("in {}", commit.short()),
        None => format!("as of {}", context.branch.head.short()),
    };
    Some(Verdict {
        confidence: Confidence::Medium,
        analysis: format!(
            "{what} was deleted {when}, and none of the commented lines turns up in another changed file. \
             If it was rewritten elsewhere, the point may apply there."
        ),
        action: "Decline it, since the code is gone.".to_owned(),
        reply: Some(format!("{what} was removed {when}, so this no longer applies.")),
        evidence: at_comment(item, "The commented code stood next to this line.", context),
        ..base_verdict("code-gone", Recommendation::Reject, context)
    })
}

fn suppressed(item: &Feedback, context: &Context) -> Option<Verdict> {
    let rule = context.suppressions.iter().find(|rule| rule.matches(item))?;
    let (pattern, reason) = (plain(&rule.pattern), plain(&rule.reason));
    let mut analysis = format!("The suppression for \"{pattern}\" matches this comment.");
    let mut reply = "Not changed, because of a standing decision about feedback of this kind".to_owned();
    if reason.is_empty() {
        reply.push('.');
    } else {
        analysis += &format!(" Its reason: \"{reason}\"");
        reply += &format!(": \"{reason}\"");
    }
    if !item.author.is_bot {
        analysis +=
            "\n\nA person wrote this comment, and the match is only advice. Read it before you decline.";
    }
    Some(Verdict {
        confidence: if item.author.is_bot { Confidence::High } else { Confidence::Low },
        analysis,
        action: "Decline it with the suppression's reason.".to_owned(),
        reply: Some(reply),
        evidence: at_comment(item, "The commented place as it is now.", context),
        ..base_verdict("suppressed", Recommendation::Reject, context)
    })
}

fn nitpick(item: &Feedback, context: &Context) -> Option<Verdict> {
    let applies = context.nitpicks == Nitpicks::Decline
        && item.author.is_bot
        && item.severity == Some(Severity::Nitpick);
    applies.then(|| Verdict {
        confidence: Confidence::Medium,
        analysis: "The bot rates this a nitpick, and your settings recommend declining those. \
                   Its content was not judged."
            .to_owned(),
        action: "Decline it, unless it could cause a failure or a wrong result.".to_owned(),
        reply: Some("Not changed: this is marked as a nitpick, and the code stays as it is.".to_owned()),
        evidence: at_comment(item, "The commented place as it is now.", context),
        ..base_verdict("nitpick", Recommendation::Reject, context)
    })
}

fn suggestion_applies(patch: &Patch, is_follow_up: bool, context: &Context) -> Verdict {
    let mut analysis = "The proposed change applies cleanly to the current code. That proves only that it \
                        applies, not that it is right."
        .to_owned();
    if is_follow_up {
        analysis += " The thread has several comments, so check that it is still what the reviewer wants.";
    }
    Verdict {
        classification: Classification::Fix,

        confidence: Confidence::Low,

        analysis,
        action: "Read the change, and implement it if you agree.".to_owned(),

        change: Some(code::unified(patch)),
        // It has no reply, which is written from the final commit, and no evidence, since nothing was judged.
        ..base_verdict(SUGGESTION_APPLIES, Recommendation::Implement, context)
    }
}

fn at_comment(item: &Feedback, note: &str, context: &Context) -> Vec<Evidence> {
    let anchor = item.place.as_ref().map(|place| code::locate(place, context.branch, context.history));
    match anchor {
        Some(Anchor::At { path, lines: Some(lines) } | Anchor::Changed { path, near: lines }) => {
            cite(&path, lines.start..=lines.end, note, context).into_iter().collect()
        }
        _ => Vec::new(),
    }
}

/// The first of the lines that has text. All evidence is read here from the head, so it cannot be wrong.
fn cite(path: &str, lines: impl Iterator<Item = u32>, note: &str, context: &Context) -> Option<Evidence> {
    let blob = context.history.file(&context.branch.head, path).filter(|blob| blob.is_text_file())?;
    lines.take(10).find_map(|line| {
        let text = code::line_at(&blob, line)?.trim();
        let quote = first_chars(text, MAX_QUOTE_LENGTH);
        (!quote.is_empty()).then(|| Evidence { path: path.to_owned(), line, quote, note: note.to_owned() })
    })
}

/// A suppressions file can come from someone else's branch, so its text becomes one line that mentions
/// nobody, opens no tag and holds no placeholder.
fn plain(text: &str) -> String {
    let words = text.split(|c: char| c.is_whitespace() || c.is_control()).filter(|word| !word.is_empty());
    let line = words.collect::<Vec<_>>().join(" ");
    line.replace('@', "@\u{200b}").replace('<', "&lt;").replace("![", "!\\[").replace(COMMIT, "commit")
}
