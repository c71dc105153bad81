//! Approvals and conflicts. A token may be refused either, which leaves the other.

use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::answer::Answer;
use super::client::Client;
use super::wire::{self, Actor};
use super::{gone, pull_variables};
use crate::model::{LatestReview, Problem, PullKey, PullStatus, Result};

const PULL: &str = "/repository/pullRequest";

#[derive(Deserialize)]
struct Review {
    author: Option<Actor>,
    state: String,
}

pub async fn status(client: &Client, key: &PullKey) -> Result<PullStatus> {
    let Answer { mut data, faults } = client.read_partial("Status", pull_variables(key)?).await?;
    let Some(head) = client.take(&mut data, &format!("{PULL}/headRefOid"))? else {
        return Err(faults.into_iter().next().map_or_else(|| gone(&key.label()), |fault| fault.problem));
    };
    let word = |pointer: String| data.pointer(&pointer).and_then(Value::as_str);
    let mut status = PullStatus {
        head,
        decision: wire::review_decision(word(format!("{PULL}/reviewDecision"))),
        mergeable: wire::mergeable(word(format!("{PULL}/mergeable"))),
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

    for fault in faults {
        let cause = format!("Not every review was read. {}", fault.problem.cause);
        let problem = Problem { cause, ..fault.problem };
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
