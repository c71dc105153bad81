// An answer that is too slow to renew with every change.

import { useMutation } from "@tanstack/react-query";
import { useEffect, useState } from "react";
import { type Answer, call } from "../core";
import type { Problem } from "../generated/wire";

type OnDemand<T> = { answer: T | undefined; problem: Problem | null; isAsking: boolean; ask: () => void };

/** Asks when the page opens and whenever `ask` is called. The last answer stays until the next one comes. */
export function useOnDemand<N extends "diagnose" | "disk_use">(name: N): OnDemand<Answer<N>> {
  const [answer, setAnswer] = useState<Answer<N>>();
  const { mutate, error, isPending } = useMutation({
    mutationFn: () => call(name, null),
    onSuccess: (next) => setAnswer(next),
  });
  useEffect(() => mutate(), [mutate]);
  return { answer, problem: error, isAsking: isPending, ask: () => mutate() };
}
