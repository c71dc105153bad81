// A branch's rules, whether a pull request meets them, and the mutations that lead to a merge.

import { statusCheckRollup } from "./checks.mjs";
import { connection, own, taking } from "./fields.mjs";
import { mutation, target } from "./mutations.mjs";
import { forbidden, Refusal } from "./refusal.mjs";
import { reviewDecision } from "./status.mjs";

const PASSED = ["SUCCESS", "SKIPPED"];
const IDENTITY = ["-c", "user.name=GitHub", "-c", "user.email=noreply@example.com"];

const refused = (message) => new Refusal("UNPROCESSABLE", message);
const rulesOf = ({ repository, baseBranch }) => repository.rulesOf(baseBranch);
const behind = ({ repository, head, base }) => repository.git.behind(head, base);
const isQueued = (pull) => pull.state === "OPEN" && pull.repository.queue.includes(pull);
const queueEntry = (pull) => (isQueued(pull) ? { position: pull.repository.queue.indexOf(pull) + 1 } : null);

function mergeable(pull) {
  if (pull.mergeable) return pull.mergeable;
  const isClean = behind(pull) === 0 || pull.repository.git.mergedTree(pull.base, pull.head);
  return isClean ? "MERGEABLE" : "CONFLICTING";
}

function mergeStateStatus(pull) {
  if (pull.mergeStateStatus === "FORBIDDEN") return forbidden();
  if (pull.mergeStateStatus) return pull.mergeStateStatus;
  const early = { UNKNOWN: "UNKNOWN", CONFLICTING: "DIRTY" }[mergeable(pull)];
  if (early) return early;
  const rules = rulesOf(pull);
  const all = statusCheckRollup({ repository: pull.repository, oid: pull.head })?.checks ?? [];
  const newest = new Map(all.map((check) => [check.name, check]));
  const required = [...(rules?.checks ?? []), ...all.filter((it) => it.required).map(({ name }) => name)];
  const isBlocked =
    required.some((name) => !PASSED.includes(newest.get(name)?.state)) ||
    ((rules?.approvals > 0 || pull.needsReview) && reviewDecision(pull) !== "APPROVED") ||
    (rules?.resolvedThreads && pull.threads.some(({ isResolved }) => !isResolved));
  if (isBlocked) return "BLOCKED";
  if (rules?.upToDate && behind(pull) > 0) return "BEHIND";
  return all.every(({ state }) => PASSED.includes(state)) ? "CLEAN" : "UNSTABLE";
}

/** As on GitHub, an administrator's call passes over the rules, and no head is checked unless one is given. */
function admit(github, { pullRequestId, expectedHeadOid }) {
  const pull = target(github, pullRequestId, "PullRequest");
  if (!pull.repository.canPush) throw forbidden();
  if (pull.state !== "OPEN") throw refused("Pull Request is not mergeable");
  if (pull.draft) throw refused("Pull Request is still a draft");
  if (pull.isInStack) throw refused("This pull request is part of a stack");
  if (expectedHeadOid && expectedHeadOid !== pull.tip)
    throw refused("Head branch was modified. Review and try the merge again.");
  if (mergeable(pull) === "CONFLICTING") throw refused("Pull Request has merge conflicts");
  const isHeld = ["BLOCKED", "BEHIND"].includes(mergeStateStatus(pull));
  if (isHeld && pull.repository.permission !== "ADMIN") throw refused("Repository rule violations found");
  return pull;
}

const headline = (pull, method) =>
  method === "SQUASH"
    ? `${pull.title} (#${pull.number})`
    : `Merge pull request #${pull.number} from ${pull.repository.owner}/${pull.branch}`;

const bodyText = (pull, method) =>
  method === "SQUASH"
    ? pull.repository.git
        .log(pull.head, pull.base)
        .map(({ subject }) => `* ${subject}`)
        .join("\n\n")
    : pull.title;

function merged(pull, method, message) {
  const { git } = pull.repository;
  const commit = (tree, parents, text) =>
    git.run(...IDENTITY, "commit-tree", tree, ...parents.flatMap((oid) => ["-p", oid]), "-m", text).trim();
  if (method === "REBASE")
    return pull
      .log()
      .reduce((tip, it) => commit(git.mergedTree(pull.base, it.oid), [tip], it.message), pull.base);
  const parents = method === "MERGE" ? [pull.base, pull.head] : [pull.base];
  return commit(git.mergedTree(pull.base, pull.head), parents, message);
}

function merge({ mergeMethod, commitHeadline, commitBody, ...input }, github) {
  const [pull, method] = [admit(github, input), mergeMethod ?? "MERGE"];
  const { repository } = pull;
  if (!repository.mergeMethods.includes(method))
    throw refused(`${method} is not allowed on this repository.`);
  if (rulesOf(pull)?.queue && repository.permission !== "ADMIN")
    throw refused("Changes must be made through the merge queue");
  pull.catchUp();
  const message = `${commitHeadline ?? headline(pull, method)}\n\n${commitBody ?? bodyText(pull, method)}`;
  pull.mergeAs(merged(pull, method, message.trimEnd()));
  if (repository.deletesBranchOnMerge) {
    for (const child of pull.children) child.retarget(pull.baseBranch);
    pull.deleteBranch();
  }
  return { pullRequest: pull };
}

function ruleset({ checks, approvals, resolvedThreads = false, linear }) {
  const requiredStatusChecks = checks.map((context) => ({ context }));
  const reviews = {
    requiredApprovingReviewCount: approvals,
    requiredReviewThreadResolution: resolvedThreads,
  };
  return [
    {
      type: "REQUIRED_STATUS_CHECKS",
      parameters: { type: "RequiredStatusChecksParameters", requiredStatusChecks },
    },
    { type: "PULL_REQUEST", parameters: { type: "PullRequestParameters", ...reviews } },
    ...(linear ? [{ type: "REQUIRED_LINEAR_HISTORY" }] : []),
  ];
}

const reach = ({ pattern }) => ({
  conditions: { refName: { include: [pattern === "*" ? "~ALL" : `refs/heads/${pattern}`] } },
});

const allows = (method) => (repository) => repository.mergeMethods.includes(method);

export const merging = {
  repository: {
    mergeCommitAllowed: allows("MERGE"),
    squashMergeAllowed: allows("SQUASH"),
    rebaseMergeAllowed: allows("REBASE"),
    viewerDefaultMergeMethod: ({ mergeMethods }) => mergeMethods[0],
  },
  ref: {
    compare: taking(["headRef"], ({ repository, target: { oid } }, { headRef }) => ({
      behindBy: repository.git.behind(headRef, oid),
    })),
    refUpdateRule: ({ repository, name }) => {
      const rules = repository.rulesOf(name);
      return rules?.isRuleset ? null : rules;
    },
    rules: connection(({ repository, name }) => {
      const rules = repository.rulesOf(name);
      return rules?.isRuleset
        ? ruleset(rules).map((rule) => ({ ...rule, repositoryRuleset: reach(rules) }))
        : [];
    }),
  },
  pull: {
    mergeable,
    mergeStateStatus,
    isInMergeQueue: isQueued,
    isMergeQueueEnabled: (pull) => Boolean(rulesOf(pull)?.queue),
    mergeQueue: (pull) =>
      rulesOf(pull)?.queue ? { configuration: { mergeMethod: rulesOf(pull).queue } } : null,
    mergeQueueEntry: queueEntry,
    stack: ({ isInStack }) => (isInStack ? { number: 1 } : null),
    viewerMergeHeadlineText: taking(["mergeType"], (pull, { mergeType }) => headline(pull, mergeType)),
    viewerMergeBodyText: taking(["mergeType"], (pull, { mergeType }) => bodyText(pull, mergeType)),
  },
  mutations: {
    mergePullRequest: mutation(
      ["pullRequestId", "expectedHeadOid", "mergeMethod", "commitHeadline", "commitBody"],
      merge,
    ),
    enqueuePullRequest: mutation(["pullRequestId", "expectedHeadOid"], (input, github) => {
      const pull = admit(github, input);
      if (!rulesOf(pull)?.queue) throw refused("The base branch has no merge queue");
      if (isQueued(pull)) throw refused("Pull request is already in the queue");
      pull.repository.queue.push(pull);
      return { mergeQueueEntry: queueEntry(pull) };
    }),
    markPullRequestReadyForReview: mutation(["pullRequestId"], (input, github) => {
      const pull = target(github, input.pullRequestId, "PullRequest");
      return { pullRequest: Object.assign(pull, { draft: false, updatedAt: github.now() }) };
    }),
    updatePullRequest: mutation(["pullRequestId", "baseRefName"], (input, github) => {
      const pull = target(github, input.pullRequestId, "PullRequest");
      if (pull.state !== "OPEN") throw refused("Cannot change the base branch of a closed pull request.");
      if (!pull.repository.tip(input.baseRefName)) throw refused("Proposed base branch was not found");
      pull.retarget(input.baseRefName);
      return { pullRequest: pull };
    }),
  },
  types: {
    Comparison: own("behindBy"),
    RefUpdateRule: {
      ...own("pattern"),
      requiredStatusCheckContexts: ({ checks }) => checks,
      requiredApprovingReviewCount: ({ approvals }) => approvals,
      requiresConversationResolution: ({ resolvedThreads = false }) => resolvedThreads,
      requiresLinearHistory: ({ linear = false }) => linear,
    },
    RepositoryRule: own("type", "parameters", "repositoryRuleset"),
    RepositoryRuleset: own("conditions"),
    RepositoryRuleConditions: own("refName"),
    RefNameConditionTarget: own("include"),
    RequiredStatusChecksParameters: own("requiredStatusChecks"),
    StatusCheckConfiguration: own("context"),
    PullRequestParameters: own("requiredApprovingReviewCount", "requiredReviewThreadResolution"),
    MergeQueue: own("configuration"),
    MergeQueueConfiguration: own("mergeMethod"),
    MergeQueueEntry: own("position"),
    PullRequestStack: own("number"),
    MergePullRequestPayload: own("clientMutationId", "pullRequest"),
    EnqueuePullRequestPayload: own("clientMutationId", "mergeQueueEntry"),
    MarkPullRequestReadyForReviewPayload: own("clientMutationId", "pullRequest"),
    UpdatePullRequestPayload: own("clientMutationId", "pullRequest"),
  },
};
