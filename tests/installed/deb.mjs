// Installs the package that REDRESS_DEB names on this machine, uses it, and removes it: `make test-package`.

import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { resolve } from "node:path";
import { after, before, describe, it } from "node:test";
import { makeHome, openWindow } from "../rig/index.mjs";
import { findProgram } from "../rig/programs.mjs";
import { sampleLoop } from "./loop.mjs";

const ENTRY = "/usr/share/applications/redress-desktop.desktop";

/** @param {string[]} words */
const run = (...[program, ...args]) => execFileSync(findProgram(program), args, { encoding: "utf8" });
/** @param {string[]} args */
const apt = (...args) => run(...(process.getuid() === 0 ? [] : ["sudo"]), "apt-get", "--yes", ...args);

assert.ok(process.env.REDRESS_DEB, "Set REDRESS_DEB to the package's path.");
assert.notEqual(
  spawnSync("dpkg-query", ["--status", "redress"]).status,
  0,
  "Redress is installed here, and this test would remove it. Remove it yourself, or use another machine.",
);

describe("the installed package", () => {
  before(() => {
    apt("install", "--no-install-recommends", resolve(process.env.REDRESS_DEB));
    Object.assign(process.env, {
      REDRESS_CLI: "/usr/bin/redress",
      REDRESS_DESKTOP: "/usr/bin/redress-desktop",
    });
  });
  after(() => apt("purge", "redress"));

  it("depends on git, bubblewrap, WebKit and the tray's library", () => {
    const depends = /^Depends: .*/m.exec(run("dpkg-query", "--status", "redress"))[0];
    for (const name of [/\bgit \(/, /\bbubblewrap\b/, /libwebkit2gtk-4\.1-0 \(/, /appindicator3-1/])
      assert.match(depends, name);
  });

  it("has a man page for each command, and completions", () => {
    // Slim systems leave man pages out as they unpack, so the list is asked and not the disk.
    const files = run("dpkg-query", "--listfiles", "redress").split("\n");
    const commands = [...run("redress", "--help").matchAll(/^ {2}([a-z-]{3,}) {2}/gm)].map(
      ([, name]) => name,
    );
    assert.ok(commands.includes("sync"));
    const pages = ["desktop", "auth-login", ...commands.filter((name) => !/^(help|--)/.test(name))];
    const wanted = [
      ...["redress", ...pages.map((page) => `redress-${page}`)].map((page) => `man/man1/${page}.1.gz`),
      "doc/redress/copyright",
      "fish/vendor_completions.d/redress.fish",
      "zsh/vendor-completions/_redress",
    ];
    assert.deepEqual(
      wanted.filter((path) => !files.includes(`/usr/share/${path}`)),
      [],
    );
    const complete = `. /usr/share/bash-completion/completions/redress
      COMP_WORDS=(redress update-) COMP_CWORD=1; _redress redress update- redress; echo "$COMPREPLY"`;
    assert.equal(run("bash", "-c", complete), "update-checkout\n");
  });

  it("has a desktop entry that names its program, its icon and its window", async (t) => {
    assert.equal(run("desktop-file-validate", ENTRY), "");
    const key = (name) => new RegExp(`^${name}=(.*)$`, "m").exec(readFileSync(ENTRY, "utf8"))[1];
    assert.ok(existsSync(`/usr/share/icons/hicolor/256x256/apps/${key("Icon")}.png`));
    const home = makeHome(t);
    const window = await openWindow(home, { binary: `/usr/bin/${key("Exec")}` });
    await window.shows("Welcome to Redress");
    const search = ["search", "--onlyvisible", "--classname", `^${key("StartupWMClass")}$`];
    const { code } = await home.start(findProgram("xdotool"), search).done;
    assert.equal(code, 0, "No window has the class that the entry names");
  });

  sampleLoop();
});
