//! Unpublished work: what Redress keeps beside the decisions in the analysis files.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use super::{
    AgentTask, AgentWork, Awaited, Branch, Built, CommitId, Decision, Finding, Intent, ItemId, ItemOverrides,
    Outcome, Patch, Problem, PublishedPush, RoundReview, Suppression, TreeId,
};

/// One item's work. It is keyed by the thread where there is one, so it follows a follow-up's new id.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Work {
    /// Fixes are applied in the order in which they were first decided.
    pub queued_at: Option<Timestamp>,
    /// Absent where the fix is the reviewer's own proposal.
    pub fix: Option<Fix>,
    /// The fixes that it replaced, oldest first.
    pub former_fixes: Vec<super::FormerFix>,
    /// The commit that the person chose for the fix to join.
    pub target: Option<CommitId>,
    /// The digest of the patch that the person publishes although its check failed.
    pub anyway: Option<String>,
    /// The digest of the patch that the person has seen, and lets hooks and checks run on.
    pub seen: Option<String>,
    pub work_tree: Option<OpenTree>,
    /// One for each `Outcome::draft`, so that a reason for declining never goes out as the reply to a fix.
    pub drafts: BTreeMap<Decision, String>,
    pub choice: Option<Choice>,
    /// Overrides the settings.
    pub resolve: Option<bool>,
    /// The person's own title and text for the follow-up issue.
    pub issue_title: Option<String>,
    pub issue_body: Option<String>,
    pub sent: Option<Sent>,
    pub agent: AgentWork,
    /// Its fix was pushed and the branch has since lost it, so it may be decided again.
    pub is_stranded: bool,
    /// The subject of its ordinary commit, in place of the summary.
    pub subject: Option<String>,
    /// What the person says that the fix does, in one line. It becomes the reply and the commit's text.
    pub summary: Option<String>,
    /// The `Feedback::request_digest` that the fix was made for, since a follow-up or an edit can ask for another.
    pub fix_for: Option<String>,
    /// The `Feedback::request_digest` that the Implement draft was written for.
    pub draft_for: Option<String>,
    /// The `Feedback::request_digest` that the person asked to have fixed, here and not through another tool.
    pub asked_for: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub accepted: Option<Box<super::Accepted>>,
}

impl Work {
    pub fn ask_for(&mut self, feedback: &super::Feedback) {
        self.asked_for = Some(feedback.request_digest.clone());
    }

    /// Moves the work to `item`, the thread's newest id, without what was published under an older id.
    pub fn follow(&mut self, item: &ItemId) {
        let Some(sent) = self.sent.take_if(|sent| &sent.item != item) else { return };
        let mut spent = sent.spent;
        spent.draft.take_if(|_| sent.reply_url.is_none());
        match (sent.outcome.draft(), sent.commit) {
            (Decision::Implement, Some(_)) => self.finish(Decision::Implement, &spent),
            (decision, _) => self.drop_draft(decision, &spent),
        }
    }

    /// Drops what went out with `decision`. Any other patch or draft stays for a later one.
    pub fn finish(&mut self, decision: Decision, spent: &PublishedWork) {
        self.drop_draft(decision, spent);
        let is_fixed = decision == Decision::Implement && spent.fix == self.fix_digest();
        let fix = self.fix.take().filter(|_| !is_fixed);
        let work_tree = self.work_tree.take().filter(|_| !is_fixed);
        let agent = if is_fixed { AgentWork::default() } else { std::mem::take(&mut self.agent) };
        let former_fixes = if is_fixed { Vec::new() } else { std::mem::take(&mut self.former_fixes) };
        let summary = self.summary.take().filter(|_| !is_fixed);
        let has_words = summary.is_some() || self.drafts.contains_key(&Decision::Implement);
        *self = Self {
            fix_for: self.fix_for.take().filter(|_| fix.is_some()),
            draft_for: self.draft_for.take().filter(|_| has_words),
            summary,
            fix,
            former_fixes,
            drafts: std::mem::take(&mut self.drafts),
            work_tree,
            agent,
            ..Self::default()
        };
    }

    /// Makes a change, and records that a new fix or a new reply to one was written for `request`.
    pub fn change_for(&mut self, request: &str, change: impl FnOnce(&mut Self)) {
        let draft = |work: &Self| {
            let typed = work.drafts.get(&Decision::Implement).filter(|it| !it.trim().is_empty());
            typed.or(work.summary.as_ref()).cloned()
        };
        let (old_fix, old_draft) = (self.fix.clone(), draft(self));
        change(self);
        let request = Some(request).filter(|request| !request.is_empty());
        if self.fix != old_fix {
            self.fix_for = self.fix.as_ref().and(request).map(str::to_owned);
        }
        if draft(self) != old_draft {
            self.draft_for = draft(self).and(request).map(str::to_owned);
        }
    }

    /// Whether the person or their agent has made a fix, or the agent has been asked to.
    pub fn has_own_fix(&self) -> bool {
        self.fix.is_some() || self.agent.task.as_ref().is_some_and(AgentTask::changes_code)
    }

    pub fn fix_digest(&self) -> Option<String> {
        self.fix.as_ref().map(Fix::digest)
    }

    fn drop_draft(&mut self, decision: Decision, spent: &PublishedWork) {
        self.drafts.retain(|own, text| *own != decision || spent.draft.as_deref() != Some(text.trim()));
    }
}

/// The part of an item's work that a Plan uses up. The person can go on working while a run is under way.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct PublishedWork {
    /// `Work::fix_digest`.
    pub fix: Option<String>,
    pub draft: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Fix {
    /// A patch that the person or their agent wrote.
    Edit { patch: Patch },
    /// A commit that is on the branch already.
    Pushed { commit: CommitId },
    /// A new message for one of the commits.
    Reword { commit: CommitId, message: String },
}

impl Fix {
    /// The `digest` of its JSON, which is hashed as it is written because it holds whole files.
    pub fn digest(&self) -> String {
        let mut hash = Sha256::new();
        serde_json::to_writer(&mut hash, self).expect("a fix is plain data, and a hash takes any bytes");
        hex::encode(&hash.finalize()[..8])
    }
}

/// A work tree that was opened in the person's own editor.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct OpenTree {
    pub path: PathBuf,
    /// The tree that its changes count from.
    pub from: TreeId,
    /// The work tree's patch when it was last saved as the fix. Any later difference is an unsaved edit.
    #[serde(default)]
    pub agreed: Option<Patch>,
    /// The conflict that it was opened on, as that was then.
    #[serde(default)]
    pub conflict: Option<super::Conflict>,
}

/// What the person said about a reply in the preview.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ts_rs::TS)]
#[serde(rename_all = "snake_case")]
pub enum Choice {
    Accept,
    Skip,
}

/// How far publishing got with an item that is not executed yet.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Sent {
    pub item: ItemId,
    #[serde(alias = "decision")]
    pub outcome: Outcome,
    pub spent: PublishedWork,
    pub commit: Option<CommitId>,
    pub issue_url: Option<String>,
    pub reply_url: Option<String>,
    /// The reply as it was confirmed, which is what a retry sends.
    pub reply: Option<String>,
}

/// The work on a pull request as a whole.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct PullWork {
    pub marks: ItemOverrides,
    pub items: BTreeMap<String, Work>,
    pub findings: Vec<Finding>,
    /// From the person's own agents, oldest first.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub proposals: Vec<super::Proposal>,
    /// What an unfinished `redress triage` has skipped.
    pub skipped: Vec<ItemId>,
    /// Present for a local branch.
    pub branch: Option<super::LocalBranch>,
    /// The person named it, so it stays although it is not among their own open pull requests.
    pub is_added: bool,
    /// The person took it out of the inbox.
    pub is_removed: bool,
    /// The round also folds the branch's fixups into their commits.
    pub fold: bool,
    pub request_review: bool,
    /// The round also brings in the base.
    pub update: Option<super::Update>,
    pub conflicts: Option<super::Conflicts>,
    /// Kept until the branch is updated, by whatever means, since a conflict that has gone can come back.
    pub resolutions: BTreeMap<ItemId, super::Resolution>,
    /// Present for a pull request that is or was stacked on another.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub built_on: Option<super::BuiltOn>,
    /// Whether the round restacks the pull request with this number, where the person has said so.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub restack: BTreeMap<u64, bool>,
    /// The same for all of them, for the length of one command.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub restack_all: Option<bool>,
    /// By number, the files with which the person restacks a pull request although its check fails.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub restack_anyway: BTreeMap<u64, String>,
    /// By the id of the change that each has become here.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub moved_fixes: BTreeMap<ItemId, super::MovedFix>,
    /// By the id of the item whose fix has been pushed to the parent.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub fixes_below: BTreeMap<ItemId, super::FixBelow>,
    /// Rules that the round adds to the repository's suppressions file.
    pub suppressions: Vec<Suppression>,
    /// The digests of texts that look like credentials, and that the person lets go out.
    pub released: BTreeSet<String>,
    /// The head that the person last saw the round's commits on.
    pub previewed_on: Option<CommitId>,
    /// Why the agent gave these items no verdict. Only the person starts their analysis again.
    pub failed_analyses: BTreeMap<ItemId, Problem>,
    pub intent: Intent,
    pub review: Option<RoundReview>,
    /// The commits that Redress has rewritten, each with the one that holds its change now.
    pub replaced: BTreeMap<CommitId, CommitId>,
    /// The last pushes that Redress made, newest first.
    pub pushes: Vec<PublishedPush>,
    /// For each check whose item was published, which failure that answered.
    pub awaited: BTreeMap<ItemId, Awaited>,
    /// The last fixes that came from the person's clone, oldest first. They outlast publishing, until it is updated.
    pub taken: Vec<TakenFix>,
    /// A confirmed merge that waits until nothing blocks it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub waiting_merge: Option<super::Landing>,
    /// Why the last one was called off, as a sentence.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub merge_lapse: Option<String>,
    /// Redress has pushed since it last updated the person's clone.
    pub is_clone_behind: bool,
}

/// A fix as it was read from a clone, so that a later edit there can be told from a change of the branch.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct TakenFix {
    pub clone: std::path::PathBuf,
    pub patch: Patch,
}

impl TakenFix {
    pub fn is_fix_of(&self, work: &Work) -> bool {
        matches!(&work.fix, Some(Fix::Edit { patch }) if *patch == self.patch)
    }
}

impl PullWork {
    pub fn note_taken(&mut self, taken: TakenFix) {
        // Each one holds whole files.
        const KEPT_TAKEN: usize = 20;
        self.taken.retain(|other| other.patch != taken.patch);
        self.taken.push(taken);
        self.taken.drain(..self.taken.len().saturating_sub(KEPT_TAKEN));
    }

    /// After an update of the clone, only the fixes that are still to be published matter.
    pub fn note_clone_updated(&mut self) {
        self.is_clone_behind = false;
        self.taken.retain(|taken| self.items.values().any(|work| taken.is_fix_of(work)));
    }

    pub fn note_push(&mut self, push: PublishedPush) {
        const KEPT_PUSHES: usize = 20;
        self.pushes.retain(|other| other.to != push.to);
        self.is_clone_behind = true;
        self.pushes.insert(0, push);
        self.pushes.truncate(KEPT_PUSHES);
    }

    /// Which of `pushes` the forge has yet to show, if it names `head`.
    pub fn unseen_push(&self, head: &CommitId) -> Option<usize> {
        self.pushes.iter().position(|push| !push.is_seen && push.from == *head)
    }

    /// The forge has named `head`. Answers whether that shows a push for the first time.
    pub fn note_head(&mut self, head: &CommitId) -> bool {
        // A forge that lags behind one push lags behind the later ones too.
        let unseen = self.unseen_push(head).map_or(0, |index| index + 1);
        let is_news = self.pushes.iter().skip(unseen).any(|push| !push.is_seen);
        self.pushes.iter_mut().skip(unseen).for_each(|push| push.is_seen = true);
        is_news
    }

    /// Records a rewrite, and leads the commits of earlier rewrites on to their newest successors.
    pub fn note_rewrite(&mut self, replaced: &BTreeMap<CommitId, CommitId>) {
        for successor in self.replaced.values_mut() {
            *successor = replaced.get(successor).unwrap_or(successor).clone();
        }
        self.replaced.extend(replaced.clone());
    }
}

/// A cache of the fetched branch and the built commits, so that the window opens at once and offline.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Prepared {
    pub branch: Option<Branch>,
    pub base: Option<super::Base>,
    /// The digest of all that `built` was made from.
    pub inputs: String,
    pub built: Option<Built>,
    /// `built` was checked while the remote's other branches could not be fetched.
    pub is_offline: bool,
}

impl Prepared {
    /// The forge can lag behind a push for minutes, so the fetched branch must not pass for current.
    pub fn outdate_branch(&mut self) {
        self.branch.iter_mut().for_each(|branch| branch.forge_head = CommitId::default());
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_fix_keeps_the_digest_that_stored_runs_know_it_by() {
        use crate::model::{Blob, FileEdit, digest};
        let edit = FileEdit { path: "é \"a\"".into(), before: None, after: Some(Blob::file("hello\n")) };
        for fix in
            [Fix::Edit { patch: vec![edit] }, Fix::Reword { commit: "abc".into(), message: "A\nb".into() }]
        {
            assert_eq!(fix.digest(), digest(&[&serde_json::json!(fix).to_string()], 16));
        }
    }

    #[test]
    fn a_push_is_unseen_only_until_the_forge_has_moved_past_it() {
        // The heads that the forge names after pushes from a to b and from b to c, and whether the last one lags.
        let cases = [
            ("a", true),
            ("b", true),
            ("c", false),
            ("ab", true),
            ("ca", false),
            ("cb", false),
            ("xb", false),
        ];
        for (heads, lags) in cases {
            let mut work = PullWork::default();
            for (from, to) in [("a", "b"), ("b", "c")] {
                work.note_push(PublishedPush {
                    from: from.into(),
                    to: to.into(),
                    fixes: Vec::new(),
                    is_seen: false,
                });
            }
            let heads = Vec::from_iter(heads.chars().map(|head| CommitId::from(head.to_string().as_str())));
            for head in &heads {
                work.note_head(head);
            }
            assert_eq!(work.unseen_push(heads.last().unwrap()).is_some(), lags, "{heads:?}");
        }
    }
}
