// Undoes a test's set-up, last first. Node skips the other `after` hooks once one throws, which would leave servers running.

const pending = new WeakMap();

export function cleanUpAfter(t, step) {
  if (!t) return;
  if (!pending.has(t)) {
    pending.set(t, []);
    t.after(async () => {
      const failures = [];
      for (const each of pending.get(t)) await each().catch((error) => failures.push(error));
      if (failures.length > 0) throw failures[0];
    });
  }
  pending.get(t).unshift(step);
}
