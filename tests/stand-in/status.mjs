// A pull request's checks and verdicts, as the API sums them up.

import { connection, own } from "./fields.mjs";
import { forbidden } from "./refusal.mjs";

const VERDICTS = ["APPROVED", "CHANGES_REQUESTED"];

/** Each reviewer's last review among those that count. */
function latest(pull, counts) {
  const given = pull.reviews.filter((review) => review.isVisible && !review.isPending && counts(review));
  return [...new Map(given.map((review) => [review.author, review])).values()];
}

const verdicts = (pull) =>
  latest(pull, ({ state }) => state !== "COMMENTED").filter(({ state }) => VERDICTS.includes(state));

export const pullStatus = {
  ...own("mergeable"),
  latestReviews: connection((pull) => latest(pull, ({ author }) => author !== pull.author)),
  latestOpinionatedReviews: connection(verdicts),
  reviewDecision: (pull) =>
    VERDICTS.findLast((verdict) => verdicts(pull).some(({ state }) => state === verdict)) ??
    (pull.needsReview ? "REVIEW_REQUIRED" : null),
};

export function statusCheckRollup({ repository, oid }) {
  const checks = repository.pulls.flatMap((pull) => pull.checks).filter((check) => check.commit === oid);
  if (checks.length === 0) return null;
  const state = ["FAILURE", "PENDING"].find((each) => checks.some((check) => check.state === each));
  return { id: `SCR_${oid}`, repository, checks, state: state ?? "SUCCESS" };
}

export const checkTypes = {
  StatusCheckRollup: {
    ...own("state"),
    contexts: connection(({ repository, checks }) =>
      checks.map((check) => (repository.hidesChecks && check.type === "CheckRun" ? forbidden() : check)),
    ),
  },
  CheckRun: {
    ...own("name"),
    conclusion: ({ state }) => (state === "PENDING" ? null : state),
    detailsUrl: ({ url }) => url,
  },
  StatusContext: { ...own("state"), context: ({ name }) => name, targetUrl: ({ url }) => url },
};
