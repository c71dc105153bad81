// What no check has passed is never shown or published as if one had.

import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { scriptAgent } from "../rig/index.mjs";
import { writeIn } from "./conflicts.mjs";
import {
  assertFixed,
  assertNothingSent,
  atTerminal,
  lines,
  scene,
  suggestion,
  test,
  topic,
} from "./scene.mjs";

const OLD_FAILURE = "echo 'lint: an old error'; false";
const reasons = ({ left_out }) => left_out.map(({ held }) => held.reason);

topic("untested fixes", () => {
  for (const [name, check] of [
    ["an old lint failure", `(${OLD_FAILURE}) && ! grep broken cart.txt`],
    [
      "a new error before 1.5 MB of output",
      `grep broken cart.txt; node -e "process.stdout.write('progress ok\\n'.repeat(130000))"; ${OLD_FAILURE}`,
    ],
  ]) {
    test(`${name} holds the fix back`, async (t) => {
      const { github, implement, set, publish } = await scene(t, { home: { tools: ["node"] } });
      await set("check", check);
      await implement("cart.txt", 2, "error: broken 2");
      const { round } = await publish(1);
      assert.deepEqual(reasons(round), ["check_failed"]);
      assert.match(round.left_out[0].held.problem.cause, /without this fix too, so nothing was checked/);
      assertNothingSent(github);
    });
  }

  test("one --anyway releases the round, with a fix that builds on another, and no later fix", async (t) => {
    const { pull, home, implement, set, publish, preview } = await scene(t);
    await set("check", OLD_FAILURE);
    const first = await implement("cart.txt", 2, "basket 2");
    const second = pull.thread({ path: "cart.txt", line: 9, body: "Say which basket it is." });
    const { path } = await home.json(["fix", pull.key, second.itemId, "--open"]);
    writeIn(path, "cart.txt", lines("cart", { 2: "the red basket 2" }));
    await home.json(["fix", pull.key, second.itemId, "--take"]);
    assert.deepEqual(reasons(await preview(1)), ["check_failed", "check_failed"]);

    const { round } = await home.json(["run", "--anyway", pull.key, "--yes"]);
    assert.deepEqual(
      round.commits.map(({ check }) => check),
      ["inconclusive", "inconclusive"],
    );
    for (const thread of [first, second]) assertFixed(pull, thread);

    const later = await implement("till.txt", 2, "register 2");
    await publish(1);
    assert.deepEqual([pull.text("till.txt"), later.replies], [lines("till"), []]);
  });

  test("a terminal asks once for the round, and the answer lapses with a fix that changes", async (t) => {
    const { pull, home, implement, set, publish } = await scene(t);
    await set("check", OLD_FAILURE);
    const kept = await implement("cart.txt", 2, "basket 2");
    const changed = await implement("till.txt", 2, "register 2");
    const { stdout } = await atTerminal(home, ["run", pull.key], "y\nn\n");
    assert.match(stdout, /basket 2.*register 2.*Publish these 2 fixes anyway\?.*Not tested.*Publish this\?/s);

    const { path } = await home.json(["fix", pull.key, changed.itemId, "--open"]);
    writeIn(path, "till.txt", lines("till", { 2: "something else" }));
    await home.json(["fix", pull.key, changed.itemId, "--take"]);
    await publish(1);
    assertFixed(pull, kept);
    assert.deepEqual([pull.text("till.txt"), changed.replies], [lines("till"), []]);
  });

  test("the agent is not sent to mend a failure that was there before its fix", async (t) => {
    const { pull, home, decide, set, publish } = await scene(t);
    const write = { "cart.txt": lines("cart", { 2: "basket 2" }) };
    const agent = scriptAgent(home, [{ steps: [{ write }, { json: { summary: "Renamed." } }] }]);
    await agent.switchOn("acme/app");
    await set("trust_code", "true");
    await set("check", OLD_FAILURE);
    await decide(pull.thread({ path: "cart.txt", line: 2, body: "Call it a basket." }), "implement");
    assert.deepEqual(reasons((await publish(1)).round), ["check_failed"]);
    assert.ok(!agent.prompts.some((prompt) => prompt.includes("an old error")));
  });

  test("with no check set, the preview and the log say not tested", async (t) => {
    const { pull, home, implement, publish } = await scene(t);
    await implement("cart.txt", 2, "basket 2");
    const { stdout } = await atTerminal(home, ["run", pull.key], "n\n");
    assert.match(stdout, /○ Not tested: .*Apply a suggestion.*Not tested: no check is set\./s);
    assert.doesNotMatch(stdout, /✓ .*Apply a suggestion/);
    await implement("till.txt", 2, "register 2");
    const { run } = await publish();
    assert.deepEqual(
      run.log.filter(({ phase }) => phase === "fix").map(({ state }) => state),
      ["untested", "untested"],
    );
  });

  test("a suggestion that merely applies is not judged, also in an older analysis file", async (t) => {
    const { pull, home, keys } = await scene(t);
    const thread = pull.thread({ path: "cart.txt", line: 2, body: suggestion("basket 2") });
    const { code, stdout, stderr } = await home.run(["analyze", pull.key]);
    assert.equal(code, 0, stderr);
    assert.match(stdout, /applies, not judged/);
    assert.equal(keys(thread).confidence, "low");

    const { path, text } = home.analysis(pull, thread.itemId);
    const evidence = [{ path: "cart.txt", line: 2, quote: "cart 2", note: "The change replaces this line." }];
    writeFileSync(
      path,
      text.replace(/^confidence: .*$/m, `confidence: medium\nredress_evidence: ${JSON.stringify(evidence)}`),
    );
    const { detail, source } = await home.json(["show", pull.key, thread.itemId]);
    assert.deepEqual(
      [detail.row.advice, detail.analysis.confidence, source.evidence],
      ["applies", "low", []],
    );
    for (const args of [
      ["show", pull.key, thread.itemId],
      ["list", pull.key],
    ])
      assert.match((await home.run(args)).stdout, /applies, not judged/);
  });
});
