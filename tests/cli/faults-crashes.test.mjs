// Ends the real process before and after every step of the journal, and at every write to the remote.

import assert from "node:assert/strict";
import { test } from "node:test";
import {
  assertPublishedOnce,
  assertResumes,
  decidedRound,
  signing,
  TOGETHER,
  WRITES,
} from "./faults-round.mjs";

test("a crash before or after any durable write is resumed", TOGETHER, async (t) => {
  let next = 0;
  let points = Number.POSITIVE_INFINITY;
  const crashAt = (point) => async (t) => {
    const round = await decidedRound(t, signing);
    const { code, signal, stderr } = await round.home.run(round.run, {
      env: { REDRESS_CRASH_AT: `${point}` },
    });
    if (signal === "SIGABRT") return assertResumes(round);
    points = Math.min(points, point);
    assert.equal(code, 0, stderr);
    await assertPublishedOnce(round);
  };
  const work = async () => {
    while (next < points) await t.test(`point ${next}`, crashAt(next++));
  };
  await Promise.all(Array.from({ length: TOGETHER.concurrency }, work));
  t.diagnostic(`${points} crash points`);
  assert.ok(points >= 4 * WRITES.length, "REDRESS_CRASH_AT needs a debug build");
});

test("a process that is killed at any write is resumed", TOGETHER, async (t) => {
  const moments = {
    "before it is stored": (kill) => ({ kind: "refused", before: kill }),
    "while it is on its way": (kill) => ({ before: kill }),
    "before its answer": (kill) => ({ after: kill }),
  };
  const killedAt = (on, moment) => async (t) => {
    const round = await decidedRound(t, signing);
    const child = round.home.spawn(round.run);
    const fault = round.github.fault({ on, ...moment(() => child.signal("SIGKILL")) });
    assert.equal((await child.done).signal, "SIGKILL");
    assert.equal(fault.hits, 1);
    await assertResumes(round);
  };
  const cases = WRITES.flatMap((on) =>
    Object.entries(moments).map(([when, moment]) => t.test(`${on}, ${when}`, killedAt(on, moment))),
  );
  await Promise.all(cases);
});

test("two runs at once publish once", async (t) => {
  const round = await decidedRound(t, signing);
  await Promise.all([round.home.json(round.run), round.home.json(round.run)]);
  await assertPublishedOnce(round);
});

test("two runs that resume at once publish once", async (t) => {
  const round = await decidedRound(t, signing);
  const child = round.home.spawn(round.run);
  round.github.fault({ on: "Reply", after: () => child.signal("SIGKILL") });
  assert.equal((await child.done).signal, "SIGKILL");
  await Promise.all([round.home.json(round.run), round.home.json(round.run)]);
  await assertPublishedOnce(round);
});
