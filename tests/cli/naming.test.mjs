// The command line as a person types it: numbers, shortened ids, several at once, and filters.

import assert from "node:assert/strict";
import { BOT, scene, test, topic } from "./scene.mjs";

const tail = (thread) => thread.itemId.slice(-3);

topic("naming", () => {
  test("inside a clone, a number and the end of an id are enough", async (t) => {
    const { repository, pull, home, item } = await scene(t);
    const other = repository.pull({ commits: [{ message: "Add b", files: { b: "b\n" } }] });
    const [first, second, third] = [1, 4, 8].map((line) =>
      pull.thread({ path: "cart.txt", line, body: `Rename line ${line}.` }),
    );
    const elsewhere = other.thread({ path: "b", line: 1, body: "Spell it out." });
    const cwd = await home.clone(repository, { branch: pull.branch });

    const decided = await home.json(["decide", "1", tail(first), tail(second), "defer"], { cwd });
    assert.deepEqual(
      decided.each.map(({ ids }) => ids),
      [[first.itemId], [second.itemId]],
    );
    await home.json(["decide", tail(first), tail(third), "decline", "--reply", "It reads well."], { cwd });
    const decisions = await Promise.all([first, second, third].map(async (it) => (await item(it)).decision));
    assert.deepEqual(decisions, ["decline", "defer", "decline"]);
    assert.equal((await home.json(["show", "#2", tail(elsewhere)], { cwd })).item.id, elsewhere.itemId);
    await home.git(["checkout", "--detach"], { cwd });
    assert.equal((await home.json(["list", "2"], { cwd })).pulls[0].number, 2);

    const unclear = await home.json(["decide", "1", tail(second), "comm", "implement"], { cwd, code: 2 });
    assert.match(unclear.error, /"comm" fits 3 items:\n {2}comment-\d+ {2}Rename line 1/);
    assert.equal((await item(second)).decision, "defer");
    assert.match((await home.json(["list", "1"], { code: 2 })).error, /only inside its clone/);
  });

  test("list filters, and can hold each thread and its code", async (t) => {
    const { pull, home, sync } = await scene(t);
    const person = pull.thread({ path: "cart.txt", line: 2, body: "nit: name <b>this</b> better." });
    const prompt = "<details><summary>Prompt for AI Agents</summary>\n\n```\nDo it.\n```\n</details>";
    const body = `_🔴 Critical_\n\n**The till overflows.**\n\n${prompt}\n<!-- state -->`;
    const bot = pull.thread({ path: "till.txt", line: 5, author: BOT, body });
    person.reply({ author: "me", body: "Which name?" });
    const followUp = person.reply({ body: "nit: `basket`, please." });
    await sync();
    const ids = async (...flags) => (await home.json(["list", ...flags])).pulls[0].new_feedback;
    for (const flags of [
      ["--bots"],
      ["--reviewer", "CodeRabbit"],
      ["--severity", "Critical,major"],
      ["--path", "./till.txt"],
    ]) {
      assert.deepEqual(await ids(...flags), [bot.itemId], flags.join(" "));
    }
    assert.deepEqual(await ids("--people", "--reviewer", "@Reviewer-A"), [followUp.itemId]);
    assert.match((await home.run(["list", "--path", "art.txt"])).stdout, /No item matches/);

    const [full] = (await home.json(["list", "--full", "--people"])).pulls[0].feedback;
    assert.deepEqual(
      full.thread.map(({ text }) => text),
      ["nit: name this better.", "Which name?", "nit: `basket`, please."],
    );
    assert.ok(full.code.lines.includes("cart 2"));
    const { stdout } = await home.run(["show", pull.key, bot.itemId, followUp.itemId]);
    assert.match(stdout, /│ The till overflows\..*till 5.*You · .*│ Which name\?/s);
    assert.doesNotMatch(stdout, /<|Prompt for|Do it/);
  });

  test("run says each failure once", async (t) => {
    const { github, pull, home, implement, decide } = await scene(t);
    await implement("cart.txt", 2, "basket 2");
    await implement("till.txt", 2, "drawer 2");

    await decide(pull.thread({ path: "cart.txt", line: 6, body: "Guard this." }), "implement");
    github.fault({ on: "push", kind: "pre-receive", message: "The branch is frozen" });
    const { code, stdout, stderr } = await home.run(["run", pull.key, "--yes"]);
    const errors = stderr.slice(stderr.search(/^error: /m));
    assert.equal(code, 1);
    assert.equal(errors.match(/The branch is frozen/g).length, 1);
    assert.match(errors, /^error: comment-\d+, comment-\d+: .*\nerror: Left out: comment-\d+\./s);
    assert.match(stdout, /Left out\n.*Guard this/);
  });

  test("with no arguments it prints its help", async (t) => {
    const { home } = await scene(t);
    const { code, stdout, stderr } = await home.run([]);
    assert.deepEqual([code, stderr], [0, ""]);
    assert.match(stdout, /Usage: redress/);
  });
});
