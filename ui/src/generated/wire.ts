// Generated from src-tauri/domain/src/wire by `make bindings`. Do not edit.

export type Commands = {
  state: { request: null; answer: State };
  sign_in: { request: SignIn; answer: null };
  sign_out: { request: SignOut; answer: null };
  /** Switches to the sample project, making it if need be. */
  open_sample: { request: null; answer: null };
  reset_sample: { request: null; answer: null };
  leave_sample: { request: null; answer: null };
  /** Where the last click on the tray or a notification leads, once. */
  take_destination: { request: TakeDestination; answer: Destination | null };
  /** Answers when the sync ends. Its failures are in `State.sync`. */
  sync_now: { request: null; answer: null };
  /** For each account, from the cache. */
  looked_for: { request: null; answer: Array<LookedFor> };
  /** Follows a pull request by URL or `owner/repo#7`. */
  add_pull: { request: AddPull; answer: PullKey };
  /** Stops following an added, merged or closed pull request. Its decisions are kept. */
  remove_pull: { request: OnPull; answer: null };
  /** Adds the findings that the pull request or branch does not have yet. */
  import_findings: { request: ImportFindings; answer: Imported };
  /** From the cache, at once, without the pull requests that the window has already. */
  inbox_changes: { request: KnownPulls; answer: InboxChanges };
  /** The items whose text, path or author holds every word, by pull request. */
  matches: { request: Search; answer: Array<PullMatches> };
  /** From the cache, at once. */
  item: { request: OnItem; answer: ItemView };
  /** Fetches the branch if it has to, so it can be slow. */
  item_code: { request: ShowCode; answer: CodeView };
  /** A failing check's masked log, which is downloaded again if it is no longer on disk. */
  check_log: { request: OnItem; answer: CheckLog };
  /** Runs the rules, then the repository's agent if it has one. Answers when both are done. */
  analyze: { request: Analyze; answer: Analysed };
  /** The steps of the agent's last analysis or intent check. */
  analysis_log: { request: OnPull; answer: Array<Step> };
  /** Stops the pull request's analyses and its intent check. */
  cancel_analysis: { request: OnPull; answer: null };
  /** Fetches the branch if it has to. */
  cited_code: { request: CitedCode; answer: Excerpt };
  /** The criteria as they were last read, at once. */
  intent: { request: OnPull; answer: IntentView };
  /** Reads the criteria again, with the linked issues. */
  read_intent: { request: OnPull; answer: IntentView };
  /** Reads them and has the agent check them. Its failure is in `Intent.problem`. */
  check_intent: { request: OnPull; answer: IntentView };
  /** Decides the item and its duplicates, and prepares the round in the background. */
  decide: { request: Decide; answer: null };
  /** Takes back the decision on the item and its duplicates. The patch and drafts are kept. */
  undo: { request: OnItem; answer: null };
  save_draft: { request: SaveDraft; answer: null };
  /** Changes how an item is published. Follow it with `preview`. */
  adjust: { request: Adjust; answer: null };
  /** Takes the item out of its group. */
  split: { request: OnItem; answer: null };
  /** Cuts a comment into points that are decided one by one. */
  split_into_points: { request: OnItem; answer: ItemId };
  /** Makes the points of a comment one item again. */
  rejoin_points: { request: OnItem; answer: ItemId };
  /** Moves my own comment or a set-aside item into the queue. */
  treat_as_feedback: { request: OnItem; answer: null };
  /** With no rule, proposes one. Answers with the current items that the rule matches. */
  try_suppression: { request: TrySuppression; answer: SuppressionTrial };
  add_suppression: { request: AddSuppression; answer: null };
  remove_suppression: { request: RemoveSuppression; answer: null };
  /** What the person's own agent proposes for the item. It fetches the branch if it has to. */
  proposal: { request: OnItem; answer: ProposalView | null };
  /** Decides the proposal's items as it says. Fails with `preview_changed` unless the digest still holds. */
  accept_proposal: { request: AcceptProposal; answer: null };
  dismiss_proposal: { request: DismissProposal; answer: null };
  mcp_setup: { request: null; answer: McpSetup };
  /** Every path at the head, with the pull request's commits. */
  browse: { request: OnPull; answer: Browse };
  /** The file with the round's earlier fixes and this item's own. A path that is not there is a new file. */
  read_file: { request: ReadFile; answer: EditorFile };
  /** The files in which the fix conflicts with today's branch. The editors show them with markers. */
  fix_conflicts: { request: OnItem; answer: Array<string> };
  /** Stores the items' fix and decides Implement. True if it replaced another, which `Previous` brings back. */
  save_fix: { request: SaveFix; answer: boolean };
  /** Adds an item for a change that no comment asked for. */
  add_change: { request: AddChange; answer: ItemId };
  /** Makes the item's fix a change on the pull request below. The item waits until that is pushed. */
  move_fix: { request: OnItem; answer: ParentFix };
  /** Reads the linked clone, so it can be slow. Absent where none is linked. */
  checkout_changes: { request: OnPull; answer: CheckoutView | null };
  /** Makes a work tree for the item and opens it in the person's editor. */
  open_work_tree: { request: OnItem; answer: WorkTree };
  /** Keeps guidance or an edited plan, for the next time that the agent works on the fix. */
  guide: { request: Guide; answer: null };
  /** Answers at once. The agent works in the background. */
  direct_agent: { request: DirectAgent; answer: null };
  review_again: { request: OnPull; answer: null };
  /** Fetches the base, and adds the update to the round or takes it out. Absent unless the round has one now. */
  set_update: { request: SetUpdate; answer: AddedUpdate | null };
  /** Fetches both branches if it has to. `save_fix` stores a resolution. */
  conflict: { request: OnItem; answer: ConflictView };
  /** Answers when the agent is done. The conflict still waits, for Implement to accept the resolution. */
  resolve_with_agent: { request: Guide; answer: null };
  /** Prepares the round, with live log events, and shows what would go out. */
  preview: { request: Preview; answer: RoundView };
  /** Changes the round as a whole. Follow it with `preview`. */
  adjust_round: { request: AdjustRound; answer: null };
  /** The one confirmation. Fails with `preview_changed` unless the fingerprint still holds. */
  publish: { request: Publish; answer: RunView };
  /** Finishes an interrupted run, which was confirmed before. */
  resume: { request: OnPull; answer: RunView };
  /** Stops the running check or publishing step. */
  cancel: { request: OnPull; answer: null };
  /** Undoes every decision of the round that has not begun to go out. */
  abort: { request: OnPull; answer: null };
  update_checkout: { request: UpdateCheckout; answer: CheckoutUpdate };
  /** The steps so far. `log` events go on from here. */
  log: { request: OnPull; answer: Array<Step> };
  /** Newest first. */
  history: { request: Search; answer: Array<RunSummary> };
  run: { request: OnRun; answer: RunView };
  /** From the cache, at once. */
  board: { request: null; answer: BoardView };
  /** Reads the pull request afresh, and shows each way in which it could be merged. */
  preview_merge: { request: OnPull; answer: MergeView };
  /** Fails with `preview_changed` unless the fingerprint still holds, and with `blocked` while a blocker stands. */
  merge: { request: ConfirmMerge; answer: RunView };
  /** Keeps the merge until nothing blocks that head. */
  merge_when_ready: { request: ConfirmMerge; answer: null };
  /** Calls off the merge that waits, or dismisses the notice that it has lapsed. */
  cancel_merge: { request: OnPull; answer: null };
  mark_ready: { request: MarkReady; answer: RunView };
  /** Follows the branch that is checked out there. */
  open_repository: { request: OpenRepository; answer: PullKey };
  set_base: { request: SetBase; answer: null };
  branch_view: { request: OnPull; answer: BranchView };
  review_view: { request: ShowReview; answer: ReviewView };
  start_review: { request: StartReview; answer: null };
  edit_review: { request: EditReview; answer: null };
  /** Answers with the outcome, which an untouched review does not have. */
  finish_review: { request: OnPull; answer: StackState | null };
  next_stack: { request: NextStack; answer: Next };
  approve_stacks: { request: StackRange; answer: null };
  /** Each approved stack of the range goes back to the state that it had before. */
  withdraw_approval: { request: StackRange; answer: null };
  /** Puts a local branch back where it was before the last round. */
  undo_update: { request: OnPull; answer: null };
  settings: { request: OnRepo; answer: SettingsView };
  set_setting: { request: SetSetting; answer: null };
  /** Commands that suit the repository, for the person to confirm. */
  propose_checks: { request: OnRepo; answer: CheckProposal | null };
  /** Which agents are installed, and what they have used today. */
  agents: { request: null; answer: AgentsView };
  /** Starts the agent and has it answer once. It gets no repository's code. */
  test_agent: { request: TestAgent; answer: AgentTrial };
  /** What running agents want to be allowed, oldest first. */
  agent_requests: { request: null; answer: Array<AgentRequest> };
  answer_agent: { request: AnswerAgent; answer: null };
  /** Refuses what `set_setting` would refuse, and saves nothing. */
  try_setting: { request: SetSetting; answer: SettingTrial };
  /** The repositories that have settings of their own. */
  configured_repos: { request: null; answer: Array<string> };
  /** The analysis files that are still in an earlier folder. */
  left_behind: { request: null; answer: LeftBehind | null };
  settle_left_behind: { request: SettleLeftBehind; answer: null };
  add_private_rule: { request: PrivateRule; answer: null };
  /** As the last sync or check left them, at once. */
  account_states: { request: null; answer: Array<AccountHealth> };
  /** Asks the keyring and the host again, and syncs if they answer. */
  recheck_account: { request: OnHost; answer: null };
  /** Asks every host and starts git, so it can be slow. */
  diagnose: { request: null; answer: Diagnosis };
  /** Writes the report and the log into one file, and answers with its path. */
  save_report: { request: SaveReport; answer: string };
  /** Reads the size of every file, so it can be slow. */
  disk_use: { request: null; answer: DiskUse };
  /** With a repository, also removes a clone that its open pull requests would fetch again. */
  clean: { request: OnRepo; answer: Cleaned };
  /** What is still in the stash of a linked clone, until it is restored or dropped. */
  stashed_work: { request: null; answer: Array<StashedWork> };
  /** Applies it, with markers where it conflicts, and says what happened. */
  restore_stash: { request: RestoreStash; answer: string };
  /** What deciding these items together would do. It changes nothing. */
  plan_decisions: { request: PlanDecisions; answer: Array<PlannedDecision> };
  /** Decides each item and its duplicates. One that fails does not stop the others. */
  decide_many: { request: DecideMany; answer: DecidedMany };
  /** What this decision would replace, for `restore_decisions`. It changes nothing. */
  replaced_by: { request: Decide; answer: Array<Replaced> };
  /** Puts back what `decide_many` replaced, and answers with the items where it could not. */
  restore_decisions: { request: RestoreDecisions; answer: Array<ItemFailure> };
  /** Finds what a URL or `owner/repo#7` names, fetching and following the pull request if need be. */
  locate: { request: AddPull; answer: Located };
  /** From what is on this machine, at once. */
  overview: { request: OnPull; answer: OverviewView };
  /** Asks the forge for the status, and fetches the branch if it has to. Answers with what failed. */
  read_overview: { request: ReadOverview; answer: Array<Problem> };
  /** Reads every analysis file, so it can be slow. */
  insights: { request: ShowInsights; answer: InsightsView };
  /** What a commit in Redress's clone changes. */
  commit_diff: { request: OnCommit; answer: Array<FileDiff> };
  /** All that differs between two commits in Redress's clone. */
  range_diff: { request: CommitRange; answer: Array<FileDiff> };
  /** What the pull request changes around an item's lines. */
  pull_diff: { request: ShowCode; answer: FileDiff };
  /** A file as a change leaves it, for the lines between the hunks. */
  diff_lines: { request: ReadLines; answer: Array<string> };
};

export type AcceptProposal = { pull: PullKey, id: ItemId,
/**
 * `ProposalView.digest`, as it was shown.
 */
digest: string, };

export type AccountHealth = { account: AccountView,
/**
 * The host's base URL.
 */
url: string,
/**
 * False until the host has been asked.
 */
is_checked: boolean, troubles: Array<Trouble>, };

export type AccountView = { host: string,
/**
 * Absent for a token from the environment until it has been used.
 */
login: string | null, source: TokenSource, };

export type ActiveReview = { title: string,
/**
 * Absent for files, and for commits that the branch no longer has.
 */
stack: CommitId | null,
/**
 * No window has it open.
 */
is_interrupted: boolean, };

export type Activity = "preparing" | "publishing" | "interrupted";

export type AddChange = { pull: PullKey, summary?: string,
/**
 * Absent where the change is still to be made.
 */
fix?: NewFix, };

export type AddPull = { text: string, };

export type AddSuppression = { pull: PullKey, rule: Suppression,
/**
 * Adds it to the repository's file as a commit of the round, instead of keeping it privately.
 */
shared: boolean, };

/**
 * The update that was added to the round.
 */
export type AddedUpdate = { method: UpdateMethod,
/**
 * Why it is that method, or what it does to commits that are not yours.
 */
why: string | null, base_branch: string, onto: CommitId,
/**
 * The conflicts that have yet to be resolved.
 */
conflicts: Array<ItemId>, };

export type Adjust = { pull: PullKey, id: ItemId, change: Adjustment, };

export type AdjustRound = { pull: PullKey, change: RoundAdjustment, };

export type Adjustment = { "kind": "choice", choice: Choice, } | { "kind": "resolve", resolve: boolean, } | { "kind": "thumbs_up", add: boolean, } | { "kind": "issue", title: string | null, body: string | null, } | { "kind": "target", commit: CommitId | null, } | { "kind": "subject", text: string | null, } | { "kind": "anyway",
/**
 * That of the diff that was shown. A fix that has changed since stays held. Absent for today's.
 */
digest: string | null, } | { "kind": "seen",
/**
 * That of the diff that was shown, since the agent can change a fix meanwhile.
 */
digest: string, };

/**
 * The button that the analysis recommends.
 */
export type Advice = "implement" | "applies" | "decline" | "already_fixed" | "defer" | "ask" | "done" | "rerun";

export type AgentFixView = { guidance: string,
/**
 * The analysis's plan, and the person's edit of it.
 */
plan: string | null, edited_plan: string | null,
/**
 * What the agent is doing to the fix, or is about to.
 */
doing: string | null, failure: Problem | null,
/**
 * Present where the fix holds the agent's code.
 */
account: FixReport | null,
/**
 * A failed check has gone back to the agent.
 */
has_mended: boolean, };

export type AgentProfile = {
/**
 * The value of the setting `agent`.
 */
name: string, title: string, is_installed: boolean,
/**
 * The maker's own program is there, so at most the adapter is missing.
 */
has_client: boolean,
/**
 * The command that installs what is missing.
 */
install: string, };

export type AgentRequest = { id: number, agent: string, pull: PullKey,
/**
 * The title of the item that the agent is working on.
 */
item: string | null,
/**
 * It completes "The agent wants to …".
 */
wish: string,
/**
 * The whole command, or else the paths or the tool's arguments.
 */
detail: string, };

export type AgentRoundView = {
/**
 * The fixes that go out, where it is known what kind they are.
 */
changes: Array<ChangeToTest>,
/**
 * The review of exactly these fixes.
 */
review: RoundReview | null,
/**
 * What the agent has yet to do, which would change this preview.
 */
doing: Array<string>,
/**
 * `PullView.agent_progress` as of this preview.
 */
progress: number, };

export type AgentTrial = {
/**
 * As the agent names itself, with its version.
 */
name: string, reply: string, };

export type AgentsView = { profiles: Array<AgentProfile>,
/**
 * Why an agent cannot be confined here, if it cannot.
 */
unconfined: Problem | null, runs_today: number,
/**
 * Not every agent reports a cost.
 */
dollars_today: number, };

export type Analysed = {
/**
 * The items whose file was written.
 */
written: Array<ItemId>,
/**
 * The items on which the rules have no proof, and that no agent was asked about.
 */
undetermined: Array<ItemId>,
/**
 * The items on which the agent gave no verdict that passed the checks.
 */
failed: Array<ItemId>,
/**
 * The items that were passed over, because their advice is another tool's.
 */
kept: Array<ItemId>, problems: Array<Problem>, };

export type Analysing = "running" | "failed" | "cancelled";

export type AnalysisView = { path: string, confidence: Confidence | null,
/**
 * `suppressed`, `already-fixed`, `code-gone`, `withdrawn`, `suggestion-applies`, `nitpick`, or a foreign name.
 */
rule: string | null,
/**
 * Sanitised.
 */
html: string,
/**
 * Undecided, and made on an older head.
 */
is_stale: boolean,
/**
 * This and the next two come with an agent's verdict. They are plain text.
 */
judgement: Judgement | null, plan: FixPlan | null, question: Question | null, };

export type Analyze = { pull: PullKey,
/**
 * Absent for every waiting item.
 */
ids: Array<ItemId> | null, renew: Renew, };

export type AnswerAgent = { id: number, allow: boolean, };

export type AnswerBar = {
/**
 * Absent for the last.
 */
under_seconds: number | null, answered: number, };

export type AnswerTimes = { answered: number, median_seconds: number | null,
/**
 * Nine answers in ten took no longer.
 */
p90_seconds: number | null,
/**
 * The quickest first.
 */
bars: Array<AnswerBar>, };

export type Author = { login: string, is_bot: boolean, id: NodeId | null,
/**
 * The numeric id, which a no-reply address starts with.
 */
number: string | null, };

export type Blocker = { kind: BlockerKind,
/**
 * Plain text with no full stop.
 */
text: string,
/**
 * The checks or the reviewers that it is about.
 */
names: Array<string>,
/**
 * Who can clear it.
 */
turn: Turn, };

/**
 * In the order in which they are listed, among those of one turn.
 */
export type BlockerKind = "ended" | "unpublished" | "conflict" | "check_failed" | "open_threads" | "feedback" | "behind" | "merged_parent" | "parent_commits" | "draft" | "changes_requested" | "approval_missing" | "check_running" | "check_missing" | "checks_unknown" | "unmerged_parent" | "fixups" | "stuck_fixups" | "blocked" | "queued" | "unknown" | "no_permission" | "native_stack";

export type BoardRow = { pull: PullKey,
/**
 * The name by which commands take it.
 */
name: string, repo: string, number: number, title: string, url: string, state: PullState,
/**
 * How many pull requests of the board it is stacked on.
 */
depth: number, turn: Turn,
/**
 * The one thing to know, such as "Ready to merge".
 */
headline: string,
/**
 * Nothing blocks it, nothing warns of it, and all of that is known.
 */
is_ready: boolean,
/**
 * Redress refuses to merge while one stands.
 */
blockers: Array<Blocker>,
/**
 * What keeps it from being called ready, although the person may merge it.
 */
warnings: Array<Blocker>, next: NextAction | null,
/**
 * The name of the open pull request that it is stacked on.
 */
parent: string | null, base_branch: string,
/**
 * All checks on the head together. Absent if there are none.
 */
checks: CiState | null,
/**
 * Absent if nobody has given a verdict and none is needed.
 */
review: ReviewDecision | null, approvals: number,
/**
 * How many items wait on the person.
 */
waiting: number, mergeable: Mergeable,
/**
 * How many of the base's commits it lacks, if that is known.
 */
behind: number | null, opened_at: string | null, closed_at: string | null,
/**
 * A confirmed merge waits until it is ready.
 */
merges_when_ready: boolean,
/**
 * Why the last merge that waited was called off, until the person has dismissed that.
 */
lapse: string | null, };

export type BoardView = {
/**
 * By repository. Those that are stacked on one follow it.
 */
pulls: Array<BoardRow>,
/**
 * Those that were merged in the last day, the latest first.
 */
merged: Array<BoardRow>,
/**
 * Why some are missing.
 */
problems: Array<Problem>, };

export type BranchView = { name: string, dir: string, base: string | null, is_base_picked: boolean,
/**
 * The branches that could be picked.
 */
bases: Array<string>,
/**
 * Why it has no stacks.
 */
problem: Problem | null,
/**
 * Oldest first.
 */
stacks: Array<StackRow>, summary: Array<StateCount>, active: ActiveReview | null,
/**
 * The reviews of files, and those with notes whose stack is gone. Newest first.
 */
other_reviews: Array<PastReview>,
/**
 * The head, if the last round left the branch there.
 */
undoable: CommitId | null, };

export type Browse = { paths: Array<string>,
/**
 * Oldest first.
 */
commits: Array<CommitInfo>, };

/**
 * How an update turned out.
 */
export type BuiltUpdate = { method: UpdateMethod,
/**
 * Why it is that method, or what it does to commits that are not yours.
 */
why: string | null,
/**
 * Why the branch cannot be rebased.
 */
no_rebase: string | null, base_branch: string, onto: CommitId,
/**
 * The branch with the round's fixes, before the update.
 */
before: CommitId,
/**
 * How the check judged the result.
 */
check: CheckResult | null, files: Array<ConflictFile>,
/**
 * Why it is left out of the round.
 */
held: Held | null,
/**
 * Names the resulting files.
 */
digest: string | null, };

export type ChangeToTest = { id: ItemId, title: string, kind: FixKind, test_scenario: string | null, };

export type ChangedPull = { version: string, pull: PullView, };

export type CheckLog = { steps: Array<LogStep>,
/**
 * How many lines at the start are missing, because the log is too large.
 */
skipped_lines: number, };

export type CheckProposal = { setup: string | null, check: string, why: string, };

export type CheckResult = "passed" | "inconclusive" | "failed";

export type CheckRow = { standing: CheckStanding,
/**
 * Changes each time that the check fails anew, while the item's id stays.
 */
occurrence: string, };

/**
 * What has become of a check since it failed.
 */
export type CheckStanding = "failing" | "awaited" | "passed" | "fixed" | "not_run";

export type CheckView = {
/**
 * Where it stands, as a sentence.
 */
status: string, is_required: boolean, failed_at: string | null,
/**
 * The first is the job whose cause and log are shown.
 */
jobs: Array<JobView>,
/**
 * The likeliest cause first. All text is plain and masked.
 */
failures: Array<FailureView>, annotations: Array<FailureView>,
/**
 * The check's own summary, as Markdown and as sanitised HTML.
 */
summary: string, summary_html: string, has_log: boolean,
/**
 * Sentences on why there is no log, or on what was left out of it.
 */
notes: Array<string>, earlier: EarlierFailure | null, proofs: Array<ProofView>,
/**
 * Why it cannot be re-run from here.
 */
rerun_refusal: Problem | null, };

export type CheckoutHunk = {
/**
 * Names exactly this change.
 */
id: string,
/**
 * One file, or two for a rename.
 */
diff: Array<FileDiff>,
/**
 * The item that it seems to be for, by its place. It is never one that has a fix.
 */
item: ItemId | null,
/**
 * It changes the lines of that item and of no other, so it starts ticked.
 */
is_sure: boolean, };

export type CheckoutUpdate = { "kind": "done", message: string, } | { "kind": "needs_stash" } | { "kind": "not_restored", message: string, };

export type CheckoutView = { path: string,
/**
 * Says so where the pull request's branch is not the one that is checked out.
 */
note: string | null,
/**
 * What neither the branch nor a fix holds yet.
 */
hunks: Array<CheckoutHunk>,
/**
 * The items whose fixes hold the other changes.
 */
taken: Array<ItemId>,
/**
 * A sentence for each changed file that cannot be taken.
 */
left_out: Array<string>, };

/**
 * What the person said about a reply in the preview.
 */
export type Choice = "accept" | "skip";

export type CiCheck = { name: string,
/**
 * Its workflow or its app, and its event where that alone tells it from another.
 */
source: string | null, state: CiState, is_required: boolean,
/**
 * The item that a failed or cancelled job belongs to.
 */
item: ItemId | null,
/**
 * Always http or https.
 */
url: string | null, };

/**
 * Ordered by how much each needs the author. Only all checks together can be `Unavailable`.
 */
export type CiState = "failed" | "cancelled" | "pending" | "unavailable" | "passed" | "skipped";

export type Citation = { path: string, line: number, quote: string, note: string, is_verified: boolean, };

export type CitedCode = { pull: PullKey, path: string, line: number, };

export type Cleaned = { freed: number, removed: Array<Removed>, kept: Array<KeptClone>,
/**
 * What should have gone and could not be removed.
 */
problems: Array<Problem>, };

export type CodeView = {
/**
 * Absent for an item with no place.
 */
excerpt: Excerpt | null,
/**
 * Present for a check that names a line.
 */
last_change: LastChange | null,
/**
 * The analysis's citations, checked against the head.
 */
evidence: Array<Citation>,
/**
 * Absent where nothing is proposed and nothing was edited.
 */
fix: FixView | null,
/**
 * The item is a follow-up, and a suggestion from earlier in its thread still applies.
 */
has_earlier_suggestion: boolean,
/**
 * The other items whose fixes or lines bear on this one's.
 */
related: Array<RelatedItem>,
/**
 * Why the branch could not be read. The excerpt then comes from the comment.
 */
problem: Problem | null, };

export type CommentView = { author: Author, is_me: boolean,
/**
 * Sanitised.
 */
html: string, created_at: string, is_edited: boolean,
/**
 * Why GitHub hides it.
 */
minimized: string | null, };

/**
 * A full commit hash.
 */
export type CommitId = string;

/**
 * One of a pull request's own commits.
 */
export type CommitInfo = { id: CommitId, subject: string, message: string,
/**
 * A `fixup!`, `squash!`, `amend!` or `reword!` commit.
 */
is_fixup: boolean, is_merge: boolean, };

export type CommitLine = { id: CommitId, subject: string, };

export type CommitRange = { pull: PullKey, from: CommitId, to: CommitId, };

export type CommitRole = "fixup" | "amend" | "ordinary" | "folded" | "replayed" | "merge";

export type CommitStack = { commit: CommitLine, fixups: Array<CommitLine>,
/**
 * The round's commits that join it.
 */
prepared: Array<RoundCommit>, };

export type CommitStyle = "fixup" | "stacked" | "squash" | "commit";

export type Confidence = "high" | "medium" | "low";

export type ConfirmMerge = { pull: PullKey,
/**
 * Of the choice that was shown.
 */
fingerprint: string,
/**
 * The message as the person has rewritten it.
 */
message: MergeMessage | null,
/**
 * The numbers of the retargets that the person has unticked.
 */
keep_base: Array<number>, };

/**
 * A file that conflicts in an update.
 */
export type ConflictFile = { id: ItemId, path: string,
/**
 * What was chosen, as a sentence. Absent while it is not resolved.
 */
resolved: string | null,
/**
 * What the resolution changes in git's own merge, or else the change that it drops.
 */
diff: Array<FileDiff>,
/**
 * Why its resolution cannot go out.
 */
held: Held | null,
/**
 * Names the resolution.
 */
digest: string | null, };

export type ConflictHunk = { ancestor: Array<string>, mine: Array<string>, theirs: Array<string>, };

export type ConflictKind = "text" | "binary" | "submodule" | "deleted" | "renamed";

export type ConflictSide = { commit: CommitId,
/**
 * Absent where this side has no such file.
 */
path: string | null,
/**
 * Absent where it is not text.
 */
text: string | null,
/**
 * A binary file's size, or a submodule's commit.
 */
note: string | null,
/**
 * The last commits of this side that changed the file, newest first.
 */
commits: Array<SideCommit>, };

export type ConflictView = { path: string, kind: ConflictKind,
/**
 * What happened to the file, as a sentence.
 */
about: string,
/**
 * Changes when any side of the file does.
 */
version: string, base_branch: string, ancestor: ConflictSide, mine: ConflictSide, theirs: ConflictSide, hunks: Array<ConflictHunk>,
/**
 * What the window's editor starts from. Absent where it cannot edit the file.
 */
text: string | null,
/**
 * How many signs a conflict marker in `text` has.
 */
marker_size: number, is_lock_file: boolean,
/**
 * The repository's `setup` command.
 */
setup: string | null, resolution: ResolutionView | null,
/**
 * It was resolved, and a side has changed those lines since.
 */
is_outdated: boolean, };

export type Counts = { commits: number, replies: number, resolves: number, thumbs_up: number, issues: number, review_requests: number,
/**
 * The checks that run again.
 */
reruns: number,
/**
 * The stacked pull requests that get a force-push.
 */
restacks: number, base_changes: number,
/**
 * The items that would count as executed.
 */
items: number, };

/**
 * Ordered from the least to the most covered.
 */
export type Coverage = "unaddressed" | "partially addressed" | "addressed";

export type Criterion = {
/**
 * `AC 1`, counted within its source.
 */
key: string, text: string, verdict: Coverage,
/**
 * Absent until an agent's verdict is accepted. Until then `unaddressed` says nothing about the code.
 */
checked_on: CommitId | null, reason: string, evidence: Array<Evidence>,
/**
 * The last verdict on another head.
 */
before: Coverage | null, got_worse: boolean, };

export type Decide = { pull: PullKey, id: ItemId, outcome: Outcome,
/**
 * Absent to use the saved draft. A defer with no reply is silent.
 */
reply?: string,
/**
 * The day on which a deferred item returns, as `2027-01-31`.
 */
until?: string,
/**
 * A defer files a follow-up issue.
 */
follow_up?: boolean,
/**
 * Whether to resolve the thread, whatever the settings say.
 */
resolve?: boolean,
/**
 * Done adds a 👍 to the comment.
 */
thumbs_up?: boolean,
/**
 * Leaves its duplicates as they are.
 */
alone?: boolean,
/**
 * The `Row::request` that the person read. If the reviewer has edited it since, nothing is decided.
 */
read?: string, };

export type DecideMany = { items: Array<Decide>,
/**
 * The digests of the `Read` diffs that the person ticked.
 */
ticked?: Array<string>, };

export type DecidedMany = {
/**
 * One for each item that was decided, duplicates included.
 */
replaced: Array<Replaced>, failed: Array<ItemFailure>, };

export type Decision = "implement" | "decline" | "defer";

export type Decisions = { implemented: number, declined: number, deferred: number, waiting: number, };

export type Destination = { "kind": "inbox" } | { "kind": "board" } | { "kind": "queue", pull: PullKey, } | { "kind": "item", pull: PullKey, id: ItemId, } | { "kind": "round", pull: PullKey, } | { "kind": "accounts" };

export type Diagnosis = { checks: Array<Diagnostic>,
/**
 * The checks as plain text, fit to paste in public.
 */
report: string, };

export type Diagnostic = { area: DiagnosticArea, name: string, status: DiagnosticStatus, detail: string,
/**
 * Present for a warning or a failure.
 */
remedy: string | null, };

export type DiagnosticArea = "accounts" | "queries" | "network" | "programs" | "files";

export type DiagnosticStatus = "ok" | "unused" | "untried" | "warning" | "failed";

export type DiffLine = {
/**
 * Absent for an added line, as `new` is for a removed one.
 */
old: number | null, new: number | null,
/**
 * Without its line ending.
 */
text: string,
/**
 * The words that changed, as start and end in UTF-16 units, which is how the window counts.
 */
marks: Array<[number, number]>, };

/**
 * The change that a diff shows.
 */
export type DiffSource = { "fix": OnItem } | { "commit": OnCommit } | { "review": ShowReview };

export type DirectAgent = { pull: PullKey, id: ItemId, direction: Direction, };

export type Direction = { "kind": "write" } | { "kind": "revise", remark: string, } | { "kind": "retry" } | { "kind": "stop" } | { "kind": "keep" };

export type DiskPart = "clone" | "check_tree" | "leftovers";

/**
 * Sizes are in bytes.
 */
export type DiskUse = { path: string, total: number,
/**
 * Largest first.
 */
repos: Array<RepoUse>, database: number,
/**
 * Agents' checkouts, the sample project, and what a crash left behind.
 */
other: number, };

export type DismissProposal = { pull: PullKey,
/**
 * `ProposalView.version`.
 */
version: string,
/**
 * False brings it back.
 */
is_dismissed: boolean, };

/**
 * What I decided about the same point before.
 */
export type Earlier = { decision: Decision, outcome: Outcome, reply: string | null,
/**
 * Completes "You declined this …": "earlier in this thread", "in acme/shop#7".
 */
when: string,
/**
 * It had something to send, and was not published.
 */
is_unsent: boolean, };

/**
 * How the check failed the time before.
 */
export type EarlierFailure = { head: CommitId, is_alike: boolean, failure: FailureView, };

export type EditReview = { pull: PullKey, change: ReviewEdit, };

export type EditedFile = { path: string,
/**
 * `EditorFile.base`, as it came.
 */
base: string,
/**
 * Absent to delete the file.
 */
text: string | null, };

export type EditorFile = { path: string,
/**
 * With LF endings. The file's own are restored on saving.
 */
text: string,
/**
 * Opaque: what the edit counts from, so that a push meanwhile cannot turn into a revert.
 */
base: string,
/**
 * The file's first conflict, or else the commented lines in the item's own file.
 */
marked: LineRange | null, is_new: boolean, };

export type Entry = { id: ItemId, title: string, author: Author, decision: Decision, outcome: Outcome,
/**
 * The first of its group, where that goes out too. Edits and choices apply to the whole group.
 */
lead: ItemId | null,
/**
 * What `{commit}` stands for. Signing gives it a new hash.
 */
commit: CommitId | null,
/**
 * `{issue}` stands for the follow-up issue's address. Empty where there is no reply.
 */
reply: string,
/**
 * Markdown that stands above the reply, in one comment with the answers to other items.
 */
quote: string | null,
/**
 * The login that this comment mentions.
 */
mention: string | null, route: Route,
/**
 * Why nothing is sent.
 */
route_note: string | null,
/**
 * A reply is sent unless it is skipped.
 */
choice: Choice | null, hints: Array<string>,
/**
 * Absent where it cannot be resolved.
 */
resolve: boolean | null,
/**
 * Absent where no 👍 can be added.
 */
thumbs_up: boolean | null, issue: FollowUp | null, };

export type Event = { "kind": "changed", pull: PullKey | null, } | { "kind": "synced" } | { "kind": "log", pull: PullKey, event: LogEvent, } | { "kind": "analysis_log", pull: PullKey, event: LogEvent, };

/**
 * A place in the code that a verdict rests on.
 */
export type Evidence = { path: string, line: number,
/**
 * Text that stands on that line at the analysed head.
 */
quote: string,
/**
 * What that shows.
 */
note: string, };

export type Excerpt = {
/**
 * The file's name at the head.
 */
path: string,
/**
 * The head that this shows, or absent for the code as it was when the comment was written.
 */
commit: CommitId | null, first_line: number, lines: Array<string>, marked: LineRange | null, has_more: boolean,
/**
 * Says that the lines changed, moved or are gone.
 */
note: string | null,
/**
 * What became of the commented lines, if they have been edited or removed.
 */
changes: FileDiff | null, };

export type FailureView = { title: string, excerpt: string, step: string | null, log_line: number | null, path: string | null, line: number | null, };

export type FeedbackKind = "review-comment" | "review" | "issue-comment" | "change" | "check" | "conflict";

export type FileDiff = { path: string, added: number, removed: number,
/**
 * What the lines do not show: a new, deleted or binary file, a mode, line endings, or lines left off.
 */
note: string | null, hunks: Array<Array<DiffLine>>,
/**
 * How many lines the file has after the change. 0 where what follows the hunks may not be unchanged.
 */
length: number, };

export type FindingWeight = "serious" | "simplify" | "minor";

export type FindingsFormat = "markdown" | "json" | "git_review" | "tuicr" | "log" | "text";

/**
 * Bytes come in base64, so that a file is decoded as it is on the command line.
 */
export type FindingsSource = { "kind": "path", path: string, } | { "kind": "bytes", name: string, content: string, };

export type FixKind = "hardening" | "logic-change";

/**
 * How an item would be fixed.
 */
export type FixPlan = { steps: string,
/**
 * The items whose fixes have to be made first.
 */
depends_on: Array<ItemId>, kind: FixKind,
/**
 * What to do and what to see, for a logic change.
 */
test_scenario: string | null, };

/**
 * What is known about an agent's patch beyond its diff.
 */
export type FixReport = {
/**
 * The agent's own words, unverified.
 */
summary: string, kind: FixKind, test_scenario: string | null,
/**
 * A sentence for each file that deserves a second look. Redress works these out from the patch.
 */
flags: Array<string>,
/**
 * The person has edited the patch since.
 */
is_edited: boolean, };

export type FixSource = "proposal" | "edit" | "agent" | "pushed" | "reword";

export type FixState = "writing" | "unread" | "preparing" | "unprepared" | "ready" | "needed" | "held";

export type FixView = { source: FixSource,
/**
 * The agent whose proposal it was, until the person edits it.
 */
proposed_by: string | null,
/**
 * The reviewer proposes a change that could take its place.
 */
has_proposal: boolean,
/**
 * It replaced a fix that can be brought back.
 */
has_previous: boolean,
/**
 * Left empty if the request's `known_diff` is its version.
 */
diff: Array<FileDiff>, diff_version: string | null,
/**
 * Names the change, wherever in its files it stands.
 */
digest: string,
/**
 * The commit that holds the fix already, or the one that is reworded.
 */
commit: CommitInfo | null,
/**
 * The new commit message.
 */
message: string | null,
/**
 * The commits that the prepared fix joins.
 */
joins: Array<CommitInfo>,
/**
 * Why it does not apply, or is left out of the round.
 */
held: Held | null,
/**
 * The person's line on what it does.
 */
summary: string | null,
/**
 * What is sent unless the person writes a reply. `{commit}` stands for the hash.
 */
reply: string, };

/**
 * A check that failed and then passed on one and the same commit.
 */
export type FlakyCheck = { repo: string, label: string, times: number, pulls: number, };

export type FollowUp = { title: string, body: string, };

/**
 * A text that is absent stays as it is, and a blank one is removed.
 */
export type Guide = { pull: PullKey, id: ItemId, guidance?: string, plan?: string, };

/**
 * Why an item is left out of the round.
 */
export type Held = { reason: HeldReason, problem: Problem,
/**
 * The last lines that a failing check or hook printed, or the text that holds a credential.
 */
output: Array<string>, };

export type HeldReason = "no_fix" | "conflict" | "unresolved" | "unchosen" | "drops" | "check_failed" | "hook_failed" | "unseen" | "token" | "credential" | "writing" | "agent_failed" | "no_reply" | "blocked";

export type ImportFindings = { pull: PullKey, source: FindingsSource, };

export type Imported = { format: FindingsFormat, findings: Array<ImportedFinding>,
/**
 * What was left out, and what the person should check.
 */
notes: Array<string>, };

export type ImportedFinding = { id: ItemId, title: string, path: string | null, line: number | null, severity: Severity | null, has_suggestion: boolean,
/**
 * False if it was imported before.
 */
is_new: boolean, };

export type InboxChanges = {
/**
 * The whole inbox, in order.
 */
versions: Array<string>,
/**
 * Views that were not known, the most urgent first.
 */
changed: Array<ChangedPull>, };

export type InsightsView = {
/**
 * The most repeated first.
 */
repeats: Array<RepeatedDecline>,
/**
 * How many less repeated ones are left off.
 */
more_repeats: number, flaky: Array<FlakyCheck>,
/**
 * Every repository that has anything to count, whatever the filters.
 */
repos: Array<string>,
/**
 * What could not be read, and so is not counted.
 */
problems: Array<Problem>,
/**
 * How many pull requests the records are from.
 */
pulls: number, totals: Decisions,
/**
 * Those with the most items first.
 */
reviewers: Array<ReviewerFigures>, time_to_answer: AnswerTimes, };

export type Intent = {
/**
 * The description, then the linked issues.
 */
sources: Array<IntentSource>,
/**
 * The head of the last check that gave an answer.
 */
checked_on: CommitId | null,
/**
 * What became of that answer.
 */
tally: Tally,
/**
 * Why the last check failed.
 */
problem: Problem | null, };

export type IntentSource = {
/**
 * `description`, `acme/shop#12`, or the address of a ticket elsewhere.
 */
id: string, title: string, url: string | null,
/**
 * Why it could not be read. An agent is not asked about such a source, and cannot change it.
 */
note: string | null, criteria: Array<Criterion>, };

export type IntentView = {
/**
 * It has no sources until they have been read once.
 */
intent: Intent,
/**
 * The branch has moved since the last check.
 */
is_stale: boolean, is_checking: boolean,
/**
 * There is a criterion that an agent could be asked about.
 */
can_check: boolean, has_agent: boolean, };

export type ItemFailure = { at: OnItem, problem: Problem, };

/**
 * `comment-12`, `review-12`, `conversation-12`, and for a finding or a point inside one, that plus `-<8 hex>`.
 * A failing check has `check-<12 hex>`, and a conflict `conflict-<12 hex>`.
 */
export type ItemId = string;

export type ItemProgress = { waiting: number, decided: number, deferred: number, replied: number, done: number, set_aside: number, };

/**
 * What became of one item.
 */
export type ItemResult = { id: ItemId, title: string, decision: Decision,
/**
 * Absent in a run of an earlier release.
 */
outcome: Outcome | null, commit: CommitId | null,
/**
 * How the check judged its commit. Absent where no check ran on it in this round.
 */
check: CheckResult | null, reply_url: string | null,
/**
 * A reply that may not be posted, to copy.
 */
draft: string | null, issue_url: string | null, is_resolved: boolean, has_thumbs_up: boolean, is_executed: boolean, problem: Problem | null, };

export type ItemView = { row: Row, url: string, category: string | null,
/**
 * Says that a part of a body could not be read, or that counts differ.
 */
reading_note: string | null,
/**
 * The whole thread, or the one body or finding.
 */
comments: Array<CommentView>,
/**
 * The point's own text, sanitised, where it says more than its title.
 */
point_html: string | null,
/**
 * It is undecided, and has parts that could be decided one by one.
 */
can_split: boolean, agent_prompt: string | null,
/**
 * What the person pastes to set their own agent to work on the item.
 */
for_agent: string,
/**
 * Present for a check, in place of `comments`.
 */
check: CheckView | null, duplicates: Array<Row>,
/**
 * Other reviewers' items that ask for a different change to the same lines.
 */
disagreeing: Array<Row>, analysis: AnalysisView | null,
/**
 * Why the analysis file cannot be read.
 */
analysis_problem: Problem | null,
/**
 * Why the agent's last analysis gave no verdict.
 */
analysis_failure: Problem | null,
/**
 * An agent is switched on for the repository.
 */
has_agent: boolean, earlier: Earlier | null,
/**
 * What each decision would send. An empty Implement draft means `FixView.reply`.
 */
drafts: PerDecision<string>,
/**
 * Which drafts the person wrote, as opposed to an analysis.
 */
is_typed: PerDecision<boolean>,
/**
 * Advice on each draft, which holds nothing back.
 */
hints: PerDecision<Array<string>>, saved_replies: Array<string>, route: Route,
/**
 * Why no reply is posted, if none is.
 */
route_note: string | null,
/**
 * Absent where there is no thread to resolve.
 */
resolve: PerDecision<boolean> | null, until: string | null, follow_up: boolean,
/**
 * Whether Done adds a 👍. Absent where none can be added.
 */
thumbs_up: boolean | null,
/**
 * False with no decision, and once publishing has begun on it.
 */
can_undo: boolean,
/**
 * The work tree that is open in the person's editor.
 */
work_tree: string | null,
/**
 * Absent where no agent is switched on.
 */
agent: AgentFixView | null, };

export type JobRole = "failed" | "cancelled" | "gate";

export type JobView = { label: string, url: string | null, role: JobRole, };

/**
 * What an agent's verdict holds beyond one of the rules'. All of it was verified when it was given.
 */
export type Judgement = {
/**
 * The code that the comment is about, as it is now.
 */
points_at: string, asks_for: string, reason: string,
/**
 * The repository's rule that the comment goes against.
 */
repo_rule: Evidence | null,
/**
 * The pull request's commit that fixed it already.
 */
commit: CommitId | null,
/**
 * Code that exists already and should be used instead.
 */
reuse: Evidence | null,
/**
 * Why a nitpick was judged in full.
 */
promoted: string | null,
/**
 * The item that makes the same point, and whose verdict this is.
 */
duplicate_of: ItemId | null, };

export type KeptClone = { repo: string, reason: string, };

export type KnownPulls = {
/**
 * Of the views that the window has.
 */
versions: Array<string>,
/**
 * The answer ends with the pull request that brings its rows to this many.
 */
most_rows: number, };

/**
 * Who last changed the line at which a check failed.
 */
export type LastChange = {
/**
 * Absent where the line is older than the pull request.
 */
commit: CommitInfo | null, };

export type LatestReview = { author: Author, state: ReviewState, };

export type LeftBehind = { from: string, to: string, files: number,
/**
 * How many of the files hold a decision.
 */
decisions: number,
/**
 * All of that, as sentences.
 */
summary: string, };

export type LeftOut = { id: ItemId, title: string, outcome: Outcome, held: Held,
/**
 * The fix that is held back.
 */
diff: Array<FileDiff>,
/**
 * Names that diff.
 */
digest: string | null, };

/**
 * Lines counted from 1, both ends included.
 */
export type LineRange = { start: number, end: number, };

export type Located = { pull: PullKey,
/**
 * Absent where the text names the whole pull request, or a review that asks for nothing.
 */
id: ItemId | null, };

export type LogEvent = { "kind": "step", step: Step, } | { "kind": "output", index: number, line: string, };

export type LogStep = { name: string | null, has_failed: boolean,
/**
 * Each line's number, its masked text, and whether the CI system marked it as an error.
 */
lines: Array<[number, string, boolean]>, };

/**
 * What the last sync of one host found of the open pull requests that the person opened or is assigned to.
 */
export type LookedFor = { host: string, login: string | null, found: number,
/**
 * Of those, the drafts that the settings leave out, and the ones that the person removed.
 */
drafts: number, removed: number,
/**
 * Why the token does not see them all.
 */
token_problem: Problem | null, };

export type MarkReady = { pull: PullKey,
/**
 * The head that was shown.
 */
head: CommitId, };

export type Match = { pull: PullKey, row: Row, };

export type McpLine = { agent: string, line: string, };

/**
 * How to add Redress's MCP server to each agent.
 */
export type McpSetup = { lines: Array<McpLine>,
/**
 * False if the `redress` program was not found.
 */
is_installed: boolean, };

export type MergeChoice = {
/**
 * Absent where the merge queue chooses, or where the methods are not known.
 */
method: MergeMethod | null,
/**
 * The forge's proposal. Absent where there is none to write.
 */
message: MergeMessage | null, blockers: Array<Blocker>,
/**
 * Something is still to come, and all of it can pass while a merge waits.
 */
can_wait: boolean,
/**
 * Names the head, the base, this method and message, the retargets and the feedback so far.
 */
fingerprint: string, };

export type MergeMessage = { title: string, body: string, };

export type MergeMethod = "merge" | "squash" | "rebase";

export type MergeView = { pull: PullKey, title: string, url: string, head: CommitId, commits: number, base_branch: string, uses_queue: boolean,
/**
 * Never empty. The usual one comes first.
 */
choices: Array<MergeChoice>, warnings: Array<Blocker>, retargets: Array<Retarget>,
/**
 * Sentences on the stacked pull requests that are left as they are.
 */
notes: Array<string>, };

export type Mergeable = "clean" | "conflicting" | "unknown";

export type Need = { "kind": "scope" } | { "kind": "sso", url: string, };

export type NewFix = { "kind": "earlier_suggestion" } | { "kind": "previous" } | { "kind": "proposal" } | { "kind": "edit", files: Array<EditedFile>, } | { "kind": "work_tree" } | { "kind": "same_as", item: ItemId, } | { "kind": "joined_with", item: ItemId, } | { "kind": "checkout",
/**
 * Each `CheckoutHunk.id` to take. Absent for all.
 */
hunks: Array<string> | null, } | { "kind": "patch", text: string, } | { "kind": "pushed", commit: CommitId, } | { "kind": "reword", commit: CommitId, message: string, } | { "kind": "resolve", way: Resolve, version: string | null, };

/**
 * An approval, or thanks that ask for nothing.
 */
export type News = { author: Author, is_approval: boolean,
/**
 * Plain text. Empty for an approval with no words, or whose words are an item that waits.
 */
text: string,
/**
 * The set-aside item that holds the words.
 */
id: ItemId | null, at: string, };

export type Next = { "kind": "stack", id: CommitId, } | { "kind": "range_complete" } | { "kind": "feedback" };

export type NextAction = "answer" | "publish" | "update" | "see_checks" | "mark_ready" | "fold" | "merge" | "merge_when_ready" | "open_on_github";

export type NextStack = { pull: PullKey, after: CommitId | null, start: CommitId | null, end: CommitId | null, };

/**
 * What happens to a bot's nitpick. A person's is always triaged.
 */
export type Nitpicks = "decline" | "triage" | "hide";

/**
 * GitHub's opaque id of a thread, comment, pull request or user.
 */
export type NodeId = string;

export type Note = {
/**
 * Unique in its review.
 */
number: number,
/**
 * Absent for the whole, and empty for the commit message.
 */
path: string | null, lines: LineRange | null,
/**
 * The lines are deleted ones, so they count in the old file.
 */
on_old_side: boolean,
/**
 * Markdown.
 */
text: string, };

export type NoteView = { note: Note, html: string, };

/**
 * Whose new feedback is announced.
 */
export type Notifications = "all" | "people" | "none";

export type OnCommit = { pull: PullKey, commit: CommitId, };

export type OnHost = { host: string, };

export type OnItem = { pull: PullKey, id: ItemId, };

export type OnPull = { pull: PullKey, };

export type OnRepo = {
/**
 * `owner/name`, or absent for the global settings.
 */
repo: string | null, };

export type OnRun = { id: number, };

export type OpenRepository = {
/**
 * Any folder of a checkout. It may start with `~`.
 */
dir: string, };

export type Outcome = "implement" | "decline" | "answer" | "ask" | "defer" | "done" | "rerun";

/**
 * An item that has left the round and waits again, because its reviewer wrote or edited after the decision.
 */
export type Overtaken = { id: ItemId,
/**
 * Who did what, as a sentence.
 */
text: string, };

export type OverviewView = { head: CommitId, head_branch: string, base_branch: string, auto_merge: boolean,
/**
 * The round holds an update from the base.
 */
has_update: boolean,
/**
 * All checks on the head together. Absent if there are none.
 */
ci: CiState | null,
/**
 * Failed ones first, then by state and name.
 */
checks: Array<CiCheck>,
/**
 * Why some or all checks could not be read.
 */
checks_problem: Problem | null,
/**
 * As it was last read. A local branch has none.
 */
status: PullStatus | null, read_at: string | null,
/**
 * From the status or the cache, whichever is newer.
 */
reviews: Array<LatestReview>, round: ReviewRound, progress: ItemProgress,
/**
 * Oldest first. Absent until the branch has been fetched.
 */
stacks: Array<CommitStack> | null,
/**
 * The branch has moved since it was fetched.
 */
are_commits_old: boolean,
/**
 * The round's commits that join no stack.
 */
prepared: Array<RoundCommit>, };

/**
 * A fix that changes lines which the pull request below wrote.
 */
export type ParentFix = { id: ItemId, title: string, parent: PullKey, };

export type PastReview = { id: string, title: string, status: StackState, started_at: string, notes: Array<NoteView>, };

export type PerDecision<T> = { implement: T, decline: T, defer: T, };

export type Phase = "wait" | "analyse" | "prepare" | "fix" | "publish";

export type PlanDecisions = { items: Array<OnItem>,
/**
 * Absent for each item's recommendation.
 */
decision: Decision | null, };

export type PlannedCommit = { id: CommitId, tree: TreeId, message: string, };

export type PlannedDecision = { at: OnItem, outcome: PlannedOutcome, };

export type PlannedOutcome = { "kind": "decide", decision: Outcome,
/**
 * The reason that a decline would send.
 */
reply: string | null,
/**
 * The change that Implement would make. Empty if there is none yet, or it cannot be read.
 */
diff: Array<FileDiff>, } | { "kind": "read", diff: Array<FileDiff>, digest: string, } | { "kind": "leave", why: WhyLeft, } | { "kind": "refuse", problem: Problem, };

/**
 * One of several things that a comment asks.
 */
export type Point = {
/**
 * The id that the comment has when it is whole.
 */
of: ItemId,
/**
 * Counted from 1.
 */
number: number, total: number, };

export type Preview = { pull: PullKey, refresh: Refresh, };

export type PrivateRule = { repo: string, rule: Suppression, };

export type Problem = { code: ProblemCode,
/**
 * One or more whole sentences.
 */
cause: string, next_step: string,
/**
 * When a rate limit ends.
 */
retry_at: string | null,
/**
 * What the token lacks, where the forge said.
 */
needs?: Need, };

export type ProblemCode = "usage" | "signed_out" | "keyring" | "unreachable" | "rate_limited" | "refused" | "outcome_unknown" | "not_found" | "git_missing" | "program" | "branch_moved" | "preview_changed" | "blocked" | "cancelled" | "storage";

export type ProofView = { text: string,
/**
 * The line of the log that shows it.
 */
quote: string | null, url: string | null, fixes: Array<PublishedFix>, };

export type ProposalMate = { id: ItemId, title: string,
/**
 * False if it is decided or closed already, so that accepting leaves it alone.
 */
is_included: boolean,
/**
 * The agent's reply to it.
 */
reply: string | null, };

export type ProposalRow = {
/**
 * The name that the agent's program gives itself.
 */
source: string, outcome: Outcome, state: ProposalState, };

export type ProposalState = "open" | "stale" | "dismissed";

/**
 * All of its text is plain, and unverified.
 */
export type ProposalView = {
/**
 * Changes when the agent proposes something else.
 */
version: string,
/**
 * Names all that accepting would do, as it is shown here.
 */
digest: string, summary: string | null,
/**
 * What the item would be answered with. `{commit}` stands for the hash.
 */
reply: string | null,
/**
 * The agent wrote that reply, so it would take the place of a draft.
 */
has_own_reply: boolean, diff: Array<FileDiff>,
/**
 * Files of the diff that deserve a close look, each as a sentence.
 */
flags: Array<string>,
/**
 * It would take the place of a fix of the person's.
 */
replaces_fix: boolean,
/**
 * The items that are to be implemented already, and that get this fix in place of another. Those that share
 * one stand together, since bringing it back for one does so for all.
 */
revises: Array<Array<ItemId>>,
/**
 * The other items that the fix was made for.
 */
others: Array<ProposalMate>,
/**
 * Why it cannot be accepted now.
 */
obstacle: Problem | null,
/**
 * The name that the agent's program gives itself.
 */
source: string, outcome: Outcome, state: ProposalState, };

export type Publish = { pull: PullKey, fingerprint: string, };

export type PublishedFix = { id: ItemId, title: string, commit: CommitId, };

/**
 * Names a pull request on any host. It is written `github.com/acme/shop#7`, and letter case does not count.
 */
export type PullKey = string;

export type PullMatches = { pull: PullKey, ids: Array<ItemId>, };

export type PullState = "open" | "closed" | "merged";

export type PullStatus = {
/**
 * The head when it was read.
 */
head: CommitId,
/**
 * Absent where the repository asks for no review.
 */
decision: ReviewDecision | null,
/**
 * One for each reviewer: their verdict if they gave one, else their latest review.
 */
reviews: Array<LatestReview>,
/**
 * The logins of those whose review is awaited.
 */
requested: Array<string>, mergeable: Mergeable,
/**
 * Why a part is missing, such as reviews that the token may not read.
 */
problems: Array<Problem>, };

export type PullView = { key: PullKey,
/**
 * Stays the same when a rename changes the key. Empty until it is synced.
 */
id: NodeId, repo: string, number: number, title: string, url: string, state: PullState, is_draft: boolean,
/**
 * The person added it by hand.
 */
is_added: boolean,
/**
 * False where only analysis files tell of it. `add_pull` syncs it.
 */
is_synced: boolean, activity: Activity | null,
/**
 * Whether there is anything to review and publish.
 */
has_round: boolean,
/**
 * How many acceptance criteria the last check found less well covered than the one before.
 */
worse_criteria: number,
/**
 * Grows whenever the agent's work on the round moves on.
 */
agent_progress: number,
/**
 * Why its analysis files, its work or its branch could not be read.
 */
problem: Problem | null,
/**
 * In queue order.
 */
items: Array<Row>,
/**
 * Newest first.
 */
news: Array<News>,
/**
 * Absent for a local branch, and until it is synced.
 */
standing: Standing | null, };

/**
 * What has to be known before an item can be decided.
 */
export type Question = { text: string,
/**
 * Each is worded as a conditional, so that none reads as work already done.
 */
options: Array<string>, };

export type ReadFile = { pull: PullKey, id: ItemId, path: string, };

export type ReadLines = { source: DiffSource, path: string, };

export type ReadOverview = { pull: PullKey,
/**
 * Asks even if the status was read a moment ago.
 */
again: boolean, };

export type Refresh = "no" | "remote" | "retry";

export type RelatedItem = { id: ItemId, title: string, relation: Relation, };

export type Relation = "shares" | "overlaps" | "covers" | "covered_by";

export type RemoveSuppression = { repo: string, rule: Suppression, };

export type Removed = {
/**
 * Absent for leftovers.
 */
repo: string | null, part: DiskPart, bytes: number, };

/**
 * Which of the undecided analyses that exist are made again.
 */
export type Renew = "nothing" | "own" | "all";

export type RepeatedDecline = { repo: string, title: string, reviewers: Array<string>, declined: number, pulls: number,
/**
 * How many of the declines an existing rule matches.
 */
covered: number,
/**
 * The rule to offer. Absent where all are covered.
 */
rule: Suppression | null, example: OnItem,
/**
 * The example's pull request is open, so its round can carry a shared rule.
 */
can_share: boolean, };

export type Replaced = { at: OnItem, by: Outcome,
/**
 * Only the core reads this.
 */
before: unknown, };

export type RepoUse = { host: string, repo: string, clone: number,
/**
 * The work tree that checks run in, with what they built.
 */
check_tree: number,
/**
 * The work trees that were opened in the person's editor.
 */
editor_trees: number, };

export type ResolutionView = {
/**
 * What was chosen, as a sentence.
 */
summary: string,
/**
 * The agent's own words, unverified.
 */
agent_summary: string | null,
/**
 * What it changes in git's own merge.
 */
diff: Array<FileDiff>,
/**
 * The changes that did not conflict and that it lacks, unless the person has said that they mean it.
 */
dropped: Array<FileDiff>, digest: string, };

export type Resolve = { "kind": "mine" } | { "kind": "theirs" } | { "kind": "both" } | { "kind": "setup" } | { "kind": "text", text: string, };

export type RestackView = { pull: PullKey, number: number, title: string, branch: string, base_branch: string,
/**
 * The head that the push replaces.
 */
head: CommitId, is_chosen: boolean,
/**
 * Its own commits on the parent's new head, oldest first. Empty unless it goes out.
 */
commits: Array<PlannedCommit>,
/**
 * How the check judged its new head. Absent where none ran.
 */
check: CheckResult | null,
/**
 * Why it stays as it is although it is chosen. `left_out` then has an entry for it too.
 */
problem: Problem | null, };

export type Restart = "recover" | "replace";

export type RestoreDecisions = { items: Array<Replaced>, };

export type RestoreStash = { id: CommitId, };

export type Retarget = { number: number, title: string, };

export type ReviewDecision = "approved" | "changes_requested" | "review_required";

export type ReviewEdit = { "kind": "mark", path: string, is_reviewed: boolean, } | { "kind": "note", note: Note, };

export type ReviewFinding = { item: ItemId, weight: FindingWeight, text: string, };

export type ReviewRound = {
/**
 * How many versions of the branch have been reviewed. 0 before the first review.
 */
number: number,
/**
 * Commits after the newest reviewed one. Absent if the branch holds none that was reviewed.
 */
unreviewed_commits: number | null, };

export type ReviewState = "pending" | "commented" | "approved" | "changes_requested" | "dismissed";

export type ReviewView = { title: string, state: StackState,
/**
 * Empty for a review of files.
 */
commits: Array<CommitId>, message: string | null, files: Array<FileDiff>,
/**
 * Every path that there is to mark, where the commit message is an empty one.
 */
paths: Array<string>, reviewed: Array<string>, notes: Array<NoteView>,
/**
 * This window has the review open, so marks and notes go into it.
 */
is_open: boolean,
/**
 * An earlier version of the stack was reviewed.
 */
can_compare: boolean,
/**
 * The other reviews of this stack and its earlier versions, newest first.
 */
history: Array<PastReview>, };

export type Reviewed = { "kind": "stack", tip: CommitId, } | { "kind": "files", path: string, untracked: boolean, } | { "kind": "interrupted" };

export type ReviewerFigures = { author: Author, median_seconds: number | null, implemented: number, declined: number, deferred: number, waiting: number, };

export type RoundAdjustment = { "kind": "fold", fold: boolean, } | { "kind": "request_review", request: boolean, } | { "kind": "restack", number: number, restack: boolean, } | { "kind": "restack_all", restack: boolean | null, } | { "kind": "replay" } | { "kind": "start_afresh" } | { "kind": "drop_suppressions" } | { "kind": "release",
/**
 * `LeftOut.digest`, which names that text and no other.
 */
digest: string, };

export type RoundCommit = { id: CommitId, tree: TreeId, message: string, role: CommitRole,
/**
 * The pull request's commit that this one joins or replaces.
 */
target: CommitId | null,
/**
 * Why it joins that commit, or why it is no fixup, as a sentence.
 */
why: string, items: Array<ItemId>,
/**
 * What the fixes change in it. Empty for a commit that is only replayed.
 */
diff: Array<FileDiff>,
/**
 * Absent where no check is set or nothing was fixed.
 */
check: CheckResult | null, };

/**
 * The last review of a round's diff.
 */
export type RoundReview = { findings: Array<ReviewFinding>, problem: Problem | null, };

export type RoundView = { pull: PullKey, title: string,
/**
 * Names exactly this content. `publish` takes it.
 */
fingerprint: string, branch: string, base_branch: string, head: CommitId, commit_style: CommitStyle,
/**
 * The push replaces pushed commits, so it is a force-push.
 */
is_rewrite: boolean,
/**
 * Oldest first.
 */
commits: Array<RoundCommit>,
/**
 * The pull request's own commits, which a fix can join.
 */
targets: Array<CommitInfo>,
/**
 * Every item that goes out, with or without a reply.
 */
entries: Array<Entry>, left_out: Array<LeftOut>, overtaken: Array<Overtaken>,
/**
 * Added to every reply.
 */
footer: string | null, counts: Counts, warnings: Array<string>,
/**
 * Why replies are drafts to copy.
 */
gate: string | null,
/**
 * The head that the fixes were last shown on, if it has moved. Ask: replay, or start afresh?
 */
moved_from: CommitId | null,
/**
 * Whether the branch or the round holds fixups that could be folded.
 */
can_fold: boolean, fold: boolean,
/**
 * Why the fixups stay although `fold` is on. `warnings` says so too.
 */
fold_problem: Problem | null,
/**
 * Where it is left out, `left_out` has an entry for it too, with the id `update`.
 */
update: BuiltUpdate | null,
/**
 * The branch of a merged parent, where the round changes the base from that to `base_branch`.
 */
former_base: string | null,
/**
 * The person's pull requests that are stacked on this one, from the bottom up.
 */
restacks: Array<RestackView>,
/**
 * The fixes that `move_fix` can make on the pull request below.
 */
parent_fixes: Array<ParentFix>,
/**
 * Who could be asked to review again.
 */
reviewers: Array<Author>, request_review: boolean,
/**
 * The round adds rules to the repository's suppressions file.
 */
adds_suppressions: boolean,
/**
 * No `check` is set. `propose_checks` may have one.
 */
is_unchecked: boolean,
/**
 * The one of `warnings` which says that the remote could not be asked. The next preview has to ask it again.
 */
offline: string | null, agent: AgentRoundView, };

/**
 * Where a reply goes.
 */
export type Route = "thread" | "conversation" | "draft" | "nowhere";

export type Row = { id: ItemId,
/**
 * The ids that its thread had before a follow-up, newest first.
 */
earlier_ids: Array<ItemId>,
/**
 * Changes when the reviewer edits what they ask.
 */
request: string,
/**
 * Lower comes first in the one queue across all pull requests. Equal ranks keep the inbox's order.
 */
rank: number, view: View, kind: FeedbackKind, source: Source, title: string,
/**
 * The title with backticks around its code, where it has any.
 */
marked_title: string | null,
/**
 * A follow-up's own first words, where `title` is that of its thread.
 */
follow_up_title: string | null, point: Point | null,
/**
 * It is a reviewer's later comment in a thread.
 */
is_follow_up: boolean,
/**
 * It came with a review that requested changes, and its reviewer has not approved since.
 */
requests_changes: boolean, author: Author, path: string | null, line: number | null, severity: Severity | null, advice: Advice | null,
/**
 * What the person's own agent proposes. It is advice too, and the key that accepts advice takes it first.
 */
proposal: ProposalRow | null,
/**
 * An analysis by the agent that is under way, or that ended with no verdict.
 */
analysing: Analysing | null, decision: Decision | null, outcome: Outcome | null,
/**
 * Decided and not yet published.
 */
in_round: boolean,
/**
 * For an Implement in the round.
 */
fix: FixState | null,
/**
 * Whether Implement has a change to try: a reviewer's proposal or an earlier edit.
 */
has_fix: boolean,
/**
 * The reason, for the set-aside view.
 */
set_aside: string | null,
/**
 * The first of its group. Lists show only the lead.
 */
lead: ItemId | null,
/**
 * The others of its group.
 */
duplicates: Array<ItemId>,
/**
 * The items of other reviewers that ask for a different change to the same lines. Empty once it is closed.
 */
disagrees_with: Array<ItemId>,
/**
 * Its analysis file cannot be read, so it cannot be decided.
 */
is_broken: boolean,
/**
 * Present for a check.
 */
check: CheckRow | null, };

export type RunGroup = {
/**
 * In lower case, such as "fixed".
 */
name: string,
/**
 * Only the checks on the pushed commit can tell whether these are settled.
 */
awaits_checks: boolean, ids: Array<ItemId>, };

export type RunStatus = "unfinished" | "done" | "partial" | "failed";

export type RunSummary = { id: number, pull: PullKey, title: string, started_at: string, status: RunStatus,
/**
 * "2 fixed, 1 declined, 1 failed".
 */
summary: string,
/**
 * A fix, the update or a restack went out without passing the check.
 */
was_published_anyway: boolean, };

export type RunView = {
/**
 * The branch's new head.
 */
pushed: CommitId | null,
/**
 * The commits that it pushed, oldest first.
 */
commits: Array<CommitId>,
/**
 * The stacked pull requests that it has pushed to.
 */
restacked: Array<PullKey>,
/**
 * Failures first. Retry is a new preview, which holds only what is left.
 */
outcomes: Array<ItemResult>,
/**
 * The outcomes that succeeded, by what became of them.
 */
groups: Array<RunGroup>,
/**
 * The outcomes whose problem is only that the preview had left them out.
 */
left_out: Array<ItemId>,
/**
 * The outcomes whose commit is on the branch, and whose problem is only with the answer.
 */
unanswered: Array<ItemId>, problems: Array<Problem>, log: Array<Step>,
/**
 * The report, to copy.
 */
markdown: string,
/**
 * A clone is linked, and it lacks what this run or an earlier one pushed.
 */
can_update_checkout: boolean,
/**
 * Present for a merge, or for marking a draft ready.
 */
has_landed: boolean | null, id: number, pull: PullKey, title: string, started_at: string, status: RunStatus,
/**
 * "2 fixed, 1 declined, 1 failed".
 */
summary: string,
/**
 * A fix, the update or a restack went out without passing the check.
 */
was_published_anyway: boolean, };

export type SaveDraft = { pull: PullKey, id: ItemId, decision: Decision,
/**
 * Absent to go back to the generated text.
 */
text: string | null, };

export type SaveFix = { pull: PullKey, id: ItemId, fix: NewFix,
/**
 * More items that get this same fix.
 */
also?: Array<ItemId>,
/**
 * What the person did, in one line. Absent to keep the line of a fix that stays or is edited.
 */
summary?: string,
/**
 * As `Decide::read`.
 */
read?: string, };

export type SaveReport = { folder: string,
/**
 * `Diagnosis.report`, as it was shown.
 */
report: string, };

export type Search = { text: string, };

export type SetBase = { pull: PullKey,
/**
 * Absent for the upstream.
 */
base: string | null, };

export type SetSetting = { repo: string | null,
/**
 * A field of `Settings`.
 */
key: string,
/**
 * As typed on a command line; a list is JSON. Absent to inherit.
 */
value: string | null, };

export type SetUpdate = { pull: PullKey,
/**
 * Absent to take the update out of the round. Its resolutions are kept.
 */
method: UpdateChoice | null, };

export type SettingTrial = {
/**
 * What Redress made of the value, in a few words.
 */
found: string | null,
/**
 * The value can be saved, but will not work as things stand.
 */
warning: string | null, };

/**
 * Each field's name is its key in `config.toml`.
 */
export type Settings = { commit_style: CommitStyle,
/**
 * The person's own clone. For one repository only.
 */
clone: string | null, setup: string | null, check: string | null,
/**
 * The time limit of `setup`, `check` and a commit's hooks.
 */
check_seconds: number,
/**
 * Runs `setup`, `check` and hooks on code that the person has not seen. For one repository only.
 */
trust_code: boolean,
/**
 * Credits the author of an applied suggestion.
 */
co_author: boolean,
/**
 * False keeps replies as drafts.
 */
reply: boolean,
/**
 * False does the same only where a person wrote.
 */
reply_people: boolean,
/**
 * False does the same only where no person did.
 */
reply_bots: boolean,
/**
 * False never resolves, whatever the next three say.
 */
resolve: boolean, resolve_fixed: boolean, resolve_declined_bots: boolean, resolve_declined_people: boolean,
/**
 * A line added to every reply.
 */
footer: string | null, saved_replies: Array<string>, nitpicks: Nitpicks,
/**
 * False keeps my draft pull requests out of the inbox.
 */
drafts: boolean,
/**
 * Logins whose feedback is set aside.
 */
ignored_reviewers: Array<string>, notifications: Notifications,
/**
 * A profile's name or a command line. Set globally, it only names the default and switches nothing on.
 */
agent: string | null,
/**
 * The time limit of one run of the agent.
 */
agent_seconds: number,
/**
 * What a confined agent sees beside its own, each as `AgentFolder` reads it. Global.
 */
agent_folders: Array<string>,
/**
 * Lets an agent that cannot be confined start by itself on other people's text. For one repository only.
 */
agent_unconfined: boolean,
/**
 * Has the agent judge feedback from collaborators and installed bots as it arrives.
 */
background_analysis: boolean,
/**
 * Has the agent review and simplify a round's diff.
 */
review_pass: boolean,
/**
 * How the agent's replies should sound.
 */
reply_tone: string | null,
/**
 * The command line that opens a folder in the person's editor.
 */
editor: string | null,
/**
 * Global, as are the rest. At least 10.
 */
poll_seconds: number,
/**
 * How many agents run at once.
 */
agent_parallel: number,
/**
 * How many runs of an agent may start in one day.
 */
agent_daily_runs: number,
/**
 * Local times between which no notification is shown, such as `22:00-07:00`.
 */
quiet_hours: string | null, start_at_login: boolean, theme: Theme,
/**
 * Where analysis files are kept, if not in `~/.sdlc`.
 */
analysis_root: string | null, };

export type SettingsView = {
/**
 * What applies at this level, inherited or not.
 */
values: Settings,
/**
 * The keys that are set at this level.
 */
overridden: Array<string>, path: string,
/**
 * The repository's private rules.
 */
suppressions: Array<Suppression>, };

export type SettleLeftBehind = {
/**
 * `LeftBehind.from`, as it was shown.
 */
from: string,
/**
 * False leaves the files where they are, and ends the offer.
 */
is_moved: boolean, };

/**
 * Ordered from the most to the least severe.
 */
export type Severity = "critical" | "major" | "moderate" | "minor" | "nitpick";

export type ShowCode = { pull: PullKey, id: ItemId,
/**
 * Lines to show on each side of the commented ones.
 */
context: number,
/**
 * The version of the fix's diff that the caller holds, which is then not sent again.
 */
known_diff?: string, };

export type ShowInsights = {
/**
 * Only what was decided in this many days up to now. What waits counts in every period.
 */
days: number | null, repo: string | null, };

export type ShowReview = { pull: PullKey,
/**
 * Any commit of a stack. Absent for the review that is under way.
 */
stack: CommitId | null, ignores_whitespace: boolean, since_last_review: boolean,
/**
 * The files to show from top to bottom. A review of files shows no others.
 */
whole: Array<string>, };

export type SideCommit = { id: CommitId, subject: string, author: string, };

export type SignIn = {
/**
 * A name or a base URL.
 */
host: string,
/**
 * Absent to use the token of the person's `gh` login.
 */
token: string | null,
/**
 * Keeps the token until the app quits, for a desktop with no usable keyring.
 */
in_memory: boolean, };

export type SignOut = { host: string, };

/**
 * Where an item comes from.
 */
export type Source = "thread" | "body" | "note" | "imported" | "change" | "check" | "conflict" | "analysis_file";

/**
 * Both ends are included.
 */
export type StackRange = { pull: PullKey, start: CommitId, end: CommitId, };

export type StackRow = {
/**
 * The original commit.
 */
id: CommitId, tip: CommitId, subject: string,
/**
 * Each one's hash and subject.
 */
fixups: Array<[CommitId, string]>, state: StackState, files: number, notes: number,
/**
 * The commit message counts as one.
 */
reviewed: number, };

export type StackState = "needs_review" | "reviewing" | "feedback" | "incomplete" | "approved";

export type Standing = { turn: Turn,
/**
 * The one thing to know, such as "Ready to merge".
 */
headline: string,
/**
 * Nothing blocks it, nothing warns of it, and all of that is known.
 */
is_ready: boolean,
/**
 * Redress refuses to merge while one stands.
 */
blockers: Array<Blocker>,
/**
 * What keeps it from being called ready, although the person may merge it.
 */
warnings: Array<Blocker>, next: NextAction | null,
/**
 * The name of the open pull request that it is stacked on.
 */
parent: string | null, base_branch: string,
/**
 * All checks on the head together. Absent if there are none.
 */
checks: CiState | null,
/**
 * Absent if nobody has given a verdict and none is needed.
 */
review: ReviewDecision | null, approvals: number,
/**
 * How many items wait on the person.
 */
waiting: number, mergeable: Mergeable,
/**
 * How many of the base's commits it lacks, if that is known.
 */
behind: number | null, opened_at: string | null, closed_at: string | null,
/**
 * A confirmed merge waits until it is ready.
 */
merges_when_ready: boolean,
/**
 * Why the last merge that waited was called off, until the person has dismissed that.
 */
lapse: string | null, };

export type StartReview = { pull: PullKey, what: Reviewed,
/**
 * Needed where a review was interrupted, is incomplete or left feedback.
 */
choice: Restart | null, };

export type StashedWork = { repo: string, clone: string, branch: string, id: CommitId,
/**
 * Git's name for the entry, such as `stash@{0}`.
 */
name: string, };

export type State = { is_sample: boolean,
/**
 * With none, and no local branch, the first screen shows.
 */
accounts: Array<AccountView>, has_branches: boolean, sync: SyncState,
/**
 * What the person should know on every screen: no git, unreadable settings, a recovered database.
 */
notices: Array<Problem>, theme: Theme, };

export type StateCount = { state: StackState,
/**
 * Commits, fixups included.
 */
count: number, };

export type Step = {
/**
 * Its place in the log.
 */
index: number, phase: Phase, title: string, item: ItemId | null, state: StepState, millis: number, output: Array<string>, problem: Problem | null, };

export type StepState = "running" | "done" | "untested" | "failed";

/**
 * A rule that declines matching feedback. Every condition that is given must hold.
 */
export type Suppression = {
/**
 * A substring of the comment, in any letter case.
 */
pattern: string, category: string | null,
/**
 * A substring of the path.
 */
file: string | null, reason: string, };

export type SuppressionTrial = { rule: Suppression, matches: Array<Match>, };

export type SyncState = { is_running: boolean,
/**
 * Absent until a sync has succeeded, so an empty inbox does not yet mean that nothing waits.
 */
synced_at: string | null,
/**
 * Why the last sync failed, wholly or in part.
 */
problems: Array<Problem>, };

export type TakeDestination = {
/**
 * A screen that still shows the sample must leave the person's own destination to the next one.
 */
is_sample: boolean, };

export type Tally = {
/**
 * The entries of the answer.
 */
received: number,
/**
 * The verdicts that were used.
 */
applied: number,
/**
 * Entries with no id.
 */
dropped: number,
/**
 * Distinct ids that are no source's.
 */
unmatched: number,
/**
 * For each verdict on a real criterion that failed the checks, why.
 */
rejected: Array<string>, };

export type TestAgent = {
/**
 * A profile's name or a command line.
 */
agent: string, };

export type Theme = "system" | "light" | "dark";

export type TokenSource = "keyring" | "environment" | "memory" | "sample";

/**
 * A full tree hash.
 */
export type TreeId = string;

export type Trouble = { kind: TroubleKind, problem: Problem,
/**
 * The page on the host where it is put right.
 */
link: string | null, };

export type TroubleKind = "keyring" | "token_rejected" | "missing_scope" | "no_workflow_scope" | "sso" | "unreachable" | "rate_limited" | "other";

export type TrySuppression = { pull: PullKey, id: ItemId, rule: Suppression | null, };

/**
 * The first that has anything to do has the turn.
 */
export type Turn = "me" | "reviewers" | "checks" | "parent" | "github" | "maintainers" | "nobody";

export type UpdateCheckout = { pull: PullKey,
/**
 * Stashes uncommitted work first, and restores it afterwards.
 */
stash: boolean, };

export type UpdateChoice = "usual" | "rebase" | "merge";

export type UpdateMethod = "rebase" | "merge";

export type View = "waiting" | "decided" | "deferred" | "replied" | "set_aside" | "done";

/**
 * Why an item needs the person, and is not decided with the others.
 */
export type WhyLeft = "decided" | "no_advice" | "stale" | "proposed" | "needs_input" | "rerun" | "needs_fix" | "needs_reason";

export type WorkTree = { path: string,
/**
 * The files that hold a conflict to settle.
 */
conflicts: Array<string>,
/**
 * Why no editor opened, or the folder is not on the newest head. It is there all the same.
 */
problem: Problem | null, };
