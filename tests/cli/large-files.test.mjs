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
});
