// Searches the text of the inbox's items, which only the core holds.

import { keepPreviousData, queryOptions, useQuery } from "@tanstack/react-query";
import { call } from "./core";
import type { ItemId, Problem, PullKey } from "./generated/wire";
import { client, INBOX, queryFor } from "./queries";

export type Matches = ReadonlyMap<PullKey, ReadonlySet<ItemId>>;

const hasWords = (text: string): boolean => text.trim() !== "";

/** The core searches the inbox as it was last read, so each reading of it needs a search of its own. */
function searchQuery(text: string, inboxReadAt: number | undefined) {
  return queryOptions<Matches | null>({
    queryKey: ["matches", text, inboxReadAt],
    queryFn: async () =>
      hasWords(text)
        ? new Map((await call("matches", { text })).map(({ pull, ids }) => [pull, new Set(ids)]))
        : null,
    // An empty field has an answer too, or the next search would first show the matches of the last one.
    initialData: hasWords(text) ? undefined : null,
    gcTime: 5000,
  });
}

/** Has the core read the items' texts, which the first keystroke would otherwise wait for. */
export const prepareSearch = (): Promise<void> => client.prefetchQuery(queryFor("matches", { text: "" }));

/** Resolves once `useSearch` has the answer at hand. It never fails, because `useSearch` reports that. */
export const prefetchSearch = (text: string): Promise<void> =>
  client.prefetchQuery(searchQuery(text, client.getQueryState(INBOX.queryKey)?.dataUpdatedAt));

type Search = {
  /** The items that hold every word. Absent if there are no words. */
  found: Matches | undefined;
  /** The core has not answered yet, so `found` is from an earlier search. */
  isSearching: boolean;
  error: Problem | null;
};

export function useSearch(text: string): Search {
  const inbox = useQuery(INBOX);
  const { data, error, isPlaceholderData, isPending } = useQuery({
    ...searchQuery(text, hasWords(text) ? inbox.dataUpdatedAt : undefined),
    placeholderData: keepPreviousData,
  });
  return { found: data ?? undefined, isSearching: isPlaceholderData || isPending, error };
}
