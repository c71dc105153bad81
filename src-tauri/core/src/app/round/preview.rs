//! The preview: exactly what would go out, and what the person should know first.

use super::build::{Commits, Order, SUPPRESSIONS};
use super::plan::{self, Planned};
use super::refusals;
use super::{claims, secrets};
use crate::app::board::{Board, Item};
use crate::app::fixing::{agent_round_view, dependency_warnings, flag_warnings};
use crate::app::live::is_spent;
use crate::app::wire::{Activity, AdjustRound, Counts, Preview, Refresh, RoundAdjustment, RoundView, View};
use crate::app::{App, Selector};
use crate::model::{
    CommitRole, FixOutcome, Log, Plan, Problem, ProblemCode, PullState, Result, Route, count, digest,
};
use crate::rules::credentials::Screen;

/// A round worked out to the end.
pub(super) struct Round {
    pub board: Board,
    pub commits: Option<Commits>,
    pub planned: Planned,
    pub warnings: Vec<String>,
}

impl App {
    pub async fn preview(&self, request: Preview) -> Result<RoundView> {
        self.preview_selected(&request.pull.into(), request.refresh).await
    }

    pub async fn preview_selected(&self, selector: &Selector, refresh: Refresh) -> Result<RoundView> {
        let attempt = async || self.preview_once(&self.current_selector(selector)?, refresh).await;
        self.across_renames(&self.current_key(&selector.pull)?, attempt).await
    }

    async fn preview_once(&self, selector: &Selector, refresh: Refresh) -> Result<RoundView> {
        let key = &selector.pull;
        let _turn = self.take_turn(key, Activity::Preparing).await?;
        // The steps of the background preparation stay, because they are how the commits came about.
        let earlier = self.steps(key);
        let is_spent = refresh == Refresh::Retry || is_spent(&earlier);
        let log = self.start_log(key, if is_spent { Vec::new() } else { earlier });

        let mut offline = None;
        if refresh != Refresh::No {
            match self.refresh(key).await {
                Err(problem) if is_passing(&problem) && self.is_synced(key)? => offline = Some(problem),
                result => drop(result?),
            }
        }
        let is_fresh = refresh != Refresh::No && offline.is_none();
        let mut round = self.work_out(selector, is_fresh, refresh == Refresh::Retry, &log).await?;
        while round.board.has_agent && round.commits.is_some() && self.run_errands(selector, &log).await? {
            round = self.work_out(selector, false, false, &log).await?;
        }
        round
            .warnings
            .extend(offline.map(|problem| format!("This preview comes from the last sync. {problem}")));
        self.live(key, |live| live.problem = None);
        self.view(round).await
    }

    pub async fn adjust_round(&self, request: AdjustRound) -> Result<()> {
        let board = self.board(&request.pull)?;
        if matches!(request.change, RoundAdjustment::StartAfresh) {
            let fixes: Vec<&Item> =
                board.fix_queue().into_iter().filter(|it| board.frozen(it).is_none()).collect();
            self.reset(&board, &fixes)?;
        }
        self.db.update_work(board.key(), |work| match request.change {
            RoundAdjustment::Fold { fold } => work.fold = fold,
            RoundAdjustment::RequestReview { request } => work.request_review = request,
            RoundAdjustment::Replay | RoundAdjustment::StartAfresh => work.previewed_on = None,
            RoundAdjustment::DropSuppressions => work.suppressions.clear(),
            RoundAdjustment::Release { digest } => drop(work.released.insert(digest)),
        })?;
        self.changed();
        Ok(())
    }

    /// The caller holds the pull request's turn. `fetch` reads the branch from the remote first.
    pub(super) async fn work_out(
        &self,
        selector: &Selector,
        fetch: bool,
        retry: bool,
        log: &Log,
    ) -> Result<Round> {
        let board = self.selected_board(selector)?;
        let is_wanted = |item: &&Item| item.in_round && selector.holds(&board, item);
        let items: Vec<&Item> = board.items.iter().filter(is_wanted).collect();
        let fixes = board.fix_queue().into_iter().filter(is_wanted).collect();
        let order = Order { board: &board, items: fixes, is_whole: selector.part.is_none(), retry };

        let mut warnings = Vec::new();
        let wants_commits = order.needs_commits();
        let commits = match wants_commits || items.iter().any(|item| claims::needs_branch(&board, item)) {
            true => Some(self.commits(order, fetch, log).await),
            false => None,
        };
        match &commits {
            Some(Err(problem)) if problem.code == ProblemCode::Cancelled => return Err(problem.clone()),
            Some(Err(problem)) if !items.iter().any(|item| item.is_fix()) && wants_commits => {
                warnings.push(problem.to_string());
            }
            Some(_) | None => {}
        }
        let mut planned = plan::plan(&board, &items, commits.as_ref());
        let known = self.known_tokens().await?;
        secrets::hold_words(&Screen { known: &known, released: &board.work.released }, &mut planned);
        for item in board.items.iter().filter(|item| selector.holds(&board, item)) {
            warnings.extend(item.broken().map(ToString::to_string));
            warnings.extend(unsent(&board, item));
        }
        if board.work.request_review && selector.part.is_none() && !planned.left_out.is_empty() {
            warnings.push("No review is requested while an item is left out.".to_owned());
        }
        warnings.extend(refusals::of_round(&board, &planned.plan));
        warnings.extend(flag_warnings(&items));
        warnings.extend(dependency_warnings(&board, &items));
        // Asking for another review with nothing else to send is a round too, but only a whole one.
        planned.plan.reviewers.retain(|_| selector.part.is_none());
        Ok(Round { commits: commits.and_then(Result::ok), planned, warnings, board })
    }

    async fn commits(&self, order: Order<'_>, fetch: bool, log: &Log) -> Result<Commits> {
        let pull = &order.board.pull;
        let fetched = match fetch {
            true => self.fresh_branch(order.board, log).await,
            false => self.branch(order.board, log).await,
        };
        let (repo, branch) = fetched.map_err(|problem| match problem.code {
            ProblemCode::NotFound => order.board.closed().unwrap_or(problem),
            _ => problem,
        })?;
        let commits = self.build(order, repo, branch, log).await?;
        pull.refuses_push().filter(|_| !commits.built.commits.is_empty()).map_or(Ok(commits), Err)
    }

    async fn view(&self, round: Round) -> Result<RoundView> {
        let Round { board, commits, planned, mut warnings } = round;
        let pull = &board.pull;
        // A round with no fixes still shows whether the branch could be folded.
        let known = match &commits {
            None if self.background.get().is_some() => self.branch(&board, &Log::unheard()).await.ok(),
            Some(_) | None => None,
        };
        let branch =
            commits.as_ref().map(|it| (&it.repo, &it.branch)).or(known.as_ref().map(|it| (&it.0, &it.1)));
        let targets = match branch {
            Some((repo, branch)) => repo.history()?.commits(branch),
            None => Vec::new(),
        };
        let head = branch.map_or(&pull.head, |(_, branch)| &branch.head).clone();
        let built = commits.as_ref().map(|commits| commits.built.clone()).unwrap_or_default();
        let adds_fixups =
            built.commits.iter().any(|it| matches!(it.role, CommitRole::Fixup | CommitRole::Amend));
        let has_fixups = adds_fixups || targets.iter().any(|commit| commit.is_fixup);

        warnings.extend(built.notes.iter().cloned());
        if let Some(FixOutcome::Held(held)) = built.outcomes.get(&SUPPRESSIONS.into()) {
            warnings.push(format!("The new suppression rules are left out. {}", held.problem));
        }
        let is_folded = board.work.fold && built.is_rewrite && !adds_fixups;
        if pull.auto_merge && has_fixups && !is_folded {
            warnings.push(
                "Auto-merge is on, and could land fixup! commits as they are. Fold fixups, or turn it off."
                    .into(),
            );
        }
        if let Some(commits) = commits.as_ref().filter(|commits| !commits.built.commits.is_empty()) {
            warnings.extend(self.push_warnings(&board, commits).await);
        }

        if let Some(login) = self.login_in_use(&pull.key.host) {
            warnings.extend(refusals::of_token(pull, &planned.plan, &built, &login));
        }

        let has_commits =
            !built.commits.is_empty() || built.outcomes.values().any(|it| matches!(it, FixOutcome::Held(_)));
        let shown_on = board.work.previewed_on.clone().filter(|_| has_commits);
        let keep = has_commits.then(|| shown_on.clone().unwrap_or_else(|| head.clone()));
        if keep != board.work.previewed_on {
            self.db.update_work(board.key(), |work| work.previewed_on = keep)?;
        }
        Ok(RoundView {
            pull: pull.key.clone(),
            title: pull.title.clone(),
            fingerprint: fingerprint(&planned.plan),
            branch: pull.head_branch.clone(),
            moved_from: shown_on.filter(|shown| shown != &head),
            head,
            commit_style: board.settings.commit_style,
            is_rewrite: built.is_rewrite,
            commits: built.commits,
            agent: agent_round_view(&board, &planned.entries),
            counts: counts(&planned.plan),
            entries: planned.entries,
            left_out: planned.left_out,
            footer: planned.plan.footer,
            warnings,
            gate: board.gate.clone(),
            can_fold: has_fixups
                && pull.state == PullState::Open
                && !targets.iter().any(|commit| commit.is_merge),
            targets,
            fold: board.work.fold,
            reviewers: plan::reviewers(&board),
            request_review: board.work.request_review,
            adds_suppressions: !board.work.suppressions.is_empty(),
            is_unchecked: board.settings.check.is_none(),
        })
    }

    async fn push_warnings(&self, board: &Board, commits: &Commits) -> Vec<String> {
        let pull = &board.pull;
        let mut warnings = Vec::new();
        let (Ok(remote), false) = (self.remote(pull).await, pull.key.is_local()) else { return warnings };
        if commits.built.is_rewrite {
            let onto = async {
                self.login(&pull.key.host).await?.forge.pulls_onto(&remote.repo.name, &remote.branch).await
            };
            match onto.await {
                Ok(stranded) => warnings.extend(stranded.iter().map(|key| {
                    format!(
                        "{} is based on this branch, and will need a rebase after the force-push.",
                        key.label()
                    )
                })),
                Err(problem) => warnings
                    .push(format!("Pull requests based on this one could not be looked up. {problem}")),
            }
        }
        match commits.repo.unpushed(&remote, &commits.branch.head).await {
            Ok(0) => {}
            Ok(unpushed) => warnings.push(format!(
                "Your clone has {} on this branch. “Update my checkout” replays that work after publishing.",
                count(unpushed as usize, "unpushed commit")
            )),
            Err(problem) => warnings.push(format!("Your clone could not be read. {problem}")),
        }
        warnings
    }
}

/// What the person may expect to go out for this item, and will not.
fn unsent(board: &Board, item: &Item) -> Option<String> {
    let title = &item.feedback.title;
    if item.was_overtaken && item.view == View::Waiting {
        let id = item.id();
        return Some(format!(
            "The reviewer wrote again after you decided “{title}”. It waits for you as {id}."
        ));
    }
    let wants_issue = item.in_round && item.decided.as_ref().is_some_and(|decided| decided.follow_up);
    (wants_issue && board.gate.is_some())
        .then(|| format!("Posting is forbidden, so no follow-up issue is filed for “{title}”."))
}

pub(super) fn fingerprint(plan: &Plan) -> String {
    digest(&[&serde_json::json!(plan).to_string()], 32)
}

fn counts(plan: &Plan) -> Counts {
    let items = || plan.items.iter().filter(|item| item.blocked.is_none());
    let on = |route: Route| items().filter(|item| item.route == route).count() as u32;
    Counts {
        commits: plan.push.as_ref().map_or(0, |push| push.commits.len() as u32),
        replies: on(Route::Thread) + on(Route::Conversation).min(1),
        resolves: items().filter(|item| item.resolve).count() as u32,
        issues: items().filter(|item| item.issue.is_some()).count() as u32,
        review_requests: plan.reviewers.len() as u32,
        items: items().count() as u32,
    }
}

/// A failure that says nothing about the pull request, so the cache is still the best that is known.
fn is_passing(problem: &Problem) -> bool {
    matches!(problem.code, ProblemCode::Unreachable | ProblemCode::RateLimited)
}
