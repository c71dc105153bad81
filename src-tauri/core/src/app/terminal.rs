//! What the command line needs beyond the window's commands.

use std::path::{Path, PathBuf};

use serde_json::Value;

use super::dispatch::call;
use super::views::{board, listing};
use super::*;
use crate::model::{CommitId, Pull, PullKey, Viewer};
use crate::trace::OrLog;
use crate::wire::{
    Analysed, BoardRow, Imported, OnItem, OnPull, Propose, Refresh, Renew, RoundView, RunView, SignIn,
};
use crate::workflows::analysis::items;
use crate::workflows::decide::{self, triage};
use crate::workflows::findings::{approval, import};
use crate::workflows::health::cleaning;
use crate::workflows::prepare::{proposing, schedule, taking};
use crate::workflows::publish::run;
use crate::workflows::settings;
use crate::workflows::stacks::{branches, status};
use crate::workflows::sync::{self, Depth, Occasion, OnStored};

/// Gives `App` a method that hands its arguments to a function over the services, or to a service's method.
macro_rules! forward {
    ($(fn $([$async:ident])? $owner:ident $by:tt $name:ident($($argument:ident: $type:ty),*) -> $answer:ty;)*) => {
        impl App {
            $(pub $($async)? fn $name(&self, $($argument: $type),*) -> $answer {
                forward!(@call $($async)?; self, $owner $by $name($($argument),*))
            })*
        }
    };
    (@call async; $($call:tt)*) => { call!($($call)*).await };
    (@call ; $($call:tt)*) => { call!($($call)*) };
}

forward! {
    fn [async] accounts.check_accounts() -> Result<Vec<AccountStatus>>;
    fn [async] accounts.sign_in(request: SignIn) -> Result<Viewer>;
    fn [async] accounts.sign_out(host: &str) -> Result<()>;
    fn accounts.default_host() -> Result<String>;
    fn accounts.token_limits(host: &str) -> Option<&'static str>;
    fn boards.current_repo(typed: &str) -> Result<String>;
    fn boards.is_synced(key: &PullKey) -> Result<bool>;
    fn jobs.notices_and_remarks() -> Vec<Problem>;
    fn settings::setting(repo: Option<&str>, key: &str) -> Result<Value>;

    fn select::select(text: &str) -> Result<Selector>;
    fn select::select_as_typed(text: &str) -> Result<Selector>;
    fn [async] select::select_current(dir: &Path, ask: bool) -> Result<Selector>;
    fn [async] select::select_number(dir: &Path, number: u64) -> Result<Selector>;
    fn [async] sync::sync_pull(key: &PullKey) -> Result<Pull>;
    fn listing::list(selector: Option<&Selector>, all: bool) -> Result<Vec<ListedPull>>;
    fn [async] items::analyze_unasked(selector: &Selector) -> Result<Analysed>;
    fn [async] items::analyze_selected(selector: &Selector, renew: Renew) -> Result<Analysed>;

    fn [async] decide::undo_alone(request: OnItem) -> Result<()>;
    fn triage::undecided(selector: &Selector) -> Result<Vec<Undecided>>;
    fn triage::set_skipped(item: &OnItem, is_skipped: bool) -> Result<()>;
    fn triage::forget_skipped(key: &PullKey) -> Result<()>;
    fn [async] proposing::propose(request: Propose) -> Result<crate::wire::Receipt>;
    fn [async] taking::clone_at(key: &PullKey, dir: &Path) -> Option<PathBuf>;
    fn [async] taking::commit_named(key: &PullKey, text: &str, dir: &Path) -> Result<CommitId>;
    fn [async] schedule::finish_task(request: &OnItem) -> Result<()>;
    fn [async] round::finished_preview(selector: &Selector, refresh: Refresh) -> Result<RoundView>;
    fn [async] round::publish_selected(selector: &Selector, confirmed: &str) -> Result<RunView>;
    fn run::is_interrupted(key: &PullKey) -> Result<bool>;
    fn round::is_merge_interrupted(key: &PullKey) -> Result<bool>;
    fn [async] board::board_row(request: OnPull) -> Result<Option<BoardRow>>;

    fn [async] branches::open_branch(dir: &Path, base: Option<&str>) -> Result<PullKey>;
    fn [async] status::status_in(dir: &Path, base: Option<&str>) -> Result<BranchStatus>;
    fn jobs.is_reviewing(key: &PullKey) -> Result<bool>;
    fn [async] import::import(key: &PullKey, file: &FindingsFile) -> Result<Imported>;
    fn [async] approval::approval_loop(
        file: &FindingsFile, dir: &Path, pull: Option<&PullKey>, output: &Path, reset: bool
    ) -> Result<ApprovalLoop>;
}

impl App {
    /// With `is_quick`, an edited comment may show only some minutes later.
    pub async fn sync(&self, is_quick: bool, on_stored: OnStored<'_>) -> Result<Vec<Problem>> {
        let depth = if is_quick { Depth::Quick } else { Depth::Thorough };
        let synced = sync::sync(&self.services, Occasion::Asked(depth), on_stored).await;
        // Nobody asked for the tidying, so a failure only puts it off until tomorrow or `redress clean`.
        cleaning::tidy_when_due(&self.services).or_log();
        synced
    }

    /// Stops what is running, and leaves the agent's tasks to the next command.
    pub fn interrupt(&self, key: &PullKey) {
        self.services.jobs.cancel(key);
    }
}
