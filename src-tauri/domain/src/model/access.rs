//! What the forge will refuse on a pull request, so that a preview never promises it.

use serde::{Deserialize, Serialize};

use super::{Problem, Pull, Thread};

/// The default forbids nothing.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Access {
    /// The viewer's role in the repository that the pull request is in.
    pub role: Role,
    pub is_archived: bool,
    pub is_head_archived: bool,
    /// Only those who may write can comment on a locked conversation.
    pub is_locked: bool,
    pub has_no_issues: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Role {
    Read,
    /// May manage pull requests, but not push.
    Triage,
    #[default]
    Write,
}

/// Each method gives the reason why the forge would refuse, if it would.
impl Pull {
    /// Any write at all.
    pub fn refuses_writes(&self) -> Option<String> {
        self.access.is_archived.then(|| archived(&self.key.repo))
    }

    pub fn refuses_push(&self) -> Option<Problem> {
        let head = self.head_repo.as_ref()?;
        let archived = self.refuses_writes().or(self.access.is_head_archived.then(|| archived(&head.name)));
        if let Some(cause) = archived {
            return Some(Problem::blocked(cause, "Ask its owner to unarchive it."));
        }
        (!head.can_push).then(|| {
            Problem::blocked(
                format!("You may not push to {}.", head.name),
                "Ask for write access, or sign in with a token that has it.",
            )
        })
    }

    /// A reply in the thread, or in the conversation if there is none.
    pub fn refuses_reply(&self, thread: Option<&Thread>) -> Option<String> {
        if self.access.is_locked && self.access.role != Role::Write {
            return Some(
                "The conversation is locked, so only people with write access can reply.".to_owned(),
            );
        }
        let is_closed_to_me = thread.is_some_and(|thread| !thread.can_reply);
        is_closed_to_me.then(|| "GitHub does not let your account or token reply in this thread.".to_owned())
    }

    pub fn refuses_issue(&self) -> Option<Problem> {
        self.access.has_no_issues.then(|| {
            Problem::blocked(
                format!("{} has issues turned off, so no follow-up issue can be filed.", self.key.repo),
                "Defer it without an issue.",
            )
        })
    }

    pub fn refuses_review_request(&self) -> Option<String> {
        let repo = &self.key.repo;
        (self.access.role == Role::Read).then(|| {
            format!(
                "Only people with triage or write access to {repo} can request a review, so ask in a comment."
            )
        })
    }
}

fn archived(repo: &str) -> String {
    format!("{repo} is archived, so it is read-only.")
}
