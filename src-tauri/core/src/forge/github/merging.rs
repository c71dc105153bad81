//! Reads whether pull requests can be merged, and sends the writes that lead to a merge.

use async_trait::async_trait;
use serde_json::{Value, json};

use super::answer::{Answer, Fault};
use super::client::Request;
use super::document::for_each_node;
use super::features::Feature;
use super::pace::PageSize;
use super::{GitHub, gone, sendable, wire};
use crate::forge::{MergeDetails, Merging};
use crate::model::{
    CommitId, ForcePush, MergeMessage, MergeMethod, MergeQueue, MergeState, MergeVerdict, NodeId, Parent,
    Problem, ProblemCode, Pull, Result, digest,
};

/// The fields of the fragment `MergeSigns`.
const SIGNS: [&str; 8] = [
    "headRefOid",
    "baseRefName",
    "mergeable",
    "mergeStateStatus",
    "reviewDecision",
    "isInMergeQueue",
    "awaited",
    "base",
];

/// The same for a header and for a merge state of the same moment.
pub fn change_token(node: &Value) -> String {
    digest(&[&json!(SIGNS.map(|field| &node[field])).to_string()], 16)
}

/// Whether merging stays safe without what the fault is about. GitHub's own verdict covers the rules, and a server whose
/// schema has no merge queue has none to pass over.
fn is_harmless(fault: &Fault, node: &Value) -> bool {
    match fault.optional {
        Some((_, Feature::Rules | Feature::Distance)) => true,
        Some(("mergeQueue", _)) if node["isMergeQueueEnabled"].is_boolean() => true,
        Some((_, Feature::Queue)) => fault.is_absent,
        _ => fault.path.iter().any(|step| step == "headRef"),
    }
}

#[async_trait]
impl Merging for GitHub {
    async fn merge_states(&self, mut pulls: &[Pull]) -> Result<Vec<MergeState>> {
        let mut states = Vec::new();
        while !pulls.is_empty() {
            // Each one has GitHub compare two commits, which is more work than a header.
            let size = |page: PageSize| page.headers.div_ceil(2).min(pulls.len());
            let shape = |page: PageSize| {
                let mut variables = json!({});
                for (nth, pull) in pulls[..size(page)].iter().enumerate() {
                    variables[format!("id{nth}")] = pull.id.as_str().into();
                    variables[format!("id{nth}Head")] = pull.head.as_str().into();
                }
                Request { query: for_each_node("MergeStates", size(page)), variables }
            };
            let (Answer { data, faults }, page) = self.client.read_shaped("MergeStates", &shape).await?;
            let (batch, rest) = pulls.split_at(size(page));
            for (nth, pull) in batch.iter().enumerate() {
                let field = format!("node{nth}");
                let is_own = |fault: &&Fault| fault.path.first().is_none_or(|root| *root == field);
                let node = &data[&field];
                let harmful = || faults.iter().filter(is_own).filter(|fault| !is_harmless(fault, node));
                // A review or a parent that is missing would look like none that is needed.
                let refusal = harmful().find(|it| it.optional.is_none()).map(|it| it.problem.clone());
                states.push(match refusal.or_else(|| node.is_null().then(|| gone(&pull.label()))) {
                    None => state(pull, node, harmful().next().map(|it| it.problem.clone())),
                    problem => MergeState::unknown(pull, problem),
                });
            }
            pulls = rest;
        }
        Ok(states)
    }

    async fn merge_details(&self, pull: &Pull) -> Result<MergeDetails> {
        let variables = json!({ "id": pull.id });
        let data = self.client.read("MergeDetails", variables.clone()).await?;
        let text = |field: &str| {
            let text = data["node"][field].as_str().ok_or_else(|| gone(&pull.label()));
            text.map(|text| text.replace("\r\n", "\n").trim().to_owned())
        };
        let is_native_stack = data["stacks"].is_object()
            && self.client.read("NativeStack", variables).await?["node"]["stack"].is_object();
        Ok(MergeDetails {
            merge_message: MergeMessage { title: text("mergeTitle")?, body: text("mergeBody")? },
            squash_message: MergeMessage { title: text("squashTitle")?, body: text("squashBody")? },
            is_native_stack,
        })
    }

    async fn base_force_pushes(&self, pull: &Pull) -> Result<Vec<ForcePush>> {
        let data = self.client.read("BaseForcePushes", json!({ "id": pull.id })).await?;
        let id = |commit: &Value| commit["oid"].as_str().map(CommitId::from);
        let mut pushes = Vec::new();
        for event in list(&data["node"]["timelineItems"]["nodes"]) {
            if event["__typename"] == "BaseRefForcePushedEvent" {
                let before = list(&event["beforeCommit"]["history"]["nodes"]).filter_map(id).collect();
                pushes.push(ForcePush { before, after: id(&event["afterCommit"]) });
            } else {
                pushes.clear();
            }
        }
        Ok(pushes)
    }

    async fn merge(
        &self,
        pull: &Pull,
        head: &CommitId,
        method: MergeMethod,
        message: Option<&MergeMessage>,
    ) -> Result<()> {
        let variables = json!({
            "pull": pull.id, "head": head, "method": method.name().to_uppercase(),
            "title": message.map(|it| &it.title), "body": message.map(|it| sendable(&it.body)).transpose()?,
        });
        if self.client.write("Merge", variables, "/mergePullRequest/pullRequest/merged").await? {
            return Ok(());
        }
        let cause = format!("{} took the merge, and does not show it yet.", self.client.host.name);
        Err(Problem::new(ProblemCode::OutcomeUnknown, cause, "Look at the pull request in a moment."))
    }

    async fn enqueue(&self, pull: &Pull, head: &CommitId) -> Result<()> {
        let (variables, pointer) =
            (json!({ "pull": pull.id, "head": head }), "/enqueuePullRequest/mergeQueueEntry/position");
        self.client.write::<u32>("Enqueue", variables, pointer).await.map(drop)
    }

    async fn mark_ready(&self, pull: &Pull) -> Result<()> {
        let pointer = "/markPullRequestReadyForReview/pullRequest/id";
        self.client.write::<NodeId>("MarkReady", json!({ "pull": pull.id }), pointer).await.map(drop)
    }

    async fn retarget(&self, pull: &Pull, base_branch: &str) -> Result<()> {
        let variables = json!({ "pull": pull.id, "base": base_branch });
        self.client
            .write::<NodeId>("Retarget", variables, "/updatePullRequest/pullRequest/id")
            .await
            .map(drop)
    }
}

/// With a part `unavailable`, conflicts and the parent still count, but no way of merging is offered.
fn state(pull: &Pull, node: &Value, unavailable: Option<Problem>) -> MergeState {
    let (base, repository) = (&node["baseRef"], &node["repository"]);
    let classic = &base["refUpdateRule"];
    let rules: Vec<&Value> = list(&base["rules"]["nodes"]).collect();
    let parameters = || rules.iter().map(|rule| &rule["parameters"]);

    let of_rules = parameters().flat_map(|it| list(&it["requiredStatusChecks"])).map(|it| &it["context"]);
    let names = list(&classic["requiredStatusCheckContexts"]).chain(of_rules).filter_map(Value::as_str);
    let mut required_checks: Vec<String> = names.map(str::to_owned).collect();
    required_checks.sort();
    required_checks.dedup();
    let approvals =
        parameters().chain([classic]).filter_map(|it| number(&it["requiredApprovingReviewCount"]));

    let is_linear = classic["requiresLinearHistory"] == true
        || rules.iter().any(|rule| rule["type"] == "REQUIRED_LINEAR_HISTORY");
    let is_allowed = |method: &MergeMethod| match method {
        MergeMethod::Merge => repository["mergeCommitAllowed"] == true && !is_linear,
        MergeMethod::Squash => repository["squashMergeAllowed"] == true,
        MergeMethod::Rebase => repository["rebaseMergeAllowed"] == true,
    };
    let mut methods: Vec<MergeMethod> = MergeMethod::ALL.into_iter().filter(is_allowed).collect();
    methods.retain(|_| unavailable.is_none());
    methods.sort_by_key(|it| Some(*it) != method(&repository["viewerDefaultMergeMethod"]));

    let base_tip = node["base"]["target"]["oid"].as_str().map(CommitId::from);
    let is_queued = node["isInMergeQueue"] == true || node["mergeQueueEntry"].is_object();
    let has_queue = node["isMergeQueueEnabled"].as_bool().unwrap_or(node["mergeQueue"].is_object());
    MergeState {
        head: node["headRefOid"].as_str().unwrap_or_default().into(),
        base_branch: node["baseRefName"].as_str().unwrap_or_default().to_owned(),
        mergeable: wire::mergeable(node["mergeable"].as_str()),
        behind: number(&base["compare"]["behindBy"]),
        verdict: match node["mergeStateStatus"].as_str() {
            Some("CLEAN" | "HAS_HOOKS") => MergeVerdict::Clean,
            Some("UNSTABLE") => MergeVerdict::Unstable,
            Some("BEHIND") => MergeVerdict::Behind,
            Some("UNKNOWN") | None => MergeVerdict::Unknown,
            Some(_) => MergeVerdict::Blocked,
        },
        decision: wire::review_decision(node["reviewDecision"].as_str()),
        awaited_reviews: number(&node["awaited"]["totalCount"]).unwrap_or_default(),
        parent: parent(base, base_tip.as_ref())
            .filter(|_| pull.base_branch != pull.default_branch && !is_long_lived(base)),
        is_head_long_lived: is_long_lived(&node["headRef"]),
        required_checks,
        required_approvals: approvals.max().unwrap_or_default(),
        requires_resolved_threads: classic["requiresConversationResolution"] == true
            || parameters().any(|it| it["requiredReviewThreadResolution"] == true),
        methods,
        queue: (has_queue || is_queued).then(|| MergeQueue {
            method: method(&node["mergeQueue"]["configuration"]["mergeMethod"]),
            position: is_queued.then(|| number(&node["mergeQueueEntry"]["position"]).unwrap_or(1)),
        }),
        unavailable,
        change_token: change_token(node),
        base_tip,
    }
}

/// Whether a rule singles the branch out. One that covers every branch says nothing about this one.
fn is_long_lived(branch: &Value) -> bool {
    let covers_all = |pattern: &Value| {
        let pattern = pattern.as_str().unwrap_or_default().trim_start_matches("refs/heads/");
        pattern == "~ALL" || pattern.chars().all(|letter| matches!(letter, '*' | '/'))
    };
    let singles_out = |rule: &Value| {
        let conditions = &rule["repositoryRuleset"]["conditions"];
        let names = &conditions["refName"]["include"];
        // Where the ruleset cannot be read, the safe guess is the one that moves no pull request.
        conditions.is_null() || names.is_array() && !list(names).any(covers_all)
    };
    !covers_all(&branch["refUpdateRule"]["pattern"]) || list(&branch["rules"]["nodes"]).any(singles_out)
}

fn parent(base: &Value, tip: Option<&CommitId>) -> Option<Parent> {
    let pulls =
        || list(&base["associatedPullRequests"]["nodes"]).filter(|it| it["isCrossRepository"] == false);
    // A branch that has gone on since its merge lives on as `develop` does.
    let is_spent = |it: &&Value| it["headRefOid"].as_str() == tip.map(CommitId::as_str);
    let found = pulls().find(|it| it["state"] == "OPEN").or_else(|| pulls().find(is_spent))?;
    Some(Parent { number: found["number"].as_u64()?, is_merged: found["state"] == "MERGED" })
}

fn method(name: &Value) -> Option<MergeMethod> {
    let name = name.as_str()?;
    MergeMethod::ALL.into_iter().find(|method| method.name().eq_ignore_ascii_case(name))
}

fn list(value: &Value) -> impl Iterator<Item = &Value> {
    value.as_array().into_iter().flatten()
}

fn number(value: &Value) -> Option<u32> {
    value.as_u64()?.try_into().ok()
}
