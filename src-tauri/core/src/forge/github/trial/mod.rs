//! Tries every read against the host, through the functions that sync and publishing call.

mod notes;
mod queries;
mod shape;

use std::sync::Mutex;

use serde::de::DeserializeOwned;
use serde_json::json;

pub use self::notes::Notes;
use self::queries::NO_PULL;
use super::wire::{self, Page};
use super::{GitHub, access, actions, checks, gone};
use crate::forge::{
    CheckReader, CommentVersion, Forge, Merging, Posting, PullHeader, PullReader, Trial, VersionedPull,
};
use crate::log::locked;
use crate::model::{CiState, LogState, NodeId, Problem, ProblemCode, Pull, PullKey, Result};

/// Several, since one may have no thread or no failed check, and permissions differ between repositories.
const PULLS_TRIED: usize = 5;

pub async fn run(github: &GitHub, followed: &[(PullKey, NodeId)]) -> Trial {
    let (tryer, mut trial) = (Tryer(GitHub { client: github.client.for_trial() }), Trial::default());
    let why_not = match tryer.everything(followed, &mut trial).await {
        Ok(why_not) => why_not,
        Err(problem) => {
            trial.problems.push(problem);
            Some("the host stopped answering")
        }
    };
    tryer.note(|notes| std::mem::take(notes).finish(&mut trial, why_not));
    trial.write_limits = access::token_limits(&github.client.token);
    trial
}

struct Tryer(GitHub);

impl Tryer {
    /// Answers with the reason why there was no pull request to try the rest on, if there was none.
    async fn everything(
        &self,
        followed: &[(PullKey, NodeId)],
        trial: &mut Trial,
    ) -> Result<Option<&'static str>> {
        const UNREAD: Option<&str> = Some("no pull request could be read");
        let github = &self.0;
        self.keep("Viewer", github.viewer().await)?;
        let survey = github.survey(true, &followed[..followed.len().min(PULLS_TRIED)]).await;
        let refusal = survey.as_ref().err().cloned();
        let Some(survey) = self.keep("Headers", survey)? else {
            trial.problems.extend(refusal);
            return Ok(UNREAD);
        };
        trial.problems = survey.problems;
        let mut headers: Vec<PullHeader> = survey.mine.into_iter().chain(survey.others).collect();
        if headers.is_empty() {
            return Ok(if trial.problems.is_empty() { Some(NO_PULL) } else { UNREAD });
        }
        // Those with checks come first, and before them one with a thread.
        headers.sort_by_key(|it| (it.checks_token.is_empty(), it.threads == 0));
        if let Some(with_thread) = headers.iter().position(|it| it.threads > 0) {
            headers[..=with_thread].rotate_right(1);
        }
        headers.truncate(PULLS_TRIED);

        let pulls = Mutex::new(Vec::new());
        let found = |batch: Vec<VersionedPull>| locked(&pulls).extend(batch.into_iter().map(|it| it.pull));
        let unread = github.read(&headers, &found).await;
        self.keep("WholePulls", unread.and_then(|mut problems| problems.pop().map_or(Ok(()), Err)))?;
        let pulls: Vec<Pull> = std::mem::take(&mut locked(&pulls));
        let Some(pull) = pulls.iter().find(|it| !it.threads.is_empty()).or(pulls.first()) else {
            return Ok(UNREAD);
        };
        trial.pulls = pulls.iter().map(Pull::label).collect();
        self.feedback(pull).await?;
        self.keep("MergeStates", github.merge_states(&pulls).await)?;
        self.surroundings(pull).await?;

        let reports = self.keep("Checks", github.checks(&pulls).await)?.unwrap_or_default();
        let with_job = |state: Option<CiState>| {
            let mut each = pulls.iter().zip(&reports);
            each.find_map(|(pull, report)| {
                let mut wanted =
                    report.results.iter().filter(|it| state.is_none_or(|state| it.state == state));
                Some((pull, wanted.find_map(|it| it.job)?.run))
            })
        };
        let (pull, run) = with_job(Some(CiState::Failed))
            .or_else(|| with_job(None))
            .map_or((pull, None), |it| (it.0, Some(it.1)));
        if !self.has_tried("BaseChecks") {
            self.keep("BaseChecks", checks::base_checks(&github.client, pull).await)?;
        }
        self.actions(pull, run).await?;
        self.files(pull).await?;
        Ok(None)
    }

    async fn feedback(&self, pull: &Pull) -> Result<()> {
        let github = &self.0;
        self.keep("OnePull", github.pull(&pull.key).await)?;
        self.page::<wire::ThreadState>("MoreThreadStates", &pull.id).await?;
        self.page::<wire::PullCommit>("MoreCommits", &pull.id).await?;
        self.page::<wire::Thread>("MoreThreads", &pull.id).await?;
        self.page::<wire::Comment>("MoreReviews", &pull.id).await?;
        self.page::<wire::Comment>("MoreComments", &pull.id).await?;
        let Some(thread) = pull.threads.first() else { return Ok(()) };
        self.keep("OneThread", github.thread(pull, &thread.id).await)?;
        self.page::<wire::Comment>("MoreThreadComments", &thread.id).await?;
        self.keep("Stamps", github.outdated(&CommentVersion::all(pull)).await)?;
        if let Some(comment) = thread.comments.first() {
            self.keep("MyReactions", github.has_thumbs_up(&comment.id).await)?;
        }
        Ok(())
    }

    async fn surroundings(&self, pull: &Pull) -> Result<()> {
        let (github, repo) = (&self.0, &pull.key.repo);
        self.keep("Status", github.status(&pull.key).await)?;
        self.keep("MergeDetails", github.merge_details(pull).await)?;
        self.keep("BaseForcePushes", github.base_force_pushes(pull).await)?;
        let head_repo = pull.head_repo.as_ref().map_or(repo, |it| &it.name);
        self.keep("PullsFrom", github.pulls_from(head_repo, &pull.head_branch).await)?;
        self.keep("PullsOnto", github.pulls_onto(repo, &pull.head_branch).await)?;
        self.keep("MyIssues", github.my_issues(repo).await)?;
        self.keep("RepositoryId", github.repository_id(repo).await)?;
        let closed = self.keep("ClosingIssues", github.closing_issues(pull).await)?.unwrap_or_default();
        let issue = closed.first().unwrap_or(&pull.key);
        self.keep("OneIssue", github.issue(&issue.repo, issue.number).await).map(drop)
    }

    async fn actions(&self, pull: &Pull, wanted_run: Option<u64>) -> Result<()> {
        let (client, repo) = (&self.0.client, &pull.key.repo);
        let runs = self.keep("Runs", actions::runs(client, repo, &pull.head).await)?.unwrap_or_default();
        let Some(run) = runs.iter().find(|run| Some(run.id) == wanted_run).or(runs.first()) else {
            return Ok(());
        };
        self.keep("Run", self.0.run_state(pull, run.id).await)?;
        let jobs = self.keep("Jobs", actions::jobs(client, repo, &pull.head, run).await)?.unwrap_or_default();
        let failed = jobs.iter().find(|it| it.state == CiState::Failed);
        let Some(job) = failed.or(jobs.first()).and_then(|it| it.job) else { return Ok(()) };
        self.keep("Job", actions::is_unfinished(client, repo, job.id).await)?;
        if failed.is_none() {
            return Ok(());
        }
        // The first piece shows that the download works, and a log can be very long.
        let mut stop = |_: &[u8]| Err(Problem::new(ProblemCode::Cancelled, "", ""));
        let log = self.0.job_log(pull, job.id, &mut stop).await;
        self.note(|notes| match log {
            Err(problem) if problem.code != ProblemCode::Cancelled => notes.failed("JobLog", problem),
            Ok(LogState::Read) | Err(_) => notes.tried("JobLog"),
            Ok(_) => {}
        });
        Ok(())
    }

    async fn files(&self, pull: &Pull) -> Result<()> {
        let paths = self.keep("Tree", self.0.paths(pull).await)?.unwrap_or_default();
        // A file of text is sure to be small.
        let Some(path) = paths.iter().find(|path| path.ends_with(".md")).or(paths.first()) else {
            return Ok(());
        };
        let file = self.0.file(pull, pull.head.as_str(), path).await;
        self.keep("File", file.and_then(|file| file.ok_or_else(|| gone("A file that is listed")))).map(drop)
    }

    /// Sync asks for a later page only of a long list, so the trial asks for the first page in the same way.
    async fn page<T: DeserializeOwned>(&self, query: &str, id: &NodeId) -> Result<()> {
        let client = &self.0.client;
        let data = client.read(query, json!({ "id": id })).await;
        let page = data.and_then(|mut data| client.take::<Page<T>>(&mut data, "/node/page"));
        self.keep(query, page.and_then(|page| page.ok_or_else(|| gone("A list")))).map(drop)
    }

    /// Notes the outcome. It is an error only where asking on would be of no use.
    fn keep<T>(&self, query: &str, outcome: Result<T>) -> Result<Option<T>> {
        self.settle(query, outcome.as_ref().err())?;
        Ok(outcome.ok())
    }

    fn settle(&self, query: &str, problem: Option<&Problem>) -> Result<()> {
        match problem {
            Some(problem) if !matches!(problem.code, ProblemCode::Refused | ProblemCode::NotFound) => {
                return Err(problem.clone());
            }
            Some(problem) => self.note(|notes| notes.failed(query, problem.clone())),
            None => self.note(|notes| notes.tried(query)),
        }
        Ok(())
    }

    fn has_tried(&self, query: &str) -> bool {
        locked(&self.0.client.notes).as_ref().is_some_and(|notes| notes.has_tried(query))
    }

    fn note(&self, write: impl FnOnce(&mut Notes)) {
        write(locked(&self.0.client.notes).get_or_insert_default());
    }
}
