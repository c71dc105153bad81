//! The wire between the core and the window: each command once, with its request and its answer.
//!
//! The dispatcher and the window's TypeScript are both generated from the list below and those of the areas.

#[macro_use]
mod commands;

mod agents;
mod analysis;
mod branch;
mod checkout;
mod desktop;
mod findings;
mod fixing;
mod health;
mod item;
mod overview;
mod requests;
mod round;
mod triage;
#[cfg(test)]
mod typescript;
mod views;

pub use agents::*;
pub use analysis::*;
pub use branch::*;
pub use checkout::*;
pub use desktop::*;
pub use findings::*;
pub use fixing::*;
pub use health::*;
pub use item::*;
pub use overview::*;
pub use requests::*;
pub use round::*;
pub use triage::*;
pub use views::*;

use serde_json::Value;

use super::Session;
use crate::model::{PullKey, Result};

macro_rules! areas {
    ($($area:ident),*) => {
        pub(super) async fn dispatch(session: &Session, name: &str, mut request: Value) -> Result<String> {
            $(if let Some(answer) = $area::run_command(session, name, &mut request).await? {
                return Ok(answer);
            })*
            let answer = run_command(session, name, &mut request).await?;
            answer.ok_or_else(|| commands::mismatch(format!("no command is called {name}")))
        }

        #[cfg(test)]
        fn describe(out: &mut typescript::Bindings) {
            describe_commands(out);
            $($area::describe_commands(out);)*
        }
    };
}

pub(super) use commands::mismatch;

areas!(checkout, desktop, health, overview, triage);

commands! {
    session.state() -> State;
    session.sign_in(SignIn) -> ();
    session.sign_out(SignOut) -> ();
    /// Switches to the sample project, making it if need be.
    session.open_sample() -> ();
    session.reset_sample() -> ();
    session.leave_sample() -> ();

    /// Answers when the sync ends. Its failures are in `State.sync`.
    app.sync_now() -> ();
    /// Follows a pull request by URL or `owner/repo#7`.
    app.add_pull(AddPull) -> PullKey;
    /// Stops following an added, merged or closed pull request. Its decisions are kept.
    app.remove_pull(OnPull) -> ();
    /// Adds the findings that the pull request or branch does not have yet.
    app.import_findings(ImportFindings) -> Imported;
    /// From the cache, at once.
    app.inbox() -> Inbox;
    /// As `inbox`, without the pull requests that the window has already.
    app.inbox_changes(KnownPulls) -> InboxChanges;
    /// The items whose text, path or author holds every word.
    app.search(Search) -> Vec<OnItem>;
    /// As `search`, by pull request.
    app.matches(Search) -> Vec<PullMatches>;
    /// From the cache, at once.
    app.item(OnItem) -> ItemView;
    /// Fetches the branch if it has to, so it can be slow.
    app.item_code(ShowCode) -> CodeView;
    /// Runs the rules, then the repository's agent if it has one. Answers when both are done.
    app.analyze(Analyze) -> Analysed;
    /// The steps of the agent's last analysis or intent check.
    app.analysis_log(OnPull) -> Vec<crate::model::Step>;
    /// Stops the pull request's analyses and its intent check.
    app.cancel_analysis(OnPull) -> ();
    /// Fetches the branch if it has to.
    app.cited_code(CitedCode) -> Excerpt;
    /// The criteria as they were last read, at once.
    app.intent(OnPull) -> IntentView;
    /// Reads the criteria again, with the linked issues.
    app.read_intent(OnPull) -> IntentView;
    /// Reads them and has the agent check them. Its failure is in `Intent.problem`.
    app.check_intent(OnPull) -> IntentView;

    /// Decides the item and its duplicates, and prepares the round in the background.
    app.decide(Decide) -> ();
    /// Takes back the decision on the item and its duplicates. The patch and drafts are kept.
    app.undo(OnItem) -> ();
    app.save_draft(SaveDraft) -> ();
    /// Changes how an item is published. Follow it with `preview`.
    app.adjust(Adjust) -> ();
    /// Takes the item out of its group.
    app.split(OnItem) -> ();
    /// Moves my own comment or a set-aside item into the queue.
    app.treat_as_feedback(OnItem) -> ();
    /// With no rule, proposes one. Answers with the current items that the rule matches.
    app.try_suppression(TrySuppression) -> SuppressionTrial;
    app.add_suppression(AddSuppression) -> ();
    app.remove_suppression(RemoveSuppression) -> ();

    /// Every path at the head, with the pull request's commits.
    app.browse(OnPull) -> Browse;
    /// The file with the round's earlier fixes and this item's own. A path that is not there is a new file.
    app.read_file(ReadFile) -> EditorFile;
    /// The files in which the fix conflicts with today's branch. The editors show them with markers.
    app.fix_conflicts(OnItem) -> Vec<String>;
    /// Stores the item's fix and decides Implement. True if it replaced another, which `Previous` brings back.
    app.save_fix(SaveFix) -> bool;
    /// Makes a work tree for the item and opens it in the person's editor.
    app.open_work_tree(OnItem) -> WorkTree;
    /// Keeps guidance or an edited plan, for the next time that the agent works on the fix.
    app.guide(Guide) -> ();
    /// Answers at once. The agent works in the background.
    app.direct_agent(DirectAgent) -> ();
    app.review_again(OnPull) -> ();

    /// Prepares the round, with live log events, and shows what would go out.
    app.preview(Preview) -> RoundView;
    /// Changes the round as a whole. Follow it with `preview`.
    app.adjust_round(AdjustRound) -> ();
    /// The one confirmation. Fails with `preview_changed` unless the fingerprint still holds.
    app.publish(Publish) -> RunView;
    /// Finishes an interrupted run, which was confirmed before.
    app.resume(OnPull) -> RunView;
    /// Stops the running check or publishing step.
    app.cancel(OnPull) -> ();
    /// Undoes every decision of the round that has not begun to go out.
    app.abort(OnPull) -> ();
    app.update_checkout(UpdateCheckout) -> CheckoutUpdate;
    /// The steps so far. `log` events go on from here.
    app.log(OnPull) -> Vec<crate::model::Step>;
    /// Newest first.
    app.history(Search) -> Vec<RunSummary>;
    app.run(OnRun) -> RunView;

    /// Follows the branch that is checked out there.
    app.open_repository(OpenRepository) -> PullKey;
    app.set_base(SetBase) -> ();
    app.branch_view(OnPull) -> BranchView;
    app.review_view(ShowReview) -> ReviewView;
    app.start_review(StartReview) -> ();
    app.edit_review(EditReview) -> ();
    /// Answers with the outcome, which an untouched review does not have.
    app.finish_review(OnPull) -> Option<crate::model::StackState>;
    app.next_stack(NextStack) -> Next;
    app.approve_stacks(StackRange) -> ();
    /// Puts a local branch back where it was before the last round.
    app.undo_update(OnPull) -> ();

    app.settings(OnRepo) -> SettingsView;
    app.set_setting(SetSetting) -> ();
    /// Commands that suit the repository, for the person to confirm.
    app.propose_checks(OnRepo) -> Option<CheckProposal>;

    /// Which agents are installed, and what they have used today.
    app.agents() -> AgentsView;
    /// Starts the agent and has it answer once. It gets no repository's code.
    app.test_agent(TestAgent) -> AgentTrial;
    /// What running agents want to be allowed, oldest first.
    app.agent_requests() -> Vec<AgentRequest>;
    app.answer_agent(AnswerAgent) -> ();
}
