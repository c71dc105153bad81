// The repository's `setup` and `check` commands.

import assert from "node:assert/strict";
import { assertFixed, assertNothingSent, lines, scene, test, topic } from "./scene.mjs";

topic("checks", () => {
  test("a failing fix is held back while the rest goes on, and --anyway sends it", async (t) => {
    const { pull, implement, set, publish } = await scene(t);
    await set("check", "! grep broken cart.txt");
    const bad = await implement("cart.txt", 2, "broken 2");
    const good = await implement("till.txt", 2, "register 2");
    const { status, round } = await publish(1);
    assert.equal(status, "partial");
    assert.deepEqual(
      round.left_out.map(({ id, held }) => [id, held.reason]),
      [[bad.itemId, "check_failed"]],
    );
    assert.ok(round.left_out[0].held.output.includes("broken 2"));
    assertFixed(pull, good);
    assert.deepEqual([pull.text("cart.txt"), bad.replies], [lines("cart"), []]);

    await publish(0, "--anyway", bad.itemId);
    assertFixed(pull, bad);
    assert.equal(pull.text("cart.txt"), lines("cart", { 2: "broken 2" }));
  });

  test("a check is proposed from the repository, and not set", async (t) => {
    const files = { "Cargo.toml": '[package]\nname = "app"\n' };
    const { home, sync } = await scene(t, { repository: { files } });
    const config = (...args) => home.json(["config", "--repo", "acme/app", ...args]);
    await sync();
    assert.match((await config("propose-checks")).proposal.check, /^cargo /);
    assert.equal((await config("get", "check")).value, null);
  });

  for (const [key, line] of [
    ["setup", "exit 1"],
    ["check", "no-such-program"],
  ]) {
    test(`a ${key} of "${line}" checks nothing, so the fix is held back`, async (t) => {
      const { github, implement, set, publish } = await scene(t);
      await set("check", "true");
      await set(key, line);
      await implement("cart.txt", 2, "basket 2");
      assert.match((await publish(1)).round.left_out[0].held.problem.cause, /nothing was checked/);
      assertNothingSent(github);
    });
  }

  test("publishing one fix anyway does not release another that fails", async (t) => {
    const { pull, implement, set, publish } = await scene(t);
    await set("check", "! grep -q BAD cart.txt till.txt");
    const forced = await implement("cart.txt", 2, "BAD");
    const other = await implement("till.txt", 2, "BAD");
    await publish(1, "--anyway", forced.itemId);
    assertFixed(pull, forced);
    assert.deepEqual([pull.text("till.txt"), other.replies], [lines("till"), []]);
  });

  test("fixes that pass only together go out together", async (t) => {
    const { pull, implement, set, publish } = await scene(t);
    await set("check", 'test "$(grep -c new cart.txt)" = "$(grep -c new till.txt)"');
    const halves = [await implement("cart.txt", 2, "new"), await implement("till.txt", 2, "new")];
    const { round } = await publish();
    assert.deepEqual(
      round.commits.map(({ check }) => check),
      ["passed", "passed"],
    );
    for (const half of halves) assertFixed(pull, half);
  });

  test("setup runs first, its output streams, and neither command gets a token", async (t) => {
    const { github, pull, home, implement, set } = await scene(t);
    const seen = home.path("seen");
    home.env.PACKAGES_LOGIN = `me:${github.token}`;
    await set("setup", `env >> ${seen}; touch ${home.path("ready")}`);
    await set("check", `env >> ${seen}; test -f ${home.path("ready")} && sed -n 2p cart.txt`);
    await implement("cart.txt", 2, "basket 2");
    const { stdout, stderr } = await home.run(["run", pull.key, "--dry-run", "--json"]);
    assert.equal(JSON.parse(stdout).round.commits[0].check, "passed");
    assert.match(stderr, /basket 2/);
    assert.match(home.read("seen"), /^HOME=/m);
    assert.ok(!home.read("seen").includes(github.token));
  });

  test("a check that outlasts its limit holds the fix back", async (t) => {
    const { github, implement, set, publish } = await scene(t);
    await set("check", "if grep -q basket cart.txt; then sleep 600; fi");
    await set("check_seconds", "2");
    await implement("cart.txt", 2, "basket 2");
    assert.equal((await publish(1)).round.left_out[0].held.reason, "check_failed");
    assertNothingSent(github);
  });
});
