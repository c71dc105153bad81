// Lists and figures count only what is so.

import assert from "node:assert/strict";
import { COMMITS, lines, scene, subjects, test, topic } from "./scene.mjs";

const hoursAgo = (hours) => new Date(Date.now() - hours * 3_600_000).toISOString();

topic("what is counted", () => {
  for (const [end, state] of [
    ["merge", "merged"],
    ["close", "closed"],
  ])
    test(`nothing waits on a ${state} pull request, unless I bring it back`, async (t) => {
      const { home, pull, sync, list, item, decline } = await scene(t);
      const declined = pull.thread({ path: "cart.txt", line: 2, body: "Name the cart." });
      const open = pull.thread({ path: "till.txt", line: 2, body: "Round the total." });
      await decline(declined);
      pull[end]();
      await sync();
      const { feedback, new_feedback, pending_decision } = await list();
      assert.deepEqual(
        [feedback.map(({ id }) => id), new_feedback, pending_decision],
        [[declined.itemId], [], []],
      );
      assert.equal((await item(open)).set_aside, `The pull request is ${state}.`);
      assert.ok((await home.run(["list"])).stdout.includes(`(${state})`));
      await home.json(["treat-as-feedback", pull.key, open.itemId]);
      assert.equal((await item(open)).view, "waiting");
    });

  test("only a reply that the reviewer can read is an answer", async (t) => {
    const { home, pull, sync, list, decide, decline, publish, set } = await scene(t);
    const ask = (line, body, options) =>
      pull.thread({ path: "cart.txt", line, body, createdAt: hoursAgo(1), ...options });
    const asked = { "Name the cart.": 2, "Round the total.": 30, "Close the socket.": 100 };
    for (const [index, [body, hours]] of Object.entries(asked).entries())
      await decline(ask(index + 1, body, { createdAt: hoursAgo(hours) }));
    const skipped = ask(5, "Sort the imports.");
    await decline(skipped);
    const findings = [{ file: "till.txt", line: 1, title: "Log the failure", body: "It is swallowed." }];
    await home.json(["import", "-", "--pr", pull.key], { input: JSON.stringify(findings) });
    await decline((await list()).feedback.find(({ id }) => id.startsWith("finding-")));
    await home.json(["adjust", pull.key, skipped.itemId, "--skip"]);
    await publish();

    await set("reply", "false");
    await decline(ask(7, "Cache the price."));
    await decide(
      pull.comment({ body: "Please explain the discount rules.", createdAt: hoursAgo(1) }),
      "decline",
      "--reply",
      "They are in the docs.",
    );
    await publish();
    await sync();

    const { totals, time_to_answer } = await home.json(["insights"]);
    assert.equal(totals.declined, 7);
    assert.equal(time_to_answer.answered, 3);
    assert.equal(Math.round(time_to_answer.median_seconds / 3600), 30);
  });

  test("a run that does not ask for folding makes no force-push, whatever a crash left behind", async (t) => {
    const fixup = { message: "fixup! Add the cart", files: { "cart.txt": lines("cart", { 9: "nine" }) } };
    const { github, home, pull, sync, decline, publish } = await scene(t, { commits: [...COMMITS, fixup] });
    await sync();
    const child = home.spawn(["run", pull.key, "--fold", "--dry-run"]);
    github.fault({ on: "git", kind: "refused", before: () => child.signal("SIGKILL") });
    assert.equal((await child.done).signal, "SIGKILL");
    await decline(pull.thread({ path: "cart.txt", line: 2, body: "Name the cart." }));
    await publish();
    assert.deepEqual(subjects(pull), ["Add the cart", "Add the till", "fixup! Add the cart"]);
  });
});
