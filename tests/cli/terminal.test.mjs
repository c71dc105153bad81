// Questions at a terminal, and Ctrl-C.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { waitFor } from "../rig/index.mjs";
import { assertFixed, assertNothingSent, atTerminal, lines, scene, test, topic } from "./scene.mjs";

function isAlive(pid) {
  try {
    return !/\) Z /.test(readFileSync(`/proc/${pid}/stat`, "utf8"));
  } catch {
    return false;
  }
}

topic("at a terminal", () => {
  test("only a yes publishes", async (t) => {
    const { github, pull, home, implement } = await scene(t);
    const thread = await implement("cart.txt", 2, "basket 2");
    const refused = await atTerminal(home, ["run", pull.key], "\n");
    assert.equal(refused.code, 1);
    assert.match(refused.stdout, /\+basket 2.*Publish this\?/s);
    assertNothingSent(github);
    assert.equal((await atTerminal(home, ["run", pull.key], "y\n")).code, 0);
    assertFixed(pull, thread);
  });

  test("a moved head asks whether to replay or to start afresh", async (t) => {
    const { github, pull, home, implement, preview, keys } = await scene(t);
    const thread = await implement("cart.txt", 2, "basket 2");
    await preview();
    pull.push({ message: "Add a note", files: { "note.txt": "note\n" } });
    const { code, stdout } = await atTerminal(home, ["run", pull.key], "a\n");
    assert.equal(code, 0, stdout);
    assert.match(stdout, /start afresh/);
    assert.ok(!keys(thread).decision);
    assertNothingSent(github);
  });

  test("a check runs on someone else's code only after I have seen the diff", async (t) => {
    const { pull, home, implement, set, publish } = await scene(t, { author: "colleague" });
    await set("check", `touch ${home.path("ran")}`);
    await implement("cart.txt", 2, "basket 2");
    assert.equal((await publish(1)).round.left_out[0].held.reason, "unseen");
    assert.equal(home.read("ran"), null);
    const { code, stdout } = await atTerminal(home, ["run", pull.key], "y\ny\n");
    assert.equal(code, 0, stdout);
    assert.equal(home.read("ran"), "");
    assert.equal(pull.text("cart.txt"), lines("cart", { 2: "basket 2" }));
  });

  test("Ctrl-C ends a check with its children, and sends nothing", async (t) => {
    const { github, pull, home, implement, set } = await scene(t);
    await set("check", `sleep 600 & echo $! > ${home.path("pid")}; wait`);
    await implement("cart.txt", 2, "basket 2");
    const child = home.spawn(["run", pull.key, "--yes", "--json"]);
    const pid = await waitFor(() => Number(home.read("pid")), "the check to start");
    assert.ok(isAlive(pid));
    child.signal("SIGINT");
    const { code, stdout } = await child.done;
    assert.deepEqual([code, JSON.parse(stdout).code], [1, "cancelled"]);
    await waitFor(() => !isAlive(pid), "the check's child to end");
    assertNothingSent(github);
  });
});
