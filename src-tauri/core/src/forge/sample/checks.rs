//! The sample's checks. Each result follows from the code at the head, so a fix that is pushed turns one green.

use async_trait::async_trait;
use git2::{Repository, TreeWalkMode, TreeWalkResult};
use jiff::Timestamp;
use serde::Deserialize;

use super::state::State;
use super::{Sample, damaged, history, unknown};
use crate::forge::{CheckReader, CheckReport, Feed, PullHeader, PullReader};
use crate::model::{Check, CiJob, CiState, LogState, Pull, Rerun, Result, RunState, digest};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Scripted {
    pull: String,
    jobs: Vec<Job>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Job {
    name: String,
    /// It passes if none is given.
    state: Option<CiState>,
    required: bool,
    /// It fails while each of these texts is in its file. `{{line}}` in the log is the line of the first.
    fails_while: Vec<Sign>,
    /// Its first attempt fails while the branch has no more commits than this.
    is_flaky_up_to: usize,
    log: String,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Sign {
    path: String,
    text: String,
}

impl Sample {
    pub(super) fn header(&self, pull: &Pull) -> Result<PullHeader> {
        let results = self.results(pull)?;
        let checks_token =
            if results.is_empty() { String::new() } else { digest(&[&format!("{results:?}")], 16) };
        Ok(PullHeader {
            checks_token,
            merge_token: self.merge_state(pull)?.change_token,
            ..PullHeader::of(pull)
        })
    }

    /// A run ends the moment that it starts.
    pub(super) fn run(&self, run: u64) -> Result<RunState> {
        let reruns = State::read(&self.dir)?.reruns.get(&run).copied().unwrap_or_default();
        Ok(RunState { attempt: reruns + 1, has_ended: true })
    }

    pub(super) fn run_again(&self, rerun: &Rerun) -> Result<()> {
        State::update(&self.dir, |state| {
            *state.reruns.entry(rerun.run).or_default() += 1;
            Ok(())
        })
    }

    /// Every attempt of every job at the head, each with its log.
    fn results(&self, pull: &Pull) -> Result<Vec<(Check, String)>> {
        let all: Vec<Scripted> = serde_saphyr::from_str(include_str!("data/checks.yml")).map_err(damaged)?;
        let Some(Scripted { jobs, .. }) = all.into_iter().find(|it| it.pull == pull.key.label()) else {
            return Ok(Vec::new());
        };
        let repo = repository(pull)?;
        let head = pull.head.as_str().parse().map_err(damaged)?;
        let pushed_at = repo.find_commit(head).map_err(damaged)?.time().seconds();
        let line_of = |Sign { path, text }: &Sign| {
            let file = history::file(&repo, head, path).map_err(damaged)?;
            Ok(file.lines().position(|line| line.trim_start().starts_with(text)).map(|index| index + 1))
        };
        let mut results = Vec::new();
        for job in jobs {
            // Each job has a run of its own, so that one which never ends holds up no re-run.
            let run = number(&[&pull.key.label(), pull.head.as_str(), &job.name]);
            let lines: Option<Vec<usize>> = job.fails_while.iter().map(line_of).collect::<Result<_>>()?;
            let line = lines.and_then(|lines| lines.first().copied());
            let attempts = self.run(run)?.attempt;
            for attempt in 1..=attempts {
                let fails = line.is_some() || attempt == 1 && pull.commits.len() <= job.is_flaky_up_to;
                let state = if fails { CiState::Failed } else { job.state.unwrap_or(CiState::Passed) };
                let id = number(&[&run.to_string(), &attempt.to_string()]);
                let at = Timestamp::from_second(pushed_at + i64::from(attempt) - 1).ok();
                let check = Check {
                    name: job.name.clone(),
                    workflow: Some("CI".to_owned()),
                    event: Some("push".to_owned()),
                    app: Some("GitHub Actions".to_owned()),
                    is_required: job.required,
                    head: pull.head.clone(),
                    id: id.to_string(),
                    ran_in_attempt: attempt,
                    started_at: at,
                    ended_at: at.filter(|_| state != CiState::Pending),
                    job: Some(CiJob { id, run, attempt: attempts, has_run_ended: state != CiState::Pending }),
                    state,
                    ..Check::default()
                };
                let log = job.log.replace("{{line}}", &line.unwrap_or_default().to_string());
                results.push((check, if fails { log } else { String::new() }));
            }
        }
        Ok(results)
    }
}

#[async_trait]
impl CheckReader for Sample {
    async fn checks(&self, pulls: &[Pull]) -> Result<Vec<CheckReport>> {
        let mut reports = Vec::new();
        for cached in pulls {
            let pull = self.pull(&cached.key).await?;
            let results = self.results(&pull)?.into_iter().map(|(check, _)| check).collect();
            reports.push(CheckReport { head: pull.head, results, unavailable: None });
        }
        Ok(reports)
    }

    async fn job_log(&self, pull: &Pull, job: u64, feed: &mut Feed<'_>) -> Result<LogState> {
        let is_it = |(check, log): &(Check, String)| check.id == job.to_string() && !log.is_empty();
        match self.results(pull)?.into_iter().find(is_it) {
            Some((_, log)) => feed(log.as_bytes()).map(|()| LogState::Read),
            None => Ok(LogState::Missing),
        }
    }

    async fn paths(&self, pull: &Pull) -> Result<Vec<String>> {
        let (repo, mut paths) = (repository(pull)?, Vec::new());
        let tree =
            repo.revparse_single(pull.head.as_str()).and_then(|head| head.peel_to_tree()).map_err(damaged)?;
        let walked = tree.walk(TreeWalkMode::PreOrder, |folder, entry| {
            if entry.kind() == Some(git2::ObjectType::Blob) {
                paths.push(format!("{folder}{}", String::from_utf8_lossy(entry.name_bytes())));
            }
            TreeWalkResult::Ok
        });
        walked.map(|()| paths).map_err(damaged)
    }

    async fn file(&self, pull: &Pull, revision: &str, path: &str) -> Result<Option<Vec<u8>>> {
        let repo = repository(pull)?;
        let blob = repo.revparse_single(&format!("{revision}:{path}")).and_then(|file| file.peel_to_blob());
        match blob {
            Ok(blob) => Ok(Some(blob.content().to_vec())),
            Err(error) if error.code() == git2::ErrorCode::NotFound => Ok(None),
            Err(error) => Err(damaged(error)),
        }
    }
}

fn repository(pull: &Pull) -> Result<Repository> {
    let head_repo = pull.head_repo.as_ref().ok_or_else(|| unknown("That repository"))?;
    Repository::open_bare(&head_repo.url).map_err(damaged)
}

/// An id that is the same in every process.
fn number(parts: &[&str]) -> u64 {
    u64::from_str_radix(&digest(parts, 10), 16).unwrap_or_default()
}
