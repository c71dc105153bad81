//! GitHub as a forge, through its GraphQL API and, for Actions, its REST API.

pub mod access;
mod actions;
mod answer;
mod checks;
mod client;
mod cutting;
mod document;
mod features;
mod merging;
mod pace;
mod paging;
mod scopes;
mod shared_limits;
mod status;
mod survey;
#[cfg(test)]
mod tests;
mod transport;
mod trial;
mod wire;

use std::path::Path;

use async_trait::async_trait;
use serde_json::{Value, json};

use self::client::Client;
use super::{
    Budget, CommentVersion, Forge, Issue, LinkedIssue, OnBatch, Posting, PullHeader, PullReader, Survey,
    ThreadNow, Trial,
};
use crate::log::locked;
use crate::model::{
    Author, Built, Comment, Host, NodeId, Plan, Problem, ProblemCode, Pull, PullKey, PullStatus, Rerun,
    Result, RunState, Token, Viewer, is_repo_name,
};
use crate::process::Environment;
use crate::wire::Trouble;

/// GitHub's limit on a comment, in code points.
const LONGEST_BODY: usize = 65_536;

/// Pacing and rate limits are kept in this value, so a process should have one for each account.
pub struct GitHub {
    client: Client,
}

impl GitHub {
    /// Sends nothing and needs no runtime. It connects by way of the environment's proxy and certificates, as git
    /// does, and shares the rate limits that it meets with other processes through a file in the folder `limits`.
    pub fn new(host: Host, token: Token, environment: &Environment, limits: Option<&Path>) -> Result<Self> {
        if graphql_url(&host).parse::<http::Uri>().is_err() {
            let cause = format!("{:?} is not a host.", host.name);
            return Err(Problem::usage(cause, "Give a name such as github.com."));
        }
        Ok(Self { client: Client::new(host, token, environment.clone(), limits) })
    }
}

#[async_trait]
impl PullReader for GitHub {
    async fn pull(&self, key: &PullKey) -> Result<Pull> {
        paging::pull(&self.client, key).await
    }
}

#[async_trait]
impl Posting for GitHub {
    async fn thread(&self, _: &Pull, id: &NodeId) -> Result<ThreadNow> {
        paging::thread(&self.client, id).await
    }

    async fn my_issues(&self, repo: &str) -> Result<Vec<Issue>> {
        let mut variables = repo_variables(repo)?;
        variables["login"] = self.viewer().await?.login.into();
        let mut data = self.client.read("MyIssues", variables).await?;
        let issues: Option<Vec<Option<Issue>>> = self.client.take(&mut data, "/repository/issues/nodes")?;
        Ok(issues.ok_or_else(|| gone(repo))?.into_iter().flatten().collect())
    }

    async fn reply(&self, _: &Pull, thread: &NodeId, body: &str) -> Result<Comment> {
        let variables = json!({ "thread": thread, "body": sendable(body)? });
        let pointer = "/addPullRequestReviewThreadReply/comment";
        self.client.write::<wire::Comment>("Reply", variables, pointer).await.map(Into::into)
    }

    async fn comment(&self, pull: &Pull, body: &str) -> Result<Comment> {
        let variables = json!({ "pull": pull.id, "body": sendable(body)? });
        let pointer = "/addComment/commentEdge/node";
        self.client.write::<wire::Comment>("AddComment", variables, pointer).await.map(Into::into)
    }

    async fn resolve(&self, _: &Pull, thread: &NodeId) -> Result<()> {
        let pointer = "/resolveReviewThread/thread/isResolved";
        if self.client.write("Resolve", json!({ "thread": thread }), pointer).await? {
            return Ok(());
        }
        let cause = format!("{} left the thread unresolved.", self.client.host.name);
        Err(Problem::new(ProblemCode::Refused, cause, "Resolve it on GitHub, or try again."))
    }

    async fn has_thumbs_up(&self, comment: &NodeId) -> Result<bool> {
        let mut data = match self.client.read("MyReactions", json!({ "comment": comment })).await {
            Err(problem) if problem.code == ProblemCode::NotFound => return Ok(false),
            data => data?,
        };
        let groups: Vec<Value> = self.client.take(&mut data, "/node/reactionGroups")?.unwrap_or_default();
        Ok(groups.iter().any(|group| group["content"] == "THUMBS_UP" && group["viewerHasReacted"] == true))
    }

    async fn add_thumbs_up(&self, comment: &NodeId) -> Result<()> {
        let pointer = "/addReaction/reaction/content";
        self.client.write::<String>("ThumbsUp", json!({ "comment": comment }), pointer).await.map(drop)
    }

    async fn create_issue(&self, repo: &str, title: &str, body: &str) -> Result<Issue> {
        let body = sendable(body)?;
        let id = self.repository_id(repo).await?;
        let variables = json!({ "repository": id, "title": title, "body": body });
        self.client.write("CreateIssue", variables, "/createIssue/issue").await
    }

    async fn request_review(&self, pull: &Pull, reviewers: &[Author]) -> Result<()> {
        if let Some(reviewer) = reviewers.iter().find(|reviewer| reviewer.id.is_none()) {
            let cause = format!("{} has no account that can be asked for a review.", reviewer.login);
            return Err(Problem::blocked(cause, "Leave that reviewer out."));
        }
        let (copilot, others): (Vec<_>, Vec<_>) = reviewers.iter().partition(|who| who.is_copilot());
        if !others.is_empty() {
            self.ask_reviewers(&pull.id, &others).await?;
        }
        if copilot.is_empty() {
            return Ok(());
        }
        let before = if others.is_empty() { "" } else { "The others were asked. " };
        let asked = self.ask_copilot(&pull.id).await;
        asked.map_err(|problem| Problem { cause: format!("{before}{}", problem.cause), ..problem })
    }

    async fn rerun(&self, pull: &Pull, rerun: &Rerun) -> Result<()> {
        actions::rerun(&self.client, pull, rerun).await
    }

    async fn run_state(&self, pull: &Pull, run: u64) -> Result<RunState> {
        actions::run_state(&self.client, pull, run).await
    }
}

#[async_trait]
impl Forge for GitHub {
    async fn survey(&self, with_mine: bool, others: &[(PullKey, NodeId)]) -> Result<Survey> {
        survey::survey(&self.client, with_mine, others).await
    }

    async fn read(&self, wanted: &[PullHeader], found: &OnBatch<'_>) -> Result<Vec<Problem>> {
        survey::read(&self.client, wanted, found).await
    }

    async fn outdated(&self, versions: &[CommentVersion]) -> Result<Vec<NodeId>> {
        survey::outdated(&self.client, versions).await
    }

    async fn try_reads(&self, followed: &[(PullKey, NodeId)]) -> Trial {
        trial::run(self, followed).await
    }

    fn token_trouble(&self) -> Option<Trouble> {
        let link = access::new_token_url(&self.client.host.web_url());
        scopes::trouble(locked(&self.client.scopes).as_deref(), link)
    }

    fn round_warnings(&self, pull: &Pull, plan: &Plan, built: &Built) -> Vec<String> {
        let limits = access::token_limits(&self.client.token);
        scopes::warnings(locked(&self.client.scopes).as_deref(), limits, pull, plan, built)
    }

    async fn viewer(&self) -> Result<Viewer> {
        let mut data = self.client.read("Viewer", json!({})).await?;
        let viewer: Option<wire::Viewer> = self.client.take(&mut data, "/viewer")?;
        viewer.map(Into::into).ok_or_else(|| answer::not_github(&self.client.host))
    }

    async fn budget(&self) -> Budget {
        self.client.budget().await
    }

    async fn status(&self, key: &PullKey) -> Result<PullStatus> {
        status::status(&self.client, key).await
    }

    async fn pulls_from(&self, repo: &str, branch: &str) -> Result<Vec<PullKey>> {
        let mut variables = repo_variables(repo)?;
        variables["ref"] = format!("refs/heads/{branch}").into();
        paging::keys(&self.client, "PullsFrom", variables, "/repository/ref/page").await
    }

    async fn pulls_onto(&self, repo: &str, branch: &str) -> Result<Vec<PullKey>> {
        let mut variables = repo_variables(repo)?;
        variables["branch"] = branch.into();
        paging::keys(&self.client, "PullsOnto", variables, "/repository/page").await
    }

    async fn closing_issues(&self, pull: &Pull) -> Result<Vec<PullKey>> {
        paging::keys(&self.client, "ClosingIssues", json!({ "id": pull.id }), "/node/page").await
    }

    async fn issue(&self, repo: &str, number: u64) -> Result<Option<LinkedIssue>> {
        let mut variables = repo_variables(repo)?;
        variables["number"] = number.into();
        let mut data = self.client.read("OneIssue", variables).await?;
        let pointer = "/repository/issueOrPullRequest";
        if data.pointer(pointer).is_some_and(|found| found["__typename"] == "PullRequest") {
            return Ok(None);
        }
        self.client.take(&mut data, pointer)?.map(Some).ok_or_else(|| gone(&format!("{repo}#{number}")))
    }
}

impl GitHub {
    async fn repository_id(&self, repo: &str) -> Result<NodeId> {
        let mut data = self.client.read("RepositoryId", repo_variables(repo)?).await?;
        self.client.take(&mut data, "/repository/id")?.ok_or_else(|| gone(repo))
    }

    async fn ask_copilot(&self, pull: &NodeId) -> Result<()> {
        let answer: wire::CopilotRequest =
            self.client.write("RequestCopilot", json!({ "pull": pull }), "/requestCopilotCodeReview").await?;
        let reason = match answer.failure_reason.as_deref() {
            _ if answer.success == Some(true) => return Ok(()),
            // A request is waiting already, which is all that was wanted.
            Some("REQUEST_CONFLICT") => return Ok(()),
            Some("NO_QUOTA_REMAINING") => "your quota of Copilot reviews is used up",
            Some("ACTOR_INELIGIBLE") => "your account may not ask for Copilot's reviews",
            Some("REPOSITORY_INELIGIBLE" | "APP_NOT_INSTALLED") => "Copilot does not review this repository",
            Some(_) | None => "GitHub turned the request down",
        };
        let cause = format!("Copilot was not asked to review again, because {reason}.");
        Err(Problem::new(ProblemCode::Refused, cause, "Look at your Copilot settings on GitHub."))
    }

    async fn ask_reviewers(&self, pull: &NodeId, reviewers: &[&Author]) -> Result<()> {
        let mut input = json!({ "pullRequestId": pull, "union": true });
        for (field, is_bot) in [("userIds", false), ("botIds", true)] {
            let ids: Vec<_> =
                reviewers.iter().filter(|who| who.is_bot == is_bot).map(|who| &who.id).collect();
            if !ids.is_empty() {
                input[field] = json!(ids);
            }
        }
        let pointer = "/requestReviews/pullRequest/id";
        self.client.write::<NodeId>("RequestReview", json!({ "input": input }), pointer).await.map(drop)
    }
}

fn graphql_url(host: &Host) -> String {
    if host.name == access::DEFAULT_HOST || host.name.ends_with(".ghe.com") {
        format!("https://api.{}/graphql", host.name)
    } else {
        format!("{}/api/graphql", host.web_url())
    }
}

fn rest_url(host: &Host) -> String {
    graphql_url(host).replace("/api/graphql", "/api/v3").trim_end_matches("/graphql").to_owned()
}

fn repo_variables(repo: &str) -> Result<Value> {
    let parts = repo.split_once('/').filter(|_| is_repo_name(repo));
    let invalid = || Problem::usage(format!("{repo:?} is not a repository."), "Write it as owner/name.");
    parts.map(|(owner, name)| json!({ "owner": owner, "name": name })).ok_or_else(invalid)
}

fn pull_variables(key: &PullKey) -> Result<Value> {
    let mut variables = repo_variables(&key.repo)?;
    // GraphQL's integers have 32 bits.
    variables["number"] = i32::try_from(key.number).map_err(|_| gone(&key.label()))?.into();
    Ok(variables)
}

fn sendable(body: &str) -> Result<&str> {
    let length = body.chars().count();
    if length > LONGEST_BODY {
        let cause = format!("The text has {length} characters, and GitHub takes at most {LONGEST_BODY}.");
        return Err(Problem::new(ProblemCode::Refused, cause, "Shorten it, then try again."));
    }
    Ok(body)
}

fn gone(what: &str) -> Problem {
    let next_step = "Check that it still exists and that your token can see its repository.";
    Problem::new(ProblemCode::NotFound, format!("{what} was not found on GitHub."), next_step)
}
