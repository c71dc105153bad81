//! GitHub Actions through the REST API: runs, jobs, logs and re-runs.

use jiff::Timestamp;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::checks::{ci_state, web_url, workflow_file};
use super::client::{Client, RestAnswer};
use super::gone;
use crate::forge::Feed;
use crate::model::{Check, CiJob, CommitId, LogState, Problem, ProblemCode, Pull, Rerun, Result, RunState};

const APP: &str = "GitHub Actions";
/// GitHub lists no more runs than this for one commit.
const MOST_LISTED: usize = 1000;

#[derive(Deserialize)]
pub struct Run {
    pub id: u64,
    name: Option<String>,
    pub path: Option<String>,
    pub event: String,
    status: Option<String>,
    run_attempt: Option<u32>,
}

impl Run {
    pub fn state(&self) -> RunState {
        RunState {
            attempt: self.run_attempt.unwrap_or(1),
            has_ended: self.status.as_deref() == Some("completed"),
        }
    }
}

#[derive(Deserialize)]
struct Job {
    id: u64,
    name: String,
    status: String,
    conclusion: Option<String>,
    run_attempt: Option<u32>,
    html_url: Option<String>,
    started_at: Option<Timestamp>,
    completed_at: Option<Timestamp>,
}

pub async fn runs(client: &Client, repo: &str, head: &CommitId) -> Result<Vec<Run>> {
    list(client, "Runs", (repo, "actions/runs"), ("head_sha", head.as_str()), "workflow_runs").await
}

/// The jobs of every attempt of the run.
pub async fn jobs(client: &Client, repo: &str, head: &CommitId, run: &Run) -> Result<Vec<Check>> {
    let path = format!("actions/runs/{}/jobs", run.id);
    let jobs: Vec<Job> = list(client, "Jobs", (repo, &path), ("filter", "all"), "jobs").await?;
    let RunState { attempt, has_ended } = run.state();
    let check = |job: Job| Check {
        name: job.name,
        workflow: Some(run.name.clone().unwrap_or_default()),
        workflow_file: run.path.as_deref().map(workflow_file),
        // A job whose attempt is not given is taken to have one of its own, so that a re-run still supersedes it.
        ran_in_attempt: job.run_attempt.unwrap_or(job.id as u32),
        event: Some(run.event.clone()),
        app: Some(APP.to_owned()),
        state: ci_state(job.conclusion.as_deref()),
        url: web_url(job.html_url),
        head: head.clone(),
        id: job.id.to_string(),
        started_at: job.started_at,
        ended_at: job.completed_at,
        job: Some(CiJob { id: job.id, run: run.id, attempt, has_run_ended: has_ended }),
        ..Check::default()
    };
    Ok(jobs.into_iter().map(check).collect())
}

pub async fn run_state(client: &Client, pull: &Pull, run: u64) -> Result<RunState> {
    let run: Option<Run> = read(client, "Run", &pull.key.repo, &format!("actions/runs/{run}"), &[]).await?;
    Ok(run.ok_or_else(|| gone("That run"))?.state())
}

pub async fn job_log(client: &Client, pull: &Pull, job: u64, feed: &mut Feed<'_>) -> Result<LogState> {
    let repo = &pull.key.repo;
    let url = client.repo_url(repo, &format!("actions/jobs/{job}/logs"), &[])?;
    let is_read = match client.get("JobLog", url).await.map_err(|problem| needing("read", problem))? {
        RestAnswer::Redirect(signed) => client.download(signed, feed).await?,
        RestAnswer::Body(log) => feed(&log).map(|()| true)?,
        RestAnswer::Gone => return Ok(LogState::Expired),
        RestAnswer::NotFound => false,
    };
    if is_read {
        return Ok(LogState::Read);
    }
    // A job that is still running and one that never wrote a log give the same answer.
    Ok(if is_unfinished(client, repo, job).await? { LogState::Unfinished } else { LogState::Missing })
}

pub async fn is_unfinished(client: &Client, repo: &str, job: u64) -> Result<bool> {
    let job: Option<Job> = read(client, "Job", repo, &format!("actions/jobs/{job}"), &[]).await?;
    Ok(job.is_some_and(|job| job.status != "completed"))
}

pub async fn rerun(client: &Client, pull: &Pull, rerun: &Rerun) -> Result<()> {
    let path = match rerun.job {
        Some(job) => format!("actions/jobs/{job}/rerun"),
        None => format!("actions/runs/{}/rerun-failed-jobs", rerun.run),
    };
    match client.post("Rerun", client.repo_url(&pull.key.repo, &path, &[])?).await {
        Ok(RestAnswer::Body(_)) => Ok(()),
        Ok(RestAnswer::NotFound | RestAnswer::Gone) => Err(gone("That run")),
        Ok(RestAnswer::Redirect(_)) => Err(client.unexpected_answer("a redirect")),
        Err(problem) => Err(rerun_refusal(problem)),
    }
}

/// GitHub answers 403 for several reasons, which only its words tell apart.
fn rerun_refusal(problem: Problem) -> Problem {
    let says = |words: &[&str]| words.iter().any(|word| problem.cause.contains(word));
    let next_step = if problem.code != ProblemCode::Refused {
        return problem;
    } else if says(&["already running", "in progress"]) {
        "Wait until the run has ended, then try again."
    } else if says(&["month", "days", "attempts", "cannot be re"]) {
        "Push a commit to start a new run."
    } else {
        return needing("write", problem);
    };
    Problem { next_step: next_step.to_owned(), ..problem }
}

fn needing(access: &str, problem: Problem) -> Problem {
    if problem.code != ProblemCode::Refused || problem.needs.is_some() {
        return problem;
    }
    let next_step = format!(
        "This takes {access} access to the repository, and a token with the repo scope or with Actions: {access}."
    );
    Problem { next_step, ..problem }
}

/// Nothing if it is not found.
pub async fn read<T: DeserializeOwned>(
    client: &Client,
    operation: &str,
    repo: &str,
    path: &str,
    query: &[(&str, &str)],
) -> Result<Option<T>> {
    match client.get(operation, client.repo_url(repo, path, query)?).await {
        Ok(RestAnswer::Body(body)) => {
            serde_json::from_slice(&body).map_err(|error| client.unexpected_answer(&error.to_string()))
        }
        Ok(RestAnswer::NotFound | RestAnswer::Gone) => Ok(None),
        Ok(RestAnswer::Redirect(_)) => Err(client.unexpected_answer("a redirect")),
        Err(problem) if path.starts_with("actions/") => Err(needing("read", problem)),
        Err(problem) => Err(problem),
    }
}

/// Every page of the list in `field`.
async fn list<T: DeserializeOwned>(
    client: &Client,
    operation: &str,
    (repo, path): (&str, &str),
    filter: (&str, &str),
    field: &str,
) -> Result<Vec<T>> {
    let mut all = Vec::new();
    for number in 1.. {
        let number = format!("{number}");
        let query = [filter, ("per_page", "100"), ("page", &number)];
        let page: Option<Value> = read(client, operation, repo, path, &query).await?;
        let mut page = page.ok_or_else(|| gone("The list of the runs of Actions"))?;
        let (total, before) = (page["total_count"].as_u64().unwrap_or_default(), all.len());
        all.extend(client.take::<Vec<T>>(&mut page, &format!("/{field}"))?.into_iter().flatten());
        if all.len() == before || all.len() as u64 >= total || all.len() >= MOST_LISTED {
            break;
        }
    }
    Ok(all)
}
