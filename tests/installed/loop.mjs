// The sample project's whole loop, in programs that were installed outside the checkout.

import assert from "node:assert/strict";
import { it } from "node:test";
import { makeHome } from "../rig/index.mjs";
import { button, DECIDE, openItem, openSample, REPLY, review } from "../window/scene.mjs";

const PULL = "acme/shop#482";

/** Declares the tests. By the time that they run, `REDRESS_CLI` and `REDRESS_DESKTOP` name the programs. */
export function sampleLoop() {
  it("the window implements, declines, defers and publishes", async (t) => {
    const home = makeHome(t);
    const window = await openSample(home);
    const decided = async () => {
      const [pull] = (await home.json(["--sample", "list", PULL, "--all"])).pulls;
      return pull.feedback.filter(({ decision }) => decision);
    };
    const decide = async (name) => {
      const before = (await decided()).length;
      await window.click(button(name, DECIDE));
      await window.waitFor(async () => (await decided()).length > before, `the decision ${name}`);
    };
    await openItem(window, /Cap the backoff delay/);
    await decide(/^Implement/);
    await openItem(window, /Log the attempt number/);
    await decide(/^Defer/);
    await openItem(window, /Should a declined card/);
    await window.click({ role: "radio", name: "If declined" });
    await window.type(REPLY, "Only timeouts are retried.", { replace: true });
    await decide(/^Decline/);

    assert.match(await review(window), /push 1 commit, post 2 replies, resolve 1 thread/);
    await window.shows("fixup! ");
    await window.click(button(/^Publish:/));
    await window.shows("1 fixed, 1 declined, 1 deferred");
    assert.equal((await decided()).filter((item) => item.executed_at).length, 3);
  });

  it("the command line syncs, analyses, decides and publishes", async (t) => {
    const home = makeHome(t);
    const redress = (...args) => home.json(["--sample", ...args]);
    const list = async () => (await redress("list", PULL, "--all")).pulls[0];
    await redress("sync");
    await redress("analyze", PULL);
    const before = await list();
    const { id } = before.feedback.find(({ title }) => title === "Cap the backoff delay");
    await redress("decide", PULL, id, "implement");
    assert.ok((await redress("run", PULL, "--yes")).run.pushed);
    await redress("sync");
    const after = await list();
    assert.notEqual(after.head_commit, before.head_commit);
    assert.ok(after.feedback.find((item) => item.id === id).executed_at);
  });
}
