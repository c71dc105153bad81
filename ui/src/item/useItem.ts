// Loads an item and its code.

import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { useEffect, useState } from "react";
import type { OnItem } from "../generated/wire";
import { ask, client } from "../queries";

const CONTEXT = 2;

/** Its text comes before the quickest next key, and its code once the cursor rests. Returns the way to stop. */
export function prefetchItem(at: OnItem): () => void {
  const timers = [
    setTimeout(() => client.prefetchQuery(ask("item", at)), 20),
    setTimeout(() => client.prefetchQuery(ask("item_code", { ...at, context: CONTEXT })), 150),
  ];
  return () => timers.forEach(clearTimeout);
}

export function useItem(at: OnItem) {
  const [context, setContext] = useState(CONTEXT);
  // An item that the cursor only passes over asks for no code, and for nothing while the core is behind.
  const [isCalm] = useState(() => client.isFetching({ queryKey: ["item"] }) === 0);
  const [hasRested, setHasRested] = useState(false);
  useEffect(() => {
    const timer = setTimeout(() => setHasRested(true), 60);
    return () => clearTimeout(timer);
  }, []);
  return {
    // The id changes only when a follow-up comes, and the fields must stay as they are meanwhile.
    item: useQuery({ ...ask("item", at), enabled: isCalm || hasRested, placeholderData: keepPreviousData }),
    code: useQuery({
      ...ask("item_code", { ...at, context }),
      enabled: hasRested,
      placeholderData: keepPreviousData,
    }),
    showMore: () => setContext(context * 2 + 10),
  };
}
