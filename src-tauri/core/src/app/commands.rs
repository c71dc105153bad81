//! The window's commands: each one once, with the workflow, view or service that answers it.

use super::dispatch::{commands, dispatcher};
use super::{round, select};
use crate::app::views::{board, check, code, conflict, diffs, history, inbox, insights, item, mcp, overview};
use crate::model::{FileDiff, ItemId, Problem, PullKey};
use crate::wire::*;
use crate::workflows::analysis::{criteria, items, suppressions};
use crate::workflows::decide::{self, bulk};
use crate::workflows::findings::import;
use crate::workflows::health::{cleaning, disk, doctor, logs};
use crate::workflows::merge::{self, waiting};
use crate::workflows::prepare::{accepting, directing, editing, moving, resolving, saving, taking, updating};
use crate::workflows::publish::checkout;
use crate::workflows::stacks::{branches, reviewing, status, undo, views};
use crate::workflows::sync::looked_for;
use crate::workflows::{settings, sync};

commands! {
    /// Answers when the sync ends. Its failures are in `State.sync`.
    sync::sync_now() -> ();
    /// For each account, from the cache.
    looked_for::looked_for() -> Vec<LookedFor>;
    /// Follows a pull request by URL or `owner/repo#7`.
    select::add_pull(AddPull) -> PullKey;
    /// Stops following an added, merged or closed pull request. Its decisions are kept.
    sync::remove_pull(OnPull) -> ();
    /// Adds the findings that the pull request or branch does not have yet.
    import::import_findings(ImportFindings) -> Imported;
    /// From the cache, at once, without the pull requests that the window has already.
    inbox::inbox_changes(KnownPulls) -> InboxChanges;
    /// The items whose text, path or author holds every word, by pull request.
    inbox::matches(Search) -> Vec<PullMatches>;
    /// From the cache, at once.
    item::item(OnItem) -> ItemView;
    /// Fetches the branch if it has to, so it can be slow.
    code::item_code(ShowCode) -> CodeView;
    /// A failing check's masked log, which is downloaded again if it is no longer on disk.
    check::check_log(OnItem) -> CheckLog;
    /// Runs the rules, then the repository's agent if it has one. Answers when both are done.
    items::analyze(Analyze) -> Analysed;
    /// The steps of the agent's last analysis or intent check.
    jobs.analysis_log(OnPull) -> Vec<crate::model::Step>;
    /// Stops the pull request's analyses and its intent check.
    jobs.cancel_analysis(OnPull) -> ();
    /// Fetches the branch if it has to.
    code::cited_code(CitedCode) -> Excerpt;
    /// The criteria as they were last read, at once.
    criteria::intent(OnPull) -> IntentView;
    /// Reads the criteria again, with the linked issues.
    criteria::read_intent(OnPull) -> IntentView;
    /// Reads them and has the agent check them. Its failure is in `Intent.problem`.
    criteria::check_intent(OnPull) -> IntentView;

    /// Decides the item and its duplicates, and prepares the round in the background.
    boards.decide(Decide) -> ();
    /// Takes back the decision on the item and its duplicates. The patch and drafts are kept.
    decide::undo(OnItem) -> ();
    decide::save_draft(SaveDraft) -> ();
    /// Changes how an item is published. Follow it with `preview`.
    decide::adjust(Adjust) -> ();
    /// Takes the item out of its group.
    decide::split(OnItem) -> ();
    /// Cuts a comment into points that are decided one by one.
    decide::split_into_points(OnItem) -> ItemId;
    /// Makes the points of a comment one item again.
    decide::rejoin_points(OnItem) -> ItemId;
    /// Moves my own comment or a set-aside item into the queue.
    decide::treat_as_feedback(OnItem) -> ();
    /// With no rule, proposes one. Answers with the current items that the rule matches.
    suppressions::try_suppression(TrySuppression) -> SuppressionTrial;
    suppressions::add_suppression(AddSuppression) -> ();
    suppressions::remove_suppression(RemoveSuppression) -> ();

    /// What the person's own agent proposes for the item. It fetches the branch if it has to.
    accepting::proposal(OnItem) -> Option<ProposalView>;
    /// Decides the proposal's items as it says. Fails with `preview_changed` unless the digest still holds.
    accepting::accept_proposal(AcceptProposal) -> ();
    accepting::dismiss_proposal(DismissProposal) -> ();
    mcp::mcp_setup() -> McpSetup;

    /// Every path at the head, with the pull request's commits.
    editing::browse(OnPull) -> Browse;
    /// The file with the round's earlier fixes and this item's own. A path that is not there is a new file.
    editing::read_file(ReadFile) -> EditorFile;
    /// The files in which the fix conflicts with today's branch. The editors show them with markers.
    editing::fix_conflicts(OnItem) -> Vec<String>;
    /// Stores the items' fix and decides Implement. True if it replaced another, which `Previous` brings back.
    saving::save_fix(SaveFix) -> bool;
    /// Adds an item for a change that no comment asked for.
    saving::add_change(AddChange) -> ItemId;
    /// Makes the item's fix a change on the pull request below. The item waits until that is pushed.
    moving::move_fix(OnItem) -> ParentFix;
    /// Reads the linked clone, so it can be slow. Absent where none is linked.
    taking::checkout_changes(OnPull) -> Option<CheckoutView>;
    /// Makes a work tree for the item and opens it in the person's editor.
    editing::open_work_tree(OnItem) -> WorkTree;
    /// Keeps guidance or an edited plan, for the next time that the agent works on the fix.
    directing::guide(Guide) -> ();
    /// Answers at once. The agent works in the background.
    directing::direct_agent(DirectAgent) -> ();
    directing::review_again(OnPull) -> ();

    /// Fetches the base, and adds the update to the round or takes it out. Absent unless the round has one now.
    updating::set_update(SetUpdate) -> Option<AddedUpdate>;
    /// Fetches both branches if it has to. `save_fix` stores a resolution.
    conflict::conflict(OnItem) -> ConflictView;
    /// Answers when the agent is done. The conflict still waits, for Implement to accept the resolution.
    resolving::resolve_with_agent(Guide) -> ();

    /// Prepares the round, with live log events, and shows what would go out.
    round::preview(Preview) -> RoundView;
    /// Changes the round as a whole. Follow it with `preview`.
    decide::adjust_round(AdjustRound) -> ();
    /// The one confirmation. Fails with `preview_changed` unless the fingerprint still holds.
    round::publish(Publish) -> RunView;
    /// Finishes an interrupted run, which was confirmed before.
    round::resume(OnPull) -> RunView;
    /// Stops the running check or publishing step.
    round::cancel(OnPull) -> ();
    /// Undoes every decision of the round that has not begun to go out.
    round::abort(OnPull) -> ();
    checkout::update_checkout(UpdateCheckout) -> CheckoutUpdate;
    /// The steps so far. `log` events go on from here.
    jobs.log(OnPull) -> Vec<crate::model::Step>;
    /// Newest first.
    history::history(Search) -> Vec<RunSummary>;
    history::run(OnRun) -> RunView;

    /// From the cache, at once.
    board::board() -> BoardView;
    /// Reads the pull request afresh, and shows each way in which it could be merged.
    merge::preview_merge(OnPull) -> MergeView;
    /// Fails with `preview_changed` unless the fingerprint still holds, and with `blocked` while a blocker stands.
    round::merge(ConfirmMerge) -> RunView;
    /// Keeps the merge until nothing blocks that head.
    merge::merge_when_ready(ConfirmMerge) -> ();
    /// Calls off the merge that waits, or dismisses the notice that it has lapsed.
    waiting::cancel_merge(OnPull) -> ();
    round::mark_ready(MarkReady) -> RunView;

    /// Follows the branch that is checked out there.
    branches::open_repository(OpenRepository) -> PullKey;
    branches::set_base(SetBase) -> ();
    views::branch_view(OnPull) -> BranchView;
    views::review_view(ShowReview) -> ReviewView;
    reviewing::start_review(StartReview) -> ();
    reviewing::edit_review(EditReview) -> ();
    /// Answers with the outcome, which an untouched review does not have.
    reviewing::finish_review(OnPull) -> Option<crate::model::StackState>;
    status::next_stack(NextStack) -> Next;
    status::approve_stacks(StackRange) -> ();
    /// Each approved stack of the range goes back to the state that it had before.
    status::withdraw_approval(StackRange) -> ();
    /// Puts a local branch back where it was before the last round.
    undo::undo_update(OnPull) -> ();

    settings::settings(OnRepo) -> SettingsView;
    settings::set_setting(SetSetting) -> ();
    /// Commands that suit the repository, for the person to confirm.
    settings::propose_checks(OnRepo) -> Option<CheckProposal>;

    /// Which agents are installed, and what they have used today.
    agents.agents() -> AgentsView;
    /// Starts the agent and has it answer once. It gets no repository's code.
    agents.test_agent(TestAgent) -> AgentTrial;
    /// What running agents want to be allowed, oldest first.
    agents.agent_requests() -> Vec<AgentRequest>;
    agents.answer_agent(AnswerAgent) -> ();

    /// Refuses what `set_setting` would refuse, and saves nothing.
    settings::try_setting(SetSetting) -> SettingTrial;
    /// The repositories that have settings of their own.
    settings::configured_repos() -> Vec<String>;
    /// The analysis files that are still in an earlier folder.
    boards.left_behind() -> Option<LeftBehind>;
    boards.settle_left_behind(SettleLeftBehind) -> ();
    suppressions::add_private_rule(PrivateRule) -> ();
    /// As the last sync or check left them, at once.
    accounts.account_states() -> Vec<AccountHealth>;
    /// Asks the keyring and the host again, and syncs if they answer.
    sync::recheck_account(OnHost) -> ();
    /// Asks every host and starts git, so it can be slow.
    doctor::diagnose() -> Diagnosis;
    /// Writes the report and the log into one file, and answers with its path.
    logs::save_report(SaveReport) -> String;
    /// Reads the size of every file, so it can be slow.
    disk::disk_use() -> DiskUse;
    /// With a repository, also removes a clone that its open pull requests would fetch again.
    cleaning::clean(OnRepo) -> Cleaned;

    /// What is still in the stash of a linked clone, until it is restored or dropped.
    checkout::stashed_work() -> Vec<StashedWork>;
    /// Applies it, with markers where it conflicts, and says what happened.
    checkout::restore_stash(RestoreStash) -> String;

    /// What deciding these items together would do. It changes nothing.
    bulk::plan_decisions(PlanDecisions) -> Vec<PlannedDecision>;
    /// Decides each item and its duplicates. One that fails does not stop the others.
    bulk::decide_many(DecideMany) -> DecidedMany;
    /// What this decision would replace, for `restore_decisions`. It changes nothing.
    bulk::replaced_by(Decide) -> Vec<Replaced>;
    /// Puts back what `decide_many` replaced, and answers with the items where it could not.
    bulk::restore_decisions(RestoreDecisions) -> Vec<ItemFailure>;
    /// Finds what a URL or `owner/repo#7` names, fetching and following the pull request if need be.
    select::locate(AddPull) -> Located;

    /// From what is on this machine, at once.
    overview::overview(OnPull) -> OverviewView;
    /// Asks the forge for the status, and fetches the branch if it has to. Answers with what failed.
    overview::read_overview(ReadOverview) -> Vec<Problem>;
    /// Reads every analysis file, so it can be slow.
    insights::insights(ShowInsights) -> InsightsView;
    /// What a commit in Redress's clone changes.
    diffs::commit_diff(OnCommit) -> Vec<FileDiff>;
    /// All that differs between two commits in Redress's clone.
    diffs::range_diff(CommitRange) -> Vec<FileDiff>;
    /// What the pull request changes around an item's lines.
    diffs::pull_diff(ShowCode) -> FileDiff;
    /// A file as a change leaves it, for the lines between the hunks.
    diffs::diff_lines(ReadLines) -> Vec<String>;
}
