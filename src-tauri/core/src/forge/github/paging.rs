//! Follows every connection to its end, so that what is handed on is whole.

use std::collections::HashSet;

use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use super::client::Client;
use super::wire::{self, Page, PageInfo, Reader};
use super::{gone, pull_variables};
use crate::forge::ThreadNow;
use crate::model::{NodeId, Problem, Pull, PullKey, Result, Thread, is_fixup_subject};

/// The cursors followed so far in one connection.
#[derive(Default)]
pub struct Cursors(HashSet<String>);

impl Cursors {
    pub fn next(&mut self, client: &Client, info: PageInfo) -> Result<Option<String>> {
        match info.end_cursor {
            _ if !info.has_next_page => Ok(None),
            Some(cursor) if self.0.insert(cursor.clone()) => Ok(Some(cursor)),
            Some(_) | None => Err(client.unexpected_answer("a list whose pages never end")),
        }
    }
}

pub async fn pull(client: &Client, key: &PullKey) -> Result<Pull> {
    let variables = pull_variables(key)?;
    let read = async {
        let mut data = client.read("OnePull", variables).await?;
        let reader = Reader::of(&data).ok_or_else(|| client.unexpected_answer("no viewer"))?;
        whole_pull(client, &mut data, "/repository/pullRequest", &reader).await
    };
    let named = |problem: Problem| Problem {
        cause: format!("{} was not read. {}", key.label(), problem.cause),
        ..problem
    };
    read.await.map_err(named)?.ok_or_else(|| gone(&key.label()))
}

pub async fn thread(client: &Client, id: &NodeId) -> Result<ThreadNow> {
    let mut data = client.read("OneThread", json!({ "id": id })).await?;
    let branch_tip = client.take(&mut data, "/node/pullRequest/headRef/target/oid")?;
    let thread = client.take(&mut data, "/node")?.ok_or_else(|| gone("That thread"))?;
    Ok(ThreadNow { thread: whole_thread(client, thread).await?, branch_tip })
}

/// Every key of the connection at `pointer`. A branch that does not exist has none.
pub async fn keys(client: &Client, operation: &str, variables: Value, pointer: &str) -> Result<Vec<PullKey>> {
    let mut data = client.read(operation, variables.clone()).await?;
    let Some(first) = client.take::<Page<wire::Key>>(&mut data, pointer)? else { return Ok(Vec::new()) };
    let keys = follow(client, first, operation, variables, pointer).await?;
    Ok(keys.into_iter().map(|key| key.on(&client.host)).collect())
}

pub async fn whole_pull(
    client: &Client,
    data: &mut Value,
    pointer: &str,
    reader: &Reader,
) -> Result<Option<Pull>> {
    let Some(node) = client.take::<wire::Pull>(data, pointer)? else { return Ok(None) };
    let mut pull = node.facts.seen_by(reader, &client.host);
    let id = &pull.id;
    for wire::PullCommit { commit } in all(client, node.commits, "MoreCommits", id).await? {
        pull.fixups += u32::from(is_fixup_subject(&commit.subject));
        pull.has_merge |= commit.parents.is_some_and(|parents| parents.count > 1);
        pull.commits.push(commit.oid);
    }
    pull.reviews = all(client, node.reviews, "MoreReviews", id).await?.map(Into::into).collect();
    pull.comments = all(client, node.comments, "MoreComments", id).await?.map(Into::into).collect();
    for thread in all(client, node.review_threads, "MoreThreads", id).await? {
        pull.threads.push(whole_thread(client, thread).await?);
    }
    Ok(Some(pull))
}

async fn whole_thread(client: &Client, thread: wire::Thread) -> Result<Thread> {
    let comments = all(client, thread.comments, "MoreThreadComments", &thread.facts.id).await?;
    Ok(thread.facts.with(comments.collect()))
}

/// The whole of a connection of the node `id`, given its first page.
pub async fn all<T: DeserializeOwned>(
    client: &Client,
    first: Page<T>,
    operation: &str,
    id: &NodeId,
) -> Result<std::vec::IntoIter<T>> {
    follow(client, first, operation, json!({ "id": id }), "/node/page").await.map(Vec::into_iter)
}

async fn follow<T: DeserializeOwned>(
    client: &Client,
    mut page: Page<T>,
    operation: &str,
    mut variables: Value,
    pointer: &str,
) -> Result<Vec<T>> {
    let mut cursors = Cursors::default();
    let mut nodes = Vec::new();
    loop {
        nodes.extend(page.nodes.into_iter().flatten());
        let Some(cursor) = cursors.next(client, page.page_info)? else { return Ok(nodes) };
        variables["after"] = cursor.into();
        let mut data = client.read(operation, variables.clone()).await?;
        page = client.take(&mut data, pointer)?.ok_or_else(|| gone("The rest of a list"))?;
    }
}
