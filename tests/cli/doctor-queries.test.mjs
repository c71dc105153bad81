// The doctor tries every read against the host, and names what differs.

import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { ROUTES } from "../stand-in/rest.mjs";
import { fullScene } from "./lacking-scene.mjs";
import { assertNothingSent, test, topic } from "./scene.mjs";

const GRAPHQL = new URL("../../src-tauri/core/src/forge/github/graphql/", import.meta.url);
const sources = readdirSync(GRAPHQL).map((name) => readFileSync(new URL(name, GRAPHQL), "utf8"));
/** The stand-in serves no other route, so Redress can have no other. */
const READS = [
  ...[...sources.join("\n").matchAll(/^query (\w+)/gm)].map(([, name]) => name),
  ...ROUTES.filter(([, pattern]) => pattern.source.startsWith("^GET")).map(([name]) => name),
];

topic("the doctor's queries", () => {
  test("every read is tried, nothing is written, and what cannot be tried gets no tick", async (t) => {
    const { github, pull, check, queries } = await fullScene(t);
    const report = await queries();
    const sent = github.requests.map(({ operation }) => operation);
    const missed = READS.filter((name) => !sent.includes(name));
    assert.deepEqual(missed, [], "Add each new query to forge/github/trial/");
    assert.match(report, new RegExp(`^ok .*: Answered as expected: ${READS.length}, on acme/app#1. $`));
    assertNothingSent(github);
    assert.deepEqual(github.reruns, []);

    check.finish("SUCCESS");
    assert.match(await queries(), /^untried .*Not tried, because no failed job with a log was found/m);
    pull.close();
    const few = /^ok .*: Answered as expected: 2\. \nuntried .*because no open pull request was found/;
    assert.match(await queries(), few);
  });

  test("an old pull request is tried if it alone has a thread", async (t) => {
    const { repository, pull, queries } = await fullScene(t);
    pull.push({ message: "Go on", files: { more: "more\n" } });
    for (const name of "abcde")
      repository.pull({ commits: [{ message: name, files: { [name]: name } }] }).check({ name: "build" });
    const report = await queries();
    assert.match(report, /^ok .* on .*acme\/app#1\b/);
    assert.doesNotMatch(report, /no review thread/);
  });

  test("a field, a shape, a permission and single sign-on are each named with their loss", async (t) => {
    const { github, repository, home, queries } = await fullScene(t, {
      token: "github_pat_stand_in",
      scopes: null,
      lacks: ["PullRequest.isInMergeQueue", "PullRequest.closingIssuesReferences"],
      rewrite: (body) => body.replace(/"behindBy":0/, '"behindBy":"0"'),
    });
    Object.assign(repository, { hidesChecks: true, hidesActions: true });
    const report = await queries();
    for (const line of [
      /^warning Merge queue: .*merge on GitHub.*`PullRequest.isInMergeQueue`.*upgrade/m,
      /^warning Issues: Linked issues are not read.*`PullRequest.closingIssuesReferences`/m,
      /^warning Merging: .*in a shape.*`behindBy`/m,
      /^warning Checks: .*never count as passed.*classic token/m,
      /^warning Workflow runs: .*Actions: read/m,
      /^untried Writing to .*write access/m,
    ])
      assert.match(report, line);

    github.options.lacks = ["PullRequest.isDraft"];
    assert.match(
      await queries(1),
      /^failed Pull requests: Feedback cannot be synced.*`PullRequest.isDraft`/m,
    );
    github.options.lacks = [];
    repository.saml = true;
    assert.match(await queries(1), /^untried .*no pull request could be read/m);
    const { stdout } = await home.run(["doctor"]);
    assert.equal(stdout.match(/single sign-on/g).length, 1, stdout);
  });
});
