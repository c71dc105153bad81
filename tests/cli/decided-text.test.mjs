// A decision holds only for the request and the fix that it was made on.

import assert from "node:assert/strict";
import { rmSync, writeFileSync } from "node:fs";
import { assertFixed, assertNothingSent, BOT, lines, scene, suggestion, test, topic } from "./scene.mjs";

const asks = (text) => `Spell it out.\n\n${suggestion(text)}`;
const quoting = (body) => `## Comment\n\n${body.replace(/^/gm, "> ")}\n`;
const proposing = (text) =>
  `## Suggested change\n\n\`\`\`diff\n cart 1\n-cart 2\n+${text}\n cart 3\n\`\`\`\n`;

async function suggested(t, author) {
  const all = await scene(t);
  const thread = all.pull.thread({ path: "cart.txt", line: 2, author, body: asks("two") });
  const decideElsewhere = (keys, body) =>
    all.home.writeAnalysis(all.pull, thread.itemId, { decision: "implement", ...keys }, body);
  return { ...all, thread, decideElsewhere, edit: (body) => thread.comments[0].edit(body) };
}

topic("the decided text", () => {
  for (const [author, decided_at] of [
    [BOT, "2020-01-01T00:00:00Z"],
    ["reviewer-a", undefined],
    ["reviewer-a", "2099-01-01 10:00"],
  ]) {
    test(`another tool's decision of ${decided_at} ends when ${author} edits`, async (t) => {
      for (const wasSynced of [true, false]) {
        const { github, thread, sync, decideElsewhere, edit, publish, item } = await suggested(t, author);
        if (wasSynced) await sync();
        decideElsewhere({ decided_at });
        edit(asks("edited"));
        await publish();
        assertNothingSent(github);
        assert.equal((await item(thread)).view, "waiting");
      }
    });
  }

  test("a decision on the file's older copy stays ended after a new analysis", async (t) => {
    const { github, pull, home, sync, decideElsewhere, edit, publish } = await suggested(t, BOT);
    await home.json(["analyze", pull.key]);
    edit(asks("edited"));
    await sync();
    decideElsewhere({});
    await home.json(["analyze", pull.key]);
    await publish();
    assertNothingSent(github);
  });

  test("another tool's decision holds through a trailer, and for an edit that it came after", async (t) => {
    const stories = {
      trailer: async ({ sync, decideElsewhere, edit }) => {
        await sync();
        decideElsewhere({});
        edit(`${asks("two")}\n\n✅ Addressed in commit abc1234`);
      },
      synced: async ({ sync, decideElsewhere, edit }) => {
        edit(`Please. ${asks("two")}`);
        await sync();
        decideElsewhere({ decided_at: "2020-01-01T00:00:00Z" });
      },
      quoted: async ({ decideElsewhere, edit }) => {
        edit(`Please. ${asks("two")}`);
        decideElsewhere({}, quoting(`Please. ${asks("two")}`));
      },
    };
    for (const [name, story] of Object.entries(stories)) {
      const all = await suggested(t, BOT);
      await story(all);
      await all.publish();
      assert.equal(all.pull.text("cart.txt"), lines("cart", { 2: "two" }), name);
    }
  });

  test("a suggestion that I replaced is not pushed after the data folder is lost", async (t) => {
    const { github, pull, home, thread, decide, publish } = await suggested(t);
    const { path } = await home.json(["fix", pull.key, thread.itemId, "--open"]);
    writeFileSync(`${path}/cart.txt`, lines("cart", { 2: "mine" }));
    await home.json(["fix", pull.key, thread.itemId, "--take"]);
    rmSync(home.path(".local/share/redress"), { recursive: true });
    assert.match((await publish(1)).round.left_out[0].held.problem.cause, /no longer stored/);
    assertNothingSent(github);
    await decide(thread, "implement");
    await publish();
    assertFixed(pull, thread);
  });

  test("nor is a reply that I skipped", async (t) => {
    const { pull, home, thread, decline, publish } = await suggested(t);
    await decline(thread);
    await home.json(["adjust", pull.key, thread.itemId, "--skip"]);
    rmSync(home.path(".local/share/redress"), { recursive: true });
    await publish();
    assert.deepEqual(thread.replies, []);
  });

  test("another tool's diff that changes after my decision is not pushed", async (t) => {
    const { github, pull, home, decide, publish } = await scene(t);
    const thread = pull.thread({ path: "cart.txt", line: 2, body: "Spell it out." });
    home.writeAnalysis(pull, thread.itemId, { recommendation: "implement" }, proposing("two"));
    await decide(thread, "implement");
    const { path, text } = home.analysis(pull, thread.itemId);
    writeFileSync(path, text.replace("+two", "+other"));
    assert.match((await publish(1)).round.left_out[0].held.problem.cause, /not the one that you decided/);
    assertNothingSent(github);
  });
});
