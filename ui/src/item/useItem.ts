// Loads an item and its code.

import { keepPreviousData, queryOptions, useQuery } from "@tanstack/react-query";
import { useEffect, useMemo, useState } from "react";
import { call } from "../core";
import type { OnItem, PullView } from "../generated/wire";
import { KEY_PAUSE } from "../pauses";
import { client, queryFor } from "../queries";

const CONTEXT_LINES = 2;

/** The fix's diff can be long, so the core sends it only when it differs from the one in hand. */
export function codeQuery(at: OnItem, context: number) {
  const request = { ...at, context };
  const { queryKey } = queryFor("item_code", request);
  return queryOptions({
    queryKey,
    async queryFn() {
      const known = client.getQueryData(queryKey)?.fix;
      const code = await call("item_code", { ...request, known_diff: known?.diff_version ?? undefined });
      const isSame = known?.diff_version && known.diff_version === code.fix?.diff_version;
      return isSame && code.fix ? { ...code, fix: { ...code.fix, diff: known.diff } } : code;
    },
  });
}

/** Loads an item's text before the next key can come, and its code once the keys pause. Returns a function that cancels. */
export function prefetchItem(at: OnItem): () => void {
  const timers = [
    setTimeout(() => client.prefetchQuery(queryFor("item", at)), 20),
    setTimeout(() => client.prefetchQuery(codeQuery(at, CONTEXT_LINES)), KEY_PAUSE),
  ];
  return () => timers.forEach(clearTimeout);
}

export type OpenItem = ReturnType<typeof useItem>;

export function useItem(at: OnItem, pull?: PullView) {
  const [context, setContext] = useState(CONTEXT_LINES);
  // While the cursor only passes over an item, its code is not loaded. Neither is its text, if the core is
  // still busy with another item's.
  const [isCoreIdle] = useState(() => client.isFetching({ queryKey: ["item"] }) === 0);
  const [hasRested, setHasRested] = useState(false);
  useEffect(() => {
    const timer = setTimeout(() => setHasRested(true), 60);
    return () => clearTimeout(timer);
  }, []);
  // The id changes only when a follow-up comes, and the previous data keeps the fields mounted meanwhile.
  const query = useQuery({
    ...queryFor("item", at),
    enabled: isCoreIdle || hasRested,
    placeholderData: keepPreviousData,
  });
  const code = useQuery({
    ...codeQuery(at, context),
    enabled: hasRested,
    placeholderData: keepPreviousData,
  });
  // The inbox's row is preferred, because it already shows a decision that the core has not confirmed.
  const row = pull?.items.find(({ id }) => id === at.id) ?? query.data?.row;
  const item = useMemo(() => query.data && row && { ...query.data, row }, [query.data, row]);
  return {
    query,
    row,
    item,
    code,
    context,
    showMore: () => setContext(context * 2 + 10),
  };
}
