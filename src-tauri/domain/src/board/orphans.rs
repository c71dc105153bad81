//! Analysis files that match no item of the cache, shown from what they say themselves.

use crate::model::{
    AnalysisFile, Author, Comment, Feedback, FeedbackKind, ItemId, LineRange, Place, Pull, PullKey, Standing,
    Timestamp,
};
use crate::rules::queue::id_of;

pub fn unsynced(key: &PullKey) -> Pull {
    let url = format!("https://{}/{}/pull/{}", key.host, key.repo, key.number);
    Pull { key: key.clone(), title: "Not synced yet".to_owned(), url, ..Pull::default() }
}

/// `synced_at` is absent for a pull request that is not cached, and holds the last full sync otherwise.
/// `has_work` says that a fix or a draft is kept under the file's id.
pub fn feedback_of(
    file: &AnalysisFile,
    pull: &Pull,
    synced_at: Option<Option<Timestamp>>,
    has_work: bool,
) -> Option<Feedback> {
    let id = file.id.clone();
    let Ok(analysis) = &file.content else {
        return Some(Feedback { title: format!("{id}.md cannot be read"), id, ..Feedback::default() });
    };
    let is_unpublished = analysis.decided.is_some() && analysis.executed_at.is_none();
    let mut feedback = Feedback {
        kind: analysis.kind.unwrap_or_default(),
        author: analysis.author.clone().map(Author::named).unwrap_or_default(),
        title: analysis.title.clone().unwrap_or_else(|| id.to_string()),
        body: analysis.comment.clone().unwrap_or_default(),
        url: analysis.url.clone().filter(|url| url.starts_with("http")).unwrap_or_else(|| pull.url.clone()),
        created_at: analysis.created_at.unwrap_or_default(),
        // An item's id is its kind, its comment's number, and for a finding in a body a digest.
        comment: id.as_str().split('-').nth(1).map(str::to_owned),
        place: analysis.location.as_deref().map(place),
        id,
        ..Feedback::default()
    };
    let Some(synced_at) = synced_at else { return Some(feedback) };
    match match_of(&file.id, pull) {
        // Another tool decided a body as a whole where we see several findings, or none.
        Match::Body(kind, comment) if is_unpublished => {
            feedback.kind = kind;
            feedback.author = comment.author.clone();
            feedback.body.clone_from(&comment.body);
            feedback.url.clone_from(&comment.url);
        }
        // The point stays in sight for its decision, and after Undo for its fix or its draft.
        Match::Reworded if is_unpublished || has_work && analysis.decided.is_none() => {
            let note = "The reviewer has edited this point out of their comment, or reworded it.";
            feedback.reading_note = Some(note.to_owned());
            if !is_unpublished {
                feedback.standing = Standing::SetAside(note.to_owned());
            }
        }
        Match::Body(..) | Match::Superseded | Match::Reworded => return None,
        Match::Unknown if analysis.executed_at.is_some() => return None,
        Match::Unknown => {
            let is_newer = synced_at.is_none() || analysis.created_at.max(analysis.analyzed_at) > synced_at;
            if !is_newer {
                feedback.standing =
                    Standing::SetAside("The comment is no longer on the pull request.".to_owned());
            }
        }
    }
    Some(feedback)
}

pub enum Match<'a> {
    Body(FeedbackKind, &'a Comment),
    /// An earlier comment of a thread, or a finding that its body no longer holds.
    Superseded,
    /// A point that a person's comment no longer holds since they edited it.
    Reworded,
    Unknown,
}

pub fn match_of<'a>(id: &ItemId, pull: &'a Pull) -> Match<'a> {
    let reviews = pull.reviews.iter().map(|review| (FeedbackKind::Review, &review.comment));
    let conversation = pull.comments.iter().map(|comment| (FeedbackKind::IssueComment, comment));
    let threads = pull.thread_comments().map(|comment| (FeedbackKind::ReviewComment, comment));
    for (kind, comment) in reviews.chain(conversation).chain(threads) {
        match id.as_str().strip_prefix(id_of(kind, comment).as_str()) {
            Some("") if kind != FeedbackKind::ReviewComment => return Match::Body(kind, comment),
            Some(rest) if rest.starts_with('-') && !comment.author.is_bot && comment.edited_at.is_some() => {
                return Match::Reworded;
            }
            Some(rest) if rest.is_empty() || rest.starts_with('-') => return Match::Superseded,
            Some(_) | None => {}
        }
    }
    Match::Unknown
}

/// `src/cart.ts:12`, with or without the line.
fn place(location: &str) -> Place {
    let split = location.rsplit_once(':');
    let split = split.and_then(|(path, lines)| Some((path, lines.split('-').next()?.parse().ok()?)));
    let (path, line) = split.unwrap_or((location, 0));
    let original_lines = (line > 0).then_some(LineRange { start: line, end: line });
    Place { path: path.to_owned(), original_lines, ..Place::default() }
}
