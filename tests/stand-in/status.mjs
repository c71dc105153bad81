// A pull request's verdicts, as the API sums them up.

import { connection, own } from "./fields.mjs";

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
