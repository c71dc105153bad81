// Makes each request of a run fail in each way. The list of requests comes from a run that met no fault.

import assert from "node:assert/strict";
import { test } from "node:test";
import {
  assertPublishedOnce,
  assertResumes,
  decidedRound,
  nameOf,
  TOGETHER,
  WRITES,
} from "./faults-round.mjs";

const KINDS = ["refused", "stored-then-502", "stored-then-dropped", "secondary-limit"];

async function requestsOfARun(t) {
  const round = await decidedRound(t);
  const before = round.github.requests.length;
  await round.home.json(round.run);
  await assertPublishedOnce(round);
  return round.github.requests.slice(before).map(nameOf);
}

test("any request can fail in any way", TOGETHER, async (t) => {
  const names = await requestsOfARun(t);
  t.diagnostic(`${names.length} requests: ${names.join(" ")}`);
  for (const name of [...WRITES, "fetch"]) assert.ok(names.includes(name), name);

  const failing = (index, kind) => async (t) => {
    const round = await decidedRound(t);
    const fault = round.github.fault({ on: () => true, skip: index, kind });
    const { code, stderr } = await round.home.run(round.run);
    assert.equal(fault.hits, 1);
    assert.equal(nameOf(round.github.requests.find((request) => request.fault)), names[index]);
    assert.ok(code === 0 || code === 1, stderr);
    // Success must mean that everything went out.
    await (code === 0 ? assertPublishedOnce(round) : assertResumes(round));
  };
  const cases = names.flatMap((name, index) =>
    KINDS.map((kind) => t.test(`request ${index}, ${name}: ${kind}`, failing(index, kind))),
  );
  await Promise.all(cases);
});

test("a write whose answer is lost as the network goes down is settled later", TOGETHER, async (t) => {
  const cutOff = (on) => async (t) => {
    const round = await decidedRound(t);
    let outage;
    const after = () => {
      outage = round.github.fault({ on: () => true, kind: "refused", times: Number.POSITIVE_INFINITY });
    };
    round.github.fault({ on, kind: "stored-then-dropped", after });
    await round.home.json(round.run, { code: 1 });
    outage.clear();
    await assertResumes(round);
  };
  await Promise.all(WRITES.map((on) => t.test(on, cutOff(on))));
});
