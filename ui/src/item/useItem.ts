// Loads an item and its code.

import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { useEffect, useState } from "react";
import type { OnItem } from "../generated/wire";
import { ask, client, useAnswer } from "../queries";

const CONTEXT = 2;

export function prefetchItem(at: OnItem): void {
  void client.prefetchQuery(ask("item", at));
  void client.prefetchQuery(ask("item_code", { ...at, context: CONTEXT }));
}

export function useItem(at: OnItem) {
  const [context, setContext] = useState(CONTEXT);
  // Code can be slow to fetch, so an item that the cursor only passes over does not ask for it.
  const [hasRested, setHasRested] = useState(false);
  useEffect(() => {
    const timer = setTimeout(() => setHasRested(true), 60);
    return () => clearTimeout(timer);
  }, []);
  return {
    item: useAnswer("item", at),
    code: useQuery({
      ...ask("item_code", { ...at, context }),
      enabled: hasRested,
      placeholderData: keepPreviousData,
    }),
    showMore: () => setContext(context * 2 + 10),
  };
}
