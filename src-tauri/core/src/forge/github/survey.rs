//! Many pull requests at once: a header of each, the whole of those that changed, and a check for edits.

use std::collections::BTreeSet;

use serde::Deserialize;
use serde_json::{Value, json};

use super::answer::{Answer, Fault};
use super::client::{Client, Request};
use super::document::{document, repeated};
use super::merging;
use super::pace::PageSize;
use super::paging::{self, Cursors};
use super::wire::{self, Page, Reader, ThreadState};
use crate::forge::{CommentVersion, OnBatch, PullHeader, Survey, VersionedPull};
use crate::model::{NodeId, Problem, ProblemCode, PullKey, Result, Thread, Timestamp, digest};

/// The most that one `nodes` field takes.
const IDS_A_FIELD: usize = 100;

/// How often the checks are read where the token is shown no sign of them.
const HIDDEN_CHECKS_SECONDS: i64 = 300;

/// The fields of the fragment `Signs`, which `PullHeader::change_token` is made of. No single field is known to change
/// with every new comment, so several are used.
const MARK_FIELDS: [&str; 24] = [
    "/updatedAt",
    "/totalCommentsCount",
    "/lastReview",
    "/conversation",
    "/commitCount",
    "/number",
    "/title",
    "/state",
    "/isDraft",
    "/headRefOid",
    "/headRefName",
    "/baseRefName",
    "/maintainerCanModify",
    "/autoMergeRequest",
    "/locked",
    "/assigneeCount",
    "/repository/isArchived",
    "/repository/hasIssuesEnabled",
    "/repository/webCommitSignoffRequired",
    "/headRepository/isArchived",
    "/repository/nameWithOwner",
    "/repository/viewerPermission",
    "/headRepository/nameWithOwner",
    "/headRepository/viewerPermission",
];

pub async fn survey(client: &Client, with_mine: bool, mut others: &[(PullKey, NodeId)]) -> Result<Survey> {
    let (mut survey, mut unread, mut cursors) = (Survey::default(), Unread::default(), Cursors::default());
    let (mut has_more, mut after) = (with_mine, None::<String>);
    let (mut is_searching, mut found_until, mut searched) = (with_mine, None::<String>, Cursors::default());
    while has_more || is_searching || !others.is_empty() {
        let shape = |page: PageSize| {
            let ids: Vec<_> = others.iter().take(page.headers).map(|(_, id)| id).collect();
            let variables = json!({
                "mine": has_more, "pulls": page.headers, "after": after, "ids": ids,
                "assigned": is_searching, "afterAssigned": found_until,
            });
            Request { query: document("Headers"), variables }
        };
        let (answer, page) = client.read_shaped("Headers", &shape).await?;
        // A search that fails takes the whole answer with it, so the rest is asked for again without it.
        if let Some(fault) = answer.faults.iter().find(|fault| is_searching && fault.path == ["assigned"]) {
            let cause = format!(
                "Pull requests that are assigned to you were not looked for. {}",
                fault.problem.cause
            );
            survey.problems.push(Problem { cause, ..fault.problem.clone() });
            is_searching = false;
            continue;
        }
        let hidden_checks = hidden_checks(&answer.faults);
        let (mut data, faults, viewer) = open(client, answer)?;
        survey.viewer = Some(viewer.login.clone());
        let header = |node, root: &str, index: usize| {
            header(client, node, &viewer, hidden_checks.contains(&(root.into(), index)))
        };
        let (asked, rest) = others.split_at(page.headers.min(others.len()));
        others = rest;

        if has_more {
            let page: Option<Page<Value>> = client.take(&mut data, "/viewer/pullRequests")?;
            let page = page.ok_or_else(|| client.unexpected_answer("no list of pull requests"))?;
            for (index, node) in page.nodes.into_iter().enumerate() {
                let node = node.unwrap_or_default();
                let label = wire::Key::deserialize(&node).ok().map(|key| key.label());
                let read = match fault_at(&faults, "viewer", index) {
                    Some(problem) => Err(problem),
                    None if node.is_null() => continue,
                    None => header(node, "viewer", index).await,
                };
                survey.mine.extend(unread.skip_if_hidden(read, label)?);
            }
            after = cursors.next(client, page.page_info)?;
            has_more = after.is_some();
        }
        if is_searching {
            let page: Option<Page<wire::Found>> = client.take(&mut data, "/assigned")?;
            let page = page.ok_or_else(|| client.unexpected_answer("no list of assigned pull requests"))?;
            for (index, node) in page.nodes.into_iter().enumerate() {
                let found = fault_at(&faults, "assigned", index).map_or(Ok(node), Err);
                let found = unread.skip_if_hidden(found, None)?.flatten();
                survey.assigned.extend(found.map(|it| (it.key.on(&client.host), it.id)));
            }
            found_until = searched.next(client, page.page_info)?;
            is_searching = found_until.is_some();
        }
        for (index, (key, _)) in asked.iter().enumerate() {
            let read = async { header(node_at(&mut data, &faults, index)?, "nodes", index).await }.await;
            survey.others.extend(unread.skip_if_hidden(read, Some(key.label()))?);
        }
    }
    survey.problems.extend(unread.problems());
    Ok(survey)
}

pub async fn read(client: &Client, mut wanted: &[PullHeader], found: &OnBatch<'_>) -> Result<Vec<Problem>> {
    let mut unread = Unread::default();
    while !wanted.is_empty() {
        let shape = |page: PageSize| {
            let batch = &wanted[..page.pulls.min(wanted.len())];
            // Points go by the threads that are asked for, not by those that exist.
            let threads = batch.iter().map(|it| it.threads).max().unwrap_or_default().clamp(1, page.size);
            let ids: Vec<_> = batch.iter().map(|it| &it.id).collect();
            let variables = json!({ "ids": ids, "threads": threads, "size": page.size, "wide": page.wide() });
            Request { query: document("WholePulls"), variables }
        };
        let (answer, page) = client.read_shaped("WholePulls", &shape).await?;
        let (mut data, faults, viewer) = open(client, answer)?;
        let (asked, rest) = wanted.split_at(page.pulls.min(wanted.len()));
        wanted = rest;

        let (mut batch, mut stop) = (Vec::new(), Ok(()));
        for (index, one) in asked.iter().enumerate() {
            let read =
                async { versioned_pull(client, node_at(&mut data, &faults, index)?, &viewer).await }.await;
            stop = unread.skip_if_hidden(read, Some(one.key.label())).map(|pull| batch.extend(pull));
            if stop.is_err() {
                break;
            }
        }
        found(batch);
        stop?;
    }
    Ok(unread.problems())
}

/// Asking by id involves no connection, so a request costs one point however many comments it names.
pub async fn outdated(client: &Client, mut versions: &[CommentVersion]) -> Result<Vec<NodeId>> {
    let mut outdated = Vec::new();
    while !versions.is_empty() {
        let shape = |page: PageSize| {
            let fields = versions[..page.versions.min(versions.len())].chunks(IDS_A_FIELD);
            let query = repeated("Stamps", fields.len());
            let variables = fields.enumerate().map(|(nth, field)| {
                (format!("ids{nth}"), field.iter().map(|version| version.id.as_str()).collect::<Value>())
            });
            Request { query, variables: Value::Object(variables.collect()) }
        };
        let (Answer { mut data, faults }, page) = client.read_shaped("Stamps", &shape).await?;
        let (asked, rest) = versions.split_at(page.versions.min(versions.len()));
        versions = rest;
        for (nth, field) in asked.chunks(IDS_A_FIELD).enumerate() {
            let Some(now) = client.take::<Vec<Value>>(&mut data, &format!("/nodes{nth}"))? else {
                return Err(failure(client, faults, "no comments"));
            };
            // One that is deleted or hidden is null. Reading its pull request tells which.
            let now = |index: usize| {
                wire::CommentVersion::deserialize(now.get(index)?).ok().map(CommentVersion::from)
            };
            let changed = field.iter().enumerate().filter(|(index, was)| now(*index).as_ref() != Some(*was));
            outdated.extend(changed.map(|(_, version)| version.id.clone()));
        }
    }
    Ok(outdated)
}

async fn header(
    client: &Client,
    mut node: Value,
    viewer: &Reader,
    are_checks_hidden: bool,
) -> Result<PullHeader> {
    let (token_fields, checks_token) = (token_fields(&node, viewer), checks_token(&node, are_checks_hidden));
    let merge_token = merging::change_token(&node);
    let node: wire::PullHeader =
        client.take(&mut node, "")?.ok_or_else(|| client.unexpected_answer("no pull request"))?;
    let threads: Vec<_> =
        paging::all(client, node.review_threads, "MoreThreadStates", &node.id).await?.collect();
    let change_token = change_token(&token_fields, &threads);
    let repo_id = node.key.repo_id();
    Ok(PullHeader {
        key: node.key.on(&client.host),
        id: node.id,
        repo_id,
        change_token,
        threads: threads.len(),
        checks_token,
        merge_token,
    })
}

/// The counts by state and the last check's id. A failure is also compared with the base, whose checks then count too.
fn checks_token(node: &Value, are_hidden: bool) -> String {
    let (head, checks) = (&node["headRefOid"], &node["checks"]);
    // A field that the query had to leave out is missing, while one that holds nothing is null.
    if node.get("checks").is_some_and(Value::is_null) && !are_hidden {
        return String::new();
    }
    let counts = ["checkRunCountsByState", "statusContextCountsByState"].map(|it| checks["contexts"].get(it));
    let lacks_counts = counts.iter().any(|it| it.is_none_or(|it| are_hidden && it.is_null()));
    let period = lacks_counts.then(|| Timestamp::now().as_second() / HIDDEN_CHECKS_SECONDS);
    let base = matches!(checks["state"].as_str(), Some("FAILURE" | "ERROR")).then(|| &node["baseChecks"]);
    digest(&[&json!([head, checks, period, base]).to_string()], 16)
}

/// The root field and the index of each pull request whose checks were refused.
fn hidden_checks(faults: &[Fault]) -> Vec<(Value, usize)> {
    let about_checks = faults.iter().filter(|fault| fault.path.iter().any(|step| step == "checks"));
    about_checks.filter_map(|fault| Some((fault.path.first()?.clone(), index_of(fault)?))).collect()
}

/// The change token comes from the same answer as the text, so nothing can slip in between the two.
async fn versioned_pull(client: &Client, mut node: Value, viewer: &Reader) -> Result<VersionedPull> {
    let token_fields = token_fields(&node, viewer);
    let pull = paging::whole_pull(client, &mut node, "", viewer).await?;
    let pull = pull.ok_or_else(|| client.unexpected_answer("no pull request"))?;
    let state = |it: &Thread| ThreadState { is_resolved: it.is_resolved, is_outdated: it.place.is_outdated };
    let threads: Vec<_> = pull.threads.iter().map(state).collect();
    Ok(VersionedPull { change_token: change_token(&token_fields, &threads), pull })
}

fn token_fields(node: &Value, viewer: &Reader) -> String {
    json!([viewer.login, MARK_FIELDS.map(|pointer| node.pointer(pointer))]).to_string()
}

fn change_token(token_fields: &str, threads: &[ThreadState]) -> String {
    let states: Vec<_> = threads.iter().map(|thread| [thread.is_resolved, thread.is_outdated]).collect();
    digest(&[token_fields, &json!(states).to_string()], 16)
}

/// An answer's data, the faults that each spoil one pull request, and the viewer.
fn open(client: &Client, Answer { data, mut faults }: Answer) -> Result<(Value, Vec<Fault>, Reader)> {
    faults.retain(Fault::loses_data);
    // A fault that names no pull request may have taken something from any of them.
    if let Some(fault) = faults.iter().find(|fault| index_of(fault).is_none()) {
        return Err(fault.problem.clone());
    }
    match Reader::of(&data) {
        Some(viewer) => Ok((data, faults, viewer)),
        None => Err(failure(client, faults, "no viewer")),
    }
}

fn failure(client: &Client, faults: Vec<Fault>, lack: &str) -> Problem {
    faults.into_iter().next().map_or_else(|| client.unexpected_answer(lack), |fault| fault.problem)
}

/// The path is `viewer.pullRequests.nodes[index]`, `assigned.nodes[index]` or `nodes[index]`, and perhaps more.
fn index_of(fault: &Fault) -> Option<usize> {
    usize::try_from(fault.path.iter().find_map(Value::as_u64)?).ok()
}

fn fault_at(faults: &[Fault], root: &str, index: usize) -> Option<Problem> {
    let is_at = |fault: &&Fault| {
        fault.path.first().and_then(Value::as_str) == Some(root) && index_of(fault) == Some(index)
    };
    faults.iter().find(is_at).map(|fault| fault.problem.clone())
}

fn node_at(data: &mut Value, faults: &[Fault], index: usize) -> Result<Value> {
    if let Some(problem) = fault_at(faults, "nodes", index) {
        return Err(problem);
    }
    let node = data.pointer_mut(&format!("/nodes/{index}")).map(Value::take);
    node.filter(|node| !node.is_null()).ok_or_else(|| super::gone("It"))
}

/// The pull requests that could not be read, by reason, so that a hidden organisation is one problem.
#[derive(Default)]
struct Unread(Vec<(Problem, BTreeSet<String>)>);

impl Unread {
    /// Notes a problem that is one pull request's alone, so that the others can still be read.
    fn skip_if_hidden<T>(&mut self, read: Result<T>, label: Option<String>) -> Result<Option<T>> {
        match read {
            Err(problem) if matches!(problem.code, ProblemCode::NotFound | ProblemCode::Refused) => {
                match self.0.iter_mut().find(|(known, _)| *known == problem) {
                    Some((_, labels)) => labels.extend(label),
                    None => self.0.push((problem, label.into_iter().collect())),
                }
                Ok(None)
            }
            read => read.map(Some),
        }
    }

    fn problems(self) -> Vec<Problem> {
        let named = |(problem, labels): (Problem, BTreeSet<String>)| {
            let which = match (labels.first(), labels.len()) {
                (None, _) => "A pull request was".to_owned(),
                (Some(label), 1) => format!("{label} was"),
                (Some(label), count) => format!("{label} and {} more were", count - 1),
            };
            Problem { cause: format!("{which} not read. {}", problem.cause), ..problem }
        };
        self.0.into_iter().map(named).collect()
    }
}
