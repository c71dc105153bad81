//! One item of the board: its feedback, analysis file and work, and the view that follows from them.

use std::sync::Arc;

use jiff::civil::Date;

use super::{Inputs, ResolvedFix};
use crate::model::{
    Analysis, AnalysisFile, Choice, Classification, CommitId, Decided, Decision, Feedback, ItemId, Nitpicks,
    Outcome, Patch, Point, Problem, ProposedChange, PublishedWork, Recommendation, SUGGESTION_APPLIES,
    Severity, Source, Standing, Timestamp, Work, digest,
};
use crate::rules::queue;
use crate::wire::{Advice, View};

pub struct Item {
    pub feedback: Arc<Feedback>,
    pub file: Option<AnalysisFile>,
    pub work: Work,
    /// The decision that holds now.
    pub decided: Option<Decided>,
    pub executed_at: Option<Timestamp>,
    /// A decision on this point that no longer holds, with what ended it.
    pub earlier: Option<(Decided, &'static str)>,
    /// That decision had something to send, and was not published.
    pub is_earlier_unsent: bool,
    /// The reviewer wrote again or edited before an earlier decision was published.
    pub was_overtaken: bool,
    pub view: View,
    pub in_round: bool,
    pub set_aside: Option<String>,
    pub lead: Option<ItemId>,
    pub duplicates: Vec<ItemId>,
    pub check: Option<Box<super::CheckItem>>,
}

impl Item {
    pub fn new(
        feedback: Arc<Feedback>,
        file: Option<AnalysisFile>,
        earlier: Option<&Analysis>,
        inputs: &Inputs,
    ) -> Self {
        let Inputs { work, settings, today, .. } = inputs;
        let analysis = file.as_ref().and_then(|file| file.content.as_ref().ok());
        let mut decided = analysis.and_then(|analysis| analysis.decided.clone());
        let when = if feedback.thread.is_some() { "earlier in this thread" } else { "in an earlier review" };
        let is_unsent = |file: &Analysis| {
            file.executed_at.is_none()
                && file
                    .decided
                    .as_ref()
                    .is_some_and(|it| !matches!(it.outcome, Outcome::Defer | Outcome::Done))
        };
        let mut is_earlier_unsent = earlier.is_some_and(is_unsent);
        let mut earlier = earlier.and_then(|earlier| Some((earlier.decided.clone()?, when)));
        let expiry = analysis.and_then(|analysis| expiry(analysis, &feedback, *today));
        if let Some(when) = expiry {
            is_earlier_unsent = analysis.is_some_and(is_unsent);
            earlier = decided.take().map(|decided| (decided, when));
        }
        let was_overtaken = is_earlier_unsent && (feedback.thread.is_some() || expiry.is_some());
        let executed_at = analysis.and_then(|analysis| analysis.executed_at).filter(|_| decided.is_some());
        let in_round = executed_at.is_none()
            && decided.as_ref().is_some_and(|decided| is_unpublished(decided, &feedback));

        let is_hidden = settings.nitpicks == Nitpicks::Hide
            && feedback.author.is_bot
            && feedback.severity == Some(Severity::Nitpick)
            && !work.marks.as_feedback.contains(&feedback.id);
        let set_aside = match &feedback.standing {
            _ if decided.is_some()
                || feedback.point.is_some() && work.marks.as_feedback.contains(&feedback.id) =>
            {
                None
            }
            Standing::SetAside(reason) => Some(reason.clone()),
            Standing::Mine => Some("You wrote this yourself.".to_owned()),
            Standing::Waiting if is_hidden => Some("A nitpick, which your settings hide.".to_owned()),
            Standing::Waiting | Standing::Replied | Standing::Resolved => None,
        };
        let view = match (decided.as_ref().map(|decided| decided.outcome), &feedback.standing) {
            _ if set_aside.is_some() => View::SetAside,
            (Some(outcome), _) if in_round && outcome != Outcome::Defer => View::Decided,
            (_, Standing::Resolved) | (Some(Outcome::Answer | Outcome::Done), _) => View::Done,
            (Some(Outcome::Defer), _) => View::Deferred,
            (Some(Outcome::Ask), _) => View::Replied,
            (None, Standing::Replied) if expiry.is_some() => View::Waiting,
            (_, Standing::Replied) if feedback.thread.is_some() || decided.is_none() => View::Replied,
            (Some(_), _) => View::Done,
            (None, _) => View::Waiting,
        };
        let mut work = work.items.get(work_key(&feedback)).cloned().unwrap_or_default();
        work.follow(&feedback.id);
        work.choice = work.choice.or(decided.as_ref().filter(|it| it.skips_reply).map(|_| Choice::Skip));
        let (lead, duplicates) = (None, Vec::new());
        Self {
            feedback,
            file,
            work,
            decided,
            executed_at,
            earlier,
            is_earlier_unsent,
            was_overtaken,
            view,
            in_round,
            set_aside,
            lead,
            duplicates,
            check: None,
        }
    }

    pub fn id(&self) -> &ItemId {
        &self.feedback.id
    }

    pub fn work_key(&self) -> &str {
        work_key(&self.feedback)
    }

    /// What a decision that is made now records as `Decided::request`.
    pub fn request(&self) -> String {
        let digest = &self.feedback.request_digest;
        let Some(check) = &self.check else { return digest.clone() };
        let cause = &check.failed.cause;
        format!("{digest} {} {}", cause.id, cause.job.map_or(1, |job| job.attempt))
    }

    pub fn decision(&self) -> Option<Decision> {
        self.decided.as_ref().map(Decided::decision)
    }

    pub fn outcome(&self) -> Option<Outcome> {
        self.decided.as_ref().map(|decided| decided.outcome)
    }

    /// The commit in which an unfinished run has pushed this item's fix.
    pub fn pushed_commit(&self) -> Option<&CommitId> {
        self.work.sent.as_ref()?.commit.as_ref()
    }

    pub fn is_fix(&self) -> bool {
        self.in_round && self.decision() == Some(Decision::Implement) && !self.is_conflict()
    }

    /// It is declined because the branch has its fix already.
    pub fn is_already_fixed(&self) -> bool {
        self.decision() == Some(Decision::Decline) && self.advice() == Some(Advice::AlreadyFixed)
    }

    /// The item is known only from its analysis file.
    pub fn is_orphan(&self) -> bool {
        self.feedback.source == Source::AnalysisFile
    }

    pub fn analysis(&self) -> Option<&Analysis> {
        self.file.as_ref()?.content.as_ref().ok()
    }

    /// The reviewer has edited the request since it was analysed, so the advice is about something else.
    pub fn has_outdated_analysis(&self) -> bool {
        let Some(analysis) = self.analysis().filter(|_| !self.is_orphan()) else { return false };
        match (&analysis.judged, &analysis.comment) {
            // A file with no copy of the comment has only its time, and a bot's edit is most likely a trailer.
            (None, None) => {
                let is_later = analysis.analyzed_at.is_some_and(|at| self.feedback.edited_at > Some(at));
                is_later && !self.feedback.author.is_bot
            }
            (judged, quoted) => is_edited(&self.feedback, judged.as_deref(), quoted.as_deref()),
        }
    }

    pub fn broken(&self) -> Option<&Problem> {
        self.file.as_ref()?.content.as_ref().err()
    }

    pub fn advice(&self) -> Option<Advice> {
        self.check.as_ref().and_then(|check| check.advice).or_else(|| self.filed_advice())
    }

    fn filed_advice(&self) -> Option<Advice> {
        let analysis = self.analysis()?;
        let rule = analysis.rule.as_deref();
        Some(match (analysis.recommendation?, analysis.classification, rule) {
            (Recommendation::Implement, _, Some(SUGGESTION_APPLIES)) => Advice::Applies,
            (Recommendation::Implement, ..) => Advice::Implement,
            (Recommendation::Clarify, ..) => Advice::Ask,
            (Recommendation::NoAction, Some(Classification::Defer), _) => Advice::Defer,
            (Recommendation::NoAction, _, Some("already-fixed" | "R4")) => Advice::AlreadyFixed,
            (Recommendation::NoAction, _, Some("withdrawn")) => Advice::Done,
            (Recommendation::NoAction, Some(Classification::Dismiss), None) => Advice::AlreadyFixed,
            (Recommendation::NoAction | Recommendation::Reject, ..) => Advice::Decline,
        })
    }

    /// The reviewer's change, or else the one that another tool's analysis proposes.
    pub fn proposal(&self) -> Option<ProposedChange> {
        let foreign = self.analysis().filter(|analysis| !analysis.by_rules && !self.has_outdated_analysis());
        let from_analysis = || foreign?.suggested_diff.clone().map(ProposedChange::Diff);
        self.feedback.change.clone().or_else(from_analysis)
    }

    /// Whether its fix is `patch` as another tool proposed it, and the person has yet to say that they read it.
    pub fn is_unread_proposal(&self, patch: &Patch) -> bool {
        self.work.fix.is_none()
            && self.feedback.change.is_none()
            && self.work.seen != Some(ResolvedFix::Patch(patch.clone()).digest())
    }

    /// The analysis file stores this digest, so that a decision holds for no other proposal.
    pub fn proposal_digest(&self) -> String {
        digest(&[&serde_json::json!(self.proposal()).to_string()], 8)
    }

    /// The reply that was written from the fix and confirmed, where only the push has gone out.
    pub fn confirmed_reply(&self) -> Option<String> {
        let sent = self.work.sent.as_ref().filter(|sent| sent.outcome == Outcome::Implement)?;
        sent.reply
            .clone()
            .filter(|_| sent.spent == PublishedWork { fix: self.work.fix_digest(), draft: None })
    }

    /// Names the part of the answer that was written before the reviewer's last words, if one was. An older
    /// reply matters only beside a change that the reviewer proposes now, which it cannot have described.
    pub fn outdated_work(&self) -> Option<&'static str> {
        let is_older =
            |request: &Option<String>| request.as_ref().is_some_and(|it| *it != self.feedback.request_digest);
        match self.work.fix {
            Some(_) => is_older(&self.work.fix_for).then_some("made this fix"),
            None => is_older(&self.work.draft_for).then_some("wrote the reply to this fix"),
        }
    }

    /// A decision with no reply, issue or 👍 leaves no words behind, so it can be undone even after it was executed.
    pub fn is_silent(&self) -> bool {
        self.decided.as_ref().is_some_and(|it| it.is_wordless() && !it.follow_up && !it.thumbs_up)
            && self.outcome() != Some(Outcome::Rerun)
    }
}

/// Work follows its thread from one comment to the next, but each point has its own.
pub(super) fn work_key(feedback: &Feedback) -> &str {
    feedback
        .thread
        .as_ref()
        .filter(|_| feedback.point.is_none())
        .map_or(feedback.id.as_str(), |thread| thread.as_str())
}

/// Why the item's decision no longer holds, as words that complete "You declined this …".
fn expiry(analysis: &Analysis, feedback: &Feedback, today: Date) -> Option<&'static str> {
    let decided = analysis.decided.as_ref()?;
    // An abridged copy must not bring back what was carried out long ago.
    let quoted = analysis.comment.as_deref().filter(|_| analysis.executed_at.is_none());
    let is_edited = is_edited(feedback, decided.request_digest(), quoted);
    let is_due = decided.outcome.stays_open() && decided.until.is_some_and(|day| day <= today);
    let point = feedback.point.as_ref();
    let is_followed_up = point.is_some_and(Point::is_followed_up);
    let is_closed = analysis.executed_at.is_some() && !decided.outcome.stays_open();
    // A deferral outlasts a follow-up, unless it has something to send that was written before that.
    let has_no_more_to_say = analysis.executed_at.is_some() || decided.is_wordless() && !decided.follow_up;
    let stays_deferred = decided.outcome == Outcome::Defer
        && has_no_more_to_say
        && point.zip(decided.request.as_ref()).is_some_and(|(it, then)| it.former_requests.contains(then));
    match (is_edited && !stays_deferred, is_due) {
        (true, _) if is_followed_up => (!is_closed).then_some("before the reviewer wrote again"),
        (true, _) => Some("before the reviewer edited it"),
        (false, true) => Some("until a day that has come"),
        (false, false) => None,
    }
}

/// Another tool's decision is left alone where the thread has been answered or resolved since.
fn is_unpublished(decided: &Decided, feedback: &Feedback) -> bool {
    let is_ours = decided.request.is_some();
    match feedback.standing {
        Standing::Resolved => is_ours,
        Standing::Replied => is_ours || feedback.thread.is_none() || decided.at > feedback.answered_at,
        Standing::Waiting | Standing::SetAside(_) | Standing::Mine => true,
    }
}

/// Whether the request has changed since it had the digest `request`, or else the text `quoted`. Where a
/// file has neither, the sync that first sees an edit writes a digest into it.
fn is_edited(feedback: &Feedback, request: Option<&str>, quoted: Option<&str>) -> bool {
    match request.filter(|request| !request.is_empty()) {
        Some(request) => !feedback.request_digest.is_empty() && request != feedback.request_digest,
        None => quoted.is_some_and(|quoted| queue::differs_from_quote(feedback, quoted)),
    }
}
