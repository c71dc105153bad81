// The hour's GraphQL points, and the answers that GitHub gives when a limit is met.

import { json } from "./answers.mjs";

const seconds = () => Math.floor(Date.now() / 1000);

export class Budget {
  used = 0;
  reset = seconds() + 3600;

  /** A null limit is an Enterprise Server with limits off, which sends no headers. */
  constructor(limit) {
    this.limit = limit;
  }

  get remaining() {
    return Math.max(0, this.limit - this.used);
  }

  /** Takes the points, or says that the budget is spent. */
  spend(points) {
    if (seconds() >= this.reset) Object.assign(this, { used: 0, reset: seconds() + 3600 });
    if (this.limit !== null && this.remaining === 0) return false;
    this.used += points;
    return true;
  }

  headers({ remaining = this.remaining, reset = this.reset } = {}) {
    if (this.limit === null) return {};
    return {
      "x-ratelimit-limit": this.limit,
      "x-ratelimit-remaining": remaining,
      "x-ratelimit-used": this.limit - remaining,
      "x-ratelimit-reset": reset,
      "x-ratelimit-resource": "graphql",
    };
  }

  /** The `rateLimit` field for this request. */
  field({ points, nodes }) {
    const { limit, used, remaining } = this;
    const resetAt = new Date(this.reset * 1000).toISOString();
    return limit === null ? null : { limit, used, remaining, resetAt, cost: points, nodeCount: nodes };
  }

  /** A spent budget is HTTP 200. The newer spelling has no `data` key and may claim that points remain. */
  spent({ spelling = "RATE_LIMITED", resetIn } = {}) {
    const message = "API rate limit already exceeded for user ID 1000.";
    const reset = resetIn === undefined ? this.reset : seconds() + resetIn;
    return spelling === "RATE_LIMIT"
      ? json(
          200,
          { errors: [{ type: spelling, code: "graphql_rate_limit", message }] },
          this.headers({ reset }),
        )
      : json(
          200,
          { data: null, errors: [{ type: spelling, message }] },
          this.headers({ remaining: 0, reset }),
        );
  }
}

/** `retryAfter: null` leaves the header out. */
export function secondaryLimit({ status = 403, retryAfter = 1 } = {}) {
  const message = "You have exceeded a secondary rate limit. Please wait a few minutes before you try again.";
  const headers = retryAfter === null ? {} : { "retry-after": retryAfter };
  return json(status, status === 200 ? { errors: [{ message }] } : { message }, headers);
}
