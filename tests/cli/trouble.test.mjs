// Accounts, and what is said when a token, the network or git is missing.

import assert from "node:assert/strict";
import { Desktop } from "../rig/desktop.mjs";
import { makeHome } from "../rig/index.mjs";
import { scene, strictGitHub, suggestion, test, topic } from "./scene.mjs";

topic("trouble", () => {
  test("a wrong token and no token each say how to sign in", async (t) => {
    const { home } = await scene(t);
    for (const REDRESS_TOKEN of ["wrong-token-1234", undefined]) {
      for (const args of [["sync"], ["auth", "status"]]) {
        const answer = await home.json(args, { code: 1, env: { REDRESS_TOKEN } });
        assert.deepEqual([answer.status, answer.code], ["error", "signed_out"]);
        assert.match(answer.error, /sign in/i);
        assert.ok(!JSON.stringify(answer).includes("wrong-token"));
      }
    }
    const [account] = (await home.json(["auth", "status"])).accounts;
    assert.deepEqual([account.login, account.source], ["me", "environment"]);
  });

  test("GH_TOKEN is not sent to another host", async (t) => {
    const { github, home } = await scene(t);
    const env = { REDRESS_TOKEN: undefined, GH_TOKEN: github.token };
    assert.equal((await home.json(["sync"], { code: 1, env })).code, "signed_out");
    assert.deepEqual(github.requests, []);
  });

  test("a login is kept in the keyring until logout", async (t) => {
    const github = await strictGitHub(t);
    const pull = github.repository("acme/app").pull({});
    const home = makeHome(t);
    const desktop = await Desktop.start(home);
    await home.json(["auth", "login", "--host", github.url, "--with-token"], { input: `${github.token}\n` });
    assert.equal(await desktop.secretCount(), 1);
    assert.equal(
      (await home.start("grep", ["-r", github.token, "."]).done).code,
      1,
      "a file holds the token",
    );
    assert.equal((await home.json(["sync", pull.key])).pulls.length, 1);
    await home.json(["auth", "logout"]);
    assert.equal(await desktop.secretCount(), 0);
    assert.equal((await home.json(["sync"], { code: 1 })).code, "signed_out");
  });

  test("login checks the token, and keeps nothing where there is no keyring", async (t) => {
    const github = await strictGitHub(t);
    const home = makeHome(t);
    const login = (flag, input) =>
      home.json(["auth", "login", "--host", github.url, flag], { code: 1, input });
    assert.equal((await login("--with-token", "wrong-token-1234\n")).code, "signed_out");
    assert.equal((await login("--with-token", `${github.token}\r\n`)).code, "keyring");
    home.program("gh", `echo ${github.token}`);
    assert.equal((await login("--gh")).code, "keyring");
    assert.deepEqual((await home.json(["auth", "status"], { code: 1 })).accounts, []);
  });

  test("with no network sync fails, while list, analyze and decide work from the cache", async (t) => {
    const { github, pull, home, list, decide, publish, keys } = await scene(t);
    const thread = pull.thread({ path: "cart.txt", line: 2, body: suggestion("basket 2") });
    await home.json(["analyze", pull.key]);
    await github.offline();
    const answer = await home.json(["sync"], { code: 1 });
    assert.equal(answer.code, "unreachable");
    assert.ok(answer.error.includes("127.0.0.1") && answer.problems[0].next_step);
    assert.deepEqual((await list()).pending_decision, [thread.itemId]);
    assert.deepEqual((await home.json(["analyze", pull.key, "--reanalyze"])).written, [thread.itemId]);
    await decide(thread, "implement");
    assert.equal((await publish(1)).code, "unreachable");
    assert.ok(!keys(thread).executed_at);
    await github.online();
    await publish();
    assert.equal(thread.replies.length, 1);
  });

  test("a host that answers with an error page is unreachable, not an empty inbox", async (t) => {
    const { github, home } = await scene(t);
    github.fault({ on: "graphql", kind: "html-5xx", times: Infinity });
    const answer = await home.json(["sync"], { code: 1 });
    assert.deepEqual([answer.status, answer.code, answer.pulls], ["error", "unreachable", undefined]);
  });

  test("without git, feedback is listed and a fix says to install it", async (t) => {
    const { pull, home, implement, list, publish } = await scene(t, { home: { without: ["git"] } });
    await implement("cart.txt", 2, "basket 2");
    pull.thread({ path: "till.txt", line: 2, body: "Why?" });
    for (const answer of [await home.json(["analyze", pull.key], { code: 1 }), await publish(1)]) {
      assert.equal(answer.code, "git_missing");
      assert.match(answer.error, /install/i);
    }
    assert.equal((await list()).feedback.length, 2);
  });

  test("a corrupt database is reported, and loses no decision", async (t) => {
    const { pull, home, implement, publish } = await scene(t);
    const thread = await implement("cart.txt", 2, "basket 2");
    home.write(".local/share/redress/redress.db", "not a database ".repeat(500));
    const { code, stderr } = await home.run(["sync", pull.key]);
    assert.equal(code, 0);
    assert.match(stderr, /^notice: /m);
    await publish();
    assert.equal(thread.replies.length, 1);
  });
});
