//! A head's check runs and commit statuses. Where the token may not read check runs, Actions' own lists serve.

use std::collections::HashMap;

use async_trait::async_trait;
use jiff::Timestamp;
use serde::Deserialize;
use serde_json::{Value, json};

use super::answer::{Answer, Fault, UPGRADE};
use super::client::{Client, Request, RestAnswer};
use super::document::for_each_node;
use super::features::Feature;
use super::pace::PageSize;
use super::paging::Cursors;
use super::wire::Page;
use super::{GitHub, actions, gone};
use crate::forge::{CheckReader, CheckReport, Feed};
use crate::model::{
    Annotation, BaseResult, Check, CheckFailure, CiJob, CiState, CommitId, LogState, NodeId, Problem,
    ProblemCode, Pull, Result, newest,
};

/// A summary can hold 64 KB, and so can each annotation.
const DETAILS_A_REQUEST: usize = 20;

#[async_trait]
impl CheckReader for GitHub {
    async fn checks(&self, pulls: &[Pull]) -> Result<Vec<CheckReport>> {
        let (client, mut reports, mut bases) = (&self.client, Vec::new(), HashMap::new());
        let mut rest = pulls;
        while !rest.is_empty() {
            let shape = |page: PageSize| {
                let batch = &rest[..page.pulls.min(rest.len())];
                let mut variables = json!({ "wide": page.wide() });
                for (nth, pull) in batch.iter().enumerate() {
                    variables[format!("id{nth}")] = pull.id.as_str().into();
                }
                Request { query: for_each_node("Checks", batch.len()), variables }
            };
            let (Answer { mut data, faults }, page) = client.read_shaped("Checks", &shape).await?;
            let (batch, later) = rest.split_at(page.pulls.min(rest.len()));
            for (nth, pull) in batch.iter().enumerate() {
                let field = format!("node{nth}");
                let is_own = |fault: &&Fault| fault.path.first().is_none_or(|root| *root == field);
                let refusal = faults
                    .iter()
                    .filter(is_own)
                    .find(|it| hides_checks(it))
                    .map(|fault| fault.problem.clone());
                let first = data.get_mut(&field).map(Value::take).unwrap_or_default();
                let rollup = Rollup::follow(client, pull, ("Checks", "/node"), first, refusal).await?;
                reports.push(report(client, pull, rollup, &mut bases).await?);
            }
            rest = later;
        }
        Ok(reports)
    }

    async fn job_log(&self, pull: &Pull, job: u64, feed: &mut Feed<'_>) -> Result<LogState> {
        actions::job_log(&self.client, pull, job, feed).await
    }

    async fn paths(&self, pull: &Pull) -> Result<Vec<String>> {
        let path = format!("git/trees/{}", pull.head);
        let tree: Option<Tree> =
            actions::read(&self.client, "Tree", &pull.key.repo, &path, &[("recursive", "1")]).await?;
        let entries = tree.filter(|tree| !tree.truncated).into_iter().flat_map(|tree| tree.tree);
        Ok(entries.filter(|entry| entry.r#type == "blob").map(|entry| entry.path).collect())
    }

    async fn file(&self, pull: &Pull, revision: &str, path: &str) -> Result<Option<Vec<u8>>> {
        let url = self.client.repo_url(&pull.key.repo, &format!("contents/{path}"), &[("ref", revision)])?;
        match self.client.get("File", url).await? {
            RestAnswer::Body(bytes) => Ok(Some(bytes)),
            RestAnswer::NotFound | RestAnswer::Gone | RestAnswer::Redirect(_) => Ok(None),
        }
    }
}

#[derive(Deserialize)]
struct Tree {
    tree: Vec<TreeEntry>,
    truncated: bool,
}

#[derive(Deserialize)]
struct TreeEntry {
    path: String,
    r#type: String,
}

/// The fragment `OneCheck`: a check run, or the older commit status.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Context {
    id: NodeId,
    name: String,
    /// A check run has a conclusion, once it has ended.
    #[serde(alias = "conclusion")]
    state: Option<String>,
    url: Option<String>,
    #[serde(alias = "createdAt")]
    started_at: Option<Timestamp>,
    completed_at: Option<Timestamp>,
    description: Option<String>,
    #[serde(default)]
    is_required: bool,
    #[serde(default)]
    check_suite: Value,
}

impl Context {
    fn check(self, head: &CommitId) -> Check {
        let suite = |pointer| self.check_suite.pointer(pointer).and_then(Value::as_str).map(str::to_owned);
        let workflow = suite("/workflowRun/workflow/name");
        let has_run_ended = self.check_suite["status"] == "COMPLETED";
        let ids = workflow.as_ref().and(self.url.as_deref()).and_then(run_and_job);
        let job = ids.map(|(run, id)| CiJob { id, run, attempt: 1, has_run_ended });
        // Another app has ended its check and waits for the author, while a workflow waits for a maintainer to start it.
        let needs_me = workflow.is_none() && self.state.as_deref() == Some("ACTION_REQUIRED");
        let state = if needs_me { CiState::Failed } else { ci_state(self.state.as_deref()) };
        let is_status = self.check_suite.is_null();
        let summary = self.description.filter(|_| state == CiState::Failed);
        Check {
            workflow_file: suite("/workflowRun/workflow/resourcePath").as_deref().map(workflow_file),
            ran_in_attempt: 1,
            event: suite("/workflowRun/event"),
            app: suite("/app/name"),
            id: job.map_or(self.id.0, |job| job.id.to_string()),
            ended_at: self
                .completed_at
                .or(self.started_at.filter(|_| is_status && state != CiState::Pending)),
            failure: summary.map(|summary| CheckFailure { summary, ..CheckFailure::default() }),
            name: self.name,
            is_required: self.is_required,
            url: web_url(self.url),
            head: head.clone(),
            started_at: self.started_at,
            on_base: None,
            workflow,
            state,
            job,
        }
    }
}

/// All the pages of one commit's checks.
#[derive(Default)]
struct Rollup {
    commit: Option<CommitId>,
    results: Vec<Check>,
    /// The node of each check run, by the result's id.
    nodes: HashMap<String, NodeId>,
    /// How many were listed and not shown.
    hidden: usize,
    refusal: Option<Problem>,
}

impl Rollup {
    /// `node` has the commit's `oid` and its first page. In an answer to `operation`, it stands at `pointer`.
    async fn follow(
        client: &Client,
        pull: &Pull,
        (operation, pointer): (&str, &str),
        mut node: Value,
        refusal: Option<Problem>,
    ) -> Result<Self> {
        let mut rollup = Self { commit: client.take(&mut node, "/oid")?, refusal, ..Self::default() };
        let (commit, mut cursors) = (rollup.commit.clone().unwrap_or_default(), Cursors::default());
        while let Some(page) = client.take::<Page<Context>>(&mut node, "/statusCheckRollup/contexts")? {
            rollup.hidden += page.nodes.iter().filter(|node| node.is_none()).count();
            for context in page.nodes.into_iter().flatten() {
                let id = Some(context.id.clone()).filter(|_| !context.check_suite.is_null());
                let check = context.check(&commit);
                rollup.nodes.extend(id.map(|id| (check.id.clone(), id)));
                rollup.results.push(check);
            }
            let Some(after) = cursors.next(client, page.page_info)? else { break };
            let (next, refusal) =
                read_node(client, operation, pointer, json!({ "id": pull.id, "after": after })).await?;
            rollup.refusal = rollup.refusal.or(refusal);
            if next["oid"] != commit.as_str() {
                return Err(
                    client.unexpected_answer("the checks of a branch that moved while they were read")
                );
            }
            node = next;
        }
        Ok(rollup)
    }
}

async fn read_node(
    client: &Client,
    operation: &str,
    pointer: &str,
    variables: Value,
) -> Result<(Value, Option<Problem>)> {
    let Answer { mut data, faults } = client.read_partial(operation, variables).await?;
    let node = data.pointer_mut(pointer).map(Value::take).unwrap_or_default();
    Ok((node, faults.into_iter().find(hides_checks).map(|fault| fault.problem)))
}

/// Without one of the lesser fields, every check is still listed with its result.
fn hides_checks(fault: &Fault) -> bool {
    !matches!(fault.feature(), Some(Feature::RequiredChecks | Feature::Workflows))
}

/// The newest checks on the tip of each base branch, by repository and branch.
type Bases = HashMap<(String, String), Vec<Check>>;

async fn report(client: &Client, pull: &Pull, mut rollup: Rollup, bases: &mut Bases) -> Result<CheckReport> {
    let Some(head) = rollup.commit.clone() else {
        let unavailable = rollup.refusal.or_else(|| Some(gone(&pull.label())));
        return Ok(CheckReport { head: pull.head.clone(), results: Vec::new(), unavailable });
    };
    let has_failed = |check: &Check| matches!(check.state, CiState::Failed | CiState::Cancelled);
    // A first sync would spend a request on every green pull request, only to learn of old re-runs.
    let is_followed = !pull.checks.is_empty();
    let wants_runs = rollup.results.iter().any(|it| it.job.is_some() && (is_followed || has_failed(it)));
    // These tell jobs of one name apart, so without them a pass could stand for another job's failure.
    let is_vague = |it: &Check| it.job.is_some() && (it.event.is_none() || it.workflow_file.is_none());
    let needs_runs = rollup.refusal.is_some() || rollup.results.iter().any(is_vague);
    if wants_runs || needs_runs {
        match unless_refused(add_runs(client, pull, &head, &mut rollup).await)? {
            Ok(()) => {}
            Err(problem) => rollup.refusal = needs_runs.then_some(problem),
        }
    }
    let Rollup { mut results, nodes, refusal, .. } = rollup;

    let (current, _) = newest(results.clone());
    let is_current = |check: &Check| current.iter().any(|it| it.id == check.id);
    let mut failed: Vec<&mut Check> =
        results.iter_mut().filter(|it| has_failed(it) && is_current(it)).collect();
    if failed.iter().any(|check| check.state == CiState::Failed) {
        let name = (pull.key.repo.clone(), pull.base_branch.clone());
        if !bases.contains_key(&name) {
            bases.insert(name.clone(), base_checks(client, pull).await?);
        }
        for check in &mut failed {
            let alike = bases.get(&name).into_iter().flatten().filter(|it| it.is_like(check));
            let result = |it: &Check| BaseResult {
                commit: it.head.clone(),
                state: it.state,
                url: it.url.clone(),
                job: it.job.map(|job| job.id),
                signature: None,
            };
            check.on_base = alike.max_by_key(|it| it.started_at).map(result);
        }
    }
    failed.retain(|check| nodes.contains_key(&check.id) && pull.checks.explained(check).is_none());
    for batch in failed.chunks_mut(DETAILS_A_REQUEST) {
        let ids: Vec<_> = batch.iter().filter_map(|check| nodes.get(&check.id)).collect();
        let Answer { data, .. } = client.read_partial("CheckDetails", json!({ "ids": ids })).await?;
        for (nth, check) in batch.iter_mut().enumerate() {
            check.failure = Some(details(&data["nodes"][nth]));
        }
    }
    Ok(CheckReport { head, results, unavailable: refusal })
}

/// Adds what only the REST API has: each run's attempt, the jobs of earlier attempts, and jobs that were hidden.
async fn add_runs(client: &Client, pull: &Pull, head: &CommitId, rollup: &mut Rollup) -> Result<()> {
    let (repo, mut found) = (&pull.key.repo, 0);
    for run in actions::runs(client, repo, head).await? {
        let state = run.state();
        let mut is_listed = false;
        for check in &mut rollup.results {
            let Some(job) = check.job.as_mut().filter(|job| job.run == run.id) else { continue };
            (job.attempt, job.has_run_ended, is_listed) = (state.attempt, state.has_ended, true);
            check.event.get_or_insert_with(|| run.event.clone());
            check.workflow_file = check.workflow_file.take().or(run.path.as_deref().map(workflow_file));
        }
        if rollup.refusal.is_some() || is_listed && state.attempt > 1 {
            let mut jobs = actions::jobs(client, repo, head, &run).await?;
            for known in rollup.results.iter_mut().filter(|it| it.job.is_some_and(|job| job.run == run.id)) {
                if let Some(listed) = jobs.iter().find(|job| job.id == known.id) {
                    known.ran_in_attempt = listed.ran_in_attempt;
                }
                // The two APIs need not spell a workflow's path alike.
                jobs.iter_mut().for_each(|job| job.workflow_file.clone_from(&known.workflow_file));
            }
            jobs.retain(|job| !rollup.results.iter().any(|known| known.id == job.id));
            found += newest(jobs.clone()).0.len();
            rollup.results.extend(jobs);
        }
    }
    if let Some(refusal) = &mut rollup.refusal {
        refusal.cause = format!("Only the jobs of GitHub Actions could be read. {}", refusal.cause);
        if refusal.needs.is_none() && refusal.next_step != UPGRADE {
            refusal.next_step = "To see the checks of other apps, sign in with a classic token.".to_owned();
        }
    }
    rollup.refusal.take_if(|_| (1..=found).contains(&rollup.hidden));
    Ok(())
}

/// What cannot be read is left out, and then no rule speaks of the base.
pub async fn base_checks(client: &Client, pull: &Pull) -> Result<Vec<Check>> {
    let (operation, pointer) = ("BaseChecks", "/node/baseRef/target");
    let (first, refusal) = read_node(client, operation, pointer, json!({ "id": pull.id })).await?;
    let mut rollup = Rollup::follow(client, pull, (operation, pointer), first, refusal).await?;
    if let Some(tip) = rollup.commit.clone().filter(|_| rollup.refusal.is_some())
        && unless_refused(add_runs(client, pull, &tip, &mut rollup).await)?.is_err()
    {
        return Ok(Vec::new());
    }
    Ok(newest(rollup.results).0)
}

/// Sets a refusal apart from the failures that end the whole read.
fn unless_refused<T>(result: Result<T>) -> Result<Result<T>> {
    match result {
        Err(problem) if !matches!(problem.code, ProblemCode::Refused | ProblemCode::NotFound) => Err(problem),
        result => Ok(result),
    }
}

fn details(node: &Value) -> CheckFailure {
    let text = |value: &Value| value.as_str().unwrap_or_default().to_owned();
    let annotation = |it: &Value| Annotation {
        title: text(&it["title"]),
        message: text(&it["message"]),
        path: it["path"].as_str().map(str::to_owned),
        line: it["location"]["start"]["line"].as_u64().and_then(|line| line.try_into().ok()),
    };
    let annotations = node["annotations"]["nodes"].as_array().into_iter().flatten();
    CheckFailure {
        summary: format!("{}\n\n{}", text(&node["title"]), text(&node["summary"])),
        annotations: annotations.filter(|it| it["annotationLevel"] == "FAILURE").map(annotation).collect(),
        ..CheckFailure::default()
    }
}

/// A job's page ends in `/actions/runs/RUN/job/JOB`, or on an older server in `/jobs/JOB`.
fn run_and_job(url: &str) -> Option<(u64, u64)> {
    let (_, ids) = url.split('?').next()?.rsplit_once("/actions/runs/")?;
    let (run, job) = ids.split_once("/job/").or_else(|| ids.split_once("/jobs/"))?;
    Some((run.parse().ok()?, job.parse().ok()?))
}

/// From the path of a workflow's page or of its file. The latter can end in `@` and a ref.
pub fn workflow_file(path: &str) -> String {
    path.split('@').next().and_then(|path| path.rsplit('/').next()).unwrap_or(path).to_owned()
}

/// A conclusion or a status's state, as either API spells it.
pub fn ci_state(state: Option<&str>) -> CiState {
    match state.map(str::to_uppercase).as_deref() {
        Some("SUCCESS") => CiState::Passed,
        Some("NEUTRAL" | "SKIPPED") => CiState::Skipped,
        None | Some("PENDING" | "EXPECTED" | "ACTION_REQUIRED") => CiState::Pending,
        Some("CANCELLED" | "STALE") => CiState::Cancelled,
        Some(_) => CiState::Failed,
    }
}

pub fn web_url(url: Option<String>) -> Option<String> {
    url.filter(|url| url.starts_with("https://") || url.starts_with("http://"))
}
