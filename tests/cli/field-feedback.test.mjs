// Faults that have made similar tools miss feedback.

import assert from "node:assert/strict";
import { assertFixed, BOT, lines, scene, suggestion, test, topic } from "./scene.mjs";

const BURIED = `**Actionable comments posted: 0**

> [!CAUTION]
> Some comments are outside the diff.
>
> <details>
> <summary>⚠️ Outside diff range comments (1)</summary><blockquote>
>
> <details>
> <summary>till.txt (1)</summary><blockquote>
>
> \`4-5\`: **Close the drawer after a sale.**
>
> It stays open when the printer fails.
>
> </blockquote></details>
>
> </blockquote></details>`;

topic("known faults in finding feedback", () => {
  test("everything past the first hundred dropped: every level is paged to its end", async (t) => {
    const { pull, home, list } = await scene(t);
    const place = { path: "cart.txt", line: 2, diffHunk: "@@ -0,0 +1,2 @@\n+cart 1\n+cart 2" };
    const many = (make) => Array.from({ length: 100 }, (_, index) => make(index));
    many((index) => pull.thread({ ...place, body: `Point ${index}.`, resolved: true }));
    const long = pull.thread({ ...place, body: "The first word." });
    const lastWord = many((index) => long.reply({ body: `Word ${index}?` })).at(-1);
    const review = pull.review({ body: "Please add a migration." });
    many(() => pull.comment({ author: "me", body: "Rebased." }));
    const comment = pull.comment({ body: "Please update the changelog." });
    await home.json(["sync"]);
    assert.deepEqual(
      (await list()).new_feedback.sort(),
      [lastWord, comment, review].map(({ itemId }) => itemId),
    );
  });

  test("findings outside threads never shown: they are items with nothing to resolve", async (t) => {
    const { github, pull, home, list, decline, publish } = await scene(t);
    const review = pull.review({ author: BOT, body: BURIED });
    const comment = pull.comment({ body: "Please add a changelog entry." });
    await home.json(["sync"]);
    const [asked, finding, ...rest] = (await list()).feedback;
    assert.deepEqual([asked.id, rest], [comment.itemId, []]);
    assert.match(finding.id, new RegExp(`^${review.itemId}-[0-9a-f]{8}$`));
    assert.deepEqual([finding.path, finding.thread_id], ["till.txt", null]);
    assert.match(finding.title, /Close the drawer/);
    await decline(finding);
    assert.equal((await publish()).round.entries[0].resolve, null);
    assert.deepEqual(github.mutations, []);
  });

  test("an outdated thread counted as done: it is open, with its original code", async (t) => {
    const { pull, home, list } = await scene(t);
    const thread = pull.thread({ path: "cart.txt", line: 9, body: "This rounds twice." });
    pull.push({ message: "Start again", files: { "cart.txt": null } });
    assert.deepEqual(thread.place, { line: null, startLine: null, isOutdated: true });
    assert.match((await home.run(["show", pull.key, thread.itemId])).stdout, /> +9 +cart 9/);
    assert.deepEqual((await list()).new_feedback, [thread.itemId]);
  });

  test("bots told by their name: only the type counts", async (t) => {
    const { pull, sync, item } = await scene(t);
    const [bot, person] = [BOT, "talbot"].map((author) =>
      pull.thread({ path: "cart.txt", line: 2, author, body: "Why?" }),
    );
    await sync();
    assert.deepEqual([(await item(bot)).is_bot, (await item(person)).is_bot], [true, false]);
  });

  test("one SAML organisation failing everything: the rest syncs, and its cached work is kept", async (t) => {
    const { github, pull, home } = await scene(t);
    const guarded = github.repository("guarded/app").pull({});
    const last = github.repository("me/notes").pull({});
    const comment = guarded.comment({ body: "Please add a test." });
    await home.json(["decide", guarded.key, comment.itemId, "defer"]);
    guarded.repository.saml = true;
    for (const each of [pull, last]) each.comment({ body: "Please add a changelog entry." });
    const { status, error } = await home.json(["sync"], { code: 1 });
    assert.equal(status, "partial");
    assert.match(error, /SSO|single sign-on/i);
    const { pulls } = await home.json(["list"]);
    assert.deepEqual(
      pulls.map(({ repo, new_feedback, pending_execution }) => [
        repo,
        new_feedback.length,
        pending_execution.length,
      ]),
      [
        ["acme/app", 1, 0],
        ["guarded/app", 0, 1],
        ["me/notes", 1, 0],
      ],
    );
  });

  test("a deleted account crashing the view: it is a ghost, and fully usable", async (t) => {
    const { pull, decide, list, publish } = await scene(t);
    const thread = pull.thread({
      path: "cart.txt",
      line: 2,
      author: null,
      nullCommit: true,
      body: suggestion("basket 2"),
    });
    thread.reply({ author: null, body: "+1" });
    pull.review({ author: null, body: "Please add a test." });
    await decide(thread, "implement");
    assert.deepEqual(
      (await list()).feedback.map(({ author }) => author),
      ["ghost", "ghost"],
    );
    await publish();
    assertFixed(pull, thread);
    assert.equal(pull.text("cart.txt"), lines("cart", { 2: "basket 2" }));
  });

  test("the rate limit spent in minutes: queries shrink, polls are cheap, and a limit keeps the inbox", async (t) => {
    const { github, repository, pull, home } = await scene(t);
    for (let count = 1; count < 60; count += 1) repository.pull({ branch: pull.branch, commits: [] });
    const timeout = github.fault({ on: ({ nodes }) => nodes > 1000, kind: "timeout" });
    assert.equal((await home.json(["sync"])).pulls.length, 60);
    const struck = github.requests.findIndex(({ fault }) => fault);
    assert.equal(timeout.hits, 1);
    assert.ok(github.requests[struck + 1].nodes < github.requests[struck].nodes);
    const first = github.budget.used;
    await home.json(["sync"]);
    const hourly = first + 30 * (github.budget.used - first);
    assert.ok(hourly < 5000 / 4, `An hour of polling would cost ${hourly} of 5000 points`);

    const limit = github.fault({
      on: "graphql",
      kind: "primary-limit",
      spelling: "RATE_LIMIT",
      resetIn: 1800,
      times: Infinity,
    });
    const { code, problems } = await home.json(["sync"], { code: 1 });
    assert.deepEqual([code, limit.hits], ["rate_limited", 1]);
    assert.ok(Date.parse(problems[0].retry_at) > Date.now());
    assert.equal((await home.json(["list"])).pulls.length, 60);
  });
});
