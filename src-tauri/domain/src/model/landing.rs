//! The part of a Plan that takes a pull request towards its base branch.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::{CommitId, MergeMessage, MergeMethod, MergeState, Pull, PullState};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Landing {
    pub step: LandingStep,
    /// The head that was shown. No other is ever merged.
    pub head: CommitId,
    pub head_branch: String,
    pub base_branch: String,
    /// The person's pull requests that are stacked on this one, and get its base once it is merged.
    pub retargets: Vec<Retarget>,
    /// `Board::feedback_marks` when it was shown.
    pub feedback: BTreeSet<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum LandingStep {
    MarkReady,
    /// A rebase has no message.
    Merge {
        method: MergeMethod,
        message: Option<MergeMessage>,
    },
    /// The merge queue chooses the method and the message.
    Enqueue,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct Retarget {
    #[ts(type = "number")]
    pub number: u64,
    pub title: String,
}

impl Landing {
    pub fn method(&self) -> Option<MergeMethod> {
        match self.step {
            LandingStep::Merge { method, .. } => Some(method),
            LandingStep::MarkReady | LandingStep::Enqueue => None,
        }
    }

    /// Whether the forge shows the step as taken.
    pub fn has_arrived(&self, pull: &Pull) -> bool {
        let is_merged = pull.state == PullState::Merged && pull.head == self.head;
        match self.step {
            LandingStep::MarkReady => !pull.is_draft,
            LandingStep::Merge { .. } => is_merged,
            LandingStep::Enqueue => is_merged || pull.merge_state.as_ref().is_some_and(MergeState::is_queued),
        }
    }

    /// The step as an order, and as a report once it is done.
    pub fn words(&self) -> (String, String) {
        let what = format!("{} into {}", self.head.short(), self.base_branch);
        let (order, report, rest) = match (&self.step, self.method()) {
            (LandingStep::MarkReady, _) => ("Mark", "Marked", "ready for review".to_owned()),
            (_, None) => ("Queue", "Queued", format!("{} for {}", self.head.short(), self.base_branch)),
            (_, Some(MergeMethod::Merge)) => ("Merge", "Merged", what),
            (_, Some(MergeMethod::Squash)) => ("Squash and merge", "Squashed and merged", what),
            (_, Some(MergeMethod::Rebase)) => ("Rebase and merge", "Rebased and merged", what),
        };
        (format!("{order} {rest}"), format!("{report} {rest}"))
    }
}
