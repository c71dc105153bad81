//! What Redress reads from GitHub, by what it is for, and the fields that it can do without.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Feature {
    Feedback,
    Assigned,
    Details,
    CommentIds,
    CommentCounts,
    HiddenComments,
    FileComments,
    SignOff,
    AutoMerge,
    Approvals,
    Checks,
    CheckCounts,
    RequiredChecks,
    Workflows,
    Actions,
    Logs,
    Files,
    Merging,
    Queue,
    Rules,
    Distance,
    Stacks,
    Issues,
    Reactions,
}

/// A server may lack these and a token may be refused them. They go by name alone, on whichever type.
const OPTIONAL: [(&str, Feature); 24] = [
    ("fullDatabaseId", Feature::CommentIds),
    ("totalCommentsCount", Feature::CommentCounts),
    ("isMinimized", Feature::HiddenComments),
    ("minimizedReason", Feature::HiddenComments),
    ("subjectType", Feature::FileComments),
    ("webCommitSignoffRequired", Feature::SignOff),
    ("autoMergeRequest", Feature::AutoMerge),
    ("statusCheckRollup", Feature::Checks),
    ("checkRunCountsByState", Feature::CheckCounts),
    ("statusContextCountsByState", Feature::CheckCounts),
    ("isRequired", Feature::RequiredChecks),
    ("event", Feature::Workflows),
    ("resourcePath", Feature::Workflows),
    ("mergeable", Feature::Merging),
    ("mergeStateStatus", Feature::Merging),
    ("reviewDecision", Feature::Merging),
    ("isInMergeQueue", Feature::Queue),
    ("isMergeQueueEnabled", Feature::Queue),
    ("mergeQueue", Feature::Queue),
    ("mergeQueueEntry", Feature::Queue),
    ("rules", Feature::Rules),
    ("repositoryRuleset", Feature::Rules),
    ("refUpdateRule", Feature::Rules),
    ("compare", Feature::Distance),
];

pub type OptionalField = (&'static str, Feature);

pub fn optional(field: &str) -> Option<OptionalField> {
    OPTIONAL.iter().find(|(name, _)| *name == field).copied()
}

impl Feature {
    /// What a query asks for in the place of one of its fields. `__typename` keeps a selection from being empty.
    pub fn substitute(self) -> &'static str {
        if self == Self::CommentIds { "fullDatabaseId: databaseId" } else { "__typename" }
    }

    /// Its name, and what the person loses without it.
    pub fn words(self) -> (&'static str, &'static str) {
        match self {
            Self::Feedback => ("Pull requests", "Feedback cannot be synced or answered."),
            Self::Assigned => ("Assigned pull requests", "Those that are assigned to you are not found."),
            Self::Details => ("Forks and earlier commits", "A fix may have no branch to go to."),
            Self::CommentIds => ("Comment numbers", "Redress asks for an older field instead."),
            Self::CommentCounts => ("Comment counts", "A new comment may be noticed later."),
            Self::HiddenComments => ("Hidden comments", "A comment that was hidden is shown like any other."),
            Self::FileComments => ("Comments on files", "A comment on a whole file may be shown at a line."),
            Self::SignOff => ("Sign-off", "Redress cannot tell that a repository requires a sign-off."),
            Self::AutoMerge => ("Auto-merge", "You are not warned that auto-merge is on."),
            Self::Approvals => ("Approvals", "The overview cannot say who has approved."),
            Self::Checks => ("Checks", "Some checks are not seen, so they never count as passed."),
            Self::CheckCounts => ("Check counts", "A check's result can take five minutes to be noticed."),
            Self::RequiredChecks => ("Required checks", "A required check may be shown as optional."),
            Self::Workflows => ("Workflows", "A failed job may not be compared with the base branch."),
            Self::Actions => ("Workflow runs", "Job logs cannot be read, and re-runs cannot be followed."),
            Self::Logs => ("Job logs", "A failed job is shown without its cause."),
            Self::Files => ("Files", "A failure in a log is not linked to its file and line."),
            Self::Merging => ("Merging", "Redress cannot merge, and may not notice a conflict."),
            Self::Queue => ("Merge queue", "Where there is a merge queue, you may have to merge on GitHub."),
            Self::Rules => ("Branch rules", "Redress may not know which rule blocks a merge."),
            Self::Distance => ("Distance from the base", "How far a branch is behind is not shown."),
            Self::Stacks => {
                ("Stacked pull requests", "Publishing a rewritten branch and restacking can fail.")
            }
            Self::Issues => ("Issues", "Linked issues are not read, and follow-up issues cannot be opened."),
            Self::Reactions => ("Reactions", "A thumbs-up cannot be added."),
        }
    }

    /// What a fine-grained token needs for it. No such token can be given the check runs of a private repository.
    pub fn permission(self) -> Option<&'static str> {
        match self {
            Self::Checks | Self::CheckCounts | Self::RequiredChecks => None,
            Self::Workflows | Self::Actions | Self::Logs => Some("Actions: read"),
            Self::Files | Self::Distance => Some("Contents: read"),
            Self::Issues => Some("Issues: read"),
            _ => Some("Contents: read and Pull requests: read"),
        }
    }
}
