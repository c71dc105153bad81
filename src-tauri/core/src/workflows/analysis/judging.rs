//! Has the agent judge items.

use std::collections::BTreeMap;

use super::brief::{Brief, Case, Precedent};
use super::judge::judge;
use crate::agent::Access;
use crate::board::{Board, Item, Subject, Voices};
use crate::git::Repo;
use crate::model::{
    AnalysisFile, Branch, Feedback, ItemId, Phase, Problem, ProblemCode, Result, Suppression, Verdict, count,
};
use crate::rules::queue;
use crate::services::Services;
use crate::services::agents::{Job, code};
use crate::trace::OrLog;
use crate::wire::{Analysed, View};

/// An agent that fails this often in a row will fail on the remaining batches too.
const MAX_FAILED_RUNS: usize = 2;

/// An item that the rules leave to the agent.
pub struct Open {
    pub id: ItemId,
    /// Its analysis file as the rules left it.
    pub file: Option<AnalysisFile>,
    /// The reviewer's change, if it applies.
    pub change: Option<String>,
}

/// What the rules worked from, and what they left open.
pub struct Handover {
    pub repo: Repo,
    pub branch: Branch,
    pub suppressions: Vec<Suppression>,
    pub open: Vec<Open>,
}

/// The words of anyone but `voices` are kept out of the prompt altogether.
pub async fn judge_items(
    services: &Services,
    board: &Board,
    handover: &Handover,
    voices: Voices,
    analysed: &mut Analysed,
) -> Result<()> {
    let Handover { repo, branch, suppressions, open } = handover;
    if open.is_empty() {
        return Ok(());
    }
    let mut claim = services.jobs.claim(board.key(), open.iter().map(|open| Subject::Item(open.id.clone())));
    let is_claimed = |item: &&Item| claim.subjects.contains(&Subject::Item(item.id().clone()));
    let cases = cases(board.items.iter().filter(is_claimed));
    let history = repo.history()?;
    let is_open = |item: &&Item| item.view == View::Waiting && !item.is_conflict() || item.is_fix();
    let may_show = |item: &&Item| board.is_from(item, voices);
    let brief = Brief {
        pull: &board.pull,
        code: &code(&history, branch),
        suppressions,
        precedents: precedents(services, board, &cases, voices.min(Voices::Insiders))?,
        open: board.items.iter().filter(is_open).filter(may_show).map(|item| &*item.feedback).collect(),
        tone: board.settings.reply_tone.as_deref(),
    };

    let batches = super::brief::batches(&cases);
    let (mut failed_runs, mut stopped_by) = (0, None::<Problem>);
    for (number, batch) in (1..).zip(&batches) {
        let judged = match &stopped_by {
            Some(problem) => Err(problem.clone()),
            None => {
                let step = claim.log.begin(Phase::Analyse, title(batch, number, batches.len()), None);
                let (head, access) = (&branch.head, Access::Read);
                let job = Job { board, repo, head, base: &[], own: &[], access, step: &step };
                let judged = services.agents.run(job, async |it| judge(it, &brief, batch).await).await;
                // The step has failed if any item has, although the other verdicts stand.
                let failure =
                    judged.as_ref().map_or_else(Some, |all| all.iter().find_map(|it| it.1.as_ref().err()));
                step.end(failure.cloned().map_or(Ok(()), Err)).or_log();
                judged
            }
        };
        failed_runs = if judged.is_ok() { 0 } else { failed_runs + 1 };
        let outcomes = judged.unwrap_or_else(|problem| {
            if problem.code != ProblemCode::Program || failed_runs >= MAX_FAILED_RUNS {
                stopped_by = Some(problem.clone());
            }
            let items = batch.iter().flat_map(Case::members);
            items.map(|item| (item.id.clone(), Err(problem.clone()))).collect()
        });
        let done: Vec<Subject> = outcomes.iter().map(|(id, _)| Subject::Item(id.clone())).collect();
        record(services, board, open, outcomes, analysed)?;
        claim.release(|subject| done.contains(subject));
    }
    Ok(())
}

/// A verdict goes into the item's file. A failure is kept apart, so that no tool takes it for advice.
fn record(
    services: &Services,
    board: &Board,
    open: &[Open],
    outcomes: Vec<(ItemId, Result<Verdict>)>,
    analysed: &mut Analysed,
) -> Result<()> {
    let analyses = services.home.analyses()?;
    let mut failures = BTreeMap::new();
    for (id, outcome) in outcomes {
        let Some(open) = open.iter().find(|open| open.id == id) else { continue };
        let written = outcome.and_then(|mut verdict| {
            // The person may have decided meanwhile, or another tool may have written the file.
            if analyses.read(board.key(), &id) != open.file {
                return Ok(false);
            }
            verdict.change = open.change.clone().filter(|_| verdict.plan.is_some());
            analyses.write_verdict(&board.pull, &board.item(&id)?.feedback, &verdict).map(|()| true)
        });
        analysed.undetermined.retain(|other| other != &id);
        match &written {
            Ok(true) if !analysed.written.contains(&id) => analysed.written.push(id.clone()),
            Ok(_) => {}
            Err(problem) => {
                analysed.failed.push(id.clone());
                if !analysed.problems.contains(problem) {
                    analysed.problems.push(problem.clone());
                }
            }
        }
        failures.insert(id, written.err());
    }
    services.home.db.update_work(board.key(), |work| {
        work.failed_analyses.retain(|id, _| !failures.contains_key(id) && board.item(id).is_ok());
        work.failed_analyses.extend(failures.into_iter().filter_map(|(id, failure)| Some((id, failure?))));
    })
}

/// Decisions on the same points come first, then this pull request's, then the newest.
fn precedents(services: &Services, board: &Board, cases: &[Case], voices: Voices) -> Result<Vec<Precedent>> {
    let mut found = Vec::new();
    for other in services.boards.load_repo(&board.key().repo)? {
        for item in other.items.iter().filter(|item| item.lead.is_none() && other.is_from(item, voices)) {
            let earlier = item.earlier.as_ref().map(|(decided, _)| decided);
            let Some(decided) = item.decided.as_ref().or(earlier) else { continue };
            let is_same = cases.iter().any(|case| queue::same_point(case.item, &item.feedback));
            let rank = (is_same, other.key() == board.key(), decided.at);
            let (title, outcome) = (item.feedback.title.clone(), decided.outcome);
            let reply = decided.reply.clone().or_else(|| Some(other.draft(item, outcome)?.text));
            found.push((std::cmp::Reverse(rank), Precedent { title, outcome, reply }));
        }
    }
    found.sort_by_key(|(rank, _)| *rank);
    Ok(found.into_iter().map(|(_, precedent)| precedent).collect())
}

/// One case for each group of duplicates.
fn cases<'a>(items: impl Iterator<Item = &'a Item>) -> Vec<Case<'a>> {
    let mut cases: Vec<Case> = Vec::new();
    for item in items {
        let feedback: &Feedback = &item.feedback;
        match cases.iter_mut().find(|case| item.duplicates.contains(&case.item.id)) {
            Some(case) => case.duplicates.push(feedback),
            None => cases.push(Case { item: feedback, duplicates: Vec::new() }),
        }
    }
    cases
}

fn title(batch: &[Case], number: usize, batches: usize) -> String {
    match (batch, batches) {
        ([only], 1) => format!("Judge “{}”", only.item.title),
        (_, 1) => format!("Judge {}", count(batch.len(), "item")),
        _ => format!("Judge {}, batch {number} of {batches}", count(batch.len(), "item")),
    }
}
