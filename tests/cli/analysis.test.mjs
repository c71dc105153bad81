// Analysis by rules, suppressions, and analysis files that other tools write.

import assert from "node:assert/strict";
import { readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { assertNothingSent, BOT, lines, REASON, scene, suggestion, test, topic } from "./scene.mjs";

const RULES = ".claude/review-suppressions.yml";

topic("analysis", () => {
  test("the rules write a file only where they have proof, and change nothing else", async (t) => {
    const { github, pull, home, link, keys, list } = await scene(t);
    const applies = pull.thread({ path: "cart.txt", line: 2, body: suggestion("basket 2") });
    const fixed = pull.thread({ path: "cart.txt", line: 8, body: suggestion("trolley 8") });
    const gone = pull.thread({ path: "till.txt", line: 5, body: "This rounds twice." });
    const open = pull.thread({ path: "cart.txt", line: 5, body: "Is this thread-safe?" });
    const fix = pull.push({ message: "Rename", files: { "cart.txt": lines("cart", { 8: "trolley 8" }) } });
    const head = pull.push({ message: "Drop the till", files: { "till.txt": null } });
    const git = await link();
    const untouched = async () => [
      await git("for-each-ref"),
      await git("status", "--short"),
      home.read(".config/redress/config.toml"),
    ];
    const before = await untouched();

    const { written, undetermined } = await home.json(["analyze", pull.key]);
    assert.deepEqual(undetermined, [open.itemId]);
    assert.deepEqual(
      [applies, fixed, gone].map((thread) => keys(thread).recommendation),
      ["implement", "no-action", "reject"],
    );
    assert.ok(home.analysis(pull, fixed.itemId).text.includes(fix.slice(0, 7)));
    assert.deepEqual([keys(applies).head_commit, keys(applies).decision ?? null], [head, null]);
    const files = readdirSync(home.path(".sdlc"), { recursive: true, withFileTypes: true }).filter((entry) =>
      entry.isFile(),
    );
    assert.deepEqual(files.map(({ name }) => name).sort(), written.map((id) => `${id}.md`).sort());
    assert.deepEqual((await list()).new_feedback, [open.itemId]);
    assert.deepEqual(await untouched(), before);
    assertNothingSent(github);
  });

  test("an analysis of an older head is stale until --reanalyze renews it", async (t) => {
    const { pull, home, item } = await scene(t);
    const thread = pull.thread({ path: "cart.txt", line: 2, body: suggestion("basket 2") });
    await home.json(["analyze", pull.key]);
    pull.push({ message: "Rename", files: { "cart.txt": lines("cart", { 2: "basket 2" }) } });
    const after = async (...flags) => {
      await home.json(["analyze", pull.key, ...flags]);
      const { is_stale, recommendation } = await item(thread);
      return [is_stale, recommendation];
    };
    assert.deepEqual(await after(), [true, "implement"]);
    assert.deepEqual(await after("--reanalyze"), [false, "no-action"]);
  });

  test("another tool's advice is replaced only on request, however little of it there is", async (t) => {
    const { pull, home, sync } = await scene(t);
    await sync();
    const advice = [
      [{ recommendation: "reject" }, "## Analysis\n\nTheirs.\n"],
      [{ recommendation: "think it over" }, ""],
      [{ session: "a" }, "## Suggested reply\n\nTheirs.\n"],
    ];
    const ids = advice.map(([keys, body], index) => {
      const line = 2 + 3 * index;
      const { itemId } = pull.thread({
        path: "cart.txt",
        line,
        body: `Rename ${line}.\n\n${suggestion(`basket ${line}`)}`,
      });
      home.writeAnalysis(pull, itemId, keys, body);
      return itemId;
    });
    const texts = () => ids.map((id) => home.analysis(pull, id).text);
    const before = texts();
    const analyze = (...flags) => home.json(["analyze", pull.key, ...flags]);
    assert.deepEqual((await analyze()).kept, ids.slice(1));
    assert.deepEqual((await analyze("--reanalyze")).kept, ids);
    await home.json(["suppress", pull.key, ids[2], "--pattern", "Rename", "--reason", REASON]);
    assert.deepEqual(texts(), before);
    assert.deepEqual((await analyze("--reanalyze", "--replace")).written, ids);
  });

  test("another tool's proposal stays unread when it is edited or copied", async (t) => {
    const { pull, home, sync, set, preview, see } = await scene(t);
    const [first, second] = ["Guard the cart.", "Why no check here?"].map((body) =>
      pull.thread({ path: "cart.txt", line: 2, body }),
    );
    await sync();
    await set("check", "true");
    const diff = "--- a/cart.txt\n+++ b/cart.txt\n@@ -1,3 +1,3 @@\n cart 1\n-cart 2\n+guarded\n cart 3\n";
    home.writeAnalysis(
      pull,
      first.itemId,
      { recommendation: "implement" },
      `## Suggested change\n\n\`\`\`diff\n${diff}\`\`\`\n`,
    );
    const fix = (item, ...flags) => home.json(["fix", pull.key, item.itemId, ...flags]);
    const reasons = async () => (await preview(1)).left_out.map(({ held }) => held.reason);
    await fix(second, "--same-as", first.itemId);
    assert.deepEqual(await reasons(), ["unseen"]);
    await home.json(["decide", pull.key, second.itemId, "reset"]);
    writeFileSync(join((await fix(first, "--open")).path, "till.txt"), "mine\n");
    await fix(first, "--take");
    assert.deepEqual(await reasons(), ["unseen"]);
    await see(first);
    assert.equal((await preview()).commits[0].check, "passed");
  });

  test("a broken file is shown with its error, and never overwritten", async (t) => {
    const { pull, home, item } = await scene(t);
    const thread = pull.thread({ path: "cart.txt", line: 2, body: suggestion("basket 2") });
    const text = "---\ndecision: [unclosed\n---\nMy notes.\n";
    const path = home.writeAnalysis(pull, thread.itemId, text);
    for (const args of [
      ["analyze", pull.key, "--reanalyze"],
      ["decide", pull.key, thread.itemId, "implement"],
    ]) {
      assert.ok((await home.json(args, { code: 1 })).error.includes(path));
    }
    assert.ok((await item(thread)).problem.cause.includes(path));
    for (const args of [["list"], ["run", pull.key, "--yes"]])
      assert.ok((await home.run(args)).stdout.includes(path));
    assert.equal(home.read(path.slice(home.directory.length)), text);
  });

  test("suppress shows its matches, and keeps the rule privately or as a commit", async (t) => {
    const { pull, home, decline, keys, publish } = await scene(t);
    const first = pull.thread({
      path: "cart.txt",
      line: 2,
      author: BOT,
      body: "Add a docstring to the cart.",
    });
    const second = pull.thread({
      path: "till.txt",
      line: 9,
      author: BOT,
      body: "Public rounding helpers want a docstring.",
    });
    await decline(first);
    const suppress = (...flags) =>
      home.json(["suppress", pull.key, first.itemId, "--pattern", "docstring", ...flags]);
    const { rule, matches } = await suppress("--dry-run");
    assert.deepEqual(
      [rule.reason, matches.map(({ row }) => row.id)],
      [REASON, [first.itemId, second.itemId]],
    );
    assert.equal(keys(second), undefined);
    await suppress();
    assert.equal(keys(second).recommendation, "reject");
    await home.json(["config", "suppressions", "--repo", "acme/app", "--remove", "docstring"]);
    assert.ok(!keys(second)?.recommendation);
    await suppress("--shared");
    await publish();
    assert.match(pull.text(RULES), /docstring/);
    assert.deepEqual(second.replies, []);
  });

  test("my own comment is set aside until I treat it as feedback", async (t) => {
    const { pull, home, sync, list, item } = await scene(t);
    const mine = pull.thread({ path: "cart.txt", line: 2, author: "me", body: "This leaks a handle." });
    await sync();
    assert.deepEqual((await list()).feedback, []);
    assert.ok((await item(mine)).set_aside);
    await home.json(["treat-as-feedback", pull.key, mine.itemId]);
    assert.deepEqual((await list()).new_feedback, [mine.itemId]);
  });
});
