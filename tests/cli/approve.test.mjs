// The approval loop, on a pseudo-terminal.

import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { existsSync, mkdirSync, realpathSync } from "node:fs";
import { FINDINGS, localBranch } from "./findings.mjs";
import { scene, test, topic } from "./scene.mjs";
import { CTRL_C, CTRL_D, converse } from "./terminal.mjs";

const sha16 = (text) => createHash("sha256").update(text).digest("hex").slice(0, 16);
const titles = (findings) => findings.map(({ title }) => title);
const ORDER = ["Sum is logged", "Discount unused", "Closes early"];

async function loop(t) {
  const branch = await localBranch(t);
  const { home, cwd } = branch;
  const file = home.write("findings.json", JSON.stringify(FINDINGS));
  const key = sha16(`${realpathSync(cwd)} totals`);
  const folder = `shop/.redress/${key}`;
  const walk = (turns, ...flags) => converse(home, ["approve", file, ...flags], turns, { cwd });
  return {
    ...branch,
    file,
    key,
    folder,
    walk,
    state: () => JSON.parse(home.read(`${folder}/state.json`)),
    approved: () => JSON.parse(home.read("shop/approved.json")),
    skipOne: () =>
      walk([
        [/1\/3/, "s\n"],
        [/2\/3/, CTRL_C],
      ]),
  };
}

topic("approve", () => {
  test("accept, edit and skip, by severity, with the state saved after every answer", async (t) => {
    const { home, json, git, commits, key, folder, walk, state, approved } = await loop(t);
    let saved;
    const { code, stdout } = await walk([
      [/1\/3\] Sum is logged.*src\/cart\.js:2/s, "what?\n"],
      [/Approve it/, "A\n"],
      [/2\/3\] Discount unused.*return sum - discount/s, "e\n"],
      [/New text/, "Take It off before tax.\n"],
      [
        /3\/3\] Closes early/,
        async () => {
          saved = state();
          assert.equal(await git("status", "--porcelain"), "");
          assert.match((await json(["approve", home.path("findings.json"), "--yes"], 1)).error, /Another/);
          return "s\n";
        },
      ],
    ]);
    assert.equal(code, 0, stdout);

    const { findings, pluginVersion, createdAt, ...rest } = saved;
    assert.deepEqual(rest, { mode: "pre-pr", key, headSha: commits[1], iteration: 1 });
    assert.ok(pluginVersion && Date.parse(createdAt) && Date.parse(findings[1].decidedAt));
    assert.deepEqual(findings[1], {
      ...FINDINGS[1],
      id: sha16("src/cart.js:3:Discount unused"),
      decision: "edit",
      editedBody: "Take It off before tax.",
      decidedAt: findings[1].decidedAt,
    });
    assert.deepEqual([findings[0].decision, findings[2].decision], ["accept", "pending"]);
    assert.deepEqual(approved(), findings.slice(0, 2));
    assert.ok(!existsSync(home.path(folder)));
    assert.equal(home.read("shop/.redress/.gitignore"), "*\n");

    await json(["import", "approved.json"]);
    assert.match((await json(["list"])).pulls[0].feedback[1].body, /^Take It off before tax/);
  });

  test("Ctrl-C and the end of input keep the state, and the next run asks only what is pending", async (t) => {
    const { walk, skipOne, state, approved } = await loop(t);
    assert.equal((await skipOne()).code, 1);
    assert.equal(approved(), null);
    const ended = await walk([
      [/2\/3/, "a\n"],
      [/3\/3/, CTRL_D],
    ]);
    assert.equal(ended.code, 1);
    assert.deepEqual(titles(approved()), ["Discount unused"]);
    assert.equal((await walk([[/3\/3/, "a\n"]])).code, 0);
    assert.deepEqual([titles(approved()), state()], [ORDER.slice(1), null]);
  });

  test("a changed head asks whether to continue or to start fresh, and --reset does not ask", async (t) => {
    const { walk, skipOne, commit, state } = await loop(t);
    const question = /code has changed since this review was generated — start fresh or continue with stale/;
    await skipOne();
    const head = await commit("Go on", "a", "a\n");
    await walk([
      [question, "c\n"],
      [/2\/3/, CTRL_C],
    ]);
    await walk([
      [question, "f\n"],
      [/1\/3/, "s\n"],
      [/2\/3/, CTRL_C],
    ]);
    assert.deepEqual([state().headSha, state().iteration], [head, 2]);
    await commit("Go further", "a", "b\n");
    await walk([[/1\/3/, CTRL_C]], "--reset");
    assert.ok(state().findings.every(({ decision }) => decision === "pending"));
  });

  test("answers to another file are neither lost nor reused in silence", async (t) => {
    const { home, walk, skipOne, state } = await loop(t);
    await skipOne();
    home.write("findings.json", JSON.stringify(FINDINGS.slice(1)));
    await walk([[/for other findings/, CTRL_D]]);
    assert.equal(state().findings[0].decision, "skip");
  });

  test("with no terminal it exits 2 before it reads the state", async (t) => {
    const { home, json, file, folder, approved } = await loop(t);
    home.write(`${folder}/state.json`, "{ broken");
    assert.match((await json(["approve", file], 2)).error, /no terminal.*--yes/);
    assert.equal(approved(), null);
    assert.match((await json(["approve", file, "--yes"], 1)).error, /state\.json.*--reset/);
    assert.equal((await json(["approve", file, "--yes", "--reset"])).accepted, 3);
  });

  test("--yes saves state like any answer, which stays if the output cannot be written", async (t) => {
    const { home, json, file, skipOne, state } = await loop(t);
    await skipOne();
    mkdirSync(home.path("taken"));
    await json(["approve", file, "--yes", "--output", home.path("taken")], 1);
    assert.deepEqual(
      state().findings.map(({ decision }) => decision),
      ["skip", "accept", "accept"],
    );
    await json(["approve", file, "--yes", "--output", file], 2);
    await json(["approve", file, "--yes", "--output", home.path("out.json")]);
    assert.deepEqual([titles(JSON.parse(home.read("out.json"))), state()], [ORDER.slice(1), null]);
  });

  test("the order is the same whatever the file's, and --pr keys the state by the URL", async (t) => {
    const { home, pull } = await scene(t);
    const finding = (filePath, startLine, title) => ({ severity: "minor", filePath, startLine, title });
    const tied = ["x", "y"].sort((a, b) => sha16(`a:10:${a}`).localeCompare(sha16(`a:10:${b}`)));
    const sorted = [
      finding("a", 9, "z"),
      ...tied.map((title) => finding("a", 10, title)),
      finding("b", 1, "w"),
    ];
    const file = home.write("reversed.json", JSON.stringify(sorted.toReversed()));
    const { approved, key } = await home.json(["approve", file, "--yes", "--pr", pull.key]);
    assert.deepEqual([titles(approved), key], [titles(sorted), sha16(pull.url)]);
    assert.equal((await home.json(["approve", file, "--yes"])).accepted, 4);
  });

  test("a pasted or continued edit is taken whole, and a typed line leaves the next for its question", async (t) => {
    const { walk, approved } = await loop(t);
    const paste = "\u001b[200~One\ns\n\nTwo\u001b[201~\n";
    const { code } = await walk([[/1\/3/, `e\n${paste}e\nThree\\\na\ne\nFour\n`]]);
    assert.equal(code, 0);
    assert.deepEqual(
      approved().map(({ editedBody }) => editedBody),
      ["One\ns\n\nTwo", "Three\na", "Four"],
    );
  });

  test("importing an edit adds nothing, and rewords only an item with no decision", async (t) => {
    const { json, file, walk } = await loop(t);
    const { findings } = await json(["import", file]);
    await json(["decide", findings[2].id, "decline"]);
    await walk([[/1\/3/, "e\nToo late.\ns\ne\nSell first.\n"]]);
    assert.equal((await json(["import", "approved.json"])).added, 0);
    await json(["import", file]);
    assert.equal((await json(["show", findings[0].id])).item.body, "Sell first.");
    assert.match((await json(["show", findings[2].id])).item.body, /^Logs must hold/);
  });

  test("--yes says that it discards saved answers after a new commit", async (t) => {
    const { json, file, skipOne, commit } = await loop(t);
    await skipOne();
    await commit("Go on", "a", "a\n");
    const { accepted, notes } = await json(["approve", file, "--yes"]);
    assert.deepEqual([accepted, notes], [3, ["Discarded 1 saved answer, because the code has changed."]]);
  });
});
