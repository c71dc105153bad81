// A full disk and a damaged database lose no decision, and repeat no write.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { test } from "node:test";
import { makeHome } from "../rig/index.mjs";
import { builtProgram } from "../rig/programs.mjs";
import { assertDecided, assertResumes, decidedRound, TOGETHER, WRITES } from "./faults-round.mjs";

const DATA = ".local/share/redress";

const succeeds = (program, ...args) => spawnSync(program, args).status === 0;
const mount = (home) => succeeds("mount", "-t", "tmpfs", "-o", "size=8m", "tmpfs", home.directory);
const unmount = (home) => succeeds("umount", "--lazy", home.directory);

/** The home is a file system of its own, which a file fills. */
const smallDisk = {
  prepare(home) {
    const settings = home.read(".gitconfig");
    assert.ok(mount(home));
    home.write(".gitconfig", settings);
  },
  start: (home, args) => home.spawn(args),
  fill: (home) => assert.throws(() => home.write("filler", Buffer.alloc(9 << 20)), { code: "ENOSPC" }),
  free: (home) => rmSync(home.path("filler")),
  remove: unmount,
};

/** The process may not write to any file. This needs no privilege. */
const fileLimit = {
  start(home, args, isFull) {
    const line = `trap '' XFSZ; ${isFull ? "ulimit -f 0;" : ""} exec "$@"`;
    return home.start("sh", ["-c", line, "sh", builtProgram("REDRESS_CLI", "redress"), ...args]);
  },
  fill: (_home, child) => child && assert.ok(succeeds("prlimit", `--pid=${child.process.pid}`, "--fsize=0")),
};

async function onDisk(t, disk, use) {
  let mounted;
  const prepare = (home) => {
    mounted = home;
    disk.prepare?.(home);
  };
  try {
    await use(await decidedRound(t, { prepare }));
  } finally {
    if (mounted) disk.remove?.(mounted);
  }
}

test("a full disk loses no decision", TOGETHER, async (t) => {
  const probe = makeHome(t);
  const canMount = mount(probe) && unmount(probe);
  if (!canMount)
    t.diagnostic("This account cannot mount a tmpfs, so only the limit on file size stands for it.");
  const disks = Object.entries(canMount ? { smallDisk, fileLimit } : { fileLimit });

  const fullAlready = (disk) => async (round) => {
    const { home, pull, thread } = round;
    const before = home.analysis(pull, thread.itemId).text;
    disk.fill(home);
    for (const args of [["decide", pull.key, thread.itemId, "decline", "--reply", "No."], round.run]) {
      const { code, stderr } = await disk.start(home, args, true).done;
      assert.equal(code, 1, stderr);
      assert.match(stderr, /disk space/);
    }
    assert.equal(home.analysis(pull, thread.itemId).text, before);
    disk.free?.(home);
    await assertResumes(round);
  };
  const fillingAt = (disk, on) => async (round) => {
    const child = disk.start(round.home, round.run, false);
    const fault = round.github.fault({ on, after: () => disk.fill(round.home, child) });
    const { code, stdout, stderr } = await child.done;
    assert.equal(fault.hits, 1);
    assert.equal(code, 1, stderr);
    assert.match(stdout + stderr, /disk space/);
    disk.free?.(round.home);
    await assertResumes(round);
  };
  const cases = disks.flatMap(([name, disk]) => [
    t.test(`${name}, from the start`, (t) => onDisk(t, disk, fullAlready(disk))),
    ...WRITES.map((on) => t.test(`${name}, from ${on} on`, (t) => onDisk(t, disk, fillingAt(disk, on)))),
  ]);
  await Promise.all(cases);
});

test("a damaged database is kept and rebuilt", TOGETHER, async (t) => {
  const damagedAfter = (on) => async (t) => {
    const round = await decidedRound(t);
    const { home, pull, github } = round;
    if (on) {
      const child = home.spawn(round.run);
      github.fault({ on, after: () => child.signal("SIGKILL") });
      assert.equal((await child.done).signal, "SIGKILL");
    }
    // Nothing of the journal can be read, so only the remote can tell what went out.
    const rubbish = "This is no database. ".repeat(1000);
    for (const path of ["redress.db", "redress.db-wal"].map((name) => home.path(DATA, name))) {
      if (existsSync(path)) writeFileSync(path, rubbish);
    }
    const { code, stderr } = await home.run(["sync", pull.key]);
    assert.equal(code, 0, stderr);
    const kept = readdirSync(home.path(DATA)).filter((name) => /^redress\.db\.damaged-\w+$/.test(name));
    assert.equal(kept.length, 1);
    assert.ok(stderr.includes(kept[0]), stderr);
    assert.equal(readFileSync(home.path(DATA, kept[0]), "utf8"), rubbish);
    assertDecided(round);
    const { pulls } = await home.json(["list", pull.key, "--all"]);
    assert.equal(pulls[0].head_commit, pull.head);
    await assertResumes(round);
  };
  await Promise.all([null, ...WRITES].map((on) => t.test(`after ${on ?? "deciding"}`, damagedAfter(on))));
});
