//! What a shell asks of the core.

use jiff::civil::Date;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::model::{Choice, CommitId, Decision, ItemId, Outcome, PullKey, Suppression};

#[derive(Deserialize, TS)]
pub struct SignIn {
    /// A name or a base URL.
    pub host: String,
    /// Absent to use the token of the person's `gh` login.
    pub token: Option<String>,
    /// Keeps the token until the app quits, for a desktop with no usable keyring.
    pub in_memory: bool,
}

#[derive(Deserialize, TS)]
pub struct SignOut {
    pub host: String,
}

#[derive(Deserialize, TS)]
pub struct AddPull {
    pub text: String,
}

#[derive(Deserialize, TS)]
pub struct OnPull {
    pub pull: PullKey,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct OnItem {
    pub pull: PullKey,
    pub id: ItemId,
}

#[derive(Deserialize, TS)]
pub struct OnRepo {
    /// `owner/name`, or absent for the global settings.
    pub repo: Option<String>,
}

#[derive(Deserialize, TS)]
pub struct OnRun {
    pub id: u32,
}

#[derive(Deserialize, TS)]
pub struct Search {
    pub text: String,
}

#[derive(Deserialize, TS)]
pub struct ShowCode {
    pub pull: PullKey,
    pub id: ItemId,
    /// Lines to show on each side of the commented ones.
    pub context: u32,
    /// The version of the fix's diff that the caller holds, which is then not sent again.
    #[ts(optional)]
    pub known_diff: Option<String>,
}

#[derive(Deserialize, TS)]
pub struct Analyze {
    pub pull: PullKey,
    /// Absent for every waiting item.
    pub ids: Option<Vec<ItemId>>,
    pub renew: Renew,
}

/// Which of the undecided analyses that exist are made again.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Renew {
    Nothing,
    /// Those that Redress wrote, and that nobody has edited.
    Own,
    /// Another tool's too, to which the person has agreed.
    All,
}

#[derive(Deserialize, TS)]
#[ts(optional_fields)]
pub struct Decide {
    pub pull: PullKey,
    pub id: ItemId,
    pub outcome: Outcome,
    /// Absent to use the saved draft. A defer with no reply is silent.
    pub reply: Option<String>,
    /// The day on which a deferred item returns, as `2027-01-31`.
    #[ts(optional, type = "string")]
    pub until: Option<Date>,
    /// A defer files a follow-up issue.
    pub follow_up: Option<bool>,
    /// Whether to resolve the thread, whatever the settings say.
    pub resolve: Option<bool>,
    /// Done adds a 👍 to the comment.
    pub thumbs_up: Option<bool>,
    /// Leaves its duplicates as they are.
    pub alone: Option<bool>,
    /// The `Row::request` that the person read. If the reviewer has edited it since, nothing is decided.
    pub read: Option<String>,
}

impl Decide {
    /// For the item and its duplicates, with the saved draft as the reply.
    pub fn new(OnItem { pull, id }: OnItem, outcome: Outcome) -> Self {
        let (reply, until, follow_up, resolve, thumbs_up, alone, read) = Default::default();
        Self { pull, id, outcome, reply, until, follow_up, resolve, thumbs_up, alone, read }
    }
}

#[derive(Deserialize, TS)]
pub struct SaveDraft {
    pub pull: PullKey,
    pub id: ItemId,
    pub decision: Decision,
    /// Absent to go back to the generated text.
    pub text: Option<String>,
}

#[derive(Deserialize, TS)]
pub struct Adjust {
    pub pull: PullKey,
    pub id: ItemId,
    pub change: Adjustment,
}

#[derive(Deserialize, TS)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Adjustment {
    Choice {
        choice: Choice,
    },
    Resolve {
        resolve: bool,
    },
    /// For an item that is done.
    ThumbsUp {
        add: bool,
    },
    /// The follow-up issue's title and text. One that is absent stays, and a blank one is Redress's own again.
    Issue {
        title: Option<String>,
        body: Option<String>,
    },
    /// Absent to let Redress aim it.
    Target {
        commit: Option<CommitId>,
    },
    /// For an ordinary commit. Absent to use the fix's summary, or words of Redress's own.
    Subject {
        text: Option<String>,
    },
    /// Publishes the fix although its check failed.
    Anyway {
        /// That of the diff that was shown. A fix that has changed since stays held. Absent for today's.
        digest: Option<String>,
    },
    /// The person has seen the diff, so hooks and checks may run on it.
    Seen {
        /// That of the diff that was shown, since the agent can change a fix meanwhile.
        digest: String,
    },
}

#[derive(Deserialize, TS)]
pub struct TrySuppression {
    pub pull: PullKey,
    pub id: ItemId,
    pub rule: Option<Suppression>,
}

#[derive(Deserialize, TS)]
pub struct AddSuppression {
    pub pull: PullKey,
    pub rule: Suppression,
    /// Adds it to the repository's file as a commit of the round, instead of keeping it privately.
    pub shared: bool,
}

#[derive(Deserialize, TS)]
pub struct RemoveSuppression {
    pub repo: String,
    pub rule: Suppression,
}

#[derive(Deserialize, TS)]
pub struct ReadFile {
    pub pull: PullKey,
    pub id: ItemId,
    pub path: String,
}

#[derive(Deserialize, TS)]
#[ts(optional_fields)]
pub struct SaveFix {
    pub pull: PullKey,
    pub id: ItemId,
    pub fix: NewFix,
    /// More items that get this same fix.
    pub also: Option<Vec<ItemId>>,
    /// What the person did, in one line. Absent to keep the line of a fix that stays or is edited.
    pub summary: Option<String>,
    /// As `Decide::read`.
    pub read: Option<String>,
}

#[derive(Deserialize, TS)]
#[ts(optional_fields)]
pub struct AddChange {
    pub pull: PullKey,
    pub summary: Option<String>,
    /// Absent where the change is still to be made.
    pub fix: Option<NewFix>,
}

#[derive(Deserialize, TS)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum NewFix {
    /// What the item's thread suggested before its follow-up.
    EarlierSuggestion,
    /// The fix that the current one replaced.
    Previous,
    /// The reviewer's own proposal, in place of any earlier edit.
    Proposal,
    /// Files that are left out keep what the item's fix does to them now.
    Edit { files: Vec<EditedFile> },
    /// What changed in the work tree that `open_work_tree` made.
    WorkTree,
    /// The fix that this item has now.
    SameAs { item: ItemId },
    /// The item's fix joined with that one's, for both. Markers stand where they overlap, until it is edited.
    JoinedWith { item: ItemId },
    /// Changes in the person's clone. Those that the items' fixes took from it before stay.
    Checkout {
        /// Each `CheckoutHunk.id` to take. Absent for all.
        hunks: Option<Vec<String>>,
        /// Absent for the linked clone.
        #[ts(skip)]
        clone: Option<std::path::PathBuf>,
    },
    /// A unified diff.
    Patch { text: String },
    /// The patch of a proposal that the person has accepted, and the clone that it was read from.
    #[serde(skip)]
    Accepted { patch: crate::model::Patch, clone: Option<std::path::PathBuf> },
    /// A commit that the person pushed themselves.
    Pushed { commit: CommitId },
    /// A new message for one of the commits.
    Reword { commit: CommitId, message: String },
    /// For a conflict with the base. `version` is `ConflictView.version`, as it was shown.
    Resolve { way: super::Resolve, version: Option<String> },
}

#[derive(Deserialize, TS)]
pub struct EditedFile {
    pub path: String,
    /// `EditorFile.base`, as it came.
    pub base: String,
    /// Absent to delete the file.
    pub text: Option<String>,
}

#[derive(Deserialize, TS)]
pub struct Preview {
    pub pull: PullKey,
    pub refresh: Refresh,
}

#[derive(Clone, Copy, PartialEq, Eq, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Refresh {
    /// Uses what is cached. For after an adjustment.
    No,
    /// Reads the pull request and its branch first. For opening the preview.
    Remote,
    /// Also runs failed checks and hooks again.
    Retry,
}

#[derive(Deserialize, TS)]
pub struct AdjustRound {
    pub pull: PullKey,
    pub change: RoundAdjustment,
}

#[derive(Deserialize, TS)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum RoundAdjustment {
    Fold {
        fold: bool,
    },
    RequestReview {
        request: bool,
    },
    /// Whether the stacked pull request with this number moves onto the new head.
    Restack {
        #[ts(type = "number")]
        number: u64,
        restack: bool,
    },
    /// The same for all of them, until it is called with nothing.
    RestackAll {
        restack: Option<bool>,
    },
    /// The head moved: keep the fixes, replayed on it.
    Replay,
    /// The head moved: undo the fixes, so that their items are decided again on today's code.
    StartAfresh,
    /// Takes the new suppression rules out of the round.
    DropSuppressions,
    /// Lets a text that looks like a credential go out.
    Release {
        /// `LeftOut.digest`, which names that text and no other.
        digest: String,
    },
}

#[derive(Deserialize, TS)]
pub struct Publish {
    pub pull: PullKey,
    pub fingerprint: String,
}

#[derive(Deserialize, TS)]
pub struct UpdateCheckout {
    pub pull: PullKey,
    /// Stashes uncommitted work first, and restores it afterwards.
    pub stash: bool,
}

#[derive(Deserialize, TS)]
pub struct SetSetting {
    pub repo: Option<String>,
    /// A field of `Settings`.
    pub key: String,
    /// As typed on a command line; a list is JSON. Absent to inherit.
    pub value: Option<String>,
}
