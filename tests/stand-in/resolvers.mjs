// Every field that the stand-in models, by GraphQL type. Selecting any other is an error.

import { checkTypes, statusCheckRollup } from "./checks.mjs";
import { byId, connection, ordered, own, reveal, taking } from "./fields.mjs";
import { isListed } from "./lacking.mjs";
import { merging } from "./merging.mjs";
import { mutations } from "./mutations.mjs";
import { forbidden, Refusal, unmodelled } from "./refusal.mjs";
import { pullStatus } from "./status.mjs";

const allows = (wanted, value) => wanted == null || [wanted].flat().includes(value);
const isViewers = (node, _, github) => node.author === github.viewer;
const everywhere = (github, list) =>
  ordered(
    github.repositories.flatMap((repository) => repository[list]),
    { field: "CREATED_AT" },
  );

const pulls = (list) =>
  connection(
    (source, { states, headRefName, baseRefName, orderBy }, github) => {
      const matches = (pull) =>
        allows(states, pull.state) &&
        allows(headRefName, pull.branch) &&
        allows(baseRefName, pull.baseBranch);
      return ordered(list(source, github).filter(matches), orderBy);
    },
    ["states", "headRefName", "baseRefName", "orderBy"],
  );

const issues = (list) =>
  connection(
    (source, { states, filterBy, orderBy }, github) => {
      const { createdBy, since, states: filterStates, ...others } = filterBy ?? {};
      const other = Object.keys(others).find((name) => others[name]);
      if (other) throw unmodelled(`the issue filter ${other}`);
      const matches = (issue) =>
        allows(states, issue.state) &&
        allows(filterStates, issue.state) &&
        allows(createdBy?.toLowerCase(), issue.author?.login.toLowerCase()) &&
        (since == null || Date.parse(issue.updatedAt) >= Date.parse(since));
      return ordered(list(source, github).filter(matches), orderBy);
    },
    ["states", "filterBy", "orderBy"],
  );

function search(_, { type, query }, github) {
  if (github.isSearchDown) throw new Refusal("SERVICE_UNAVAILABLE", "Search is unavailable.");
  const terms = {
    "is:pr": () => true,
    "is:open": ({ state }) => state === "OPEN",
    "assignee:@me": ({ assignees }) => assignees.includes(github.viewer.login),
    "-author:@me": ({ author }) => author !== github.viewer,
  };
  const words = query.split(" ");
  if (type !== "ISSUE" || !words.includes("is:pr") || !words.every((word) => word in terms))
    throw unmodelled(`the search ${query}`);
  return everywhere(github, "pulls").filter((pull) => words.every((word) => terms[word](pull)));
}

const commit = (repository, oid) => ({ type: "Commit", repository, oid });
const logged = ({ repository, oid }) => repository.git.log(oid).at(-1);

/** The only part of a timeline that is modelled. */
const baseEvents = ({ repository, baseMoves }) =>
  baseMoves.flatMap(({ before, after, isChange }) => {
    if (isChange) return { type: "BaseRefChangedEvent", kind: "BASE_REF_CHANGED_EVENT" };
    if (repository.git.behind(after, before) === 0) return [];
    const [beforeCommit, afterCommit] = [before, after].map((oid) => commit(repository, oid));
    return {
      type: "BaseRefForcePushedEvent",
      kind: "BASE_REF_FORCE_PUSHED_EVENT",
      beforeCommit,
      afterCommit,
    };
  });

function ref(repository, name) {
  const tip = repository?.tip(name);
  return tip
    ? { id: `REF_${repository.id}_${name}`, name, repository, target: commit(repository, tip) }
    : null;
}

const owner = (repository, github) =>
  repository.owner === github.viewer.login
    ? github.viewer
    : { type: "Organization", login: repository.owner };

const actor = {
  ...own("id", "login", "databaseId"),
  url: ({ login }, _, github) => `${github.url}/${login}`,
};

const comment = {
  ...own("id", "author", "body", "url", "createdAt", "lastEditedAt", "repository"),
  authorAssociation: ({ author }) => author?.association ?? (author?.type === "User" ? "MEMBER" : "NONE"),
  // These ids do not fit GraphQL's Int, so asking for `databaseId` fails.
  databaseId: ({ number }) => number,
  fullDatabaseId: ({ number }) => String(number),
  pullRequest: ({ pull }) => pull,
  publishedAt: ({ isPending, createdAt }) => (isPending ? null : createdAt),
  updatedAt: ({ lastEditedAt, createdAt }) => lastEditedAt ?? createdAt,
  isMinimized: ({ minimized }) => minimized !== null,
  minimizedReason: ({ minimized }) => minimized,
  viewerDidAuthor: isViewers,
  reactionGroups: ({ reactions }) =>
    ["THUMBS_UP", "HEART"].map((content) => ({ content, viewerHasReacted: reactions.includes(content) })),
};

const place = {
  ...own("path", "originalLine", "originalStartLine"),
  line: (thread) => thread.place.line,
  startLine: (thread) => thread.place.startLine,
  subjectType: ({ originalLine }) => (originalLine === null ? "FILE" : "LINE"),
};

const ofThread = (fields) =>
  Object.fromEntries(Object.entries(fields).map(([name, field]) => [name, ({ thread }) => field(thread)]));

export const resolvers = {
  ...mutations,
  Mutation: { ...mutations.Mutation, ...merging.mutations },
  ...merging.types,
  ...checkTypes,
  Query: {
    viewer: (_, __, github) => github.viewer,
    node: taking(["id"], (_, { id }, github) => byId(github, id)),
    nodes: taking(["ids"], (_, { ids }, github) => ids.map((id) => byId(github, id))),
    repository: taking(["owner", "name"], (_, { owner, name }, github) =>
      reveal(github.find(`${owner}/${name}`), `a Repository with the name '${owner}/${name}'`),
    ),
    search: connection(search, ["type", "query"]),
    rateLimit: (request, _, github) => github.budget.field(request),
  },
  RateLimit: own("cost", "limit", "nodeCount", "remaining", "resetAt", "used"),
  User: {
    ...actor,
    ...own("name"),
    pullRequests: pulls((user, github) =>
      everywhere(github, "pulls").filter(({ author }) => author === user),
    ),
    issues: issues((user, github) => everywhere(github, "issues").filter(({ author }) => author === user)),
  },
  Bot: actor,
  Organization: { ...own("login"), id: ({ login }) => `O_${login}` },
  Repository: {
    ...own("id", "name", "nameWithOwner", "url", "parent"),
    owner: (repository, _, github) => owner(repository, github),
    ...merging.repository,
    isFork: ({ parent }) => parent !== null,
    hasIssuesEnabled: ({ hasIssues }) => hasIssues,
    isArchived: ({ archived }) => archived,
    webCommitSignoffRequired: ({ requiresSignOff }) => requiresSignOff,
    viewerPermission: ({ permission }) => permission,
    defaultBranchRef: (repository) => ref(repository, repository.defaultBranch),
    ref: taking(["qualifiedName"], (repository, { qualifiedName }) =>
      ref(repository, qualifiedName.replace(/^refs\/heads\//, "")),
    ),
    pullRequest: taking(["number"], (repository, { number }) =>
      reveal(
        repository.pulls.find((pull) => pull.number === number),
        `a PullRequest with the number of ${number}`,
      ),
    ),
    issueOrPullRequest: taking(["number"], (repository, { number }) =>
      reveal(
        [...repository.issues, ...repository.pulls].find((one) => one.number === number),
        `an issue or pull request with the number of ${number}`,
      ),
    ),
    pullRequests: pulls((repository) => repository.pulls),
    issues: issues((repository) => repository.issues),
  },
  Ref: {
    ...own("id", "name", "repository", "target"),
    ...merging.ref,
    associatedPullRequests: pulls(({ repository, name }, github) =>
      everywhere(github, "pulls").filter(
        (pull) => pull.headRepository === repository && pull.branch === name,
      ),
    ),
  },
  Commit: {
    ...own("oid"),
    statusCheckRollup,
    message: (source) => logged(source).message.trimEnd(),
    messageHeadline: (source) => source.subject ?? logged(source).subject,
    parents: connection((source) =>
      (source.parents ?? logged(source).parents).map((oid) => commit(source.repository, oid)),
    ),
    committedDate: (source) => logged(source).date,
    history: connection(({ repository, oid }) =>
      repository.git
        .run("rev-list", oid)
        .trim()
        .split("\n")
        .map((each) => commit(repository, each)),
    ),
  },
  BaseRefForcePushedEvent: own("beforeCommit", "afterCommit"),
  Issue: {
    ...own("id", "number", "title", "body", "url", "state", "author", "repository", "createdAt", "updatedAt"),
    viewerDidAuthor: isViewers,
  },
  PullRequest: {
    ...own("id", "number", "title", "body", "url", "state", "author", "repository", "headRepository"),
    ...own("createdAt", "updatedAt", "closedAt", "maintainerCanModify", "locked"),
    assignees: connection(({ assignees }, _, github) => assignees.map((login) => github.actor(login))),
    ...pullStatus,
    ...merging.pull,
    statusCheckRollup: ({ repository, head }) => statusCheckRollup({ repository, oid: head }),
    totalCommentsCount: ({ threads, comments }, _, github) =>
      github.options.countsComments
        ? [...threads.flatMap((thread) => thread.comments), ...comments].filter((each) => each.isVisible)
            .length
        : null,
    fullDatabaseId: ({ databaseNumber }) => String(databaseNumber),
    viewerDidAuthor: isViewers,
    isDraft: ({ draft }) => draft,
    closed: ({ state }) => state !== "OPEN",
    merged: ({ state }) => state === "MERGED",
    headRefName: ({ branch }) => branch,
    headRefOid: ({ head }) => head,
    headRef: ({ headRepository, branch }) => ref(headRepository, branch),
    headRepositoryOwner: ({ headRepository }, _, github) => headRepository && owner(headRepository, github),
    baseRefName: ({ baseBranch }) => baseBranch,
    baseRefOid: ({ base }) => base,
    baseRef: ({ repository, baseBranch }) => ref(repository, baseBranch),
    baseRepository: ({ repository }) => repository,
    isCrossRepository: ({ repository, headRepository }) => repository !== headRepository,
    autoMergeRequest: ({ autoMerge, createdAt }) =>
      autoMerge ? { enabledAt: createdAt, mergeMethod: "MERGE" } : null,
    commits: connection(({ repository, head, base }) =>
      repository.git
        .log(head, base)
        .map(({ oid, subject, parents }) => ({ commit: { ...commit(repository, oid), subject, parents } })),
    ),
    timelineItems: connection(
      (pull, { itemTypes }) => baseEvents(pull).filter(({ kind }) => itemTypes.includes(kind)),
      ["itemTypes"],
    ),
    closingIssuesReferences: connection(({ closes }) => closes),
    reviewThreads: connection(({ threads }) => threads),
    reviews: connection(
      ({ reviews }, { states, author }) =>
        reviews.filter((review) => allows(states, review.state) && allows(author, review.author?.login)),
      ["states", "author"],
    ),
    comments: connection(({ comments }) => comments),
    reviewRequests: connection(({ requested }) =>
      requested.map((requestedReviewer) => ({ requestedReviewer })),
    ),
  },
  AutoMergeRequest: own("enabledAt", "mergeMethod"),
  PullRequestCommit: own("commit"),
  ReviewRequest: own("requestedReviewer"),
  PullRequestReviewThread: {
    ...place,
    ...own("id", "isResolved", "resolvedBy", "repository"),
    pullRequest: ({ pull }) => pull,
    isOutdated: (thread) => thread.place.isOutdated,
    diffSide: ({ side }) => side,
    startDiffSide: ({ originalStartLine, startSide }) => (originalStartLine === null ? null : startSide),
    viewerCanReply: ({ canReply, pull }) => canReply && pull.takesComments,
    viewerCanResolve: ({ canResolve, isResolved, repository }) =>
      canResolve && !isResolved && !repository.archived,
    viewerCanUnresolve: ({ canResolve, isResolved }) => canResolve && isResolved,
    comments: connection(({ comments }) => comments),
  },
  PullRequestReviewComment: {
    ...comment,
    ...ofThread({
      ...place,
      ...own("diffHunk"),
      outdated: (thread) => thread.place.isOutdated,
      originalCommit: (thread) => (thread.hidesCommit ? null : commit(thread.repository, thread.commit)),
      commit: (thread) =>
        thread.hidesCommit
          ? null
          : commit(thread.repository, thread.place.isOutdated ? thread.commit : thread.pull.head),
    }),
    state: ({ isPending }) => (isPending ? "PENDING" : "SUBMITTED"),
    pullRequestReview: ({ review }) => (review.isVisible ? review : null),
    replyTo: (reply) => (reply.thread.comments[0] === reply ? null : reply.thread.comments[0]),
  },
  PullRequestReview: {
    ...comment,
    ...own("state"),
    submittedAt: comment.publishedAt,
    commit: (review) => review.commit && commit(review.repository, review.commit),
    comments: connection((review) =>
      review.pull.threads.flatMap(({ comments }) => comments.filter((each) => each.review === review)),
    ),
  },
  IssueComment: comment,
  ReactionGroup: own("content", "viewerHasReacted"),
};

const paging = own(
  ...[
    "nodes",
    "edges",
    "node",
    "cursor",
    "totalCount",
    "checkRunCountsByState",
    "statusContextCountsByState",
  ],
  ...["pageInfo", "hasNextPage", "hasPreviousPage", "startCursor", "endCursor"],
);

export function fieldResolver(source, args, github, info) {
  const type = info.parentType.name;
  const resolver = (/(Connection|Edge|PageInfo)$/.test(type) ? paging : resolvers[type])?.[info.fieldName];
  if (!resolver) throw unmodelled(`${type}.${info.fieldName}`);
  if (isListed(github.options.refuses, type, info.fieldName)) throw forbidden();
  return resolver(source, args, github, info);
}
