// A pull request's verdicts, as the API sums them up.

import { connection } from "./fields.mjs";

const VERDICTS = ["APPROVED", "CHANGES_REQUESTED"];

/** Each reviewer's last review among those that count. */
function latest(pull, counts) {
  const given = pull.reviews.filter((review) => review.isVisible && !review.isPending && counts(review));
  return [...new Map(given.map((review) => [review.author, review])).values()];
}

const verdicts = (pull) =>
  latest(pull, ({ state }) => state !== "COMMENTED").filter(({ state }) => VERDICTS.includes(state));

export function reviewDecision(pull) {
  const given = (verdict) => verdicts(pull).filter(({ state }) => state === verdict).length;
  const required = pull.repository.protections.get(pull.baseBranch)?.approvals || Number(pull.needsReview);
  if (given("CHANGES_REQUESTED") > 0) return "CHANGES_REQUESTED";
  if (given("APPROVED") < required) return "REVIEW_REQUIRED";
  return given("APPROVED") > 0 ? "APPROVED" : null;
}

export const pullStatus = {
  latestReviews: connection((pull) => latest(pull, ({ author }) => author !== pull.author)),
  latestOpinionatedReviews: connection(verdicts),
  reviewDecision,
};
