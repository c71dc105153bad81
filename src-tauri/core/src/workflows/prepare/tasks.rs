//! One run of the agent for a task or a review, and keeping what came of it.

use std::time::Duration;

use crate::agent::material::{Code, goal, told_diff};
use crate::agent::{Access, Conversation, cut, is_hidden, quote};
use crate::board::{Board, Fixes, Item, ResolvedFix, doing, present_dependencies};
use crate::git::Reader;
use crate::log::{Log, StepHandle};
use crate::model::{
    AgentReply, AgentTask, Branch, FindingWeight, Fix, History, ItemId, MAX_TURNS, Phase, Problem,
    ProblemCode, PullKey, Result, ReviewFinding, RoundReview,
};
use crate::round::Layers;
use crate::services::Services;
use crate::services::agents::Job;
use crate::store::Lock;
use crate::trace::OrLog;
use crate::workflows::prepare::agent::{FixBrief, PromptContext, flags, review, write_fix, write_reply};

/// Tasks are withdrawn in the database, which is how another process can stop a run too.
const POLL_INTERVAL: Duration = Duration::from_millis(400);
const MAX_COMMENT_BYTES: usize = 20_000;
const MAX_FEEDBACK_BYTES: usize = 100_000;
const CHECK_LOG: &str = include_str!("../../../prompts/fix-log.md");
const CHECK_LOG_NAME: &str = "check.log";

pub enum AgentJob {
    AgentTask(ItemId),
    /// A review of the round's fixes, which have this digest.
    Review(String),
}

/// The agent's failure is stored, and is no error here.
pub async fn perform(
    services: &Services,
    _lock: &Lock,
    key: &PullKey,
    agent_job: &AgentJob,
    log: &Log,
) -> Result<()> {
    // Whoever held the lock before may have done the job already, so the board is read afresh.
    let board = services.boards.load(key)?;
    let mut own = log.clone();
    own.cancel = log.cancel.child_token();
    match agent_job {
        AgentJob::AgentTask(id) => match board.item(id) {
            Ok(item) if item.work.agent.pending().is_some() => run_task(services, &board, item, &own).await?,
            Ok(_) | Err(_) => return Ok(()),
        },
        AgentJob::Review(of) if board.review_due().as_ref() == Some(of) => {
            run_review(services, &board, of, &own).await?
        }
        AgentJob::Review(_) => return Ok(()),
    }
    match log.cancel.is_cancelled() {
        true => Err(Problem::new(ProblemCode::Cancelled, "The agent was stopped.", "Run it again to go on.")),
        false => Ok(()),
    }
}

async fn run_task(services: &Services, board: &Board, item: &Item, log: &Log) -> Result<()> {
    let Some(task) = item.work.agent.pending() else { return Ok(()) };
    let step = log.begin(Phase::Fix, format!("{}: {}", doing(task), item.feedback.title), Some(item.id()));
    let serial = item.work.agent.serial;
    let is_wanted = || {
        let work = services.home.db.work(board.key())?;
        let agent = work.items.get(item.work_key()).map(|work| &work.agent);
        Ok(agent.is_some_and(|agent| agent.serial == serial && agent.pending().is_some()))
    };
    let done = while_wanted(log, is_wanted, run_agent(services, board, item, task, &step)).await;
    let done = step.end(done);
    if log.cancel.is_cancelled() {
        return Ok(());
    }
    services.boards.change_work(board, &[item], |_, work| {
        if work.agent.serial != serial || work.agent.pending().is_none() {
            return;
        }
        match &done {
            Ok(reply) => work.agent.reply = Some(reply.clone()),
            Err(problem) => return work.agent.fail(problem.clone()),
        }
        work.agent.set_task(None);
    })
}

async fn run_agent(
    services: &Services,
    board: &Board,
    item: &Item,
    task: &AgentTask,
    step: &StepHandle,
) -> Result<AgentReply> {
    let (repo, branch) = services.clones.branch(board, step.log()).await?;
    let history = repo.history()?;
    let layers = Layers::under(board, item, &branch, &history);
    let (base, agent, group) = (layers.earlier(), &item.work.agent, board.group(item));
    // Writing afresh drops a proposal or the agent's own last try, and never the person's edit.
    let is_afresh = *task == AgentTask::Write && (item.work.fix.is_none() || agent.is_author());
    let own = if is_afresh { &[] } else { layers.own.as_slice() };
    let feedback = feedback(board, &group);
    let reused = item.analysis().and_then(|it| it.judgement.as_ref()?.reuse.as_ref());
    let reused = reused.map(|evidence| evidence.path.as_str());
    let word = async |talk: &mut dyn Conversation, diff: &str| {
        if item.check.is_some() {
            return Ok(None);
        }
        let text = write_reply(talk, &feedback, diff, board.settings.reply_tone.as_deref(), reused).await;
        if !matches!(text, Ok(Some(_))) {
            step.output("The agent gave no reply that may be sent, so the reply only names the commit.");
        }
        text
    };
    let job = |base, own, access| Job { board, repo: &repo, head: &branch.head, base, own, access, step };

    if let AgentTask::Reply { of, diff } = task {
        let all = layers.all();
        let text =
            services.agents.run(job(&all, &[], Access::Read), async |talk| word(talk, diff).await).await?;
        return Ok(AgentReply { of: of.clone(), text });
    }
    let commented: Vec<&str> =
        group.iter().filter_map(|it| Some(it.feedback.place.as_ref()?.path.as_str())).collect();
    if let Some(path) = commented.first().filter(|_| commented.iter().all(|path| is_hidden(path)))
        && *task == AgentTask::Write
        && agent.guidance.is_none()
    {
        let cause = format!("{path:?} can configure agents, so the agent may not change it.");
        return Err(Problem::blocked(cause, "Edit this yourself."));
    }
    let touched =
        branch.base.as_ref().and_then(|base| history.changed(base, &branch.head)).unwrap_or_default();
    let paths: Vec<&str> = commented.iter().copied().chain(touched.iter().map(String::as_str)).collect();
    let prompt_context = prompt_context(board, &branch, &history, &paths);
    let log = check_log(services, board, item, step).await;
    let task_text = format!("{feedback}{}", if log.is_some() { CHECK_LOG } else { "" });
    let brief = FixBrief {
        feedback: &task_text,
        plan: group.iter().find_map(|member| member.analysis()?.plan.as_ref()),
        edited_plan: agent.plan.as_deref(),
        guidance: agent.guidance.as_deref(),
        earlier: agent.report.as_ref().filter(|_| !is_afresh),
    };
    services
        .agents
        .run(job(&base, own, Access::Edit), async |talk| {
            log.as_ref().map_or(Ok(()), |log| talk.attach(CHECK_LOG_NAME, log))?;
            let (patch, mut report) = write_fix(talk, &prompt_context, &brief, task, own).await?;
            report.flags = [flags(&patch, &commented, &touched), report.flags].concat();
            report.flags.iter().for_each(|flag| step.output(format!("Flagged: {flag}")));
            let (of, diff) = (board.reply_digest(&patch), told_diff(&patch));
            // The patch is stored first, so nothing that goes wrong with its reply can cost it.
            let sharing = board.with_same_fix(item).filter(|_| !is_afresh);
            let revised = std::cell::OnceCell::new();
            services.boards.change_work(
                board,
                &Vec::from_iter([item].into_iter().chain(sharing)),
                |member, work| {
                    if member.id() != item.id() {
                        if let Some(revised) = revised.get().filter(|_| work.fix == item.work.fix) {
                            work.replace_fix(Some(Fix::Edit { patch: patch.clone() }), false);
                            work.copy_report(revised);
                        }
                        return;
                    }
                    if work.agent.serial != agent.serial || work.agent.pending().is_none() {
                        return;
                    }
                    work.replace_fix(Some(Fix::Edit { patch: patch.clone() }), !layers.own.is_empty());
                    (work.seen, work.anyway) = (None, None);
                    work.agent.report = Some(report.clone());
                    if is_afresh {
                        work.agent.written_on = present_dependencies(board, item);
                    }
                    // The serial stays, since this same run goes on to the reply.
                    work.agent.task = Some(AgentTask::Reply { of: of.clone(), diff: diff.clone() });
                    revised.get_or_init(|| work.clone());
                },
            )?;
            Ok(AgentReply { of, text: word(talk, &diff).await.or_log().flatten() })
        })
        .await
}

/// The masked log of a check's item. The agent can work from the cause alone, so a log that is gone stops nothing.
async fn check_log(services: &Services, board: &Board, item: &Item, step: &StepHandle) -> Option<String> {
    let log = services.boards.check_log(&board.pull, &item.check.as_ref()?.failed.cause).await;
    log.inspect_err(|problem| step.output(format!("The agent gets no log. {}", problem.cause)))
        .ok()
        .map(|it| it.text())
}

async fn run_review(services: &Services, board: &Board, of: &String, log: &Log) -> Result<()> {
    let step = log.begin(Phase::Fix, "The agent is reviewing the fixes", None);
    let is_wanted = || Ok(services.boards.load(board.key())?.review_due().as_ref() == Some(of));
    let found = while_wanted(log, &is_wanted, read_round(services, board, &step)).await;
    let found = step.end(found);
    if log.cancel.is_cancelled() || !is_wanted()? {
        return Ok(());
    }
    let problem = found.as_ref().err().cloned();
    let findings = found.unwrap_or_default();
    let mut own = board.fix_queue();
    own.retain(|item| board.may_write(item) && item.work.agent.is_author());
    services.boards.change_work(board, &own, |item, work| {
        let agent = &mut work.agent;
        // Simplifying has no natural end, so it is asked for once.
        let is_mended = |finding: &&ReviewFinding| match finding.weight {
            FindingWeight::Serious => agent.review_turns < MAX_TURNS,
            FindingWeight::Simplify => agent.review_turns == 0,
            FindingWeight::Minor => false,
        };
        let mended = findings.iter().filter(|finding| &finding.item == item.id()).filter(is_mended);
        let findings: String = mended.map(|finding| format!("- {}\n", finding.text)).collect();
        if !findings.is_empty() && !agent.task.as_ref().is_some_and(AgentTask::changes_code) {
            agent.review_turns += 1;
            agent.set_task(Some(AgentTask::MendFindings { findings }));
        }
    })?;
    let review = RoundReview { of: of.clone(), findings, problem };
    services.home.db.update_work(board.key(), |work| work.review = Some(review))
}

async fn read_round(services: &Services, board: &Board, step: &StepHandle) -> Result<Vec<ReviewFinding>> {
    let (repo, branch) = services.clones.branch(board, step.log()).await?;
    let history = repo.history()?;
    let queue = board.fix_queue();
    let fixes = Fixes::derive(board, &queue, &branch, &history);
    let mut shown = Vec::new();
    for item in &queue {
        if let Some((_, fix)) = fixes.of(item.id()).filter(|(owner, _)| *owner == item.id())
            && let ResolvedFix::Patch(patch) = &fix.change
        {
            shown.push((item.id(), item.feedback.title.as_str(), told_diff(patch)));
        }
    }
    let base = &Layers::of(board, &queue, &branch, &history).earlier();
    let paths: Vec<&str> = base.iter().map(|edit| edit.path.as_str()).collect();
    let prompt_context = prompt_context(board, &branch, &history, &paths);
    let job = Job { board, repo: &repo, head: &branch.head, base, own: &[], access: Access::Read, step };
    services.agents.run(job, async |talk| review(talk, &prompt_context, &shown).await).await
}

/// Cancels the log once the work is no longer wanted, and lets the work end its agent.
async fn while_wanted<T>(
    log: &Log,
    is_wanted: impl Fn() -> Result<bool>,
    work: impl Future<Output = T>,
) -> T {
    let mut work = Box::pin(work);
    loop {
        match tokio::time::timeout(POLL_INTERVAL, &mut work).await {
            Ok(done) => return done,
            Err(_) if is_wanted() == Ok(false) => log.cancel.cancel(),
            Err(_) => {}
        }
    }
}

fn prompt_context(board: &Board, branch: &Branch, history: &Reader, paths: &[&str]) -> PromptContext {
    let code = Code { branch, history, commits: Vec::new(), files: history.files(&branch.head) };
    PromptContext { goal: goal(&board.pull), rules: code.rules(paths) }
}

/// Each member of a group, with its place and its whole thread.
fn feedback(board: &Board, group: &[&Item]) -> String {
    let member = |item: &&Item| {
        let feedback = &item.feedback;
        let place = feedback.place.as_ref().map(|place| match place.best_lines() {
            Some(lines) => format!("On {}, lines {} to {}\n\n", place.path, lines.start, lines.end),
            None => format!("On {}\n\n", place.path),
        });
        let comment =
            |login: &str, body: &str| format!("{login} wrote:\n{}\n\n", cut(body, MAX_COMMENT_BYTES));
        let comments: String = match board.thread(item) {
            Some(thread) => {
                let posted = thread.comments.iter().filter(|it| !it.is_pending && it.minimized.is_none());
                posted.map(|it| comment(&it.author.login, &it.body)).collect()
            }
            None if item.check.is_some() => feedback.body.clone(),
            None => comment(
                &feedback.author.login,
                feedback.point.as_ref().map_or(&feedback.body, |it| &it.whole),
            ),
        };
        let comments = match feedback.point {
            Some(_) => format!("The one point to fix:\n{}\n\nIts context:\n{comments}", feedback.body),
            None => comments,
        };
        let text = cut(&(place.unwrap_or_default() + &comments), MAX_FEEDBACK_BYTES / group.len());
        quote(item.id().as_str(), text.trim_end())
    };
    group.iter().map(member).collect::<Vec<_>>().join("\n\n")
}
