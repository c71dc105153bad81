// What keeps an agent's work from going further than the person meant.

import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { scriptAgent, startGitHub, waitFor } from "../rig/index.mjs";
import { assertFixed, assertNothingSent, COMMITS, lines, scene, test, topic } from "./scene.mjs";

const [FIX, REPLY] = ["# Write one fix", "# Write the reply"];
const TEXT = "Fixed in {commit}: cart.txt now refuses an empty cart.";
const PLAN = { steps: "Add a guard against an empty cart to cart.txt.", kind: "hardening" };
const cart = (text) => ({ "cart.txt": lines("cart", { 2: text }) });
const replies = (reply = TEXT) => ({ match: REPLY, steps: [{ json: { reply } }] });
const verdict = (thread, more) => ({
  id: thread.itemId,
  points_at: "The cart.",
  asks_for: "A guard.",
  rule: "R6",
  confidence: "high",
  reason: "The code bears this out.",
  evidence: [{ path: "cart.txt", line: 2, quote: "cart 2" }],
  plan: PLAN,
  ...more,
});
const answer = (...verdicts) => ({ json: { verdicts } });

async function guarded(t, files = cart("guarded"), options = undefined) {
  const all = await scene(t, options);
  const { home, pull } = all;
  const agent = scriptAgent(home, [replies(), { steps: [{ write: files }] }]);
  await agent.switchOn("acme/app");
  return {
    ...all,
    agent,
    thread: pull.thread({ path: "cart.txt", line: 2, body: "An empty cart slips through here." }),
    analyze: (code = 0) => home.json(["analyze", pull.key], { code }),
  };
}

topic("a fix that depends on another", () => {
  async function dependent(t) {
    const all = await guarded(t);
    const { agent, pull, thread } = all;
    const helper = pull.thread({ path: "till.txt", line: 7, body: "The till lacks a helper." });
    const plan = { ...PLAN, depends_on: [helper.itemId] };
    agent.script([{ steps: [answer(verdict(thread, { plan }), verdict(helper))] }]);
    await all.analyze();
    agent.script([
      replies(),
      { match: "slips through", steps: [{ write: cart("calls the helper") }] },
      { steps: [{ write: { "till.txt": "the helper\n" } }] },
    ]);
    await all.decide(thread, "implement");
    return { ...all, helper };
  }
  const cause = ({ round }, { itemId }) => round.left_out.find(({ id }) => id === itemId).held.problem.cause;

  test("waits while that one is held", async (t) => {
    const { thread, helper, set, decide, publish, see, github, pull } = await dependent(t);
    await set("check", "true");
    await decide(helper, "implement");
    await publish(1);
    await see(thread);
    assert.match(cause(await publish(1), thread), /depends on “The till/);
    assertNothingSent(github);
    await see(helper);
    await publish();
    assertFixed(pull, thread);
  });

  test("is held once that one is undone, until it is written again", async (t) => {
    const { thread, helper, decide, preview, publish, github, home, pull } = await dependent(t);
    await decide(helper, "implement");
    assert.deepEqual((await preview()).warnings, []);
    await decide(helper, "reset");
    assert.match(cause(await publish(1), thread), /depends on “The till/);
    assertNothingSent(github);
    await home.json(["fix", pull.key, thread.itemId, "--agent"]);
    assert.match((await publish()).round.warnings.join(), /depends on “The till/);
  });

  test("goes out after that one was published", async (t) => {
    const { thread, helper, set, decide, publish, see, pull } = await dependent(t);
    await set("check", "true");
    await decide(helper, "implement");
    await publish(1);
    await see(helper);
    await publish(1);
    await see(thread);
    await publish();
    assertFixed(pull, thread);
  });
});

topic("consent", () => {
  test("it holds on one host, until it is set again on another", async (t) => {
    const { agent, home, set } = await guarded(t, { Makefile: "all:\n" });
    await set("trust_code", "true");
    const other = await startGitHub(t);
    const commits = [{ message: "Add a note", files: { "note.txt": "note\n" } }];
    const pull = other.repository("acme/app").pull({ number: 77, commits });
    const { itemId } = pull.thread({ path: "note.txt", line: 1, body: "This is wrong here." });
    const env = { REDRESS_HOST: new URL(pull.url).origin, REDRESS_TOKEN: other.token };
    const there = (args, code = 0) => home.json(args, { env, code });
    await there(["analyze", pull.key]);
    assert.match((await there(["fix", pull.key, itemId, "--agent"], 1)).error, /was set for acme\/app on/);
    assert.equal(agent.runs.length, 0);

    await there(["config", "set", "--repo", "acme/app", "agent", agent.command]);
    await there(["fix", pull.key, itemId, "--agent"]);
    assert.equal((await there(["run", pull.key, "--yes"], 1)).round.left_out[0].held.reason, "unseen");
  });

  test("switching off ends a job before its next turn", async (t) => {
    const { agent, home, pull, thread, decide, set } = await guarded(t);
    agent.script([replies(), { steps: [{ waitFor: home.path("go") }, { write: cart("guarded") }] }]);
    await decide(thread, "implement");
    const child = home.spawn(["run", pull.key, "--dry-run"]);
    await waitFor(() => agent.prompts.length === 1, "the prompt");
    await set("agent", "");
    home.write("go", "");
    await child.done;
    assert.equal(agent.prompts.length, 1);
  });
});

topic("a fix", () => {
  for (const extra of ["cc @acme/all", "![x](x.png)", "See [this](x).", "Also fixed in deadbe1."]) {
    test(`its reply cannot hold "${extra}"`, async (t) => {
      const { agent, thread, decide, publish } = await guarded(t);
      const reply = `${TEXT} ${extra}`;
      agent.script([{ match: FIX, steps: [{ write: cart("guarded") }] }, { steps: [{ json: { reply } }] }]);
      await decide(thread, "implement");
      await publish();
      assert.match(thread.replies[0], /^Fixed in \w{7}\.\n/);
    });
  }

  test("an ignored file that it needs goes out once it is read, and a build's output never", async (t) => {
    const needed = ["lib/helper.txt", "new/deep/part.txt"];
    const written = [...needed, "lib/cache.txt", "out/built.txt"].map((path) => [path, "new\n"]);
    const files = { ...cart("guarded"), ...Object.fromEntries(written) };
    const repository = { files: { ".gitignore": "lib/\nnew/\nout/\n", "lib/a.txt": "a\n" } };
    const { agent, home, pull, thread, decide, publish, see, set } = await guarded(t, files, { repository });
    const held = async () => (await publish(1)).round.left_out[0].held.problem.cause;
    await set("trust_code", "true");
    await decide(thread, "implement");
    assert.match(await held(), /may be incomplete.*"lib\/helper\.txt", "new\/"/);

    const sorts = { match: "# Files that git ignores", steps: [{ json: { needed } }] };
    agent.script([replies(), sorts, { steps: [{ write: files }] }]);
    await home.json(["fix", pull.key, thread.itemId, "--agent"]);
    agent.script([replies(), { steps: [{ write: cart("revised") }] }]);
    await home.json(["fix", pull.key, thread.itemId, "--revise", "Word it better."]);
    assert.match(await held(), /part\.txt" is ignored by git, and the fix adds it/);
    await see(thread);
    await publish();
    assert.deepEqual(
      written.map(([path]) => pull.text(path)),
      ["new\n", "new\n", null, null],
    );
  });

  test("no prompt holds the text of a .env file, whoever changes or quotes it", async (t) => {
    const env = (value) => ({ ".env": `PORT=hush\nAPI_KEY=${value}\n` });
    const commits = [...COMMITS, { message: "Change the key", files: env("hush-of-the-head") }];
    const options = { commits, repository: { files: env("hush-of-the-base") } };
    const { agent, home, pull, thread, analyze, set, preview } = await guarded(t, {}, options);
    const key = pull.thread({ path: ".env", line: 2, body: "Is `API_KEY=hush-of-the-head` a real key?" });
    agent.script([{ steps: [answer(verdict(thread), verdict(key))] }]);
    await analyze();
    assert.match(agent.prompts[0], /"\.env" is changed too.*Is `\[hidden\]` a real key/s);

    const { path } = await home.json(["fix", pull.key, thread.itemId, "--open"]);
    writeFileSync(join(path, ".env"), env("hush-of-mine")[".env"]);
    await home.json(["fix", pull.key, thread.itemId, "--take"]);
    const reviews = { match: '"findings"', steps: [{ json: { findings: [] } }] };
    agent.script([replies(), reviews, { steps: [{ write: cart("guarded") }] }]);
    await set("review_pass", "true");
    await home.json(["fix", pull.key, thread.itemId, "--revise", "Guard the cart too."]);
    await preview();
    // The analysis, the revision, the reply and the review.
    assert.equal(agent.prompts.filter((prompt) => prompt.includes('".env" is changed too')).length, 4);
    assert.doesNotMatch(agent.prompts.join(), /hush/);
  });

  test("its patch outlives an interrupted reply", async (t) => {
    const { agent, home, pull, thread, decide, publish } = await guarded(t);
    agent.script([{ match: REPLY, steps: [{ hang: true }] }, { steps: [{ write: cart("first") }] }]);
    await decide(thread, "implement");
    const child = home.spawn(["run", pull.key, "--dry-run"]);
    await waitFor(() => agent.prompts.length === 2, "the reply's prompt");
    child.kill("SIGINT");
    await child.done;
    agent.script([replies(), { steps: [{ write: cart("second") }] }]);
    await publish();
    assert.equal(pull.text("cart.txt"), cart("first")["cart.txt"]);
    assert.match(thread.replies[0], /now refuses an empty cart/);
  });

  test("minimised comments are not quoted", async (t) => {
    const { agent, thread, decide, preview } = await guarded(t);
    thread.reply({ body: "Hidden orders.", author: "reviewer-b", minimized: "SPAM" });
    thread.reply({ body: "Still wrong, please fix the cart." });
    await decide(thread, "implement");
    await preview();
    assert.match(agent.prompts[0], /Still wrong/);
    assert.doesNotMatch(agent.prompts.join(), /Hidden orders/);
  });

  test("a change to CI waits until that very patch is seen, even with no check", async (t) => {
    const path = ".github/workflows/ci.yml";
    const { agent, home, pull, thread, decide, publish, see, github } = await guarded(t, { [path]: "one\n" });
    await decide(thread, "implement");
    const [{ held, digest }] = (await publish(1)).round.left_out;
    assert.equal(held.reason, "unseen");
    assertNothingSent(github);
    assert.ok((await home.run(["run", pull.key, "--dry-run"])).stdout.includes(`--seen=${digest}`));

    agent.script([replies(), { steps: [{ write: { [path]: "two\n" } }] }]);
    await home.json(["fix", pull.key, thread.itemId, "--agent"]);
    const refusal = async (flag, code) =>
      (await home.json(["adjust", pull.key, thread.itemId, flag], { code })).error;
    assert.match(await refusal(`--seen=${digest}`, 1), /not the digest/);
    assert.match(await refusal("--seen", 2), /which version/);
    await publish(1);
    await see(thread);
    await publish();
    assert.equal(pull.text(path), "two\n");
  });

  test("a hidden file is quoted for analysis unless it is .env, and costs no run to fix", async (t) => {
    const repository = { files: { ".cursorrules": "Be breif.\n", ".env": "KEY=private\n" } };
    const { agent, pull, thread, decide, preview, analyze } = await guarded(t, {}, { repository });
    const typo = pull.thread({ path: ".cursorrules", body: "There is a typo in here." });
    const key = pull.thread({ path: ".env", body: "Rename this variable, please." });
    agent.script([{ steps: [answer(...[thread, typo, key].map((item) => verdict(item)))] }]);
    await analyze();
    assert.match(agent.prompts[0], /1: Be breif/);
    assert.doesNotMatch(agent.prompts[0], /KEY=private/);
    await decide(typo, "implement");
    assert.equal((await preview(1)).left_out[0].held.problem.next_step, "Edit this yourself.");
    assert.equal(agent.runs.length, 1);
  });
});

topic("an analysis", () => {
  test("already fixed needs a commit that changes a cited file", async (t) => {
    const { agent, pull, thread, analyze } = await guarded(t);
    const claim = (subject) => {
      const { oid } = pull.log().find((commit) => commit.subject === subject);
      const commit = oid.slice(0, 7);
      const reply = `Already fixed in ${commit}, which adds the guard to cart.txt.`;
      agent.script([{ steps: [answer(verdict(thread, { rule: "R4", commit, reply }))] }]);
    };
    claim("Add the till");
    await analyze(1);
    assert.match(agent.prompts[1], /changes no file that `evidence` cites/);
    claim("Add the cart");
    assert.equal((await analyze()).written.length, 1);
  });

  test("a read that names no path is refused, and thinking is not", async (t) => {
    const { agent, thread, analyze } = await guarded(t);
    const asks = ["read", "think"].map((kind) => ({ ask: { kind, title: "Something" } }));
    agent.script([{ steps: [...asks, answer(verdict(thread))] }]);
    await analyze();
    const answers = agent.entries("permission").map((entry) => entry.answer);
    assert.deepEqual(answers, ["reject_once", "allow_once"]);
  });

  test("it may read with git, and is discarded if it writes under .git", async (t) => {
    const { agent, thread, analyze } = await guarded(t);
    agent.script([{ steps: [{ write: { ".git/hooks/pre-commit": "x" } }, answer(verdict(thread))] }]);
    assert.match(JSON.stringify(await analyze(1)), /wrote files.*pre-commit/);
    agent.script([
      {
        steps: [
          { run: "git status; git diff HEAD~; git log; git hash-object -w cart.txt" },
          answer(verdict(thread)),
        ],
      },
    ]);
    assert.equal((await analyze()).written.length, 1);
  });
});
