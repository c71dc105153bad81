// A gh or a git that is too old is named as that, with the version to install.

import assert from "node:assert/strict";
import { makeHome } from "../rig/index.mjs";
import { findProgram } from "../rig/programs.mjs";
import { branchScene } from "./branch-scene.mjs";
import { test, topic } from "./scene.mjs";

topic("old programs", () => {
  test("gh before 2.17 is too old, and a later one with no login is signed out", async (t) => {
    const home = makeHome(t);
    const login = (version, refusal) => {
      home.program("gh", `[ "$1" = --version ] && echo "gh version ${version}" || ! echo "${refusal}" >&2`);
      return home.json(["auth", "login", "--host", "http://127.0.0.1:1", "--gh"], { code: 1 });
    };
    const old = await login("2.4.0+dfsg1 (2022-03-23)", "unknown flag: --hostname");
    assert.match(old.error, /gh 2\.4 is too old/);
    assert.match(JSON.stringify(old), /Install gh 2\.17 or newer/);
    assert.match((await login("2.17.0 (2022-10-04)", "no oauth token")).error, /gh is not signed in/);
  });

  test("the doctor and Branches agree on the git that Branches needs", async (t) => {
    const { home, stacks } = await branchScene(t);
    const doctorWith = async (version) => {
      const answer = `[ "$1" = version ] && echo git version ${version} && exit`;
      home.program("git", `${answer}\nexec ${findProgram("git")} "$@"`);
      const { checks } = JSON.parse((await home.run(["doctor", "--json"])).stdout);
      return checks.filter(({ name }) => ["Git", "Branches"].includes(name));
    };
    const [git, branches] = await doctorWith("2.38.1");
    assert.deepEqual([git.status, branches.status], ["ok", "warning"]);
    assert.match(branches.detail, /Git 2\.38 .* too old to review local branches/);
    assert.match(branches.remedy, /git 2\.39 or newer/);
    assert.ok((await stacks(["status"], 1)).error.includes(branches.detail));

    assert.equal((await doctorWith("2.39.0")).length, 1);
    assert.equal((await stacks(["status"])).status, "ok");
  });
});
