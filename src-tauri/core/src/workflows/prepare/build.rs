//! Building a round's commits, and building them again only when something that they rest on has changed.

use crate::board::{Board, Fixes, Item, ResolvedFix, is_outdated};
use crate::git::Repo;
use crate::git::objects::Objects;
use crate::log::Log;
use crate::model::{
    Base, Blob, Branch, Built, Change, FileEdit, FixOutcome, FixRequest, History, Identity, Prepared,
    PullKey, Result, SUPPRESSIONS_PATH, UpdateMethod, digest,
};
use crate::round::{BuildRequest, Commits, SUPPRESSIONS, wanted};
use crate::rules::credentials::Screen;
use crate::rules::sign_off;
use crate::rules::update::Shape;
use crate::services::Services;
use crate::services::clones::base::BaseAge;
use crate::services::jobs::{PullLock, has_publish_step};
use crate::store::with_suppressions;
use crate::wire::{Activity, FixState, PullView};
use crate::workflows::prepare;
use crate::workflows::prepare::commit::expects_hooks;
use crate::workflows::prepare::holds::Holds;
use crate::workflows::prepare::schedule::after_build;
use crate::workflows::prepare::update::{WantedUpdate, add_update};

/// Builds the round's commits before anyone asks, so that they are ready for the preview.
pub async fn prepare_ahead(services: &Services, key: &PullKey) -> Result<()> {
    let lock = services.jobs.lock_pull(key, Activity::Preparing).await;
    services.jobs.set_queued(key, false);
    let (lock, board) = (lock?, services.boards.load(key)?);
    let round = BuildRequest { board: &board, items: board.fix_queue(), is_whole: true, retry: false };
    if board.run.is_none() && round.needs_commits() {
        // The agent's steps are how the fixes came about, and are not run again.
        let earlier =
            Some(services.jobs.steps(key)).filter(|steps| board.has_agent && !has_publish_step(steps));
        let log = services.jobs.start_log(key, earlier.unwrap_or_default());
        let (repo, branch) = services.clones.branch(&board, &log).await?;
        build_round(services, &lock, round, repo, branch, &log).await?;
    }
    services.jobs.set_problem(key, None);
    Ok(())
}

/// Whether a sync has moved the branch under the round's commits, so that a fix may no longer fit.
/// A round that was never built is left alone: a decision from outside the window runs no hook or check unasked.
pub fn has_moved(services: &Services, pull: &PullView) -> Result<bool> {
    if pull.activity.is_some() || !pull.items.iter().any(|row| row.fix == Some(FixState::Unprepared)) {
        return Ok(false);
    }
    let prepared = services.home.db.prepared(&pull.key)?;
    Ok(services.home.db.pull(&pull.key)?.is_some_and(|synced| is_outdated(&prepared, &synced)))
}

pub async fn build_round(
    services: &Services,
    _lock: &PullLock<'_>,
    round: BuildRequest<'_>,
    repo: Repo,
    branch: Branch,
    log: &Log,
) -> Result<Commits> {
    let BuildRequest { board, items, is_whole, retry } = round;
    let history = repo.history()?;
    let mut fixes = Fixes::derive(board, &items, &branch, &history);
    fixes.hold_for_agent(board, &items);
    let mut wanted: Vec<FixRequest> = items.iter().filter_map(|item| wanted(board, item, &fixes)).collect();
    let is_whole = is_whole && board.closed().is_none();
    if is_whole {
        wanted.extend(suppressions_commit(
            services,
            board,
            history.whole_file(&branch.head, SUPPRESSIONS_PATH),
        )?);
    }
    let fold = is_whole && board.work.fold;
    let pinned = repo.pinned().await?;
    let identity = services.clones.identity(&board.pull, &pinned).await?;
    let signs_off = board.pull.requires_sign_off
        || sign_off::has_dco(&history, &branch.head)
        || sign_off::is_signed_off_by(&identity, &history.commits(&branch));
    wanted.iter_mut().for_each(|fix| fix.sign_off = signs_off);
    let (mut update, mut gets_merge) = (None, false);
    if is_whole && board.update().is_some() {
        let base = services.clones.base(board, (&repo, &branch), BaseAge::Known, log).await?;
        if base.is_settled(&board.pull) {
            services.home.db.update_work(board.key(), |work| {
                (work.update, work.conflicts, work.resolutions) = Default::default()
            })?;
            services.jobs.pull_changed(board.key());
        } else if !base.is_merged_in() {
            gets_merge = is_update_a_merge(board, (&repo, &branch), &base, &identity)?;
            update = WantedUpdate::of(board, base, signs_off);
        }
    }
    let settings = &board.settings;
    let rests_on =
        (&settings.commit_style, &settings.clone, &settings.setup, &settings.check, settings.check_seconds);
    let hooks = if wanted.is_empty() { Default::default() } else { pinned.hooks(&branch.head).await? };
    let known = services.accounts.known_tokens().await?;
    let screen = Screen { known: &known, released: &board.work.released };
    let messages = String::from_iter(history.commits(&branch).into_iter().map(|commit| commit.message));
    let with_secrets = |built: &Built| screen.built(built, &history, &messages);
    let holds = Holds::of(board, &wanted, &fixes).and(screen.wanted(&wanted));
    let inputs = serde_json::json!([
        prepare::RULES_VERSION,
        &wanted,
        &holds,
        &board.work.released,
        &branch.head,
        &branch.commits,
        fold,
        &update,
        &identity,
        rests_on,
        hooks.fingerprint
    ]);
    let inputs = digest(&[&inputs.to_string()], 32);

    let prepared = services.home.db.prepared(board.key())?;
    let is_good = |built: &Built| {
        let has_failure = built.outcomes.values().any(|outcome| matches!(outcome, FixOutcome::Held(_)))
            || built.update.as_ref().is_some_and(|update| update.held.is_some());
        prepared.inputs == inputs
            && !(retry && has_failure)
            && with_secrets(built).is_empty()
            && built
                .tip()
                .into_iter()
                .chain(built.update.as_ref().map(|it| &it.before))
                .all(|id| history.has(id))
    };
    let kept = prepared.built.clone().filter(is_good).and_then(|built| history.with_long_diffs(built));
    // What hooks and checks said without the remote's other branches holds only until those can be fetched.
    let mut is_offline = prepared.is_offline;
    let mut built = 'build: {
        if let Some(built) = kept.clone().filter(|_| !prepared.is_offline) {
            break 'build built;
        }
        let tree_lock = services.clones.lock_tree(board.key(), log).await?;
        let runs_something = expects_hooks(&hooks, settings) || settings.check.is_some();
        is_offline = runs_something
            && (wanted.iter().any(|fix| fix.may_run) || update.is_some() && settings.check.is_some())
            && !services.clones.fetch_tracking(&board.pull, &pinned, &branch, log).await?;
        if let Some(built) = kept.filter(|_| is_offline) {
            break 'build built;
        }
        let (db, wanted, identity) = (&services.home.db, &wanted, &identity);
        let request = prepare::Request {
            repo: &pinned,
            db,
            branch: &branch,
            settings,
            identity,
            wanted,
            fold,
            gets_merge,
            retry,
            is_offline,
            log,
        };
        let mut built = repo.explain(holds.build(&tree_lock, request, with_secrets).await).await?;
        if let Some(update) = &update {
            let updated =
                Box::pin(add_update(&tree_lock, request, (update, &board.pull, &screen), built)).await;
            built = repo.explain(updated).await?;
        }
        if let Some(tip) = built.tip() {
            let _lock = services.clones.lock_fetch(board.key(), log).await?;
            repo.keep(&format!("round-{}", board.key().number), tip).await?;
        }
        built
    };
    if let Some((wanted, made)) = update.as_ref().zip(built.update.as_ref()) {
        services.boards.note_conflicts(board.key(), &repo, &wanted.base, &made.before)?;
    }
    // Rows read these outcomes, so an item with no commit of its own gets one too.
    built.outcomes.retain(|id, _| wanted.iter().any(|wanted| &wanted.id == id));
    for item in &items {
        let Some((owner, fix)) = fixes.of(item.id()) else { continue };
        if let (ResolvedFix::Held(held), _) | (_, Some(FixOutcome::Held(held))) =
            (&fix.change, built.outcomes.get(owner))
        {
            built.outcomes.insert(item.id().clone(), FixOutcome::Held(held.clone()));
        } else if owner != item.id() {
            built.outcomes.insert(item.id().clone(), FixOutcome::SameAs { item: owner.clone() });
        } else if matches!(fix.change, ResolvedFix::OnBranch(_)) {
            built.outcomes.insert(item.id().clone(), FixOutcome::OnBranch);
        }
    }
    let is_stranded = |item: &Item| matches!(built.outcomes.get(item.id()), Some(FixOutcome::Held(_)));
    let begun = items.iter().copied().filter(|item| item.work.sent.is_some());
    let changed: Vec<&Item> = begun.filter(|item| item.work.is_stranded != is_stranded(item)).collect();
    if !changed.is_empty() {
        services.boards.change_work(board, &changed, |item, work| work.is_stranded = is_stranded(item))?;
    }
    let stored = Some(built.without_long_diffs());
    if (&prepared.inputs, prepared.is_offline, &prepared.built) != (&inputs, is_offline, &stored) {
        let (built, latest) = (stored, services.home.db.prepared(board.key())?);
        services.home.db.put_prepared(board.key(), &Prepared { inputs, built, is_offline, ..latest })?;
    }
    after_build(services, board, &built, &history)?;
    Ok(Commits { history: Box::new(history), branch, fixes, built })
}

/// The update is made after the fixes, but their form depends on its method.
fn is_update_a_merge(
    board: &Board,
    (repo, branch): (&Repo, &Branch),
    base: &Base,
    me: &Identity,
) -> Result<bool> {
    let Some(update) = board.update().filter(|_| base.left_parent.is_none()) else { return Ok(false) };
    let objects = Objects::open(repo.bare())?;
    let authors = base.start().and_then(|start| objects.authors(start, &branch.head));
    Ok(matches!(Shape { pull: &board.pull, me, authors }.method(update.choice), Ok((UpdateMethod::Merge, _))))
}

/// The commit that adds the shared rules to their file, which is `before` on the branch.
fn suppressions_commit(
    services: &Services,
    board: &Board,
    before: Option<Blob>,
) -> Result<Option<FixRequest>> {
    if board.work.suppressions.is_empty() {
        return Ok(None);
    }

    let existing = before.as_ref().map(|file| &file.bytes[..]);
    let bytes = with_suppressions(existing, &board.work.suppressions, services.home.today())?;
    if existing == Some(&bytes[..]) {
        services.home.db.update_work(board.key(), |work| {
            work.suppressions.retain(|it| !board.work.suppressions.contains(it))
        })?;
        return Ok(None);
    }
    let edit = FileEdit { path: SUPPRESSIONS_PATH.to_owned(), before, after: Some(Blob::file(bytes)) };
    Ok(Some(FixRequest {
        id: SUPPRESSIONS.into(),
        title: "Add review suppressions".to_owned(),
        subject: "Add review suppressions".to_owned(),
        summary: None,
        purpose: None,
        change: Change::Addition(vec![edit]),
        target: None,
        co_author: None,
        has_subject: false,
        sign_off: false,
        anyway: false,
        may_run: board.pull.is_mine() || board.settings.trust_code,
    }))
}
