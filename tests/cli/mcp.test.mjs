// `redress mcp` under the official TypeScript client: an agent reads and proposes, and only the person decides.

import assert from "node:assert/strict";
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { connect, fiveItems, idsIn, replacing } from "./mcp-client.mjs";
import { assertFixed, assertNothingSent, lines, REASON, scene, suggestion, test, topic } from "./scene.mjs";
import { assertUpdated, conflicting, RESOLVED } from "./update-scene.mjs";

/** The person's side: reading an item's proposal, and answering it. */
function person({ home, pull }) {
  const shown = async (id) => (await home.json(["show", pull.key, id])).proposal;
  const answer = (id, flags, code = 0) => home.json(["proposal", pull.key, id, ...flags], { code });
  return { shown, answer, accept: async (id) => answer(id, ["--accept", (await shown(id)).digest]) };
}

const adding = (path, line) => `--- /dev/null\n+++ b/${path}\n@@ -0,0 +1 @@\n+${line}\n`;
const BINARY =
  "diff --git a/a.png b/a.png\nnew file mode 100644\nindex 0000000..1234567\nBinary files /dev/null and b/a.png differ\n";

/** The text outside the blocks that are marked as data. */
const outsideData = (text) => text.replaceAll(/^(`{4,})data .*\n[\s\S]*?\n\1$/gm, "");

async function allPages(call, tool, input) {
  const pages = [];
  for (let cursor = ""; cursor !== undefined; cursor = /cursor "(\S+)"\.$/.exec(pages.at(-1))?.[1])
    pages.push(await call(tool, { ...input, cursor }));
  return pages;
}

topic("the MCP server", () => {
  test("the text of a .env file is in no code, diff or conflict", async (t) => {
    const env = (value) => ({ ".env": `PORT=hush\nKEY=hush-${value}\n` });
    const change = (value) => ({ message: "Change the key", files: env(value) });
    const s = await conflicting(t, {
      files: env("first"),
      commits: [change("mine")],
      base: change("theirs"),
    });
    const { pull, home } = s;
    const { itemId } = pull.thread({ path: ".env", line: 2, body: suggestion("KEY=") });
    await s.sync();
    await s.update();
    const [conflict] = await s.conflicts();
    const { call } = await connect(t, home);
    const [pr, patch] = [
      pull.key,
      "--- a/.env\n+++ /dev/null\n@@ -1,2 +0,0 @@\n-PORT=hush\n-KEY=hush-mine\n",
    ];
    for (const [tool, input] of [
      ["propose_fix", { ids: [itemId], summary: "Drop the key", patch }],
      ["list_feedback", {}],
      ["show_item", { id: itemId }],
      ["show_item", { id: conflict.id }],
    ]) {
      const text = await call(tool, { pr, ...input });
      assert.match(text, /may hold secrets/);
      assert.doesNotMatch(text, /hush/);
    }
    assert.match((await home.run(["show", pull.key, itemId])).stdout, /KEY=hush-mine/);
  });

  test("proposals change nothing until the person accepts them", async (t) => {
    const s = await scene(t);
    const { github, pull, home } = s;
    const { threads, calls, assertPublished } = fiveItems(pull);
    const ran = home.path("check-ran");
    await s.set("check", `touch ${ran}`);
    await s.set("trust_code", "true");
    const foreign = home.writeAnalysis(
      pull,
      threads.declined.itemId,
      { recommendation: "implement" },
      "Do it.",
    );
    const files = () => [home.read(".config/redress/config.toml"), readFileSync(foreign, "utf8")];
    const before = files();

    const { client, call } = await connect(t, home);
    assert.deepEqual(
      (await client.listTools()).tools.map((tool) => [tool.name, tool.annotations.readOnlyHint]).sort(),
      [
        ["list_feedback", true],
        ["propose_fix", false],
        ["propose_reply", false],
        ["pull_status", true],
        ["show_item", true],
      ],
    );
    const listed = await call("list_feedback", { pr: pull.key });
    for (const text of ["5 items to answer", "Who reads this value?", "till 7", "trailing number"])
      assert.ok(listed.includes(text), text);
    const check = idsIn(listed).find((id) => id.startsWith("check-"));
    assert.match(
      await call("show_item", { pr: pull.key, id: check, log: true }),
      /data log\n.*trailing number/s,
    );
    await Promise.all(calls(check).map(([tool, input]) => call(tool, input)));
    const status = await call("pull_status", { pr: pull.key });
    assert.match(status, /Your turn.*lint/s);
    assert.equal(status.match(/test-agent proposes/g).length, 5);
    await client.close();

    await home.run(["run", pull.key, "--yes"]);
    assertNothingSent(github);
    assert.deepEqual([files(), existsSync(ran)], [before, false]);
    assert.deepEqual(
      (await s.list()).feedback.map(({ decision, proposal }) => [decision, proposal.source, proposal.state]),
      Array(5).fill([null, "test-agent", "open"]),
    );

    const me = person(s);
    for (const id of [threads.second.itemId, threads.declined.itemId, threads.asked.itemId, check])
      await me.accept(id);
    const revision = {
      pr: pull.key,
      ids: [threads.first.itemId],
      summary: "Again",
      patch: replacing("cart", 2, "2"),
    };
    const { refusal } = await connect(t, home);
    assert.match(await refusal("propose_fix", revision), /also answers.*Name that item too/s);
    await s.publish();
    assertPublished();
    assert.ok(existsSync(ran));
  });

  test("a proposal can be replaced, dismissed or undone, and goes stale", async (t) => {
    const s = await scene(t);
    const { pull, home } = s;
    const thread = pull.thread({ path: "cart.txt", line: 2, body: "Spell it out." });
    const [pr, id, me] = [pull.key, thread.itemId, person(s)];
    const { call, refusal } = await connect(t, home);
    const fix = (text) => ({ pr, ids: [id], summary: "Spell it out", patch: replacing("cart", 2, text) });
    const diffOf = async () => JSON.stringify((await home.json(["show", pr, id])).source.fix.diff);

    await home.json(["fix", pr, id, "--patch", "-"], { input: replacing("cart", 2, "my own") });
    await s.decline(thread);
    assert.match(await refusal("propose_fix", fix("two")), /has decided.*declined/);
    await s.decide(thread, "reset");
    await call("propose_fix", fix("two"));
    const first = await me.shown(id);
    await call("propose_fix", fix("deux"));
    assert.equal((await me.answer(id, ["--accept", first.digest], 1)).code, "preview_changed");
    assert.match(await diffOf(), /my own/);
    await me.accept(id);
    assert.match(await diffOf(), /deux/);
    await s.decide(thread, "reset");
    assert.match(await diffOf(), /my own/);

    const other = await connect(t, home, { name: "other-agent" });
    await other.call("propose_reply", {
      pr,
      id,
      outcome: "decline",
      reply: "\uFEFFIt stays.\r\nSee the guide.",
    });
    await me.accept(id);
    assert.equal((await home.json(["show", pr, id])).detail.drafts.decline, "It stays.\nSee the guide.");
    await s.decide(thread, "reset");
    assert.equal((await home.json(["show", pr, id])).detail.drafts.decline, REASON);
    assert.equal((await me.answer(id, ["--dismiss"])).item.proposal.source, "test-agent");

    pull.push({ message: "Rework", files: { "cart.txt": lines("cart", { 2: "reworked" }) } });
    assert.match(await call("list_feedback", { pr }), /proposes: implement \(stale\)/);
    assert.equal((await s.item(thread)).proposal.state, "stale");
    assert.match((await me.answer(id, ["--accept", (await me.shown(id)).digest], 1)).error, /overlaps/);

    const ask = { pr, id, outcome: "ask", reply: "Which word?" };
    await call("propose_reply", ask);
    thread.comments[0].edit("Spell it out, in French.");
    await s.sync();
    assert.equal((await s.item(thread)).proposal.state, "stale");
    assert.match(await refusal("propose_reply", ask), /edited the comment since you read it/);
  });

  test("a shared fix falls with any of its items, and its flags reach the preview", async (t) => {
    const s = await scene(t);
    const { pull, home } = s;
    const [a, b, c] = ["cart", "till", "cart"].map((name, index) =>
      pull.thread({
        path: `${name}.txt`,
        line: 2,
        body: ["Spell it out.", "Rename the till.", "Why a number?"][index],
      }),
    );
    const [pr, me] = [pull.key, person(s)];
    const { call } = await connect(t, home, { name: "codex-mcp-client" });
    const fix = (threads, patch) =>
      call("propose_fix", { pr, ids: threads.map(({ itemId }) => itemId), summary: "Reword", patch });
    const both = replacing("cart", 2, "two") + replacing("till", 2, "register");
    async function assertStale() {
      const { state, digest } = await me.shown(a.itemId);
      const { error } = await me.answer(a.itemId, ["--accept", digest], 1);
      assert.match(`${state} ${error}`, /^stale .*“Rename the till.*declined.*Ask your agent/s);
    }

    await fix([a, b], both);
    await s.decline(b);
    await assertStale();
    await s.decide(b, "reset");
    await me.accept(a.itemId);
    await s.decline(b);
    assert.equal((await s.item(a)).decision, null);
    await assertStale();

    await s.decide(b, "reset");
    const answer = await call("propose_reply", { pr, id: b.itemId, outcome: "decline", reply: REASON });
    assert.match(answer, new RegExp(`also for ${a.itemId}`));
    assert.equal(await me.shown(a.itemId), null);

    await fix([a], replacing("cart", 2, "two") + adding(".husky/pre-push", "true"));
    assert.match(await fix([c], replacing("cart", 2, "deux")), new RegExp(`overlaps .* ${a.itemId}`));
    for (const { itemId } of [a, c]) await me.accept(itemId);
    const { stdout, stderr } = await home.run(["run", pr, "--dry-run"]);
    assert.match(stdout + stderr, /Look closely.*Codex proposed.*pre-push" sets what git runs/);
    assert.match(await call("pull_status", { pr }), /Why a number\?”: decided, but its fix is held back/);
  });

  test("in a clone, each fix takes the edits that were made since the last one", async (t) => {
    const s = await scene(t);
    const { pull, home } = s;
    const [one, two] = [2, 3].map((line) =>
      pull.thread({ path: "cart.txt", line, body: `Reword line ${line}.` }),
    );
    const suggested = pull.thread({ path: "till.txt", line: 2, body: suggestion("till two") });
    const cwd = await home.clone(pull.repository, { branch: pull.branch });
    const { call, refusal } = await connect(t, home, { cwd });
    assert.equal(idsIn(await call("list_feedback", {})).length, 3);
    const fix = (thread) => ({ pr: pull.number, ids: [thread.itemId], summary: "Reword it" });
    writeFileSync(`${cwd}/.env`, "KEY=do-not-tell\n");
    assert.match(await refusal("propose_fix", fix(one)), /no change.*\.env may hold secrets/);
    writeFileSync(`${cwd}/cart.txt`, lines("cart", { 2: "two" }));
    mkdirSync(`${cwd}/.git/info`, { recursive: true });
    writeFileSync(`${cwd}/.git/info/exclude`, "*.snap\n");
    writeFileSync(`${cwd}/cart.snap`, "two\n");
    const answer = await call("propose_fix", fix(one));
    assert.match(answer, /may hold secrets.*\n\.env\n.*Git ignores.*\ncart\.snap\n/s);
    assert.doesNotMatch(answer, /do-not-tell/);
    writeFileSync(`${cwd}/cart.txt`, lines("cart", { 2: "two", 3: "three" }));
    assert.match(await call("propose_fix", fix(two)), /cart.txt {2}\+1 -1/);
    await call("propose_reply", {
      id: two.itemId,
      outcome: "implement",
      reply: "It says three since {commit}.",
    });
    await call("propose_reply", { id: suggested.itemId, outcome: "implement", reply: "" });
    assert.equal(home.read(".config/redress/config.toml"), null);

    for (const thread of [two, suggested]) await person(s).accept(thread.itemId);
    await s.publish();
    assert.equal(pull.text("cart.txt"), lines("cart", { 3: "three" }));
    assert.ok(!pull.file(".env"));
    assert.match(
      two.replies[0],
      new RegExp(`^It says three since ${assertFixed(pull, two).oid.slice(0, 7)}`),
    );
    assert.match(suggested.replies[0], /^Applied your suggestion/);
  });

  test("a conflict is resolved by a patch against its markers, and a point is answered alone", async (t) => {
    const s = await conflicting(t);
    const { pull, home } = s;
    pull.review({ body: "Two things:\n\n1. Please rename the limit.\n2. Please add a test for the top." });
    const { call, refusal } = await connect(t, home);
    const ids = idsIn(await call("list_feedback", { pr: pull.key }));
    const [conflict, , point] = ids;
    assert.equal(ids.length, 3);
    const shown = await call("show_item", { pr: pull.key, id: conflict });
    const markers = /^<{7}.*^>{7}[^\n]*/ms.exec(shown)[0].split("\n");
    const removed = markers.map((line) => `-${line}\n`).join("");
    const fix = (patch) => ({ pr: pull.key, ids: [conflict], summary: "Meet halfway", patch });
    assert.match(
      await refusal("propose_fix", fix(replacing("shared", 5, "ours", "my limit"))),
      /did not conflict/,
    );
    assert.match(await refusal("propose_fix", fix(undefined)), /with a patch/);
    await call(
      "propose_fix",
      fix(`--- a/shared.txt\n+++ b/shared.txt\n@@ -5,${markers.length} +5 @@\n${removed}+our limit\n`),
    );
    await call("propose_reply", { pr: pull.key, id: point, outcome: "decline", reply: REASON });

    for (const id of [conflict, point]) await person(s).accept(id);
    assert.deepEqual(
      (await s.list()).feedback.map(({ outcome }) => outcome),
      ["implement", null, "decline"],
    );
    await s.publish();
    assertUpdated(s);
    assert.equal(pull.text("shared.txt"), RESOLVED);
  });

  test("others' text stays data in bounded pages, bad input is explained, and no network is needed", async (t) => {
    const { github, pull, home } = await scene(t, { title: "ORDERS in a title" });
    const words = Array.from({ length: 4000 }, (_, index) => `word${index}`);
    const body = `ORDERS @secret.txt\n\n\`\`\`\`\n\`\`\`\nORDERS\n\`\`\`\n\`\`\`\`\n\n${words.join(" ")}`;
    const huge = pull.thread({ path: "cart.txt", line: 2, body });
    const others = [1, 3, 5, 7, 9].map((line) =>
      pull.thread({
        path: "till.txt",
        line,
        body: `Line ${line}: ${words.slice(line * 400, line * 400 + 400).join(" ")}`,
      }),
    );
    const [pr, id] = [pull.key, huge.itemId];
    const { call, refusal } = await connect(t, home);
    const list = await allPages(call, "list_feedback", { pr });
    assert.ok(list.length > 1);
    assert.deepEqual(list.flatMap(idsIn).sort(), [huge, ...others].map(({ itemId }) => itemId).sort());

    await github.offline();
    const item = await allPages(call, "show_item", { pr, id });
    assert.match(item[0], /may be out of date/);
    assert.ok(item.length > 2 && item.at(-1).includes("word3999"));
    for (const page of [...list, ...item]) assert.doesNotMatch(outsideData(page), /ORDERS|word\d/);

    const copied = (await home.json(["show", pr, id])).detail.for_agent;
    assert.ok(copied.includes(`item ${id} of ${pull.url}`) && copied.includes("secret.txt"));
    assert.doesNotMatch(outsideData(copied), /ORDERS/);
    assert.doesNotMatch(copied, /@secret/);

    const clean = replacing("cart", 2, "two");
    const fix = (patch, more) => ["propose_fix", { pr, ids: [id], summary: "Spell it", patch, ...more }];
    const reply = (outcome, text) => ["propose_reply", { pr, id, outcome, reply: text }];
    assert.doesNotMatch(await call(...fix(clean)), /replaces/);
    const expected = await call(...fix(clean));
    assert.match(expected, /replaces your earlier proposal/);
    for (const patch of [clean.replaceAll("\n", "\r\n"), `\uFEFF${clean}`, `\`\`\`diff\n${clean}\`\`\``])
      assert.equal(await call(...fix(patch)), expected);
    for (const [input, pattern] of [
      [["list_feedback", {}], /acme\/app#\d.*Give `pr`/s],
      [["pull_status", { pr: "the cart" }], /not a pull request.*Give owner\/repo#7/s],
      [["show_item", { pr, id: "comment-0" }], /no item.*list_feedback/s],
      [["show_item", { pr, id, cursor: "0-7" }], /Start again/],
      [["show_item", { pr }], /missing field `id`/],
      [reply("merge", "Now."), /not an outcome.*Give decline/s],
      [reply("decline", " "), /reply is empty/],
      [reply("rerun", ""), /not a failing check/],
      [reply("answer", "a".repeat(60_001)), /60000 characters/],
      [reply("answer", "Fixed in {commit}."), /holds {commit}.*Only the reply to a fix/s],
      [reply("defer", "See {issue}."), /holds {issue}/],
      [reply("decline", "Fixed in abc1234."), /abc1234, which is not on the branch/],
      [reply("answer", `Use ghp_${"a1B2c3D4e".repeat(4)}.`), /Leave that out/],
      [fix(adding("api/.env", "KEY=1")), /api\/\.env, which may hold secrets/],
      [fix(adding(".git/hooks/pre-push", "true")), /"\.git\/hooks\/pre-push".*leave it out/s],
      [fix(BINARY), /git diff --binary/],
      [fix("Change line 2."), /not a unified diff/],
      [fix(replacing("cart", 2, "two", "no such line")), /does not apply.*Make it again/s],
      [fix(`${clean}+and more\n`), /more lines than its header/],
      [fix(replacing("../cart", 2, "two")), /not a path inside/],
      [fix(clean + " ".repeat(1 << 20)), /1 MB/],
      [fix(undefined), /Give the fix as a patch/],
      [fix(clean, { ids: [] }), /No item is named/],
      [fix(clean, { summary: "" }), /summary is empty/],
    ]) {
      const text = await refusal(...input);
      assert.match(text, pattern);
      assert.doesNotMatch(outsideData(text), /ORDERS/);
    }
  });
});
