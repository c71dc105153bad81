//! Merging in the sample project, whose base branches ask for an approval and really take the commits.

use async_trait::async_trait;
use git2::{Commit, Error, Oid, Repository, Signature, Sort};
use jiff::Timestamp;

use super::history::{self, commit_id};
use super::state::State;
use super::{SAMPLE_HOST, Sample, VIEWER, damaged, status};
use crate::forge::{MergeDetails, Merging, PullReader};
use crate::model::{
    CommitId, MergeMessage, MergeMethod, MergeState, MergeVerdict, Mergeable, Parent, Problem, ProblemCode,
    Pull, PullState, Result, ReviewDecision, digest,
};

impl Sample {
    pub(super) fn merge_state(&self, pull: &Pull) -> Result<MergeState> {
        if pull.state != PullState::Open {
            return Ok(MergeState::unknown(pull, None));
        }
        let status = status::of(pull)?;
        let (base_tip, behind, _) = compare(pull).map_err(|error| damaged(error.message()))?;
        let mergeable = status.mergeable;
        let is_clean = mergeable == Mergeable::Clean && status.decision == Some(ReviewDecision::Approved);
        let is_parent = |other: &&Pull| {
            let is_below = other.key.repo == pull.key.repo && other.head_branch == pull.base_branch;
            is_below && other.state != PullState::Closed
        };
        let parent = |it: &Pull| Parent { number: it.key.number, is_merged: it.state == PullState::Merged };
        let state = MergeState {
            base_tip: Some(base_tip),
            mergeable,
            behind: Some(behind),
            verdict: if is_clean { MergeVerdict::Clean } else { MergeVerdict::Blocked },
            decision: status.decision,
            awaited_reviews: status.requested.len() as u32,
            parent: State::read(&self.dir)?.pulls.iter().find(is_parent).map(parent),
            required_approvals: 1,
            methods: vec![MergeMethod::Squash, MergeMethod::Merge, MergeMethod::Rebase],
            ..MergeState::unknown(pull, None)
        };
        Ok(MergeState { change_token: digest(&[&format!("{state:?}")], 16), ..state })
    }

    fn change_pull(&self, pull: &Pull, change: impl FnOnce(&mut Pull) -> Result<()>) -> Result<()> {
        State::update(&self.dir, |state| {
            let pull = state.pull_mut(&pull.id)?;
            history::refresh(pull)?;
            if pull.state == PullState::Open { change(pull) } else { Err(refused("It is no longer open.")) }
        })
    }
}

#[async_trait]
impl Merging for Sample {
    async fn merge_states(&self, pulls: &[Pull]) -> Result<Vec<MergeState>> {
        let mut states = Vec::new();
        for cached in pulls {
            states.push(self.merge_state(&self.pull(&cached.key).await?)?);
        }
        Ok(states)
    }

    async fn merge_details(&self, pull: &Pull) -> Result<MergeDetails> {
        let Pull { key, title, body, head_branch, .. } = self.pull(&pull.key).await?;
        Ok(MergeDetails {
            squash_message: MergeMessage {
                title: format!("{title} (#{})", key.number),
                body: body.trim().to_owned(),
            },
            merge_message: MergeMessage {
                title: format!("Merge pull request #{} from {head_branch}", key.number),
                body: title,
            },
            is_native_stack: false,
        })
    }

    async fn merge(
        &self,
        pull: &Pull,
        head: &CommitId,
        method: MergeMethod,
        message: Option<&MergeMessage>,
    ) -> Result<()> {
        self.change_pull(pull, |pull| {
            if pull.head != *head {
                return Err(refused("Its branch has moved."));
            }
            let message = message.map(|it| format!("{}\n\n{}", it.title, it.body)).unwrap_or_default();
            land(pull, method, &format!("{}\n", message.trim_end()))
                .map_err(|error| refused(error.message()))?;
            (pull.state, pull.closed_at) = (PullState::Merged, Some(Timestamp::now()));
            Ok(())
        })
    }

    async fn enqueue(&self, _: &Pull, _: &CommitId) -> Result<()> {
        Err(refused("It has no merge queue."))
    }

    async fn mark_ready(&self, pull: &Pull) -> Result<()> {
        self.change_pull(pull, |pull| {
            pull.is_draft = false;
            Ok(())
        })
    }

    async fn retarget(&self, pull: &Pull, base_branch: &str) -> Result<()> {
        self.change_pull(pull, |pull| {
            base_branch.clone_into(&mut pull.base_branch);
            Ok(())
        })
    }
}

fn ends<'a>(repo: &'a Repository, pull: &Pull) -> Result<(Commit<'a>, Commit<'a>), Error> {
    let base = repo.refname_to_id(&format!("refs/heads/{}", pull.base_branch))?;
    Ok((repo.find_commit(base)?, repo.find_commit(pull.head.as_str().parse()?)?))
}

/// The base's tip, how far the head is behind it, and whether the two conflict.
pub(super) fn compare(pull: &Pull) -> Result<(CommitId, u32, bool), Error> {
    let repo = Repository::open_bare(&pull.repo_url)?;
    let (base, head) = ends(&repo, pull)?;
    let (_, behind) = repo.graph_ahead_behind(head.id(), base.id())?;
    let has_conflicts = behind > 0 && repo.merge_commits(&base, &head, None)?.has_conflicts();
    Ok((commit_id(base.id()), behind as u32, has_conflicts))
}

/// An index with conflicts cannot be written, so a conflict fails this before the branch moves.
fn land(pull: &Pull, method: MergeMethod, message: &str) -> Result<(), Error> {
    let repo = Repository::open_bare(&pull.repo_url)?;
    let (base, head) = ends(&repo, pull)?;
    let me = Signature::now(VIEWER, &format!("{VIEWER}@{SAMPLE_HOST}"))?;
    let tree = repo.find_tree(repo.merge_commits(&base, &head, None)?.write_tree_to(&repo)?)?;
    let tip = match method {
        MergeMethod::Merge => repo.commit(None, &me, &me, message, &tree, &[&base, &head])?,
        MergeMethod::Squash => repo.commit(None, &me, &me, message, &tree, &[&base])?,
        MergeMethod::Rebase => replay(&repo, base.id(), head.id(), &me)?,
    };
    repo.reference(&format!("refs/heads/{}", pull.base_branch), tip, true, "").map(drop)
}

fn replay(repo: &Repository, base: Oid, head: Oid, committer: &Signature<'_>) -> Result<Oid, Error> {
    let mut walk = repo.revwalk()?;
    walk.set_sorting(Sort::TOPOLOGICAL | Sort::REVERSE)?;
    walk.push(head)?;
    walk.hide(base)?;
    let mut tip = base;
    for id in walk {
        let (commit, onto) = (repo.find_commit(id?)?, repo.find_commit(tip)?);
        if commit.parent_count() == 1 {
            let tree =
                repo.find_tree(repo.cherrypick_commit(&commit, &onto, 0, None)?.write_tree_to(repo)?)?;
            let message = String::from_utf8_lossy(commit.message_bytes());
            tip = repo.commit(None, &commit.author(), committer, &message, &tree, &[&onto])?;
        }
    }
    Ok(tip)
}

fn refused(reason: &str) -> Problem {
    let cause = format!("The sample project did not take that for this pull request. {reason}");
    Problem::new(ProblemCode::Refused, cause, "Sync, and look at the pull request again.")
}
