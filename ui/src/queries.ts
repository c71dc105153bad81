// The core's answers, cached and renewed whenever it says that something changed.

import {
  keepPreviousData,
  type Query,
  QueryClient,
  queryOptions,
  useMutation,
  useQuery,
} from "@tanstack/react-query";
import { useEffect } from "react";
import { type Answer, call, type Name, onEvent, type Request } from "./core";
import type { ItemId, Problem, PullKey } from "./generated/wire";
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
  "propose_checks",
  "insights",
  "commit_diff",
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

/** Resolves once the quick views on screen are current. */
export async function refresh(): Promise<void> {
  const quick: Promise<void>[] = [];
  for (const query of client.getQueryCache().getAll()) {
    const renewal = renew(query);
    if (query.isActive() && !SLOW.has(query.queryKey[0])) quick.push(renewal);
  }
  await Promise.all(quick);
}

/** Keys that follow each other sooner than this are one burst, in milliseconds. */
const PAUSE = 300;
/** How long a burst may keep the screen from being renewed. */
const LONGEST_WAIT = 2000;

let lastKeyAt = -Infinity;
window.addEventListener(
  "keydown",
  () => {
    lastKeyAt = performance.now();
  },
  true,
);

async function keysPause(): Promise<void> {
  const deadline = performance.now() + LONGEST_WAIT;
  do await new Promise((resolve) => setTimeout(resolve, 80));
  while (performance.now() < Math.min(lastKeyAt + PAUSE, deadline));
}

let dueRefresh: Promise<void> | undefined;

/** One refresh for a burst of changes, which waits for the keys. A view that opens meanwhile asks anew. */
export function refreshSoon(): Promise<void> {
  for (const query of client.getQueryCache().findAll({ type: "inactive" })) query.invalidate();
  dueRefresh ??= keysPause().then(() => {
    dueRefresh = undefined;
    return refresh();
  });
  return dueRefresh;
}

onEvent((event) => {
  if (event.kind === "synced")
    for (const query of client.getQueryCache().findAll({ queryKey: ["state"] })) void renew(query);
  if (event.kind === "changed") void refreshSoon();
});

const INBOX = queryOptions<KnownInbox>({
  queryKey: ["inbox", null],
  queryFn: readInbox,
  // It keeps what has not changed by itself, and comparing 10,000 rows would cost a frame.
  structuralSharing: false,
  gcTime: Infinity,
});

export function ask<N extends Name>(name: N, request: Request<N>) {
  if (name === "inbox") return INBOX as unknown as never;
  return queryOptions<Answer<N>>({ queryKey: [name, request], queryFn: () => call(name, request) });
}

export function useAnswer<N extends Name>(name: N, request: Request<N>) {
  return useQuery(ask(name, request));
}

// The core works on these while the page is first drawn.
void client.prefetchQuery(ask("state", null));
void client.prefetchQuery(INBOX);

/** A pull request that has not changed keeps its identity from one answer to the next. */
export function useInbox() {
  const query = useQuery(INBOX);
  const isPartial = query.data?.isPartial;
  useEffect(() => {
    if (isPartial) afterPaint(() => void client.invalidateQueries(INBOX, { cancelRefetch: false }));
  }, [isPartial]);
  return query;
}

function afterPaint(work: () => void): void {
  // A hidden window paints nothing.
  if (document.hidden) work();
  else requestAnimationFrame(() => setTimeout(work));
}

export type Matches = ReadonlyMap<PullKey, ReadonlySet<ItemId>>;

/** The items that hold every word. With no words, `found` is undefined. */
export function useSearch(text: string): { found: Matches | undefined; error: Problem | null } {
  const isSearching = text.trim() !== "";
  const { data, error } = useQuery({
    queryKey: ["matches", text],
    queryFn: async (): Promise<Matches> =>
      new Map((await call("matches", { text })).map(({ pull, ids }) => [pull, new Set(ids)])),
    enabled: isSearching,
    placeholderData: keepPreviousData,
    gcTime: 5000,
  });
  return { found: isSearching ? data : undefined, error };
}

/** Work that changes something. It stays pending until the screen shows the result. */
export function useAction<Input = void, Output = unknown>(work: (input: Input) => Promise<Output>) {
  return useMutation<Output, Problem, Input>({ mutationFn: work, onSettled: refresh });
}

export function useCommand<N extends Name>(name: N) {
  return useAction((request: Request<N>) => call(name, request));
}

/** Runs jobs one after another, so that the core gets them in the order in which they were asked for. */
export function inOrder(): <T>(job: () => Promise<T>) => Promise<T> {
  let last: Promise<unknown> = Promise.resolve();
  return (job) => {
    const next = last.then(job, job);
    last = next;
    return next;
  };
}
