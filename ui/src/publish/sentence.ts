// Says exactly what publishing would do.

import type { RoundView } from "../generated/wire";
import { count, isLocal } from "../words";

export function publishActions({ pull, counts, is_rewrite, update, base_branch }: RoundView): string[] {
  const actions = [
    counts.base_changes > 0 && `change the base to ${base_branch}`,
    update?.held === null &&
      `${update.method === "rebase" ? "rebase onto" : "merge in"} ${update.base_branch}`,
    (counts.commits > 0 || is_rewrite) &&
      (isLocal(pull)
        ? "update the branch"
        : `${is_rewrite ? "force-push" : "push"} ${count(counts.commits, "commit")}`),
    counts.restacks > 0 && `restack ${count(counts.restacks, "pull request")}`,
    counts.issues > 0 && `file ${count(counts.issues, "issue")}`,
    counts.replies > 0 && `post ${count(counts.replies, "reply", "replies")}`,
    counts.thumbs_up > 0 && `add ${counts.thumbs_up} thumbs-up`,
    counts.resolves > 0 && `resolve ${count(counts.resolves, "thread")}`,
    counts.reruns > 0 && `re-run ${count(counts.reruns, "check")}`,
    counts.review_requests > 0 && `re-request ${count(counts.review_requests, "review")}`,
  ].filter((action) => action !== false);
  return actions.length === 0 && counts.items > 0 ? [`mark ${count(counts.items, "item")} as done`] : actions;
}
