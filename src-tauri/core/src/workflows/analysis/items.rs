//! Analysing a pull request's items: the rules first, then the agent for what they leave open.

use crate::board::{Board, Item, Selector, Voices, is_for_rules, is_kept};
use crate::log::Log;
use crate::model::{PullKey, Result, SUGGESTION_APPLIES};
use crate::rules::verdict::{Context, verdict};
use crate::services::Services;
use crate::services::clones::shared_suppressions;
use crate::trace::OrLog;
use crate::wire::{Analysed, Analyze, Renew};
use crate::workflows::analysis::judging::{Handover, Open, judge_items};

pub async fn analyze(services: &Services, request: Analyze) -> Result<Analysed> {
    let board = services.boards.load(&request.pull)?;
    let is_wanted = |item: &Item| {
        let is_named = |ids: &Vec<_>| board.group(item).iter().any(|member| ids.contains(member.id()));
        request.ids.as_ref().is_none_or(is_named)
    };
    run_rules_and_agent(services, &board, is_wanted, request.renew).await
}

pub async fn analyze_selected(services: &Services, selector: &Selector, renew: Renew) -> Result<Analysed> {
    let board = services.boards.load_selected(selector)?;
    run_rules_and_agent(services, &board, |item| selector.holds(&board, item), renew).await
}

/// Gives new items their first analysis by the rules, and hands `to_agent` what those leave open.
/// A stale analysis waits for the person to renew it.
pub async fn analyse_new(services: &Services, to_agent: impl Fn(PullKey, Handover)) -> Result<()> {
    for summary in services.boards.summaries()? {
        let key = &summary.view.key;
        let is_new = services.jobs.set_analysed(key, Some(summary.to_analyse.clone()));
        if !(is_new && summary.view.is_synced && summary.is_followed) {
            continue;
        }
        let mut problem = None;
        if summary.has_unanalysed
            && let Some(board) = services.boards.load(key).or_log()
        {
            match apply_rules(services, &board, |_| true, Renew::Nothing, board.is_judged_unasked()).await {
                Ok((analysed, handover)) => {
                    handover.into_iter().for_each(|handover| to_agent(key.clone(), handover));
                    problem = analysed.problems.into_iter().next();
                }
                // Each item says why its code is missing, so it is enough to try again after the next sync.
                Err(_) => drop(services.jobs.set_analysed(key, None)),
            }
        }
        services.jobs.set_problem(key, problem);
    }
    Ok(())
}

/// Has the agent judge what `analyse_new` left open.
pub async fn analyse_in_background(services: &Services, key: &PullKey, handover: Handover) -> Result<()> {
    judge_unasked(services, key, handover, &mut Analysed::default()).await
}

/// For a command that wants advice, but whose user has not asked for an analysis.
pub async fn analyze_unasked(services: &Services, selector: &Selector) -> Result<Analysed> {
    let board = services.boards.load_selected(selector)?;
    let (is_wanted, has_judge) = (|item: &Item| selector.holds(&board, item), services.agents.is_on(&board));
    let (mut analysed, handover) =
        apply_rules(services, &board, is_wanted, Renew::Nothing, has_judge).await?;
    if let Some(handover) = handover {
        judge_unasked(services, board.key(), handover, &mut analysed).await?;
    }
    Ok(analysed)
}

/// The agent gets only what comes from people whom the repository trusts. One that is not confined gets only the
/// person's own words, until they have agreed to more.
async fn judge_unasked(
    services: &Services,
    key: &PullKey,
    mut handover: Handover,
    analysed: &mut Analysed,
) -> Result<()> {
    let board = services.boards.load(key)?;
    let is_held = services.agents.why_not_unasked(&board).await.is_some();
    let voices = if is_held { Voices::Mine } else { Voices::Insiders };
    let is_due = |item: &Item| board.is_from(item, voices) && board.analysing(item).is_none();
    handover.open.retain(|open| board.item(&open.id).is_ok_and(|it| is_due(it) && it.file == open.file));
    judge_items(services, &board, &handover, voices, analysed).await
}

async fn run_rules_and_agent(
    services: &Services,
    board: &Board,
    is_wanted: impl Fn(&Item) -> bool,
    renew: Renew,
) -> Result<Analysed> {
    let (mut analysed, handover) =
        apply_rules(services, board, is_wanted, renew, services.agents.is_on(board)).await?;
    if let Some(handover) = handover {
        // The rules' verdicts can have split a group of duplicates.
        judge_items(services, &services.boards.load(board.key())?, &handover, Voices::Anyone, &mut analysed)
            .await?;
    }
    Ok(analysed)
}

/// Analyses by the rules alone. With `has_judge`, what they cannot settle is handed over for the agent.
pub async fn apply_rules(
    services: &Services,
    board: &Board,
    is_wanted: impl Fn(&Item) -> bool,
    renew: Renew,
    has_judge: bool,
) -> Result<(Analysed, Option<Handover>)> {
    let mut analysed = Analysed::default();
    let mut items: Vec<&Item> = board.items.iter().filter(|item| is_wanted(item)).collect();
    analysed.problems.extend(items.iter().filter_map(|item| item.broken().cloned()));
    let kept = items.iter().filter(|item| is_kept(item, renew, has_judge));
    analysed.kept.extend(kept.map(|item| item.id().clone()));
    items.retain(|item| is_for_rules(item, renew, has_judge));
    if items.is_empty() {
        return Ok((analysed, None));
    }

    let (repo, branch) = services.clones.branch(board, &Log::silent()).await?;
    let history = repo.history()?;
    let mut suppressions = services.home.config.suppressions(&board.key().repo)?;
    suppressions.extend(board.work.suppressions.iter().cloned());
    match shared_suppressions(&history, &branch) {
        Ok(shared) => suppressions.extend(shared),
        Err(problem) => analysed.problems.push(problem),
    }
    let nitpicks = board.settings.nitpicks;
    let context = Context { branch: &branch, history: &history, suppressions: &suppressions, nitpicks };
    let analyses = services.home.analyses()?;
    let (mut open, mut settled) = (Vec::new(), Vec::new());
    for item in items {
        let id = item.id().clone();
        // Another tool may have written the file while the branch was being fetched.
        let now = analyses.read(board.key(), &id);
        let is_foreign = now.as_ref().is_some_and(|file| file.content.as_ref().is_ok_and(|it| it.is_foreign));
        if now != item.file && (is_foreign || renew == Renew::Nothing) {
            analysed.kept.extend(is_foreign.then_some(id));
            continue;
        }
        let verdict = verdict(&item.feedback, &context);
        let is_open = verdict.as_ref().is_none_or(|verdict| verdict.rule == SUGGESTION_APPLIES);
        // That a suggestion applies says less than a judgement, which stays until there is a better one.
        let is_outranked = is_open
            && item.advice().is_some()
            && item.analysis().is_some_and(|file| !file.by_rules && (has_judge || file.judgement.is_some()));
        let written = match &verdict {
            _ if is_outranked => Ok(false),
            Some(verdict) => analyses.write_verdict(&board.pull, &item.feedback, verdict).map(|()| true),
            None if item.analysis().is_some_and(|analysis| analysis.by_rules) => {
                analyses.withdraw_verdict(&board.pull, &item.feedback, &branch.head).map(|()| false)
            }
            None => Ok(false),
        };
        if !is_open {
            settled.push(id.clone());
        } else if has_judge && written.is_ok() {
            let change = verdict.and_then(|verdict| verdict.change);
            open.push(Open { id: id.clone(), file: analyses.read(board.key(), &id), change });
        }
        match written {
            Ok(true) => analysed.written.push(id),
            Ok(false) => analysed.undetermined.push(id),
            Err(problem) => analysed.problems.push(problem),
        }
    }
    if settled.iter().any(|id| board.work.failed_analyses.contains_key(id)) {
        let db = &services.home.db;
        db.update_work(board.key(), |work| work.failed_analyses.retain(|id, _| !settled.contains(id)))?;
    }
    services.jobs.pull_changed(board.key());
    Ok((analysed, (!open.is_empty()).then_some(Handover { repo, branch, suppressions, open })))
}
