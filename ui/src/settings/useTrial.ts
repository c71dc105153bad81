// What the core says about a value while it is being typed.

import { useEffect, useState } from "react";
import { asProblem, call } from "../core";
import type { Problem, SettingTrial } from "../generated/wire";

/** A pause in typing, so that half a value is not called wrong at every key. */
const PAUSE = 300;

type Verdict = Partial<SettingTrial> & { problem?: Problem };

/** The verdict is empty for a null `value`, and until the core has answered for this very value. */
export function useTrial(repo: string | null, key: string, value: string | null): Verdict {
  const [last, setLast] = useState<{ value: string; verdict: Verdict }>();
  useEffect(() => {
    if (value === null) return;
    let isCurrent = true;
    const timer = setTimeout(async () => {
      const verdict = await call("try_setting", { repo, key, value }).catch((error) => ({
        problem: asProblem(error),
      }));
      if (isCurrent) setLast({ value, verdict });
    }, PAUSE);
    return () => {
      isCurrent = false;
      clearTimeout(timer);
    };
  }, [repo, key, value]);
  return last?.value === value ? last.verdict : {};
}
