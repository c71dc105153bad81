// Deciding item by item, on a pseudo-terminal.

import assert from "node:assert/strict";
import { localBranch, MARKDOWN } from "./findings.mjs";
import { assertFixed, assertNothingSent, REASON, scene, suggestion, test, topic } from "./scene.mjs";
import { CTRL_C, converse } from "./terminal.mjs";

async function threeThreads(t) {
  const made = await scene(t);
  const { pull, home } = made;
  const threads = [
    pull.thread({ path: "cart.txt", line: 2, body: `Name it well.\n\n${suggestion("basket 2")}` }),
    pull.thread({ path: "cart.txt", line: 8, body: "Guard against null.\u001b[2J" }),
    pull.thread({ path: "till.txt", line: 5, body: "Cache the rates." }),
  ];
  const walk = (turns, ...flags) => converse(home, ["triage", pull.key, ...flags], turns);
  return { ...made, threads, walk, decisions: () => threads.map((one) => made.keys(one)?.decision) };
}

topic("triage", () => {
  test("each item comes with its code and advice, and nothing goes out before `run`", async (t) => {
    const { github, pull, threads, walk, decisions, publish } = await threeThreads(t);
    const { code, stdout } = await walk([
      [/1 of 3.*> +2 +cart 2.*\+basket 2.*Advice: applies, not judged/s, "i\n"],
      [/2 of 3.*Guard against null.*No advice/s, "d\n"],
      [/3 of 3/, "u\n"],
      [/2 of 3/, "x\n"],
      [/Reply/, "\n"],
      [/Decide/, "decline\n"],
      [/Reply/, `${REASON}\n`],
      [/3 of 3.*Cache the rates/s, "d\n"],
    ]);
    assert.equal(code, 0, stdout);
    assert.match(stdout, /Decided 3 items; 0 left/);
    assert.ok(!stdout.includes("\u001b[2J"));
    assert.deepEqual(decisions(), ["implement", "decline", "defer"]);
    assertNothingSent(github);
    await publish();
    assertFixed(pull, threads[0]);
    assert.ok(threads[1].replies[0].startsWith(REASON));
  });

  test("it resumes after Ctrl-C, even offline, and --reset asks about skipped items again", async (t) => {
    const { github, walk, decisions } = await threeThreads(t);
    const stopped = await walk([
      [/Name it well/, "i\n"],
      [/Guard against/, "s\n"],
      [/Cache the rates/, CTRL_C],
    ]);
    assert.equal(stopped.code, 1);
    assert.deepEqual(decisions(), ["implement", undefined, undefined]);
    await github.offline();
    assert.equal((await walk([[/1 of 1.*Cache the rates/s, "q\n"]])).code, 0);
    const turns = [
      [/1 of 2.*Guard against/s, "s\n"],
      [/Cache the rates/, "d\n"],
    ];
    assert.match((await walk(turns, "--reset")).stdout, /Decided 1 item; 1 left/);
    await walk([[/1 of 1.*Guard against/s, "q\n"]]);
  });

  test("an imported finding is declined with no reply to write", async (t) => {
    const { home, cwd, json } = await localBranch(t);
    await json(["import", home.write("findings.md", MARKDOWN)]);
    const turns = [
      [/never taken off.*return sum;/s, "x\n"],
      [/closes at once/, "q\n"],
    ];
    await converse(home, ["triage"], turns, { cwd });
    assert.equal((await json(["list"])).pulls[0].feedback[0].decision, "decline");
  });

  test("with no terminal it exits 2, and asks GitHub nothing", async (t) => {
    const { github, pull, home } = await threeThreads(t);
    assert.match((await home.json(["triage", pull.key], { code: 2 })).error, /no terminal/);
    assert.deepEqual(github.requests, []);
  });
});
