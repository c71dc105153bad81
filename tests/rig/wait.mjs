// Waits for a condition, so that no test sleeps for a guessed time.

import { setTimeout as sleep } from "node:timers/promises";

/** Returns the first truthy value of `probe`. A probe that throws is tried again, and its last error is reported. */
export async function waitFor(probe, what = String(probe), { timeout = 30_000 } = {}) {
  const deadline = Date.now() + timeout;
  for (;;) {
    let cause;
    try {
      const value = await probe();
      if (value) return value;
    } catch (error) {
      cause = error;
    }
    if (Date.now() > deadline)
      throw new Error(`Gave up waiting for ${what}${cause ? `: ${cause.message}` : ""}`, { cause });
    await sleep(50);
  }
}
