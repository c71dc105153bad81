// The mutations that the stand-in carries out.

import { byId, own, taking } from "./fields.mjs";
import { forbidden, notFound, Refusal, unmodelled } from "./refusal.mjs";

const MAX_BODY = 65_536;

export function target(github, id, ...types) {
  const node = byId(github, id);
  if (node instanceof Error) throw node;
  if (!types.includes(node.type)) throw notFound(`${types[0]} node with the global id of '${id}'`);
  if (node.repository?.archived) throw forbidden("Repository was archived so is read-only.");
  return node;
}

function requireUnlocked(pull) {
  if (!pull.takesComments)
    throw new Refusal("UNPROCESSABLE", "Unable to create comment because issue is locked.");
}

function reviewable(github, id) {
  const pull = target(github, id, "PullRequest");
  if (pull.repository.permission !== "READ") return pull;
  throw forbidden(`${github.viewer.login} does not have the correct permissions to request reviews`);
}

function checked(body, { mayBeBlank = false } = {}) {
  if (!mayBeBlank && body.trim() === "") throw new Refusal("UNPROCESSABLE", "Body can't be blank");
  if ([...body].length <= MAX_BODY) return body;
  throw new Refusal("UNPROCESSABLE", `Body is too long (maximum is ${MAX_BODY} characters)`);
}

/** `clientMutationId` is echoed and, as on GitHub, prevents no duplicate. */
export function mutation(inputs, perform) {
  return taking(["input"], (_, { input: { clientMutationId, ...input } }, github) => {
    const unknown = Object.keys(input).find((name) => input[name] !== null && !inputs.includes(name));
    if (unknown) throw unmodelled(`the input ${unknown}`);
    return { clientMutationId, ...perform(input, github) };
  });
}

export const mutations = {
  Mutation: {
    addPullRequestReviewThreadReply: mutation(["pullRequestReviewThreadId", "body"], (input, github) => {
      const thread = target(github, input.pullRequestReviewThreadId, "PullRequestReviewThread");
      if (!thread.canReply) throw forbidden();
      requireUnlocked(thread.pull);
      // The viewer's pending review swallows the reply, although it was not named.
      const review = thread.pull.pendingReview;
      return { comment: thread.reply({ author: github.viewer, body: checked(input.body), review }) };
    }),

    addComment: mutation(["subjectId", "body"], (input, github) => {
      const subject = target(github, input.subjectId, "PullRequest");
      requireUnlocked(subject);
      return {
        subject,
        commentEdge: { node: subject.comment({ author: github.viewer, body: checked(input.body) }) },
      };
    }),

    resolveReviewThread: mutation(["threadId"], (input, github) => {
      const thread = target(github, input.threadId, "PullRequestReviewThread");
      if (!thread.canResolve) throw forbidden();
      if (!thread.isResolved) thread.resolve(github.viewer);
      return { thread };
    }),

    addReaction: mutation(["subjectId", "content"], ({ subjectId, content }, github) => {
      const comment = target(
        github,
        subjectId,
        "IssueComment",
        "PullRequestReview",
        "PullRequestReviewComment",
      );
      requireUnlocked(comment.pull);
      if (!comment.reactions.includes(content)) comment.reactions.push(content);
      return { reaction: { content } };
    }),

    createIssue: mutation(["repositoryId", "title", "body"], (input, github) => {
      const repository = target(github, input.repositoryId, "Repository");
      if (!repository.hasIssues) throw forbidden("Issues has been disabled in this repository.");
      if (input.title.trim() === "") throw new Refusal("UNPROCESSABLE", "Title can't be blank");
      if ([...input.title].length > 256) {
        throw new Refusal("UNPROCESSABLE", "Title is too long (maximum is 256 characters)");
      }
      return {
        issue: repository.issue({
          title: input.title,
          body: checked(input.body ?? "", { mayBeBlank: true }),
        }),
      };
    }),

    requestReviews: mutation(["pullRequestId", "userIds", "botIds", "union"], (input, github) => {
      const pull = reviewable(github, input.pullRequestId);
      const users = (input.userIds ?? []).map((id) => target(github, id, "User"));
      const bots = (input.botIds ?? []).map((id) => target(github, id, "Bot"));
      if (users.includes(pull.author)) {
        throw new Refusal("UNPROCESSABLE", "Review cannot be requested from pull request author.");
      }
      pull.requested = [...new Set([...(input.union ? pull.requested : []), ...users, ...bots])];
      return { pullRequest: pull };
    }),

    requestCopilotCodeReview: mutation(["pullRequestId"], (input, github) => {
      const pull = reviewable(github, input.pullRequestId);
      const copilot = github.actor("copilot-pull-request-reviewer[bot]");
      const failureReason = pull.requested.includes(copilot) ? "REQUEST_CONFLICT" : pull.copilotRefusal;
      if (!failureReason) pull.requested.push(copilot);
      return { success: !failureReason, failureReason };
    }),
  },
  AddPullRequestReviewThreadReplyPayload: own("clientMutationId", "comment"),
  AddCommentPayload: own("clientMutationId", "commentEdge", "subject"),
  ResolveReviewThreadPayload: own("clientMutationId", "thread"),
  AddReactionPayload: own("clientMutationId", "reaction"),
  Reaction: own("content"),
  CreateIssuePayload: own("clientMutationId", "issue"),
  RequestCopilotCodeReviewPayload: own("clientMutationId", "success", "failureReason"),
  RequestReviewsPayload: own("clientMutationId", "pullRequest"),
};
