// The core's answers, cached and renewed whenever it says that something changed.

import {
  keepPreviousData,
  type Query,
  QueryClient,
  queryOptions,
  useMutation,
  useQuery,
} from "@tanstack/react-query";
import { type Answer, call, type Name, onEvent, type Request } from "./core";
import type { ItemId, Problem, PullKey, PullView } from "./generated/wire";

declare module "@tanstack/react-query" {
  interface Register {
    defaultError: Problem;
  }
}

// The core is local, so being offline must never pause a call.
export const client = new QueryClient({
  defaultOptions: {
    queries: { networkMode: "always", retry: false, staleTime: Infinity, refetchOnWindowFocus: false },
    mutations: { networkMode: "always" },
  },
});

/** These may fetch a branch, so nothing waits for them. */
const SLOW: ReadonlySet<unknown> = new Set<Name>(["item_code", "cited_code", "browse", "propose_checks"]);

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

let isRefreshDue = false;
onEvent((event) => {
  if (event.kind !== "changed" || isRefreshDue) return;
  isRefreshDue = true;
  setTimeout(() => {
    isRefreshDue = false;
    void refresh();
  }, 80);
});

export function ask<N extends Name>(name: N, request: Request<N>) {
  return queryOptions<Answer<N>>({ queryKey: [name, request], queryFn: () => call(name, request) });
}

export function useAnswer<N extends Name>(name: N, request: Request<N>) {
  return useQuery(ask(name, request));
}

export type KnownInbox = { pulls: PullView[]; isPartial?: boolean };

/** A pull request that has not changed keeps its identity from one answer to the next. */
export function useInbox() {
  return useQuery<KnownInbox>({ queryKey: ["inbox", null], queryFn: () => call("inbox", null) });
}

export type Matches = ReadonlyMap<PullKey, ReadonlySet<ItemId>>;

/** The items that hold every word. With no words, `found` is undefined. */
export function useSearch(text: string): { found: Matches | undefined; error: Problem | null } {
  const isSearching = text.trim() !== "";
  const { data, error } = useQuery({
    queryKey: ["matches", text],
    queryFn: async (): Promise<Matches> => {
      const found = new Map<PullKey, Set<ItemId>>();
      for (const { pull, id } of await call("search", { text }))
        found.set(pull, (found.get(pull) ?? new Set()).add(id));
      return found;
    },
    enabled: isSearching,
    placeholderData: keepPreviousData,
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
