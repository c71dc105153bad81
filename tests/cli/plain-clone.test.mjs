// To a hook, `setup` or `check`, Redress's work tree answers as a plain clone on the pull request's branch would.

import assert from "node:assert/strict";
import { existsSync, mkdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { history, inClone, withHooks } from "./hook-scene.mjs";
import { assertFixed, assertNothingSent, driver, lines, scene, test, topic } from "./scene.mjs";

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
git for-each-ref --format='%(refname) %(objecttype) %(subject) %(*subject)' refs/remotes refs/tags
for other in $(git for-each-ref --format='%(refname)' refs/remotes refs/tags); do
  name $(git merge-base $other @{upstream}); git rev-list --left-right --count $other...@{upstream}
done
git describe @{upstream}; git describe --tags @{upstream}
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
  // Each of these meets the pull request below the place where it left its base.
  const { git } = all.pull.headRepository;
  git.run("branch", "release/1", "main~4");
  all.pull.headRepository.commit("release/1", history(3, "release"));
  git.run("-c", "user.name=me", "-c", "user.email=me@example.com", "tag", "-m", "First", "v1.0", "main~3");
  git.run("tag", "nightly", "main~1");
  repository.git.run("branch", "develop", "main~2");
  repository.commit("develop", history(2, "develop"));
  repository.git.run("tag", "next", "develop");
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
    const fetched = await all.home.git(["log", "--all", "--format=%s"], { cwd: inClone(all, "tree") });
    assert.doesNotMatch(fetched, /^old 25$/m);
  });

  test("so does it for a fork, whose base is the remote upstream", async (t) => {
    const all = await spied(t, { fork: "me/app-1" });
    const cwd = await plainClone(all);
    await all.home.git(["remote", "add", "--fetch", "upstream", `${all.repository.url}.git`], { cwd });
    // Git does this by itself only since 2.48.
    await all.home.git(["remote", "set-head", "upstream", "--auto"], { cwd });
    await compare(all, cwd);
  });

  test("a linked clone lends its names for the remotes and its settings, and no token", async (t) => {
    const all = await spied(t, { fork: "me/app-1" });
    const { home, github, repository, pull, set } = all;
    const cwd = await home.clone(repository);
    const git = (...args) => home.git(args, { cwd });
    await git("remote", "add", "--fetch", "mine", `${pull.headRepository.url}.git`);
    await git("remote", "set-head", "mine", "--auto");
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

  test("so does one that compares with any other branch", async (t) => {
    const { github, repository, set, implement, publish } = await withHooks(t);
    repository.git.run("branch", "develop", "main");
    await set("check", "! git diff origin/develop...HEAD | grep broken");
    await implement("cart.txt", 2, "broken");
    assert.equal((await publish(1)).round.left_out[0].held.reason, "check_failed");
    assertNothingSent(github);
  });

  test("a pre-push hook finds an old tag and another branch, and only the branch is pushed", async (t) => {
    const all = await withHooks(t, { repository: { commits: history(30, "old") } });
    const { github, home, repository, pull, config, hook, implement, publish } = all;
    repository.git.run("tag", "v1.0", "main~27");
    repository.commit("release", history(1, "release"));
    await config("push.followTags", "true");
    hook("pre-push", "git describe --tags > ~/seen && git diff origin/release...HEAD");
    await implement("cart.txt", 2, "basket 2");
    await publish();
    assert.match(home.read("seen"), /^v1\.0-30-g/);
    assert.deepEqual(
      github.pushes.map(({ ref }) => ref),
      [`refs/heads/${pull.branch}`],
    );
  });

  test("branches and tags follow the remote, stay with no network, and a fork's stay its own", async (t) => {
    const { github, home, repository, pull, set, implement, preview } = await withHooks(t, {
      repository: { commits: history(3, "old") },
      fork: "me/app-1",
    });
    const { git } = pull.headRepository;
    let runs = 0;
    const seen = async (look) => {
      const list = "git for-each-ref --format='%(refname:short) %(subject)' refs/tags 'refs/remotes/*/x*/**'";
      await set("check", `${list} > ~/seen # ${runs++}`);
      await look();
      return home.read("seen").trim().split("\n");
    };
    repository.git.run("tag", "v1", "main~2");
    git.run("tag", "v1", "main~1");
    git.run("tag", "mine", "main");
    git.run("branch", "x/a", "main");
    await implement("cart.txt", 2, "basket 2");
    assert.deepEqual(await seen(preview), ["origin/x/a old 3", "mine old 3", "v1 old 2"]);

    const own = repository.pull({ commits: history(1, "own") });
    const other = driver(home, own);
    await other.implement("own.txt", 1, "zero");
    assert.deepEqual(await seen(other.preview), ["v1 old 1"]);

    git.run("tag", "--delete", "mine");
    git.run("branch", "--move", "x/a", "x/b");
    assert.deepEqual(await seen(preview), ["origin/x/b old 3", "v1 old 2"]);
    github.offline();
    assert.deepEqual(await seen(preview), ["origin/x/b old 3", "v1 old 2"]);
  });

  test("no other branch is fetched when nothing runs", async (t) => {
    const all = await scene(t);
    all.repository.commit("release", history(1, "release"));
    await all.set("setup", "true");
    await all.implement("cart.txt", 2, "basket 2");
    await all.publish();
    const fetched = await all.home.git([
      "--git-dir",
      inClone(all, "clone.git"),
      "log",
      "--all",
      "--format=%s",
    ]);
    assert.match(fetched, /Add the cart/);
    assert.doesNotMatch(fetched, /release/);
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

  test("a check that passed without the remote's branches runs again before publishing", async (t) => {
    const { github, home, pull, repository, set, implement, preview } = await withHooks(t);
    repository.git.run("branch", "develop", "main");
    await implement("cart.txt", 2, "basket 2");
    await preview();
    github.offline();
    await set("check", "echo ran >> ~/runs; ! git diff origin/develop...HEAD | grep basket");
    await preview();
    await preview();
    assert.equal(home.read("runs"), "ran\n");

    await github.online();
    const { stderr, code } = await home.run(["run", pull.key, "--yes"]);
    assert.equal(code, 1, stderr);
    assertNothingSent(github);
  });

  test("a local branch is compared with the refs of its own clone", async (t) => {
    const all = await withHooks(t);
    const { home, pull, set } = all;
    const cwd = await plainClone(all);
    await home.git(["tag", "v1", "main"], { cwd });
    await home.git(["branch", "other", "main"], { cwd });
    const look = "git diff --name-only origin/HEAD...HEAD; git rev-parse main @{u}";
    await set("check", `git describe --tags other && { ${look}; } > ~/seen`);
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
