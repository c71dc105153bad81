//! Adding an update from the base to the round, or taking it out.

use crate::git::objects::Objects;
use crate::log::Log;
use crate::model::{Problem, ProblemCode, Result, Update};
use crate::rules::update::Shape;
use crate::services::Services;
use crate::services::clones::base::BaseAge;
use crate::trace::OrLog;
use crate::wire::{AddedUpdate, NextAction, SetUpdate};

/// Fetches the base of each pull request whose next action is an update. That update reports whatever fails here.
pub async fn fetch_bases_ahead(services: &Services) -> Result<()> {
    for summary in services.boards.summaries()?.iter().filter(|it| it.is_followed && it.is_my_task) {
        if summary.view.standing.as_ref().is_some_and(|it| it.next == Some(NextAction::Update)) {
            services.clones.fetch_base_ahead(&services.boards.load(&summary.view.key)?).await.or_log();
        }
    }
    Ok(())
}

/// Answers with nothing where the update was taken out, or the branch needs none.
pub async fn set_update(services: &Services, request: SetUpdate) -> Result<Option<AddedUpdate>> {
    let (mut board, log) = (services.boards.load(&request.pull)?, Log::silent());
    let age = match board.update() {
        _ if request.fetch => BaseAge::Fresh,
        // Choosing the other way keeps the base that the preview shows, which can be newer than the last sync.
        Some(_) => BaseAge::Known,
        None => BaseAge::Synced,
    };
    if let Some(choice) = request.method {
        services.boards.sync_built_on(board.key()).await.or_log();
        board.work.built_on = services.home.db.work(board.key())?.built_on;
        // Where a stacked branch's commits are counted from depends on the method.
        board.work.conflicts.take_if(|_| board.work.update.is_none());
        board.work.update.get_or_insert_default().choice = choice;
    }
    let (key, pull) = (board.key(), &board.pull);
    let Some(choice) = request.method else {
        services.home.db.update_work(key, |work| work.update = None)?;
        // The conflicts may have been those of the round's fixes.
        if board.work.conflicts.as_ref().is_some_and(|it| it.mine != it.base.head && !it.files.is_empty()) {
            services.boards.find_conflicts(&services.boards.load(key)?, BaseAge::Known, &log).await?;
        }
        services.jobs.round_changed(key, true);
        return Ok(None);
    };
    if key.is_local() {
        let cause = "A local branch has no pull request whose base it could be updated from.";
        return Err(Problem::usage(cause, "Rebase or merge it in your own clone."));
    }
    if let Some(reason) = crate::board::ending(pull) {
        return Err(Problem::blocked(reason, "Its branch no longer needs an update."));
    }
    pull.refuses_push().map_or(Ok(()), Err)?;
    let (repo, branch, base) = match services.boards.find_conflicts(&board, age, &log).await {
        Err(problem) if problem.code == ProblemCode::Unreachable => {
            services.boards.find_conflicts(&board, BaseAge::Known, &log).await?
        }
        found => found?,
    };
    if base.is_settled(pull) {
        services.home.db.update_work(key, |work| work.update = None)?;
        services.jobs.pull_changed(key);
        return Ok(None);
    }
    let (me, objects) = (services.clones.identity(pull, &repo).await?, Objects::open(repo.bare())?);
    let authors = base.start().and_then(|start| objects.authors(start, &branch.head));
    let shape = Shape { pull, me: &me, authors };
    let (method, mut why) = shape.explained(&base, choice)?;
    let mut chosen = Update::default();
    shape.choose(&base, choice, &mut chosen);
    why = shape.open_question(&base, &chosen).map(|question| question.to_string()).or(why);
    services.home.db.update_work(key, |work| {
        shape.choose(&base, choice, work.update.get_or_insert_default());
        work.is_removed = false;
    })?;
    services.jobs.round_changed(key, true);
    let board = services.boards.load(key)?;
    let open = board.items.iter().filter(|item| item.is_conflict() && !item.is_resolution());
    let conflicts = open.map(|item| item.id().clone()).collect();
    Ok(Some(AddedUpdate { method, why, base_branch: base.branch, onto: base.tip, conflicts }))
}
