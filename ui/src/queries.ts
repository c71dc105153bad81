// The core's answers, cached. When the core reports a change, the answers that it may affect are fetched again.

import { type Query, QueryClient, queryOptions, useMutation, useQuery } from "@tanstack/react-query";
import { useEffect } from "react";
import { type Answer, call, type Name, onEvent, type Request } from "./core";
import type { Problem, PullKey } from "./generated/wire";
import { afterKeys, afterPaint, sleep } from "./pauses";
import { type KnownInbox, readInbox } from "./pulls";

declare module "@tanstack/react-query" {
  interface Register {
    defaultError: Problem;
  }
}

// The core is local, so being offline must never pause a call.
export const client = new QueryClient({
  defaultOptions: {
    queries: {
      networkMode: "always",
      retry: false,
      staleTime: Infinity,
      gcTime: 60_000,
      refetchOnWindowFocus: false,
    },
    mutations: { networkMode: "always" },
  },
});

/** These may fetch a branch or start git, so nothing waits for them. */
const SLOW: ReadonlySet<unknown> = new Set([
  "item_code",
  "cited_code",
  "browse",
  "fix_conflicts",
  "conflict",
  "proposal",
  "checkout_changes",
  "propose_checks",
  "insights",
  "commit_diff",
  "range_diff",
  "pull_diff",
  "diff_lines",
  "stashed_work",
]);

const renewals = new WeakMap<Query, Promise<void>>();

/** Asks again once the call in hand has answered, so a burst of changes never piles calls on the core. */
function renew(query: Query): Promise<void> {
  const renewal =
    renewals.get(query) ??
    Promise.allSettled([query.promise]).then(async () => {
      renewals.delete(query);
      query.invalidate();
      // A failure stays in the query, for its screen to show.
      if (query.isActive()) await query.fetch(undefined, { cancelRefetch: true }).catch(() => {});
    });
  renewals.set(query, renewal);
  return renewal;
}

/** The pull requests that have changed. `all` is for a change that is not limited to any, such as a setting. */
type Changed = readonly PullKey[] | "all";

/** The pull request that a request names, either itself or in its `DiffSource`. */
function pullOf(request: unknown): PullKey | undefined {
  if (typeof request !== "object" || request === null) return undefined;
  if ("pull" in request && typeof request.pull === "string") return request.pull;
  return Object.values(request).map(pullOf).find(Boolean);
}

/** A query that names no pull request may span them all, as the inbox and the history do. */
function isAffected({ queryKey: [name, request] }: Query, changed: Changed): boolean {
  // A search follows the inbox's readings by itself.
  if (name === "matches") return false;
  const own = pullOf(request);
  if (changed === "all" || own === undefined) return true;
  // An item shows the reason with which the same point was declined elsewhere in its repository.
  const scopeOf = (pull: PullKey): string =>
    (name === "item" ? pull.replace(/#\d+$/, "") : pull).toLowerCase();
  return changed.some((pull) => scopeOf(pull) === scopeOf(own));
}

const affectedBy = (changed: Changed): Query[] =>
  client.getQueryCache().findAll({ predicate: (query) => isAffected(query, changed) });

/** Resolves once the affected queries on the screen are current, apart from the `SLOW` ones. */
export async function refresh(changed: Changed = "all"): Promise<void> {
  const quick: Promise<void>[] = [];
  for (const query of affectedBy(changed)) {
    const renewal = renew(query);
    if (query.isActive() && !SLOW.has(query.queryKey[0])) quick.push(renewal);
  }
  await Promise.all(quick);
}

/** Changes that come within this many milliseconds are renewed together. */
const GATHERING = 80;
/** How long a burst of keys may keep the screen from being renewed. */
const LONGEST_WAIT = 2000;

let due: { changed: Changed; done: Promise<void> } | undefined;

/** Makes one refresh of a burst of changes, once the keys pause. A view that opens meanwhile fetches anew. */
export function refreshSoon(changed: Changed): Promise<void> {
  for (const query of affectedBy(changed)) if (!query.isActive()) query.invalidate();
  due ??= {
    changed: [],
    done: sleep(GATHERING)
      .then(() => afterKeys(LONGEST_WAIT))
      .then(() => {
        const gathered = due?.changed;
        due = undefined;
        return refresh(gathered);
      }),
  };
  due.changed =
    due.changed === "all" || changed === "all" ? "all" : [...new Set([...due.changed, ...changed])];
  return due.done;
}

onEvent((event) => {
  if (event.kind === "synced")
    for (const query of client.getQueryCache().findAll({ queryKey: ["state"] })) void renew(query);
  if (event.kind === "changed") void refreshSoon(event.pull ? [event.pull] : "all");
});

export const INBOX = queryOptions<KnownInbox>({
  queryKey: ["inbox", null],
  queryFn: readInbox,
  // `readInbox` already reuses what has not changed, and comparing 10,000 rows would cost a frame.
  structuralSharing: false,
  gcTime: Infinity,
});

export function queryFor<N extends Name>(name: N, request: Request<N>) {
  return queryOptions<Answer<N>>({ queryKey: [name, request], queryFn: () => call(name, request) });
}

export function useAnswer<N extends Name>(name: N, request: Request<N>) {
  return useQuery(queryFor(name, request));
}

// The core works on these while the page is first drawn.
void client.prefetchQuery(queryFor("state", null));
void client.prefetchQuery(INBOX);

/** A pull request that has not changed keeps its identity from one answer to the next. */
export function useInbox() {
  const query = useQuery(INBOX);
  const isPartial = query.data?.isPartial;
  useEffect(() => {
    if (isPartial) void afterPaint().then(() => client.invalidateQueries(INBOX, { cancelRefetch: false }));
  }, [isPartial]);
  return query;
}

/** Work that changes something. It stays pending until the screen shows the result. */
export function useAction<Input = void, Output = unknown>(work: (input: Input) => Promise<Output>) {
  return useMutation<Output, Problem, Input>({
    mutationFn: work,
    onSettled: (_answer, _problem, input) => {
      const pull = pullOf(input);
      // The core announces whatever else has changed.
      return refresh(pull === undefined ? "all" : [pull]);
    },
  });
}

export function useCommand<N extends Name>(name: N) {
  return useAction((request: Request<N>) => call(name, request));
}

/** Runs jobs one after another, so that the core gets them in the order in which they were asked for. */
export function serialQueue(): <T>(job: () => Promise<T>) => Promise<T> {
  let last: Promise<unknown> = Promise.resolve();
  return (job) => {
    const next = last.then(job, job);
    last = next;
    return next;
  };
}
