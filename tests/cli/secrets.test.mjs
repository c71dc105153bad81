// A token that Redress knows never goes out, and what looks like a credential waits until it is released.

import assert from "node:assert/strict";
import { assertFixed, assertNothingSent, atTerminal, lines, scene, test, topic } from "./scene.mjs";

/** Made up, and in two parts so that no scanner reports this file. */
const KEY = ["AKIA", "Q7LM2XV9RT4BZ8KC"].join("");

const nameIt = (pull) => pull.thread({ path: "cart.txt", line: 2, body: "Name this better." });

async function hook(home, name, line) {
  home.write(`hooks/${name}`, `#!/bin/sh\n${line}\n`, { mode: 0o755 });
  await home.git(["config", "--global", "core.hooksPath", home.path("hooks")]);
}

/** Each way for a text to get into a round. */
const PLACES = {
  "a reply": ({ pull, decide }, text) =>
    decide(nameIt(pull), "decline", "--reply", `It works with ${text} here.`),
  "a comment": ({ pull, decide }, text) =>
    decide(pull.review({ body: "Please add a test." }), "decline", "--reply", `It works with ${text} here.`),
  "the footer": async ({ pull, decline, set }, text) => {
    await set("footer", `Sent with ${text}`);
    await decline(nameIt(pull));
  },
  "an issue": ({ pull, decide }, text) =>
    decide(pull.thread({ path: "cart.txt", line: 2, body: `Rotate ${text} soon.` }), "defer", "--follow-up"),
  "a fix": ({ implement }, text) => implement("cart.txt", 2, `key ${text}`),
  "a commit's subject": async ({ home, pull, implement, set }, text) => {
    await set("commit_style", "commit");
    const { itemId } = await implement("cart.txt", 2, "guarded");
    await home.json(["adjust", pull.key, itemId, "--subject", `Use ${text}`]);
  },
  "a file that a hook adds": async ({ home, implement }, text) => {
    await hook(home, "pre-commit", `echo '${text}' > .env && git add .env`);
    await implement("cart.txt", 2, "guarded");
  },
  "a message that a hook adds to": async ({ home, implement }, text) => {
    await hook(home, "commit-msg", `printf '\\nBuilt-with: %s\\n' '${text}' >> "$1"`);
    await implement("cart.txt", 2, "guarded");
  },
};

topic("a secret", () => {
  for (const [place, put] of Object.entries(PLACES)) {
    test(`the account's token in ${place} is refused`, async (t) => {
      const all = await scene(t);
      await put(all, all.github.token);
      const report = await all.publish(1);
      assertNothingSent(all.github);
      assert.deepEqual(
        report.round.left_out.map(({ held }) => held.reason),
        ["token"],
      );
      assert.ok(!JSON.stringify(report).includes(all.github.token));
    });

    test(`a credential in ${place} waits for its release`, async (t) => {
      const all = await scene(t);
      const { github, pull, publish } = all;
      await put(all, KEY);
      const [{ held, digest }] = (await publish(1)).round.left_out;
      assertNothingSent(github);
      assert.match(held.problem.cause, /looks like an AWS access key/);
      await publish(0, "--release", digest);
      const sent = [
        github.mutations,
        pull.log(),
        pull.text("cart.txt"),
        pull.file(".env") && pull.text(".env"),
      ];
      assert.ok(JSON.stringify(sent).includes(KEY));
    });
  }

  test("a release holds for that text only, and a terminal asks for it", async (t) => {
    const { github, pull, home, decide, preview, publish } = await scene(t);
    const thread = nameIt(pull);
    await decide(thread, "decline", "--reply", `The fixture uses ${KEY}.`);
    const [{ digest }] = (await preview(1)).left_out;
    await decide(thread, "decline", "--reply", `Production uses ${KEY}.`);
    await publish(1, "--release", digest);
    assertNothingSent(github);
    const { stdout } = await atTerminal(home, ["run", pull.key], "y\ny\n");
    assert.match(stdout, /Production uses AKIA.*Release it\?.*Publish this\?/s);
    assert.equal(thread.replies.length, 1);
  });

  test("the rest of the round goes out, and a key that the file had already raises no alarm", async (t) => {
    const commits = [{ message: "Add the cart", files: { "cart.txt": lines("cart", { 3: KEY }) } }];
    const { github, pull, implement, publish } = await scene(t, { commits });
    const held = await implement("cart.txt", 8, github.token);
    const sound = await implement("cart.txt", 2, "guarded");
    await publish(1);
    assertFixed(pull, sound);
    assert.deepEqual([held.replies, pull.text("cart.txt")], [[], lines("cart", { 2: "guarded", 3: KEY })]);
  });

  for (const [place, on] of [
    ["a reply", "addPullRequestReviewThreadReply"],
    ["a comment", "addComment"],
    ["an issue", "createIssue"],
    ["a fix", "push-start"],
  ]) {
    test(`a resumed run refuses ${place} with a token that has become known since`, async (t) => {
      const all = await scene(t);
      const { github, pull, home } = all;
      const later = "a-token-of-later";
      await PLACES[place](all, later);
      const child = home.spawn(["run", pull.key, "--yes"]);
      const fault = github.fault({ on, kind: "refused", before: () => child.kill("SIGKILL") });
      await child.done;
      assert.equal(fault.hits, 1);
      const sent = () => [github.mutations.length, github.pushes.length];
      const before = sent();
      const { resumed } = await home.json(["run", pull.key, "--yes"], { code: 1, env: { GH_TOKEN: later } });
      assert.match(resumed.outcomes[0].problem.cause, /one of your GitHub tokens/);
      assert.deepEqual(sent(), before);
    });
  }
});
