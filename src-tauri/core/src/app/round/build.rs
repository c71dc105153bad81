//! Building a round's commits, and building them again only when something that they rest on has changed.

use std::collections::BTreeMap;

use super::{Derived, Fixes};
use crate::app::App;
use crate::app::board::{Board, Item};
use crate::app::clones::no_reply;
use crate::app::fixing::Holds;
use crate::app::live::is_spent;
use crate::app::wire::{Activity, FixSource};
use crate::git::Repo;
use crate::model::{
    Blob, Branch, Built, Change, FileEdit, FixOutcome, History, ItemId, Log, Prepared, ProblemCode, PullKey,
    Result, SUPPRESSIONS_PATH, Wanted, digest,
};
use crate::prepare;
use crate::reading::BARE_SUGGESTION;
use crate::rules::credentials::Screen;
use crate::rules::sign_off;
use crate::store::with_suppressions;

/// Stands for the suppressions commit among the round's items.
pub(super) const SUPPRESSIONS: &str = "suppressions";

/// The code side of a round.
pub(super) struct Commits {
    pub repo: Repo,
    pub branch: Branch,
    pub fixes: Fixes,
    pub built: Built,
}

/// Which fixes to build, and on what.
pub(super) struct Order<'a> {
    pub board: &'a Board,
    pub items: Vec<&'a Item>,
    /// False where only one review or thread is published, which leaves folding and new rules for later.
    pub is_whole: bool,
    /// Runs failed checks and hooks again.
    pub retry: bool,
}

impl App {
    /// Starts on the round's commits now, so that they are ready when the person asks for the preview.
    pub(in crate::app) fn prepare_in_background(&self, key: &PullKey) {
        self.start_errands(key, false);
        if self.background.get().is_none()
            || self.live(key, |live| std::mem::replace(&mut live.is_queued, true))
        {
            return;
        }
        let key = key.clone();
        self.in_background(async move |app| {
            let turn = app.take_turn(&key, Activity::Preparing).await;
            app.live(&key, |live| live.is_queued = false);
            let prepared = async {
                let board = app.board(&key)?;
                let order = Order { board: &board, items: board.fix_queue(), is_whole: true, retry: false };
                if board.run.is_some() || !order.needs_commits() {
                    return Ok(());
                }
                // The agent's steps are how the fixes came about, and are not run again.
                let earlier = Some(app.steps(&key)).filter(|steps| board.has_agent && !is_spent(steps));
                let log = app.start_log(&key, earlier.unwrap_or_default());
                let (repo, branch) = app.branch(&board, &log).await?;
                app.build(order, repo, branch, &log).await.map(drop)
            };
            let problem = match &turn {
                Ok(_) => prepared.await.err(),
                Err(problem) => Some(problem.clone()),
            };
            app.live(&key, |live| {
                live.problem = problem.filter(|problem| problem.code != ProblemCode::Cancelled)
            });
        });
    }

    /// The caller holds the pull request's turn.
    pub(super) async fn build(
        &self,
        order: Order<'_>,
        repo: Repo,
        branch: Branch,
        log: &Log,
    ) -> Result<Commits> {
        let Order { board, items, is_whole, retry } = order;
        let history = repo.history()?;
        let mut fixes = Fixes::derive(board, &items, &branch, &history);
        fixes.hold_for_agent(board, &items);
        let mut wanted: Vec<Wanted> = items.iter().filter_map(|item| wanted(board, item, &fixes)).collect();
        let is_whole = is_whole && board.closed().is_none();
        if is_whole {
            wanted.extend(self.suppressions_commit(board, &branch, &history)?);
        }
        let fold = is_whole && board.work.fold;
        let pinned = repo.pinned().await?;
        let identity = self.identity(&board.pull, &pinned).await?;
        let signs_off = board.pull.requires_sign_off
            || sign_off::has_dco(&history, &branch.head)
            || sign_off::is_signed_off_by(&identity, &history.commits(&branch));
        wanted.iter_mut().for_each(|fix| fix.sign_off = signs_off);
        let settings = &board.settings;
        let rests_on = (
            &settings.commit_style,
            &settings.clone,
            &settings.setup,
            &settings.check,
            settings.check_seconds,
        );
        let hooks = if wanted.is_empty() { Default::default() } else { pinned.hooks(&branch.head).await? };
        let known = self.known_tokens().await?;
        let screen = Screen { known: &known, released: &board.work.released };
        let messages = String::from_iter(history.commits(&branch).into_iter().map(|commit| commit.message));
        let with_secrets = |built: &Built| screen.built(built, &messages);
        let holds = Holds::of(board, &wanted, &fixes).and(screen.wanted(&wanted));
        let inputs = serde_json::json!([
            prepare::RULES_VERSION,
            &wanted,
            &holds,
            &board.work.released,
            &branch.head,
            &branch.commits,
            fold,
            &identity,
            rests_on,
            hooks.fingerprint
        ]);
        let inputs = digest(&[&inputs.to_string()], 32);

        let prepared = self.db.prepared(board.key())?;
        let is_good = |built: &Built| {
            let has_failure = built.outcomes.values().any(|outcome| matches!(outcome, FixOutcome::Held(_)));
            prepared.inputs == inputs
                && !(retry && has_failure)
                && with_secrets(built).is_empty()
                && built.tip().is_none_or(|tip| history.has(tip))
        };
        let mut built = match prepared.built.clone().filter(is_good) {
            Some(built) => built,
            None => {
                let _lock = self.lock_tree(board.key(), log).await?;
                if !wanted.is_empty() && (hooks.any || settings.setup.is_some() || settings.check.is_some()) {
                    self.fetch_base(&board.pull, &pinned, &branch, log).await?;
                }
                let (db, wanted, identity) = (&self.db, &wanted, &identity);
                let request = prepare::Request {
                    repo: &pinned,
                    db,
                    branch: &branch,
                    settings,
                    identity,
                    wanted,
                    fold,
                    retry,
                    log,
                };
                let built = repo.explain(holds.build(request, with_secrets).await).await?;
                if let Some(tip) = built.tip() {
                    let _lock = self.lock_fetch(board.key(), log).await?;
                    repo.keep(&format!("round-{}", board.key().number), tip).await?;
                }
                built
            }
        };
        // Rows read these outcomes, so an item with no commit of its own gets one too.
        built.outcomes.retain(|id, _| wanted.iter().any(|wanted| &wanted.id == id));
        for item in &items {
            let Some((owner, fix)) = fixes.of(item.id()) else { continue };
            if let (Derived::Held(held), _) | (_, Some(FixOutcome::Held(held))) =
                (&fix.change, built.outcomes.get(owner))
            {
                built.outcomes.insert(item.id().clone(), FixOutcome::Held(held.clone()));
            } else if owner != item.id() {
                built.outcomes.insert(item.id().clone(), FixOutcome::SameAs { item: owner.clone() });
            } else if matches!(fix.change, Derived::OnBranch(_)) {
                built.outcomes.insert(item.id().clone(), FixOutcome::OnBranch);
            }
        }
        let is_stranded = |item: &Item| matches!(built.outcomes.get(item.id()), Some(FixOutcome::Held(_)));
        let begun = items.iter().copied().filter(|item| item.work.sent.is_some());
        let changed: Vec<&Item> = begun.filter(|item| item.work.is_stranded != is_stranded(item)).collect();
        if !changed.is_empty() {
            self.change_work(board, &changed, |item, work| work.is_stranded = is_stranded(item))?;
        }
        if prepared.inputs != inputs || prepared.built.as_ref() != Some(&built) {
            let (built, latest) = (Some(built.clone()), self.db.prepared(board.key())?);
            self.db.put_prepared(board.key(), &Prepared { inputs, built, ..latest })?;
        }
        self.after_build(board, &built)?;
        Ok(Commits { repo, branch, fixes, built })
    }

    /// What "seen" and "publish anyway" refer to, so that neither carries over to another change.
    pub(in crate::app) async fn fix_digests(
        &self,
        board: &Board,
        items: &[&Item],
    ) -> Result<BTreeMap<ItemId, String>> {
        let (repo, branch) = self.branch(board, &Log::unheard()).await?;
        let fixes = Fixes::derive(board, items, &branch, &repo.history()?);
        let digest = |item: &&Item| Some((item.id().clone(), fixes.of(item.id())?.1.change.digest()));
        Ok(items.iter().filter_map(digest).collect())
    }

    fn suppressions_commit(
        &self,
        board: &Board,
        branch: &Branch,
        history: &dyn History,
    ) -> Result<Option<Wanted>> {
        if board.work.suppressions.is_empty() {
            return Ok(None);
        }
        let before = history.file(&branch.head, SUPPRESSIONS_PATH);
        let existing = before.as_ref().map(|file| file.bytes.as_slice());
        let bytes = with_suppressions(existing, &board.work.suppressions, crate::app::today())?;
        if existing == Some(&bytes) {
            self.db.update_work(board.key(), |work| {
                work.suppressions.retain(|it| !board.work.suppressions.contains(it))
            })?;
            return Ok(None);
        }
        let edit = FileEdit { path: SUPPRESSIONS_PATH.to_owned(), before, after: Some(Blob::file(bytes)) };
        Ok(Some(Wanted {
            id: SUPPRESSIONS.into(),
            title: "Add review suppressions".to_owned(),
            change: Change::Addition(vec![edit]),
            target: None,
            co_author: None,
            has_subject: false,
            sign_off: false,
            anyway: false,
            may_run: board.pull.is_mine() || board.settings.trust_code,
        }))
    }
}

impl Order<'_> {
    pub fn needs_commits(&self) -> bool {
        let work = &self.board.work;
        !self.items.is_empty() || (self.is_whole && (work.fold || !work.suppressions.is_empty()))
    }
}

fn wanted(board: &Board, item: &Item, fixes: &Fixes) -> Option<Wanted> {
    let (_, fix) = fixes.of(item.id()).filter(|(owner, _)| *owner == item.id())?;
    let has_no_stacks = board.key().is_local() && board.pull.commits.is_empty();
    let is_ordinary =
        has_no_stacks || (board.finding(item).is_some_and(|it| it.is_ordinary) && item.work.target.is_none());
    let change = match &fix.change {
        Derived::Patch(patch) if is_ordinary => Change::Addition(patch.clone()),
        Derived::Patch(patch) => Change::Fix(patch.clone()),
        Derived::Reword { commit, message } => {
            Change::Reword { commit: commit.clone(), message: message.clone() }
        }
        Derived::OnBranch(_) | Derived::Shared(_) | Derived::Held(_) => return None,
    };
    let (feedback, pull, digest) = (&item.feedback, &board.pull, Some(fix.change.digest()));
    let finding = board.finding(item);
    let is_suggestion = fix.source == FixSource::Proposal && feedback.change.is_some();
    let is_agents =
        item.work.agent.account.is_some() || (fix.source == FixSource::Proposal && !is_suggestion);
    let credited = Some(feedback.change_author.as_ref().unwrap_or(&feedback.author)).filter(|author| {
        is_suggestion
            && finding.is_none()
            && board.settings.co_author
            && !author.is(&pull.viewer)
            && author.login != "ghost"
    });
    let co_author = credited.map(|author| {
        let login = if author.is_bot { format!("{}[bot]", author.login) } else { author.login.clone() };
        no_reply(&pull.key.host, &login, author.number.as_deref())
    });
    Some(Wanted {
        id: item.id().clone(),
        title: item.work.subject.clone().unwrap_or_else(|| subject(item)),
        change,
        target: item.work.target.clone().or_else(|| finding?.target.clone()),
        co_author,
        has_subject: item.work.subject.is_some(),
        sign_off: false,
        anyway: item.work.anyway == digest,
        may_run: board.settings.trust_code || item.work.seen == digest || (pull.is_mine() && !is_agents),
    })
}

/// A comment that is only a suggestion has no words of its own to name a commit with.
fn subject(item: &Item) -> String {
    match &item.feedback.place {
        Some(place) if item.feedback.title == BARE_SUGGESTION => {
            format!("Apply a suggestion to {}", place.path)
        }
        Some(_) | None => item.feedback.title.clone(),
    }
}
