//! Checks, approvals and conflicts. A token may be refused any one of them, which leaves the others.

use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::answer::Answer;
use super::client::Client;
use super::paging::Cursors;
use super::wire::{self, Actor, Page};
use super::{gone, pull_variables};
use crate::model::{
    CiCheck, CiState, LatestReview, Mergeable, Problem, PullKey, PullStatus, Result, ReviewDecision,
};

const PULL: &str = "/repository/pullRequest";
const ROLLUP: &str = "/repository/pullRequest/commits/nodes/0/commit/statusCheckRollup";

/// A check run, or the older commit status.
#[derive(Deserialize)]
struct Context {
    name: String,
    /// A check run has a conclusion, once it has ended.
    #[serde(alias = "conclusion")]
    state: Option<String>,
    url: Option<String>,
}

#[derive(Deserialize)]
struct Review {
    author: Option<Actor>,
    state: String,
}

pub async fn status(client: &Client, key: &PullKey) -> Result<PullStatus> {
    let mut variables = pull_variables(key)?;
    let Answer { mut data, mut faults } = client.read_partial("Status", variables.clone()).await?;
    let Some(head) = client.take(&mut data, &format!("{PULL}/headRefOid"))? else {
        return Err(faults.into_iter().next().map_or_else(|| gone(&key.label()), |fault| fault.problem));
    };
    let word = |pointer: String| data.pointer(&pointer).and_then(Value::as_str);
    let mut status = PullStatus {
        head,
        ci: word(format!("{ROLLUP}/state")).map(|state| ci_state(Some(state))),
        decision: match word(format!("{PULL}/reviewDecision")) {
            Some("APPROVED") => Some(ReviewDecision::Approved),
            Some("CHANGES_REQUESTED") => Some(ReviewDecision::ChangesRequested),
            Some("REVIEW_REQUIRED") => Some(ReviewDecision::ReviewRequired),
            _ => None,
        },
        mergeable: match word(format!("{PULL}/mergeable")) {
            Some("MERGEABLE") => Mergeable::Clean,
            Some("CONFLICTING") => Mergeable::Conflicting,
            _ => Mergeable::Unknown,
        },
        ..PullStatus::default()
    };

    let mut reviews: Vec<Review> = nodes(client, &mut data, "latestReviews")?;
    reviews.extend(nodes::<Review>(client, &mut data, "latestOpinionatedReviews")?);
    let reviews = reviews.into_iter().map(|review| LatestReview {
        author: wire::author(review.author),
        state: wire::review_state(Some(&review.state)),
    });
    let author = wire::author(client.take(&mut data, &format!("{PULL}/author"))?);
    status.reviews = LatestReview::each(reviews, &author);
    // A team's name needs the read:org scope, without which the whole query would fail.
    let name =
        |request: &Value| request["requestedReviewer"]["login"].as_str().unwrap_or("a team").to_owned();
    status.requested = nodes::<Value>(client, &mut data, "reviewRequests")?.iter().map(name).collect();

    let mut cursors = Cursors::default();
    while let Some(page) = client.take::<Page<Context>>(&mut data, &format!("{ROLLUP}/contexts"))? {
        status.checks.extend(page.nodes.into_iter().flatten().map(|context| CiCheck {
            name: context.name,
            state: ci_state(context.state.as_deref()),
            url: context.url.filter(|url| url.starts_with("https://") || url.starts_with("http://")),
        }));
        let Some(cursor) = cursors.next(client, page.page_info)? else { break };
        variables["after"] = cursor.into();
        let more = client.read_partial("Status", variables.clone()).await?;
        data = more.data;
        faults.extend(more.faults);
    }
    status.checks.sort_by(|a, b| (a.state, &a.name).cmp(&(b.state, &b.name)));

    for fault in faults {
        let is_about_checks = fault.path.iter().any(|step| step == "commits");
        let part = if is_about_checks { "Not every check was read." } else { "Not every review was read." };
        let mut problem = Problem { cause: format!("{part} {}", fault.problem.cause), ..fault.problem };
        if is_about_checks && fault.names_permission {
            problem.next_step = "Use a token with the repo scope, or see the checks on GitHub.".to_owned();
        }
        if !status.problems.contains(&problem) {
            status.problems.push(problem);
        }
    }
    Ok(status)
}

fn nodes<T: DeserializeOwned>(client: &Client, data: &mut Value, field: &str) -> Result<Vec<T>> {
    let nodes: Option<Vec<Option<T>>> = client.take(data, &format!("{PULL}/{field}/nodes"))?;
    Ok(nodes.into_iter().flatten().flatten().collect())
}

fn ci_state(state: Option<&str>) -> CiState {
    match state {
        Some("SUCCESS") => CiState::Passed,
        Some("NEUTRAL" | "SKIPPED") => CiState::Skipped,
        None | Some("PENDING" | "EXPECTED") => CiState::Pending,
        Some(_) => CiState::Failed,
    }
}
