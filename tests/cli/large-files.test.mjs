// A file that is too large to show: a sentence stands in its place, and the rest of the round goes on.

import assert from "node:assert/strict";
import { assertFixed, COMMITS, scene, suggestion, test, topic } from "./scene.mjs";

const NOTE = "This file is too large to show (17 MB).";

topic("large files", () => {
  test("a comment on one shows a sentence, and a fix beside it is folded in and published", async (t) => {
    const files = { "model.bin": Buffer.alloc(17e6), "dump.sql": `first\n${"x".repeat(17e6)}\n` };
    const s = await scene(t, { commits: [...COMMITS, { message: "Add the data", files }] });
    const whole = s.pull.thread({ path: "model.bin", body: "Does this belong in the repository?" });
    const line = s.pull.thread({ path: "dump.sql", line: 1, body: suggestion("second") });
    await s.sync();
    const show = async ({ itemId }) => (await s.home.run(["show", s.pull.key, itemId])).stdout;
    assert.ok((await show(whole)).includes(NOTE));
    const shown = await show(line);
    assert.ok(shown.includes(NOTE));
    assert.match(shown, /dump\.sql is too large for a proposed change/);

    const blobs = () => s.repository.git.run("ls-tree", s.pull.branch, ...Object.keys(files));
    const before = blobs();
    const fix = await s.implement("cart.txt", 3, "fixed");
    await s.publish(0, "--fold");
    assert.equal(assertFixed(s.pull, fix).subject, "Add the cart");
    assert.equal(blobs(), before);
  });

  test("a pushed fix in one is still named after the base changed another of its lines", async (t) => {
    const dump = (first, last) => ({ "dump.sql": `${first}\n2\n${"x".repeat(17e6)}\n4\n${last}\n` });
    const s = await scene(t, { repository: { commits: [{ message: "Add the dump", files: dump(1, 5) }] } });
    const thread = s.pull.thread({ path: "cart.txt", line: 2, body: "The dump has to follow." });
    s.pull.push({ message: "Change the dump", files: dump("one", 5) });
    s.repository.commit("main", { message: "Change its end", files: dump(1, "five") });
    await s.sync();
    await s.home.json(["fix", s.pull.key, thread.itemId, "--commit", s.pull.tip]);
    await s.home.json(["update", s.pull.key, "--merge"]);
    await s.publish();
    assert.equal(thread.replies.length, 1);
  });

  test("one that was trimmed and moved is not called removed", async (t) => {
    const s = await scene(t, { commits: [{ message: "Add", files: { "a.csv": "a,b\n".repeat(4.5e6) } }] });
    const { itemId } = s.pull.thread({ path: "a.csv", body: "This needs a header." });
    await s.sync();
    s.pull.push({ message: "Move", files: { "a.csv": null, "fixtures/a.csv": "a,b\n".repeat(3e6) } });
    await s.home.json(["analyze", s.pull.key]);
    const { pulls } = await s.home.json(["list", s.pull.key]);
    assert.deepEqual(
      pulls[0].feedback.map(({ id, advice }) => [id, advice]),
      [[itemId, null]],
    );
  });
});
