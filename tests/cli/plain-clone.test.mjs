// To a hook, `setup` or `check`, Redress's work tree answers as a plain clone on the pull request's branch would.

import assert from "node:assert/strict";
import { existsSync, mkdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { history, inClone, withHooks } from "./hook-scene.mjs";
import { assertFixed, assertNothingSent, lines, test, topic } from "./scene.mjs";

const FIXED = lines("cart", { 2: "basket 2" });
const STAGES = [
  "setup",
  "pre-commit",
  "prepare-commit-msg",
  "commit-msg",
  "post-commit",
  "check",
  "pre-push",
];

/** Writes down all that it can learn, with commits named by their subjects since the two ways make their own. */
const SPY = String.raw`
stage=$1; shift
exec > "$HOME/seen-$stage" 2>&1
name() { git log -1 --format=%s "$1"; }
echo "arguments: $*"
[ "$stage" = pre-push ] && while read from new to old; do echo "$from $(name $new) $to $(name $old)"; done
env | sed -n 's/^\(GIT_[A-Z_]*\)=.*/\1/p' | grep -v -e TERMINAL_PROMPT -e LFS_SKIP | sort
echo "$GIT_INDEX_FILE"; git rev-parse --git-dir --is-bare-repository; [ -d .git/hooks ] && cat .git/HEAD
git config user.email; git config team.ticket
git rev-parse --abbrev-ref HEAD @{upstream} @{push} origin/HEAD
for remote in $(git remote); do
  git remote get-url $remote; name $remote/main; name $(git merge-base $remote/main HEAD)
done
name main; name @{upstream}
[ "$stage" = setup ] && exit
git status --short --branch; git diff --cached --name-status
git diff --name-status origin/main...HEAD; git log --format=%s origin/main..HEAD
git rev-list --count HEAD..origin/main; (cd docs && git rev-parse --show-prefix)
git init -q "$HOME/nested" && git -C "$HOME/nested" config --get-regexp '^(gc|remote|team)\.'
exit 0`;

async function spied(t, options) {
  const commits = [...history(40, "old"), { message: "Add docs", files: { "docs/a.md": "a\n" } }];
  const all = await withHooks(t, { repository: { commits }, home: { tools: ["sort"] }, ...options });
  const { home, hook, set, repository } = all;
  repository.commit("main", history(9, "new"));
  home.program("spy", SPY);
  for (const stage of STAGES.filter((name) => name.includes("-"))) hook(stage, `spy ${stage} "$@"`);
  await set("setup", "spy setup");
  await set("check", "spy check");
  const seen = () => Object.fromEntries(STAGES.map((stage) => [stage, home.read(`seen-${stage}`)]));
  return { ...all, seen };
}

/** Makes the fix by hand in `cwd` and then through Redress, and compares what the script saw each time. */
async function compare({ home, pull, seen, implement, publish }, cwd) {
  const git = (...args) => home.git(args, { cwd });
  const spy = (stage) => home.start(join(home.root, "bin/spy"), [stage], { cwd }).done;
  await spy("setup");
  writeFileSync(join(cwd, "cart.txt"), FIXED);
  await git("add", "cart.txt");
  await git("commit", "--quiet", "--message", "fixup! Add the cart");
  await spy("check");
  await git("push", "--dry-run");
  await git("reset", "--hard", "HEAD^");
  const plain = seen();
  for (const stage of STAGES) {
    assert.doesNotMatch(plain[stage], /fatal|error|not found/);
    rmSync(home.path(`seen-${stage}`));
  }
  const thread = await implement("cart.txt", 2, "basket 2");
  await publish();
  assertFixed(pull, thread);
  assert.deepEqual(seen(), plain);
}

async function plainClone({ home, pull }) {
  const cwd = await home.clone(pull.headRepository);
  await home.git(["checkout", "--quiet", pull.branch], { cwd });
  return cwd;
}

const helper = ({ token }) => `!f() { echo username=me; echo password=${token}; }; f`;

topic("a plain clone", () => {
  test("one script sees the same both ways, and the clone stays shallow", async (t) => {
    const all = await spied(t);
    await compare(all, await plainClone(all));
    const count = await all.home.git(["rev-list", "--count", "--all"], { cwd: inClone(all, "tree") });
    assert.ok(Number(count) < 25, `${count} commits were fetched`);
  });

  test("so does it for a fork, whose base is the remote upstream", async (t) => {
    const all = await spied(t, { fork: "me/app-1" });
    const cwd = await plainClone(all);
    await all.home.git(["remote", "add", "--fetch", "upstream", `${all.repository.url}.git`], { cwd });
    await compare(all, cwd);
  });

  test("a linked clone lends its names for the remotes and its settings, and no token", async (t) => {
    const all = await spied(t, { fork: "me/app-1" });
    const { home, github, repository, pull, set } = all;
    const cwd = await home.clone(repository);
    const git = (...args) => home.git(args, { cwd });
    await git("remote", "add", "--fetch", "mine", `${pull.headRepository.url}.git`);
    await git("checkout", "--quiet", pull.branch);
    await git("config", "team.ticket", 'SHOP "1"');
    await git("config", "user.email", "me@work.example");
    await git("config", "github.token", github.token);
    await set("clone", cwd);
    await compare(all, cwd);
    assert.ok(!readFileSync(inClone(all, "tree/.git/config"), "utf8").includes(github.token));
  });

  test("a check that compares with origin/main holds a bad fix", async (t) => {
    const { github, repository, set, implement, publish } = await withHooks(t);
    repository.commit("main", history(3, "new"));
    await set("check", "! git diff origin/main...HEAD | grep TODO");
    await implement("cart.txt", 2, "TODO");
    assert.equal((await publish(1)).round.left_out[0].held.reason, "check_failed");
    assertNothingSent(github);
  });

  test("a stacked pull request has a merge base with its own base and with the default branch", async (t) => {
    const { home, repository, pull: parent, hook } = await withHooks(t, { commits: history(6, "parent") });
    const pull = repository.pull({ base: parent.branch, commits: history(1, "child") });
    repository.commit("main", history(6, "new"));
    const changed = (base) => `git diff --name-only origin/${base}...HEAD`;
    hook("pre-push", `{ ${changed(parent.branch)} && ${changed("HEAD")}; } > ~/seen`);
    const thread = pull.thread({ path: "child.txt", line: 1, body: "```suggestion\nzero\n```" });
    await home.json(["decide", pull.key, thread.itemId, "implement"]);
    await home.json(["run", pull.key, "--yes"]);
    assert.equal(home.read("seen"), "child.txt\nchild.txt\nparent.txt\n");
  });

  test("with no network, the base is where the pull request left it", async (t) => {
    const { github, home, set, implement, preview } = await withHooks(t);
    await implement("cart.txt", 2, "basket 2");
    await preview();
    github.offline();
    await set("check", "git diff --name-only origin/main...HEAD > ~/seen");
    await preview();
    assert.equal(home.read("seen"), "cart.txt\ntill.txt\n");
  });

  test("a local branch is compared with the refs of its own clone", async (t) => {
    const all = await withHooks(t);
    const { home, pull, set } = all;
    const cwd = await plainClone(all);
    await set("check", "git diff --name-only origin/HEAD...HEAD > ~/seen; git rev-parse main @{u} >> ~/seen");
    const input = JSON.stringify([
      { filePath: "cart.txt", startLine: 2, title: "Rename", suggestion: "basket 2" },
    ]);
    await home.json(["import", "-", "--base", "origin/main"], { cwd, input });
    const [item] = (await home.json(["list", "@"], { cwd })).pulls[0].feedback;
    await home.json(["decide", "@", item.id, "implement"], { cwd });
    await home.json(["run", "@", "--dry-run"], { cwd });
    assert.equal(home.read("seen"), `cart.txt\ntill.txt\n${all.repository.tip("main")}\n${pull.tip}\n`);
  });

  test("setup can fetch the whole history and install a hook, and no hook can push", async (t) => {
    const all = await withHooks(t, { repository: { commits: history(12, "old") }, home: { tools: ["cp"] } });
    const { github, home, config, hook, set, implement, preview } = all;
    await config("--unset", "core.hooksPath");
    await config("credential.helper", helper(github));
    hook("post-commit", "git push 2> ~/pushed; git push origin HEAD:other");
    await set("setup", "git fetch --quiet --unshallow && cp ~/hooks/post-commit .git/hooks/");
    await set("check", "git rev-list --count origin/main > ~/seen");
    await implement("cart.txt", 2, "basket 2");
    await preview();
    assert.equal(home.read("seen"), "12\n");
    assert.match(home.read("pushed"), /Redress pushes only what you have confirmed/);
    assertNothingSent(github);
  });

  for (const [form, pattern] of [
    ["its web address", ({ url }) => `${url}/acme/**`],
    ["its SSH address", () => "git@127.0.0.1:acme/**"],
  ]) {
    test(`settings that are included for ${form} give the commit its author`, async (t) => {
      const { github, home, pull, config, implement, publish } = await withHooks(t);
      home.write("work.gitconfig", "[user]\n\temail = me@work.example\n");
      await config(`includeIf.hasconfig:remote.*.url:${pattern(github)}.path`, "~/work.gitconfig");
      await implement("cart.txt", 2, "basket 2");
      await publish();
      const people = pull.repository.git.run("log", "-1", "--format=%ae %ce", pull.tip);
      assert.equal(String(people).trim(), "me@work.example me@work.example");
    });
  }

  test("a work tree of the first release is taken over with what it has built", async (t) => {
    const all = await withHooks(t, { repository: { files: { ".gitignore": "built\n" } } });
    const { home, pull, set, implement, preview, publish } = all;
    const thread = await implement("cart.txt", 2, "basket 2");
    await preview();
    const tree = inClone(all, "tree");
    const admin = inClone(all, "clone.git/worktrees/warm");
    for (const folder of [tree, admin]) mkdirSync(folder, { recursive: true });
    writeFileSync(join(tree, ".git"), `gitdir: ${admin}\n`);
    writeFileSync(join(tree, "built"), "");
    for (const [name, text] of [
      ["HEAD", pull.tip],
      ["commondir", "../.."],
      ["gitdir", join(tree, ".git")],
    ]) {
      writeFileSync(join(admin, name), `${text}\n`);
    }
    await set("check", "test -e built && git diff --name-only origin/main...HEAD > ~/seen");
    await publish();
    assertFixed(pull, thread);
    assert.equal(home.read("seen"), "cart.txt\ntill.txt\n");
    assert.deepEqual([statSync(join(tree, ".git")).isDirectory(), existsSync(admin)], [true, false]);
  });
});
