// One fix for several items, patches, and the words that go out with a fix.

import assert from "node:assert/strict";
import { assertFixed, lines, scene, subjects, suggestion, test, topic } from "./scene.mjs";

/** Replaces one line of `cart.txt` or `till.txt`. */
const diff = (name, line, text) =>
  `--- a/${name}.txt\n+++ b/${name}.txt\n@@ -${line - 1},3 +${line - 1},3 @@\n` +
  ` ${name} ${line - 1}\n-${name} ${line}\n+${text}\n ${name} ${line + 1}\n`;

const firstLine = (thread) => thread.replies[0].split("\n")[0].replace(/\b[0-9a-f]{7}\b/, "HASH");

async function withFix(t) {
  const found = await scene(t);
  const { pull, home } = found;
  const ask = (path, line, body, author) => pull.thread({ path, line, body, author });
  const fix = (threads, args, options) =>
    home.json(["fix", pull.key, ...threads.map(({ itemId }) => itemId), ...args], options);
  const patch = (threads, input, ...args) => fix(threads, ["--patch", "-", ...args], { input });
  return { ...found, ask, fix, patch };
}

topic("one fix for several items", () => {
  test("each reply names the commit at its own lines, and declining the first loses nothing", async (t) => {
    const { pull, ask, patch, decline, publish } = await withFix(t);
    const first = ask("cart.txt", 8, "Mostly good. Before merge");
    const [cart, till] = [ask("cart.txt", 2, "Why a cart?"), ask("till.txt", 5, "Is till the word?")];
    await patch(
      [first, cart, till],
      diff("cart", 2, "basket") + diff("till", 5, "register"),
      "--summary",
      "Use shop words",
    );
    await decline(first);
    await publish();
    assert.deepEqual(
      [cart, till].map((thread) => assertFixed(pull, thread).message.trim()),
      ["fixup! Add the cart\n\nUse shop words", "fixup! Add the till\n\nUse shop words"],
    );
    assert.equal(firstLine(till), "Fixed in HASH: Use shop words.");
    assert.equal(subjects(pull).length, 4);
  });

  test("a suggestion covers another item, and only its author is told that it was theirs", async (t) => {
    const { pull, ask, fix, set, publish } = await withFix(t);
    await set("commit_style", "commit");
    const suggested = ask("cart.txt", 2, `Mostly good. Before merge\n\n${suggestion("basket")}`);
    const [other, own] = [ask("cart.txt", 2, "Is that British?", "reviewer-b"), ask("till.txt", 5, "nit")];
    const { related } = await fix([suggested], ["--suggestion"]);
    assert.deepEqual(related, [{ id: other.itemId, title: "Is that British?", relation: "covers" }]);
    await fix([other], ["--same-as", suggested.itemId]);
    await fix([own], ["--patch", "-"], { input: diff("till", 5, "register") });
    await publish();
    assert.deepEqual([suggested, other, own].map(firstLine), [
      "Applied your suggestion in HASH.",
      "Fixed in HASH.",
      "Fixed in HASH.",
    ]);
    assert.deepEqual(subjects(pull).slice(2), [
      "Apply a suggestion to cart.txt",
      "Address review feedback on till.txt",
    ]);
  });

  test("an edit goes to all that share the fix, and one whose lines it leaves waits again", async (t) => {
    const { pull, home, ask, fix, patch, item, set, publish } = await withFix(t);
    await set("editor", "true");
    const threads = [
      ask("cart.txt", 2, "Why a cart?"),
      ask("cart.txt", 2, "Reads oddly", "reviewer-b"),
      ask("till.txt", 5, "Till?"),
      // The fix changes none of its lines, so the part that is dropped may have been its answer.
      ask("cart.txt", 7, "Is this used at the till?"),
    ];
    await patch(threads, diff("cart", 2, "basket") + diff("till", 5, "register"));
    const path = (await fix([threads[0]], ["--open"])).path.slice(home.path().length + 1);
    home.write(`${path}/cart.txt`, lines("cart", { 2: "trolley" }));
    home.write(`${path}/till.txt`, lines("till"));
    await fix([threads[0]], ["--take"]);
    for (const thread of threads.slice(2)) assert.equal((await item(thread)).view, "waiting");
    await publish();
    assert.equal(assertFixed(pull, threads[1]).oid, assertFixed(pull, threads[0]).oid);
    assert.deepEqual([pull.text("cart.txt"), threads[2].replies], [lines("cart", { 2: "trolley" }), []]);
  });

  test("a point waits again when an edit undoes a part of the fix that it shares", async (t) => {
    const { pull, home, ask, fix, patch, set, sync, list } = await withFix(t);
    await set("editor", "true");
    const body = "Before merge:\n1. Rename the cart to basket.\n2. Rename the till to register.";
    pull.review({ body });
    ask("cart.txt", 2, body, "reviewer-b");
    await sync();
    const { feedback } = await list();
    assert.equal(feedback.length, 4);
    const points = feedback.map(({ id }) => ({ itemId: id }));
    await patch(points, diff("cart", 2, "baskte") + diff("till", 5, "register"), "--summary", "Rename");
    const decisions = async () => {
      const now = (await list("--all")).feedback;
      return feedback.map(({ id }) => now.find((item) => item.id === id).decision === "implement");
    };
    await patch([points[0]], diff("cart", 2, "basket") + diff("till", 5, "register"));
    assert.deepEqual(await decisions(), [true, true, true, true]);
    const path = (await fix([points[0]], ["--open"])).path.slice(home.path().length + 1);
    home.write(`${path}/till.txt`, lines("till"));
    assert.equal((await fix([points[0]], ["--take"])).fix.summary, "Rename");
    assert.deepEqual(await decisions(), [true, false, false, false]);
  });

  test("a patch and a new line reach those who share the fix, and one in another file gets a hint", async (t) => {
    const { pull, ask, fix, patch, set, preview, publish } = await withFix(t);
    await set("commit_style", "commit");
    const [one, other] = [ask("cart.txt", 2, "Why a cart?"), ask("cart.txt", 2, "British?", "reviewer-b")];
    const far = ask("till.txt", 5, "This leaks");
    await patch([one, other], diff("cart", 2, "baskte"), "--summary", "Wrong words");
    await fix([far], ["--same-as", one.itemId, "--summary", "Its own words"]);
    await patch([other], diff("cart", 2, "basket"));
    await fix([other], ["--summary", "Right words"]);
    const hinted = (await preview()).entries.filter(({ hints }) => /nothing in till\.txt/.test(hints.join()));
    assert.deepEqual(
      hinted.map(({ id }) => id),
      [far.itemId],
    );
    await publish();
    assert.deepEqual([one, other, far].map(firstLine), [
      "Fixed in HASH: Right words.",
      "Fixed in HASH: Right words.",
      "Fixed in HASH: Its own words.",
    ]);
    assert.deepEqual(
      [subjects(pull).slice(2), pull.text("cart.txt")],
      [["Right words"], lines("cart", { 2: "basket" })],
    );
  });

  test("overlapping fixes name each other, and can be joined", async (t) => {
    const { pull, home, ask, fix, patch, set, preview, publish } = await withFix(t);
    await set("editor", "true");
    const [one, other] = [ask("cart.txt", 2, "Why a cart?"), ask("cart.txt", 3, "Shout it")];
    await patch([one], diff("cart", 2, "basket 2"));
    assert.equal((await patch([other], diff("cart", 2, "CART 2"))).related[0].relation, "overlaps");
    assert.match((await preview(1)).left_out[0].held.problem.cause, /“Why a cart\?”/);
    const file = `${(await fix([other], ["--join", one.itemId])).path.slice(home.path().length + 1)}/cart.txt`;
    assert.match(home.read(file), /<<<<<<< the other fix\nbasket 2\n=======\nCART 2\n>>>>>>> this fix/);
    assert.equal((await preview(1)).commits.length, 0);
    home.write(file, lines("cart", { 2: "BASKET 2" }));
    await fix([other], ["--take"]);
    await publish();
    assert.equal(pull.text("cart.txt"), lines("cart", { 2: "BASKET 2" }));
    assert.equal(assertFixed(pull, one).oid, assertFixed(pull, other).oid);
  });
});

topic("a patch", () => {
  test("reads the same however it was saved, and a bad one names its fault", async (t) => {
    const { pull, home, ask, fix, list } = await withFix(t);
    const thread = ask("cart.txt", 2, "Why a cart?");
    const clean = diff("cart", 2, "basket");
    const cwd = await home.clone(pull.headRepository, { branch: pull.branch });
    home.write("app/cart.txt", lines("cart", { 2: "basket" }));
    await home.git(["commit", "--quiet", "--all", "--message", "Say basket"], { cwd });
    const take = (content, code) => {
      home.write("fix.patch", content);
      return fix([thread], ["--patch", home.path("fix.patch")], { code });
    };
    const expected = (await take(clean)).fix.diff;
    for (const saved of [
      `\ufeff${clean.replaceAll("\n", "\r\n")}`,
      Buffer.from(`\ufeff${clean}`, "utf16le"),
      clean.trimEnd(),
      clean.replace("a/cart.txt", "cart.txt.orig\t2030-01-01 10:00:00").replace("b/", ""),
      await home.git(["format-patch", "-1", "--stdout"], { cwd }),
      await home.git(["diff", "--unified=0", "--no-prefix", "HEAD^"], { cwd }),
    ])
      assert.deepEqual((await take(saved)).fix.diff, expected, String(saved));

    for (const [content, code, cause] of [
      ["Change the cart.\n", 2, /not a unified diff/],
      ["--- /dev/null\n+++ b/../out.txt\n@@ -0,0 +1 @@\n+out\n", 2, /not a path inside the repository/],
      [clean.replace("-cart 2", "-crate 2"), 1, /does not apply.*cart\.txt/],
      [Buffer.alloc(9 << 20, "a"), 1, /larger than 8 MB/],
    ])
      assert.match((await take(content, code)).error, cause);
    await home.json(["fix", pull.key, "--new", "--patch", "-"], { input: "Nothing.", code: 2 });
    assert.equal((await list()).feedback.length, 1);
  });

  test("can be a change of my own, which gets a commit and no reply", async (t) => {
    const { github, pull, home, set, list, publish } = await withFix(t);
    await set("commit_style", "commit");
    const args = ["fix", pull.key, "--new", "--patch", "-", "--summary", "Call it a basket"];
    const { item } = await home.json(args, { input: diff("cart", 2, "basket") });
    assert.deepEqual([item.kind, item.title, item.decision], ["change", "Call it a basket", "implement"]);
    await publish();
    assert.equal(pull.log().at(-1).message.trim(), "Call it a basket");
    assert.deepEqual([github.mutations, (await list()).feedback], [[], []]);
  });
});

topic("a pushed commit", () => {
  test("is named by any revision, with or without a clone", async (t) => {
    const { pull, ask, fix, link } = await withFix(t);
    const thread = ask("cart.txt", 2, "Why a cart?");
    const named = async (revision) => (await fix([thread], ["--commit", revision])).fix.commit.subject;
    assert.deepEqual([await named("HEAD~1"), await named(pull.branch)], ["Add the cart", "Add the till"]);
    const git = await link();
    await git("commit", "--quiet", "--allow-empty", "--message", "Not pushed");
    assert.deepEqual([await named("HEAD~2"), await named("@{upstream}")], ["Add the cart", "Add the till"]);
    assert.match(
      (await fix([thread], ["--commit", "HEAD"], { code: 1 })).error,
      /not a commit of this pull request/,
    );
  });
});
