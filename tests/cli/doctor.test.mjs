// `redress doctor` names each fault with its remedy.

import assert from "node:assert/strict";
import { makeHome } from "../rig/index.mjs";
import { scene, test, topic } from "./scene.mjs";

/** The failed checks, as lines. Each must have a remedy, and the exit code must say whether there are any. */
async function failures(home, env) {
  const { code, stdout } = await home.run(["doctor", "--json"], { env });
  const failed = JSON.parse(stdout).checks.filter(({ status }) => status === "failed");
  assert.equal(code, failed.length > 0 ? 1 : 0);
  for (const check of failed) assert.ok(check.remedy, check.name);
  return failed.map(({ name, detail, remedy }) => `${name}: ${detail} ${remedy}`).join("\n");
}

topic("the doctor", () => {
  test("a sound setup passes with no keyring, gh or agent, and nothing is written to GitHub", async (t) => {
    const { github, home, sync } = await scene(t);
    await sync();
    assert.equal(await failures(home), "");
    const { stdout } = await home.run(["doctor"]);
    for (const line of [/^ok .*Signed in as me/m, /^warning +Keyring/m, /^ok +Git: Version 2/m])
      assert.match(stdout, line);
    assert.ok(!stdout.includes(home.directory), stdout);
    assert.deepEqual([github.mutations, github.pushes], [[], []]);
  });

  test("each trouble of an account is told apart", async (t) => {
    const { github, repository, home } = await scene(t);
    assert.match(await failures(home, { REDRESS_TOKEN: "wrong-token" }), /expired or revoked/);
    github.options.scopes = "public_repo";
    assert.match(await failures(home), /lacks the `repo` scope/);
    github.options.scopes = null;
    repository.saml = true;
    assert.match(await failures(home), /single sign-on.*http:\/\/127\.0\.0\.1/);
    await github.offline();
    assert.match(await failures(home), /Could not reach/);
    await github.online();
    github.fault({ on: "graphql", kind: "primary-limit", resetIn: 600 });
    assert.match(await failures(home), /rate limit.*after \d\d:\d\d/);
  });

  test("each fault of this machine is found in one run", async (t) => {
    const home = makeHome(t, { env: { SSL_CERT_FILE: "/no/such.pem", HTTPS_PROXY: "http://me:a/b-word@[" } });
    home.program("git", "echo git version 2.20.1");
    home.write(".sdlc", "a file");
    const repos = '[repos."acme/app"]\nagent = "my-agent --key agent-word"\n[repos."acme/b"]\nreply = 7\n';
    home.write(".config/redress/config.toml", repos);
    const found = await failures(home);
    assert.deepEqual(
      found.split("\n").map((line) => line.split(":")[0]),
      [
        "Accounts",
        "Proxy",
        "Certificates",
        "Git",
        "Agent for acme/app",
        "Settings",
        "Analysis files",
        "Posting gate",
      ],
    );
    assert.doesNotMatch(found, /b-word|agent-word/);
  });

  test("signing is checked without signing", async (t) => {
    const { home, link } = await scene(t, { home: { tools: ["ssh-keygen", "ssh-add"] } });
    const git = await link();
    await git("config", "commit.gpgsign", "true");
    assert.match(await failures(home), /^Clone of acme\/app: .*gpg, which was not found/);
    await git("config", "gpg.format", "ssh");
    await git("config", "user.signingkey", "~/key.pub");
    assert.match(await failures(home), /key\.pub cannot be read/);
    await home.start("ssh-keygen", ["-q", "-t", "ed25519", "-N", "", "-f", "key"]).done;
    assert.equal(await failures(home), "");
    await git("config", "user.signingkey", `key::${home.read("key.pub").trim()}`);
    assert.match(await failures(home), /needs an SSH agent.*SSH_AUTH_SOCK/);
  });
});
